// The host side of aggregate/segments.cl and of the kernels that use it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "aggregate/segment_aggregate.hpp"
#include "clrt/join/lookup_table.hpp"

namespace clrt::detail {

/// Groups that hold every row, indexed so that work on them can be shared out evenly. Nothing here
/// blocks.
class Segments {
 public:
  Segments(Queue& queue, KeyGroups groups);

  std::size_t size() const noexcept { return rows() == 0 ? 0 : groups_.offsets.size() - 1; }
  std::size_t rows() const noexcept { return groups_.rows.size(); }

  Buffer<RowId> first_rows(Queue& queue) const;
  Buffer<std::uint32_t> number_rows(Queue& queue) const;
  Buffer<std::uint32_t> sizes(Queue& queue) const;
  /// The rows of each segment in which `values` is not null.
  Buffer<std::uint32_t> count(Queue& queue, const Column& values) const;
  /// Gives a value to each segment that has such a row.
  Validity any_valid(Queue& queue, const Column& values) const;
  /// Writes an element of `results` for each segment.
  void reduce(Queue& queue, const SegmentAggregate& aggregate, const RawView& results) const;

 private:
  KeyGroups groups_;
  std::size_t tiles_;
  Buffer<std::uint64_t> marks_;
  Buffer<std::uint32_t> order_;  // of the tiles; empty for their own
};

}  // namespace clrt::detail
