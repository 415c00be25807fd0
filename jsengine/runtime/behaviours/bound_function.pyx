"""Making and calling bound functions."""

from jsengine.heap.core_cells_gen cimport BoundFunction, KIND_BOUND_FUNCTION, Object, Value, Vector
from jsengine.heap.value cimport NULL_VALUE, UNDEFINED
from jsengine.objects.isolate cimport Arguments, Isolate
from jsengine.objects.object cimport OBJECT_CALLABLE, OBJECT_CONSTRUCTOR, new_object
from jsengine.objects.vector cimport EMPTY_VECTOR, copy_values, new_checked_vector
from jsengine.runtime.behaviours.internal_methods cimport get_prototype_of
from jsengine.runtime.operations.calls cimport call_function, construct

cdef enum:
    LOCAL_ARGUMENTS = 16


cdef Value call_bound_function(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-bound-function-exotic-objects-call-thisargument-argumentslist
    cdef BoundFunction* bound = <BoundFunction*>args.callee
    cdef size_t leading = bound.arguments.capacity
    cdef size_t index, count = leading + args.count
    cdef Value* values = args.values
    cdef Value[LOCAL_ARGUMENTS] local
    cdef Vector* joined
    if args.count == 0:
        values = bound.arguments.items
    elif leading > 0 and count <= LOCAL_ARGUMENTS:
        values = local
        for index in range(count):
            local[index] = bound.arguments.items[index] if index < leading else args.values[index - leading]
    elif leading > 0:
        joined = new_checked_vector(vm, count, UNDEFINED)
        values = joined.items
        copy_values(vm, joined, values, bound.arguments.items, leading)
        copy_values(vm, joined, values + leading, args.values, args.count)
    if args.new_target == UNDEFINED:
        return call_function(vm, bound.target, bound.this, values, count)
    cdef Value new_target = bound.target if args.new_target == <Value>bound else args.new_target
    return <Value>construct(vm, bound.target, new_target, values, count)


cdef BoundFunction* new_bound_function(
    Isolate* vm, Value target, Value this, const Value* values, size_t count
) except NULL nogil:
    # https://tc39.es/ecma262/#sec-boundfunctioncreate
    cdef Value prototype = get_prototype_of(vm, <Object*>target)
    cdef Vector* leading = EMPTY_VECTOR
    if count > 0:
        leading = new_checked_vector(vm, count, UNDEFINED)
        copy_values(vm, leading, leading.items, values, count)
    cdef BoundFunction* bound = <BoundFunction*>new_object(
        vm, KIND_BOUND_FUNCTION, <Object*>prototype if prototype != NULL_VALUE else NULL
    )
    bound.flags |= (<Object*>target).flags & (OBJECT_CALLABLE | OBJECT_CONSTRUCTOR)
    bound.entry = <void*>call_bound_function
    bound.realm = vm.realm
    bound.target = target
    bound.this = this
    bound.arguments = leading
    return bound
