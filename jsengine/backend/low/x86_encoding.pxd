"""Writing x86-64 instructions."""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from jsengine.backend.low.allocator cimport NO_PLACE
from jsengine.backend.low.writer cimport CodeWriter

cdef enum X86Register:
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15

# The low four bits of a conditional instruction. Flipping the last negates it.
cdef enum X86Condition:
    IF_OVERFLOW, IF_NO_OVERFLOW, IF_BELOW, IF_NOT_BELOW, IF_EQUAL, IF_UNEQUAL, IF_NOT_ABOVE, IF_ABOVE, IF_SIGN
    IF_NO_SIGN, IF_PARITY, IF_NO_PARITY, IF_LESS, IF_AT_LEAST, IF_AT_MOST, IF_GREATER

# The digit by which one opcode stands for several operations.
cdef enum X86Digit:
    DIGIT_ADD = 0
    DIGIT_TEST = 0
    DIGIT_OR = 1
    DIGIT_ROR = 1
    DIGIT_CALL = 2
    DIGIT_AND = 4
    DIGIT_JUMP = 4
    DIGIT_SHL = 4
    DIGIT_SUB = 5
    DIGIT_SHR = 5
    DIGIT_XOR = 6
    DIGIT_DIV = 6
    DIGIT_CMP = 7
    DIGIT_SAR = 7
    DIGIT_IDIV = 7

# From the highest byte down: a prefix or 0, then the opcode.
cdef enum X86Opcode:
    X86_CMP = 0x3B
    X86_MOVSXD = 0x63
    X86_IMUL_IMMEDIATE = 0x69
    X86_WITH_BYTE = 0x80
    X86_TEST_BYTE = 0x84
    X86_TEST = 0x85
    X86_XCHG = 0x87
    X86_STORE_BYTE = 0x88
    X86_STORE = 0x89
    X86_STORE_HALF = 0x66000089
    X86_MOV = 0x8B
    X86_LEA = 0x8D
    X86_SHIFT_IMMEDIATE = 0xC1
    X86_STORE_IMMEDIATE = 0xC7
    X86_SHIFT = 0xD3
    X86_UNARY_BYTE = 0xF6
    X86_UNARY = 0xF7
    X86_INDIRECT = 0xFF
    X86_MOVUPS = 0x0F10
    X86_STORE_UPS = 0x0F11
    X86_MOVAPS = 0x0F28
    X86_UCOMISS = 0x0F2E
    X86_CMOV = 0x0F40
    X86_ANDPS = 0x0F54
    X86_ORPS = 0x0F56
    X86_XORPS = 0x0F57
    X86_SET = 0x0F90
    X86_IMUL = 0x0FAF
    X86_MOVZX_BYTE = 0x0FB6
    X86_MOVZX_HALF = 0x0FB7
    X86_BSR = 0x0FBD
    X86_MOVSX_BYTE = 0x0FBE
    X86_MOVSX_HALF = 0x0FBF
    X86_UCOMISD = 0x66000F2E
    X86_MOVQ_IN = 0x66000F6E
    X86_MOVQ_OUT = 0x66000F7E
    X86_ROUNDSS = 0x660F3A0A
    X86_ROUNDSD = 0x660F3A0B
    # An enumeration cannot hold the prefixes F2 and F3, so they lack their highest bit.
    X86_MOVSD = 0x72000F10
    X86_STORE_SD = 0x72000F11
    X86_CVTSI2SD = 0x72000F2A
    X86_CVTTSD2SI = 0x72000F2C
    X86_SQRTSD = 0x72000F51
    X86_ADDSD = 0x72000F58
    X86_MULSD = 0x72000F59
    X86_CVTSD2SS = 0x72000F5A
    X86_SUBSD = 0x72000F5C
    X86_MINSD = 0x72000F5D
    X86_DIVSD = 0x72000F5E
    X86_MAXSD = 0x72000F5F
    X86_MOVSS = 0x73000F10
    X86_STORE_SS = 0x73000F11
    X86_CVTSS2SD = 0x73000F5A

cdef enum OperandForm:
    IN_A_REGISTER, IN_MEMORY, AT_A_LABEL

cdef struct X86Operand:
    int form
    int base
    int index  # or NO_PLACE
    int shift
    int32_t offset  # or the label

# Four bytes that become the label's distance from their end, plus the addend.
cdef void put_reference(CodeWriter* w, uint32_t label, int32_t addend) noexcept nogil
cdef X86Operand in_pool(CodeWriter* w, uint64_t bits) noexcept nogil
# An immediate may follow, but not if the operand is at a label.
cdef void put_instruction(CodeWriter* w, int opcode, bint is_wide, int register, X86Operand operand) noexcept nogil
# The AVX form of an operation on scalar floats, which leaves its first source alone.
cdef void put_with_three(CodeWriter* w, int opcode, int target, int first, X86Operand second) noexcept nogil
cdef void put_arithmetic(CodeWriter* w, int digit, bint is_wide, int register, X86Operand operand) noexcept nogil
cdef void put_with_immediate(
    CodeWriter* w, int digit, bint is_wide, X86Operand operand, int32_t immediate
) noexcept nogil
# For an opcode whose last bits are the register.
cdef void put_short_form(CodeWriter* w, int opcode, bint is_wide, int register) noexcept nogil
# It leaves the flags alone.
cdef void put_constant(CodeWriter* w, int register, uint64_t bits) noexcept nogil
cdef void put_jump(CodeWriter* w, int condition, uint32_t label) noexcept nogil
cdef void align_code(CodeWriter* w, size_t boundary) noexcept nogil


cdef inline X86Operand in_register(int number) noexcept nogil:
    return X86Operand(IN_A_REGISTER, number & 15, NO_PLACE, 0, 0)


cdef inline X86Operand in_memory(int base, int32_t offset) noexcept nogil:
    return X86Operand(IN_MEMORY, base, NO_PLACE, 0, offset)


cdef inline X86Operand at_label(uint32_t label) noexcept nogil:
    return X86Operand(AT_A_LABEL, 0, NO_PLACE, 0, label)
