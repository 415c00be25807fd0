"""A reaction is the very Job that will be queued. A pending promise links its reactions newest first.

Promises and functions that no script could observe are never made: the engine's own reactions are job actions, and a
promise of the builtin class that the engine settles is its own capability.
"""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.heap.core_cells_gen cimport Array, Cell, Key, NativeFunction, Object, Shape, Value, Watchpoint
from jsengine.heap.heap cimport allocate
from jsengine.heap.promises_cells_gen cimport Capability, Job, JobQueue, KIND_CAPABILITY, KIND_PROMISE, Promise
from jsengine.heap.value cimport FALSE, HOLE, TRUE, UNDEFINED, from_bool, has_kind, is_cell, is_object
from jsengine.objects.array cimport array_capacity, array_push, new_array, reserve_items, set_item
from jsengine.objects.atoms cimport EMPTY_STRING
from jsengine.objects.function cimport new_native_function
from jsengine.objects.intrinsics_gen cimport (
    PROMISE_CONSTRUCTOR, PROMISE_PROTOTYPE, PROMISE_RESOLVE, PROMISE_SHAPE, PROMISE_SPECIES, PROMISE_THEN,
    PROMISE_UNTOUCHED, PROMISE_WATCHPOINT, ROOT_JOB_QUEUE,
)
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, argument, get_root, intrinsic, set_intrinsic, store
from jsengine.objects.lookup cimport watch_getter, watch_property
from jsengine.objects.names_gen cimport NAME_constructor, NAME_resolve, NAME_then, SYMBOL_species
from jsengine.objects.object cimport is_callable, is_constructor, make_prototype, new_object_with_shape
from jsengine.objects.watchpoint cimport new_watchpoint
from jsengine.runtime.errors cimport catch_exception, throw_type_error
from jsengine.runtime.execution.jobs cimport (
    JOB_ADOPT_THENABLE, JOB_HANDLERS, JOB_THEN, enqueue_counted_job, enqueue_job, job_queue, new_job,
)
from jsengine.runtime.operations.calls cimport call1, construct, try_call
from jsengine.runtime.operations.properties cimport get_property

# The captures of a resolving function. Calling either of a pair takes the promise from both.
cdef enum:
    RESOLVER_PROMISE
    RESOLVER_SIBLING
    RESOLVER_CAPTURES


cdef Promise* new_promise(Isolate* vm) noexcept nogil:
    return <Promise*>new_object_with_shape(vm, <Shape*>intrinsic(vm, PROMISE_SHAPE))


cdef void watch_promise_builtins(Isolate* vm) noexcept nogil:
    cdef Object* constructor = intrinsic(vm, PROMISE_CONSTRUCTOR)
    cdef Object* prototype = intrinsic(vm, PROMISE_PROTOTYPE)
    cdef Watchpoint* watchpoint = new_watchpoint(vm)
    make_prototype(vm, constructor)
    cdef Value species = watch_getter(vm, constructor, SYMBOL_species, watchpoint)
    cdef bint untouched = (
        species == <Value>intrinsic(vm, PROMISE_SPECIES)
        and watch_property(vm, constructor, NAME_resolve, watchpoint) == <Value>intrinsic(vm, PROMISE_RESOLVE)
        and watch_property(vm, prototype, NAME_then, watchpoint) == <Value>intrinsic(vm, PROMISE_THEN)
        and watch_property(vm, prototype, NAME_constructor, watchpoint) == <Value>constructor
    )
    set_intrinsic(vm, PROMISE_WATCHPOINT, watchpoint)
    set_intrinsic(vm, PROMISE_UNTOUCHED, from_bool(untouched))


cdef bint promise_builtins_are_untouched(Isolate* vm) noexcept nogil:
    cdef Value watchpoint = <Value>intrinsic(vm, PROMISE_WATCHPOINT)
    if unlikely(watchpoint == FALSE or not (<Watchpoint*>watchpoint).intact):
        watch_promise_builtins(vm)
    return vm.realm.intrinsics[PROMISE_UNTOUCHED] == TRUE


cdef bint is_plain_promise(Isolate* vm, Value value) noexcept nogil:
    return (
        is_cell(value)
        and (<Object*>value).shape == <Shape*>vm.realm.intrinsics[PROMISE_SHAPE]
        and promise_builtins_are_untouched(vm)
    )


cdef inline void trigger(Isolate* vm, Job* job, Value result, bint rejected) noexcept nogil:
    store(vm, job, &job.argument, result)
    job.rejected = rejected
    enqueue_counted_job(vm, job)


cdef void settle(Isolate* vm, Promise* promise, Value result, PromiseState state) noexcept nogil:
    cdef Job* job = <Job*>promise.result
    cdef Job* oldest = NULL
    cdef Job* following
    store(vm, promise, &promise.result, result)
    promise.state = state
    while job != NULL:
        following = job.next
        store(vm, job, &job.next, oldest)
        oldest = job
        job = following
    while oldest != NULL:
        following = oldest.next
        oldest.next = NULL
        trigger(vm, oldest, result, state == PROMISE_REJECTED)
        oldest = following


cdef void fulfill_promise(Isolate* vm, Promise* promise, Value value) noexcept nogil:
    # https://tc39.es/ecma262/#sec-fulfillpromise
    settle(vm, promise, value, PROMISE_FULFILLED)


cdef void drop_handled(Isolate* vm, Array* rejections) noexcept nogil:
    cdef uint32_t index, kept = 0
    for index in range(rejections.count):
        if not (<Promise*>rejections.items[index]).handled:
            set_item(vm, rejections, kept, rejections.items[index])
            kept += 1
    for index in range(kept, rejections.count):
        rejections.items[index] = HOLE
    rejections.count = rejections.length = kept


cdef int track_rejection(Isolate* vm, Promise* promise) except -1 nogil:
    cdef JobQueue* queue = job_queue(vm)
    if queue.rejections == NULL:
        store(vm, queue, &queue.rejections, new_array(vm))
    cdef Array* rejections = queue.rejections
    if rejections.count == array_capacity(rejections):
        drop_handled(vm, rejections)
        reserve_items(vm, rejections, 2 * <size_t>rejections.count)
    return array_push(vm, rejections, <Value>promise)


cdef Array* take_unhandled_rejections(Isolate* vm) noexcept nogil:
    cdef JobQueue* queue = <JobQueue*>get_root(vm, ROOT_JOB_QUEUE)
    if queue == NULL or queue.rejections == NULL:
        return NULL
    cdef Array* rejections = queue.rejections
    queue.rejections = NULL
    drop_handled(vm, rejections)
    return rejections if rejections.count else NULL


cdef int reject_promise(Isolate* vm, Promise* promise, Value reason) except -1 nogil:
    # https://tc39.es/ecma262/#sec-rejectpromise
    settle(vm, promise, reason, PROMISE_REJECTED)
    return 0 if promise.handled else track_rejection(vm, promise)


cdef int reject_with_exception(Isolate* vm, Promise* promise) except -1 nogil:
    return reject_promise(vm, promise, catch_exception(vm))


cdef Value try_get_then(Isolate* vm, Promise* promise, Object* resolution) noexcept nogil:
    cdef Value then = NULL
    try:
        if resolution == <Object*>promise:
            throw_type_error(vm, "Chaining cycle detected for promise %v", promise)
        then = get_property(vm, resolution, NAME_then)
    finally:
        return then


cdef int resolve_promise(Isolate* vm, Promise* promise, Value resolution) except -1 nogil:
    # https://tc39.es/ecma262/#sec-promise-resolve-functions
    cdef Value then = try_get_then(vm, promise, <Object*>resolution) if is_object(resolution) else UNDEFINED
    if then == NULL:
        return reject_with_exception(vm, promise)
    if is_callable(then):
        enqueue_job(vm, new_job(vm, JOB_ADOPT_THENABLE, promise, resolution, then))
    else:
        settle(vm, promise, resolution, PROMISE_FULFILLED)
    return 0


cdef Value call_resolving_function(Isolate* vm, Arguments* args) except NULL nogil:
    cdef NativeFunction* function = <NativeFunction*>args.callee
    cdef Value promise = function.captures[<int>RESOLVER_PROMISE]
    if promise != UNDEFINED:
        function.captures[<int>RESOLVER_PROMISE] = UNDEFINED
        (<NativeFunction*>function.captures[<int>RESOLVER_SIBLING]).captures[<int>RESOLVER_PROMISE] = UNDEFINED
        settle_capability(vm, promise, argument(args, 0), function.variant == PROMISE_REJECTED)
    return UNDEFINED


cdef inline Capability* allocate_capability(Isolate* vm, void* promise, void* resolve, void* reject) noexcept nogil:
    cdef Capability* capability = <Capability*>allocate(&vm.heap, KIND_CAPABILITY, sizeof(Capability))
    capability.promise = <Value>promise
    capability.resolve = <Value>resolve
    capability.reject = <Value>reject
    return capability


cdef Capability* new_resolving_functions(Isolate* vm, Promise* promise) noexcept nogil:
    # https://tc39.es/ecma262/#sec-createresolvingfunctions
    cdef NativeFunction* resolve = new_anonymous_function(vm, call_resolving_function, 1, RESOLVER_CAPTURES)
    cdef NativeFunction* reject = new_anonymous_function(vm, call_resolving_function, 1, RESOLVER_CAPTURES)
    resolve.captures[<int>RESOLVER_PROMISE] = <Value>promise
    resolve.captures[<int>RESOLVER_SIBLING] = <Value>reject
    reject.captures[<int>RESOLVER_PROMISE] = <Value>promise
    reject.captures[<int>RESOLVER_SIBLING] = <Value>resolve
    reject.variant = PROMISE_REJECTED
    return allocate_capability(vm, promise, resolve, reject)


cdef NativeFunction* new_anonymous_function(Isolate* vm, Entry entry, int length, int captures) noexcept nogil:
    return new_native_function(vm, entry, <Key>EMPTY_STRING, length, captures)


cdef int run_resolver(Isolate* vm, Promise* promise, Value resolver, Value this) except -1 nogil:
    cdef Capability* functions = new_resolving_functions(vm, promise)
    if try_call(vm, resolver, this, &functions.resolve, 2) == NULL:
        settle_capability(vm, <Value>functions, catch_exception(vm), True)
    return 0


cdef int adopt_thenable(Isolate* vm, Job* job) except -1 nogil:
    # https://tc39.es/ecma262/#sec-newpromiseresolvethenablejob
    if is_plain_promise(vm, job.first) and job.second == vm.realm.intrinsics[PROMISE_THEN]:
        promise_then(vm, <Promise*>job.first, UNDEFINED, UNDEFINED, job.target)
        return 0
    return run_resolver(vm, <Promise*>job.target, job.second, job.first)


cdef Value capture_capability(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Capability* capability = <Capability*>(<NativeFunction*>args.callee).captures[0]
    if capability.resolve != UNDEFINED or capability.reject != UNDEFINED:
        throw_type_error(vm, "Promise executor has already been invoked with non-undefined arguments")
    store(vm, capability, &capability.resolve, argument(args, 0))
    store(vm, capability, &capability.reject, argument(args, 1))
    return UNDEFINED


cdef Value new_capability(Isolate* vm, Value constructor) except NULL nogil:
    # https://tc39.es/ecma262/#sec-newpromisecapability
    if constructor == <Value>intrinsic(vm, PROMISE_CONSTRUCTOR):
        return <Value>new_promise(vm)
    if not is_constructor(constructor):
        throw_type_error(vm, "%v is not a constructor", constructor)
    cdef Capability* capability = allocate_capability(vm, UNDEFINED, UNDEFINED, UNDEFINED)
    cdef Value executor = <Value>new_anonymous_function(vm, capture_capability, 2, 1)
    (<NativeFunction*>executor).captures[0] = <Value>capability
    cdef Object* promise = construct(vm, constructor, constructor, &executor, 1)
    if not is_callable(capability.resolve) or not is_callable(capability.reject):
        throw_type_error(vm, "Promise resolve or reject function is not callable")
    store(vm, capability, &capability.promise, promise)
    return <Value>capability


cdef Capability* new_capability_with_functions(Isolate* vm, Value constructor) except NULL nogil:
    cdef Value capability = new_capability(vm, constructor)
    if (<Cell*>capability).kind == KIND_PROMISE:
        return new_resolving_functions(vm, <Promise*>capability)
    return <Capability*>capability


cdef Value capability_promise(Value capability) noexcept nogil:
    return capability if (<Cell*>capability).kind == KIND_PROMISE else (<Capability*>capability).promise


cdef int settle_capability(Isolate* vm, Value capability, Value value, bint rejected) except -1 nogil:
    if (<Cell*>capability).kind != KIND_PROMISE:
        call1(vm, (<Capability*>capability).reject if rejected else (<Capability*>capability).resolve, UNDEFINED, value)
        return 0
    if rejected:
        return reject_promise(vm, <Promise*>capability, value)
    return resolve_promise(vm, <Promise*>capability, value)


cdef Value to_promise_of(Isolate* vm, Value constructor, Value value) except NULL nogil:
    # https://tc39.es/ecma262/#sec-promise-resolve
    if has_kind(value, KIND_PROMISE) and get_property(vm, <Object*>value, NAME_constructor) == constructor:
        return value
    cdef Value capability = new_capability(vm, constructor)
    settle_capability(vm, capability, value, False)
    return capability_promise(capability)


cdef Promise* to_promise(Isolate* vm, Value value) except NULL nogil:
    if is_plain_promise(vm, value):
        return <Promise*>value
    return <Promise*>to_promise_of(vm, <Value>intrinsic(vm, PROMISE_CONSTRUCTOR), value)


cdef void add_reaction(Isolate* vm, Promise* promise, Job* job) noexcept nogil:
    promise.handled = True
    job.scope.state.outstanding += 1
    if promise.state == PROMISE_PENDING:
        store(vm, job, &job.next, promise.result)
        store(vm, promise, &promise.result, job)
    else:
        trigger(vm, job, promise.result, promise.state == PROMISE_REJECTED)


cdef int await_with_job(Isolate* vm, Value value, Job* job) except -1 nogil:
    # https://tc39.es/ecma262/#await
    if is_object(value):
        add_reaction(vm, to_promise(vm, value), job)
    else:
        job.scope.state.outstanding += 1
        trigger(vm, job, value, False)
    return 0


cdef void promise_then(
    Isolate* vm, Promise* promise, Value on_fulfilled, Value on_rejected, Value capability
) noexcept nogil:
    # https://tc39.es/ecma262/#sec-performpromisethen
    add_reaction(vm, promise, new_job(vm, JOB_THEN, capability, on_fulfilled, on_rejected))


cdef Value run_async_builtin(Isolate* vm, Arguments* args, AsyncBuiltin start) except NULL nogil:
    cdef Promise* promise = new_promise(vm)
    try:
        start(vm, args, promise)
    finally:
        if vm.exception != NULL:
            reject_with_exception(vm, promise)
        return <Value>promise


cdef int run_reaction(Isolate* vm, Job* job) except -1 nogil:
    # https://tc39.es/ecma262/#sec-newpromisereactionjob
    cdef Value handler = job.second if job.rejected else job.first
    cdef Value result = job.argument
    if not is_callable(handler):
        return 0 if job.target == NULL else settle_capability(vm, job.target, result, job.rejected)
    result = try_call(vm, handler, UNDEFINED, &result, 1)
    if job.target == NULL:
        return -1 if result == NULL else 0
    if result == NULL:
        return settle_capability(vm, job.target, catch_exception(vm), True)
    return settle_capability(vm, job.target, result, False)


JOB_HANDLERS[<int>JOB_THEN] = run_reaction
JOB_HANDLERS[<int>JOB_ADOPT_THENABLE] = adopt_thenable
