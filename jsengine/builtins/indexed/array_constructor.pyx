"""The Array constructor, which also installs Array.prototype: https://tc39.es/ecma262/#sec-array-constructor"""

from libc.stdint cimport UINT32_MAX, int64_t, uint32_t

from jsengine.builtins.define cimport define_constructor, define_method, define_species, define_value
from jsengine.builtins.indexed.array_callbacks cimport define_array_callbacks
from jsengine.builtins.indexed.array_copiers cimport define_array_copiers
from jsengine.builtins.indexed.array_from_async cimport array_from_async
from jsengine.builtins.indexed.array_iterator cimport define_array_iteration
from jsengine.builtins.indexed.array_join cimport define_array_joins
from jsengine.builtins.indexed.array_like cimport (
    array_like_length, create_element, element_at, new_array_to_fill, set_array_like_length,
)
from jsengine.builtins.indexed.array_mutators cimport define_array_mutators
from jsengine.builtins.indexed.array_searches cimport define_array_searches
from jsengine.builtins.indexed.array_sort cimport define_array_sorts
from jsengine.heap.core_cells_gen cimport Array, KIND_OBJECT, Object, Value
from jsengine.heap.value cimport TRUE, UNDEFINED, as_double, from_bool, from_int64, is_nullish, is_number, is_object
from jsengine.objects.array cimport array_push, new_array_from_values, new_array_of_length
from jsengine.objects.intrinsics_gen cimport ARRAY_CONSTRUCTOR, ARRAY_PROTOTYPE, ARRAY_SPECIES_WATCHPOINT, ARRAY_VALUES
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic, set_intrinsic
from jsengine.objects.names_gen cimport SYMBOL_iterator, SYMBOL_unscopables
from jsengine.objects.object cimport add_property, is_constructor, make_prototype, new_object, private_shape
from jsengine.objects.property_table cimport CONFIGURABLE, DEFAULT_ATTRIBUTES
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.calls cimport call2, construct, prototype_from_constructor, require_callable
from jsengine.runtime.operations.conversions cimport to_object
from jsengine.runtime.operations.iteration cimport (
    Iteration, append_iterable, append_remaining, array_iteration_is_untouched, close_iteration, open_iteration,
    open_iteration_with, step_iteration,
)
from jsengine.runtime.operations.properties cimport get_method, is_array

cdef const char** UNSCOPABLES = [
    "at", "copyWithin", "entries", "fill", "find", "findIndex", "findLast", "findLastIndex", "flat", "flatMap",
    "includes", "keys", "toReversed", "toSorted", "toSpliced", "values", NULL,
]


cdef Value construct_array(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array
    cdef Object* prototype = vm.realm.array_prototype
    if args.new_target != UNDEFINED and args.new_target != <Value>args.callee:
        prototype = prototype_from_constructor(vm, args.new_target, ARRAY_PROTOTYPE)
    cdef double length
    if args.count == 1 and is_number(args.values[0]):
        length = as_double(args.values[0])
        if not 0 <= length <= UINT32_MAX or length != <uint32_t>length:
            return throw_range_error(vm, "Invalid array length")
        return <Value>new_array_of_length(vm, <uint32_t>length, prototype)
    if prototype == vm.realm.array_prototype:
        return <Value>new_array_from_values(vm, args.values, args.count)
    cdef Array* array = new_array_of_length(vm, 0, prototype)
    cdef size_t index
    for index in range(args.count):
        array_push(vm, array, args.values[index])
    return <Value>array


cdef Value array_is_array(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.isarray
    return from_bool(is_array(vm, argument(args, 0)))


cdef Object* new_array_from_constructor(Isolate* vm, Value constructor, int64_t length) except NULL nogil:
    if not is_constructor(constructor) or constructor == <Value>intrinsic(vm, ARRAY_CONSTRUCTOR):
        return <Object*>new_array_to_fill(vm, max(length, 0))
    cdef Value size = from_int64(length)
    return construct(vm, constructor, constructor, &size, length >= 0)


cdef Value from_iterable(Isolate* vm, Arguments* args, Value method) except NULL nogil:
    cdef Value items = args.values[0], mapper = argument(args, 1), value
    cdef Object* result = new_array_from_constructor(vm, args.this, -1)
    cdef Iteration iteration
    cdef int64_t index = 0
    if (
        method == <Value>intrinsic(vm, ARRAY_VALUES)
        and args.this == <Value>intrinsic(vm, ARRAY_CONSTRUCTOR)
        and is_object(items)
        and (<Object*>items).shape == vm.realm.array_shape
        and array_iteration_is_untouched(vm)
    ):
        # Looking up the method again cannot be observed here, and spares the iterator.
        if mapper == UNDEFINED:
            return <Value>append_iterable(vm, <Array*>result, items)
        open_iteration(vm, items, &iteration)
    else:
        open_iteration_with(vm, items, method, &iteration)
    if mapper == UNDEFINED and args.this == <Value>intrinsic(vm, ARRAY_CONSTRUCTOR):
        return <Value>append_remaining(vm, <Array*>result, &iteration)
    try:
        while step_iteration(vm, &iteration, &value):
            if mapper != UNDEFINED:
                value = call2(vm, mapper, argument(args, 2), value, from_int64(index))
            create_element(vm, result, index, value)
            index += 1
    finally:
        close_iteration(vm, &iteration)
    set_array_like_length(vm, result, index)
    return <Value>result


cdef Value array_from(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.from
    cdef Value items = argument(args, 0), mapper = argument(args, 1), value
    if mapper != UNDEFINED:
        require_callable(vm, mapper)
    if is_nullish(items):
        return throw_type_error(vm, "%v is not iterable", items)
    cdef Value method = get_method(vm, items, SYMBOL_iterator)
    if method != UNDEFINED:
        return from_iterable(vm, args, method)
    cdef Object* source = to_object(vm, items)
    cdef int64_t index, length = array_like_length(vm, source)
    cdef Object* result = new_array_from_constructor(vm, args.this, length)
    for index in range(length):
        value = element_at(vm, source, index)
        if mapper != UNDEFINED:
            value = call2(vm, mapper, argument(args, 2), value, from_int64(index))
        create_element(vm, result, index, value)
    set_array_like_length(vm, result, length)
    return <Value>result


cdef Value array_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.of
    cdef Object* result = new_array_from_constructor(vm, args.this, args.count)
    cdef size_t index
    for index in range(args.count):
        create_element(vm, result, index, args.values[index])
    set_array_like_length(vm, result, args.count)
    return <Value>result


cdef void define_unscopables(Isolate* vm, Object* prototype) noexcept nogil:
    # https://tc39.es/ecma262/#sec-array.prototype-%symbol.unscopables%
    cdef Object* names = new_object(vm, KIND_OBJECT, NULL)
    cdef const char** name = UNSCOPABLES
    private_shape(vm, names)
    while name[0] != NULL:
        define_value(vm, names, name[0], TRUE, DEFAULT_ATTRIBUTES)
        name += 1
    add_property(vm, prototype, SYMBOL_unscopables, <Value>names, CONFIGURABLE)


cdef void install_array_constructor(Isolate* vm) noexcept nogil:
    cdef Object* prototype = vm.realm.array_prototype
    set_intrinsic(vm, ARRAY_PROTOTYPE, prototype)
    set_intrinsic(vm, ARRAY_SPECIES_WATCHPOINT, UNDEFINED)
    cdef Object* constructor = define_constructor(vm, ARRAY_CONSTRUCTOR, "Array", construct_array, 1, prototype)
    # Only a prototype's properties can be watched, and its species is.
    make_prototype(vm, constructor)
    define_method(vm, constructor, "isArray", array_is_array, 1)
    define_method(vm, constructor, "from", array_from, 1)
    define_method(vm, constructor, "fromAsync", array_from_async, 1)
    define_method(vm, constructor, "of", array_of, 0)
    define_species(vm, constructor)
    define_array_mutators(vm, prototype)
    define_array_copiers(vm, prototype)
    define_array_searches(vm, prototype)
    define_array_callbacks(vm, prototype)
    define_array_joins(vm, prototype)
    define_array_sorts(vm, prototype)
    define_array_iteration(vm, prototype)
    define_unscopables(vm, prototype)
