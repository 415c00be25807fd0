"""The actions that a cache entry can stand for.

A new one needs a row here, the code in objects/lookup.pyx that finds it, and the code in
runtime/operations/properties.pyx that performs it. Each tier does in place only the actions that it names, and calls
the runtime for the rest.
"""

from typing import NamedTuple

from jsengine.tables.abi.model import constants, enum


class Access(NamedTuple):
    name: str
    # It holds only while the entry's `guard` is intact.
    is_guarded: bool = False
    # The object takes the shape `target`.
    adds_property: bool = False


ACCESSES = (
    Access("ACCESS_NONE"),
    # Own data at word `offset` of the object, or at overflow.items[offset].
    Access("ACCESS_INLINE"),
    Access("ACCESS_OVERFLOW"),
    # Inherited or absent: the value is `target`.
    Access("ACCESS_CONSTANT", is_guarded=True),
    # Inherited data in slot `offset` of `target`.
    Access("ACCESS_HOLDER", is_guarded=True),
    # Inherited: call `target`, the getter or setter.
    Access("ACCESS_ACCESSOR", is_guarded=True),
    # The Accessor in slot `offset`.
    Access("ACCESS_OWN_ACCESSOR", is_guarded=True),
    # The value goes as for own data. The overflow may have to grow.
    Access("ACCESS_ADD_INLINE", is_guarded=True, adds_property=True),
    Access("ACCESS_ADD_OVERFLOW", is_guarded=True, adds_property=True),
)

enum("objects.lookup", "Access", *(each.name for each in ACCESSES))
# Sets of actions, with a bit for each.
constants(
    "objects.lookup",
    GUARDED_ACCESSES=sum(each.is_guarded << number for number, each in enumerate(ACCESSES)),
    ADDING_ACCESSES=sum(each.adds_property << number for number, each in enumerate(ACCESSES)),
)
