"""An enumerator lists its keys at the start, and checks that each is still there only if the shape has changed."""

from libc.stdint cimport uint32_t

from jsengine.heap.core_cells_gen cimport (
    Array, Enumerator, KIND_ENUMERATOR, KIND_OBJECT, KIND_PROXY, Key, Object, Shape, String, Value, Vector,
)
from jsengine.heap.heap cimport allocate
from jsengine.heap.value cimport HOLE, NULL_VALUE, TRUE, UNDEFINED, is_nullish, is_string, is_symbol
from jsengine.objects.array cimport (
    array_push, dense_elements, make_sparse, new_array, reserve_items, resize_items, set_item,
)
from jsengine.objects.atoms cimport string_key
from jsengine.objects.isolate cimport Isolate, poll_isolate, store
from jsengine.objects.object cimport add_property, new_object
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES, ENUMERABLE, find_slot, table_attributes
from jsengine.objects.shape cimport (
    SHAPE_DICTIONARY, SHAPE_EXOTIC, SHAPE_GLOBAL, SHAPE_SEEN_PRESENT, SHAPE_SPARSE, SHAPE_SPECIAL_PROPERTIES,
)
from jsengine.objects.vector cimport EMPTY_VECTOR, copy_values, new_checked_vector, new_vector
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, get_own_property, get_prototype_of, has_property, own_keys,
)
from jsengine.runtime.operations.chains cimport count_chain_step
from jsengine.runtime.operations.conversions cimport key_to_value, to_object

cdef enum:
    LONGEST_SEARCHED_CHAIN = 8


cdef inline bint is_described_by_shape(Object* target) noexcept nogil:
    if target.shape.flags & (SHAPE_EXOTIC | SHAPE_SPARSE):
        return False
    cdef Array* elements = dense_elements(target)
    return elements == NULL or elements.count == 0


cdef bint has_simple_properties(Object* target) noexcept nogil:
    cdef int complications = SHAPE_SPECIAL_PROPERTIES | SHAPE_SPARSE | SHAPE_GLOBAL
    return target.kind == KIND_OBJECT and not target.shape.flags & complications and target.shape.elements_slot < 0


cdef Vector* to_vector(Isolate* vm, Array* values) except NULL nogil:
    cdef Vector* vector = new_checked_vector(vm, values.count, UNDEFINED)
    copy_values(vm, vector, vector.items, values.items, values.count)
    return vector


cdef Vector* keys_of_shape(Isolate* vm, Shape* shape) noexcept nogil:
    if shape.enumerable_keys != NULL:
        return shape.enumerable_keys
    cdef Vector* keys = new_vector(vm, shape.count, UNDEFINED)
    cdef uint32_t slot, count = 0
    for slot in range(shape.count):
        if is_string(<Value>shape.table.keys[slot]) and table_attributes(shape.table)[slot] & ENUMERABLE:
            keys.items[count] = <Value>shape.table.keys[slot]
            count += 1
    if count < keys.capacity:
        keys.capacity = count
    store(vm, shape, &shape.enumerable_keys, keys)
    return keys


cdef Vector* enumerable_own_keys(Isolate* vm, Object* target) except NULL nogil:
    if is_described_by_shape(target):
        return keys_of_shape(vm, target.shape)
    cdef Array* keys = own_keys(vm, target)
    cdef Descriptor found
    cdef uint32_t index, count = 0
    cdef Key key
    for index in range(keys.count):
        key = <Key>keys.items[index]
        poll_isolate(vm, 1)
        if not is_symbol(<Value>key) and get_own_property(vm, target, key, &found) and found.attributes & ENUMERABLE:
            set_item(vm, keys, count, key_to_value(vm, key))
            count += 1
    resize_items(vm, keys, count)
    return to_vector(vm, keys)


cdef bint inherits_no_keys(Isolate* vm, Object* target) except -1 nogil:
    cdef Object* link = target.shape.prototype
    cdef size_t steps = 0
    while link != NULL:
        count_chain_step(vm, &steps)
        if not is_described_by_shape(link) or keys_of_shape(vm, link.shape).capacity:
            return False
        link = link.shape.prototype
    return target.kind != KIND_PROXY


cdef bint is_shadowed(Object* target, Object* holder, Key key) noexcept nogil:
    while target != holder:
        if find_slot(target.shape, key) >= 0:
            return True
        target = target.shape.prototype
    return False


cdef bint is_short_plain_chain(Object* link) noexcept nogil:
    for _ in range(LONGEST_SEARCHED_CHAIN):
        if link.kind != KIND_OBJECT or not is_described_by_shape(link):
            return False
        link = link.shape.prototype
        if link == NULL:
            return True
    return False


cdef Vector* keys_of_plain_chain(Isolate* vm, Object* target) except NULL nogil:
    cdef Array* result = new_array(vm)
    cdef Object* link = target
    cdef Vector* keys
    cdef uint32_t index
    while link != NULL:
        keys = keys_of_shape(vm, link.shape)
        reserve_items(vm, result, result.count + keys.capacity)
        for index in range(keys.capacity):
            if not is_shadowed(target, link, <Key>keys.items[index]):
                array_push(vm, result, keys.items[index])
        link = link.shape.prototype
    return to_vector(vm, result)


cdef Vector* keys_of_chain(Isolate* vm, Object* target) except NULL nogil:
    # https://tc39.es/ecma262/#sec-enumerate-object-properties
    cdef Object* seen = new_object(vm, KIND_OBJECT, NULL)
    cdef Array* result = new_array(vm)
    cdef Value link = <Value>target
    cdef Array* keys
    cdef Descriptor found
    cdef uint32_t index
    cdef Key key
    make_sparse(vm, seen)
    while link != NULL_VALUE:
        if link == <Value>vm.realm.object_prototype and is_described_by_shape(<Object*>link):
            if keys_of_shape(vm, (<Object*>link).shape).capacity == 0:
                break
        keys = own_keys(vm, <Object*>link)
        for index in range(keys.count):
            key = <Key>keys.items[index]
            if is_symbol(<Value>key) or find_slot(seen.shape, key) >= 0:
                continue
            if get_own_property(vm, <Object*>link, key, &found):
                add_property(vm, seen, key, TRUE, DEFAULT_ATTRIBUTES)
                if found.attributes & ENUMERABLE:
                    array_push(vm, result, key_to_value(vm, key))
        poll_isolate(vm, keys.count + 1)
        link = get_prototype_of(vm, <Object*>link)
    return to_vector(vm, result)


cdef Enumerator* start_enumeration(Isolate* vm, Value source) except NULL nogil:
    cdef Object* target = NULL if is_nullish(source) else to_object(vm, source)
    cdef Vector* keys = EMPTY_VECTOR
    cdef Shape* shape = NULL
    if target != NULL and not inherits_no_keys(vm, target):
        keys = keys_of_plain_chain(vm, target) if is_short_plain_chain(target) else keys_of_chain(vm, target)
    elif target != NULL:
        keys = enumerable_own_keys(vm, target)
        if is_described_by_shape(target):
            shape = target.shape
            shape.flags |= SHAPE_SEEN_PRESENT if shape.flags & SHAPE_DICTIONARY else 0
    cdef Enumerator* enumerator = <Enumerator*>allocate(&vm.heap, KIND_ENUMERATOR, sizeof(Enumerator))
    enumerator.source = target
    enumerator.shape = shape
    cdef bint is_plain = shape != NULL and keys.capacity == shape.count and has_simple_properties(target)
    enumerator.plain_shape = shape if is_plain else NULL
    enumerator.keys = keys
    return enumerator


cdef Value next_enumerated(Isolate* vm, Enumerator* enumerator) except NULL nogil:
    cdef Value key
    while enumerator.position < enumerator.keys.capacity:
        key = enumerator.keys.items[enumerator.position]
        enumerator.position += 1
        if enumerator.source.shape == enumerator.shape or enumerator.source.kind == KIND_PROXY:
            return key
        if has_property(vm, enumerator.source, string_key(vm, <String*>key)):
            return key
    return HOLE
