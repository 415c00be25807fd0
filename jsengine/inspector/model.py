"""What the inspector copies out of a heap. None of it refers to the isolate, so it outlives the context."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

CacheState = Literal["uninitialized", "monomorphic", "polymorphic", "megamorphic"]
SiteKind = Literal["load", "store", "call", "element", "operator"]


@dataclass(frozen=True, eq=False)
class SourceFile:
    filename: str
    text: str = field(repr=False)

    @property
    def name(self) -> str:
        return os.path.basename(self.filename) or self.filename

    @cached_property
    def _line_starts(self) -> list[int]:
        lengths = (len(line.encode("utf-16-le", "surrogatepass")) // 2 + 1 for line in self.text.split("\n"))
        return list(accumulate(lengths, initial=0))

    def place_at(self, line: int, column: int) -> "Place":
        return Place(self, self._line_starts[min(line, len(self._line_starts)) - 1] + column - 1, line, column)


class Place(NamedTuple):
    """`position` and `column` count UTF-16 units. Lines and columns start at 1."""

    source: SourceFile
    position: int
    line: int
    column: int


@dataclass(frozen=True, eq=False)
class ScriptFunction:
    """A function of the source, whatever its closures. `end` is the position after its text."""

    name: str
    start: Place
    end: int


class Property(NamedTuple):
    """`offset` is in bytes: from the object's start if `inline`, and otherwise into its overflow slots."""

    name: str
    offset: int
    inline: bool
    attributes: tuple[str, ...]


class Transition(NamedTuple):
    """A step, which is a property's name or a note in parentheses, and the id of the shape that it leads to."""

    step: str
    id: int


@dataclass(frozen=True, repr=False)
class Shape:
    """A hidden class. Two are equal if they are the same one.

    `prototype` tells prototypes apart, and is 0 for none. A dictionary belongs to one object and has no transitions.
    `elements` describes the object that was asked about, and is no part of the shape's identity.
    """

    id: int
    constructor: str = field(compare=False)
    prototype: int = field(compare=False)
    properties: tuple[Property, ...] = field(compare=False)
    transitions: tuple[Transition, ...] = field(compare=False)
    inline_capacity: int = field(compare=False)
    is_dictionary: bool = field(compare=False)
    elements: str = field(default="none", compare=False)

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.properties)

    def summary(self, most_keys: int = 6) -> str:
        """Such as `Point {x, y}`."""
        keys = ", ".join(self.keys[:most_keys]) + (", …" if len(self.properties) > most_keys else "")
        return f"{{{keys}}}" if self.constructor == "Object" else f"{self.constructor} {{{keys}}}"

    def __repr__(self) -> str:
        return f"<Shape {self.summary()}>"

    def __str__(self) -> str:
        steps = "none, it is a dictionary" if self.is_dictionary else " -> ".join(step for step, _ in self.transitions)
        lines = [f"shape {self.id:#x} of {self.constructor}", f"  transitions: {steps}", f"  elements: {self.elements}"]
        for name, offset, inline, attributes in self.properties:
            lines.append(
                f"  {name}: {'inline' if inline else 'overflow'} +{offset}, {' '.join(attributes)}".rstrip(", ")
            )
        return "\n".join(lines)


@dataclass(frozen=True, eq=False)
class Site:
    """The feedback of one instruction.

    Loads, stores and calls have a `state`, and the others `types`. `name` is the property, the one callee or the
    operator. A megamorphic site keeps only its first shape; the others come from the isolate's shared cache, which
    forgets some, and holds those that other megamorphic sites met under the same name.
    """

    function: ScriptFunction
    place: Place
    offset: int
    kind: SiteKind
    name: str
    state: CacheState | None = None
    shapes: tuple[Shape, ...] = ()
    types: tuple[str, ...] = ()

    def as_dict(self) -> dict[str, object]:
        position = {"line": self.place.line, "column": self.place.column, "offset": self.offset}
        seen = {"state": self.state, "shapes": list(self.shapes), "types": list(self.types)}
        return {**position, "kind": self.kind, "name": self.name, **seen}
