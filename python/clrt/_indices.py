"""Joins of keys, which give row indices."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import pyarrow as pa

from clrt import _native
from clrt._context import Context, queue_of
from clrt._errors import InvalidArgument
from clrt._keys import Key, warn_of_lost_meaning

How: TypeAlias = Literal["inner", "left", "right", "full", "outer", "semi", "anti"]
Rows: TypeAlias = tuple[pa.UInt32Array, pa.UInt32Array]

_CHUNK_SIZE = 1 << 20


@dataclass
class _Exported:
    """Offers the native module's capsules to pyarrow."""

    capsules: tuple[object, object]

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self.capsules


def _rows(capsules: tuple[object, object]) -> Rows:
    left, *right = pa.record_batch(_Exported(capsules)).columns
    return left, right[0] if right else left[:0]


def join_kind(how: str) -> _native.JoinKind:
    kinds = {**_native.JoinKind.__members__, "outer": _native.JoinKind.full}
    if how not in kinds:
        raise InvalidArgument(f"how is {how!r}, but must be one of {', '.join(kinds)}")
    return kinds[how]


def join_keys(
    queue: _native.Queue, left: Key, right: Key, how: str, nulls_equal: bool, ordered: bool
) -> Rows:
    kind = join_kind(how)
    return _rows(_native.join(queue, left.native(), right.native(), kind, nulls_equal, ordered))


def join_indices(
    left_keys: Any,
    right_keys: Any,
    how: How = "inner",
    *,
    nulls_equal: bool = False,
    ordered: bool = False,
    context: Context | None = None,
) -> Rows:
    """The left and the right row of each pair in the join.

    Keys are a NumPy, Arrow or DLPack array, a list of them, or a table. The missing side of an
    unmatched row is null. Semi and anti joins leave the second array empty. `ordered` sorts the
    pairs by left row and then by right row; otherwise their order may differ between runs.
    """
    left, right = Key.of_arrays(left_keys), Key.of_arrays(right_keys)
    rows = join_keys(queue_of(context), left, right, how, nulls_equal, ordered)
    warn_of_lost_meaning(left.fields, right.fields)
    return rows


class LookupTable:
    """The right side of a join, built once on the device. Any number of threads may probe it.

    Keys and results are as for `join_indices`. The table does not refer to its keys afterwards.
    """

    def __init__(
        self, keys: Any, *, nulls_equal: bool = False, context: Context | None = None
    ) -> None:
        self._queue = queue_of(context)
        key = Key.of_arrays(keys)
        self._fields = key.fields
        self._table = _native.Table(self._queue, key.native(), nulls_equal)

    def _probe_side(self, keys: Any) -> list[_native.Column]:
        key = Key.of_arrays(keys)
        warn_of_lost_meaning(key.fields, self._fields, depth=2)
        return key.native()

    def __len__(self) -> int:
        return self._table.size()

    def probe(self, keys: Any, how: How = "inner", *, ordered: bool = False) -> Rows:
        """The rows of `keys` and the rows of the table, for each pair in the join."""
        return _rows(
            self._table.probe(self._queue, self._probe_side(keys), join_kind(how), ordered)
        )

    def probe_in_chunks(
        self, keys: Any, how: How = "inner", *, ordered: bool = False, chunk_size: int | None = None
    ) -> Iterator[Rows]:
        """The same, `chunk_size` pairs at a time, for a result that need not fit anywhere."""
        size = _CHUNK_SIZE if chunk_size is None else chunk_size
        if size < 1:
            raise InvalidArgument(f"chunk_size is {size}, but a chunk holds at least one pair")
        kind = join_kind(how)
        cursor = _native.Cursor(self._queue, self._table, self._probe_side(keys), kind, ordered)

        def remaining() -> Iterator[Rows]:
            while not cursor.done():
                yield _rows(cursor.next(self._queue, size))

        return remaining()

    def count(self, keys: Any, how: How = "inner") -> int:
        """The size of the join, without writing it."""
        return self._table.count(self._queue, self._probe_side(keys), join_kind(how))
