"""From bytes to a valid module."""

from libc.stdint cimport uint8_t

from jsengine.heap.core_cells_gen cimport External, String
from jsengine.heap.wasm_cells_gen cimport WasmModule
from jsengine.objects.isolate cimport Isolate

# What may be given when a module is compiled. `string_module` may be NULL.
cdef struct WasmOptions:
    bint has_builtins
    String* string_module

# Copies the bytes. Throws a CompileError unless all of the module, with every function, is valid.
cdef WasmModule* decode_module(Isolate* vm, const uint8_t* data, size_t size, WasmOptions options) except NULL nogil
# For a module whose `source` is all that a snapshot has kept.
cdef int decode_again(Isolate* vm, WasmModule* module) except -1 nogil
# Charges the module's machine code, which has grown, to the memory limit.
cdef void meter_module(Isolate* vm, WasmModule* module) noexcept nogil
# What the module that a cell owns has charged besides the cell's own size; 0 if the cell owns something else.
cdef size_t module_table_bytes(const External* storage) noexcept nogil
