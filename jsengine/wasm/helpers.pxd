"""What compiled code calls for the rest."""

from libc.stdint cimport int64_t, uint64_t

from jsengine.heap.wasm_cells_gen cimport WasmContext

# In the order of HELPERS in wasm/abi.py.
cdef void** wasm_helpers() noexcept nogil
# After one of them has failed. Always fails, with the exception that is pending if it was no trap.
cdef int throw_pending_trap(WasmContext* context) except -1 nogil
# The instructions, which instantiation uses too. `table` is the offset of an item.
cdef int64_t wasm_memory_init(
    WasmContext* context, uint64_t segment, uint64_t target, uint64_t source, uint64_t count
) except -1 nogil
cdef int64_t wasm_table_init(
    WasmContext* context, uint64_t table, uint64_t segment, uint64_t target, uint64_t source, uint64_t count
) except -1 nogil
