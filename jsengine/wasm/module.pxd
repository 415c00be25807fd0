"""A decoded module, outside the heap. Its instances share it, and the machine code of its functions."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memchr

from jsengine.backend.code_space cimport CodeSpace
from jsengine.base.arena cimport Arena
from jsengine.base.buffer cimport Buffer
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.wasm_cells_gen cimport WasmContext, WasmModule
from jsengine.interpreter.operations cimport binary

cdef enum WasmValueType:
    WASM_UNKNOWN = 0  # popped in unreachable code
    WASM_EXTERNREF = 0x6F
    WASM_FUNCREF = 0x70
    WASM_V128 = 0x7B
    WASM_F64 = 0x7C
    WASM_F32 = 0x7D
    WASM_I64 = 0x7E
    WASM_I32 = 0x7F

cdef enum WasmExternalKind:
    WASM_FUNCTION
    WASM_TABLE
    WASM_MEMORY
    WASM_GLOBAL

cdef enum WasmSegmentMode:
    WASM_ACTIVE
    WASM_PASSIVE
    WASM_DECLARATIVE

cdef enum WasmConstantKind:
    WASM_BITS
    WASM_GLOBAL_VALUE
    WASM_FUNCTION_REFERENCE

cdef enum:
    WASM_UNBOUNDED = -1
    WASM_MAX_PAGES = 65536
    WASM_MAX_TABLE_SIZE = 10000000

# A run of the module's bytes: a name, a body, or a list of value types.
cdef struct WasmSpan:
    const uint8_t* data
    uint32_t size

cdef struct WasmFunctionType:
    WasmSpan parameters
    WasmSpan results
    bint is_wide

# Of a table or a memory.
cdef struct WasmBounds:
    uint32_t minimum
    int64_t maximum
    uint8_t type
    bint is_shared

# A constant expression; `low` is an index unless it is WASM_BITS.
cdef struct WasmConstant:
    WasmConstantKind kind
    uint64_t low
    uint64_t high

cdef struct WasmGlobalType:
    uint8_t type
    bint is_mutable
    WasmConstant initial

cdef struct WasmFunction:
    uint32_t type
    bint is_declared  # so ref.func may name it
    WasmSpan body
    bint is_tried  # by the optimizer
    bint is_refused

# An import or an export, which has no `module`. `index` counts among things of its kind.
cdef struct WasmLink:
    WasmSpan module
    WasmSpan name
    WasmExternalKind kind
    uint32_t index

# Of elements (`items`) or of data.
cdef struct WasmSegment:
    WasmSegmentMode mode
    uint32_t target
    WasmConstant offset
    uint8_t type
    uint32_t size
    WasmConstant* items
    const uint8_t* data

cdef struct WasmCustomSection:
    WasmCustomSection* next
    WasmSpan name
    WasmSpan contents

include "module_gen.pxi"

# Imports come first among functions, tables and globals.
cdef struct DecodedModule:
    Arena arena
    WasmSpan binary
    WasmFunctionType* types
    WasmFunction* functions
    WasmBounds* tables
    WasmGlobalType* globals
    WasmLink* imports
    WasmLink* exports
    WasmSegment* elements
    WasmSegment* data
    WasmCustomSection* custom_sections
    WasmBounds memory
    uint32_t type_count
    uint32_t function_count
    uint32_t table_count
    uint32_t global_count
    uint32_t memory_count
    uint32_t import_count
    uint32_t export_count
    uint32_t element_count
    uint32_t data_count
    uint32_t[4] imported  # by WasmExternalKind
    bint has_data_count
    int64_t start  # or -1
    # From the first instantiation on.
    WasmEntry* entries
    CodeSpace code
    void* tiering  # belongs to wasm/tiers.pyx
    size_t optimized_bytes
    # For wasm/stack_frames.pyx.
    Buffer pieces
    WasmModule** cell
    DecodedModule* next
    DecodedModule** link


cdef inline bint is_reference_type(uint8_t type) noexcept nogil:
    return type == WASM_FUNCREF or type == WASM_EXTERNREF


cdef inline bint has_vector(WasmSpan types) noexcept nogil:
    return memchr(types.data, WASM_V128, types.size) != NULL


cdef inline WasmFunctionType* type_of_function(DecodedModule* module, uint32_t index) noexcept nogil:
    return &module.types[module.functions[index].type]


# A context's items begin with the tables.

cdef inline uint32_t global_item(DecodedModule* module, uint32_t index) noexcept nogil:
    return module.table_count + index


cdef inline uint32_t signature_item(DecodedModule* module, uint32_t index) noexcept nogil:
    return global_item(module, module.global_count) + index


cdef inline uint32_t function_item(DecodedModule* module, uint32_t index) noexcept nogil:
    return signature_item(module, module.type_count) + index


cdef inline uint32_t item_offset(uint32_t item) noexcept nogil:
    return sizeof(WasmContext) + item * sizeof(Value)


cdef inline DecodedModule* decoded_module(WasmModule* module) noexcept nogil:
    return <DecodedModule*>module.storage.data
