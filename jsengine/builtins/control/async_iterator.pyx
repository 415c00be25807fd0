"""https://tc39.es/ecma262/#sec-async-from-sync-iterator-objects

The job that unwraps a sync result has the promise as its target, then the wrapper if a rejection must close it, and
`done`.
"""

from jsengine.builtins.define cimport (
    define_derived_object, define_intrinsic_object, define_method, require_this, return_this, variant_of,
)
from jsengine.bytecode.resumption cimport RESUME_NEXT, RESUME_RETURN, RESUME_THROW
from jsengine.heap.core_cells_gen cimport KIND_OBJECT, Object, Value
from jsengine.heap.iterators_cells_gen cimport IteratorWrapper, KIND_ASYNC_FROM_SYNC_ITERATOR
from jsengine.heap.promises_cells_gen cimport Job, Promise
from jsengine.heap.value cimport TRUE, UNDEFINED, from_bool
from jsengine.objects.intrinsics_gen cimport ASYNC_FROM_SYNC_ITERATOR_PROTOTYPE, ASYNC_ITERATOR_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport NAME_done, NAME_return, NAME_throw, NAME_value
from jsengine.runtime.errors cimport throw_type_error, throw_value
from jsengine.runtime.execution.jobs cimport JOB_HANDLERS, JOB_UNWRAP_SYNC_RESULT, new_job, try_job
from jsengine.runtime.execution.promise cimport (
    await_with_job, new_anonymous_function, promise_then, reject_promise, reject_with_exception, resolve_promise,
    run_async_builtin, to_promise,
)
from jsengine.runtime.operations.calls cimport call0, call_function
from jsengine.runtime.operations.conversions cimport to_boolean
from jsengine.runtime.operations.iteration cimport Iteration, close_iteration, iterator_result, require_iterator_result
from jsengine.runtime.operations.properties cimport get_method, get_property


cdef int close_wrapped(Isolate* vm, IteratorWrapper* wrapper) except -1 nogil:
    cdef Iteration iteration = Iteration(wrapper.iterator, UNDEFINED)
    return close_iteration(vm, &iteration)


cdef int rethrow_after_closing(Isolate* vm, Job* job) except -1 nogil:
    try:
        throw_value(vm, job.argument)
    finally:
        close_wrapped(vm, <IteratorWrapper*>job.first)
    return 0


cdef int unwrap_result(Isolate* vm, Job* job) except -1 nogil:
    cdef Promise* promise = <Promise*>job.target
    if not job.rejected:
        return resolve_promise(vm, promise, iterator_result(vm, job.argument, job.second == TRUE))
    if job.first == NULL:
        return reject_promise(vm, promise, job.argument)
    try_job(vm, rethrow_after_closing, job)
    return reject_with_exception(vm, promise)


JOB_HANDLERS[<int>JOB_UNWRAP_SYNC_RESULT] = unwrap_result


cdef int forward_call(Isolate* vm, Arguments* args, Promise* promise) except -1 nogil:
    # https://tc39.es/ecma262/#sec-asyncfromsynciteratorcontinuation
    cdef IteratorWrapper* wrapper = <IteratorWrapper*>require_this(vm, args, KIND_ASYNC_FROM_SYNC_ITERATOR)
    cdef int mode = variant_of(args)
    cdef Value method = wrapper.next
    if mode != RESUME_NEXT:
        method = get_method(vm, wrapper.iterator, NAME_return if mode == RESUME_RETURN else NAME_throw)
    if method == UNDEFINED and mode == RESUME_RETURN:
        return resolve_promise(vm, promise, iterator_result(vm, argument(args, 0), True))
    if method == UNDEFINED and mode == RESUME_THROW:
        close_wrapped(vm, wrapper)
        throw_type_error(vm, "The iterator does not provide a 'throw' method")
    cdef Value result = call_function(vm, method, wrapper.iterator, args.values, args.count > 0)
    require_iterator_result(vm, result)
    cdef bint done = to_boolean(get_property(vm, <Object*>result, NAME_done))
    cdef Value value = get_property(vm, <Object*>result, NAME_value)
    cdef bint closes = not done and mode != RESUME_RETURN
    cdef Job* job = new_job(vm, JOB_UNWRAP_SYNC_RESULT, promise, wrapper if closes else NULL, from_bool(done))
    try:
        await_with_job(vm, value, job)
    finally:
        if closes and vm.exception != NULL:
            close_wrapped(vm, wrapper)
    return 0


cdef int forward_disposal(Isolate* vm, Arguments* args, Promise* promise) except -1 nogil:
    # https://tc39.es/ecma262/#sec-%asynciteratorprototype%-%symbol.asyncdispose%
    cdef Value method = get_method(vm, args.this, NAME_return)
    if method == UNDEFINED:
        return resolve_promise(vm, promise, UNDEFINED)
    cdef Promise* closing = to_promise(vm, call0(vm, method, args.this))
    promise_then(vm, closing, <Value>new_anonymous_function(vm, give_undefined, 1, 0), UNDEFINED, <Value>promise)
    return 0


cdef Value give_undefined(Isolate* vm, Arguments* args) except NULL nogil:
    return UNDEFINED


cdef Value call_wrapped(Isolate* vm, Arguments* args) except NULL nogil:
    return run_async_builtin(vm, args, forward_call)


cdef Value dispose(Isolate* vm, Arguments* args) except NULL nogil:
    return run_async_builtin(vm, args, forward_disposal)


cdef void install_async_iterator(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_intrinsic_object(vm, ASYNC_ITERATOR_PROTOTYPE, NULL)
    define_method(vm, prototype, "[asyncIterator]", return_this, 0)
    define_method(vm, prototype, "[asyncDispose]", dispose, 0)

    prototype = define_derived_object(vm, ASYNC_FROM_SYNC_ITERATOR_PROTOTYPE, NULL, KIND_OBJECT, prototype)
    define_method(vm, prototype, "next", call_wrapped, 1).variant = RESUME_NEXT
    define_method(vm, prototype, "return", call_wrapped, 1).variant = RESUME_RETURN
    define_method(vm, prototype, "throw", call_wrapped, 1).variant = RESUME_THROW
