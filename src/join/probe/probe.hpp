// Each kind of join, from one lookup.
#pragma once

#include <cstdint>

#include "join/kinds.hpp"
#include "join/probe/pending_pairs.hpp"
#include "join/table/table_state.hpp"

namespace clrt::detail {

class Probe {
 public:
  /// Throws InvalidArgument if the keys are not of the table's types. `marks` are a MatchState's,
  /// or null. The arguments outlive this.
  Probe(Queue& queue, const TableState& table, const Keys& keys, const ProbeOptions& options,
        const View<std::uint8_t>* marks);

  /// Whether the result needs neither an order nor the unmatched build rows.
  bool can_write_unordered() const noexcept { return !options_.ordered && !adds_unmatched(); }

  /// These four block. A hit is a kept probe row beside its entry, and hits come in order.
  Matches hits() const;
  Matches matches() const;
  PendingPairs prepare() const;
  std::uint64_t count() const;
  /// Does not block.
  void write(const MatchViews& result) const;

 private:
  Keep keep() const noexcept { return keep_of(options_.kind); }
  bool has_build_rows() const noexcept { return detail::has_build_rows(options_.kind); }
  bool expands() const noexcept { return has_build_rows() && table_.grouped(); }
  bool adds_unmatched() const noexcept {
    return marks_ == nullptr && keeps_unmatched_build_rows(options_.kind);
  }

  Found find() const;
  Buffer<RowId> unmatched(const Found& found) const;
  Count write_hits(const Output& output) const;
  std::optional<Matches> try_unordered_hits() const;
  PendingPairs find_pairs() const;

  Queue& queue_;
  const TableState& table_;
  const Keys& keys_;
  const ProbeOptions& options_;
  const View<std::uint8_t>* marks_;
};

}  // namespace clrt::detail
