"""Drops the nodes whose results are not needed, and the overflow checks of those needed only modulo 2**32."""

from jsengine.jit.graph.nodes cimport Graph

# How much of a value is needed. Between the last two, only its low 32 bits are, but the sums that it goes into add that
# many more bits to it, and JavaScript would round them if they passed 53.
cdef enum:
    NOT_NEEDED = 0
    NEEDED_BY_EXITS = 1
    NEEDED_IN_LOW_BITS = 2
    NEEDED_WHOLE = 18

# Most operations can make no use of being needed less than wholly.
cdef int effective_need(int op, int need) noexcept nogil
cdef int need_of_inputs(int op, int need) noexcept nogil
cdef void remove_dead_code(Graph* g) noexcept nogil
