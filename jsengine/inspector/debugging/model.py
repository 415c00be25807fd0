"""What the debugger knows of compiled functions. Positions count UTF-16 units of the source, and offsets bytecode."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Location = Literal["register", "slot", "box"]
Role = Literal["statement", "debugger", "throw", "returning", "block", "clause", "arm", "folded", "caught", "return"]


class Variable(NamedTuple):
    """Before the position `ready_at`, its register holds whatever it was last used for."""

    name: str
    location: Location
    number: int
    is_constant: bool
    ready_at: int


@dataclass(eq=False)
class StaticScope:
    """`type` is the protocol's. Its slots are in the `depth`th scope of the chain at run time, from the outermost.

    `info` is the address of the ScopeInfo for code that is evaluated in it, and `object_slot` holds a `with` object.
    """

    type: str
    parent: StaticScope | None
    depth: int
    info: int
    object_slot: int
    variables: list[Variable]
    this: Variable | None


@dataclass(eq=False)
class Span:
    """A piece of source and its instructions. A debugger may stop before it, at `stop`, unless that is None.

    The spans that are the alternatives of one choice have the same `choice`, which is where that starts.
    """

    role: Role
    start: int
    end: int
    stop: int | None
    offset: int
    end_offset: int
    mirror: int
    scope: StaticScope
    choice: int | None = None
    # Set for the body of an `if` that has no `else`.
    is_only_choice: bool = False


class Instruction(NamedTuple):
    offset: int
    name: str
    target: int | None


@dataclass(eq=False)
class Listing:
    """One function as the generator describes it. Its jumps are not threaded.

    `scopes` has each offset at which another becomes current. `calls` gives the position of each call by its offset.
    `inner` has the start, end and template of each function in it that has not been compiled.
    """

    name: str = ""
    start: int = 0
    end: int = 0
    length: int = 0
    is_top_level: bool = False
    is_strict: bool = False
    is_arrow: bool = False
    coroutine_register: int = 0
    instructions: list[Instruction] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    scopes: list[tuple[int, StaticScope]] = field(default_factory=list)
    calls: dict[int, int] = field(default_factory=dict)
    inner: list[tuple[int, int, int]] = field(default_factory=list)


class Point(NamedTuple):
    """As in tracing.pxd."""

    offset: int
    start: int
    end: int
    mirror: int
    is_edge: bool
