"""The memory behind ArrayBuffer and SharedArrayBuffer.

The bytes are outside the heap. They move only when a resizable ArrayBuffer is resized.
"""

from libc.stdint cimport int64_t, uint64_t, uint8_t

from jsengine.base.lock cimport SpinLock
from jsengine.heap.core_cells_gen cimport ArrayBuffer, Object, Value
from jsengine.heap.heap cimport Release
from jsengine.objects.isolate cimport Isolate


cdef extern from *:
    # Every element of a typed array thus has an array index.
    const int64_t MAX_BYTE_LENGTH "0xFFFFFFFFLL"

cdef enum:
    # As `max_byte_length`: the buffer cannot be resized.
    FIXED_LENGTH = -1

# What the SharedArrayBuffers of several isolates share. `waiters` belongs to runtime/data/waiters.pyx.
cdef struct SharedMemory:
    int64_t references
    int64_t byte_length
    int64_t max_byte_length
    SpinLock lock
    uint8_t is_sent  # another isolate may have it
    uint8_t is_mapped  # it begins the pages of a WebAssembly memory, and `data` holds only their sizes
    void* waiters
    uint64_t[0] data

# Zeroed, and of the current realm.
cdef ArrayBuffer* new_array_buffer(Isolate* vm, int64_t size) except NULL nogil
cdef ArrayBuffer* allocate_array_buffer(
    Isolate* vm, int kind, Object* prototype, int64_t size, int64_t max_byte_length
) except NULL nogil
# A buffer over the host's memory, which is not metered. Unless this fails, `release(owner)` runs once it is collected.
cdef ArrayBuffer* wrap_array_buffer(
    Isolate* vm, void* data, int64_t size, void* owner, Release release
) except NULL nogil
cdef bint is_any_array_buffer(Value value) noexcept nogil
cdef size_t array_buffer_length(ArrayBuffer* buffer) noexcept nogil
cdef int require_attached(Isolate* vm, ArrayBuffer* buffer) except -1 nogil
# These three throw while the host has `views` of the buffer. None takes a SharedArrayBuffer.
cdef int detach_array_buffer(Isolate* vm, ArrayBuffer* buffer) except -1 nogil
cdef int resize_array_buffer(Isolate* vm, ArrayBuffer* buffer, int64_t size) except -1 nogil
cdef ArrayBuffer* transfer_array_buffer(
    Isolate* vm, ArrayBuffer* buffer, int64_t size, int64_t max_byte_length
) except NULL nogil

# The memory of a SharedArrayBuffer. Retain it to pass it to another isolate, which makes its own buffer over it.
cdef SharedMemory* shared_memory_of(ArrayBuffer* buffer) noexcept nogil
cdef void retain_shared_memory(SharedMemory* memory) noexcept nogil
cdef void release_shared_memory(void* memory) noexcept nogil
cdef ArrayBuffer* new_shared_array_buffer(Isolate* vm, SharedMemory* memory) noexcept nogil
# False if it is longer already.
cdef bint grow_shared_memory(SharedMemory* memory, int64_t size) noexcept nogil
