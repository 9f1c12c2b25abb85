#pragma once

#include <cstddef>
#include <cstdint>

#include "aggregate/column_aggregate.hpp"
#include "clrt/runtime/buffer.hpp"
#include "codegen/kernel_cache.hpp"

namespace clrt::detail {

/// What a GroupBy is, in either of its layouts: Segments or DirectGroups. Nothing here blocks.
class Groups {
 public:
  virtual ~Groups() = default;

  virtual std::size_t size() const noexcept = 0;
  virtual std::size_t rows() const noexcept = 0;

  virtual Buffer<RowId> first_rows(Queue& queue) const = 0;
  virtual Buffer<std::uint32_t> number_rows(Queue& queue) const = 0;
  virtual Buffer<std::uint32_t> sizes(Queue& queue) const = 0;
  /// Writes an element of `results` for each group.
  virtual void reduce(Queue& queue, const ColumnAggregate& aggregate,
                      const RawView& results) const = 0;

  /// The rows of each group in which `values` is not null.
  Buffer<std::uint32_t> count(Queue& queue, const Column& values) const;
  /// Gives a value to each group that has such a row.
  Validity any_valid(Queue& queue, const Column& values) const;

 protected:
  static constexpr std::size_t segment_tile = 512;

  /// Of aggregate/group_by.cl, and the work-groups for one that shares out so many elements.
  static LibraryKernel group_by_kernel(const Queue& queue, std::string_view name);
  static std::size_t groups_sharing(const Queue& queue, std::size_t elements);
};

}  // namespace clrt::detail
