"""Cuts each of programs.js short at every poll, charge of memory and depth of stack. It must then run as before."""

import functools
import itertools
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import jsengine
from jsengine.api.context import MIN_MEMORY_LIMIT
from jsengine.api.testing.faults import evaluate_faultily, fault_struck
from tests.containment.contexts import context_in, ignore, leak_in, script, wasm_definition
from tests.modes import MODES
from tests.workers import show_progress

# How each allowance runs out, and its smallest step.
FAULTS = {"polls": (jsengine.Terminated, 1), "charges": (jsengine.MemoryLimitError, 1), "stack": (jsengine.JSError, 16)}
# A context is new, or a copy of a "snapshot". In "eager-jit" the fault comes while code is compiled, which is slow;
# "optimized" is one context throughout, whose code was compiled beforehand.
STRIDES = {"interpreter": 1, "gc-stress": 23, "snapshot": 3, "eager-baseline": 3, "eager-jit": 101, "optimized": 1}
WARMING_RUNS = 3
SMALL_STACK = 256 << 10
TIGHT_STEP = 4096


@functools.cache
def snapshot() -> jsengine.Snapshot:
    return jsengine.Snapshot(wasm_definition(), script("programs.js"))


def new_context(mode: str = "interpreter") -> jsengine.Context:
    if mode == "snapshot":
        return jsengine.Context(snapshot=snapshot(), jit=False, console=ignore)
    js = context_in(MODES[mode])
    # From the text, so that functions are compiled as they are first called.
    js.eval(script("programs.js").source)
    return js


def contexts(mode: str, program: str) -> Iterator[jsengine.Context]:
    while mode != "optimized":
        with new_context(mode) as js:
            yield js
    with new_context("eager-jit") as js:
        for _ in range(WARMING_RUNS):
            outcome_of(js, program)
        yield from itertools.repeat(js)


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
        allowances = itertools.count(self.first * step, self.stride * step)
        for allowance, js in zip(allowances, contexts(self.mode, self.program), strict=False):
            show_progress()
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
            if found := damage(js, self.program) or leak_in(js):
                return f"after {allowance}, {found}"


@dataclass(frozen=True)
class Brink:
    """Uses up a real stack, which shows whether the margin below the bound is enough."""

    program: str
    stack_size: int
    mode: str

    def run(self) -> str | None:
        threading.stack_size(self.stack_size)
        with ThreadPoolExecutor(1) as thread, new_context(self.mode) as js:
            if thread.submit(js.call, "runAtTheBrink", self.program).result() == 0:
                return "the stack never overflowed"
            return damage(js, self.program) or leak_in(js)


@dataclass(frozen=True)
class TightCopies:
    """Starts from a snapshot under every memory limit, from one that is too low for it up to one that is ample."""

    offset: int

    def run(self) -> str | None:
        for limit in itertools.count(MIN_MEMORY_LIMIT + self.offset, TIGHT_STEP):
            try:
                with jsengine.Context(snapshot=snapshot(), jit=False, memory_limit=limit) as js:
                    return leak_in(js) if outcome_of(js, "json") == expected_outcome("json") else f"{limit} misleads it"
            except jsengine.MemoryLimitError:
                continue


def program_names() -> list[str]:
    with new_context() as js:
        return list(js.eval("Object.keys(programs)"))


def cases(seed: int, thinning: int = 1) -> Iterator[Injections | Brink | TightCopies]:
    """With `thinning`, only one in so many of the places to fail is tried. Charges are few, and all tried."""
    for program in program_names():
        for fault in FAULTS:
            for mode, stride in STRIDES.items():
                stride = 1 if (fault, mode) == ("charges", "interpreter") else stride * thinning
                yield Injections(program, fault, mode, seed % stride, stride)
        for mode in "interpreter", "eager-jit":
            yield Brink(program, SMALL_STACK + seed % 16 * 4096, mode)
    yield TightCopies(seed * 8 % TIGHT_STEP)
