"""Calls and constructions: inlined, straight to a known entry, or through the runtime."""

from libc.stdint cimport uint32_t

from jsengine.backend.workspace cimport PointerList
from jsengine.jit.building.builder cimport Invocation, NativeFrame
from jsengine.jit.graph.image cimport CodeImage
from jsengine.jit.graph.nodes cimport Graph, Node, NodeList

# The copy of a constant of that kind and of this realm, or NULL.
cdef void* local_callable(Graph* g, Node* callee, int kind) noexcept nogil
# The target is one callee, which is then a constant, or the code of several closures.
cdef Node* require_callee(Graph* g, Node* callee, void* target) noexcept nogil
# Those that a call site has seen, but for the rare.
cdef PointerList frequent_targets(Graph* g, void* seen) noexcept nogil
cdef bint is_worth_inlining(Graph* g, CodeImage* code, uint32_t argument_count) noexcept nogil
cdef CodeImage* inlineable_code(Graph* g, Node* callee, uint32_t argument_count) noexcept nogil
cdef Node* inline_call(Graph* g, CodeImage* code, Invocation* call, NativeFrame* native) noexcept nogil
cdef Node* build_call(Graph* g, Node* callee, Node* this, NodeList arguments, bint may_inline) noexcept nogil
cdef void build_setter_call(Graph* g, Node* setter, Node* this, Node* value) noexcept nogil
cdef Node* translate_call(Graph* g, Node* callee, Node* this, NodeList arguments, int slot) noexcept nogil
cdef Node* translate_construction(Graph* g, Node* given, Node* new_target, NodeList arguments, int slot) noexcept nogil
