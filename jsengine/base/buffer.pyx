"""Growth and release of byte buffers."""

from libc.string cimport memcpy

from jsengine.base.limits cimport metered_free, metered_resize, refund_memory


cdef int buffer_grow(Buffer* buffer, size_t extra) except -1 nogil:
    cdef size_t capacity = max(buffer.capacity * 2, buffer.size + extra + 128)
    buffer.data = <char*>metered_resize(buffer.limits, buffer.data, buffer.capacity, capacity)
    buffer.capacity = capacity
    return 0


cdef int buffer_append(Buffer* buffer, const void* data, size_t size) except -1 nogil:
    cdef void* place = buffer_extend(buffer, size)
    if size:
        memcpy(place, data, size)
    return 0


cdef char* buffer_surrender(Buffer* buffer) noexcept nogil:
    cdef char* data = buffer.data
    refund_memory(buffer.limits, buffer.capacity)
    buffer_init(buffer, buffer.limits)
    return data


cdef void buffer_free(Buffer* buffer) noexcept nogil:
    if buffer.data != NULL:
        metered_free(buffer.limits, buffer.data, buffer.capacity)
    buffer_init(buffer, buffer.limits)
