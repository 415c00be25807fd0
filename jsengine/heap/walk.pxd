"""Visiting every cell of a heap."""

from jsengine.heap.core_cells_gen cimport Cell
from jsengine.heap.heap cimport Heap
from jsengine.heap.spaces cimport CellList, Spaces

ctypedef void (*CellVisitor)(void* state, Cell* cell) noexcept nogil

# Dead cells that have not been freed are visited too, and fillers. Pages that await sweeping are left out.
cdef void visit_swept_cells(Spaces* spaces, CellVisitor visit, void* state) noexcept nogil
# Adds every cell of a kind, live or lately dead, to `found`. All that they point at is whole until the next collection.
cdef void find_cells(Spaces* spaces, int kind, CellList* found) noexcept nogil
# NULL for an address in none.
cdef Cell* old_cell_around(Heap* heap, char* address) noexcept nogil
