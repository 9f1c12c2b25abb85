"""The benchmarks verify every engine's output, so at a small size they are tests too."""

import importlib
import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Runs a script of bench/ in this process, which has imported most of what it needs."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "bench")
    monkeypatch.chdir(tmp_path)

    def main(script, *arguments):
        monkeypatch.setattr(sys, "argv", [script, *arguments])
        importlib.import_module(script).main()

    return main


def test_it_times_the_peers_and_draws_the_chart(run, tmp_path):
    def labels(device, *arguments):
        star = {"name": "join/star/iterations:1/manual_time", "real_time": 1250, "time_unit": "us"}
        results = {"context": {"device": device, "shrink": "1"}, "benchmarks": [star]}
        (tmp_path / "bench.json").write_text(json.dumps(results))
        files = ["--bench-json=bench.json", "--chart=chart.svg", "--results=."]
        run("peers", *files, *arguments)
        return " ".join(
            "".join(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()).split()
        )

    chart = labels("H100", "--shrink=1000", "--runs=1", "--peers", "duckdb", "polars", "pyarrow")
    for label in ("star", "1.25 ms libclrt", "ms cuCollections*", "* Measured separately"):
        assert label in chart
    assert [chart.count(f"ms {peer}") for peer in ("DuckDB", "Polars", "pyarrow")] == [4, 4, 4]

    chart = labels("<another> & card", "--peers-json=peers.json")
    assert "<another> & card" in chart
    assert "ms cuCollections" not in chart


def test_it_times_real_tables(run, capsys, thorough):
    chosen = [] if thorough else ["--workloads", "planes_pandas", "q5"]
    run("real_tables", "--scale=0.005", "--runs=1", *chosen)
    engines = [line.split()[0] for line in capsys.readouterr().out.splitlines() if " ms " in line]
    counts = [engines.count(name) for name in ("libclrt", "Polars", "DuckDB", "pandas")]
    assert counts == ([7, 7, 7, 1] if thorough else [2, 2, 2, 1])
