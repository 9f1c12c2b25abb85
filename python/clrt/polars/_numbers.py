"""Polars' literals, arithmetic and casts, in a query's terms.

Integers wrap round, and their division by zero is null. Decimals round halves to even.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import polars as pl

from clrt.polars import _query as q
from clrt.polars._columns import STRINGS, type_of
from clrt.polars._plan import DataType, Refusal

Binary: TypeAlias = Callable[[q.Expr, q.Expr], q.Expr]

FLOAT64 = q.Type(q.Number.Float64)
INT64 = q.Type(q.Number.Int64)
UNITS_IN_SECOND = {"ms": 10**3, "us": 10**6, "ns": 10**9}
STRICT, OR_NULL, WRAPPING = range(3)  # the modes of a cast

_RING: dict[str, Binary] = {"Plus": operator.add, "Minus": operator.sub, "Multiply": operator.mul}
ARITHMETIC = {*_RING, "TrueDivide", "FloorDivide", "Modulus"}


def literal(value: Any, dtype: DataType) -> q.Expr:
    own = type_of(dtype)
    if value is None:
        return q.null().cast(own)
    match dtype:
        case pl.Float32():
            return q.single(value)
        case pl.Float64():
            return q.literal(float(value))
        case pl.Decimal():
            return q.decimal(f"{value:f}")
        case pl.Date():
            return q.date(value.year, value.month, value.day)
        case pl.Datetime():
            return q.timestamp(value, q.TimeUnit[dtype.time_unit], dtype.time_zone or "")
        case pl.Enum() if value in (words := dtype.categories.to_list()):
            return q.literal(words.index(value))
        case pl.Enum():
            raise Refusal(f"{value!r}, which is not in its Enum")
    if not isinstance(value, int | str):
        raise Refusal(f"a literal of the type {dtype}")
    return q.literal(value)


def integers(op: str, a: q.Expr, b: q.Expr, dtype: DataType) -> q.Expr:
    a, b = a.cast(type_of(dtype)), b.cast(type_of(dtype))
    if op in _RING:
        return q.wrapping(_RING[op](a, b))
    times = q.quotient(a, b, 0, q.Rounding.down)
    result = times if op == "FloorDivide" else a - times * b
    return q.wrapping(q.when(b != q.literal(0), result, q.null()))


def decimals(op: str, a: q.Expr, b: q.Expr, dtype: DataType) -> q.Expr:
    if op in _RING:
        return q.round(_RING[op](a, b), dtype.scale, q.Rounding.half_even)
    if op == "TrueDivide":
        return q.quotient(a, b, dtype.scale, q.Rounding.half_even)
    times = q.quotient(a, b, 0, q.Rounding.down)
    return times if op == "FloorDivide" else a - times * b


def floats(op: str, a: q.Expr, b: q.Expr, dtype: DataType, by_scalar: bool) -> q.Expr:
    """Polars divides a column by a scalar as a product with its reciprocal, which shows in `//`."""
    own = type_of(dtype)
    a, b = a.cast(own), b.cast(own)
    if op in _RING:
        return _RING[op](a, b)

    def divided(one: q.Expr) -> q.Expr:
        """OpenCL rounds only a double's quotient correctly, and that rounds right to a single."""
        return (one.cast(FLOAT64) / b.cast(FLOAT64)).cast(own)

    ratio = a * divided(q.literal(1.0)) if by_scalar else divided(a)
    if op == "TrueDivide":
        return ratio
    times = q.round(ratio, 0, q.Rounding.down)
    return times if op == "FloorDivide" else a - b * times


def times(op: str, a: q.Expr, b: q.Expr, dtypes: list[DataType], dtype: DataType) -> q.Expr:
    """Sums and differences of dates, times and durations, which are made in the result's unit."""
    unit = getattr(dtype, "time_unit", "us")
    zones = {one.time_zone for one in dtypes if isinstance(one, pl.Datetime)}
    if len(zones) > 1 or (
        op == "Minus" and [one == pl.Duration for one in dtypes] == [True, False]
    ):
        raise Refusal(f"{op} of {dtypes[0]} and {dtypes[1]}")
    instant = q.Type.timestamp(q.TimeUnit[unit], "")

    def units(value: q.Expr, own: DataType) -> q.Expr:
        if isinstance(own, pl.Date | pl.Datetime):
            return value.cast(instant).cast(INT64)
        if own == pl.Duration(unit):
            return value.cast(INT64)
        if (
            not isinstance(own, pl.Duration)
            or UNITS_IN_SECOND[own.time_unit] < UNITS_IN_SECOND[unit]
        ):
            raise Refusal(f"{op} of {dtypes[0]} and {dtypes[1]}")
        return value.cast(INT64) / q.literal(
            UNITS_IN_SECOND[own.time_unit] // UNITS_IN_SECOND[unit]
        )

    total = _RING[op](units(a, dtypes[0]), units(b, dtypes[1]))
    return total if isinstance(dtype, pl.Duration) else total.cast(instant).cast(type_of(dtype))


def square_root(value: q.Expr, dtype: DataType) -> q.Expr:
    source = "double root(double x) { return sqrt(x); }"
    return q.call(source, "root", FLOAT64, [value.cast(FLOAT64)]).cast(type_of(dtype))


def is_in_utc(dtype: DataType) -> bool:
    return getattr(dtype, "time_zone", None) in (None, "UTC")


def cast(value: q.Expr, source: DataType, target: DataType, mode: int) -> q.Expr:
    """A value that does not fit may be an error of the run. Polars then runs the step itself."""
    if source.is_integer() and target == pl.Int128:  # as Polars compares UInt64 with Int64
        return value
    wanted = type_of(target)
    is_number = source.is_numeric() or source == pl.Boolean
    if source == target or (isinstance(source, STRINGS) and isinstance(target, STRINGS)):
        return value
    if source == pl.Null or (is_number and (target.is_float() or target == pl.Boolean)):
        return value.cast(wanted)
    if target.is_integer() and (is_number or source.is_temporal()):
        return _to_integer(value, source, target, mode)
    if target.is_decimal() and (source.is_integer() or source.is_decimal()):
        return _to_decimal(value, source, target)
    if source.is_integer() and isinstance(target, pl.Date | pl.Datetime | pl.Duration):
        units = pl.Int32() if target == pl.Date else pl.Int64()
        return _to_integer(value, source, units, mode).cast(type_of(units)).cast(wanted)
    if isinstance(source, pl.Date | pl.Datetime) and (
        isinstance(target, pl.Datetime) or (target == pl.Date and is_in_utc(source))
    ):
        return value.cast(wanted)
    raise Refusal(f"a cast from {source} to {target}")


def _range_of(dtype: DataType) -> range:
    values = 1 << int(str(dtype).rpartition("Int")[2])
    return range(-values // 2, values // 2) if dtype.is_signed_integer() else range(values)


def _to_integer(value: q.Expr, source: DataType, target: DataType, mode: int) -> q.Expr:
    if source == pl.Boolean:
        return value.cast(type_of(target))
    if source.is_temporal():
        source = pl.Int32() if source == pl.Date else pl.Int64()
        value = value.cast(type_of(source))
    room = _range_of(target)
    if not source.is_integer():
        value = q.round(value, 0, q.Rounding.towards_zero)
    elif _range_of(source)[0] in room and _range_of(source)[-1] in room:
        return value
    elif mode == WRAPPING:
        return q.wrapping(value.cast(type_of(target)))
    if mode != OR_NULL:
        return value.cast(type_of(target))
    fits = value.between(q.literal(room[0]), q.literal(room[-1]))
    return q.when(fits, value.cast(type_of(target)), q.null())


def _to_decimal(value: q.Expr, source: DataType, target: DataType) -> q.Expr:
    if source.is_integer():
        whole = len(str(_range_of(source)[-1]))
        value = value.cast(q.Type.decimal(whole, 0))
    else:
        whole = source.precision - source.scale + (target.scale < source.scale)
        value = q.round(value, target.scale, q.Rounding.half_even)
    return value if whole <= target.precision - target.scale else value.cast(type_of(target))
