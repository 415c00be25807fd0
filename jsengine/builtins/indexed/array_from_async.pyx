"""https://tc39.es/ecma262/#sec-array.fromasync

The specification's async closure, cut at each await. `stage` says what is being awaited.
"""

from libc.stdint cimport UINT32_MAX

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.iterators_cells_gen cimport AsyncCopy, KIND_ASYNC_COPY
from jsengine.heap.promises_cells_gen cimport Job, Promise
from jsengine.heap.value cimport HOLE, UNDEFINED, from_int64
from jsengine.objects.array cimport new_array_of_length
from jsengine.objects.isolate cimport Arguments, Isolate, argument, store
from jsengine.objects.names_gen cimport NAME_done, NAME_length, NAME_next, NAME_return, NAME_value
from jsengine.objects.object cimport is_constructor, new_object
from jsengine.runtime.errors cimport catch_exception, throw_range_error, throw_value
from jsengine.runtime.execution.jobs cimport JOB_CONTINUE_FROM_ASYNC, JOB_HANDLERS, new_job, try_job
from jsengine.runtime.execution.promise cimport await_with_job, reject_promise, resolve_promise, run_async_builtin
from jsengine.runtime.operations.async_iteration cimport find_async_iterator
from jsengine.runtime.operations.calls cimport call0, call2, construct, require_callable
from jsengine.runtime.operations.conversions cimport integer_key, to_boolean, to_object
from jsengine.runtime.operations.iteration cimport require_iterator_result
from jsengine.runtime.operations.properties cimport (
    create_data_property, get_index, get_method, get_property, length_of_array_like, set_property,
)

cdef enum CopyStage:
    AWAITING_RESULT  # of the iterator's `next`
    AWAITING_ELEMENT  # of an array-like
    AWAITING_MAPPED
    AWAITING_CLOSE  # of the iterator, before rejecting with `error`


cdef int wait_for(Isolate* vm, AsyncCopy* copy, Value value, CopyStage stage) except -1 nogil:
    copy.stage = stage
    return await_with_job(vm, value, new_job(vm, JOB_CONTINUE_FROM_ASYNC, copy, NULL, NULL))


cdef int finish(Isolate* vm, AsyncCopy* copy) except -1 nogil:
    set_property(vm, copy.result, NAME_length, from_int64(copy.index))
    return resolve_promise(vm, copy.promise, <Value>copy.result)


cdef int request_next(Isolate* vm, AsyncCopy* copy) except -1 nogil:
    copy.must_close = False
    if copy.next != NULL:
        return wait_for(vm, copy, call0(vm, copy.next, copy.iterator), AWAITING_RESULT)
    if copy.index < copy.length:
        return wait_for(vm, copy, get_index(vm, <Object*>copy.iterator, copy.index), AWAITING_ELEMENT)
    return finish(vm, copy)


cdef int take_awaited(Isolate* vm, Job* job) except -1 nogil:
    cdef AsyncCopy* copy = <AsyncCopy*>job.target
    cdef Value value = job.argument
    if job.rejected:
        throw_value(vm, value)
    if copy.stage == AWAITING_RESULT:
        require_iterator_result(vm, value)
        if to_boolean(get_property(vm, <Object*>value, NAME_done)):
            return finish(vm, copy)
        value = get_property(vm, <Object*>value, NAME_value)
        copy.must_close = True
    if copy.stage != AWAITING_MAPPED and copy.mapper != UNDEFINED:
        return wait_for(vm, copy, call2(vm, copy.mapper, copy.this, value, from_int64(copy.index)), AWAITING_MAPPED)
    create_data_property(vm, copy.result, integer_key(vm, copy.index), value)
    copy.index += 1
    return request_next(vm, copy)


cdef int start_closing(Isolate* vm, Job* job) except -1 nogil:
    # https://tc39.es/ecma262/#sec-asynciteratorclose
    cdef AsyncCopy* copy = <AsyncCopy*>job.target
    cdef Value method = get_method(vm, copy.iterator, NAME_return)
    if method == UNDEFINED:
        return reject_promise(vm, copy.promise, copy.error)
    return wait_for(vm, copy, call0(vm, method, copy.iterator), AWAITING_CLOSE)


cdef int continue_copy(Isolate* vm, Job* job) except -1 nogil:
    cdef AsyncCopy* copy = <AsyncCopy*>job.target
    if copy.stage != AWAITING_CLOSE:
        if try_job(vm, take_awaited, job):
            return 0
        store(vm, copy, &copy.error, catch_exception(vm))
        if copy.must_close:
            if try_job(vm, start_closing, job):
                return 0
            catch_exception(vm)
    return reject_promise(vm, copy.promise, copy.error)


JOB_HANDLERS[<int>JOB_CONTINUE_FROM_ASYNC] = continue_copy


cdef Object* create_result(Isolate* vm, AsyncCopy* copy, Value constructor) except NULL nogil:
    cdef Value length = from_int64(copy.length)
    if is_constructor(constructor):
        return construct(vm, constructor, constructor, &length, copy.next == NULL)
    if copy.length > UINT32_MAX:
        throw_range_error(vm, "Invalid array length")
    return <Object*>new_array_of_length(vm, copy.length, vm.realm.array_prototype)


cdef int start_copy(Isolate* vm, Arguments* args, Promise* promise) except -1 nogil:
    cdef AsyncCopy* copy = <AsyncCopy*>new_object(vm, KIND_ASYNC_COPY, NULL)
    copy.promise = promise
    copy.mapper = argument(args, 1)
    copy.this = argument(args, 2)
    if copy.mapper != UNDEFINED:
        require_callable(vm, copy.mapper)
    cdef Value iterator = find_async_iterator(vm, argument(args, 0))
    if iterator == HOLE:
        iterator = <Value>to_object(vm, argument(args, 0))
        copy.length = length_of_array_like(vm, <Object*>iterator)
    else:
        store(vm, copy, &copy.next, get_property(vm, <Object*>iterator, NAME_next))
    store(vm, copy, &copy.iterator, iterator)
    store(vm, copy, &copy.result, create_result(vm, copy, args.this))
    return request_next(vm, copy)


cdef Value array_from_async(Isolate* vm, Arguments* args) except NULL nogil:
    return run_async_builtin(vm, args, start_copy)
