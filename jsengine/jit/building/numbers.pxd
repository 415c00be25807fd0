"""The builtins of Math and Number that are compiled in place. Each is an Inliner."""

from jsengine.jit.building.builder cimport Invocation
from jsengine.jit.graph.nodes cimport Graph, Node

cdef Node* inline_math_floor(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_math_ceil(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_math_trunc(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_math_sqrt(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_math_abs(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_math_round(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_math_fround(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_math_max(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_math_min(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_math_pow(Graph* g, Invocation* call) noexcept nogil
cdef int variant_of(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_math_unary(Graph* g, Invocation* call) noexcept nogil
cdef Node* truncated_argument(Graph* g, Invocation* call, int index) noexcept nogil
cdef Node* inline_math_imul(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_math_clz32(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_math_random(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_number_is_finite(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_number_is_integer(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_number_is_nan(Graph* g, Invocation* call) noexcept nogil
