"""The position in a pattern's text, and the pieces of grammar that are the same inside and outside classes."""

from libc.stdint cimport int32_t, uint32_t

from jsengine.base.arena cimport Arena
from jsengine.base.buffer cimport Buffer
from jsengine.base.text cimport Text, text_at
from jsengine.base.unicode_data cimport CodePointSet
from jsengine.regexp.flags cimport REGEXP_EITHER_UNICODE, REGEXP_IGNORE_CASE
from jsengine.regexp.tree cimport PatternKind, PatternNode

cdef enum:
    PATTERN_EXHAUSTED = -1

cdef struct PatternReader:
    Arena* arena
    Text source
    uint32_t position
    int flags  # modifiers change these as groups open and close
    bint has_names
    bint only_validates  # the tree will not be used, so costly sets need not be right
    Buffer ranges
    Buffer strings
    const char* error


cdef inline int peek_pattern(PatternReader* reader, uint32_t ahead) noexcept nogil:
    if reader.position + ahead >= reader.source.length:
        return PATTERN_EXHAUSTED
    return text_at(reader.source, reader.position + ahead)


cdef inline bint accept_pattern(PatternReader* reader, int unit) noexcept nogil:
    if peek_pattern(reader, 0) != unit:
        return False
    reader.position += 1
    return True


cdef inline bint reads_unicode(PatternReader* reader) noexcept nogil:
    return reader.flags & REGEXP_EITHER_UNICODE != 0


cdef inline bint folds_case(PatternReader* reader) noexcept nogil:
    return reader.flags & REGEXP_IGNORE_CASE != 0 and not reader.only_validates


# Records a syntax error, and fails.
cdef int reject_pattern(PatternReader* reader, const char* message) except -1 nogil
cdef bint is_syntax_character(int unit) noexcept nogil
cdef int read_pattern_character(PatternReader* reader) noexcept nogil
# Saturates at PATTERN_UNBOUNDED; -1 if there is no digit.
cdef int32_t read_pattern_number(PatternReader* reader) noexcept nogil
# From after the backslash.
cdef int read_character_escape(PatternReader* reader, bint in_class) except -1 nogil
# From after the `<`.
cdef int read_group_name(PatternReader* reader, Text* name) except -1 nogil

cdef PatternNode* new_pattern_node(PatternReader* reader, PatternKind kind) except NULL nogil
cdef PatternNode* new_set_node(PatternReader* reader, CodePointSet members) except NULL nogil
cdef PatternNode* new_character_node(PatternReader* reader, uint32_t code_point) except NULL nogil
