"""Characters, escapes, numbers and group names in a pattern, with the laxer grammar of Annex B."""

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t

from jsengine.base.arena cimport arena_allocate
from jsengine.base.limits cimport poll
from jsengine.base.number_text cimport digit_value
from jsengine.base.text cimport (
    Text, combine_surrogates, is_lead_surrogate, is_trail_surrogate, lead_surrogate_of, text_at, text_code_point_at,
    trail_surrogate_of,
)
from jsengine.base.unicode cimport MAX_CODE_POINT, is_id_continue, is_id_start
from jsengine.base.unicode_data cimport CodePointList, CodePointSet
from jsengine.base.unicode_text cimport encode_utf16
from jsengine.regexp.code_points cimport case_equivalents, pop_ranges, push_range
from jsengine.regexp.tree cimport (
    PATTERN_SEQUENCE, PATTERN_SET, PATTERN_UNBOUNDED, PATTERN_UNIT, PatternKind, PatternNode, append_pattern_child,
    blank_pattern_node,
)


cdef int reject_pattern(PatternReader* reader, const char* message) except -1 nogil:
    reader.error = message
    return -1


cdef bint is_syntax_character(int unit) noexcept nogil:
    return unit in (c'^', c'$', c'\\', c'.', c'*', c'+', c'?', c'(', c')', c'[', c']', c'{', c'}', c'|')


cdef int read_code_point(PatternReader* reader) noexcept nogil:
    cdef uint32_t code_point = text_code_point_at(reader.source, reader.position)
    reader.position += 1 + (code_point > 0xFFFF)
    return code_point


cdef int read_pattern_character(PatternReader* reader) noexcept nogil:
    if reads_unicode(reader):
        return read_code_point(reader)
    reader.position += 1
    return text_at(reader.source, reader.position - 1)


cdef int32_t read_pattern_number(PatternReader* reader) noexcept nogil:
    cdef int64_t number = -1
    while c'0' <= peek_pattern(reader, 0) <= c'9':
        number = min(max(number, 0) * 10 + peek_pattern(reader, 0) - c'0', <int64_t>PATTERN_UNBOUNDED)
        reader.position += 1
    return <int32_t>number


cdef int read_hexadecimal(PatternReader* reader, uint32_t length) noexcept nogil:
    """Reads exactly `length` digits, or nothing and returns -1."""
    cdef int number = 0
    cdef uint32_t index
    cdef int digit
    for index in range(length):
        digit = digit_value(peek_pattern(reader, index))
        if digit >= 16:
            return -1
        number = number * 16 + digit
    reader.position += length
    return number


cdef int read_unicode_escape(PatternReader* reader) noexcept nogil:
    """Reads what follows `\\u` in the grammar of the `u` flag; -1 if it is malformed."""
    cdef int number, digit, trail
    if accept_pattern(reader, c'{'):
        number = read_hexadecimal(reader, 1)
        while 0 <= number <= MAX_CODE_POINT:
            if accept_pattern(reader, c'}'):
                return number
            digit = read_hexadecimal(reader, 1)
            number = -1 if digit < 0 else number * 16 + digit
        return -1
    number = read_hexadecimal(reader, 4)
    cdef uint32_t after_lead = reader.position
    if is_lead_surrogate(number) and accept_pattern(reader, c'\\') and accept_pattern(reader, c'u'):
        trail = read_hexadecimal(reader, 4)
        if is_trail_surrogate(trail):
            return combine_surrogates(number, trail)
    reader.position = after_lead
    return number


cdef int read_legacy_octal(PatternReader* reader, int number) noexcept nogil:
    cdef int remaining = 2 if number < 4 else 1
    while remaining and c'0' <= peek_pattern(reader, 0) <= c'7':
        number = number * 8 + read_pattern_character(reader) - c'0'
        remaining -= 1
    return number


cdef int read_control_escape(PatternReader* reader, bint in_class) except -1 nogil:
    cdef int letter = peek_pattern(reader, 0)
    cdef bint is_legacy = in_class and not reads_unicode(reader) and (c'0' <= letter <= c'9' or letter == c'_')
    if c'a' <= (letter | 0x20) <= c'z' or is_legacy:
        reader.position += 1
        return letter % 32
    if reads_unicode(reader):
        return reject_pattern(reader, "Invalid unicode escape")
    # The backslash stands for itself, and the `c` is read again.
    reader.position -= 1
    return c'\\'


cdef int read_character_escape(PatternReader* reader, bint in_class) except -1 nogil:
    # https://tc39.es/ecma262/#prod-annexB-CharacterEscape
    if peek_pattern(reader, 0) == PATTERN_EXHAUSTED:
        return reject_pattern(reader, "\\ at end of pattern")
    cdef int letter = read_pattern_character(reader)
    cdef int number = -1
    if letter == c'f':
        return c'\f'
    elif letter == c'n':
        return c'\n'
    elif letter == c'r':
        return c'\r'
    elif letter == c't':
        return c'\t'
    elif letter == c'v':
        return c'\v'
    elif letter == c'c':
        return read_control_escape(reader, in_class)
    elif letter == c'x':
        number = read_hexadecimal(reader, 2)
    elif letter == c'u':
        number = read_unicode_escape(reader) if reads_unicode(reader) else read_hexadecimal(reader, 4)
    if number >= 0:
        return number
    if in_class and letter == c'b':
        return c'\b'
    if reads_unicode(reader):
        if letter == c'0' and not c'0' <= peek_pattern(reader, 0) <= c'9':
            return 0
        if is_syntax_character(letter) or letter == c'/' or (in_class and letter == c'-'):
            return letter
        if letter == c'u':
            return reject_pattern(reader, "Invalid Unicode escape")
        return reject_pattern(reader, "Invalid escape")
    if c'0' <= letter <= c'7':
        return read_legacy_octal(reader, letter - c'0')
    if letter == c'k' and reader.has_names:
        return reject_pattern(reader, "Invalid escape")
    return letter


cdef int read_group_name(PatternReader* reader, Text* name) except -1 nogil:
    # https://tc39.es/ecma262/#prod-GroupName
    cdef uint32_t room = 0
    cdef uint32_t length = 0
    cdef int code_point
    while peek_pattern(reader, room) != c'>':
        if peek_pattern(reader, room) == PATTERN_EXHAUSTED:
            return reject_pattern(reader, "Invalid capture group name")
        room += 1
    cdef uint16_t* units = <uint16_t*>arena_allocate(reader.arena, room * sizeof(uint16_t))
    while length == 0 or not accept_pattern(reader, c'>'):
        code_point = read_code_point(reader)
        if code_point == c'\\' and accept_pattern(reader, c'u'):
            code_point = read_unicode_escape(reader)
        if code_point < 0 or not (is_id_continue(code_point) if length else is_id_start(code_point)):
            return reject_pattern(reader, "Invalid capture group name")
        length += encode_utf16(code_point, units + length)
    name[0] = Text(units, length, True)
    return 0


cdef PatternNode* new_pattern_node(PatternReader* reader, PatternKind kind) except NULL nogil:
    poll(reader.arena.limits, 1)
    return blank_pattern_node(reader.arena, kind, reader.flags)


cdef PatternNode* new_unit_node(PatternReader* reader, uint32_t unit) except NULL nogil:
    cdef PatternNode* node = new_pattern_node(reader, PATTERN_UNIT)
    node.value = unit
    return node


cdef PatternNode* new_set_node(PatternReader* reader, CodePointSet members) except NULL nogil:
    cdef PatternNode* node
    if members.count == 2 and members.bounds[1] == members.bounds[0] + 1 and members.bounds[0] < 0xD800:
        return new_unit_node(reader, members.bounds[0])
    node = new_pattern_node(reader, PATTERN_SET)
    node.members = members
    return node


cdef PatternNode* new_character_node(PatternReader* reader, uint32_t code_point) except NULL nogil:
    cdef CodePointList* equivalents = case_equivalents(code_point, reader.flags) if folds_case(reader) else NULL
    cdef size_t mark = reader.ranges.size
    cdef CodePointSet members
    cdef PatternNode* pair
    cdef uint32_t index
    if equivalents != NULL:
        for index in range(equivalents.count):
            push_range(&reader.ranges, equivalents.items[index], equivalents.items[index])
    elif code_point > 0xFFFF:
        pair = new_pattern_node(reader, PATTERN_SEQUENCE)
        append_pattern_child(pair, new_unit_node(reader, lead_surrogate_of(code_point)))
        append_pattern_child(pair, new_unit_node(reader, trail_surrogate_of(code_point)))
        return pair
    elif reads_unicode(reader) and 0xD800 <= code_point <= 0xDFFF:
        # Unlike a unit, a set does not match half of a pair.
        push_range(&reader.ranges, code_point, code_point)
    else:
        return new_unit_node(reader, code_point)
    pop_ranges(reader.arena, &reader.ranges, mark, &members)
    cdef PatternNode* node = new_set_node(reader, members)
    node.is_one_letter = equivalents != NULL
    return node
