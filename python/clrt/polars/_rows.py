"""Expressions over the rows of a query, and over their groups."""

from collections.abc import Iterator, Sequence

import polars as pl

from clrt._native import JoinKind
from clrt.polars import _functions as functions
from clrt.polars import _numbers as numbers
from clrt.polars import _query as q
from clrt.polars._columns import hidden_name, type_of
from clrt.polars._plan import AGGREGATES, Refusal, Shape, Term

_COMPARISONS = {*functions.COMPARISONS, "IsBetween", "EqValidity", "NotEqValidity"}


class Rows:
    """Gives terms their values. One that needs further steps adds them to `query`.

    An aggregate is taken within the groups of `keys`, and each row gets that of its group.
    """

    def __init__(self, query: q.Query, keys: Sequence[str] = ()) -> None:
        self.query = query
        self.keys = list(dict.fromkeys(keys))
        self.known: dict[Term, q.Expr] = {}
        self.widest_scalar = Shape.CONSTANT if keys else Shape.AGGREGATE
        self._numbers: str | None = None

    def column(self, value: q.Expr) -> str:
        name = hidden_name("value")
        self.query = self.query.with_columns([value.named(name)])
        return name

    def column_of(self, term: Term) -> str:
        return term.options[0] if term.op == "Column" else self.column(self.value(term))

    def numbers(self) -> str:
        if self._numbers is None:
            self._numbers = hidden_name("row")
            self.query = self.query.with_row_numbers(self._numbers)
        return self._numbers

    def values(self, terms: Sequence[Term]) -> list[q.Expr]:
        """Their aggregates share one pass."""
        self._broadcast(terms)
        return [self.value(term) for term in terms]

    def value(self, term: Term) -> q.Expr:
        if term.op == "Column":
            return q.col(term.options[0])
        if term.op == "Literal":
            return numbers.literal(term.options[0], term.dtype)
        if term.op in AGGREGATES:
            self._broadcast([term])
        if (value := self.known.get(term)) is None:
            value = self.known[term] = self._computed(term)
        return value

    def _computed(self, term: Term) -> q.Expr:
        if term.op == "over":
            return self._over(term.operands[0], term.operands[1:])
        if term.op == "fused":
            return self.value(_unfused(term))
        if term.op == "IsIn":
            return functions.is_in(term, self.value(term.operands[0]))
        values = [self.value(operand) for operand in term.operands]
        if term.dtype.is_integer() and term.op in (*numbers.ARITHMETIC, "Cast", "negate", "abs"):
            # These may wrap round, and that would hide an error further in.
            for place, operand in enumerate(term.operands):
                if _may_fail(operand):
                    values[place] = q.col(self.column(values[place]))
        if term.op in numbers.ARITHMETIC:
            return self._arithmetic(term, *values)
        if term.op == "Cast":
            return numbers.cast(values[0], term.operands[0].dtype, term.dtype, term.options[0])
        if term.op in _COMPARISONS:
            return functions.compare(term, values)
        return functions.function(term, values)

    def _arithmetic(self, term: Term, a: q.Expr, b: q.Expr) -> q.Expr:
        left, right = term.operands
        dtypes = [left.dtype, right.dtype]
        if term.dtype.is_float() and all(one.is_numeric() for one in dtypes):
            by_scalar = right.shape <= self.widest_scalar < left.shape
            return numbers.floats(term.op, a, b, term.dtype, by_scalar)
        if term.dtype.is_integer() and dtypes == [term.dtype] * 2 and term.op != "TrueDivide":
            return numbers.integers(term.op, a, b, term.dtype)
        if all(one.is_decimal() for one in dtypes):
            return numbers.decimals(term.op, a, b, term.dtype)
        if term.dtype.is_temporal() and term.op in ("Plus", "Minus"):
            return numbers.times(term.op, a, b, dtypes, term.dtype)
        raise Refusal(f"{term.op} of {left.dtype} and {right.dtype}")

    def _over(self, term: Term, keys: Sequence[Term]) -> q.Expr:
        if self.keys or any(key.shape != Shape.ROWS for key in keys):
            raise Refusal("a window within groups, or over a scalar")
        names = [self.column_of(key) for key in keys]
        within = Rows(self.query, names)
        (value,) = within.values([term])
        self.query = within.query
        return value

    def _broadcast(self, terms: Sequence[Term]) -> None:
        wanted = [one for one in dict.fromkeys(_aggregates_in(terms)) if one not in self.known]
        if not wanted:
            return
        keys = self.keys
        if not keys:
            total = Groups(Rows(self.query), wanted).rows
            for term in wanted:
                self.known[term] = total.query.select([total.value(term)]).scalar()
            return
        order = self.numbers()
        groups = Groups(Rows(self.query, keys), wanted).rows
        twins = [hidden_name(key) for key in keys]
        columns = [q.col(key).named(twin) for key, twin in zip(keys, twins, strict=True)]
        for term in wanted:
            name = hidden_name(term.op)
            columns.append(groups.value(term).named(name))
            self.known[term] = q.col(name)
        joined = self.query.join(groups.query.select(columns), keys, twins, True, JoinKind.inner)
        self.query = in_order(joined, order)


class Groups:
    """Its `rows` are one for each group, and know the value of each aggregate in some terms."""

    def __init__(self, source: Rows, terms: Sequence[Term], keeps_order: bool = False) -> None:
        self._source = source
        self._aggregates: list[q.Aggregate] = []
        self._picks: list[tuple[str, str]] = []  # a row's number, and the column to take from it
        wanted = list(dict.fromkeys(_aggregates_in(terms)))
        if len(wanted) == 1 and _is_n_unique(wanted[0]) and not keeps_order:
            keys = list(dict.fromkeys([*source.keys, wanted[0].operands[0].options[0]]))
            source = Rows(source.query.group_by(keys, []), source.keys)
            known = {wanted[0]: self._of(q.count_rows())}
        else:
            known = {term: self._reduce(term) for term in wanted}
        order = self._add(q.min(q.col(source.numbers()))) if keeps_order else None
        if not source.keys and not self._aggregates:
            self._add(q.count_rows())

        query = source.query.group_by(source.keys, self._aggregates)
        for number, name in self._picks:
            twin = hidden_name("row")
            picked = source.query.select([q.col(source.numbers()).named(twin), q.col(name)])
            query = query.join(picked, [number], [twin], False, JoinKind.left)
        self.rows = Rows(query if order is None else in_order(query, order))
        self.rows.known = known
        self.rows.widest_scalar = source.widest_scalar

    def _add(self, aggregate: q.Aggregate) -> str:
        name = hidden_name("aggregate")
        self._aggregates.append(aggregate.named(name))
        return name

    def _of(self, aggregate: q.Aggregate) -> q.Expr:
        return q.col(self._add(aggregate))

    def _argument(self, term: Term) -> tuple[q.Expr, q.Expr | None]:
        """Its value, which is null in the rows that it leaves out, and which rows it keeps."""
        if term.op not in ("Filter", "drop_nulls"):
            if term.shape != Shape.ROWS:
                raise Refusal("an aggregate of a scalar")
            return self._source.values([term])[0], None
        value, kept = self._argument(term.operands[0])
        if term.op == "drop_nulls":
            return value, ~value.is_null()
        if kept is not None:
            raise Refusal("a filter of a filtered expression")
        (kept,) = self._source.values(term.operands[1:])
        return q.when(kept, value, q.null()), kept

    def _reduce(self, term: Term) -> q.Expr:
        if term.op == "Len":
            return self._of(q.count_rows())
        value, kept = self._argument(term.operands[0])
        dtype = term.operands[0].dtype
        option = term.options[0] if term.options else None

        def where_kept(one: q.Expr) -> q.Expr:
            return one if kept is None else q.when(kept, one, q.null())

        def count_nulls() -> q.Expr:
            return self._of(q.count(where_kept(q.when(value.is_null(), q.literal(1), q.null()))))

        match term.op:
            case "count":
                return self._of(q.count(where_kept(q.literal(1)) if option else value))
            case "null_count":
                return count_nulls()
            case "n_unique":  # a null is one more
                has_null = count_nulls() > q.literal(0)
                return self._of(q.count_distinct(value)) + has_null.cast(numbers.INT64)
            case "sum" if dtype.is_numeric() or isinstance(dtype, pl.Boolean | pl.Duration):
                return self._sum(value, term)
            case "min" | "max":
                # A query's NaN is above every number. Polars skips it, unless it is asked not to.
                flips = dtype.is_float() and (term.op == "max") != option
                extreme = q.max if (term.op == "max") != flips else q.min
                return -self._of(extreme(-value)) if flips else self._of(extreme(value))
            case "mean" if term.dtype.is_float():
                number = value.cast(numbers.INT64) if dtype == pl.Boolean else value
                return self._of(q.mean(number)).cast(type_of(term.dtype))
            case "var" | "std" if option == 1 and dtype.is_numeric():
                variance = self._of(q.variance(value))
                if term.op == "std":
                    return numbers.square_root(variance, term.dtype)
                return variance.cast(type_of(term.dtype))
            case "Any" | "All" if option and dtype == pl.Boolean:
                extreme = q.max if term.op == "Any" else q.min
                return q.coalesce([self._of(extreme(value)), q.literal(term.op == "All")])
            case "first" | "last" | "first_non_null" | "last_non_null":
                name = self._source.column(value)
                number = where_kept(q.col(self._source.numbers()))
                if term.op.endswith("non_null"):
                    number = q.when(value.is_null(), q.null(), number)
                extreme = q.min if term.op.startswith("first") else q.max
                self._picks.append((self._add(extreme(number)), name))
                return q.col(name)
        raise Refusal(f"the aggregate {term.op}, of {dtype} or with these options")

    def _sum(self, value: q.Expr, term: Term) -> q.Expr:
        """The sum of nothing is 0."""
        if term.dtype.is_decimal():
            return q.coalesce([self._of(q.sum(value)), q.decimal("0")])
        if term.dtype.is_float():
            return q.coalesce([self._of(q.sum(value)), q.literal(0.0)]).cast(type_of(term.dtype))
        total = self._of(q.wrapping_sum(value.cast(type_of(term.dtype))))
        return q.wrapping(q.coalesce([total, q.literal(0)]).cast(type_of(term.dtype)))


def in_order(query: q.Query, *numbers: str) -> q.Query:
    return query.sort([(name, False, True) for name in numbers])


def _aggregates_in(terms: Sequence[Term]) -> Iterator[Term]:
    """Those that are in no other, and in no window."""
    for term in terms:
        if term.op in AGGREGATES:
            yield term
        elif term.op != "over":
            yield from _aggregates_in(term.operands)


def _is_n_unique(term: Term) -> bool:
    """Of a column. By itself, that needs only the different pairs of a key and a value."""
    return term.op == "n_unique" and term.operands[0].op == "Column"


def _may_fail(term: Term) -> bool:
    """All but plain work on integers may."""
    if term.op in AGGREGATES or not term.operands:
        return False
    if term.op == "Cast" and not term.operands[0].dtype.is_integer():
        return True
    is_strict = term.op == "Cast" and term.options[0] == numbers.STRICT
    return is_strict or not term.dtype.is_integer() or any(map(_may_fail, term.operands))


def _unfused(term: Term) -> Term:
    """Polars' fma is a * b + c, its fms a * b - c, and its fsm a - b * c. Each rounds twice."""
    a, b, c = term.operands

    def combined(op: str, *operands: Term) -> Term:
        return Term(op, term.dtype, max(one.shape for one in operands), operands)

    if term.options[0] == "fsm":
        return combined("Minus", a, combined("Multiply", b, c))
    return combined("Plus" if term.options[0] == "fma" else "Minus", combined("Multiply", a, b), c)
