"""One pass over a function's steps, copying a stencil for each; wasm/stencil_sources.py describes the machine.

The frame has a slot for each local, one for a wide function's rows, a *home* for each height of the operand stack,
and if the function makes tail calls, room for one of those.

Getting a local or a constant makes no code: the stack here records where each value is, and an operation takes it from
there. Results stay in an accumulator until it is needed again. At every jump and label all values are at home.
"""

from libc.stdint cimport INT32_MAX, int64_t, uint16_t, uint32_t

from jsengine.backend.patcher cimport (
    Patcher, StencilExtent, StencilPatch, StencilSet, close_patcher, copy_stencil, embed_label_address, install_patched,
    literal_label, open_patcher, place_label, reserve_labels,
)
from jsengine.base.arena cimport arena_allocate
from jsengine.base.buffer cimport Buffer, buffer_append, buffer_extend, buffer_free, buffer_init
from jsengine.base.limits cimport poll
from jsengine.base.platform cimport trailing_zeros64
from jsengine.objects.isolate cimport Isolate
from jsengine.wasm.module cimport DecodedModule, WASM_FUNCTION, WasmEntry
from jsengine.wasm.numbers_gen cimport (
    DO_CALL, DO_CALL_REFERENCE, DO_CONSTANT, DO_DROP, DO_JUMP, DO_JUMP_IF, DO_JUMP_UNLESS, DO_LABEL, DO_LOCALS,
    DO_LOCAL_GET, DO_LOCAL_SET, DO_LOCAL_TEE, DO_LOOP, DO_PICK, DO_RESULT, DO_RETURN, DO_SWITCH, DO_TAIL_CALL,
    DO_TAIL_CALL_REFERENCE, DO_TEST, DO_UNREACHABLE, MACHINE_I32, MACHINE_I64, MACHINE_V128, WASM_ENTRY_BUDGET,
    WASM_FIRST_OPERATION, WASM_NO_RESULT, WASM_REGISTER_ARGUMENTS, WASM_SLOT_BYTES, WASM_TRAP_KIND_BITS,
    WASM_TRAP_PENDING, WASM_TRAP_UNREACHABLE, WASM_WIDE_RESULTS,
)
from jsengine.wasm.stack_frames cimport WasmPiece, WasmSite
from jsengine.wasm.stencils_gen cimport (
    HOLE_A, HOLE_B, HOLE_D, HOLE_E, HOLE_LITERAL, HOLE_TABLE_FAR, HOLE_TARGET, HOLE_TRAP_PENDING, HOLE_X, HOLE_Y,
    HOLE_Z, STENCIL_CALL_0, STENCIL_CALL_GUARDED, STENCIL_CALL_IMPORT, STENCIL_CALL_REFERENCE_0, STENCIL_CLEAR_SCALAR,
    STENCIL_CLEAR_UNTIL, STENCIL_COMPILE_CALLED, STENCIL_COPY_SCALAR, STENCIL_COPY_VECTOR, STENCIL_ENTER_0,
    STENCIL_FIRST_CALL, STENCIL_GIVE_SCALAR, STENCIL_GIVE_VECTOR, STENCIL_JUMP, STENCIL_PASS_SCALAR,
    STENCIL_PASS_VECTOR, STENCIL_RETURN_REGISTER, STENCIL_RETURN_SLOT, STENCIL_SPEND, STENCIL_SPILL_FLOAT,
    STENCIL_SPILL_INTEGER, STENCIL_SPILL_VECTOR, STENCIL_STORE_CONSTANT, STENCIL_STORE_LITERAL, STENCIL_SWITCH,
    STENCIL_TAIL_CALL_0, STENCIL_TAIL_ENTER_0, STENCIL_TAKE_SCALAR, STENCIL_TAKE_VECTOR, STENCIL_TICK, STENCIL_TRAP,
    STENCIL_TRAP_HERE, WASM_STENCIL_CODE, WASM_STENCIL_INDEX, WASM_STENCIL_PATCHES, WASM_STENCIL_POOL,
    WASM_STENCIL_VARIANTS,
)
from jsengine.wasm.steps cimport OperationFacts, WasmStep, operation_facts
from jsengine.wasm.validator cimport validate_functions, write_initializer

cdef enum Place:
    IN_SLOT
    IN_REGISTER
    IN_CONSTANT

cdef enum Use:
    USE_VALUE
    USE_JUMP_IF
    USE_JUMP_UNLESS
    USE_FAR

cdef enum:
    NOWHERE = -1
    # Writing a local looks through the values that are not at home.
    MAX_AWAY = 24
    MAX_UNROLLED_CLEARS = 24
    WIDE_FORM = WASM_REGISTER_ARGUMENTS + 1
    # What a call or a turn of a loop costs is guessed from the size of its code, of which a large body runs only part.
    STEPS_PER_UNIT = 4
    MAX_COST = 64
    TAIL_CALL_SLOTS = 4
    # The first label is that of the code that traps.
    TRAP_LABEL = 0

# `where` is the offset of a slot, or a constant.
cdef struct Operand:
    Place place
    int type
    uint32_t where

cdef struct Tick:
    uint32_t label  # the next one is where to go on
    uint32_t loop

cdef struct TrapSite:
    uint32_t label
    uint32_t what  # as the helper takes it

cdef struct Compiler:
    Patcher patcher
    uint32_t function
    int passing
    uint32_t row
    uint32_t entry_size
    Operand* stack
    uint32_t height
    uint32_t settled  # all below this height are at home
    # For each accumulator, the height of the value that is only there, and the slot whose value it repeats.
    int64_t[2] holder
    int64_t[2] mirrored
    Buffer ticks
    Buffer traps
    Buffer* sites


cdef inline uint32_t home_of(Compiler* c, uint32_t height) noexcept nogil:
    return c.row + (1 + height) * WASM_SLOT_BYTES


cdef inline uint32_t results_row(Compiler* c) noexcept nogil:
    return c.row + sizeof(void*)


cdef inline uint32_t label_of(const WasmStep* step) noexcept nogil:
    return TRAP_LABEL + 1 + step.a


cdef inline int accumulator_of(int type) noexcept nogil:
    return type > MACHINE_I64


cdef inline int emit(Compiler* c, int stencil, uint32_t x) except -1 nogil:
    c.patcher.holes[<int>HOLE_X] = x
    return copy_stencil(&c.patcher, stencil)


cdef inline int emit_from(Compiler* c, int stencil, uint32_t a, uint32_t x) except -1 nogil:
    c.patcher.holes[<int>HOLE_A] = a
    return emit(c, stencil, x)


cdef inline int emit_towards(Compiler* c, int stencil, uint32_t label, uint32_t x) except -1 nogil:
    c.patcher.holes[<int>HOLE_TARGET] = label
    return emit(c, stencil, x)


cdef int64_t trap_label(Compiler* c, int kind, uint32_t position) except -1 nogil:
    cdef TrapSite* site = <TrapSite*>buffer_extend(&c.traps, sizeof(TrapSite))
    site[0] = TrapSite(reserve_labels(&c.patcher, 1), position << WASM_TRAP_KIND_BITS | kind)
    return site.label


# Where values are

cdef inline void forget_slot(Compiler* c, uint32_t slot) noexcept nogil:
    if c.mirrored[0] == slot:
        c.mirrored[0] = NOWHERE
    if c.mirrored[1] == slot:
        c.mirrored[1] = NOWHERE


cdef inline void forget_accumulators(Compiler* c) noexcept nogil:
    c.mirrored[0] = c.mirrored[1] = NOWHERE


cdef int copy_to(Compiler* c, Operand value, uint32_t slot) except -1 nogil:
    cdef int accumulator = accumulator_of(value.type)
    if value.place == IN_SLOT and value.where == slot:
        return 0
    forget_slot(c, slot)
    if value.place == IN_CONSTANT:
        return emit_from(c, STENCIL_STORE_CONSTANT, value.where, slot)
    cdef int copy = STENCIL_COPY_VECTOR if value.type == MACHINE_V128 else STENCIL_COPY_SCALAR
    if value.place == IN_SLOT and c.mirrored[accumulator] != value.where:
        return emit_from(c, copy, value.where, slot)
    c.mirrored[accumulator] = slot
    if value.type == MACHINE_V128:
        return emit(c, STENCIL_SPILL_VECTOR, slot)
    return emit(c, STENCIL_SPILL_FLOAT if accumulator else STENCIL_SPILL_INTEGER, slot)


cdef int send_home(Compiler* c, uint32_t height) except -1 nogil:
    cdef Operand* value = &c.stack[height]
    copy_to(c, value[0], home_of(c, height))
    if value.place == IN_REGISTER:
        c.holder[accumulator_of(value.type)] = NOWHERE
    value.place, value.where = IN_SLOT, home_of(c, height)
    return 0


cdef inline int settle(Compiler* c, uint32_t height) except -1 nogil:
    while c.settled < height:
        send_home(c, c.settled)
        c.settled += 1
    return 0


cdef inline int vacate(Compiler* c, int accumulator, uint32_t below) except -1 nogil:
    if NOWHERE < c.holder[accumulator] < below:
        send_home(c, c.holder[accumulator])
    return 0


cdef inline int push(Compiler* c, Place place, int type, uint32_t where) except -1 nogil:
    c.stack[c.height] = Operand(place, type, where)
    if place == IN_REGISTER:
        c.holder[accumulator_of(type)] = c.height
        c.mirrored[accumulator_of(type)] = NOWHERE
    c.height += 1
    if c.height - c.settled > MAX_AWAY:
        settle(c, c.settled + 1)
    return 0


cdef inline void cut_stack(Compiler* c, uint32_t height) noexcept nogil:
    c.height = height
    c.settled = min(c.settled, height)
    if c.holder[0] >= height:
        c.holder[0] = NOWHERE
    if c.holder[1] >= height:
        c.holder[1] = NOWHERE


cdef int push_constant(Compiler* c, const WasmStep* step) except -1 nogil:
    if step.detail == MACHINE_I32 or (step.detail == MACHINE_I64 and step.b == 0 and step.a <= INT32_MAX):
        return push(c, IN_CONSTANT, step.detail, step.a)
    c.patcher.holes[<int>HOLE_LITERAL] = literal_label(&c.patcher, &step.a)
    forget_slot(c, home_of(c, c.height))
    emit(c, STENCIL_STORE_LITERAL, home_of(c, c.height))
    return push(c, IN_SLOT, step.detail, home_of(c, c.height))


cdef int pick(Compiler* c, uint32_t height) except -1 nogil:
    if c.stack[height].place == IN_REGISTER:
        send_home(c, height)
    return push(c, c.stack[height].place, c.stack[height].type, c.stack[height].where)


cdef int set_local(Compiler* c, uint32_t slot) except -1 nogil:
    cdef uint32_t height, top = c.height - 1
    for height in range(c.settled, top):
        if c.stack[height].place == IN_SLOT and c.stack[height].where == slot:
            send_home(c, height)
    copy_to(c, c.stack[top], slot)
    cut_stack(c, top)
    return 0


# Operations

cdef int find_variant(Compiler* c, const OperationFacts* facts, Use use, bint use_mirrors) noexcept nogil:
    """The stencil for the operands as they lie, with its holes filled; or 0."""
    cdef int index, accumulator, place, variant = use
    cdef uint32_t base = c.height - facts.operand_count
    cdef bint[2] is_taken = [c.holder[0] >= base, c.holder[1] >= base]
    cdef Operand value
    for index in range(facts.operand_count):
        value = c.stack[base + index]
        place, accumulator = value.place, accumulator_of(value.type)
        if use_mirrors and place == IN_SLOT and c.mirrored[accumulator] == value.where and not is_taken[accumulator]:
            place, is_taken[accumulator] = IN_REGISTER, True
        c.patcher.holes[HOLE_A + index] = value.where
        variant = variant * 3 + place
    return (<const uint16_t*>WASM_STENCIL_VARIANTS)[facts.first_variant + variant]


cdef int emit_operation(Compiler* c, const WasmStep* step, int action, Use use) except -1 nogil:
    cdef const OperationFacts* facts = operation_facts(action)
    cdef uint32_t height, base = c.height - facts.operand_count, x = step.a, traps = facts.traps
    cdef bint gives_value = use == USE_VALUE and facts.result != WASM_NO_RESULT
    if gives_value:
        vacate(c, accumulator_of(facts.result), base)
    if facts.access and step.c:
        use = USE_FAR
        c.patcher.holes[<int>HOLE_D], c.patcher.holes[<int>HOLE_E] = step.c, step.detail
    else:
        x += facts.access
    while traps:
        c.patcher.holes[HOLE_TRAP_PENDING + trailing_zeros64(traps)] = trap_label(c, trailing_zeros64(traps), step.d)
        traps &= traps - 1
    cdef int stencil = find_variant(c, facts, use, use != USE_FAR)
    if stencil == 0:
        for height in range(base, c.height):
            if use == USE_FAR or (c.stack[height].place == IN_CONSTANT and height + 1 < c.height):
                send_home(c, height)
        stencil = find_variant(c, facts, use, use != USE_FAR)
    if stencil == 0:
        send_home(c, c.height - 1)
        stencil = find_variant(c, facts, use, True)
    c.patcher.holes[<int>HOLE_Y] = step.b
    emit(c, stencil, x)
    cut_stack(c, base)
    return push(c, IN_REGISTER, facts.result, 0) if gives_value else 0


# Control

cdef inline bint moves_values(const WasmStep* jump, uint32_t height) noexcept nogil:
    return jump.c and jump.b + jump.c != height


cdef int emit_jump(Compiler* c, const WasmStep* jump) except -1 nogil:
    """All values must be at home."""
    cdef uint32_t index
    poll(c.patcher.code.limits, jump.c)
    for index in range(jump.c):
        copy_to(c, c.stack[c.height - jump.c + index], home_of(c, jump.b + index))
    forget_accumulators(c)
    return emit_towards(c, STENCIL_JUMP, label_of(jump), 0)


cdef int emit_branch(Compiler* c, const WasmStep* condition, int action, const WasmStep* jump) except -1 nogil:
    cdef uint32_t height = c.height - operation_facts(action).operand_count
    cdef bint when = jump.action == DO_JUMP_IF
    settle(c, height)
    if not moves_values(jump, height):
        c.patcher.holes[<int>HOLE_TARGET] = label_of(jump)
        return emit_operation(c, condition, action, USE_JUMP_IF if when else USE_JUMP_UNLESS)
    cdef uint32_t onward = reserve_labels(&c.patcher, 1)
    c.patcher.holes[<int>HOLE_TARGET] = onward
    emit_operation(c, condition, action, USE_JUMP_UNLESS if when else USE_JUMP_IF)
    emit_jump(c, jump)
    place_label(&c.patcher, onward)
    return 0


cdef int emit_switch(Compiler* c, const WasmStep* step) except -1 nogil:
    cdef uint32_t index, count = step.a + 1
    cdef uint32_t table = reserve_labels(&c.patcher, 1 + count)
    cdef const WasmStep* cases = step + 1
    settle(c, c.height)
    cut_stack(c, c.height - 1)
    c.patcher.holes[<int>HOLE_TABLE_FAR] = table
    emit_from(c, STENCIL_SWITCH, home_of(c, c.height), step.a)
    forget_accumulators(c)
    place_label(&c.patcher, table)
    for index in range(count):
        embed_label_address(
            &c.patcher, table + 1 + index if moves_values(&cases[index], c.height) else label_of(&cases[index])
        )
    for index in range(count):
        if moves_values(&cases[index], c.height):
            place_label(&c.patcher, table + 1 + index)
            emit_jump(c, &cases[index])
    return 0


cdef int emit_spending(Compiler* c, uint32_t size, uint32_t loop) except -1 nogil:
    """`loop` is 1 more than the label of a loop where optimized code could take over, or else 0."""
    cdef Tick tick = Tick(reserve_labels(&c.patcher, 2), loop)
    buffer_append(&c.ticks, &tick, sizeof(Tick))
    c.patcher.holes[<int>HOLE_Y] = min(1 + size // STEPS_PER_UNIT, <uint32_t>MAX_COST)
    emit_towards(c, STENCIL_SPEND, tick.label, c.function * sizeof(WasmEntry) + WASM_ENTRY_BUDGET)
    place_label(&c.patcher, tick.label + 1)
    return 0


cdef int emit_label(Compiler* c, const WasmStep* step) except -1 nogil:
    if step.detail:
        settle(c, c.height)
    cut_stack(c, step.b)
    forget_accumulators(c)
    place_label(&c.patcher, label_of(step))
    if step.action == DO_LOOP:
        emit_spending(c, step.d, step.a + 1 if step.b + step.c == 0 else 0)
    return 0


cdef int pass_in_tail_row(Compiler* c, uint32_t base, uint32_t count) except -1 nogil:
    cdef uint32_t index
    for index in range(count):
        c.patcher.holes[<int>HOLE_Y] = index * WASM_SLOT_BYTES
        emit_from(
            c, STENCIL_PASS_VECTOR if c.stack[base + index].type == MACHINE_V128 else STENCIL_PASS_SCALAR,
            home_of(c, base + index), 0,
        )
    c.patcher.holes[<int>HOLE_B] = results_row(c)
    return 0


cdef int emit_call(Compiler* c, const WasmStep* step) except -1 nogil:
    cdef bint is_direct = step.action in (DO_CALL, DO_TAIL_CALL), is_tail = step.action >= DO_TAIL_CALL
    cdef uint32_t index, base = c.height - step.b - (not is_direct)
    cdef WasmSite site
    vacate(c, 0, c.height)
    vacate(c, 1, c.height)
    for index in range(base, c.height):
        if c.stack[index].place == IN_CONSTANT or (step.detail and index < base + step.b):
            send_home(c, index)
    if is_tail and step.detail:
        pass_in_tail_row(c, base, step.b)
    c.patcher.holes[<int>HOLE_A] = home_of(c, base)
    for index in range(0 if step.detail else step.b):
        c.patcher.holes[HOLE_A + index] = c.stack[base + index].where
    cdef int stencil = (STENCIL_TAIL_CALL_0 if is_tail else STENCIL_CALL_0) + (WIDE_FORM if step.detail else step.b)
    if is_direct:
        emit(c, stencil, step.a * sizeof(WasmEntry))
    else:
        emit(c, stencil + STENCIL_CALL_REFERENCE_0 - STENCIL_CALL_0, c.stack[c.height - 1].where)
    site = WasmSite(c.patcher.code.size, step.d)
    buffer_append(c.sites, &site, sizeof(WasmSite))
    cut_stack(c, base)
    forget_accumulators(c)
    if step.detail & WASM_WIDE_RESULTS or step.c == 0:
        return 0
    if accumulator_of(step[1].detail) == 0:
        push(c, IN_REGISTER, step[1].detail, 0)
        return 1
    return emit(c, STENCIL_SPILL_INTEGER, home_of(c, base))


cdef int emit_return(Compiler* c, uint32_t count) except -1 nogil:
    cdef uint32_t index, base = c.height - count
    cdef int stencil
    cdef bint is_wide = c.passing & WASM_WIDE_RESULTS
    if count == 0 or (c.holder[0] == base and not is_wide):
        return emit(c, STENCIL_RETURN_REGISTER, 0)
    for index in range(count):
        if c.stack[base + index].place != IN_SLOT:
            send_home(c, base + index)
        if is_wide:
            c.patcher.holes[<int>HOLE_B], c.patcher.holes[<int>HOLE_Y] = results_row(c), index * WASM_SLOT_BYTES
            stencil = STENCIL_GIVE_VECTOR if c.stack[base + index].type == MACHINE_V128 else STENCIL_GIVE_SCALAR
            emit_from(c, stencil, c.stack[base + index].where, 0)
    poll(c.patcher.code.limits, count)
    return emit_from(c, STENCIL_RETURN_SLOT, c.stack[base].where, 0)


cdef int64_t emit_step(Compiler* c, const WasmStep* step) except -1 nogil:
    """Gives the number of further steps that it has dealt with."""
    cdef int action = step.action
    if action >= WASM_FIRST_OPERATION:
        if operation_facts(action).is_condition and step[1].action in (DO_JUMP_IF, DO_JUMP_UNLESS):
            emit_branch(c, step, action, step + 1)
            return 1
        emit_operation(c, step, action, USE_VALUE)
    elif action == DO_LOCAL_GET:
        push(c, IN_SLOT, step.detail, step.a * WASM_SLOT_BYTES)
    elif action == DO_LOCAL_SET:
        set_local(c, step.a * WASM_SLOT_BYTES)
    elif action == DO_LOCAL_TEE:
        set_local(c, step.a * WASM_SLOT_BYTES)
        push(c, IN_SLOT, step.detail, step.a * WASM_SLOT_BYTES)
    elif action == DO_CONSTANT:
        push_constant(c, step)
    elif action == DO_RESULT:
        push(c, IN_SLOT, step.detail, home_of(c, c.height))
    elif action == DO_PICK:
        pick(c, step.a)
    elif action == DO_DROP:
        cut_stack(c, c.height - 1)
    elif action in (DO_LABEL, DO_LOOP):
        emit_label(c, step)
    elif action in (DO_JUMP_IF, DO_JUMP_UNLESS):
        emit_branch(c, step, DO_TEST, step)
    elif action == DO_JUMP:
        settle(c, c.height)
        emit_jump(c, step)
    elif action == DO_SWITCH:
        emit_switch(c, step)
        return step.a + 1
    elif action in (DO_CALL, DO_CALL_REFERENCE, DO_TAIL_CALL, DO_TAIL_CALL_REFERENCE):
        return emit_call(c, step)
    elif action == DO_RETURN:
        emit_return(c, step.c)
    elif action == DO_UNREACHABLE:
        emit_towards(c, STENCIL_TRAP_HERE, TRAP_LABEL, step.d << WASM_TRAP_KIND_BITS | WASM_TRAP_UNREACHABLE)
    return 0


# Functions

cdef int emit_entry(Compiler* c, const WasmStep* enter, const WasmStep* end) except -1 nogil:
    cdef const WasmStep* step = enter
    cdef int form = WIDE_FORM if c.passing else enter.b
    while step < end and step.action not in (DO_TAIL_CALL, DO_TAIL_CALL_REFERENCE):
        step += 1
    c.patcher.holes[<int>HOLE_B], c.patcher.holes[<int>HOLE_Z] = results_row(c), home_of(c, enter.d)
    if step == end:
        return emit_from(c, STENCIL_ENTER_0 + form, c.row, home_of(c, enter.d))
    return emit_from(c, STENCIL_TAIL_ENTER_0 + form, c.row, home_of(c, enter.d + TAIL_CALL_SLOTS))


cdef const WasmStep* emit_prologue(Compiler* c, const WasmStep* enter, const WasmStep* end) except NULL nogil:
    """Gives the first step of the body."""
    cdef const WasmStep* step = enter + 1
    cdef uint32_t slot = 0, first_variable = enter.b * WASM_SLOT_BYTES
    cdef bint clears_singly = enter.a - enter.b <= MAX_UNROLLED_CLEARS
    emit_entry(c, enter, end)
    c.entry_size = c.patcher.code.size
    while step < end and step.action == DO_LOCALS:
        if slot < first_variable and c.passing:
            c.patcher.holes[<int>HOLE_B], c.patcher.holes[<int>HOLE_Y] = c.row, slot
            emit(c, STENCIL_TAKE_VECTOR if step.detail == MACHINE_V128 else STENCIL_TAKE_SCALAR, slot)
        clears_singly &= step.detail != MACHINE_V128
        slot += step.a * WASM_SLOT_BYTES
        step += 1
    if clears_singly:
        for slot in range(enter.b, enter.a):
            emit(c, STENCIL_CLEAR_SCALAR, slot * WASM_SLOT_BYTES)
    elif first_variable < c.row:
        c.patcher.holes[<int>HOLE_Y] = c.row
        emit(c, STENCIL_CLEAR_UNTIL, first_variable)
    return step


cdef int emit_rare_paths(Compiler* c) except -1 nogil:
    cdef Tick* ticks = <Tick*>c.ticks.data
    cdef TrapSite* traps
    cdef size_t index
    c.patcher.holes[<int>HOLE_TRAP_PENDING] = trap_label(c, WASM_TRAP_PENDING, 0)
    for index in range(c.ticks.size // sizeof(Tick)):
        place_label(&c.patcher, ticks[index].label)
        c.patcher.holes[<int>HOLE_Y] = ticks[index].loop
        emit_towards(c, STENCIL_TICK, ticks[index].label + 1, c.function)
    traps = <TrapSite*>c.traps.data
    for index in range(c.traps.size // sizeof(TrapSite)):
        place_label(&c.patcher, traps[index].label)
        emit_towards(c, STENCIL_TRAP_HERE, TRAP_LABEL, traps[index].what)
    place_label(&c.patcher, TRAP_LABEL)
    return emit(c, STENCIL_TRAP, 0)


cdef int emit_function(Compiler* c, const WasmStep* enter, const WasmStep* end, bint is_initializer) except -1 nogil:
    c.passing, c.row = enter.detail, enter.a * WASM_SLOT_BYTES
    c.height = c.settled = 0
    c.holder[0] = c.holder[1] = NOWHERE
    forget_accumulators(c)
    reserve_labels(&c.patcher, TRAP_LABEL + 1 + enter.c)
    cdef const WasmStep* step = emit_prologue(c, enter, end)
    if not is_initializer:
        emit_spending(c, end - step, 0)
    while step < end:
        step += 1 + emit_step(c, step)
        poll(c.patcher.code.limits, 1)
    return emit_rare_paths(c)


cdef void start_patching(Patcher* patcher, Isolate* vm) noexcept nogil:
    cdef StencilSet stencils = StencilSet(
        <const char*>WASM_STENCIL_CODE, <const StencilPatch*>WASM_STENCIL_PATCHES,
        <const StencilExtent*>WASM_STENCIL_INDEX, <const char*>WASM_STENCIL_POOL, HOLE_TARGET,
    )
    open_patcher(patcher, &vm.heap.limits, stencils)


cdef void* compile_baseline(Isolate* vm, DecodedModule* module, uint32_t function) except NULL nogil:
    cdef Compiler c
    cdef Buffer steps, stack
    cdef WasmPiece piece = WasmPiece(NULL, 0, function, module.sites.size // sizeof(WasmSite), 0, 0, False)
    cdef bint is_initializer = function == module.function_count
    c.function, c.sites = function, &module.sites
    start_patching(&c.patcher, vm)
    buffer_init(&c.ticks, &vm.heap.limits)
    buffer_init(&c.traps, &vm.heap.limits)
    buffer_init(&steps, &vm.heap.limits)
    buffer_init(&stack, &vm.heap.limits)
    try:
        if is_initializer:
            write_initializer(vm, module, &steps)
        else:
            validate_functions(vm, module, function, function + 1, &steps)
        c.stack = <Operand*>buffer_extend(&stack, (<WasmStep*>steps.data).d * sizeof(Operand))
        emit_function(&c, <WasmStep*>steps.data, <WasmStep*>(steps.data + steps.size), is_initializer)
        piece.start = install_patched(&c.patcher, &module.code)
        piece.size, piece.site_count = c.patcher.code.size, module.sites.size // sizeof(WasmSite) - piece.first_site
        piece.entry_size = c.entry_size
        if not is_initializer:
            buffer_append(&module.pieces, &piece, sizeof(WasmPiece))
        return piece.start
    finally:
        close_patcher(&c.patcher)
        buffer_free(&c.ticks)
        buffer_free(&c.traps)
        buffer_free(&steps)
        buffer_free(&stack)


cdef void* compile_initializer(Isolate* vm, DecodedModule* module) except NULL nogil:
    return compile_baseline(vm, module, module.function_count)


cdef int compile_first_calls(Isolate* vm, DecodedModule* module) except -1 nogil:
    cdef Patcher patcher
    cdef uint32_t index, first = module.imported[<int>WASM_FUNCTION]
    cdef WasmEntry* entries = <WasmEntry*>arena_allocate(&module.arena, (module.function_count + 1) * sizeof(WasmEntry))
    cdef char* start
    start_patching(&patcher, vm)
    cdef size_t gateway, guard, stride = patcher.set.index[<int>STENCIL_FIRST_CALL].size
    try:
        patcher.holes[<int>HOLE_TARGET] = reserve_labels(&patcher, 1)
        for index in range(first, module.function_count):
            patcher.holes[<int>HOLE_X] = index
            copy_stencil(&patcher, STENCIL_FIRST_CALL)
        gateway = patcher.code.size
        copy_stencil(&patcher, STENCIL_CALL_IMPORT)
        guard = patcher.code.size
        copy_stencil(&patcher, STENCIL_CALL_GUARDED)
        place_label(&patcher, patcher.holes[<int>HOLE_TARGET])
        copy_stencil(&patcher, STENCIL_COMPILE_CALLED)
        start = install_patched(&patcher, &module.code)
        for index in range(module.function_count):
            entries[index].code = start + (gateway if index < first else (index - first) * stride)
        entries[module.function_count].code = start + guard
        module.entries = entries
        return 0
    finally:
        close_patcher(&patcher)
