#pragma once

#include <cstddef>
#include <string_view>

#include "clrt/columns/column.hpp"
#include "clrt/runtime/buffer.hpp"
#include "runtime/base/arithmetic.hpp"

namespace clrt::detail {

/// Throws InvalidArgument if a RowId cannot number so many rows.
void check_rows(std::string_view operation, std::size_t rows);

/// Notes that a new buffer will hold row ids, so that to gather a missing one gives `no_row`.
void mark_as_row_ids(const RawView& buffer) noexcept;

inline Buffer<RowId> allocate_row_ids(Queue& queue, std::size_t size) {
  Buffer<RowId> rows{queue, size};
  mark_as_row_ids(raw_of(rows));
  return rows;
}

/// The groups to launch for a kernel that is written over primitives/rows.cl.
constexpr std::size_t groups_for_rows(std::size_t rows) noexcept { return divide_up(rows, 1024); }

}  // namespace clrt::detail
