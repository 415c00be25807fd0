"""All that a recording gathered. Times are seconds since it started."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from jsengine.inspector.model import Place, ScriptFunction, Shape, Site

Activity = Literal["interpreted", "optimized", "collector", "python", "engine", "idle", "omitted"]

# Where Chrome's tools have a name for the same thing, it is theirs.
ACTIVITY_NAMES = {
    "collector": "(garbage collector)",
    "python": "(Python)",
    "engine": "(program)",
    "idle": "(idle)",
    "omitted": "(outer frames)",
}


class StackNode(NamedTuple):
    """A node of the call tree, after its parent. The first is the root."""

    parent: int
    activity: Activity
    function: ScriptFunction | None

    @property
    def name(self) -> str:
        return self.function.name if self.function else ACTIVITY_NAMES[self.activity]


class Sample(NamedTuple):
    node: int
    seconds: float
    heap_bytes: int


class Collection(NamedTuple):
    """A pause. A step is one of marking or sweeping, and the one that ends the marking is the full collection."""

    time: float
    kind: Literal["young", "step", "full"]
    pause: float
    heap_bytes: int


class TierUp(NamedTuple):
    time: float
    function: ScriptFunction
    place: Place
    is_loop: bool
    is_thorough: bool
    compile_seconds: float


@dataclass
class Deoptimization:
    """One exit of the code of `compiled`, first taken at `time`. `function` differs if it was inlined there."""

    time: float
    compiled: ScriptFunction
    function: ScriptFunction
    place: Place
    reason: str
    count: int


@dataclass
class Trace:
    nodes: list[StackNode]
    samples: list[Sample]
    collections: list[Collection]
    is_truncated: bool
    tier_ups: list[TierUp] = field(default_factory=list)
    deoptimizations: list[Deoptimization] = field(default_factory=list)
    # The rest are as they were at the end: the loads and stores with several shapes, the shapes that those saw or that
    # scripts made, where each was made by its id, and the functions that had machine code for their entry.
    sites: list[Site] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    origins: dict[int, Place] = field(default_factory=dict)
    optimized: set[ScriptFunction] = field(default_factory=set)


class CallTree:
    """A trace's nodes with the tiers of each function merged. `merged` has the new number of each old node."""

    def __init__(self, trace: Trace) -> None:
        self.nodes = trace.nodes[:1]
        self.merged = [0]
        numbers: dict[tuple[int, object], int] = {}
        for node in trace.nodes[1:]:
            parent = self.merged[node.parent]
            number = numbers.setdefault((parent, node.function or node.activity), len(self.nodes))
            if number == len(self.nodes):
                self.nodes.append(node._replace(parent=parent))
            self.merged.append(number)
