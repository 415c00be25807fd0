"""Starts a graph: at the entry of a function or after a Suspend, from its Arguments, or at a loop, from its frame."""

from jsengine.backend.workspace cimport Workspace
from jsengine.jit.graph.image cimport HeapImage
from jsengine.jit.graph.nodes cimport Graph

cdef void start_graph(Graph* g, Workspace* space, HeapImage* image) noexcept nogil
cdef void build_graph(Graph* g) noexcept nogil
