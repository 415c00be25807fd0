"""The iterators of arrays, typed arrays, strings, Map and Set. A step gives its value, or goes to `done`."""

from jsengine.jit.building.builder cimport Invocation, Label
from jsengine.jit.graph.nodes cimport Graph, Node

# `step` is that of a native `next`, and `hint` what ic/iterators.pxd says.
cdef bint has_inline_step(Graph* g, void* step, int hint) noexcept nogil
cdef Node* build_builtin_step(Graph* g, void* step, Node* iterator, int hint, Label* done) noexcept nogil
cdef void finish_unless(Graph* g, Node* truth, Label* done) noexcept nogil
cdef Node* inline_next_by_step(Graph* g, Invocation* call) noexcept nogil
# Whether that is the entry of a builtin that one of these stands for.
cdef bint makes_iterator(void* entry) noexcept nogil
cdef Node* inline_iterate_array_like(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_iterate_typed_array(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_iterate_string(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_collection_entries(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_collection_keys(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_collection_values(Graph* g, Invocation* call) noexcept nogil
