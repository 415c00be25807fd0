"""Runs one JetStream plan, as run_in_node.js does, in JetStream's folder."""

import json
import os
import sys
from pathlib import Path

import jsengine


def report(text: str) -> None:
    print(f"\n{text}", flush=True)
    os._exit(0)


def read_module(specifier: str, referrer: str | None) -> str:
    return Path(specifier).read_text(encoding="utf-8")


plan = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
js = jsengine.Context(module_loader=read_module, node=False, memory_limit=None)
js.expose(report)
js["resourceFiles"] = {name: Path(file).read_bytes() for name, file in plan["resources"].items()}
try:
    js.load(Path(__file__).with_name("prelude.js"))
    for source in plan["scripts"]:
        js.eval(source, filename="workload.js")
    js.run_until_idle()
except jsengine.Error as error:
    report(json.dumps({"error": str(error)}))
