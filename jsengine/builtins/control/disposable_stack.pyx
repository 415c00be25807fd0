"""https://tc39.es/ecma262/#sec-disposablestack-objects

The two classes share their code: each function has the kind of its objects as its variant.
"""

from jsengine.builtins.define cimport (
    define_accessor, define_constructor, define_intrinsic_object, define_method, define_value, require_new,
    require_this, variant_of,
)
from jsengine.heap.core_cells_gen cimport Array, NativeFunction, Object, Value
from jsengine.heap.iterators_cells_gen cimport DisposeStack, KIND_ASYNC_DISPOSABLE_STACK, KIND_DISPOSABLE_STACK
from jsengine.heap.promises_cells_gen cimport Job, Promise
from jsengine.heap.value cimport HOLE, UNDEFINED, from_bool
from jsengine.objects.intrinsics_gen cimport (
    ASYNC_DISPOSABLE_STACK_CONSTRUCTOR, ASYNC_DISPOSABLE_STACK_PROTOTYPE, DISPOSABLE_STACK_CONSTRUCTOR,
    DISPOSABLE_STACK_PROTOTYPE,
)
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic, store
from jsengine.objects.property_table cimport HIDDEN_ATTRIBUTES
from jsengine.runtime.errors cimport catch_exception, throw_reference_error
from jsengine.runtime.execution.jobs cimport JOB_CONTINUE_DISPOSAL, JOB_HANDLERS, new_job, try_job
from jsengine.runtime.execution.promise cimport (
    await_with_job, reject_with_exception, resolve_promise, run_async_builtin,
)
from jsengine.runtime.operations.calls cimport prototype_from_constructor, require_callable
from jsengine.runtime.operations.disposal cimport (
    DISPOSAL_AWAITS, DISPOSAL_PASSES_VALUE, helper_add_disposable, helper_dispose_resources,
    helper_record_dispose_error, new_dispose_stack, push_resource,
)


cdef inline bint is_async_class(Arguments* args) noexcept nogil:
    return variant_of(args) == KIND_ASYNC_DISPOSABLE_STACK


cdef inline int prototype_number(Arguments* args) noexcept nogil:
    return ASYNC_DISPOSABLE_STACK_PROTOTYPE if is_async_class(args) else DISPOSABLE_STACK_PROTOTYPE


cdef Value construct_stack(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-disposablestack
    require_new(vm, args)
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, prototype_number(args))
    return <Value>new_dispose_stack(vm, variant_of(args), prototype)


cdef DisposeStack* this_open_stack(Isolate* vm, Arguments* args) except NULL nogil:
    cdef DisposeStack* stack = <DisposeStack*>require_this(vm, args, variant_of(args))
    if stack.disposed:
        throw_reference_error(vm, "Cannot call %k on a stack that is disposed", (<NativeFunction*>args.callee).name)
    return stack


cdef Value adopt(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-disposablestack.prototype.adopt
    cdef DisposeStack* stack = this_open_stack(vm, args)
    cdef int flags = DISPOSAL_PASSES_VALUE | (DISPOSAL_AWAITS if is_async_class(args) else 0)
    push_resource(vm, stack, argument(args, 0), require_callable(vm, argument(args, 1)), flags)
    return argument(args, 0)


cdef Value defer(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-disposablestack.prototype.defer
    cdef DisposeStack* stack = this_open_stack(vm, args)
    cdef int flags = DISPOSAL_AWAITS if is_async_class(args) else 0
    push_resource(vm, stack, UNDEFINED, require_callable(vm, argument(args, 0)), flags)
    return UNDEFINED


cdef Value dispose(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-disposablestack.prototype.dispose
    cdef DisposeStack* stack = <DisposeStack*>require_this(vm, args, KIND_DISPOSABLE_STACK)
    if not stack.disposed:
        stack.disposed = True
        helper_dispose_resources(vm, <Value>stack)
    return UNDEFINED


# The job that goes on with an async disposal has the stack as its target, then the promise, then what to await.

cdef int await_disposal(Isolate* vm, Job* job) except -1 nogil:
    return await_with_job(vm, job.second, job)


cdef int dispose_until_await(Isolate* vm, Value stack, Promise* promise) except -1 nogil:
    cdef Value pending
    while True:
        pending = helper_dispose_resources(vm, stack)
        if pending == HOLE:
            return resolve_promise(vm, promise, UNDEFINED)
        if try_job(vm, await_disposal, new_job(vm, JOB_CONTINUE_DISPOSAL, stack, promise, pending)):
            return 0
        helper_record_dispose_error(vm, stack, catch_exception(vm))


cdef int resume_disposal(Isolate* vm, Job* job) except -1 nogil:
    if job.rejected:
        helper_record_dispose_error(vm, job.target, job.argument)
    return dispose_until_await(vm, job.target, <Promise*>job.first)


cdef int continue_disposal(Isolate* vm, Job* job) except -1 nogil:
    return 0 if try_job(vm, resume_disposal, job) else reject_with_exception(vm, <Promise*>job.first)


JOB_HANDLERS[<int>JOB_CONTINUE_DISPOSAL] = continue_disposal


cdef int start_disposal(Isolate* vm, Arguments* args, Promise* promise) except -1 nogil:
    cdef DisposeStack* stack = <DisposeStack*>require_this(vm, args, KIND_ASYNC_DISPOSABLE_STACK)
    if stack.disposed:
        return resolve_promise(vm, promise, UNDEFINED)
    stack.disposed = True
    return dispose_until_await(vm, <Value>stack, promise)


cdef Value dispose_async(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-asyncdisposablestack.prototype.disposeAsync
    return run_async_builtin(vm, args, start_disposal)


cdef Value get_disposed(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-disposablestack.prototype.disposed
    return from_bool((<DisposeStack*>require_this(vm, args, variant_of(args))).disposed)


cdef Value move(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-disposablestack.prototype.move
    cdef DisposeStack* stack = this_open_stack(vm, args)
    cdef DisposeStack* heir = new_dispose_stack(vm, stack.kind, intrinsic(vm, prototype_number(args)))
    cdef Array* empty = heir.resources
    store(vm, heir, &heir.resources, stack.resources)
    store(vm, stack, &stack.resources, empty)
    stack.disposed = True
    return <Value>heir


cdef Value use(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-disposablestack.prototype.use
    cdef DisposeStack* stack = this_open_stack(vm, args)
    return helper_add_disposable(vm, <Value>stack, argument(args, 0), from_bool(is_async_class(args)))


cdef void define_stack_class(Isolate* vm, int number, const char* name, int kind, Object* prototype) noexcept nogil:
    (<NativeFunction*>define_constructor(vm, number, name, construct_stack, 0, prototype)).variant = kind
    define_method(vm, prototype, "adopt", adopt, 2).variant = kind
    define_method(vm, prototype, "defer", defer, 1).variant = kind
    define_accessor(vm, prototype, "disposed", get_disposed, NULL).variant = kind
    define_method(vm, prototype, "move", move, 0).variant = kind
    define_method(vm, prototype, "use", use, 1).variant = kind


cdef void install_disposable_stack(Isolate* vm) noexcept nogil:
    cdef const char* name = "DisposableStack"
    cdef Object* prototype = define_intrinsic_object(vm, DISPOSABLE_STACK_PROTOTYPE, name)
    define_stack_class(vm, DISPOSABLE_STACK_CONSTRUCTOR, name, KIND_DISPOSABLE_STACK, prototype)
    cdef NativeFunction* method = define_method(vm, prototype, "dispose", dispose, 0)
    define_value(vm, prototype, "[dispose]", method, HIDDEN_ATTRIBUTES)

    name = "AsyncDisposableStack"
    prototype = define_intrinsic_object(vm, ASYNC_DISPOSABLE_STACK_PROTOTYPE, name)
    define_stack_class(vm, ASYNC_DISPOSABLE_STACK_CONSTRUCTOR, name, KIND_ASYNC_DISPOSABLE_STACK, prototype)
    method = define_method(vm, prototype, "disposeAsync", dispose_async, 0)
    define_value(vm, prototype, "[asyncDispose]", method, HIDDEN_ATTRIBUTES)
