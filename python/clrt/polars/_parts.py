"""Cuts a plan into the parts that the device runs.

A step that Polars would run once for several uses must not run for each of them, if its rows may
then come in another order, or its sums round otherwise.
"""

from collections.abc import Iterator

from clrt.polars._plan import Plan, Step
from clrt.polars._steps import Translation

_ONLY_MOVE_ROWS = ("DataFrameScan", "Scan", "SimpleProjection", "Cache", "Slice")
_KEEP_ORDER = (*_ONLY_MOVE_ROWS, "PythonScan", "Filter", "Select", "HStack", "Union")


def largest_parts(plan: Plan, trial: Translation) -> Iterator[Step]:
    """The last step of each. No two of them have a step in common that may vary."""
    varying = _varying_steps(plan, trial)
    pending = {plan.root}
    for step in reversed(plan.steps):
        if step not in pending:
            continue
        pending.remove(step)
        shares = any(varying[step] & varying[other] for other in pending)
        if shares or trial.frame(step) is None or not step.schema:
            pending.update(step.inputs)
        elif _has_work(step):
            yield step


def inputs_share_a_varying_step(plan: Plan, trial: Translation) -> bool:
    """Those of the plan's last step."""
    varying = _varying_steps(plan, trial)
    of_inputs = [varying[step] for step in plan.root.inputs]
    return sum(map(len, of_inputs)) > len(set[Step]().union(*of_inputs))


def _varying_steps(plan: Plan, trial: Translation) -> dict[Step, set[Step]]:
    """For each step, those up to it whose rows may differ between two runs."""
    found: dict[Step, set[Step]] = {}
    for step in plan.steps:
        own = set() if step.kind in _KEEP_ORDER and trial.frame(step) is not None else {step}
        found[step] = own.union(*(found[one] for one in step.inputs))
    return found


def _has_work(step: Step) -> bool:
    return step.kind not in _ONLY_MOVE_ROWS or any(map(_has_work, step.inputs))
