"""Operands arrive zero-extended to 64 bits, so their sums cannot overflow."""

from libc.math cimport INFINITY
from libc.stdint cimport UINT32_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memmove, memset

from jsengine.base.limits cimport EXCESS_STACK
from jsengine.base.platform cimport unlikely
from jsengine.heap.core_cells_gen cimport Value, Vector
from jsengine.heap.wasm_cells_gen cimport WasmContext, WasmGlobal, WasmTable
from jsengine.objects.atoms cimport ascii_key
from jsengine.objects.intrinsics_gen cimport WASM_RUNTIME_ERROR_PROTOTYPE
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.objects.names_gen cimport NAME_ok
from jsengine.objects.vector cimport EMPTY_VECTOR, copy_values
from jsengine.runtime.data.waiters cimport WaitRequest, notify_waiters, wait_blocking
from jsengine.runtime.errors cimport throw_error
from jsengine.runtime.stack_trace cimport WasmCall
from jsengine.wasm.calls cimport call_import, return_address, unwind_wasm
from jsengine.wasm.module cimport DecodedModule
from jsengine.wasm.numbers_gen cimport (
    WASM_TRAP_MEMORY, WASM_TRAP_MESSAGES, WASM_TRAP_PENDING, WASM_TRAP_STACK, WASM_TRAP_TABLE, WASM_TRAP_UNSHARED,
)
from jsengine.wasm.stack_frames cimport FrameRecord
from jsengine.wasm.store cimport (
    fill_wasm_table, function_reference, grow_wasm_memory, grow_wasm_table, wasm_memory_buffer, write_wasm_global,
)
from jsengine.wasm.tiers cimport wasm_first_call, wasm_tick

cdef enum:
    BYTES_PER_WORK = 64
    # Long copies poll between pieces of this size.
    PIECE_BYTES = 1 << 20
    # A copy of this much costs no more than other instructions, so it need not be counted.
    SHORT_BYTES = 64

cdef enum WaitOutcome:
    WAIT_WOKEN
    WAIT_NOT_EQUAL
    WAIT_TIMED_OUT

cdef const double SECONDS_PER_NANOSECOND = 1e-9


cdef inline Isolate* isolate_of(WasmContext* context) noexcept nogil:
    return <Isolate*>context.limits


cdef inline void* item_at(WasmContext* context, uint64_t offset) noexcept nogil:
    return (<void**>(<char*>context + offset))[0]


cdef int fail_with_trap(WasmContext* context, int trap) except -1 nogil:
    """The error is made later, in `trap`, from where the stack can be walked."""
    context.pending_trap = trap
    return -1


cdef int throw_pending_trap(WasmContext* context) except -1 nogil:
    cdef Isolate* vm = isolate_of(context)
    cdef int trap = context.pending_trap
    context.pending_trap = WASM_TRAP_PENDING
    if trap == WASM_TRAP_STACK:
        vm.heap.limits.exceed(&vm.heap.limits, EXCESS_STACK)
    elif trap != WASM_TRAP_PENDING:
        throw_error(vm, WASM_RUNTIME_ERROR_PROTOTYPE, WASM_TRAP_MESSAGES[trap], NULL, NULL)
    return -1


cdef void trap(WasmContext* context, uint64_t kind, FrameRecord* frame) noexcept nogil:
    cdef FrameRecord record = FrameRecord(frame, <char*>return_address())
    (<WasmCall*>isolate_of(context).wasm_call).exit = &record
    if kind != WASM_TRAP_PENDING:
        context.pending_trap = kind
    try:
        throw_pending_trap(context)
    finally:
        unwind_wasm(isolate_of(context))
        return


cdef int64_t poll_context(WasmContext* context, uint64_t work) except -1 nogil:
    return poll_isolate(isolate_of(context), work)


cdef inline int check_bytes(WasmContext* context, uint64_t start, uint64_t count) except -1 nogil:
    if unlikely(start + count > (<uint64_t*>context.memory_base)[-1]):
        fail_with_trap(context, WASM_TRAP_MEMORY)
    return 0


cdef int64_t memory_grow(WasmContext* context, uint64_t pages) except -1 nogil:
    cdef uint32_t before = context.memory.pages
    return before if grow_wasm_memory(isolate_of(context), context.memory, pages) else UINT32_MAX


cdef int64_t memory_fill(WasmContext* context, uint64_t target, uint64_t byte, uint64_t count) except -1 nogil:
    cdef uint64_t piece
    check_bytes(context, target, count)
    while count:
        piece = min(count, <uint64_t>PIECE_BYTES)
        count -= piece
        memset(context.memory_base + target + count, byte, piece)
        poll_context(context, piece // BYTES_PER_WORK)
    return 0


cdef int64_t memory_copy(WasmContext* context, uint64_t target, uint64_t source, uint64_t count) except -1 nogil:
    check_bytes(context, max(target, source), count)
    if unlikely(count > SHORT_BYTES):
        return copy_in_pieces(context, target, source, count)
    memmove(context.memory_base + target, context.memory_base + source, count)
    return 0


cdef int64_t copy_in_pieces(WasmContext* context, uint64_t target, uint64_t source, uint64_t count) except -1 nogil:
    cdef uint64_t piece, offset, remaining = count
    while remaining:
        piece = min(remaining, <uint64_t>PIECE_BYTES)
        offset = count - remaining if target < source else remaining - piece
        memmove(context.memory_base + target + offset, context.memory_base + source + offset, piece)
        remaining -= piece
        poll_context(context, piece // BYTES_PER_WORK)
    return 0


cdef int64_t wasm_memory_init(
    WasmContext* context, uint64_t segment, uint64_t target, uint64_t source, uint64_t count
) except -1 nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef bint is_dropped = context.segments.items[module.element_count + segment] == NULL
    check_bytes(context, target, count)
    if source + count > (0 if is_dropped else module.data[segment].size):
        fail_with_trap(context, WASM_TRAP_MEMORY)
    memcpy(context.memory_base + target, module.data[segment].data + source, count)
    return poll_context(context, count // BYTES_PER_WORK)


cdef int64_t segment_drop(WasmContext* context, uint64_t segment) except -1 nogil:
    context.segments.items[segment] = NULL
    return 0


cdef WasmTable* checked_table(WasmContext* context, uint64_t item, uint64_t start, uint64_t count) except NULL nogil:
    cdef WasmTable* table = <WasmTable*>item_at(context, item)
    if start + count > table.size:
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
    return before if grow_wasm_table(isolate_of(context), table, count, value) else UINT32_MAX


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
    WasmContext* context, uint64_t table, uint64_t segment, uint64_t target, uint64_t source, uint64_t count
) except -1 nogil:
    cdef Vector* elements = <Vector*>context.segments.items[segment]
    if elements == NULL:
        elements = EMPTY_VECTOR
    if source + count > elements.capacity:
        fail_with_trap(context, WASM_TRAP_TABLE)
    return copy_elements(context, table, target, elements.items + source, count)


cdef int64_t ref_func(WasmContext* context, uint64_t index) except -1 nogil:
    return <int64_t>function_reference(isolate_of(context), context, index)


cdef int64_t global_set(WasmContext* context, uint64_t item, uint64_t reference) except -1 nogil:
    write_wasm_global(isolate_of(context), <WasmGlobal*>item_at(context, item), reference)
    return 0


cdef int64_t memory_notify(WasmContext* context, void* place, uint64_t address, uint64_t most) except -1 nogil:
    if not context.memory.is_shared:
        return 0
    return notify_waiters(isolate_of(context), wasm_memory_buffer(isolate_of(context), context.memory), place, most)


cdef int64_t memory_wait(WasmContext* context, void* place, int shift, uint64_t expected, int64_t time) except -1 nogil:
    cdef Isolate* vm = isolate_of(context)
    if not context.memory.is_shared:
        fail_with_trap(context, WASM_TRAP_UNSHARED)
    cdef double timeout = INFINITY if time < 0 else time * SECONDS_PER_NANOSECOND
    cdef WaitRequest request = WaitRequest(wasm_memory_buffer(vm, context.memory), place, shift, expected, timeout)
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


cdef void** helpers = [
    <void*>trap, <void*>poll_context, <void*>wasm_tick, <void*>wasm_first_call, <void*>call_import, <void*>memory_grow,
    <void*>memory_fill, <void*>memory_copy, <void*>wasm_memory_init, <void*>segment_drop, <void*>table_set,
    <void*>table_grow, <void*>table_fill, <void*>table_copy, <void*>wasm_table_init, <void*>ref_func, <void*>global_set,
    <void*>memory_notify, <void*>memory_wait32, <void*>memory_wait64,
]


cdef void** wasm_helpers() noexcept nogil:
    return helpers
