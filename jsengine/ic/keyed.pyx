"""Accesses with a computed key: elements by the kind of their owner, and names through the megamorphic caches."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint8_t

from jsengine.base.text cimport text_at
from jsengine.bytecode.constants_gen cimport (
    HINT_OTHER, HINT_OUT_OF_BOUNDS, HINT_STRING, RECEIVER_ARRAY, RECEIVER_GROWN, RECEIVER_OTHER, RECEIVER_STRING,
    RECEIVER_TYPED_ARRAY,
)
from jsengine.heap.core_cells_gen cimport (
    Array, KIND_ARRAY, KIND_OBJECT, KIND_TYPED_ARRAY, Key, Object, String, TypedArray, Value,
)
from jsengine.heap.value cimport (
    HOLE, TRUE, as_double, as_int, from_bool, from_number, has_kind, is_bigint, is_int, is_nullish, is_number,
    is_object, is_string, is_symbol,
)
from jsengine.ic.sites cimport hint_of
from jsengine.objects.array cimport add_element, array_push, dense_elements, set_item
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.object cimport ARRAY_LENGTH_READ_ONLY, ARRAY_PLAIN, ELEMENTS_FROZEN
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.objects.shape cimport SHAPE_BUILTIN_PROTOTYPE, SHAPE_EXOTIC, SHAPE_NOT_EXTENSIBLE, SHAPE_SPARSE
from jsengine.objects.string cimport STRING_HAS_ATOM, flatten, text_of, unit_string
from jsengine.runtime.behaviours.internal_methods cimport delete_property
from jsengine.runtime.behaviours.typed_array cimport typed_array_get, typed_array_length
from jsengine.runtime.data.typed_elements cimport has_fast_element, load_number_element, store_number_element
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.conversions cimport integer_key, to_key, to_object
from jsengine.runtime.operations.properties cimport (
    create_data_property, delete_property_or_throw, get_index, get_property, get_value_property, put_value,
)

cdef enum:
    SEVERAL_ELEMENT_TYPES = 255
    MOST_SUBCLASSES = 8


cdef inline Value as_index(Value key) noexcept nogil:
    """A whole number that arithmetic left as a double is the same key as its int32."""
    return from_number(as_double(key) + 0.0) if is_number(key) and not is_int(key) else key


cdef inline void note_typed_array(Isolate* vm, uint8_t* hints, TypedArray* array, int32_t index) noexcept nogil:
    vm.has_resizable_views |= array.buffer.resizable
    if <uint32_t>index >= max(typed_array_length(array), <int64_t>0):
        hints[0] |= HINT_OUT_OF_BOUNDS
    hints[1] |= RECEIVER_TYPED_ARRAY
    if hints[2] != array.element_type + 1:
        hints[2] = SEVERAL_ELEMENT_TYPES if hints[2] else array.element_type + 1


cdef Value load_index(Isolate* vm, uint8_t* hints, Value base, int32_t index) except NULL nogil:
    cdef Array* array = <Array*>base
    if has_kind(base, KIND_TYPED_ARRAY):
        note_typed_array(vm, hints, <TypedArray*>base, index)
        if has_fast_element(<TypedArray*>base, index):
            return load_number_element((<TypedArray*>base).element_type, (<TypedArray*>base).data, index)
        return typed_array_get(vm, <TypedArray*>base, index)
    elif has_kind(base, KIND_ARRAY):
        hints[1] |= RECEIVER_ARRAY
        if <uint32_t>index < array.count and array.items[index] != HOLE:
            return array.items[index]
    elif is_string(base):
        hints[1] |= RECEIVER_STRING
        if <uint32_t>index < (<String*>base).length:
            flatten(vm, <String*>base)
            return <Value>unit_string(vm, text_at(text_of(<String*>base), index))
    else:
        hints[1] |= RECEIVER_OTHER
    hints[0] |= HINT_OUT_OF_BOUNDS
    if is_object(base):
        return get_index(vm, <Object*>base, index)
    return get_value_property(vm, base, integer_key(vm, index))


cdef inline bint is_known_name(Value key) noexcept nogil:
    """Whether it is a string whose `owner` is its key. Only what starts with a digit may be an index."""
    cdef String* string = <String*>key
    return is_string(key) and string.flags & STRING_HAS_ATOM and string.length and text_at(text_of(string), 0) > c'9'


cdef Value load_keyed(Isolate* vm, uint8_t* hints, Value base, Value key) except NULL nogil:
    if is_known_name(key) and is_object(base):
        hints[0] |= HINT_STRING
        return get_property(vm, <Object*>base, <Key>(<String*>key).owner)
    if is_number(key):
        hints[0] |= hint_of(key)
        key = as_index(key)
        if is_int(key):
            return load_index(vm, hints, base, as_int(key))
    hints[0] |= HINT_STRING if is_string(key) else HINT_OTHER
    if is_object(base):
        return get_property(vm, <Object*>base, to_key(vm, key))
    if is_nullish(base):
        throw_type_error(vm, "Cannot read properties of %v (reading '%v')", base, key)
    return get_value_property(vm, base, to_key(vm, key))


cdef bint takes_new_elements(Isolate* vm, Object* target) noexcept nogil:
    """Whether it is an array to which a store adds an element, with nothing inherited in the way."""
    if not vm.no_inherited_elements.intact or target.flags & ARRAY_PLAIN:
        return vm.no_inherited_elements.intact
    if target.kind != KIND_ARRAY or target.flags & ARRAY_LENGTH_READ_ONLY:
        return False
    if target.shape.flags & (SHAPE_SPARSE | SHAPE_NOT_EXTENSIBLE | SHAPE_BUILTIN_PROTOTYPE):
        return False
    for _ in range(<int>MOST_SUBCLASSES):
        target = target.shape.prototype
        if target == NULL or target.shape.flags & SHAPE_SPARSE:
            return False
        if target.kind != KIND_OBJECT or target.shape.elements_slot >= 0:
            return target.kind == KIND_ARRAY and target.shape.flags & SHAPE_BUILTIN_PROTOTYPE != 0
    return False


cdef bint try_store_index(Isolate* vm, uint8_t* hints, Value base, int32_t index, Value value) except -1 nogil:
    if has_kind(base, KIND_TYPED_ARRAY):
        note_typed_array(vm, hints, <TypedArray*>base, index)
        if is_number(value) and has_fast_element(<TypedArray*>base, index):
            store_number_element((<TypedArray*>base).element_type, (<TypedArray*>base).data, index, value)
            return True
        hints[0] |= 0 if is_number(value) or is_bigint(value) else <int>HINT_OUT_OF_BOUNDS
        return False
    hints[1] |= RECEIVER_ARRAY if has_kind(base, KIND_ARRAY) else RECEIVER_OTHER
    if not is_object(base) or (<Object*>base).shape.flags & SHAPE_EXOTIC:
        return False
    cdef Array* array = dense_elements(<Object*>base)
    if array != NULL and <uint32_t>index < array.count and array.items[index] != HOLE:
        if not array.flags & ELEMENTS_FROZEN:
            set_item(vm, array, index, value)
            return True
    hints[0] |= HINT_OUT_OF_BOUNDS
    if index < 0 or not takes_new_elements(vm, <Object*>base):
        return False
    if <uint32_t>index < array.count:
        set_item(vm, array, index, value)
        return True
    hints[1] |= RECEIVER_GROWN
    if <uint32_t>index == array.count:
        array_push(vm, array, value)
    else:
        add_element(vm, <Object*>base, index, value, DEFAULT_ATTRIBUTES)
    return True


cdef int store_keyed(Isolate* vm, uint8_t* hints, Value base, Value key, Value value, bint strict) except -1 nogil:
    if is_known_name(key) and is_object(base):
        hints[0] |= HINT_STRING
        return put_value(vm, base, <Key>(<String*>key).owner, value, strict)
    if is_symbol(key) and is_object(base):
        hints[0] |= HINT_OTHER
        return put_value(vm, base, <Key>key, value, strict)
    if is_number(key):
        hints[0] |= hint_of(key)
        key = as_index(key)
    if not is_int(key):
        hints[0] |= HINT_STRING if is_string(key) else HINT_OTHER
    elif try_store_index(vm, hints, base, as_int(key), value):
        return 0
    if is_nullish(base):
        throw_type_error(vm, "Cannot set properties of %v (setting '%v')", base, key)
    return put_value(vm, base, to_key(vm, key), value, strict)


cdef int define_keyed(Isolate* vm, Value base, Value key, Value value) except -1 nogil:
    return create_data_property(vm, <Object*>base, to_key(vm, key), value)


cdef Value delete_keyed(Isolate* vm, Value base, Value key, bint strict) except NULL nogil:
    cdef Object* target = to_object(vm, base)
    if not strict:
        return from_bool(delete_property(vm, target, to_key(vm, key)))
    delete_property_or_throw(vm, target, to_key(vm, key))
    return TRUE
