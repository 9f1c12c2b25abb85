// Which entries of a table have been matched: one byte for each.
#pragma once

#include <cstdint>

#include "join/table/table_state.hpp"

namespace clrt::detail {

/// These two do not block.
Buffer<std::uint8_t> cleared_marks(Queue& queue, std::size_t size);
void mark(Queue& queue, const View<const RowId>& entries, const View<std::uint8_t>& marks);

/// The build rows outside the marked entries, ascending. Blocks.
Buffer<RowId> unmarked_rows(Queue& queue, const TableState& table,
                            const View<const std::uint8_t>& marks);

}  // namespace clrt::detail
