#pragma once

#include <cstdint>

#include "clrt/join/lookup_table.hpp"
#include "join/probe/found.hpp"

namespace clrt::detail {

/// The pairs that come of hits, each a probe row and a group of build rows or no_row, in their
/// order. Any range of them can be written alone. Nothing here blocks.
class Expansion {
 public:
  /// There is at least one hit. If `count` is given, only so many of them are real.
  Expansion(Queue& queue, const KeyGroups& groups, Matches hits, const Count& count = {});

  Count count() const { return starts_.slice(starts_.size() - 1); }
  /// Writes the pairs from `first` on, while there is room.
  void write(Queue& queue, std::uint64_t first, const Output& output) const;

 private:
  View<const RowId> rows_;
  Matches hits_;  // each group has become the place of its first row
  Buffer<std::uint64_t> starts_;
};

}  // namespace clrt::detail
