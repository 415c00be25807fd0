"""Annotations, however they are spelled, in one simple form.

A string may name what only a type checker imports, or what is local to a function, so it is evaluated leniently.
`typing` is never imported: that would take longer than starting the engine.
"""

from __future__ import annotations

import builtins
import sys
from types import UnionType
from weakref import WeakKeyDictionary, ref

from jsengine.api.exposure import annotations_of
from jsengine.api.values import models

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    Scope = Mapping[str, object]

KIND_OF_NAME = {
    name: kind
    for kind, names in {
        "list": "list List Sequence MutableSequence",
        "dict": "dict Dict Mapping MutableMapping",
        "set": "set Set MutableSet AbstractSet",
        "frozenset": "frozenset FrozenSet",
        "tuple": "tuple Tuple",
        "deque": "deque Deque",
        "bytes": "bytes",
        "scalar": "bool int float str",
        "any": "Any object",
        "callable": "Callable",
    }.items()
    for name in names.split()
}
KIND_OF_BASE = {
    "enum.Enum": "enum",
    "decimal.Decimal": "exact",
    "fractions.Fraction": "exact",
    "uuid.UUID": "text",
    "pathlib.PurePath": "text",
    "ipaddress._IPAddressBase": "text",
    "pydantic.SecretStr": "text",
    "builtins.dict": "dict",
    "builtins.list": "list",
    "builtins.bytes": "bytes",
}
# These say nothing of their first argument's type.
QUALIFIERS = frozenset("Annotated ClassVar Final Required NotRequired ReadOnly Mapped InitVar".split())
# What a name most likely is, if only a type checker imports it.
MODULE_OF_NAME = {"Decimal": "decimal", "Fraction": "fractions", "UUID": "uuid", "Path": "pathlib"}
COPIED_KINDS = frozenset(("list", "dict", "bytes", "typed dict"))
BUILT_KINDS = frozenset(
    ("set", "frozenset", "tuple", "deque", "named tuple", "record", "model", "enum", "exact", "text")
)


class Hint:
    """`arguments` are a union's alternatives, a container's parameters, or a literal's values.

    It holds its class weakly, since the hints of a class's fields are cached for as long as the class lives.
    """

    __slots__ = ("_cls", "arguments", "kind", "name")

    def __init__(self, kind: str, cls: type | None = None, arguments: tuple[Any, ...] = (), name: str = "") -> None:
        self.kind = kind
        self._cls = cls and ref(cls)
        self.arguments = arguments
        self.name = cls.__name__ if cls else name

    @property
    def cls(self) -> Any:
        return self._cls and self._cls()

    @property
    def alternatives(self) -> tuple[Hint, ...]:
        return self.arguments if self.kind == "union" else (self,)

    @property
    def says_nothing(self) -> bool:
        return self.kind in ("any", "unknown")

    @property
    def copies(self) -> bool:
        """Whether it asks for a copy rather than a handle."""
        return any(each.kind in COPIED_KINDS or each.kind in BUILT_KINDS for each in self.alternatives)

    def argument(self, index: int) -> Hint:
        return self.arguments[index] if index < len(self.arguments) else ANY

    def builds(self, scope: Scope, visited: tuple[object, ...] = ()) -> bool:
        """Whether a plain copy may not be what it asks for."""
        if self.kind == "typed dict" and self.cls not in visited:
            return any(each.builds(scope, (*visited, self.cls)) for each in field_hints(self.cls, scope).values())
        if self.kind in ("union", "list", "dict"):
            has_integer_keys = self.kind == "dict" and self.argument(0).cls is int
            return has_integer_keys or any(each.builds(scope, visited) for each in self.arguments)
        return self.kind in BUILT_KINDS


ANY = Hint("any")
NONE = Hint("none")
# The second argument of `tuple[int, ...]`.
MORE = Hint("more")


class Unresolved:
    """Stands for a name that cannot be found, and for whatever an annotation does with it."""

    def __init__(self, name: str, arguments: tuple[object, ...] = ()) -> None:
        self.__name__ = name
        self.__args__ = arguments

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return stand_in(name)

    def __getitem__(self, arguments: object) -> Unresolved:
        return Unresolved(self.__name__, arguments if isinstance(arguments, tuple) else (arguments,))

    def __or__(self, other: object) -> Unresolved:
        return Unresolved("Union", (self, other))

    def __ror__(self, other: object) -> Unresolved:
        return Unresolved("Union", (other, self))

    def __call__(self, *arguments: object, **keywords: object) -> Unresolved:
        return self


def stand_in(name: str) -> object:
    return getattr(__import__(MODULE_OF_NAME[name]), name) if name in MODULE_OF_NAME else Unresolved(name)


class Names:
    """Where an annotation's names are looked for, in order."""

    def __init__(self, *scopes: Scope) -> None:
        self.scopes = (*scopes, vars(builtins))

    def __getitem__(self, name: str) -> object:
        for scope in self.scopes:
            if name in scope:
                return scope[name]
        return stand_in(name)

    def evaluate(self, text: str) -> object:
        try:
            return eval(text.strip(), {}, self)  # type: ignore[arg-type]
        except Exception:
            # Prose, or a subscript that only a type checker allows.
            head, bracket, _ = text.partition("[")
            return self.evaluate(head) if bracket else Unresolved(text)


def hint_of_class(cls: type) -> Hint:
    if cls is type(None):
        return NONE
    if cls.__name__ in KIND_OF_NAME and models.package_of(cls) in ("builtins", "collections", "typing"):
        return Hint(KIND_OF_NAME[cls.__name__], cls)
    if issubclass(cls, dict) and hasattr(cls, "__total__"):
        return Hint("typed dict", cls)
    if issubclass(cls, tuple) and hasattr(cls, "_fields"):
        return Hint("named tuple", cls)
    bases = {f"{models.package_of(base)}.{base.__name__}" for base in cls.__mro__}
    for base, kind in KIND_OF_BASE.items():
        if base in bases:
            return Hint(kind, cls)
    if models.is_model(cls):
        return Hint("model", cls)
    return Hint("record" if models.is_record(cls) else "class", cls)


def _union(hints: list[Hint]) -> Hint:
    return Hint("union", None, tuple(each for hint in hints for each in hint.alternatives))


def hint_of(annotation: Any, names: Names, expanding: tuple[object, ...] = ()) -> Hint:
    """`expanding` has the strings and aliases that led here, since an alias may contain itself."""
    if isinstance(annotation, Hint):
        return annotation
    if annotation is None or annotation is ...:
        return NONE if annotation is None else MORE
    text = annotation if isinstance(annotation, str) else getattr(annotation, "__forward_arg__", None)
    is_alias = type(annotation).__name__ == "TypeAliasType"
    if isinstance(text, str) or is_alias:
        source = text or annotation
        if source in expanding:
            return ANY
        return hint_of(annotation.__value__ if is_alias else names.evaluate(source), names, (*expanding, source))
    if isinstance(annotation, list):
        return Hint("parameters", None, tuple(hint_of(each, names, expanding) for each in annotation))
    if hasattr(annotation, "__metadata__"):
        return hint_of(annotation.__origin__, names, expanding)
    if type(annotation).__name__ == "InitVar":
        return hint_of(annotation.type, names, expanding)
    if underlying := getattr(annotation, "__supertype__", None) or getattr(annotation, "__bound__", None):
        return hint_of(underlying, names, expanding)

    origin = getattr(annotation, "__origin__", None)
    if isinstance(annotation, type) and origin is None:
        return hint_of_class(annotation)
    origin = origin or annotation
    name = "Union" if isinstance(annotation, UnionType) else str(getattr(origin, "__name__", ""))
    arguments = tuple(getattr(annotation, "__args__", ()))
    if name == "Literal":
        return Hint("literal", None, arguments)
    if name in QUALIFIERS:
        return hint_of(arguments[0], names, expanding) if arguments else ANY
    hints = [hint_of(each, names, expanding) for each in arguments]
    if name in ("Union", "Optional"):
        return _union(hints if name == "Union" else [*hints, NONE])
    if type(origin).__name__ == "TypeAliasType":
        return hint_of(origin, names, expanding)
    hint = hint_of_class(origin) if isinstance(origin, type) else Hint(KIND_OF_NAME.get(name, "unknown"), name=name)
    hint.arguments = tuple(hints)
    return hint


def names_in_class(cls: type, scope: Scope) -> Names:
    # A field's default may have the name of its type, so of the class's own names only nested classes count.
    nested = {name: value for name, value in vars(cls).items() if isinstance(value, type)}
    return Names(nested, {cls.__name__: cls}, scope, getattr(sys.modules.get(cls.__module__), "__dict__", {}))


# By whether there were local names to look in.
_hints_of_class: tuple[WeakKeyDictionary[type, dict[str, Hint]], ...] = (WeakKeyDictionary(), WeakKeyDictionary())


def field_hints(cls: Any, scope: Scope) -> dict[str, Hint]:
    """Of the public attributes that it or its bases annotate."""
    cache = _hints_of_class[bool(scope)]
    if cls is not None and cls not in cache:
        hints = {}
        for base in reversed(cls.__mro__):
            names = names_in_class(base, scope)
            annotations = annotations_of(base).items()
            hints.update({name: hint_of(each, names) for name, each in annotations if not name.startswith("_")})
        # These have had their type variables filled in.
        for name, field in (models.model_fields(cls) if models.is_model(cls) else {}).items():
            if getattr(field, "annotation", None) is not None:
                hints[name] = hint_of(field.annotation, names)
        cache[cls] = hints
    return {} if cls is None else cache[cls]
