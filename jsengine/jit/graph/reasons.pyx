# cython: infer_types=True
"""A guard is named for its condition, so the builder need not say why it adds one."""

from jsengine.backend.low.ir cimport IS_UNEQUAL
from jsengine.jit.exit_format cimport (
    REASON_ASSUMPTION, REASON_EXCEPTION, REASON_FORCED, REASON_HOLE, REASON_INEXACT_RESULT, REASON_NOT_COMPILED,
    REASON_NOT_INT32, REASON_NOT_NUMBER, REASON_OUT_OF_BOUNDS, REASON_PROXY, REASON_REPLACED, REASON_WRONG_FLAGS,
    REASON_WRONG_SHAPE, REASON_WRONG_TYPE, REASON_WRONG_VALUE,
)
from jsengine.jit.graph.nodes cimport Graph, Node, field_of, input_of
from jsengine.jit.graph.numbers_gen cimport (
    DO_BOTH, DO_CALL, DO_CHECK_ASSUMPTIONS, DO_COMPARE_INT32, DO_COMPARE_WORD, DO_EITHER, DO_EXIT, DO_FLOAT_TO_INT32,
    DO_FORCED_EXIT, DO_GUARD, DO_HAS_BITS, DO_INHERITS, DO_IS_CELL, DO_IS_INT32, DO_IS_NUMBER, DO_IS_STRING, DO_LOAD,
    DO_NOT, DO_ODDBALL_TO_NUMBER, DO_POLL, DO_RUNTIME, DO_TO_FLOAT, DO_TO_INT32, DO_TRUNCATE, DO_WORD_TO_INT32,
)
from jsengine.jit.graph.tables_gen cimport FIELD_ELEMENT_TYPE, FIELD_KIND, FIELD_SHAPE


cdef int reason_of_condition(Graph* g, Node* test) noexcept nogil:
    if test.op in (DO_NOT, DO_BOTH, DO_EITHER):
        return reason_of_condition(g, input_of(test, 0))
    if test.op in (DO_IS_INT32, DO_IS_NUMBER):
        return REASON_NOT_INT32 if test.op == DO_IS_INT32 else REASON_NOT_NUMBER
    if DO_IS_CELL <= test.op <= DO_IS_STRING:
        return REASON_WRONG_TYPE
    if test.op == DO_HAS_BITS:
        return REASON_WRONG_FLAGS
    if test.op not in (DO_COMPARE_INT32, DO_COMPARE_WORD):
        return REASON_WRONG_VALUE
    field = field_of(input_of(test, 0)) if input_of(test, 0).op == DO_LOAD else NULL
    if field in (FIELD_SHAPE, FIELD_KIND, FIELD_ELEMENT_TYPE):
        return REASON_WRONG_SHAPE if field == FIELD_SHAPE else REASON_WRONG_TYPE
    if input_of(test, 1) == g.hole:
        return REASON_HOLE
    return REASON_WRONG_VALUE if test.data <= IS_UNEQUAL else REASON_OUT_OF_BOUNDS


cdef int reason_to_exit(Graph* g, Node* node) noexcept nogil:
    op = node.op
    if op == DO_GUARD:
        return reason_of_condition(g, input_of(node, 0))
    elif op in (DO_TO_INT32, DO_FLOAT_TO_INT32, DO_WORD_TO_INT32):
        return REASON_NOT_INT32
    elif op in (DO_TO_FLOAT, DO_TRUNCATE, DO_ODDBALL_TO_NUMBER):
        return REASON_NOT_NUMBER
    elif op in (DO_RUNTIME, DO_CALL):
        return REASON_EXCEPTION
    elif op == DO_EXIT:
        return REASON_NOT_COMPILED
    elif op == DO_CHECK_ASSUMPTIONS:
        return REASON_ASSUMPTION
    elif op == DO_INHERITS:
        return REASON_PROXY
    elif op in (DO_POLL, DO_FORCED_EXIT):
        return REASON_REPLACED if op == DO_POLL else REASON_FORCED
    return REASON_INEXACT_RESULT
