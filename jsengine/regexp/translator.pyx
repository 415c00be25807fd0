"""Writes each instruction once, in the order of the program's list, to do what the matcher does with it.

The stack is the matcher's, with addresses of code as choices, and a bottom entry that leads to the next start. Every
cycle polls: at a loop's choice or count, on backtracking, or between two starts. Surrogate pairs in sets,
backreferences and a few other rare things are left to the matcher, an instruction at a time.
"""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint8_t
from libc.string cimport memchr, memset

from jsengine.backend.executable cimport Executable
from jsengine.backend.patcher cimport embed_label_address, label_is_wanted, reserve_labels
from jsengine.base.arena cimport Arena, arena_allocate, arena_free, arena_init
from jsengine.base.limits cimport poll
from jsengine.base.platform cimport trailing_zeros64
from jsengine.regexp.assembler cimport (
    Assembler, NO_LABEL, UNIT_BEHIND, branch_inside_pair, branch_on_guard, branch_on_member, classes_of_members,
    close_assembler, finish_assembly, matcher_detour, new_pattern_label, open_assembler, put_branch, put_entry,
    put_label, put_matcher_call, put_poll, put_push, put_register_push, put_stencil, use_class_table, use_table,
)
from jsengine.regexp.flags cimport REGEXP_EITHER_UNICODE
from jsengine.regexp.flow cimport Arrival, leads_back, trace_arrivals
from jsengine.regexp.guard cimport (
    GUARD_CLASSES, GUARD_END, GUARD_NARROW_CLASSES, UnitGuard, guard_has, guard_is_only_unit, guard_wide_bits,
    guards_overlap,
)
from jsengine.regexp.program cimport (
    ANCHOR_INPUT, MATCH_BACKREFERENCE, MATCH_BACKREFERENCE_BEHIND, MATCH_CHOICE, MATCH_CLEAR, MATCH_COUNT, MATCH_FAIL,
    MATCH_GREEDY, MATCH_INCREMENT, MATCH_INPUT_END, MATCH_INPUT_START, MATCH_LAZY, MATCH_LENGTHEN, MATCH_LINE_END,
    MATCH_LINE_START, MATCH_LITERAL, MATCH_LOOK, MATCH_LOOK_ACCEPT, MATCH_LOOK_REJECT, MATCH_MARK, MATCH_PEEK,
    MATCH_POSSESSIVE, MATCH_PROGRESS, MATCH_SAVE, MATCH_SET, MATCH_SET_BEHIND, MATCH_SHORTEN, MATCH_SUCCEED,
    MATCH_SWITCH, MATCH_UNIT, MATCH_WORD_BOUNDARY, MATCH_ZERO, MatchInstruction, MatchOperation, RegExpProgram,
    SwitchTable, UNSET_REGISTER, UnitSet,
)
from jsengine.regexp.scans cimport put_scan, put_start_search, units_within_line
from jsengine.regexp.stencils_gen cimport (
    PATTERN_HOLE_ADDRESS_FAR, PUT_ADVANCE, PUT_BACKTRACK, PUT_BOUND_AHEAD, PUT_BOUND_AT_LIMIT, PUT_CLASSIFY,
    PUT_IF_AT_BOUNDARY, PUT_IF_AT_END, PUT_IF_AT_LIMIT, PUT_IF_AT_REGISTER, PUT_IF_AT_START, PUT_IF_BELOW_BOUND,
    PUT_IF_FEWER_LEFT, PUT_IF_REGISTER_BELOW, PUT_INCREMENT, PUT_JUMP, PUT_KEEP_POPPED, PUT_LIMIT_AHEAD,
    PUT_LIMIT_AT_BOUND, PUT_LIMIT_AT_END, PUT_LIMIT_AT_STARTS_END, PUT_LOAD, PUT_LOAD_8_AHEAD, PUT_MARK, PUT_MARK_AHEAD,
    PUT_MOVE_TO_REGISTER, PUT_NOTE_HEIGHT, PUT_POP_TO_HEIGHT, PUT_PUSH, PUT_PUSH_WITH_BOUND, PUT_RETURN,
    PUT_SET_REGISTER, PUT_STEP, PUT_STEP_BACK, PUT_SWITCH, PUT_UNLESS_ABOVE_BOUND, PUT_UNLESS_AT_BOUNDARY,
    PUT_UNLESS_AT_END, PUT_UNLESS_AT_LIMIT, PUT_UNLESS_AT_START, PUT_UNLESS_BELOW_BOUND, PUT_UNLESS_REGISTER_BELOW,
    PUT_UNLESS_UNIT_IS, PUT_UNSET_GROUP,
)
from jsengine.regexp.tree cimport PATTERN_UNBOUNDED

cdef enum:
    MAX_UNROLLED_COUNT = 8
    # Looking further among a choice's alternatives would take quadratic time.
    MAX_RIVAL_DISTANCE = 256
    WORD_BYTES = 4

cdef struct Translator:
    Assembler assembler
    RegExpProgram* program
    Arrival* arrivals
    uint8_t* is_written
    int first_label  # that of instruction zero
    int backtrack
    int next_start
    # Where the instruction being written goes if it fails. That is the next start for as long as nothing can have been
    # pushed.
    int failure
    # Where the code goes on once that instruction is written; NULL if it has jumped.
    MatchInstruction* successor


cdef inline int label_of(Translator* translator, MatchInstruction* instruction) noexcept nogil:
    return translator.first_label + instruction.number


cdef inline UnitGuard* possible_at(Translator* translator, MatchInstruction* instruction) noexcept nogil:
    return &translator.arrivals[instruction.number].possible


cdef inline uint32_t place_of_register(int32_t register) noexcept nogil:
    return register * sizeof(int32_t)


cdef inline bint needs_pairs(Translator* translator, MatchInstruction* instruction) noexcept nogil:
    return translator.assembler.is_wide and instruction.members.reads_pairs


cdef int push_choice(Translator* translator, int stencil, int resume) except -1 nogil:
    translator.failure = translator.backtrack
    return put_push(&translator.assembler, stencil, resume)


cdef int push_register(Translator* translator, int32_t register) except -1 nogil:
    translator.failure = translator.backtrack
    return put_register_push(&translator.assembler, register)


cdef int advance(Assembler* code, int32_t count) except -1 nogil:
    return put_stencil(code, PUT_STEP if count == 1 else PUT_ADVANCE, count) if count else 0


# A *run* is a chain of instructions of fixed width. It checks the length once, and leaves the position at its start.

cdef int32_t width_in_run(Translator* translator, MatchInstruction* instruction) noexcept nogil:
    """-1 if the instruction cannot be part of one."""
    cdef MatchOperation operation = instruction.operation
    if operation == MATCH_MARK:
        return 0
    if operation == MATCH_LITERAL:
        return instruction.operand
    if operation == MATCH_UNIT or (operation == MATCH_SET and not needs_pairs(translator, instruction)):
        return 1
    if operation == MATCH_POSSESSIVE and not needs_pairs(translator, instruction):
        if instruction.minimum == instruction.maximum <= MAX_UNROLLED_COUNT:
            return instruction.minimum
    return -1


cdef inline bint can_join_run(Translator* translator, MatchInstruction* instruction) noexcept nogil:
    return translator.arrivals[instruction.number].edge_count == 1 and width_in_run(translator, instruction) >= 0


cdef int test_literal(
    Assembler* code, const uint16_t* units, int32_t count, int32_t offset, int failure
) except -1 nogil:
    cdef int32_t taken, index
    cdef uint32_t expected
    while count:
        taken = min(count, <int32_t>WORD_BYTES >> code.is_wide)
        taken -= taken == 3
        expected = 0
        for index in range(taken):
            if units[index] >= GUARD_NARROW_CLASSES and not code.is_wide:
                return put_branch(code, PUT_JUMP, failure)
            expected |= <uint32_t>units[index] << (8 * index << code.is_wide)
        put_stencil(code, PUT_LOAD_8_AHEAD + trailing_zeros64(taken << code.is_wide), offset << code.is_wide)
        put_branch(code, PUT_UNLESS_UNIT_IS, failure, expected)
        units += taken
        offset += taken
        count -= taken
    return 0


cdef int test_in_run(
    Translator* translator, MatchInstruction* instruction, UnitGuard* possible, int32_t offset, int failure
) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef uint16_t unit = instruction.operand
    cdef int32_t index
    if instruction.operation == MATCH_MARK:
        return put_stencil(code, PUT_MARK_AHEAD if offset else PUT_MARK, place_of_register(instruction.operand), offset)
    if instruction.operation == MATCH_LITERAL:
        return test_literal(code, <uint16_t*>instruction.data, instruction.operand, offset, failure)
    if instruction.operation == MATCH_UNIT:
        if offset == 0 and guard_is_only_unit(possible, unit):
            return 0
        return test_literal(code, &unit, 1, offset, failure)
    for index in range(offset, offset + width_in_run(translator, instruction)):
        branch_on_member(code, instruction.members, NULL if index else possible, index, False, failure, NO_LABEL)
    return 0


cdef int32_t test_run(Translator* translator, MatchInstruction* instruction, int failure) except -1 nogil:
    """Gives the width of the run that starts with the instruction."""
    cdef UnitGuard* possible = possible_at(translator, instruction)
    cdef MatchInstruction* end = instruction.next
    cdef int32_t width = width_in_run(translator, instruction)
    cdef int32_t offset = 0
    while can_join_run(translator, end):
        width += width_in_run(translator, end)
        end = end.next
    if width > 1:
        put_branch(&translator.assembler, PUT_IF_FEWER_LEFT, failure, width)
    elif width == 1 and guard_has(possible, GUARD_END):
        put_branch(&translator.assembler, PUT_IF_AT_END, failure)
    while instruction != end:
        poll(translator.program.arena.limits, 1)
        test_in_run(translator, instruction, possible, offset, failure)
        offset += width_in_run(translator, instruction)
        translator.is_written[instruction.number] = True
        instruction = instruction.next
    translator.successor = end
    return width


cdef int pair_detour(Translator* translator, MatchInstruction* instruction, int success) except -2 nogil:
    """Where the matcher takes over the instruction on meeting a surrogate; NO_LABEL if it need not."""
    if not needs_pairs(translator, instruction):
        return NO_LABEL
    return matcher_detour(&translator.assembler, instruction, -1, success, translator.failure)


cdef int take_member(Translator* translator, MatchInstruction* instruction, int failure, int pairs) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef UnitGuard* possible = possible_at(translator, instruction)
    if guard_has(possible, GUARD_END):
        put_branch(code, PUT_IF_AT_END, failure)
    branch_on_member(code, instruction.members, possible, 0, False, failure, pairs)
    return put_stencil(code, PUT_STEP)


cdef int write_character_test(Translator* translator, MatchInstruction* instruction) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef int done = new_pattern_label(code)
    cdef int pairs = pair_detour(translator, instruction, done)
    if instruction.operation == MATCH_SET:
        take_member(translator, instruction, translator.failure, pairs)
    elif instruction.operation == MATCH_SET_BEHIND:
        put_branch(code, PUT_IF_AT_START, translator.failure)
        branch_on_member(code, instruction.members, NULL, UNIT_BEHIND, False, translator.failure, pairs)
        put_stencil(code, PUT_STEP_BACK)
    else:
        put_branch(code, PUT_IF_AT_END, translator.failure if instruction.operand else done)
        branch_on_member(code, instruction.members, NULL, 0, not instruction.operand, translator.failure, pairs)
    put_label(code, done)
    return 0


cdef int set_limit(Assembler* code, int32_t maximum, int32_t taken) except -1 nogil:
    return put_stencil(code, PUT_LIMIT_AT_END if maximum == PATTERN_UNBOUNDED else PUT_LIMIT_AHEAD, maximum - taken)


cdef int write_character_loop(Translator* translator, MatchInstruction* loop) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef bint is_lazy = loop.operation == MATCH_LAZY
    cdef bint has_pairs = needs_pairs(translator, loop)
    if is_lazy and has_pairs and loop.maximum != PATTERN_UNBOUNDED:
        return put_matcher_call(code, loop, translator.failure)
    cdef int32_t most = loop.minimum if is_lazy else loop.maximum
    cdef int32_t taken = loop.minimum == 1
    cdef int done = new_pattern_label(code), scanned = new_pattern_label(code)
    cdef int pairs = NO_LABEL
    if taken:
        take_member(translator, loop, translator.failure, pair_detour(translator, loop, done))
    # A set with all wide characters has both halves of each, so pairs matter only to a count.
    if has_pairs and not (loop.members.has_all_wide and loop.minimum <= 1 and most == PATTERN_UNBOUNDED):
        pairs = matcher_detour(code, loop, loop.minimum, done, translator.failure)
    if loop.operation == MATCH_GREEDY or loop.minimum > 1 or pairs != NO_LABEL:
        put_stencil(code, PUT_BOUND_AHEAD, loop.minimum - taken)
    if loop.minimum == 0 and most == 1:
        take_member(translator, loop, scanned, pairs)
    elif most > taken:
        set_limit(code, most, taken)
        put_scan(code, loop.members, pairs)
    put_label(code, scanned)
    if loop.minimum > 1:
        put_branch(code, PUT_IF_BELOW_BOUND, translator.failure)
    if is_lazy:
        set_limit(code, loop.maximum, loop.minimum)
        put_stencil(code, PUT_BOUND_AT_LIMIT)
    put_label(code, done)
    return 0


cdef int write_shorten(Translator* translator, MatchInstruction* instruction) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef int shorter = new_pattern_label(code), test = new_pattern_label(code), done = new_pattern_label(code)
    # A chain of these loops can cross the whole subject again and again without failing.
    put_poll(code)
    put_branch(code, PUT_JUMP, test)
    put_label(code, shorter)
    put_branch(code, PUT_UNLESS_ABOVE_BOUND, translator.failure)
    put_stencil(code, PUT_STEP_BACK)
    put_label(code, test)
    branch_on_guard(code, instruction.guard, NULL, False, shorter)
    if needs_pairs(translator, instruction):
        branch_inside_pair(code, shorter)
    put_branch(code, PUT_UNLESS_ABOVE_BOUND, done)
    push_choice(translator, PUT_PUSH_WITH_BOUND, shorter)
    put_label(code, done)
    return 0


cdef int write_lengthen(Translator* translator, MatchInstruction* instruction) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef int longer = new_pattern_label(code), scan = new_pattern_label(code)
    put_branch(code, PUT_JUMP, scan)
    put_label(code, longer)
    put_branch(code, PUT_UNLESS_BELOW_BOUND, translator.failure)
    branch_on_member(
        code, instruction.members, NULL, 0, False, translator.failure, pair_detour(translator, instruction, scan)
    )
    put_stencil(code, PUT_STEP)
    put_label(code, scan)
    # The members before which the rest of the pattern cannot start. As it lists no wide ones, no detour refers to it.
    cdef UnitSet passed
    cdef uint32_t unit
    memset(&passed, 0, sizeof(UnitSet))
    for unit in range(GUARD_NARROW_CLASSES):
        passed.has_narrow[unit] = instruction.members.has_narrow[unit] and not guard_has(instruction.guard, unit)
    passed.has_all_wide = instruction.members.has_all_wide and not guard_wide_bits(instruction.guard)
    put_stencil(code, PUT_LIMIT_AT_BOUND)
    put_scan(code, &passed, NO_LABEL)
    branch_on_guard(code, instruction.guard, NULL, False, longer)
    return push_choice(translator, PUT_PUSH_WITH_BOUND, longer)


cdef inline bint is_loop_choice(MatchInstruction* choice) noexcept nogil:
    return leads_back(choice, choice.next) or leads_back(choice, choice.other)


cdef MatchInstruction* first_rival(MatchInstruction* choice) noexcept nogil:
    """Passes over the further alternatives that cannot start with anything that the preferred one can."""
    cdef MatchInstruction* rival = choice.other
    for _ in range(0 if leads_back(choice, rival) else MAX_RIVAL_DISTANCE):
        if rival.operation != MATCH_CHOICE or is_loop_choice(rival) or guards_overlap(choice.guard, rival.guard):
            break
        rival = rival.other
    return rival


cdef int write_choice(Translator* translator, MatchInstruction* choice) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef UnitGuard* possible = possible_at(translator, choice)
    cdef bint is_contested = guards_overlap(choice.guard, choice.other_guard)
    if is_loop_choice(choice):
        put_poll(code)
    if leads_back(choice, choice.next) and not is_contested:
        translator.successor = choice.other
        return branch_on_guard(code, choice.guard, possible, True, label_of(translator, choice.next))
    branch_on_guard(code, choice.guard, possible, False, label_of(translator, choice.other))
    if not is_contested:
        return 0
    cdef int rival = label_of(translator, first_rival(choice))
    cdef int pushed = new_pattern_label(code)
    cdef int32_t width = 0
    # Most alternatives fail within their first run, and then nothing needs pushing.
    if not leads_back(choice, choice.next) and can_join_run(translator, choice.next):
        width = test_run(translator, choice.next, rival)
    branch_on_guard(code, choice.other_guard, choice.guard, False, pushed)
    push_choice(translator, PUT_PUSH, rival)
    put_label(code, pushed)
    return advance(code, width)


cdef int write_switch(Translator* translator, SwitchTable* table) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef int addresses = new_pattern_label(code)
    cdef uint32_t index, last = 0
    for index in range(GUARD_CLASSES):
        last = max(last, <uint32_t>table.target_of_class[index])
    put_branch(code, PUT_IF_AT_END, label_of(translator, table.targets[table.target_of_class[<int>GUARD_END]]))
    put_stencil(code, PUT_LOAD)
    put_stencil(code, PUT_CLASSIFY)
    use_table(code, table.target_of_class, GUARD_END)
    code.patcher.holes[<int>PATTERN_HOLE_ADDRESS_FAR] = addresses
    put_stencil(code, PUT_SWITCH)
    put_label(code, addresses)
    for index in range(last + 1):
        # No class may lead to a target, which is then not counted as one.
        if memchr(table.target_of_class, index, GUARD_CLASSES) == NULL:
            embed_label_address(&code.patcher, translator.backtrack)
        else:
            embed_label_address(&code.patcher, label_of(translator, table.targets[index]))
    return 0


cdef int write_assignment(Translator* translator, MatchInstruction* instruction) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef int32_t register
    cdef int unset
    if instruction.operation == MATCH_CLEAR:
        for register in range(instruction.minimum, instruction.maximum):
            unset = new_pattern_label(code)
            put_branch(code, PUT_IF_REGISTER_BELOW, unset, place_of_register(register), 0)
            push_register(translator, register)
            put_stencil(code, PUT_SET_REGISTER, place_of_register(register), <uint32_t>UNSET_REGISTER)
            put_label(code, unset)
        return 0
    push_register(translator, instruction.operand)
    if instruction.operation == MATCH_ZERO:
        return put_stencil(code, PUT_SET_REGISTER, place_of_register(instruction.operand), 0)
    cdef int stencil = PUT_MARK if instruction.operation == MATCH_SAVE else PUT_INCREMENT
    return put_stencil(code, stencil, place_of_register(instruction.operand))


cdef int write_count(Translator* translator, MatchInstruction* counter) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef uint32_t count = place_of_register(counter.operand)
    if counter.minimum:
        put_poll(code)
        put_branch(code, PUT_IF_REGISTER_BELOW, label_of(translator, counter.next), count, counter.minimum)
    translator.successor = <MatchInstruction*>counter.data
    if counter.minimum < counter.maximum:
        put_branch(code, PUT_UNLESS_REGISTER_BELOW, label_of(translator, translator.successor), count, counter.maximum)
        translator.successor = counter.other
    return 0


cdef int write_progress(Translator* translator, MatchInstruction* instruction) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef int done = new_pattern_label(code)
    if instruction.minimum:
        put_branch(code, PUT_IF_REGISTER_BELOW, done, place_of_register(instruction.operand + 1), instruction.minimum)
    put_branch(code, PUT_IF_AT_REGISTER, translator.failure, place_of_register(instruction.operand))
    put_label(code, done)
    return 0


cdef MatchInstruction* straight_end(MatchInstruction* instruction) noexcept nogil:
    """The first instruction from here on that may push or branch."""
    while instruction.operation in (
        MATCH_UNIT, MATCH_LITERAL, MATCH_SET, MATCH_SET_BEHIND, MATCH_PEEK, MATCH_POSSESSIVE, MATCH_MARK,
        MATCH_INPUT_START, MATCH_INPUT_END, MATCH_LINE_START, MATCH_LINE_END, MATCH_WORD_BOUNDARY,
    ):
        instruction = instruction.next
    return instruction


cdef int write_straight_look(Translator* translator, MatchInstruction* look, MatchInstruction* end) except -1 nogil:
    """With a body that needs no stack, the register for its height can keep the position."""
    cdef Assembler* code = &translator.assembler
    cdef int failure = translator.failure
    if end.operation == MATCH_LOOK_REJECT:
        translator.failure = new_pattern_label(code)
    put_stencil(code, PUT_MARK, place_of_register(look.operand))
    while translator.successor != end:
        write_instruction(translator, translator.successor)
    translator.is_written[end.number] = True
    translator.successor = end.next
    if end.operation == MATCH_LOOK_REJECT:
        put_branch(code, PUT_JUMP, failure)
        put_label(code, translator.failure)
        translator.failure = failure
    return put_stencil(code, PUT_MOVE_TO_REGISTER, place_of_register(look.operand))


cdef int write_look(Translator* translator, MatchInstruction* look) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef MatchInstruction* end = straight_end(look.next)
    cdef int other = translator.failure if look.other.operation == MATCH_FAIL else label_of(translator, look.other)
    branch_on_guard(code, look.guard, possible_at(translator, look), False, other)
    put_poll(code)
    if end.operation in (MATCH_LOOK_ACCEPT, MATCH_LOOK_REJECT):
        return write_straight_look(translator, look, end)
    put_stencil(code, PUT_NOTE_HEIGHT, place_of_register(look.operand))
    return push_choice(translator, PUT_PUSH, other)


cdef int write_look_end(Translator* translator, MatchInstruction* end) except -1 nogil:
    if end.minimum:
        put_matcher_call(&translator.assembler, end, translator.failure)
    else:
        put_stencil(&translator.assembler, PUT_POP_TO_HEIGHT, place_of_register(end.operand))
    if end.operation == MATCH_LOOK_REJECT:
        translator.successor = NULL
        put_branch(&translator.assembler, PUT_JUMP, translator.failure)
    return 0


cdef int write_line_edge(Translator* translator, bint is_start) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef int done = new_pattern_label(code)
    put_branch(code, PUT_IF_AT_START if is_start else PUT_IF_AT_END, done)
    cdef int32_t offset = UNIT_BEHIND if is_start else 0
    branch_on_member(code, units_within_line(), NULL, offset, True, translator.failure, NO_LABEL)
    put_label(code, done)
    return 0


cdef int write_word_boundary(Translator* translator, MatchInstruction* instruction) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef UnitGuard classes
    if code.is_wide and instruction.members.wide.count:
        return put_matcher_call(code, instruction, translator.failure)
    classes_of_members(instruction.members, False, &classes)
    use_class_table(code, &classes)
    return put_branch(code, PUT_UNLESS_AT_BOUNDARY if instruction.operand else PUT_IF_AT_BOUNDARY, translator.failure)


cdef int write_instruction(Translator* translator, MatchInstruction* instruction) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef MatchOperation operation = instruction.operation
    poll(translator.program.arena.limits, 1)
    translator.is_written[instruction.number] = True
    translator.successor = instruction.next
    if width_in_run(translator, instruction) >= 0:
        advance(code, test_run(translator, instruction, translator.failure))
    elif operation in (MATCH_SET, MATCH_SET_BEHIND, MATCH_PEEK):
        write_character_test(translator, instruction)
    elif operation in (MATCH_POSSESSIVE, MATCH_GREEDY, MATCH_LAZY):
        write_character_loop(translator, instruction)
    elif operation == MATCH_SHORTEN:
        write_shorten(translator, instruction)
    elif operation == MATCH_LENGTHEN:
        write_lengthen(translator, instruction)
    elif operation == MATCH_CHOICE:
        write_choice(translator, instruction)
    elif operation == MATCH_SWITCH:
        write_switch(translator, <SwitchTable*>instruction.data)
    elif operation in (MATCH_SAVE, MATCH_ZERO, MATCH_INCREMENT, MATCH_CLEAR):
        write_assignment(translator, instruction)
    elif operation == MATCH_COUNT:
        write_count(translator, instruction)
    elif operation == MATCH_PROGRESS:
        write_progress(translator, instruction)
    elif operation == MATCH_LOOK:
        write_look(translator, instruction)
    elif operation in (MATCH_LOOK_ACCEPT, MATCH_LOOK_REJECT):
        write_look_end(translator, instruction)
    elif operation in (MATCH_BACKREFERENCE, MATCH_BACKREFERENCE_BEHIND):
        put_poll(code)
        put_matcher_call(code, instruction, translator.failure)
    elif operation == MATCH_INPUT_START:
        put_branch(code, PUT_UNLESS_AT_START, translator.failure)
    elif operation == MATCH_INPUT_END:
        put_branch(code, PUT_UNLESS_AT_END, translator.failure)
    elif operation in (MATCH_LINE_START, MATCH_LINE_END):
        write_line_edge(translator, operation == MATCH_LINE_START)
    elif operation == MATCH_WORD_BOUNDARY:
        write_word_boundary(translator, instruction)
    elif operation == MATCH_SUCCEED:
        put_stencil(code, PUT_MARK, place_of_register(1))
        put_stencil(code, PUT_RETURN, True)
    else:
        put_branch(code, PUT_JUMP, translator.failure)
    return 0


cdef int jump_to_successor(Translator* translator) except -1 nogil:
    if translator.successor != NULL:
        put_branch(&translator.assembler, PUT_JUMP, label_of(translator, translator.successor))
    return 0


cdef int write_attempt(Translator* translator) except -1 nogil:
    cdef MatchInstruction* instruction = translator.program.topmost
    cdef bint is_loop_body
    cdef int label
    translator.successor = translator.program.entry
    translator.failure = translator.next_start
    while instruction != NULL:
        label = label_of(translator, instruction)
        is_loop_body = translator.arrivals[instruction.number].is_loop_body
        if not translator.is_written[instruction.number] and (
            instruction == translator.successor or is_loop_body or label_is_wanted(&translator.assembler.patcher, label)
        ):
            if instruction != translator.successor:
                jump_to_successor(translator)
            if is_loop_body:
                translator.failure = translator.backtrack
            put_label(&translator.assembler, label)
            write_instruction(translator, instruction)
        instruction = instruction.below
    return jump_to_successor(translator)


cdef int write_next_start(Translator* translator, int one_further, int search, int no_match) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef UnitSet* leading_loop = translator.program.filter.leading_loop
    put_stencil(code, PUT_MOVE_TO_REGISTER, place_of_register(0))
    if leading_loop != NULL:
        put_stencil(code, PUT_LIMIT_AT_STARTS_END)
        put_branch(code, PUT_IF_AT_LIMIT, no_match)
        put_stencil(code, PUT_LIMIT_AT_END)
        put_scan(code, leading_loop, one_further if code.is_wide and leading_loop.reads_pairs else NO_LABEL)
    put_label(code, one_further)
    put_stencil(code, PUT_STEP)
    put_poll(code)
    put_stencil(code, PUT_LIMIT_AT_STARTS_END)
    return put_branch(code, PUT_UNLESS_AT_LIMIT, search)


cdef int write_search(Translator* translator) except -1 nogil:
    cdef Assembler* code = &translator.assembler
    cdef RegExpProgram* program = translator.program
    cdef bint is_anchored = program.filter.anchor == ANCHOR_INPUT
    cdef int search = new_pattern_label(code), attempt = new_pattern_label(code), emptied = new_pattern_label(code)
    cdef int one_further = new_pattern_label(code), no_match = new_pattern_label(code)
    cdef uint32_t group
    translator.backtrack = new_pattern_label(code)
    translator.next_start = new_pattern_label(code)
    translator.first_label = reserve_labels(&code.patcher, program.topmost.number + 1)
    put_entry(code)
    put_push(code, PUT_PUSH, emptied)
    for group in range(1, program.group_count):
        put_stencil(code, PUT_UNSET_GROUP, place_of_register(2 * group))
    if not is_anchored:
        put_stencil(code, PUT_LIMIT_AT_STARTS_END)
        put_branch(code, PUT_IF_AT_LIMIT, attempt)
        put_label(code, search)
        put_start_search(code, &program.filter, no_match)
        if code.is_wide and program.flags & REGEXP_EITHER_UNICODE:
            branch_inside_pair(code, one_further)
    put_label(code, attempt)
    put_stencil(code, PUT_MARK, place_of_register(0))
    write_attempt(translator)

    put_label(code, translator.backtrack)
    put_poll(code)
    put_stencil(code, PUT_BACKTRACK)
    put_label(code, emptied)
    put_stencil(code, PUT_KEEP_POPPED)
    put_label(code, translator.next_start)
    if not is_anchored:
        write_next_start(translator, one_further, search, no_match)
    put_label(code, no_match)
    return put_stencil(code, PUT_RETURN, False)


cdef int translate_pattern(RegExpProgram* program, bint is_wide, Executable* executable) except -1 nogil:
    cdef Translator translator
    cdef Arena arena
    cdef size_t count = program.topmost.number + 1
    arena_init(&arena, program.arena.limits)
    open_assembler(&translator.assembler, program, is_wide)
    try:
        translator.program = program
        translator.arrivals = <Arrival*>arena_allocate(&arena, count * sizeof(Arrival))
        translator.is_written = <uint8_t*>arena_allocate(&arena, count)
        trace_arrivals(program, translator.arrivals)
        write_search(&translator)
        return finish_assembly(&translator.assembler, executable)
    finally:
        close_assembler(&translator.assembler)
        arena_free(&arena)
