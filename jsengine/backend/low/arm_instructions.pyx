# cython: infer_types=True
"""An input that is in no register is brought into a scratch one: the first input into the first, others the other."""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from jsengine.backend.low.allocator cimport NO_PLACE, place_of
from jsengine.backend.low.arm_encoding cimport (
    ADDRESS_SCRATCH, ARM_ADD, ARM_ADDS, ARM_AND, ARM_ANDS, ARM_ASRV, ARM_CLZ, ARM_CSEL, ARM_CSINC, ARM_EOR, ARM_EQ,
    ARM_FABS, ARM_FADD, ARM_FCCMP, ARM_FCMP, ARM_FCSEL, ARM_FCVTZS, ARM_FCVT_FROM_SINGLE, ARM_FCVT_TO_SINGLE, ARM_FDIV,
    ARM_FLOAT_SCRATCH, ARM_FMAX, ARM_FMIN, ARM_FMOV_FROM_SINGLE, ARM_FMOV_IN, ARM_FMOV_OUT, ARM_FMOV_TO_SINGLE,
    ARM_FMUL, ARM_FNEG, ARM_FRINTM, ARM_FRINTN, ARM_FRINTP, ARM_FRINTZ, ARM_FSQRT, ARM_FSUB, ARM_GE, ARM_GT, ARM_HI,
    ARM_HS, ARM_LE, ARM_LO, ARM_LS, ARM_LSLV, ARM_LSRV, ARM_LT, ARM_MI, ARM_MSUB, ARM_MUL, ARM_NE, ARM_OF_DOUBLE,
    ARM_ORR, ARM_REV, ARM_REV_WIDE, ARM_RORV, ARM_SBFM, ARM_SCRATCH, ARM_SCVTF, ARM_SDIV, ARM_SMULL, ARM_SUB, ARM_SUBS,
    ARM_SUBS_SXTW, ARM_UBFM, ARM_UDIV, ARM_VC, ARM_VS, OTHER_ARM_FLOAT_SCRATCH, OTHER_ARM_SCRATCH, STACK_POINTER,
    ZERO_REGISTER, put_arm, put_arm_access, put_arm_immediate, put_arm_jump,
)
from jsengine.backend.low.emitter cimport (
    Emitter, commit_result, exit_label, index_shift, is_in_register, is_wide, load_register, register_for, register_of,
)
from jsengine.backend.low.ir cimport (
    IS_UNEQUAL, IS_UNORDERED, LOW_ADD, LOW_BITS_OF_SINGLE, LOW_CHANGE_PRECISION, LOW_CHECKED_ADD, LOW_CHECKED_MULTIPLY,
    LOW_CHECKED_SUBTRACT, LOW_DIVIDE, LOW_LEADING_ZEROS, LOW_LOAD, LOW_LOW_HALF, LOW_MAXIMUM, LOW_MULTIPLY, LOW_NEGATE,
    LOW_REINTERPRET, LOW_REMAINDER, LOW_REVERSE_BYTES, LOW_SELECT, LOW_SHIFT_LEFT, LOW_SHIFT_RIGHT,
    LOW_SHIFT_RIGHT_UNSIGNED, LOW_SIGN_EXTEND, LOW_SINGLE, LOW_STORE, LOW_TEST, LOW_TO_FLOAT, LOW_TO_INTEGER,
    LOW_UNSIGNED_REMAINDER, LOW_VECTOR, LOW_WORD, LOW_XOR, LOW_ZERO_EXTEND, LowInstruction, LowValue, SHARES_BITS,
    STORED_SINGLE, STORED_WORD, is_float,
)
from jsengine.backend.low.writer cimport CodeWriter, bind_label, new_label

cdef enum:
    ZERO_FLAG = 4
    # The largest offset that two additions can make.
    FARTHEST = 1 << 23


cdef int first_register(Emitter* x, LowValue* value) noexcept nogil:
    return register_of(x, value, ARM_FLOAT_SCRATCH if is_float(value) else ARM_SCRATCH)


cdef int second_register(Emitter* x, LowValue* value) noexcept nogil:
    return register_of(x, value, OTHER_ARM_FLOAT_SCRATCH if is_float(value) else OTHER_ARM_SCRATCH)


cdef uint32_t sized_for(LowValue* value, uint32_t opcode) noexcept nogil:
    return opcode & ~<uint32_t>ARM_OF_DOUBLE if value.type == LOW_SINGLE else opcode


cdef void operate(Emitter* x, uint32_t opcode, int target, LowValue* left, LowValue* right) noexcept nogil:
    """With a logical or an adding opcode."""
    first = first_register(x, left)
    if not (right.is_constant and put_arm_immediate(&x.writer, opcode, is_wide(left), target, first, right.bits)):
        put_arm(&x.writer, opcode, is_wide(left), target, first, second_register(x, right))


cdef int emit_arm_test(Emitter* x, LowInstruction* instruction) noexcept nogil:
    cdef int[12] of_integers = [
        ARM_EQ, ARM_NE, ARM_LT, ARM_GE, ARM_GT, ARM_LE, ARM_LO, ARM_HS, ARM_HI, ARM_LS, ARM_NE, ARM_EQ
    ]
    cdef int[6] of_floats = [ARM_EQ, ARM_NE, ARM_MI, ARM_GE, ARM_GT, ARM_LS]
    left, right, relation = instruction.inputs[0], instruction.inputs[1], instruction.relation
    if instruction.is_indirect:
        base = second_register(x, right)
        put_arm_access(&x.writer, STORED_WORD, False, OTHER_ARM_SCRATCH, base, NO_PLACE, False, instruction.offset)
        put_arm(&x.writer, ARM_SUBS, True, ZERO_REGISTER, first_register(x, left), OTHER_ARM_SCRATCH)
        return of_integers[relation] ^ instruction.is_negated
    if not is_float(left):
        operate(x, ARM_ANDS if relation >= SHARES_BITS else ARM_SUBS, ZERO_REGISTER, left, right)
        return of_integers[relation] ^ instruction.is_negated
    first, second = first_register(x, left), second_register(x, right)
    put_arm(&x.writer, sized_for(left, ARM_FCMP), False, 0, first, second)
    if relation == IS_UNEQUAL:
        put_arm(&x.writer, sized_for(left, ARM_FCCMP) | ARM_VC << 12, False, ZERO_FLAG, first, second)
    return (<int>ARM_VS if relation == IS_UNORDERED else of_floats[relation]) ^ instruction.is_negated


cdef void emit_select(Emitter* x, LowInstruction* instruction, int target) noexcept nogil:
    condition, type = emit_arm_test(x, instruction), instruction.result.type
    yes, no = first_register(x, instruction.inputs[2]), second_register(x, instruction.inputs[3])
    if type == LOW_VECTOR:
        chosen = new_label(&x.writer)
        x.processor.copy(&x.writer, ARM_FLOAT_SCRATCH, yes)
        put_arm_jump(&x.writer, condition, chosen)
        x.processor.copy(&x.writer, ARM_FLOAT_SCRATCH, no)
        bind_label(&x.writer, chosen)
        x.processor.copy(&x.writer, target, ARM_FLOAT_SCRATCH)
        return
    opcode = sized_for(instruction.result, ARM_FCSEL) if is_float(instruction.result) else <uint32_t>ARM_CSEL
    put_arm(&x.writer, opcode | condition << 12, type == LOW_WORD, target, yes, no)


cdef void put_shift(CodeWriter* w, int operation, bint wide, int target, int source, int count) noexcept nogil:
    cdef int last = 63 if wide else 31
    cdef uint32_t opcode = (ARM_SBFM if operation == LOW_SHIFT_RIGHT else ARM_UBFM) | (wide != 0) << 22
    if operation == LOW_SHIFT_LEFT:
        count, last = -count & last, last - count
    put_arm(w, opcode | count << 16 | last << 10, wide, target, source, 0)


cdef void emit_with_registers(Emitter* x, LowInstruction* instruction, int target) noexcept nogil:
    """The integer operations that have no form for a constant."""
    cdef uint32_t[8] opcodes = [ARM_LSLV, ARM_ASRV, ARM_LSRV, ARM_SDIV, 0, 0, ARM_UDIV, ARM_RORV]
    w, operation, wide = &x.writer, instruction.operation, is_wide(instruction.result)
    first, second = first_register(x, instruction.inputs[0]), second_register(x, instruction.inputs[1])
    if operation == LOW_CHECKED_MULTIPLY:
        put_arm(w, ARM_SMULL, True, ARM_SCRATCH, first, second)
        put_arm(w, ARM_SUBS_SXTW, True, ZERO_REGISTER, ARM_SCRATCH, ARM_SCRATCH)
        put_arm_jump(w, ARM_NE, exit_label(x, instruction.exit))
        put_arm(w, ARM_ORR, False, target, ZERO_REGISTER, ARM_SCRATCH)
    elif operation in (LOW_REMAINDER, LOW_UNSIGNED_REMAINDER):
        put_arm(w, ARM_SDIV if operation == LOW_REMAINDER else ARM_UDIV, wide, ADDRESS_SCRATCH, first, second)
        put_arm(w, ARM_MSUB | first << 10, wide, target, ADDRESS_SCRATCH, second)
    elif operation == LOW_MULTIPLY:
        put_arm(w, ARM_MUL, wide, target, first, second)
    else:
        put_arm(w, opcodes[operation - LOW_SHIFT_LEFT], wide, target, first, second)


cdef void emit_integer(Emitter* x, LowInstruction* instruction, int target) noexcept nogil:
    cdef uint32_t[6] opcodes = [ARM_ADD, ARM_SUB, 0, ARM_AND, ARM_ORR, ARM_EOR]
    operation, left, right = instruction.operation, instruction.inputs[0], instruction.inputs[1]
    if operation <= LOW_XOR and operation != LOW_MULTIPLY:
        operate(x, opcodes[operation - LOW_ADD], target, left, right)
    elif operation in (LOW_CHECKED_ADD, LOW_CHECKED_SUBTRACT):
        operate(x, ARM_ADDS if operation == LOW_CHECKED_ADD else ARM_SUBS, target, left, right)
        put_arm_jump(&x.writer, ARM_VS, exit_label(x, instruction.exit))
    elif LOW_SHIFT_LEFT <= operation <= LOW_SHIFT_RIGHT_UNSIGNED and right.is_constant:
        put_shift(&x.writer, operation, is_wide(left), target, first_register(x, left), right.bits)
    else:
        emit_with_registers(x, instruction, target)


cdef void emit_float(Emitter* x, LowInstruction* instruction, int target) noexcept nogil:
    cdef uint32_t[3] opcodes = [ARM_FADD, ARM_FSUB, ARM_FMUL]
    cdef uint32_t operation = instruction.operation, opcode = ARM_FDIV
    if operation <= LOW_MULTIPLY:
        opcode = opcodes[operation - LOW_ADD]
    elif operation != LOW_DIVIDE:
        opcode = ARM_FMAX if operation == LOW_MAXIMUM else ARM_FMIN
    first, second = first_register(x, instruction.inputs[0]), second_register(x, instruction.inputs[1])
    put_arm(&x.writer, sized_for(instruction.result, opcode), False, target, first, second)


cdef void emit_unary(Emitter* x, LowInstruction* instruction, int target) noexcept nogil:
    cdef uint32_t[8] opcodes = [ARM_FNEG, ARM_FABS, ARM_FSQRT, ARM_FRINTN, ARM_FRINTM, ARM_FRINTP, ARM_FRINTZ, ARM_CLZ]
    w, operation, input = &x.writer, instruction.operation, instruction.inputs[0]
    source = first_register(x, input)
    if operation <= LOW_LEADING_ZEROS:
        put_arm(w, sized_for(input, opcodes[operation - LOW_NEGATE]), input.type == LOW_WORD, target, source, 0)
    elif operation == LOW_REVERSE_BYTES:
        put_arm(w, ARM_REV_WIDE if is_wide(input) else ARM_REV, is_wide(input), target, source, 0)
    elif operation == LOW_SIGN_EXTEND:
        put_arm(w, ARM_SBFM | 1 << 22 | 31 << 10, True, target, source, 0)
    elif operation in (LOW_ZERO_EXTEND, LOW_LOW_HALF):
        put_arm(w, ARM_ORR, False, target, ZERO_REGISTER, source)
    elif operation == LOW_REINTERPRET:
        opcode = sized_for(input, ARM_FMOV_OUT) if is_float(input) else sized_for(instruction.result, ARM_FMOV_IN)
        put_arm(w, opcode, is_wide(input), target, source, 0)
    elif operation == LOW_TO_FLOAT:
        put_arm(w, sized_for(instruction.result, ARM_SCVTF), is_wide(input), target, source, 0)
    elif operation == LOW_TO_INTEGER:
        put_arm(w, sized_for(input, ARM_FCVTZS), is_wide(instruction.result), target, source, 0)
    elif operation == LOW_CHANGE_PRECISION:
        put_arm(w, ARM_FCVT_TO_SINGLE if is_wide(input) else ARM_FCVT_FROM_SINGLE, False, target, source, 0)
    elif operation == LOW_BITS_OF_SINGLE:
        put_arm(w, ARM_FCVT_TO_SINGLE, False, ARM_FLOAT_SCRATCH, source, 0)
        put_arm(w, ARM_FMOV_FROM_SINGLE, False, target, ARM_FLOAT_SCRATCH, 0)
    else:
        put_arm(w, ARM_FMOV_TO_SINGLE, False, target, source, 0)
        put_arm(w, ARM_FCVT_FROM_SINGLE, False, target, target, 0)


cdef void emit_access(Emitter* x, LowInstruction* instruction, int register) noexcept nogil:
    """A value that is stored may be in the second scratch register."""
    cdef int storage = instruction.storage, shift = index_shift(instruction), base = STACK_POINTER, index = NO_PLACE
    cdef int32_t offset = instruction.offset
    w, number = &x.writer, instruction.inputs[1]
    if instruction.inputs[0] != NULL:
        base = first_register(x, instruction.inputs[0])
    if number != NULL and number.is_constant and number.bits < <uint64_t>(FARTHEST >> shift):
        offset += number.bits << shift
    elif number != NULL and is_in_register(number):
        index = place_of(number)
    elif number != NULL:
        load_register(x, ADDRESS_SCRATCH, number)
        put_arm(w, ARM_ADD | shift << 10, True, ARM_SCRATCH, base, ADDRESS_SCRATCH)
        base = ARM_SCRATCH
    put_arm_access(w, storage, instruction.operation == LOW_STORE, register, base, index, shift != 0, offset)


cdef void emit_store(Emitter* x, LowInstruction* instruction) noexcept nogil:
    register = second_register(x, instruction.inputs[2])
    if instruction.storage == STORED_SINGLE and is_wide(instruction.inputs[2]):
        put_arm(&x.writer, ARM_FCVT_TO_SINGLE, False, ARM_FLOAT_SCRATCH, register, 0)
        register = ARM_FLOAT_SCRATCH
    emit_access(x, instruction, register)


cdef void emit_arm_computation(Emitter* x, LowInstruction* instruction) noexcept nogil:
    operation, result = instruction.operation, instruction.result
    if operation == LOW_STORE:
        emit_store(x, instruction)
        return
    target = register_for(x, result)
    if operation == LOW_LOAD:
        emit_access(x, instruction, target)
        if instruction.storage == STORED_SINGLE and is_wide(result):
            put_arm(&x.writer, ARM_FCVT_FROM_SINGLE, False, target, target, 0)
    elif operation == LOW_TEST:
        opcode = ARM_CSINC | (emit_arm_test(x, instruction) ^ 1) << 12
        put_arm(&x.writer, opcode, False, target, ZERO_REGISTER, ZERO_REGISTER)
    elif operation == LOW_SELECT:
        emit_select(x, instruction, target)
    elif operation >= LOW_NEGATE:
        emit_unary(x, instruction, target)
    elif is_float(result):
        emit_float(x, instruction, target)
    else:
        emit_integer(x, instruction, target)
    commit_result(x, result, target)
