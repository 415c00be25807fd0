"""`python -m benchmarks.typescript check [PACKAGE...]`, `speed` and `cells`; `install` first for the first two."""

import argparse
import asyncio
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import jsengine
from benchmarks import peers
from benchmarks.typescript import (
    HERE,
    HOW_TO_GET,
    INSTALLED,
    PACKAGES,
    are_installed,
    entry_of,
    has_same_bytecode,
    is_lowered,
    sources_of,
    transpiled,
)
from jsengine.api.files import read_source
from jsengine.api.modules import source_module

# Sources leave these to their build.
GLOBALS = "globalThis.__DEV__ = false"
PEER_SPEED = """
const sources = JSON.parse(require("fs").readFileSync(0, "utf8"));
const strip = globalThis.Bun ? (text) => new Bun.Transpiler({ loader: "ts" }).transformSync(text)
  : require("module").stripTypeScriptTypes;
const before = process.cpuUsage();
for (const source of sources) try { strip(source); } catch {}
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 1e6);
"""


def install() -> int:
    npm = shutil.which("npm") or sys.exit("npm is not installed")
    INSTALLED.mkdir(parents=True, exist_ok=True)
    shutil.copy(HERE / "package.json", INSTALLED)
    flags = ["--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund"]
    subprocess.run([npm, "install", *flags], cwd=INSTALLED, check=True)
    files = "\n".join(str(source) for name in PACKAGES for source in sources_of(name))
    return subprocess.run(["node", HERE / "transpile.mjs"], input=files, text=True, cwd=INSTALLED).returncode


def job_in_node(name: str) -> str:
    jobs, published = json.dumps((HERE / "jobs.mjs").as_uri()), json.dumps(PACKAGES[name][1] or name)
    source = f"console.log(await (await import({jobs})).runJob({json.dumps(name)}, await import({published})))"
    command = [peers.program("node"), "--input-type=module", "-e", source]
    return subprocess.check_output(command, cwd=INSTALLED, encoding="utf-8").strip()


def check_package(name: str) -> bool:
    """A file must give the bytecode of what `tsc` makes of it, or if that has code of its own, the same exports."""
    js = jsengine.Context(module_paths=[INSTALLED, HERE])
    js.eval(GLOBALS)
    jobs = js.import_module(HERE / "jobs.mjs")
    is_job_right = jobs.runJob(name, js.import_module(entry_of(name))).result() == job_in_node(name)
    sources = sources_of(name)
    others = [source for source in sources if not has_same_bytecode(source)]
    same_exports, not_run, wrong = [], [], []
    for source in others:
        try:
            expected = jobs.shapeOf(js.import_module(transpiled(source)))
        except jsengine.JSError:
            # It needs a browser, or a package that is not installed.
            (not_run if is_lowered(source) else wrong).append(source)
        else:
            is_same = is_lowered(source) and jobs.shapeOf(js.import_module(source)) == expected
            (same_exports if is_same else wrong).append(source)
    counts = len(sources), len(sources) - len(others), len(same_exports), len(not_run), len(wrong)
    print(f"{name:22}{'right' if is_job_right else 'WRONG':>6}", *(f"{count:14}" for count in counts), flush=True)
    for source in wrong:
        print("   ", source)
    return is_job_right and not wrong


def check(names: list[str]) -> int:
    titles = "files", "same bytecode", "same exports", "only compiled", "wrong"
    print(f"{'':22}{'job':>6}", *(f"{title:>14}" for title in titles))
    return not all([check_package(name) for name in names or PACKAGES])


def least_cpu_seconds(action: Callable[[], object], rounds: int = 7) -> float:
    def measure() -> float:
        start = time.process_time()
        action()
        return time.process_time() - start

    return min(measure() for _ in range(rounds))


def compile_modules(texts: list[str], extension: str) -> None:
    with jsengine.Context() as js:
        for number, text in enumerate(texts):
            source_module(js, f"{number}.{extension}", text)


def speed() -> int:
    """Parsing whole files and compiling their top level, as an import does."""
    files = [source for name in PACKAGES for source in sources_of(name)]
    typed, plain = [*map(read_source, files)], [read_source(transpiled(source)) for source in files]
    for title, texts, extension in (
        ("JavaScript from tsc", plain, "js"),
        ("The same, read as TypeScript", plain, "ts"),
        ("The TypeScript sources", typed, "ts"),
    ):
        seconds, size = least_cpu_seconds(partial(compile_modules, texts, extension)), sum(map(len, texts)) / 1e6
        print(f"{title:30}{size:6.1f} MB {seconds * 1000:8.1f} ms {size / seconds:6.0f} MB/s")
    for name, program in peers.PROGRAMS.items():
        if program.exists():
            command = [program, "--no-warnings", "-e", PEER_SPEED]
            seconds = float(subprocess.check_output(command, input=json.dumps(typed), text=True))
            print(f"{name + ', only removing types':39} {seconds * 1000:8.1f} ms")
    return 0


def cells() -> int:
    """Each source is new to the context."""
    count = 5000
    for title, source, typescript in (
        ("An expression", "1 + N", False),
        ("A declaration made again", "const total = [1, 2, N].length; total", False),
        ("The same, in TypeScript", "const total: number = [1, 2, N].length; total", True),
        ("With await and output", "const row = await { id: N }; console.log('row', row.id); row", False),
    ):
        js, sources = jsengine.Context(), [source.replace("N", str(number)) for number in range(count)]

        def run() -> None:
            for each in sources:  # noqa: B023
                js.run_cell(each, typescript=typescript)  # noqa: B023

        async def run_in_loop() -> None:
            for each in sources:  # noqa: B023
                await js.run_cell_async(each, typescript=typescript)  # noqa: B023

        times = least_cpu_seconds(run, 3), least_cpu_seconds(lambda: asyncio.run(run_in_loop()), 3)
        print(f"{title:28}run_cell {times[0] / count * 1e6:5.1f} µs, run_cell_async {times[1] / count * 1e6:5.1f} µs")
    return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.typescript")
    parser.add_argument("command", choices=["install", "check", "speed", "cells"])
    parser.add_argument("packages", nargs="*", metavar="PACKAGE")
    options = parser.parse_args()
    if options.command in ("check", "speed") and not are_installed():
        sys.exit(HOW_TO_GET)
    commands = {"install": install, "check": partial(check, options.packages), "speed": speed, "cells": cells}
    sys.exit(commands[options.command]())
