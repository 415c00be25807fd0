"""Labels, loops, handlers and the moves that the emitter can fold away."""

from libc.stdint cimport int32_t, uint16_t, uint32_t

from jsengine.base.buffer cimport buffer_extend, buffer_free, buffer_init
from jsengine.base.limits cimport Limits
from jsengine.bytecode.constants_gen cimport SINK_REGISTER
from jsengine.bytecode.format cimport Handler
from jsengine.bytecode.instructions_gen cimport (
    OPCODE_HAS_COPY, OPCODE_UNITS, emit_add, emit_jump_if_equal, emit_load_register, emit_move, emit_store_register,
)
from jsengine.bytecode.notes cimport cut_notes
from jsengine.bytecode.opcodes_gen cimport Instruction, OP_JUMP, OP_LOAD_REGISTER, OP_LOOP
from jsengine.bytecode.peephole cimport jump_distance, set_jump_distance
from jsengine.bytecode.positions cimport PositionEntry, position_writer_free, position_writer_init, write_position


cdef void emitter_init(Emitter* out, Limits* limits) noexcept nogil:
    buffer_init(&out.code, limits)
    buffer_init(&out.handlers, limits)
    position_writer_init(&out.positions, limits)


cdef void emitter_restart(Emitter* out) noexcept nogil:
    out.positions.latest = PositionEntry(0, 0, 0, 0)
    out.positions.count = 0
    out.reachable = True
    out.last = NO_INSTRUCTION
    out.mirror = SINK_REGISTER


cdef void emitter_free(Emitter* out) noexcept nogil:
    buffer_free(&out.code)
    buffer_free(&out.handlers)
    position_writer_free(&out.positions)


cdef inline uint16_t* unit_at(Emitter* out, uint32_t offset) noexcept nogil:
    return <uint16_t*>out.code.data + offset


cdef void start_block(Emitter* out) noexcept nogil:
    out.last = NO_INSTRUCTION
    out.mirror = SINK_REGISTER


cdef void take_back_last(Emitter* out) noexcept nogil:
    out.code.size = out.last * sizeof(uint16_t)
    cut_notes(out.notes, out.last)


cdef void drop_jump_to_next(Emitter* out, Label* label) noexcept nogil:
    if out.last == NO_INSTRUCTION or label.latest_jump != <uint32_t>out.last + 1:
        return
    cdef uint16_t* jump = unit_at(out, out.last)
    if jump[0] == OP_JUMP:
        label.latest_jump = jump_distance(jump)
        take_back_last(out)


cdef void bind_label(Emitter* out, Label* label) noexcept nogil:
    if label.latest_jump == 0:
        return
    drop_jump_to_next(out, label)
    cdef uint32_t offset
    while label.latest_jump != 0:
        offset = label.latest_jump - 1
        label.latest_jump = jump_distance(unit_at(out, offset))
        set_jump_distance(unit_at(out, offset), emitted_units(out) - offset)
    out.reachable = True
    start_block(out)


cdef uint32_t pin_offset(Emitter* out) noexcept nogil:
    out.last = NO_INSTRUCTION
    return emitted_units(out)


cdef uint32_t begin_loop(Emitter* out) noexcept nogil:
    start_block(out)
    return emitted_units(out)


cdef int end_loop(Emitter* out, uint32_t header) except -1 nogil:
    if not out.reachable:
        return 0
    cdef Instruction* instruction = begin_instruction(out, OP_LOOP, OPCODE_UNITS[<int>OP_LOOP])
    instruction.Loop.target = <int32_t>header - out.last
    out.reachable = False
    return 0


cdef int begin_handler(Emitter* out, uint32_t start, uint32_t end) except -1 nogil:
    if start == end:
        return 0
    (<Handler*>buffer_extend(&out.handlers, sizeof(Handler)))[0] = Handler(start, end, emitted_units(out))
    out.reachable = True
    start_block(out)
    return 0


cdef int load_accumulator(Emitter* out, uint16_t source) except -1 nogil:
    if out.mirror != source:
        emit_load_register(out, source)
        out.mirror = source
    return 0


cdef int store_accumulator(Emitter* out, uint16_t destination) except -1 nogil:
    if not out.reachable or out.mirror == destination:
        return 0
    cdef uint16_t* copy = unit_at(out, emitted_units(out)) - 1
    if out.last != NO_INSTRUCTION and OPCODE_HAS_COPY[unit_at(out, out.last)[0]] and copy[0] == SINK_REGISTER:
        copy[0] = destination
    else:
        emit_store_register(out, destination)
    out.mirror = destination
    return 0


cdef void discard_accumulator(Emitter* out) noexcept nogil:
    if out.last != NO_INSTRUCTION and unit_at(out, out.last)[0] == OP_LOAD_REGISTER:
        if out.positions.latest.offset <= <uint32_t>out.last:
            take_back_last(out)
            start_block(out)


cdef int copy_register(Emitter* out, uint16_t source, uint16_t destination) except -1 nogil:
    if source == destination:
        return 0
    cdef uint16_t mirror = out.mirror
    if source == mirror:
        return store_accumulator(out, destination)
    emit_move(out, source, destination)
    if mirror != destination:
        out.mirror = mirror
    return 0


cdef int emit_operator(Emitter* out, uint16_t opcode, uint16_t operand) except -1 nogil:
    emit_add(out, operand)
    if out.reachable:
        unit_at(out, out.last)[0] = opcode
    return 0


cdef int emit_comparing_jump(Emitter* out, uint16_t opcode, uint16_t left, bint sense, Label* target) except -1 nogil:
    emit_jump_if_equal(out, left, sense, target)
    if out.reachable:
        unit_at(out, out.last)[0] = opcode
    return 0


cdef int mark_position(Emitter* out, uint32_t position) except -1 nogil:
    if out.reachable and position != out.positions.latest.position:
        write_position(&out.positions, emitted_units(out), position, 0, 0)
    return 0


cdef int mark_culprit(Emitter* out, uint32_t position, uint32_t start, uint32_t end) except -1 nogil:
    if out.reachable:
        write_position(&out.positions, emitted_units(out), position, start, end - start)
    return 0
