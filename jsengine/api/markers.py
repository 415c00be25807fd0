"""The two values that Python has no words for."""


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


undefined = UndefinedType()
