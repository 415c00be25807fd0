"""An async function's coroutine is seen by no script. Each `await` subscribes one job that resumes it."""

from jsengine.bytecode.format cimport FUNCTION_ASYNC
from jsengine.bytecode.resumption cimport RESUME_NEXT, RESUME_THROW
from jsengine.heap.core_cells_gen cimport (
    Cell, Coroutine, Function, KIND_ASYNC_CALL, KIND_ASYNC_GENERATOR, KIND_GENERATOR, Object, Shape, Value,
)
from jsengine.heap.promises_cells_gen cimport Job, Promise
from jsengine.heap.value cimport UNDEFINED, is_object
from jsengine.objects.hooks cimport hooks
from jsengine.objects.intrinsics_gen cimport ASYNC_CALL_SHAPE, ASYNC_GENERATOR_PROTOTYPE, GENERATOR_PROTOTYPE
from jsengine.objects.isolate cimport Isolate, intrinsic
from jsengine.objects.names_gen cimport NAME_prototype
from jsengine.objects.object cimport new_object, new_object_with_shape
from jsengine.runtime.jobs cimport JOB_HANDLERS, JOB_RESUME_ASYNC_CALL, JOB_RESUME_ASYNC_GENERATOR, JobAction, new_job
from jsengine.runtime.promise cimport (
    await_with_job, new_promise, reject_promise, reject_with_exception, resolve_promise,
)
from jsengine.runtime.properties cimport get_property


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
