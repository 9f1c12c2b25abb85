"""Compares clrt::query with DuckDB, on the plans that tests/query/random draws.

pytest's --thorough tries 16 seeds. To try more, or another machine's device:

    build/bin/random_plans 100 50 > plans.jsonl
    python python/tests/test_random_plans.py plans.jsonl
"""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pyarrow as pa

PROGRAM = Path(__file__).parents[2] / "build/bin/random_plans"
REALS = ("FLOAT", "DOUBLE")
MACROS = """
    CREATE MACRO units(x) AS replace(x::VARCHAR, '.', '')::HUGEINT;
    CREATE MACRO nearest_quotient(a, b) AS
        (sign(a) * sign(b) * ((2 * abs(a) + abs(b)) // (2 * abs(b))))::DECIMAL(38, 0);
"""


def load(database, name, columns):
    texts = {column["name"]: pa.array(column["values"], pa.string()) for column in columns}
    size = len(columns[0]["values"])
    database.register("texts", pa.table({**texts, "place": pa.array(range(size), pa.int64())}))
    casts = ", ".join(f"{c['name']}::{c['type']} AS {c['name']}" for c in columns)
    database.execute(f"CREATE TABLE {name} AS SELECT {casts}, place FROM texts")


def rows_of(database, select, columns, ordered):
    """Floats as they are and the rest as text, sorted by the text first if there is no order."""
    reals = [c["name"] for c in columns if c["type"] in REALS]
    texts = [c["name"] for c in columns if c["type"] not in REALS]
    shown = ", ".join([f"{name}::VARCHAR" for name in texts] + reals)
    order = "" if ordered else "ORDER BY " + ", ".join(texts + [f"{name}::FLOAT" for name in reals])
    return database.execute(f"SELECT {shown} FROM ({select}) {order}").fetchall()


def agree(ours, theirs):
    if not (isinstance(ours, float) and isinstance(theirs, float)):
        return ours == theirs
    both_nan = math.isnan(ours) and math.isnan(theirs)
    return both_nan or math.isclose(ours, theirs, rel_tol=1e-6, abs_tol=1e-9)


def fault_of(plan):
    """How our result differs from DuckDB's, if it does."""
    if "error" in plan:
        return plan["error"]
    with duckdb.connect(config={"threads": 1}) as database:
        database.execute(MACROS)
        for name, columns in [*plan["tables"], ("result", plan["result"])]:
            load(database, name, columns)
        *steps, last = plan["sql"]
        for step in steps:
            database.execute(step)
        ours, theirs = (
            rows_of(database, select, plan["result"], plan["ordered"])
            for select in ("FROM result ORDER BY place", last)
        )
    if len(ours) != len(theirs):
        return f"it has {len(ours)} rows, and DuckDB has {len(theirs)}"
    for place, (one, other) in enumerate(zip(ours, theirs, strict=True)):
        if one != other and not all(map(agree, one, other)):
            return f"row {place} is {one}, and DuckDB's is {other}"
    return None


def faults_in(lines):
    for plan in map(json.loads, lines):
        if fault := fault_of(plan):
            yield "\n  ".join([f"seed {plan['seed']}: {fault}", *plan.get("sql", [])])


def test_random_plans_agree_with_duckdb(thorough):
    """Each plan takes seconds to compile."""
    runs = [("cpu", 0, 8), ("portable", 8, 8)] if thorough else [("cpu", 0, 1)]
    for shape, first, count in runs:
        lines = subprocess.check_output(
            [PROGRAM, str(first), str(count)], env={**os.environ, "CLRT_KERNELS": shape}
        ).splitlines()
        assert len(lines) == count
        assert not "\n".join(faults_in(lines))


if __name__ == "__main__":
    saved = [line for path in sys.argv[1:] for line in Path(path).read_bytes().splitlines()]
    faults = list(faults_in(saved))
    print(*faults, f"{len(saved) - len(faults)} of {len(saved)} plans agree.", sep="\n")
    sys.exit(bool(faults) or not saved)
