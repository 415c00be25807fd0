"""Runs a generated program in the interpreter, then in each other mode and in Node, which must all agree with it."""

import functools
import itertools
import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from unittest.mock import patch

import jsengine
from tests.bytecode.programs import random_program
from tests.jit.programs.generator import Generator, KernelGenerator
from tests.modes import ALL_MODES, MODES, Mode, recording_if_asked

STYLES: dict[str, Callable[[int], str]] = {
    "functions": lambda seed: Generator(seed).program(),
    "kernels": lambda seed: KernelGenerator(seed).program(),
    "scopes": random_program,
}
# The styles of successive seeds.
ROTATION = ("functions", "functions", "kernels", "functions", "functions", "scopes", "functions")
RIVALS = {name: mode for name, mode in ALL_MODES.items() if name not in ("interpreter", "default")}
RIVALS |= {
    f"{first}+{second}": Mode(True, ALL_MODES[first].environment | ALL_MODES[second].environment)
    for first, second in [
        ("eager-jit", "gc-stress"),
        ("eager-baseline", "gc-stress"),
        ("eager-baseline", "eager-quick"),
        ("eager-llvm", "forced-deopt"),
    ]
}
# Unless it is asked for, a mixture of modes or a single back end is tried on one seed in so many.
MIXTURE_PERIOD = 4
# Likewise the profiler.
RECORDING_PERIOD = 5
NODE = "node"
TIME_LIMIT = 100
READ_TRACE = "JSON.stringify(trace)"
# Node's own optimizer is left out, since it has faults too. The other option is for ArrayBuffer.prototype.transfer.
NODE_OPTIONS = ["--no-opt", "--harmony-rab-gsab-transfer"]
NODE_SERVER = f"""
const vm = require("vm");
require("readline").createInterface({{ input: process.stdin }}).on("line", (line) => {{
  const context = vm.createContext({{}}, {{ microtaskMode: "afterEvaluate" }});
  try {{
    vm.runInContext(JSON.parse(line), context, {{ timeout: {TIME_LIMIT * 1000} }});
    console.log(vm.runInContext("{READ_TRACE}", context));
  }} catch (error) {{
    console.log(JSON.stringify([String(error)]));
  }}
}});
process.on("unhandledRejection", () => {{}});
"""


def program_of(seed: int, style: str | None = None) -> str:
    return STYLES[style or ROTATION[seed % len(ROTATION)]](seed)


def trace_in(mode: Mode, program: str) -> list[str]:
    """It ends with whatever was reported on the side: rejections that nothing handled, and failures of the compiler."""
    reports: list[str] = []
    with (
        mode.active(),
        patch.object(sys, "unraisablehook", lambda failure: reports.append(repr(failure.exc_value))),
        jsengine.Context(jit=mode.jit, time_limit=TIME_LIMIT, console=lambda level, text: reports.append(text)) as js,
        recording_if_asked(js, len(program) % RECORDING_PERIOD == 0),
    ):
        js.eval(program)
        return json.loads(js.eval(READ_TRACE)) + reports


@functools.cache
def node_process() -> subprocess.Popen[str]:
    """It ends when this process does, as its input closes."""
    known = subprocess.run([NODE, "--v8-options"], capture_output=True, text=True, check=True).stdout
    command = [NODE, *(option for option in NODE_OPTIONS if option.replace("--no-", "--") in known), "-e", NODE_SERVER]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def trace_in_node(program: str) -> list[str]:
    node = node_process()
    print(json.dumps(program), file=node.stdin, flush=True)
    return json.loads(node.stdout.readline())


def portable(trace: list[str]) -> list[str]:
    return [line for line in trace if not line.startswith("#")]


def difference(rival: str, program: str, expected: list[str]) -> str | None:
    if rival == NODE:
        actual, expected = portable(trace_in_node(program)), portable(expected)
    else:
        actual = trace_in(RIVALS[rival], program)
    for number, (ours, theirs) in enumerate(itertools.zip_longest(expected, actual)):
        if ours != theirs:
            return f"at line {number} the interpreter has\n  {ours!a:.600}\nbut {rival} has\n  {theirs!a:.600}"
    return None


def available_rivals() -> list[str]:
    return [*RIVALS, NODE] if shutil.which(NODE) else list(RIVALS)


@dataclass(frozen=True)
class Comparison:
    seed: int
    style: str | None
    rivals: tuple[str, ...]

    def run(self) -> str | None:
        program = program_of(self.seed, self.style)
        try:
            expected = trace_in(MODES["interpreter"], program)
            return next(filter(None, (difference(rival, program, expected) for rival in self.rivals)), None)
        except jsengine.Error as error:
            return repr(error)


def cases(seeds: Iterable[int], style: str | None = None, rivals: list[str] | None = None) -> Iterator[Comparison]:
    for seed in seeds:
        usual = [rival for rival in available_rivals() if rival in (*MODES, NODE) or seed % MIXTURE_PERIOD == 0]
        yield Comparison(seed, style, tuple(rivals or usual))
