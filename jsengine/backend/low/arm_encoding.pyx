# cython: infer_types=True
"""The encodings are those of Arm's reference manual for the A profile, part C."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from jsengine.backend.low.allocator cimport FIRST_FLOAT_REGISTER, NO_PLACE
from jsengine.backend.low.emitter cimport ALWAYS
from jsengine.backend.low.ir cimport STORED_INT16, STORED_INT8, STORED_SINGLE, storage_shift
from jsengine.backend.low.writer cimport CodeWriter, must_be_pooled, pool_label, put_bytes, refer_to
from jsengine.base.platform cimport leading_zeros64, trailing_zeros64

cdef enum:
    # What makes an opcode for two registers one for a register and a constant.
    TO_ADDING_IMMEDIATE = 0x06000000
    TO_LOGICAL_IMMEDIATE = 0x08000000
    IS_ADDING = 0x01000000
    IS_SUBTRACTING = 0x40000000
    MOVN = 0x12800000
    MOVZ = 0x52800000
    MOVK = 0x72800000
    BRANCH = 0x14000000
    BRANCH_IF = 0x54000000
    LOAD_LITERAL = 0x58000000
    LOAD_VECTOR_LITERAL = 0x1C000000
    ACCESS = 0x38000000
    OF_FLOAT = 0x04000000
    SCALED = 0x01000000
    INDEXED = 0x00206800


cdef void put_arm(CodeWriter* w, uint32_t opcode, bint is_wide, int target, int first, int second) noexcept nogil:
    put_bytes(w, opcode | <uint32_t>(is_wide != 0) << 31 | (second & 31) << 16 | (first & 31) << 5 | target & 31, 4)


cdef int logical_fields(uint64_t bits, int width) noexcept nogil:
    """For one run of ones, which may wrap around; or else -1."""
    cdef uint64_t whole = ~0ULL >> 64 - width, run
    if bits == 0 or bits == whole:
        return -1
    cdef bint wraps = bits & 1 and bits >> width - 1
    run = bits ^ whole if wraps else bits
    cdef int start = trailing_zeros64(run), length = 64 - leading_zeros64(run) - start
    if run >> start != ~0ULL >> 64 - length:
        return -1
    if wraps:
        start, length = start + length, width - length
    return (width == 64) << 12 | (width - start) % width << 6 | length - 1


cdef bint put_arm_immediate(
    CodeWriter* w, uint32_t opcode, bint is_wide, int target, int first, uint64_t bits
) noexcept nogil:
    cdef int64_t number = <int64_t>bits if is_wide else <int32_t>bits
    cdef int fields = -1
    if not opcode & IS_ADDING:
        opcode, fields = opcode + TO_LOGICAL_IMMEDIATE, logical_fields(bits, 64 if is_wide else 32)
    elif -4096 < number < 4096:
        # The flags are the same either way, for a number other than 0.
        opcode = (opcode + TO_ADDING_IMMEDIATE) ^ (<int>IS_SUBTRACTING if number < 0 else 0)
        fields = max(number, -number)
    if fields >= 0:
        put_arm(w, opcode | fields << 10, is_wide, target, first, 0)
    return fields >= 0


cdef void put_arm_sum(CodeWriter* w, int target, int source, int32_t offset) noexcept nogil:
    cdef uint32_t opcode = (ARM_SUB if offset < 0 else ARM_ADD) + TO_ADDING_IMMEDIATE, size = max(offset, -offset)
    if size >> 12:
        put_arm(w, opcode | (1 << 12 | size >> 12) << 10, True, target, source, 0)
        source = target
    put_arm(w, opcode | (size & 0xFFF) << 10, True, target, source, 0)


cdef int nonzero_halves(uint64_t bits) noexcept nogil:
    return (bits & 0xFFFF != 0) + (bits >> 16 & 0xFFFF != 0) + (bits >> 32 & 0xFFFF != 0) + (bits >> 48 != 0)


cdef void put_arm_value(CodeWriter* w, int register, uint64_t bits) noexcept nogil:
    cdef uint32_t opcode = MOVZ
    if register >= FIRST_FLOAT_REGISTER or nonzero_halves(bits) > 2 or must_be_pooled(w, bits):
        refer_to(w, pool_label(w, bits))
        put_arm(w, LOAD_LITERAL | (<int>OF_FLOAT if register >= FIRST_FLOAT_REGISTER else 0), False, register, 0, 0)
        return
    if bits >> 16 == 0xFFFF:
        put_arm(w, MOVN | (~bits & 0xFFFF) << 5, False, register, 0, 0)
        return
    for half in range(4):
        if bits >> half * 16 & 0xFFFF or (bits == 0 and half == 0):
            put_arm(w, opcode | half << 21 | (bits >> half * 16 & 0xFFFF) << 5, True, register, 0, 0)
            opcode = MOVK


cdef void put_arm_vector(CodeWriter* w, int register, uint32_t label) noexcept nogil:
    refer_to(w, label)
    put_arm(w, LOAD_VECTOR_LITERAL, True, register, 0, 0)


cdef void put_arm_access(
    CodeWriter* w, int storage, bint stores, int register, int base, int index, bint is_scaled, int32_t offset
) noexcept nogil:
    cdef uint32_t shift = storage_shift(storage), how = 3 if storage in (STORED_INT8, STORED_INT16) else 1
    cdef uint32_t opcode = ACCESS | (shift & 3) << 30 | (shift >> 2) << 23 | (0 if stores else how) << 22
    opcode |= <int>OF_FLOAT if storage >= STORED_SINGLE else 0
    if index == NO_PLACE and 0 <= offset < 4096 << shift and offset & (1 << shift) - 1 == 0:
        put_arm(w, opcode | SCALED | offset >> shift << 10, False, register, base, 0)
        return
    if offset:
        put_arm_sum(w, ADDRESS_SCRATCH, base, offset)
        base = ADDRESS_SCRATCH
    index = ZERO_REGISTER if index == NO_PLACE else index
    put_arm(w, opcode | INDEXED | (is_scaled and shift != 0) << 12, False, register, base, index)


cdef void put_arm_jump(CodeWriter* w, int condition, uint32_t label) noexcept nogil:
    refer_to(w, label)
    put_bytes(w, BRANCH if condition == ALWAYS else BRANCH_IF | condition, 4)


cdef uint32_t patch_arm(uint32_t instruction, int32_t distance) noexcept nogil:
    return instruction | (distance >> 2 & 0x3FFFFFF if instruction == BRANCH else (distance >> 2 & 0x7FFFF) << 5)
