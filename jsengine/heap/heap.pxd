"""Allocation and the write barrier.

Allocation never collects: it takes a page and, when a collection is due, cuts the poll countdown short. Collections
happen in polls and wherever memory is charged. What the native stack points at or into stays alive and in place, so
locals need no rooting. A cell must be fully initialized before the next collection.
"""

from libc.stdint cimport uint64_t

from jsengine.base.limits cimport Limits
from jsengine.base.platform cimport invariant, unlikely
from jsengine.heap.core_cells_gen cimport Cell, External, Value
from jsengine.heap.value cimport is_cell

include "heap_gen.pxi"

cdef enum:
    MAX_SMALL_CELL = 8192

ctypedef void (*Release)(void* data) noexcept nogil


cdef inline uint64_t cell_header(int kind, int flags, size_t size) noexcept nogil:
    return kind | flags << HEADER_FLAGS_SHIFT | size << HEADER_SIZE_SHIFT


cdef inline void* allocate(Heap* heap, int kind, size_t size) noexcept nogil:
    """A young cell with only its header set. `size` is a multiple of 8, from 16 to MAX_SMALL_CELL."""
    invariant(16 <= size <= MAX_SMALL_CELL and size % 8 == 0, "jsengine: a small cell cannot have that size")
    cdef char* cell = heap.top
    if unlikely(cell + size > heap.end):
        cell = next_young_page(heap)
    heap.top = cell + size
    (<uint64_t*>cell)[0] = cell_header(kind, GC_YOUNG, size)
    return cell


cdef inline void write_barrier(Heap* heap, void* owner, void* slot, void* value) noexcept nogil:
    if unlikely((<Cell*>owner).gc & GC_ARMED) and is_cell(<Value>value) and value != NULL:
        if (<Cell*>value).gc & GC_YOUNG | (<Cell*>owner).gc & GC_MARKED:
            remember_value(heap, owner, slot, value)


cdef char* next_young_page(Heap* heap) noexcept nogil
# The barrier for `count` slots that were written in bulk.
cdef void remember(Heap* heap, void* owner, void* slot, size_t count) noexcept nogil
cdef void remember_value(Heap* heap, void* owner, void* slot, void* value) noexcept nogil
# Like `allocate` for any size, without asking the memory limit: for sizes that an earlier charge bounds.
cdef void* allocate_any(Heap* heap, int kind, size_t size) noexcept nogil
# For sizes that a script chooses. May collect first.
cdef void* allocate_checked(Heap* heap, int kind, size_t size) except NULL nogil
# A zeroed cell that never moves. Stores into it need the barrier from the start.
cdef void* allocate_old(Heap* heap, int kind, size_t size) noexcept nogil
# A cell that owns `data`. `size` counts against the memory limit from now until `release(data)`, which runs inside a
# collection and so must not touch the heap or take the GIL. Call ensure_room before taking much memory.
cdef External* new_external(Heap* heap, void* data, Release release, size_t size) noexcept nogil
cdef void resize_external(Heap* heap, External* external, size_t size) noexcept nogil
# Fails unless `size` more bytes fit the memory limit. May collect.
cdef int ensure_room(Heap* heap, size_t size) except -1 nogil
# The same for cells that will then be allocated without asking, so the system must have the pages too.
cdef int ensure_cell_room(Heap* heap, size_t size) except -1 nogil
