"""Reads Polars' optimised plan into plain trees."""

import enum
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import polars as pl

DataType: TypeAlias = Any
Schema: TypeAlias = dict[str, DataType]


class Refusal(Exception):
    """Names something that the device cannot do exactly as Polars does."""


class Shape(enum.IntEnum):
    CONSTANT = 0
    AGGREGATE = 1
    ROWS = 2


class Term(NamedTuple):
    """An expression. `op` is Polars' name for it, such as "Plus", "sum" or "IsBetween"."""

    op: str
    dtype: DataType
    shape: Shape
    operands: tuple["Term", ...] = ()
    options: tuple[Any, ...] = ()

    def conjuncts(self) -> Iterator["Term"]:
        if self.op in ("And", "LogicalAnd") and all(x.dtype == pl.Boolean for x in self.operands):
            for operand in self.operands:
                yield from operand.conjuncts()
        elif self.op != "dynamic_pred":  # a hint from a sort further on, which may be ignored
            yield self


AGGREGATES = {
    *("Len", "count", "null_count", "n_unique", "sum", "min", "max", "mean", "var", "std"),
    *("first", "last", "first_non_null", "last_non_null", "Any", "All"),
}


@dataclass(eq=False)
class Step:
    """A node of the plan. `view` is Polars' own account of it, if it gives one."""

    node: int
    kind: str
    view: Any
    schema: Schema
    inputs: list["Step"]


class Plan:
    def __init__(self, frame: pl.LazyFrame, flags: pl.QueryOptFlags, traverser: Any) -> None:
        self._frame = frame._ldf.with_optimizations(flags._pyoptflags)
        self._traverser = traverser
        self._steps: dict[int, Step] = {}
        self._terms: dict[tuple[int, int], Term] = {}
        self.root = self._step(traverser.get_node())
        self.steps = list(self._steps.values())  # each after its inputs
        self.has_sink = any("sink" in step.kind.lower() for step in self.steps)

    def _step(self, node: int) -> Step:
        if node not in self._steps:
            self._traverser.set_node(node)
            try:
                view = self._traverser.view_current_node()
                kind = type(view).__name__
            except (RuntimeError, ValueError) as error:
                view, kind = None, textwrap.shorten(f"<{error}>", 60, placeholder=" ...>")
            schema = self._traverser.get_schema()
            inputs = [self._step(one) for one in self._traverser.get_inputs()]
            self._steps[node] = Step(node, kind, view, schema, inputs)
        return self._steps[node]

    def terms(self, over: Step, expressions: list[Any]) -> list[Term]:
        """Of expressions that see the columns of `over`."""
        self._traverser.set_node(over.node)
        places = [(over.node, getattr(one, "node", one)) for one in expressions]
        for place in places:
            if place not in self._terms:
                self._terms[place] = self._term(place[1])
        return [self._terms[place] for place in places]

    def _term(self, node: int) -> Term:
        try:
            view = self._traverser.view_expression(node)
            dtype = self._traverser.get_dtype(node)
        except Exception as error:  # such as for a Python function, or a date that Python lacks
            raise Refusal(f"an expression that Polars does not show ({error})") from None
        op = type(view).__name__
        operands: list[int] = []
        options: tuple[Any, ...] = ()
        match op:
            case "Column":
                return Term(op, dtype, Shape.ROWS, (), (view.name,))
            case "Literal":
                value = self._value(view.value, dtype)
                sign = isinstance(value, float) and repr(value)  # which tells -0.0 from 0.0
                return Term(op, dtype, Shape.CONSTANT, (), (value, sign))
            case "BinaryExpr":
                op, operands = name_of(view.op), [view.left, view.right]
            case "Cast":
                operands, options = [view.expr], (view.options,)
            case "Ternary":
                operands = [view.predicate, view.truthy, view.falsy]
            case "Filter":
                operands = [view.input, view.by]
            case "Agg":
                op, operands, options = view.name, view.arguments, (view.options,)
            case "Function":
                name, *rest = view.function_data
                op, operands, options = name_of(name), view.input, tuple(map(_plain, rest))
            case "Window" if view.order_by is None and view.options.kind == "groups_to_rows":
                op, operands = "over", [view.function, *view.partition_by]
        terms = tuple(map(self._term, operands))
        if op in AGGREGATES:
            return Term(op, dtype, Shape.AGGREGATE, terms, options)
        shape = Shape.ROWS if op == "over" or not terms else max(term.shape for term in terms)
        return Term(op, dtype, shape, terms, options)

    def _value(self, value: Any, dtype: DataType) -> Any:
        is_list = isinstance(dtype, pl.List)
        if type(value).__name__ == "PySeries":
            series = pl.Series._from_pyseries(value)
            if not is_list or len(series) != 1:
                raise Refusal("a Series as a literal")
            value = series.to_list()[0]
        if dtype.is_nested() and (not is_list or dtype.inner.is_nested()):
            raise Refusal(f"a literal of the type {dtype}")
        if not is_list or value is None:
            return self._units(value, dtype) if isinstance(value, datetime) else value
        if isinstance(dtype.inner, pl.Datetime):
            if dtype.inner.time_unit == "ns":
                raise Refusal("a list of times in nanoseconds")
            value = [one and self._units(one, dtype.inner) for one in value]
        return tuple(value)

    def _units(self, time: datetime, dtype: DataType) -> int:
        """Polars made the clock's time by its own rules for zones, which may not be Python's."""
        if time.year >= 2100 and dtype.time_zone not in (None, "UTC"):  # where its rules end
            raise Refusal("a time in a zone, after the year 2099")
        clock = pl.Series([time.replace(tzinfo=None)])
        instant = clock.dt.replace_time_zone(
            dtype.time_zone, ambiguous="latest" if time.fold else "earliest"
        )
        micros: int = instant.dt.epoch("us").item()
        if dtype.time_unit != "ns":
            return micros if dtype.time_unit == "us" else micros // 1000
        fractions = re.findall(rf"{time:%Y-%m-%d %H:%M:%S}\.?(\d*)", self._description)
        nanos = {int(digits.ljust(9, "0")) - 1000 * time.microsecond for digits in fractions}
        if len(nanos := nanos.intersection(range(1000))) != 1:
            raise Refusal("two times that lie within a microsecond")
        return 1000 * micros + nanos.pop()

    # The interface leaves out two things that matter. Polars' descriptions of the plan have them.
    @cached_property
    def _description(self) -> str:
        """Times come as Python's, which end at microseconds. This has all their digits."""
        return str(self._frame.describe_optimized_plan())

    @cached_property
    def validates_a_join(self) -> bool:
        """That is the one join on equal keys that the streaming engine leaves to the other."""
        graph = self._frame.to_dot_streaming_phys(True)
        return re.search(r'label="in-memory-join.*\\nhow: ', graph) is not None

    def replace(self, step: Step, rows: pl.DataFrame) -> None:
        self._traverser.set_node(step.node)
        self._traverser.set_udf(lambda *_: rows)


def name_of(operator: object) -> str:
    """Functions of strings and of times get the prefixes that they have in Polars' API."""
    family, _, name = str(operator).rpartition(".")
    if family in ("", "Operator", "BooleanFunction"):
        return name
    return {"StringFunction": "str", "TemporalFunction": "dt"}.get(family, family) + "." + name


def _plain(option: object) -> object:
    return option if isinstance(option, int | float | str | None) else repr(option)
