"""Runs each job in a fresh process and checks its output. With --time, also compares whole processes with Node's."""

import argparse
import hashlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import time

from benchmarks import packages, peers
from benchmarks.packages import EXPECTED, HERE, INSTALLED, JOBS, SCRATCH

TIMEOUT_SECONDS = 300
# The engine is timed as it is installed, with its bytecode cached. Node is told what the engine's default is.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"},
    "PYTHONPATH": str(HERE.parents[1]),
    "PYTHONPYCACHEPREFIX": str(INSTALLED / "pycache"),
    "TZ": "UTC",
    "NODE_ENV": "production",
    "TMPDIR": str(SCRATCH),
}


class JobFailed(Exception):
    """Its process threw, crashed, hung or gave a wrong output."""


def install() -> int:
    npm = shutil.which("npm") or sys.exit("npm is not installed")
    INSTALLED.mkdir(parents=True, exist_ok=True)
    shutil.copy(HERE / "package.json", INSTALLED)
    flags = ["--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund"]
    return subprocess.call([npm, "install", *flags], cwd=INSTALLED)


def children_cpu_seconds() -> float:
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_job(program: list[str], name: str, origin: str, counts_cpu: bool = False) -> tuple[bytes, float]:
    """Its output and its seconds."""
    job = packages.installed_job(name)
    origins = [origin] if "(origin)" in job.read_text(encoding="utf-8") else []
    clock = children_cpu_seconds if counts_cpu else time.perf_counter
    start = clock()
    try:
        run = subprocess.run(
            [*program, str(INSTALLED), str(job), *origins],
            cwd=INSTALLED,
            env=ENVIRONMENT,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise JobFailed("timed out") from None
    if run.returncode != 0:
        raise JobFailed(f"exit code {run.returncode}\n{run.stderr.decode(errors='replace')[-900:]}")
    return run.stdout, clock() - start


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.packages", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="JOB", help="default: all")
    parser.add_argument("--install", action="store_true", help="install the packages with npm")
    parser.add_argument("--expect", action="store_true", help="write what Node gives to expected.json")
    parser.add_argument("--time", action="store_true", help="time whole processes beside Node's")
    parser.add_argument("--cpu", action="store_true", help="with --time: count processor time, for a busy machine")
    parser.add_argument("-r", "--repeat", type=int, default=3, help="with --time: the best of this many processes")
    options = parser.parse_args()
    if unknown := set(options.names).difference(JOBS):
        parser.error(f"no such job: {', '.join(sorted(unknown))}")
    return options


def main() -> int:
    options = parse_arguments()
    if options.install:
        return install()
    if not packages.are_installed():
        sys.exit(packages.HOW_TO_GET)
    engine, node = [sys.executable, str(HERE / "run_job.py")], [str(peers.PROGRAMS["node"]), str(HERE / "run_job.mjs")]
    shutil.rmtree(SCRATCH, ignore_errors=True)
    SCRATCH.mkdir()
    names, failed, ratios = options.names or JOBS, [], []
    with packages.echo_server() as origin:
        for name in names:
            try:
                output, _ = run_job(node if options.expect else engine, name, origin)
                digest = hashlib.sha256(output).hexdigest()
                if options.expect:
                    EXPECTED[name] = digest
                    print(f"{name}: {output[:200].decode(errors='replace')!r}", flush=True)
                elif digest != EXPECTED[name]:
                    raise JobFailed(f"wrong output\n{output[:900].decode(errors='replace')}")
                if options.time:
                    ours, theirs = (
                        min(run_job(program, name, origin, options.cpu)[1] for _ in range(options.repeat))
                        for program in (engine, node)
                    )
                    ratios.append(theirs / ours)
                    print(f"{name:24}{ours * 1e3:8.0f} ms   Node{theirs * 1e3:8.0f} ms {ratios[-1]:8.2f}x", flush=True)
            except JobFailed as failure:
                failed.append(name)
                print(f"FAILED {name}: {failure}", flush=True)
    if options.expect:
        (HERE / "expected.json").write_text(json.dumps(EXPECTED, indent=1, sort_keys=True) + "\n", encoding="utf-8")
    if ratios:
        print(
            f"{statistics.geometric_mean(ratios):.2f}x as fast as Node by geometric mean; at least {min(ratios):.2f}x"
        )
    print(f"{len(names) - len(failed)} of {len(names)} jobs are right", *failed)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
