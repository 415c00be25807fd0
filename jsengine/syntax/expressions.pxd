"""Expressions. `allow_in` is false in the head of a `for` statement."""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.syntax.ast cimport Node
from jsengine.syntax.state cimport Parser, reject_at


cdef Node* parse_expression(Parser* parser, bint allow_in) except NULL nogil
cdef Node* parse_assignment(Parser* parser, bint allow_in) except NULL nogil
# These two accept literals that are valid only as patterns, and leave Parser.pattern_only_position changed if so.
cdef Node* parse_expression_or_pattern(Parser* parser, bint allow_in) except NULL nogil
cdef Node* parse_assignment_or_pattern(Parser* parser, bint allow_in) except NULL nogil
cdef Node* parse_left_hand_side(Parser* parser) except NULL nogil


cdef inline int reject_pattern_only_syntax(Parser* parser, uint32_t earlier_position) except -1 nogil:
    if unlikely(parser.pattern_only_position != earlier_position):
        reject_at(parser, parser.pattern_only_position, parser.pattern_only_message)
    return 0
