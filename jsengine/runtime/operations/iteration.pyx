"""An iteration marks itself finished before anything that may throw, and unmarks itself on success."""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport likely
from jsengine.heap.core_cells_gen cimport (
    Array, KIND_ARRAY, KIND_NATIVE_FUNCTION, NativeFunction, Object, Realm, Shape, Value, Watchpoint,
)
from jsengine.heap.value cimport (
    HOLE, UNDEFINED, as_int, from_bool, from_double, from_int, has_kind, is_int, is_nullish, is_object,
)
from jsengine.objects.array cimport MAX_DENSE_LENGTH, array_push, reserve_items
from jsengine.objects.intrinsics_gen cimport ARRAY_ITERATOR_NEXT, ARRAY_ITERATOR_PROTOTYPE, ARRAY_VALUES
from jsengine.objects.isolate cimport Isolate, TERMINATION, check_recursion, intrinsic, poll_isolate, store
from jsengine.objects.lookup cimport watch_property
from jsengine.objects.names_gen cimport NAME_done, NAME_next, NAME_return, NAME_value, SYMBOL_iterator
from jsengine.objects.object cimport (
    ELEMENTS_DOUBLES, ELEMENTS_HOLEY, ELEMENTS_OTHERS, is_callable, new_object_from_values,
)
from jsengine.objects.property_table cimport find_slot
from jsengine.objects.shape cimport SHAPE_DICTIONARY, SHAPE_SPECIAL_PROPERTIES
from jsengine.objects.vector cimport copy_values
from jsengine.objects.watchpoint cimport new_watchpoint
from jsengine.runtime.data.bulk_iteration cimport append_in_bulk
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.calls cimport call0
from jsengine.runtime.operations.conversions cimport to_boolean
from jsengine.runtime.operations.properties cimport get_index, get_method, get_property, get_value_property
from jsengine.runtime.stack_trace cimport describe_culprit


cdef bint array_iteration_is_untouched(Isolate* vm) noexcept nogil:
    cdef Realm* realm = vm.realm
    if likely(realm.array_iteration != NULL and realm.array_iteration.intact):
        return True
    cdef Object* iterators = intrinsic(vm, ARRAY_ITERATOR_PROTOTYPE)
    cdef Watchpoint* watchpoint = new_watchpoint(vm)
    if (
        watch_property(vm, realm.array_prototype, SYMBOL_iterator, watchpoint) == <Value>intrinsic(vm, ARRAY_VALUES)
        and watch_property(vm, iterators, NAME_next, watchpoint) == <Value>intrinsic(vm, ARRAY_ITERATOR_NEXT)
        and watch_property(vm, iterators, NAME_return, watchpoint) == UNDEFINED
    ):
        store(vm, realm, &realm.array_iteration, watchpoint)
    return realm.array_iteration == watchpoint


cdef inline bint needs_no_iterator(Isolate* vm, Value iterable) noexcept nogil:
    if not has_kind(iterable, KIND_ARRAY):
        return False
    cdef Array* array = <Array*>iterable
    if array.shape != vm.realm.array_shape:
        if array.shape.prototype != vm.realm.array_prototype or find_slot(array.shape, SYMBOL_iterator) >= 0:
            return False
    return array.length <= MAX_DENSE_LENGTH and array_iteration_is_untouched(vm)


cdef int open_iterator(Isolate* vm, Object* iterator, Iteration* iteration) except -1 nogil:
    cdef Value method = get_property(vm, iterator, NAME_next)
    # An int32 there would mean a position in an array; it is as uncallable as a double.
    iteration.iterator = <Value>iterator
    iteration.next = from_double(as_int(method)) if is_int(method) else method
    return 0


cdef int open_iteration_with(Isolate* vm, Value iterable, Value method, Iteration* iteration) except -1 nogil:
    # https://tc39.es/ecma262/#sec-getiteratorfrommethod
    cdef Value iterator = call0(vm, method, iterable)
    if not is_object(iterator):
        throw_type_error(vm, "Result of the Symbol.iterator method is not an object")
    return open_iterator(vm, <Object*>iterator, iteration)


cdef int open_iteration(Isolate* vm, Value iterable, Iteration* iteration) except -1 nogil:
    # https://tc39.es/ecma262/#sec-getiterator
    if needs_no_iterator(vm, iterable):
        iteration[0] = Iteration(iterable, from_int(0))
        return 0
    cdef Value method = UNDEFINED if is_nullish(iterable) else get_value_property(vm, iterable, SYMBOL_iterator)
    if not is_callable(method):
        throw_type_error(vm, "%t is not iterable", describe_culprit(vm, iterable, False))
    return open_iteration_with(vm, iterable, method, iteration)


cdef Value require_iterator_result(Isolate* vm, Value result) except NULL nogil:
    if not is_object(result):
        throw_type_error(vm, "Iterator result %v is not an object", result)
    return result


cdef inline Step builtin_step(Isolate* vm, Value method) noexcept nogil:
    cdef NativeFunction* native = <NativeFunction*>method
    return <Step>native.step if has_kind(method, KIND_NATIVE_FUNCTION) and native.realm == vm.realm else NULL


cdef Value call_next(Isolate* vm, Value iterator, Value method) except NULL nogil:
    cdef Step step = builtin_step(vm, method)
    if step != NULL:
        check_recursion(vm)
        return step(vm, iterator)
    return value_of_result(vm, <Object*>require_iterator_result(vm, call0(vm, method, iterator)))


cdef Value value_of_result(Isolate* vm, Object* result) except NULL nogil:
    cdef Shape* shape = result.shape
    cdef size_t first
    if shape.count == 2 <= shape.inline_capacity and not shape.flags & (SHAPE_SPECIAL_PROPERTIES | SHAPE_DICTIONARY):
        first = shape.table.keys[0] != NAME_value
        if shape.table.keys[first] == NAME_value and shape.table.keys[1 - first] == NAME_done:
            return HOLE if to_boolean(result.slots[1 - first]) else result.slots[first]
    return HOLE if to_boolean(get_property(vm, result, NAME_done)) else get_property(vm, result, NAME_value)


cdef bint step_iteration(Isolate* vm, Iteration* iteration, Value* value) except -1 nogil:
    cdef Value result, next = iteration.next
    if next == HOLE:
        return False
    iteration.next = HOLE
    poll_isolate(vm, 1)
    if is_int(next):
        if <uint32_t>as_int(next) >= (<Array*>iteration.iterator).length:
            return False
        result = get_index(vm, <Object*>iteration.iterator, <uint32_t>as_int(next))
        next = from_int(as_int(next) + 1)
    else:
        result = call_next(vm, iteration.iterator, next)
        if result == HOLE:
            return False
    iteration.next = next
    value[0] = result
    return True


cdef int call_return(Isolate* vm, Value iterator) except -1 nogil:
    # https://tc39.es/ecma262/#sec-iteratorclose
    cdef Value result = get_method(vm, iterator, NAME_return)
    if result != UNDEFINED:
        require_iterator_result(vm, call0(vm, result, iterator))
    return 0


cdef int close_iteration(Isolate* vm, Iteration* iteration) except -1 nogil:
    cdef Value pending = vm.exception
    cdef bint open = iteration.next != HOLE and not is_int(iteration.next)
    iteration.next = HOLE
    if not open or pending == TERMINATION:
        return 0
    if pending == NULL:
        return call_return(vm, iteration.iterator)
    vm.exception = NULL
    try:
        call_return(vm, iteration.iterator)
    finally:
        if vm.exception != TERMINATION:
            vm.exception = pending
        return 0


cdef Array* append_remaining(Isolate* vm, Array* array, Iteration* iteration) except NULL nogil:
    cdef Step step = builtin_step(vm, iteration.next)
    cdef Value value
    if step == NULL:
        while step_iteration(vm, iteration, &value):
            array_push(vm, array, value)
        return array
    check_recursion(vm)
    value = step(vm, iteration.iterator)
    if value == HOLE:
        return array
    array_push(vm, array, value)
    append_in_bulk(vm, array, iteration.iterator)
    value = step(vm, iteration.iterator)
    while value != HOLE:
        array_push(vm, array, value)
        poll_isolate(vm, 1)
        value = step(vm, iteration.iterator)
    return array


cdef Array* append_iterable(Isolate* vm, Array* array, Value iterable) except NULL nogil:
    cdef Iteration iteration
    cdef Array* source = <Array*>iterable
    if needs_no_iterator(vm, iterable) and source.count == source.length and not source.flags & ELEMENTS_HOLEY:
        reserve_items(vm, array, <size_t>array.count + source.count)
        copy_values(vm, array.vector, array.items + array.count, source.items, source.count)
        array.flags |= source.flags & (ELEMENTS_DOUBLES | ELEMENTS_OTHERS)
        array.count += source.count
        array.length = array.count
        return array
    open_iteration(vm, iterable, &iteration)
    return append_remaining(vm, array, &iteration)


cdef Value iterator_result(Isolate* vm, Value value, bint done) noexcept nogil:
    cdef Value[2] values = [value, from_bool(done)]
    return <Value>new_object_from_values(vm, vm.realm.result_shape, values)
