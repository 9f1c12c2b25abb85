"""Polars' functions of one row, in a query's terms."""

import operator
import re
from functools import reduce
from importlib import resources

import polars as pl

from clrt.polars import _query as q
from clrt.polars._columns import STRINGS, type_of
from clrt.polars._numbers import (
    INT64,
    UNITS_IN_SECOND,
    Binary,
    integers,
    is_in_utc,
    literal,
    square_root,
)
from clrt.polars._plan import DataType, Refusal, Term

COMPARISONS: dict[str, Binary] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Lt": operator.lt,
    "LtEq": operator.le,
    "Gt": operator.gt,
    "GtEq": operator.ge,
}
LOGIC: dict[str, Binary] = {
    "And": operator.and_,
    "LogicalAnd": operator.and_,
    "Or": operator.or_,
    "LogicalOr": operator.or_,
}
_ROUNDINGS = {"half_to_even": q.Rounding.half_even, "half_away_from_zero": q.Rounding.half_away}
_PLAIN_TEXT = re.compile(r"(?:[^\\.+*?()|\[\]{}^$\n]|\\[\\.+*?()\[\]{}^])+")
_STRINGS_CL = resources.files("clrt.polars").joinpath("strings.cl").read_text()


def _constant(term: Term) -> object:
    if term.op != "Literal":
        raise Refusal("an argument that is not a literal")
    return term.options[0]


def are_alike(one: DataType, other: DataType) -> bool:
    """Whether Polars compares them as they are. It casts most others first."""
    return bool(
        one == other
        or pl.Null in (one, other)
        or all(isinstance(dtype, STRINGS) for dtype in (one, other))
        or all(dtype.is_integer() or dtype.is_decimal() for dtype in (one, other))
    )


def compare(term: Term, values: list[q.Expr]) -> q.Expr:
    first = term.operands[0].dtype
    for place, other in enumerate(term.operands):
        if isinstance(first, pl.Enum) and other.dtype == pl.String:
            values[place] = literal(_constant(other), first)
        elif not are_alike(first, other.dtype):
            raise Refusal(f"a comparison of {first} with {other.dtype}")
    a, b = values[:2]
    if term.op == "IsBetween":
        above = a >= b if term.options[0] in ("left", "both") else a > b
        return above & (a <= values[2] if term.options[0] in ("right", "both") else a < values[2])
    if term.op in COMPARISONS:
        return COMPARISONS[term.op](a, b)
    same = q.coalesce([a == b, a.is_null() & b.is_null()])
    return same if term.op == "EqValidity" else ~same


def is_in(term: Term, value: q.Expr) -> q.Expr:
    own, listed = term.operands
    items = _constant(listed)
    if not isinstance(items, tuple) or not are_alike(own.dtype, listed.dtype.inner):
        raise Refusal(f"is_in of {own.dtype} and {listed.dtype}")
    found = value.is_in([literal(item, listed.dtype.inner) for item in items if item is not None])
    nulls_equal = term.options[0]
    return q.coalesce([found, q.literal(None in items)]) if nulls_equal else found


def function(term: Term, values: list[q.Expr]) -> q.Expr:
    if not values:
        raise Refusal(f"the expression {term.op}")
    if term.op.startswith("str."):
        return _of_string(term, values)
    if term.op.startswith("dt."):
        return _of_time(term, values[0])
    dtypes = [operand.dtype for operand in term.operands]
    first, dtype = values[0], dtypes[0]
    are_truths = all(one == pl.Boolean for one in dtypes)
    match term.op:
        case "IsNull":
            return first.is_null()
        case "IsNotNull":
            return ~first.is_null()
        case "Not" if are_truths:
            return ~first
        case "Xor" if are_truths:
            return first != values[1]
        case op if op in LOGIC and are_truths:
            return reduce(LOGIC[op], values)
        case "Ternary" if all(one in (term.dtype, pl.Null) for one in dtypes[1:]):
            return q.when(first, values[1], values[2])
        case "fill_null" | "coalesce" if all(one in (term.dtype, pl.Null) for one in dtypes):
            return q.coalesce(values)
        case "IsNan" | "IsNotNan" if dtype.is_float():
            is_nan = first == literal(float("nan"), dtype)
            return is_nan if term.op == "IsNan" else ~is_nan
        case "IsFinite" if dtype.is_float():
            return abs(first) < literal(float("inf"), dtype)
        case "IsInfinite" if dtype.is_float():
            return abs(first) == literal(float("inf"), dtype)
        case "negate" | "abs" if dtype.is_numeric() and not dtype.is_unsigned_integer():
            own = first.cast(type_of(dtype)) if dtype.is_integer() else first
            result = -own if term.op == "negate" else abs(own)
            return q.wrapping(result) if dtype.is_integer() else result
        case "abs" | "round" | "floor" | "ceil" if dtype.is_integer():
            return first
        case "round" if dtype.is_numeric() and term.options[1] in _ROUNDINGS:
            return q.round(first, term.options[0], _ROUNDINGS[term.options[1]])
        case "floor" if dtype.is_numeric():
            return q.round(first, 0, q.Rounding.down)
        case "ceil" if dtype.is_numeric():
            return -q.round(-first, 0, q.Rounding.down)
        case "sqrt" if term.dtype.is_float():
            return square_root(first, term.dtype)
        case "pow" if term.dtype == dtype and _constant(term.operands[1]) == 2:
            if dtype.is_float():
                return first * first
            if dtype.is_integer():
                return integers("Multiply", first, first, dtype)
    raise Refusal(f"the expression {term.op}, of {' and '.join(map(str, dtypes))}")


def _of_string(term: Term, values: list[q.Expr]) -> q.Expr:
    text = values[0]
    match term.op:
        case "str.StartsWith":
            return text.starts_with(values[1])
        case "str.EndsWith":
            return text.ends_with(values[1])
        case "str.Contains" if term.options[0]:
            return text.contains(values[1])
        case "str.Contains" if isinstance(pattern := _constant(term.operands[1]), str):
            return reduce(
                operator.or_, (_matches(text, one, pattern) for one in pattern.split("|"))
            )
        case "str.LenBytes" | "str.LenChars":
            name = "bytes_in" if term.op == "str.LenBytes" else "characters_in"
            return q.call(_STRINGS_CL, name, INT64, [text])
        case "str.Slice" | "str.Head":
            bounds = [_constant(operand) for operand in term.operands[1:]]
            first, count = bounds if term.op == "str.Slice" else (0, bounds[0])
            if term.op == "str.Slice" and count is None:
                count = 2**63
            if isinstance(first, int) and isinstance(count, int) and min(first, count) >= 0:
                return text.substring(first, count)
    raise Refusal(f"the expression {term.op}")


def _matches(text: q.Expr, branch: str, pattern: str) -> q.Expr:
    """Of a regular expression: `text`, `^text`, `text$`, `^text$`, or texts with `.*` between."""
    starts, ends = branch.startswith("^"), branch.endswith("$")
    parts = branch[starts : len(branch) - ends].split(".*")
    if not all(map(_PLAIN_TEXT.fullmatch, parts)) or (len(parts) > 1 and (starts or ends)):
        raise Refusal(f"the regular expression {pattern!r}")
    parts = [re.sub(r"\\(.)", r"\1", part) for part in parts]
    longest = q.literal(max(parts, key=len))
    if starts:
        return text == longest if ends else text.starts_with(longest)
    if len(parts) == 1:
        return text.ends_with(longest) if ends else text.contains(longest)
    arguments = [text, q.literal("\n".join(parts))]
    in_order = q.call(_STRINGS_CL, "has_parts_in_a_line", q.Type.boolean(), arguments)
    return text.contains(longest) & in_order


def _of_time(term: Term, time: q.Expr) -> q.Expr:
    dtype = term.operands[0].dtype

    def cycle(ticks: q.Expr, length: int, period: int) -> q.Expr:
        """Which of the `period` stretches of `length` ticks it is in."""
        stretches = q.quotient(ticks, q.literal(length), 0, q.Rounding.down)
        periods = q.quotient(stretches, q.literal(period), 0, q.Rounding.down)
        return stretches - periods * q.literal(period)

    if not isinstance(dtype, pl.Date | pl.Datetime) or not is_in_utc(dtype):
        raise Refusal(f"the expression {term.op}, of {dtype}")
    match term.op:
        case "dt.Year":
            return q.year(time)
        case "dt.Month":
            return q.month(time)
        case "dt.Day":
            return q.day(time)
        case "dt.Quarter":
            return (q.month(time) + q.literal(2)) / q.literal(3)
        case "dt.Date":
            return time.cast(q.Type.date())
        case "dt.WeekDay":  # 1970 began on a Thursday
            return cycle(time.cast(q.Type.date()).cast(INT64) + q.literal(3), 1, 7) + q.literal(1)
        case "dt.Hour" | "dt.Minute" | "dt.Second" if isinstance(dtype, pl.Datetime):
            seconds, period = {"dt.Hour": (3600, 24), "dt.Minute": (60, 60)}.get(term.op, (1, 60))
            return cycle(time.cast(INT64), seconds * UNITS_IN_SECOND[dtype.time_unit], period)
    raise Refusal(f"the expression {term.op}")
