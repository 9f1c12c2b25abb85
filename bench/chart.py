"""Draws benchmark results as an SVG of bars."""

import re
import sys
from dataclasses import dataclass
from typing import Any
from xml.sax.saxutils import escape

QUOTED = "cuCollections*"
MILLISECONDS = {"ns": 1e-6, "us": 1e-3, "ms": 1.0, "s": 1e3}

WIDTH = 720
BAR_LEFT, BAR_WIDTH, BAR_PITCH = 90, 470, 14


@dataclass
class Panel:
    title: str
    times: dict[str, dict[str, float]]  # milliseconds, by workload and then by engine
    note: str = ""


def quoted_times(manual: str) -> dict[str, float]:
    """The column "cuCollections" of the manual's tables, by workload."""
    times: dict[str, float] = {}
    for table in re.findall(r"(?:^\|.*\n)+", manual, re.MULTILINE):
        header, *rows = (
            [cell.strip(" `") for cell in row.split("|")] for row in table.splitlines()
        )
        if "cuCollections" in header:
            for row in rows:
                if figure := re.match(r"([0-9.]+) ms", row[header.index("cuCollections")]):
                    times.setdefault(row[1], float(figure[1]))
    return times


def device_panel(results: dict[str, Any], manual: str) -> Panel:
    """From Google Benchmark's JSON. Quoted figures appear only beside the same card and sizes."""
    measured = {}
    for run in results["benchmarks"]:
        if run.get("error_occurred"):
            sys.exit(f"{run['name']} failed: {run['error_message']}")
        family, workload, *_ = run["name"].split("/")
        measured[family, workload] = run["real_time"] * MILLISECONDS[run["time_unit"]]

    device, shrink = results["context"]["device"], results["context"]["shrink"]
    comparable = "H100" in device and shrink == "1"
    times = {}
    for workload, quoted in quoted_times(manual).items():
        engines = {
            "libclrt": measured.get(("join", workload)),
            "textbook join": measured.get(("textbook", workload)),
        }
        if engines["libclrt"] is not None:
            engines[QUOTED] = quoted if comparable else None
            times[workload] = {name: time for name, time in engines.items() if time is not None}
    if not times:
        sys.exit("no benchmark join/NAME has a row with a cuCollections figure in the manual")

    title = f"Keys on the device: {device.partition(', driver')[0]}"
    if comparable:
        return Panel(title, times, "* Measured separately, on the same model of card.")
    title += "" if shrink == "1" else f", sizes divided by {shrink}"
    return Panel(title, times, "The cuCollections figures are for an H100, so they are left out.")


def draw(panels: list[Panel]) -> str:
    parts = []
    y = 6

    def text(x: float, content: str, style: str = "") -> None:
        parts.append(f'<text x="{x:.0f}" y="{y + 10}"{style}>{escape(content)}</text>')

    for panel in panels:
        y += 8
        text(12, panel.title, ' font-size="13" font-weight="bold"')
        y += 24
        longest = max(max(engines.values()) for engines in panel.times.values())
        for workload, engines in panel.times.items():
            text(12, workload)
            for engine, time in engines.items():
                length = BAR_WIDTH * time / longest
                paint = {
                    "libclrt": 'fill="#0969da"',
                    QUOTED: 'fill="none" stroke="#57606a" stroke-dasharray="3 2"',
                }.get(engine, 'fill="#afb8c1"')
                parts.append(
                    f'<rect x="{BAR_LEFT}" y="{y}" width="{length:.1f}" height="11" {paint}/>'
                )
                figure = f"{time:.0f}" if time >= 100 else f"{time:#.3g}"
                text(BAR_LEFT + length + 6, f"{figure} ms  {engine}")
                y += BAR_PITCH
            y += 7
        if panel.note:
            text(BAR_LEFT, panel.note, ' font-style="italic"')
            y += BAR_PITCH

    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + 6}" '
            'font-family="sans-serif" font-size="11" fill="#1f2328" role="img">',
            "<title>Time to join, where a shorter bar is faster</title>",
            '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )
