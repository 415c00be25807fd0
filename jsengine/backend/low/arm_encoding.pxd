"""Writing AArch64 instructions. An opcode is that of the form for 32 bits, or for doubles."""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from jsengine.backend.low.allocator cimport FIRST_FLOAT_REGISTER
from jsengine.backend.low.writer cimport CodeWriter

cdef enum:
    X0 = 0
    ADDRESS_SCRATCH = 15
    ARM_SCRATCH = 16
    OTHER_ARM_SCRATCH = 17
    LINK_REGISTER = 30
    # The same number means either, by instruction.
    STACK_POINTER = 31
    ZERO_REGISTER = 31
    ARM_FLOAT_SCRATCH = FIRST_FLOAT_REGISTER + 31
    OTHER_ARM_FLOAT_SCRATCH = FIRST_FLOAT_REGISTER + 30

cdef enum ArmCondition:
    ARM_EQ, ARM_NE, ARM_HS, ARM_LO, ARM_MI, ARM_PL, ARM_VS, ARM_VC, ARM_HI, ARM_LS, ARM_GE, ARM_LT, ARM_GT, ARM_LE

cdef enum ArmOpcode:
    ARM_AND = 0x0A000000
    ARM_ADD = 0x0B000000
    ARM_ORR = 0x2A000000
    ARM_ADDS = 0x2B000000
    ARM_EOR = 0x4A000000
    ARM_SUB = 0x4B000000
    ARM_ANDS = 0x6A000000
    ARM_SUBS = 0x6B000000
    ARM_SUBS_SXTW = 0x6B20C000
    ARM_ADR = 0x10000000
    ARM_SBFM = 0x13000000
    ARM_UBFM = 0x53000000
    ARM_CSEL = 0x1A800000
    ARM_CSINC = 0x1A800400
    ARM_UDIV = 0x1AC00800
    ARM_SDIV = 0x1AC00C00
    ARM_LSLV = 0x1AC02000
    ARM_LSRV = 0x1AC02400
    ARM_ASRV = 0x1AC02800
    ARM_RORV = 0x1AC02C00
    ARM_MUL = 0x1B007C00
    ARM_MSUB = 0x1B008000
    ARM_SMULL = 0x1B207C00
    ARM_REV = 0x5AC00800
    ARM_REV_WIDE = 0x5AC00C00
    ARM_CLZ = 0x5AC01000
    ARM_FCVT_FROM_SINGLE = 0x1E22C000
    ARM_FMOV_FROM_SINGLE = 0x1E260000
    ARM_FMOV_TO_SINGLE = 0x1E270000
    ARM_FCCMP = 0x1E600400
    ARM_FMUL = 0x1E600800
    ARM_FCSEL = 0x1E600C00
    ARM_FDIV = 0x1E601800
    ARM_FCMP = 0x1E602000
    ARM_FADD = 0x1E602800
    ARM_FSUB = 0x1E603800
    ARM_FMOV = 0x1E604000
    ARM_FMAX = 0x1E604800
    ARM_FMIN = 0x1E605800
    ARM_FABS = 0x1E60C000
    ARM_FNEG = 0x1E614000
    ARM_FSQRT = 0x1E61C000
    ARM_SCVTF = 0x1E620000
    ARM_FCVT_TO_SINGLE = 0x1E624000
    ARM_FRINTN = 0x1E644000
    ARM_FRINTP = 0x1E64C000
    ARM_FRINTM = 0x1E654000
    ARM_FRINTZ = 0x1E65C000
    ARM_FMOV_OUT = 0x1E660000
    ARM_FMOV_IN = 0x1E670000
    ARM_FCVTZS = 0x1E780000
    ARM_ORR_VECTOR = 0x4EA01C00

cdef enum:
    # Without this bit, an opcode for doubles is that for singles.
    ARM_OF_DOUBLE = 1 << 22

cdef void put_arm(CodeWriter* w, uint32_t opcode, bint is_wide, int target, int first, int second) noexcept nogil
# For a logical or an adding opcode. False, with nothing written, if it has no form for that constant.
cdef bint put_arm_immediate(
    CodeWriter* w, uint32_t opcode, bint is_wide, int target, int first, uint64_t bits
) noexcept nogil
# Either may be the stack pointer.
cdef void put_arm_sum(CodeWriter* w, int target, int source, int32_t offset) noexcept nogil
cdef void put_arm_value(CodeWriter* w, int register, uint64_t bits) noexcept nogil
cdef void put_arm_vector(CodeWriter* w, int register, uint32_t label) noexcept nogil
# As for LOW_LOAD, with NO_PLACE for no index. It may use ADDRESS_SCRATCH.
cdef void put_arm_access(
    CodeWriter* w, int storage, bint stores, int register, int base, int index, bint is_scaled, int32_t offset
) noexcept nogil
cdef void put_arm_jump(CodeWriter* w, int condition, uint32_t label) noexcept nogil
cdef uint32_t patch_arm(uint32_t instruction, int32_t distance) noexcept nogil
