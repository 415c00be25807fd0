"""The cells behind Map, Set and their weak relatives."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import CELL, OBJECT

# `used` of `capacity` entries, each `width` words, then the buckets; runtime/data/ordered_table.pxd has more.
ORDERED_TABLE = Layout(
    "OrderedTable",
    CELL,
    "uint32_t traced_words; OrderedTable* successor; uint32_t capacity; uint32_t used; uint32_t count; "
    "uint32_t first_live; uint32_t width; uint32_t has_cursors",
    tail="Value entries",
    counted=True,
)
COLLECTION = Layout("Collection", OBJECT, "OrderedTable* table", kinds=("MAP", "SET"))
# `table` and `position` are a TableCursor.
COLLECTION_ITERATOR = Layout(
    "CollectionIterator",
    OBJECT,
    "OrderedTable* table; uint32_t position; uint32_t view",
    kinds=("MAP_ITERATOR", "SET_ITERATOR"),
)

WEAK_COLLECTION = Layout("WeakCollection", OBJECT, "EphemeronTable* table", kinds=("WEAK_MAP", "WEAK_SET"))
# `target` has one item.
WEAK_REF = Layout("WeakRef", OBJECT, "WeakVector* target")
# `target` has one item, and is NULL once unregistered. `sibling` has the same unregister token.
REGISTRATION = Layout("Registration", CELL, "WeakVector* target; Value held; Registration* next; Registration* sibling")
# `tokens` maps each unregister token to its newest Registration.
FINALIZATION_REGISTRY = Layout(
    "FinalizationRegistry", OBJECT, "Value cleanup; Realm* realm; Registration* first; WeakCollection* tokens"
)

GROUP = Group(
    range(40, 44),
    range(128, 140),
    (ORDERED_TABLE, COLLECTION, COLLECTION_ITERATOR, WEAK_COLLECTION, WEAK_REF, REGISTRATION, FINALIZATION_REGISTRY),
)
