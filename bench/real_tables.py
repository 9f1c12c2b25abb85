"""Times clrt.join against other engines on real tables: nycflights13, and TPC-H's joins.

Each engine starts from tables in its own format, in one piece, and ends with one. Filters are
applied off the clock. A peer runs in each way that may suit it, and its best median counts. Every
result is compared with pyarrow's, in all of its rows and columns.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, Literal, TypeAlias

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

import clrt

Tables: TypeAlias = dict[str, Any]
Call: TypeAlias = Callable[[], Any]


@dataclass(frozen=True)
class Step:
    """Joins the result so far with a table. `keep` is the columns that are needed afterwards."""

    table: str
    left_on: str
    right_on: str
    how: Literal["inner", "left"] = "inner"
    keep: str = ""


@dataclass(frozen=True)
class Workload:
    first: str
    steps: list[Step]
    frames: Literal["own", "pandas", "polars"] = "own"
    """What every engine takes and gives."""

    def tables(self) -> list[str]:
        return [self.first, *(step.table for step in self.steps)]


PLANES = Step("planes", "tailnum", "tailnum", "left")
WEATHER = Step("weather", "origin time_hour", "origin time_hour", "left")
REVENUE = "l_extendedprice l_discount"
ORDER = "o_orderdate o_shippriority"
WORKLOADS = {
    "planes": Workload("flights", [PLANES]),
    "planes_inner": Workload("flights", [Step("planes", "tailnum", "tailnum")]),
    "weather": Workload("flights", [WEATHER]),
    "planes_pandas": Workload("flights", [PLANES], "pandas"),
    "planes_polars": Workload("flights", [PLANES], "polars"),
    "q3": Workload(
        "q3_orders",
        [
            Step("q3_customer", "o_custkey", "c_custkey", keep=f"o_orderkey {ORDER}"),
            Step("q3_lineitem", "o_orderkey", "l_orderkey", keep=f"o_orderkey {ORDER} {REVENUE}"),
        ],
    ),
    "q5": Workload(
        "q5_region",
        [
            Step("q5_nation", "r_regionkey", "n_regionkey", keep="n_nationkey n_name"),
            Step("q5_customer", "n_nationkey", "c_nationkey", keep="n_nationkey n_name c_custkey"),
            Step("q5_orders", "c_custkey", "o_custkey", keep="n_nationkey n_name o_orderkey"),
            Step(
                "q5_lineitem",
                "o_orderkey",
                "l_orderkey",
                keep=f"n_nationkey n_name l_suppkey {REVENUE}",
            ),
            Step(
                "q5_supplier",
                "l_suppkey n_nationkey",
                "s_suppkey s_nationkey",
                keep=f"n_name {REVENUE}",
            ),
        ],
    ),
}


def nycflights(share: float) -> Tables:
    # Importing the package needs pkg_resources, which setuptools no longer has.
    folder = Path(str(distribution("nycflights13").locate_file("nycflights13/data")))
    files = {"flights": "flights.csv.zip", "planes": "planes.csv", "weather": "weather.csv"}
    rows = {"flights": round(336_776 * share)}
    frames = {
        name: pd.read_csv(folder / file, nrows=rows.get(name)) for name, file in files.items()
    }
    return {
        name: pa.table(frame).combine_chunks().replace_schema_metadata()
        for name, frame in frames.items()
    }


def tpch(scale: float) -> Tables:
    """The rows and the columns that each query joins."""
    day, in_1994 = date(1995, 3, 15), pl.col("o_orderdate").dt.year() == 1994
    parts = {
        "q3_customer": ("c_custkey", pl.col("c_mktsegment") == "BUILDING"),
        "q3_orders": (f"o_orderkey o_custkey {ORDER}", pl.col("o_orderdate") < day),
        "q3_lineitem": (f"l_orderkey {REVENUE}", pl.col("l_shipdate") > day),
        "q5_region": ("r_regionkey", pl.col("r_name") == "ASIA"),
        "q5_nation": ("n_nationkey n_regionkey n_name", True),
        "q5_customer": ("c_custkey c_nationkey", True),
        "q5_orders": ("o_orderkey o_custkey", in_1994),
        "q5_lineitem": (f"l_orderkey l_suppkey {REVENUE}", True),
        "q5_supplier": ("s_suppkey s_nationkey", True),
    }
    tables = {}
    with tempfile.TemporaryDirectory() as folder:
        tool = Path(sys.executable).with_name("tpchgen-cli")
        subprocess.run([tool, "parquet", "-s", str(scale), "--output-dir", folder], check=True)
        for name, (columns, rows) in parts.items():
            table = pl.scan_parquet(f"{folder}/{name.partition('_')[2]}.parquet")
            tables[name] = table.filter(rows).select(columns.split()).collect().rechunk().to_arrow()
    return tables


def keys_of(step: Step) -> dict[str, Any]:
    """As libclrt, Polars and pandas take them."""
    left, right = step.left_on.split(), step.right_on.split()
    return {"on": left} if left == right else {"left_on": left, "right_on": right}


def clrt_ways(work: Workload, tables: Tables, copy: bool = True) -> Iterator[tuple[str, Call]]:
    def run() -> Any:
        result = tables[work.first]
        for step in work.steps:
            result = clrt.join(
                result,
                tables[step.table],
                **keys_of(step),
                how=step.how,
                columns=step.keep.split() or None,
                copy=copy,
            )
        if work.frames == "own":
            return result
        return result.to_pandas() if work.frames == "pandas" else pl.DataFrame(result)

    yield "", run


def polars_ways(work: Workload, tables: Tables) -> Iterator[tuple[str, Call]]:
    if work.frames == "own":
        tables = {name: pl.from_arrow(table, rechunk=True) for name, table in tables.items()}

    def run(engine: str) -> Any:
        convert = pl.from_pandas if work.frames == "pandas" else lambda frame: frame
        query = convert(tables[work.first]).lazy()
        for step in work.steps:
            query = query.join(convert(tables[step.table]).lazy(), **keys_of(step), how=step.how)
            query = query.select(step.keep.split() or pl.all())
        result = query.collect(engine=engine)
        return result.to_pandas() if work.frames == "pandas" else result

    yield "in-memory", lambda: run("in-memory")
    yield "streaming", lambda: run("streaming")


def pandas_ways(work: Workload, tables: Tables) -> Iterator[tuple[str, Call]]:
    if work.frames == "pandas":
        (step,) = work.steps
        left, right = tables[work.first], tables[step.table]
        yield "", lambda: left.merge(right, step.how, **keys_of(step), suffixes=(None, "_right"))


def duckdb_ways(work: Workload, tables: Tables) -> Iterator[tuple[str, Call]]:
    query = f"SELECT {', '.join(work.steps[-1].keep.split()) or '*'} FROM {work.first}"
    for step in work.steps:
        pairs = zip(step.left_on.split(), step.right_on.split(), strict=True)
        query += f" {step.how} JOIN {step.table} "
        if step.left_on == step.right_on:
            query += f"USING ({', '.join(step.left_on.split())})"
        else:
            query += "ON " + " AND ".join(map(" = ".join, pairs))

    connection = duckdb.connect(config={"preserve_insertion_order": False})
    for name, table in tables.items():
        connection.register(name, table)
        if work.frames == "own":
            connection.execute(f"CREATE TABLE own AS FROM {name}").unregister(name)
            connection.execute(f"ALTER TABLE own RENAME TO {name}")
    fetch = {"own": "to_arrow_table", "pandas": "df", "polars": "pl"}[work.frames]
    yield "", lambda: getattr(connection.sql(query), fetch)()


ENGINES: dict[str, Callable[[Workload, Tables], Iterator[tuple[str, Call]]]] = {
    "libclrt": clrt_ways,
    "libclrt, copy=False": partial(clrt_ways, copy=False),
    "Polars": polars_ways,
    "DuckDB": duckdb_ways,
    "pandas": pandas_ways,
}


def reference(work: Workload, tables: Tables) -> pl.DataFrame:
    """Acero has no views, which is how Polars holds strings, so Polars makes them large ones."""
    result, *others = (pl.DataFrame(tables[name]).to_arrow() for name in work.tables())
    for step, other in zip(work.steps, others, strict=True):
        kind = {"inner": "inner", "left": "left outer"}[step.how]
        keys = step.left_on.split(), step.right_on.split()
        result = result.join(other, *keys, kind, right_suffix="_right")
        result = result.select(step.keep.split() or result.column_names)
    return pl.DataFrame(result)


def row_hashes(result: Any, schema: pl.Schema) -> Any:
    """Sorted. Columns go by position, since DuckDB has its own names for those that clash."""
    frame = pl.DataFrame(pa.table(result).rename_columns(schema.names()))
    return np.sort(frame.cast(schema).hash_rows().to_numpy())


def measure(name: str, tables: Tables, runs: int) -> None:
    """The engines take turns, so that a drift meets them all.

    Each turn starts with a warm-up: an idle allocator gives its memory back, and the checks keep
    only that of Polars busy.
    """
    work = WORKLOADS[name]
    expected = reference(work, tables)
    hashes = row_hashes(expected, expected.schema)
    convert = {"own": pa.table, "pandas": pa.Table.to_pandas, "polars": pl.from_arrow}[work.frames]
    inputs = {table: convert(tables[table]) for table in work.tables()}
    calls = {
        (engine, way): call for engine, ways in ENGINES.items() for way, call in ways(work, inputs)
    }

    times = defaultdict(list)
    for _ in range(runs):
        for (engine, way), call in calls.items():
            call()
            start = time.perf_counter()
            result = call()
            times[engine, way].append((time.perf_counter() - start) * 1e3)
            if not np.array_equal(row_hashes(result, expected.schema), hashes):
                sys.exit(f"{engine} {way} gave a wrong result for {name}")
            del result

    medians = {key: statistics.median(elapsed) for key, elapsed in times.items()}
    print(f"{name}: {expected.height:,} rows of {expected.width} columns")
    for engine in dict.fromkeys(engine for engine, _ in medians):
        best, way = min((ms, way) for (own, way), ms in medians.items() if own == engine)
        ratio = best / medians["libclrt", ""]
        print(f"  {engine:20}{best:8.1f} ms{ratio:7.2f}x  {way}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--workloads", nargs="+", choices=WORKLOADS, default=[*WORKLOADS])
    add("--runs", type=int, default=7, help="timed runs, each after a warm-up")
    add("--scale", type=float, default=1, help="TPC-H's scale factor, and the share of the flights")
    arguments = parser.parse_args()
    if arguments.runs < 1 or arguments.scale <= 0:
        parser.error("--runs and --scale must be positive")

    print(f"{len(os.sched_getaffinity(0))} cores; libclrt on {clrt.default_context().device.name}")
    print(f"Polars {pl.__version__}, DuckDB {duckdb.__version__}, pandas {pd.__version__}")
    tables: Tables = {}
    for name in arguments.workloads:
        if WORKLOADS[name].first not in tables:
            tables |= (nycflights if WORKLOADS[name].first == "flights" else tpch)(arguments.scale)
        measure(name, tables, arguments.runs)


if __name__ == "__main__":
    main()
