"""https://tc39.es/ecma262/#sec-promise-objects

Functions that come in pairs, one for each outcome, have that PromiseState as their variant.
"""

from jsengine.builtins.control.promise_combinators cimport define_promise_combinators
from jsengine.builtins.define cimport (
    define_accessor, define_constructor, define_intrinsic_object, define_method, require_this, return_this, variant_of,
)
from jsengine.heap.core_cells_gen cimport KIND_ASYNC_CALL, NativeFunction, Object, Value
from jsengine.heap.promises_cells_gen cimport Capability, KIND_PROMISE, Promise
from jsengine.heap.value cimport FALSE, UNDEFINED, is_object
from jsengine.objects.intrinsics_gen cimport (
    ASYNC_CALL_SHAPE, PROMISE_CONSTRUCTOR, PROMISE_PROTOTYPE, PROMISE_RESOLVE, PROMISE_SHAPE, PROMISE_SPECIES,
    PROMISE_THEN, PROMISE_UNTOUCHED, PROMISE_WATCHPOINT,
)
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic, set_intrinsic
from jsengine.objects.names_gen cimport NAME_promise, NAME_reject, NAME_resolve, NAME_then
from jsengine.objects.object cimport add_property, is_callable, new_object_with_shape, new_plain_object
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.objects.shape cimport root_shape
from jsengine.runtime.errors cimport catch_exception, throw_type_error, throw_value
from jsengine.runtime.execution.promise cimport (
    PROMISE_FULFILLED, PROMISE_REJECTED, PromiseState, capability_promise, is_plain_promise, new_anonymous_function,
    new_capability, new_capability_with_functions, new_promise, promise_then, run_resolver, settle_capability,
    to_promise_of,
)
from jsengine.runtime.operations.calls cimport call0, create_from_constructor, invoke_method, try_call
from jsengine.runtime.operations.properties cimport species_constructor

cdef enum:
    FINALLY_CALLBACK
    FINALLY_CONSTRUCTOR
    FINALLY_CAPTURES


cdef Value construct_promise(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-promise-executor
    cdef Promise* promise
    if args.new_target == UNDEFINED:
        throw_type_error(vm, "Promise constructor cannot be invoked without 'new'")
    if not is_callable(argument(args, 0)):
        throw_type_error(vm, "Promise resolver %v is not a function", argument(args, 0))
    if args.new_target == <Value>args.callee:
        promise = new_promise(vm)
    else:
        promise = <Promise*>create_from_constructor(vm, args.new_target, KIND_PROMISE, PROMISE_PROTOTYPE)
    run_resolver(vm, promise, argument(args, 0), UNDEFINED)
    return <Value>promise


cdef Value this_object(Isolate* vm, Arguments* args, const char* method) except NULL nogil:
    if not is_object(args.this):
        throw_type_error(vm, "Promise.%s called on non-object", method)
    return args.this


cdef Value reject(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-promise.reject
    cdef Value capability = new_capability(vm, args.this)
    settle_capability(vm, capability, argument(args, 0), True)
    return capability_promise(capability)


cdef Value resolve(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-promise.resolve
    return to_promise_of(vm, this_object(vm, args, "resolve"), argument(args, 0))


cdef Value try_callback(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-promise.try
    cdef Value capability = new_capability(vm, this_object(vm, args, "try"))
    cdef Value result = try_call(vm, argument(args, 0), UNDEFINED, args.values + 1, args.count - (args.count > 0))
    if result == NULL:
        settle_capability(vm, capability, catch_exception(vm), True)
    else:
        settle_capability(vm, capability, result, False)
    return capability_promise(capability)


cdef Value with_resolvers(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-promise.withResolvers
    cdef Capability* capability = new_capability_with_functions(vm, args.this)
    cdef Object* result = new_plain_object(vm)
    add_property(vm, result, NAME_promise, capability.promise, DEFAULT_ATTRIBUTES)
    add_property(vm, result, NAME_resolve, capability.resolve, DEFAULT_ATTRIBUTES)
    add_property(vm, result, NAME_reject, capability.reject, DEFAULT_ATTRIBUTES)
    return <Value>result


cdef Value then(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-promise.prototype.then
    cdef Value capability
    cdef Object* promise = <Object*>args.this
    if is_plain_promise(vm, args.this):
        capability = <Value>new_object_with_shape(vm, promise.shape)
    else:
        require_this(vm, args, KIND_PROMISE)
        capability = new_capability(vm, species_constructor(vm, promise, intrinsic(vm, PROMISE_CONSTRUCTOR)))
    promise_then(vm, <Promise*>promise, argument(args, 0), argument(args, 1), capability)
    return capability_promise(capability)


cdef Value catch_rejection(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-promise.prototype.catch
    cdef Value[2] handlers = [UNDEFINED, argument(args, 0)]
    return invoke_method(vm, args.this, NAME_then, handlers, 2)


cdef Value repeat_outcome(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Value outcome = (<NativeFunction*>args.callee).captures[0]
    return throw_value(vm, outcome) if variant_of(args) == PROMISE_REJECTED else outcome


cdef Value run_finally(Isolate* vm, Arguments* args) except NULL nogil:
    cdef NativeFunction* function = <NativeFunction*>args.callee
    cdef Value result = call0(vm, function.captures[<int>FINALLY_CALLBACK], UNDEFINED)
    cdef Value promise = to_promise_of(vm, function.captures[<int>FINALLY_CONSTRUCTOR], result)
    cdef NativeFunction* repeat = new_anonymous_function(vm, repeat_outcome, 0, 1)
    repeat.captures[0] = argument(args, 0)
    repeat.variant = function.variant
    return invoke_method(vm, promise, NAME_then, <Value*>&repeat, 1)


cdef Value finally_handler(Isolate* vm, Value callback, Value constructor, PromiseState outcome) noexcept nogil:
    if not is_callable(callback):
        return callback
    cdef NativeFunction* handler = new_anonymous_function(vm, run_finally, 1, FINALLY_CAPTURES)
    handler.captures[<int>FINALLY_CALLBACK] = callback
    handler.captures[<int>FINALLY_CONSTRUCTOR] = constructor
    handler.variant = outcome
    return <Value>handler


cdef Value on_finally(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-promise.prototype.finally
    cdef Value promise = this_object(vm, args, "prototype.finally")
    cdef Value constructor = species_constructor(vm, <Object*>promise, intrinsic(vm, PROMISE_CONSTRUCTOR))
    cdef Value[2] handlers
    handlers[0] = finally_handler(vm, argument(args, 0), constructor, PROMISE_FULFILLED)
    handlers[1] = finally_handler(vm, argument(args, 0), constructor, PROMISE_REJECTED)
    return invoke_method(vm, promise, NAME_then, handlers, 2)


cdef void install_promise_constructor(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_intrinsic_object(vm, PROMISE_PROTOTYPE, "Promise")
    cdef Object* constructor = define_constructor(vm, PROMISE_CONSTRUCTOR, "Promise", construct_promise, 1, prototype)
    set_intrinsic(vm, PROMISE_SHAPE, root_shape(vm, prototype, KIND_PROMISE, 0))
    set_intrinsic(vm, ASYNC_CALL_SHAPE, root_shape(vm, NULL, KIND_ASYNC_CALL, 0))
    set_intrinsic(vm, PROMISE_WATCHPOINT, FALSE)
    set_intrinsic(vm, PROMISE_UNTOUCHED, FALSE)
    define_promise_combinators(vm, constructor)
    define_method(vm, constructor, "reject", reject, 1)
    set_intrinsic(vm, PROMISE_RESOLVE, define_method(vm, constructor, "resolve", resolve, 1))
    define_method(vm, constructor, "try", try_callback, 1)
    define_method(vm, constructor, "withResolvers", with_resolvers, 0)
    set_intrinsic(vm, PROMISE_SPECIES, define_accessor(vm, constructor, "[species]", return_this, NULL))
    set_intrinsic(vm, PROMISE_THEN, define_method(vm, prototype, "then", then, 2))
    define_method(vm, prototype, "catch", catch_rejection, 1)
    define_method(vm, prototype, "finally", on_finally, 1)
