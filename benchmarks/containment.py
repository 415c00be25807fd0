"""How promptly limits stop scripts, how long the collector pauses, and whether memory stays flat.

`python -m benchmarks.containment [GROUP] [TEXT ...]` runs each item whose name contains one of the texts in a fresh
process. It needs Linux for its figures of resident memory.
"""

import argparse
import asyncio
import contextlib
import json
import re
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import jsengine
from jsengine import inspector
from jsengine.api.testing.faults import longest_uninterrupted, time_interrupts
from tests.containment.contexts import NO_WASM
from tests.containment.library_runaways import LIBRARY_RUNAWAYS, start_and_wait
from tests.containment.runaways import MEMORY_LIMIT, RUNAWAYS, limited_context
from tests.workers import run_in_workers

TIME_LIMIT = 0.5
ALLOWED_LATENESS = 0.05
PATIENCE_SECONDS = 600
OPERAND_MEGABYTES = 24
MUTATORS = re.compile(r"(transfer\w*|resize|clear|splice|freeze|seal|preventExtensions|fill|sort|setProto\w*|proto__)$")
BUILTINS = Path(__file__).parents[1] / "tests" / "containment" / "builtins.js"
EMBEDDING_RUNAWAYS = Path(__file__).parents[1] / "tests" / "api" / "runaway.json"


def resident_megabytes(field: str = "VmRSS") -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def stop_runaway(source: str, time_limit: float, node: bool = False) -> str:
    """The longest processor time between two looks at the limits is how late the stop would be at worst."""
    # LLVM's own memory is not the script's, so it is loaded first.
    inspector.optimize(jsengine.Context().eval("function next(n) { return n + 1 } next(0); next"))
    js = limited_context(time_limit, node=node)
    js["identity"], js["apply"], js["fail"] = lambda value: value, lambda function: function(), lambda: 1 / 0
    js["later"] = partial(asyncio.sleep, 0)
    before, started = resident_megabytes(), time.monotonic()
    time_interrupts()
    try:
        start_and_wait(js, source) if node else js.call("eval", source)
        outcome = "returned"
    except (jsengine.Error, TypeError, RecursionError) as error:
        outcome = getattr(error, "name", type(error).__name__)
    gap, elapsed, growth = longest_uninterrupted(), time.monotonic() - started, resident_megabytes("VmHWM") - before
    contained = gap < ALLOWED_LATENESS and growth * 2**20 < 2 * MEMORY_LIMIT and js.eval("1 + 1") == 2
    verdict = "" if contained else "  OVER"
    return f"{outcome:17}{elapsed * 1e3:6.0f} ms, at most{gap * 1e3:5.0f} ms late,{growth:5.0f} MiB{verdict}"


LARGE_OPERANDS = [
    "'ab '.repeat(N / 3)",
    "'\\u0101\\u03a3'.repeat(N / 4)",
    "'1'.repeat(N)",
    "' '.repeat(N)",
    "(1n << BigInt(N * 4)) - 1n",
    "Array(N / 16).fill(1.5)",
    "Array.from({ length: N / 512 }, (_, i) => i).reduce((a, i) => ((a[(i * 7919 % 1e6) * 4e3] = i), a), [])",
    "Array.from({ length: N / 512 }, (_, i) => i).reduce((o, i) => ((o['k' + i] = i), o), {})",
    "new Uint8Array(N).fill(1, 1)",
    "new Float16Array(N / 2).fill(1, 1)",
    "new Float64Array(N / 8).map(Math.random)",
    "new ArrayBuffer(N, { maxByteLength: N * 2 })",
    "new Set(Array(N / 256).keys())",
    "new Map(Array(N / 256).entries())",
]
CALL_WITH_LARGE_OPERAND = """(name, form) => {
  const { callee, holder } = builtins.get(name), x = operand;
  const forms = [[x], [x, 2], [x, x, x], [x, "b", "c"], [x, () => 0],
    [holder, x], [holder, x, x], [{}, {}, x], [/b/g, x, x]];
  const [receiver, ...operands] = forms[form];
  try { form === 5 && "prototype" in callee ? new callee(x) : callee.apply(receiver, operands); } catch {}
}"""
FORM_COUNT = 9


def slowest_builtins(operand: str, megabytes: int) -> str:
    """Hands a large operand to every builtin, in several positions, and lists those that a limit would stop late."""
    js = limited_context(ALLOWED_LATENESS, megabytes * 8 << 20)
    js.eval(f"{NO_WASM}; {BUILTINS.read_text('utf-8')}", time_limit=None)
    call = js.eval(CALL_WITH_LARGE_OPERAND, time_limit=None)
    gaps: dict[str, float] = {}
    for name in list(js.eval("builtins.keys()")):
        for form in range(FORM_COUNT):
            if "operand" not in js:
                js.eval(f"N = {megabytes << 20}; operand = {operand}; 0", time_limit=None)
            time_interrupts()
            with contextlib.suppress(jsengine.Error):
                call(name, form)
            gaps[name] = max(gaps.get(name, 0), longest_uninterrupted())
            if MUTATORS.search(name) and js.eval("typeof operand") == "object" and gaps[name] > 1e-4:
                del js["operand"]
    worst = sorted(gaps, key=gaps.__getitem__, reverse=True)
    late = [name for name in worst if gaps[name] >= ALLOWED_LATENESS] or worst[:1]
    return "".join(f"\n    {gaps[name] * 1e3:6.0f} ms  {name}" for name in late)


def runaways(time_limit: float) -> dict[str, Callable[[], str]]:
    sources = {item["name"]: item["js"] for item in json.loads(EMBEDDING_RUNAWAYS.read_text("utf-8"))} | RUNAWAYS
    library = {name: partial(stop_runaway, source, time_limit, True) for name, source in LIBRARY_RUNAWAYS.items()}
    return {name: partial(stop_runaway, source, time_limit) for name, source in sources.items()} | library


STEADY_ALLOCATION = """
const tree = (depth) => (depth ? { left: tree(depth - 1), right: tree(depth - 1), label: "n" + depth } : null);
const forest = [];
function plant(count) { while (count--) forest.push(tree(7)); }
let turn = 0;
function work() { forest[(turn++ * 7919) % forest.length] = tree(7); for (let i = 0; i < 4; i++) tree(7); }
"""


def collector_pauses(live_megabytes: int = 500, collections: int = 3) -> str:
    """Each call allocates some 50 KB, of which a fifth replaces old data. One that collects is taken as one pause."""
    js = jsengine.Context(jit=False)
    js.eval(STEADY_ALLOCATION)
    while js.heap_stats()["old_bytes"] < live_megabytes * 1e6:
        js.call("plant", 100)
    work, pauses, stats = js["work"], [], js.heap_stats()
    last_collection = stats["full_collections"] + collections
    while stats["full_collections"] < last_collection:
        started = time.thread_time()
        work()
        spent, paused_before = time.thread_time() - started, stats["total_pause"]
        stats = js.heap_stats()
        if stats["total_pause"] > paused_before:
            pauses.append(min(spent, stats["total_pause"] - paused_before) * 1e3)
    percentile = statistics.quantiles(pauses, n=100)[98]
    return f"99% under {percentile:.1f} ms, longest {max(pauses):.1f} ms, of {len(pauses):,} pauses"


def two_threads(source: str) -> str:
    def job(_: int) -> None:
        js = jsengine.Context(jit=False)
        js["increment"] = lambda number: number + 1
        js.eval(source)

    seconds = []
    for threads in (1, 2):
        started = time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(job, range(2)))
        seconds.append(time.perf_counter() - started)
    return f"{seconds[0] / seconds[1]:.2f} times as fast as one after the other"


def resident_growth(action: Callable[[], object], count: int) -> str:
    readings = []
    for repeats in (count // 10, count):
        for _ in range(repeats):
            action()
        readings.append(resident_megabytes())
    return f"{readings[0]:.1f} MiB resident after warming up, {readings[1]:.1f} MiB after {count:,} more"


def many_contexts() -> str:
    return resident_growth(lambda: jsengine.Context().eval("JSON.stringify([...new Set('abc')])"), 10_000)


def many_calls() -> str:
    return resident_growth(jsengine.Context(jit=False).eval("() => ({ list: [1, 2, 3] })"), 1_000_000)


GROUPS: dict[str, Callable[[], dict[str, Callable[[], str]]]] = {
    "runaways": partial(runaways, TIME_LIMIT),
    "operands": lambda: {operand: partial(slowest_builtins, operand, OPERAND_MEGABYTES) for operand in LARGE_OPERANDS},
    "pauses": lambda: {"500 MB live": collector_pauses},
    "threads": lambda: {
        "two isolates": partial(two_threads, STEADY_ALLOCATION + "plant(100); for (let i = 0; i < 2e4; i++) work()"),
        "two that call host functions": partial(two_threads, "for (let i = 0; i < 1e7;) i = increment(i)"),
    },
    "memory": lambda: {"contexts": many_contexts, "calls": many_calls},
}
DEFAULT_GROUPS = [name for name in GROUPS if name != "operands"]


def measure(group: str, name: str) -> str:
    return GROUPS[group]()[name]()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.containment", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"groups ({', '.join(GROUPS)}; default: all but operands) and texts")
    names = parser.parse_args().names
    texts = [name for name in names if name not in GROUPS] or [""]
    for group in [name for name in names if name in GROUPS] or DEFAULT_GROUPS:
        print(group)
        for item in GROUPS[group]():
            if any(text in item for text in texts):
                [(_, result)] = run_in_workers(partial(measure, group), [item], 1, PATIENCE_SECONDS)
                print(f"  {item:36}{result}", flush=True)


if __name__ == "__main__":
    main()
