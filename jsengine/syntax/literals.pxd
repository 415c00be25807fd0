"""Literal tokens. Scanning only checks one and finds its end; its value is worked out if the parser asks."""

from libc.stdint cimport int32_t, uint32_t

from jsengine.syntax.ast cimport Node
from jsengine.syntax.state cimport Parser

# Each of these starts at parser.token.start and completes the token.
cdef int scan_string(Parser* parser) except -1 nogil
cdef int scan_number(Parser* parser) except -1 nogil
cdef int scan_template(Parser* parser) except -1 nogil
# Reads what follows \u and moves `position` past it; -1 if it is malformed.
cdef int32_t scan_unicode_escape(const Parser* parser, uint32_t* position) noexcept nogil

# Each of these makes a node of the current token and moves on.
cdef Node* parse_string_literal(Parser* parser, bint needs_value) except NULL nogil
cdef Node* parse_numeric_literal(Parser* parser) except NULL nogil
cdef Node* parse_regexp_literal(Parser* parser) except NULL nogil
cdef Node* parse_template_string(Parser* parser, bint tagged) except NULL nogil
