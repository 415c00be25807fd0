"""Fast paths lie end to end, and what they fail into lies after them all."""

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t

from jsengine.backend.patcher cimport label_is_wanted, place_label, reserve_labels
from jsengine.base.buffer cimport buffer_extend
from jsengine.baseline.stencils_gen cimport (
    JS_BRANCHING_STEP, JS_CHECK_RESULT, JS_COUNT_MISS, JS_FOLLOW_STEP, JS_HOLE_A, JS_HOLE_B, JS_HOLE_SLOW,
    JS_HOLE_TARGET, JS_HOLE_WIDE, JS_HOLE_X, JS_LEFT_FROM_ACC, JS_LOAD_ACC, JS_LOAD_LEFT, JS_LOAD_RIGHT, JS_MOVE,
    JS_REJOIN, JS_RIGHT_FROM_ACC, JS_SKIP, JS_STEP, JS_STORE_ACC, JS_STORE_UNDEFINED,
)
from jsengine.baseline.steps cimport InstructionStep, step_for
from jsengine.bytecode.constants_gen cimport SINK_REGISTER, UNDEFINED_REGISTER
from jsengine.bytecode.instructions_gen cimport OPCODE_HAS_COPY, OPCODE_TARGET_UNIT, OPCODE_UNFUSED
from jsengine.bytecode.opcodes_gen cimport Instruction, OP_LOOP
from jsengine.bytecode.peephole cimport jump_distance
from jsengine.heap.core_cells_gen cimport BaselineCode, Value
from jsengine.objects.lookup cimport CACHE_MULTIPLIER, CACHE_SHIFT


cdef int64_t fresh_label(Assembly* assembly) except -1 nogil:
    return reserve_labels(&assembly.patcher, 1)


cdef void select_instruction(Assembly* assembly, uint32_t offset) noexcept nogil:
    assembly.offset = offset
    assembly.ip = <Instruction*>(assembly.code.units + offset)
    assembly.opcode = OPCODE_UNFUSED[assembly.ip.opcode]
    assembly.hints = &assembly.code.hints.data[offset]


cdef void aim_at_target(Assembly* assembly) noexcept nogil:
    cdef uint32_t target = assembly.offset + jump_distance(<uint16_t*>assembly.ip)
    assembly.is_target[target] = True
    set_hole(assembly, JS_HOLE_TARGET, target)


cdef int put_cell(Assembly* assembly, int stencil, void* cell) except -1 nogil:
    cdef uint16_t* recent = &assembly.recent_cells[<size_t>cell * CACHE_MULTIPLIER >> CACHE_SHIFT & (RECENT_CELLS - 1)]
    cdef size_t count = assembly.cells.size // sizeof(Value)
    if recent[0] >= count or (<void**>assembly.cells.data)[recent[0]] != cell:
        if count == MOST_BASELINE_WORDS:
            return -1
        recent[0] = count
        (<void**>buffer_extend(&assembly.cells, sizeof(Value)))[0] = cell
    return put_with(assembly, stencil, JS_HOLE_A, sizeof(BaselineCode) + recent[0] * sizeof(Value))


cdef int put_load_acc(Assembly* assembly, uint32_t number) except -1 nogil:
    if number != assembly.mirror:
        put_register(assembly, JS_LOAD_ACC, number)
        assembly.mirror, assembly.acc_type = number, ACC_UNKNOWN
    return 0


cdef int put_load_left(Assembly* assembly, uint32_t number) except -1 nogil:
    return put_register(assembly, JS_LEFT_FROM_ACC if number == assembly.mirror else JS_LOAD_LEFT, number)


cdef int put_load_right(Assembly* assembly, uint32_t number) except -1 nogil:
    return put_register(assembly, JS_RIGHT_FROM_ACC if number == assembly.mirror else JS_LOAD_RIGHT, number)


cdef int put_move(Assembly* assembly, uint32_t source, uint32_t destination) except -1 nogil:
    if source == assembly.mirror:
        return put_register(assembly, JS_STORE_ACC, destination)
    if destination == assembly.mirror:
        assembly.mirror = NO_MIRROR
    set_hole(assembly, JS_HOLE_B, destination * sizeof(Value))
    return put_register(assembly, JS_STORE_UNDEFINED if source == UNDEFINED_REGISTER else JS_MOVE, source)


cdef inline uint32_t copy_register(Assembly* assembly) noexcept nogil:
    cdef uint32_t copy = assembly.code.units[instruction_end(assembly) - 1]
    return copy if OPCODE_HAS_COPY[assembly.opcode] and copy != SINK_REGISTER else NO_MIRROR


cdef int put_copy(Assembly* assembly, AccumulatorType type) except -1 nogil:
    assembly.mirror, assembly.acc_type = copy_register(assembly), type
    return put_register(assembly, JS_STORE_ACC, assembly.mirror) if assembly.mirror != NO_MIRROR else 0


cdef int put_step_call(Assembly* assembly, InstructionStep step) except -1 nogil:
    cdef bint branches = OPCODE_TARGET_UNIT[assembly.opcode] and assembly.opcode != OP_LOOP
    set_hole(assembly, JS_HOLE_WIDE, <uint64_t>step)
    put_with(assembly, JS_BRANCHING_STEP if branches else JS_STEP, JS_HOLE_X, assembly.offset)
    if branches:
        aim_at_target(assembly)
        put(assembly, JS_FOLLOW_STEP)
    return 0


cdef int put_result_check(Assembly* assembly) except -1 nogil:
    return put_with(assembly, JS_CHECK_RESULT, JS_HOLE_SLOW, assembly.failure)


cdef int put_step(Assembly* assembly, bint is_miss) except -1 nogil:
    if is_miss:
        put(assembly, JS_COUNT_MISS)
    put_step_call(assembly, step_for(assembly.opcode))
    assembly.mirror, assembly.acc_type = copy_register(assembly), ACC_UNKNOWN
    return put_result_check(assembly)


cdef int64_t open_detour(Assembly* assembly, bint is_miss) except -1 nogil:
    cdef uint32_t label = fresh_label(assembly)
    (<Detour*>buffer_extend(&assembly.detours, sizeof(Detour)))[0] = Detour(label, assembly.offset, is_miss)
    set_hole(assembly, JS_HOLE_SLOW, label)
    return label


cdef int put_detours(Assembly* assembly) except -1 nogil:
    cdef Detour* detour
    cdef size_t index
    for index in range(assembly.detours.size // sizeof(Detour)):
        detour = <Detour*>assembly.detours.data + index
        if not label_is_wanted(&assembly.patcher, detour.label):
            continue
        select_instruction(assembly, detour.offset)
        place_label(&assembly.patcher, detour.label)
        if detour.is_miss:
            put(assembly, JS_COUNT_MISS)
        put_step_call(assembly, step_for(assembly.opcode))
        set_hole(assembly, JS_HOLE_TARGET, instruction_end(assembly))
        if assembly.opcode == OP_LOOP:
            aim_at_target(assembly)
        put(assembly, JS_REJOIN)
    return 0


cdef int open_alternatives(Assembly* assembly, Alternatives* alternatives, int count, bint is_miss) except -1 nogil:
    alternatives.remaining = count
    alternatives.detour = open_detour(assembly, is_miss)
    alternatives.end = fresh_label(assembly) if count > 1 else 0
    return 0


cdef int start_alternative(Assembly* assembly, Alternatives* alternatives) except -1 nogil:
    alternatives.remaining -= 1
    alternatives.following = fresh_label(assembly) if alternatives.remaining else alternatives.detour
    set_hole(assembly, JS_HOLE_SLOW, alternatives.following)
    return 0


cdef void commit_to_alternative(Assembly* assembly, Alternatives* alternatives) noexcept nogil:
    set_hole(assembly, JS_HOLE_SLOW, alternatives.detour)


cdef int end_alternative(Assembly* assembly, Alternatives* alternatives) except -1 nogil:
    if alternatives.remaining:
        put_with(assembly, JS_SKIP, JS_HOLE_SLOW, alternatives.end)
        place_label(&assembly.patcher, alternatives.following)
    elif alternatives.end:
        place_label(&assembly.patcher, alternatives.end)
    return 0
