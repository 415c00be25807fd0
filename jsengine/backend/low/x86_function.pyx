# cython: infer_types=True
"""Frames, calls, jumps and exits. Hot blocks come first, then cold ones, then a stub for each exit.

A stub goes to code that all share, which stores the registers below the frame. So the handler finds both registers and
slots in one array of words, and an exit costs ten bytes however many values it has.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from jsengine.backend.low.allocator cimport (
    FIRST_FLOAT_REGISTER, FIRST_SLOT, NO_PLACE, RegisterFile, allocate_places, place_of, place_passed_values,
)
from jsengine.backend.low.ir cimport (
    LOW_BRANCH, LOW_CALL, LOW_FLOAT, LOW_INT32, LOW_JUMP, LOW_LEAVE, LOW_MOVE, LOW_PARAMETER, LOW_RETURN, LOW_SWITCH,
    LowBlock, LowBlockList, LowExit, LowFunction, LowInstruction, LowValue,
)
from jsengine.backend.low.x86_encoding cimport (
    ALWAYS, DIGIT_ADD, DIGIT_CALL, DIGIT_CMP, DIGIT_JUMP, DIGIT_SUB, IF_NOT_BELOW, IN_MEMORY, R10, R11, R12, R13, R14,
    R15, R8, R9, RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP, X86Operand, X86_INDIRECT, X86_LEA, X86_MOV, X86_MOVAPS,
    X86_MOVSD, X86_MOVSXD, X86_STORE, X86_STORE_SD, X86_XCHG, align_code, at_label, bind_label, finish_code, in_memory,
    in_pool, in_register, new_label, put_arithmetic, put_bytes, put_constant, put_instruction, put_jump, put_reference,
    put_short_form, put_with_immediate,
)
from jsengine.backend.low.x86_instructions cimport (
    FLOAT_SCRATCH, X86Function, commit_result, emit_computation, emit_test, exit_label, load_register, operand_of,
    register_of,
)
from jsengine.backend.workspace cimport TextBuffer, append_to, has_bit, refuse, reserve_text, take_zeroed
from jsengine.base.platform cimport trailing_zeros64


cdef extern from * nogil:
    """
    #if defined(__x86_64__) && !defined(_WIN32)
    #define js_runs_x86_code() __builtin_cpu_supports("sse4.1")
    #else
    #define js_runs_x86_code() 0
    #endif
    """
    int js_runs_x86_code() noexcept

cdef enum:
    X86_PUSH = 0x50
    X86_POP = 0x58
    RET = 0xC3
    MOST_ARGUMENTS = 6
    DUMP_BYTES = FIRST_SLOT * 8
    LOOP_ALIGNMENT = 16
    # A frame is not checked against the stack's bound until it has been made, so it must fit the margin below that.
    LARGEST_FRAME = 16384

cdef int[14] INTEGER_REGISTERS = [RDX, RSI, RDI, R8, R9, R10, R11, RBX, RBP, R12, R13, R14, R15, NO_PLACE]
cdef int[6] ARGUMENT_REGISTERS = [RDI, RSI, RDX, RCX, R8, R9]
cdef uint64_t KEPT_BY_CALLS = 1 << RBX | 1 << RBP | 1 << R12 | 1 << R13 | 1 << R14 | 1 << R15


cdef bint runs_x86_code() noexcept nogil:
    return js_runs_x86_code() != 0


cdef void move_register(X86Function* x, int register, X86Operand memory, bint stores) noexcept nogil:
    if register < FIRST_FLOAT_REGISTER:
        put_instruction(&x.writer, X86_STORE if stores else X86_MOV, True, register, memory)
    else:
        put_instruction(&x.writer, X86_STORE_SD if stores else X86_MOVSD, False, register, memory)


cdef uint64_t registers_to_save(X86Function* x, LowInstruction* call) noexcept nogil:
    cdef uint64_t saved = 0, candidates = x.allocation.used_registers & ~KEPT_BY_CALLS
    while candidates:
        register = trailing_zeros64(candidates)
        candidates &= candidates - 1
        if register != place_of(call.result) and has_bit(x.allocation.occupancy[register], call.position + 1):
            saved |= 1ULL << register
    return saved


cdef void move_saved_registers(X86Function* x, uint64_t saved, bint stores) noexcept nogil:
    while saved:
        register = trailing_zeros64(saved)
        saved &= saved - 1
        move_register(x, register, in_memory(RSP, x.save_offsets[register]), stores)


cdef bint is_awaited(int* sources, int count, int register) noexcept nogil:
    for index in range(count):
        if sources[index] == register and ARGUMENT_REGISTERS[index] != register:
            return True
    return False


cdef void pass_integers(X86Function* x, LowValue** values, int count) noexcept nogil:
    """A register is written once no other move waits to read it. What is left then forms cycles."""
    cdef int[<int>MOST_ARGUMENTS] sources
    for index in range(count):
        sources[index] = place_of(values[index]) if 0 <= place_of(values[index]) < FIRST_SLOT else NO_PLACE
    for round in range(count + 1):
        for index in range(count):
            source, target = sources[index], ARGUMENT_REGISTERS[index]
            if source == NO_PLACE or source == target:
                continue
            if not is_awaited(sources, count, target):
                put_instruction(&x.writer, X86_MOV, True, target, in_register(source))
                sources[index] = NO_PLACE
            elif round == count:
                put_instruction(&x.writer, X86_XCHG, True, target, in_register(source))
                sources[index] = NO_PLACE
                for other in range(count):
                    sources[other] = source if sources[other] == target else sources[other]
    for index in range(count):
        if not 0 <= place_of(values[index]) < FIRST_SLOT:
            load_register(x, ARGUMENT_REGISTERS[index], values[index])


cdef void emit_call(X86Function* x, LowInstruction* call) noexcept nogil:
    cdef (LowValue*)[<int>MOST_ARGUMENTS] integers
    cdef (LowValue*)[2] floats
    cdef int integer_count = 0, float_count = 0
    saved, callee = registers_to_save(x, call), call.inputs[0]
    move_saved_registers(x, saved, True)
    for argument in call.inputs[1:call.input_count]:
        if argument.type == LOW_FLOAT:
            floats[float_count] = argument
            float_count += 1
        else:
            integers[integer_count] = argument
            integer_count += 1
    if float_count == 2:
        load_register(x, FLOAT_SCRATCH, floats[1])
    if float_count:
        load_register(x, FIRST_FLOAT_REGISTER, floats[0])
    if float_count == 2:
        put_instruction(&x.writer, X86_MOVAPS, False, FIRST_FLOAT_REGISTER + 1, in_register(FLOAT_SCRATCH))
    if not callee.is_constant:
        load_register(x, RAX, callee)
    pass_integers(x, integers, integer_count)
    target = operand_of(x, callee) if callee.is_constant else in_register(RAX)
    put_instruction(&x.writer, X86_INDIRECT, False, DIGIT_CALL, target)
    if call.result.type == LOW_INT32:
        put_instruction(&x.writer, X86_MOV, False, RAX, in_register(RAX))
    commit_result(x, call.result, FIRST_FLOAT_REGISTER if call.result.type == LOW_FLOAT else <int>RAX)
    move_saved_registers(x, saved, False)


cdef void emit_prologue(X86Function* x) noexcept nogil:
    cdef uint64_t saved = 0
    cdef int pushed = 0
    for block in x.function.blocks.items[:x.function.blocks.count]:
        instruction = block.first
        while instruction != NULL:
            saved |= registers_to_save(x, instruction) if instruction.operation == LOW_CALL else 0
            instruction = instruction.next
    x.slots_start = x.function.area_bytes
    x.frame_bytes = x.slots_start + x.allocation.slot_count * 8
    for register in range(<int>FIRST_SLOT):
        if saved >> register & 1:
            x.save_offsets[register] = x.frame_bytes
            x.frame_bytes += 8
        elif (x.allocation.used_registers & KEPT_BY_CALLS) >> register & 1:
            put_short_form(&x.writer, X86_PUSH, False, register)
            pushed += 1
    x.frame_bytes += (x.frame_bytes + pushed * 8 + 8) % 16
    if x.frame_bytes > LARGEST_FRAME:
        refuse(x.function.space, "its frame is too large")
    put_with_immediate(&x.writer, DIGIT_SUB, True, in_register(RSP), x.frame_bytes)


cdef void emit_epilogue(X86Function* x, int32_t extra_bytes) noexcept nogil:
    put_with_immediate(&x.writer, DIGIT_ADD, True, in_register(RSP), x.frame_bytes + extra_bytes)
    for register in range(<int>R15, -1, -1):
        if (x.allocation.used_registers & KEPT_BY_CALLS) >> register & 1:
            put_short_form(&x.writer, X86_POP, False, register)
    put_bytes(&x.writer, RET, 1)


cdef void emit_parameter(X86Function* x, LowInstruction* parameter) noexcept nogil:
    """There are two, and the second waits in RCX if the first takes its register."""
    source, first = ARGUMENT_REGISTERS[parameter.offset], x.function.blocks.items[0].first
    if place_of(first.result) == RSI and parameter == first:
        put_instruction(&x.writer, X86_MOV, True, RCX, in_register(RSI))
    commit_result(x, parameter.result, RCX if place_of(first.result) == source and parameter != first else source)


cdef bint only_jumps(LowBlock* block) noexcept nogil:
    instruction = block.first
    while instruction.operation == LOW_MOVE and place_of(instruction.result) == place_of(instruction.inputs[0]):
        instruction = instruction.next
    return instruction.operation == LOW_JUMP and not block.is_loop_header


cdef LowBlock* final_target(LowBlock* block) noexcept nogil:
    while only_jumps(block):
        block = block.successors.items[0]
    return block


cdef uint32_t label_of(LowBlock* block) noexcept nogil:
    return final_target(block).label


cdef void emit_switch(X86Function* x, LowBlock* block) noexcept nogil:
    w, cases = &x.writer, block.successors.count - 1
    number, table = register_of(x, block.last.inputs[0], RCX), new_label(w)
    put_with_immediate(w, DIGIT_CMP, False, in_register(number), cases)
    put_jump(w, IF_NOT_BELOW, label_of(block.successors.items[cases]))
    put_instruction(w, X86_LEA, True, RAX, at_label(table))
    put_instruction(w, X86_MOVSXD, True, RCX, X86Operand(IN_MEMORY, RAX, number, 2, 0))
    put_arithmetic(w, DIGIT_ADD, True, RAX, in_register(RCX))
    put_instruction(w, X86_INDIRECT, False, DIGIT_JUMP, in_register(RAX))
    bind_label(w, table)
    for case in range(cases):
        put_reference(w, label_of(block.successors.items[case]), (case + 1) * 4)


cdef void emit_end(X86Function* x, LowBlock* block, LowBlock* following) noexcept nogil:
    w, end = &x.writer, block.last
    if end.operation == LOW_RETURN:
        load_register(x, RAX, end.inputs[0])
        emit_epilogue(x, 0)
    elif end.operation == LOW_LEAVE:
        put_jump(w, ALWAYS, exit_label(x, end.exit))
    elif end.operation == LOW_SWITCH:
        emit_switch(x, block)
    else:
        otherwise = final_target(block.successors.items[block.successors.count - 1])
        if end.operation == LOW_BRANCH:
            taken, condition = final_target(block.successors.items[0]), emit_test(x, end)
            if taken == following or (otherwise.is_cold and otherwise != following):
                taken, otherwise, condition = otherwise, taken, condition ^ 1
            put_jump(w, condition, taken.label)
        if otherwise != following:
            put_jump(w, ALWAYS, otherwise.label)


cdef void emit_block(X86Function* x, LowBlock* block, LowBlock* following) noexcept nogil:
    if block.is_loop_header and not block.is_cold:
        align_code(&x.writer, LOOP_ALIGNMENT)
    bind_label(&x.writer, block.label)
    instruction = block.first
    while instruction != block.last:
        if instruction.operation == LOW_CALL:
            emit_call(x, instruction)
        elif instruction.operation == LOW_PARAMETER:
            emit_parameter(x, instruction)
        else:
            emit_computation(x, instruction)
        instruction = instruction.next
    emit_end(x, block, following)


cdef void emit_exits(X86Function* x) noexcept nogil:
    w, f, shared = &x.writer, x.function, new_label(&x.writer)
    wanted = place_passed_values(f, x.slots_start // 8)
    for exit in (<LowExit**>f.exits.items)[:f.exits.count]:
        if exit.label == 0:
            continue
        bind_label(w, exit.label)
        put_constant(w, RAX, exit.number)
        put_jump(w, ALWAYS, shared)
    bind_label(w, shared)
    put_with_immediate(w, DIGIT_SUB, True, in_register(RSP), DUMP_BYTES)
    for register in range(<int>FIRST_SLOT):
        if wanted >> register & 1:
            move_register(x, register, in_memory(RSP, register * 8), True)
    put_constant(w, RDI, <uint64_t>f.exit_context)
    put_instruction(w, X86_MOV, True, RSI, in_register(RAX))
    put_instruction(w, X86_LEA, True, RDX, in_memory(RSP, DUMP_BYTES))
    put_instruction(w, X86_MOV, True, RCX, in_register(RSP))
    put_instruction(w, X86_INDIRECT, False, DIGIT_CALL, in_pool(w, <uint64_t>f.exit_handler))
    emit_epilogue(x, DUMP_BYTES)


cdef TextBuffer generate_x86_code(LowFunction* f) noexcept nogil:
    cdef LowBlockList order = LowBlockList(NULL, 0, 0)
    cdef int[15] floats
    for number in range(14):
        floats[number] = FIRST_FLOAT_REGISTER + number
    floats[14] = NO_PLACE
    cdef RegisterFile file = RegisterFile(&INTEGER_REGISTERS[0], &floats[0], &ARGUMENT_REGISTERS[0], KEPT_BY_CALLS)
    x = <X86Function*>take_zeroed(f.space, sizeof(X86Function))
    x.function, x.writer.space = f, f.space
    reserve_text(f.space, &x.writer.code, f.instruction_count * 4)
    allocate_places(f, &file, &x.allocation)
    emit_prologue(x)
    for is_cold in range(2):
        for block in f.blocks.items[:f.blocks.count]:
            if block.is_cold == is_cold and not only_jumps(block):
                block.label = new_label(&x.writer)
                append_to(f.space, &order, block)
    append_to(f.space, &order, NULL)
    for index in range(order.count - 1):
        emit_block(x, order.items[index], order.items[index + 1])
    emit_exits(x)
    finish_code(&x.writer)
    return x.writer.code
