"""Memory shared or copied between typed arrays and Python's buffer protocol."""

from libc.stdint cimport uint32_t, uint8_t

from jsengine.api.entry cimport ContextState, IsolateCore
from jsengine.heap.core_cells_gen cimport (
    KIND_ARRAY_BUFFER, KIND_DATA_VIEW, KIND_SHARED_ARRAY_BUFFER, KIND_TYPED_ARRAY, Object, Value,
)
from jsengine.objects.isolate cimport Isolate

# `length` counts elements, and `size` bytes.
cdef struct BufferExtent:
    uint8_t* data
    size_t size
    size_t length
    int element_type


cdef inline bint is_buffer_kind(int kind) noexcept nogil:
    return kind in (KIND_TYPED_ARRAY, KIND_DATA_VIEW, KIND_ARRAY_BUFFER, KIND_SHARED_ARRAY_BUFFER)


# Empty if it is detached or out of bounds.
cdef BufferExtent buffer_extent(Object* source) noexcept
cdef object copy_buffer(Object* source)
# That of the typed array for a memoryview of `source`.
cdef int element_type_of(object source, object view) except -1
# A copy, unless it `shares` or the source is a writable memoryview.
cdef Value js_typed_array(ContextState context, Isolate* vm, object source, bint shares) except NULL
# Until it is finished, an export keeps the buffer from being freed, detached or resized. Any thread may finish one.
cdef int start_export(Isolate* vm, Object* source, Py_buffer* view) except -1
cdef void finish_export(IsolateCore isolate, Py_buffer* view) noexcept
cdef void drop_export(Isolate* vm, uint32_t handle) noexcept
