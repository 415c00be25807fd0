"""Expressions. `allow_in` is false in the head of a `for` statement."""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.syntax.ast cimport NODE_CALL, NODE_IDENTIFIER, NODE_PARENTHESIZED, Node
from jsengine.syntax.state cimport Parser, reject_at
from jsengine.syntax.tokens cimport TOKEN_ARROW, TOKEN_ASYNC


cdef Node* parse_expression(Parser* parser, bint allow_in) except NULL nogil
cdef Node* parse_assignment(Parser* parser, bint allow_in) except NULL nogil
# These two accept literals that are valid only as patterns, and leave Parser.pattern_only_position changed if so.
cdef Node* parse_expression_or_pattern(Parser* parser, bint allow_in) except NULL nogil
cdef Node* parse_assignment_or_pattern(Parser* parser, bint allow_in) except NULL nogil
# The operand that ends the expression from `start`.
cdef Node* parse_last_operand(Parser* parser, uint32_t start, bint allow_in) except NULL nogil
cdef Node* parse_left_hand_side(Parser* parser) except NULL nogil


cdef inline int reject_pattern_only_syntax(Parser* parser, uint32_t earlier_position) except -1 nogil:
    if unlikely(parser.pattern_only_position != earlier_position):
        reject_at(parser, parser.pattern_only_position, parser.pattern_only_message)
    return 0


cdef inline bint is_async_call(const Node* call) noexcept nogil:
    return call.kind == NODE_CALL and call.left.kind == NODE_IDENTIFIER and call.left.name.token == TOKEN_ASYNC


cdef inline Node* turn_out_parameters(Parser* parser, Node* node) noexcept nogil:
    """A TypeScript annotation shows at once that a list is of parameters, so this acts as if `=>` had followed it."""
    parser.token.kind = TOKEN_ARROW
    node.flags |= NODE_PARENTHESIZED
    return node
