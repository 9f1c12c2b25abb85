"""Fetches the rows of numbers and strings in the native module, which is quicker than pyarrow."""

import pyarrow as pa

from clrt import _native

_VIEWS = {pa.string_view(), pa.binary_view()}
_STRINGS = {
    **dict.fromkeys([pa.string(), pa.binary()], (_native.take_strings, 4)),
    **dict.fromkeys([pa.large_string(), pa.large_binary()], (_native.take_large_strings, 8)),
}


def is_text(kind: pa.DataType) -> bool:
    return not isinstance(kind, pa.BaseExtensionType) and (kind in _VIEWS or kind in _STRINGS)


def is_flat(kind: pa.DataType) -> bool:
    if pa.types.is_primitive(kind) or pa.types.is_decimal(kind):
        return bool(kind != pa.null() and kind.bit_width <= 128)
    return is_text(kind)


def values_of(array: pa.Array, width: int = 4, extra: int = 0) -> pa.Buffer:
    return array.buffers()[1].slice(array.offset * width, (len(array) + extra) * width)


def take_flat(array: pa.Array, rows: pa.UInt32Array) -> pa.Array:
    """`array` has rows. `rows` are a join's, whose nulls hold a value past the end of any array."""
    kind, ids = array.type, values_of(rows)
    validity, values, *text = array.buffers()
    if array.null_count:
        validity = _native.take_bits(validity, array.offset, len(array), ids)
    else:
        validity = rows.is_valid().buffers()[1] if rows.null_count else None

    if kind == pa.bool_():
        buffers = [_native.take_bits(values, array.offset, len(array), ids)]
    elif kind in _STRINGS:
        take, width = _STRINGS[kind]
        buffers = [*take(values_of(array, width, extra=1), text[0] or b"", ids)]
    else:  # of views, only they move, and the result shares the text that they point into
        width = 16 if kind in _VIEWS else kind.byte_width
        buffers = [_native.take_values(values_of(array, width), width, ids), *text]
    return pa.Array.from_buffers(kind, len(rows), [validity, *buffers])
