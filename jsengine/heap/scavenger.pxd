"""Collection of the young generation."""

from jsengine.heap.spaces cimport Spaces

# With `promote_all`, only pinned cells stay young.
cdef void scavenge(Spaces* spaces, bint promote_all) noexcept nogil
