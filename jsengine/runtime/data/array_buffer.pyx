"""The memory behind ArrayBuffer and SharedArrayBuffer.

A buffer's `storage` owns the bytes. Only storage that was made here, which `free_block` releases, may be reallocated.
"""

from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memset

from jsengine.base.lock cimport acquire_lock, release_lock
from jsengine.base.platform cimport atomic_add, unlikely
from jsengine.base.reserve cimport system_can_spare
from jsengine.base.system cimport unmap_pages
from jsengine.heap.blocks cimport BLOCK_OVERHEAD, free_block, take_block
from jsengine.heap.core_cells_gen cimport (
    ArrayBuffer, External, KIND_ARRAY_BUFFER, KIND_SHARED_ARRAY_BUFFER, Object, Value,
)
from jsengine.heap.heap cimport Release, ensure_room, new_external, resize_external
from jsengine.heap.pages cimport release_free_arenas
from jsengine.heap.value cimport has_kind
from jsengine.objects.intrinsics_gen cimport ARRAY_BUFFER_PROTOTYPE, SHARED_ARRAY_BUFFER_PROTOTYPE
from jsengine.objects.isolate cimport Isolate, intrinsic
from jsengine.objects.object cimport new_object
from jsengine.runtime.errors cimport throw_range_error, throw_type_error

cdef enum:
    # From this size on, one block could take the last that the system has before any poll would notice.
    LARGE_BLOCK = 4 << 20


cdef int throw_allocation_failure(Isolate* vm) except -1 nogil:
    throw_range_error(vm, "Array buffer allocation failed")
    return -1


cdef inline bint leaves_enough(int64_t size) noexcept nogil:
    return size < LARGE_BLOCK or system_can_spare(size) or (release_free_arenas() and system_can_spare(size))


cdef void* allocate_zeroed(Isolate* vm, int64_t size, size_t header_size) except NULL nogil:
    if size > MAX_BYTE_LENGTH:
        throw_allocation_failure(vm)
    ensure_room(&vm.heap, size)
    cdef void* block = take_block(&vm.heap, header_size + size) if leaves_enough(size) else NULL
    if not block:
        throw_allocation_failure(vm)
    return block


cdef ArrayBuffer* new_buffer_object(
    Isolate* vm, int kind, Object* prototype, External* storage, void* data, size_t size, int64_t max_byte_length
) noexcept nogil:
    cdef ArrayBuffer* buffer = <ArrayBuffer*>new_object(vm, kind, prototype)
    buffer.storage = storage
    buffer.data = <uint8_t*>data
    buffer.byte_length = size
    buffer.resizable = max_byte_length != FIXED_LENGTH
    buffer.max_byte_length = max_byte_length if buffer.resizable else size
    return buffer


cdef ArrayBuffer* new_array_buffer(Isolate* vm, int64_t size) except NULL nogil:
    return allocate_array_buffer(vm, KIND_ARRAY_BUFFER, intrinsic(vm, ARRAY_BUFFER_PROTOTYPE), size, FIXED_LENGTH)


cdef ArrayBuffer* allocate_array_buffer(
    Isolate* vm, int kind, Object* prototype, int64_t size, int64_t max_byte_length
) except NULL nogil:
    if max_byte_length > MAX_BYTE_LENGTH:
        throw_allocation_failure(vm)
    if kind == KIND_SHARED_ARRAY_BUFFER:
        return adopt_shared_memory(vm, prototype, new_shared_memory(vm, size, max_byte_length))
    cdef void* data = allocate_zeroed(vm, size, 0)
    cdef External* storage = new_external(&vm.heap, data, free_block, size + BLOCK_OVERHEAD)
    return new_buffer_object(vm, kind, prototype, storage, data, size, max_byte_length)


cdef ArrayBuffer* wrap_array_buffer(
    Isolate* vm, void* data, int64_t size, void* owner, Release release
) except NULL nogil:
    if size > MAX_BYTE_LENGTH:
        throw_allocation_failure(vm)
    cdef External* storage = new_external(&vm.heap, owner, release, 0)
    cdef Object* prototype = intrinsic(vm, ARRAY_BUFFER_PROTOTYPE)
    return new_buffer_object(vm, KIND_ARRAY_BUFFER, prototype, storage, data if data else owner, size, FIXED_LENGTH)


cdef bint is_any_array_buffer(Value value) noexcept nogil:
    return has_kind(value, KIND_ARRAY_BUFFER) or has_kind(value, KIND_SHARED_ARRAY_BUFFER)


cdef size_t array_buffer_length(ArrayBuffer* buffer) noexcept nogil:
    if unlikely(buffer.resizable and buffer.kind == KIND_SHARED_ARRAY_BUFFER):
        return atomic_add(&shared_memory_of(buffer).byte_length, 0)
    return buffer.byte_length


cdef int require_attached(Isolate* vm, ArrayBuffer* buffer) except -1 nogil:
    if not buffer.data:
        throw_type_error(vm, "Cannot perform this operation on a detached ArrayBuffer")
    return 0


cdef int require_no_views(Isolate* vm, ArrayBuffer* buffer) except -1 nogil:
    if buffer.views:
        throw_type_error(vm, "Cannot detach or resize an ArrayBuffer while the host is viewing it, or Buffers share it")
    return 0


cdef int detach_array_buffer(Isolate* vm, ArrayBuffer* buffer) except -1 nogil:
    # https://tc39.es/ecma262/#sec-detacharraybuffer
    require_no_views(vm, buffer)
    buffer.data = NULL
    buffer.storage = NULL
    buffer.byte_length = buffer.max_byte_length = 0
    return 0


cdef int resize_array_buffer(Isolate* vm, ArrayBuffer* buffer, int64_t size) except -1 nogil:
    cdef int64_t growth = size - <int64_t>buffer.byte_length
    if not growth:
        return 0
    if size > MAX_BYTE_LENGTH:
        throw_allocation_failure(vm)
    if growth > 0:
        ensure_room(&vm.heap, growth)
    require_no_views(vm, buffer)
    cdef uint8_t* data = <uint8_t*>realloc(buffer.data, max(size, <int64_t>1)) if leaves_enough(growth) else NULL
    if not data:
        throw_allocation_failure(vm)
    if growth > 0:
        memset(data + buffer.byte_length, 0, growth)
    buffer.storage.data = buffer.data = data
    buffer.byte_length = size
    resize_external(&vm.heap, buffer.storage, size + BLOCK_OVERHEAD)
    return 0


cdef ArrayBuffer* transfer_array_buffer(
    Isolate* vm, ArrayBuffer* buffer, int64_t size, int64_t max_byte_length
) except NULL nogil:
    cdef Object* prototype = intrinsic(vm, ARRAY_BUFFER_PROTOTYPE)
    cdef ArrayBuffer* heir
    require_no_views(vm, buffer)
    if buffer.storage.release == <void*>free_block:
        resize_array_buffer(vm, buffer, size)
        heir = new_buffer_object(vm, KIND_ARRAY_BUFFER, prototype, buffer.storage, buffer.data, size, max_byte_length)
    else:
        heir = allocate_array_buffer(vm, KIND_ARRAY_BUFFER, prototype, size, max_byte_length)
        memcpy(heir.data, buffer.data, min(<size_t>size, buffer.byte_length))
    detach_array_buffer(vm, buffer)
    return heir


# Shared memory

cdef SharedMemory* new_shared_memory(Isolate* vm, int64_t size, int64_t max_byte_length) except NULL nogil:
    """Takes all that it may grow to at once, since other threads cannot be told that it has moved."""
    cdef SharedMemory* memory = <SharedMemory*>allocate_zeroed(vm, max(size, max_byte_length), sizeof(SharedMemory))
    memory.byte_length = size
    memory.max_byte_length = max_byte_length
    return memory


cdef ArrayBuffer* adopt_shared_memory(Isolate* vm, Object* prototype, SharedMemory* memory) noexcept nogil:
    cdef int64_t size = atomic_add(&memory.byte_length, 0)
    retain_shared_memory(memory)
    cdef size_t footprint = sizeof(SharedMemory) + max(size, memory.max_byte_length) + BLOCK_OVERHEAD
    cdef External* storage = new_external(&vm.heap, memory, release_shared_memory, footprint)
    return new_buffer_object(
        vm, KIND_SHARED_ARRAY_BUFFER, prototype, storage, memory.data, size, memory.max_byte_length
    )


cdef ArrayBuffer* new_shared_array_buffer(Isolate* vm, SharedMemory* memory) noexcept nogil:
    memory.is_sent = True
    return adopt_shared_memory(vm, intrinsic(vm, SHARED_ARRAY_BUFFER_PROTOTYPE), memory)


cdef SharedMemory* shared_memory_of(ArrayBuffer* buffer) noexcept nogil:
    return <SharedMemory*>buffer.storage.data


cdef void retain_shared_memory(SharedMemory* memory) noexcept nogil:
    atomic_add(&memory.references, 1)


cdef void release_shared_memory(void* memory) noexcept nogil:
    if atomic_add(&(<SharedMemory*>memory).references, -1):
        return
    if (<SharedMemory*>memory).is_mapped:
        unmap_pages(memory, (<SharedMemory*>memory).data[0])
    else:
        free(memory)


cdef bint grow_shared_memory(SharedMemory* memory, int64_t size) noexcept nogil:
    acquire_lock(&memory.lock)
    cdef int64_t growth = size - atomic_add(&memory.byte_length, 0)
    if growth > 0:
        atomic_add(&memory.byte_length, growth)
    release_lock(&memory.lock)
    return growth >= 0
