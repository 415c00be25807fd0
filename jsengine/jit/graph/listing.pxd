"""A graph as text: a heading for each block, and a line for each node."""

from jsengine.backend.workspace cimport TextBuffer
from jsengine.jit.graph.nodes cimport Graph

cdef void write_graph(Graph* g, TextBuffer* text) noexcept nogil
