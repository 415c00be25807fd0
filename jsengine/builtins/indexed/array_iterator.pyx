"""Array iterators: https://tc39.es/ecma262/#sec-array-iterator-objects"""

from libc.stdint cimport int64_t

from jsengine.builtins.control.iterator_prototype cimport define_iterator_prototype
from jsengine.builtins.define cimport define_method, variant_of
from jsengine.builtins.indexed.array_like cimport array_like_length, element_at, this_array_like
from jsengine.heap.builtins_cells_gen cimport ArrayIterator, KIND_ARRAY_ITERATOR
from jsengine.heap.core_cells_gen cimport KIND_TYPED_ARRAY, NativeFunction, Object, Shape, TypedArray, Value
from jsengine.heap.value cimport HOLE, from_int64, has_kind
from jsengine.objects.array cimport new_array_from_values
from jsengine.objects.intrinsics_gen cimport (
    ARRAY_ITERATOR_NEXT, ARRAY_ITERATOR_PROTOTYPE, ARRAY_ITERATOR_SHAPE, ARRAY_VALUES,
)
from jsengine.objects.isolate cimport Arguments, Isolate, intrinsic, set_intrinsic
from jsengine.objects.names_gen cimport NAME_next, SYMBOL_iterator
from jsengine.objects.object cimport add_property, new_object_with_shape, read_property
from jsengine.objects.property_table cimport HIDDEN_ATTRIBUTES, find_slot
from jsengine.objects.shape cimport root_shape
from jsengine.runtime.behaviours.typed_array cimport typed_array_get, validate_typed_array
from jsengine.runtime.errors cimport throw_type_error


cdef Value new_array_iterator(Isolate* vm, Object* source, int mode) noexcept nogil:
    # https://tc39.es/ecma262/#sec-createarrayiterator
    cdef Shape* shape = <Shape*>intrinsic(vm, ARRAY_ITERATOR_SHAPE)
    cdef ArrayIterator* iterator = <ArrayIterator*>new_object_with_shape(vm, shape)
    iterator.source = source
    iterator.mode = mode
    return <Value>iterator


cdef Value iterate_array_like(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.values
    return new_array_iterator(vm, this_array_like(vm, args), variant_of(args))


cdef inline int64_t iterated_length(Isolate* vm, Object* source) except -1 nogil:
    if source.kind == KIND_TYPED_ARRAY:
        return validate_typed_array(vm, <TypedArray*>source)
    return array_like_length(vm, source)


cdef Value step_array_iterator(Isolate* vm, Value receiver) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%arrayiteratorprototype%.next
    if not has_kind(receiver, KIND_ARRAY_ITERATOR):
        return throw_type_error(vm, "next method called on incompatible receiver %v", receiver)
    cdef ArrayIterator* iterator = <ArrayIterator*>receiver
    cdef Object* source = iterator.source
    cdef int64_t index = iterator.position
    if source == NULL:
        return HOLE
    if index >= iterated_length(vm, source):
        iterator.source = NULL
        return HOLE
    iterator.position = index + 1
    if iterator.mode == ITERATE_ARRAY_KEYS:
        return from_int64(index)
    cdef Value value
    if source.kind == KIND_TYPED_ARRAY:
        value = typed_array_get(vm, <TypedArray*>source, index)
    else:
        value = element_at(vm, source, index)
    if iterator.mode == ITERATE_ARRAY_VALUES:
        return value
    cdef Value[2] entry = [from_int64(index), value]
    return <Value>new_array_from_values(vm, entry, 2)


cdef void define_array_iteration(Isolate* vm, Object* prototype) noexcept nogil:
    define_method(vm, prototype, "entries", iterate_array_like, 0).variant = ITERATE_ARRAY_ENTRIES
    define_method(vm, prototype, "keys", iterate_array_like, 0).variant = ITERATE_ARRAY_KEYS
    cdef NativeFunction* method = define_method(vm, prototype, "values", iterate_array_like, 0)
    method.variant = ITERATE_ARRAY_VALUES
    set_intrinsic(vm, ARRAY_VALUES, method)
    add_property(vm, prototype, SYMBOL_iterator, <Value>method, HIDDEN_ATTRIBUTES)


cdef void install_array_iterator(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_iterator_prototype(
        vm, ARRAY_ITERATOR_PROTOTYPE, "Array Iterator", step_array_iterator
    )
    set_intrinsic(vm, ARRAY_ITERATOR_SHAPE, root_shape(vm, prototype, KIND_ARRAY_ITERATOR, 0))
    set_intrinsic(vm, ARRAY_ITERATOR_NEXT, read_property(vm, prototype, find_slot(prototype.shape, NAME_next)))
