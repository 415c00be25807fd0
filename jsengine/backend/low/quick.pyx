# cython: infer_types=True
"""Frames, calls, jumps and exits. Hot blocks come first, then cold ones, then a stub for each exit.

A stub goes to code that all share, which stores the registers below the frame. So the handler finds both registers and
slots in one array of words, and an exit costs two instructions however many values it has.
"""

from libc.stdint cimport uint64_t

from jsengine.backend.low.allocator cimport (
    FIRST_FLOAT_REGISTER, FIRST_SLOT, NO_PLACE, allocate_places, place_of, place_passed_values,
)
from jsengine.backend.low.arm_frames cimport describe_arm
from jsengine.backend.low.constants cimport hold_constants
from jsengine.backend.low.emitter cimport (
    ALWAYS, DUMP_BYTES, Emitter, MOST_ARGUMENTS, commit_result, exit_label, is_in_register, load_register, register_for,
    register_of,
)
from jsengine.backend.low.fusions cimport fuse_tests
from jsengine.backend.low.ir cimport (
    ExitHandler, LOW_AREA_ADDRESS, LOW_BRANCH, LOW_CALL, LOW_FLOAT, LOW_GUARD, LOW_INT32, LOW_JUMP, LOW_LEAVE, LOW_MOVE,
    LOW_PAIR, LOW_PARAMETER, LOW_PASTE, LOW_RETURN, LOW_SWITCH, LOW_TAIL_CALL, LowBlock, LowBlockList, LowExit,
    LowFunction, LowInstruction, LowValue, low_address,
)
from jsengine.backend.low.pasting cimport emit_snippet
from jsengine.backend.low.shortcuts cimport take_shortcuts
from jsengine.backend.low.writer cimport (
    VECTOR_BYTES, bind_label, finish_code, must_be_pooled, new_label, pool_label, vector_label,
)
from jsengine.backend.low.x86_frames cimport describe_x86
from jsengine.backend.low.x86_instructions cimport HAS_AVX
from jsengine.backend.workspace cimport (
    TextBuffer, WordList, append_to, append_word, has_bit, look_up_word, refuse, reserve_text, take_zeroed,
)
from jsengine.base.platform cimport trailing_zeros64


cdef extern from * nogil:
    """
    #if defined(__x86_64__)
    #define JS_IS_X86 1
    #define JS_HAS_QUICK_BACK_END __builtin_cpu_supports("sse4.1")
    #elif defined(__aarch64__)
    #define JS_IS_X86 0
    #define JS_HAS_QUICK_BACK_END 1
    #else
    #define JS_IS_X86 0
    #define JS_HAS_QUICK_BACK_END 0
    #endif
    """
    int JS_IS_X86, JS_HAS_QUICK_BACK_END

cdef enum:
    # A frame is not checked against the stack's bound until it has been made, so it must fit the margin below that.
    LARGEST_FRAME = 16384


cdef bint has_quick_back_end() noexcept nogil:
    return JS_HAS_QUICK_BACK_END != 0


cdef int instruction_set() noexcept nogil:
    return has_quick_back_end() + HAS_AVX


cdef uint64_t kept_registers(Emitter* x) noexcept nogil:
    return x.allocation.used_registers & x.processor.file.kept_by_calls


cdef uint64_t registers_to_save(Emitter* x, LowInstruction* call) noexcept nogil:
    cdef uint64_t saved = 0, candidates = x.allocation.used_registers & ~kept_registers(x)
    while candidates:
        register = trailing_zeros64(candidates)
        candidates &= candidates - 1
        if register != place_of(call.result) and has_bit(x.allocation.occupancy[register], call.position + 1):
            saved |= 1ULL << register
    return saved


cdef void move_saved_registers(Emitter* x, uint64_t saved, bint stores) noexcept nogil:
    while saved:
        register = trailing_zeros64(saved)
        saved &= saved - 1
        x.processor.transfer(&x.writer, register, x.save_offsets[register], stores)


cdef bint is_awaited(const int* targets, int* sources, int count, int register) noexcept nogil:
    for index in range(count):
        if sources[index] == register and targets[index] != register:
            return True
    return False


cdef void move_together(Emitter* x, const int* targets, int* sources, int count) noexcept nogil:
    """A register is written once no other move waits to read it. What is left then forms cycles."""
    cdef int target
    for round in range(count + 1):
        for index in range(count):
            source, target = sources[index], targets[index]
            if source == NO_PLACE or source == target:
                continue
            if not is_awaited(targets, sources, count, target):
                x.processor.copy(&x.writer, target, source)
                sources[index] = NO_PLACE
            elif round == count:
                x.processor.swap(&x.writer, target, source)
                sources[index] = NO_PLACE
                for other in range(count):
                    sources[other] = source if sources[other] == target else sources[other]


cdef void pass_integers(Emitter* x, const int* registers, LowValue** values, int count) noexcept nogil:
    cdef int[<int>MOST_ARGUMENTS] sources
    for index in range(count):
        sources[index] = place_of(values[index]) if is_in_register(values[index]) else NO_PLACE
    move_together(x, registers, sources, count)
    for index in range(count):
        if not is_in_register(values[index]):
            load_register(x, registers[index], values[index])


cdef void emit_call(Emitter* x, LowInstruction* call) noexcept nogil:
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
        load_register(x, x.processor.float_scratch, floats[1])
    if float_count:
        load_register(x, FIRST_FLOAT_REGISTER, floats[0])
    if float_count == 2:
        x.processor.copy(&x.writer, FIRST_FLOAT_REGISTER + 1, x.processor.float_scratch)
    if call.is_indirect or not callee.is_constant:
        load_register(x, x.processor.scratch, callee)
    registers = x.processor.file.arguments if call.calls_peer else x.processor.system_arguments
    pass_integers(x, registers, integers, integer_count)
    if call.is_indirect:
        x.processor.go_through(&x.writer, True)
        append_word(x.function.space, &x.function.calls, <uint64_t>call.offset << 32 | x.writer.code.size)
    else:
        x.processor.call(&x.writer, callee.bits, call.calls_peer, call.result.type == LOW_INT32)
    commit_result(x, call.result, FIRST_FLOAT_REGISTER if call.result.type == LOW_FLOAT else x.processor.result)
    move_saved_registers(x, saved, False)


cdef void emit_prologue(Emitter* x) noexcept nogil:
    cdef uint64_t saved = 0
    for block in x.function.blocks.items[:x.function.blocks.count]:
        instruction = block.first
        while instruction != NULL:
            saved |= registers_to_save(x, instruction) if instruction.operation == LOW_CALL else 0
            instruction = instruction.next
    x.slot_bytes = <int>VECTOR_BYTES if x.function.snippets != NULL else sizeof(uint64_t)
    x.slots_start = x.function.area_bytes
    x.frame_bytes = x.slots_start + x.allocation.slot_count * x.slot_bytes
    for register in range(<int>FIRST_SLOT):
        if saved >> register & 1:
            x.save_offsets[register] = x.frame_bytes
            x.frame_bytes += x.slot_bytes
    if x.frame_bytes > LARGEST_FRAME:
        refuse(x.function.space, "its frame is too large")
    x.processor.enter(x, kept_registers(x))


cdef void emit_parameters(Emitter* x, LowInstruction* parameter) noexcept nogil:
    """One that is never used may have been given the place of a later one."""
    cdef int[<int>MOST_ARGUMENTS] sources, targets
    cdef int count = 0
    while parameter.operation == LOW_PARAMETER:
        sources[count], targets[count] = x.processor.file.arguments[parameter.offset], place_of(parameter.result)
        for earlier in range(count):
            sources[earlier] = NO_PLACE if targets[earlier] == targets[count] else sources[earlier]
        if not is_in_register(parameter.result):
            commit_result(x, parameter.result, sources[count])
            sources[count] = NO_PLACE
        count += 1
        parameter = parameter.next
    move_together(x, targets, sources, count)


cdef bint only_jumps(LowBlock* block) noexcept nogil:
    instruction = block.first
    while instruction.operation == LOW_MOVE and place_of(instruction.result) == place_of(instruction.inputs[0]):
        instruction = instruction.next
    return instruction.operation == LOW_JUMP and not block.is_loop_header


cdef LowBlock* final_target(LowBlock* block) noexcept nogil:
    target = block
    while only_jumps(target):
        target = target.successors.items[0]
    # So that no chain is followed twice.
    while block != target:
        following = block.successors.items[0]
        block.successors.items[0], block = target, following
    return target


cdef void emit_switch(Emitter* x, LowBlock* block) noexcept nogil:
    labels = WordList(NULL, 0, 0)
    for successor in block.successors.items[:block.successors.count]:
        append_word(x.function.space, &labels, final_target(successor).label)
    x.processor.jump_by_table(x, register_of(x, block.last.inputs[0], x.processor.other_scratch), labels)


cdef void emit_end(Emitter* x, LowBlock* block, LowBlock* following) noexcept nogil:
    w, end = &x.writer, block.last
    if end.operation == LOW_RETURN:
        load_register(x, x.processor.result, end.inputs[0])
        x.processor.leave(x, kept_registers(x), x.frame_bytes)
        x.processor.go_back(w)
    elif end.operation == LOW_TAIL_CALL:
        load_register(x, x.processor.scratch, end.inputs[0])
        pass_integers(x, x.processor.file.arguments, end.inputs + 1, end.input_count - 1)
        x.processor.leave(x, kept_registers(x), x.frame_bytes)
        x.processor.go_through(w, False)
    elif end.operation == LOW_LEAVE:
        x.processor.jump(w, ALWAYS, exit_label(x, end.exit))
    elif end.operation == LOW_SWITCH:
        emit_switch(x, block)
    else:
        otherwise = final_target(block.successors.items[block.successors.count - 1])
        if end.operation == LOW_BRANCH:
            taken, condition = final_target(block.successors.items[0]), x.processor.test(x, end)
            if taken == following or (otherwise.is_cold and otherwise != following):
                taken, otherwise, condition = otherwise, taken, condition ^ 1
            x.processor.jump(w, condition, taken.label)
        if otherwise != following:
            x.processor.jump(w, ALWAYS, otherwise.label)


cdef void emit_move(Emitter* x, LowValue* target, LowValue* source) noexcept nogil:
    if place_of(target) != place_of(source):
        commit_result(x, target, register_of(x, source, register_for(x, target)))


cdef void emit_instruction(Emitter* x, LowInstruction* instruction) noexcept nogil:
    operation, result = instruction.operation, instruction.result
    if operation == LOW_MOVE:
        emit_move(x, result, instruction.inputs[0])
    elif operation == LOW_CALL:
        emit_call(x, instruction)
    elif operation == LOW_PARAMETER:
        if instruction.position == 0:
            emit_parameters(x, instruction)
    elif operation == LOW_GUARD:
        x.processor.jump(&x.writer, x.processor.test(x, instruction) ^ 1, exit_label(x, instruction.exit))
    elif operation == LOW_AREA_ADDRESS:
        x.processor.frame_address(&x.writer, register_for(x, result), instruction.offset)
        commit_result(x, result, register_for(x, result))
    elif operation == LOW_PAIR:
        label = vector_label(&x.writer, instruction.inputs[0].bits, instruction.inputs[1].bits)
        x.processor.put_vector(&x.writer, register_for(x, result), label)
        commit_result(x, result, register_for(x, result))
    elif operation == LOW_PASTE:
        emit_snippet(x, instruction)
    else:
        x.processor.compute(x, instruction)


cdef void emit_block(Emitter* x, LowBlock* block, LowBlock* following) noexcept nogil:
    if block.is_loop_header and not block.is_cold:
        x.processor.align_loop(&x.writer)
    bind_label(&x.writer, block.label)
    instruction = block.first
    while instruction != block.last:
        emit_instruction(x, instruction)
        instruction = instruction.next
    emit_end(x, block, following)


cdef void emit_exits(Emitter* x) noexcept nogil:
    w, f, processor, shared = &x.writer, x.function, &x.processor, new_label(&x.writer)
    cdef const int* arguments = processor.system_arguments
    wanted = place_passed_values(f, x.slots_start // 8)
    for exit in (<LowExit**>f.exits.items)[:f.exits.count]:
        if exit.label:
            bind_label(w, exit.label)
            processor.put_value(w, processor.scratch, exit.number)
            processor.jump(w, ALWAYS, shared)
    bind_label(w, shared)
    processor.lower_stack(w, DUMP_BYTES)
    for register in range(<int>FIRST_SLOT):
        if wanted >> register & 1:
            processor.transfer(w, register, register * 8, True)
    if f.keeps_frame_pointer:
        processor.copy(w, arguments[0], processor.file.frame_pointer)
    else:
        processor.put_value(w, arguments[0], <uint64_t>f.exit_context)
    processor.copy(w, arguments[1], processor.scratch)
    processor.frame_address(w, arguments[2], DUMP_BYTES)
    processor.frame_address(w, arguments[3], 0)
    processor.call(w, <uint64_t>f.exit_handler, False, False)
    processor.leave(x, kept_registers(x), x.frame_bytes + DUMP_BYTES)
    processor.go_back(w)


cdef void pool_addresses(Emitter* x) noexcept nogil:
    """Instructions and the pool know a constant only by its bits."""
    f = x.function
    f.exit_context = <void*>low_address(f, f.exit_context).bits
    f.exit_handler = <ExitHandler><void*>low_address(f, <void*>f.exit_handler).bits
    x.writer.addresses = &f.addresses
    for value in f.values.items[:f.values.count]:
        if value.is_constant and must_be_pooled(&x.writer, value.bits):
            if value != look_up_word(&f.addresses, value.bits):
                refuse(f.space, "an address in it looks like a number")


cdef void list_links(Emitter* x) noexcept nogil:
    w = &x.writer
    for bits in w.pool.items[:w.pool.count]:
        if must_be_pooled(w, bits):
            append_word(w.space, &x.function.links, w.labels.items[pool_label(w, bits) - 1])


cdef TextBuffer generate_quick_code(LowFunction* f) noexcept nogil:
    cdef LowBlockList order = LowBlockList(NULL, 0, 0)
    x = <Emitter*>take_zeroed(f.space, sizeof(Emitter))
    x.function, x.writer.space = f, f.space
    if JS_IS_X86:
        describe_x86(&x.processor, f.keeps_frame_pointer, f.snippets != NULL)
    else:
        describe_arm(&x.processor, f.snippets != NULL)
    reserve_text(f.space, &x.writer.code, f.instruction_count * 8)
    if f.is_movable:
        pool_addresses(x)
    take_shortcuts(f)
    fuse_tests(f, JS_IS_X86)
    hold_constants(f)
    allocate_places(f, &x.processor.file, &x.allocation)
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
    finish_code(&x.writer, x.processor.patch)
    list_links(x)
    if x.writer.code.size > x.processor.largest_code:
        refuse(f.space, "its jumps are too long")
    return x.writer.code
