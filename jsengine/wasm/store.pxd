"""Memories, tables, globals and function references: what instances and scripts share."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.heap.core_cells_gen cimport ArrayBuffer, Object, Value
from jsengine.heap.wasm_cells_gen cimport WasmContext, WasmGlobal, WasmMemory, WasmReference, WasmTable
from jsengine.objects.isolate cimport Isolate
from jsengine.wasm.module cimport WasmBounds
from jsengine.wasm.types cimport ValueType


cdef inline ValueType type_of_table(WasmTable* table) noexcept nogil:
    return ValueType(table.code, table.defined)


cdef inline ValueType type_of_global(WasmGlobal* variable) noexcept nogil:
    return ValueType(variable.code, variable.defined)


# A memory's bytes never move.
cdef WasmMemory* new_wasm_memory(Isolate* vm, Object* prototype, WasmBounds bounds) except NULL nogil
# False if it cannot grow that much. Otherwise it drops its buffer, and detaches it unless it is shared.
cdef bint grow_wasm_memory(Isolate* vm, WasmMemory* memory, uint64_t pages) except -1 nogil
cdef ArrayBuffer* wasm_memory_buffer(Isolate* vm, WasmMemory* memory) except NULL nogil

cdef WasmTable* new_wasm_table(
    Isolate* vm, Object* prototype, WasmBounds bounds, ValueType type, Value initial
) except NULL nogil
cdef bint grow_wasm_table(Isolate* vm, WasmTable* table, uint64_t count, Value initial) except -1 nogil
cdef int fill_wasm_table(Isolate* vm, WasmTable* table, uint32_t start, uint32_t count, Value value) except -1 nogil

# A value of any type but a vector is a word: a number's bits, or a reference.
cdef WasmGlobal* new_wasm_global(
    Isolate* vm, Object* prototype, ValueType type, bint is_mutable, uint64_t word
) noexcept nogil
cdef uint64_t read_wasm_global(WasmGlobal* variable) noexcept nogil
cdef void write_wasm_global(Isolate* vm, WasmGlobal* variable, uint64_t word) noexcept nogil

# The one reference to a function of an instance.
cdef WasmReference* function_reference(Isolate* vm, WasmContext* context, uint32_t index) noexcept nogil
