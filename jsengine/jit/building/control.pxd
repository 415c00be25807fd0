"""Jumps, returns, throws and suspensions."""

from libc.stdint cimport int32_t, uint64_t

from jsengine.jit.building.builder cimport Fork
from jsengine.jit.graph.bytecode_map cimport Decoded
from jsengine.jit.graph.image cimport CodeImage
from jsengine.jit.graph.nodes cimport Graph, Node, NodeList
from jsengine.jit.graph.rows cimport Field

cdef Fork fork_on_truth(Graph* g, Node* value, NodeList values) noexcept nogil
# The target follows the sense.
cdef void jump_on(Graph* g, Node* truth, int sense_operand) noexcept nogil
cdef Node* translate_not(Graph* g, Node* value) noexcept nogil
cdef void translate_switch(Graph* g, Node* value, int32_t low, int count) noexcept nogil
# Whoever constructs replaces a result that is no object.
cdef void translate_return(Graph* g, Node* value) noexcept nogil
cdef void translate_throw(Graph* g, Node* value) noexcept nogil
cdef uint64_t* live_while_suspended(Graph* g, CodeImage* code, Decoded* suspend) noexcept nogil
cdef Field* saved_register(Graph* g, int register) noexcept nogil
cdef void translate_suspend(Graph* g, Node* coroutine, int reason) noexcept nogil
