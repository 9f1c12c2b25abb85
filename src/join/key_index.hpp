#pragma once

#include <cstdint>
#include <optional>

#include "clrt/join/lookup_table.hpp"
#include "join/layout.hpp"
#include "join/runs.hpp"

namespace clrt::detail {

/// A map from distinct keys to their rows: the join of unique keys, on which the rest is built.
/// Columns are not empty. Each function blocks until it knows its result's size.
class KeyIndex {
 public:
  /// Nothing if a key repeats.
  static std::optional<KeyIndex> build(Queue& queue, const RawView& keys, const KeyRange& range);

  Matches probe(Queue& queue, const RawView& keys, bool ordered) const;
  std::uint64_t count(Queue& queue, const RawView& keys) const;

  const Layout& layout() const noexcept { return layout_; }

 private:
  KeyIndex(Queue& queue, const Layout& layout);

  bool insert(Queue& queue, const RawView& keys);
  Matches probe_in_order(Queue& queue, const RawView& keys) const;
  Matches probe_in_one_pass(Queue& queue, const RawView& keys) const;
  /// Fills `found`, unless it is empty, and returns the prefix sums of each tile's hits.
  Buffer<std::uint64_t> look_up(Queue& queue, const Runs& runs, const RawView& found) const;

  Layout layout_;
  Tiling tiling_;
  Buffer<std::uint32_t> table_;
};

}  // namespace clrt::detail
