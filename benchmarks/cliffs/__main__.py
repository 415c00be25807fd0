"""Prints the milliseconds of processor time for one run of each case in a fresh process, beside those of Node 26."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks import peers
from benchmarks.__main__ import print_row
from benchmarks.engines import JSEngine

FILES = [Path(__file__).parents[1] / "families" / "harness.js", Path(__file__).with_name("cases.js")]
SOURCE = "".join(path.read_text(encoding="utf-8") for path in FILES)
IN_PYTHON = """import jsengine, sys, time
js = jsengine.Context()
js.eval(sys.stdin.read())
started = time.process_time()
js.eval("repeatCase(1)")
print((time.process_time() - started) * 1000, js.eval("caseResult()"))"""
IN_NODE = """const used = () => Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1000;
vm.runInThisContext(fs.readFileSync(0, "utf8"));
const started = used();
repeatCase(1);
console.log(used() - started + " " + caseResult())"""

print_row("ms", ["jsengine", "node", "times as fast"])
for case in JSEngine().evaluate(SOURCE + "caseNames()").split("\n"):
    if sys.argv[1:] and not any(text in case for text in sys.argv[1:]):
        continue
    (ours, our_result), (theirs, their_result) = (
        subprocess.check_output(command, input=f"{SOURCE}prepareCase({json.dumps(case)})", text=True).split()
        for command in ([sys.executable, "-c", IN_PYTHON], [peers.program("node"), "-e", IN_NODE])
    )
    if our_result != their_result:
        sys.exit(f"The engines disagree on {case}")
    print_row(f"  {case}", [f"{float(ours):.0f}", f"{float(theirs):.0f}", f"{float(theirs) / float(ours):.1f}"])
