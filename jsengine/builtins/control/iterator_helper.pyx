"""https://tc39.es/ecma262/#sec-iterator-helper-objects

The specification makes each helper a generator. Here each is a function that gives the next value or the hole, and
keeps its place in the helper's fields. Whatever throws ends the helper and closes the iterators still open.
"""

from libc.math cimport INFINITY, isinf, trunc
from libc.stdint cimport INT64_MAX, UINT32_MAX, int64_t

from jsengine.builtins.control.iterator_prototype cimport (
    close_if_throwing, define_iterator_prototype, open_with_callback, require_whole_number, skip_iteration,
    this_iteration,
)
from jsengine.builtins.control.iterator_zip cimport close_iterations, step_zip
from jsengine.builtins.define cimport define_derived_object, define_method, require_this, variant_of
from jsengine.heap.core_cells_gen cimport Array, KIND_OBJECT, Object, Value
from jsengine.heap.heap cimport ensure_cell_room
from jsengine.heap.iterators_cells_gen cimport (
    IteratorHelper, IteratorWrapper, KIND_ITERATOR_HELPER, KIND_WRAPPED_ITERATOR,
)
from jsengine.heap.value cimport (
    HOLE, MAX_SAFE_INTEGER, UNDEFINED, as_double, from_int64, has_kind, is_object, is_string,
)
from jsengine.objects.array cimport array_push, drop_first_items, new_array, new_array_from_values
from jsengine.objects.atoms cimport ascii_key
from jsengine.objects.intrinsics_gen cimport ITERATOR_CONSTRUCTOR, ITERATOR_HELPER_PROTOTYPE, WRAPPED_ITERATOR_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, check_recursion, intrinsic, poll_isolate, store
from jsengine.objects.names_gen cimport NAME_return, SYMBOL_iterator
from jsengine.objects.object cimport new_object
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.execution.coroutine cimport COROUTINE_DONE, COROUTINE_NEW, COROUTINE_RUNNING, COROUTINE_YIELDED
from jsengine.runtime.operations.calls cimport call0, call2
from jsengine.runtime.operations.conversions cimport to_boolean, to_number
from jsengine.runtime.operations.iteration cimport (
    Iteration, close_iteration, iterator_result, open_iteration_with, open_iterator, step_iteration,
)
from jsengine.runtime.operations.operators cimport ordinary_has_instance, strictly_equal
from jsengine.runtime.operations.properties cimport get_method


cdef inline Iteration* source_of(IteratorHelper* helper) noexcept nogil:
    return <Iteration*>&helper.iterator


cdef inline Iteration* inner_of(IteratorHelper* helper) noexcept nogil:
    return <Iteration*>&helper.inner_iterator


cdef void keep_iteration(Isolate* vm, void* owner, Iteration* field, Iteration* iteration) noexcept nogil:
    store(vm, owner, &field.iterator, iteration.iterator)
    store(vm, owner, &field.next, iteration.next)


cdef IteratorHelper* new_iterator_helper(Isolate* vm, IteratorOperation operation) noexcept nogil:
    cdef Object* prototype = intrinsic(vm, ITERATOR_HELPER_PROTOTYPE)
    cdef IteratorHelper* helper = <IteratorHelper*>new_object(vm, KIND_ITERATOR_HELPER, prototype)
    source_of(helper)[0] = Iteration(UNDEFINED, HOLE)
    inner_of(helper)[0] = Iteration(UNDEFINED, HOLE)
    helper.operation = operation
    helper.state = COROUTINE_NEW
    return helper


cdef int open_iterable_or_iterator(Isolate* vm, Value source, Iteration* iteration) except -1 nogil:
    cdef Value method = get_method(vm, source, SYMBOL_iterator)
    cdef Value iterator = source if method == UNDEFINED else call0(vm, method, source)
    if not is_object(iterator):
        throw_type_error(vm, "%v is not an iterator", iterator)
    return open_iterator(vm, <Object*>iterator, iteration)


cdef int open_flattenable(Isolate* vm, Value source, Iteration* iteration) except -1 nogil:
    # https://tc39.es/ecma262/#sec-getiteratorflattenable
    if not is_object(source):
        throw_type_error(vm, "%v is not an iterable object or an iterator", source)
    return open_iterable_or_iterator(vm, source, iteration)


cdef Value step_stored_iteration(Isolate* vm, Iteration* iteration) except NULL nogil:
    cdef Iteration copy = iteration[0]
    cdef Value value
    try:
        return value if step_iteration(vm, &copy, &value) else HOLE
    finally:
        if copy.next == HOLE:
            iteration.next = HOLE


cdef Value call_operand(Isolate* vm, IteratorHelper* helper, Value value) except NULL nogil:
    helper.counter += 1
    return call2(vm, helper.operand, UNDEFINED, value, from_int64(helper.counter - 1))


cdef Value step_map(Isolate* vm, IteratorHelper* helper) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator.prototype.map
    cdef Value value = step_stored_iteration(vm, source_of(helper))
    return HOLE if value == HOLE else call_operand(vm, helper, value)


cdef Value step_filter(Isolate* vm, IteratorHelper* helper) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator.prototype.filter
    cdef Value value
    while True:
        value = step_stored_iteration(vm, source_of(helper))
        if value == HOLE or to_boolean(call_operand(vm, helper, value)):
            return value


cdef Value step_flat_map(Isolate* vm, IteratorHelper* helper) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator.prototype.flatmap
    cdef Iteration inner
    cdef Value value
    while True:
        value = step_stored_iteration(vm, inner_of(helper))
        if value != HOLE:
            return value
        value = step_map(vm, helper)
        if value == HOLE:
            return HOLE
        open_flattenable(vm, value, &inner)
        keep_iteration(vm, helper, inner_of(helper), &inner)


cdef Value step_take(Isolate* vm, IteratorHelper* helper) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator.prototype.take
    if helper.counter == 0:
        close_iteration(vm, source_of(helper))
        return HOLE
    helper.counter -= 1
    return step_stored_iteration(vm, source_of(helper))


cdef Value step_drop(Isolate* vm, IteratorHelper* helper) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator.prototype.drop
    while helper.counter > 0:
        helper.counter -= 1
        if not skip_iteration(vm, source_of(helper)):
            return HOLE
    return step_stored_iteration(vm, source_of(helper))


cdef bint fill_up(Isolate* vm, IteratorHelper* helper, Array* values) except -1 nogil:
    cdef Value value
    while values.count < helper.counter:
        value = step_stored_iteration(vm, source_of(helper))
        if value == HOLE:
            return False
        array_push(vm, values, value)
    return True


cdef Value step_chunks(Isolate* vm, IteratorHelper* helper) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator.prototype.chunks
    cdef Array* chunk = new_array(vm)
    fill_up(vm, helper, chunk)
    return <Value>chunk if chunk.count else HOLE


cdef Value step_windows(Isolate* vm, IteratorHelper* helper) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator.prototype.windows
    cdef Array* window = helper.list
    cdef bint is_first = window.count == 0
    if not is_first:
        drop_first_items(window, 1)
    if not (fill_up(vm, helper, window) or (helper.option and is_first and window.count)):
        return HOLE
    poll_isolate(vm, window.count // 8)
    ensure_cell_room(&vm.heap, window.count * sizeof(Value))
    return <Value>new_array_from_values(vm, window.items, window.count)


cdef Value step_concat(Isolate* vm, IteratorHelper* helper) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator.concat
    cdef Iteration inner
    cdef Value value
    while True:
        value = step_stored_iteration(vm, inner_of(helper))
        if value != HOLE or helper.counter == helper.list.count:
            return value
        open_iteration_with(vm, helper.list.items[helper.counter], helper.list.items[helper.counter + 1], &inner)
        keep_iteration(vm, helper, inner_of(helper), &inner)
        helper.counter += 2


cdef inline Value step_operation(Isolate* vm, IteratorHelper* helper) except NULL nogil:
    cdef IteratorOperation operation = <IteratorOperation>helper.operation
    if operation == ITERATE_MAP:
        return step_map(vm, helper)
    elif operation == ITERATE_FILTER:
        return step_filter(vm, helper)
    elif operation == ITERATE_FLAT_MAP:
        return step_flat_map(vm, helper)
    elif operation == ITERATE_TAKE:
        return step_take(vm, helper)
    elif operation == ITERATE_DROP:
        return step_drop(vm, helper)
    elif operation == ITERATE_CHUNKS:
        return step_chunks(vm, helper)
    elif operation == ITERATE_WINDOWS:
        return step_windows(vm, helper)
    elif operation == ITERATE_CONCAT:
        return step_concat(vm, helper)
    return step_zip(vm, helper)


cdef int finish_helper(Isolate* vm, IteratorHelper* helper) except -1 nogil:
    try:
        if helper.operation == ITERATE_ZIP:
            close_iterations(vm, helper.list)
        close_iteration(vm, inner_of(helper))
    finally:
        try:
            close_iteration(vm, source_of(helper))
        finally:
            helper.state = COROUTINE_DONE
    return 0


cdef IteratorHelper* idle_helper(Isolate* vm, Value receiver, const char* method) except NULL nogil:
    if not has_kind(receiver, KIND_ITERATOR_HELPER):
        throw_type_error(vm, "Method Iterator Helper.prototype.%s called on incompatible receiver %v", method, receiver)
    if (<IteratorHelper*>receiver).state == COROUTINE_RUNNING:
        throw_type_error(vm, "Generator is already running")
    # Helpers call one another's steps directly, however long the chain.
    check_recursion(vm)
    return <IteratorHelper*>receiver


cdef Value step_helper(Isolate* vm, Value receiver) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.next
    cdef IteratorHelper* helper = idle_helper(vm, receiver, "next")
    cdef Value value = HOLE
    if helper.state == COROUTINE_DONE:
        return HOLE
    helper.state = COROUTINE_RUNNING
    try:
        value = step_operation(vm, helper)
    finally:
        if vm.exception != NULL or value == HOLE:
            finish_helper(vm, helper)
        else:
            helper.state = COROUTINE_YIELDED
    return value


cdef Value return_helper(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.return
    cdef IteratorHelper* helper = idle_helper(vm, args.this, "return")
    if helper.state != COROUTINE_DONE:
        helper.state = COROUTINE_DONE if helper.state == COROUTINE_NEW else COROUTINE_RUNNING
        finish_helper(vm, helper)
    return iterator_result(vm, UNDEFINED, True)


cdef Value make_with_callback(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Iteration iteration
    cdef Value callback = open_with_callback(vm, args, &iteration)
    cdef IteratorHelper* helper = new_iterator_helper(vm, <IteratorOperation>variant_of(args))
    keep_iteration(vm, helper, source_of(helper), &iteration)
    store(vm, helper, &helper.operand, callback)
    return <Value>helper


cdef int64_t to_limit(Isolate* vm, Value value) except -1 nogil:
    cdef Value number = to_number(vm, value)
    cdef double limit = trunc(as_double(number))
    if limit == INFINITY:
        return INT64_MAX
    if not 0 <= limit <= MAX_SAFE_INTEGER:
        throw_range_error(vm, "%v must be positive and at most 2**53 - 1", number)
    return <int64_t>limit


cdef int64_t to_group_size(Isolate* vm, Value value) except -1 nogil:
    cdef double size = as_double(require_whole_number(vm, value))
    if isinf(size):
        throw_type_error(vm, "%v is not an integer", value)
    if not 1 <= size <= UINT32_MAX:
        throw_range_error(vm, "%v must be from 1 to 2**32 - 1", value)
    return <int64_t>size


cdef bint allows_partial(Isolate* vm, Value undersized) except -1 nogil:
    if undersized == UNDEFINED or strictly_equal(vm, undersized, <Value>ascii_key(vm, "only-full")):
        return False
    if not strictly_equal(vm, undersized, <Value>ascii_key(vm, "allow-partial")):
        throw_type_error(vm, "%v must be 'only-full' or 'allow-partial'", undersized)
    return True


cdef Value make_with_count(Isolate* vm, Arguments* args) except NULL nogil:
    cdef IteratorHelper* helper = new_iterator_helper(vm, <IteratorOperation>variant_of(args))
    cdef Iteration iteration
    this_iteration(vm, args, &iteration)
    try:
        if helper.operation in (ITERATE_TAKE, ITERATE_DROP):
            helper.counter = to_limit(vm, argument(args, 0))
        else:
            helper.counter = to_group_size(vm, argument(args, 0))
        if helper.operation == ITERATE_WINDOWS:
            helper.option = allows_partial(vm, argument(args, 1))
            store(vm, helper, &helper.list, new_array(vm))
    finally:
        close_if_throwing(vm, &iteration)
    open_iterator(vm, <Object*>args.this, &iteration)
    keep_iteration(vm, helper, source_of(helper), &iteration)
    return <Value>helper


cdef Value concat(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator.concat
    cdef IteratorHelper* helper = new_iterator_helper(vm, ITERATE_CONCAT)
    cdef Value iterable, method
    cdef size_t index
    store(vm, helper, &helper.list, new_array(vm))
    for index in range(args.count):
        iterable = args.values[index]
        method = get_method(vm, iterable, SYMBOL_iterator) if is_object(iterable) else UNDEFINED
        if method == UNDEFINED:
            throw_type_error(vm, "%v is not an iterable object", iterable)
        array_push(vm, helper.list, iterable)
        array_push(vm, helper.list, method)
    return <Value>helper


cdef Value iterator_from(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator.from
    cdef Iteration iteration
    if is_string(argument(args, 0)):
        open_iterable_or_iterator(vm, argument(args, 0), &iteration)
    else:
        open_flattenable(vm, argument(args, 0), &iteration)
    if ordinary_has_instance(vm, <Value>intrinsic(vm, ITERATOR_CONSTRUCTOR), iteration.iterator):
        return iteration.iterator
    cdef Object* wrapper = new_object(vm, KIND_WRAPPED_ITERATOR, intrinsic(vm, WRAPPED_ITERATOR_PROTOTYPE))
    keep_iteration(vm, wrapper, <Iteration*>&(<IteratorWrapper*>wrapper).iterator, &iteration)
    return <Value>wrapper


cdef Value next_wrapped(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%wrapforvaliditeratorprototype%.next
    cdef IteratorWrapper* wrapper = <IteratorWrapper*>require_this(vm, args, KIND_WRAPPED_ITERATOR)
    return call0(vm, wrapper.next, wrapper.iterator)


cdef Value return_wrapped(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%wrapforvaliditeratorprototype%.return
    cdef IteratorWrapper* wrapper = <IteratorWrapper*>require_this(vm, args, KIND_WRAPPED_ITERATOR)
    cdef Value method = get_method(vm, wrapper.iterator, NAME_return)
    if method == UNDEFINED:
        return iterator_result(vm, UNDEFINED, True)
    return call0(vm, method, wrapper.iterator)


cdef void define_helper_makers(Isolate* vm, Object* constructor, Object* prototype) noexcept nogil:
    define_method(vm, constructor, "concat", concat, 0)
    define_method(vm, constructor, "from", iterator_from, 1)
    define_method(vm, prototype, "filter", make_with_callback, 1).variant = ITERATE_FILTER
    define_method(vm, prototype, "flatMap", make_with_callback, 1).variant = ITERATE_FLAT_MAP
    define_method(vm, prototype, "map", make_with_callback, 1).variant = ITERATE_MAP
    define_method(vm, prototype, "chunks", make_with_count, 1).variant = ITERATE_CHUNKS
    define_method(vm, prototype, "drop", make_with_count, 1).variant = ITERATE_DROP
    define_method(vm, prototype, "take", make_with_count, 1).variant = ITERATE_TAKE
    define_method(vm, prototype, "windows", make_with_count, 1).variant = ITERATE_WINDOWS


cdef void install_iterator_helper(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_iterator_prototype(vm, ITERATOR_HELPER_PROTOTYPE, "Iterator Helper", step_helper)
    define_method(vm, prototype, "return", return_helper, 0)

    prototype = define_derived_object(vm, WRAPPED_ITERATOR_PROTOTYPE, NULL, KIND_OBJECT, prototype.shape.prototype)
    define_method(vm, prototype, "next", next_wrapped, 0)
    define_method(vm, prototype, "return", return_wrapped, 0)
