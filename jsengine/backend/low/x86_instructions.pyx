# cython: infer_types=True
"""A value is in a register, in a slot or, if it is a constant, in the instruction or the pool."""

from libc.stdint cimport int32_t, int64_t

from jsengine.backend.low.allocator cimport FIRST_FLOAT_REGISTER, place_of
from jsengine.backend.low.emitter cimport (
    ALWAYS, Emitter, commit_result, exit_label, index_shift, is_in_register, is_wide, load_register, register_for,
    register_of, slot_offset,
)
from jsengine.backend.low.ir cimport (
    EXHAUSTS, IS_AT_MOST, IS_EQUAL, IS_GREATER, IS_LESS, IS_UNEQUAL, IS_UNORDERED, LOW_ABSOLUTE, LOW_ADD, LOW_AND,
    LOW_BITS_OF_SINGLE, LOW_CHANGE_PRECISION, LOW_CHECKED_ADD, LOW_CHECKED_MULTIPLY, LOW_CHECKED_SUBTRACT, LOW_DIVIDE,
    LOW_INT32, LOW_LEADING_ZEROS, LOW_LOAD, LOW_LOW_HALF, LOW_MAXIMUM, LOW_MINIMUM, LOW_MULTIPLY, LOW_NEGATE, LOW_OR,
    LOW_REMAINDER, LOW_REVERSE_BYTES, LOW_ROTATE_RIGHT, LOW_ROUND_EVEN, LOW_ROUND_INWARD, LOW_SELECT, LOW_SHIFT_LEFT,
    LOW_SHIFT_RIGHT_UNSIGNED, LOW_SIGN_EXTEND, LOW_SINGLE, LOW_SINGLE_OF_BITS, LOW_SQUARE_ROOT, LOW_STORE, LOW_SUBTRACT,
    LOW_TEST, LOW_TO_FLOAT, LOW_TO_INTEGER, LOW_UNSIGNED_DIVIDE, LOW_UNSIGNED_REMAINDER, LOW_ZERO_EXTEND,
    LowInstruction, LowValue, SHARES_BITS, SHARES_NO_BITS, STORED_INT32, STORED_SINGLE, STORED_UINT8, STORED_WORD,
    is_float, is_shift, mirrored,
)
from jsengine.backend.low.writer cimport bind_label, new_label, put_bytes
from jsengine.backend.low.x86_encoding cimport (
    DIGIT_ADD, DIGIT_AND, DIGIT_CMP, DIGIT_DIV, DIGIT_IDIV, DIGIT_OR, DIGIT_ROR, DIGIT_SAR, DIGIT_SHL, DIGIT_SHR,
    DIGIT_SUB, DIGIT_TEST, DIGIT_XOR, IF_ABOVE, IF_BELOW, IF_EQUAL, IF_GREATER, IF_LESS, IF_NOT_BELOW, IF_NO_PARITY,
    IF_OVERFLOW, IF_PARITY, IF_SIGN, IF_UNEQUAL, IN_A_REGISTER, IN_MEMORY, RAX, RCX, RDX, RSP, X86Operand, X86_ADDSD,
    X86_ANDPS, X86_BSR, X86_CMOV, X86_CMP, X86_CVTSD2SS, X86_CVTSI2SD, X86_CVTSS2SD, X86_CVTTSD2SI, X86_DIVSD, X86_IMUL,
    X86_IMUL_IMMEDIATE, X86_LEA, X86_MAXSD, X86_MINSD, X86_MOV, X86_MOVQ_IN, X86_MOVQ_OUT, X86_MOVSD, X86_MOVSS,
    X86_MOVSXD, X86_MOVSX_BYTE, X86_MOVSX_HALF, X86_MOVUPS, X86_MOVZX_BYTE, X86_MOVZX_HALF, X86_MULSD, X86_ORPS,
    X86_ROUNDSD, X86_ROUNDSS, X86_SET, X86_SHIFT, X86_SHIFT_IMMEDIATE, X86_SQRTSD, X86_STORE, X86_STORE_BYTE,
    X86_STORE_HALF, X86_STORE_IMMEDIATE, X86_STORE_SD, X86_STORE_SS, X86_STORE_UPS, X86_SUBSD, X86_TEST, X86_TEST_BYTE,
    X86_UCOMISD, X86_UCOMISS, X86_UNARY, X86_UNARY_BYTE, X86_WITH_BYTE, X86_XORPS, in_memory, in_pool, in_register,
    put_arithmetic, put_constant, put_instruction, put_jump, put_short_form, put_with_immediate, put_with_three,
)

cdef enum:
    BSWAP = 0x0FC8
    CDQ = 0x99
    # For ROUNDSD: no exception if the result is inexact.
    QUIETLY = 8
    OF_SINGLE = X86_MOVSS - X86_MOVSD


cdef bint is_immediate(LowValue* value) noexcept nogil:
    return value.is_constant and (value.type == LOW_INT32 or <int64_t>value.bits == <int32_t>value.bits)


cdef X86Operand operand_of(Emitter* x, LowValue* value) noexcept nogil:
    if value.is_constant:
        return in_pool(&x.writer, value.bits)
    return in_register(place_of(value)) if is_in_register(value) else in_memory(RSP, slot_offset(x, value))


cdef int sized_for(LowValue* value, int opcode) noexcept nogil:
    return opcode + OF_SINGLE if value.type == LOW_SINGLE else opcode


cdef int integer_condition(int relation) noexcept nogil:
    if relation in (IS_EQUAL, SHARES_NO_BITS):
        return IF_EQUAL
    if relation in (IS_UNEQUAL, SHARES_BITS):
        return IF_UNEQUAL
    # Each relation is followed by its opposite.
    cdef int rank = relation - IS_LESS
    cdef int[4] conditions = [IF_LESS, IF_GREATER, IF_BELOW, IF_ABOVE]
    return conditions[rank >> 1] ^ rank & 1


cdef int compare_floats(Emitter* x, int relation, LowValue* left, LowValue* right) noexcept nogil:
    w = &x.writer
    if relation in (IS_LESS, IS_AT_MOST):
        left, right = right, left
    register = register_of(x, left, FLOAT_SCRATCH)
    put_instruction(w, X86_UCOMISD if is_wide(left) else X86_UCOMISS, False, register, operand_of(x, right))
    if relation == IS_EQUAL:
        put_instruction(w, X86_SET + IF_NO_PARITY, False, 0, in_register(RAX))
        put_instruction(w, X86_SET + IF_EQUAL, False, 0, in_register(RCX))
        put_instruction(w, X86_TEST_BYTE, False, RAX, in_register(RCX))
    if relation in (IS_EQUAL, IS_UNEQUAL):
        return IF_UNEQUAL
    if relation == IS_UNORDERED:
        return IF_PARITY
    return IF_ABOVE if relation in (IS_LESS, IS_GREATER) else IF_NOT_BELOW


cdef int test_in_memory(Emitter* x, LowInstruction* test) noexcept nogil:
    w, left, relation = &x.writer, test.inputs[0], test.relation
    operand = in_memory(register_of(x, test.inputs[1], RCX), test.offset)
    cdef bint is_word = test.storage == STORED_WORD, tests_bits = relation in (SHARES_BITS, SHARES_NO_BITS)
    if relation == EXHAUSTS:
        put_with_immediate(w, DIGIT_SUB, False, operand, left.bits)
        return IF_SIGN
    if not left.is_constant or (is_word and <int64_t>left.bits != <int32_t>left.bits):
        put_instruction(w, X86_TEST if tests_bits else X86_CMP, is_word, register_of(x, left, RAX), operand)
        return integer_condition(relation)
    if test.storage == STORED_UINT8:
        digit = DIGIT_TEST if tests_bits else DIGIT_CMP
        put_instruction(w, X86_UNARY_BYTE if tests_bits else X86_WITH_BYTE, False, digit, operand)
        put_bytes(w, left.bits, 1)
    elif tests_bits:
        put_instruction(w, X86_UNARY, is_word, DIGIT_TEST, operand)
        put_bytes(w, left.bits, 4)
    else:
        put_with_immediate(w, DIGIT_CMP, is_word, operand, left.bits)
    return integer_condition(mirrored(relation))


cdef int emit_x86_test(Emitter* x, LowInstruction* instruction) noexcept nogil:
    w, left, right = &x.writer, instruction.inputs[0], instruction.inputs[1]
    if instruction.is_indirect:
        return test_in_memory(x, instruction) ^ instruction.is_negated
    if instruction.follows_subtraction:
        return IF_LESS ^ instruction.is_negated
    if is_float(left):
        return compare_floats(x, instruction.relation, left, right) ^ instruction.is_negated
    cdef int relation = instruction.relation
    cdef bint tests_bits = relation >= SHARES_BITS
    if left.is_constant:
        left, right, relation = right, left, mirrored(relation)
    if is_immediate(right):
        operand = in_register(register_of(x, left, RAX)) if left.is_constant else operand_of(x, left)
        if tests_bits:
            put_instruction(w, X86_UNARY, is_wide(left), DIGIT_TEST, operand)
            put_bytes(w, right.bits, 4)
        elif right.bits == 0 and operand.form == IN_A_REGISTER:
            put_instruction(w, X86_TEST, is_wide(left), operand.base, operand)
        else:
            put_with_immediate(w, DIGIT_CMP, is_wide(left), operand, right.bits)
    else:
        register = register_of(x, left, RAX)
        if tests_bits:
            put_instruction(w, X86_TEST, is_wide(left), register, operand_of(x, right))
        else:
            put_arithmetic(w, DIGIT_CMP, is_wide(left), register, operand_of(x, right))
    return integer_condition(relation) ^ instruction.is_negated


cdef void emit_select(Emitter* x, LowInstruction* instruction) noexcept nogil:
    w, result, yes, no = &x.writer, instruction.result, instruction.inputs[2], instruction.inputs[3]
    condition, target = emit_x86_test(x, instruction), register_for(x, result)
    if place_of(yes) == target:
        yes, no, condition = no, yes, condition ^ 1
    load_register(x, target, no)
    if is_float(result):
        done = new_label(w)
        put_jump(w, condition ^ 1, done)
        load_register(x, target, yes)
        bind_label(w, done)
    else:
        put_instruction(w, X86_CMOV + condition, is_wide(result), target, operand_of(x, yes))
    commit_result(x, result, target)


cdef int start_binary(Emitter* x, LowInstruction* instruction, bint is_commutative) noexcept nogil:
    """Gives a register that has the first input and may be overwritten. The inputs may have changed places."""
    inputs, target = instruction.inputs, register_for(x, instruction.result)
    if is_commutative and (place_of(inputs[1]) == target or inputs[0].is_constant):
        inputs[0], inputs[1] = inputs[1], inputs[0]
    if place_of(inputs[1]) == target and place_of(inputs[0]) != target:
        target = FLOAT_SCRATCH if target >= FIRST_FLOAT_REGISTER else <int>RAX
    load_register(x, target, inputs[0])
    return target


cdef int integer_digit(int operation) noexcept nogil:
    if operation in (LOW_ADD, LOW_CHECKED_ADD):
        return DIGIT_ADD
    if operation in (LOW_SUBTRACT, LOW_CHECKED_SUBTRACT):
        return DIGIT_SUB
    return DIGIT_AND if operation == LOW_AND else DIGIT_OR if operation == LOW_OR else DIGIT_XOR


cdef bint emit_without_move(Emitter* x, LowInstruction* instruction, int target) noexcept nogil:
    """The forms that leave their first input alone. False if there is none for this."""
    w, operation, wide = &x.writer, instruction.operation, is_wide(instruction.result)
    left, right = instruction.inputs[0], instruction.inputs[1]
    if left.is_constant:
        return False
    if operation in (LOW_MULTIPLY, LOW_CHECKED_MULTIPLY) and is_immediate(right):
        put_instruction(w, X86_IMUL_IMMEDIATE, wide, target, operand_of(x, left))
        put_bytes(w, right.bits, 4)
    elif operation == LOW_AND and right.is_constant and right.bits == 0xFFFF:
        put_instruction(w, X86_MOVZX_HALF, False, target, operand_of(x, left))
    elif operation == LOW_AND and right.is_constant and right.bits == 0xFF:
        # The wide form has the prefix that the low bytes of all registers need.
        put_instruction(w, X86_MOVZX_BYTE, True, target, operand_of(x, left))
    elif not is_in_register(left) or target in (place_of(left), place_of(right)):
        return False
    elif operation == LOW_ADD and (is_immediate(right) or is_in_register(right)):
        put_instruction(w, X86_LEA, wide, target, X86Operand(IN_MEMORY, place_of(left), place_of(right), 0, right.bits))
    else:
        return False
    return True


cdef void emit_in_place(Emitter* x, LowInstruction* instruction, int target) noexcept nogil:
    w, operation, right, wide = &x.writer, instruction.operation, instruction.inputs[1], is_wide(instruction.result)
    if operation in (LOW_MULTIPLY, LOW_CHECKED_MULTIPLY):
        put_instruction(w, X86_IMUL, wide, target, operand_of(x, right))
    elif is_immediate(right):
        put_with_immediate(w, integer_digit(operation), wide, in_register(target), right.bits)
    else:
        put_arithmetic(w, integer_digit(operation), wide, target, operand_of(x, right))


cdef void emit_integer(Emitter* x, LowInstruction* instruction) noexcept nogil:
    target = register_for(x, instruction.result)
    if not emit_without_move(x, instruction, target):
        target = start_binary(x, instruction, instruction.operation not in (LOW_SUBTRACT, LOW_CHECKED_SUBTRACT))
        emit_in_place(x, instruction, target)
    if instruction.exit != NULL:
        put_jump(&x.writer, IF_OVERFLOW, exit_label(x, instruction.exit))
    commit_result(x, instruction.result, target)


cdef void emit_shift(Emitter* x, LowInstruction* instruction) noexcept nogil:
    w, result, count = &x.writer, instruction.result, instruction.inputs[1]
    cdef int operation = instruction.operation, target = register_for(x, result)
    cdef int digit = DIGIT_SAR
    if operation == LOW_SHIFT_LEFT:
        digit = DIGIT_SHL
    elif operation == LOW_SHIFT_RIGHT_UNSIGNED:
        digit = DIGIT_SHR
    elif operation == LOW_ROTATE_RIGHT:
        digit = DIGIT_ROR
    if not count.is_constant:
        load_register(x, RCX, count)
    load_register(x, target, instruction.inputs[0])
    opcode = X86_SHIFT_IMMEDIATE if count.is_constant else X86_SHIFT
    put_instruction(w, opcode, is_wide(result), digit, in_register(target))
    put_bytes(w, count.bits, count.is_constant)
    commit_result(x, result, target)


cdef void emit_division(Emitter* x, LowInstruction* instruction) noexcept nogil:
    w, result = &x.writer, instruction.result
    cdef bint is_signed = instruction.operation in (LOW_DIVIDE, LOW_REMAINDER)
    load_register(x, RCX, instruction.inputs[1])
    load_register(x, RAX, instruction.inputs[0])
    put_instruction(w, X86_MOVQ_IN, True, FLOAT_SCRATCH, in_register(RDX))
    if is_signed:
        put_short_form(w, CDQ, is_wide(result), RAX)
    else:
        put_constant(w, RDX, 0)
    put_instruction(w, X86_UNARY, is_wide(result), DIGIT_IDIV if is_signed else DIGIT_DIV, in_register(RCX))
    if instruction.operation in (LOW_REMAINDER, LOW_UNSIGNED_REMAINDER):
        put_instruction(w, X86_MOV, True, RAX, in_register(RDX))
    put_instruction(w, X86_MOVQ_OUT, True, FLOAT_SCRATCH, in_register(RDX))
    commit_result(x, result, RAX)


cdef void emit_float(Emitter* x, LowInstruction* instruction, int opcode) noexcept nogil:
    w, result, inputs = &x.writer, instruction.result, instruction.inputs
    if HAS_AVX:
        target, first = register_for(x, result), register_of(x, inputs[0], FLOAT_SCRATCH)
        put_with_three(w, sized_for(result, opcode), target, first, operand_of(x, inputs[1]))
    else:
        target = start_binary(x, instruction, opcode in (X86_ADDSD, X86_MULSD))
        put_instruction(w, sized_for(result, opcode), False, target, operand_of(x, inputs[1]))
    commit_result(x, result, target)


cdef void emit_extreme(Emitter* x, LowInstruction* instruction) noexcept nogil:
    """The processor's own gives its second operand for a NaN or for two zeros."""
    w, target = &x.writer, start_binary(x, instruction, True)
    other = in_register(register_of(x, instruction.inputs[1], OTHER_FLOAT_SCRATCH))
    cdef bint is_maximum = instruction.operation == LOW_MAXIMUM
    differ, unordered, done = new_label(w), new_label(w), new_label(w)
    put_instruction(w, X86_UCOMISD if is_wide(instruction.result) else X86_UCOMISS, False, target, other)
    put_jump(w, IF_UNEQUAL, differ)
    put_jump(w, IF_PARITY, unordered)
    put_instruction(w, X86_ANDPS if is_maximum else X86_ORPS, False, target, other)
    put_jump(w, ALWAYS, done)
    bind_label(w, unordered)
    put_instruction(w, sized_for(instruction.result, X86_ADDSD), False, target, other)
    put_jump(w, ALWAYS, done)
    bind_label(w, differ)
    put_instruction(w, sized_for(instruction.result, X86_MAXSD if is_maximum else X86_MINSD), False, target, other)
    bind_label(w, done)
    commit_result(x, instruction.result, target)


cdef void clear_float(Emitter* x, int register) noexcept nogil:
    """A conversion keeps its target's upper half, and so would wait for whatever wrote it last."""
    put_instruction(&x.writer, X86_XORPS, False, register, in_register(register))


cdef void emit_float_in_place(Emitter* x, int operation, int target, LowValue* source) noexcept nogil:
    w = &x.writer
    load_register(x, target, source)
    if operation == LOW_SQUARE_ROOT:
        put_instruction(w, sized_for(source, X86_SQRTSD), False, target, in_register(target))
    elif operation in (LOW_NEGATE, LOW_ABSOLUTE):
        sign = 1ULL << (63 if is_wide(source) else 31)
        mask = in_pool(w, sign if operation == LOW_NEGATE else sign - 1)
        put_instruction(w, X86_MOVSD, False, OTHER_FLOAT_SCRATCH, mask)
        opcode = X86_XORPS if operation == LOW_NEGATE else X86_ANDPS
        put_instruction(w, opcode, False, target, in_register(OTHER_FLOAT_SCRATCH))
    else:
        put_instruction(w, X86_ROUNDSD if is_wide(source) else X86_ROUNDSS, False, target, in_register(target))
        put_bytes(w, operation - LOW_ROUND_EVEN | QUIETLY, 1)


cdef void emit_unary(Emitter* x, LowInstruction* instruction) noexcept nogil:
    w, result, source, operation = &x.writer, instruction.result, instruction.inputs[0], instruction.operation
    target = register_for(x, result)
    if operation <= LOW_ROUND_INWARD:
        emit_float_in_place(x, operation, target, source)
    elif operation == LOW_LEADING_ZEROS:
        last_bit = 63 if is_wide(source) else 31
        put_constant(w, RCX, 2 * last_bit + 1)
        put_instruction(w, X86_BSR, is_wide(source), target, operand_of(x, source))
        put_instruction(w, X86_CMOV + IF_EQUAL, False, target, in_register(RCX))
        put_with_immediate(w, DIGIT_XOR, False, in_register(target), last_bit)
    elif operation == LOW_REVERSE_BYTES:
        load_register(x, target, source)
        put_short_form(w, BSWAP, is_wide(result), target)
    elif operation == LOW_SIGN_EXTEND:
        put_instruction(w, X86_MOVSXD, True, target, operand_of(x, source))
    elif operation == LOW_ZERO_EXTEND:
        load_register(x, target, source)
    elif operation == LOW_LOW_HALF:
        put_instruction(w, X86_MOV, False, target, operand_of(x, source))
    elif operation == LOW_TO_FLOAT:
        clear_float(x, target)
        put_instruction(w, sized_for(result, X86_CVTSI2SD), is_wide(source), target, operand_of(x, source))
    elif operation == LOW_TO_INTEGER:
        put_instruction(w, sized_for(source, X86_CVTTSD2SI), is_wide(result), target, operand_of(x, source))
    elif operation == LOW_CHANGE_PRECISION:
        load_register(x, target, source)
        put_instruction(w, sized_for(source, X86_CVTSD2SS), False, target, in_register(target))
    elif operation == LOW_BITS_OF_SINGLE:
        clear_float(x, FLOAT_SCRATCH)
        put_instruction(w, X86_CVTSD2SS, False, FLOAT_SCRATCH, operand_of(x, source))
        put_instruction(w, X86_MOVQ_OUT, False, FLOAT_SCRATCH, in_register(target))
    elif is_float(result):
        put_instruction(w, X86_MOVQ_IN, is_wide(source), target, operand_of(x, source))
        if operation == LOW_SINGLE_OF_BITS:
            put_instruction(w, X86_CVTSS2SD, False, target, in_register(target))
    else:
        put_instruction(w, X86_MOVQ_OUT, is_wide(source), register_of(x, source, FLOAT_SCRATCH), in_register(target))
    commit_result(x, result, target)


cdef inline bint stores_immediate(LowInstruction* store) noexcept nogil:
    return store.storage in (STORED_INT32, STORED_WORD) and is_immediate(store.inputs[2])


cdef inline bint is_stored_directly(LowInstruction* store) noexcept nogil:
    return is_in_register(store.inputs[2]) or is_float(store.inputs[2]) or stores_immediate(store)


cdef X86Operand address_of(Emitter* x, LowInstruction* instruction) noexcept nogil:
    """It leaves RCX free for a store of what is in no register."""
    base, index, shift = instruction.inputs[0], instruction.inputs[1], index_shift(instruction)
    address = in_memory(RSP if base == NULL else register_of(x, base, RAX), instruction.offset)
    if index == NULL:
        return address
    if index.is_constant and index.bits < 1 << 20:
        address.offset += index.bits << shift
        return address
    address.index, address.shift = register_of(x, index, RCX), shift
    if address.index != RCX or instruction.operation == LOW_LOAD or is_stored_directly(instruction):
        return address
    put_instruction(&x.writer, X86_LEA, True, RAX, address)
    return in_memory(RAX, 0)


cdef void emit_load(Emitter* x, LowInstruction* instruction) noexcept nogil:
    cdef int[9] opcodes = [
        X86_MOVSX_BYTE, X86_MOVZX_BYTE, X86_MOVSX_HALF, X86_MOVZX_HALF, X86_MOV, X86_MOV, X86_CVTSS2SD, X86_MOVSD,
        X86_MOVUPS,
    ]
    address, target = address_of(x, instruction), register_for(x, instruction.result)
    cdef int opcode = X86_MOVSS if instruction.result.type == LOW_SINGLE else opcodes[instruction.storage]
    if opcode == X86_CVTSS2SD:
        clear_float(x, target)
    put_instruction(&x.writer, opcode, instruction.storage == STORED_WORD, target, address)
    commit_result(x, instruction.result, target)


cdef void emit_store(Emitter* x, LowInstruction* instruction) noexcept nogil:
    cdef int[9] opcodes = [
        X86_STORE_BYTE, X86_STORE_BYTE, X86_STORE_HALF, X86_STORE_HALF, X86_STORE, X86_STORE, X86_STORE_SS,
        X86_STORE_SD, X86_STORE_UPS,
    ]
    w, address, value, storage = &x.writer, address_of(x, instruction), instruction.inputs[2], instruction.storage
    cdef int register = FLOAT_SCRATCH
    if stores_immediate(instruction):
        put_instruction(w, X86_STORE_IMMEDIATE, storage == STORED_WORD, 0, address)
        put_bytes(w, value.bits, 4)
        return
    if storage == STORED_SINGLE and is_wide(value):
        clear_float(x, register)
        put_instruction(w, X86_CVTSD2SS, False, register, operand_of(x, value))
    else:
        register = register_of(x, value, FLOAT_SCRATCH if is_float(value) else <int>RCX)
    put_instruction(w, opcodes[storage], storage == STORED_WORD, register, address)


cdef void emit_x86_computation(Emitter* x, LowInstruction* instruction) noexcept nogil:
    w, result, operation = &x.writer, instruction.result, instruction.operation
    cdef int[3] float_opcodes = [X86_ADDSD, X86_SUBSD, X86_MULSD]
    if operation == LOW_LOAD:
        emit_load(x, instruction)
    elif operation == LOW_STORE:
        emit_store(x, instruction)
    elif operation == LOW_TEST:
        condition = emit_x86_test(x, instruction)
        put_instruction(w, X86_SET + condition, False, 0, in_register(RAX))
        put_instruction(w, X86_MOVZX_BYTE, False, register_for(x, result), in_register(RAX))
        commit_result(x, result, register_for(x, result))
    elif operation == LOW_SELECT:
        emit_select(x, instruction)
    elif operation >= LOW_NEGATE:
        emit_unary(x, instruction)
    elif operation in (LOW_MAXIMUM, LOW_MINIMUM):
        emit_extreme(x, instruction)
    elif is_float(result):
        emit_float(x, instruction, X86_DIVSD if operation == LOW_DIVIDE else float_opcodes[operation - LOW_ADD])
    elif is_shift(instruction):
        emit_shift(x, instruction)
    elif LOW_DIVIDE <= operation <= LOW_UNSIGNED_DIVIDE:
        emit_division(x, instruction)
    else:
        emit_integer(x, instruction)
