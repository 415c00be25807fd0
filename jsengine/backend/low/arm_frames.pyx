# cython: infer_types=True
"""Moves, calls and frames. The link register and those that calls keep are pushed in pairs above the frame."""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from jsengine.backend.low.allocator cimport FIRST_FLOAT_REGISTER, NO_PLACE, RegisterFile
from jsengine.backend.low.arm_encoding cimport (
    ARM_ADD, ARM_ADR, ARM_FLOAT_SCRATCH, ARM_FMOV, ARM_HS, ARM_ORR, ARM_ORR_VECTOR, ARM_SCRATCH, ARM_SUBS,
    LINK_REGISTER, OTHER_ARM_SCRATCH, STACK_POINTER, X0, ZERO_REGISTER, patch_arm, put_arm, put_arm_access,
    put_arm_jump, put_arm_sum, put_arm_value, put_arm_vector,
)
from jsengine.backend.low.arm_instructions cimport emit_arm_computation, emit_arm_test
from jsengine.backend.low.emitter cimport ALWAYS, Emitter, Processor
from jsengine.backend.low.ir cimport STORED_DOUBLE, STORED_VECTOR, STORED_WORD
from jsengine.backend.low.writer cimport CodeWriter, ReferencePatcher, bind_label, new_label, put_bytes, refer_to
from jsengine.backend.workspace cimport WordList


cdef extern from *:
    const uint32_t PUSH_PAIR "0xA9BF0000U"
    const uint32_t POP_PAIR "0xA8C10000U"
    const uint32_t BR "0xD61F0000U"
    const uint32_t BLR "0xD63F0000U"
    const uint32_t RET "0xD65F03C0U"

cdef enum:
    FRAME_POINTER = 29
    KEPT_BY_CALLS = 0x3FF << 19
    # How far a conditional branch reaches.
    LARGEST_CODE = 1 << 20

cdef int[26] INTEGER_REGISTERS = [
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, NO_PLACE
]
cdef int[23] FLOAT_REGISTERS = [
    32, 33, 34, 35, 36, 37, 38, 39, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, NO_PLACE
]


cdef void copy(CodeWriter* w, int target, int source) noexcept nogil:
    if target < FIRST_FLOAT_REGISTER:
        put_arm(w, ARM_ORR, True, target, ZERO_REGISTER, source)
    else:
        put_arm(w, ARM_FMOV, False, target, source, 0)


cdef void copy_whole(CodeWriter* w, int target, int source) noexcept nogil:
    if target < FIRST_FLOAT_REGISTER:
        copy(w, target, source)
    else:
        put_arm(w, ARM_ORR_VECTOR, False, target, source, source)


cdef void swap(CodeWriter* w, int one, int other) noexcept nogil:
    copy(w, OTHER_ARM_SCRATCH, one)
    copy(w, one, other)
    copy(w, other, OTHER_ARM_SCRATCH)


cdef void transfer(CodeWriter* w, int register, int32_t offset, bint stores) noexcept nogil:
    storage = STORED_WORD if register < FIRST_FLOAT_REGISTER else STORED_DOUBLE
    put_arm_access(w, storage, stores, register, STACK_POINTER, NO_PLACE, 0, offset)


cdef void transfer_whole(CodeWriter* w, int register, int32_t offset, bint stores) noexcept nogil:
    storage = STORED_WORD if register < FIRST_FLOAT_REGISTER else STORED_VECTOR
    put_arm_access(w, storage, stores, register, STACK_POINTER, NO_PLACE, 0, offset)


cdef void frame_address(CodeWriter* w, int register, int32_t offset) noexcept nogil:
    put_arm_sum(w, register, STACK_POINTER, offset)


cdef void jump_by_table(Emitter* x, int number, WordList labels) noexcept nogil:
    w, cases, table = &x.writer, labels.count - 1, new_label(&x.writer)
    put_arm_value(w, ARM_SCRATCH, cases)
    put_arm(w, ARM_SUBS, False, ZERO_REGISTER, number, ARM_SCRATCH)
    put_arm_jump(w, ARM_HS, labels.items[cases])
    refer_to(w, table)
    put_arm(w, ARM_ADR, False, ARM_SCRATCH, 0, 0)
    put_arm(w, ARM_ADD | 2 << 10, True, ARM_SCRATCH, ARM_SCRATCH, number)
    put_arm(w, BR, False, 0, ARM_SCRATCH, 0)
    bind_label(w, table)
    for label in labels.items[:cases]:
        put_arm_jump(w, ALWAYS, label)


cdef void call(CodeWriter* w, uint64_t address, bint is_peer, bint gives_int32) noexcept nogil:
    if address:
        put_arm_value(w, ARM_SCRATCH, address)
    put_arm(w, BLR, False, 0, ARM_SCRATCH, 0)
    if gives_int32:
        put_arm(w, ARM_ORR, False, X0, ZERO_REGISTER, X0)


cdef void lower_stack(CodeWriter* w, int32_t bytes) noexcept nogil:
    put_arm_sum(w, STACK_POINTER, STACK_POINTER, -bytes)


cdef void move_kept(CodeWriter* w, uint64_t kept, bint pushes) noexcept nogil:
    cdef int[12] registers
    cdef int count = 0
    for register in range(<int>LINK_REGISTER + 1):
        if kept >> register & 1:
            registers[count] = register
            count += 1
    registers[count] = ZERO_REGISTER
    for pair in range((count + 1) // 2):
        first = 2 * (pair if pushes else (count - 1) // 2 - pair)
        opcode = (PUSH_PAIR if pushes else POP_PAIR) | registers[first + 1] << 10
        put_arm(w, opcode, False, registers[first], STACK_POINTER, 0)


cdef void enter(Emitter* x, uint64_t kept) noexcept nogil:
    if x.function.keeps_frame_pointer:
        put_arm(&x.writer, PUSH_PAIR | LINK_REGISTER << 10, False, FRAME_POINTER, STACK_POINTER, 0)
        put_arm_sum(&x.writer, FRAME_POINTER, STACK_POINTER, 0)
    move_kept(&x.writer, kept if x.function.keeps_frame_pointer else kept | 1 << LINK_REGISTER, True)
    x.frame_bytes += x.frame_bytes % 16
    lower_stack(&x.writer, x.frame_bytes)


cdef void leave(Emitter* x, uint64_t kept, int32_t bytes) noexcept nogil:
    lower_stack(&x.writer, -bytes)
    move_kept(&x.writer, kept if x.function.keeps_frame_pointer else kept | 1 << LINK_REGISTER, False)
    if x.function.keeps_frame_pointer:
        put_arm(&x.writer, POP_PAIR | LINK_REGISTER << 10, False, FRAME_POINTER, STACK_POINTER, 0)


cdef void go_back(CodeWriter* w) noexcept nogil:
    put_bytes(w, RET, 4)


cdef void go_through(CodeWriter* w, bint returns) noexcept nogil:
    put_arm_access(w, STORED_WORD, False, ARM_SCRATCH, ARM_SCRATCH, NO_PLACE, 0, 0)
    put_arm(w, BLR if returns else BR, False, 0, ARM_SCRATCH, 0)


cdef void align_loop(CodeWriter* w) noexcept nogil:
    pass


cdef void describe_arm(Processor* processor, bint has_vectors) noexcept nogil:
    processor[0] = Processor(
        RegisterFile(&INTEGER_REGISTERS[0], &FLOAT_REGISTERS[0], &INTEGER_REGISTERS[0], KEPT_BY_CALLS, FRAME_POINTER),
        &INTEGER_REGISTERS[0], ARM_SCRATCH, OTHER_ARM_SCRATCH, ARM_FLOAT_SCRATCH, X0, LARGEST_CODE, put_arm_value,
        put_arm_vector, copy, swap, transfer, frame_address, emit_arm_computation, emit_arm_test, put_arm_jump,
        jump_by_table, call, go_through, enter, leave, go_back, lower_stack, align_loop, <ReferencePatcher>patch_arm,
    )
    if has_vectors:
        processor.copy, processor.transfer = copy_whole, transfer_whole
