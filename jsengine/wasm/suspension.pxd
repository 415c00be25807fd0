"""Promise integration: WebAssembly.promising and WebAssembly.Suspending."""

from libc.stdint cimport uint64_t

from jsengine.heap.wasm_cells_gen cimport WasmReference
from jsengine.objects.intrinsics_gen cimport ROOT_WASM_SUSPENSION
from jsengine.objects.isolate cimport Isolate


cdef inline bint is_on_own_stack(Isolate* vm) noexcept nogil:
    """True while the code that runs was called through `promising`, with no script in between."""
    return vm.roots.items[ROOT_WASM_SUSPENSION] != NULL


# In that case: has the import called on the stack that this was entered from. It may suspend this one meanwhile.
cdef int call_import_outside(Isolate* vm, WasmReference* callee, uint64_t* words) except -1 nogil
cdef void define_suspension_interfaces(Isolate* vm) noexcept nogil
