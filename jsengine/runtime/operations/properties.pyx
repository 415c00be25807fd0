"""Each operation tries the caches or the dense elements, and then the internal method."""

from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint32_t, uint64_t

from jsengine.base.text cimport text_at
from jsengine.heap.core_cells_gen cimport (
    Accessor, Array, KIND_ARGUMENTS, KIND_ARRAY, KIND_OBJECT, KIND_PROXY, KIND_TYPED_ARRAY, Key, Object, Proxy, String,
    TypedArray, Value,
)
from jsengine.heap.host_cells_gen cimport KIND_HOST_LIST
from jsengine.heap.value cimport (
    HOLE, UNDEFINED, as_int, from_int, has_kind, is_index_key, is_int, is_nullish, is_object, is_string, key_index,
)
from jsengine.objects.array cimport array_push, dense_elements, new_array_with_capacity
from jsengine.objects.isolate cimport Isolate, poll_isolate, store
from jsengine.objects.lookup cimport (
    ACCESS_ACCESSOR, ACCESS_ADD_INLINE, ACCESS_ADD_OVERFLOW, ACCESS_CONSTANT, ACCESS_HOLDER, ACCESS_INLINE,
    ACCESS_OVERFLOW, ACCESS_OWN_ACCESSOR, CacheEntry, adds_property, cached_load, cached_store, megamorphic_entry,
)
from jsengine.objects.names_gen cimport NAME_constructor, NAME_length, SYMBOL_species
from jsengine.objects.object cimport (
    ARRAY_PLAIN, ELEMENTS_HOLEY, add_computed_property, add_property, ensure_slot, follow_transition, is_constructor,
    read_property, slot_address, write_property,
)
from jsengine.objects.property_table cimport (
    DEFAULT_ATTRIBUTES, ENUMERABLE, IS_ACCESSOR, WRITABLE, find_slot, table_attributes,
)
from jsengine.objects.shape cimport (
    SHAPE_BUILTIN_PROTOTYPE, SHAPE_DICTIONARY, SHAPE_EXOTIC, SHAPE_GLOBAL, SHAPE_NOT_EXTENSIBLE, SHAPE_PROTOTYPE,
    SHAPE_SPARSE,
)
from jsengine.objects.string cimport flatten, text_of, unit_string
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, data_descriptor, define_own_property, delete_property, get_own_property, get_with_receiver,
    has_property, ordinary_get_own_property, own_keys, set_with_receiver,
)
from jsengine.runtime.behaviours.typed_array cimport typed_array_get
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.calls cimport call0, call1, require_callable
from jsengine.runtime.operations.chains cimport count_chain_step
from jsengine.runtime.operations.conversions cimport integer_key, primitive_prototype, to_length, to_object
from jsengine.runtime.operations.enumeration cimport has_simple_properties
from jsengine.runtime.stack_trace cimport throw_nullish_base


cdef Value load_by_entry(Isolate* vm, CacheEntry* entry, Value holder, Value receiver) except NULL nogil:
    cdef Value getter = entry.target
    if entry.access == ACCESS_INLINE:
        return (<Value*>holder)[entry.offset]
    elif entry.access == ACCESS_OVERFLOW:
        return (<Object*>holder).overflow.items[entry.offset]
    elif entry.access == ACCESS_CONSTANT:
        return entry.target
    elif entry.access == ACCESS_HOLDER:
        return slot_address(<Object*>entry.target, entry.offset)[0]
    elif entry.access == ACCESS_OWN_ACCESSOR:
        getter = (<Accessor*>slot_address(<Object*>holder, entry.offset)[0]).getter
    return call0(vm, getter, receiver) if getter != UNDEFINED else UNDEFINED


cdef int store_by_entry(Isolate* vm, CacheEntry* entry, Object* target, Value value) except -1 nogil:
    if entry.access == ACCESS_ACCESSOR:
        call1(vm, entry.target, <Value>target, value)
        return 0
    if entry.access == ACCESS_ADD_OVERFLOW and <uint32_t>entry.offset >= target.overflow.capacity:
        ensure_slot(vm, target, target.shape.count)
    if entry.access == ACCESS_INLINE or entry.access == ACCESS_ADD_INLINE:
        store(vm, target, <Value*>target + entry.offset, value)
    else:
        store(vm, target.overflow, &target.overflow.items[entry.offset], value)
    if adds_property(entry):
        store(vm, target, &target.shape, entry.target)
    return 0


cdef inline bint surely_inherits_no(Isolate* vm, Object* target, Key key) noexcept nogil:
    """The key is no index."""
    cdef Object* link = target.shape.prototype
    return link == NULL or (link == vm.realm.object_prototype and find_slot(link.shape, key) < 0)


cdef Value get_from_dictionary(Isolate* vm, Object* target, Key key) except NULL nogil:
    # An object used as a map would flood the cache with keys that its own table finds as fast.
    cdef int32_t slot = find_slot(target.shape, key)
    if slot >= 0 and not table_attributes(target.shape.table)[slot] & IS_ACCESSOR:
        return read_property(vm, target, slot)
    if slot < 0 and surely_inherits_no(vm, target, key):
        return UNDEFINED
    return get_with_receiver(vm, target, key, <Value>target)


cdef inline bint is_map_like(Object* target) noexcept nogil:
    return target.kind == KIND_OBJECT and target.shape.flags & (SHAPE_DICTIONARY | SHAPE_PROTOTYPE) == SHAPE_DICTIONARY


cdef Value get_property(Isolate* vm, Object* target, Key key) except NULL nogil:
    cdef CacheEntry* entry = megamorphic_entry(vm.load_cache, vm.load_cache_mask, target.shape, key)
    if not (entry.shape == target.shape and entry.key == key and entry.guard.intact):
        if is_index_key(key):
            return get_index(vm, target, key_index(key))
        if is_map_like(target):
            return get_from_dictionary(vm, target, key)
        entry = cached_load(vm, target.shape, key)
        if entry == NULL:
            return get_with_receiver(vm, target, key, <Value>target)
    return load_by_entry(vm, entry, <Value>target, <Value>target)


cdef Value get_value_property(Isolate* vm, Value base, Key key) except NULL nogil:
    if is_object(base):
        return get_property(vm, <Object*>base, key)
    if is_nullish(base):
        throw_nullish_base(vm, base, key)
    cdef String* string = <String*>base
    if is_string(base) and key == NAME_length:
        return from_int(string.length)
    if is_string(base) and is_index_key(key) and key_index(key) < string.length:
        flatten(vm, string)
        return <Value>unit_string(vm, text_at(text_of(string), key_index(key)))
    cdef Object* prototype = primitive_prototype(vm, base)
    cdef CacheEntry* entry = NULL if is_index_key(key) else cached_load(vm, prototype.shape, key)
    if entry == NULL:
        return get_with_receiver(vm, prototype, key, base)
    return load_by_entry(vm, entry, <Value>prototype, base)


cdef bint inherits_no_elements(Isolate* vm, Object* source) noexcept nogil:
    cdef Object* prototype = source.shape.prototype
    return prototype == NULL or (prototype.shape.flags & SHAPE_BUILTIN_PROTOTYPE and vm.no_inherited_elements.intact)


cdef Value get_index(Isolate* vm, Object* target, int64_t index) except NULL nogil:
    cdef Array* elements = dense_elements(target)
    if elements != NULL and not target.shape.flags & SHAPE_EXOTIC:
        if <uint64_t>index < elements.count and elements.items[index] != HOLE:
            return elements.items[index]
        if target.flags & ARRAY_PLAIN and 0 <= index < <int64_t>UINT32_MAX and vm.no_inherited_elements.intact:
            return UNDEFINED
    if target.kind == KIND_OBJECT and not target.shape.flags & (SHAPE_SPARSE | SHAPE_GLOBAL):
        if 0 <= index < <int64_t>UINT32_MAX and inherits_no_elements(vm, target):
            return UNDEFINED
    if target.kind == KIND_TYPED_ARRAY:
        return typed_array_get(vm, <TypedArray*>target, index)
    return get_with_receiver(vm, target, integer_key(vm, index), <Value>target)


cdef bint has_index(Isolate* vm, Object* target, int64_t index) except -1 nogil:
    return has_property(vm, target, integer_key(vm, index))


cdef bint has_own_property(Isolate* vm, Object* target, Key key) except -1 nogil:
    if target.kind == KIND_OBJECT and not is_index_key(key):
        return find_slot(target.shape, key) >= 0
    cdef Descriptor found
    return get_own_property(vm, target, key, &found)


cdef Value get_method(Isolate* vm, Value base, Key key) except NULL nogil:
    cdef Value method = get_value_property(vm, base, key)
    return UNDEFINED if is_nullish(method) else require_callable(vm, method)


cdef int throw_refused_store(Isolate* vm, Value base, Key key) except -1 nogil:
    cdef Descriptor found
    cdef Object* holder = <Object*>base if is_object(base) else primitive_prototype(vm, base)
    cdef size_t steps = 0
    if holder.kind == KIND_PROXY:
        throw_type_error(vm, "'set' on proxy: trap returned falsish for property '%k'", key)
    while holder != NULL and not ordinary_get_own_property(vm, holder, key, &found):
        count_chain_step(vm, &steps)
        holder = holder.shape.prototype
    if holder != NULL and found.value == NULL:
        throw_type_error(vm, "Cannot set property %k of %v which has only a getter", key, base)
    if not is_object(base) and (holder == NULL or found.attributes & WRITABLE):
        throw_type_error(vm, "Cannot create property '%k' on primitive '%v'", key, base)
    if holder == NULL and (<Object*>base).shape.flags & SHAPE_NOT_EXTENSIBLE:
        throw_type_error(vm, "Cannot add property %k, object is not extensible", key)
    throw_type_error(vm, "Cannot assign to read only property '%k' of object '%v'", key, base)
    return -1


cdef bint try_store(Isolate* vm, Object* target, Key key, Value value) except -1 nogil:
    cdef CacheEntry* entry = NULL
    cdef int32_t slot
    if is_map_like(target):
        slot = find_slot(target.shape, key)
        if slot >= 0 and table_attributes(target.shape.table)[slot] & WRITABLE:
            write_property(vm, target, slot, value)
            return True
        if slot < 0 and not is_index_key(key) and not target.shape.flags & SHAPE_NOT_EXTENSIBLE:
            if surely_inherits_no(vm, target, key):
                add_property(vm, target, key, value, DEFAULT_ATTRIBUTES)
                return True
    elif not is_index_key(key):
        entry = cached_store(vm, target.shape, key)
    if entry == NULL:
        return set_with_receiver(vm, target, key, value, <Value>target)
    store_by_entry(vm, entry, target, value)
    return True


cdef int put_value(Isolate* vm, Value base, Key key, Value value, bint strict) except -1 nogil:
    # https://tc39.es/ecma262/#sec-putvalue
    cdef bint stored
    if is_object(base):
        stored = try_store(vm, <Object*>base, key, value)
    elif is_nullish(base):
        throw_type_error(vm, "Cannot set properties of %v (setting '%k')", base, key)
        return -1
    else:
        stored = set_with_receiver(vm, to_object(vm, base), key, value, base)
    if strict and not stored:
        throw_refused_store(vm, base, key)
    return 0


cdef int set_property(Isolate* vm, Object* target, Key key, Value value) except -1 nogil:
    return put_value(vm, <Value>target, key, value, True)


cdef int set_index(Isolate* vm, Object* target, int64_t index, Value value) except -1 nogil:
    return put_value(vm, <Value>target, integer_key(vm, index), value, True)


cdef int define_property_or_throw(Isolate* vm, Object* target, Key key, Descriptor* descriptor) except -1 nogil:
    cdef Descriptor found
    if define_own_property(vm, target, key, descriptor):
        return 0
    if target.kind == KIND_PROXY:
        throw_type_error(vm, "'defineProperty' on proxy: trap returned falsish for property '%k'", key)
    if target.shape.flags & SHAPE_NOT_EXTENSIBLE and not ordinary_get_own_property(vm, target, key, &found):
        throw_type_error(vm, "Cannot define property %k, object is not extensible", key)
    throw_type_error(vm, "Cannot redefine property: %k", key)
    return -1


cdef int create_data_property(Isolate* vm, Object* target, Key key, Value value) except -1 nogil:
    if is_index_key(key):
        if target.flags & ARRAY_PLAIN and key_index(key) == (<Array*>target).count:
            return array_push(vm, <Array*>target, value)
    elif target.kind == KIND_OBJECT and not target.shape.flags & SHAPE_NOT_EXTENSIBLE:
        if follow_transition(vm, target, key, value):
            return 0
        if find_slot(target.shape, key) < 0:
            add_computed_property(vm, target, key, value)
            return 0
    cdef Descriptor descriptor = data_descriptor(value, DEFAULT_ATTRIBUTES)
    return define_property_or_throw(vm, target, key, &descriptor)


cdef int delete_property_or_throw(Isolate* vm, Object* target, Key key) except -1 nogil:
    if not delete_property(vm, target, key):
        throw_type_error(vm, "Cannot delete property '%k' of %v", key, target)
    return 0


cdef int64_t length_of_array_like(Isolate* vm, Object* target) except -1 nogil:
    if target.kind == KIND_ARRAY:
        return (<Array*>target).length
    cdef Value length = get_property(vm, target, NAME_length)
    return max(as_int(length), 0) if is_int(length) else to_length(vm, length)


cdef bint is_array(Isolate* vm, Value value) except -1 nogil:
    # https://tc39.es/ecma262/#sec-isarray
    while has_kind(value, KIND_PROXY):
        poll_isolate(vm, 1)
        value = <Value>(<Proxy*>value).target
        if value == NULL:
            throw_type_error(vm, "Cannot perform 'IsArray' on a proxy that has been revoked")
    return has_kind(value, KIND_ARRAY) or has_kind(value, KIND_HOST_LIST)


cdef Array* list_from_array_like(Isolate* vm, Value source) except NULL nogil:
    # https://tc39.es/ecma262/#sec-createlistfromarraylike
    if not is_object(source):
        throw_type_error(vm, "CreateListFromArrayLike called on non-object")
    cdef Array* array = <Array*>source
    cdef int64_t index, length = length_of_array_like(vm, <Object*>source)
    if array.kind in (KIND_ARRAY, KIND_ARGUMENTS) and array.count == length and not array.flags & ELEMENTS_HOLEY:
        return array
    array = new_array_with_capacity(vm, length)
    for index in range(length):
        poll_isolate(vm, 1)
        array_push(vm, array, get_index(vm, <Object*>source, index))
    return array


cdef Value species_constructor(Isolate* vm, Object* target, Object* default) except NULL nogil:
    # https://tc39.es/ecma262/#sec-speciesconstructor
    cdef Value constructor = get_property(vm, target, NAME_constructor)
    if constructor == UNDEFINED:
        return <Value>default
    if not is_object(constructor):
        throw_type_error(vm, "The .constructor property is not an object")
    constructor = get_property(vm, <Object*>constructor, SYMBOL_species)
    if is_nullish(constructor):
        return <Value>default
    if not is_constructor(constructor):
        throw_type_error(vm, "object.constructor[Symbol.species] is not a constructor")
    return constructor


cdef inline bint is_among(Value key, Value* keys, size_t count) noexcept nogil:
    cdef size_t index
    for index in range(count):
        if keys[index] == key:
            return True
    return False


cdef int copy_simple_properties(
    Isolate* vm, Object* target, Object* source, Value* excluded, size_t count
) except -1 nogil:
    cdef uint32_t slot
    cdef Value key
    for slot in range(source.shape.count):
        key = <Value>source.shape.table.keys[slot]
        poll_isolate(vm, 1 + count // 16)
        if is_string(key) and not is_among(key, excluded, count):
            create_data_property(vm, target, <Key>key, slot_address(source, slot)[0])
    return 0


cdef int copy_data_properties(Isolate* vm, Object* target, Value source, Value* excluded, size_t count) except -1 nogil:
    # https://tc39.es/ecma262/#sec-copydataproperties
    if is_nullish(source):
        return 0
    cdef Object* origin = to_object(vm, source)
    if has_simple_properties(origin):
        return copy_simple_properties(vm, target, origin, excluded, count)
    cdef Array* keys = own_keys(vm, origin)
    cdef Descriptor found
    cdef uint32_t index
    cdef Key key
    for index in range(keys.count):
        key = <Key>keys.items[index]
        poll_isolate(vm, 1)
        if not is_among(<Value>key, excluded, count) and get_own_property(vm, origin, key, &found):
            if found.attributes & ENUMERABLE:
                create_data_property(vm, target, key, get_property(vm, origin, key))
    return 0
