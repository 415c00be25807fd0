"""Tags and exceptions, for modules and for scripts."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.heap.wasm_cells_gen cimport WasmTag, WasmType
from jsengine.objects.isolate cimport Isolate

cdef WasmTag* new_wasm_tag(Isolate* vm, Object* prototype, WasmType* type) noexcept nogil
cdef void define_exception_interfaces(Isolate* vm) noexcept nogil
