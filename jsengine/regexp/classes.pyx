"""Parses character classes: the old grammar, and the `v` flag's with its set operations and strings.

When case is ignored each operand is closed over case as it is read, and its strings are folded. Unions,
intersections and complements of closed sets are closed, so the matcher never has to think about case.
"""

from libc.stdint cimport uint32_t
from libc.stdio cimport snprintf
from libc.stdlib cimport qsort
from libc.string cimport memcmp, memset, strchr, strcmp

from jsengine.base.arena cimport arena_allocate
from jsengine.base.buffer cimport buffer_append
from jsengine.base.limits cimport check_stack, poll
from jsengine.base.unicode cimport MAX_CODE_POINT, is_id_continue
from jsengine.base.unicode_data cimport CodePointList, CodePointSet, find_unicode_property, unicode_list
from jsengine.base.unicode_tables_gen cimport UNICODE_NAME_SIZE
from jsengine.regexp.code_points cimport (
    SET_DIFFERENCE, SET_INTERSECTION, SetOperation, case_equivalents, close_over_case, combine_code_points, digit_set,
    invert_code_points, is_kept, line_terminator_set, pop_ranges, push_range, push_ranges, white_space_set,
    word_character_set,
)
from jsengine.regexp.flags cimport REGEXP_DOT_ALL, REGEXP_UNICODE_SETS
from jsengine.regexp.reader cimport (
    PATTERN_EXHAUSTED, PatternReader, accept_pattern, folds_case, new_character_node, new_pattern_node, new_set_node,
    peek_pattern, read_character_escape, read_pattern_character, reads_unicode, reject_pattern,
)
from jsengine.regexp.tree cimport PATTERN_ALTERNATIVES, PATTERN_SEQUENCE, PatternNode, append_pattern_child

cdef struct ClassValue:
    CodePointSet members
    # Of every length but one; longest first, without repeats.
    CodePointList** strings
    size_t string_count
    # Decided by the syntax, whatever the operations leave.
    bint may_have_strings

cdef enum:
    # What reading an operand gives in place of a character.
    NOT_A_CHARACTER = MAX_CODE_POINT + 1


cdef int fold_members(PatternReader* reader, CodePointSet* members) except -1 nogil:
    if folds_case(reader):
        close_over_case(reader.arena, &reader.ranges, members, reader.flags)
    return 0


cdef int compare_strings(const void* left_place, const void* right_place) noexcept nogil:
    cdef CodePointList* left = (<CodePointList**>left_place)[0]
    cdef CodePointList* right = (<CodePointList**>right_place)[0]
    if left.count != right.count:
        return 1 if left.count < right.count else -1
    return memcmp(left.items, right.items, left.count * sizeof(uint32_t))


cdef int push_string(PatternReader* reader, const uint32_t* code_points, uint32_t count) except -1 nogil:
    cdef CodePointList* string = <CodePointList*>arena_allocate(reader.arena, (1 + count) * sizeof(uint32_t))
    cdef CodePointList* equivalents
    cdef uint32_t index
    string.count = count
    for index in range(count):
        equivalents = case_equivalents(code_points[index], reader.flags) if folds_case(reader) else NULL
        string.items[index] = code_points[index] if equivalents == NULL else equivalents.items[0]
    buffer_append(&reader.strings, &string, sizeof(CodePointList*))
    return poll(reader.arena.limits, count)


cdef int pop_strings(PatternReader* reader, size_t mark, ClassValue* value) except -1 nogil:
    cdef CodePointList** pushed = <CodePointList**>(reader.strings.data + mark)
    cdef size_t count = (reader.strings.size - mark) // sizeof(CodePointList*)
    cdef size_t index
    value.string_count = 0
    if count == 0:
        return 0
    qsort(pushed, count, sizeof(CodePointList*), compare_strings)
    value.strings = <CodePointList**>arena_allocate(reader.arena, count * sizeof(CodePointList*))
    for index in range(count):
        if index == 0 or compare_strings(pushed + index - 1, pushed + index):
            value.strings[value.string_count] = pushed[index]
            value.string_count += 1
    reader.strings.size = mark
    return poll(reader.arena.limits, count)


cdef void filter_strings(ClassValue* left, SetOperation operation, ClassValue* right) noexcept nogil:
    cdef size_t kept = 0, other = 0
    cdef size_t index
    cdef bint is_shared
    for index in range(left.string_count):
        while other < right.string_count and compare_strings(right.strings + other, left.strings + index) < 0:
            other += 1
        is_shared = other < right.string_count and compare_strings(right.strings + other, left.strings + index) == 0
        if is_kept(operation, True, is_shared):
            left.strings[kept] = left.strings[index]
            kept += 1
    left.string_count = kept


cdef bint read_property_word(PatternReader* reader, char* word) noexcept nogil:
    cdef int length = 0
    cdef int unit = peek_pattern(reader, 0)
    while 0 <= unit < 0x80 and is_id_continue(unit):
        if length == UNICODE_NAME_SIZE - 1:
            return False
        word[length] = read_pattern_character(reader)
        length += 1
        unit = peek_pattern(reader, 0)
    word[length] = 0
    return True


cdef const char* property_prefix(const char* name) noexcept nogil:
    if strcmp(name, "General_Category") == 0:
        return "gc"
    if strcmp(name, "Script") == 0:
        return "sc"
    if strcmp(name, "Script_Extensions") == 0:
        return "scx"
    return name


cdef bint read_property(PatternReader* reader, CodePointSet* members, CodePointList** strings) noexcept nogil:
    # https://tc39.es/ecma262/#prod-UnicodePropertyValueExpression
    cdef char[UNICODE_NAME_SIZE] name, value
    cdef char[2 * UNICODE_NAME_SIZE] key
    if not accept_pattern(reader, c'{') or not read_property_word(reader, name):
        return False
    if accept_pattern(reader, c'='):
        if not read_property_word(reader, value):
            return False
        snprintf(key, sizeof(key), "%s=%s", property_prefix(name), value)
    elif find_unicode_property(name, members, strings):
        return accept_pattern(reader, c'}')
    else:
        snprintf(key, sizeof(key), "gc=%s", name)
    return find_unicode_property(key, members, strings) and accept_pattern(reader, c'}')


cdef int read_property_escape(PatternReader* reader, bint is_negated, ClassValue* value) except -1 nogil:
    cdef bint has_set_syntax = reader.flags & REGEXP_UNICODE_SETS
    cdef size_t mark = reader.strings.size
    cdef CodePointList* strings
    cdef CodePointList* string
    cdef uint32_t index
    if not read_property(reader, &value.members, &strings) or (strings.count and (is_negated or not has_set_syntax)):
        return reject_pattern(reader, "Invalid property name")
    # The `u` flag takes the complement before it ignores case, and the `v` flag after.
    if is_negated and not has_set_syntax:
        invert_code_points(reader.arena, &value.members)
    fold_members(reader, &value.members)
    if is_negated and has_set_syntax:
        invert_code_points(reader.arena, &value.members)
    value.may_have_strings = strings.count > 0
    for index in range(0 if reader.only_validates else strings.count):
        string = unicode_list(strings.items[index])
        push_string(reader, string.items, string.count)
    return pop_strings(reader, mark, value)


cdef bint is_class_escape(PatternReader* reader, int letter) noexcept nogil:
    return letter in (c'd', c'D', c's', c'S', c'w', c'W') or (letter in (c'p', c'P') and reads_unicode(reader))


cdef int read_class_escape(PatternReader* reader, ClassValue* value) except -1 nogil:
    # https://tc39.es/ecma262/#prod-CharacterClassEscape
    cdef int letter = read_pattern_character(reader)
    cdef bint is_negated = letter < c'a'
    memset(value, 0, sizeof(ClassValue))
    if letter in (c'p', c'P'):
        return read_property_escape(reader, is_negated, value)
    if letter in (c'd', c'D'):
        value.members = digit_set()
    elif letter in (c's', c'S'):
        value.members = white_space_set()
    else:
        value.members = word_character_set(reader.flags)
    return invert_code_points(reader.arena, &value.members) if is_negated else 0


cdef int read_class_atom(PatternReader* reader) except -1 nogil:
    """Returns the character. For a class escape it pushes the members and returns NOT_A_CHARACTER."""
    cdef ClassValue value
    if peek_pattern(reader, 0) == PATTERN_EXHAUSTED:
        return reject_pattern(reader, "Unterminated character class")
    if not accept_pattern(reader, c'\\'):
        return read_pattern_character(reader)
    if not is_class_escape(reader, peek_pattern(reader, 0)):
        return read_character_escape(reader, True)
    read_class_escape(reader, &value)
    push_ranges(&reader.ranges, value.members)
    return NOT_A_CHARACTER


cdef int push_character(PatternReader* reader, int character) except -1 nogil:
    if character != NOT_A_CHARACTER:
        push_range(&reader.ranges, character, character)
    return poll(reader.arena.limits, 1)


cdef int push_class_range(PatternReader* reader, int first, int last) except -1 nogil:
    if first > last:
        return reject_pattern(reader, "Range out of order in character class")
    return push_range(&reader.ranges, first, last)


cdef int read_class_ranges(PatternReader* reader, ClassValue* value) except -1 nogil:
    # https://tc39.es/ecma262/#prod-NonemptyClassRanges
    cdef size_t mark = reader.ranges.size
    cdef int first, last
    while not accept_pattern(reader, c']'):
        first = read_class_atom(reader)
        push_character(reader, first)
        if peek_pattern(reader, 1) == c']' or not accept_pattern(reader, c'-'):
            continue
        last = read_class_atom(reader)
        if first != NOT_A_CHARACTER and last != NOT_A_CHARACTER:
            push_class_range(reader, first, last)
        elif reads_unicode(reader):
            return reject_pattern(reader, "Invalid character class")
        else:
            push_character(reader, c'-')
            push_character(reader, last)
    pop_ranges(reader.arena, &reader.ranges, mark, &value.members)
    return fold_members(reader, &value.members)


cdef inline bint is_one_of(int unit, const char* characters) noexcept nogil:
    return 0 < unit < 0x80 and strchr(characters, unit) != NULL


cdef int read_set_character(PatternReader* reader) except -1 nogil:
    # https://tc39.es/ecma262/#prod-ClassSetCharacter
    cdef int unit = peek_pattern(reader, 0)
    if unit == PATTERN_EXHAUSTED:
        return reject_pattern(reader, "Unterminated character class")
    if accept_pattern(reader, c'\\'):
        if not is_one_of(peek_pattern(reader, 0), "&-!#%,:;<=>@`~"):
            return read_character_escape(reader, True)
    elif is_one_of(unit, "()[]{}/-|"):
        return reject_pattern(reader, "Invalid character in character class")
    elif unit == peek_pattern(reader, 1) and is_one_of(unit, "&!#$%*+,.:;<=>?@^`~"):
        return reject_pattern(reader, "Invalid set operation in character class")
    return read_pattern_character(reader)


cdef int read_string_disjunction(PatternReader* reader, ClassValue* value) except -1 nogil:
    # https://tc39.es/ecma262/#prod-ClassStringDisjunction
    cdef size_t range_mark = reader.ranges.size
    cdef size_t string_mark = reader.strings.size
    cdef size_t start
    cdef uint32_t* code_points
    cdef uint32_t character, count
    while True:
        # The string waits on top of the ranges until its length is known.
        start = reader.ranges.size
        while peek_pattern(reader, 0) not in (c'|', c'}'):
            character = read_set_character(reader)
            buffer_append(&reader.ranges, &character, sizeof(uint32_t))
        code_points = <uint32_t*>(reader.ranges.data + start)
        count = (reader.ranges.size - start) // sizeof(uint32_t)
        reader.ranges.size = start
        if count == 1:
            push_character(reader, code_points[0])
        else:
            push_string(reader, code_points, count)
            value.may_have_strings = True
        if read_pattern_character(reader) == c'}':
            break
    pop_ranges(reader.arena, &reader.ranges, range_mark, &value.members)
    fold_members(reader, &value.members)
    return pop_strings(reader, string_mark, value)


cdef inline bint is_at_pair(PatternReader* reader, int first, int second) noexcept nogil:
    return peek_pattern(reader, 0) == first and peek_pattern(reader, 1) == second


cdef bint read_set_operand(PatternReader* reader, ClassValue* value) except -1 nogil:
    """Reads an operand or a range, and says whether it was a range."""
    cdef size_t mark = reader.ranges.size
    cdef int first, last
    cdef bint is_range = False
    memset(value, 0, sizeof(ClassValue))
    if accept_pattern(reader, c'['):
        read_class(reader, value)
    elif is_at_pair(reader, c'\\', c'q') and peek_pattern(reader, 2) == c'{':
        reader.position += 3
        read_string_disjunction(reader, value)
    elif is_class_escape(reader, peek_pattern(reader, 1)) and accept_pattern(reader, c'\\'):
        read_class_escape(reader, value)
    else:
        first = read_set_character(reader)
        is_range = peek_pattern(reader, 1) != c'-' and accept_pattern(reader, c'-')
        last = read_set_character(reader) if is_range else first
        push_class_range(reader, first, last)
        pop_ranges(reader.arena, &reader.ranges, mark, &value.members)
        fold_members(reader, &value.members)
    return is_range


cdef int read_set_union(PatternReader* reader, ClassValue* value) except -1 nogil:
    """`value` holds the first operand."""
    cdef size_t range_mark = reader.ranges.size
    cdef size_t string_mark = reader.strings.size
    cdef ClassValue operand = value[0]
    while True:
        push_ranges(&reader.ranges, operand.members)
        buffer_append(&reader.strings, operand.strings, operand.string_count * sizeof(CodePointList*))
        value.may_have_strings |= operand.may_have_strings
        if accept_pattern(reader, c']'):
            break
        read_set_operand(reader, &operand)
    pop_ranges(reader.arena, &reader.ranges, range_mark, &value.members)
    return pop_strings(reader, string_mark, value)


cdef int read_set_expression(PatternReader* reader, ClassValue* value) except -1 nogil:
    # https://tc39.es/ecma262/#prod-ClassSetExpression
    if accept_pattern(reader, c']'):
        return 0
    cdef bint is_range = read_set_operand(reader, value)
    cdef int symbol = peek_pattern(reader, 0)
    if is_range or symbol not in (c'&', c'-') or not is_at_pair(reader, symbol, symbol):
        return read_set_union(reader, value)
    cdef SetOperation operation = SET_INTERSECTION if symbol == c'&' else SET_DIFFERENCE
    cdef ClassValue operand
    while not accept_pattern(reader, c']'):
        if not is_at_pair(reader, symbol, symbol) or peek_pattern(reader, 2) == symbol:
            return reject_pattern(reader, "Invalid set operation in character class")
        reader.position += 2
        if read_set_operand(reader, &operand):
            return reject_pattern(reader, "Invalid set operation in character class")
        combine_code_points(reader.arena, &value.members, operation, operand.members)
        poll(reader.arena.limits, value.string_count)
        filter_strings(value, operation, &operand)
        if operation == SET_INTERSECTION:
            value.may_have_strings &= operand.may_have_strings
    return 0


cdef int read_class(PatternReader* reader, ClassValue* value) except -1 nogil:
    check_stack(reader.arena.limits)
    cdef bint is_negated = accept_pattern(reader, c'^')
    memset(value, 0, sizeof(ClassValue))
    if reader.flags & REGEXP_UNICODE_SETS:
        read_set_expression(reader, value)
    else:
        read_class_ranges(reader, value)
    if is_negated and value.may_have_strings:
        return reject_pattern(reader, "Negated character class may contain strings")
    return invert_code_points(reader.arena, &value.members) if is_negated else 0


cdef PatternNode* new_class_node(PatternReader* reader, ClassValue* value) except NULL nogil:
    """Longer strings are tried first, then single characters, then the empty string."""
    cdef PatternNode* single = new_set_node(reader, value.members)
    if value.string_count == 0:
        return single
    cdef PatternNode* choice = new_pattern_node(reader, PATTERN_ALTERNATIVES)
    cdef PatternNode* sequence
    cdef CodePointList* string = NULL
    cdef size_t index, offset
    for index in range(value.string_count):
        string = value.strings[index]
        if string.count == 0:
            append_pattern_child(choice, single)
        sequence = new_pattern_node(reader, PATTERN_SEQUENCE)
        for offset in range(string.count):
            append_pattern_child(sequence, new_character_node(reader, string.items[offset]))
        append_pattern_child(choice, sequence)
    if string.count:
        append_pattern_child(choice, single)
    return choice


cdef PatternNode* parse_class_escape(PatternReader* reader) except NULL nogil:
    cdef ClassValue value
    read_class_escape(reader, &value)
    return new_class_node(reader, &value)


cdef PatternNode* parse_character_class(PatternReader* reader) except NULL nogil:
    cdef ClassValue value
    read_class(reader, &value)
    return new_class_node(reader, &value)


cdef PatternNode* new_dot_node(PatternReader* reader) except NULL nogil:
    cdef CodePointSet members = line_terminator_set()
    if reader.flags & REGEXP_DOT_ALL:
        members.count = 0
    invert_code_points(reader.arena, &members)
    return new_set_node(reader, members)
