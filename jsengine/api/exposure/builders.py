"""Makes what an annotation asks for, such as a dataclass or a Decimal, from what a script gave."""

from __future__ import annotations

from collections import deque

from jsengine.api.errors import BadValue, Misuse, Unconvertible
from jsengine.api.exposure.hints import ANY, MORE, Hint, field_hints, hint_of_class
from jsengine.api.values import models
from jsengine.api.values.handles import copy_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from jsengine.api.exposure.hints import Scope

COLLECTION_OF_KIND: dict[str, Any] = {"list": list, "set": set, "frozenset": frozenset, "tuple": tuple, "deque": deque}
# A parameter of one of these kinds cannot take null, unless that is its default.
REQUIRING_KINDS = ("record", "model", "enum", "exact", "text", "named tuple")
# Making a Fraction of "1e999999999" would take minutes that no limit could interrupt.
LONGEST_EXPONENT = 4
LONGEST_QUOTE = 60


def describe(value: object) -> str:
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: "null"}[value]
    if isinstance(value, str):
        return repr(value[:LONGEST_QUOTE])
    if isinstance(value, float) or (isinstance(value, int) and value.bit_length() <= 64):
        return repr(value)
    return "an array" if isinstance(value, list) else "an object" if isinstance(value, dict) else type(value).__name__


def mismatch(expected: str, value: object, is_bad_value: bool = False) -> Unconvertible:
    return Unconvertible(f"expected {expected}, but got {describe(value)}", is_bad_value)


def build(hint: Hint, value: object, scope: Scope) -> object:
    """`value` is a copy."""
    builder = BUILDERS.get(hint.kind)
    # Scripts say null for whatever is absent, and few annotations of attributes trouble to allow it.
    if builder is None or value is None:
        return value
    return builder(hint, value, scope)


def _build_at(key: object, hint: Hint, value: object, scope: Scope) -> object:
    try:
        return build(hint, value, scope)
    except Unconvertible as error:
        error.path.append(key)
        raise


def _is_already(hint: Hint, value: object) -> bool:
    if hint.kind == "literal":
        return value in hint.arguments
    if hint.kind == "scalar":
        return type(value) is hint.cls or (type(value) is int and hint.cls is float)
    if hint.kind in ("class", "bytes", "record", "model", "enum", "exact", "text", "named tuple"):
        return hint.cls is not None and isinstance(value, hint.cls)
    return False


def _suits(hint: Hint, value: object) -> bool:
    if hint.kind in COLLECTION_OF_KIND:
        return isinstance(value, list | set | tuple | frozenset | deque)
    return isinstance(value, dict) if hint.kind in ("dict", "typed dict") else hint.kind in BUILDERS


def _union(hint: Hint, value: object, scope: Scope) -> object:
    if any(_is_already(each, value) for each in hint.arguments):
        return value
    failures = []
    for alternative in hint.arguments:
        if _suits(alternative, value):
            try:
                return build(alternative, value, scope)
            except (TypeError, ValueError) as error:
                failures.append(error)
    if not failures or any(each.says_nothing for each in hint.arguments):
        return value
    raise failures[0]


def _collection(hint: Hint, value: Any, scope: Scope) -> object:
    if not _suits(hint, value):
        return value
    if hint.kind == "tuple" and hint.arguments and hint.arguments[-1] is not MORE:
        if len(value) != len(hint.arguments):
            raise Unconvertible(f"expected {len(hint.arguments)} items, but got {len(value)}")
        value = [_build_at(index, hint.arguments[index], item, scope) for index, item in enumerate(value)]
    elif (item_hint := hint.argument(0)).builds(scope):
        value = [_build_at(index, item_hint, item, scope) for index, item in enumerate(value)]
    collection = COLLECTION_OF_KIND[hint.kind]
    try:
        return value if type(value) is collection else collection(value)
    except TypeError:
        raise Unconvertible("a set cannot hold objects or arrays") from None


def build_key(hint: Hint, name: object, scope: Scope) -> object:
    """An object's keys are strings, whatever they stood for."""
    if isinstance(name, str) and name.removeprefix("-").isdecimal() and len(name) < 40 and str(int(name)) == name:
        takes_integers = hint.kind == "enum" and any(type(member.value) is int for member in hint.cls)
        if takes_integers or hint.cls is int:
            return build(hint, int(name), scope)
    return build(hint, name, scope)


def _mapping(hint: Hint, value: object, scope: Scope) -> object:
    if not isinstance(value, dict) or not hint.builds(scope):
        return value
    keys, items = hint.argument(0), hint.argument(1)
    built = {build_key(keys, key, scope): _build_at(key, items, item, scope) for key, item in value.items()}
    if len(built) < len(value):
        raise Unconvertible(f"two keys that become the same {keys.name}")
    return built


def _typed_dict(hint: Hint, value: object, scope: Scope) -> object:
    if not isinstance(value, dict) or not hint.builds(scope):
        return value
    hints = field_hints(hint.cls, scope)
    return {key: _build_at(key, hints.get(key, ANY), item, scope) for key, item in value.items()}


def _record(hint: Hint, value: object, scope: Scope) -> object:
    cls = hint.cls
    if isinstance(value, cls):
        return value
    if hint.kind == "named tuple" and isinstance(value, list) and len(value) <= len(cls._fields):
        value = dict(zip(cls._fields, value, strict=False))
    if not isinstance(value, dict):
        raise mismatch(f"an object for {hint.name}", value)
    hints, (keyword_of, required) = field_hints(cls, scope), _constructor_keywords(cls)
    for name in value:
        if name not in keyword_of:
            raise Unconvertible(f"{hint.name} has no field {describe(name)}; it has {', '.join(keyword_of)}")
    if missing := [name for name in required if name not in value]:
        raise Unconvertible(f"{hint.name} needs {', '.join(missing)}")
    fields = {name: _build_at(name, hints.get(name, ANY), item, scope) for name, item in value.items()}
    return cls(**{keyword: fields[name] for name, keyword in keyword_of.items() if keyword and name in fields})


def _constructor_keywords(cls: Any) -> tuple[dict[str, str | None], list[str]]:
    """The keyword for each public field, or None if the class computes it; and the fields that have no default."""
    if issubclass(cls, tuple):
        return {name: name for name in cls._fields}, [name for name in cls._fields if name not in cls._field_defaults]
    fields = models.record_fields(cls)
    # An InitVar is no field, but is a keyword.
    fields += [each for each in getattr(cls, "__dataclass_fields__", {}).values() if "INITVAR" in each._field_type.name]
    fields = [field for field in fields if not field.name.startswith("_")]
    keywords = {field.name: (getattr(field, "alias", None) or field.name) if field.init else None for field in fields}
    return keywords, [field.name for field in fields if field.init and not models.has_default(field)]


def _model(hint: Hint, value: object, scope: Scope) -> object:
    cls = hint.cls
    if isinstance(value, cls):
        return value
    if models.is_first_pydantic_model(cls):
        return cls.parse_obj(value)
    return getattr(cls, "model_validate", cls.__pydantic_validator__.validate_python)(value)


def _enum(hint: Hint, value: object, scope: Scope) -> object:
    try:
        return hint.cls(tuple(value) if isinstance(value, list) else value)
    except (ValueError, TypeError):
        values = ", ".join(describe(member.value) for member in hint.cls)
        raise mismatch(f"a {hint.name} ({values})", value, is_bad_value=True) from None


def _exact(hint: Hint, value: object, scope: Scope) -> object:
    if isinstance(value, hint.cls):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise mismatch(f"a number for a {hint.name}", value)
    try:
        text = value if isinstance(value, str) else repr(value)
        if len(text.lower().partition("e")[2].lstrip("+-0")) <= LONGEST_EXPONENT:
            return hint.cls(text)
    except (ValueError, ArithmeticError):
        pass
    raise mismatch(f"a {hint.name}", value, is_bad_value=True)


def _text(hint: Hint, value: object, scope: Scope) -> object:
    if isinstance(value, hint.cls):
        return value
    if not isinstance(value, str):
        raise mismatch(f"a string for a {hint.name}", value)
    try:
        return hint.cls(value)
    except ValueError:
        raise mismatch(f"a {hint.name}", value, is_bad_value=True) from None


BUILDERS: dict[str, Callable[[Hint, Any, Scope], object]] = {
    **dict.fromkeys(COLLECTION_OF_KIND, _collection),
    "union": _union,
    "dict": _mapping,
    "typed dict": _typed_dict,
    "record": _record,
    "named tuple": _record,
    "model": _model,
    "enum": _enum,
    "exact": _exact,
    "text": _text,
}


def take(value: object, hint: Hint, scope: Scope, place: str, is_guess: bool = False) -> object:
    """Copies a script's value, and builds it. If the hint `is_guess`, what does not fit it stays a plain copy."""
    if not hint.builds(scope):
        return copy_at(value, place, False)
    copy = copy_at(value, place, True)
    try:
        return build(hint, copy, scope)
    except (TypeError, ValueError) as error:
        if is_guess:
            return copy
        if isinstance(error, Unconvertible):
            raise error.at(place, BadValue if error.is_bad_value else Misuse) from None
        raise


def hint_like(value: object) -> Hint:
    """For what replaces this value, where nothing is annotated."""
    return ANY if value is None or type(value) in (int, str, float, bool) else hint_of_class(type(value))
