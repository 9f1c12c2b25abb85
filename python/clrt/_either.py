"""The one key column of a full join, whose rows come from either side."""

import pyarrow as pa
import pyarrow.compute as pc

from clrt._errors import InvalidArgument
from clrt._take import plain_type


def decoded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if not pa.types.is_dictionary(column.type):
        return column
    values = plain_type(column.type.value_type)
    chunks = [chunk.dictionary.cast(values).take(chunk.indices) for chunk in column.chunks]
    return pa.chunked_array(chunks, values)


def _stored(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if isinstance(column.type, pa.BaseExtensionType):
        column = decoded(column.cast(column.type.storage_type))
    return column.cast(plain_type(column.type))


def _common_type(left: pa.DataType, right: pa.DataType) -> pa.DataType:
    """A type that holds the values of two comparable types."""

    def beside(own: pa.DataType, other: pa.DataType) -> pa.DataType:
        if pa.types.is_timestamp(other) and pa.types.is_date(own):
            return pa.timestamp("s" if own == pa.date32() else "ms")
        if pa.types.is_timestamp(own) and pa.types.is_timestamp(other):
            return pa.timestamp(own.unit, left.tz)
        if own == pa.uint64() and pa.types.is_signed_integer(other):
            return pa.decimal128(20)
        if pa.types.is_integer(own) and pa.types.is_decimal(other):
            return pa.decimal128(20)
        return own

    schemas = [pa.schema({"": beside(left, right)}), pa.schema({"": beside(right, left)})]
    return pa.unify_schemas(schemas, promote_options="permissive").types[0]


def stacked(name: str, left: pa.ChunkedArray, right: pa.ChunkedArray) -> pa.ChunkedArray:
    """The left key, followed by the right one."""
    try:
        if left.type != right.type:
            left, right = decoded(left), decoded(right)
        if left.type != right.type:
            left, right = _stored(left), _stored(right)
            common = _common_type(left.type, right.type)
            left, right = left.cast(common), right.cast(common)
        return pa.chunked_array(left.chunks + right.chunks, left.type)
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        raise InvalidArgument(
            f"no type holds key {name!r} of both sides, {left.type} and {right.type}; "
            "left_on and right_on keep the two columns apart"
        ) from error


def stacked_rows(left_rows: pa.Array, right_rows: pa.Array, left_size: int) -> pa.Array:
    """Each pair's row in the left key followed by the right one: the left row, if it has one."""
    rows = pc.coalesce(left_rows.cast(pa.int64()), pc.add(right_rows.cast(pa.int64()), left_size))
    return rows.cast(pa.uint32()) if (pc.max(rows).as_py() or 0) < 2**32 - 1 else rows
