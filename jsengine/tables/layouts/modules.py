"""Modules and their namespace objects."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import CELL, OBJECT

# `requested` has a Module for each request, once loaded.
# A foreign module has no `body`, but a `provider`, and once that has answered a `value`. Until then `importers` lists
# each Module that wants a name from it, and the number of the entry that does.
# `exports` maps each name to its Box, or to the number of the interface entry that forwards it.
MODULE = Layout(
    "Module",
    CELL,
    "uint8_t status; uint8_t has_star_exports; uint8_t has_provisional_imports; uint8_t exports_properties; "
    "String* name; Function* body; Vector* requested; Object* provider; Value value; Array* importers; "
    "Collection* exports; Box* namespace; Object* meta; Value error; Module* cycle_root; Promise* promise; "
    "Array* async_parents; uint32_t search_index; uint32_t ancestor_index; uint32_t pending_dependencies; "
    "uint64_t async_order",
)
# `bindings` maps each exported name, in order, to its Box. It is NULL until first needed.
MODULE_NAMESPACE = Layout("ModuleNamespace", OBJECT, "Module* module; Collection* bindings")

GROUP = Group(range(49, 50), range(144, 146), (MODULE, MODULE_NAMESPACE))
