"""Structs and arrays, which scripts see as objects that have no properties and take none.

The collector reads a struct's fields as values, so a number lies between halves of words that no pointer has:

    a reference         | reference         |
    up to 32 bits       | number  | padding |
    64 bits             | padding | number            | padding |
    a vector            two of those

A subtype's fields thus simply follow those of its supertype. An exception's payload is a struct too.
"""

from libc.stdint cimport uint32_t, uint64_t, uint8_t

from jsengine.heap.core_cells_gen cimport Cell, Value
from jsengine.heap.value cimport is_cell
from jsengine.heap.wasm_cells_gen cimport (
    KIND_WASM_REFERENCE_ARRAY, KIND_WASM_STRUCT, WasmArray, WasmContext, WasmStruct, WasmType,
)
from jsengine.objects.isolate cimport Isolate
from jsengine.wasm.types cimport WASM_F32, WASM_F64, WASM_I16, WASM_I32, WASM_I64, WASM_I8, WASM_V128, heap_type


cdef inline uint32_t place_field(uint32_t code, uint32_t* end) noexcept nogil:
    """The offset of a field that is added at `end`, which moves past it."""
    cdef int type = heap_type(code)
    cdef uint32_t start = end[0], words = 4 if type == WASM_V128 else 2 if type in (WASM_I64, WASM_F64) else 1
    end[0] += words * sizeof(Value)
    return start + 4 if words > 1 else start


cdef inline uint32_t element_bytes(uint32_t code) noexcept nogil:
    cdef int type = heap_type(code)
    if type in (WASM_I8, WASM_I16):
        return 1 if type == WASM_I8 else 2
    return 4 if type in (WASM_I32, WASM_F32) else 16 if type == WASM_V128 else 8


cdef inline bint is_aggregate(Value value) noexcept nogil:
    return is_cell(value) and KIND_WASM_STRUCT <= (<Cell*>value).kind <= KIND_WASM_REFERENCE_ARRAY


# Sets what a type says of its objects. `size` is that of a struct, or of an array's element.
cdef void lay_out_objects(Isolate* vm, WasmType* type) noexcept nogil
# With every field zero or null.
cdef WasmStruct* new_wasm_struct(Isolate* vm, WasmType* type) except NULL nogil
# For a field of any type but a vector.
cdef uint64_t read_struct_field(WasmStruct* owner, uint32_t index) noexcept nogil
cdef void write_struct_field(Isolate* vm, WasmStruct* owner, uint32_t index, uint64_t word) noexcept nogil
# The address of an element. Traps unless the array is there and has `count` of them from `start` on.
cdef uint8_t* array_range(WasmContext* context, WasmArray* array, uint64_t start, uint64_t count) except NULL nogil
