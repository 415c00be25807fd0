"""What the debugger costs: a library's warm call in each state, as times what it takes with no server.

`python -m benchmarks.debugging [LIBRARY...]`. The states take turns in one process, so that noise falls on them alike.
"""

import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import jsengine
from benchmarks import workloads
from jsengine import inspector
from tests.inspector.debugging.client import Client

STATES = ("no server", "no client", "attached", "on exceptions", "coverage")
WARM_UP_SECONDS, ROUNDS, CALLS = 1.0, 15, 5


@contextmanager
def loaded(name: str, state: str) -> Iterator[jsengine.Context]:
    with jsengine.Context() as js, ExitStack() as stack:
        for path in workloads.library_files(name):
            js.load(path)
        if state == "coverage":
            stack.enter_context(inspector.coverage(js))
        elif state != "no server":
            server = stack.enter_context(inspector.serve(js, 0))
        if state in ("attached", "on exceptions"):
            client = stack.enter_context(Client(server.url))
            client("Debugger.enable")
            client("Debugger.setPauseOnExceptions", state="none" if state == "attached" else "uncaught")
        yield js


def seconds_of_calls(js: jsengine.Context) -> float:
    started = time.perf_counter()
    for seed in range(1, CALLS + 1):
        js.call("run", seed)
    return time.perf_counter() - started


def ratios_for(name: str) -> list[float]:
    with ExitStack() as stack:
        contexts = [stack.enter_context(loaded(name, state)) for state in STATES]
        for js in contexts:
            end = time.perf_counter() + WARM_UP_SECONDS
            while time.perf_counter() < end:
                seconds_of_calls(js)
        rounds = [[seconds_of_calls(js) for js in contexts] for _ in range(ROUNDS)]
    times = [statistics.median(column) for column in zip(*rounds, strict=True)]
    return [each / times[0] for each in times[1:]]


def main() -> None:
    print("".ljust(16) + "".join(state.rjust(15) for state in STATES[1:]))
    rows = {name: ratios_for(name) for name in sys.argv[1:] or ("acorn", "katex", "lodash", "marked", "pako", "terser")}
    rows["geometric mean"] = [statistics.geometric_mean(column) for column in zip(*rows.values(), strict=True)]
    for name, ratios in rows.items():
        print(name.ljust(16) + "".join(f"{ratio:15.2f}" for ratio in ratios))


if __name__ == "__main__":
    main()
