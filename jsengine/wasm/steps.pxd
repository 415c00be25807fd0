"""What the validator hands to both compilers: a function's reachable code, with nested control made into labels.

Steps work on a stack, as instructions do, and name types as MACHINE_*; a reference is MACHINE_I64. An operation of the
table has its immediates in `a` and `b`, and like a call or `unreachable` has its instruction's offset in the function
in `d`. An access is *far* unless it is to the first memory, with 32-bit addresses and an offset below 2 GiB: then `c`
is the offset of the memory's item, and `detail` the high half of the access's offset. The others:

    step               detail     a           b           c        d
    enter              passing    locals      parameters  labels   greatest height
    locals             type       how many                                     (the parameters come first)
    label              falls in   label       height      values               (then a `result` for each value)
    loop               1          label       height      values   its steps   (likewise)
    jump[_if|_unless]             label       height      values               (the top values move to that height)
    switch                        cases                                        (then a `jump` for each and the default)
    return                                                values
    call               passing    function    arguments   values               (then a `result` for each value)
    call_reference     passing                arguments   values               (likewise; the funcref is on top)
    tail_call[_reference]                                                      (as those two, with no values)
    result             type
    pick                          height                                       (copies that value to the top)
    local_*            type       local
    constant           type       all four hold its bits
"""

from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t

from jsengine.wasm.facts_gen cimport WASM_OPERATION_FACTS

cdef enum WasmCode:
    CODE_UNREACHABLE = 0x00
    CODE_NOP = 0x01
    CODE_BLOCK = 0x02
    CODE_LOOP = 0x03
    CODE_IF = 0x04
    CODE_ELSE = 0x05
    CODE_TRY = 0x06
    CODE_CATCH = 0x07
    CODE_THROW = 0x08
    CODE_RETHROW = 0x09
    CODE_THROW_REF = 0x0A
    CODE_END = 0x0B
    CODE_BR = 0x0C
    CODE_BR_IF = 0x0D
    CODE_BR_TABLE = 0x0E
    CODE_RETURN = 0x0F
    CODE_CALL = 0x10
    CODE_CALL_INDIRECT = 0x11
    CODE_RETURN_CALL = 0x12
    CODE_RETURN_CALL_INDIRECT = 0x13
    CODE_CALL_REF = 0x14
    CODE_RETURN_CALL_REF = 0x15
    CODE_DELEGATE = 0x18
    CODE_CATCH_ALL = 0x19
    CODE_DROP = 0x1A
    CODE_SELECT = 0x1B
    CODE_TYPED_SELECT = 0x1C
    CODE_TRY_TABLE = 0x1F
    CODE_LOCAL_GET = 0x20
    CODE_LOCAL_SET = 0x21
    CODE_LOCAL_TEE = 0x22
    CODE_GLOBAL_GET = 0x23
    CODE_GLOBAL_SET = 0x24
    CODE_TABLE_GET = 0x25
    CODE_TABLE_SET = 0x26
    CODE_MEMORY_SIZE = 0x3F
    CODE_MEMORY_GROW = 0x40
    CODE_I32_CONST = 0x41
    CODE_I64_CONST = 0x42
    CODE_F32_CONST = 0x43
    CODE_F64_CONST = 0x44
    CODE_I32_ADD = 0x6A
    CODE_I32_MUL = 0x6C
    CODE_I64_ADD = 0x7C
    CODE_I64_MUL = 0x7E
    CODE_REF_NULL = 0xD0
    CODE_REF_IS_NULL = 0xD1
    CODE_REF_FUNC = 0xD2
    CODE_REF_EQ = 0xD3
    CODE_REF_AS_NON_NULL = 0xD4
    CODE_BR_ON_NULL = 0xD5
    CODE_BR_ON_NON_NULL = 0xD6
    CODE_AGGREGATE = 0xFB
    CODE_MISCELLANEOUS = 0xFC
    CODE_VECTOR = 0xFD
    CODE_ATOMIC = 0xFE

# After CODE_MISCELLANEOUS.
cdef enum:
    CODE_MEMORY_INIT = 8
    CODE_DATA_DROP = 9
    CODE_MEMORY_COPY = 10
    CODE_MEMORY_FILL = 11
    CODE_TABLE_INIT = 12
    CODE_ELEM_DROP = 13
    CODE_TABLE_COPY = 14
    CODE_TABLE_GROW = 15
    CODE_TABLE_SIZE = 16
    CODE_TABLE_FILL = 17

# After CODE_VECTOR.
cdef enum:
    CODE_V128_CONST = 12
    CODE_SHUFFLE = 13

# After CODE_ATOMIC.
cdef enum:
    CODE_FENCE = 3

include "steps_gen.pxi"

# Generated from an Operation of wasm/operations.
cdef struct OperationFacts:
    uint8_t[3] operands
    uint8_t operand_count
    uint8_t result
    uint8_t access
    uint8_t lanes
    uint8_t is_condition
    uint32_t first_variant
    uint32_t traps  # a bit for each kind


cdef inline const OperationFacts* operation_facts(int action) noexcept nogil:
    return <const OperationFacts*>WASM_OPERATION_FACTS + action
