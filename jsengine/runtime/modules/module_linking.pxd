"""Loading a module's graph, and binding its imports to exports."""

from jsengine.bytecode.compile cimport ModuleInterface
from jsengine.heap.core_cells_gen cimport Array, String, Value
from jsengine.heap.modules_cells_gen cimport Module
from jsengine.objects.isolate cimport Isolate

cdef enum ModuleStatus:
    MODULE_UNLINKED
    MODULE_LINKED
    MODULE_EVALUATING
    MODULE_EVALUATING_ASYNC
    MODULE_EVALUATED

# Of a module that has a body.
cdef const ModuleInterface* interface_of_module(Module* module) noexcept nogil
# Asks the host for a module. `referrer` and `type` may be NULL.
cdef Module* request_module(Isolate* vm, String* specifier, String* referrer, String* type) except NULL nogil
cdef int link_module(Isolate* vm, Module* module) except -1 nogil
# The Box that an export stands for, or else undefined if there is none and null if it is ambiguous.
cdef Value resolve_module_export(Isolate* vm, Module* module, String* name) except NULL nogil
# In no order, and perhaps with some that do not resolve.
cdef Array* exported_names(Isolate* vm, Module* module) except NULL nogil
