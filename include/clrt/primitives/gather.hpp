// Fetches the rows that a join or a selection names.
#pragma once

#include "clrt/columns/column.hpp"
#include "clrt/runtime/buffer.hpp"

namespace clrt {

namespace detail {
/// `result` is a whole buffer, with an element for each row.
void gather_into(Queue& queue, const RawView& source, const View<const RowId>& rows,
                 const RawView& result);
RawView gather(Queue& queue, const RawView& source, const View<const RowId>& rows);
}  // namespace detail

/// Element i is `source[rows[i]]`, or zero bytes if that row is `no_row` or past the end. If
/// `source` is row ids that the library made, it is `no_row` instead. Does not block.
template <class T>
Buffer<T> gather(Queue& queue, const View<const T>& source, const View<const RowId>& rows) {
  Buffer<T> result{queue, rows.size()};
  detail::gather_into(queue, detail::raw_of(source), rows, detail::raw_of(result));
  return result;
}

/// The same for a column. A row that is null, `no_row` or past the end gives a null, so the result
/// always has validity bits, from bit 0. Blocks only for strings, until their size is known.
/// Throws InvalidArgument if they pass what 32-bit offsets hold.
Column gather(Queue& queue, const Column& source, const View<const RowId>& rows);

}  // namespace clrt
