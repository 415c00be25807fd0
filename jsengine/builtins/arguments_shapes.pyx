"""The shapes of arguments objects, with their properties in the order that the runtime's arguments.pxd numbers them."""

from jsengine.heap.arguments_cells_gen cimport KIND_MAPPED_ARGUMENTS
from jsengine.heap.core_cells_gen cimport KIND_ARGUMENTS, Shape, Value
from jsengine.objects.intrinsics_gen cimport (
    MAPPED_ARGUMENTS_SHAPE, SLOPPY_ARGUMENTS_SHAPE, STRICT_ARGUMENTS_SHAPE, STRICT_CALLEE_ACCESSOR, THROW_TYPE_ERROR,
)
from jsengine.objects.isolate cimport Isolate, intrinsic, set_intrinsic
from jsengine.objects.names_gen cimport NAME_callee, NAME_length, PRIVATE_elements, SYMBOL_iterator
from jsengine.objects.object cimport new_accessor
from jsengine.objects.property_table cimport HIDDEN_ATTRIBUTES, IS_ACCESSOR, WRITABLE
from jsengine.objects.shape cimport root_shape, shape_with


cdef Shape* arguments_shape(Isolate* vm, int kind, int callee_attributes) noexcept nogil:
    cdef Shape* shape = root_shape(vm, vm.realm.object_prototype, kind, 0)
    shape = shape_with(vm, shape, NAME_length, HIDDEN_ATTRIBUTES)
    shape = shape_with(vm, shape, NAME_callee, callee_attributes)
    return shape_with(vm, shape, SYMBOL_iterator, HIDDEN_ATTRIBUTES)


cdef void install_arguments_shapes(Isolate* vm) noexcept nogil:
    cdef Value thrower = <Value>intrinsic(vm, THROW_TYPE_ERROR)
    cdef Shape* mapped = arguments_shape(vm, KIND_MAPPED_ARGUMENTS, HIDDEN_ATTRIBUTES)
    set_intrinsic(vm, STRICT_CALLEE_ACCESSOR, new_accessor(vm, thrower, thrower))
    set_intrinsic(vm, STRICT_ARGUMENTS_SHAPE, arguments_shape(vm, KIND_ARGUMENTS, IS_ACCESSOR))
    set_intrinsic(vm, SLOPPY_ARGUMENTS_SHAPE, arguments_shape(vm, KIND_ARGUMENTS, HIDDEN_ATTRIBUTES))
    set_intrinsic(vm, MAPPED_ARGUMENTS_SHAPE, shape_with(vm, mapped, PRIVATE_elements, WRITABLE))
