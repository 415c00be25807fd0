"""The protocol's commands as methods. Their parameters are named as in Python, and checked against their annotations.

https://chromedevtools.github.io/devtools-protocol/v8/
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from functools import cache
from types import UnionType
from typing import Any, ClassVar, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

Json = dict[str, Any]
Method = TypeVar("Method", bound=Callable[..., Any])

PARSE_ERROR, INVALID_REQUEST, NO_SUCH_METHOD, INVALID_PARAMETERS, SERVER_ERROR = -32700, -32600, -32601, -32602, -32000
TYPE_NAMES = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object", list: "array"}


class ProtocolError(Exception):
    def __init__(self, message: str, code: int = SERVER_ERROR) -> None:
        super().__init__(message)
        self.code = code


class Later(NamedTuple):
    """An answer that `finish` makes, inside the isolate, of what `wait` gives on a thread of its own."""

    wait: Callable[[], Any]
    finish: Callable[[Any], Json]


def command(method: Method) -> Method:
    vars(method)["is_command"] = True
    return method


def camel_case(name: str) -> str:
    return re.sub(r"_(\w)", lambda match: match[1].upper(), name.rstrip("_"))


@cache
def parameters_of(method: Callable[..., Any]) -> dict[str, tuple[str, type, bool]]:
    """By its name in the protocol: each one's own name, its type, and whether it is optional."""
    found, hints = {}, get_type_hints(method)
    for name, parameter in list(inspect.signature(method).parameters.items())[1:]:
        hint = (
            get_args(hints[name])[0] if isinstance(hints[name], UnionType) or parameter.default is None else hints[name]
        )
        found[camel_case(name)] = name, get_origin(hint) or hint, parameter.default is not parameter.empty
    return found


def member(holder: Json, name: str, kind: type, default: Any = ...) -> Any:
    value = holder.get(name)
    if value is None and default is not ...:
        return default
    if type(value) is not kind and not (kind is float and type(value) is int):
        raise ProtocolError(f"Invalid parameters: {name} must be of the type {TYPE_NAMES[kind]}", INVALID_PARAMETERS)
    return value


class Domain:
    """`accepted` are commands that clients send as a matter of course, and that have nothing to change here."""

    name: ClassVar[str]
    events: ClassVar[tuple[str, ...]] = ()
    accepted: ClassVar[tuple[str, ...]] = ()

    @classmethod
    @cache
    def commands(cls) -> dict[str, Callable[..., Any]]:
        return {camel_case(name): method for name, method in vars(cls).items() if hasattr(method, "is_command")}

    @classmethod
    def description(cls) -> Json:
        commands: list[Json] = [{"name": name} for name in cls.accepted]
        for name, method in cls.commands().items():
            parameters = [
                {"name": each, "type": TYPE_NAMES[kind], "optional": is_optional}
                for each, (_, kind, is_optional) in parameters_of(method).items()
            ]
            commands.append({"name": name, "parameters": parameters})
        return {"domain": cls.name, "commands": commands, "events": [{"name": event} for event in cls.events]}

    def run(self, name: str, given: Json) -> Any:
        if name in self.accepted:
            return None
        if (method := self.commands().get(name)) is None:
            raise ProtocolError(f"'{self.name}.{name}' wasn't found", NO_SUCH_METHOD)
        arguments = {
            own_name: member(given, each, kind)
            for each, (own_name, kind, is_optional) in parameters_of(method).items()
            if given.get(each) is not None or not is_optional
        }
        return method(self, **arguments)

    def reset(self) -> None:
        """The client has gone."""
