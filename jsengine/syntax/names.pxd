"""The names of one parse. Their characters follow them in memory, padded with zeros to a whole number of words."""

from libc.stdint cimport uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from jsengine.base.text cimport Text
from jsengine.syntax.ast cimport Name
from jsengine.syntax.state cimport Parser
from jsengine.syntax.tokens cimport TOKEN_HIDDEN_THIS, TokenKind


cdef inline uint64_t load_name_word(const uint8_t* characters, size_t size) noexcept nogil:
    """The first `size` bytes, or eight if there are more. All eight must be readable."""
    cdef uint64_t word = 0
    memcpy(&word, characters, 8)
    return word if size >= 8 else word & ((<uint64_t>1 << size * 8) - 1)


cdef inline uint32_t hash_name(const uint8_t* characters, size_t size) noexcept nogil:
    cdef uint64_t state = 0
    cdef size_t offset = 0
    while offset < size:
        state = (state ^ state >> 29 ^ load_name_word(characters + offset, size - offset)) * 0x9E3779B97F4A7C15ULL
        offset += 8
    return (state ^ state >> 32) * 0x9E3779B97F4A7C15ULL >> 32


cdef inline bint name_spells(const Name* name, Text text) noexcept nogil:
    cdef size_t offset = 0, size = <size_t>text.length << text.wide
    if name.text.length != text.length or name.text.wide != text.wide:
        return False
    cdef const uint64_t* words = <const uint64_t*>(name + 1)
    while offset < size:
        if words[offset // 8] != load_name_word(<const uint8_t*>text.data + offset, size - offset):
            return False
        offset += 8
    return True


cdef inline Name* intern_hashed_name(Parser* parser, Text text, uint32_t hash) except NULL nogil:
    """The text must be narrow if it can be, and be followed by readable bytes up to a whole number of words."""
    cdef uint32_t index = hash & parser.name_mask
    cdef Name* name = parser.names[index]
    while name != NULL:
        if name.hash == hash and name_spells(name, text):
            return name
        # Colliding names must not put off the next interrupt.
        parser.limits.countdown -= 1
        index = (index + 1) & parser.name_mask
        name = parser.names[index]
    return add_name(parser, text, hash, index)


cdef inline Name* intern_source_bytes(Parser* parser, uint32_t start, uint32_t end) except NULL nogil:
    cdef const uint8_t* characters = parser.bytes + start
    return intern_hashed_name(parser, Text(characters, end - start, False), hash_name(characters, end - start))


cdef inline Name* hidden_name(Parser* parser, TokenKind token) except NULL nogil:
    cdef Name* name = parser.hidden_names[token - TOKEN_HIDDEN_THIS]
    return name if name != NULL else add_hidden_name(parser, token)


cdef int init_names(Parser* parser, uint32_t source_length) except -1 nogil
cdef void free_name_table(Parser* parser) noexcept nogil
cdef Name* add_name(Parser* parser, Text text, uint32_t hash, uint32_t index) except NULL nogil
cdef Name* add_hidden_name(Parser* parser, TokenKind token) except NULL nogil
cdef Name* intern_ascii_name(Parser* parser, const char* characters) except NULL nogil
cdef Name* intern_source_range(Parser* parser, uint32_t start, uint32_t end) except NULL nogil
# Text is built in parser.scratch, a code point at a time; interning it empties the buffer.
cdef int append_to_scratch(Parser* parser, uint32_t code_point) except -1 nogil
cdef Name* intern_scratch(Parser* parser) except NULL nogil
