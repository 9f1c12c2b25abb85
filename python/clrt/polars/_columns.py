"""Polars' types and columns as a query's, and back.

In a query, an integer or a decimal has the value that it has in Polars, but maybe another width.
Narrow ones are faster, so they get Polars' width only where it matters. A Categorical is a string,
and an Enum, a Duration or a Time is the integer that stores it.
"""

import itertools
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pyarrow as pa

from clrt import _native
from clrt.polars import _query as q
from clrt.polars._plan import DataType, Refusal, Schema

STRINGS = (pl.String, pl.Categorical)

_TYPES = {
    **{name: q.Type(number) for name, number in q.Number.__members__.items()},
    "Null": q.Type(),
    "Boolean": q.Type.boolean(),
    "Date": q.Type.date(),
    "String": q.Type.string(),
    "Categorical": q.Type.string(),
    "Enum": q.Type(q.Number.UInt32),
    "Duration": q.Type(q.Number.Int64),
    "Time": q.Type(q.Number.Int64),
}
_hidden_names = itertools.count()


def type_of(dtype: DataType) -> q.Type:
    if isinstance(dtype, pl.Decimal):
        return q.Type.decimal(dtype.precision, dtype.scale)
    if isinstance(dtype, pl.Datetime):
        return q.Type.timestamp(q.TimeUnit[dtype.time_unit], dtype.time_zone or "")
    if (name := dtype.base_type().__name__) not in _TYPES:
        raise Refusal(f"the type {dtype}")
    return _TYPES[name]


def check_types(schema: Schema) -> None:
    for name, dtype in schema.items():
        try:
            type_of(dtype)
        except Refusal as refusal:
            raise Refusal(f"{refusal}, of the column {name!r}") from None


def hidden_name(hint: str) -> str:
    """For a column that only the query has."""
    return f"{hint}\N{NUMERO SIGN}{next(_hidden_names)}"


def select(query: q.Query, columns: Iterable[tuple[str, q.Expr]]) -> q.Query:
    """A query needs a column, even where only its rows count."""
    named = [value.named(name) for name, value in columns]
    return query.select(named or [q.null().named("")])


def field_of(series: pl.Series, name: str) -> q.Field:
    return q.Field(_native.Column(series.alias("")), name, pl.thread_pool_size())


def stored(series: pl.Series) -> pl.Series:
    is_integer = isinstance(series.dtype, pl.Enum | pl.Duration | pl.Time)
    return series.to_physical() if is_integer else series


def table_of(columns: list[pl.Series], size: int) -> q.Table:
    """In host memory. Numbers in one chunk are used in place, and the rest are converted."""
    columns = [stored(one) for one in columns] or [pl.Series().clear(size)]
    names = [one.name for one in columns]
    converted = sum(one.n_chunks() > 1 or one.dtype == pl.String for one in columns)
    if converted < 2 or size < 100_000:
        return q.Table(list(map(field_of, columns, names)))
    with ThreadPoolExecutor(min(converted, pl.thread_pool_size())) as pool:
        return q.Table(list(pool.map(field_of, columns, names)))


class _Result:
    """Offers a table to pyarrow."""

    def __init__(self, capsules: tuple[object, object]) -> None:
        self._capsules = capsules

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self._capsules


def collect(query: q.Query, schema: Schema, queue: _native.Queue) -> pl.DataFrame:
    columns = [q.col(name).cast(type_of(dtype)) for name, dtype in schema.items()]
    table = query.select([one.named(str(place)) for place, one in enumerate(columns)]).run(queue)
    arrays = pa.record_batch(_Result(table.export(queue))).columns
    return pl.DataFrame(dict(zip(schema, map(_series_of, arrays, schema.values()), strict=True)))


def _series_of(array: pa.Array, dtype: DataType) -> pl.Series:
    if pa.types.is_dictionary(array.type):
        series = pl.Series(array.dictionary).gather(pl.Series(array.indices))
    else:
        series = pl.Series(array)
    if isinstance(dtype, pl.Enum):
        return dtype.categories.cast(dtype).gather(series)
    return series if series.dtype == dtype else series.cast(dtype)
