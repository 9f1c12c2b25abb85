"""Fetches the rows of payload columns with pyarrow's `take`, for every type and on every core."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

_ROWS_IN_A_CHUNK = 1 << 19
_MOST_OFFSET = 2**31 - 1
_LARGE = {pa.string(): pa.large_string(), pa.binary(): pa.large_binary()}
_WITHOUT_VIEWS = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
_AS_VIEWS = {
    **dict.fromkeys([pa.string(), pa.large_string()], pa.string_view()),
    **dict.fromkeys([pa.binary(), pa.large_binary()], pa.binary_view()),
}


def plain_type(kind: pa.DataType, large: bool = False) -> pa.DataType:
    """`kind` without views, which `take` refuses, and if `large` without 32-bit offsets."""

    def plain(field: pa.Field) -> pa.Field:
        return field.with_type(plain_type(field.type, large))

    if isinstance(kind, pa.BaseExtensionType):
        storage = plain_type(kind.storage_type, large)
        return kind if storage == kind.storage_type else storage
    if pa.types.is_struct(kind):
        return pa.struct([plain(field) for field in kind])
    if pa.types.is_map(kind):
        # The keys stay as they are, since pyarrow 25 aborts when it casts them from views.
        return pa.map_(kind.key_field, plain(kind.item_field), kind.keys_sorted)
    if pa.types.is_fixed_size_list(kind):
        return pa.list_(plain(kind.value_field), kind.list_size)
    if pa.types.is_list(kind) and not large:
        return pa.list_(plain(kind.value_field))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.large_list(plain(kind.value_field))
    return _WITHOUT_VIEWS.get(kind, _LARGE.get(kind, kind) if large else kind)


def _cast(data: Any, kind: pa.DataType) -> Any:
    """Even to the same type, `cast` refuses a null struct that has a field which admits none."""
    return data if data.type == kind else data.cast(kind)


def _outgrows(dictionary: pa.Array, indices: pa.DataType) -> bool:
    return bool(len(dictionary) > 2 ** (indices.bit_width - pa.types.is_signed_integer(indices)))


def _null(kind: pa.DataType) -> pa.Array:
    if not pa.types.is_struct(kind) or kind.num_fields == 0:
        return pa.nulls(1, kind)
    # pa.nulls gives a run-end-encoded field a bitmap, which makes it invalid.
    children = [_null(field.type) for field in kind]
    return pa.StructArray.from_arrays(children, fields=list(kind), mask=pa.array([True]))


class _Cells:
    """A column whose rows are taken one at a time, which is slow but serves every type."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        self._column = column

    def take(self, rows: pa.Array) -> list[pa.Array]:
        null = _null(self._column.type)
        return [
            null if row is None else next(filter(len, self._column.slice(row, 1).chunks))
            for row in rows.to_pylist()
        ]


def _take_rows(array: pa.Array, rows: pa.Array) -> pa.Array:
    if array.type in _WITHOUT_VIEWS:
        # Only the views move, and the result shares the buffers that they point into.
        validity, views, *text = array.buffers()
        fixed = pa.Array.from_buffers(
            pa.binary(16), len(array), [validity, views], -1, array.offset
        )
        moved = _take_rows(fixed, rows)
        return pa.Array.from_buffers(array.type, len(rows), moved.buffers() + text)
    try:
        return pc.take(array, rows, boundscheck=False)
    except pa.ArrowNotImplementedError:  # such as views in a union or in a map's keys
        return pa.concat_arrays(_Cells(pa.chunked_array([array])).take(rows))


class _Source:
    """A column as one array, whose rows can be taken."""

    def __init__(self, column: pa.ChunkedArray, rows: int) -> None:
        self.type = column.type
        self._cells = _Cells(column)
        self._runs = pa.types.is_run_end_encoded(self.type)
        if self._runs:
            column = pc.run_end_decode(column)
        self._decoded_type = column.type
        if pa.types.is_dictionary(column.type) and column.num_chunks > 1:
            # Chunks that each fit their indices may not do so together.
            values = plain_type(column.type.value_type)
            column = column.cast(pa.dictionary(pa.int32(), values, column.type.ordered))
        large = column.get_total_buffer_size() > _MOST_OFFSET
        if column.type in _AS_VIEWS and not large and rows >= len(column):
            # Scattered strings come twice as fast through views, whose cache misses overlap.
            column = column.cast(_AS_VIEWS[column.type])
        elif column.type not in _WITHOUT_VIEWS:
            column = _cast(column, plain_type(column.type, large))
        self._array = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()

    def take(self, rows: pa.Array) -> list[pa.Array]:
        try:
            return [self._restored(_take_rows(self._array, rows))]
        except (pa.ArrowInvalid, pa.ArrowCapacityError):
            if len(rows) < 2:
                return self._cells.take(rows)
        # These rows are more than the type's offsets, indices or run ends can count.
        return self.take(rows[: len(rows) // 2]) + self.take(rows[len(rows) // 2 :])

    def _restored(self, taken: pa.Array) -> pa.Array:
        if pa.types.is_dictionary(self.type) and _outgrows(taken.dictionary, self.type.index_type):
            taken = taken.dictionary_decode().dictionary_encode()
        if self._decoded_type in _AS_VIEWS:
            taken = taken.cast(plain_type(taken.type))  # the next cast checks that the offsets fit
        taken = _cast(taken, self._decoded_type)
        return pc.run_end_encode(taken, self.type.run_end_type) if self._runs else taken


def _source(column: pa.ChunkedArray, rows: int) -> _Source | _Cells:
    try:
        return _Source(column, rows)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, pa.ArrowIndexError):
        return _Cells(column)  # such as dictionaries that pyarrow cannot unify


def take(columns: Sequence[tuple[pa.ChunkedArray, pa.Array]]) -> list[pa.ChunkedArray]:
    """Each column at its rows, with its type unchanged. A null row gives a null."""

    def take_with(each: Callable[..., Iterable[Any]]) -> list[pa.ChunkedArray]:
        sources = each(lambda pair: _source(pair[0], len(pair[1])), columns)
        pending = [
            each(source.take, _slices(rows))
            for source, (_, rows) in zip(sources, columns, strict=True)
        ]
        return [
            pa.chunked_array([chunk for part in parts for chunk in part], column.type)
            for parts, (column, _) in zip(pending, columns, strict=True)
        ]

    if sum(len(column) + len(rows) for column, rows in columns) < _ROWS_IN_A_CHUNK:
        return take_with(map)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return take_with(pool.map)


def _slices(rows: pa.Array) -> list[pa.Array]:
    return [rows.slice(first, _ROWS_IN_A_CHUNK) for first in range(0, len(rows), _ROWS_IN_A_CHUNK)]
