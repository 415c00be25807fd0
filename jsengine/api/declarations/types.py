"""The TypeScript type of what crosses for an annotation, and the named types that those need.

A type may differ by the way that it goes: a field with a default is optional as *input*, from a script, and always
there as output. So a class is first written as a mark for each way, and gets a second name only if the two differ.
"""

from __future__ import annotations

import enum
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from jsengine.api.declarations import spelling
from jsengine.api.declarations.fields import Field, declared_fields, docstring, result_hint
from jsengine.api.declarations.spelling import array, block, comment, key, union
from jsengine.api.exposure.hints import MORE, NONE, Hint, hint_of_class
from jsengine.api.values import adapters, models

if TYPE_CHECKING:
    from jsengine.api.exposure.hints import Scope
    from jsengine.api.values.converters import Converters

ANY_FUNCTION = "(...args: any[]) => any"
ROWS = "Record<string, any>[]"
# By a base's package and name. `{0}` is its first argument.
TYPE_OF_BASE = {
    "jsengine.BigInt": "bigint",
    "jsengine.JSFunction": ANY_FUNCTION,
    "jsengine.JSArray": "any[]",
    "jsengine.JSPromise": "Promise<any>",
    "jsengine.JSBuffer": "ArrayBufferView",
    "jsengine.JSSymbol": "symbol",
    "jsengine.JSObject": "object",
    "jsengine.UndefinedType": "undefined",
    "builtins.bool": "boolean",
    "builtins.int": "number",
    "builtins.float": "number",
    "builtins.str": "string",
    "builtins.bytearray": "Uint8Array",
    "builtins.memoryview": "ArrayBufferView",
    "builtins.range": "number[]",
    "builtins.BaseException": "Error",
    "datetime.datetime": "Date",
    "datetime.date": "Temporal.PlainDate",
    "datetime.time": "Temporal.PlainTime",
    "datetime.timedelta": "Temporal.Duration",
    "array.array": "ArrayLike<number>",
    "numpy.ndarray": "ArrayLike<any>",
    "numpy.number": "number",
    "pandas.DataFrame": ROWS,
    "polars.DataFrame": ROWS,
    "pyarrow.Table": ROWS,
    "pandas.Series": "any[]",
    "polars.Series": "any[]",
    "_asyncio.Future": "Promise<{0}>",
    "collections.Mapping": "Record<string, any>",
    "collections.Awaitable": "Promise<{0}>",
    "collections.AsyncIterator": "AsyncIterableIterator<{0}>",
    "collections.AsyncIterable": "AsyncIterable<{0}>",
    "collections.Iterator": "IterableIterator<{0}>",
    "collections.Iterable": "Iterable<{0}>",
}
MARK = re.compile("\0(\\d+)(in|out)\0")


@dataclass
class Named:
    """A class that has a declaration of its own. `bodies` has what follows its name, as input and as output."""

    cls: Any
    number: int
    bodies: dict[bool, str] = field(default_factory=dict)
    is_split: bool = False
    name: str = ""
    input_name: str = ""


class Types:
    """`exposed` has the name of each class whose instances cross by reference."""

    def __init__(self, exposed: dict[type, str], converters: Converters | None) -> None:
        self.exposed = exposed
        self.converters = converters
        self.named: dict[type, Named] = {}
        # The class whose members are being written, and the type variables that it declares.
        self.owner: type | None = None
        self.variables: list[str] = []
        self.converting: set[type] = set()

    def of(self, hint: Hint, scope: Scope, is_input: bool) -> str:
        def of(inner: Hint) -> str:
            return self.of(inner, scope, is_input)

        if hint.kind == "union":
            return union(map(of, hint.arguments))
        if hint.kind == "literal":
            return union(map(self._literal, hint.arguments))
        if hint.kind == "none":
            return "null"
        if hint.kind == "callable":
            return self._function(hint, scope, is_input)
        cls = self.owner if hint.name == "Self" else hint.cls
        if cls is not None and not is_input and (converted := self._converted(cls, scope)):
            return converted
        if hint.kind in ("list", "deque", "tuple", "set", "frozenset", "dict", "named tuple"):
            return self._container(hint, scope, is_input)
        if hint.kind == "exact":
            return "number | string" if is_input else "number"
        if hint.kind in ("text", "bytes"):
            return "string" if hint.kind == "text" else "Uint8Array"
        if cls is None or hint.kind == "any":
            return hint.name if hint.name in self.variables else "any"
        exposed = next((self.exposed[base] for base in cls.__mro__ if base in self.exposed), None)
        if hint.kind in ("record", "model", "typed dict", "enum") and (is_input or not exposed or hint.kind == "enum"):
            arguments = [*map(of, hint.arguments[: len(variables_of(cls))])]
            named = self._mark(cls, scope, is_input) + (f"<{', '.join(arguments)}>" if arguments else "")
            return union([exposed, named]) if exposed and hint.kind != "enum" else named
        return exposed or self._other(cls, hint, scope, is_input)

    def of_result(self, hint: Hint, scope: Scope, is_input: bool) -> str:
        return "void" if hint is NONE else self.of(hint, scope, is_input)

    def _literal(self, value: object) -> str:
        value = value.value if isinstance(value, enum.Enum) else value
        return spelling.literal(value) or self.of(hint_of_class(type(value)), {}, False)

    def _function(self, hint: Hint, scope: Scope, is_input: bool) -> str:
        if not hint.arguments:
            return ANY_FUNCTION
        *parameters, result = hint.arguments
        if parameters and parameters[0].kind == "parameters":
            parameters = list(parameters[0].arguments)
        listed = ", ".join(
            f"arg{index + 1}: {self.of(each, scope, not is_input)}" for index, each in enumerate(parameters)
        )
        return f"({'...args: any[]' if MORE in parameters else listed}) => {self.of_result(result, scope, is_input)}"

    def _converted(self, cls: type, scope: Scope) -> str | None:
        chosen = self.converters and self.converters.class_for(cls)
        if not self.converters or not chosen or chosen in self.converting:
            return None
        function = self.converters.functions[chosen]
        self.converting.add(chosen)
        try:
            return self.of(
                hint_of_class(function) if isinstance(function, type) else result_hint(function, scope), scope, False
            )
        finally:
            self.converting.remove(chosen)

    def _container(self, hint: Hint, scope: Scope, is_input: bool) -> str:
        if hint.kind == "named tuple":
            return self._mark(hint.cls, scope, is_input)
        items = [self.of(each, scope, is_input) for each in hint.arguments if each is not MORE]
        if hint.kind == "tuple" and items and MORE not in hint.arguments:
            return f"[{', '.join(items)}]"
        if hint.kind == "dict":
            keys, values = hint.argument(0), items[1] if len(items) > 1 else "any"
            are_listed = keys.kind == "literal" and all(type(each) in (str, int) for each in keys.arguments)
            if are_listed or (keys.kind == "enum" and all(type(each.value) in (str, int) for each in keys.cls)):
                return f"{{ [key in {items[0]}]?: {values} }}"
            return f"Record<{'number' if keys.cls is int else 'string'}, {values}>"
        item = items[0] if items else "any"
        if hint.kind in ("set", "frozenset"):
            return f"Set<{item}> | {array(item)}" if is_input else f"Set<{item}>"
        return array(item)

    def _other(self, cls: type, hint: Hint, scope: Scope, is_input: bool) -> str:
        if cls is type and hint.argument(0).cls in self.exposed:
            return f"typeof {self.exposed[hint.argument(0).cls]}"
        for base in cls.__mro__:
            if template := TYPE_OF_BASE.get(f"{models.package_of(base)}.{base.__name__}"):
                argument = hint.argument(2 if cls.__name__ == "Coroutine" else 0)
                return template.format(self.of_result(argument, scope, is_input))
        is_pydantic = any(models.package_of(base) in adapters.PYDANTIC_PACKAGES for base in cls.__mro__)
        return "string" if is_pydantic and re.search("Url|Dsn|Str|Email", cls.__name__) else "any"

    # Named types

    def _mark(self, cls: Any, scope: Scope, is_input: bool) -> str:
        named = self.named.setdefault(cls, Named(cls, len(self.named)))
        if is_input not in named.bodies:
            # It may contain itself.
            named.bodies[is_input] = ""
            outer = self.owner, self.variables
            self.owner, self.variables = cls, variables_of(cls)
            named.bodies[is_input] = self._body(cls, scope, is_input)
            self.owner, self.variables = outer
        return f"\0{named.number}{'in' if is_input else 'out'}\0"

    def _body(self, cls: Any, scope: Scope, is_input: bool) -> str:
        if issubclass(cls, enum.Enum):
            return f"= {'number' if issubclass(cls, enum.Flag) else union(map(self._literal, cls))};"
        fields = declared_fields(cls, scope, is_input)
        if issubclass(cls, tuple):
            items = (f"{spelling.variable(each.name)}: {self.of(each.hint, scope, is_input)}" for each in fields)
            return f"= [{', '.join(items)}];"
        if getattr(cls, "__pydantic_root_model__", False):
            return f"= {self.of(fields[0].hint, scope, is_input)};"
        if not is_input and getattr(getattr(cls, "__pydantic_decorators__", None), "model_serializers", None):
            return "= any;"
        lines = self.properties(fields, scope, is_input)
        return block(lines + ["[name: string]: any;"] * (getattr(cls, "model_config", {}).get("extra") == "allow"))

    def properties(self, fields: list[Field], scope: Scope, is_input: bool) -> list[str]:
        lines = []
        for each in fields:
            declared = f"{key(each.name)}{'?' * each.is_optional}: {self.of(each.hint, scope, is_input)};"
            lines += [*comment(each.description), declared]
        return lines

    def _split(self) -> None:
        """Finds the classes whose two ways differ, in themselves or by what they contain."""
        by_number = list(self.named.values())

        def plain(match: re.Match[str]) -> str:
            return match[0] if by_number[int(match[1])].is_split else match[1]

        while found := [
            each
            for each in by_number
            if not each.is_split and len({MARK.sub(plain, body) for body in each.bodies.values()}) > 1
        ]:
            for each in found:
                each.is_split = True

    def complete(self, declarations: list[str], taken: set[str]) -> list[str]:
        """Those, after the named types that they need. `taken` has the names that are types already."""
        self._split()
        types = []
        for each in self.named.values():
            is_exposed = each.cls in self.exposed and not issubclass(each.cls, enum.Enum)
            each.name = each.input_name = free_name(each.cls.__name__ + "Input" * is_exposed, taken)
            each.input_name = free_name(f"{each.name}Input", taken) if each.is_split else each.name
            variables = ", ".join(f"{name} = any" for name in variables_of(each.cls))
            for name, body in {
                each.input_name if way else each.name: body for way, body in each.bodies.items()
            }.items():
                head = f"{'type' if body[0] == '=' else 'interface'} {name}{f'<{variables}>' if variables else ''}"
                types.append("\n".join([*comment(docstring(each.cls)), f"{head} {body}"]))
        by_number = list(self.named.values())

        def name_for(match: re.Match[str]) -> str:
            named = by_number[int(match[1])]
            return named.input_name if match[2] == "in" else named.name

        return [MARK.sub(name_for, text) for text in (*types, *declarations)]


def variables_of(cls: type) -> list[str]:
    return [] if models.is_model(cls) else [each.__name__ for each in getattr(cls, "__parameters__", ())]


def free_name(wanted: str, taken: set[str]) -> str:
    stem = re.sub(r"\W", "", wanted) or "Type"
    if stem in spelling.STANDARD_TYPES | spelling.BROWSER_NAMES | spelling.RESERVED_WORDS or stem[0].isdigit():
        stem = f"Host{stem}"
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}{number}"
    taken.add(name)
    return name
