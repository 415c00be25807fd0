"""The cells whose references the collector treats as weak."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import CELL

# Pairs of key and value. A value lives only while its key does; a full collection turns dead pairs into holes.
# `capacity` counts the words in use. There is `room` for that many pairs, and after them the index of a hash table.
EPHEMERON_TABLE = Layout("EphemeronTable", CELL, "uint32_t capacity; uint32_t room", tail="Value items", counted=True)

GROUP = Group(range(20, 22), range(0), (EPHEMERON_TABLE,))
