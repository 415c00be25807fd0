"""The methods that scripts see on Python's iterators."""

from __future__ import annotations

from jsengine.api.exposure.signatures import Member, Method, analyze
from jsengine.api.markers import IteratorResult, undefined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import AsyncIterator, Callable, Iterator
    from typing import Any


def _result(value: object, done: bool) -> object:
    return IteratorResult(undefined if done and value is None else value, done)


def _next(iterator: Iterator[object]) -> object:
    try:
        return _result(next(iterator), False)
    except StopIteration as stop:
        return _result(stop.value, True)


def _close(iterator: Any) -> object:
    # Only a generator is closed: a file, say, is its owner's to close.
    if hasattr(iterator, "throw"):
        iterator.close()
    return _result(None, True)


async def _next_asynchronously(iterator: AsyncIterator[object]) -> object:
    try:
        return _result(await anext(iterator), False)
    except StopAsyncIteration:
        return _result(None, True)


async def _close_asynchronously(iterator: Any) -> object:
    if hasattr(iterator, "athrow"):
        await iterator.aclose()
    return _result(None, True)


def iterator_members(protocol: str) -> list[Member]:
    functions: dict[str, Callable[..., object]] = {"next": _next, "return": _close}
    if protocol == "__anext__":
        functions = {"next": _next_asynchronously, "return": _close_asynchronously}
    return [Member(name, Method(function, analyze(function, name, 1))) for name, function in functions.items()]
