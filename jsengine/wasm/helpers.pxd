"""What compiled code calls for the rest."""

from libc.stdint cimport int64_t, uint64_t, uint8_t

from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.wasm_cells_gen cimport WasmContext
from jsengine.objects.isolate cimport Isolate
from jsengine.wasm.stack_frames cimport FrameRecord

cdef enum:
    BYTES_PER_WORK = 64


cdef inline Isolate* isolate_of(WasmContext* context) noexcept nogil:
    return <Isolate*>context.limits


cdef inline void* item_at(WasmContext* context, uint64_t offset) noexcept nogil:
    return (<void**>(<char*>context + offset))[0]


cdef inline int fail_with_trap(WasmContext* context, int trap) except -1 nogil:
    """The error is made later, from where the stack can be walked."""
    context.pending_trap = trap
    return -1


# They are numbered as HELPERS in wasm/abi.py. Each module registers its own as it is loaded.
cdef void register_helper(int number, void* function) noexcept nogil
cdef void** wasm_helpers() noexcept nogil
# After one of them has failed. Always fails, with the exception that is pending if it was no trap.
cdef int throw_pending_trap(WasmContext* context) except -1 nogil
# Never returns. `what` is as for the `trap` helper, and `record` that of a function which the trapping one has called.
cdef void raise_trap(WasmContext* context, uint64_t what, FrameRecord record) noexcept nogil
# Scripts can catch the error of a trap, and modules cannot.
cdef bint is_trap(Value exception) noexcept nogil
# That part of a segment, or else that trap.
cdef const uint8_t* data_range(
    WasmContext* context, uint64_t segment, uint64_t start, uint64_t count, int trap
) except NULL nogil
cdef Value* element_range(
    WasmContext* context, uint64_t segment, uint64_t start, uint64_t count, int trap
) except NULL nogil
# The instructions, which instantiation uses too. `item` is the offset of a memory or a table.
cdef int64_t wasm_memory_init(
    WasmContext* context, uint64_t item, uint64_t segment, uint64_t target, uint64_t source, uint64_t count
) except -1 nogil
cdef int64_t wasm_table_init(
    WasmContext* context, uint64_t item, uint64_t segment, uint64_t target, uint64_t source, uint64_t count
) except -1 nogil
