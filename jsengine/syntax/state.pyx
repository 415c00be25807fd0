"""The wording of syntax errors, and sets of positions."""

from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memset, strlen, strncmp

from jsengine.base.arena cimport arena_allocate
from jsengine.base.buffer cimport Buffer, buffer_extend
from jsengine.base.text cimport Text, ascii_text, text_copy, text_slice
from jsengine.syntax.ast cimport Name, Node
from jsengine.syntax.tokens cimport (
    TOKEN_AWAIT, TOKEN_BIGINT, TOKEN_END, TOKEN_ENUM, TOKEN_ESCAPED_KEYWORD, TOKEN_IDENTIFIER, TOKEN_NUMBER,
    TOKEN_PRIVATE_NAME, TOKEN_STRING, TOKEN_TEMPLATE_END, TOKEN_TEMPLATE_PART, TOKEN_YIELD,
)


cdef int remember_position(Parser* parser, Buffer* bits, uint32_t position) except -1 nogil:
    cdef size_t offset = position - parser.start, missing
    if offset // 8 >= bits.size:
        missing = offset // 8 + 1 - bits.size
        memset(buffer_extend(bits, missing), 0, missing)
    bits.data[offset // 8] |= 1 << offset % 8
    return 0


cdef int reject_with_texts(
    Parser* parser, uint32_t position, const char* message, Text* texts, int count
) except -1 nogil:
    if parser.is_guessing:
        parser.guessed_wrong = True
        return -1
    cdef size_t length = strlen(message)
    cdef int index
    for index in range(count):
        length += texts[index].length
    cdef uint16_t* units = <uint16_t*>arena_allocate(&parser.result.names, length * sizeof(uint16_t))
    length = index = 0
    while message[0]:
        if message[0] == c'%' and index < count:
            text_copy(units + length, True, texts[index])
            length += texts[index].length
            index += 1
        else:
            units[length] = message[0]
            length += 1
        message += 1
    parser.result.error_message = Text(units, length, True)
    parser.result.error_position = position
    return -1


cdef int reject_at(Parser* parser, uint32_t position, const char* message) except -1 nogil:
    return reject_with_texts(parser, position, message, NULL, 0)


cdef int reject_name(Parser* parser, uint32_t position, const char* message, const Name* name) except -1 nogil:
    cdef Text text = name.text
    return reject_with_texts(parser, position, message, &text, 1)


cdef int reject_token(Parser* parser) except -1 nogil:
    cdef uint32_t kind = parser.token.kind
    cdef Text text = text_slice(parser.source.text, parser.token.start, parser.token.end)
    cdef const char* message = "Unexpected token '%'"
    if kind == TOKEN_END:
        message = "Unexpected end of input"
    elif kind in (TOKEN_NUMBER, TOKEN_BIGINT):
        message = "Unexpected number"
    elif kind == TOKEN_STRING:
        message = "Unexpected string"
    elif kind in (TOKEN_TEMPLATE_PART, TOKEN_TEMPLATE_END):
        message = "Unexpected template string"
    elif kind == TOKEN_ESCAPED_KEYWORD:
        message = "Keyword must not contain escaped characters"
    elif kind in (TOKEN_AWAIT, TOKEN_ENUM):
        message = "Unexpected reserved word"
    elif kind >= TOKEN_YIELD and in_strict_code(parser):
        message = "Unexpected strict mode reserved word"
    elif kind >= TOKEN_IDENTIFIER or kind == TOKEN_PRIVATE_NAME:
        message = "Unexpected identifier '%'"
    return reject_with_texts(parser, parser.token.start, message, &text, 1)


cdef int reject_regexp(Parser* parser, const Node* literal, const char* reason) except -1 nogil:
    cdef Text[2] texts = [text_slice(parser.source.text, literal.start, literal.end), ascii_text(reason)]
    if strncmp(reason, "Invalid regular expression", strlen("Invalid regular expression")) == 0:
        return reject_at(parser, literal.start, reason)
    return reject_with_texts(parser, literal.start, "Invalid regular expression: %: %", texts, 2)
