# cython: infer_types=True
"""The encodings are those of Intel's manual, volume 2."""

from libc.stdint cimport int32_t, int64_t, int8_t, uint32_t, uint64_t

from jsengine.backend.low.allocator cimport NO_PLACE
from jsengine.backend.low.emitter cimport ALWAYS
from jsengine.backend.low.writer cimport CodeWriter, must_be_pooled, pool_label, put_bytes, refer_to

cdef enum:
    REX = 0x40
    LONG_VEX = 0xC4
    SHORT_VEX = 0xC5
    HALF_PREFIX = 0x66
    NO_INDEX = 4
    RELATIVE = 5
    LONGEST_NOP = 8

cdef extern from *:
    """
    static const uint64_t JS_NOPS[] = {
        0, 0x90, 0x9066, 0x1F0F, 0x401F0F, 0x441F0F, 0x441F0F66, 0x801F0F, 0x841F0F,
    };
    """
    const uint64_t* NOPS "JS_NOPS"


cdef void put_reference(CodeWriter* w, uint32_t label, int32_t addend) noexcept nogil:
    refer_to(w, label)
    put_bytes(w, <uint32_t>addend, 4)


cdef X86Operand in_pool(CodeWriter* w, uint64_t bits) noexcept nogil:
    return at_label(pool_label(w, bits))


cdef inline int high_bits(int register, X86Operand operand) noexcept nogil:
    """Of the three numbers of registers, as prefixes hold them."""
    cdef int index = 0 if operand.index == NO_PLACE else operand.index
    return (register & 8) >> 1 | (index & 8) >> 2 | (operand.base & 8) >> 3


cdef inline void put_operands(CodeWriter* w, int register, X86Operand operand) noexcept nogil:
    cdef int mode = 2, base = operand.base
    cdef bint has_index = operand.index != NO_PLACE
    register = (register & 7) << 3
    if operand.form == IN_A_REGISTER:
        put_bytes(w, 0xC0 | register | base & 7, 1)
        return
    if operand.form == AT_A_LABEL:
        put_bytes(w, register | RELATIVE, 1)
        put_reference(w, operand.offset, 0)
        return
    if operand.offset == <int8_t>operand.offset:
        mode = operand.offset != 0 or base & 7 == RBP
    if has_index or base & 7 == RSP:
        put_bytes(w, mode << 6 | register | RSP, 1)
        put_bytes(w, operand.shift << 6 | (operand.index & 7 if has_index else NO_INDEX) << 3 | base & 7, 1)
    else:
        put_bytes(w, mode << 6 | register | base & 7, 1)
    put_bytes(w, <uint32_t>operand.offset, mode * mode)


cdef void put_instruction(CodeWriter* w, int opcode, bint is_wide, int register, X86Operand operand) noexcept nogil:
    cdef int prefix = opcode >> 24, rex = is_wide << 3 | high_bits(register, operand)
    if prefix:
        put_bytes(w, prefix if prefix == HALF_PREFIX else prefix | 0x80, 1)
    # Without the prefix, the low bytes of four registers would mean AH to BH.
    if rex or (opcode == X86_STORE_BYTE and register >= RSP):
        put_bytes(w, REX | rex, 1)
    for shift in range(16, -1, -8):
        if (opcode & 0xFFFFFF) >> shift:
            put_bytes(w, opcode >> shift & 0xFF, 1)
    put_operands(w, register, operand)


cdef void put_with_three(CodeWriter* w, int opcode, int target, int first, X86Operand second) noexcept nogil:
    cdef int inverted = ~high_bits(target, second) & 7, last = (~first & 15) << 3 | 3 - (opcode >> 24 & 1)
    if inverted & 3 == 3:
        put_bytes(w, SHORT_VEX | ((inverted & 4) << 5 | last) << 8, 2)
    else:
        put_bytes(w, LONG_VEX | (inverted << 5 | 1) << 8 | last << 16, 3)
    put_bytes(w, opcode & 0xFF, 1)
    put_operands(w, target, second)


cdef void put_arithmetic(CodeWriter* w, int digit, bint is_wide, int register, X86Operand operand) noexcept nogil:
    put_instruction(w, digit << 3 | 3, is_wide, register, operand)


cdef void put_with_immediate(
    CodeWriter* w, int digit, bint is_wide, X86Operand operand, int32_t immediate
) noexcept nogil:
    cdef bint is_short = immediate == <int8_t>immediate
    put_instruction(w, 0x83 if is_short else 0x81, is_wide, digit, operand)
    put_bytes(w, <uint32_t>immediate, 1 if is_short else 4)


cdef void put_short_form(CodeWriter* w, int opcode, bint is_wide, int register) noexcept nogil:
    if is_wide or register & 8:
        put_bytes(w, REX | is_wide << 3 | (register & 8) >> 3, 1)
    if opcode >> 8:
        put_bytes(w, opcode >> 8, 1)
    put_bytes(w, opcode & 0xFF | register & 7, 1)


cdef void put_constant(CodeWriter* w, int register, uint64_t bits) noexcept nogil:
    if must_be_pooled(w, bits):
        put_instruction(w, X86_MOV, True, register, in_pool(w, bits))
        return
    put_short_form(w, 0xB8, bits >> 32 != 0, register)
    put_bytes(w, bits, 8 if bits >> 32 else 4)


cdef void put_jump(CodeWriter* w, int condition, uint32_t label) noexcept nogil:
    cdef int64_t bound = w.labels.items[label - 1], distance = bound - <int64_t>(w.code.size + 2)
    if bound and distance == <int8_t>distance:
        put_bytes(w, (0xEB if condition == ALWAYS else 0x70 | condition) | (distance & 0xFF) << 8, 2)
        return
    if condition == ALWAYS:
        put_bytes(w, 0xE9, 1)
    else:
        put_bytes(w, 0x800F | condition << 8, 2)
    put_reference(w, label, 0)


cdef void align_code(CodeWriter* w, size_t boundary) noexcept nogil:
    while w.code.size % boundary:
        length = min(boundary - w.code.size % boundary, <size_t>LONGEST_NOP)
        put_bytes(w, NOPS[length], length)
