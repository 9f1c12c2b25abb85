"""Joins of tables."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from clrt import _native, _pandas
from clrt._checks import Validate, check_size, check_uniqueness
from clrt._context import Context, queue_of
from clrt._either import stacked, stacked_rows
from clrt._errors import InvalidArgument
from clrt._indices import How, Rows, join_keys, join_kind
from clrt._inputs import as_table
from clrt._keys import Key, warn_of_lost_meaning
from clrt._names import indicator_name, key_names, places_of, require_columns, without_clashes
from clrt._take import take

Names: TypeAlias = str | Sequence[str] | None

_MIRRORED = {"inner": "inner", "left": "right", "right": "left", "full": "full"}
_WORTH_ORDERING = 1 << 16
_ORIGINS = ["left_only", "right_only", "both"]


class _Side(NamedTuple):
    table: pa.Table
    rows: pa.Array
    gains_nulls: bool
    dtypes: dict[str, str]

    def output(self, column: int | str) -> "_Output":
        field = self.table.field(column)
        field = field.with_nullable(field.nullable or self.gains_nulls)
        return _Output(field, self.table[column], self.rows, [self.dtypes.get(field.name)])


class _Output(NamedTuple):
    """A column of the result, before its rows are fetched, with its sources' pandas dtypes."""

    field: pa.Field
    column: pa.ChunkedArray
    rows: pa.Array
    dtypes: list[str | None]


def _key(table: pa.Table, names: list[str], side: str) -> Key:
    require_columns(side, table.column_names, names)
    return Key.of_table(table, names)


def _longer_first(left: Key, right: Key, kind: str) -> tuple[Key, Key, str]:
    """The same join, with the shorter side as the table if the kind allows that."""
    if right.size() > left.size() and kind in _MIRRORED:
        return right, left, _MIRRORED[kind]
    return left, right, kind


def _pairs(
    queue: _native.Queue, left: Key, right: Key, kind: str, nulls_equal: bool, ordered: bool
) -> Rows:
    """Where any order will do, that of a long side makes its columns the quickest to fetch."""
    if ordered or max(left.size(), right.size()) < _WORTH_ORDERING:
        return join_keys(queue, left, right, kind, nulls_equal, ordered)
    probe, build, kind = _longer_first(left, right, kind)
    probe_rows, build_rows = join_keys(queue, probe, build, kind, nulls_equal, ordered=True)
    return (probe_rows, build_rows) if probe is left else (build_rows, probe_rows)


def _field_of_both(left: pa.Field, right: pa.Field, kind: pa.DataType) -> pa.Field:
    """Metadata that the sides disagree on goes: it may list the members of an enumeration."""
    if kind != left.type:
        return pa.field(left.name, kind)
    ours, theirs = left.metadata or {}, right.metadata or {}
    agreed = {key: value for key, value in ours.items() if theirs.get(key, value) == value}
    return pa.field(left.name, kind, metadata=agreed or None)


def _key_of_both(name: str, left: _Side, right: _Side) -> _Output:
    ours, theirs = left.output(name), right.output(name)
    column = stacked(name, ours.column, theirs.column)
    field = _field_of_both(ours.field, theirs.field, column.type)
    rows = stacked_rows(left.rows, right.rows, len(left.table))
    return _Output(field, column, rows, ours.dtypes + theirs.dtypes)


def _indicator(left: _Side, right: _Side, kind: str) -> _Output:
    """Each row takes one of the three origins."""
    left_only, right_only, both = codes = pa.array(range(len(_ORIGINS)), pa.uint32())
    if kind in ("semi", "anti"):
        rows = pa.repeat(both if kind == "semi" else left_only, len(left.rows))
    else:
        rows = pc.if_else(left.rows.is_null(), right_only, both)
        rows = pc.if_else(right.rows.is_null(), left_only, rows)
    origins = pa.DictionaryArray.from_arrays(codes.cast(pa.int8()), _ORIGINS)
    return _Output(pa.field("", origins.type, False), pa.chunked_array([origins]), rows, [])


def join(
    left: Any,
    right: Any,
    on: Names = None,
    *,
    left_on: Names = None,
    right_on: Names = None,
    how: How = "inner",
    columns: Names = None,
    suffix: str = "_right",
    indicator: bool | str = False,
    validate: Validate | None = None,
    max_rows: int | None = None,
    nulls_equal: bool = False,
    ordered: bool = False,
    copy: bool = True,
    context: Context | None = None,
) -> pa.Table:
    """Joins two tables that have Arrow's PyCapsule interface.

    The left columns come first, then the right ones, of which semi and anti joins have none. With
    `on`, each key appears once. A right name that the left has too, in any letter case, gains
    `suffix`. `columns` picks among those names, and only they are fetched. `indicator` adds a
    column, "_merge" unless it is a name, which says "left_only", "right_only" or "both".

    `validate` refuses a key that repeats on a side marked "1", and `max_rows` a longer result.
    `ordered` sorts by left row and then by right row; otherwise the order may differ between runs.
    A null key matches nothing, unless `nulls_equal`. Without `copy`, a side whose rows all come out
    in order shares its memory with the result, so a NumPy array beneath it must not change.
    """
    kind = join_kind(how).name
    left_names, right_names = key_names(on, left_on, right_on)
    if max_rows is not None and not (isinstance(max_rows, Real) and max_rows >= 0):
        raise InvalidArgument(f"max_rows is {max_rows!r}, but must be a number from 0")
    left_table = as_table(left, "left")
    right_table = left_table if right is left else as_table(right, "right")  # it may be a stream
    left_key, right_key = (
        _key(left_table, left_names, "left"),
        _key(right_table, right_names, "right"),
    )

    shared = left_names if on is not None else []
    payload = {
        place: name
        for place, name in enumerate(right_table.column_names)
        if name not in shared and kind not in ("semi", "anti")
    }
    names = left_table.column_names
    names += without_clashes(names, list(payload.values()), suffix)
    added = indicator_name(indicator, names)
    places = places_of(columns, names, added)
    names += added

    queue = queue_of(context)
    if validate is not None:
        check_uniqueness(queue, left_key, right_key, validate, nulls_equal)
    if max_rows is not None:
        probe, build, counted = _longer_first(left_key, right_key, kind)
        size = _native.count(queue, probe.native(), build.native(), join_kind(counted), nulls_equal)
        check_size(size, max_rows)
    left_rows, right_rows = _pairs(queue, left_key, right_key, kind, nulls_equal, ordered)
    warn_of_lost_meaning(left_key.fields, right_key.fields)

    ours = _Side(left_table, left_rows, kind in ("right", "full"), _pandas.noted_dtypes(left_table))
    theirs = _Side(
        right_table, right_rows, kind in ("left", "full"), _pandas.noted_dtypes(right_table)
    )
    right_places = list(payload)

    def output(place: int) -> _Output:
        name, past_left = names[place], place - left_table.num_columns
        if past_left == len(payload):
            return _indicator(ours, theirs, kind)
        if past_left >= 0:
            return theirs.output(right_places[past_left])
        if name in shared and kind == "right":
            return theirs._replace(gains_nulls=True).output(name)
        if name in shared and kind == "full":
            return _key_of_both(name, ours, theirs)
        return ours.output(place)

    outputs = list(map(output, places))
    fields = [out.field.with_name(names[place]) for out, place in zip(outputs, places, strict=True)]
    fetched = take([(out.column, out.rows) for out in outputs], copy)
    result = pa.Table.from_arrays(fetched, schema=pa.schema(fields))
    return _pandas.with_dtypes(result, [out.dtypes for out in outputs])
