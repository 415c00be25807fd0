"""The way from native code into anything callable."""

from jsengine.base.platform cimport unlikely
from jsengine.bytecode.format cimport FUNCTION_DERIVED
from jsengine.heap.core_cells_gen cimport (
    BoundFunction, Callable, Function, KIND_BOUND_FUNCTION, KIND_FUNCTION, KIND_PROXY, Key, Object, Proxy, Realm, Shape,
    Value,
)
from jsengine.heap.value cimport HOLE, UNDEFINED, is_object, is_string
from jsengine.objects.function cimport PROTOTYPE_SLOT
from jsengine.objects.intrinsics_gen cimport OBJECT_PROTOTYPE
from jsengine.objects.isolate cimport (
    Arguments, Entry, Isolate, check_recursion, intrinsic, poll_isolate, realm_intrinsic, store,
)
from jsengine.objects.names_gen cimport NAME_prototype
from jsengine.objects.object cimport is_callable, is_constructor, new_object, new_object_from_values
from jsengine.objects.property_table cimport find_slot
from jsengine.objects.shape cimport count_instance, instance_root_shape
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.properties cimport get_property, get_value_property


cdef Value require_callable(Isolate* vm, Value value) except NULL nogil:
    if unlikely(not is_callable(value)):
        throw_type_error(vm, '"%v" is not a function' if is_string(value) else "%v is not a function", value)
    return value


cdef Value enter_other_realm(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Realm* realm = vm.realm
    vm.realm = args.callee.realm
    try:
        return (<Entry>args.callee.entry)(vm, args)
    finally:
        vm.realm = realm


cdef inline Value enter(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Callable* callee = args.callee
    check_recursion(vm)
    poll_isolate(vm, 1)
    # A proxy has no realm of its own.
    if unlikely(callee.realm != vm.realm) and callee.kind != KIND_PROXY:
        return enter_other_realm(vm, args)
    return (<Entry>((<Function*>callee).code.entry if callee.kind == KIND_FUNCTION else callee.entry))(vm, args)


cdef Value enter_callee(Isolate* vm, Arguments* args) except NULL nogil:
    return enter(vm, args)


cdef int check_argument_count(Isolate* vm, size_t count) except -1 nogil:
    if unlikely(count > MAX_ARGUMENTS):
        throw_range_error(vm, "Too many arguments in function call (only %d allowed)", <void*><size_t>MAX_ARGUMENTS)
    return 0


cdef inline Value call(Isolate* vm, Value callee, Value this, Value* values, size_t count) except NULL nogil:
    if unlikely(not is_callable(callee)):
        require_callable(vm, callee)
    cdef Arguments args = Arguments(<Callable*>callee, this, UNDEFINED, values, count)
    return enter(vm, &args)


cdef Value call_function(Isolate* vm, Value callee, Value this, Value* values, size_t count) except NULL nogil:
    check_argument_count(vm, count)
    return call(vm, callee, this, values, count)


cdef Value call0(Isolate* vm, Value callee, Value this) except NULL nogil:
    return call(vm, callee, this, NULL, 0)


cdef Value call1(Isolate* vm, Value callee, Value this, Value a) except NULL nogil:
    return call(vm, callee, this, &a, 1)


cdef Value call2(Isolate* vm, Value callee, Value this, Value a, Value b) except NULL nogil:
    cdef Value[2] values = [a, b]
    return call(vm, callee, this, values, 2)


cdef Value call3(Isolate* vm, Value callee, Value this, Value a, Value b, Value c) except NULL nogil:
    cdef Value[3] values = [a, b, c]
    return call(vm, callee, this, values, 3)


cdef Value try_call(Isolate* vm, Value callee, Value this, Value* values, size_t count) noexcept nogil:
    cdef Value result = NULL
    try:
        result = call_function(vm, callee, this, values, count)
    finally:
        return result


cdef Value invoke_method(Isolate* vm, Value base, Key key, Value* values, size_t count) except NULL nogil:
    return call_function(vm, get_value_property(vm, base, key), base, values, count)


cdef Realm* function_realm(Isolate* vm, Object* function) except NULL nogil:
    # https://tc39.es/ecma262/#sec-getfunctionrealm
    while function.kind == KIND_BOUND_FUNCTION or function.kind == KIND_PROXY:
        if function.kind == KIND_PROXY:
            function = (<Proxy*>function).target
        else:
            function = <Object*>(<BoundFunction*>function).target
        if function == NULL:
            throw_type_error(vm, "Cannot perform 'GetFunctionRealm' on a proxy that has been revoked")
    return (<Callable*>function).realm


cdef Object* prototype_from_constructor(Isolate* vm, Value new_target, int default) except NULL nogil:
    # https://tc39.es/ecma262/#sec-getprototypefromconstructor
    if new_target == UNDEFINED:
        return intrinsic(vm, default)
    cdef Value prototype = get_property(vm, <Object*>new_target, NAME_prototype)
    if is_object(prototype):
        return <Object*>prototype
    return realm_intrinsic(vm, function_realm(vm, <Object*>new_target), default)


cdef Object* create_from_constructor(Isolate* vm, Value new_target, int kind, int default) except NULL nogil:
    return new_object(vm, kind, prototype_from_constructor(vm, new_target, default))


cdef Shape* learn_instance_shape(Isolate* vm, Value new_target) except NULL nogil:
    cdef Object* prototype = prototype_from_constructor(vm, new_target, OBJECT_PROTOTYPE)
    cdef Shape* shape = instance_root_shape(vm, prototype)
    cdef Function* function = <Function*>new_target
    count_instance(shape)
    if function.kind == KIND_FUNCTION and shape.countdown == 0:
        if find_slot(function.shape, NAME_prototype) == PROTOTYPE_SLOT:
            store(vm, function, &function.instance_shape, shape)
    return shape


cdef Object* create_this(Isolate* vm, Value new_target) except NULL nogil:
    cdef Function* function = <Function*>new_target
    cdef Shape* shape = function.instance_shape if function.kind == KIND_FUNCTION else NULL
    if unlikely(shape == NULL or <Value>shape.prototype != function.overflow.items[<int>PROTOTYPE_SLOT]):
        shape = learn_instance_shape(vm, new_target)
    return new_object_from_values(vm, shape, NULL)


cdef Object* construct(Isolate* vm, Value callee, Value new_target, Value* values, size_t count) except NULL nogil:
    if unlikely(not is_constructor(callee)):
        throw_type_error(vm, "%v is not a constructor", callee)
    check_argument_count(vm, count)
    cdef Arguments args = Arguments(<Callable*>callee, UNDEFINED, new_target, values, count)
    if args.callee.kind == KIND_FUNCTION:
        args.this = HOLE if (<Function*>callee).code.flags & FUNCTION_DERIVED else <Value>create_this(vm, new_target)
    cdef Value result = enter(vm, &args)
    return <Object*>(result if is_object(result) else args.this)
