"""The two values that Python has no words for, and the wrappers that say how a value is to cross."""


class UndefinedType:
    """The type of `undefined`, which becomes JavaScript's `undefined` where `None` becomes `null`."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "undefined"

    def __bool__(self) -> bool:
        return False

    def __reduce__(self) -> str:
        return "undefined"


class BigInt(int):
    """An integer that becomes a BigInt however small it is."""

    __module__ = "jsengine"
    __slots__ = ()

    def __repr__(self) -> str:
        return f"BigInt({int(self)})"


class Verbatim:
    """A value of the engine's own. The context's `converters` apply neither to it nor to what its functions return."""

    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value = value


class IteratorResult:
    """Becomes `{value, done}`."""

    __slots__ = ("done", "value")

    def __init__(self, value: object, done: bool) -> None:
        self.value = value
        self.done = done


class Held:
    """A value that an exposed object holds, so that a script's writes to it must reach it. See exposure/views.py."""

    __slots__ = ("value",)
    value: object


undefined = UndefinedType()
