"""Where a step ends. A call is told from others by its identity, which an `await` or a `yield` does not change."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from jsengine.inspector.debugging.call_frames import CallFrame
from jsengine.inspector.debugging.outlines import Stop

Identity = tuple[str, int]


@dataclass
class Step:
    """It ends in the call `identity`, or with none at the next stop of any."""

    identity: Identity | None = None
    height: int = 0
    enters_calls: bool = True
    runs_to_return: bool = False
    # The statement that it started in, unless it has come back from a call.
    statement: int | None = None
    # The keys of the functions that it may end in, unless it enters calls.
    functions: set[int] = field(default_factory=set)
    # The callers of a coroutine, which an exception may come out in.
    heirs: set[Identity] = field(default_factory=set)
    has_thrown: bool = False
    reason: str = "step"

    @property
    def is_in_coroutine(self) -> bool:
        return self.identity is not None and self.identity[0] == "coroutine"

    def ends_at(self, stop: Stop, frame: CallFrame, stack: Callable[[], list[CallFrame]]) -> bool:
        if self.identity is None:
            return True
        if frame.identity == self.identity:
            if self.runs_to_return:
                return False
            if stop.kind == "turn":
                return stop.statement == self.statement
            return stop.kind != "call" or self.statement is None
        if stop.kind == "turn":
            return False
        if not self.is_in_coroutine:
            return self.enters_calls or frame.activation.height < self.height
        if self.has_thrown and frame.identity in self.heirs:
            return True
        return self.enters_calls and self.is_under(stack())

    def is_under(self, frames: list[CallFrame]) -> bool:
        return any(frame.identity == self.identity for frame in frames)


def step_in_first(frames: list[CallFrame], enters_calls: bool, runs_to_return: bool, statement: int | None) -> Step:
    """`frames` are the running ones that a step may end in, and then those that await them."""
    return Step(
        frames[0].identity,
        frames[0].activation.height,
        enters_calls,
        runs_to_return,
        statement,
        {frame.function.key for frame in frames},
        {frame.identity for frame in frames[1:]},
    )


def plan_step(action: str, frames: list[CallFrame], top: CallFrame) -> Step | None:
    """`action` is "into", "over" or "out". `top` is where the script is, which need not be among `frames`."""
    is_leaving = top.stop is not None and top.stop.kind == "return"
    if frames and frames[0] is top and not is_leaving:
        statement = top.stop.statement if top.stop else top.position
        return step_in_first(frames, action == "into", action == "out", statement)
    if callers := [frame for frame in frames if frame is not top]:
        return step_in_first(callers, action == "into", False, None)
    return None if action == "out" else Step()
