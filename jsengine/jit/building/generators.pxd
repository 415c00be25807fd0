"""A step of a generator, with its body inlined from wherever it may have stopped to where it next does."""

from jsengine.jit.building.builder cimport Label, NativeFrame
from jsengine.jit.graph.nodes cimport Graph, Node

# `function` is what a call site holds.
cdef bint is_inlineable_generator(Graph* g, void* function) noexcept nogil
cdef Node* build_generator_step(
    Graph* g, Node* generator, void* function, NativeFrame* frame, Label* done
) noexcept nogil
