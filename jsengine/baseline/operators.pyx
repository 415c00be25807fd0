"""An operator's hints choose its fast paths. Those cover little beyond the hints, so the step records what is new."""

from libc.stdint cimport uint16_t, uint64_t

from jsengine.baseline.assembly cimport (
    ACC_BOOLEAN, ACC_INT, ACC_STRING, ACC_UNKNOWN, Alternatives, Assembly, aim_at_target, end_alternative,
    open_alternatives, open_detour, put, put_copy, put_load_left, put_result_check, put_step, put_with, set_hole,
    start_alternative,
)
from jsengine.baseline.stencils_gen cimport (
    JS_BIT_NOT, JS_CALL_RUNTIME, JS_CHECK_ACC_INT, JS_CHECK_ACC_STRING, JS_CHECK_CELL, JS_CHECK_INTS, JS_CHECK_LEFT_INT,
    JS_CHECK_NUMBERS, JS_CHECK_STRING, JS_DECREMENT, JS_HOLE_A, JS_HOLE_WIDE, JS_HOLE_X, JS_INCREMENT, JS_INT_ADD,
    JS_INT_BIT_AND, JS_INT_REMAINDER, JS_INVERT, JS_JUMP_UNLESS_NULLISH, JS_JUMP_UNLESS_SPECIAL, JS_NEGATE,
    JS_NUMBER_ADD, JS_NUMBER_BIT_AND, JS_NUMBER_REMAINDER, JS_TEST_INT_LESS, JS_TEST_NUMBER_LESS, JS_TEST_SAME_ANYTHING,
    JS_TEST_SAME_AS_STRING, JS_TEST_SAME_BITS, JS_TEST_SAME_IDENTITY, JS_TEST_SAME_KIND_OF_THING, JS_TEST_SAME_NUMBER,
    JS_TEST_SAME_STRINGS, JS_TEST_SPECIAL, JS_TEST_TRUTHY, JS_TEST_TYPE_BOOLEAN, JS_TEST_TYPE_FUNCTION,
    JS_TEST_TYPE_NUMBER, JS_TEST_TYPE_OBJECT, JS_TEST_TYPE_STRING,
)
from jsengine.bytecode.constants_gen cimport (
    HINT_DOUBLE, HINT_ODDBALL, HINT_OTHER, HINT_STRING, TYPEOF_BOOLEAN, TYPEOF_FUNCTION, TYPEOF_NUMBER, TYPEOF_OBJECT,
    TYPEOF_STRING, TYPEOF_UNDEFINED,
)
from jsengine.bytecode.format cimport TRUE_BITS, UNDEFINED_BITS
from jsengine.bytecode.opcodes_gen cimport (
    Instruction, OP_ADD, OP_BIT_AND, OP_BIT_NOT, OP_DECREMENT, OP_DIVIDE, OP_EQUAL, OP_EXPONENTIATE, OP_INCREMENT,
    OP_JUMP_IF_EQUAL, OP_JUMP_IF_NULLISH, OP_JUMP_IF_SPECIAL, OP_JUMP_IF_TRUTHY, OP_LESS, OP_NEGATE, OP_NOT,
    OP_STRICT_EQUAL, OP_TO_STRING,
)
from jsengine.objects.string cimport concatenate

cdef enum:
    # A test's stencils, in order.
    AS_VALUE = 0
    JUMP_UNLESS = 1
    JUMP_IF = 2
    TEST_FORMS = 3
    TYPE_HINTS = HINT_DOUBLE | HINT_STRING | HINT_ODDBALL | HINT_OTHER
    NO_STENCIL = -1


cdef int check_int_operands(Assembly* assembly) except -1 nogil:
    return put(assembly, JS_CHECK_LEFT_INT if assembly.acc_type == ACC_INT else JS_CHECK_INTS)


cdef int put_numeric(Assembly* assembly, int for_ints, int for_numbers) except -1 nogil:
    """The operands are in `left` and the accumulator. At least one of the stencils is given."""
    cdef Alternatives alternatives
    cdef bint only_numbers = assembly.hints[0] & (TYPE_HINTS & ~HINT_DOUBLE) == 0
    cdef int count = <int>(for_ints != NO_STENCIL) + <int>(for_numbers != NO_STENCIL)
    open_alternatives(assembly, &alternatives, count, only_numbers and not assembly.hints[0] & HINT_DOUBLE)
    if for_ints != NO_STENCIL:
        start_alternative(assembly, &alternatives)
        check_int_operands(assembly)
        put(assembly, for_ints)
        end_alternative(assembly, &alternatives)
    if for_numbers != NO_STENCIL:
        start_alternative(assembly, &alternatives)
        put(assembly, JS_CHECK_NUMBERS)
        put(assembly, for_numbers)
        end_alternative(assembly, &alternatives)
    return 0


cdef int translate_concatenation(Assembly* assembly) except -1 nogil:
    put_load_left(assembly, assembly.ip.Add.left)
    open_detour(assembly, False)
    put(assembly, JS_CHECK_CELL)
    put(assembly, JS_CHECK_STRING)
    if assembly.acc_type != ACC_STRING:
        put(assembly, JS_CHECK_ACC_STRING)
    set_hole(assembly, JS_HOLE_X, (assembly.offset + 1) * sizeof(uint16_t))
    put_with(assembly, JS_CALL_RUNTIME, JS_HOLE_WIDE, <uint64_t>concatenate)
    put_result_check(assembly)
    return put_copy(assembly, ACC_UNKNOWN)


cdef int translate_binary(Assembly* assembly) except -1 nogil:
    cdef int opcode = assembly.opcode, hints = assembly.hints[0]
    cdef int for_ints = JS_INT_REMAINDER, for_numbers = JS_NUMBER_REMAINDER
    if opcode == OP_ADD and hints & HINT_STRING:
        return translate_concatenation(assembly)
    if opcode == OP_EXPONENTIATE or hints & (HINT_STRING | HINT_OTHER):
        return put_step(assembly, False)
    if opcode <= OP_DIVIDE:
        for_ints, for_numbers = JS_INT_ADD + opcode - <int>OP_ADD, JS_NUMBER_ADD + opcode - <int>OP_ADD
    elif opcode >= OP_BIT_AND:
        for_ints = JS_INT_BIT_AND + opcode - <int>OP_BIT_AND
        for_numbers = JS_NUMBER_BIT_AND + opcode - <int>OP_BIT_AND
    if not hints & HINT_DOUBLE:
        for_numbers = NO_STENCIL
    elif opcode == OP_DIVIDE:
        for_ints = NO_STENCIL
    put_load_left(assembly, assembly.ip.Add.left)
    put_numeric(assembly, for_ints, for_numbers)
    return put_copy(assembly, ACC_UNKNOWN)


cdef int translate_unary(Assembly* assembly) except -1 nogil:
    cdef int opcode = assembly.opcode
    open_detour(assembly, False)
    if opcode == OP_INCREMENT or opcode == OP_DECREMENT:
        put_load_left(assembly, assembly.ip.Increment.source)
        put(assembly, JS_CHECK_LEFT_INT)
        put(assembly, JS_INCREMENT if opcode == OP_INCREMENT else JS_DECREMENT)
    elif opcode == OP_TO_STRING:
        put(assembly, JS_CHECK_ACC_STRING)
    else:
        put(assembly, JS_CHECK_ACC_INT)
        if opcode == OP_NEGATE or opcode == OP_BIT_NOT:
            put(assembly, JS_NEGATE if opcode == OP_NEGATE else JS_BIT_NOT)
    return put_copy(assembly, ACC_STRING if opcode == OP_TO_STRING else ACC_UNKNOWN)


cdef int put_equality(Assembly* assembly, bint strictly, int form) except -1 nogil:
    cdef int hints = assembly.hints[0] & TYPE_HINTS
    if not hints & ~HINT_DOUBLE:
        return put_numeric(assembly, JS_TEST_SAME_BITS + form, JS_TEST_SAME_NUMBER + form if hints else NO_STENCIL)
    open_detour(assembly, False)
    if strictly and assembly.acc_type == ACC_STRING:
        return put(assembly, JS_TEST_SAME_AS_STRING + form)
    if hints == HINT_STRING or (hints & HINT_STRING and not strictly):
        if assembly.acc_type != ACC_STRING:
            put(assembly, JS_CHECK_ACC_STRING)
        return put(assembly, JS_TEST_SAME_STRINGS + form)
    if strictly:
        return put(assembly, (JS_TEST_SAME_IDENTITY if hints == HINT_OTHER else JS_TEST_SAME_ANYTHING) + form)
    return put(assembly, JS_TEST_SAME_KIND_OF_THING + form)


cdef int translate_comparison(Assembly* assembly) except -1 nogil:
    cdef bint jumps = assembly.opcode >= OP_JUMP_IF_EQUAL
    cdef int opcode = assembly.opcode - (<int>OP_JUMP_IF_EQUAL - <int>OP_EQUAL if jumps else 0)
    cdef int form = JUMP_UNLESS + assembly.ip.JumpIfEqual.sense if jumps else AS_VALUE
    cdef int order = (opcode - <int>OP_LESS) * TEST_FORMS + form
    cdef bint has_doubles = assembly.hints[0] & HINT_DOUBLE
    put_load_left(assembly, assembly.ip.Equal.left)
    if jumps:
        aim_at_target(assembly)
    if opcode == OP_EQUAL or opcode == OP_STRICT_EQUAL:
        put_equality(assembly, opcode == OP_STRICT_EQUAL, form)
    else:
        put_numeric(assembly, JS_TEST_INT_LESS + order, JS_TEST_NUMBER_LESS + order if has_doubles else NO_STENCIL)
    return 0 if jumps else put_copy(assembly, ACC_BOOLEAN)


cdef int translate_type_test(Assembly* assembly) except -1 nogil:
    cdef int type = assembly.ip.TestType.type
    if type == TYPEOF_UNDEFINED:
        put_with(assembly, JS_TEST_SPECIAL, JS_HOLE_A, UNDEFINED_BITS)
    elif type == TYPEOF_STRING or type == TYPEOF_NUMBER:
        put(assembly, JS_TEST_TYPE_STRING if type == TYPEOF_STRING else JS_TEST_TYPE_NUMBER)
    elif type == TYPEOF_FUNCTION or type == TYPEOF_OBJECT:
        put(assembly, JS_TEST_TYPE_FUNCTION if type == TYPEOF_FUNCTION else JS_TEST_TYPE_OBJECT)
    elif type == TYPEOF_BOOLEAN:
        put(assembly, JS_TEST_TYPE_BOOLEAN)
    else:
        return put_step(assembly, False)
    return put_copy(assembly, ACC_BOOLEAN)


cdef int translate_truth_test(Assembly* assembly) except -1 nogil:
    cdef Instruction* ip = assembly.ip
    cdef int form = JUMP_IF if assembly.opcode == OP_JUMP_IF_TRUTHY else JUMP_UNLESS
    if assembly.opcode == OP_NOT:
        if assembly.acc_type != ACC_BOOLEAN:
            open_detour(assembly, False)
            put(assembly, JS_TEST_TRUTHY)
        put(assembly, JS_INVERT)
        return put_copy(assembly, ACC_BOOLEAN)
    aim_at_target(assembly)
    if assembly.opcode == OP_JUMP_IF_NULLISH:
        return put(assembly, JS_JUMP_UNLESS_NULLISH + ip.JumpIfNullish.sense)
    if assembly.opcode == OP_JUMP_IF_SPECIAL:
        return put_with(assembly, JS_JUMP_UNLESS_SPECIAL + ip.JumpIfSpecial.sense, JS_HOLE_A, ip.JumpIfSpecial.bits)
    if assembly.acc_type == ACC_BOOLEAN:
        return put_with(assembly, JS_TEST_SPECIAL + form, JS_HOLE_A, TRUE_BITS)
    open_detour(assembly, False)
    return put(assembly, JS_TEST_TRUTHY + form)
