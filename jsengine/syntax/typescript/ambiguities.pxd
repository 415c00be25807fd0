"""The places in an expression where only what follows tells a type from JavaScript."""

from libc.stdint cimport uint32_t

from jsengine.syntax.ast cimport Node
from jsengine.syntax.state cimport Parser

# At `!`, `<` or `<<` after an operand: consumes a non-null assertion or type arguments, if that is what they start.
cdef bint skip_type_suffix(Parser* parser) except -1 nogil
# At a `<` before an operand: consumes a type assertion, or the type parameters of an arrow function.
cdef int skip_type_prefix(Parser* parser) except -1 nogil
# At `async`.
cdef bint starts_generic_arrow(Parser* parser) except -1 nogil
# At a colon after `head`, which starts at `start` with the token `first`: whether that is an arrow function's head.
cdef bint has_return_type(Parser* parser, const Node* head, uint32_t start, uint32_t first) except -1 nogil
# After a syntax error: names JSX as its cause, if it was.
cdef void blame_jsx(Parser* parser) noexcept nogil
