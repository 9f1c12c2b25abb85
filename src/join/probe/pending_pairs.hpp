#pragma once

#include <cstdint>
#include <optional>

#include "join/probe/expansion.hpp"

namespace clrt::detail {

/// A join's result before it is written: the probe rows' pairs, then the unmatched build rows.
struct PendingPairs {
  std::uint64_t size() const noexcept { return probe_pairs + unmatched.size(); }
  /// `count` pairs from `first`. Does not block.
  Matches write(Queue& queue, std::uint64_t first, std::uint64_t count) const;

  bool has_build_rows = true;
  /// The probe rows' pairs are in one of these two.
  Matches written;
  std::optional<Expansion> expansion;
  std::uint64_t probe_pairs = 0;
  Buffer<RowId> unmatched;
};

}  // namespace clrt::detail
