"""Where Polars' rules are not SQL's, the engine has Polars' values and types."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from random import Random

import polars as pl
import pytest
from polars import col

from polars_samples import VALUES, check, random_frame

FRAME = random_frame(Random(1), 600).lazy()
i8, i32, i64, u16, u64, key, f32, f64, dec, wide, truth, text, word, size, day, time, span = map(
    col, VALUES
)

EXPRESSIONS = {
    "integers": [
        *(i8 * i8 + i8, i64 + i32, u64 - 2, -i8, i64.abs(), i64 // i32, i32 % i8, u64 // u16),
        *(i32 / i8, i64.cast(pl.Int8, strict=False), i32.cast(pl.UInt16, wrap_numerical=True)),
        *(f64.cast(pl.Int8, strict=False), u64 > i64, i8.is_in([1, None]), i32.eq_missing(i8)),
        *(key.is_in([1, None], nulls_equal=True), i8**2, i64**2),
    ],
    "floats": [
        *(f64 / 49, f64 // 49, f64 % f32, f32 / i8, f64 * 0.1 + 0.7, f64.round(), f32.ceil()),
        *((f64 / 3).round(2), f64.sqrt(), f64 >= f32, f64.is_nan(), f32.is_finite()),
        *(f64.fill_nan(1), f64**2, dec * f64, f64.is_between(0, 2.5, closed="right")),
    ],
    "decimals": [
        *(dec * dec, dec / 4, wide * Decimal("0.5") - dec, dec / wide, dec // Decimal("0.3")),
        *(dec % wide, dec.round(1), dec.floor(), dec.cast(pl.Decimal(9, 1)), dec.cast(pl.Int32)),
        *(dec * i32, dec < i8, dec.is_in([Decimal("2.5")]), dec.fill_null(0), wide.round(2)),
        (dec * Decimal("1000.01")).cast(pl.Decimal(38, 18)).cast(pl.Float64),
    ],
    "strings": [
        *(text.str.contains("a.*b"), text.str.contains(r"^b\.|b$|^a$"), text.str.len_chars()),
        *(text.str.contains(".", literal=True), text.str.slice(1, 2), text.str.head(1), text < "b"),
        *(word == "fig", size < "large", size.is_in(["small"]), word, size, word.cast(pl.String)),
        pl.when(truth).then(text).when(i8 > 0).then(pl.lit("other")),
    ],
    "times": [
        *(time.dt.year(), day.dt.quarter(), day.dt.weekday(), time.dt.hour(), time.dt.second()),
        *(time.dt.date(), day - date(2000, 1, 1), day + span, time - timedelta(days=1), span),
        *(
            time > datetime(2024, 2, 29, 13, 7, 5),
            day < time,
            time.cast(pl.Datetime("ms")) - timedelta(days=1, microseconds=1700),
            time.cast(pl.Datetime("ms")) + timedelta(microseconds=-1700),
            truth & (i8 > 0),
            truth | (i8 > 0),
            ~truth,
        ),
    ],
}
AGGREGATES = {
    "sums": [i8.sum(), i32.sum(), u64.sum(), dec.sum(), truth.sum(), i64.mean(), f32.sum()],
    "extremes": [f64.max(), f64.min(), f64.nan_max(), f32.nan_min(), text.max(), size.max()],
    "counts": [pl.len(), i8.count(), i8.null_count(), text.n_unique(), truth.all(), truth.any()],
    "others": [i8.first(), text.last(), i8.filter(truth).sum(), u16.std(), (i8 - i8.min()).max()],
}


def named(expressions):
    return [one.alias(f"number {place}") for place, one in enumerate(expressions)]


@pytest.mark.parametrize("family", EXPRESSIONS)
def test_expressions_give_the_same_bits(family):
    check(FRAME.select(named(EXPRESSIONS[family])), exact=True)


@pytest.mark.parametrize("family", AGGREGATES)
def test_aggregates_of_values_and_of_nulls(family):
    nulls = FRAME.head(2).select(pl.when(False).then(pl.all()).name.keep()).with_columns(key=9)
    frame = pl.concat([FRAME, nulls.cast({"key": pl.Int64})]).collect().lazy()
    check(frame.group_by("key").agg(named(AGGREGATES[family])), ordered=False)


def test_aggregates_of_no_rows():
    nothing = FRAME.collect().clear().lazy()
    aggregates = [i8.sum(), dec.sum(), f64.sum(), i8.mean(), text.min(), truth.all(), pl.len()]
    check(nothing.select(named(aggregates)))


def test_a_literal_in_a_zone_has_the_instant_that_polars_gave_it():
    # Builds of the zone database differ on Oslo in 1960. The other two share a clock's time.
    seconds = [-299_898_000, 1_729_989_000, 1_729_992_600]
    zoned = pl.Datetime("ms", "Europe/Oslo")
    frame = pl.LazyFrame({"t": pl.Series(seconds) * 1000}).cast(zoned)
    check(frame.select(named(col("t") - pl.lit(1000 * one, zoned) for one in seconds)))


@pytest.mark.parametrize("how", ["inner", "left", "right"])
def test_keys_of_different_widths_coalesce(how):
    left = pl.LazyFrame({"k": pl.Series([1, 2, None], dtype=pl.Int32), "a": [1, 2, 3]})
    right = pl.LazyFrame({"k": [1, 2**32 + 2, None], "a": [4, 5, 6]})
    check(
        left.join(
            right, on="k", how=how, maintain_order="left_right" if how != "right" else "right"
        )
    )
