# cython: infer_types=True
"""Each write of a local makes a new value, and values become one only where both may be read.

A toolchain uses one local for many unrelated things, which this tells apart again, so that each can have a register.
Values of one local are never wanted at the same time, so joining them takes no moves. A value's `note` leads to the one
that it has joined.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from jsengine.backend.low.ir cimport (
    LOW_FLOAT, LOW_INT32, LOW_SINGLE, LOW_VECTOR, LOW_WORD, LowValue, low_copy, low_move, new_low_block, new_low_value,
)
from jsengine.backend.workspace cimport clear_bit, set_bit, take_zeroed
from jsengine.base.platform cimport trailing_zeros64
from jsengine.wasm.numbers_gen cimport (
    DO_JUMP, DO_JUMP_IF, DO_JUMP_UNLESS, DO_LABEL, DO_LOCAL_GET, DO_LOCAL_SET, DO_LOCAL_TEE, DO_LOOP, MACHINE_F32,
    MACHINE_I32, MACHINE_I64, MACHINE_V128,
)
from jsengine.wasm.quick.memos cimport copy_with_memos, forget_value
from jsengine.wasm.quick.state cimport Label, Local, NO_LOCAL, Operand, Translation, spend_effort
from jsengine.wasm.quick.terms cimport Term, value_of, value_term
from jsengine.wasm.steps cimport WasmStep

cdef enum:
    MOST_UNSETTLED = 32


cdef int low_type_of(Translation* t, int machine_type) noexcept nogil:
    if machine_type == MACHINE_V128:
        t.f.snippets = &t.snippets
        return LOW_VECTOR
    if machine_type in (MACHINE_I32, MACHINE_I64):
        return LOW_INT32 if machine_type == MACHINE_I32 else LOW_WORD
    return LOW_SINGLE if machine_type == MACHINE_F32 else LOW_FLOAT


# Which locals are live

cdef bint add_bits(Translation* t, uint64_t* bits, const uint64_t* others) noexcept nogil:
    """Whether any was new."""
    cdef uint64_t added = 0
    for word in range(t.live_words):
        added |= others[word] & ~bits[word]
        bits[word] |= others[word]
    return added != 0


cdef bint spread_liveness(Translation* t, uint64_t* live) noexcept nogil:
    """Goes backwards once. Gives whether a loop has turned out to need more."""
    cdef bint must_repeat = False
    step, size = t.end, t.live_words * sizeof(uint64_t)
    memset(live, 0, size)
    spend_effort(t, (t.end - t.body) * (1 + t.live_words // 8))
    while step > t.body:
        step -= 1
        if step.action == DO_LOCAL_GET:
            set_bit(live, step.a)
        elif step.action in (DO_LOCAL_SET, DO_LOCAL_TEE):
            clear_bit(live, step.a)
        elif step.action in (DO_JUMP, DO_JUMP_IF, DO_JUMP_UNLESS):
            add_bits(t, live, t.labels[step.a].live)
        elif step.action in (DO_LABEL, DO_LOOP):
            must_repeat |= add_bits(t, t.labels[step.a].live, live) and step.action == DO_LOOP
            if not step.detail:
                memset(live, 0, size)
    return must_repeat


cdef void find_live_locals(Translation* t) noexcept nogil:
    t.live_words = t.enter.a // 64 + 1
    t.labels = <Label*>take_zeroed(t.space, (t.enter.c + 1) * sizeof(Label))
    for label in range(t.enter.c + 1):
        t.labels[label].live = <uint64_t*>take_zeroed(t.space, t.live_words * sizeof(uint64_t))
    while spread_liveness(t, t.labels[t.enter.c].live):
        pass


# The stack

cdef void settle_operand(Translation* t, Operand* operand) noexcept nogil:
    operand[0] = Operand(value_term(copy_with_memos(t.f, &t.memos, value_of(t.f, operand.term))), NO_LOCAL)


cdef void settle_stack(Translation* t, uint32_t height) noexcept nogil:
    for index in range(t.settled, height):
        if t.stack[index].local != NO_LOCAL:
            settle_operand(t, &t.stack[index])
    t.settled = max(t.settled, height)


cdef void push_term(Translation* t, Term term, int local) noexcept nogil:
    t.stack[t.height] = Operand(term, local)
    t.height += 1


cdef Operand* pop_operands(Translation* t, uint32_t count) noexcept nogil:
    t.height -= count
    t.settled = min(t.settled, t.height)
    return &t.stack[t.height]


cdef void write_local(Translation* t, uint32_t local, Term term, bint is_unshared) noexcept nogil:
    if t.height - t.settled > MOST_UNSETTLED:
        settle_stack(t, t.height)
    for index in range(t.settled, t.height):
        if t.stack[index].local == <int>local:
            settle_operand(t, &t.stack[index])
    value, last = value_of(t.f, term), t.f.block.last
    if not (is_unshared and last != NULL and last.result == value and value.assignments == 1):
        value = copy_with_memos(t.f, &t.memos, value)
    forget_value(&t.memos, t.locals[local].value)
    t.locals[local] = Local(value, 0)


# Labels

cdef LowValue* joined_value(LowValue* value) noexcept nogil:
    while value != NULL and value.note != NULL:
        parent = <LowValue*>value.note
        value.note = parent.note if parent.note != NULL else <void*>parent
        value = parent
    return value


cdef void meet(Local* kept, Local arriving) noexcept nogil:
    one, other = joined_value(kept.value), joined_value(arriving.value)
    if one != other:
        other.note = one
    kept.reach = min(kept.reach, arriving.reach)


cdef void carry_values(Translation* t, Label* label, uint32_t count) noexcept nogil:
    if label.carried == NULL:
        label.carried = <LowValue**>take_zeroed(t.space, count * sizeof(LowValue*))
    for index in range(count):
        value = value_of(t.f, t.stack[t.height - count + index].term)
        if label.carried[index] == NULL:
            label.carried[index] = new_low_value(t.f, value.type)
        low_move(t.f, label.carried[index], value)


cdef void depart(Translation* t, const WasmStep* jump) noexcept nogil:
    cdef uint32_t count = 0
    label = &t.labels[jump.a]
    if label.last_departure == t.step:
        return
    settle_stack(t, t.height - jump.c if t.step.action in (DO_JUMP, DO_LABEL, DO_LOOP) else t.height)
    carry_values(t, label, jump.c)
    if label.block == NULL:
        for word in range(t.live_words):
            bits = label.live[word]
            while bits:
                bits, count = bits & bits - 1, count + 1
        label.locals = <Local*>take_zeroed(t.space, count * sizeof(Local))
    kept = label.locals
    for word in range(t.live_words):
        bits = label.live[word]
        while bits:
            local = &t.locals[word * 64 + trailing_zeros64(bits)]
            if label.block == NULL:
                kept[0] = local[0]
            else:
                meet(kept, local[0])
            kept += 1
            bits &= bits - 1
    # The allocator will have to follow each of them along this edge.
    spend_effort(t, 4 * (kept - label.locals + t.height) + t.live_words)
    label.last_departure = t.step
    if label.block == NULL:
        label.block = new_low_block(t.f, False)


cdef void arrive(Translation* t, const WasmStep* step) noexcept nogil:
    label = &t.labels[step.a]
    kept = label.locals
    for word in range(t.live_words):
        bits = label.live[word]
        while bits:
            index = word * 64 + trailing_zeros64(bits)
            t.locals[index] = Local(kept.value, 0 if step.action == DO_LOOP else kept.reach)
            kept += 1
            bits &= bits - 1
    t.height = t.settled = step.b
    t.memos.count = 0
    for index in range(step.c):
        push_term(t, value_term(low_copy(t.f, label.carried[index])), NO_LOCAL)


cdef void merge_met_values(Translation* t) noexcept nogil:
    for block in t.f.blocks.items[:t.f.blocks.count]:
        instruction = block.first
        while instruction != NULL:
            instruction.result = joined_value(instruction.result)
            for index in range(instruction.input_count):
                instruction.inputs[index] = joined_value(instruction.inputs[index])
            instruction = instruction.next
    for value in t.f.values.items[:t.f.values.count]:
        value.note = NULL
