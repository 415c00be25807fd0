"""Before a memory's bytes lie the bounds that compiled code checks.

A table's elements never move either, though growth replaces them: optimized loops may hold any address near them.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t

from jsengine.builtins.web.bytes cimport PINNED_VIEW
from jsengine.heap.collector cimport collect_all
from jsengine.heap.core_cells_gen cimport (
    ArrayBuffer, KIND_ARRAY_BUFFER, KIND_SHARED_ARRAY_BUFFER, Object, Value, Vector,
)
from jsengine.heap.heap cimport allocate, ensure_cell_room, ensure_room, new_external, resize_external
from jsengine.heap.pages cimport release_free_arenas
from jsengine.heap.wasm_cells_gen cimport (
    KIND_WASM_GLOBAL, KIND_WASM_MEMORY, KIND_WASM_REFERENCE, KIND_WASM_TABLE, WasmContext, WasmGlobal, WasmMemory,
    WasmReference, WasmTable,
)
from jsengine.objects.intrinsics_gen cimport ARRAY_BUFFER_PROTOTYPE, SHARED_ARRAY_BUFFER_PROTOTYPE
from jsengine.objects.isolate cimport Isolate, intrinsic, poll_isolate, store
from jsengine.objects.object cimport new_object
from jsengine.objects.vector cimport EMPTY_VECTOR, copy_values, new_old_vector
from jsengine.runtime.data.array_buffer cimport MAX_BYTE_LENGTH, SharedMemory, detach_array_buffer
from jsengine.runtime.data.mapped_memory cimport extend_memory, map_memory, release_mapped_memory
from jsengine.runtime.errors cimport throw_range_error
from jsengine.runtime.operations.integrity cimport INTEGRITY_FROZEN, set_integrity_level
from jsengine.wasm.module cimport (
    DecodedModule, WASM_MAX_PAGES, WASM_MAX_PAGES_64, WASM_MAX_TABLE_SIZE, WasmBounds, function_item, type_of_function,
)
from jsengine.wasm.numbers_gen cimport WASM_MEMORY_BOUNDS, WASM_PAGE_BYTES
from jsengine.wasm.types cimport ValueType, is_reference_type

cdef enum:
    # A multiple of every system's page size. It begins with the mapping's header.
    PREFIX_BYTES = WASM_PAGE_BYTES


cdef inline size_t bytes_in(uint64_t pages) noexcept nogil:
    return pages * WASM_PAGE_BYTES


cdef inline uint64_t page_limit(bint is_64_bit, bint has_maximum, uint64_t maximum) noexcept nogil:
    cdef uint64_t most = WASM_MAX_PAGES_64 if is_64_bit else WASM_MAX_PAGES
    return min(maximum, most) if has_maximum else most


cdef void set_pages(Isolate* vm, WasmMemory* memory, uint32_t pages) noexcept nogil:
    cdef int extent
    memory.pages = pages
    for extent in range(WASM_MEMORY_BOUNDS):
        (<int64_t*>memory.base)[-1 - extent] = <int64_t>bytes_in(pages) - extent
    resize_external(&vm.heap, memory.storage, PREFIX_BYTES + bytes_in(pages))


cdef void free_garbage(Isolate* vm) noexcept nogil:
    collect_all(&vm.heap)
    release_free_arenas()


cdef WasmMemory* new_wasm_memory(Isolate* vm, Object* prototype, WasmBounds bounds) except NULL nogil:
    cdef uint64_t most = page_limit(bounds.is_64_bit, bounds.has_maximum, bounds.maximum)
    if bounds.minimum > most:
        throw_range_error(vm, "WebAssembly.Memory(): the initial size exceeds the engine's limit")
    cdef size_t size = PREFIX_BYTES + bytes_in(bounds.minimum), reserved = PREFIX_BYTES + bytes_in(most)
    ensure_room(&vm.heap, size)
    cdef uint8_t* start = <uint8_t*>map_memory(size, reserved)
    if start == NULL:
        free_garbage(vm)
        start = <uint8_t*>map_memory(size, reserved)
    if start == NULL:
        throw_range_error(vm, "WebAssembly.Memory(): could not allocate memory")
    cdef WasmMemory* memory = <WasmMemory*>new_object(vm, KIND_WASM_MEMORY, prototype)
    memory.storage = new_external(&vm.heap, start, release_mapped_memory, 0)
    memory.base, memory.maximum, memory.is_shared = start + <int>PREFIX_BYTES, bounds.maximum, bounds.is_shared
    memory.has_maximum, memory.is_64_bit = bounds.has_maximum, bounds.is_64_bit
    set_pages(vm, memory, bounds.minimum)
    return memory


cdef bint grow_wasm_memory(Isolate* vm, WasmMemory* memory, uint64_t pages) except -1 nogil:
    cdef ArrayBuffer* buffer
    cdef SharedMemory* header = <SharedMemory*>memory.storage.data
    cdef uint32_t views
    if pages > page_limit(memory.is_64_bit, memory.has_maximum, memory.maximum) - memory.pages:
        return False
    ensure_room(&vm.heap, bytes_in(pages))
    if pages and not extend_memory(header, memory.storage.size, bytes_in(pages)):
        free_garbage(vm)
        if not extend_memory(header, memory.storage.size, bytes_in(pages)):
            return False
    set_pages(vm, memory, memory.pages + pages)
    buffer, memory.buffer = memory.buffer, NULL
    if buffer != NULL and not memory.is_shared:
        # The host's views stay good, and go on keeping the bytes alive.
        views, buffer.views = buffer.views, 0
        detach_array_buffer(vm, buffer)
        buffer.views = views
        store(vm, buffer, &buffer.storage, memory.storage)
    return True


cdef ArrayBuffer* wasm_memory_buffer(Isolate* vm, WasmMemory* memory) except NULL nogil:
    if memory.buffer != NULL:
        return memory.buffer
    cdef int kind = KIND_SHARED_ARRAY_BUFFER if memory.is_shared else KIND_ARRAY_BUFFER
    cdef int prototype = SHARED_ARRAY_BUFFER_PROTOTYPE if memory.is_shared else ARRAY_BUFFER_PROTOTYPE
    cdef ArrayBuffer* buffer = <ArrayBuffer*>new_object(vm, kind, intrinsic(vm, prototype))
    buffer.storage, buffer.data = memory.storage, memory.base
    buffer.byte_length = buffer.max_byte_length = min(bytes_in(memory.pages), <size_t>MAX_BYTE_LENGTH)
    # The memory is a view too, so no script can transfer its buffer.
    buffer.views = PINNED_VIEW
    if memory.is_shared:
        set_integrity_level(vm, <Object*>buffer, INTEGRITY_FROZEN)
    store(vm, memory, &memory.buffer, buffer)
    return buffer


cdef WasmTable* new_wasm_table(
    Isolate* vm, Object* prototype, WasmBounds bounds, ValueType type, Value initial
) except NULL nogil:
    cdef WasmTable* table = <WasmTable*>new_object(vm, KIND_WASM_TABLE, prototype)
    table.elements, table.code, table.defined = EMPTY_VECTOR, type.code, type.defined
    table.has_maximum, table.maximum, table.is_64_bit = bounds.has_maximum, bounds.maximum, bounds.is_64_bit
    if not grow_wasm_table(vm, table, bounds.minimum, initial):
        throw_range_error(vm, "WebAssembly.Table(): the initial size exceeds the engine's limit")
    return table


cdef bint grow_wasm_table(Isolate* vm, WasmTable* table, uint64_t count, Value initial) except -1 nogil:
    cdef size_t capacity, size = <size_t>table.size + count
    cdef Vector* elements
    if max(size, count) > WASM_MAX_TABLE_SIZE or (table.has_maximum and size > table.maximum):
        return False
    if size > table.elements.capacity:
        capacity = max(size, <size_t>table.size * 2)
        ensure_cell_room(&vm.heap, capacity * sizeof(Value))
        elements = new_old_vector(vm, capacity)
        copy_values(vm, elements, elements.items, table.elements.items, table.size)
        store(vm, table, &table.elements, elements)
    table.size = size
    fill_wasm_table(vm, table, size - count, count, initial)
    return True


cdef int fill_wasm_table(Isolate* vm, WasmTable* table, uint32_t start, uint32_t count, Value value) except -1 nogil:
    cdef uint32_t index
    for index in range(start, start + count):
        store(vm, table.elements, &table.elements.items[index], value)
    return poll_isolate(vm, count // 8)


cdef WasmGlobal* new_wasm_global(
    Isolate* vm, Object* prototype, ValueType type, bint is_mutable, uint64_t word
) noexcept nogil:
    cdef WasmGlobal* variable = <WasmGlobal*>new_object(vm, KIND_WASM_GLOBAL, prototype)
    variable.code, variable.defined, variable.is_mutable = type.code, type.defined, is_mutable
    write_wasm_global(vm, variable, word)
    return variable


cdef uint64_t read_wasm_global(WasmGlobal* variable) noexcept nogil:
    return <uint64_t>variable.reference if is_reference_type(variable.code) else variable.low


cdef void write_wasm_global(Isolate* vm, WasmGlobal* variable, uint64_t word) noexcept nogil:
    if is_reference_type(variable.code):
        store(vm, variable, &variable.reference, <void*>word)
    else:
        variable.low = word


cdef WasmReference* function_reference(Isolate* vm, WasmContext* context, uint32_t index) noexcept nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef Value* item = &context.items[function_item(module, index)]
    cdef WasmReference* made
    if item[0] == NULL:
        made = <WasmReference*>allocate(&vm.heap, KIND_WASM_REFERENCE, sizeof(WasmReference))
        made.index, made.context, made.receiver = index, context, <Value>context
        made.entry, made.type = &module.entries[index].code, type_of_function(module, index).shared
        made.imported = made.exported = NULL
        store(vm, context, item, made)
    return <WasmReference*>item[0]
