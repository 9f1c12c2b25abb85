"""Joins of Dask dataframes. Dask moves the partitions, and each worker joins them on its device."""

import functools
import math
import os
import re
import threading
from dataclasses import dataclass
from typing import Any, Literal

import pyarrow as pa

from clrt import _native
from clrt._context import Context, default_context, devices, shared_context
from clrt._errors import InvalidArgument
from clrt._indices import How, LookupTable, Rows, join_indices
from clrt._tables import key_names, stacked_rows

try:
    import dask.dataframe as dd
    import pandas as pd
    from dask import delayed
    from dask.dataframe.utils import make_meta
    from dask.sizeof import sizeof
    from distributed import get_worker
except ImportError as error:
    raise ImportError("clrt.dask needs the extra 'dask': pip install 'clrt[dask]'") from error

__all__ = ["merge", "worker_context"]

_KINDS: dict[str, How] = {
    "inner": "inner",
    "left": "left",
    "right": "right",
    "outer": "full",
    "leftsemi": "semi",
}


def worker_context() -> Context:
    """The context in which this worker joins.

    CLRT_DEVICE names its device. Without that, a worker whose name ends in the number n takes the
    nth of the devices that are like the best one, counting round.
    """
    try:
        name = str(get_worker().name)
    except ValueError:  # not a distributed scheduler
        name = ""
    number = re.fullmatch(r"(?:.*-)?([0-9]+)", name)
    if number is None or os.environ.get("CLRT_DEVICE"):
        return default_context()
    return shared_context(_nth_device(int(number[1])))


@functools.cache
def _nth_device(number: int) -> int:
    best = _native.find_device("")
    alike = [d for d in devices() if (d.type, d.platform) == (best.type, best.platform)]
    return alike[number % len(alike)].index


def _keys(frame: pd.DataFrame, names: list[Any]) -> list[pa.Array]:
    return [pa.array(frame[name], from_pandas=True) for name in names]


def _positions(rows: pa.Array) -> Any:
    return rows.cast(pa.int64()).fill_null(-1).to_numpy()


def _rows_of(frame: pd.DataFrame, rows: pa.Array) -> pd.DataFrame:
    frame = frame.reset_index(drop=True)
    taken = frame.reindex(_positions(rows)) if rows.null_count else frame.take(_positions(rows))
    return taken.reset_index(drop=True)


@dataclass
class _Merge:
    """What every task of one merge knows."""

    how: How
    left_on: list[Any]
    right_on: list[Any]
    meta: pd.DataFrame

    def assemble(self, left: pd.DataFrame, right: pd.DataFrame, rows: Rows) -> pd.DataFrame:
        left_rows, right_rows = rows
        result = _rows_of(left, left_rows)
        if self.how == "semi":
            return result
        shared = [a for a, b in zip(self.left_on, self.right_on, strict=True) if a == b]
        for name in shared:
            if self.how in ("right", "full"):
                both = pd.concat([left[name], right[name]], ignore_index=True)
                either_rows = stacked_rows(left_rows, right_rows, len(left)).to_numpy()
                result[name] = both.take(either_rows).reset_index(drop=True)
            result[name] = self._as_promised(result[name])
        payload = _rows_of(right.drop(columns=shared), right_rows)
        return pd.concat([result, payload], axis=1).set_axis(self.meta.columns, axis=1)

    def _as_promised(self, key: pd.Series) -> pd.Series:
        """A key's type depends on both sides' categories and time zones."""
        promised = self.meta[key.name].dtype
        if isinstance(promised, pd.CategoricalDtype):
            return key.astype("category")
        if isinstance(promised, pd.DatetimeTZDtype) and key.dtype == object:
            return pd.to_datetime(key, utc=True).astype(promised)  # two time zones were mixed
        return key.astype(promised) if isinstance(key.dtype, pd.CategoricalDtype) else key


def _join_partitions(left: pd.DataFrame, right: pd.DataFrame, merge: _Merge) -> pd.DataFrame:
    left_keys, right_keys = _keys(left, merge.left_on), _keys(right, merge.right_on)
    context = worker_context()
    rows = join_indices(left_keys, right_keys, merge.how, nulls_equal=True, context=context)
    return merge.assemble(left, right, rows)


class _SmallSide:
    """Dask keeps one copy on each worker, so its table is built once there, and freed with it."""

    def __init__(self, frame: pd.DataFrame, on: list[Any]) -> None:
        self.frame = frame
        self._on = on
        self._lock = threading.Lock()
        self._table: LookupTable | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _SmallSide, (self.frame, self._on)

    def __sizeof__(self) -> int:
        return int(sizeof(self.frame))

    def table(self) -> LookupTable:
        with self._lock:
            if self._table is None:
                keys = _keys(self.frame, self._on)
                self._table = LookupTable(keys, nulls_equal=True, context=worker_context())
            return self._table


def _probe_right(left: pd.DataFrame, right: _SmallSide, merge: _Merge) -> pd.DataFrame:
    rows = right.table().probe(_keys(left, merge.left_on), merge.how)
    return merge.assemble(left, right.frame, rows)


def _probe_left(right: pd.DataFrame, left: _SmallSide, merge: _Merge) -> pd.DataFrame:
    how: How = "left" if merge.how == "right" else "inner"
    right_rows, left_rows = left.table().probe(_keys(right, merge.right_on), how)
    return merge.assemble(left.frame, right, (left_rows, right_rows))


def _side_to_broadcast(how: How, left: int, right: int, broadcast: bool | None) -> str | None:
    """Given the numbers of partitions. A side whose unmatched rows are kept must be shuffled."""
    if broadcast is False or how == "full":
        return None
    if how == "right" or (how == "inner" and left < right):
        side, own, other = "left", left, right
    else:
        side, own, other = "right", right, left
    return side if broadcast or own == 1 or own < math.log2(other) / 2 else None


def _check_time_units(left: pd.Series, right: pd.Series) -> None:
    """Dask hashes a time's stored count, so equal times in two units go to different partitions."""
    types = [pa.array(make_meta(key)).type for key in (left, right)]
    if all(map(pa.types.is_temporal, types)) and len({getattr(t, "unit", t) for t in types}) > 1:
        raise InvalidArgument(
            f"Dask cannot shuffle {left.name!r} ({left.dtype}) and {right.name!r} ({right.dtype}) "
            "alike; cast one of them"
        )


def merge(
    left: Any,
    right: Any,
    on: Any = None,
    *,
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
    left, right = (
        dd.from_pandas(frame, npartitions=1) if isinstance(frame, pd.DataFrame) else frame
        for frame in (left, right)
    )
    if on is None and left_on is None and right_on is None:
        on = [name for name in left.columns if name in right.columns]
    left_on, right_on = key_names(on, left_on, right_on)
    for side, frame, names in (("left", left, left_on), ("right", right, right_on)):
        for name in names:
            if name not in frame.columns:
                raise KeyError(f"{side} has no column {name!r}, only {list(frame.columns)}")

    own = dd.merge(left, right, how, left_on=left_on, right_on=right_on, suffixes=suffixes)
    task = _Merge(_KINDS[how], left_on, right_on, make_meta(own).reset_index(drop=True))
    if how == "leftsemi":
        right = right[list(dict.fromkeys(right_on))]

    def small(frame: dd.DataFrame, names: list[Any]) -> Any:
        return delayed(_SmallSide)(frame.repartition(npartitions=1).to_delayed()[0], names)

    arguments: tuple[Any, ...]
    match _side_to_broadcast(task.how, left.npartitions, right.npartitions, broadcast):
        case "right":
            arguments = _probe_right, left, small(right, right_on)
        case "left":
            arguments = _probe_left, right, small(left, left_on)
        case _:
            for a, b in zip(left_on, right_on, strict=True):
                _check_time_units(left[a], right[b])
            count = npartitions or max(left.npartitions, right.npartitions)
            arguments = (
                _join_partitions,
                left.shuffle(left_on, npartitions=count, ignore_index=True),
                right.shuffle(right_on, npartitions=count, ignore_index=True),
            )
    return dd.map_partitions(
        *arguments,
        task,
        meta=task.meta,
        enforce_metadata=False,
        transform_divisions=False,
        clear_divisions=True,
        align_dataframes=False,
    )
