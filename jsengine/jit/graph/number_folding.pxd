"""The rules that simplify arithmetic and conversions, as jit/graph/folding.pyx describes."""

from jsengine.jit.graph.nodes cimport Graph, Node

cdef Node* fold_number(Graph* g, Node* node) noexcept nogil
