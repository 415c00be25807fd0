# cython: infer_types=True
"""Values take registers in the order of how much they are used for the root of their lives' length.

A value may stay in a register that calls destroy: the back end saves it around each. So a call on a cold path costs the
hot one nothing, and an exit finds its values in the same places whichever guard it is taken from.
"""

from libc.math cimport sqrt
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memset

from jsengine.backend.low.ir cimport (
    LOW_CALL, LOW_LOAD, LOW_MOVE, LOW_PARAMETER, LowBlock, LowBlockList, LowFunction, LowInstruction, LowState,
    LowValue, is_float,
)
from jsengine.backend.workspace cimport PointerList, Workspace, append_to, take_zeroed

cdef enum:
    COLD_WEIGHT = 1
    PLAIN_WEIGHT = 64
    LOOP_SHIFT = 3
    DEEPEST_LOOP = 5
    # Added to a life's length, so that a use in a loop outweighs one outside however brief.
    BRIEF = 48
    SLOTS_TRIED = 24

cdef struct Span:
    Span* next
    uint32_t start
    uint32_t end

cdef struct Occurrence:
    Occurrence* earlier
    LowBlock* block
    uint32_t position
    bint is_assignment

# Values that moves join share one life, if theirs do not overlap.
cdef struct Life:
    Life* joined_to
    Occurrence* last
    Span* spans
    Life* partner  # whose register would save a move
    uint64_t weight
    uint64_t length
    double priority
    int place
    int wanted
    bint is_float

cdef struct BlockNote:
    Life* reached_by
    Life* mentioned_by
    uint32_t last_mention

cdef struct Allocator:
    LowFunction* function
    Workspace* space
    RegisterFile* file
    Allocation* result
    BlockNote* notes
    LowBlockList pending
    # For each position, the weight of the calls before it.
    uint64_t* calls_before
    PointerList slots
    size_t words


cdef Life* life_of(LowValue* value) noexcept nogil:
    life = <Life*>value.note
    while life.joined_to != NULL:
        life = life.joined_to
    value.note = life
    return life


cdef int place_of(LowValue* value) noexcept nogil:
    return life_of(value).place if value.note != NULL and not value.is_constant else NO_PLACE


cdef uint64_t block_weight(LowBlock* block) noexcept nogil:
    cdef uint64_t weight = COLD_WEIGHT if block.is_cold else PLAIN_WEIGHT
    return weight << min(block.loop_depth, <uint32_t>DEEPEST_LOOP) * LOOP_SHIFT


cdef void mention(
    Allocator* a, LowValue* value, LowBlock* block, uint32_t position, bint assigns, uint64_t weight
) noexcept nogil:
    if value == NULL or value.is_constant:
        return
    if value.note == NULL:
        value.note = take_zeroed(a.space, sizeof(Life))
        life_of(value).place = life_of(value).wanted = NO_PLACE
        life_of(value).is_float = is_float(value)
    life = <Life*>value.note
    life.weight += weight
    last = life.last
    if not assigns and last != NULL and last.block == block and not last.is_assignment:
        last.position = position
        return
    life.last = <Occurrence*>take_zeroed(a.space, sizeof(Occurrence))
    life.last[0] = Occurrence(last, block, position, assigns)


cdef void note_wishes(Allocator* a, LowInstruction* instruction) noexcept nogil:
    cdef int integers = 0
    if instruction.operation == LOW_CALL:
        for argument in instruction.inputs[1:instruction.input_count]:
            if not is_float(argument):
                if not argument.is_constant and life_of(argument).wanted == NO_PLACE:
                    life_of(argument).wanted = a.file.arguments[integers]
                integers += 1
    elif instruction.operation == LOW_PARAMETER:
        life_of(instruction.result).wanted = a.file.arguments[instruction.offset]
    elif instruction.operation < LOW_LOAD and not instruction.inputs[0].is_constant:
        made, used = life_of(instruction.result), life_of(instruction.inputs[0])
        if made.is_float == used.is_float:
            made.partner = used
            used.partner = used.partner if used.partner != NULL else made


cdef void find_occurrences(Allocator* a) noexcept nogil:
    cdef uint32_t position = 0
    cdef uint64_t calls = 0
    for block in a.function.blocks.items[:a.function.blocks.count]:
        weight = block_weight(block)
        instruction = block.first
        while instruction != NULL:
            instruction.position = position
            for input in instruction.inputs[:instruction.input_count]:
                mention(a, input, block, position, False, weight)
            if instruction.exit != NULL:
                # An operation may have written its result by the time that it fails.
                for input in instruction.exit.state.values.items[:instruction.exit.state.values.count]:
                    mention(a, input, block, position + (instruction.result != NULL), False, 0)
            mention(a, instruction.result, block, position + 1, True, weight)
            note_wishes(a, instruction)
            a.calls_before[position] = calls
            calls += weight if instruction.operation == LOW_CALL else 0
            a.calls_before[position + 1] = calls
            position += 2
            instruction = instruction.next


cdef void add_span(Allocator* a, Life* life, uint32_t start, uint32_t end) noexcept nogil:
    """It includes both ends."""
    life.length += end - start + 1
    if life.spans != NULL and end + 1 >= life.spans.start and start <= life.spans.end + 1:
        life.spans.start, life.spans.end = min(start, life.spans.start), max(end, life.spans.end)
        return
    span = <Span*>take_zeroed(a.space, sizeof(Span))
    span[0] = Span(life.spans, start, end)
    life.spans = span


cdef void note_live_on_entry(Allocator* a, Life* life, LowBlock* block) noexcept nogil:
    for predecessor in block.predecessors.items[:block.predecessors.count]:
        if a.notes[predecessor.number].reached_by != life:
            a.notes[predecessor.number].reached_by = life
            append_to(a.space, &a.pending, predecessor)


cdef void find_spans(Allocator* a, Life* life) noexcept nogil:
    """Walks back from each use to the assignments that reach it."""
    occurrence = life.last
    while occurrence != NULL:
        block, earlier = occurrence.block, occurrence.earlier
        note = &a.notes[block.number]
        if note.mentioned_by != life:
            note.mentioned_by, note.last_mention = life, occurrence.position
        if occurrence.is_assignment:
            add_span(a, life, occurrence.position, occurrence.position)
        elif earlier != NULL and earlier.block == block:
            add_span(a, life, earlier.position, occurrence.position)
        else:
            add_span(a, life, block.first.position, occurrence.position)
            note_live_on_entry(a, life, block)
        occurrence = earlier
    while a.pending.count:
        a.pending.count -= 1
        block = a.pending.items[a.pending.count]
        note = &a.notes[block.number]
        if note.mentioned_by == life:
            add_span(a, life, note.last_mention, block.last.position + 1)
        else:
            add_span(a, life, block.first.position, block.last.position + 1)
            note_live_on_entry(a, life, block)


cdef inline uint64_t span_mask(Span* span, size_t word) noexcept nogil:
    cdef uint64_t mask = ~0ULL
    if word == span.start // 64:
        mask <<= span.start % 64
    return mask & ~0ULL >> (63 - span.end % 64) if word == span.end // 64 else mask


cdef bint is_free_for(const uint64_t* occupancy, Life* life) noexcept nogil:
    span = life.spans
    while span != NULL and occupancy != NULL:
        for word in range(span.start // 64, span.end // 64 + 1):
            if occupancy[word] & span_mask(span, word):
                return False
        span = span.next
    return True


cdef void mark_spans(uint64_t* occupancy, Life* life, bint is_taken) noexcept nogil:
    span = life.spans
    while span != NULL:
        for word in range(span.start // 64, span.end // 64 + 1):
            occupancy[word] = occupancy[word] | span_mask(span, word) if is_taken else 0
        span = span.next


cdef void join_if_apart(uint64_t* scratch, Life* kept, Life* other) noexcept nogil:
    if kept == other:
        return
    mark_spans(scratch, other, True)
    are_apart = is_free_for(scratch, kept)
    mark_spans(scratch, other, False)
    if not are_apart:
        return
    last = other.spans
    while last.next != NULL:
        last = last.next
    last.next, kept.spans = kept.spans, other.spans
    kept.weight += other.weight
    kept.length += other.length
    other.joined_to = kept


cdef void join_moved_values(Allocator* a) noexcept nogil:
    """The last moves go first, since those that close a loop are among them."""
    scratch = <uint64_t*>take_zeroed(a.space, a.words * sizeof(uint64_t))
    for number in range(<int>a.function.blocks.count - 1, -1, -1):
        instruction = a.function.blocks.items[number].first
        while instruction != NULL:
            if instruction.operation == LOW_MOVE and not instruction.inputs[0].is_constant:
                join_if_apart(scratch, life_of(instruction.result), life_of(instruction.inputs[0]))
            instruction = instruction.next


cdef uint64_t weight_of_calls_within(Allocator* a, Life* life) noexcept nogil:
    cdef uint64_t weight = 0
    span = life.spans
    while span != NULL:
        weight += a.calls_before[span.end] - a.calls_before[span.start]
        span = span.next
    return weight


cdef int choose_register(Allocator* a, Life* life) noexcept nogil:
    """The one that costs least in loads and stores, if any costs less than a slot."""
    cdef const int* offered = a.file.floats if life.is_float else a.file.integers
    cdef uint64_t cost, least = life.weight + 1, saving = 2 * weight_of_calls_within(a, life)
    cdef int best = NO_PLACE, liked = life.wanted
    partner = life.partner
    while partner != NULL and partner.joined_to != NULL:
        partner = partner.joined_to
    if partner != NULL and 0 <= partner.place < FIRST_SLOT:
        liked = partner.place
    while offered[0] != NO_PLACE:
        cost = saving
        if a.file.kept_by_calls >> offered[0] & 1:
            cost = 0 if a.result.used_registers >> offered[0] & 1 else 2 * PLAIN_WEIGHT
        if cost < least or (cost == least and offered[0] == liked):
            if is_free_for(a.result.occupancy[offered[0]], life):
                best, least = offered[0], cost
        offered += 1
    return best


cdef void give_place(Allocator* a, Life* life) noexcept nogil:
    cdef uint64_t* occupancy
    cdef uint32_t slot = a.slots.count - min(a.slots.count, <uint32_t>SLOTS_TRIED)
    life.place = choose_register(a, life)
    if life.place != NO_PLACE:
        if a.result.occupancy[life.place] == NULL:
            a.result.occupancy[life.place] = <uint64_t*>take_zeroed(a.space, a.words * sizeof(uint64_t))
        a.result.used_registers |= 1ULL << life.place
        occupancy = a.result.occupancy[life.place]
    else:
        while slot < a.slots.count and not is_free_for(<uint64_t*>a.slots.items[slot], life):
            slot += 1
        if slot == a.slots.count:
            append_to(a.space, &a.slots, take_zeroed(a.space, a.words * sizeof(uint64_t)))
        life.place, occupancy = FIRST_SLOT + slot, <uint64_t*>a.slots.items[slot]
    mark_spans(occupancy, life, True)


cdef int by_priority(const void* one, const void* other) noexcept nogil:
    cdef double first = (<Life**>one)[0].priority, second = (<Life**>other)[0].priority
    return (first < second) - (first > second)


cdef uint64_t place_passed_values(LowFunction* f, uint32_t first_slot) noexcept nogil:
    cdef uint64_t registers = 0
    for state in (<LowState**>f.states.items)[:f.states.count]:
        state.places = <uint32_t*>take_zeroed(f.space, state.values.count * sizeof(uint32_t))
        for index in range(state.values.count):
            place = place_of(state.values.items[index])
            state.places[index] = place if place < FIRST_SLOT else place + first_slot
            registers |= 1ULL << place if 0 <= place < FIRST_SLOT else 0
    return registers


cdef void withhold(Allocator* a, int register) noexcept nogil:
    a.result.occupancy[register] = <uint64_t*>memset(take_zeroed(a.space, a.words * 8), 0xFF, a.words * 8)


cdef void allocate_places(LowFunction* f, RegisterFile* file, Allocation* result) noexcept nogil:
    cdef Allocator a
    cdef PointerList lives = PointerList(NULL, 0, 0)
    memset(&a, 0, sizeof(a))
    a.function, a.space, a.file, a.result = f, f.space, file, result
    a.words = f.instruction_count * 2 // 64 + 1
    a.notes = <BlockNote*>take_zeroed(f.space, f.blocks.count * sizeof(BlockNote))
    a.calls_before = <uint64_t*>take_zeroed(f.space, f.instruction_count * 2 * sizeof(uint64_t))
    if f.keeps_frame_pointer:
        withhold(&a, file.frame_pointer)
    if f.snippets != NULL:
        for register in f.snippets.registers.integers:
            withhold(&a, register)
        for register in f.snippets.registers.floats:
            withhold(&a, FIRST_FLOAT_REGISTER + register)
    find_occurrences(&a)
    for value in f.values.items[:f.values.count]:
        if value.note != NULL:
            append_to(f.space, &lives, value.note)
            find_spans(&a, <Life*>value.note)
    join_moved_values(&a)
    for life in (<Life**>lives.items)[:lives.count]:
        life.priority = <double>life.weight / sqrt(life.length + BRIEF)
    qsort(lives.items, lives.count, sizeof(Life*), by_priority)
    for life in (<Life**>lives.items)[:lives.count]:
        if life.joined_to == NULL:
            give_place(&a, life)
    result.slot_count = a.slots.count
