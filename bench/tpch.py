"""Times the 22 queries of TPC-H on clrt.polars and on both of Polars' own engines.

Every engine starts from the same frames, each in one chunk, and ends with a DataFrame. Each result
of ours is compared with Polars', and nothing may fall back.
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

import clrt
import clrt.polars
from tpch_queries import QUERIES, Tables, generate, with_floats

PEERS = ("in-memory", "streaming")
RESIDENCIES = ("host", "device")
COLUMNS = (*PEERS, *RESIDENCIES, *(f"first {name}" for name in RESIDENCIES))


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/benchmark tpch", description=__doc__)
    add = parser.add_argument
    add("--scale", type=float, default=1, help="the scale factor (1)")
    add("--runs", type=int, default=5, help="after the first, of which the median counts (5)")
    add("--queries", type=int, nargs="+", default=list(QUERIES), choices=QUERIES, metavar="N")
    add("--floats", action="store_true", help="make the decimals Float64")
    add("--data", type=Path, default=Path("build/tpch"), help="where the tables are kept")
    add("--driver-cache", action="store_true", help="let first runs use what the driver has cached")
    return parser.parse_args()


def timed(query: pl.LazyFrame, engine: object) -> tuple[float, pl.DataFrame]:
    start = time.perf_counter()
    result = query.collect(engine=engine)
    return 1000 * (time.perf_counter() - start), result


def measure(number: int, tables: dict[str, Tables], runs: int) -> dict[str, float]:
    """The engines take turns, so that a change in the machine's speed reaches them all."""
    ours = clrt.polars.Engine(raise_on_fail=True)
    times: dict[str, list[float]] = {name: [] for name in tables}
    expected = QUERIES[number](tables[PEERS[0]]).collect()
    for _ in range(1 + runs):
        for name, source in tables.items():
            taken, result = timed(QUERIES[number](source), name if name in PEERS else ours)
            assert_frame_equal(result, expected, rel_tol=1e-9)
            times[name].append(taken)
    firsts = {f"first {name}": times[name][0] for name in RESIDENCIES}
    return {name: statistics.median(taken[1:]) for name, taken in times.items()} | firsts


def report(options: argparse.Namespace) -> None:
    files = generate(options.data / f"{options.scale:g}", options.scale)
    frames = [(with_floats(one) if options.floats else one).collect().rechunk() for one in files]
    tables = dict.fromkeys((*PEERS, "host"), Tables(*(frame.lazy() for frame in frames)))
    start = time.perf_counter()
    tables["device"] = Tables(*map(clrt.polars.to_device, frames))
    print(f"to_device took {time.perf_counter() - start:.1f} s.")
    print(f"The device is {clrt.default_context().device.name}.")
    print(f"Polars {pl.__version__} has {pl.thread_pool_size()} threads. Times are in ms.\n")

    def print_row(label: object, row: dict[str, float]) -> None:
        print(f"{label:>5}", *(f"{row[name]:12.1f}" for name in COLUMNS), flush=True)

    print("query", *(f"{name:>12}" for name in COLUMNS))
    rows = {}
    for number in options.queries:
        rows[number] = measure(number, tables, options.runs)
        print_row(number, rows[number])
    totals = {name: sum(row[name] for row in rows.values()) for name in COLUMNS}
    print_row("all", totals)

    peer = min(PEERS, key=totals.__getitem__)
    for name in RESIDENCIES:
        lost = [str(n) for n, row in rows.items() if row[name] > min(row[one] for one in PEERS)]
        print(
            f"\n{name}: {totals[peer] / totals[name]:.2f} times as fast as {peer}.",
            f"Slower than one of Polars' engines in: {', '.join(lost) or 'none'}.",
        )


def main() -> None:
    options = parse()
    with tempfile.TemporaryDirectory() as empty:
        if not options.driver_cache:
            os.environ.update(POCL_CACHE_DIR=empty, CUDA_CACHE_PATH=empty)
        report(options)


if __name__ == "__main__":
    main()
