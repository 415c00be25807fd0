"""A backtracking matcher with an explicit stack, specialized for each width of subject.

The stack holds choices to resume and register values to restore. When an attempt has failed all of the latter have
been applied, so registers need resetting only once for each search.
"""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint8_t
from libc.string cimport memchr

from jsengine.base.limits cimport Limits, poll
from jsengine.base.platform cimport likely, unlikely
from jsengine.base.text cimport (
    Text, combine_surrogates, is_lead_surrogate, is_trail_surrogate, text_at, text_code_point_at, text_equals,
)
from jsengine.base.text_search cimport UNITS_PER_POLL
from jsengine.base.unicode cimport is_line_terminator
from jsengine.base.unicode_data cimport CodePointList, code_points_contain
from jsengine.regexp.code_points cimport case_equivalents
from jsengine.regexp.flags cimport REGEXP_EITHER_UNICODE, REGEXP_IGNORE_CASE
from jsengine.regexp.guard cimport GUARD_END, GUARD_NARROW_CLASSES, guard_class, guard_has
from jsengine.regexp.program cimport (
    ANCHOR_LINE, MATCH_BACKREFERENCE, MATCH_BACKREFERENCE_BEHIND, MATCH_CHOICE, MATCH_CLEAR, MATCH_COUNT, MATCH_GREEDY,
    MATCH_INCREMENT, MATCH_INPUT_END, MATCH_INPUT_START, MATCH_LAZY, MATCH_LENGTHEN, MATCH_LINE_END, MATCH_LINE_START,
    MATCH_LITERAL, MATCH_LOOK, MATCH_LOOK_ACCEPT, MATCH_LOOK_REJECT, MATCH_MARK, MATCH_PEEK, MATCH_POSSESSIVE,
    MATCH_PROGRESS, MATCH_SAVE, MATCH_SET, MATCH_SET_BEHIND, MATCH_SHORTEN, MATCH_SUCCEED, MATCH_SWITCH, MATCH_UNIT,
    MATCH_WORD_BOUNDARY, MATCH_ZERO, MatchInstruction, MatchOperation, RegExpProgram, StartFilter, SwitchTable,
    UNSET_REGISTER, UnitSet,
)
from jsengine.regexp.state cimport MatchState, StackEntry, grow_match_stack

ctypedef fused Unit:
    uint8_t
    uint16_t

cdef enum:
    NO_POSITION = -1
    # Below this length a loop beats a call to memchr.
    MIN_MEMCHR_LENGTH = 12


cdef inline StackEntry* push(
    MatchState* state, StackEntry* top, MatchInstruction* resume, int32_t position, int32_t extra
) except NULL nogil:
    if unlikely(top == state.end):
        top = grow_match_stack(state)
    top[0] = StackEntry(resume, position, extra)
    return top + 1


cdef inline StackEntry* assign(
    MatchState* state, StackEntry* top, int32_t* registers, int32_t register, int32_t value
) except NULL nogil:
    top = push(state, top, NULL, registers[register], register)
    registers[register] = value
    return top


cdef inline bint is_inside_pair(const Unit* subject, ssize_t length, ssize_t position) noexcept nogil:
    if Unit is uint8_t:
        return False
    else:
        return (
            0 < position < length and is_trail_surrogate(subject[position]) and is_lead_surrogate(subject[position - 1])
        )


cdef inline uint32_t class_at(const Unit* subject, ssize_t length, ssize_t position) noexcept nogil:
    return guard_class(subject[position]) if position < length else <uint32_t>GUARD_END


cdef inline bint has_member(UnitSet* members, uint32_t character) noexcept nogil:
    if likely(character < GUARD_NARROW_CLASSES):
        return members.has_narrow[character]
    if members.has_all_wide:
        return True
    if members.unit_bits != NULL and character <= 0xFFFF:
        return members.unit_bits[character // 64] >> character % 64 & 1
    return members.wide.count and code_points_contain(members.wide, character)


cdef inline int member_length(UnitSet* members, const Unit* subject, ssize_t length, ssize_t position) noexcept nogil:
    """The number of units in the character at the position if it is a member, or zero."""
    if position >= length:
        return 0
    if Unit is uint16_t:
        if subject[position] >= 0xD800 and members.reads_pairs and is_inside_pair(subject, length, position + 1):
            return 2 * has_member(members, combine_surrogates(subject[position], subject[position + 1]))
    return has_member(members, subject[position])


cdef inline int member_length_behind(
    UnitSet* members, const Unit* subject, ssize_t length, ssize_t position
) noexcept nogil:
    cdef int count = 1 + (members.reads_pairs and is_inside_pair(subject, length, position - 1))
    return member_length(members, subject, position, position - count) if position else 0


cdef inline bint is_at_boundary(UnitSet* members, const Unit* subject, ssize_t length, ssize_t position) noexcept nogil:
    cdef bint is_after_member = position > 0 and has_member(members, subject[position - 1])
    return is_after_member != (position < length and has_member(members, subject[position]))


cdef inline ssize_t scan_units(UnitSet* members, const Unit* subject, ssize_t position, ssize_t end) noexcept nogil:
    """The end of the run of members, taking each unit by itself."""
    cdef const Unit* found
    if Unit is uint8_t:
        if members.outsider_count <= 1 and end - position >= MIN_MEMCHR_LENGTH:
            if members.outsider_count == 0:
                return end
            found = <const Unit*>memchr(subject + position, members.outsider, end - position)
            return end if found == NULL else found - subject
    while position < end and has_member(members, subject[position]):
        position += 1
    return position


cdef inline ssize_t scan_members(
    UnitSet* members, const Unit* subject, ssize_t length, ssize_t position, ssize_t most, ssize_t* count
) noexcept nogil:
    """The end of a run of at most `most` members."""
    cdef ssize_t end
    cdef int step
    if Unit is uint16_t:
        if members.reads_pairs:
            count[0] = 0
            while count[0] < most:
                step = member_length(members, subject, length, position)
                if step == 0:
                    break
                position += step
                count[0] += 1
            return position
    end = scan_units(members, subject, position, min(length, position + most))
    count[0] = end - position
    return end


cdef inline ssize_t skip_characters(
    UnitSet* members, const Unit* subject, ssize_t length, ssize_t position, ssize_t count
) noexcept nogil:
    """The position after `count` characters, or the end."""
    if Unit is uint16_t:
        if members.reads_pairs and count < length - position:
            while count and position < length:
                position += 1 + is_inside_pair(subject, length, position + 1)
                count -= 1
    return min(length, position + count)


cdef inline bint has_literal(const Unit* subject, const uint16_t* units, ssize_t count) noexcept nogil:
    cdef ssize_t index
    for index in range(count):
        if subject[index] != units[index]:
            return False
    return True


cdef bint equal_ignoring_case(Text left, Text right, int flags) noexcept nogil:
    cdef bint is_unicode = flags & REGEXP_EITHER_UNICODE
    cdef uint32_t index = 0
    cdef uint32_t one, other
    cdef CodePointList* equivalents
    while index < left.length:
        one = text_code_point_at(left, index) if is_unicode else text_at(left, index)
        other = text_code_point_at(right, index) if is_unicode else text_at(right, index)
        if one != other:
            # Equal lists are stored once.
            equivalents = case_equivalents(one, flags)
            if equivalents == NULL or equivalents != case_equivalents(other, flags):
                return False
        index += 1 + (one > 0xFFFF)
    return True


cdef ssize_t match_backreference(
    MatchInstruction* instruction, int32_t* registers, const Unit* subject, ssize_t length, ssize_t position
) noexcept nogil:
    """The position after the reference, or NO_POSITION."""
    cdef int flags = instruction.minimum
    cdef int32_t* group = registers + instruction.operand
    if group[0] == UNSET_REGISTER or group[1] == UNSET_REGISTER:
        return position
    cdef ssize_t count = group[1] - group[0]
    cdef ssize_t after = position + count if instruction.operation == MATCH_BACKREFERENCE else position - count
    if not 0 <= after <= length or (flags & REGEXP_EITHER_UNICODE and is_inside_pair(subject, length, after)):
        return NO_POSITION
    if count and not flags & REGEXP_IGNORE_CASE and subject[group[0]] != subject[min(position, after)]:
        return NO_POSITION
    cdef Text captured = Text(subject + group[0], count, Unit is uint16_t)
    cdef Text here = Text(subject + min(position, after), count, Unit is uint16_t)
    if text_equals(captured, here) or (flags & REGEXP_IGNORE_CASE and equal_ignoring_case(captured, here, flags)):
        return after
    return NO_POSITION


cdef inline StackEntry* drop_choices(StackEntry* bottom, StackEntry* top) noexcept nogil:
    """Keeps only the registers to restore, and returns the new top."""
    cdef StackEntry* entry = bottom
    while entry < top:
        if entry.resume == NULL:
            bottom[0] = entry[0]
            bottom += 1
        entry += 1
    return bottom


cdef inline bint attempt(
    MatchInstruction* instruction, int32_t* registers, MatchState* state, const Unit* subject, ssize_t length,
    ssize_t position,
) except -1 nogil:
    """Matches at one position. In the loop `continue` goes on to `instruction`, and falling through backtracks."""
    cdef Limits* limits = state.limits
    cdef StackEntry* top = state.base
    cdef StackEntry* entry
    cdef SwitchTable* table
    cdef MatchOperation operation
    cdef uint32_t unit_class
    cdef int32_t register
    cdef ssize_t count, end
    cdef ssize_t bound = 0  # how far the current loop over a set may shorten or lengthen
    while True:
        operation = instruction.operation
        if operation == MATCH_UNIT:
            if position < length and subject[position] == instruction.operand:
                position += 1
                instruction = instruction.next
                continue
        elif operation == MATCH_LITERAL:
            count = instruction.operand
            limits.countdown -= count // UNITS_PER_POLL
            if count <= length - position and has_literal(subject + position, <uint16_t*>instruction.data, count):
                position += count
                instruction = instruction.next
                continue
        elif operation == MATCH_SET:
            count = member_length(instruction.members, subject, length, position)
            if count:
                position += 1 if Unit is uint8_t else count
                instruction = instruction.next
                continue
        elif operation == MATCH_SET_BEHIND:
            count = member_length_behind(instruction.members, subject, length, position)
            if count:
                position -= count
                instruction = instruction.next
                continue
        elif operation == MATCH_PEEK:
            if (member_length(instruction.members, subject, length, position) != 0) == instruction.operand:
                instruction = instruction.next
                continue
        elif operation == MATCH_POSSESSIVE:
            position = scan_members(instruction.members, subject, length, position, instruction.maximum, &count)
            limits.countdown -= <size_t>count // UNITS_PER_POLL
            if count >= instruction.minimum:
                instruction = instruction.next
                continue
        elif operation == MATCH_GREEDY:
            end = scan_members(instruction.members, subject, length, position, instruction.maximum, &count)
            poll(limits, <size_t>count // UNITS_PER_POLL)
            if count >= instruction.minimum:
                bound = skip_characters(instruction.members, subject, length, position, instruction.minimum)
                position = end
                instruction = instruction.next
                continue
        elif operation == MATCH_SHORTEN:
            while position >= bound and (
                not guard_has(instruction.guard, class_at(subject, length, position))
                or (is_inside_pair(subject, length, position) and instruction.members.reads_pairs)
            ):
                position -= 1
            if position >= bound:
                if position > bound:
                    top = push(state, top, instruction, position - 1, bound)
                instruction = instruction.next
                continue
        elif operation == MATCH_LAZY:
            bound = skip_characters(instruction.members, subject, length, position, instruction.maximum)
            end = scan_members(instruction.members, subject, length, position, instruction.minimum, &count)
            limits.countdown -= <size_t>(count if bound == length else bound - position) // UNITS_PER_POLL
            if count == instruction.minimum:
                position = end
                instruction = instruction.next
                continue
        elif operation == MATCH_LENGTHEN:
            end = position
            while True:
                count = member_length(instruction.members, subject, bound, position)
                unit_class = class_at(subject, length, position)
                if count == 0 or guard_has(instruction.guard, unit_class):
                    break
                position += 1 if Unit is uint8_t else count
            limits.countdown -= <size_t>(position - end) // UNITS_PER_POLL
            if guard_has(instruction.guard, unit_class):
                if count:
                    top = push(state, top, instruction, position + count, bound)
                instruction = instruction.next
                continue
        elif operation == MATCH_CHOICE:
            poll(limits, state.path_work)
            unit_class = class_at(subject, length, position)
            if guard_has(instruction.guard, unit_class):
                if guard_has(instruction.other_guard, unit_class):
                    top = push(state, top, instruction.other, position, 0)
                instruction = instruction.next
                continue
            if guard_has(instruction.other_guard, unit_class):
                instruction = instruction.other
                continue
        elif operation == MATCH_SWITCH:
            table = <SwitchTable*>instruction.data
            instruction = table.targets[table.target_of_class[class_at(subject, length, position)]]
            continue
        elif operation == MATCH_MARK:
            registers[instruction.operand] = position
            instruction = instruction.next
            continue
        elif operation == MATCH_SAVE:
            top = assign(state, top, registers, instruction.operand, position)
            instruction = instruction.next
            continue
        elif operation == MATCH_ZERO:
            top = assign(state, top, registers, instruction.operand, 0)
            instruction = instruction.next
            continue
        elif operation == MATCH_INCREMENT:
            top = assign(state, top, registers, instruction.operand, registers[instruction.operand] + 1)
            instruction = instruction.next
            continue
        elif operation == MATCH_CLEAR:
            limits.countdown -= instruction.maximum - instruction.minimum
            for register in range(instruction.minimum, instruction.maximum):
                if registers[register] != UNSET_REGISTER:
                    top = assign(state, top, registers, register, UNSET_REGISTER)
            instruction = instruction.next
            continue
        elif operation == MATCH_COUNT:
            poll(limits, state.path_work)
            if registers[instruction.operand] < instruction.minimum:
                instruction = instruction.next
            elif registers[instruction.operand] < instruction.maximum:
                instruction = instruction.other
            else:
                instruction = <MatchInstruction*>instruction.data
            continue
        elif operation == MATCH_PROGRESS:
            if position != registers[instruction.operand] or registers[instruction.operand + 1] < instruction.minimum:
                instruction = instruction.next
                continue
        elif operation == MATCH_LOOK:
            if not guard_has(instruction.guard, class_at(subject, length, position)):
                instruction = instruction.other
                continue
            poll(limits, state.path_work)
            registers[instruction.operand] = top - state.base
            top = push(state, top, instruction.other, position, 0)
            instruction = instruction.next
            continue
        elif operation == MATCH_LOOK_ACCEPT:
            entry = state.base + registers[instruction.operand]
            position = entry.position
            top = drop_choices(entry, top)
            instruction = instruction.next
            continue
        elif operation == MATCH_LOOK_REJECT:
            top = drop_choices(state.base + registers[instruction.operand], top)
        elif operation in (MATCH_BACKREFERENCE, MATCH_BACKREFERENCE_BEHIND):
            count = registers[instruction.operand + 1] - registers[instruction.operand]
            poll(limits, state.path_work + max(count, 0) // UNITS_PER_POLL)
            position = match_backreference(instruction, registers, subject, length, position)
            if position != NO_POSITION:
                instruction = instruction.next
                continue
        elif operation == MATCH_INPUT_START:
            if position == 0:
                instruction = instruction.next
                continue
        elif operation == MATCH_INPUT_END:
            if position == length:
                instruction = instruction.next
                continue
        elif operation == MATCH_LINE_START:
            if position == 0 or is_line_terminator(subject[position - 1]):
                instruction = instruction.next
                continue
        elif operation == MATCH_LINE_END:
            if position == length or is_line_terminator(subject[position]):
                instruction = instruction.next
                continue
        elif operation == MATCH_WORD_BOUNDARY:
            if is_at_boundary(instruction.members, subject, length, position) == instruction.operand:
                instruction = instruction.next
                continue
        elif operation == MATCH_SUCCEED:
            registers[1] = position
            return True

        poll(limits, state.path_work)
        while True:
            if top == state.base:
                return False
            top -= 1
            if top.resume != NULL:
                break
            registers[top.extra] = top.position
        instruction = top.resume
        position = top.position
        bound = top.extra


cdef inline bint passes_filter(StartFilter* filter, const Unit* subject) noexcept nogil:
    cdef int offset
    for offset in range(filter.depth):
        if not filter.masks[guard_class(subject[offset])] >> offset & 1:
            return False
    return True


cdef inline ssize_t find_candidate(
    StartFilter* filter, const Unit* subject, ssize_t position, ssize_t last
) noexcept nogil:
    """The first position up to `last` at which the filter lets a match start, or one beyond `last`."""
    cdef const Unit* found
    if filter.anchor == ANCHOR_LINE:
        while position <= last and not (
            (position == 0 or is_line_terminator(subject[position - 1])) and passes_filter(filter, subject + position)
        ):
            position += 1
        return position
    if filter.depth == 0:
        return position
    if Unit is uint8_t:
        while filter.fixed_offset >= 0 and last - position >= MIN_MEMCHR_LENGTH:
            found = subject + position + filter.fixed_offset
            found = <const Unit*>memchr(found, filter.fixed_unit, last - position + 1)
            if found == NULL:
                return last + 1
            position = found - subject - filter.fixed_offset
            if passes_filter(filter, subject + position):
                return position
            position += 1
    if filter.depth == 1:
        while position <= last and not filter.masks[guard_class(subject[position])]:
            position += 1
        return position
    # Bit i of the state says that the last i + 1 units could begin a match.
    cdef uint32_t state = 0
    cdef uint32_t complete = 1 << (filter.depth - 1)
    cdef ssize_t end = last + filter.depth
    while position < end:
        state = (2 * state + 1) & filter.masks[guard_class(subject[position])]
        position += 1
        if state & complete:
            return position - filter.depth
    return last + 1


cdef inline bint search(
    RegExpProgram* program, MatchState* state, const Unit* subject, ssize_t length, ssize_t position
) except -1 nogil:
    cdef StartFilter* filter = &program.filter
    cdef int32_t* registers = program.registers
    cdef bint is_unicode = program.flags & REGEXP_EITHER_UNICODE
    cdef bint is_sticky = state.starts_end == 0
    cdef ssize_t last = position if is_sticky else state.starts_end - 1
    cdef ssize_t skipped_from, count
    cdef uint32_t group
    if is_sticky and not passes_filter(filter, subject + position):
        return False
    state.path_work = program.path_work
    for group in range(1, program.group_count):
        registers[2 * group] = registers[2 * group + 1] = UNSET_REGISTER
    while position <= last:
        if not is_sticky:
            skipped_from = position
            position = find_candidate(filter, subject, position, last)
            state.limits.countdown -= <size_t>(position - skipped_from) // UNITS_PER_POLL
            if position > last:
                break
            if is_unicode and is_inside_pair(subject, length, position):
                position += 1
                continue
        if attempt(program.entry, registers, state, subject, length, position):
            registers[0] = position
            return True
        if is_sticky:
            break
        if filter.leading_loop != NULL:
            position = scan_members(filter.leading_loop, subject, length, position, length, &count)
        position += 1
    return False


cdef bint interpret_pattern(RegExpProgram* program, MatchState* state, Text subject, ssize_t start) except -1 nogil:
    if subject.wide:
        return search[uint16_t](program, state, <const uint16_t*>subject.data, subject.length, start)
    return search[uint8_t](program, state, <const uint8_t*>subject.data, subject.length, start)


cdef inline ssize_t run_alone(
    MatchState* state, MatchInstruction* instruction, int32_t* registers, const Unit* subject, ssize_t length,
    ssize_t position,
) noexcept nogil:
    cdef MatchOperation operation = instruction.operation
    cdef UnitSet* members = instruction.members
    cdef StackEntry* entry
    cdef ssize_t count
    if operation in (MATCH_BACKREFERENCE, MATCH_BACKREFERENCE_BEHIND):
        return match_backreference(instruction, registers, subject, length, position)
    if operation in (MATCH_LOOK_ACCEPT, MATCH_LOOK_REJECT):
        entry = state.base + registers[instruction.operand]
        position = entry.position
        state.top = drop_choices(entry, state.top)
        return position
    if operation in (MATCH_SET, MATCH_LENGTHEN):
        count = member_length(members, subject, length, position)
        return position + count if count else NO_POSITION
    if operation == MATCH_SET_BEHIND:
        count = member_length_behind(members, subject, length, position)
        return position - count if count else NO_POSITION
    if operation == MATCH_PEEK:
        count = member_length(members, subject, length, position)
        return position if (count != 0) == instruction.operand else NO_POSITION
    if operation == MATCH_WORD_BOUNDARY:
        return position if is_at_boundary(members, subject, length, position) == instruction.operand else NO_POSITION
    cdef ssize_t taken = instruction.minimum if operation == MATCH_LAZY else instruction.maximum
    cdef ssize_t at_bound = instruction.maximum if operation == MATCH_LAZY else instruction.minimum
    state.bound = skip_characters(members, subject, length, position, at_bound)
    position = scan_members(members, subject, length, position, taken, &count)
    return position if count >= instruction.minimum else NO_POSITION


cdef ssize_t run_narrow_instruction(
    MatchState* state, MatchInstruction* instruction, int32_t* registers, const void* subject, ssize_t length,
    ssize_t position,
) noexcept nogil:
    return run_alone[uint8_t](state, instruction, registers, <const uint8_t*>subject, length, position)


cdef ssize_t run_wide_instruction(
    MatchState* state, MatchInstruction* instruction, int32_t* registers, const void* subject, ssize_t length,
    ssize_t position,
) noexcept nogil:
    return run_alone[uint16_t](state, instruction, registers, <const uint16_t*>subject, length, position)
