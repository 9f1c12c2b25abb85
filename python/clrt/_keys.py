"""The columns of a key, on their way to the native module."""

import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

import pyarrow as pa

from clrt import _native
from clrt._inputs import as_column, is_array


class Key(NamedTuple):
    """One side's key. Fields name the columns in errors, and may hold their extension types."""

    fields: list[pa.Field]
    columns: list[pa.ChunkedArray]

    @staticmethod
    def of_table(table: pa.Table, names: list[str]) -> "Key":
        return Key([table.field(name) for name in names], [table[name] for name in names])

    @staticmethod
    def of_arrays(keys: Any) -> "Key":
        """From an array, a list of them, or a table."""
        several = isinstance(keys, list | tuple) and keys and is_array(keys[0])
        columns = [as_column(column) for column in (keys if several else [keys])]
        if not several and pa.types.is_struct(columns[0].type):
            return Key(list(columns[0].type), columns[0].flatten())
        return Key([pa.field("", column.type) for column in columns], columns)

    def size(self) -> int:
        return len(self.columns[0])

    def native(self) -> list[_native.Column]:
        return list(map(_imported, self.fields, self.columns))


def _imported(field: pa.Field, column: pa.ChunkedArray) -> _native.Column:
    if not field.name and not field.metadata:
        return _native.Column(column)
    rows = pa.chunked_array(filter(len, column.chunks), column.type)  # an empty view may be invalid
    return _native.Column(pa.table([rows], schema=pa.schema([field]))).field(field.name)


def _value_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def warn_of_lost_meaning(
    left: Iterable[pa.Field], right: Iterable[pa.Field], depth: int = 1
) -> None:
    """Beside a plain type, an extension type is only what it stores. Arrow's own mean just that.

    `depth` is how many of the package's functions lie between the user's code and this one.
    """
    for fields in zip(left, right, strict=False):  # the join reports a difference in length
        kinds = [_value_type(field.type) for field in fields]
        names = [getattr(kind, "extension_name", None) for kind in kinds]
        if names.count(None) != 1 or pa.null() in kinds:
            continue
        plain = names.index(None)
        extension, field = kinds[1 - plain], fields[1 - plain]
        if not extension.extension_name.startswith("arrow."):
            warnings.warn(
                f"key {field.name!r} of type {extension.extension_name} is compared with "
                f"{kinds[plain]} by the {extension.storage_type} that it stores; "
                "cast one side to the other's type",
                stacklevel=depth + 2,
            )
