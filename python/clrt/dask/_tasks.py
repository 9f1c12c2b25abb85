"""What a worker does with the partitions of a merge."""

import threading
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from dask.sizeof import sizeof

from clrt import _native
from clrt._indices import How, LookupTable, join_indices
from clrt._keys import Key
from clrt.dask._result import Merge, as_arrow
from clrt.dask._worker import worker_context

HASH = "hash"


def _keys(frame: pd.DataFrame, names: list[Any]) -> pa.Table:
    return pa.table([as_arrow(frame[name]) for name in names], names=list(map(str, names)))


def key_of(frame: pd.DataFrame, names: list[Any]) -> Key:
    return Key.of_arrays(_keys(frame, names))


def with_hashes(frame: pd.DataFrame, names: list[Any]) -> pd.DataFrame:
    """The columns go by number through the shuffle, which has names of its own."""
    hashes = np.frombuffer(_native.hash_keys(key_of(frame, names).native()), np.uint64)
    numbered = frame.reset_index(drop=True).set_axis([*map(str, range(frame.shape[1]))], axis=1)
    return numbered.assign(**{HASH: hashes})


def join_partitions(left: pd.DataFrame, right: pd.DataFrame, merge: Merge) -> pd.DataFrame:
    left = left.drop(columns=HASH).set_axis(merge.left_columns, axis=1)
    right = right.drop(columns=HASH).set_axis(merge.right_columns, axis=1)
    left_keys, right_keys = _keys(left, merge.left_on), _keys(right, merge.right_on)
    context = worker_context()
    rows = join_indices(left_keys, right_keys, merge.how, nulls_equal=True, context=context)
    return merge.assemble(left, right, rows)


class SmallSide:
    """Dask keeps one copy on each worker, so its table is built once there, and freed with it."""

    def __init__(self, frame: pd.DataFrame, on: list[Any]) -> None:
        self.frame = frame
        self._on = on
        self._lock = threading.Lock()
        self._table: LookupTable | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return SmallSide, (self.frame, self._on)

    def __sizeof__(self) -> int:
        return int(sizeof(self.frame))

    def table(self) -> LookupTable:
        with self._lock:
            if self._table is None:
                keys = _keys(self.frame, self._on)
                self._table = LookupTable(keys, nulls_equal=True, context=worker_context())
            return self._table


def probe_right(left: pd.DataFrame, right: SmallSide, merge: Merge) -> pd.DataFrame:
    rows = right.table().probe(_keys(left, merge.left_on), merge.how)
    return merge.assemble(left, right.frame, rows)


def probe_left(right: pd.DataFrame, left: SmallSide, merge: Merge) -> pd.DataFrame:
    how: How = "left" if merge.how == "right" else "inner"
    right_rows, left_rows = left.table().probe(_keys(right, merge.right_on), how)
    return merge.assemble(left.frame, right, (left_rows, right_rows))
