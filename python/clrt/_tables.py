"""Joins of tables."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import pyarrow as pa

from clrt import _pandas
from clrt._context import Context
from clrt._either import stacked, stacked_rows
from clrt._indices import How, join_keys, join_kind
from clrt._inputs import as_table
from clrt._keys import Key
from clrt._names import key_names, require_columns, without_clashes
from clrt._take import take

Names: TypeAlias = str | Sequence[str] | None


def _key(table: pa.Table, names: list[str], side: str) -> Key:
    require_columns(side, table.column_names, names)
    return Key.of_table(table, names)


def _field_of_both(left: pa.Field, right: pa.Field, kind: pa.DataType) -> pa.Field:
    """Metadata that the sides disagree on goes: it may list the members of an enumeration."""
    if kind != left.type:
        return pa.field(left.name, kind)
    ours, theirs = left.metadata or {}, right.metadata or {}
    agreed = {key: value for key, value in ours.items() if theirs.get(key, value) == value}
    return pa.field(left.name, kind, left.nullable, agreed or None)


def join(
    left: Any,
    right: Any,
    on: Names = None,
    *,
    left_on: Names = None,
    right_on: Names = None,
    how: How = "inner",
    nulls_equal: bool = False,
    ordered: bool = False,
    context: Context | None = None,
) -> pa.Table:
    """Joins two tables that have Arrow's PyCapsule interface.

    The left columns come first, then the right ones, of which semi and anti joins have none. With
    `on`, each key appears once. A right name that the left has too, in any letter case, gains
    `_right`. `ordered` sorts by left row and then by right row; otherwise the order may differ
    between runs. A null key matches nothing, unless `nulls_equal`.
    """
    kind = join_kind(how).name
    left_names, right_names = key_names(on, left_on, right_on)
    left_table = as_table(left, "left")
    right_table = left_table if right is left else as_table(right, "right")  # it may be a stream
    keys = _key(left_table, left_names, "left"), _key(right_table, right_names, "right")
    left_rows, right_rows = join_keys(*keys, how, nulls_equal, ordered, context)

    shared = left_names if on is not None else []
    either_rows = None
    if shared and kind == "full":
        either_rows = stacked_rows(left_rows, right_rows, len(left_table))

    left_dtypes, right_dtypes = map(_pandas.noted_dtypes, (left_table, right_table))
    fields, columns, dtypes = [], [], []
    for field, column in zip(left_table.schema, left_table.columns, strict=True):
        name, rows, sources = field.name, left_rows, [left_dtypes]
        if name in shared and kind == "right":
            field, column = right_table.field(name), right_table[name]
            rows, sources = right_rows, [right_dtypes]
        elif name in shared and kind == "full":
            column = stacked(name, column, right_table[name])
            field = _field_of_both(field, right_table.field(name), column.type)
            rows, sources = either_rows, [left_dtypes, right_dtypes]
        fields.append(field.with_nullable(field.nullable or kind in ("right", "full")))
        columns.append((column, rows))
        dtypes.append([source.get(name) for source in sources])

    if kind not in ("semi", "anti"):
        payload = right_table.drop_columns(list(dict.fromkeys(shared)))
        names = without_clashes(left_table.column_names, payload.column_names)
        for name, field, column in zip(names, payload.schema, payload.columns, strict=True):
            fields.append(
                field.with_name(name).with_nullable(field.nullable or kind in ("left", "full"))
            )
            columns.append((column, right_rows))
            dtypes.append([right_dtypes.get(field.name)])

    return _pandas.with_dtypes(
        pa.Table.from_arrays(take(columns), schema=pa.schema(fields)), dtypes
    )
