"""Interning, and the table of words that mean something to the grammar.

A name is looked up among the keywords once, when it is first seen, so a small parse pays for no setup.
"""

from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memchr, memcpy, memset, strchr, strlen

from jsengine.base.arena cimport arena_allocate
from jsengine.base.buffer cimport buffer_append, buffer_extend
from jsengine.base.limits cimport metered_allocate, metered_free, poll
from jsengine.base.text cimport Text, lead_surrogate_of, text_at, text_fits_latin1, text_slice, trail_surrogate_of
from jsengine.syntax.ast cimport Name
from jsengine.syntax.state cimport Parser
from jsengine.syntax.tokens cimport (
    TOKEN_AS, TOKEN_HIDDEN_THIS, TOKEN_IDENTIFIER, TOKEN_INSTANCEOF, TOKEN_PRIVATE_NAME, TOKEN_STRICT_RESERVED,
    TokenKind, WORD_NONE,
)

cdef enum:
    KEYWORD_TABLE_SIZE = 256
    LONGEST_KEYWORD = 16
    SMALLEST_NAME_TABLE = 64
    LARGEST_FIRST_NAME_TABLE = 8192
    SOURCE_UNITS_PER_ENTRY = 16

cdef struct Keyword:
    uint32_t hash
    uint8_t length
    uint8_t token
    uint8_t word
    uint8_t characters[LONGEST_KEYWORD]

cdef Keyword[KEYWORD_TABLE_SIZE] keywords
cdef const char** HIDDEN_SPELLINGS = [".this", ".new.target", ".function", ".home", ".fields", ".hidden"]


cdef Keyword* enter_keyword(const char** words) noexcept nogil:
    """The entry of the first word, which ends with a space. Moves on to the next."""
    cdef Keyword keyword
    memset(&keyword, 0, sizeof(Keyword))
    keyword.length = strchr(words[0], c' ') - words[0]
    keyword.token = TOKEN_IDENTIFIER
    memcpy(keyword.characters, words[0], keyword.length)
    words[0] += keyword.length + 1
    keyword.hash = hash_name(keyword.characters, keyword.length)
    cdef uint32_t index = keyword.hash % KEYWORD_TABLE_SIZE
    while keywords[index].length and keywords[index].hash != keyword.hash:
        index = (index + 1) % KEYWORD_TABLE_SIZE
    if not keywords[index].length:
        keywords[index] = keyword
    return &keywords[index]


cdef void add_keywords(const char* words, int token, int step) noexcept nogil:
    """Their tokens start at `token` and go up by `step`."""
    while words[0]:
        enter_keyword(&words).token = token
        token += step


cdef void add_typescript_words(const char* words) noexcept nogil:
    cdef int word = WORD_NONE
    while words[0]:
        word += 1
        enter_keyword(&words).word = word


cdef void fill_keywords() noexcept nogil:
    add_keywords(
        "instanceof in break case catch class const continue debugger default delete do else enum export extends false "
        "finally for function if import new null return super switch this throw true try typeof var void while with ",
        TOKEN_INSTANCEOF, 1,
    )
    add_keywords(
        "as async constructor from get meta of __proto__ prototype satisfies set target using eval arguments await "
        "yield let static ",
        TOKEN_AS, 1,
    )
    add_keywords("implements interface package private protected public ", TOKEN_STRICT_RESERVED, 0)
    add_keywords(".this .new.target .function .home .fields .hidden ", TOKEN_HIDDEN_THIS, 1)
    add_typescript_words(
        "global type interface namespace module declare abstract accessor public private protected override readonly "
        "implements keyof unique infer asserts is out "
    )


fill_keywords()


cdef void classify_name(Name* name) noexcept nogil:
    cdef uint32_t index = name.hash
    cdef Keyword* keyword = &keywords[index % KEYWORD_TABLE_SIZE]
    while keyword.length:
        if keyword.hash == name.hash and name_spells(name, Text(&keyword.characters[0], keyword.length, False)):
            name.token, name.word = keyword.token, keyword.word
            return
        index += 1
        keyword = &keywords[index % KEYWORD_TABLE_SIZE]
    name.token = TOKEN_PRIVATE_NAME if name.text.length and text_at(name.text, 0) == c'#' else TOKEN_IDENTIFIER


cdef int reenter_name(Parser* parser, Name* name) except -1 nogil:
    cdef uint32_t index = name.hash & parser.name_mask
    while parser.names[index] != NULL:
        # These hashes are stored with compiled sources, so they have no seed, and names can be chosen to collide.
        poll(parser.limits, 1)
        index = (index + 1) & parser.name_mask
    parser.names[index] = name
    return 0


cdef int resize_names(Parser* parser, size_t size) except -1 nogil:
    cdef Name** old = parser.names
    cdef size_t index, old_size = <size_t>parser.name_mask + 1 if old != NULL else 0
    parser.names = <Name**>memset(metered_allocate(parser.limits, size * sizeof(Name*)), 0, size * sizeof(Name*))
    parser.name_mask = size - 1
    try:
        for index in range(old_size):
            if old[index] != NULL:
                reenter_name(parser, old[index])
    finally:
        metered_free(parser.limits, old, old_size * sizeof(Name*))
    return 0


cdef int init_names(Parser* parser, uint32_t source_length) except -1 nogil:
    cdef size_t size = SMALLEST_NAME_TABLE
    while size < LARGEST_FIRST_NAME_TABLE and size * SOURCE_UNITS_PER_ENTRY < source_length:
        size *= 2
    return resize_names(parser, size)


cdef void free_name_table(Parser* parser) noexcept nogil:
    if parser.names != NULL:
        metered_free(parser.limits, parser.names, (<size_t>parser.name_mask + 1) * sizeof(Name*))


cdef Name* add_name(Parser* parser, Text text, uint32_t hash, uint32_t index) except NULL nogil:
    cdef size_t size = <size_t>text.length << text.wide
    cdef Name* name = <Name*>arena_allocate(&parser.result.names, sizeof(Name) + size)
    name.text = Text(memcpy(name + 1, text.data, size), text.length, text.wide)
    name.hash = hash
    classify_name(name)
    parser.names[index] = name
    parser.name_count += 1
    if parser.name_count * 2 > parser.name_mask:
        resize_names(parser, (<size_t>parser.name_mask + 1) * 2)
    return name


cdef Name* add_hidden_name(Parser* parser, TokenKind token) except NULL nogil:
    cdef int index = token - TOKEN_HIDDEN_THIS
    parser.hidden_names[index] = intern_ascii_name(parser, HIDDEN_SPELLINGS[index])
    return parser.hidden_names[index]


cdef Name* intern_ascii_name(Parser* parser, const char* characters) except NULL nogil:
    cdef uint8_t[LONGEST_KEYWORD] padded
    cdef size_t length = strlen(characters)
    memset(padded, 0, LONGEST_KEYWORD)
    memcpy(padded, characters, length)
    return intern_hashed_name(parser, Text(&padded[0], length, False), hash_name(padded, length))


cdef Name* intern_source_range(Parser* parser, uint32_t start, uint32_t end) except NULL nogil:
    if parser.source.text.wide and memchr(parser.bytes + start, 0xFF, end - start):
        buffer_append(&parser.scratch, text_slice(parser.source.text, start, end).data, <size_t>(end - start) * 2)
        return intern_scratch(parser)
    return intern_source_bytes(parser, start, end)


cdef int append_to_scratch(Parser* parser, uint32_t code_point) except -1 nogil:
    if code_point > 0xFFFF:
        append_to_scratch(parser, lead_surrogate_of(code_point))
        code_point = trail_surrogate_of(code_point)
    (<uint16_t*>buffer_extend(&parser.scratch, sizeof(uint16_t)))[0] = code_point
    return 0


cdef Name* intern_scratch(Parser* parser) except NULL nogil:
    cdef size_t index, length = parser.scratch.size // sizeof(uint16_t)
    buffer_extend(&parser.scratch, sizeof(uint64_t))
    parser.scratch.size = 0
    cdef uint8_t* characters = <uint8_t*>parser.scratch.data
    cdef Text text = Text(characters, length, True)
    if text_fits_latin1(text):
        for index in range(length):
            characters[index] = text_at(text, index)
        text.wide = False
    return intern_hashed_name(parser, text, hash_name(characters, length << text.wide))
