"""The steps of Polars' plan as queries."""

import polars as pl

from clrt._errors import InvalidArgument
from clrt._native import JoinKind, Queue
from clrt.polars import _files as files
from clrt.polars import _query as q
from clrt.polars._columns import check_types, hidden_name, select, table_of
from clrt.polars._joins import Frame, join
from clrt.polars._kept import Kept
from clrt.polars._plan import Plan, Refusal, Shape, Step, Term
from clrt.polars._rows import Groups, Rows, in_order


class Translation:
    """A `trial` finds what is refused. It reads no data, so host frames and files are `emptied`."""

    def __init__(self, plan: Plan, queue: Queue, trial: bool) -> None:
        self._plan = plan
        self._queue = queue
        self._trial = trial
        self._frames: dict[Step, Frame | None] = {}
        self.emptied = False
        self.refusals: list[tuple[Step, str]] = []

    def frame(self, step: Step) -> Frame | None:
        """None if it, or a step before it, is refused."""
        if step not in self._frames:
            self._frames[step] = None
            inputs = [frame for frame in map(self.frame, step.inputs) if frame is not None]
            try:
                if len(inputs) == len(step.inputs):
                    check_types(step.schema)
                    self._frames[step] = self._translated(step, inputs)
            except (Refusal, InvalidArgument) as refusal:
                self.refusals.append((step, str(refusal)))
        return self._frames[step]

    def _translated(self, step: Step, inputs: list[Frame]) -> Frame:
        view = step.view
        match step.kind:
            case "DataFrameScan":
                rows = pl.DataFrame._from_pydf(view.df)
                if rows.width == 0 or view.selection is not None:
                    raise Refusal("a frame with no column")
                return self._host_frame([rows[name] for name in step.schema], rows.height)
            case "PythonScan":
                return self._kept_frame(step)
            case "Scan":
                return self._file(step)
            case "Join":
                frame = join(self._plan, step, *inputs)
                if view.predicate is not None:
                    frame = _passing(frame, self._conditions(step, view.predicate))
                return _sliced(frame, view.options[2])
            case "Union":
                columns = [(name, q.col(name)) for name in step.schema]
                whole = q.concatenate([select(frame.query, columns) for frame in inputs])
                return _sliced(Frame(whole, sum(frame.size for frame in inputs)), view.slice)
        if len(inputs) != 1:
            raise Refusal("this kind of step")
        return self._after(step, step.inputs[0], inputs[0])

    def _after(self, step: Step, source: Step, frame: Frame) -> Frame:
        view = step.view
        rows = Rows(frame.query)
        match step.kind:
            case "SimpleProjection" | "Cache":
                return frame
            case "MapFunction" if view.function[0] in ("rechunk", "hint_sorted"):
                return frame
            case "MapFunction" if view.function[0] == "row_index":
                _, name, offset = view.function
                index = q.col(rows.numbers()) + q.literal(offset or 0)
                return frame._replace(query=rows.query.with_columns([index.named(name)]))
            case "MapFunction":
                raise Refusal(f"the function {view.function[0]}")
            case "Filter":
                return _passing(frame, self._conditions(source, view.predicate))
            case "Slice":
                return _sliced(frame, (view.offset, view.len))
            case "Select" | "HStack":
                return self._computed(step, source, frame)
            case "GroupBy":
                return _sliced(self._grouped(step, source, frame), view.options.slice)
            case "Distinct":
                return _sliced(_distinct(step, frame), view.options[3])
            case "Sort":
                keys = self._keys(rows, source, view.by_column)
                _, nulls_last, descending = view.sort_options
                query = rows.query.sort(list(zip(keys, descending, nulls_last, strict=True)))
                return _sliced(frame._replace(query=query), view.slice and view.slice[:2])
        raise Refusal("this kind of step")

    def _host_frame(self, columns: list[pl.Series], size: int) -> Frame:
        if self._trial:
            self.emptied = True
            return Frame(q.scan(table_of([one.clear() for one in columns], 0)), size)
        return Frame(q.scan(table_of(columns, size)), size)

    def _kept_frame(self, step: Step) -> Frame:
        kept, _, _, predicate, limit = step.view.options
        if not isinstance(kept, Kept):
            raise Refusal("a source that is written in Python")
        if kept.queue is not self._queue:
            raise Refusal("a frame that to_device was given another context for")
        size = kept.size if limit is None else min(kept.size, limit)
        frame = Frame(q.scan(kept.table if size == kept.size else kept.table.slice(0, size)), size)
        return _passing(frame, self._conditions(step, predicate and predicate[1]))

    def _file(self, step: Step) -> Frame:
        scan = files.scan(step)
        left_over = []
        for term in self._conditions(step, step.view.predicate):
            if (condition := files.pushed_down(term)) is None:
                left_over.append(term)
            else:
                scan = scan.filter(condition)
        if self._trial:
            rows = pl.DataFrame(schema=step.schema)
        else:
            names = scan.collect_schema().names()
            wanted = [pl.nth(names.index(name)) for name in [*step.schema] or names[:1]]
            rows = scan.select(wanted).collect(engine="streaming")
        frame = self._host_frame([rows[name] for name in step.schema], rows.height)
        return _passing(frame, left_over)

    def _conditions(self, over: Step, predicate: object) -> list[Term]:
        return [] if predicate is None else [*self._plan.terms(over, [predicate])[0].conjuncts()]

    def _keys(self, rows: Rows, source: Step, expressions: list[object]) -> list[str]:
        terms = self._plan.terms(source, expressions)
        if all(term.shape != Shape.ROWS for term in terms):
            raise Refusal("a scalar as the only key")
        return [rows.column_of(term) for term in terms]

    def _computed(self, step: Step, source: Step, frame: Frame) -> Frame:
        adds = step.kind == "HStack"
        expressions = step.view.exprs if adds else step.view.expr
        terms = self._plan.terms(source, expressions)
        are_rows = [term.shape == Shape.ROWS for term in terms]
        if not terms or not (step.view.should_broadcast or all(are_rows)):
            raise Refusal("no columns, or columns of several lengths")
        rows = Rows(frame.query)
        if not adds and not any(are_rows):
            rows, frame = Groups(rows, terms).rows, frame._replace(size=1)
        names = [one.output_name for one in expressions]
        _check_results(step, names, terms)
        values = dict(zip(names, rows.values(terms), strict=True))
        columns = [(name, values.get(name, q.col(name))) for name in step.schema]
        return frame._replace(query=select(rows.query, columns))

    def _grouped(self, step: Step, source: Step, frame: Frame) -> Frame:
        view = step.view
        if view.apply or view.options.dynamic or view.options.rolling:
            raise Refusal("groups that are windows of time, or that go to a function")
        rows = Rows(frame.query)
        keys = self._keys(rows, source, view.keys)
        terms = self._plan.terms(source, view.aggs)
        for term in terms:
            if term.shape == Shape.ROWS:
                raise Refusal(f"the expression {term.op}, as an aggregate")
        _check_results(step, [one.output_name for one in view.aggs], terms)
        groups = Groups(Rows(rows.query, keys), terms, view.maintain_order).rows
        values = [*map(q.col, keys), *groups.values(terms)]
        return frame._replace(query=select(groups.query, zip(step.schema, values, strict=True)))


def _check_results(step: Step, names: list[str], terms: list[Term]) -> None:
    """A step's schema may date from before its casts, as for a decimal plus a Null."""
    for name, term in zip(names, terms, strict=True):
        if step.schema.get(name) != term.dtype:
            raise Refusal(f"the column {name!r}, to which the plan gives two types")


def _passing(frame: Frame, conditions: list[Term]) -> Frame:
    """An aggregate in any of them is that of all the rows."""
    rows = Rows(frame.query)
    values = rows.values(sorted(conditions, key=_cost))
    query = rows.query
    for value in values:
        query = query.filter(value)
    return frame._replace(query=query)


def _cost(term: Term) -> int:
    """Roughly, for a row. A filter reads its columns only for the rows that have passed so far."""
    if term.op == "Column":
        return 4 if term.dtype.is_decimal() or term.dtype == pl.String else 1
    return (20 if term.op.startswith("str.") else 0) + sum(map(_cost, term.operands))


def _sliced(frame: Frame, bounds: tuple[int, int] | None) -> Frame:
    if bounds is None:
        return frame
    offset, length = bounds
    size = min(frame.size, length)
    if offset == 0:
        return Frame(frame.query.limit(length), size)
    end = min(offset + length, 2**63 - 1)
    rows = Rows(frame.query.limit(end) if offset > 0 else frame.query)
    number = q.col(rows.numbers())
    if offset < 0:
        number -= rows.query.group_by([], [q.count_rows()]).scalar()
    return Frame(rows.query.filter((number >= q.literal(offset)) & (number < q.literal(end))), size)


def _distinct(step: Step, frame: Frame) -> Frame:
    keep, subset, keeps_order, _ = step.view.options
    keys = list(step.schema if subset is None else dict.fromkeys(subset))
    if not keys:
        raise Refusal("unique rows of no column")
    if set(keys) >= set(step.schema) and keep != "none" and not keeps_order:
        return frame._replace(query=frame.query.group_by(keys, []))
    rows = Rows(frame.query)
    number, chosen, count = rows.numbers(), hidden_name("row"), hidden_name("count")
    pick = (q.max if keep == "last" else q.min)(q.col(number))
    groups = rows.query.group_by(keys, [pick.named(chosen), q.count_rows().named(count)])
    if keep == "none":
        groups = groups.filter(q.col(count) == q.literal(1))
    query = rows.query.join(groups, [number], [chosen], False, JoinKind.semi)
    return frame._replace(query=in_order(query, number) if keeps_order else query)
