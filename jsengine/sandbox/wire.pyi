from collections.abc import Callable
from typing import Any, final

from jsengine.api.values.converters import Converters

class Damage(ValueError): ...

@final
class Form:
    def __init__(self, kind: int, *parts: object) -> None: ...
    @property
    def kind(self) -> int: ...
    @property
    def parts(self) -> tuple[object, ...]: ...

@final
class Numbers:
    def __init__(self, format: str, item_size: int, data: bytes) -> None: ...

def parts_of_numbers(source: object) -> tuple[str, int, bytes]: ...
def encode(
    head: tuple[object, ...],
    values: tuple[object, ...] = (),
    reduce: Callable[[Any, bool], object] | None = None,
    rekey: Callable[[dict[object, object]], object] | None = None,
    converters: Converters | None = None,
    budget: int = ...,
) -> bytes: ...
def decode(
    message: bytes | bytearray,
    revive: Callable[[int, list[Any]], object] | None = None,
    make_set: Callable[[list[object]], object] | None = None,
    budget: int = ...,
) -> tuple[list[Any], int, bool]: ...
def size_of(start: bytes | bytearray) -> int: ...
