"""Checks the rules of jit/graph/nodes.pxd. The test modes run it after each pass."""

from jsengine.jit.graph.nodes cimport Graph

cdef void verify_graph(Graph* g) noexcept nogil
