"""Cuts each of programs.js short at every poll, charge of memory and depth of stack. It must then run as before."""

import functools
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import jsengine
from jsengine.api.faults import evaluate_faultily, fault_struck, scratch_bytes
from tests.modes import MODES

PROGRAMS = Path(__file__).with_name("programs.js").read_text(encoding="utf-8")
# How each allowance runs out, and its smallest step.
FAULTS = {"polls": (jsengine.Terminated, 1), "charges": (jsengine.MemoryLimitError, 1), "stack": (jsengine.JSError, 16)}
STRIDES = {"interpreter": 1, "gc-stress": 23}
SMALL_STACK = 256 << 10


def new_context(mode: str = "interpreter") -> jsengine.Context:
    with MODES[mode].active():
        js = jsengine.Context(jit=False, console=lambda level, text: None)
    js.eval(PROGRAMS)
    return js


def outcome_of(js: jsengine.Context, program: str) -> str:
    js.eval(f"run({program!r})")
    return js["outcome"]


@functools.cache
def expected_outcome(program: str) -> str:
    with new_context() as js:
        outcome = outcome_of(js, program)
    assert outcome is not None
    return outcome


def damage(js: jsengine.Context, program: str) -> str | None:
    if leaked := scratch_bytes(js):
        return f"{leaked} bytes are still charged"
    try:
        outcome = outcome_of(js, program)
    except jsengine.Error as error:
        outcome = repr(error)
    return None if outcome == expected_outcome(program) else f"the next run gives {outcome!r:.200}"


@dataclass(frozen=True)
class Injections:
    program: str
    fault: str
    mode: str
    first: int
    stride: int

    def run(self) -> str | None:
        error_class, step = FAULTS[self.fault]
        allowance = self.first * step
        while True:
            with new_context(self.mode) as js:
                try:
                    evaluate_faultily(js, f"run({self.program!r})", self.fault, allowance)
                except jsengine.Error as error:
                    if not isinstance(error, error_class) or getattr(error, "name", "RangeError") != "RangeError":
                        return f"with {allowance}, {error!r:.200}"
                else:
                    if fault_struck() and self.fault != "stack":
                        return f"with {allowance}, the stop was lost"
                if not fault_struck():
                    return None
                if found := damage(js, self.program):
                    return f"after {allowance}, {found}"
            allowance += self.stride * step


@dataclass(frozen=True)
class Brink:
    """Uses up a real stack, which shows whether the margin below the bound is enough."""

    program: str
    stack_size: int

    def run(self) -> str | None:
        threading.stack_size(self.stack_size)
        with ThreadPoolExecutor(1) as thread, new_context() as js:
            if thread.submit(js.call, "runAtTheBrink", self.program).result() == 0:
                return "the stack never overflowed"
            return damage(js, self.program)


def program_names() -> list[str]:
    with new_context() as js:
        return list(js.eval("Object.keys(programs)"))


def cases(seed: int, thinning: int = 1) -> Iterator[Injections | Brink]:
    """With `thinning`, only one in so many of the places to fail is tried. Charges are few, and all tried."""
    for program in program_names():
        for fault in FAULTS:
            for mode, stride in STRIDES.items():
                stride = 1 if (fault, mode) == ("charges", "interpreter") else stride * thinning
                yield Injections(program, fault, mode, seed % stride, stride)
        yield Brink(program, SMALL_STACK + seed % 16 * 4096)
