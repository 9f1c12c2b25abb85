"""Times the Python package against other engines on the same cores, and draws the chart.

The clock runs from host arrays to host arrays, allocation and transfers included. Every run draws
fresh data and is verified. A peer runs in each way that may suit it, and its best median counts.
"""

import argparse
import importlib.util
import json
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pyarrow as pa

import chart
import clrt

ROOT = Path(__file__).parents[1]
CORES = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Workload:
    name: str
    dense: bool = False
    rows_per_key: int = 1
    payload: bool = False


WORKLOADS = [
    Workload("sparse"),
    Workload("dense", dense=True),
    Workload("repeated", rows_per_key=4),
    Workload("payload", payload=True),
]


class Data:
    """4 million right rows and 16 million left rows, all of which match.

    Each side has its row numbers as a column, for the peers. With a payload, the left also has a
    float, the right also has a string, and the result has all five columns.
    """

    def __init__(self, workload: Workload, shrink: int) -> None:
        rng = np.random.default_rng()
        distinct = 4_000_000 // shrink // workload.rows_per_key
        keys = rng.permutation(distinct) if workload.dense else rng.choice(2**32, distinct, False)
        right_ids = rng.permutation(distinct * workload.rows_per_key) % distinct
        left_ids = rng.integers(0, distinct, 16_000_000 // shrink)
        self.left_keys, self.right_keys = (keys.astype(np.int32)[i] for i in (left_ids, right_ids))

        left: dict[str, Any] = {"k": self.left_keys, "l": np.arange(len(left_ids), dtype=np.uint32)}
        right = {"k": self.right_keys, "r": np.arange(len(right_ids), dtype=np.uint32)}
        self.payload = workload.payload
        self.columns = ["l", "r"]
        if self.payload:
            left["price"] = rng.random(len(left_ids))
            right["name"] = pa.array(rng.integers(0, 10**10, len(right_ids))).cast(pa.string())
            self.columns += ["k", "price", "name"]
        self.left, self.right = pa.table(left), pa.table(right)

        # Each row has a random weight. Only the right pairs give this sum of products.
        self._weights = [rng.integers(0, 2**64, len(i), np.uint64) for i in (left_ids, right_ids)]
        of_key = np.zeros(distinct, np.uint64)
        np.add.at(of_key, right_ids, self._weights[1])
        self._checksum = np.dot(self._weights[0], of_key[left_ids])
        self._pairs = len(left_ids) * workload.rows_per_key

    def verify(self, result: pa.Table) -> bool:
        left, right = result["l"].to_numpy(), result["r"].to_numpy()
        checksum = np.dot(self._weights[0][left], self._weights[1][right])
        if len(result) != self._pairs or checksum != self._checksum:
            return False
        for side, rows in ((self.left, left), (self.right, right)) if self.payload else ():
            for name in side.column_names:
                if result[name].cast(side[name].type) != side[name].take(rows):
                    return False
        return True


# A way prepares its inputs, off the clock, and returns the call that is timed.
Way = Callable[[Data], Callable[[], Any]]


def clrt_ways() -> dict[str, Way]:
    def prepare(data: Data) -> Callable[[], Any]:
        if data.payload:
            return lambda: clrt.join(data.left, data.right, on="k")
        keys = data.left_keys, data.right_keys
        return lambda: dict(zip("lr", clrt.join_indices(*keys), strict=True))

    return {clrt.default_context().device.name: prepare}


def duckdb_ways() -> dict[str, Way]:
    import duckdb

    connection = duckdb.connect(config={"threads": CORES, "preserve_insertion_order": False})
    # It cannot see the sizes of all inputs, so it is told to build the right side.
    connection.execute("SET disabled_optimizers = 'join_order,build_side_probe_side'")

    def reading(convert: Callable[[pa.Table], Any]) -> Way:
        def prepare(data: Data) -> Callable[[], Any]:
            connection.register("a", convert(data.left))
            connection.register("b", convert(data.right))
            query = f"SELECT {', '.join(data.columns)} FROM a JOIN b USING (k)"
            return lambda: connection.sql(query).to_arrow_table()

        return prepare

    return {
        "Arrow batches": reading(lambda table: pa.Table.from_batches(table.to_batches(122_880))),
        "pandas": reading(lambda table: table.to_pandas()),
    }


def polars_ways() -> dict[str, Way]:
    os.environ["POLARS_MAX_THREADS"] = str(CORES)
    import polars as pl

    def on(engine: str) -> Way:
        def prepare(data: Data) -> Callable[[], Any]:
            left, right = pl.DataFrame(data.left).lazy(), pl.DataFrame(data.right).lazy()
            query = left.join(right, on="k", maintain_order="none").select(data.columns)
            return lambda: query.collect(engine=engine)

        return prepare

    return {engine: on(engine) for engine in ("in-memory", "streaming")}


def pyarrow_ways() -> dict[str, Way]:
    from pyarrow.acero import Declaration, HashJoinNodeOptions, TableSourceNodeOptions

    def prepare(data: Data) -> Callable[[], Any]:
        left = [name for name in data.left.column_names if name in data.columns]
        options = HashJoinNodeOptions("inner", "k", "k", left, data.right.column_names[1:])
        sources = [
            Declaration("table_source", TableSourceNodeOptions(side))
            for side in (data.left, data.right)
        ]
        return lambda: Declaration("hashjoin", options, sources).to_table()

    return {"Acero": prepare}


ENGINES = {
    "clrt": ("libclrt", clrt_ways),
    "duckdb": ("DuckDB", duckdb_ways),
    "polars": ("Polars", polars_ways),
    "pyarrow": ("pyarrow", pyarrow_ways),
}


def timed(call: Callable[[], Any]) -> tuple[Any, float, float]:
    """The result, the milliseconds, and those of them that the C++ join took."""
    native_join, inside = clrt._native.join, 0.0

    def timed_join(*arguments: Any) -> Any:
        nonlocal inside
        entered = time.perf_counter()
        capsules = native_join(*arguments)
        inside += time.perf_counter() - entered
        return capsules

    with mock.patch.object(clrt._native, "join", timed_join):
        start = time.perf_counter()
        result = call()
        return result, (time.perf_counter() - start) * 1e3, inside * 1e3


def measure(
    workload: Workload, engines: dict[str, dict[str, Way]], runs: int, shrink: int
) -> dict[str, float]:
    """Each engine's milliseconds. The engines take turns, so that a drift meets them all."""
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    added = []
    for run in range(runs + 1):
        data = Data(workload, shrink)
        for engine, ways in engines.items():
            for way, prepare in ways.items():
                result, elapsed, inside = timed(prepare(data))
                if not data.verify(pa.table(result)):
                    sys.exit(f"{engine} ({way}) gave a wrong result for {workload.name}")
                del result
                if run > 0:  # the first warms up
                    times[engine, way].append(elapsed)
                    added += [elapsed / inside - 1] if inside else []

    best = {}
    for engine, ways in engines.items():
        best[engine], way = min((statistics.median(times[engine, way]), way) for way in ways)
        ratio = best[engine] / best["libclrt"]
        print(f"{workload.name:9}{engine:8}{best[engine]:9.1f} ms{ratio:7.2f}x  {way}", flush=True)
    cause = "fetching the payload" if workload.payload else "Python"
    print(f"{workload.name:9}{cause} adds {statistics.median(added):.2%} to the C++ join's time")
    return best


def run_peers(arguments: argparse.Namespace) -> dict[str, Any]:
    pa.set_cpu_count(CORES)
    engines = {}
    for module in ["clrt", *arguments.peers]:
        name, ways = ENGINES[module]
        if importlib.util.find_spec(module) is None:
            print(f"{name} is not installed, so it is left out.")
            continue
        engines[name] = ways()
        print(f"{name} {importlib.import_module(module).__version__}, {CORES} cores")
    times = {
        workload.name: measure(workload, engines, arguments.runs, arguments.shrink)
        for workload in WORKLOADS
        if workload.name in arguments.workloads
    }
    device = clrt.default_context().device
    where = f"{CORES} cores" + ("" if device.type == "cpu" else f"; libclrt on {device.name}")
    sizes = f"{4_000_000 // arguments.shrink:,} by {16_000_000 // arguments.shrink:,} rows"
    return {"title": f"From Python, host to host: {sizes}, {where}", "times": times}


def run_clrt_bench(output: Path) -> Path:
    program = ROOT / "build/bin/clrt-bench"
    flags = ["--benchmark_filter=^(join|textbook)/", f"--benchmark_out={output}"]
    subprocess.run([program, *flags], check=True)
    return output


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    names = [workload.name for workload in WORKLOADS]
    add("--peers", nargs="*", choices=[*ENGINES][1:], default=["duckdb", "polars"])
    add("--workloads", nargs="+", choices=names, default=names)
    add("--runs", type=positive, default=7, help="timed runs after the warm-up")
    add("--shrink", type=positive, default=1, help="divide the peers' rows by this")
    add("--bench-json", type=Path, help="take clrt-bench's results from this file")
    add("--peers-json", type=Path, help="take the peers' results from this file")
    add("--results", type=Path, default=ROOT / "build", help="where to keep both, as JSON")
    add("--chart", type=Path, default=ROOT / "docs/chart.svg", help="where to draw")
    add("--no-chart", action="store_true", help="time only the package and its peers")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    arguments.results.mkdir(parents=True, exist_ok=True)
    peers_file = arguments.peers_json or arguments.results / "peers.json"
    if arguments.peers_json is None:
        peers_file.write_text(json.dumps(run_peers(arguments), indent=2))
    if arguments.no_chart:
        return

    bench_file = arguments.bench_json or run_clrt_bench(arguments.results / "bench.json")
    manual = (ROOT / "docs/performance.md").read_text()
    panels = [
        chart.device_panel(json.loads(bench_file.read_text()), manual),
        chart.Panel(**json.loads(peers_file.read_text())),
    ]
    chart.draw(panels, arguments.chart)
    print(f"Drew {arguments.chart}.")


if __name__ == "__main__":
    main()
