"""Makes a partition of a merge's result from the rows that were paired."""

from typing import Any

import pandas as pd
import pyarrow as pa

from clrt._either import decoded, stacked, stacked_rows
from clrt._indices import How, Rows
from clrt._pandas import FLOATS_HOLD


def is_categorical(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def as_arrow(column: pd.Series) -> pa.ChunkedArray:
    array = pa.array(column, from_pandas=True)
    return array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])


def _unrounded(column: pd.Series) -> pd.Series:
    """Integers that may meet floats, here or in another partition, and that those cannot hold.

    As Python's integers they stay exact, even when pandas puts the partitions together.
    """
    if column.dtype.kind in "iu" and ((column > FLOATS_HOLD) | (column < -FLOATS_HOLD)).any():
        return column.astype(object)
    return column


def _rows_of(frame: pd.DataFrame, rows: pa.Array, gains_nulls: bool) -> pd.DataFrame:
    frame = frame.reset_index(drop=True)
    for place, dtype in enumerate(frame.dtypes):
        if gains_nulls and dtype in ("int64", "uint64"):  # NumPy's, whose null is a float
            frame.isetitem(place, _unrounded(frame.iloc[:, place]))
    positions = rows.cast(pa.int64()).fill_null(-1).to_numpy()
    taken = frame.reindex(positions) if rows.null_count else frame.take(positions)
    return taken.reset_index(drop=True)


def _as_pandas(column: pa.ChunkedArray) -> pd.Series:
    return pd.Series(pd.arrays.ArrowExtensionArray(column))


def _uncategorised(key: pd.Series) -> pd.Series:
    if not is_categorical(key):
        return key
    values = pd.Series(key.cat.categories)
    values = _unrounded(values) if key.hasnans else values
    return values.reindex(key.cat.codes).reset_index(drop=True)


def _decoded(key: pd.Series) -> pd.Series:
    arrow = isinstance(key.dtype, pd.ArrowDtype)
    return _as_pandas(decoded(as_arrow(key))) if arrow else _uncategorised(key)


def _both(left: pd.Series, right: pd.Series) -> pd.Series:
    """The left key followed by the right one, in a type that holds the values of both."""
    sides = [left, right] if left.dtype == right.dtype else [_decoded(left), _decoded(right)]
    zones = [side.dtype.tz for side in sides if isinstance(side.dtype, pd.DatetimeTZDtype)]
    if len(zones) == 2 and zones[0] != zones[1]:
        sides = [side.dt.tz_convert("UTC") for side in sides]

    common = pd.concat([side.iloc[:0] for side in sides]).dtype
    kinds = {side.dtype.kind for side in sides}
    if kinds == {"i", "u"} and common.kind not in kinds:
        return _as_pandas(stacked(left.name, *map(as_arrow, sides)))
    if common.kind == "f":
        sides = list(map(_unrounded, sides))
    return pd.concat(sides, ignore_index=True)


class Merge:
    """What every task of one merge knows. `left` and `right` are the sides without any rows."""

    def __init__(
        self,
        how: How,
        left: pd.DataFrame,
        right: pd.DataFrame,
        left_on: list[Any],
        right_on: list[Any],
        suffixes: tuple[str | None, str | None],
    ) -> None:
        self.how, self.left_on, self.right_on = how, left_on, right_on
        self.left_columns, self.right_columns = left.columns, right.columns
        self._shared = [a for a, b in zip(left_on, right_on, strict=True) if a == b]
        self._categorical = [
            name
            for name in self._shared
            if is_categorical(left[name]) and left[name].dtype == right[name].dtype
        ]
        self._columns = left.columns
        if how != "semi":  # pandas names the columns, without seeing the keys' types
            a, b = pd.DataFrame(columns=left.columns), pd.DataFrame(columns=right.columns)
            self._columns = a.merge(
                b, left_on=left_on, right_on=right_on, suffixes=suffixes
            ).columns
        no_rows = pa.array([], pa.uint32())
        self.meta = self.assemble(left, right, (no_rows, no_rows))

    def assemble(self, left: pd.DataFrame, right: pd.DataFrame, rows: Rows) -> pd.DataFrame:
        left_rows, right_rows = rows
        result = _rows_of(left, left_rows, self.how in ("right", "full"))
        if self.how == "semi":
            return result
        for name in self._shared:
            key = result[name]
            if self.how in ("right", "full"):
                either_rows = stacked_rows(left_rows, right_rows, len(left)).to_numpy()
                key = _both(left[name], right[name]).take(either_rows).reset_index(drop=True)
            result[name] = (
                key.astype("category") if name in self._categorical else _uncategorised(key)
            )
        payload = right.drop(columns=self._shared)
        payload = _rows_of(payload, right_rows, self.how in ("left", "full"))
        return pd.concat([result, payload], axis=1).set_axis(self._columns, axis=1)
