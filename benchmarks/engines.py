"""One interface over jsengine and its peers. Each imports its package only when made, so that a job can time that."""

import json
import subprocess
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks import peers

PEER_STACK_SIZE = 4 * 1024 * 1024
# Each line in is a script and each line out its result, both as JSON.
NODE_SERVER = """{
  const { stdin, stdout } = process, { createInterface } = require("readline"), { runInThisContext } = require("vm");
  for (const name of ["process", "require", "module", "exports"]) delete globalThis[name];
  const answer = (line) => stdout.write(JSON.stringify(runInThisContext(JSON.parse(line)) ?? null) + "\\n");
  createInterface({ input: stdin }).on("line", answer);
}"""


class Unsupported(Exception):
    """The engine has no way to do what is being measured."""


class Engine:
    """A context. `evaluate` runs a script, and the other methods use the package's fastest public way."""

    package: str
    context: Any
    evaluate: Callable[[str], Any]

    def load(self, path: Path) -> None:
        self.evaluate(path.read_text(encoding="utf-8") + "\n;undefined")

    def function(self, name: str) -> Callable[..., Any]:
        """A global function, for primitive arguments and results."""
        return self.evaluate(name)

    def call_with_data(self, name: str, data: Any) -> Any:
        raise NotImplementedError

    def expose(self, name: str, function: Callable[..., Any]) -> None:
        raise Unsupported

    def run_jobs(self) -> None:
        """Runs the promise jobs, where a call does not do that by itself."""

    def close(self) -> None:
        self.context.close()


class JSEngine(Engine):
    package = "jsengine"

    def __init__(self, jit: bool = True, snapshot: Path | None = None) -> None:
        import jsengine

        self.context = jsengine.Context(jit=jit, snapshot=snapshot and jsengine.Snapshot.open(snapshot))
        self.evaluate = self.context.eval

    def load(self, path: Path) -> None:
        self.context.load(path)

    def call_with_data(self, name: str, data: Any) -> Any:
        return self.context.call(name, data)

    def expose(self, name: str, function: Callable[..., Any]) -> None:
        self.context.expose(function, name)


class QuickJS(Engine):
    package = "quickjs"

    def __init__(self) -> None:
        import quickjs

        self.context = quickjs.Context()
        self.context.set_max_stack_size(PEER_STACK_SIZE)
        self.evaluate = self.context.eval

    def call_with_data(self, name: str, data: Any) -> Any:
        return json.loads(self.function(name)(self.context.parse_json(json.dumps(data))).json())

    def expose(self, name: str, function: Callable[..., Any]) -> None:
        self.context.add_callable(name, function)

    def run_jobs(self) -> None:
        for _ in iter(self.context.execute_pending_job, False):
            pass

    def close(self) -> None:
        del self.evaluate, self.context


class MiniRacer(Engine):
    package = "py_mini_racer"

    def __init__(self) -> None:
        import py_mini_racer

        self.context = py_mini_racer.MiniRacer()
        self.evaluate = self.context.eval

    def call_with_data(self, name: str, data: Any) -> Any:
        return self.context.call(name, data)


class Node(Engine):
    """V8 with all its threads, behind a pipe. It is a yardstick for hot code only, and so runs only when named."""

    def __init__(self) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.context = subprocess.Popen([peers.program("node"), "-e", NODE_SERVER], encoding="utf-8", **pipes)
        self.evaluate = self._ask

    def _ask(self, source: str) -> Any:
        print(json.dumps(source), file=self.context.stdin, flush=True)
        return json.loads(self.context.stdout.readline())

    def function(self, name: str) -> Callable[..., Any]:
        return lambda *arguments: self._ask(f"{name}(...{json.dumps(arguments)})")

    def call_with_data(self, name: str, data: Any) -> Any:
        return self.function(name)(data)

    def close(self) -> None:
        self.context.communicate()


BASELINE = "quickjs-ng"
ENGINES: dict[str, Callable[[], Engine]] = {
    "jsengine": JSEngine,
    "no-jit": partial(JSEngine, jit=False),
    BASELINE: QuickJS,
    "mini-racer": MiniRacer,
    "node": Node,
}


def installed_engines() -> list[str]:
    packages = {BASELINE: QuickJS.package, "mini-racer": MiniRacer.package}
    return ["jsengine", "no-jit", *(name for name, package in packages.items() if find_spec(package))]
