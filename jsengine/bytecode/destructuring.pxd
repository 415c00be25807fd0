"""Destructuring, for declarations, parameters and assignments alike."""

from jsengine.bytecode.codegen cimport Codegen
from jsengine.syntax.ast cimport NODE_DEFAULT, NODE_REST, Node


# Takes apart the value in a register that the pattern does not assign. Errors blame `culprit`, which may be NULL.
cdef int generate_pattern(Codegen* gen, Node* pattern, int source, Node* culprit) except -1 nogil
# Replaces an undefined accumulator if the element is a NODE_DEFAULT.
cdef int apply_default(Codegen* gen, Node* element) except -1 nogil


cdef inline Node* target_of_element(Node* element) noexcept nogil:
    return element.left if element.kind == NODE_DEFAULT or element.kind == NODE_REST else element
