"""Scopes, globals, module bindings and `this`."""

from jsengine.jit.graph.nodes cimport Graph, Node
from jsengine.jit.graph.rows cimport Field

cdef Node* scope_at_depth(Graph* g, int depth) noexcept nogil
cdef Field* scope_slot(Graph* g, int index) noexcept nogil
cdef void translate_push_scope(Graph* g, int size) noexcept nogil
cdef void translate_clone_scope(Graph* g) noexcept nogil
cdef Node* translate_load_slot(Graph* g, Node* scope, int index) noexcept nogil
cdef Node* translate_load_box(Graph* g, Node* box) noexcept nogil
cdef Node* translate_load_global(Graph* g, int slot, bint must_exist) noexcept nogil
cdef void translate_store_global(Graph* g, int slot) noexcept nogil
cdef void translate_coerce_this(Graph* g) noexcept nogil
