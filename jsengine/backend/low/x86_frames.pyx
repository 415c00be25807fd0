# cython: infer_types=True
"""Moves, calls and frames. The registers that calls keep are pushed above the frame."""

from libc.stdint cimport INT32_MAX, int32_t, uint32_t, uint64_t

from jsengine.backend.low.allocator cimport FIRST_FLOAT_REGISTER, FIRST_SLOT, NO_PLACE, RegisterFile
from jsengine.backend.low.emitter cimport DUMP_BYTES, Emitter, Processor
from jsengine.backend.low.writer cimport CodeWriter, ReferencePatcher, VECTOR_BYTES, bind_label, new_label, put_bytes
from jsengine.backend.low.x86_encoding cimport (
    DIGIT_ADD, DIGIT_CALL, DIGIT_CMP, DIGIT_JUMP, DIGIT_SUB, IF_NOT_BELOW, IN_MEMORY, R10, R11, R12, R13, R14, R15, R8,
    R9, RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP, X86Operand, X86_INDIRECT, X86_LEA, X86_MOV, X86_MOVAPS, X86_MOVSD,
    X86_MOVSXD, X86_MOVUPS, X86_STORE, X86_STORE_SD, X86_STORE_UPS, X86_TEST, X86_XCHG, X86_XORPS, align_code, at_label,
    in_memory, in_pool, in_register, put_arithmetic, put_constant, put_instruction, put_jump, put_reference,
    put_short_form, put_with_immediate,
)
from jsengine.backend.low.x86_instructions cimport FLOAT_SCRATCH, emit_x86_computation, emit_x86_test
from jsengine.backend.workspace cimport WordList


cdef extern from *:
    """
    #ifdef _WIN32
    #define JS_IS_WINDOWS 1
    #else
    #define JS_IS_WINDOWS 0
    #endif
    """
    const bint IS_WINDOWS "JS_IS_WINDOWS"

cdef enum:
    X86_PUSH = 0x50
    X86_POP = 0x58
    RET = 0xC3
    LOOP_ALIGNMENT = 16
    # Of Windows: what a callee may use above its return address, and by how much a stack grows at a time.
    SHADOW_BYTES = 32
    GUARD_BYTES = 4096

cdef int[14] INTEGER_REGISTERS = [RDX, RSI, RDI, R8, R9, R10, R11, RBX, RBP, R12, R13, R14, R15, NO_PLACE]
cdef int[15] FLOAT_REGISTERS = [32, 33, 34, 35, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, NO_PLACE]
cdef int[6] ARGUMENT_REGISTERS = [RDI, RSI, RDX, RCX, R8, R9]
# The last two go on the stack.
cdef int[6] WINDOWS_ARGUMENT_REGISTERS = [RCX, RDX, R8, R9, R10, R11]


cdef void put_value(CodeWriter* w, int register, uint64_t bits) noexcept nogil:
    if register < FIRST_FLOAT_REGISTER:
        put_constant(w, register, bits)
    elif bits == 0:
        put_instruction(w, X86_XORPS, False, register, in_register(register))
    else:
        put_instruction(w, X86_MOVSD, False, register, in_pool(w, bits))


cdef void put_vector(CodeWriter* w, int register, uint32_t label) noexcept nogil:
    put_instruction(w, X86_MOVAPS, False, register, at_label(label))


cdef void copy(CodeWriter* w, int target, int source) noexcept nogil:
    cdef bint is_float = target >= FIRST_FLOAT_REGISTER
    put_instruction(w, X86_MOVAPS if is_float else X86_MOV, not is_float, target, in_register(source))


cdef void swap(CodeWriter* w, int one, int other) noexcept nogil:
    put_instruction(w, X86_XCHG, True, one, in_register(other))


cdef void transfer(CodeWriter* w, int register, int32_t offset, bint stores) noexcept nogil:
    if register < FIRST_FLOAT_REGISTER:
        put_instruction(w, X86_STORE if stores else X86_MOV, True, register, in_memory(RSP, offset))
    else:
        put_instruction(w, X86_STORE_SD if stores else X86_MOVSD, False, register, in_memory(RSP, offset))


cdef void transfer_whole(CodeWriter* w, int register, int32_t offset, bint stores) noexcept nogil:
    if register < FIRST_FLOAT_REGISTER:
        transfer(w, register, offset, stores)
    else:
        put_instruction(w, X86_STORE_UPS if stores else X86_MOVUPS, False, register, in_memory(RSP, offset))


cdef void frame_address(CodeWriter* w, int register, int32_t offset) noexcept nogil:
    put_instruction(w, X86_LEA, True, register, in_memory(RSP, offset))


cdef void jump_by_table(Emitter* x, int number, WordList labels) noexcept nogil:
    w, cases, table = &x.writer, labels.count - 1, new_label(&x.writer)
    put_with_immediate(w, DIGIT_CMP, False, in_register(number), cases)
    put_jump(w, IF_NOT_BELOW, labels.items[cases])
    put_instruction(w, X86_LEA, True, RAX, at_label(table))
    put_instruction(w, X86_MOVSXD, True, RCX, X86Operand(IN_MEMORY, RAX, number, 2, 0))
    put_arithmetic(w, DIGIT_ADD, True, RAX, in_register(RCX))
    put_instruction(w, X86_INDIRECT, False, DIGIT_JUMP, in_register(RAX))
    bind_label(w, table)
    for case in range(cases):
        put_reference(w, labels.items[case], (case + 1) * 4)


cdef void call(CodeWriter* w, uint64_t address, bint is_peer, bint gives_int32) noexcept nogil:
    if IS_WINDOWS and not is_peer:
        put_short_form(w, X86_PUSH, False, R11)
        put_short_form(w, X86_PUSH, False, R10)
        lower_stack(w, SHADOW_BYTES)
    put_instruction(w, X86_INDIRECT, False, DIGIT_CALL, in_pool(w, address) if address else in_register(RAX))
    if IS_WINDOWS and not is_peer:
        lower_stack(w, -SHADOW_BYTES - 2 * sizeof(uint64_t))
    if gives_int32:
        put_instruction(w, X86_MOV, False, RAX, in_register(RAX))


cdef void lower_stack(CodeWriter* w, int32_t bytes) noexcept nogil:
    put_with_immediate(w, DIGIT_SUB, True, in_register(RSP), bytes)


cdef void enter(Emitter* x, uint64_t kept) noexcept nogil:
    cdef int above = 8
    if x.function.keeps_frame_pointer:
        put_short_form(&x.writer, X86_PUSH, False, RBP)
        copy(&x.writer, RBP, RSP)
        above += 8
    for register in range(<int>R15 + 1):
        if kept >> register & 1:
            put_short_form(&x.writer, X86_PUSH, False, register)
            above += 8
    for register in range(<int>FIRST_FLOAT_REGISTER, <int>FIRST_SLOT):
        if kept >> register & 1:
            lower_stack(&x.writer, VECTOR_BYTES)
            transfer_whole(&x.writer, register, 0, True)
    x.frame_bytes += (x.frame_bytes + above) % 16
    for page in range((x.frame_bytes + DUMP_BYTES) // GUARD_BYTES if IS_WINDOWS else 0):
        put_instruction(&x.writer, X86_TEST, False, RAX, in_memory(RSP, -(page + 1) * GUARD_BYTES))
    lower_stack(&x.writer, x.frame_bytes)


cdef void leave(Emitter* x, uint64_t kept, int32_t bytes) noexcept nogil:
    put_with_immediate(&x.writer, DIGIT_ADD, True, in_register(RSP), bytes)
    for register in range(<int>FIRST_SLOT - 1, <int>FIRST_FLOAT_REGISTER - 1, -1):
        if kept >> register & 1:
            transfer_whole(&x.writer, register, 0, False)
            lower_stack(&x.writer, -VECTOR_BYTES)
    for register in range(<int>R15, -1, -1):
        if kept >> register & 1:
            put_short_form(&x.writer, X86_POP, False, register)
    if x.function.keeps_frame_pointer:
        put_short_form(&x.writer, X86_POP, False, RBP)


cdef void go_back(CodeWriter* w) noexcept nogil:
    put_bytes(w, RET, 1)


cdef void go_through(CodeWriter* w, bint returns) noexcept nogil:
    put_instruction(w, X86_INDIRECT, False, DIGIT_CALL if returns else DIGIT_JUMP, in_memory(RAX, 0))


cdef void align_loop(CodeWriter* w) noexcept nogil:
    align_code(w, LOOP_ALIGNMENT)


cdef uint32_t patch(uint32_t addend, int32_t distance) noexcept nogil:
    return addend + distance - sizeof(uint32_t)


cdef void describe_x86(Processor* processor, bint follows_linux, bint has_vectors) noexcept nogil:
    cdef uint64_t kept = 1 << RBX | 1 << RBP | 1 << R12 | 1 << R13 | 1 << R14 | 1 << R15
    cdef const int* own = ARGUMENT_REGISTERS
    cdef const int* system = &WINDOWS_ARGUMENT_REGISTERS[0] if IS_WINDOWS else own
    if IS_WINDOWS and not follows_linux:
        # And XMM6 to XMM15.
        own, kept = system, kept | 1 << RSI | 1 << RDI | 0xFFC0ULL << FIRST_FLOAT_REGISTER
    processor[0] = Processor(
        RegisterFile(&INTEGER_REGISTERS[0], &FLOAT_REGISTERS[0], own, kept, RBP), system, RAX, RCX,
        FLOAT_SCRATCH, RAX, INT32_MAX, put_value, put_vector, copy, swap, transfer, frame_address, emit_x86_computation,
        emit_x86_test, put_jump, jump_by_table, call, go_through, enter, leave, go_back, lower_stack, align_loop,
        <ReferencePatcher>patch,
    )
    if has_vectors:
        processor.transfer = transfer_whole
