"""An image has the cells, the memories and each module's bytes. Their tables are decoded again, with no need to
validate the functions, and those are compiled when they are next called.
"""

from libc.stdint cimport uint32_t

from jsengine.heap.core_cells_gen cimport WeakVector
from jsengine.heap.value cimport HOLE, has_kind
from jsengine.heap.wasm_cells_gen cimport KIND_WASM_MODULE, WasmContext, WasmMemory, WasmModule, WasmReference
from jsengine.objects.intrinsics_gen cimport ROOT_WASM_REVIVALS
from jsengine.objects.isolate cimport Isolate, get_root, set_root
from jsengine.objects.vector cimport weak_append
from jsengine.wasm.decoder cimport decode_again
from jsengine.wasm.instantiation cimport connect_context, prepare_code
from jsengine.wasm.module cimport DecodedModule, decoded_module, function_item, memory_item
from jsengine.wasm.types cimport rehash_types


cdef void list_for_revival(Isolate* vm, void* cell) noexcept nogil:
    set_root(vm, ROOT_WASM_REVIVALS, weak_append(vm, <WeakVector*>get_root(vm, ROOT_WASM_REVIVALS), cell))


cdef int revive_context(Isolate* vm, WasmContext* context) except -1 nogil:
    cdef DecodedModule* module = decoded_module(context.owner)
    cdef WasmReference* reference
    cdef uint32_t index
    prepare_code(vm, context.owner)
    connect_context(vm, context)
    if module.memory_count and context.items[memory_item(module, 0)] != NULL:
        context.memory_base = (<WasmMemory*>context.items[memory_item(module, 0)]).base
    for index in range(module.function_count):
        reference = <WasmReference*>context.items[function_item(module, index)]
        if reference != NULL and reference.context == context:
            reference.entry = &module.entries[index].code
    return 0


cdef int revive_wasm(Isolate* vm) except -1 nogil:
    cdef WeakVector* cells = <WeakVector*>get_root(vm, ROOT_WASM_REVIVALS)
    cdef size_t index
    rehash_types(vm)
    # A module comes before its contexts.
    for index in range(cells.used if cells != NULL else 0):
        if has_kind(cells.items[index], KIND_WASM_MODULE):
            decode_again(vm, <WasmModule*>cells.items[index])
        elif cells.items[index] != HOLE:
            revive_context(vm, <WasmContext*>cells.items[index])
    return 0
