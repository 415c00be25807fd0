"""Traps, and the helpers for memories, tables and globals. An i32 arrives zero-extended."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memmove, memset

from jsengine.base.limits cimport EXCESS_STACK
from jsengine.base.platform cimport unlikely
from jsengine.heap.core_cells_gen cimport KIND_ERROR, Object, Value, Vector
from jsengine.heap.value cimport TRUE, has_kind
from jsengine.heap.wasm_cells_gen cimport WasmContext, WasmGlobal, WasmMemory, WasmTable
from jsengine.objects.atoms cimport ascii_key
from jsengine.objects.intrinsics_gen cimport WASM_RUNTIME_ERROR_PROTOTYPE
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.objects.names_gen cimport NAME_ok, PRIVATE_trap
from jsengine.objects.object cimport get_private, set_private
from jsengine.objects.vector cimport EMPTY_VECTOR, copy_values
from jsengine.runtime.data.waiters cimport WaitRequest, notify_waiters, wait_blocking
from jsengine.runtime.errors cimport throw_error
from jsengine.runtime.stack_trace cimport WasmCall
from jsengine.wasm.calls cimport return_address, unwind_wasm
from jsengine.wasm.module cimport DecodedModule, memory_item
from jsengine.wasm.numbers_gen cimport (
    WASM_HELPER_COUNT, WASM_HELPER_FIRST_CALL, WASM_HELPER_GLOBAL_SET, WASM_HELPER_MEMORY_COPY, WASM_HELPER_MEMORY_FILL,
    WASM_HELPER_MEMORY_GROW, WASM_HELPER_MEMORY_INIT, WASM_HELPER_MEMORY_NOTIFY, WASM_HELPER_MEMORY_WAIT32,
    WASM_HELPER_MEMORY_WAIT64, WASM_HELPER_POLL, WASM_HELPER_REF_FUNC, WASM_HELPER_SEGMENT_DROP, WASM_HELPER_TABLE_COPY,
    WASM_HELPER_TABLE_FILL, WASM_HELPER_TABLE_GROW, WASM_HELPER_TABLE_INIT, WASM_HELPER_TABLE_SET, WASM_HELPER_TICK,
    WASM_HELPER_TRAP, WASM_PAGE_BYTES, WASM_TRAP_KIND_BITS, WASM_TRAP_MEMORY, WASM_TRAP_MESSAGES, WASM_TRAP_PENDING,
    WASM_TRAP_STACK, WASM_TRAP_TABLE, WASM_TRAP_UNSHARED,
)
from jsengine.wasm.stack_frames cimport FrameRecord
from jsengine.wasm.store cimport (
    fill_wasm_table, function_reference, grow_wasm_memory, grow_wasm_table, wasm_memory_buffer, write_wasm_global,
)
from jsengine.wasm.tiers cimport wasm_first_call, wasm_tick

cdef enum:
    # Long copies poll between pieces of this size.
    PIECE_BYTES = 1 << 20
    # A copy of this much costs no more than other instructions, so it need not be counted.
    SHORT_BYTES = 64

cdef enum WaitOutcome:
    WAIT_WOKEN
    WAIT_NOT_EQUAL
    WAIT_TIMED_OUT

cdef const double SECONDS_PER_NANOSECOND = 1e-9
ctypedef void* Address
cdef Address[<int>WASM_HELPER_COUNT] helpers


cdef void register_helper(int number, void* function) noexcept nogil:
    helpers[number] = function


cdef void** wasm_helpers() noexcept nogil:
    return helpers


cdef bint is_trap(Value exception) noexcept nogil:
    return has_kind(exception, KIND_ERROR) and get_private(<Object*>exception, PRIVATE_trap) != NULL


cdef int throw_pending_trap(WasmContext* context) except -1 nogil:
    cdef Isolate* vm = isolate_of(context)
    cdef int trap = context.pending_trap
    context.pending_trap = WASM_TRAP_PENDING
    if trap == WASM_TRAP_PENDING:
        return -1
    try:
        if trap == WASM_TRAP_STACK:
            vm.heap.limits.exceed(&vm.heap.limits, EXCESS_STACK)
        throw_error(vm, WASM_RUNTIME_ERROR_PROTOTYPE, WASM_TRAP_MESSAGES[trap], NULL, NULL)
    finally:
        if has_kind(vm.exception, KIND_ERROR):
            set_private(vm, <Object*>vm.exception, PRIVATE_trap, TRUE)
    return -1


cdef void trap(WasmContext* context, uint64_t what, FrameRecord* frame) noexcept nogil:
    raise_trap(context, what, FrameRecord(frame, <char*>return_address()))


cdef void raise_trap(WasmContext* context, uint64_t what, FrameRecord record) noexcept nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef int kind = what & (1 << WASM_TRAP_KIND_BITS) - 1
    (<WasmCall*>isolate_of(context).wasm_call).exit = &record
    module.trap_position = what >> WASM_TRAP_KIND_BITS
    if kind != WASM_TRAP_PENDING:
        context.pending_trap = kind
    try:
        throw_pending_trap(context)
    finally:
        module.trap_position = 0
        unwind_wasm(isolate_of(context))
        return


cdef int64_t poll_context(WasmContext* context, uint64_t work) except -1 nogil:
    return poll_isolate(isolate_of(context), work)


cdef inline bint is_within(uint64_t start, uint64_t count, uint64_t size) noexcept nogil:
    return start <= size and count <= size - start


cdef inline uint8_t* memory_range(
    WasmContext* context, uint64_t item, uint64_t start, uint64_t count
) except NULL nogil:
    cdef uint8_t* base = (<WasmMemory*>item_at(context, item)).base
    if unlikely(not is_within(start, count, (<uint64_t*>base)[-1])):
        fail_with_trap(context, WASM_TRAP_MEMORY)
    return base + start


cdef const uint8_t* data_range(
    WasmContext* context, uint64_t segment, uint64_t start, uint64_t count, int trap
) except NULL nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef bint is_dropped = context.segments.items[module.element_count + segment] == NULL
    if not is_within(start, count, 0 if is_dropped else module.data[segment].size):
        fail_with_trap(context, trap)
    return module.data[segment].data + start


cdef Value* element_range(
    WasmContext* context, uint64_t segment, uint64_t start, uint64_t count, int trap
) except NULL nogil:
    cdef Vector* elements = <Vector*>context.segments.items[segment]
    if elements == NULL:
        elements = EMPTY_VECTOR
    if not is_within(start, count, elements.capacity):
        fail_with_trap(context, trap)
    return elements.items + start


cdef int64_t memory_grow(WasmContext* context, uint64_t item, uint64_t pages) except -1 nogil:
    cdef WasmMemory* memory = <WasmMemory*>item_at(context, item)
    cdef uint32_t before = memory.pages
    return before + 1 if grow_wasm_memory(isolate_of(context), memory, pages) else 0


cdef int64_t memory_fill(
    WasmContext* context, uint64_t item, uint64_t start, uint64_t byte, uint64_t count
) except -1 nogil:
    cdef uint8_t* target = memory_range(context, item, start, count)
    cdef uint64_t piece
    while count:
        piece = min(count, <uint64_t>PIECE_BYTES)
        count -= piece
        memset(target + count, byte, piece)
        poll_context(context, piece // BYTES_PER_WORK)
    return 0


cdef int64_t memory_copy(
    WasmContext* context, uint64_t item, uint64_t source_item, uint64_t start, uint64_t source_start, uint64_t count
) except -1 nogil:
    cdef uint8_t* target = memory_range(context, item, start, count)
    cdef uint8_t* source = memory_range(context, source_item, source_start, count)
    if unlikely(count > SHORT_BYTES):
        return copy_in_pieces(context, target, source, count)
    memmove(target, source, count)
    return 0


cdef int64_t copy_in_pieces(
    WasmContext* context, uint8_t* target, const uint8_t* source, uint64_t count
) except -1 nogil:
    cdef uint64_t piece, offset, remaining = count
    while remaining:
        piece = min(remaining, <uint64_t>PIECE_BYTES)
        offset = count - remaining if target < source else remaining - piece
        memmove(target + offset, source + offset, piece)
        remaining -= piece
        poll_context(context, piece // BYTES_PER_WORK)
    return 0


cdef int64_t wasm_memory_init(
    WasmContext* context, uint64_t item, uint64_t segment, uint64_t target, uint64_t source, uint64_t count
) except -1 nogil:
    cdef const uint8_t* data = data_range(context, segment, source, count, WASM_TRAP_MEMORY)
    return copy_in_pieces(context, memory_range(context, item, target, count), data, count)


cdef int64_t segment_drop(WasmContext* context, uint64_t segment) except -1 nogil:
    context.segments.items[segment] = NULL
    return 0


cdef WasmTable* checked_table(WasmContext* context, uint64_t item, uint64_t start, uint64_t count) except NULL nogil:
    cdef WasmTable* table = <WasmTable*>item_at(context, item)
    if not is_within(start, count, table.size):
        fail_with_trap(context, WASM_TRAP_TABLE)
    return table


cdef int64_t table_fill(
    WasmContext* context, uint64_t item, uint64_t start, Value value, uint64_t count
) except -1 nogil:
    return fill_wasm_table(isolate_of(context), checked_table(context, item, start, count), start, count, value)


cdef int64_t table_set(WasmContext* context, uint64_t item, uint64_t index, Value value) except -1 nogil:
    return table_fill(context, item, index, value, 1)


cdef int64_t table_grow(WasmContext* context, uint64_t item, Value value, uint64_t count) except -1 nogil:
    cdef WasmTable* table = <WasmTable*>item_at(context, item)
    cdef uint32_t before = table.size
    return before + 1 if grow_wasm_table(isolate_of(context), table, count, value) else 0


cdef int copy_elements(
    WasmContext* context, uint64_t item, uint64_t target, Value* source, uint64_t count
) except -1 nogil:
    cdef Vector* elements = checked_table(context, item, target, count).elements
    copy_values(isolate_of(context), elements, elements.items + target, source, count)
    return poll_context(context, count * sizeof(Value) // BYTES_PER_WORK)


cdef int64_t table_copy(
    WasmContext* context, uint64_t item, uint64_t source_item, uint64_t target, uint64_t source, uint64_t count
) except -1 nogil:
    cdef Vector* elements = checked_table(context, source_item, source, count).elements
    return copy_elements(context, item, target, elements.items + source, count)


cdef int64_t wasm_table_init(
    WasmContext* context, uint64_t item, uint64_t segment, uint64_t target, uint64_t source, uint64_t count
) except -1 nogil:
    return copy_elements(context, item, target, element_range(context, segment, source, count, WASM_TRAP_TABLE), count)


cdef int64_t ref_func(WasmContext* context, uint64_t index) except -1 nogil:
    return <int64_t>function_reference(isolate_of(context), context, index)


cdef int64_t global_set(WasmContext* context, uint64_t item, uint64_t reference) except -1 nogil:
    write_wasm_global(isolate_of(context), <WasmGlobal*>item_at(context, item), reference)
    return 0


cdef WasmMemory* memory_around(WasmContext* context, void* place) noexcept nogil:
    cdef WasmMemory** memories = <WasmMemory**>context.items + memory_item(<DecodedModule*>context.module, 0)
    while <size_t>(<uint8_t*>place - memories[0].base) >= <size_t>memories[0].pages * WASM_PAGE_BYTES:
        memories += 1
    return memories[0]


cdef int64_t memory_notify(WasmContext* context, void* place, uint64_t address, uint64_t most) except -1 nogil:
    cdef WasmMemory* memory = memory_around(context, place)
    if not memory.is_shared:
        return 0
    return notify_waiters(isolate_of(context), wasm_memory_buffer(isolate_of(context), memory), place, most)


cdef int64_t memory_wait(WasmContext* context, void* place, int shift, uint64_t expected, int64_t time) except -1 nogil:
    cdef Isolate* vm = isolate_of(context)
    cdef WasmMemory* memory = memory_around(context, place)
    if not memory.is_shared:
        fail_with_trap(context, WASM_TRAP_UNSHARED)
    cdef double timeout = INFINITY if time < 0 else time * SECONDS_PER_NANOSECOND
    cdef WaitRequest request = WaitRequest(wasm_memory_buffer(vm, memory), place, shift, expected, timeout)
    cdef Value outcome = wait_blocking(vm, &request)
    if outcome == <Value>NAME_ok:
        return WAIT_WOKEN
    return WAIT_NOT_EQUAL if outcome == <Value>ascii_key(vm, "not-equal") else WAIT_TIMED_OUT


cdef int64_t memory_wait32(
    WasmContext* context, void* place, uint64_t address, uint64_t expected, int64_t nanoseconds
) except -1 nogil:
    return memory_wait(context, place, 2, expected, nanoseconds)


cdef int64_t memory_wait64(
    WasmContext* context, void* place, uint64_t address, uint64_t expected, int64_t nanoseconds
) except -1 nogil:
    return memory_wait(context, place, 3, expected, nanoseconds)


register_helper(WASM_HELPER_TRAP, <void*>trap)
register_helper(WASM_HELPER_POLL, <void*>poll_context)
register_helper(WASM_HELPER_TICK, <void*>wasm_tick)
register_helper(WASM_HELPER_FIRST_CALL, <void*>wasm_first_call)
register_helper(WASM_HELPER_MEMORY_GROW, <void*>memory_grow)
register_helper(WASM_HELPER_MEMORY_FILL, <void*>memory_fill)
register_helper(WASM_HELPER_MEMORY_COPY, <void*>memory_copy)
register_helper(WASM_HELPER_MEMORY_INIT, <void*>wasm_memory_init)
register_helper(WASM_HELPER_SEGMENT_DROP, <void*>segment_drop)
register_helper(WASM_HELPER_TABLE_SET, <void*>table_set)
register_helper(WASM_HELPER_TABLE_GROW, <void*>table_grow)
register_helper(WASM_HELPER_TABLE_FILL, <void*>table_fill)
register_helper(WASM_HELPER_TABLE_COPY, <void*>table_copy)
register_helper(WASM_HELPER_TABLE_INIT, <void*>wasm_table_init)
register_helper(WASM_HELPER_REF_FUNC, <void*>ref_func)
register_helper(WASM_HELPER_GLOBAL_SET, <void*>global_set)
register_helper(WASM_HELPER_MEMORY_NOTIFY, <void*>memory_notify)
register_helper(WASM_HELPER_MEMORY_WAIT32, <void*>memory_wait32)
register_helper(WASM_HELPER_MEMORY_WAIT64, <void*>memory_wait64)
