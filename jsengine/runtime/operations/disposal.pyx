"""https://tc39.es/ecma262/#sec-operations-on-disposable-objects"""

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.iterators_cells_gen cimport DisposeStack, KIND_DISPOSABLE_STACK
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.heap.value cimport HOLE, TRUE, UNDEFINED, as_int, from_int, is_nullish, is_object
from jsengine.objects.array cimport array_push, new_array, reserve_items, resize_items
from jsengine.objects.intrinsics_gen cimport SUPPRESSED_ERROR_PROTOTYPE
from jsengine.objects.isolate cimport Isolate, intrinsic, store
from jsengine.objects.names_gen cimport NAME_error, NAME_suppressed, SYMBOL_asyncDispose, SYMBOL_dispose
from jsengine.objects.object cimport add_property, new_object
from jsengine.objects.property_table cimport HIDDEN_ATTRIBUTES
from jsengine.runtime.errors cimport catch_exception, new_error, throw_type_error, throw_value
from jsengine.runtime.execution.promise cimport new_promise, reject_with_exception
from jsengine.runtime.operations.calls cimport try_call
from jsengine.runtime.operations.properties cimport get_method

cdef struct Resource:
    Value value
    Value method  # undefined for an `await using` of null or undefined
    Value flags

cdef enum:
    RESOURCE_WORDS = 3


cdef DisposeStack* new_dispose_stack(Isolate* vm, int kind, Object* prototype) noexcept nogil:
    cdef DisposeStack* stack = <DisposeStack*>new_object(vm, kind, prototype)
    stack.resources = new_array(vm)
    return stack


cdef Value helper_create_dispose_stack(Isolate* vm) except NULL nogil:
    return <Value>new_dispose_stack(vm, KIND_DISPOSABLE_STACK, NULL)


cdef int push_resource(Isolate* vm, DisposeStack* stack, Value value, Value method, int flags) except -1 nogil:
    reserve_items(vm, stack.resources, <size_t>stack.resources.count + RESOURCE_WORDS)
    array_push(vm, stack.resources, value)
    array_push(vm, stack.resources, method)
    return array_push(vm, stack.resources, from_int(flags))


cdef Value helper_add_disposable(Isolate* vm, Value stack, Value value, Value async_flag) except NULL nogil:
    # https://tc39.es/ecma262/#sec-adddisposableresource
    cdef int flags = DISPOSAL_AWAITS if async_flag == TRUE else 0
    cdef Value method = UNDEFINED
    if is_nullish(value):
        if flags:
            push_resource(vm, <DisposeStack*>stack, UNDEFINED, UNDEFINED, flags)
        return value
    if not is_object(value):
        throw_type_error(vm, "%v is not an object, so it cannot be disposed", value)
    if flags:
        method = get_method(vm, value, SYMBOL_asyncDispose)
    if method == UNDEFINED:
        method = get_method(vm, value, SYMBOL_dispose)
        flags |= DISPOSAL_IGNORES_RESULT
    if method == UNDEFINED:
        throw_type_error(vm, "%v is not disposable", value)
    push_resource(vm, <DisposeStack*>stack, value, method, flags)
    return value


cdef Value helper_record_dispose_error(Isolate* vm, Value stack, Value error) except NULL nogil:
    cdef Value earlier = (<DisposeStack*>stack).error
    cdef Object* both
    if earlier != NULL:
        both = <Object*>new_error(vm, intrinsic(vm, SUPPRESSED_ERROR_PROTOTYPE), NULL)
        add_property(vm, both, NAME_error, error, HIDDEN_ATTRIBUTES)
        add_property(vm, both, NAME_suppressed, earlier, HIDDEN_ATTRIBUTES)
        error = <Value>both
    store(vm, stack, &(<DisposeStack*>stack).error, error)
    return UNDEFINED


cdef Value dispose_one(Isolate* vm, DisposeStack* stack, Resource resource) except NULL nogil:
    """Gives what must be awaited, or the hole."""
    cdef int flags = as_int(resource.flags)
    cdef bint passes_value = flags & DISPOSAL_PASSES_VALUE != 0
    cdef Value this = UNDEFINED if passes_value else resource.value
    cdef Value result = try_call(vm, resource.method, this, &resource.value, passes_value)
    if flags & DISPOSAL_AWAITS and flags & DISPOSAL_IGNORES_RESULT:
        if result != NULL:
            return UNDEFINED
        result = <Value>new_promise(vm)
        reject_with_exception(vm, <Promise*>result)
    if result == NULL:
        helper_record_dispose_error(vm, <Value>stack, catch_exception(vm))
        return HOLE
    return result if flags & DISPOSAL_AWAITS else HOLE


cdef Value helper_dispose_resources(Isolate* vm, Value stack) except NULL nogil:
    # https://tc39.es/ecma262/#sec-disposeresources
    cdef DisposeStack* state = <DisposeStack*>stack
    cdef Resource resource
    cdef Value result
    while state.resources.count:
        resource = (<Resource*>(state.resources.items + state.resources.count - RESOURCE_WORDS))[0]
        if not as_int(resource.flags) & DISPOSAL_AWAITS and state.needs_await and not state.has_awaited:
            break
        resize_items(vm, state.resources, state.resources.count - RESOURCE_WORDS)
        if resource.method == UNDEFINED:
            state.needs_await = True
            continue
        result = dispose_one(vm, state, resource)
        if result != HOLE:
            state.has_awaited = True
            return result
    if state.needs_await and not state.has_awaited:
        state.needs_await = False
        return UNDEFINED
    result = state.error
    state.error = NULL
    return HOLE if result == NULL else throw_value(vm, result)
