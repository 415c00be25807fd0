"""WebAssembly beside V8 and wasmtime: `python -m benchmarks.wasm`. Each figure is from a fresh process.

mini-racer can be much slower than V8 is at its best, so the ratios are to Node where that is installed.
wasmtime runs no JavaScript, so it takes part only where a module is used without its package.
"""

import argparse
import base64
import json
import math
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks import workloads
from benchmarks.__main__ import format_cell, print_row
from benchmarks.engines import ENGINES, Engine, MiniRacer

WARM_UP_SECONDS, WARM_SECONDS = 8, 1
KERNEL_WARM_UP_SECONDS = 1
BLOCK_BYTES, BLOCKS = 16384, 64
KERNELS = {"md5": 0, "sha256": 256, "sha512": 512, "sha3": 256, "blake3": 0, "crc32": 0xEDB88320 - (1 << 32)}
# mini-racer lacks the web's globals. The packages that are measured need only this of them.
RANDOMNESS = "globalThis.crypto ??= { getRandomValues: (array) => array }"
STARTER = "var outcome; start(binary).then((text) => { outcome = text }, (error) => { outcome = error.stack }); 0"
KERNEL = f"""var kernel = new WebAssembly.Instance(new WebAssembly.Module(binary)).exports;
function run(variant) {{
  kernel.Hash_Init(variant);
  for (let block = 0; block < {BLOCKS}; block++) kernel.Hash_Update({BLOCK_BYTES});
}}"""


def with_binary(engine_name: str, binary: bytes) -> Engine:
    engine = ENGINES[engine_name]()
    engine.evaluate(f"{RANDOMNESS}; var binary = new Uint8Array({len(binary)})")
    if binary:
        # mini-racer gives a view in place of a buffer.
        buffer = engine.evaluate("binary.buffer")
        (buffer if isinstance(engine, MiniRacer) else memoryview(buffer))[:] = binary
    return engine


def started(name: str, engine_name: str) -> tuple[Engine, float]:
    scripts, binary = workloads.wasm_files(name)
    engine = with_binary(engine_name, binary)
    for script in scripts:
        engine.load(script)
    begun = time.perf_counter()
    engine.evaluate(STARTER)
    while not isinstance(outcome := engine.evaluate("outcome"), str):
        pass
    elapsed = time.perf_counter() - begun
    if workloads.digest(outcome) != workloads.WASM_EXPECTED[name][0]:
        sys.exit(f"wrong output: {outcome}")
    return engine, elapsed * 1e3


def in_node(scripts: list[str], binary: bytes, argument: int, seconds: list[float]) -> float:
    job = {"scripts": scripts, "binary": base64.b64encode(binary).decode(), "argument": argument, "seconds": seconds}
    command = ["node", str(Path(__file__).with_name("wasm_in_node.js"))]
    return float(subprocess.run(command, input=json.dumps(job).encode(), stdout=subprocess.PIPE, check=True).stdout)


def package_in_node(name: str, seconds: list[float]) -> float:
    scripts, binary = workloads.wasm_files(name)
    return in_node([script.read_text(encoding="utf-8") for script in scripts], binary, 1, seconds)


def first_result(name: str, engine_name: str) -> float:
    return package_in_node(name, []) if engine_name == "node" else started(name, engine_name)[1]


def fastest_call(run: Callable[[], object], warm_up: float) -> float:
    for duration in (warm_up, WARM_SECONDS):
        best, end = math.inf, time.perf_counter() + duration
        while (begun := time.perf_counter()) < end:
            run()
            best = min(best, time.perf_counter() - begun)
    return best * 1e3


def warm_call(name: str, engine_name: str) -> float:
    if engine_name == "node":
        return package_in_node(name, [WARM_UP_SECONDS, WARM_SECONDS])
    engine, _ = started(name, engine_name)
    run = engine.function("run")
    elapsed = fastest_call(lambda: run(1), WARM_UP_SECONDS)
    if workloads.digest(run(1)) != workloads.WASM_EXPECTED[name][1]:
        sys.exit("wrong output")
    return elapsed


def wasmtime_kernel(binary: bytes) -> Callable[[int], object]:
    import wasmtime

    store = wasmtime.Store()
    exports: Any = wasmtime.Instance(store, wasmtime.Module(store.engine, binary), []).exports(store)
    begin, update = exports["Hash_Init"], exports["Hash_Update"]
    arity = len(begin.type(store).params)

    def run(variant: int) -> None:
        begin(store, *[variant][:arity])
        for _ in range(BLOCKS):
            update(store, BLOCK_BYTES)

    return run


def kernel_call(name: str, engine_name: str) -> float:
    bundle = (workloads.PACKAGES / "hash-wasm" / "dist" / f"{name}.umd.min.js").read_text(encoding="utf-8")
    binary = base64.b64decode(re.findall(r'"(AGFzbQ[^"]+)"', bundle)[0])
    if engine_name == "node":
        return in_node([KERNEL], binary, KERNELS[name], [KERNEL_WARM_UP_SECONDS, WARM_SECONDS])
    if engine_name == "wasmtime":
        run = wasmtime_kernel(binary)
    else:
        engine = with_binary(engine_name, binary)
        engine.evaluate(KERNEL)
        run = engine.function("run")
    return fastest_call(lambda: run(KERNELS[name]), KERNEL_WARM_UP_SECONDS)


PACKAGES = ["sql", "hashes", "oniguruma"]
GROUPS = {
    "first": ("Bytes to first result, ms", PACKAGES, first_result),
    "warm": ("One warm call, ms", PACKAGES, warm_call),
    "kernel": ("Hashing 1 MiB, ms", list(KERNELS), kernel_call),
}


def measure(group: str, item: str, engine: str) -> float:
    if engine == "wasmtime" and group != "kernel":
        return math.nan
    command = [sys.executable, "-m", "benchmarks.wasm", "--one", group, item, engine]
    return float(subprocess.run(command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    found = {
        "node": shutil.which("node"),
        "mini-racer": find_spec(MiniRacer.package),
        "wasmtime": find_spec("wasmtime"),
    }
    peers = [name for name in found if found[name]]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.wasm", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"groups ({', '.join(GROUPS)}) and items in them; default: all")
    parser.add_argument("-e", "--engine", action="append", choices=["jsengine", "no-jit", *peers])
    parser.add_argument("-r", "--repeat", type=int, default=1, help="report the best of this many processes")
    parser.add_argument("--one", action="store_true", help="print the figure for GROUP ITEM ENGINE")
    options = parser.parse_intermixed_args()
    if options.one:
        print(GROUPS[options.names[0]][2](*options.names[1:]), flush=True)
        # An open mini-racer context would keep the process waiting for its thread.
        os._exit(0)
    engines = options.engine or ["jsengine", "no-jit", *peers]
    for group in [name for name in options.names if name in GROUPS] or GROUPS:
        title, items, _ = GROUPS[group]
        print_row(title, engines)
        for item in [item for item in items if item in options.names] or items:
            row = {engine: min(measure(group, item, engine) for _ in range(options.repeat)) for engine in engines}
            reference = row.get("node", row.get("mini-racer", math.nan))
            print_row(f"  {item}", [format_cell(each, reference / each) for each in row.values()])


if __name__ == "__main__":
    main()
