"""Shrinks a program for as long as a rival still disagrees with the interpreter about it, or crashes on it."""

import re
from collections.abc import Iterator
from functools import partial

import jsengine
from tests.jit.programs.comparison import difference, trace_in
from tests.modes import MODES
from tests.workers import run_in_workers

PATIENCE_SECONDS = 20
BRACKET = re.compile(r"[][(){}]")


def disagrees(rival: str, program: str) -> bool:
    reports: list[str] = []
    try:
        # A cut may make a loop endless, or leave a rejection unhandled.
        with jsengine.Context(
            jit=False, time_limit=1, memory_limit=64 << 20, console=lambda level, text: reports.append(text)
        ) as js:
            js.eval(program)
        expected = trace_in(MODES["interpreter"], program)
    except jsengine.Error:
        return False
    return not reports and difference(rival, program, expected) is not None


def groups(program: str) -> dict[int, int]:
    """Where each bracket that opens is closed."""
    ends, opened = {}, []
    for bracket in BRACKET.finditer(program):
        if bracket[0] in "([{":
            opened.append(bracket.start())
        elif opened:
            ends[opened.pop()] = bracket.end()
    return ends


def cuts(program: str) -> Iterator[tuple[int, int, str]]:
    """Spans and what may replace them, from the end back: first whole statements, then what is in parentheses."""
    ends = groups(program)
    for line in reversed(list(re.finditer(r"^.+\n", program, re.M))):
        end = line.start()
        while end < len(program) and program[end] != "\n":
            end = ends.get(end, end + 1)
        yield line.start(), end + 1, ""
    for start, end in sorted(ends.items(), reverse=True):
        if program[start] == "(" and end - start > len("(a, b)") and start > program.find("function f"):
            yield start, end, "(1)"


def reduce(rival: str, program: str) -> str:
    """One worker tries cuts until one keeps the disagreement, and the next worker goes on from there."""
    tried = 0
    while True:
        remaining = list(cuts(program))[tried:]
        candidates = (program[:start] + text + program[end:] for start, end, text in remaining)
        results = run_in_workers(partial(disagrees, rival), candidates, 1, PATIENCE_SECONDS)
        success = next(((index, smaller) for index, (smaller, differs) in enumerate(results) if differs), None)
        if success is None:
            return program
        tried, program = tried + success[0], success[1]
