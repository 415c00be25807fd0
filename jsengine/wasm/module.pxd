"""A decoded module, outside the heap. Its instances share it, and the machine code of its functions."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t

from jsengine.backend.code_space cimport CodeSpace
from jsengine.base.arena cimport Arena
from jsengine.base.buffer cimport Buffer
from jsengine.base.platform cimport likely
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.wasm_cells_gen cimport WasmContext, WasmModule
from jsengine.wasm.types cimport WASM_I32, WASM_I64, WasmDefinition, is_subtype, resolve_code

cdef enum WasmExternalKind:
    WASM_FUNCTION
    WASM_TABLE
    WASM_MEMORY
    WASM_GLOBAL
    WASM_TAG

cdef enum WasmSegmentMode:
    WASM_ACTIVE
    WASM_PASSIVE
    WASM_DECLARATIVE

cdef enum WasmConstantKind:
    WASM_BITS
    WASM_GLOBAL_VALUE
    WASM_FUNCTION_REFERENCE
    WASM_COMPUTED

cdef enum:
    WASM_MAX_PAGES = 65536
    # What a 64-bit memory can grow to here, and the bits of the size that it may state.
    WASM_MAX_PAGES_64 = 262144
    WASM_PAGE_BITS_64 = 48
    WASM_MAX_TABLE_SIZE = 10000000

# A run of the module's bytes: a name or a body.
cdef struct WasmSpan:
    const uint8_t* data
    uint32_t size

# A constant expression; `low` is an index unless it is WASM_BITS.
cdef struct WasmConstant:
    WasmConstantKind kind
    uint64_t low
    uint64_t high

# A constant expression that needs code. Its value goes to that global, or if `target` is -1 to a hidden one.
cdef struct WasmComputation:
    const uint8_t* start
    uint32_t type
    int32_t target

# Of a table or a memory.
cdef struct WasmBounds:
    uint64_t minimum
    uint64_t maximum
    uint32_t type
    bint has_maximum
    bint is_shared
    bint is_64_bit
    WasmConstant initial

cdef struct WasmGlobalType:
    uint32_t type
    bint is_mutable
    WasmConstant initial

cdef struct WasmFunction:
    uint32_t type
    bint is_declared  # so ref.func may name it
    WasmSpan body
    uint8_t builtin  # 1 more than the number of the string builtin that it imports, or 0

# An import or an export, which has no `module`. `index` counts among things of its kind.
cdef struct WasmLink:
    WasmSpan module
    WasmSpan name
    WasmExternalKind kind
    uint32_t index
    bint is_provided  # by the engine, as the module's options asked

# Of elements (`items`) or of data.
cdef struct WasmSegment:
    WasmSegmentMode mode
    uint32_t target
    WasmConstant offset
    uint32_t type
    uint32_t size
    WasmConstant* items
    const uint8_t* data

cdef struct WasmCustomSection:
    WasmCustomSection* next
    WasmSpan name
    WasmSpan contents

include "module_gen.pxi"

# Imports come first among the things of each kind.
cdef struct DecodedModule:
    Arena arena
    WasmSpan binary
    Buffer definitions
    Buffer computations
    WasmDefinition* types  # in `definitions`
    WasmFunction* functions
    WasmBounds* tables
    WasmBounds* memories
    uint32_t* tags  # their types
    WasmGlobalType* globals
    WasmLink* imports
    WasmLink* exports
    WasmSegment* elements
    WasmSegment* data
    WasmCustomSection* custom_sections
    uint32_t type_count
    uint32_t function_count
    uint32_t table_count
    uint32_t global_count
    uint32_t memory_count
    uint32_t tag_count
    uint32_t most_parameters
    uint32_t import_count
    uint32_t export_count
    uint32_t element_count
    uint32_t data_count
    uint32_t[5] imported  # by WasmExternalKind
    bint has_data_count
    int64_t start  # or -1
    # From the first instantiation on.
    WasmEntry* entries  # one for each function, and then the guard's
    void* initializer  # the code of the computations
    CodeSpace code
    void* tiering  # belongs to wasm/tiers.pyx
    size_t optimized_bytes
    # For wasm/stack_frames.pyx.
    Buffer pieces
    Buffer sites
    uint32_t trap_position
    WasmModule** cell
    DecodedModule* next
    DecodedModule** link


cdef inline uint32_t address_type(WasmBounds* bounds) noexcept nogil:
    return WASM_I64 if bounds.is_64_bit else WASM_I32


cdef inline bint has_valid_pages(WasmBounds* memory) noexcept nogil:
    return max(memory.minimum, memory.maximum) <= (1ULL << WASM_PAGE_BITS_64 if memory.is_64_bit else WASM_MAX_PAGES)


cdef inline bint code_matches(DecodedModule* module, uint32_t type, uint32_t wanted) noexcept nogil:
    return likely(type == wanted) or is_subtype(resolve_code(module.types, type), resolve_code(module.types, wanted))


cdef inline WasmDefinition* type_of_function(DecodedModule* module, uint32_t index) noexcept nogil:
    return &module.types[module.functions[index].type]


cdef inline uint32_t computation_count(DecodedModule* module) noexcept nogil:
    return module.computations.size // sizeof(WasmComputation)


cdef inline WasmComputation* computation_at(DecodedModule* module, uint32_t index) noexcept nogil:
    return <WasmComputation*>module.computations.data + index


# A context's items begin with the tables.

cdef inline uint32_t memory_item(DecodedModule* module, uint32_t index) noexcept nogil:
    return module.table_count + index


cdef inline uint32_t tag_item(DecodedModule* module, uint32_t index) noexcept nogil:
    return memory_item(module, module.memory_count) + index


cdef inline uint32_t global_item(DecodedModule* module, uint32_t index) noexcept nogil:
    return tag_item(module, module.tag_count) + index


cdef inline uint32_t type_item(DecodedModule* module, uint32_t index) noexcept nogil:
    return global_item(module, module.global_count) + index


cdef inline uint32_t function_item(DecodedModule* module, uint32_t index) noexcept nogil:
    return type_item(module, module.type_count) + index


cdef inline uint32_t computed_item(DecodedModule* module, uint32_t index) noexcept nogil:
    """The global that a computation's value goes to."""
    return function_item(module, module.function_count) + index


cdef inline uint32_t item_offset(uint32_t item) noexcept nogil:
    return sizeof(WasmContext) + item * sizeof(Value)


cdef inline DecodedModule* decoded_module(WasmModule* module) noexcept nogil:
    return <DecodedModule*>module.storage.data
