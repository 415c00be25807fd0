"""Character classes and the escapes that stand for them."""

from jsengine.regexp.reader cimport PatternReader
from jsengine.regexp.tree cimport PatternNode

cdef bint is_class_escape(PatternReader* reader, int letter) noexcept nogil
# From after the backslash.
cdef PatternNode* parse_class_escape(PatternReader* reader) except NULL nogil
# From after the `[`.
cdef PatternNode* parse_character_class(PatternReader* reader) except NULL nogil
cdef PatternNode* new_dot_node(PatternReader* reader) except NULL nogil
