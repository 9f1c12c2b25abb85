"""Frames that stay on the device."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import polars as pl

from clrt._context import Context, queue_of
from clrt._errors import Unsupported
from clrt._native import Queue
from clrt.polars import _query as q
from clrt.polars._columns import check_types, collect, field_of, stored
from clrt.polars._plan import Refusal

_MOST_WORDS = 2**15


class Kept:
    """The source of a plan. Polars holds it for as long as any plan has it."""

    def __init__(self, frame: pl.DataFrame, queue: Queue) -> None:
        self.queue = queue
        self.schema = dict(frame.schema)
        self.size: int = frame.height
        with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
            self.table = q.Table([_moved(*one, queue) for one in pool.map(_compact, frame)])

    def __call__(
        self, columns: list[str] | None, _predicate: object, rows: int | None, _batch: object
    ) -> tuple[Iterator[pl.DataFrame], bool]:
        """Downloads it, for a step that Polars runs. False leaves the predicate to Polars."""
        query = q.scan(self.table) if rows is None else q.scan(self.table).limit(rows)
        schema = {name: self.schema[name] for name in columns or self.schema}
        return iter([collect(query, schema, self.queue)]), False


def to_device(frame: pl.DataFrame, *, context: Context | None = None) -> pl.LazyFrame:
    """Copies a frame to the device, where it stays while any query has the result as its source.

    Numbers are stored as narrow as their range allows, and strings that repeat as codes.
    """
    if not isinstance(frame, pl.DataFrame):
        advice = "; collect it first" if isinstance(frame, pl.LazyFrame) else ""
        raise TypeError(f"to_device takes a polars.DataFrame, not {type(frame).__name__}{advice}")
    try:
        check_types(frame.schema)
    except Refusal as refusal:
        raise Unsupported(f"the device cannot hold {refusal}") from None
    kept = Kept(frame, queue_of(context))
    return pl.LazyFrame._scan_python_function(
        kept.schema, kept, is_pure=True, explain_name="clrt.polars.to_device"
    )


def _compact(column: pl.Series) -> tuple[q.Table, q.Expr | None]:
    """The column in host memory, and any cast that makes it narrower."""
    name, dtype = column.name, column.dtype
    column = column.alias("")  # a Series' methods may take its name for a pattern
    table = q.Table([field_of(_coded(column) if dtype == pl.String else stored(column), name)])
    if column.null_count() == len(column) or not (dtype.is_decimal() or dtype == pl.Int64):
        return table, None
    units = column.to_physical()
    largest = max(-units.min(), units.max())
    if dtype.is_decimal():
        narrow = q.Type.decimal(max(len(str(largest)), dtype.scale), dtype.scale)
    else:
        narrow = q.Type(q.Number.Int32 if largest < 2**31 else q.Number.Int64)
    return table, q.col(name).cast(narrow).named(name)


def _moved(table: q.Table, cast: q.Expr | None, queue: Queue) -> q.Field:
    if cast is not None:
        table = q.scan(table).select([cast]).run(queue)
    return table.to_device(queue).fields()[0]


def _coded(strings: pl.Series) -> pl.Series:
    """An Enum of sorted words reaches the query as a dictionary that is ready for use."""
    if strings.approx_n_unique() > min(_MOST_WORDS, max(len(strings) // 2, 1000)):
        return strings
    return strings.cast(pl.Enum(strings.drop_nulls().unique().sort())).rechunk()
