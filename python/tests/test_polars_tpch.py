"""TPC-H on the engine, with no fallback, against Polars' own.

Each query compiles for some seconds. With --thorough, it runs all 22 on each kind of source.
"""

import subprocess
import sys
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

import clrt.polars

sys.path.append(str(Path(__file__).parents[2] / "bench"))
from tpch_queries import QUERIES, Tables, generate, with_floats

USUAL = {"host": [1, 13, 19, 22], "device": [2, 8, 16, 21], "parquet floats": [4, 15, 17]}


def pytest_generate_tests(metafunc):
    if "number" in metafunc.fixturenames:
        chosen = dict.fromkeys(USUAL, QUERIES) if metafunc.config.getoption("--thorough") else USUAL
        cases = [(source, number) for source, numbers in chosen.items() for number in numbers]
        metafunc.parametrize(("source", "number"), cases)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """Ours, and the same rows for Polars."""
    files = generate(tmp_path_factory.mktemp("tpch"), 0.03)
    frames = [table.collect() for table in files]
    host = Tables(*(frame.lazy() for frame in frames))
    floats = Tables(*map(with_floats, files))
    return {
        "host": (host, host),
        "device": (Tables(*map(clrt.polars.to_device, frames)), host),
        "parquet floats": (floats, floats),
    }


def test_a_query_agrees_with_polars(sources, source, number):
    ours, theirs = map(QUERIES[number], sources[source])
    expected = theirs.collect()
    assert expected.drop_nulls().height > 0
    result = ours.collect(engine=clrt.polars.Engine(raise_on_fail=True))
    assert_frame_equal(result, expected, rel_tol=1e-9)


def test_the_benchmark_reports_each_engine(tmp_path):
    script = Path(__file__).parents[2] / "bench/tpch.py"
    options = ["--scale=0.01", "--queries=6", "--runs=1", "--driver-cache", f"--data={tmp_path}"]
    lines = subprocess.check_output([sys.executable, script, *options], text=True).splitlines()
    (total,) = (line.split()[1:] for line in lines if line.split()[:1] == ["all"])
    assert len(total) == 6
    assert min(map(float, total)) > 0
