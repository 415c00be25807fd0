"""`cat|dog|cow` becomes `c(?:at|ow)|dog`.

Alternatives that begin with different characters never match at one position, so their order is free. Those that begin
with the same one keep their order, and so does any alternative that begins with something else.
"""

from libc.stdint cimport UINT32_MAX, uint32_t
from libc.string cimport memset

from jsengine.base.arena cimport Arena, arena_allocate
from jsengine.base.limits cimport check_stack, poll
from jsengine.base.platform cimport leading_zeros32
from jsengine.regexp.guard cimport GUARD_NARROW_CLASSES, GUARD_WIDE_CLASSES, guard_class
from jsengine.regexp.pairs cimport spell_out_pairs
from jsengine.regexp.tree cimport (
    PATTERN_ALTERNATIVES, PATTERN_LOOKBEHIND, PATTERN_REPEAT, PATTERN_SEQUENCE, PATTERN_SET, PATTERN_UNIT, PatternNode,
    append_pattern_child, blank_pattern_node,
)

cdef enum:
    # Fewer alternatives are told apart well enough by their guards.
    MIN_FACTORED_ALTERNATIVES = 6
    # Each level nests the tree deeper.
    MAX_FACTORED_DEPTH = 24
    # From so many different beginnings on, wide ones are sorted by their guard class first.
    MIN_CLASSIFIED_GROUPS = 128
    NO_CHARACTER = 0x7FFFFFFF

# The alternatives of a run that begin with one character.
cdef struct Group:
    uint32_t character
    PatternNode* members
    Group* next


cdef inline void adopt(PatternNode* parent, PatternNode* child) noexcept nogil:
    child.next = NULL
    append_pattern_child(parent, child)


cdef uint32_t first_character(PatternNode* alternative, int flags) noexcept nogil:
    """Of a class of cases, the lowest. Only under the same flags are such classes either equal or apart."""
    cdef PatternNode* node = alternative.first_child if alternative.kind == PATTERN_SEQUENCE else alternative
    if node == NULL or node.flags != flags:
        return NO_CHARACTER
    if node.kind == PATTERN_UNIT:
        return node.value
    return node.members.bounds[0] if node.kind == PATTERN_SET and node.is_one_letter else NO_CHARACTER


cdef PatternNode* take_first(Arena* arena, PatternNode* alternative) except NULL nogil:
    """Removes the character that it begins with, and gives that."""
    cdef PatternNode* first = alternative.first_child
    if alternative.kind != PATTERN_SEQUENCE:
        first = blank_pattern_node(arena, alternative.kind, alternative.flags)
        first[0] = alternative[0]
        alternative.kind = PATTERN_SEQUENCE
    elif first.next == NULL:
        alternative.first_child = alternative.last_child = NULL
    else:
        alternative.first_child = first.next
        first.next.previous = NULL
    return first


cdef bint all_begin_alike(Arena* arena, PatternNode* members) except -1 nogil:
    cdef uint32_t character = first_character(members.first_child, members.flags)
    cdef PatternNode* member = members.first_child
    while member != NULL and first_character(member, members.flags) == character:
        poll(arena.limits, 1)
        member = member.next
    return member == NULL and character != NO_CHARACTER


cdef PatternNode* join_group(Arena* arena, PatternNode* members, int depth) except NULL nogil:
    """Their common prefix, followed by the choice among their rests."""
    if members.first_child == members.last_child:
        return members.first_child
    cdef PatternNode* sequence = blank_pattern_node(arena, PATTERN_SEQUENCE, members.flags)
    cdef PatternNode* member
    while all_begin_alike(arena, members):
        adopt(sequence, take_first(arena, members.first_child))
        member = members.first_child.next
        while member != NULL:
            take_first(arena, member)
            member = member.next
    factor_alternatives(arena, members, depth + 1)
    adopt(sequence, members)
    return sequence


cdef int adopt_groups(Arena* arena, PatternNode* choice, Group* group, size_t count, int depth) except -1 nogil:
    cdef PatternNode* by_class[GUARD_WIDE_CLASSES]
    cdef PatternNode** parent
    memset(by_class, 0, sizeof(by_class))
    while group != NULL:
        parent = &choice
        if count >= MIN_CLASSIFIED_GROUPS and group.character >= GUARD_NARROW_CLASSES:
            parent = &by_class[guard_class(group.character) - GUARD_NARROW_CLASSES]
            if parent[0] == NULL:
                parent[0] = blank_pattern_node(arena, PATTERN_ALTERNATIVES, choice.flags)
                adopt(choice, parent[0])
        adopt(parent[0], join_group(arena, group.members, depth))
        group = group.next
    return 0


cdef int factor_run(Arena* arena, PatternNode* choice, PatternNode* member, uint32_t length, int depth) except -1 nogil:
    """Gives the choice `length` alternatives from `member` on, which all begin with a character."""
    cdef int shift = leading_zeros32(length) - 1
    cdef Group** table = <Group**>arena_allocate(arena, sizeof(Group*) << 32 - shift)
    cdef Group* first = NULL
    cdef Group** end = &first
    cdef PatternNode* following
    cdef uint32_t character, slot, count = 0
    for _ in range(length):
        character = first_character(member, choice.flags)
        slot = <uint32_t>(character * 0x9E3779B1U) >> shift
        while table[slot] != NULL and table[slot].character != character:
            poll(arena.limits, 1)
            slot = (slot + 1) & UINT32_MAX >> shift
        if table[slot] == NULL:
            table[slot] = end[0] = <Group*>arena_allocate(arena, sizeof(Group))
            table[slot][0] = Group(character, blank_pattern_node(arena, PATTERN_ALTERNATIVES, choice.flags), NULL)
            end = &table[slot].next
            count += 1
        following = member.next
        adopt(table[slot].members, member)
        member = following
    return adopt_groups(arena, choice, first, count, depth)


cdef int factor_alternatives(Arena* arena, PatternNode* choice, int depth) except -1 nogil:
    check_stack(arena.limits)
    cdef PatternNode* start = choice.first_child
    cdef PatternNode* end
    cdef PatternNode* following
    cdef uint32_t length
    choice.first_child = choice.last_child = NULL
    while start != NULL:
        end, length = start, 0
        while end != NULL and first_character(end, choice.flags) != NO_CHARACTER:
            poll(arena.limits, 1)
            end, length = end.next, length + 1
        if length >= MIN_FACTORED_ALTERNATIVES and depth < MAX_FACTORED_DEPTH:
            factor_run(arena, choice, start, length, depth)
            start = end
        else:
            for _ in range(max(length, 1U)):
                following = start.next
                adopt(choice, start)
                start = following
    return 0


cdef void splice_sequences(PatternNode* sequence) noexcept nogil:
    cdef PatternNode* child = sequence.first_child
    cdef PatternNode* following
    sequence.first_child = sequence.last_child = NULL
    while child != NULL:
        following = child.next
        if child.kind != PATTERN_SEQUENCE or child.first_child == NULL:
            adopt(sequence, child)
        else:
            append_pattern_child(sequence, child.first_child)
            sequence.last_child = child.last_child
        child = following


cdef int factor_pattern(Arena* arena, PatternNode* node) except -1 nogil:
    check_stack(arena.limits)
    poll(arena.limits, 1)
    spell_out_pairs(arena, node)
    # A loop over a set needs no stack.
    if node.kind == PATTERN_REPEAT and node.first_child.kind == PATTERN_SET:
        return 0
    # A lookbehind matches its words from their ends.
    cdef PatternNode* child = node.first_child if node.kind != PATTERN_LOOKBEHIND else NULL
    while child != NULL:
        factor_pattern(arena, child)
        child = child.next
    if node.kind == PATTERN_SEQUENCE:
        splice_sequences(node)
    return factor_alternatives(arena, node, 0) if node.kind == PATTERN_ALTERNATIVES else 0
