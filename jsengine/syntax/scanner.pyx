"""White space, comments, words and punctuators.

The scanner reads Source.bytes whatever the width of the text, and looks at the text itself only for bytes above 127.
A zero byte follows the last one, so loops test for the end only when they meet a zero.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memchr, memset, strcspn

from jsengine.base.buffer cimport Buffer, buffer_extend
from jsengine.base.limits cimport poll
from jsengine.base.platform cimport trailing_zeros64, unlikely
from jsengine.base.text cimport text_at, text_code_point_at
from jsengine.base.unicode cimport is_id_continue, is_id_start, is_line_terminator, is_white_space
from jsengine.syntax.ast cimport Name
from jsengine.syntax.literals cimport scan_number, scan_string, scan_template, scan_unicode_escape
from jsengine.syntax.names cimport append_to_scratch, intern_scratch, intern_source_bytes, load_name_word
from jsengine.syntax.parser cimport CONTEXT_MODULE, TokenRecord
from jsengine.syntax.state cimport Parser, reject_at
from jsengine.syntax.tokens cimport (
    TOKEN_ADD, TOKEN_AFTER_NEWLINE, TOKEN_AND, TOKEN_ARROW, TOKEN_ASSIGN, TOKEN_ASSIGN_ADD, TOKEN_BIT_AND,
    TOKEN_BIT_NOT, TOKEN_BIT_OR, TOKEN_BIT_XOR, TOKEN_COALESCE, TOKEN_COLON, TOKEN_COMMA, TOKEN_DECREMENT, TOKEN_DIVIDE,
    TOKEN_DOT, TOKEN_ELLIPSIS, TOKEN_END, TOKEN_EQUAL, TOKEN_ESCAPED_KEYWORD, TOKEN_EXPONENT, TOKEN_GREATER,
    TOKEN_GREATER_EQUAL, TOKEN_HAS_ESCAPE, TOKEN_IDENTIFIER, TOKEN_INCREMENT, TOKEN_LEFT_BRACE, TOKEN_LEFT_BRACKET,
    TOKEN_LEFT_PARENTHESIS, TOKEN_LESS, TOKEN_LESS_EQUAL, TOKEN_MULTIPLY, TOKEN_NOT, TOKEN_NOT_EQUAL, TOKEN_OR,
    TOKEN_PRIVATE_NAME, TOKEN_QUESTION, TOKEN_QUESTION_DOT, TOKEN_REMAINDER, TOKEN_RIGHT_BRACE, TOKEN_RIGHT_BRACKET,
    TOKEN_RIGHT_PARENTHESIS, TOKEN_SEMICOLON, TOKEN_SHIFT_LEFT, TOKEN_SHIFT_RIGHT, TOKEN_SHIFT_RIGHT_UNSIGNED,
    TOKEN_STRICT_EQUAL, TOKEN_STRICT_NOT_EQUAL, TOKEN_SUBTRACT, Token,
)

cdef enum CharacterClass:
    # Below these, a character's class is the token that it makes by itself.
    CLASS_OTHER = 200
    CLASS_SPACE, CLASS_NEWLINE, CLASS_LETTER, CLASS_DIGIT, CLASS_QUOTE, CLASS_OPERATOR

cdef uint8_t[256] character_classes
cdef uint8_t[256] continues_word


cdef void classify(const char* characters, uint8_t character_class) noexcept nogil:
    while characters[0]:
        character_classes[<uint8_t>characters[0]] = character_class
        continues_word[<uint8_t>characters[0]] = character_class in (CLASS_LETTER, CLASS_DIGIT)
        characters += 1


cdef void fill_character_classes() noexcept nogil:
    memset(character_classes, CLASS_OTHER, sizeof(character_classes))
    classify(" \t\v\f", CLASS_SPACE)
    classify("\n\r", CLASS_NEWLINE)
    classify("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ$_", CLASS_LETTER)
    classify("0123456789", CLASS_DIGIT)
    classify("'\"", CLASS_QUOTE)
    classify(".?=!+-*/%&|^<>", CLASS_OPERATOR)
    classify("{", TOKEN_LEFT_BRACE)
    classify("}", TOKEN_RIGHT_BRACE)
    classify("(", TOKEN_LEFT_PARENTHESIS)
    classify(")", TOKEN_RIGHT_PARENTHESIS)
    classify("[", TOKEN_LEFT_BRACKET)
    classify("]", TOKEN_RIGHT_BRACKET)
    classify(";", TOKEN_SEMICOLON)
    classify(",", TOKEN_COMMA)
    classify(":", TOKEN_COLON)
    classify("~", TOKEN_BIT_NOT)


fill_character_classes()


cdef inline int set_token(Parser* parser, uint32_t kind, uint32_t length) noexcept nogil:
    parser.token.kind = kind
    parser.token.end = parser.token.start + length
    return 0


cdef int next_token(Parser* parser) except -1 nogil:
    cdef const uint8_t* characters = parser.bytes
    cdef size_t position = parser.token.end, end
    cdef uint32_t flags = 0
    cdef uint8_t character_class
    cdef Name* name
    if unlikely(parser.limits.countdown <= 0 or parser.token_log != NULL):
        between_tokens(parser)
    parser.limits.countdown -= 1
    parser.previous_end = position
    while True:
        character_class = character_classes[characters[position]]
        if character_class == CLASS_SPACE:
            position += 1
        elif character_class == CLASS_NEWLINE:
            flags = TOKEN_AFTER_NEWLINE
            position = skip_indentation(characters, position + 1)
        else:
            break
    parser.token.start = position
    parser.token.flags = flags
    if character_class < CLASS_OTHER:
        return set_token(parser, character_class, 1)
    if character_class != CLASS_LETTER:
        return scan_other(parser, character_class)
    end = position + 1
    while continues_word[characters[end]]:
        end += 1
    if unlikely(characters[end] == c'\\' or characters[end] >= 0x80):
        return scan_unusual_word(parser, position)
    name = intern_source_bytes(parser, position, end)
    parser.token.name = name
    return set_token(parser, name.token, end - position)


cdef inline size_t skip_indentation(const uint8_t* characters, size_t position) noexcept nogil:
    cdef uint64_t others = load_name_word(characters + position, 8) ^ 0x2020202020202020ULL
    while others == 0:
        position += 8
        others = load_name_word(characters + position, 8) ^ 0x2020202020202020ULL
    return position + trailing_zeros64(others) // 8


cdef int between_tokens(Parser* parser) except -1 nogil:
    cdef Buffer* log = parser.token_log
    cdef Token* token = &parser.token
    poll(parser.limits, 0)
    if log != NULL and token.end > token.start:
        # Going back over an arrow function's parameters reads some tokens again.
        while log.size and (<TokenRecord*>(log.data + log.size))[-1].start >= token.start:
            log.size -= sizeof(TokenRecord)
        (<TokenRecord*>buffer_extend(log, sizeof(TokenRecord)))[0] = TokenRecord(token.kind, token.start, token.end)
    return 0


cdef int seek_token(Parser* parser, uint32_t position) except -1 nogil:
    parser.token.start = parser.token.end = position
    return next_token(parser)


cdef int peek_token(Parser* parser, int distance, Token* token) except -1 nogil:
    cdef Token current = parser.token
    cdef uint32_t previous_end = parser.previous_end
    while distance:
        next_token(parser)
        distance -= 1
    token[0] = parser.token
    parser.token = current
    parser.previous_end = previous_end
    return 0


cdef int scan_other(Parser* parser, uint8_t character_class) except -1 nogil:
    """Everything but the commonest tokens. Comments and unusual spaces are skipped here too."""
    cdef uint32_t position = parser.token.start, after
    while True:
        if character_class == CLASS_QUOTE:
            return scan_string(parser)
        if character_class == CLASS_DIGIT:
            return scan_number(parser)
        if character_class == CLASS_LETTER:
            return scan_word(parser, position)
        if character_class < CLASS_OTHER:
            return set_token(parser, character_class, 1)
        after = skip_blank(parser, position)
        if after == position:
            return scan_operator(parser) if character_class == CLASS_OPERATOR else scan_rare(parser)
        position = parser.token.start = after
        character_class = character_classes[parser.bytes[position]]


cdef inline int64_t skip_blank(Parser* parser, uint32_t position) except -1 nogil:
    """Returns the end of the comment or white space at `position`, which is `position` if there is none."""
    cdef const uint8_t* here = parser.bytes + position
    cdef uint32_t unit = here[0]
    if unit == c'/':
        if here[1] == c'/':
            return skip_line(parser, position)
        return skip_block_comment(parser, position) if here[1] == c'*' else position
    if unit == c'<':
        if here[1] == c'!' and here[2] == c'-' and here[3] == c'-' and not parser.code.flags & CONTEXT_MODULE:
            return skip_line(parser, position)
    elif unit == c'-':
        if here[1] == c'-' and here[2] == c'>' and not parser.code.flags & CONTEXT_MODULE:
            if follows_newline(&parser.token) or parser.previous_end == 0:
                return skip_line(parser, position)
    elif unit == c'#':
        if position == 0 and here[1] == c'!':
            return skip_line(parser, position)
    elif unit <= c' ' or unit >= 0x80:
        if unit >= 0x80:
            unit = text_at(parser.source.text, position)
        if is_line_terminator(unit):
            parser.token.flags |= TOKEN_AFTER_NEWLINE
            return skip_indentation(parser.bytes, position + 1)
        return position + is_white_space(unit)
    return position


cdef uint32_t skip_line(const Parser* parser, uint32_t position) noexcept nogil:
    while True:
        position += strcspn(<const char*>parser.bytes + position, b"\n\r\xff")
        if position == parser.length or is_line_terminator(text_at(parser.source.text, position)):
            return position
        position += 1


cdef int64_t skip_block_comment(Parser* parser, uint32_t start) except -1 nogil:
    cdef const uint8_t* first = parser.bytes + start + 2
    cdef const uint8_t* end = parser.bytes + parser.length
    cdef const uint8_t* slash = first
    cdef uint32_t position
    while True:
        slash = <const uint8_t*>memchr(slash + 1, c'/', end - slash - 1) if slash < end else NULL
        if slash == NULL:
            return reject_at(parser, start, "Invalid or unexpected token")
        if slash[-1] == c'*':
            break
    if not follows_newline(&parser.token):
        for position in range(start, slash - parser.bytes):
            if is_line_terminator(text_at(parser.source.text, position)):
                parser.token.flags |= TOKEN_AFTER_NEWLINE
                break
    return slash + 1 - parser.bytes


cdef inline int set_operator(Parser* parser, uint32_t kind, uint32_t length) noexcept nogil:
    """A binary operator, or its assignment if `=` follows."""
    if parser.bytes[parser.token.start + length] == c'=':
        return set_token(parser, kind - TOKEN_ADD + TOKEN_ASSIGN_ADD, length + 1)
    return set_token(parser, kind, length)


cdef inline int scan_operator(Parser* parser) except -1 nogil:
    cdef const uint8_t* here = parser.bytes + parser.token.start
    cdef uint8_t first = here[0], second = here[1]
    if first == c'.':
        if c'0' <= second <= c'9':
            return scan_number(parser)
        if second == c'.' and here[2] == c'.':
            return set_token(parser, TOKEN_ELLIPSIS, 3)
        return set_token(parser, TOKEN_DOT, 1)
    elif first == c'=':
        if second == c'=':
            return set_token(parser, TOKEN_STRICT_EQUAL, 3) if here[2] == c'=' else set_token(parser, TOKEN_EQUAL, 2)
        return set_token(parser, TOKEN_ARROW, 2) if second == c'>' else set_token(parser, TOKEN_ASSIGN, 1)
    elif first == c'!':
        if second != c'=':
            return set_token(parser, TOKEN_NOT, 1)
        if here[2] == c'=':
            return set_token(parser, TOKEN_STRICT_NOT_EQUAL, 3)
        return set_token(parser, TOKEN_NOT_EQUAL, 2)
    elif first == c'?':
        if second == c'.' and not c'0' <= here[2] <= c'9':
            return set_token(parser, TOKEN_QUESTION_DOT, 2)
        return set_operator(parser, TOKEN_COALESCE, 2) if second == c'?' else set_token(parser, TOKEN_QUESTION, 1)
    elif first == c'+':
        return set_token(parser, TOKEN_INCREMENT, 2) if second == c'+' else set_operator(parser, TOKEN_ADD, 1)
    elif first == c'-':
        return set_token(parser, TOKEN_DECREMENT, 2) if second == c'-' else set_operator(parser, TOKEN_SUBTRACT, 1)
    elif first == c'*':
        return set_operator(parser, TOKEN_EXPONENT, 2) if second == c'*' else set_operator(parser, TOKEN_MULTIPLY, 1)
    elif first == c'&':
        return set_operator(parser, TOKEN_AND, 2) if second == c'&' else set_operator(parser, TOKEN_BIT_AND, 1)
    elif first == c'|':
        return set_operator(parser, TOKEN_OR, 2) if second == c'|' else set_operator(parser, TOKEN_BIT_OR, 1)
    elif first == c'<':
        if second == c'<':
            return set_operator(parser, TOKEN_SHIFT_LEFT, 2)
        return set_token(parser, TOKEN_LESS_EQUAL, 2) if second == c'=' else set_token(parser, TOKEN_LESS, 1)
    elif first == c'>':
        if second == c'>' and here[2] == c'>':
            return set_operator(parser, TOKEN_SHIFT_RIGHT_UNSIGNED, 3)
        if second == c'>':
            return set_operator(parser, TOKEN_SHIFT_RIGHT, 2)
        return set_token(parser, TOKEN_GREATER_EQUAL, 2) if second == c'=' else set_token(parser, TOKEN_GREATER, 1)
    elif first == c'/':
        return set_operator(parser, TOKEN_DIVIDE, 1)
    return set_operator(parser, TOKEN_REMAINDER if first == c'%' else TOKEN_BIT_XOR, 1)


cdef int scan_rare(Parser* parser) except -1 nogil:
    cdef uint32_t start = parser.token.start
    if start == parser.length:
        return set_token(parser, TOKEN_END, 0)
    if parser.bytes[start] == c'`':
        return scan_template(parser)
    if parser.bytes[start] == c'@' and parser.typescript:
        return reject_at(parser, start, "Decorators are not supported")
    if parser.bytes[start] == c'#' and character_classes[parser.bytes[start + 1]] == CLASS_LETTER:
        return scan_word(parser, start + 1)
    return scan_unusual_word(parser, start + (parser.bytes[start] == c'#'))


cdef int scan_word(Parser* parser, uint32_t first) except -1 nogil:
    cdef uint32_t end = first
    while continues_word[parser.bytes[end]]:
        end += 1
    if parser.bytes[end] == c'\\' or parser.bytes[end] >= 0x80:
        return scan_unusual_word(parser, first)
    parser.token.name = intern_source_bytes(parser, parser.token.start, end)
    return set_token(parser, parser.token.name.token, end - parser.token.start)


cdef int scan_unusual_word(Parser* parser, uint32_t first) except -1 nogil:
    """A word with escapes or characters beyond ASCII. `first` is after the # of a private name."""
    cdef uint32_t position = first, after, kind
    cdef int32_t code_point
    cdef bint escaped
    if first != parser.token.start:
        append_to_scratch(parser, c'#')
    while position < parser.length:
        code_point = text_code_point_at(parser.source.text, position)
        after = position + 1 + (code_point > 0xFFFF)
        escaped = code_point == c'\\'
        if escaped:
            after += 1
            code_point = scan_unicode_escape(parser, &after) if parser.bytes[position + 1] == c'u' else -1
            parser.token.flags |= TOKEN_HAS_ESCAPE
        if code_point < 0 or not (is_id_start(code_point) if position == first else is_id_continue(code_point)):
            if escaped:
                reject_at(parser, position, "Invalid Unicode escape sequence")
            break
        append_to_scratch(parser, code_point)
        position = after
    if position == first:
        reject_at(parser, parser.token.start, "Invalid or unexpected token")
    parser.token.name = intern_scratch(parser)
    kind = parser.token.name.token
    if parser.token.flags & TOKEN_HAS_ESCAPE and kind != TOKEN_PRIVATE_NAME:
        kind = TOKEN_ESCAPED_KEYWORD if kind < TOKEN_IDENTIFIER else TOKEN_IDENTIFIER
    return set_token(parser, kind, position - parser.token.start)


cdef uint32_t skip_identifier_characters(const Parser* parser, uint32_t position) noexcept nogil:
    cdef uint32_t code_point
    while continues_word[parser.bytes[position]] or parser.bytes[position] >= 0x80:
        code_point = text_code_point_at(parser.source.text, position)
        if not is_id_continue(code_point):
            break
        position += 1 + (code_point > 0xFFFF)
    return position
