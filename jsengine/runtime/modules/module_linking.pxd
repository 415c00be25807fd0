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
# The Box that an export stands for, or else undefined if there is none and null if it is ambiguous. It runs a script
# only if `runs_getter`, and the export is a getter of a foreign module.
cdef Value resolve_module_export(Isolate* vm, Module* module, String* name, bint runs_getter) except NULL nogil
# In no order, and perhaps with some that do not resolve. They are not complete while a foreign module has yet to run.
cdef Array* exported_names(Isolate* vm, Module* module, bint* is_complete) except NULL nogil
# Once a foreign module has run, gives their values to the imports that were waiting for it.
cdef int settle_importers(Isolate* vm, Module* foreign) except -1 nogil
# Before a module with provisional imports runs, throws for one that turned out not to exist.
cdef int check_imports(Isolate* vm, Module* module) except -1 nogil
cdef Value throw_missing_export(Isolate* vm, String* specifier, String* name, bint is_ambiguous) except NULL nogil
