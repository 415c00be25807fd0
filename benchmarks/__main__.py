"""Prints tables of figures, each from a fresh process, and how many times better than quickjs-ng each one is."""

import argparse
import math
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks import jetstream, workloads
from benchmarks.engines import BASELINE, ENGINES, installed_engines
from benchmarks.measure import GROUPS

DEFAULT_GROUPS = ["job", "octane", "boundary"]
LABEL_WIDTH = 32
COLUMN_WIDTH = 20
TIMEOUT_SECONDS = 600


class MeasurementFailed(Exception):
    """The process that was measuring crashed, threw or gave a wrong output."""


def measure(group: str, item: str, engine: str) -> float:
    command = [sys.executable, "-m", "benchmarks.measure", group, item, engine]
    try:
        run = subprocess.run(
            command, cwd=Path(__file__).parents[1], capture_output=True, text=True, timeout=TIMEOUT_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise MeasurementFailed(f"{group} {item} on {engine}: timed out") from None
    if run.returncode != 0:
        raise MeasurementFailed(f"{group} {item} on {engine}: exit code {run.returncode}\n{run.stderr[-600:]}")
    return float(run.stdout.split()[-1])


def format_cell(figure: float, ratio: float) -> str:
    if math.isnan(figure):
        return "-"
    text = f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"
    return text if math.isnan(ratio) else f"{text} {ratio:7.2f}x"


def print_row(label: str, cells: list[str]) -> None:
    print(label.ljust(LABEL_WIDTH) + "".join(cell.rjust(COLUMN_WIDTH) for cell in cells), flush=True)


def print_figures(label: str, figures: dict[str, float], higher_is_better: bool) -> None:
    baseline = figures.get(BASELINE, math.nan)
    ratios = [figure / baseline if higher_is_better else baseline / figure for figure in figures.values()]
    print_row(label, list(map(format_cell, figures.values(), ratios)))


def print_table(name: str, items: list[str], engines: list[str], repeat: int) -> list[str]:
    """Returns what went wrong."""
    group = GROUPS[name]
    best = max if group.higher_is_better else min
    rows, failures = [], []
    print_row(group.title, engines)
    for item in items:
        row = dict.fromkeys(engines, math.nan)
        for engine in engines:
            try:
                row[engine] = best(measure(name, item, engine) for _ in range(repeat))
            except MeasurementFailed as failure:
                failures.append(str(failure))
        print_figures(f"  {item}", row, group.higher_is_better)
        rows.append(row)
    means = {engine: statistics.geometric_mean(row[engine] for row in rows) for engine in engines}
    print_figures("  geometric mean", means, group.higher_is_better)
    print()
    return failures


def main() -> None:
    if sys.argv[1:2] == ["jetstream"]:
        return jetstream.main(sys.argv[2:])
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", help=f"groups ({', '.join(GROUPS)}; default: {', '.join(DEFAULT_GROUPS)}) and items in them"
    )
    parser.add_argument("-e", "--engine", action="append", choices=ENGINES, help="default: all that are installed")
    parser.add_argument("-r", "--repeat", type=int, default=1, help="report the best of this many processes")
    options = parser.parse_intermixed_args()
    groups = [name for name in options.names if name in GROUPS] or DEFAULT_GROUPS
    wanted = set(options.names) - set(GROUPS)
    if unknown := wanted.difference(*(GROUPS[name].items for name in groups)):
        parser.error(f"no such group or item: {', '.join(sorted(unknown))}")
    failures = []
    for name in groups:
        if items := [item for item in GROUPS[name].items if not wanted or item in wanted]:
            if GROUPS[name].needs_workloads and not workloads.are_installed():
                sys.exit(workloads.HOW_TO_GET)
            failures += print_table(name, items, options.engine or installed_engines(), options.repeat)
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
