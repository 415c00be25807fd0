"""Conversions that are simplest in Python, and whose imports most programs never need."""

from collections.abc import AsyncIterator
from datetime import datetime, timedelta, timezone
from typing import Any

from jsengine.api.errors import Unconvertible

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
MILLISECOND = timedelta(milliseconds=1)


def milliseconds_of(value: object) -> int:
    """The last resort of a conversion, so it refuses whatever is no datetime."""
    if not isinstance(value, datetime):
        raise Unconvertible(type(value).__name__)
    try:
        return ((value.astimezone() if value.utcoffset() is None else value) - EPOCH) // MILLISECOND
    except (OverflowError, OSError, ValueError):
        raise Unconvertible(f"{value!r}, which has no UTC time") from None


def datetime_at(milliseconds: float) -> datetime:
    try:
        return EPOCH + int(milliseconds) * MILLISECOND
    except (OverflowError, ValueError):
        raise Unconvertible("a Date that is invalid or outside the years 1 to 9999") from None


def public_fields(instance: Any) -> dict[str, object]:
    from dataclasses import fields

    return {field.name: getattr(instance, field.name) for field in fields(instance) if not field.name.startswith("_")}


async def iterate_asynchronously(iterator: Any) -> AsyncIterator[object]:
    while True:
        result = iterator.next()
        if hasattr(type(result), "__await__"):
            result = await result
        if getattr(result, "done", False):
            return
        try:
            yield getattr(result, "value", None)
        except GeneratorExit:
            if getattr(iterator, "return", None):
                iterator["return"]()
            raise
