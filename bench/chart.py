"""Draws benchmark results as an SVG of bars."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

QUOTED = "cuCollections*"
MILLISECONDS = {"ns": 1e-6, "us": 1e-3, "ms": 1.0, "s": 1e3}

PAINTS: dict[str, dict[str, Any]] = {
    "libclrt": {"color": "#0969da"},
    QUOTED: {"fill": False, "edgecolor": "#57606a", "linestyle": "--", "linewidth": 0.8},
}
STYLE = {
    "font.size": 8.5,
    "text.parse_math": False,  # a device's name may hold a dollar sign
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "libclrt",  # the same results give the same file
}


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


def draw_panel(axes: Axes, panel: Panel) -> None:
    """Each workload's bars stand together, and each bar has its time and its engine at its end."""
    middles, place = [], 0.0
    for engines in panel.times.values():
        middles.append(place + (len(engines) - 1) / 2)
        for engine, time in engines.items():
            bar = axes.barh(place, time, **PAINTS.get(engine, {"color": "#afb8c1"}))
            figure = f"{time:.0f}" if time >= 100 else f"{time:#.3g}"
            axes.bar_label(bar, [f"{figure} ms {engine}"], padding=4)
            place += 1
        place += 0.5
    axes.set_title(panel.title, loc="left", fontweight="bold")
    axes.set_xlabel(panel.note, loc="left", fontstyle="italic")
    axes.set_xticks([])
    axes.set_yticks(middles, list(panel.times))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.margins(x=0.25, y=0.01)
    axes.invert_yaxis()


def draw(panels: list[Panel], path: Path) -> None:
    bars = [sum(map(len, panel.times.values())) for panel in panels]
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(7.5, 1 + 0.18 * sum(bars)), layout="constrained")
        grid = figure.add_gridspec(len(panels), height_ratios=bars, hspace=0.05)
        for row, panel in enumerate(panels):
            draw_panel(figure.add_subplot(grid[row]), panel)
        title = "Time to join, where a shorter bar is faster"
        figure.savefig(path, format="svg", metadata={"Title": title, "Date": None})
