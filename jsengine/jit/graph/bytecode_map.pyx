# cython: infer_types=True
"""Liveness flows backwards until nothing changes, which takes one pass for code without loops and handlers."""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from jsengine.backend.workspace cimport Workspace, clear_bit, has_bit, set_bit, take_zeroed
from jsengine.bytecode.constants_gen cimport SCOPE_REGISTER, THIS_REGISTER
from jsengine.bytecode.format cimport Handler
from jsengine.bytecode.instructions_gen cimport OPCODE_UNFUSED, OPCODE_UNITS
from jsengine.bytecode.opcodes_gen cimport (
    OP_CLONE_SCOPE, OP_COERCE_THIS, OP_CREATE_CLOSURE, OP_ITERATOR_STEP, OP_LOOP, OP_POP_SCOPE, OP_PUSH_SCOPE,
    OP_STORE_SLOT, OP_SWITCH,
)
from jsengine.jit.graph.numbers_gen cimport (
    ROLE_LIST, ROLE_READ, ROLE_TARGET, ROLE_UPDATE, ROLE_UPDATE_PAIR, ROLE_WRITE, ROLE_WRITE_PAIR,
)
from jsengine.jit.graph.tables_gen cimport OPCODE_FORMS


cdef void decode(Decoded* instruction, uint16_t* units, uint32_t offset) noexcept nogil:
    instruction.offset, instruction.opcode = offset, OPCODE_UNFUSED[units[offset]]
    form = &OPCODE_FORMS[instruction.opcode]
    instruction.form, instruction.end = form, offset + form.units
    unit = units + offset + 1
    for index in range(form.operand_count):
        if form.operands >> index * 8 & 0x80:
            memcpy(&instruction.operands[index], unit, sizeof(int32_t))
            unit += 2
        else:
            instruction.operands[index] = unit[0]
            unit += 1
        if operand_role(form, index) == ROLE_TARGET:
            instruction.operands[index] += offset


cdef void mark_register(uint64_t* registers, size_t number, bint is_member) noexcept nogil:
    if is_member:
        set_bit(registers, number)
    else:
        clear_bit(registers, number)


cdef void mark_writes(Decoded* instruction, uint64_t* registers, bint is_member) noexcept nogil:
    if instruction.form.writes_accumulator:
        mark_register(registers, ACCUMULATOR, is_member)
    if instruction.opcode in (OP_PUSH_SCOPE, OP_POP_SCOPE, OP_CLONE_SCOPE):
        mark_register(registers, SCOPE_REGISTER, is_member)
    elif instruction.opcode == OP_COERCE_THIS:
        mark_register(registers, THIS_REGISTER, is_member)
    for index in range(instruction.form.operand_count):
        role, operand = operand_role(instruction.form, index), instruction.operands[index]
        if role in (ROLE_WRITE, ROLE_UPDATE, ROLE_WRITE_PAIR, ROLE_UPDATE_PAIR) and operand != ACCUMULATOR:
            mark_register(registers, operand, is_member)
            if role in (ROLE_WRITE_PAIR, ROLE_UPDATE_PAIR):
                mark_register(registers, operand + 1, is_member)


cdef void mark_reads(Decoded* instruction, uint64_t* registers) noexcept nogil:
    if instruction.form.reads_accumulator:
        set_bit(registers, ACCUMULATOR)
    if OP_PUSH_SCOPE <= instruction.opcode <= OP_STORE_SLOT or instruction.opcode == OP_CREATE_CLOSURE:
        set_bit(registers, SCOPE_REGISTER)
    elif instruction.opcode == OP_COERCE_THIS:
        set_bit(registers, THIS_REGISTER)
    for index in range(instruction.form.operand_count):
        role, operand = operand_role(instruction.form, index), instruction.operands[index]
        if role in (ROLE_READ, ROLE_UPDATE, ROLE_UPDATE_PAIR):
            set_bit(registers, operand)
            set_bit(registers, operand + (role == ROLE_UPDATE_PAIR))
        elif role == ROLE_LIST:
            for register in range(operand, operand + instruction.operands[index + 1]):
                set_bit(registers, register)


cdef void unite(BytecodeMap* map, uint64_t* registers, const uint64_t* more) noexcept nogil:
    for word in range(map.words):
        registers[word] |= more[word]


cdef void add_live_in_handler(BytecodeMap* map, Decoded* instruction, uint64_t* registers) noexcept nogil:
    has_accumulator = has_bit(registers, ACCUMULATOR)
    if instruction.handler != NULL:
        unite(map, registers, instruction.handler.live)
        mark_register(registers, ACCUMULATOR, has_accumulator)


cdef uint64_t* new_register_set(Workspace* space, BytecodeMap* map) noexcept nogil:
    return <uint64_t*>take_zeroed(space, map.words * sizeof(uint64_t))


cdef uint64_t* live_across(Workspace* space, BytecodeMap* map, Decoded* instruction) noexcept nogil:
    registers = new_register_set(space, map)
    unite(map, registers, instruction[1].live)
    mark_writes(instruction, registers, False)
    if instruction.opcode == OP_ITERATOR_STEP:
        unite(map, registers, map.at[instruction.operands[1]].live)
    add_live_in_handler(map, instruction, registers)
    return registers


cdef bint propagate_liveness(BytecodeMap* map, uint64_t* needed) noexcept nogil:
    cdef bint has_changed = False
    for number in range(<int>map.count - 1, -1, -1):
        instruction = &map.instructions[number]
        for word in range(map.words):
            needed[word] = instruction[1].live[word] if instruction.form.falls_through else 0
        mark_writes(instruction, needed, False)
        mark_reads(instruction, needed)
        for index in range(instruction.form.operand_count):
            if operand_role(instruction.form, index) == ROLE_TARGET:
                unite(map, needed, map.at[instruction.operands[index]].live)
        if instruction.opcode == OP_SWITCH:
            for case in range(instruction.operands[1] + 1):
                unite(map, needed, instruction[1 + case].live)
        add_live_in_handler(map, instruction, needed)
        for word in range(map.words):
            has_changed |= needed[word] != instruction.live[word]
            instruction.live[word] = needed[word]
    return has_changed


cdef void note_loop(Workspace* space, BytecodeMap* map, Decoded* end) noexcept nogil:
    header = map.at[end.operands[0]]
    if header.loop_end != NULL:
        return
    map.has_loops, header.loop_end, header.written_in_loop = True, end, new_register_set(space, map)
    for index in range(end - header):
        mark_writes(header + index, header.written_in_loop, True)


cdef BytecodeMap* map_bytecode(
    Workspace* space, uint16_t* units, uint32_t length, uint32_t registers, Handler* handlers, size_t handler_count
) noexcept nogil:
    map = <BytecodeMap*>take_zeroed(space, sizeof(BytecodeMap))
    cdef uint32_t offset = 0
    while offset < length:
        offset += OPCODE_UNITS[units[offset]]
        map.count += 1
    map.words, offset = registers // 64 + 1, 0
    map.instructions = <Decoded*>take_zeroed(space, (map.count + 1) * sizeof(Decoded))
    map.at = <Decoded**>take_zeroed(space, (length + 1) * sizeof(Decoded*))
    for number in range(map.count + 1):
        instruction = map.at[offset] = &map.instructions[number]
        instruction.offset, instruction.live = offset, new_register_set(space, map)
        if number < map.count:
            decode(instruction, units, offset)
            offset = instruction.end
    for index in range(<int>handler_count - 1, -1, -1):
        instruction = map.at[handlers[index].start]
        while instruction.offset < handlers[index].end:
            instruction.handler = map.at[handlers[index].target]
            instruction += 1
    for index in range(<int>map.count - 1, -1, -1):
        instruction = &map.instructions[index]
        map.makes_closures |= instruction.opcode == OP_CREATE_CLOSURE
        map.pushes_scopes |= instruction.opcode == OP_PUSH_SCOPE
        if instruction.opcode == OP_LOOP:
            note_loop(space, map, instruction)
    scratch = new_register_set(space, map)
    while propagate_liveness(map, scratch) and (map.has_loops or handler_count):
        pass
    return map
