"""A heap's life, and when and how it is collected."""

from jsengine.heap.heap cimport Heap
from jsengine.heap.owner cimport HeapStatistics, PausedFrames, RootSource

# Under `stress` every poll collects, poisons what it freed and verifies the heap.
cdef void init_heap(Heap* heap, RootSource roots, bint stress) noexcept nogil
cdef void free_heap(Heap* heap) noexcept nogil
# The native stack is scanned from the running frame up to `base`.
cdef void set_stack_base(Heap* heap, char* base) noexcept nogil
cdef char* stack_base_of(Heap* heap) noexcept nogil
# Keeps the frames from `top` up to that base scanned while another stack is in use, and goes back to them.
cdef void pause_frames(Heap* heap, PausedFrames* frames, char* top) noexcept nogil
cdef void resume_frames(Heap* heap, PausedFrames* frames) noexcept nogil
cdef void collect_if_due(Heap* heap) noexcept nogil
cdef void collect_all(Heap* heap) noexcept nogil
# The same, asking `check` between steps. If that fails, the collection goes on later, as an incremental one.
cdef int collect_all_in_steps(Heap* heap, int (*check)(Heap*) except -1 nogil) except -1 nogil
# A scavenge that is not due, and a step of the full collection that is under way. `everything` starts one if none is.
cdef void collect_early(Heap* heap, bint everything) noexcept nogil
# Gives up what is kept only to make the next allocations and collections quicker.
cdef void shrink_heap(Heap* heap) noexcept nogil
cdef bint is_collecting(Heap* heap) noexcept nogil
# Finishes the full collection that is under way, if one is.
cdef void complete_collection(Heap* heap) noexcept nogil
# While none is: starts one, and marks all that lives. Until it is completed, the caller may still save other cells.
cdef void mark_all(Heap* heap) noexcept nogil
cdef HeapStatistics heap_statistics(Heap* heap) noexcept nogil
