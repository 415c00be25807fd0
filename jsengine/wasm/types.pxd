"""Types: https://webassembly.github.io/spec/core/valid/matching.html

A value type's *code* is the byte that encodes it, or its heap type, with flags above. In a module's own tables the
index of a defined type lies above those. A ValueType has the isolate's WasmType instead, so it belongs to no module.
"""

from libc.stdint cimport int32_t, uint32_t, uint8_t

from jsengine.heap.core_cells_gen cimport Value, Vector
from jsengine.heap.value cimport as_int
from jsengine.heap.wasm_cells_gen cimport WasmType
from jsengine.objects.isolate cimport Isolate

cdef enum:
    WASM_UNKNOWN = 0  # popped in unreachable code
    WASM_UNKNOWN_REFERENCE = 0x62  # likewise
    WASM_DEFINED = 0x63
    WASM_EXNREF = 0x69
    WASM_ARRAYREF = 0x6A
    WASM_STRUCTREF = 0x6B
    WASM_I31REF = 0x6C
    WASM_EQREF = 0x6D
    WASM_ANYREF = 0x6E
    WASM_EXTERNREF = 0x6F
    WASM_FUNCREF = 0x70
    WASM_NULLREF = 0x71
    WASM_NULLEXTERNREF = 0x72
    WASM_NULLFUNCREF = 0x73
    WASM_NULLEXNREF = 0x74
    WASM_I16 = 0x77
    WASM_I8 = 0x78
    WASM_V128 = 0x7B
    WASM_F64 = 0x7C
    WASM_F32 = 0x7D
    WASM_I64 = 0x7E
    WASM_I32 = 0x7F
    WASM_NON_NULL = 0x100
    WASM_MUTABLE = 0x200  # of a field
    WASM_INDEX_SHIFT = 10

cdef enum WasmForm:
    WASM_ARRAY_FORM = 0x5E
    WASM_STRUCT_FORM = 0x5F
    WASM_FUNCTION_FORM = 0x60

cdef struct ValueType:
    uint32_t code
    WasmType* defined

# A list of codes. Without `data` it has at most one, which is `only`.
cdef struct WasmCodes:
    const uint32_t* data
    uint32_t size
    uint32_t only

# A type as a module defines it. The fields of a struct, or the element of an array, are its `parameters`.
cdef struct WasmDefinition:
    WasmCodes parameters
    WasmCodes results
    uint32_t* offsets  # of the fields
    WasmType* shared
    int32_t supertype  # or -1
    uint8_t form
    uint8_t is_final


cdef inline uint32_t code_at(WasmCodes codes, uint32_t index) noexcept nogil:
    return codes.data[index] if codes.data != NULL else codes.only


cdef inline int heap_type(uint32_t code) noexcept nogil:
    """Or the whole type, if it is no reference."""
    return code & 0xFF


cdef inline bint is_reference_type(uint32_t code) noexcept nogil:
    return WASM_UNKNOWN < heap_type(code) < WASM_I16


cdef inline uint32_t reference_to(uint32_t definition) noexcept nogil:
    """Nullable."""
    return definition << WASM_INDEX_SHIFT | WASM_DEFINED


cdef inline ValueType resolve_code(const WasmDefinition* definitions, uint32_t code) noexcept nogil:
    cdef WasmType* defined = definitions[code >> WASM_INDEX_SHIFT].shared if heap_type(code) == WASM_DEFINED else NULL
    return ValueType(code & (WASM_NON_NULL | 0xFF), defined)


cdef inline ValueType member_type(WasmType* type, uint32_t index) noexcept nogil:
    """The parameters or fields come first, and then the results."""
    cdef Value* pair = type.members.items + 2 * index
    return ValueType(as_int(pair[0]), <WasmType*>pair[1])


cdef inline bint descends_from(WasmType* type, WasmType* ancestor) noexcept nogil:
    return type.count >= ancestor.count and type.ancestors[ancestor.count - 1] == <Value>ancestor


# WASM_ANYREF, WASM_FUNCREF, WASM_EXTERNREF or WASM_EXNREF.
cdef int top_type(ValueType reference) noexcept nogil
cdef bint is_subtype(ValueType type, ValueType wanted) noexcept nogil
# Sets `shared` in a recursive group of definitions. Gives a cell that keeps those alive.
cdef Vector* share_types(Isolate* vm, WasmDefinition* definitions, uint32_t first, uint32_t end) except NULL nogil
# In a copy of a snapshot, whose strings have new hashes.
cdef int rehash_types(Isolate* vm) except -1 nogil
# The final type with these members, in a group of its own. The code WASM_DEFINED stands for `defined`.
cdef WasmType* lone_type(
    Isolate* vm, int form, WasmCodes parameters, WasmCodes results, WasmType* defined
) except NULL nogil
