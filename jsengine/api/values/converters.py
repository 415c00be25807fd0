"""`Context(converters=...)`: the program's own say in how its values cross."""

from __future__ import annotations

from weakref import WeakKeyDictionary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

COMMONEST_TYPES = (type(None), bool, int, float, str, dict, list, tuple)


class Converters:
    def __init__(self, functions: Any) -> None:
        if not hasattr(functions, "items"):
            raise TypeError(f"converters must map classes to functions, not be a {type(functions).__name__}")
        self.functions: dict[type, Callable[[Any], object]] = dict(functions.items())
        for cls, function in self.functions.items():
            if not isinstance(cls, type) or hasattr(cls, "__origin__") or not callable(function):
                raise TypeError(f"converters must map classes to functions, but maps {cls!r} to {function!r}")
        self._chosen: WeakKeyDictionary[type, type | None] = WeakKeyDictionary()
        # If not, those values keep their fast way.
        self.takes_commonest = any(map(self.class_for, COMMONEST_TYPES))

    def class_for(self, cls: type) -> type | None:
        """The nearest base that has a converter, or else the first abstract class that it is registered with."""
        try:
            return self._chosen[cls]
        except KeyError:
            candidates = [base for base in cls.__mro__[:-1] if base in self.functions]
            candidates += [base for base in self.functions if issubclass(cls, base)]
            chosen = self._chosen[cls] = candidates[0] if candidates else None
            return chosen

    def apply(self, value: object) -> object:
        """One converter's result may be another's, but none is asked twice: `{float: round_off}` must end."""
        asked = []
        while (cls := self.class_for(type(value))) is not None and cls not in asked:
            asked.append(cls)
            value = self.functions[cls](value)
        return value
