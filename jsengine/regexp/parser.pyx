"""A recursive-descent parser for https://tc39.es/ecma262/#sec-patterns and its extension in Annex B.

What an escape means depends on the groups that the whole pattern has, so a quick pass counts them first.
"""

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from jsengine.base.arena cimport Arena, arena_allocate
from jsengine.base.buffer cimport buffer_free, buffer_init
from jsengine.base.limits cimport check_stack, poll
from jsengine.base.platform cimport leading_zeros32
from jsengine.base.text cimport Text, text_equals, text_hash, text_slice
from jsengine.regexp.classes cimport is_class_escape, new_dot_node, parse_character_class, parse_class_escape
from jsengine.regexp.flags cimport REGEXP_UNICODE_SETS, parse_regexp_flags
from jsengine.regexp.reader cimport (
    PATTERN_EXHAUSTED, PatternReader, accept_pattern, new_character_node, new_pattern_node, peek_pattern,
    read_character_escape, read_group_name, read_pattern_character, read_pattern_number, reads_unicode, reject_pattern,
)
from jsengine.regexp.tree cimport (
    PATTERN_ALTERNATIVES, PATTERN_BACKREFERENCE, PATTERN_CAPTURE, PATTERN_END, PATTERN_LOOKAHEAD, PATTERN_LOOKBEHIND,
    PATTERN_REPEAT, PATTERN_SEQUENCE, PATTERN_START, PATTERN_UNBOUNDED, PATTERN_WORD_BOUNDARY, PatternGroup,
    PatternNode, PatternTree, append_pattern_child,
)

cdef enum:
    MAX_GROUPS = 1 << 16

# A disjunction that is being read. The groups in [first_group, current_group) lie in its earlier alternatives.
cdef struct Disjunction:
    Disjunction* outer
    uint32_t first_group
    uint32_t current_group

cdef struct NamedReference:
    NamedReference* next
    PatternNode* node

cdef struct Parser:
    PatternReader* reader
    PatternTree* tree
    uint32_t next_group
    Disjunction* disjunction
    NamedReference* references
    # An open-addressed table of the latest group with each name.
    uint32_t* named_groups
    uint32_t name_mask


cdef int count_groups(PatternReader* reader, PatternTree* tree) except -1 nogil:
    cdef uint32_t class_depth = 0
    cdef int unit
    tree.group_count = 1
    while reader.position < reader.source.length:
        poll(reader.arena.limits, 1)
        unit = read_pattern_character(reader)
        if unit == c'\\':
            reader.position += 1
        elif unit == c'[':
            class_depth = class_depth + 1 if reader.flags & REGEXP_UNICODE_SETS else 1
        elif class_depth:
            class_depth -= unit == c']'
        elif unit == c'(':
            if peek_pattern(reader, 0) != c'?':
                tree.group_count += 1
            elif peek_pattern(reader, 1) == c'<' and peek_pattern(reader, 2) not in (c'=', c'!'):
                tree.group_count += 1
                tree.has_names = True
    reader.position = 0
    reader.has_names = tree.has_names
    return 0


cdef uint32_t* find_named_group(Parser* parser, Text name) noexcept nogil:
    cdef uint32_t slot = text_hash(name) & parser.name_mask
    while parser.named_groups[slot] and not text_equals(parser.tree.groups[parser.named_groups[slot]].name, name):
        slot = (slot + 1) & parser.name_mask
    return parser.named_groups + slot


cdef int name_group(Parser* parser, uint32_t number) except -1 nogil:
    """A name may be used again only in another alternative. If that holds for its latest use, it holds for all."""
    cdef PatternGroup* group = parser.tree.groups + number
    read_group_name(parser.reader, &group.name)
    cdef uint32_t* latest = find_named_group(parser, group.name)
    cdef Disjunction* disjunction = parser.disjunction
    group.namesake = latest[0]
    latest[0] = number
    while group.namesake and not disjunction.first_group <= group.namesake < disjunction.current_group:
        disjunction = disjunction.outer
        if disjunction == NULL:
            return reject_pattern(parser.reader, "Duplicate capture group name")
    return 0


cdef int read_modifiers(PatternReader* reader, int* seen) except -1 nogil:
    cdef int modifiers = 0
    cdef int flag
    while peek_pattern(reader, 0) in (c'i', c'm', c's'):
        flag = parse_regexp_flags(text_slice(reader.source, reader.position, reader.position + 1))
        if seen[0] & flag:
            return reject_pattern(reader, "Repeated flag in flag group")
        seen[0] |= flag
        modifiers |= flag
        reader.position += 1
    return modifiers


cdef int apply_modifiers(PatternReader* reader) except -1 nogil:
    cdef int seen = 0
    cdef int added = read_modifiers(reader, &seen)
    cdef int removed = 0
    if accept_pattern(reader, c'-'):
        removed = read_modifiers(reader, &seen)
        if not seen:
            return reject_pattern(reader, "Invalid flag group")
    if not accept_pattern(reader, c':'):
        return reject_pattern(reader, "Invalid group")
    reader.flags = (reader.flags | added) & ~removed
    return 0


cdef PatternNode* open_capture(Parser* parser) except NULL nogil:
    cdef PatternNode* node = new_pattern_node(parser.reader, PATTERN_CAPTURE)
    node.value = parser.next_group
    parser.next_group += 1
    return node


cdef PatternNode* open_group(Parser* parser) except NULL nogil:
    """Reads what follows a `(` and says what kind of group it is. One that only groups is a sequence."""
    cdef PatternReader* reader = parser.reader
    cdef PatternNode* node
    if not accept_pattern(reader, c'?'):
        return open_capture(parser)
    cdef bint has_angle = accept_pattern(reader, c'<')
    if peek_pattern(reader, 0) in (c'=', c'!'):
        node = new_pattern_node(reader, PATTERN_LOOKBEHIND if has_angle else PATTERN_LOOKAHEAD)
        node.is_negated = read_pattern_character(reader) == c'!'
    elif has_angle:
        node = open_capture(parser)
        name_group(parser, node.value)
    else:
        apply_modifiers(reader)
        node = new_pattern_node(reader, PATTERN_SEQUENCE)
    return node


cdef PatternNode* parse_group(Parser* parser) except NULL nogil:
    cdef int outer_flags = parser.reader.flags
    cdef PatternNode* node = open_group(parser)
    append_pattern_child(node, parse_disjunction(parser))
    parser.reader.flags = outer_flags
    if not accept_pattern(parser.reader, c')'):
        reject_pattern(parser.reader, "Unterminated group")
    return node


cdef PatternNode* new_backreference(Parser* parser, uint32_t number) except NULL nogil:
    cdef PatternNode* node = new_pattern_node(parser.reader, PATTERN_BACKREFERENCE)
    node.value = number
    parser.tree.has_backreferences = True
    return node


cdef PatternNode* parse_named_reference(Parser* parser) except NULL nogil:
    cdef PatternNode* node = new_backreference(parser, 0)
    if not accept_pattern(parser.reader, c'<'):
        reject_pattern(parser.reader, "Invalid named reference")
    read_group_name(parser.reader, &node.name)
    cdef NamedReference* reference = <NamedReference*>arena_allocate(parser.reader.arena, sizeof(NamedReference))
    reference[0] = NamedReference(parser.references, node)
    parser.references = reference
    return node


cdef PatternNode* parse_escape(Parser* parser) except NULL nogil:
    # https://tc39.es/ecma262/#prod-annexB-AtomEscape
    cdef PatternReader* reader = parser.reader
    cdef uint32_t start = reader.position
    cdef int letter = peek_pattern(reader, 0)
    cdef PatternNode* node
    cdef uint32_t number
    if letter in (c'b', c'B'):
        node = new_pattern_node(reader, PATTERN_WORD_BOUNDARY)
        node.is_negated = read_pattern_character(reader) == c'B'
        return node
    if is_class_escape(reader, letter):
        return parse_class_escape(reader)
    if (reads_unicode(reader) or reader.has_names) and accept_pattern(reader, c'k'):
        return parse_named_reference(parser)
    if c'1' <= letter <= c'9':
        number = read_pattern_number(reader)
        if number < parser.tree.group_count:
            return new_backreference(parser, number)
        reader.position = start
    return new_character_node(reader, read_character_escape(reader, False))


cdef bint read_quantifier(PatternReader* reader, int32_t* minimum, int32_t* maximum) noexcept nogil:
    cdef uint32_t start = reader.position
    cdef int symbol = peek_pattern(reader, 0)
    if symbol in (c'*', c'+', c'?'):
        reader.position += 1
        minimum[0] = symbol == c'+'
        maximum[0] = 1 if symbol == c'?' else PATTERN_UNBOUNDED
        return True
    if accept_pattern(reader, c'{'):
        minimum[0] = read_pattern_number(reader)
        maximum[0] = read_pattern_number(reader) if accept_pattern(reader, c',') else minimum[0]
        if maximum[0] < 0:
            maximum[0] = PATTERN_UNBOUNDED
        if minimum[0] >= 0 and accept_pattern(reader, c'}'):
            return True
    reader.position = start
    return False


cdef PatternNode* parse_atom(Parser* parser) except NULL nogil:
    cdef PatternReader* reader = parser.reader
    cdef int32_t minimum, maximum
    if read_quantifier(reader, &minimum, &maximum):
        reject_pattern(reader, "Nothing to repeat")
    cdef int character = read_pattern_character(reader)
    if character == c'^':
        return new_pattern_node(reader, PATTERN_START)
    elif character == c'$':
        return new_pattern_node(reader, PATTERN_END)
    elif character == c'.':
        return new_dot_node(reader)
    elif character == c'(':
        return parse_group(parser)
    elif character == c'[':
        return parse_character_class(reader)
    elif character == c'\\':
        return parse_escape(parser)
    if character in (c'{', c'}', c']') and reads_unicode(reader):
        reject_pattern(reader, "Lone quantifier brackets")
    return new_character_node(reader, character)


cdef bint is_quantifiable(PatternReader* reader, PatternNode* node) noexcept nogil:
    if node.kind == PATTERN_LOOKAHEAD:
        return not reads_unicode(reader)
    return node.kind not in (PATTERN_START, PATTERN_END, PATTERN_WORD_BOUNDARY, PATTERN_LOOKBEHIND)


cdef inline PatternNode* unwrap(PatternNode* node) noexcept nogil:
    """The only child of a sequence or a choice stands for it."""
    if node.kind in (PATTERN_SEQUENCE, PATTERN_ALTERNATIVES) and node.first_child == node.last_child != NULL:
        return node.first_child
    return node


cdef PatternNode* parse_term(Parser* parser) except NULL nogil:
    cdef PatternReader* reader = parser.reader
    cdef uint32_t first_group = parser.next_group
    cdef PatternNode* atom = parse_atom(parser)
    cdef int32_t minimum, maximum
    if not is_quantifiable(reader, atom) or not read_quantifier(reader, &minimum, &maximum):
        return unwrap(atom)
    if minimum > maximum:
        reject_pattern(reader, "numbers out of order in {} quantifier")
    cdef PatternNode* repeat = new_pattern_node(reader, PATTERN_REPEAT)
    repeat.minimum = minimum
    repeat.maximum = maximum
    repeat.is_lazy = accept_pattern(reader, c'?')
    repeat.first_group = first_group
    repeat.end_group = parser.next_group
    append_pattern_child(repeat, unwrap(atom))
    return repeat


cdef PatternNode* parse_alternative(Parser* parser) except NULL nogil:
    cdef PatternNode* sequence = new_pattern_node(parser.reader, PATTERN_SEQUENCE)
    while peek_pattern(parser.reader, 0) not in (PATTERN_EXHAUSTED, c'|', c')'):
        append_pattern_child(sequence, parse_term(parser))
    return unwrap(sequence)


cdef PatternNode* parse_disjunction(Parser* parser) except NULL nogil:
    check_stack(parser.reader.arena.limits)
    cdef Disjunction disjunction = Disjunction(parser.disjunction, parser.next_group, parser.next_group)
    cdef PatternNode* choice = new_pattern_node(parser.reader, PATTERN_ALTERNATIVES)
    parser.disjunction = &disjunction
    append_pattern_child(choice, parse_alternative(parser))
    while accept_pattern(parser.reader, c'|'):
        disjunction.current_group = parser.next_group
        append_pattern_child(choice, parse_alternative(parser))
    parser.disjunction = disjunction.outer
    return unwrap(choice)


cdef int parse_whole(PatternReader* reader, PatternTree* tree) except -1 nogil:
    count_groups(reader, tree)
    if tree.group_count > MAX_GROUPS:
        return reject_pattern(reader, "Too many captures")
    cdef uint32_t name_slots = 2 << (32 - leading_zeros32(tree.group_count))
    cdef uint32_t* named_groups = <uint32_t*>arena_allocate(reader.arena, name_slots * sizeof(uint32_t))
    cdef Parser parser = Parser(reader, tree, 1, NULL, NULL, named_groups, name_slots - 1)
    tree.groups = <PatternGroup*>arena_allocate(reader.arena, tree.group_count * sizeof(PatternGroup))
    tree.root = parse_disjunction(&parser)
    if peek_pattern(reader, 0) != PATTERN_EXHAUSTED:
        return reject_pattern(reader, "Unmatched ')'")
    cdef NamedReference* reference = parser.references
    while reference != NULL:
        reference.node.value = find_named_group(&parser, reference.node.name)[0]
        if reference.node.value == 0:
            return reject_pattern(reader, "Invalid named capture referenced")
        reference = reference.next
    return 0


cdef int parse_pattern(
    Arena* arena, Text source, int flags, bint only_validates, PatternTree* tree, const char** error
) except -1 nogil:
    cdef PatternReader reader
    memset(&reader, 0, sizeof(PatternReader))
    memset(tree, 0, sizeof(PatternTree))
    reader.arena = arena
    reader.source = source
    reader.flags = flags
    reader.only_validates = only_validates
    buffer_init(&reader.ranges, arena.limits)
    buffer_init(&reader.strings, arena.limits)
    try:
        return parse_whole(&reader, tree)
    finally:
        buffer_free(&reader.ranges)
        buffer_free(&reader.strings)
        error[0] = reader.error
        if reader.error != NULL:
            return 0
