"""An async function's coroutine is seen by no script. Each `await` subscribes one job that resumes it."""

from jsengine.bytecode.format cimport FUNCTION_ASYNC
from jsengine.bytecode.resumption cimport RESUME_NEXT, RESUME_THROW, SUSPEND_AWAIT
from jsengine.heap.core_cells_gen cimport (
    Cell, Coroutine, Function, KIND_ASYNC_CALL, KIND_ASYNC_GENERATOR, KIND_GENERATOR, Object, Shape, Value,
)
from jsengine.heap.iterators_cells_gen cimport AsyncRequest
from jsengine.heap.promises_cells_gen cimport Combination, Job, JobQueue, KIND_PROMISE, Promise
from jsengine.heap.value cimport UNDEFINED, has_kind, is_object
from jsengine.objects.hooks cimport hooks
from jsengine.objects.intrinsics_gen cimport (
    ASYNC_CALL_SHAPE, ASYNC_GENERATOR_PROTOTYPE, GENERATOR_PROTOTYPE, ROOT_JOB_QUEUE,
)
from jsengine.objects.isolate cimport Isolate, get_root, intrinsic
from jsengine.objects.names_gen cimport NAME_prototype
from jsengine.objects.object cimport new_object, new_object_with_shape
from jsengine.runtime.execution.jobs cimport (
    JOB_COMBINE, JOB_HANDLERS, JOB_RESUME_ASYNC_CALL, JOB_RESUME_ASYNC_GENERATOR, JOB_THEN, JobAction, new_job,
)
from jsengine.runtime.execution.promise cimport (
    PROMISE_PENDING, await_with_job, new_promise, reject_promise, reject_with_exception, resolve_promise,
)
from jsengine.runtime.operations.properties cimport get_property


cdef Value helper_create_generator(Isolate* vm, Value function) except NULL nogil:
    cdef bint is_async = (<Function*>function).code.flags & FUNCTION_ASYNC
    cdef Value prototype = get_property(vm, <Object*>function, NAME_prototype)
    if not is_object(prototype):
        prototype = <Value>intrinsic(vm, ASYNC_GENERATOR_PROTOTYPE if is_async else GENERATOR_PROTOTYPE)
    return <Value>new_object(vm, KIND_ASYNC_GENERATOR if is_async else KIND_GENERATOR, <Object*>prototype)


cdef Value helper_start_async(Isolate* vm, Value function) except NULL nogil:
    cdef Promise* promise = new_promise(vm)
    cdef Coroutine* coroutine = <Coroutine*>new_object_with_shape(vm, <Shape*>intrinsic(vm, ASYNC_CALL_SHAPE))
    coroutine.promise = <Value>promise
    return <Value>coroutine


cdef Value helper_await_value(Isolate* vm, Value coroutine, Value value) except NULL nogil:
    cdef bint is_call = (<Cell*>coroutine).kind == KIND_ASYNC_CALL
    cdef JobAction action = JOB_RESUME_ASYNC_CALL if is_call else JOB_RESUME_ASYNC_GENERATOR
    await_with_job(vm, value, new_job(vm, action, coroutine, NULL, NULL))
    return (<Coroutine*>coroutine).promise if is_call else UNDEFINED


cdef Value helper_resolve_async(Isolate* vm, Value coroutine, Value value) except NULL nogil:
    cdef Value promise = (<Coroutine*>coroutine).promise
    resolve_promise(vm, <Promise*>promise, value)
    return promise


cdef Value helper_reject_async(Isolate* vm, Value coroutine, Value error) except NULL nogil:
    cdef Value promise = (<Coroutine*>coroutine).promise
    reject_promise(vm, <Promise*>promise, error)
    return promise


cdef Value try_resume(Isolate* vm, Coroutine* coroutine, int mode, Value value) noexcept nogil:
    cdef Value result = NULL
    try:
        result = hooks.resume(vm, coroutine, mode, value)
    finally:
        return result


cdef int resume_async_call(Isolate* vm, Job* job) except -1 nogil:
    cdef Coroutine* coroutine = <Coroutine*>job.target
    # The body catches all it throws, so this fails only if there was no room to start it.
    if try_resume(vm, coroutine, RESUME_THROW if job.rejected else RESUME_NEXT, job.argument) == NULL:
        reject_with_exception(vm, <Promise*>coroutine.promise)
    return 0


JOB_HANDLERS[<int>JOB_RESUME_ASYNC_CALL] = resume_async_call

cdef enum:
    # Making an error must not cost as much as a chain of `then` is long.
    MOST_AWAITER_STEPS = 200


cdef AwaiterWalk start_awaiter_walk(Isolate* vm) noexcept nogil:
    cdef JobQueue* queue = <JobQueue*>get_root(vm, ROOT_JOB_QUEUE)
    cdef AwaiterWalk walk = AwaiterWalk(NULL, MOST_AWAITER_STEPS)
    if queue != NULL:
        walk.job = queue.running
    return walk


cdef Value outcome_of(Job* job) noexcept nogil:
    """The promise that the job works towards settling, or NULL."""
    if job.action == JOB_RESUME_ASYNC_CALL:
        return (<Coroutine*>job.target).promise
    if job.action == JOB_RESUME_ASYNC_GENERATOR and (<Coroutine*>job.target).queue != NULL:
        return <Value>(<AsyncRequest*>(<Coroutine*>job.target).queue).next.promise
    if job.action == JOB_COMBINE:
        return (<Combination*>job.target).capability.promise
    return job.target if job.action == JOB_THEN else NULL


cdef Job* only_reaction(Value promise) noexcept nogil:
    if promise == NULL or not has_kind(promise, KIND_PROMISE) or (<Promise*>promise).state != PROMISE_PENDING:
        return NULL
    cdef Job* reaction = <Job*>(<Promise*>promise).result
    return reaction if reaction != NULL and reaction.next == NULL else NULL


cdef Coroutine* next_awaiter(AwaiterWalk* walk) noexcept nogil:
    while walk.job != NULL and walk.steps_left:
        walk.steps_left -= 1
        walk.job = only_reaction(outcome_of(walk.job))
        if walk.job != NULL and walk.job.action in (JOB_RESUME_ASYNC_CALL, JOB_RESUME_ASYNC_GENERATOR):
            return <Coroutine*>walk.job.target if (<Coroutine*>walk.job.target).reason == SUSPEND_AWAIT else NULL
    return NULL
