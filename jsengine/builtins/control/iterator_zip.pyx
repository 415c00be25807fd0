"""https://tc39.es/ecma262/#sec-IteratorZip

The helper's list holds one Iteration, two items, for each source. It does not grow once the helper has started.
"""

from jsengine.builtins.control.iterator_helper cimport (
    ITERATE_ZIP, new_iterator_helper, open_flattenable, step_stored_iteration,
)
from jsengine.builtins.control.iterator_prototype cimport skip_iteration
from jsengine.builtins.define cimport define_method, variant_of
from jsengine.heap.core_cells_gen cimport Array, KIND_OBJECT, Key, NativeFunction, Object, Value
from jsengine.heap.iterators_cells_gen cimport IteratorHelper
from jsengine.heap.value cimport HOLE, UNDEFINED, is_object
from jsengine.objects.array cimport array_push, new_array, new_array_with_capacity
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate, store
from jsengine.objects.names_gen cimport NAME_longest, NAME_mode, NAME_padding, NAME_shortest, NAME_strict
from jsengine.objects.object cimport new_object
from jsengine.objects.property_table cimport ENUMERABLE
from jsengine.runtime.behaviours.internal_methods cimport Descriptor, get_own_property, own_keys
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.iteration cimport Iteration, close_iteration, open_iteration, step_iteration
from jsengine.runtime.operations.operators cimport strictly_equal
from jsengine.runtime.operations.properties cimport create_data_property, get_property

cdef enum ZipMode:
    ZIP_SHORTEST
    ZIP_LONGEST
    ZIP_STRICT


cdef inline Iteration* source_at(Array* iterations, size_t index) noexcept nogil:
    return <Iteration*>iterations.items + index


cdef inline size_t source_count(Array* iterations) noexcept nogil:
    return iterations.count // 2


cdef bint try_close(Isolate* vm, Iteration* iteration) noexcept nogil:
    cdef bint closed = False
    try:
        close_iteration(vm, iteration)
        closed = True
    finally:
        return closed


cdef int close_iterations(Isolate* vm, Array* iterations) except -1 nogil:
    cdef size_t index
    cdef bint failed = False
    for index in reversed(range(source_count(iterations))):
        if not try_close(vm, source_at(iterations, index)):
            failed = True
    return -1 if failed else 0


cdef int check_all_finished(Isolate* vm, Array* iterations, size_t finished) except -1 nogil:
    cdef size_t index
    for index in range(1, source_count(iterations)):
        if finished != 0 or skip_iteration(vm, source_at(iterations, index)):
            throw_type_error(vm, "Iterators passed to a strict zip have different lengths")
    return 0


cdef Value keyed_result(Isolate* vm, Array* keys, Array* values) except NULL nogil:
    cdef Object* result = new_object(vm, KIND_OBJECT, NULL)
    cdef size_t index
    for index in range(keys.count):
        create_data_property(vm, result, <Key>keys.items[index], values.items[index])
    return <Value>result


cdef Value step_zip(Isolate* vm, IteratorHelper* helper) except NULL nogil:
    cdef size_t count = source_count(helper.list), index
    cdef Array* values = new_array_with_capacity(vm, count)
    cdef bint any_open = False
    cdef Value value
    for index in range(count):
        value = step_stored_iteration(vm, source_at(helper.list, index))
        if value != HOLE:
            any_open = True
        elif helper.option == ZIP_LONGEST:
            value = (<Array*>helper.operand).items[index]
        else:
            if helper.option == ZIP_STRICT:
                check_all_finished(vm, helper.list, index)
            return HOLE
        array_push(vm, values, value)
    if not any_open:
        return HOLE
    return <Value>values if helper.keys == NULL else keyed_result(vm, helper.keys, values)


cdef int to_zip_mode(Isolate* vm, Value mode) except -1 nogil:
    if mode == UNDEFINED or strictly_equal(vm, mode, <Value>NAME_shortest):
        return ZIP_SHORTEST
    if strictly_equal(vm, mode, <Value>NAME_longest):
        return ZIP_LONGEST
    if not strictly_equal(vm, mode, <Value>NAME_strict):
        throw_type_error(vm, "%v must be 'shortest', 'longest' or 'strict'", mode)
    return ZIP_STRICT


cdef Value read_options(Isolate* vm, IteratorHelper* helper, Value options) except NULL nogil:
    """Gives the padding option."""
    if options == UNDEFINED:
        return UNDEFINED
    if not is_object(options):
        throw_type_error(vm, "%v is not an options object", options)
    helper.option = to_zip_mode(vm, get_property(vm, <Object*>options, NAME_mode))
    cdef Value padding = get_property(vm, <Object*>options, NAME_padding) if helper.option == ZIP_LONGEST else UNDEFINED
    if padding != UNDEFINED and not is_object(padding):
        throw_type_error(vm, "The padding %v is not an object", padding)
    return padding


cdef int add_source(Isolate* vm, IteratorHelper* helper, Value source) except -1 nogil:
    cdef Iteration iteration
    open_flattenable(vm, source, &iteration)
    array_push(vm, helper.list, iteration.iterator)
    return array_push(vm, helper.list, iteration.next)


cdef int add_listed_sources(Isolate* vm, IteratorHelper* helper, Iteration* input, Value padding) except -1 nogil:
    # https://tc39.es/ecma262/#sec-iterator.zip
    cdef Array* fillers = <Array*>helper.operand
    cdef Iteration padding_values = Iteration(UNDEFINED, HOLE)
    cdef Value value
    while step_iteration(vm, input, &value):
        add_source(vm, helper, value)
    if padding != UNDEFINED:
        open_iteration(vm, padding, &padding_values)
    while fillers.count < source_count(helper.list):
        if not step_iteration(vm, &padding_values, &value):
            value = UNDEFINED
        array_push(vm, fillers, value)
    return close_iteration(vm, &padding_values)


cdef int add_keyed_sources(Isolate* vm, IteratorHelper* helper, Object* sources, Value padding) except -1 nogil:
    # https://tc39.es/ecma262/#sec-iterator.zipkeyed
    cdef Array* all_keys = own_keys(vm, sources)
    cdef Descriptor descriptor
    cdef size_t index
    cdef Value value
    cdef Key key
    store(vm, helper, &helper.keys, new_array(vm))
    for index in range(all_keys.count):
        poll_isolate(vm, 1)
        key = <Key>all_keys.items[index]
        if get_own_property(vm, sources, key, &descriptor) and descriptor.attributes & ENUMERABLE:
            value = get_property(vm, sources, key)
            if value != UNDEFINED:
                array_push(vm, helper.keys, <Value>key)
                add_source(vm, helper, value)
    for index in range(helper.keys.count):
        value = UNDEFINED if padding == UNDEFINED else get_property(vm, <Object*>padding, <Key>helper.keys.items[index])
        array_push(vm, <Array*>helper.operand, value)
    return 0


cdef Value make_zip(Isolate* vm, Arguments* args) except NULL nogil:
    cdef bint is_keyed = variant_of(args)
    cdef Value sources = argument(args, 0)
    if not is_object(sources):
        throw_type_error(vm, "Iterator.%k called on non-object", (<NativeFunction*>args.callee).name)
    cdef IteratorHelper* helper = new_iterator_helper(vm, ITERATE_ZIP)
    cdef Value padding = read_options(vm, helper, argument(args, 1))
    cdef Iteration input = Iteration(UNDEFINED, HOLE)
    store(vm, helper, &helper.list, new_array(vm))
    store(vm, helper, &helper.operand, new_array(vm))
    if not is_keyed:
        open_iteration(vm, sources, &input)
    try:
        if is_keyed:
            add_keyed_sources(vm, helper, <Object*>sources, padding)
        else:
            add_listed_sources(vm, helper, &input, padding)
    finally:
        if vm.exception != NULL:
            close_iterations(vm, helper.list)
            close_iteration(vm, &input)
    return <Value>helper


cdef void define_zip_functions(Isolate* vm, Object* constructor) noexcept nogil:
    define_method(vm, constructor, "zip", make_zip, 1)
    define_method(vm, constructor, "zipKeyed", make_zip, 1).variant = True
