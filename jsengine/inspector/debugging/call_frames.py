"""The frames of a paused script: their places, scopes and variables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from jsengine.api.primitives import call_opaquely
from jsengine.api.values.handles import Handle
from jsengine.inspector.debugging.activations import Activation, is_same_value
from jsengine.inspector.debugging.model import StaticScope, Variable
from jsengine.inspector.debugging.outlines import Outline, Stop
from jsengine.inspector.debugging.scripts import Script
from jsengine.inspector.debugging.targets import Target


@dataclass
class ScopeView:
    """Each variable comes with the depth of its scope."""

    type: str
    variables: dict[str, tuple[Variable, int]] = field(default_factory=dict)
    object: Handle | None = None


class CallFrame:
    def __init__(self, target: Target, script: Script, activation: Activation, stop: Stop | None) -> None:
        self.script, self.activation, self.stop = script, activation, stop
        self.function = activation.function
        self.position = stop.position if stop else self.function.position_at(activation.offset)
        self._target = target

    @cached_property
    def outline(self) -> Outline | None:
        return self._target.outline_of(self.function)

    @property
    def identity(self) -> tuple[str, int]:
        return self.activation.identity(self.outline.listing.coroutine_register if self.outline else 0)

    def will_catch(self) -> bool:
        return self.outline is not None and self.outline.is_within("caught", self.activation.offset)

    def for_stack_trace(self) -> dict[str, object]:
        return {"functionName": self.function.name, "url": self.script.url, **self.script.location(self.position)}

    # Variables

    def _static_scopes(self) -> Iterator[StaticScope]:
        scope: StaticScope | None = self.stop.scope if self.stop else None
        if scope is None and self.outline is not None:
            scope = self.outline.scope_at(self.activation.offset)
        while scope is not None:
            yield scope
            scope = scope.parent

    def read(self, variable: Variable, depth: int) -> Handle | None:
        is_returning = self.stop is not None and self.stop.kind == "return"
        position = self.position - is_returning
        return self.activation.read(variable, depth) if position >= variable.ready_at else None

    @cached_property
    def scopes(self) -> list[ScopeView]:
        """Without the two that are global."""
        views: list[ScopeView] = []
        for scope in self._static_scopes():
            if scope.object_slot >= 0:
                holder = self.read(Variable("", "slot", scope.object_slot, True, 0), scope.depth)
                views += [ScopeView("with", object=holder)] if holder is not None else []
            elif scope.variables or scope.type == "local":
                # Parameters with defaults have a scope of their own.
                if not (views and views[-1].type == scope.type == "local"):
                    views.append(ScopeView(scope.type))
                own = {variable.name: (variable, scope.depth) for variable in scope.variables}
                views[-1].variables = own | views[-1].variables
        return views

    def this(self) -> Handle | None:
        is_arrow = self.outline is not None and self.outline.listing.is_arrow
        for scope in self._static_scopes():
            if scope.this is not None and (is_arrow or scope.type == "local"):
                return self.read(scope.this, scope.depth) or (None if is_arrow else self.activation.this)
        return None if is_arrow else self.activation.this

    def hold(self, helpers: Any, variables: dict[str, tuple[Variable, int]], is_for_evaluation: bool) -> Handle:
        """A copy of them, as an object."""
        values = [self.read(*place) for place in variables.values()]
        states = [
            "unset" if value is None else "constant" if variable.is_constant else "variable"
            for value, (variable, _) in zip(values, variables.values(), strict=True)
        ]
        return call_opaquely(helpers.holdVariables, list(variables), values, states, is_for_evaluation)

    def evaluate(self, helpers: Any, text: str) -> Handle:
        """Variables in slots are used where they are. Those in registers are copied, and written back if changed."""
        visible = {name: place for view in reversed(self.scopes) for name, place in view.variables.items()}
        before = {name: self.read(*place) for name, place in visible.items()}
        copied = {name: place for name, place in visible.items() if place[0].location == "register" or not before[name]}
        holder = self.hold(helpers, copied, True)
        scope = next((each for each in self._static_scopes() if each.depth <= self.activation.depth), None)
        is_strict = self.outline is not None and self.outline.listing.is_strict
        evaluator = self.activation.evaluator(scope.info if scope else 0, scope.depth if scope else 0, is_strict)
        this = self.this() or call_opaquely(helpers.fromJSON, None)
        try:
            return call_opaquely(helpers.call, evaluator, this, holder, text, this)
        finally:
            for name, place in copied.items():
                if (old := before[name]) and not is_same_value(old, new := call_opaquely(helpers.read, holder, name)):
                    self.activation.write(*place, new)


def visible_frames(target: Target, activations: list[Activation], stop: Stop | None = None) -> list[CallFrame]:
    """`stop` is where the first is."""
    scripts = [target.script_of(activation.function) for activation in activations]
    return [
        CallFrame(target, script, activation, None if index else stop)
        for index, (script, activation) in enumerate(zip(scripts, activations, strict=True))
        if script is not None
    ]
