"""Prints the nanoseconds of each use of Intl beside those of `node`, and the processor time of the first use."""

import subprocess
import sys
from pathlib import Path

from benchmarks import peers
from benchmarks.__main__ import print_row
from benchmarks.families.comparison import compare_with_node

FIRST_USES = {
    "Date": "new Date(0).getHours()",
    "number": "(1234.5).toLocaleString('de-DE')",
    "date": "new Date(0).toLocaleString('de-DE', {timeZone: 'Europe/Berlin'})",
    "collator": "'ä'.localeCompare('z', 'sv')",
}
IN_PYTHON = """import jsengine, sys, time
js = jsengine.Context()
js.eval("1")
started = time.process_time()
js.eval(sys.argv[1])
print((time.process_time() - started) * 1000)"""
IN_NODE = """const used = () => Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1000, started = used();
eval(process.argv[1]); const spent = used() - started; console.log(String(spent))"""

compare_with_node(Path(__file__).with_name("cases.js"), 200, sys.argv[1:])
print_row("ms for the first use", ["jsengine", "node"])
for name, source in FIRST_USES.items():
    commands = [sys.executable, "-c", IN_PYTHON, source], [peers.program("node"), "-e", IN_NODE, source]
    print_row(f"  {name}", [f"{min(float(subprocess.check_output(each)) for _ in range(3)):.2f}" for each in commands])
