"""The slow paths of element access, and making the arrays that the Array builtins return."""

from libc.stdint cimport UINT32_MAX, int64_t, uint32_t
from libc.string cimport memcpy

from jsengine.builtins.define cimport return_this
from jsengine.heap.core_cells_gen cimport (
    Array, KIND_ARRAY, KIND_NATIVE_FUNCTION, KIND_TYPED_ARRAY, KIND_VECTOR, NativeFunction, Object, Realm, TypedArray,
    Value, Vector, Watchpoint,
)
from jsengine.heap.heap cimport allocate_checked
from jsengine.heap.value cimport (
    FALSE, HOLE, MAX_SAFE_INTEGER, NULL_VALUE, UNDEFINED, from_int64, has_kind, index_key, is_nullish, is_object,
)
from jsengine.objects.array cimport (
    array_capacity, new_array, new_array_from_values, new_array_with_capacity, reserve_items, resize_items,
)
from jsengine.objects.intrinsics_gen cimport ARRAY_CONSTRUCTOR, ARRAY_SPECIES_WATCHPOINT
from jsengine.objects.isolate cimport Arguments, Isolate, intrinsic, poll_isolate, realm_intrinsic, set_intrinsic
from jsengine.objects.lookup cimport watch_getter, watch_property
from jsengine.objects.names_gen cimport NAME_constructor, NAME_length, SYMBOL_isConcatSpreadable, SYMBOL_species
from jsengine.objects.object cimport ARRAY_PLAIN, is_constructor
from jsengine.objects.shape cimport SHAPE_EXOTIC
from jsengine.objects.vector cimport copy_values
from jsengine.objects.watchpoint cimport new_watchpoint
from jsengine.runtime.behaviours.internal_methods cimport Descriptor, ordinary_get_own_property
from jsengine.runtime.behaviours.typed_array cimport typed_array_get
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.calls cimport construct, function_realm
from jsengine.runtime.operations.conversions cimport integer_key, to_object
from jsengine.runtime.operations.properties cimport (
    delete_property_or_throw, get_index, get_property, has_index, inherits_no_elements, is_array, set_index,
    set_property,
)

cdef enum:
    # A result may stay far emptier than its length, so room beyond this is taken only as it fills.
    MAX_RESERVED_ITEMS = 1 << 20
    MAX_ITEMS_COPIED_SINGLY = 8


cdef Value look_up_element(Isolate* vm, Object* source, int64_t index) except NULL nogil:
    poll_isolate(vm, 1)
    if is_plain_array(vm, source):
        return HOLE
    cdef Descriptor found
    if source.kind == KIND_TYPED_ARRAY:
        found.value = typed_array_get(vm, <TypedArray*>source, index)
        return HOLE if found.value == UNDEFINED else found.value
    if index < UINT32_MAX and not source.shape.flags & SHAPE_EXOTIC:
        if ordinary_get_own_property(vm, source, index_key(<uint32_t>index), &found):
            return found.value if found.value != NULL else get_index(vm, source, index)
        if inherits_no_elements(vm, source):
            return HOLE
    return get_index(vm, source, index) if has_index(vm, source, index) else HOLE


cdef Object* box_array_receiver(Isolate* vm, Arguments* args) except NULL nogil:
    if is_nullish(args.this):
        throw_type_error(vm, "Array.prototype.%k called on null or undefined", (<NativeFunction*>args.callee).name)
    return to_object(vm, args.this)


cdef int64_t elements_end(Isolate* vm, Object* source, int64_t length) noexcept nogil:
    return min(length, <int64_t>(<Array*>source).count) if is_plain_array(vm, source) else length


cdef int set_or_delete_element(Isolate* vm, Object* target, int64_t index, Value value) except -1 nogil:
    poll_isolate(vm, 1)
    if value == HOLE:
        return delete_property_or_throw(vm, target, integer_key(vm, index))
    return set_index(vm, target, index, value)


cdef int set_array_like_length(Isolate* vm, Object* target, int64_t length) except -1 nogil:
    if target.kind == KIND_ARRAY and target.flags & ARRAY_PLAIN and (<Array*>target).length == length:
        return 0
    return set_property(vm, target, NAME_length, from_int64(length))


cdef int check_array_like_length(Isolate* vm, int64_t length) except -1 nogil:
    if length > MAX_SAFE_INTEGER:
        throw_type_error(vm, "Invalid array length")
    return 0


cdef Array* new_array_to_fill(Isolate* vm, int64_t length) except NULL nogil:
    if length > UINT32_MAX:
        throw_range_error(vm, "Invalid array length")
    cdef Array* array = new_array_with_capacity(vm, min(length, <int64_t>MAX_RESERVED_ITEMS))
    array.length = <uint32_t>length
    return array


cdef Array* copy_into_array(Isolate* vm, const Value* values, size_t count, uint32_t flags) except NULL nogil:
    if count <= MAX_ITEMS_COPIED_SINGLY:
        return new_array_from_values(vm, values, count)
    poll_bulk(vm, count)
    cdef Vector* vector = <Vector*>allocate_checked(&vm.heap, KIND_VECTOR, sizeof(Vector) + count * sizeof(Value))
    vector.capacity = count
    memcpy(vector.items, values, count * sizeof(Value))
    cdef Array* array = new_array(vm)
    array.flags |= flags & ELEMENTS_KIND_FLAGS
    array.vector = vector
    array.items = vector.items
    array.count = array.length = count
    return array


cdef int append_items(Isolate* vm, Array* array, const Value* values, size_t count, uint32_t flags) except -1 nogil:
    if count == 0:
        return 0
    if array.count + count > array_capacity(array):
        reserve_items(vm, array, array.count + count)
    copy_values(vm, array.vector, array.items + array.count, values, count)
    array.flags |= flags & ELEMENTS_KIND_FLAGS
    array.count += count
    array.length = max(array.length, array.count)
    return poll_bulk(vm, count)


cdef int truncate_array(Isolate* vm, Array* array, uint32_t length) except -1 nogil:
    if length < array.count:
        resize_items(vm, array, length)
    array.length = length
    return 0


cdef bint watch_species(Isolate* vm) noexcept nogil:
    """Renews the watchpoint. A realm that is once found to have changed these properties is not asked again."""
    cdef Object* prototype = vm.realm.array_prototype
    cdef Object* constructor = intrinsic(vm, ARRAY_CONSTRUCTOR)
    cdef Watchpoint* watchpoint = new_watchpoint(vm)
    cdef Value getter = watch_getter(vm, constructor, SYMBOL_species, watchpoint)
    cdef bint untouched = (
        getter != NULL
        and has_kind(getter, KIND_NATIVE_FUNCTION)
        and (<NativeFunction*>getter).entry == <void*>return_this
        and watch_property(vm, prototype, NAME_constructor, watchpoint) == <Value>constructor
        and watch_property(vm, prototype, SYMBOL_isConcatSpreadable, watchpoint) == UNDEFINED
    )
    set_intrinsic(vm, ARRAY_SPECIES_WATCHPOINT, <Value>watchpoint if untouched else FALSE)
    return untouched


cdef bint has_default_species(Isolate* vm, Object* source) noexcept nogil:
    cdef Value state = vm.realm.intrinsics[ARRAY_SPECIES_WATCHPOINT]
    if source.shape != vm.realm.array_shape or state == FALSE:
        return False
    return (state != UNDEFINED and (<Watchpoint*>state).intact) or watch_species(vm)


cdef Value array_species(Isolate* vm, Object* source) except NULL nogil:
    """Undefined for the default."""
    if has_default_species(vm, source) or not is_array(vm, <Value>source):
        return UNDEFINED
    cdef Value constructor = get_property(vm, source, NAME_constructor)
    cdef Realm* realm
    if is_constructor(constructor):
        realm = function_realm(vm, <Object*>constructor)
        if realm != vm.realm and constructor == <Value>realm_intrinsic(vm, realm, ARRAY_CONSTRUCTOR):
            return UNDEFINED
    if not is_object(constructor):
        return constructor
    constructor = get_property(vm, <Object*>constructor, SYMBOL_species)
    if constructor == NULL_VALUE or constructor == <Value>intrinsic(vm, ARRAY_CONSTRUCTOR):
        return UNDEFINED
    return constructor


cdef Object* array_species_create(Isolate* vm, Object* source, int64_t length) except NULL nogil:
    # https://tc39.es/ecma262/#sec-arrayspeciescreate
    cdef Value constructor = array_species(vm, source)
    if constructor == UNDEFINED:
        return <Object*>new_array_to_fill(vm, length)
    if not is_constructor(constructor):
        throw_type_error(vm, "object.constructor[Symbol.species] is not a constructor")
    cdef Value size = from_int64(length)
    return construct(vm, constructor, constructor, &size, 1)
