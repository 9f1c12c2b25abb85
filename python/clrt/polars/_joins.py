"""Polars' joins. A query builds a table of its right side, so this chooses which side that is."""

from typing import NamedTuple

from clrt._native import JoinKind
from clrt.polars import _query as q
from clrt.polars._columns import hidden_name, select
from clrt.polars._functions import COMPARISONS, are_alike
from clrt.polars._plan import Plan, Refusal, Shape, Step, name_of
from clrt.polars._rows import Rows, in_order

_MIRRORED = {"inner": "inner", "left": "right", "right": "left", "full": "full"}
# A join on inequalities tests every pair, where Polars would sort.
_MOST_ROWS_FOR_INEQUALITIES = 1000


class Frame(NamedTuple):
    """A step as a query, which may have hidden columns too.

    `size` is that of the largest table that streams through it, before any filter. The smaller
    table's keys are the likelier not to repeat, and those make the fastest join.
    """

    query: q.Query
    size: int


class _Side:
    """An input, all of whose columns get names that the other side does not have."""

    def __init__(self, plan: Plan, step: Step, frame: Frame, keys: list[object], ordered: bool):
        self.terms = plan.terms(step, keys)
        if any(term.shape != Shape.ROWS for term in self.terms):
            raise Refusal("a join on a scalar")
        rows = Rows(frame.query)
        values = rows.values(self.terms)
        self.columns = {name: hidden_name(name) for name in step.schema}
        self.keys = [hidden_name("key") for _ in keys]
        self.order = hidden_name("row")
        # The columns that may coalesce. Polars casts keys of different types.
        bare = (term.operands[0] if term.op == "Cast" else term for term in self.terms)
        self.sources = [self.columns[term.options[0]] for term in bare if term.op == "Column"]
        columns = [(twin, q.col(name)) for name, twin in self.columns.items()]
        for place, term in enumerate(self.terms):
            if term.op == "Column":
                self.keys[place] = self.columns[term.options[0]]
            else:
                columns.append((self.keys[place], values[place]))
        if ordered:
            columns.append((self.order, q.col(rows.numbers())))
        self.query = select(rows.query, columns)
        self.size = frame.size


def join(plan: Plan, step: Step, left_frame: Frame, right_frame: Frame) -> Frame:
    """Without its predicate, which is a filter of an inner or a cross join, and its slice."""
    how, nulls_equal, _, suffix, coalesces, order = step.view.options
    how, *details = (how,) if isinstance(how, str) else how
    how = how.lower()
    if how not in (*_MIRRORED, "semi", "anti", "cross", "iejoin"):
        raise Refusal(f"a join of the kind {how}")
    if (details or step.view.predicate is not None) and how not in ("inner", "cross", "iejoin"):
        raise Refusal(f"a {how} join on other conditions than equal keys")
    left = _Side(plan, step.inputs[0], left_frame, step.view.left_on, "left" in order)
    right = _Side(plan, step.inputs[1], right_frame, step.view.right_on, "right" in order)
    for one, other in zip(left.terms, right.terms, strict=True):
        if not are_alike(one.dtype, other.dtype):
            raise Refusal(f"a join of {one.dtype} with {other.dtype}")

    swaps = how not in ("semi", "anti") and left.size < right.size
    probe, build = (right, left) if swaps else (left, right)
    if how in ("cross", "iejoin"):
        query = probe.query.cross_join(build.query)
        size = probe.size * build.size
    elif plan.validates_a_join:
        raise Refusal("a join, in a query that validates one")
    else:
        kind = JoinKind[_MIRRORED[how] if swaps else how]
        query = probe.query.join(build.query, probe.keys, build.keys, nulls_equal, kind)
        size = probe.size
    if how == "iejoin":
        if build.size > _MOST_ROWS_FOR_INEQUALITIES:
            raise Refusal("a join of two large frames on inequalities")
        for op, a, b in zip(details, left.keys, right.keys, strict=False):
            query = query.filter(COMPARISONS[name_of(op)](q.col(a), q.col(b)))

    sides = {"left": left} if how in ("semi", "anti") else {"left": left, "right": right}
    query = in_order(query, *(sides[name].order for name in order.split("_") if name in sides))
    columns = _columns_of(how, left, right, suffix, coalesces)
    if list(columns) != list(step.schema):
        raise Refusal("a join whose columns are not those of its sides")
    return Frame(select(query, columns.items()), size)


def _columns_of(
    how: str, left: _Side, right: _Side, suffix: str, coalesces: bool
) -> dict[str, q.Expr]:
    """Where keys coalesce, a right join keeps those of the right, and the others the left's."""
    merged = dict(zip(left.sources, right.sources, strict=False)) if coalesces else {}
    if how == "full" and coalesces and len({*merged.values()}) != len(left.keys):
        raise Refusal("a full join that coalesces a key twice")
    columns = {}
    for name, twin in left.columns.items():
        if twin not in merged or how not in ("right", "full"):
            columns[name] = q.col(twin)
        elif how == "full":
            columns[name] = q.coalesce([q.col(twin), q.col(merged[twin])])
    taken = set(columns)
    for name, twin in right.columns.items():
        if how == "right" or not (how in ("semi", "anti") or (coalesces and twin in right.sources)):
            columns[name + suffix if name in taken else name] = q.col(twin)
    return columns
