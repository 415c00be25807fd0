"""Strings, numbers, templates and regular expression literals."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint8_t
from libc.string cimport strchr

from jsengine.base.number_text cimport decimal_text_to_number, digit_value, radix_text_to_number
from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport Text, text_at, text_slice
from jsengine.base.unicode cimport MAX_CODE_POINT, is_line_terminator
from jsengine.syntax.ast cimport (
    NODE_BIGINT, NODE_NUMBER, NODE_REGEXP, NODE_STRING, NODE_TEMPLATE_STRING, Name, Node, NodeKind,
)
from jsengine.syntax.names cimport append_to_scratch, intern_scratch, intern_source_range
from jsengine.syntax.scanner cimport next_token, skip_identifier_characters
from jsengine.syntax.state cimport (
    CODE_ONLY_CHECKED, Parser, in_strict_code, new_node, reject_at, reject_regexp, reject_token,
)
from jsengine.syntax.tokens cimport (
    TOKEN_BAD_ESCAPE, TOKEN_BIGINT, TOKEN_HAS_ESCAPE, TOKEN_LEGACY_OCTAL, TOKEN_NUMBER, TOKEN_REGEXP, TOKEN_STRING,
    TOKEN_TEMPLATE_END, TOKEN_TEMPLATE_PART,
)

cdef enum:
    # What an escape can be besides a code point.
    ESCAPE_MALFORMED = -1
    ESCAPE_LINE_CONTINUATION = -2
    # Integers with no more digits than this are exact in a double.
    EXACT_DIGITS = 15

cdef const char* INVALID_TOKEN = "Invalid or unexpected token"


cdef int32_t scan_hex_digits(const Parser* parser, uint32_t* position, int count) noexcept nogil:
    cdef int32_t value = 0
    while count:
        if digit_value(parser.bytes[position[0]]) >= 16:
            return ESCAPE_MALFORMED
        value = value * 16 + digit_value(parser.bytes[position[0]])
        position[0] += 1
        count -= 1
    return value


cdef int32_t scan_unicode_escape(const Parser* parser, uint32_t* position) noexcept nogil:
    cdef int32_t value = 0
    cdef uint32_t first = position[0] + 1, end = first
    if parser.bytes[position[0]] != c'{':
        return scan_hex_digits(parser, position, 4)
    while digit_value(parser.bytes[end]) < 16 and value <= MAX_CODE_POINT:
        value = value * 16 + digit_value(parser.bytes[end])
        end += 1
    if end == first or value > MAX_CODE_POINT or parser.bytes[end] != c'}':
        return ESCAPE_MALFORMED
    position[0] = end + 1
    return value


cdef int32_t scan_escape(Parser* parser, uint32_t* position) noexcept nogil:
    """Reads what follows a backslash, and marks the token if that is a legacy octal escape, 8 or 9."""
    cdef const uint8_t* characters = parser.bytes
    cdef uint32_t first = position[0]
    if first == parser.length:
        return ESCAPE_LINE_CONTINUATION
    cdef int32_t value = text_at(parser.source.text, first)
    cdef const char* letters = "bfnrtv"
    cdef const char* controls = "\b\f\n\r\t\v"
    position[0] += 1
    if value in (c'b', c'f', c'n', c'r', c't', c'v'):
        return controls[strchr(letters, value) - letters]
    if value == c'x':
        return scan_hex_digits(parser, position, 2)
    if value == c'u':
        return scan_unicode_escape(parser, position)
    if is_line_terminator(value):
        position[0] += value == c'\r' and characters[first + 1] == c'\n'
        return ESCAPE_LINE_CONTINUATION
    if c'0' <= value <= c'9' and (value != c'0' or digit_value(characters[first + 1]) < 10):
        parser.token.flags |= TOKEN_LEGACY_OCTAL
    if c'0' <= value <= c'7':
        value -= c'0'
        while position[0] < first + 3 and digit_value(characters[position[0]]) < 8 and value * 8 <= 0xFF:
            value = value * 8 + digit_value(characters[position[0]])
            position[0] += 1
    return value


cdef int reject_escape(Parser* parser, uint32_t backslash) except -1 nogil:
    if parser.bytes[backslash + 1] == c'x':
        return reject_at(parser, backslash, "Invalid hexadecimal escape sequence")
    return reject_at(parser, backslash, "Invalid Unicode escape sequence")


cdef int scan_string(Parser* parser) except -1 nogil:
    cdef const uint8_t* characters = parser.bytes
    cdef uint32_t position = parser.token.start + 1, after
    cdef uint8_t quote = characters[position - 1], character = characters[position]
    while character != quote:
        if unlikely(character == c'\\'):
            parser.token.flags |= TOKEN_HAS_ESCAPE
            after = position + 1
            if scan_escape(parser, &after) == ESCAPE_MALFORMED:
                reject_escape(parser, position)
            position = after
        elif unlikely(character <= c'\r') and (character in (c'\n', c'\r') or position == parser.length):
            reject_at(parser, parser.token.start, INVALID_TOKEN)
        else:
            position += 1
        character = characters[position]
    parser.token.kind = TOKEN_STRING
    parser.token.end = position + 1
    return 0


cdef int scan_template(Parser* parser) except -1 nogil:
    cdef const uint8_t* characters = parser.bytes
    cdef uint32_t position = parser.token.start + 1
    cdef uint8_t character
    while True:
        if position == parser.length:
            reject_at(parser, parser.token.start, "Unterminated template literal")
        character = characters[position]
        position += 1
        if character == c'`':
            parser.token.kind = TOKEN_TEMPLATE_END
            break
        if character == c'$' and characters[position] == c'{':
            parser.token.kind = TOKEN_TEMPLATE_PART
            position += 1
            break
        if character in (c'\\', c'\r'):
            parser.token.flags |= TOKEN_HAS_ESCAPE
            if character == c'\\' and scan_escape(parser, &position) == ESCAPE_MALFORMED:
                parser.token.flags |= TOKEN_BAD_ESCAPE
    parser.token.end = position
    return 0


cdef Name* quoted_value(Parser* parser, uint32_t position, uint32_t end, bint raw) except NULL nogil:
    """The value of the current token's text between its delimiters."""
    cdef int32_t unit
    if not parser.token.flags & TOKEN_HAS_ESCAPE:
        return intern_source_range(parser, position, end)
    while position < end:
        unit = text_at(parser.source.text, position)
        position += 1
        if unit == c'\r':
            unit = c'\n'
            position += parser.bytes[position] == c'\n'
        elif unit == c'\\' and not raw:
            unit = scan_escape(parser, &position)
        if unit >= 0:
            append_to_scratch(parser, unit)
    return intern_scratch(parser)


cdef inline Node* literal_node(Parser* parser, NodeKind kind) except NULL nogil:
    cdef Node* node = new_node(parser, kind, parser.token.start)
    node.end = parser.token.end
    return node


cdef Node* parse_string_literal(Parser* parser, bint needs_value) except NULL nogil:
    if parser.token.kind != TOKEN_STRING:
        reject_token(parser)
    cdef Node* node = literal_node(parser, NODE_STRING)
    if parser.token.flags & TOKEN_LEGACY_OCTAL and in_strict_code(parser):
        reject_at(parser, node.start, "Octal escape sequences are not allowed in strict mode.")
    if needs_value:
        node.name = quoted_value(parser, node.start + 1, node.end - 1, False)
    next_token(parser)
    return node


cdef Node* parse_template_string(Parser* parser, bint tagged) except NULL nogil:
    cdef Node* node = new_node(parser, NODE_TEMPLATE_STRING, parser.token.start + 1)
    cdef bint malformed = parser.token.flags & (TOKEN_BAD_ESCAPE | TOKEN_LEGACY_OCTAL)
    node.end = parser.token.end - (1 if parser.token.kind == TOKEN_TEMPLATE_END else 2)
    if malformed and not tagged:
        if parser.token.flags & TOKEN_BAD_ESCAPE:
            reject_at(parser, node.start, "Invalid escape sequence in template string")
        reject_at(parser, node.start, "Octal escape sequences are not allowed in template strings")
    if not parser.code.flags & CODE_ONLY_CHECKED:
        if not malformed:
            node.name = quoted_value(parser, node.start, node.end, False)
        if tagged:
            node.data.second_name = quoted_value(parser, node.start, node.end, True)
    next_token(parser)
    return node


cdef inline uint32_t radix_of(const uint8_t* literal) noexcept nogil:
    """The radix that a prefix such as 0x gives, or 10."""
    cdef uint8_t letter = literal[1] | 0x20
    if literal[0] != c'0':
        return 10
    return 16 if letter == c'x' else 8 if letter == c'o' else 2 if letter == c'b' else 10


cdef inline int64_t scan_digits(Parser* parser, uint32_t position, uint32_t radix) except -1 nogil:
    """One digit or more, with single separators between them."""
    cdef const uint8_t* characters = parser.bytes
    if digit_value(characters[position]) >= radix:
        reject_at(parser, parser.token.start, INVALID_TOKEN)
    while True:
        while digit_value(characters[position]) < radix:
            position += 1
        if characters[position] != c'_':
            return position
        position += 1
        if characters[position] == c'_':
            reject_at(parser, position, "Only one underscore is allowed as numeric separator")
        if digit_value(characters[position]) >= radix:
            reject_at(parser, position, "Numeric separators are not allowed at the end of numeric literals")


cdef bint is_legacy_octal(const uint8_t* digits) noexcept nogil:
    while digit_value(digits[0]) < 8:
        digits += 1
    return digit_value(digits[0]) >= 10


cdef int scan_number(Parser* parser) except -1 nogil:
    cdef const uint8_t* characters = parser.bytes
    cdef uint32_t position = parser.token.start, radix = radix_of(characters + position)
    cdef bint may_be_big = True
    if radix != 10:
        position = scan_digits(parser, position + 2, radix)
    elif characters[position] == c'0':
        if digit_value(characters[position + 1]) < 10:
            parser.token.flags |= TOKEN_LEGACY_OCTAL
            may_be_big = False
            radix = 8 if is_legacy_octal(characters + position) else 10
        while digit_value(characters[position]) < 10:
            position += 1
    elif characters[position] != c'.':
        position = scan_digits(parser, position, 10)
    if radix == 10 and characters[position] == c'.':
        may_be_big = False
        position += 1
        if digit_value(characters[position]) < 10:
            position = scan_digits(parser, position, 10)
    if radix == 10 and characters[position] | 0x20 == c'e':
        may_be_big = False
        position = scan_digits(parser, position + 1 + (characters[position + 1] in (c'+', c'-')), 10)
    parser.token.kind = TOKEN_NUMBER
    if may_be_big and characters[position] == c'n':
        parser.token.kind = TOKEN_BIGINT
        position += 1
    if characters[position] == c'\\' or skip_identifier_characters(parser, position) != position:
        reject_at(parser, parser.token.start, INVALID_TOKEN)
    parser.token.end = position
    return 0


cdef double number_value(Parser* parser) except -1 nogil:
    cdef const uint8_t* characters = parser.bytes + parser.token.start
    cdef Text text = Text(characters, parser.token.end - parser.token.start, False)
    cdef uint32_t radix = radix_of(characters), index = 0
    cdef int64_t integer = 0
    if radix != 10:
        return radix_text_to_number(parser.limits, text_slice(text, 2, text.length), radix)
    if parser.token.flags & TOKEN_LEGACY_OCTAL and is_legacy_octal(characters):
        return radix_text_to_number(parser.limits, text, 8)
    while index < EXACT_DIGITS and c'0' <= characters[index] <= c'9':
        integer = integer * 10 + characters[index] - c'0'
        index += 1
    return integer if index == text.length else decimal_text_to_number(parser.limits, text)


cdef Node* parse_numeric_literal(Parser* parser) except NULL nogil:
    cdef Node* node = literal_node(parser, NODE_NUMBER if parser.token.kind == TOKEN_NUMBER else NODE_BIGINT)
    cdef uint32_t position
    if parser.token.flags & TOKEN_LEGACY_OCTAL and in_strict_code(parser):
        if is_legacy_octal(parser.bytes + node.start):
            reject_at(parser, node.start, "Octal literals are not allowed in strict mode.")
        reject_at(parser, node.start, "Decimals with leading zeros are not allowed in strict mode.")
    if node.kind == NODE_BIGINT:
        node.op = radix_of(parser.bytes + node.start)
        for position in range(node.start + (0 if node.op == 10 else 2), node.end - 1):
            if parser.bytes[position] != c'_':
                append_to_scratch(parser, parser.bytes[position])
        node.name = intern_scratch(parser)
    elif not parser.code.flags & CODE_ONLY_CHECKED:
        node.data.number = number_value(parser)
    next_token(parser)
    return node


cdef Node* parse_regexp_literal(Parser* parser) except NULL nogil:
    cdef Text source = parser.source.text
    cdef uint32_t start = parser.token.start, slash = start + 1, unit
    cdef bint in_class = False, escaped = False
    cdef const char* problem = NULL
    while True:
        unit = text_at(source, slash) if slash < parser.length else c'\n'
        if is_line_terminator(unit):
            reject_at(parser, start, "Invalid regular expression: missing /")
        if escaped:
            escaped = False
        elif unit == c'\\':
            escaped = True
        elif unit in (c'[', c']'):
            in_class = unit == c'['
        elif unit == c'/' and not in_class:
            break
        slash += 1
    parser.token.kind = TOKEN_REGEXP
    parser.token.end = skip_identifier_characters(parser, slash + 1)
    cdef Node* node = literal_node(parser, NODE_REGEXP)
    node.name = intern_source_range(parser, start + 1, slash)
    node.data.second_name = intern_source_range(parser, slash + 1, node.end)
    # A function that has a summary has been checked already.
    if parser.request.validate_regexp != NULL and parser.code.summary == NULL:
        parser.request.validate_regexp(parser.limits, node.name.text, node.data.second_name.text, &problem)
        if problem != NULL:
            reject_regexp(parser, node, problem)
    next_token(parser)
    return node
