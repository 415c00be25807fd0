"""Hands each instruction to its translator."""

from jsengine.jit.graph.nodes cimport Graph, Node

# The ranges are the sections of tables/opcodes.py.
cdef Node* translate_instruction(Graph* g) noexcept nogil
