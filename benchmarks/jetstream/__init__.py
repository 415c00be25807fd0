"""JetStream 3's default workloads at a third of their iterations, beside Node 26 and Bun.

A score is as JetStream's driver gives it: the geometric mean of 5000 / the milliseconds of the first iteration, of the
worst few, and of the average. A workload that Node cannot run is left out.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks import peers
from tests.suites import SUITES

HERE = Path(__file__).parent
CHECKOUT = SUITES["jetstream"].root
PLANS = CHECKOUT.with_name("jetstream-plans")
ITERATION_DIVISOR = 3
TIMEOUT_SECONDS = 300
ENGINES = ("jsengine", "node", "bun")


class Result(NamedTuple):
    score: float
    first: float
    later_half: float


def plans() -> dict[str, Path]:
    if not CHECKOUT.exists():
        sys.exit(f"JetStream is not in {CHECKOUT}: run `python -m tests.suites jetstream`")
    if not PLANS.exists():
        subprocess.run([peers.program("node"), HERE / "plan.js", CHECKOUT, PLANS, str(ITERATION_DIVISOR)], check=True)
    return {path.stem: path for path in sorted(PLANS.glob("*.json")) if "scripts" in json.loads(path.read_text())}


def speed(times: list[float]) -> float:
    return 5000 / max(statistics.mean(times), 1)


def run(engine: str, plan: Path) -> Result | str:
    """The result, or else what went wrong."""
    if engine == "jsengine":
        command = [sys.executable, HERE / "run_in_jsengine.py", plan]
    else:
        command = [peers.program(engine), HERE / "run_in_node.js", plan]
    try:
        process = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        return "timed out"
    last_line = process.stdout.strip().rpartition("\n")[2]
    report = json.loads(last_line) if last_line.startswith("{") else {"error": process.stderr.strip()[-200:]}
    if not isinstance(report.get("times"), list):
        return report.get("error", "it has no iterations")
    first, *rest = report["times"]
    parts = [speed([first]), speed(rest)]
    if worst := json.loads(plan.read_text())["worst"]:
        parts.append(speed(sorted(rest)[-worst:]))
    return Result(statistics.geometric_mean(parts), parts[0], speed(rest[len(rest) // 2 :]))


def print_row(label: str, ratios: dict[str, list[float]]) -> None:
    print(label.ljust(36) + "".join(f"{ratio:13.2f}" for row in ratios.values() for ratio in row), flush=True)


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks jetstream", description=__doc__)
    parser.add_argument("names", nargs="*", help="parts of workloads' names")
    parser.add_argument("-e", "--engine", action="append", choices=ENGINES[1:], help="the peers; default: both")
    options = parser.parse_args(arguments)
    others = options.engine or ENGINES[1:]
    titles = [f"{name} {part}" for name in others for part in ("score", "first", "later")]
    print("jsengine's speed, as times that of".ljust(36) + "".join(title.rjust(13) for title in titles))
    groups: dict[str, list[dict[str, list[float]]]] = {"JavaScript": [], "WebAssembly": []}
    for name, plan in plans().items():
        if options.names and not any(part in name for part in options.names):
            continue
        theirs = {engine: run(engine, plan) for engine in others}
        if isinstance(theirs[others[0]], str):
            continue
        ours = run("jsengine", plan)
        if isinstance(ours, str):
            print(f"{name.ljust(36)}failed: {ours.partition(chr(10))[0][:80]}")
            continue
        ratios = {
            engine: [math.nan] * len(ours)
            if isinstance(result, str)
            else [a / b for a, b in zip(ours, result, strict=True)]
            for engine, result in theirs.items()
        }
        print_row(name, ratios)
        groups["WebAssembly" if "wasm" in json.loads(plan.read_text())["tags"] else "JavaScript"].append(ratios)
    for title, rows in groups.items():
        if rows:
            columns = {engine: zip(*(row[engine] for row in rows), strict=True) for engine in others}
            means = {engine: [mean_of_known(column) for column in each] for engine, each in columns.items()}
            print_row(f"geometric mean of {len(rows)} {title}", means)


def mean_of_known(ratios: tuple[float, ...]) -> float:
    known = [ratio for ratio in ratios if not math.isnan(ratio)]
    return statistics.geometric_mean(known) if known else math.nan
