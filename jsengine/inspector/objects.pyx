# jsengine: python
"""How an object is laid out."""

from libc.stdint cimport UINT32_MAX

from jsengine.api.entry cimport ContextState, perform
from jsengine.api.values.handles cimport Handle, JSObject
from jsengine.heap.core_cells_gen cimport Array, KIND_TYPED_ARRAY, Object, TypedArray
from jsengine.inspector.heap_reader cimport describe_shape
from jsengine.objects.array cimport dense_elements
from jsengine.objects.isolate cimport Isolate, handle_value
from jsengine.objects.object cimport ELEMENTS_DOUBLES, ELEMENTS_HOLEY, ELEMENTS_OTHERS
from jsengine.objects.shape cimport SHAPE_SPARSE
from jsengine.runtime.data.typed_elements cimport element_type_name

from dataclasses import replace


cdef str elements_kind(Object* target):
    if target.kind == KIND_TYPED_ARRAY:
        return element_type_name((<TypedArray*>target).element_type).decode().lower()
    if target.shape.flags & SHAPE_SPARSE:
        return "sparse"
    cdef Array* elements = dense_elements(target)
    if elements == NULL:
        return "none"
    values = "any" if elements.flags & ELEMENTS_OTHERS else "double" if elements.flags & ELEMENTS_DOUBLES else "int32"
    return f"holey {values}" if elements.flags & ELEMENTS_HOLEY else f"packed {values}"


cdef object read_shape(ContextState context, Isolate* vm, object handle, void* unused):
    cdef Object* target = <Object*>handle_value(vm, (<Handle>handle).handle)
    return replace(describe_shape(vm, target.shape, UINT32_MAX), elements=elements_kind(target))


def shape(target):
    """The object's hidden class, and the kind of its elements."""
    if not isinstance(target, JSObject):
        raise TypeError(f"Only a JavaScript object has a shape, not {type(target).__name__}")
    return perform((<Handle>target).context, read_shape, target, NULL, NULL)
