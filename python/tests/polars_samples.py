"""Frames of awkward values, and a check of the engine against Polars' own."""

from datetime import date, datetime, timedelta
from decimal import Decimal

import polars as pl
from polars.testing import assert_frame_equal

import clrt.polars

INF, NAN = float("inf"), float("nan")
TEXTS = [
    "",
    "a",
    "ab",
    "b.a",
    "a\nb",
    "öa",
    "a long text with b in it",
    "b then a long text",
    "a*b",
]
DECIMALS = ["0", "0.05", "-0.05", "0.15", "1.25", "-1.35", "2.5", "-3", "99999.99"]
# Small floats are multiples of a quarter, so that their sums are exact in any order.
VALUES = {
    "i8": (pl.Int8, [0, 1, -1, 2, 7, -7, 127, -128]),
    "i32": (pl.Int32, [0, 1, -1, 3, -5, 49, 2**31 - 1, -(2**31)]),
    "i64": (pl.Int64, [0, 1, -1, 3, -5, 49, 2**63 - 1, -(2**63), 2**40]),
    "u16": (pl.UInt16, [0, 1, 2, 7, 65535]),
    "u64": (pl.UInt64, [0, 1, 3, 2**63, 2**64 - 1]),
    "key": (pl.Int64, [0, 1, 2, 3, 5]),
    "f32": (pl.Float32, [0.0, 0.5, -1.5, 2.5, 7.25, NAN, INF]),
    "f64": (pl.Float64, [0.0, 0.25, 0.5, -1.5, 2.5, 49.0, 98.0, -7.75, NAN, INF, -INF]),
    "dec": (pl.Decimal(7, 2), [Decimal(text) for text in DECIMALS]),
    "wide": (pl.Decimal(30, 3), [Decimal(text) for text in ("0.5", "-0.125", "7", "3e19")]),
    "truth": (pl.Boolean, [True, False]),
    "text": (pl.String, TEXTS),
    "word": (pl.Categorical, ["pear", "apple", "fig"]),
    "size": (pl.Enum(["small", "medium", "large"]), ["small", "medium", "large"]),
    "day": (pl.Date, [date(1969, 12, 31), date(1970, 1, 1), date(2024, 2, 29), date(1900, 10, 7)]),
    "time": (
        pl.Datetime("ns"),
        [datetime(1969, 12, 31, 23, 59, 59, 999999), datetime(2024, 2, 29, 13, 7, 5)],
    ),
    "span": (pl.Duration("us"), [timedelta(0), timedelta(hours=-1), timedelta(days=40, seconds=1)]),
}


def random_frame(random, rows, nulls=0.15):
    def column(name, dtype, values):
        drawn = [None if random.random() < nulls else random.choice(values) for _ in range(rows)]
        return pl.Series(name, drawn, dtype)

    return pl.DataFrame([column(name, *VALUES[name]) for name in VALUES])


def check(query, *, ordered=True, exact=False, expected=None, **options):
    """Nothing may fall back, unless the options say so."""
    result = query.collect(engine=clrt.polars.Engine(**{"raise_on_fail": True, **options}))
    expected = (query if expected is None else expected).collect(engine="in-memory")
    assert_frame_equal(
        result, expected, check_row_order=ordered, check_exact=exact, categorical_as_str=True
    )
