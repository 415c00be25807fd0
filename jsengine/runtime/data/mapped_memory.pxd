"""The pages of a WebAssembly memory, which grow in place. They begin with a SharedMemory, for those who wait."""

from jsengine.runtime.data.array_buffer cimport SharedMemory

# The words of that header's `data`.
cdef enum:
    MAPPED_BYTES
    WANTED_BYTES  # all that it may grow to

# Zeroed but for the header. NULL if the system refuses.
cdef SharedMemory* map_memory(size_t size, size_t wanted) noexcept nogil
# False if the system refuses.
cdef bint extend_memory(SharedMemory* header, size_t size, size_t growth) noexcept nogil
# Its Release, by which a snapshot knows it.
cdef void release_mapped_memory(void* header) noexcept nogil
