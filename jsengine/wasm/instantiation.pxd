"""From a module and an import object to an instance."""

from jsengine.heap.core_cells_gen cimport Object, String, Value
from jsengine.heap.wasm_cells_gen cimport WasmContext, WasmInstance, WasmModule
from jsengine.objects.isolate cimport Isolate
from jsengine.wasm.module cimport WasmSpan

# Reads and checks the imports. Nothing of the module has run yet.
cdef WasmContext* link_wasm_imports(Isolate* vm, WasmModule* module, Value imports) except NULL nogil
# Initializes a linked context and runs its start function.
cdef WasmInstance* start_wasm_instance(Isolate* vm, WasmContext* context, Object* prototype) except NULL nogil
# What a module needs before it has a context, and then what leads from that to things outside the heap.
cdef int prepare_code(Isolate* vm, WasmModule* owner) except -1 nogil
cdef int connect_context(Isolate* vm, WasmContext* context) except -1 nogil
cdef String* wasm_name(Isolate* vm, WasmSpan name) except NULL nogil
