"""What `join` checks of its keys when it is asked to, before it makes any pair."""

from typing import Literal, TypeAlias, get_args

from clrt import _native
from clrt._errors import InvalidArgument
from clrt._keys import Key

Validate: TypeAlias = Literal["1:1", "m:1", "1:m", "m:m"]

_LONGEST_SHOWN = 100


def _shown(key: Key, row: int) -> str:
    cells = zip(key.fields, key.columns, strict=True)
    text = ", ".join(f"{field.name}={column[row]}" for field, column in cells)
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "..."


def check_uniqueness(
    queue: _native.Queue, left: Key, right: Key, validate: Validate, nulls_equal: bool
) -> None:
    if validate not in get_args(Validate):
        known = ", ".join(get_args(Validate))
        raise InvalidArgument(f"validate is {validate!r}, but must be one of {known}")
    for side, key, many in zip(("left", "right"), (left, right), validate.split(":"), strict=True):
        if many == "1" and (rows := _native.first_repeat(queue, key.native(), nulls_equal)):
            raise InvalidArgument(
                f"the join is not {validate}: rows {rows[0]} and {rows[1]} of {side} "
                f"both have {_shown(key, rows[0])}"
            )


def check_size(size: int, max_rows: int) -> None:
    if size > max_rows:
        raise InvalidArgument(
            f"the join would have {size:,} rows, and max_rows is {max_rows:,}; "
            "if a side's keys should be unique, validate names one that repeats"
        )
