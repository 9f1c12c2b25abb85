"""The engine: which parts of a plan run on the device, and what happens to the others."""

import sys
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import polars as pl

from clrt._context import Context, queue_of
from clrt._errors import InvalidArgument, OutOfMemory, Unsupported
from clrt.polars._columns import collect
from clrt.polars._parts import inputs_share_a_varying_step, largest_parts
from clrt.polars._plan import Plan, Step
from clrt.polars._steps import Translation

# The first and the last version of Polars' plans that the tests have been run with.
TESTED_PLANS = ((16, 2), (16, 2))
TESTED_POLARS = "2.2"

if not hasattr(pl, "InMemoryEngine"):
    raise ImportError(f"clrt.polars needs Polars {TESTED_POLARS}, and this is {pl.__version__}")


def _after_collecting(name: str) -> Callable[..., Any]:
    """One of Polars' ways to stream a result, which here starts when all of that is there."""

    def method(self: "Engine", lf: pl.LazyFrame, *arguments: Any, **options: Any) -> Any:
        rows = self.collect(lf, optimizations=options["optimizations"])
        return getattr(pl.StreamingEngine(), name)(rows.lazy(), *arguments, **options)

    return method


class Engine(pl.InMemoryEngine):  # type: ignore[misc]
    """Runs a query on the device of `context`, or else on the best one.

    A step that it cannot run exactly is left to Polars, with the steps after it. With `verbose` it
    says so on the standard error, and with `raise_on_fail` it raises `clrt.Unsupported` instead.
    """

    def __init__(
        self, *, context: Context | None = None, verbose: bool = False, raise_on_fail: bool = False
    ) -> None:
        super().__init__()
        self._queue = queue_of(context)
        self._verbose = verbose
        self._raise_on_fail = raise_on_fail

    def collect(
        self,
        lf: pl.LazyFrame,
        *,
        optimizations: pl.QueryOptFlags,
        background: bool = False,
        post_opt_callback: object = None,
    ) -> Any:
        if background:
            self._fall_back("the query", "background=True")
        if background or optimizations._pyoptflags.eager:
            return super().collect(lf, optimizations=optimizations, background=background)

        raised: list[BaseException] = []

        def take_over(traverser: Any, *_: object) -> None:
            try:
                self._take_over(lf, flags, traverser)
            except BaseException as error:
                raised.append(error)
                raise

        flags = _flags_for_plans(optimizations)
        try:
            return super().collect(lf, optimizations=flags, post_opt_callback=take_over)
        except pl.exceptions.PolarsError:
            if not raised:
                raise
        raise raised.pop()  # which Polars has turned into an error of its own

    def collect_all(
        self, lfs: Iterable[pl.LazyFrame], *, optimizations: pl.QueryOptFlags
    ) -> list[pl.DataFrame]:
        lfs = list(lfs)
        if len(lfs) > 1 and self._must_run_together(lfs, _flags_for_plans(optimizations)):
            self._fall_back("the queries", "several that may share more than filters and columns")
            return list(super().collect_all(lfs, optimizations=optimizations))
        return [self.collect(lf, optimizations=optimizations) for lf in lfs]

    def collect_async(self, lf: pl.LazyFrame, **options: Any) -> Any:
        self._fall_back("the query", "collect_async")
        return super().collect_async(lf, **options)

    def collect_all_async(self, lfs: Iterable[pl.LazyFrame], **options: Any) -> Any:
        self._fall_back("the queries", "collect_all_async")
        return super().collect_all_async(lfs, **options)

    collect_batches = _after_collecting("collect_batches")
    sink_batches = _after_collecting("sink_batches")
    sink_csv = _after_collecting("sink_csv")
    sink_ipc = _after_collecting("sink_ipc")
    sink_ndjson = _after_collecting("sink_ndjson")
    sink_parquet = _after_collecting("sink_parquet")

    def _take_over(self, lf: pl.LazyFrame, flags: pl.QueryOptFlags, traverser: Any) -> None:
        """Puts the result of each largest part that the device can run in that part's place."""
        if not _is_tested(traverser):
            version = traverser.version()
            reason = (
                f"the plans of Polars {pl.__version__}, whose version is {version[0]}.{version[1]};"
                f" it was tested with Polars {TESTED_POLARS}"
            )
            self._fall_back("the query", reason)
            warnings.warn(f"clrt.polars does not run {reason}", stacklevel=7)  # the call of collect
            return
        try:
            plan = Plan(lf, flags, traverser)
            trial = Translation(plan, self._queue, trial=True)
            trial.frame(plan.root)
        except RecursionError:
            self._fall_back("the query", "a plan that nests so deep")
            return
        if plan.has_sink:  # before which Polars cannot take a result of ours
            self._fall_back("the query", "a lazy sink")
            return
        for step, reason in trial.refusals:
            self._fall_back(f"{step.kind} and the steps after it", reason)

        for step in largest_parts(plan, trial):
            self._run(plan, step, trial)

    def _must_run_together(self, lfs: list[pl.LazyFrame], flags: pl.QueryOptFlags) -> bool:
        """Polars shows what several queries share only in a plan that has them all."""
        rows = (lf.select(pl.struct(pl.all()).alias(str(place))) for place, lf in enumerate(lfs))
        try:
            both = pl.concat(rows, how="horizontal")
            traverser = both._ldf.with_optimizations(flags._pyoptflags).visit()
            if not _is_tested(traverser):
                return True
            plan = Plan(both, flags, traverser)
            trial = Translation(plan, self._queue, trial=True)
            return plan.has_sink or inputs_share_a_varying_step(plan, trial)
        except (pl.exceptions.PolarsError, RecursionError):
            return True

    def _run(self, plan: Plan, step: Step, trial: Translation) -> None:
        """Where the run fails, Polars has the last word: it has its own errors, and more memory."""
        try:
            translation = Translation(plan, self._queue, trial=False) if trial.emptied else trial
            if (frame := translation.frame(step)) is None:
                raise Unsupported(f"the engine does not take {translation.refusals[0][1]}")
            plan.replace(step, collect(frame.query, step.schema, self._queue))
        except (InvalidArgument, OutOfMemory, Unsupported) as error:
            if self._raise_on_fail:
                raise
            self._say(f"Polars runs {step.kind} and the steps before it: {error}")

    def _fall_back(self, what: str, reason: str) -> None:
        if self._raise_on_fail:
            raise Unsupported(f"Polars would run {what}: the engine does not take {reason}")
        self._say(f"Polars runs {what}: the engine does not take {reason}")

    def _say(self, text: str) -> None:
        if self._verbose:
            print(f"clrt.polars: {text}", file=sys.stderr)


def _flags_for_plans(optimizations: pl.QueryOptFlags) -> pl.QueryOptFlags:
    """Polars would share an aggregate as a column of one row. A query finds repeats by itself."""
    return optimizations.__copy__().update(comm_subexpr_elim=False)


def _is_tested(traverser: Any) -> bool:
    return bool(TESTED_PLANS[0] <= traverser.version() <= TESTED_PLANS[1])
