"""python -m benchmarks.library [TEXT...]: the nanoseconds of each case whose name has a TEXT, beside Node 26's."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

import jsengine
from benchmarks import peers

CASES = Path(__file__).with_name("cases.js").resolve()
WARMING_UP = "for (let sum = 0, end = Date.now() + 1000; Date.now() < end; ) sum += Math.sqrt(sum);"
IN_NODE = """
const clock = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e3;
require(process.argv[1])(process.argv.slice(2), clock, () => false).then((rows) => console.log(JSON.stringify(rows)));
"""

elsewhere = 0.0


def is_compiling() -> bool:
    """Whether other threads have done much since the last call."""
    global elsewhere
    # The compiler needs the GIL.
    time.sleep(0.003)
    before, elsewhere = elsewhere, time.process_time() - time.thread_time()
    return elsewhere - before > 0.0002


texts = sys.argv[1:]
theirs = json.loads(subprocess.check_output([peers.program("node"), "-e", IN_NODE, CASES, *texts]))
with jsengine.Context(module_paths=[CASES.parent]) as context:
    context.eval(WARMING_UP)
    context["measure"] = context.require(CASES)
    ours = context.call("measure", texts, lambda: time.process_time() * 1e3, is_compiling)

print(f"{'ns for one':40}{'jsengine':>12}{'node':>12}{'our time / its':>16}")
ratios = []
for (name, our_time, our_result), (_, their_time, their_result) in zip(ours, theirs, strict=True):
    if our_result != their_result:
        sys.exit(f"The engines disagree on {name}: {our_result} and {their_result}")
    ratios.append(our_time / their_time)
    print(f"{name:40}{our_time:12,.0f}{their_time:12,.0f}{ratios[-1]:16.2f}")
print(f"{'geometric mean':64}{statistics.geometric_mean(ratios):16.2f}")
