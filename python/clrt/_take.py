"""Fetches the rows of payload columns, for every type and on every core."""

import functools
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from clrt import _native
from clrt._flat import is_flat, is_text, take_flat, values_of

_Part: TypeAlias = tuple[pa.ChunkedArray, pa.Array]  # a column, and the rows wanted of it
_Chunks: TypeAlias = Iterable[list[pa.Array]]
_Map: TypeAlias = Callable[..., Iterable[Any]]  # a `map`, which may start on its work at once

_ROWS_IN_A_CHUNK = 1 << 19
_WORTH_A_TASK = 1 << 13
_MOST_OFFSET = 2**31 - 1
_LARGE = {pa.string(): pa.large_string(), pa.binary(): pa.large_binary()}
_WITHOUT_VIEWS = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}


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
    if is_flat(array.type) and rows.type == pa.uint32():
        return take_flat(array, rows) if len(array) else pa.nulls(len(rows), array.type)
    try:
        return pc.take(array, rows, boundscheck=False)
    except pa.ArrowNotImplementedError:  # such as views in a union or in a map's keys
        return pa.concat_arrays(_Cells(pa.chunked_array([array])).take(rows))


class _Source:
    """A column as one array, whose rows can be taken."""

    def __init__(self, column: pa.ChunkedArray, rows: pa.Array) -> None:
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
        if column.type not in _WITHOUT_VIEWS or rows.type != pa.uint32():
            large = column.get_total_buffer_size() > _MOST_OFFSET
            column = _cast(column, plain_type(column.type, large))
        self._array = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()

    def take(self, rows: pa.Array) -> list[pa.Array]:
        try:
            return [self._restored(_take_rows(self._array, rows))]
        except (pa.ArrowInvalid, pa.ArrowCapacityError, OverflowError):
            if len(rows) < 2:
                return self._cells.take(rows)
        # These rows are more than the type's offsets, indices or run ends can count.
        return self.take(rows[: len(rows) // 2]) + self.take(rows[len(rows) // 2 :])

    def _restored(self, taken: pa.Array) -> pa.Array:
        if pa.types.is_dictionary(self.type) and _outgrows(taken.dictionary, self.type.index_type):
            taken = taken.dictionary_decode().dictionary_encode()
        taken = _cast(taken, self._decoded_type)
        return pc.run_end_encode(taken, self.type.run_end_type) if self._runs else taken


def _source(part: _Part) -> _Source | _Cells:
    try:
        return _Source(*part)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, pa.ArrowIndexError):
        return _Cells(part[0])  # such as dictionaries that pyarrow cannot unify


class _Rows:
    """The rows that are wanted of a side's columns, and what their order saves."""

    def __init__(self, rows: pa.Array) -> None:
        self._rows = rows
        plain = rows.type == pa.uint32() and len(rows) and not rows.null_count
        self._least_step = _native.least_step(values_of(rows)) if plain else -1

    def are_all_of(self, column: pa.ChunkedArray) -> bool:
        return self._least_step > 0 and len(self._rows) == len(column)

    def parts_of(self, column: pa.ChunkedArray) -> list[_Part]:
        """Rows that rise are taken from each chunk in turn, which spares combining the chunks."""
        if self._least_step < 0 or not 1 < column.num_chunks <= len(column) // _WORTH_A_TASK:
            return [(column, self._rows)]
        rows, parts, first = memoryview(values_of(self._rows)).cast("I"), [], 0
        for chunk in column.chunks:
            start, end = bisect_left(rows, first), bisect_left(rows, first + len(chunk))
            if start < end:
                own = pc.subtract(self._rows[start:end], pa.scalar(first, pa.uint32()))
                parts.append((pa.chunked_array([chunk]), own))
            first += len(chunk)
        return parts


def _slices(rows: pa.Array) -> list[pa.Array]:
    return [rows.slice(first, _ROWS_IN_A_CHUNK) for first in range(0, len(rows), _ROWS_IN_A_CHUNK)]


def _copied(chunk: pa.Array) -> list[pa.Array]:
    return [pa.concat_arrays([chunk])]


def _start(each: _Map, column: pa.ChunkedArray, rows: _Rows, copy: bool) -> Iterable[_Chunks]:
    """Has `each` prepare the column's sources. To iterate the result has it take their rows."""
    if rows.are_all_of(column):
        chunks = list(filter(len, column.chunks))
        if not copy or is_text(column.type):  # NumPy may own numbers and change them, but not text
            return [[chunks]]
        if is_flat(column.type):
            return [each(_copied, chunks)]
    parts = rows.parts_of(column)
    sources = zip(each(_source, parts), parts, strict=True)
    return (each(source.take, _slices(own)) for source, (_, own) in sources)


@functools.cache
def _pool(threads: int) -> ThreadPoolExecutor:
    """It lasts, since a thread keeps the memory that it has touched."""
    return ThreadPoolExecutor(threads, "clrt")


def take(columns: Sequence[_Part], copy: bool) -> list[pa.ChunkedArray]:
    """Each column at its rows, with its type unchanged. A null row gives a null."""
    small = sum(len(column) + len(rows) for column, rows in columns) < _ROWS_IN_A_CHUNK
    each: _Map = map if small else _pool(pa.cpu_count()).map
    distinct = {id(rows): rows for _, rows in columns}
    known = {identity: _Rows(rows) for identity, rows in distinct.items()}

    started = [_start(each, column, known[id(rows)], copy) for column, rows in columns]
    pending = list(map(list, started))
    return [
        pa.chunked_array([one for part in parts for some in part for one in some], column.type)
        for parts, (column, _) in zip(pending, columns, strict=True)
    ]
