"""Runs the Python in the manual. A page's blocks share one scope."""

import re
import subprocess
import sys
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet as pq
import pytest

ROOT = Path(__file__).parents[2]
PAGES = {
    page.name: code
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if (code := "".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)))
}


@pytest.mark.parametrize("page", sorted({*PAGES, "python.md"}))
def test_the_examples_run(page, tmp_path):
    for name in ("orders", "products"):
        table = pyarrow.csv.read_csv(ROOT / f"examples/data/{name}.csv")
        pq.write_table(table, tmp_path / f"{name}.parquet")
    subprocess.run([sys.executable, "-c", PAGES[page]], cwd=tmp_path, check=True, timeout=300)
