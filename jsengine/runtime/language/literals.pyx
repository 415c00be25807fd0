"""The run-time steps of literals, spreading and destructuring, and the errors that bytecode throws by number."""

from libc.stdint cimport uint32_t

from jsengine.heap.core_cells_gen cimport Array, Key, Object, Shape, String, Value, Vector
from jsengine.heap.value cimport (
    HOLE, NULL_VALUE, UNDEFINED, as_double, as_int, from_number, is_nullish, is_number, is_object, is_string,
)
from jsengine.objects.array cimport array_push, new_array_with_capacity, set_item
from jsengine.objects.isolate cimport Isolate, intrinsic, poll_isolate, store
from jsengine.objects.names_gen cimport NAME_raw, SYMBOL_iterator
from jsengine.objects.object cimport (
    add_property, clone_dictionary, clone_object, is_callable, lock_object, new_plain_object,
)
from jsengine.objects.property_table cimport CONFIGURABLE, WRITABLE
from jsengine.objects.shape cimport SHAPE_DICTIONARY, SHAPE_NOT_EXTENSIBLE, SHAPE_PROTOTYPE
from jsengine.runtime.behaviours.internal_methods cimport set_prototype_of
from jsengine.runtime.errors cimport format_message, new_error, throw_type_error
from jsengine.runtime.faults_gen cimport FAULT_MESSAGES, FAULT_PROTOTYPES
from jsengine.runtime.operations.calls cimport call0
from jsengine.runtime.operations.conversions cimport to_key
from jsengine.runtime.operations.enumeration cimport has_simple_properties
from jsengine.runtime.operations.iteration cimport append_iterable, require_iterator_result
from jsengine.runtime.operations.properties cimport copy_data_properties, get_value_property, put_value
from jsengine.runtime.stack_trace cimport describe_culprit

# The items of a template's constant: the cached object, and then a pair for each string.
cdef enum:
    TEMPLATE_CACHE = 0
    FIRST_COOKED = 1
    FIRST_RAW = 2


cdef Object* every_other_string(Isolate* vm, Vector* strings, uint32_t index) except NULL nogil:
    cdef Array* array = new_array_with_capacity(vm, strings.capacity // 2)
    while index < strings.capacity:
        array_push(vm, array, strings.items[index])
        index += 2
    return <Object*>array


cdef Value helper_template_object(Isolate* vm, Value strings) except NULL nogil:
    # https://tc39.es/ecma262/#sec-gettemplateobject
    cdef Value* cache = &(<Vector*>strings).items[<int>TEMPLATE_CACHE]
    if cache[0] != UNDEFINED:
        return cache[0]
    cdef Object* cooked = every_other_string(vm, <Vector*>strings, FIRST_COOKED)
    cdef Object* raw = every_other_string(vm, <Vector*>strings, FIRST_RAW)
    lock_object(vm, raw, WRITABLE | CONFIGURABLE)
    add_property(vm, cooked, NAME_raw, <Value>raw, 0)
    lock_object(vm, cooked, WRITABLE | CONFIGURABLE)
    store(vm, strings, cache, cooked)
    return <Value>cooked


cdef Value helper_set_literal_prototype(Isolate* vm, Value owner, Value value) except NULL nogil:
    if value == NULL_VALUE or is_object(value):
        set_prototype_of(vm, <Object*>owner, value)
    return owner


cdef bint can_be_cloned(Isolate* vm, Object* source) noexcept nogil:
    cdef Shape* shape = source.shape
    cdef uint32_t slot
    if not has_simple_properties(source) or shape.flags & (SHAPE_PROTOTYPE | SHAPE_NOT_EXTENSIBLE):
        return False
    for slot in range(shape.count):
        if not is_string(<Value>shape.table.keys[slot]) and <Value>shape.table.keys[slot] != HOLE:
            return False
    return shape.prototype == vm.realm.object_prototype


cdef Value helper_copy_properties(Isolate* vm, Value source) except NULL nogil:
    if is_object(source) and can_be_cloned(vm, <Object*>source):
        if (<Object*>source).shape.flags & SHAPE_DICTIONARY:
            poll_isolate(vm, (<Object*>source).shape.count // 4)
            return <Value>clone_dictionary(vm, <Object*>source)
        return <Value>clone_object(vm, <Object*>source)
    return helper_spread_properties(vm, <Value>new_plain_object(vm), source)


cdef Value helper_spread_properties(Isolate* vm, Value owner, Value source) except NULL nogil:
    copy_data_properties(vm, <Object*>owner, source, NULL, 0)
    return owner


cdef Value helper_rest_properties(Isolate* vm, Value source, Value excluded) except NULL nogil:
    cdef Array* keys = <Array*>excluded
    cdef Key key
    cdef uint32_t index
    for index in range(keys.count):
        key = to_key(vm, keys.items[index])
        set_item(vm, keys, index, <Value>key)
    cdef Object* rest = new_plain_object(vm)
    copy_data_properties(vm, rest, source, keys.items, keys.count)
    return <Value>rest


cdef Value helper_spread_elements(Isolate* vm, Value array, Value iterable) except NULL nogil:
    return <Value>append_iterable(vm, <Array*>array, iterable)


cdef Value helper_check_destructurable(Isolate* vm, Value value) except NULL nogil:
    if is_nullish(value):
        throw_type_error(vm, "Cannot destructure '%v' as it is %v.", value, value)
    return value


cdef Value helper_get_iterator(Isolate* vm, Value iterable) except NULL nogil:
    # https://tc39.es/ecma262/#sec-getiterator
    cdef Value method = UNDEFINED if is_nullish(iterable) else get_value_property(vm, iterable, SYMBOL_iterator)
    if not is_callable(method):
        throw_type_error(vm, "%t is not iterable", describe_culprit(vm, iterable, False))
    cdef Value iterator = call0(vm, method, iterable)
    if not is_object(iterator):
        throw_type_error(vm, "Result of the Symbol.iterator method is not an object")
    return iterator


cdef Value helper_check_iterator_result(Isolate* vm, Value result) except NULL nogil:
    return require_iterator_result(vm, result)


cdef Value helper_define_enum_member(Isolate* vm, Value owner, Value name, Value value) except NULL nogil:
    put_value(vm, owner, to_key(vm, name), value, True)
    if not is_string(value):
        put_value(vm, owner, to_key(vm, value), name, True)
    return from_number(as_double(value) + 1) if is_number(value) else UNDEFINED


cdef Value helper_create_fault(Isolate* vm, Value fault, Value name) except NULL nogil:
    cdef String* message = format_message(vm, FAULT_MESSAGES[as_int(fault)], name, NULL)
    return <Value>new_error(vm, intrinsic(vm, FAULT_PROTOTYPES[as_int(fault)][0]), message)
