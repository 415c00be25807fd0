"""The declarations of exposed functions, classes and objects.

A class is written whole, without `extends`: Python allows overrides that TypeScript refuses, and a subclass may hide
what its base shows. TypeScript compares classes by their members, so nothing is lost.
"""

from __future__ import annotations

import enum
import inspect
import json
import re
from typing import TYPE_CHECKING, Any

from jsengine.api.declarations import fields, spelling
from jsengine.api.declarations.fields import Field, docstring, result_hint
from jsengine.api.declarations.spelling import array, block, comment, key, union
from jsengine.api.declarations.types import Types, free_name
from jsengine.api.exposure.classes import Rules, is_method, layout_of
from jsengine.api.exposure.hints import ANY, Hint, Names, field_hints, hint_of_class
from jsengine.api.exposure.signatures import NO_DEFAULT, Parameter, Signature, analyze
from jsengine.api.values import models

if TYPE_CHECKING:
    from jsengine.api.values.converters import Converters

LIBRARY = '/// <reference lib="es2022" />'
NO_BROWSER = '/// <reference no-default-lib="true" />'
# What tsc lacks unless it is told the language's version.
NEWER_TYPES = re.compile(r"\b(Set|Iterable|IterableIterator|AsyncIterable|AsyncIterableIterator)<")
TEMPORAL_TYPES = re.compile(r"\bTemporal\.(PlainDate|PlainTime|Duration)\b")


def is_optional(parameter: Parameter) -> bool:
    default = parameter.default
    if models.package_of(type(default)) == "pydantic" and hasattr(default, "is_required"):
        return not default.is_required()
    return default is not NO_DEFAULT


def describe_parameter(parameter: Parameter, signature: Signature) -> str | None:
    """A default that is a free string is left out, since it may be a key or a path."""
    names = Names(signature.scope, getattr(signature.function, "__globals__", {}))
    text, default = fields.description_in(parameter.annotation, names, parameter.default), parameter.default
    default = default.value if isinstance(default, enum.Enum) else default
    is_listed = any(each.kind in ("literal", "enum") for each in parameter.hint.alternatives)
    shown = spelling.literal(default) if isinstance(default, int | float) or (is_listed and default) else None
    return " ".join(filter(None, (text, shown and f"Default: {shown}."))) or None


class Writer:
    def __init__(self, types: Types) -> None:
        self.types = types

    # Functions

    def parameter_lists(self, signature: Signature) -> list[str]:
        """One for each overload."""
        signature.read_hints()
        keywords = [each for name, each in signature.keywords.items() if not name.startswith("_")]
        options = self._options(signature, keywords) if keywords or signature.extra else None
        needs_options = not all(map(is_optional, keywords))
        positional = self._positional(signature, may_end=True)
        if signature.rest:
            name, item = spelling.variable(signature.rest.name), self._input(signature.rest, signature)
            lists = [] if needs_options else [[*positional, f"...{name}: {array(item)}"]]
            if options:
                lists.append([*self._positional(signature, False), f"...{name}: [...{array(item)}, {options}]"])
        elif options:
            name = free_variable("options", [each.name for each in signature.positional])
            lists = [[*self._positional(signature, not needs_options), f"{name}{'?' * (not needs_options)}: {options}"]]
        else:
            lists = [positional]
        if signature.makes_record and signature.positional:
            lists.append([f"fields: {self._options(signature, [*signature.positional, *keywords])}"])
        return [", ".join(each) for each in lists]

    def _input(self, parameter: Parameter, signature: Signature) -> str:
        return self.types.of(parameter.hint, signature.scope, True)

    def _positional(self, signature: Signature, may_end: bool) -> list[str]:
        """Unless the arguments `may_end` there, `undefined` has to stand for a default."""
        written = []
        for parameter in reversed(signature.positional):
            name, kind = spelling.variable(parameter.name), self._input(parameter, signature)
            may_end &= is_optional(parameter)
            if may_end:
                written.append(f"{name}?: {kind}")
            else:
                written.append(f"{name}: {union([kind, 'undefined']) if is_optional(parameter) else kind}")
        return written[::-1]

    def _options(self, signature: Signature, parameters: list[Parameter]) -> str:
        listed = [
            Field(each.name, each.hint, is_optional(each), describe_parameter(each, signature)) for each in parameters
        ]
        lines = self.types.properties(listed, signature.scope, True)
        if signature.extra:
            lines.append(f"[name: string]: {'any' if listed else self._input(signature.extra, signature)};")
        return block(lines) if any(each.description for each in listed) else f"{{ {' '.join(lines)[:-1]} }}"

    def function(self, head: str, function: Any, signature: Signature, is_constructor: bool = False) -> list[str]:
        lists = self.parameter_lists(signature)
        result = ""
        if not is_constructor:
            result = self.types.of_result(result_hint(signature.function, signature.scope), signature.scope, False)
            is_async = any(map(inspect.iscoroutinefunction, (function, signature.function)))
            result = f": Promise<{result}>" if is_async else f": {result}"
        described = ((each.name, describe_parameter(each, signature)) for each in signature.positional)
        tags = [f"@param {spelling.variable(name)} {text}" for name, text in described if text]
        text = (
            None
            if is_constructor
            else docstring(function) or docstring(signature.function) or docstring(type(function))
        )
        if type(function).__module__ in ("builtins", "functools") and text == docstring(type(function)):
            text = None
        return [*comment(text, *tags), *(f"{head}({each}){result};" for each in lists)]

    # Classes and objects

    def members(self, rules: Rules, instance: object = None) -> list[str]:
        self.types.owner = rules.cls
        lines = []
        for each, is_fixed in self._data(rules, instance):
            kind = self.types.of(each.hint, rules.scope, False)
            lines += [*comment(each.description), f"{'readonly ' * is_fixed}{member_key(each.name)}: {kind};"]
        for member in rules.instance_members():
            if member.method:
                lines += self.function(
                    member_key(member.name), getattr(rules.cls, member.name), member.method.signature
                )
        return lines

    def _data(self, rules: Rules, instance: object) -> list[tuple[Field, bool]]:
        """Each attribute, and whether it is read-only."""
        cls: Any = rules.cls
        layout, annotated = layout_of(cls), field_hints(cls, rules.scope)
        hints = dict.fromkeys([*annotated, *layout.slots], ANY) | fields.assigned_attributes(cls, rules.scope)
        hints |= {name: fields.column_hint(cls, name) for name in layout.columns}
        for name, value in getattr(instance, "__dict__", {}).items():
            if isinstance(name, str) and hints.get(name, ANY).says_nothing:
                hints[name] = fields.hint_of_value(value)
        hints = dict.fromkeys(rules.exposure.members or (), ANY) | hints
        excluded = (
            [name for name, each in models.model_fields(cls).items() if each.exclude is True] if layout.is_model else []
        )
        data = []
        for name in {**hints, **rules.definitions}:
            definition = rules.definitions.get(name)
            is_hidden = name.startswith("_") or not rules.shows_name(name) or (name in excluded and not rules.members)
            if is_hidden or (is_method(definition) and name in rules.definitions):
                continue
            hint, text = annotated.get(name) or hints.get(name, ANY), fields.describe_field(cls, name, rules.scope)
            if getter := fields.getter_of(definition) if hasattr(type(definition), "__get__") else None:
                hint, text = result_hint(getter, rules.scope), docstring(getter)
            elif hint.says_nothing and not hasattr(type(definition), "__get__"):
                hint = fields.hint_of_value(definition)
            is_fixed = (
                rules.is_locked(name) or is_frozen(cls) or (isinstance(definition, property) and not definition.fset)
            )
            data.append((Field(name, hint, False, text), is_fixed))
        return data

    def statics(self, rules: Rules) -> list[str]:
        lines = []
        for member in rules.static_members():
            name = member_key(member.name)
            if member.method:
                lines += self.function(f"static {name}", member.method.function, member.method.signature)
            elif member.getter and not models.is_record(rules.cls) and member.name != "prototype":
                hint = field_hints(rules.cls, rules.scope).get(member.name) or fields.hint_of_value(
                    getattr(rules.cls, member.name)
                )
                lines.append(f"static readonly {name}: {self.types.of(hint, rules.scope, False)};")
        return lines

    def exposed_class(self, name: str, rules: Rules, is_global: bool) -> list[str]:
        lines = self.members(rules)
        if not is_global:
            return [*comment(docstring(rules.cls)), f"interface {name} {block(lines)}"]
        constructor = ["private constructor();"]
        if rules.exposure.construct:
            constructor = self.function("constructor", rules.cls, rules.constructor_signature(name), True)
        return [
            *comment(docstring(rules.cls)),
            f"declare class {name} {block(constructor + lines + self.statics(rules))}",
        ]

    def exposed_enum(self, name: str, cls: Any, rules: Rules) -> list[str]:
        # Its type is declared too, whether or not anything else has it.
        self.types.of(hint_of_class(cls), {}, False)
        shown = {name: member for name, member in cls.__members__.items() if rules.shows_name(name)}
        kinds = {name: self.types.of(Hint("literal", None, (member,)), {}, False) for name, member in shown.items()}
        return [f"declare const {name}: {block([f'readonly {key(name)}: {kind};' for name, kind in kinds.items()])};"]

    def exposed_value(self, name: str, thing: Any, rules: Rules | None, classes: dict[type, Rules]) -> list[str]:
        self.types.owner = None
        if isinstance(thing, type):
            if issubclass(thing, enum.Enum):
                return self.exposed_enum(name, thing, classes[thing])
            return (
                []
                if self.types.exposed[thing] == name
                else [f"declare const {name}: typeof {self.types.exposed[thing]};"]
            )
        if rules is not None and rules.is_bound:
            return [*comment(docstring(rules.cls)), f"declare const {name}: {block(self.members(rules, thing))};"]
        if rules is None and callable(thing):
            return self.function(f"declare function {name}", thing, analyze(thing, name))
        return [f"declare const {name}: {self.types.of(fields.hint_of_value(thing), {}, False)};"]


def member_key(name: str) -> str:
    return '["constructor"]' if name == "constructor" else key(name)


def free_variable(name: str, taken: list[str]) -> str:
    return free_variable(f"{name}_", taken) if name in taken else name


def is_frozen(cls: Any) -> bool:
    frozen = getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
    return bool(frozen or getattr(cls, "model_config", {}).get("frozen"))


def is_declarable(name: str) -> bool:
    return spelling.is_name(name) and name not in spelling.RESERVED_WORDS


def declare(
    bound: dict[str, tuple[object, Rules | None]], classes: dict[type, Rules], converters: Converters | None
) -> str:
    """`bound` has each global's Python object, with its rules if it is an instance."""
    classes_by_name = {
        name: thing for name, (thing, _) in bound.items() if isinstance(thing, type) and is_declarable(name)
    }
    global_names = {cls: name for name, cls in reversed(classes_by_name.items()) if not classes[cls].is_enum}
    taken = set(global_names.values())
    names = {
        cls: global_names.get(cls) or free_name(cls.__name__, taken) for cls in classes if not classes[cls].is_enum
    }
    writer = Writer(Types(names, converters))
    parts = [writer.exposed_class(name, classes[cls], cls in global_names) for cls, name in names.items()]
    for name, (thing, rules) in bound.items():
        if is_declarable(name):
            parts.append(writer.exposed_value(name, thing, rules, classes))
        else:
            lines = "\n".join(writer.exposed_value("_", thing, rules, classes)).splitlines()
            parts.append([f"// As globalThis[{json.dumps(name)}]:", *(f"// {line}" for line in lines)])
    texts = writer.types.complete(["\n".join(lines) for lines in parts if lines], taken)
    return "\n\n".join([*preamble("\n".join(texts), bound), *texts]) + "\n" * bool(texts)


def preamble(text: str, bound: dict[str, tuple[object, Rules | None]]) -> list[str]:
    has_clash = not spelling.BROWSER_NAMES.isdisjoint(bound)
    parts = [f"{NO_BROWSER}\n{LIBRARY}"] if has_clash else [LIBRARY] if NEWER_TYPES.search(text) else []
    if has_clash and "console" not in bound:
        parts.append("declare var console: Record<string, (...values: any[]) => void>;")
    if used := sorted(set(TEMPORAL_TYPES.findall(text))):
        # These merge with the standard library's, where that has them.
        parts.append(
            f"declare namespace Temporal {block([f'interface {name} {{ toJSON(): string }}' for name in used])}"
        )
    return parts
