"""A metered, growable run of bytes. The collector does not see it, so it must hold no Value."""

from jsengine.base.limits cimport Limits
from jsengine.base.platform cimport unlikely

cdef struct Buffer:
    Limits* limits
    char* data
    size_t size
    size_t capacity


cdef inline void buffer_init(Buffer* buffer, Limits* limits) noexcept nogil:
    buffer[0] = Buffer(limits, NULL, 0, 0)


cdef inline void* buffer_extend(Buffer* buffer, size_t size) except NULL nogil:
    """Adds `size` uninitialized bytes and returns their address, which holds until the next growth."""
    if unlikely(size >= buffer.capacity - buffer.size):
        buffer_grow(buffer, size)
    buffer.size += size
    return buffer.data + buffer.size - size


cdef int buffer_grow(Buffer* buffer, size_t extra) except -1 nogil
cdef int buffer_append(Buffer* buffer, const void* data, size_t size) except -1 nogil
# Empties it, and gives its bytes to a caller who will `free` them. They are no longer metered.
cdef char* buffer_surrender(Buffer* buffer) noexcept nogil
cdef void buffer_free(Buffer* buffer) noexcept nogil
