"""https://tc39.es/ecma262/#sec-asyncgenerator-objects

The requests form a ring, of which `queue` is the newest; it is NULL when there are none. The three methods have their
resume mode as their variant.
"""

from jsengine.builtins.control.async_function cimport define_function_class
from jsengine.builtins.define cimport define_derived_object, define_method, require_this, variant_of
from jsengine.bytecode.format cimport FUNCTION_ASYNC, FUNCTION_GENERATOR
from jsengine.bytecode.resumption cimport RESUME_NEXT, RESUME_RETURN, RESUME_THROW, SUSPEND_AWAIT, SUSPEND_NONE
from jsengine.heap.core_cells_gen cimport Coroutine, KIND_ASYNC_GENERATOR, KIND_OBJECT, Object, Value
from jsengine.heap.heap cimport allocate
from jsengine.heap.iterators_cells_gen cimport AsyncRequest, KIND_ASYNC_REQUEST
from jsengine.heap.promises_cells_gen cimport Job, Promise
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.intrinsics_gen cimport (
    ASYNC_GENERATOR_FUNCTION_CONSTRUCTOR, ASYNC_GENERATOR_FUNCTION_PROTOTYPE, ASYNC_GENERATOR_PROTOTYPE,
    ASYNC_ITERATOR_PROTOTYPE,
)
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic, poll_isolate, store
from jsengine.runtime.errors cimport catch_exception
from jsengine.runtime.execution.coroutine cimport (
    COROUTINE_DONE, COROUTINE_DRAINING, COROUTINE_NEW, COROUTINE_RUNNING, COROUTINE_YIELDED, try_resume,
)
from jsengine.runtime.execution.jobs cimport (
    JOB_HANDLERS, JOB_RESUME_ASYNC_GENERATOR, JOB_RETURN_ASYNC_GENERATOR, new_job, try_job,
)
from jsengine.runtime.execution.promise cimport await_with_job, reject_promise, resolve_promise, run_async_builtin
from jsengine.runtime.operations.iteration cimport iterator_result


cdef inline AsyncRequest* oldest_request(Coroutine* generator) noexcept nogil:
    return (<AsyncRequest*>generator.queue).next


cdef void add_request(Isolate* vm, Coroutine* generator, int mode, Value value, Promise* promise) noexcept nogil:
    cdef AsyncRequest* newest = <AsyncRequest*>generator.queue
    cdef AsyncRequest* request = <AsyncRequest*>allocate(&vm.heap, KIND_ASYNC_REQUEST, sizeof(AsyncRequest))
    request.mode = mode
    request.value = value
    request.promise = promise
    request.next = request if newest == NULL else newest.next
    if newest != NULL:
        store(vm, newest, &newest.next, request)
    store(vm, generator, &generator.queue, request)


cdef int answer_request(Isolate* vm, Coroutine* generator, Value value, bint rejected) except -1 nogil:
    # https://tc39.es/ecma262/#sec-asyncgeneratorcompletestep
    cdef AsyncRequest* newest = <AsyncRequest*>generator.queue
    cdef AsyncRequest* request = newest.next
    if request == newest:
        generator.queue = NULL
    else:
        store(vm, newest, &newest.next, request.next)
    request.next = NULL
    if rejected:
        return reject_promise(vm, request.promise, value)
    return resolve_promise(vm, request.promise, iterator_result(vm, value, generator.state == COROUTINE_DRAINING))


cdef int await_return(Isolate* vm, Job* job) except -1 nogil:
    return await_with_job(vm, oldest_request(<Coroutine*>job.target).value, job)


cdef int drain_requests(Isolate* vm, Coroutine* generator) except -1 nogil:
    # https://tc39.es/ecma262/#sec-asyncgeneratordrainqueue
    cdef AsyncRequest* request
    generator.state = COROUTINE_DRAINING
    generator.registers = NULL
    while generator.queue != NULL:
        poll_isolate(vm, 1)
        request = oldest_request(generator)
        if request.mode == RESUME_NEXT:
            answer_request(vm, generator, UNDEFINED, False)
        elif request.mode == RESUME_THROW:
            answer_request(vm, generator, request.value, True)
        elif try_job(vm, await_return, new_job(vm, JOB_RETURN_ASYNC_GENERATOR, generator, NULL, NULL)):
            return 0
        else:
            answer_request(vm, generator, catch_exception(vm), True)
    generator.state = COROUTINE_DONE
    return 0


cdef int finish_with(Isolate* vm, Coroutine* generator, Value value, bint rejected) except -1 nogil:
    generator.state = COROUTINE_DRAINING
    answer_request(vm, generator, value, rejected)
    return drain_requests(vm, generator)


cdef int run(Isolate* vm, Coroutine* generator, int mode, Value value) except -1 nogil:
    """Until it awaits, finishes, or yields with no request waiting."""
    generator.state = COROUTINE_RUNNING
    while True:
        value = try_resume(vm, generator, mode, value)
        if value == NULL:
            return finish_with(vm, generator, catch_exception(vm), True)
        if generator.reason == SUSPEND_NONE:
            return finish_with(vm, generator, value, False)
        if generator.reason == SUSPEND_AWAIT:
            return 0
        answer_request(vm, generator, value, False)
        if generator.queue == NULL:
            generator.state = COROUTINE_YIELDED
            return 0
        mode = oldest_request(generator).mode
        value = oldest_request(generator).value


cdef int resume_after_await(Isolate* vm, Job* job) except -1 nogil:
    return run(vm, <Coroutine*>job.target, RESUME_THROW if job.rejected else RESUME_NEXT, job.argument)


cdef int finish_return(Isolate* vm, Job* job) except -1 nogil:
    return finish_with(vm, <Coroutine*>job.target, job.argument, job.rejected)


JOB_HANDLERS[<int>JOB_RESUME_ASYNC_GENERATOR] = resume_after_await
JOB_HANDLERS[<int>JOB_RETURN_ASYNC_GENERATOR] = finish_return


cdef int start_request(Isolate* vm, Arguments* args, Promise* promise) except -1 nogil:
    cdef Coroutine* generator = <Coroutine*>require_this(vm, args, KIND_ASYNC_GENERATOR)
    cdef int mode = variant_of(args)
    add_request(vm, generator, mode, argument(args, 0), promise)
    if generator.state == COROUTINE_DONE or (generator.state == COROUTINE_NEW and mode != RESUME_NEXT):
        drain_requests(vm, generator)
    elif generator.state in (COROUTINE_NEW, COROUTINE_YIELDED):
        run(vm, generator, mode, argument(args, 0))
    return 0


cdef Value make_request(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-asyncgenerator-prototype-next, and return and throw
    return run_async_builtin(vm, args, start_request)


cdef void install_async_generator(Isolate* vm) noexcept nogil:
    cdef Object* parent = intrinsic(vm, ASYNC_ITERATOR_PROTOTYPE)
    cdef Object* prototype = define_derived_object(vm, ASYNC_GENERATOR_PROTOTYPE, "AsyncGenerator", KIND_OBJECT, parent)
    define_function_class(
        vm,
        ASYNC_GENERATOR_FUNCTION_CONSTRUCTOR,
        ASYNC_GENERATOR_FUNCTION_PROTOTYPE,
        "AsyncGeneratorFunction",
        FUNCTION_ASYNC | FUNCTION_GENERATOR,
        prototype,
    )
    define_method(vm, prototype, "next", make_request, 1).variant = RESUME_NEXT
    define_method(vm, prototype, "return", make_request, 1).variant = RESUME_RETURN
    define_method(vm, prototype, "throw", make_request, 1).variant = RESUME_THROW
