"""Incremental marking of the old generation."""

from jsengine.heap.spaces cimport Marking, Spaces

# Marks what the roots, the native stack and the pinned cells point at. Directly after a scavenge that promoted all it
# could, nothing else can reach an unmarked cell but the grey ones.
cdef void mark_roots(Spaces* spaces) noexcept nogil
# Scans about `budget` bytes of grey cells; true if none is left.
cdef bint mark_some(Marking* marking, size_t budget) noexcept nogil
# When none is left after mark_roots, with no script run since: marks the values of the ephemerons whose keys live.
cdef void settle_ephemerons(Marking* marking) noexcept nogil
# Does that, and clears weak references.
cdef void finish_marking(Marking* marking) noexcept nogil
cdef void free_marking(Marking* marking) noexcept nogil
