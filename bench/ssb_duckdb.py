"""Times the Star Schema Benchmark in libclrt and in DuckDB, on the same columns and cores.

clrt-bench draws the columns, runs its queries, and saves both. DuckDB then loads the columns into
tables of its own in memory, and must give the same results. Its queries are prepared off the clock,
as ours are planned. Each runs in DuckDB's join order and in ours, and the better median counts.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

ROOT = Path(__file__).parents[1]
CORES = len(os.sched_getaffinity(0))
RUNS = 7  # after a warm-up, as in clrt-bench

TABLES = {"lo": "lineorder", "d": "dates", "c": "customer", "s": "supplier", "p": "part"}
JOINS = {
    "d": "JOIN dates ON lo_orderdate = d_datekey",
    "c": "JOIN customer ON lo_custkey = c_custkey",
    "s": "JOIN supplier ON lo_suppkey = s_suppkey",
    "p": "JOIN part ON lo_partkey = p_partkey",
}

# The codes of ssb_queries.cpp. Those of parts are written out below.
AMERICA, ASIA, EUROPE, UNITED_STATES = 1, 2, 3, 9
BRITISH = "c_city IN (191, 195) AND s_city IN (191, 195)"
AMERICAN = f"c_region = {AMERICA} AND s_region = {AMERICA}"
SIX_YEARS, TWO_YEARS = "d_year BETWEEN 1992 AND 1997", "d_year IN (1997, 1998)"


@dataclass(frozen=True)
class Star:
    dimensions: str
    condition: str
    measure: str
    groups: str = ""
    order: str = ""

    def sql(self) -> str:
        joins = " ".join(JOINS[dimension] for dimension in self.dimensions)
        total = f"sum({self.measure}) AS total FROM lineorder {joins} WHERE {self.condition}"
        if not self.groups:
            return f"SELECT {total}"
        return f"SELECT {self.groups}, {total} GROUP BY ALL ORDER BY {self.order or self.groups}"


def flight_1(days: str, lowest_discount: int, quantity: str) -> Star:
    discount = f"lo_discount BETWEEN {lowest_discount} AND {lowest_discount + 2}"
    condition = f"{days} AND {discount} AND lo_quantity {quantity}"
    return Star("d", condition, "lo_extendedprice * lo_discount")


def flight_2(parts: str, region: int) -> Star:
    return Star("psd", f"{parts} AND s_region = {region}", "lo_revenue", "d_year, p_brand")


def flight_3(places: str, days: str, level: str) -> Star:
    groups = f"c_{level}, s_{level}, d_year"
    return Star("scd", f"{places} AND {days}", "lo_revenue", groups, "d_year, total DESC")


def flight_4(dimensions: str, condition: str, groups: str) -> Star:
    return Star(dimensions, condition, "lo_revenue - lo_supplycost", f"d_year, {groups}")


STARS = {
    "q1.1": flight_1("d_year = 1993", 1, "< 25"),
    "q1.2": flight_1("d_yearmonthnum = 199401", 4, "BETWEEN 26 AND 35"),
    "q1.3": flight_1("d_weeknuminyear = 6 AND d_year = 1994", 5, "BETWEEN 26 AND 35"),
    "q2.1": flight_2("p_category = 1", AMERICA),
    "q2.2": flight_2("p_brand BETWEEN 260 AND 267", ASIA),
    "q2.3": flight_2("p_brand = 278", EUROPE),
    "q3.1": flight_3(f"c_region = {ASIA} AND s_region = {ASIA}", SIX_YEARS, "nation"),
    "q3.2": flight_3(
        f"c_nation = {UNITED_STATES} AND s_nation = {UNITED_STATES}", SIX_YEARS, "city"
    ),
    "q3.3": flight_3(BRITISH, SIX_YEARS, "city"),
    "q3.4": flight_3(BRITISH, "d_yearmonthnum = 199712", "city"),
    "q4.1": flight_4("scpd", f"{AMERICAN} AND p_mfgr IN (0, 1)", "c_nation"),
    "q4.2": flight_4(
        "scdp", f"{AMERICAN} AND {TWO_YEARS} AND p_mfgr IN (0, 1)", "s_nation, p_category"
    ),
    "q4.3": flight_4(
        "spcd",
        f"c_region = {AMERICA} AND s_nation = {UNITED_STATES} AND {TWO_YEARS} AND p_category = 3",
        "s_city, p_brand",
    ),
}

# The optimizers that are turned off for each.
JOIN_ORDERS = {"its own": "", "ours": "join_order,build_side_probe_side"}


def run_clrt_bench(arguments: argparse.Namespace, folder: Path) -> dict[str, float]:
    """Each query's milliseconds. The columns and the results are left in `folder`."""
    report = folder / "report.json"
    command = [arguments.bench, "--device", arguments.device, "--shrink", str(arguments.shrink)]
    command += ["--save", folder, f"--benchmark_filter=^{arguments.family}/"]
    threads = {"POCL_MAX_PTHREAD_COUNT": str(CORES)}
    subprocess.run([*command, f"--benchmark_out={report}"], env=os.environ | threads, check=True)
    runs = json.loads(report.read_text())["benchmarks"]
    return {run["name"].split("/")[1]: run["real_time"] for run in runs}


def load(folder: Path) -> Any:
    connection = duckdb.connect(config={"threads": CORES})
    for prefix, table in TABLES.items():
        files = sorted(folder.glob(f"{prefix}_*.int32"))
        columns = pa.table({file.stem: np.fromfile(file, np.int32) for file in files})
        connection.from_arrow(columns).create(table)
    connection.execute("ANALYZE")
    return connection


def time_duckdb(connection: Any, name: str, join_order: str, expected: list[str]) -> float:
    connection.execute(f"SET disabled_optimizers = '{JOIN_ORDERS[join_order]}'")
    connection.execute(f"PREPARE star AS {STARS[name].sql()}")
    times = []
    for _ in range(1 + RUNS):
        start = time.perf_counter()
        result = connection.sql("EXECUTE star").to_arrow_table()
        times.append((time.perf_counter() - start) * 1e3)
    rows = [
        ",".join("" if value is None else str(value) for value in row.values())
        for row in result.to_pylist()
    ]
    if sorted(rows) != sorted(expected):  # rows that tie may come in any order
        sys.exit(f"DuckDB and libclrt disagree on {name}")
    return statistics.median(times[1:])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--shrink", type=int, default=16, help="divide scale factor 16 by this")
    add("--family", choices=["ssb", "ssb_sparse", "ssb_skewed"], default="ssb")
    add("--device", default="cpu", help="where libclrt runs")
    add("--bench", type=Path, default=ROOT / "build/bin/clrt-bench", help="the program to run")
    return parser.parse_args()


def print_row(name: str, ours: float, theirs: float, note: str = "") -> None:
    print(f"{name:6}{ours:9.2f} ms{theirs:9.2f} ms{theirs / ours:7.2f}x  {note}", flush=True)


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as path:
        folder = Path(path)
        ours = run_clrt_bench(arguments, folder)
        results = {name: (folder / f"{name}.csv").read_text().splitlines() for name in STARS}
        connection = load(folder)

    print(f"\nScale factor {16 / arguments.shrink:g}, DuckDB {duckdb.__version__}, {CORES} cores")
    print(f"{'query':6}{'libclrt':>12}{'DuckDB':>12}{'ratio':>8}  DuckDB's better join order")
    total = 0.0
    for name, expected in results.items():
        theirs, order = min((time_duckdb(connection, name, o, expected), o) for o in JOIN_ORDERS)
        print_row(name, ours[name], theirs, order)
        total += theirs
    print_row("all", sum(ours.values()), total)


if __name__ == "__main__":
    main()
