"""The cells whose references the collector treats as weak."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import CELL

# Pairs of key and value. A value lives only while its key does; a full collection turns dead pairs into holes.
# `used` and `count` are for the hash table built on it, and the collector leaves them alone.
EPHEMERON_TABLE = Layout(
    "EphemeronTable", CELL, "uint32_t capacity; uint32_t used; uint32_t count", tail="Value items", counted=True
)

GROUP = Group(range(20, 22), range(0), (EPHEMERON_TABLE,))
