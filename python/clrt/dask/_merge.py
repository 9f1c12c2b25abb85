"""Plans a merge as a graph of tasks."""

import math
from typing import Any, Literal

import dask.dataframe as dd
import pandas as pd
from dask import delayed
from dask.dataframe.utils import has_known_categories, make_meta

from clrt import _native
from clrt._errors import InvalidArgument
from clrt._indices import How
from clrt._keys import Key, warn_of_lost_meaning
from clrt._names import key_names, require_columns
from clrt.dask._result import Merge, is_categorical
from clrt.dask._tasks import (
    HASH,
    SmallSide,
    join_partitions,
    key_of,
    probe_left,
    probe_right,
    with_hashes,
)

_KINDS: dict[str, How] = {
    "inner": "inner",
    "left": "left",
    "right": "right",
    "outer": "full",
    "leftsemi": "semi",
}
_UNCHECKED = {"enforce_metadata": False, "transform_divisions": False, "clear_divisions": True}


def _side_to_broadcast(how: How, left: int, right: int, broadcast: bool | None) -> str | None:
    """Given the numbers of partitions. A side whose unmatched rows are kept must be shuffled."""
    if broadcast is False or how == "full":
        return None
    if how == "right" or (how == "inner" and left < right):
        side, own, other = "left", left, right
    else:
        side, own, other = "right", right, left
    return side if broadcast or own == 1 or own < math.log2(other) / 2 else None


def _frame(data: Any, side: str) -> dd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return dd.from_pandas(data, npartitions=1)
    if not isinstance(data, dd.DataFrame):
        kind = type(data).__name__
        raise TypeError(f"{side} is a {kind}, not a Dask or pandas DataFrame; clrt.join takes more")
    return data


def _known_key(meta: pd.DataFrame, names: list[Any]) -> Key:
    """Where only the data tells a column's type, it is null here, which compares with any."""
    unknown = [
        name
        for name in names
        if is_categorical(meta[name]) and not has_known_categories(meta[name])
    ]
    return key_of(meta.astype(dict.fromkeys(unknown, object)), names)


def _check_keys(left: Key, right: Key) -> None:
    _native.require_comparable(left.native(), right.native())
    warn_of_lost_meaning(left.fields, right.fields, depth=2)


def _shuffled(frame: dd.DataFrame, names: list[Any], npartitions: int) -> dd.DataFrame:
    """Dask sees only the keys' hashes, so it cannot part two keys that the join would pair."""
    meta = with_hashes(make_meta(frame), names)
    hashed = frame.map_partitions(with_hashes, names, meta=meta, **_UNCHECKED)
    return hashed.shuffle(HASH, npartitions=npartitions, ignore_index=True)


def merge(
    left: Any,
    right: Any,
    *,
    on: Any = None,
    left_on: Any = None,
    right_on: Any = None,
    how: Literal["inner", "left", "right", "outer", "leftsemi"] = "inner",
    suffixes: tuple[str | None, str | None] = ("_x", "_y"),
    npartitions: int | None = None,
    broadcast: bool | None = None,
) -> dd.DataFrame:
    """`dask.dataframe.merge` on columns, with its rows and its names. Null keys match each other.

    A side with few partitions is sent whole to each worker, where the kind of join allows it;
    `broadcast` forces or forbids that. Otherwise both sides are shuffled into `npartitions`.
    """
    if how not in _KINDS:
        raise InvalidArgument(f"how is {how!r}, but must be one of {', '.join(_KINDS)}")
    left, right = _frame(left, "left"), _frame(right, "right")
    if on is None and left_on is None and right_on is None:
        on = [name for name in left.columns if name in right.columns]
    left_on, right_on = key_names(on, left_on, right_on)
    require_columns("left", list(left.columns), left_on)
    require_columns("right", list(right.columns), right_on)

    if how == "leftsemi":
        right = right[list(dict.fromkeys(right_on))]
    left_meta, right_meta = make_meta(left), make_meta(right)
    _check_keys(_known_key(left_meta, left_on), _known_key(right_meta, right_on))
    task = Merge(_KINDS[how], left_meta, right_meta, left_on, right_on, suffixes)

    def small(frame: dd.DataFrame, names: list[Any]) -> Any:
        return delayed(SmallSide)(frame.repartition(npartitions=1).to_delayed()[0], names)

    arguments: tuple[Any, ...]
    match _side_to_broadcast(task.how, left.npartitions, right.npartitions, broadcast):
        case "right":
            arguments = probe_right, left, small(right, right_on)
        case "left":
            arguments = probe_left, right, small(left, left_on)
        case _:
            count = npartitions or max(left.npartitions, right.npartitions)
            shuffled = _shuffled(left, left_on, count), _shuffled(right, right_on, count)
            arguments = join_partitions, *shuffled
    return dd.map_partitions(*arguments, task, meta=task.meta, align_dataframes=False, **_UNCHECKED)
