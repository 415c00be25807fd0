"""The ordinary internal methods, those of arrays, and dispatch to exotic ones."""

from libc.stdint cimport int32_t, int64_t, uint32_t

from jsengine.base.platform cimport likely, unlikely
from jsengine.heap.core_cells_gen cimport (
    Accessor, Array, KIND_ARRAY, KIND_OBJECT, KIND_PROXY, Key, Object, PropertyTable, Shape, Value,
)
from jsengine.heap.value cimport (
    HOLE, NULL_VALUE, UNDEFINED, as_double, as_int, from_int64, index_key, is_index_key, is_int, is_object, is_string,
    is_symbol, key_index,
)
from jsengine.objects.array cimport (
    add_element, array_push, dense_attributes, dense_elements, make_sparse, new_array, reserve_items, resize_items,
    set_item,
)
from jsengine.objects.atoms cimport is_private_key
from jsengine.objects.function cimport is_lazy_function_key, reify_function
from jsengine.objects.intrinsics_gen cimport OBJECT_PROTOTYPE
from jsengine.objects.isolate cimport Isolate, intrinsic, poll_isolate
from jsengine.objects.names_gen cimport NAME_length, PRIVATE_former_prototype
from jsengine.objects.object cimport (
    ARRAY_LENGTH_READ_ONLY, ARRAY_PLAIN, ELEMENTS_HOLEY, ELEMENTS_SEALED, add_computed_property, add_property,
    change_prototype, lock_object, new_accessor, read_property, reconfigure_property, remove_property, set_private,
    update_plainness, write_property,
)
from jsengine.objects.property_table cimport (
    CONFIGURABLE, DEFAULT_ATTRIBUTES, ENUMERABLE, IS_ACCESSOR, WRITABLE, find_slot, table_attributes,
)
from jsengine.objects.shape cimport (
    EXOTIC_KINDS, SHAPE_DICTIONARY, SHAPE_EXOTIC, SHAPE_IMMUTABLE_PROTOTYPE, SHAPE_LAZY_FUNCTION, SHAPE_NOT_EXTENSIBLE,
    SHAPE_PROTOTYPE, SHAPE_SPARSE, SHAPE_SPECIAL_PROPERTIES, is_claimed,
)
from jsengine.runtime.data.element_ranges cimport sort_elements
from jsengine.runtime.data.typed_elements cimport ELEMENT_BIGUINT64
from jsengine.runtime.errors cimport throw_range_error
from jsengine.runtime.operations.calls cimport call0, call1
from jsengine.runtime.operations.chains cimport count_chain_step
from jsengine.runtime.operations.conversions cimport to_number, to_uint32
from jsengine.runtime.operations.operators cimport same_value

cdef ExoticMethods[256] exotic_methods


cdef ExoticMethods* register_exotic(int kind) noexcept nogil:
    EXOTIC_KINDS[kind] = &exotic_methods[kind].claims
    return &exotic_methods[kind]


cdef ExoticMethods* exotic_for(Object* target, Key key) noexcept nogil:
    if likely(not target.shape.flags & SHAPE_EXOTIC) or not is_claimed(target.shape, key):
        return NULL
    return &exotic_methods[target.kind]


cdef Descriptor data_descriptor(Value value, int attributes) noexcept nogil:
    return Descriptor(value, NULL, NULL, attributes, DEFAULT_ATTRIBUTES)


cdef bint is_accessor_descriptor(const Descriptor* descriptor) noexcept nogil:
    return descriptor.getter != NULL or descriptor.setter != NULL


cdef bint is_data_descriptor(const Descriptor* descriptor) noexcept nogil:
    return descriptor.value != NULL or descriptor.present & WRITABLE != 0


cdef Value get_prototype_of(Isolate* vm, Object* target) except NULL nogil:
    if exotic_methods[target.kind].get_prototype_of != NULL:
        return exotic_methods[target.kind].get_prototype_of(vm, target)
    return <Value>target.shape.prototype if target.shape.prototype != NULL else NULL_VALUE


cdef bint set_prototype_of(Isolate* vm, Object* target, Value prototype) except -1 nogil:
    # https://tc39.es/ecma262/#sec-ordinarysetprototypeof
    if exotic_methods[target.kind].set_prototype_of != NULL:
        return exotic_methods[target.kind].set_prototype_of(vm, target, prototype)
    cdef Object* wanted = <Object*>prototype if prototype != NULL_VALUE else NULL
    if wanted == target.shape.prototype:
        return True
    if target.shape.flags & (SHAPE_NOT_EXTENSIBLE | SHAPE_IMMUTABLE_PROTOTYPE) or wanted == target:
        return False
    # Only an object that is already a prototype can close a cycle.
    cdef Object* link = wanted if target.shape.flags & SHAPE_PROTOTYPE else NULL
    cdef size_t steps = 0
    while link != NULL and link.kind != KIND_PROXY:
        if link == target:
            return False
        count_chain_step(vm, &steps)
        link = link.shape.prototype
    if wanted == NULL and target.kind == KIND_OBJECT and target.shape.prototype != intrinsic(vm, OBJECT_PROTOTYPE):
        # The console still names its class.
        set_private(vm, target, PRIVATE_former_prototype, <Value>target.shape.prototype)
    change_prototype(vm, target, wanted)
    return True


cdef bint is_extensible(Isolate* vm, Object* target) except -1 nogil:
    if exotic_methods[target.kind].is_extensible != NULL:
        return exotic_methods[target.kind].is_extensible(vm, target)
    return not target.shape.flags & SHAPE_NOT_EXTENSIBLE


cdef bint prevent_extensions(Isolate* vm, Object* target) except -1 nogil:
    if exotic_methods[target.kind].prevent_extensions != NULL:
        return exotic_methods[target.kind].prevent_extensions(vm, target)
    if not target.shape.flags & SHAPE_NOT_EXTENSIBLE:
        lock_object(vm, target, 0)
    return True


cdef inline bint is_dense_key(Object* target, Key key) noexcept nogil:
    return is_index_key(key) and not target.shape.flags & SHAPE_SPARSE


cdef inline bint is_array_length(Object* target, Key key) noexcept nogil:
    return target.kind == KIND_ARRAY and key == NAME_length


cdef inline int32_t own_slot(Isolate* vm, Object* target, Key key) noexcept nogil:
    if unlikely(target.shape.flags & SHAPE_LAZY_FUNCTION) and is_lazy_function_key(key):
        reify_function(vm, target)
    return find_slot(target.shape, key)


cdef bint ordinary_get_own_property(Isolate* vm, Object* target, Key key, Descriptor* result) noexcept nogil:
    cdef Array* elements
    if is_dense_key(target, key):
        elements = dense_elements(target)
        if elements == NULL or key_index(key) >= elements.count or elements.items[key_index(key)] == HOLE:
            return False
        result[0] = data_descriptor(elements.items[key_index(key)], dense_attributes(elements))
        return True
    if is_array_length(target, key):
        result[0] = data_descriptor(
            from_int64((<Array*>target).length), 0 if target.flags & ARRAY_LENGTH_READ_ONLY else WRITABLE
        )
        return True
    cdef int32_t slot = own_slot(vm, target, key)
    if slot < 0:
        return False
    cdef int attributes = table_attributes(target.shape.table)[slot]
    result[0] = data_descriptor(read_property(vm, target, slot), attributes & DEFAULT_ATTRIBUTES)
    cdef Accessor* accessor = <Accessor*>result.value
    if attributes & IS_ACCESSOR:
        result[0] = Descriptor(NULL, accessor.getter, accessor.setter, result.attributes, ENUMERABLE | CONFIGURABLE)
    return True


cdef bint get_own_property(Isolate* vm, Object* target, Key key, Descriptor* result) except -1 nogil:
    cdef ExoticMethods* exotic = exotic_for(target, key)
    if exotic != NULL and exotic.get_own_property != NULL:
        return exotic.get_own_property(vm, target, key, result)
    return ordinary_get_own_property(vm, target, key, result)


cdef bint is_compatible_descriptor(Isolate* vm, bint extensible, Descriptor* new, Descriptor* current) except -1 nogil:
    # https://tc39.es/ecma262/#sec-iscompatiblepropertydescriptor
    if current == NULL:
        return extensible
    if current.attributes & CONFIGURABLE:
        return True
    if (new.attributes ^ current.attributes) & new.present & (CONFIGURABLE | ENUMERABLE):
        return False
    if is_accessor_descriptor(current):
        return (
            not is_data_descriptor(new)
            and (new.getter == NULL or new.getter == current.getter)
            and (new.setter == NULL or new.setter == current.setter)
        )
    if is_accessor_descriptor(new):
        return False
    if current.attributes & WRITABLE:
        return True
    if new.attributes & new.present & WRITABLE:
        return False
    return new.value == NULL or same_value(vm, new.value, current.value)


cdef inline Value first_present(Value wanted, Value current) noexcept nogil:
    if wanted != NULL:
        return wanted
    return current if current != NULL else UNDEFINED


cdef Value merge_descriptors(Isolate* vm, Descriptor* new, Descriptor* current, int* attributes) noexcept nogil:
    """The contents of the property's slot after the change."""
    attributes[0] = (new.attributes & new.present | current.attributes & ~new.present) & DEFAULT_ATTRIBUTES
    if is_data_descriptor(new) or not (is_accessor_descriptor(new) or is_accessor_descriptor(current)):
        return first_present(new.value, current.value)
    attributes[0] = attributes[0] & ~WRITABLE | IS_ACCESSOR
    return <Value>new_accessor(vm, first_present(new.getter, current.getter), first_present(new.setter, current.setter))


cdef bint add_own_property(Isolate* vm, Object* target, Key key, Value value, int attributes) except -1 nogil:
    if target.shape.flags & SHAPE_NOT_EXTENSIBLE:
        return False
    if is_index_key(key):
        if target.flags & ARRAY_LENGTH_READ_ONLY and key_index(key) >= (<Array*>target).length:
            return False
        add_element(vm, target, key_index(key), value, attributes)
    elif attributes == DEFAULT_ATTRIBUTES:
        add_computed_property(vm, target, key, value)
    else:
        add_property(vm, target, key, value, attributes)
    return True


cdef int change_own_property(Isolate* vm, Object* target, Key key, Value value, int attributes) except -1 nogil:
    if is_dense_key(target, key):
        if attributes == dense_attributes(dense_elements(target)):
            set_item(vm, dense_elements(target), key_index(key), value)
            return 0
        make_sparse(vm, target)
    cdef int32_t slot = find_slot(target.shape, key)
    cdef int old = table_attributes(target.shape.table)[slot] & (DEFAULT_ATTRIBUTES | IS_ACCESSOR)
    if attributes == old and not (attributes & IS_ACCESSOR and target.shape.flags & SHAPE_DICTIONARY):
        write_property(vm, target, slot, value)
    else:
        reconfigure_property(vm, target, slot, value, attributes)
    return 0


cdef uint32_t last_permanent_element(Array* array, uint32_t length) noexcept nogil:
    """One past the highest element from `length` on that cannot be deleted, or else `length`."""
    cdef PropertyTable* table = array.shape.table
    cdef uint32_t slot, end = array.count
    if array.flags & ELEMENTS_SEALED:
        while end > length and array.items[end - 1] == HOLE:
            end -= 1
        length = max(length, end)
    if array.shape.flags & SHAPE_SPARSE and array.shape.flags & SHAPE_SPECIAL_PROPERTIES:
        for slot in range(array.shape.count):
            if is_index_key(table.keys[slot]) and not table_attributes(table)[slot] & CONFIGURABLE:
                length = max(length, key_index(table.keys[slot]) + 1)
    return length


cdef int truncate_array(Isolate* vm, Array* array, uint32_t length) except -1 nogil:
    cdef uint32_t index
    cdef Array* keys
    if not array.shape.flags & SHAPE_SPARSE:
        resize_items(vm, array, min(length, array.count))
    elif array.length - length < array.shape.count:
        for index in range(length, array.length):
            ordinary_delete(vm, <Object*>array, index_key(index))
    else:
        keys = ordinary_own_keys(vm, <Object*>array, new_array(vm))
        for index in range(keys.count):
            if is_index_key(<Key>keys.items[index]) and key_index(<Key>keys.items[index]) >= length:
                ordinary_delete(vm, <Object*>array, <Key>keys.items[index])
    array.length = length
    return 0


cdef bint array_set_length(Isolate* vm, Array* array, Descriptor* descriptor) except -1 nogil:
    # https://tc39.es/ecma262/#sec-arraysetlength
    cdef Descriptor current, wanted = descriptor[0]
    cdef uint32_t length = array.length
    if wanted.value != NULL:
        length = to_uint32(vm, wanted.value)
        if as_double(to_number(vm, wanted.value)) != length:
            throw_range_error(vm, "Invalid array length")
        wanted.value = from_int64(length)
    ordinary_get_own_property(vm, <Object*>array, NAME_length, &current)
    if not is_compatible_descriptor(vm, False, &wanted, &current):
        return False
    if length < array.length:
        truncate_array(vm, array, last_permanent_element(array, length))
    else:
        array.length = length
    if wanted.present & ~wanted.attributes & WRITABLE:
        array.flags |= ARRAY_LENGTH_READ_ONLY
        update_plainness(<Object*>array)
    return array.length == length


cdef bint ordinary_define_own_property(Isolate* vm, Object* target, Key key, Descriptor* descriptor) except -1 nogil:
    # https://tc39.es/ecma262/#sec-validateandapplypropertydescriptor
    if is_array_length(target, key):
        return array_set_length(vm, <Array*>target, descriptor)
    cdef Descriptor current = Descriptor(NULL, NULL, NULL, 0, 0)
    cdef int attributes
    cdef bint exists = get_own_property(vm, target, key, &current)
    if exists and not is_compatible_descriptor(vm, False, descriptor, &current):
        return False
    cdef Value value = merge_descriptors(vm, descriptor, &current, &attributes)
    if not exists:
        return add_own_property(vm, target, key, value, attributes)
    if current.attributes & (CONFIGURABLE | WRITABLE):
        change_own_property(vm, target, key, value, attributes)
    return True


cdef bint define_own_property(Isolate* vm, Object* target, Key key, Descriptor* descriptor) except -1 nogil:
    cdef ExoticMethods* exotic = exotic_for(target, key)
    if exotic != NULL and exotic.define_own_property != NULL:
        return exotic.define_own_property(vm, target, key, descriptor)
    return ordinary_define_own_property(vm, target, key, descriptor)


cdef bint has_property(Isolate* vm, Object* target, Key key) except -1 nogil:
    # https://tc39.es/ecma262/#sec-ordinaryhasproperty
    cdef Descriptor found
    cdef ExoticMethods* exotic
    cdef size_t steps = 0
    while target != NULL:
        exotic = exotic_for(target, key)
        if exotic != NULL and exotic.has_property != NULL:
            return exotic.has_property(vm, target, key)
        if get_own_property(vm, target, key, &found):
            return True
        count_chain_step(vm, &steps)
        target = target.shape.prototype
    return False


cdef Value get_with_receiver(Isolate* vm, Object* target, Key key, Value receiver) except NULL nogil:
    # https://tc39.es/ecma262/#sec-ordinaryget
    cdef Descriptor found
    cdef ExoticMethods* exotic
    cdef size_t steps = 0
    while target != NULL:
        exotic = exotic_for(target, key)
        if exotic != NULL and exotic.get != NULL:
            return exotic.get(vm, target, key, receiver)
        if get_own_property(vm, target, key, &found):
            if found.value != NULL:
                return found.value
            return call0(vm, found.getter, receiver) if found.getter != UNDEFINED else UNDEFINED
        count_chain_step(vm, &steps)
        target = target.shape.prototype
    return UNDEFINED


cdef bint set_on_receiver(Isolate* vm, Value receiver, Key key, Value value) except -1 nogil:
    cdef Descriptor descriptor
    if not is_object(receiver):
        return False
    if not get_own_property(vm, <Object*>receiver, key, &descriptor):
        descriptor = data_descriptor(value, DEFAULT_ATTRIBUTES)
    elif descriptor.attributes & WRITABLE:
        descriptor = Descriptor(value, NULL, NULL, 0, 0)
    else:
        return False
    return define_own_property(vm, <Object*>receiver, key, &descriptor)


cdef bint ordinary_set(Isolate* vm, Object* target, Key key, Value value, Value receiver) except -1 nogil:
    # https://tc39.es/ecma262/#sec-ordinarysetwithowndescriptor
    cdef bint direct = <Value>target == receiver and exotic_for(target, key) == NULL
    cdef Object* holder = target
    cdef Descriptor found
    cdef ExoticMethods* exotic
    cdef size_t steps = 0
    while not get_own_property(vm, holder, key, &found):
        count_chain_step(vm, &steps)
        holder = holder.shape.prototype
        if holder == NULL:
            found = data_descriptor(UNDEFINED, DEFAULT_ATTRIBUTES)
            break
        exotic = exotic_for(holder, key)
        if exotic != NULL and exotic.set != NULL:
            return exotic.set(vm, holder, key, value, receiver)
    if found.value == NULL:
        if found.setter != UNDEFINED:
            call1(vm, found.setter, receiver, value)
        return found.setter != UNDEFINED
    if not found.attributes & WRITABLE:
        return False
    if not direct or is_array_length(target, key):
        return set_on_receiver(vm, receiver, key, value)
    if holder != target:
        return add_own_property(vm, target, key, value, DEFAULT_ATTRIBUTES)
    change_own_property(vm, target, key, value, found.attributes)
    return True


cdef inline bint set_in_plain_array(Isolate* vm, Array* array, Key key, Value value) except -1 nogil:
    """Does the usual stores to an array, and says whether this was one."""
    if key == NAME_length and is_int(value) and 0 <= as_int(value) <= <int64_t>array.count:
        resize_items(vm, array, as_int(value))
        array.length = array.count
        return True
    if not is_index_key(key) or key_index(key) > array.count or not vm.no_inherited_elements.intact:
        return False
    if key_index(key) < array.count:
        set_item(vm, array, key_index(key), value)
    else:
        array_push(vm, array, value)
    return True


cdef bint set_with_receiver(Isolate* vm, Object* target, Key key, Value value, Value receiver) except -1 nogil:
    if target.flags & ARRAY_PLAIN and <Value>target == receiver and set_in_plain_array(vm, <Array*>target, key, value):
        return True
    cdef ExoticMethods* exotic = exotic_for(target, key)
    if exotic != NULL and exotic.set != NULL:
        return exotic.set(vm, target, key, value, receiver)
    return ordinary_set(vm, target, key, value, receiver)


cdef bint ordinary_delete(Isolate* vm, Object* target, Key key) except -1 nogil:
    # https://tc39.es/ecma262/#sec-ordinarydelete
    cdef Descriptor found
    if not get_own_property(vm, target, key, &found):
        return True
    if not found.attributes & CONFIGURABLE:
        return False
    if is_dense_key(target, key):
        dense_elements(target).items[key_index(key)] = HOLE
        dense_elements(target).flags |= ELEMENTS_HOLEY
    else:
        remove_property(vm, target, find_slot(target.shape, key))
    return True


cdef bint delete_property(Isolate* vm, Object* target, Key key) except -1 nogil:
    cdef ExoticMethods* exotic = exotic_for(target, key)
    if exotic != NULL and exotic.delete != NULL:
        return exotic.delete(vm, target, key)
    return ordinary_delete(vm, target, key)


cdef int append_index_keys(Isolate* vm, Object* target, Array* keys) except -1 nogil:
    cdef Array* elements = dense_elements(target)
    cdef uint32_t index, start = keys.count
    if target.shape.flags & SHAPE_SPARSE:
        for index in range(target.shape.count):
            if is_index_key(target.shape.table.keys[index]):
                array_push(vm, keys, <Value>target.shape.table.keys[index])
        # Index keys differ only in their low bits, which hold the index.
        sort_elements(vm, ELEMENT_BIGUINT64, keys.items + start, keys.count - start)
    elif elements != NULL:
        for index in range(elements.count):
            if elements.items[index] != HOLE:
                array_push(vm, keys, <Value>index_key(index))
        poll_isolate(vm, elements.count >> 4)
    return 0


cdef Array* ordinary_own_keys(Isolate* vm, Object* target, Array* keys) except NULL nogil:
    # https://tc39.es/ecma262/#sec-ordinaryownpropertykeys
    append_index_keys(vm, target, keys)
    return append_named_keys(vm, target, keys)


cdef Array* append_named_keys(Isolate* vm, Object* target, Array* keys) except NULL nogil:
    reify_function(vm, target)
    cdef Shape* shape = target.shape
    cdef uint32_t slot
    reserve_items(vm, keys, keys.count + shape.count)
    poll_isolate(vm, shape.count >> 2)
    if target.kind == KIND_ARRAY:
        array_push(vm, keys, <Value>NAME_length)
    for slot in range(shape.count):
        if is_string(<Value>shape.table.keys[slot]):
            array_push(vm, keys, <Value>shape.table.keys[slot])
    for slot in range(shape.count if shape.flags & SHAPE_SPECIAL_PROPERTIES else 0):
        if is_symbol(<Value>shape.table.keys[slot]) and not is_private_key(shape.table.keys[slot]):
            array_push(vm, keys, <Value>shape.table.keys[slot])
    return keys


cdef Array* own_keys(Isolate* vm, Object* target) except NULL nogil:
    if exotic_methods[target.kind].own_keys != NULL:
        return exotic_methods[target.kind].own_keys(vm, target)
    return ordinary_own_keys(vm, target, new_array(vm))
