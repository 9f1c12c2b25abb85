// The host side of aggregate/segments.cl and of the kernels that use it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "aggregate/groups.hpp"
#include "clrt/join/lookup_table.hpp"

namespace clrt::detail {

/// Groups whose rows lie together, indexed so that work on them can be shared out evenly.
class Segments : public Groups {
 public:
  Segments(Queue& queue, KeyGroups groups);

  std::size_t size() const noexcept final { return rows() == 0 ? 0 : groups_.offsets.size() - 1; }
  std::size_t rows() const noexcept final { return groups_.rows.size(); }

  Buffer<RowId> first_rows(Queue& queue) const override;
  Buffer<std::uint32_t> number_rows(Queue& queue) const override;
  Buffer<std::uint32_t> sizes(Queue& queue) const override;
  void reduce(Queue& queue, const ColumnAggregate& aggregate,
              const RawView& results) const override;

 private:
  KeyGroups groups_;
  std::size_t tiles_;
  Buffer<std::uint64_t> marks_;
  Buffer<std::uint32_t> order_;  // of the tiles; empty for their own
};

}  // namespace clrt::detail
