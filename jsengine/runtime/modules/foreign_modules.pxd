"""Modules that have no body, since a value stands for them: CommonJS, JSON and the host's builtins.

A provider is an object of the host's. `provider.exportsOf(name)` runs the module and gives that value, and
`provider.declares(name, exportName)` says whether a name that the value lacks may still be imported, as undefined.
"""

from jsengine.heap.core_cells_gen cimport Box, String, Value
from jsengine.heap.modules_cells_gen cimport Module
from jsengine.objects.isolate cimport Isolate


cdef inline bint has_unknown_exports(Module* module) noexcept nogil:
    return module.body == NULL and module.value == NULL


cdef int run_foreign_module(Isolate* vm, Module* module) except -1 nogil
# Of a module that has run. Until this is called, the box of an export that is a getter holds the hole.
cdef int read_deferred_export(Isolate* vm, Module* module, String* name, Box* box) except -1 nogil
# Of a module that has run: a Box for a name that it does not list but that may be imported, or else undefined.
cdef Value unlisted_export(Isolate* vm, Module* module, String* name) except NULL nogil
