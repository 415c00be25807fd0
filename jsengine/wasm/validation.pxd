"""What the parts of the validator share: its stacks, and writing steps."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t

from jsengine.base.buffer cimport Buffer, buffer_extend
from jsengine.base.platform cimport likely, unlikely
from jsengine.wasm.module cimport DecodedModule, code_matches
from jsengine.wasm.numbers_gen cimport DO_CONSTANT, MACHINE_I32, MACHINE_I64
from jsengine.wasm.reader cimport WasmReader, reject_module, take_index
from jsengine.wasm.steps cimport WasmStep
from jsengine.wasm.types cimport (
    WASM_I16, WASM_I32, WASM_MUTABLE, WASM_NON_NULL, WASM_UNKNOWN, WASM_UNKNOWN_REFERENCE, WASM_V128, WasmCodes,
    heap_type, is_reference_type,
)

cdef enum:
    NO_HANDLER = -1
    # Marks a local that has no default and has not been set.
    UNSET = WASM_MUTABLE

cdef struct Block:
    uint8_t code
    bint is_polymorphic
    bint was_live
    bint is_targeted
    bint is_caught  # something may throw to its handler
    WasmCodes parameters
    WasmCodes results
    uint32_t height
    uint32_t floor  # above `height` in a legacy catch, by the exception and its payload
    uint32_t label  # the next one is that of an `else` or a handler
    uint32_t next_clause  # the label that a legacy catch goes to if it does not match
    int32_t handler  # the number of the block whose handler takes what is thrown in this one
    uint32_t assigned  # how many locals were in that list when it began
    const uint8_t* clauses  # of a try_table
    size_t first_step

cdef struct Validator:
    WasmReader reader
    DecodedModule* module
    Buffer locals
    Buffer assigned  # the locals that are UNSET again when their block ends
    Buffer types
    Buffer blocks
    Block* block
    Buffer* steps
    bint is_live  # steps are wanted, and this code can be reached
    bint is_constant
    uint32_t labels
    uint32_t position  # of the instruction, in its function
    size_t greatest_height


cdef inline uint32_t stack_height(Validator* v) noexcept nogil:
    return v.types.size // sizeof(uint32_t)


cdef inline void cut_types(Validator* v, uint32_t height) noexcept nogil:
    v.types.size = height * sizeof(uint32_t)


cdef inline int machine_type(uint32_t type) noexcept nogil:
    cdef int kind = heap_type(type)
    return WASM_I32 - kind if kind >= WASM_V128 else <int>MACHINE_I32 if kind >= WASM_I16 else <int>MACHINE_I64


cdef inline int emit(Validator* v, int action, int detail, uint32_t a, uint32_t b, uint32_t c) except -1 nogil:
    cdef WasmStep* step
    if v.is_live:
        step = <WasmStep*>buffer_extend(v.steps, sizeof(WasmStep))
        step[0] = WasmStep(action, detail, a, b, c, v.position)
        v.greatest_height = max(v.greatest_height, <size_t>stack_height(v))
    return 0


cdef inline int emit_operation(Validator* v, int action, uint32_t x, uint32_t y) except -1 nogil:
    return emit(v, action, 0, x, y, 0)


cdef inline int emit_constant(Validator* v, uint32_t type, uint64_t low, uint64_t high) except -1 nogil:
    if v.is_live:
        emit(v, DO_CONSTANT, machine_type(type), low, low >> 32, high)
        (<WasmStep*>(v.steps.data + v.steps.size) - 1).d = high >> 32
    return 0


cdef inline int require(Validator* v, bint holds, const char* complaint) except -1 nogil:
    return 0 if likely(holds) else reject_module(&v.reader, complaint)


cdef inline int push(Validator* v, uint32_t type) except -1 nogil:
    cdef uint32_t* top = <uint32_t*>buffer_extend(&v.types, sizeof(uint32_t))
    top[0] = type
    return 0


cdef inline int pop_any(Validator* v) except -1 nogil:
    if unlikely(stack_height(v) == v.block.floor):
        require(v, v.block.is_polymorphic, "type mismatch: not enough values on the stack")
        return WASM_UNKNOWN
    v.types.size -= sizeof(uint32_t)
    return (<uint32_t*>(v.types.data + v.types.size))[0]


cdef inline int pop(Validator* v, uint32_t expected) except -1 nogil:
    """Gives the type that was there."""
    cdef int actual = pop_any(v)
    require(v, code_matches(v.module, actual, expected), "type mismatch")
    return actual


cdef inline int pop_reference(Validator* v) except -1 nogil:
    cdef int type = pop_any(v)
    require(v, type == WASM_UNKNOWN or is_reference_type(type), "type mismatch: expected a reference")
    return WASM_UNKNOWN_REFERENCE | WASM_NON_NULL if type == WASM_UNKNOWN else type


cdef inline int64_t take_data_segment(Validator* v) except -1 nogil:
    require(v, v.module.has_data_count, "data count section required")
    return take_index(&v.reader, v.module.data_count, "unknown data segment")


cdef inline int64_t take_element_segment(Validator* v) except -1 nogil:
    return take_index(&v.reader, v.module.element_count, "unknown elem segment")


cdef inline int64_t take_table(Validator* v) except -1 nogil:
    return take_index(&v.reader, v.module.table_count, "unknown table")
