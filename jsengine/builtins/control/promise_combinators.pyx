"""https://tc39.es/ecma262/#sec-promise.all and its three relatives, which differ only in the outcomes they collect.

An outcome that is not collected settles the result at once. `values` has a hole for each input still awaited, which is
also how an element function knows that it has not been called.
"""

from jsengine.builtins.define cimport define_method, variant_of
from jsengine.heap.core_cells_gen cimport Array, ErrorObject, NativeFunction, Object, String, Value
from jsengine.heap.heap cimport allocate
from jsengine.heap.promises_cells_gen cimport Capability, Combination, Job, KIND_COMBINATION, Promise
from jsengine.heap.value cimport HOLE, UNDEFINED, as_int, from_int, is_object
from jsengine.objects.array cimport array_push, new_array, set_item
from jsengine.objects.intrinsics_gen cimport AGGREGATE_ERROR_PROTOTYPE, PROMISE_CONSTRUCTOR, PROMISE_RESOLVE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic
from jsengine.objects.names_gen cimport (
    NAME_errors, NAME_fulfilled, NAME_reason, NAME_rejected, NAME_resolve, NAME_status, NAME_then, NAME_value,
)
from jsengine.objects.object cimport add_property, is_callable, new_plain_object
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES, HIDDEN_ATTRIBUTES
from jsengine.objects.string cimport new_ascii_string
from jsengine.runtime.errors cimport catch_exception, new_error, throw_type_error, throw_value
from jsengine.runtime.execution.jobs cimport JOB_COMBINE, JOB_HANDLERS, new_job
from jsengine.runtime.execution.promise cimport (
    add_reaction, await_with_job, is_plain_promise, new_anonymous_function, new_capability_with_functions,
    promise_builtins_are_untouched, settle_capability, to_promise,
)
from jsengine.runtime.operations.calls cimport call1, invoke_method
from jsengine.runtime.operations.iteration cimport Iteration, close_iteration, open_iteration, step_iteration
from jsengine.runtime.operations.properties cimport get_property

cdef enum Combinator:
    COMBINE_RACE = 0
    COMBINE_ALL = 1  # collects fulfillments
    COMBINE_ANY = 2  # collects rejections
    COMBINE_ALL_SETTLED = 3

cdef enum:
    ELEMENT_COMBINATION
    ELEMENT_INDEX
    ELEMENT_CAPTURES


cdef inline bint collects(Combination* combination, bint rejected) noexcept nogil:
    return combination.combinator & (COMBINE_ANY if rejected else COMBINE_ALL)


cdef inline Value settler(Combination* combination, bint rejected) noexcept nogil:
    return combination.capability.reject if rejected else combination.capability.resolve


cdef Value aggregate_error(Isolate* vm, Array* errors) noexcept nogil:
    cdef String* message = new_ascii_string(vm, "All promises were rejected")
    cdef ErrorObject* error = new_error(vm, intrinsic(vm, AGGREGATE_ERROR_PROTOTYPE), message)
    add_property(vm, <Object*>error, NAME_errors, <Value>errors, HIDDEN_ATTRIBUTES)
    return <Value>error


cdef Value settlement(Isolate* vm, Value value, bint rejected) noexcept nogil:
    cdef Object* result = new_plain_object(vm)
    add_property(vm, result, NAME_status, <Value>(NAME_rejected if rejected else NAME_fulfilled), DEFAULT_ATTRIBUTES)
    add_property(vm, result, NAME_reason if rejected else NAME_value, value, DEFAULT_ATTRIBUTES)
    return <Value>result


cdef Value record_outcome(
    Isolate* vm, Combination* combination, int index, Value value, bint rejected
) except NULL nogil:
    if not collects(combination, rejected):
        return call1(vm, settler(combination, rejected), UNDEFINED, value)
    if combination.remaining == 0 or combination.values.items[index] != HOLE:
        return UNDEFINED
    if combination.combinator == COMBINE_ALL_SETTLED:
        value = settlement(vm, value, rejected)
    set_item(vm, combination.values, index, value)
    combination.remaining -= 1
    if combination.remaining:
        return UNDEFINED
    if combination.combinator == COMBINE_ANY:
        return call1(vm, combination.capability.reject, UNDEFINED, aggregate_error(vm, combination.values))
    return call1(vm, combination.capability.resolve, UNDEFINED, <Value>combination.values)


cdef int run_element_job(Isolate* vm, Job* job) except -1 nogil:
    record_outcome(vm, <Combination*>job.target, as_int(job.first), job.argument, job.rejected)
    return 0


JOB_HANDLERS[<int>JOB_COMBINE] = run_element_job


cdef Value call_element_function(Isolate* vm, Arguments* args) except NULL nogil:
    cdef NativeFunction* function = <NativeFunction*>args.callee
    cdef Combination* combination = <Combination*>function.captures[<int>ELEMENT_COMBINATION]
    cdef int index = as_int(function.captures[<int>ELEMENT_INDEX])
    return record_outcome(vm, combination, index, argument(args, 0), function.variant)


cdef Value element_function(Isolate* vm, Combination* combination, Value index, bint rejected) noexcept nogil:
    if not collects(combination, rejected):
        return settler(combination, rejected)
    cdef NativeFunction* function = new_anonymous_function(vm, call_element_function, 1, ELEMENT_CAPTURES)
    function.captures[<int>ELEMENT_COMBINATION] = <Value>combination
    function.captures[<int>ELEMENT_INDEX] = index
    function.variant = rejected
    return <Value>function


cdef int add_input(
    Isolate* vm, Combination* combination, Value constructor, Value resolve, Value value
) except -1 nogil:
    cdef Value index = from_int(combination.values.count)
    cdef bint is_builtin = (
        constructor == vm.realm.intrinsics[PROMISE_CONSTRUCTOR] and resolve == vm.realm.intrinsics[PROMISE_RESOLVE]
    )
    cdef Value[2] handlers
    if combination.combinator != COMBINE_RACE:
        array_push(vm, combination.values, HOLE)
        combination.remaining += 1
    if is_builtin and not is_object(value) and promise_builtins_are_untouched(vm):
        return await_with_job(vm, value, new_job(vm, JOB_COMBINE, combination, index, NULL))
    cdef Value promise = <Value>to_promise(vm, value) if is_builtin else call1(vm, resolve, constructor, value)
    if is_builtin and is_plain_promise(vm, promise):
        add_reaction(vm, <Promise*>promise, new_job(vm, JOB_COMBINE, combination, index, NULL))
        return 0
    handlers[0] = element_function(vm, combination, index, False)
    handlers[1] = element_function(vm, combination, index, True)
    invoke_method(vm, promise, NAME_then, handlers, 2)
    return 0


cdef int add_inputs(Isolate* vm, Combination* combination, Value constructor, Value iterable) except -1 nogil:
    cdef Value resolve = get_property(vm, <Object*>constructor, NAME_resolve)
    cdef Iteration iteration
    cdef Value value
    if not is_callable(resolve):
        throw_type_error(vm, "Promise resolve or reject function is not callable")
    open_iteration(vm, iterable, &iteration)
    try:
        while step_iteration(vm, &iteration, &value):
            add_input(vm, combination, constructor, resolve, value)
    finally:
        close_iteration(vm, &iteration)
    combination.remaining -= 1
    if combination.remaining == 0 and combination.combinator == COMBINE_ANY:
        throw_value(vm, aggregate_error(vm, combination.values))
    if combination.remaining == 0 and combination.combinator != COMBINE_RACE:
        call1(vm, combination.capability.resolve, UNDEFINED, <Value>combination.values)
    return 0


cdef bint try_add_inputs(Isolate* vm, Combination* combination, Arguments* args) noexcept nogil:
    cdef bint finished = False
    try:
        add_inputs(vm, combination, args.this, argument(args, 0))
        finished = True
    finally:
        return finished


cdef Value combine(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Capability* capability = new_capability_with_functions(vm, args.this)
    cdef Combination* combination = <Combination*>allocate(&vm.heap, KIND_COMBINATION, sizeof(Combination))
    combination.combinator = variant_of(args)
    combination.capability = capability
    combination.values = new_array(vm)
    # The iteration itself counts as one, so the result cannot settle before it has ended.
    combination.remaining = 1
    if not try_add_inputs(vm, combination, args):
        settle_capability(vm, <Value>capability, catch_exception(vm), True)
    return capability.promise


cdef void define_promise_combinators(Isolate* vm, Object* constructor) noexcept nogil:
    define_method(vm, constructor, "all", combine, 1).variant = COMBINE_ALL
    define_method(vm, constructor, "allSettled", combine, 1).variant = COMBINE_ALL_SETTLED
    define_method(vm, constructor, "any", combine, 1).variant = COMBINE_ANY
    define_method(vm, constructor, "race", combine, 1).variant = COMBINE_RACE
