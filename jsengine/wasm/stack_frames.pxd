"""WebAssembly's part in stack traces."""

from libc.stdint cimport uint32_t

from jsengine.heap.wasm_cells_gen cimport WasmModule
from jsengine.objects.isolate cimport Isolate
from jsengine.wasm.module cimport DecodedModule

# What a frame pointer points at, on both architectures.
cdef struct FrameRecord:
    FrameRecord* caller
    char* return_address

# A call in baseline or quick code: where its code ends in the piece, and its instruction's offset in the function.
cdef struct WasmSite:
    uint32_t end
    uint32_t position

# The machine code of a function. One that starts at a loop is called by the earlier code of the same call.
cdef struct WasmPiece:
    char* start
    uint32_t size
    uint32_t function
    uint32_t first_site  # among the module's
    uint32_t site_count
    uint32_t entry_size
    bint starts_at_loop

# A module is in its isolate's list from before its code first runs until it is freed.
cdef void enlist_module(Isolate* vm, WasmModule* owner) noexcept nogil
cdef void delist_module(DecodedModule* module) noexcept nogil
