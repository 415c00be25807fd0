"""What scripts see of an exposed class, of its instances and of iterators. No name that starts with `_` is among it."""

from collections.abc import AsyncIterator, Callable, Iterator
from functools import partialmethod, singledispatchmethod
from types import MemberDescriptorType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from jsengine.api.exposure.signatures import Signature, analyze, wants_copy
from jsengine.api.markers import undefined


class Method(NamedTuple):
    name: str
    function: Callable[..., object]
    signature: Signature


class Member(NamedTuple):
    """A method, or else an accessor."""

    name: str
    method: Method | None = None
    getter: Method | None = None
    setter: Method | None = None


def _public_definitions(cls: type) -> dict[str, Any]:
    definitions = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
    return {name: value for name, value in definitions.items() if not name.startswith("_")}


def _is_method(definition: object) -> bool:
    if isinstance(definition, staticmethod | classmethod | partialmethod | singledispatchmethod):
        return True
    return callable(definition) and not isinstance(definition, type)


def _method(cls: type, name: str, definition: object) -> Member:
    # Looked up at each call, so that overrides in subclasses that were never exposed are honoured.
    def call(instance: object, *arguments: object) -> object:
        return getattr(instance, name)(*arguments)

    takes_self = hasattr(type(definition), "__get__") and not isinstance(definition, staticmethod | classmethod)
    return Member(name, Method(name, call, analyze(getattr(cls, name), int(takes_self))))


def _accessor(name: str, definition: object) -> Member:
    def write(instance: object, value: object = None) -> None:
        setattr(instance, name, value)

    signature = (1, 1, 0)
    if isinstance(definition, property) and definition.fset:
        signature = (1, 1, analyze(definition.fset, 1)[2])
    read_only = isinstance(definition, property) and not definition.fset
    getter = Method(name, lambda instance: getattr(instance, name), (0, 0, 0))
    return Member(name, None, getter, None if read_only else Method(name, write, signature))


def instance_members(cls: type) -> Iterator[Member]:
    for name, definition in _public_definitions(cls).items():
        if _is_method(definition):
            yield _method(cls, name, definition)
        elif not isinstance(definition, MemberDescriptorType):
            yield _accessor(name, definition)


def _class_attribute(cls: type, name: str) -> Member:
    return Member(name, getter=Method(name, lambda: getattr(cls, name), (0, 0, 0)))


def static_members(cls: type) -> Iterator[Member]:
    for name, definition in _public_definitions(cls).items():
        if isinstance(definition, staticmethod | classmethod):
            yield Member(name, Method(name, getattr(cls, name), analyze(getattr(cls, name))))
        elif not hasattr(type(definition), "__get__") and name not in ("name", "length"):
            yield _class_attribute(cls, name)


_SLOT_NAMES: WeakKeyDictionary[type, tuple[str, ...]] = WeakKeyDictionary()


def _slot_names(cls: type) -> tuple[str, ...]:
    if cls not in _SLOT_NAMES:
        definitions = _public_definitions(cls).items()
        _SLOT_NAMES[cls] = tuple(name for name, value in definitions if isinstance(value, MemberDescriptorType))
    return _SLOT_NAMES[cls]


def own_attribute(instance: object, name: str, missing: object) -> object:
    cls: type = type(instance)
    if name in getattr(instance, "__dict__", ()) or name in _slot_names(cls):
        return getattr(instance, name, missing)
    return missing


def own_attribute_names(instance: object) -> list[str]:
    cls: type = type(instance)
    slots = [name for name in _slot_names(cls) if hasattr(instance, name)]
    return [*slots, *(name for name in getattr(instance, "__dict__", ()) if isinstance(name, str))]


def attribute_takes_copy(instance: object, name: str) -> bool:
    """True if it is annotated as a container, or holds one now."""
    if isinstance(getattr(instance, name), dict | list | set | bytes):
        return True
    return any(wants_copy(vars(base).get("__annotations__", {}).get(name, "")) for base in type(instance).__mro__)


def _finished(value: object = None) -> dict[str, object]:
    return {"value": undefined if value is None else value, "done": True}


def _next(iterator: Iterator[object]) -> dict[str, object]:
    try:
        return {"value": next(iterator), "done": False}
    except StopIteration as stop:
        return _finished(stop.value)


def _close(iterator: Iterator[object]) -> dict[str, object]:
    # Only a generator is closed: a file, say, is its owner's to close.
    if hasattr(iterator, "throw"):
        iterator.close()  # type: ignore[attr-defined]
    return _finished()


async def _next_asynchronously(iterator: AsyncIterator[object]) -> dict[str, object]:
    try:
        return {"value": await anext(iterator), "done": False}
    except StopAsyncIteration:
        return _finished()


async def _close_asynchronously(iterator: AsyncIterator[object]) -> dict[str, object]:
    if hasattr(iterator, "athrow"):
        await iterator.aclose()  # type: ignore[attr-defined]
    return _finished()


def iterator_members(protocol: str) -> list[Member]:
    functions: dict[str, Callable[..., object]] = {"next": _next, "return": _close}
    if protocol == "__anext__":
        functions = {"next": _next_asynchronously, "return": _close_asynchronously}
    return [Member(name, Method(name, function, (0, 0, 0))) for name, function in functions.items()]
