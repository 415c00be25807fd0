"""The type section."""

from jsengine.heap.wasm_cells_gen cimport WasmModule
from jsengine.wasm.reader cimport WasmReader

cdef int read_types(WasmReader* reader, WasmModule* owner) except -1 nogil
