"""bench/peers.py verifies every engine's output, so at a small size it is a test too."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

PEERS = Path(__file__).parents[2] / "bench/peers.py"


def test_it_times_the_peers_and_draws_the_chart(tmp_path):
    def labels(device, *arguments):
        run = {"name": "join/star/iterations:1/manual_time", "real_time": 1250, "time_unit": "us"}
        results = {"context": {"device": device, "shrink": "1"}, "benchmarks": [run]}
        (tmp_path / "bench.json").write_text(json.dumps(results))
        files = ["--bench-json=bench.json", "--chart=chart.svg", "--results=."]
        subprocess.run([sys.executable, PEERS, *files, *arguments], cwd=tmp_path, check=True)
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
