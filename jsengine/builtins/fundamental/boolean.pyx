"""Booleans: https://tc39.es/ecma262/#sec-boolean-objects"""

from jsengine.builtins.define cimport define_constructor, define_derived_object, define_method, require_this
from jsengine.heap.core_cells_gen cimport KIND_BOOLEAN_OBJECT, Object, Value, Wrapper
from jsengine.heap.value cimport FALSE, TRUE, UNDEFINED, from_bool, is_boolean
from jsengine.objects.intrinsics_gen cimport BOOLEAN_CONSTRUCTOR, BOOLEAN_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport NAME_false, NAME_true
from jsengine.runtime.operations.calls cimport prototype_from_constructor
from jsengine.runtime.operations.conversions cimport new_wrapper, to_boolean


cdef Value construct_boolean(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-boolean-constructor-boolean-value
    cdef Value truth = from_bool(to_boolean(argument(args, 0)))
    if args.new_target == UNDEFINED:
        return truth
    return <Value>new_wrapper(vm, truth, prototype_from_constructor(vm, args.new_target, BOOLEAN_PROTOTYPE))


cdef Value this_boolean_value(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-thisbooleanvalue
    if is_boolean(args.this):
        return args.this
    return (<Wrapper*>require_this(vm, args, KIND_BOOLEAN_OBJECT)).primitive


cdef Value boolean_to_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-boolean.prototype.tostring
    return <Value>(NAME_true if this_boolean_value(vm, args) == TRUE else NAME_false)


cdef void install_boolean(Isolate* vm) noexcept nogil:
    cdef Object* base = vm.realm.object_prototype
    cdef Object* prototype = define_derived_object(vm, BOOLEAN_PROTOTYPE, NULL, KIND_BOOLEAN_OBJECT, base)
    (<Wrapper*>prototype).primitive = FALSE
    define_constructor(vm, BOOLEAN_CONSTRUCTOR, "Boolean", construct_boolean, 1, prototype)
    define_method(vm, prototype, "toString", boolean_to_string, 0)
    define_method(vm, prototype, "valueOf", this_boolean_value, 0)
