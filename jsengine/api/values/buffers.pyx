# jsengine: python
"""Memory shared or copied between typed arrays and Python's buffer protocol."""

from libc.stdint cimport int64_t, uint16_t, uint32_t
from libc.stdlib cimport free, malloc

from jsengine.api.cpython cimport PyBuffer_ToContiguous, PyBytes_FromStringAndSize, PyMemoryView_GET_BUFFER
from jsengine.api.entry cimport ContextState, IsolateCore
from jsengine.api.exposure.links cimport new_link, release_nothing
from jsengine.heap.core_cells_gen cimport ArrayBuffer, KIND_DATA_VIEW, KIND_TYPED_ARRAY, Object, TypedArray, Value
from jsengine.objects.isolate cimport Isolate, drop_handle, handle_value, intrinsic, new_handle, store
from jsengine.objects.names_gen cimport PRIVATE_hostLink
from jsengine.objects.object cimport set_private
from jsengine.runtime.behaviours.typed_array cimport (
    new_buffer_view, new_typed_array, typed_array_byte_length, typed_array_data, typed_array_prototype_of,
)
from jsengine.runtime.data.array_buffer cimport array_buffer_length, wrap_array_buffer
from jsengine.runtime.data.typed_elements cimport (
    ELEMENT_BIGINT64, ELEMENT_BIGUINT64, ELEMENT_FLOAT16, ELEMENT_FLOAT32, ELEMENT_FLOAT64, ELEMENT_INT16,
    ELEMENT_INT32, ELEMENT_INT8, ELEMENT_UINT16, ELEMENT_UINT32, ELEMENT_UINT8, element_shift, half_to_double,
)

from jsengine.api.errors import Unconvertible

# Python's format of each ElementType.
cdef const char** ELEMENT_FORMATS = ["b", "B", "B", "h", "H", "i", "I", "e", "f", "d", "q", "Q"]
cdef str NATIVE_ORDERS = "@=<"
cdef dict SIGNED_TYPES = {1: ELEMENT_INT8, 2: ELEMENT_INT16, 4: ELEMENT_INT32, 8: ELEMENT_BIGINT64}
cdef dict UNSIGNED_TYPES = {1: ELEMENT_UINT8, 2: ELEMENT_UINT16, 4: ELEMENT_UINT32, 8: ELEMENT_BIGUINT64}
cdef dict FLOAT_TYPES = {2: ELEMENT_FLOAT16, 4: ELEMENT_FLOAT32, 8: ELEMENT_FLOAT64}

cdef struct BufferExport:
    Py_ssize_t length
    Py_ssize_t stride
    uint32_t handle


cdef ArrayBuffer* buffer_behind(Object* source) noexcept:
    if source.kind == KIND_TYPED_ARRAY or source.kind == KIND_DATA_VIEW:
        return (<TypedArray*>source).buffer
    return <ArrayBuffer*>source


cdef BufferExtent buffer_extent(Object* source) noexcept:
    cdef ArrayBuffer* buffer = buffer_behind(source)
    cdef TypedArray* array = <TypedArray*>source
    cdef size_t size
    if <Object*>buffer == source:
        size = array_buffer_length(buffer)
        return BufferExtent(buffer.data, size, size, ELEMENT_UINT8)
    size = typed_array_byte_length(array)
    return BufferExtent(typed_array_data(array), size, size >> element_shift(array.element_type), array.element_type)


cdef object copy_buffer(Object* source):
    cdef BufferExtent extent = buffer_extent(source)
    cdef size_t index
    data = PyBytes_FromStringAndSize(<const char*>extent.data, extent.size)
    if extent.element_type == ELEMENT_UINT8:
        return data
    from array import array
    if extent.element_type == ELEMENT_FLOAT16:
        return array("f", [half_to_double((<uint16_t*><char*>data)[index]) for index in range(extent.length)])
    return array(ELEMENT_FORMATS[extent.element_type].decode(), data)


cdef int element_type_of(object source, object view) except -1:
    letter = view.format.lstrip(NATIVE_ORDERS)
    types = {}
    if len(letter) == 1:
        types = SIGNED_TYPES if letter in "bhilqn" else UNSIGNED_TYPES if letter in "cBHILQN" else types
        types = FLOAT_TYPES if letter in "efd" else types
    if view.itemsize not in types:
        element = getattr(source, "dtype", repr(view.format))
        raise Unconvertible(f"{type(source).__name__} of {element}; convert it with tolist() or astype()")
    if view.ndim != 1:
        raise Unconvertible(f"{type(source).__name__} with {view.ndim} dimensions; cast() it to one")
    return types[view.itemsize]


cdef Value share_memory(ContextState context, Isolate* vm, object source, object view, int element_type) except NULL:
    cdef Py_buffer* memory = PyMemoryView_GET_BUFFER(view)
    if not view.c_contiguous or (memory.len and <size_t>memory.buf % memory.itemsize):
        raise Unconvertible("a writable memoryview that is not contiguous and aligned")
    cdef ArrayBuffer* buffer = wrap_array_buffer(vm, memory.buf, memory.len, <void*>view, release_nothing)
    # `view` is an export of our own, which outlasts a release() of the caller's.
    store(vm, buffer, &buffer.storage, new_link(context, vm, view))
    cdef Object* prototype = intrinsic(vm, typed_array_prototype_of(element_type))
    cdef TypedArray* array = new_buffer_view(vm, KIND_TYPED_ARRAY, prototype, element_type, buffer, 0, len(view))
    set_private(vm, <Object*>array, PRIVATE_hostLink, <Value>new_link(context, vm, source))
    return <Value>array


cdef Value js_typed_array(ContextState context, Isolate* vm, object source, bint shares) except NULL:
    try:
        view = memoryview(source)
    except ValueError as error:
        raise Unconvertible(f"{type(source).__name__} ({error}); convert it with tolist() or astype()") from None
    cdef int element_type = element_type_of(source, view)
    if (shares or type(source) is memoryview) and not view.readonly:
        return share_memory(context, vm, source, view, element_type)
    cdef TypedArray* array = new_typed_array(vm, element_type, len(view), NULL)
    PyBuffer_ToContiguous(typed_array_data(array), PyMemoryView_GET_BUFFER(view), view.nbytes, c'C')
    return <Value>array


cdef int start_export(Isolate* vm, Object* source, Py_buffer* view) except -1:
    cdef ArrayBuffer* buffer = buffer_behind(source)
    cdef BufferExtent extent = buffer_extent(source)
    if buffer.data == NULL:
        raise BufferError("The ArrayBuffer is detached")
    cdef BufferExport* export = <BufferExport*>malloc(sizeof(BufferExport))
    if export == NULL:
        raise MemoryError
    export[0] = BufferExport(extent.length, 1 << element_shift(extent.element_type), new_handle(vm, <Value>buffer))
    buffer.views += 1
    view.buf = extent.data
    view.len = extent.size
    view.readonly = False
    view.itemsize = export.stride
    view.format = <char*>ELEMENT_FORMATS[extent.element_type]
    view.ndim = 1
    view.shape = &export.length
    view.strides = &export.stride
    view.suboffsets = NULL
    view.internal = export
    return 0


cdef void finish_export(IsolateCore isolate, Py_buffer* view) noexcept:
    cdef uint32_t handle = (<BufferExport*>view.internal).handle
    free(view.internal)
    if isolate.embedder.depth:
        isolate.dropped_handles.append(-<int64_t>handle)
    elif not isolate.closed:
        drop_export(isolate.vm, handle)


cdef void drop_export(Isolate* vm, uint32_t handle) noexcept:
    (<ArrayBuffer*>handle_value(vm, handle)).views -= 1
    drop_handle(vm, handle)
