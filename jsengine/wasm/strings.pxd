"""The builtins that a module may import from "wasm:js-string", and its string constants."""

from libc.stdint cimport uint64_t

from jsengine.heap.wasm_cells_gen cimport WasmContext, WasmModule
from jsengine.wasm.module cimport WasmLink
from jsengine.wasm.reader cimport WasmReader

# Notes in the link, and in its function, if the module's options provide this import. Rejects one of the wrong type.
cdef int recognize_import(WasmReader* reader, WasmModule* owner, WasmLink* link) except -1 nogil
# `builtin` is as in a WasmFunction. The result replaces the first word.
cdef int call_string_builtin(WasmContext* context, int builtin, uint64_t* words) except -1 nogil
