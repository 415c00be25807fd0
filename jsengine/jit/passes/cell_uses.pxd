"""Lists the uses of each allocation, and of each address within one, in its `note`."""

from libc.stdint cimport uint32_t

from jsengine.jit.graph.nodes cimport Block, FrameState, Graph, Node
from jsengine.jit.graph.numbers_gen cimport DO_ALLOCATE, DO_OFFSET

# A phi uses its input at the end of the way that it comes by. Without a `user`, it is the state in that place.
cdef struct CellUse:
    CellUse* next
    Block* block
    Node* user
    FrameState** place

cdef struct CellUses:
    CellUse* first
    uint32_t user_count

cdef void list_cell_uses(Graph* g) noexcept nogil
cdef CellUses* uses_of(Graph* g, Node* holder) noexcept nogil
# Whether it is a word of the cell, and only that and an address within it use it.
cdef bint is_part_of(Graph* g, Node* part, Node* cell) noexcept nogil


cdef inline bint is_holder(Node* node) noexcept nogil:
    return node.op in (DO_ALLOCATE, DO_OFFSET)
