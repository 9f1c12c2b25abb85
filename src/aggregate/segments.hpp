// The host side of aggregate/segments.cl and of the kernels that use it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "clrt/join/lookup_table.hpp"

namespace clrt::detail {

/// One of the aggregates of aggregate/aggregates.cl, for one type of value.
struct Aggregate {
  enum Kind : std::uint8_t { count, integer_sum, float_sum, integer_extreme, float_extreme };

  Kind kind;
  ColumnType read_as;
  std::size_t result_bytes;
  std::uint64_t flip = 0;
};

/// Groups that hold every row, indexed so that work on them can be shared out evenly. Nothing here
/// blocks.
class Segments {
 public:
  Segments(Queue& queue, KeyGroups groups);

  std::size_t size() const noexcept { return rows() == 0 ? 0 : groups_.offsets.size() - 1; }
  std::size_t rows() const noexcept { return groups_.rows.size(); }

  Buffer<RowId> first_rows(Queue& queue) const;
  Buffer<std::uint32_t> number_rows(Queue& queue) const;
  /// The rows of each segment that `validity` gives a value.
  Buffer<std::uint32_t> count(Queue& queue, const Validity& validity) const;
  /// Gives a value to each segment that has such a row.
  Validity any_valid(Queue& queue, const Validity& validity) const;
  /// Writes an element of `results` for each segment.
  void reduce(Queue& queue, const Aggregate& aggregate, const RawView& values,
              const Validity& validity, const RawView& results) const;

 private:
  KeyGroups groups_;
  std::size_t work_groups_;  // for a warp on each tile
  std::size_t tiles_;
  Buffer<std::uint64_t> marks_;
  Buffer<std::uint32_t> order_;  // of the tiles; empty for their own
};

}  // namespace clrt::detail
