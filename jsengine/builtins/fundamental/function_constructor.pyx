"""The Function constructor and Function.prototype: https://tc39.es/ecma262/#sec-function-objects"""

from libc.stdint cimport int64_t, uint32_t

from jsengine.base.text cimport Text, text_at, text_slice
from jsengine.base.unicode cimport is_id_continue
from jsengine.builtins.define cimport define_constructor, define_intrinsic_function, define_method
from jsengine.builtins.indexed.array_like cimport copy_into_array
from jsengine.bytecode.format cimport FUNCTION_CONSTRUCTOR, FUNCTION_STRICT, FunctionTemplate, template_source
from jsengine.heap.core_cells_gen cimport (
    Array, Function, KIND_FUNCTION, KIND_NATIVE_FUNCTION, Key, NativeFunction, Object, Shape, String, Value, Vector,
)
from jsengine.heap.value cimport (
    UNDEFINED, as_double, as_int, from_bool, from_int, from_number, has_kind, is_int, is_nullish, is_number, is_string,
)
from jsengine.objects.atoms cimport EMPTY_STRING, permanent_name
from jsengine.objects.function cimport reify_function
from jsengine.objects.intrinsics_gen cimport (
    FUNCTION_APPLY, FUNCTION_CALL, FUNCTION_FUNCTION, FUNCTION_HAS_INSTANCE, FUNCTION_PROTOTYPE, THROW_TYPE_ERROR,
)
from jsengine.objects.isolate cimport Arguments, Isolate, argument, set_intrinsic, store
from jsengine.objects.names_gen cimport NAME_arguments, NAME_caller, NAME_length, NAME_name, SYMBOL_hasInstance
from jsengine.objects.object cimport add_property, is_callable, lock_object, new_accessor, set_shape
from jsengine.objects.property_table cimport CONFIGURABLE, IS_ACCESSOR
from jsengine.objects.shape cimport SHAPE_LAZY_FUNCTION, shape_with
from jsengine.objects.string cimport concatenate, new_string, text_of
from jsengine.objects.vector cimport new_vector
from jsengine.runtime.behaviours.bound_function cimport new_bound_function
from jsengine.runtime.errors cimport format_message, throw_type_error
from jsengine.runtime.execution.evaluate cimport create_dynamic_function
from jsengine.runtime.operations.calls cimport call0, call_function
from jsengine.runtime.operations.conversions cimport to_integer_or_infinity
from jsengine.runtime.operations.integrity cimport INTEGRITY_FROZEN
from jsengine.runtime.operations.operators cimport ordinary_has_instance
from jsengine.runtime.operations.properties cimport get_property, has_own_property, list_from_array_like


cdef Key BOUND_PREFIX = permanent_name("bound ")


cdef Value construct_function(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-function-p1-p2-pn-body
    return create_dynamic_function(vm, args, 0)


cdef Array* private_argument_list(Isolate* vm, Value source) except NULL nogil:
    cdef Array* given = list_from_array_like(vm, source)
    return copy_into_array(vm, given.items, given.count, given.flags) if <Value>given == source else given


cdef Value call_with_array_like(Isolate* vm, Value callee, Value this, Value source) except NULL nogil:
    # A script function copies its arguments before it runs; a native one may read them after a script has run.
    cdef Array* given
    if has_kind(callee, KIND_FUNCTION):
        given = list_from_array_like(vm, source)
    else:
        given = private_argument_list(vm, source)
    return call_function(vm, callee, this, given.items, given.count)


cdef Value function_prototype_apply(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-function.prototype.apply
    if not is_callable(args.this):
        return throw_type_error(vm, "Function.prototype.apply was called on %v, which is not a function", args.this)
    if is_nullish(argument(args, 1)):
        return call0(vm, args.this, argument(args, 0))
    return call_with_array_like(vm, args.this, args.values[0], args.values[1])


cdef Value function_prototype_call(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-function.prototype.call
    if args.count == 0:
        return call0(vm, args.this, UNDEFINED)
    return call_function(vm, args.this, args.values[0], args.values + 1, args.count - 1)


cdef Value remaining_length(Isolate* vm, Object* target, size_t given) except NULL nogil:
    if not has_own_property(vm, target, NAME_length):
        return from_int(0)
    cdef Value length = get_property(vm, target, NAME_length)
    if is_int(length):
        return from_int(max(<int64_t>as_int(length) - <int64_t>given, 0))
    if not is_number(length):
        return from_int(0)
    cdef double remaining = as_double(to_integer_or_infinity(vm, length)) - given
    return from_number(remaining if remaining > 0 else 0)


cdef Value bind(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-function.prototype.bind
    if not is_callable(args.this):
        return throw_type_error(vm, "Bind must be called on a function")
    cdef size_t given = args.count - 1 if args.count > 0 else 0
    cdef Object* bound = <Object*>new_bound_function(vm, args.this, argument(args, 0), args.values + 1, given)
    cdef Function* target = <Function*>args.this
    cdef FunctionTemplate* template
    cdef Value length, name
    if target.kind == KIND_FUNCTION and target.shape.flags & SHAPE_LAZY_FUNCTION:
        # Most are bound once, and never need properties of their own.
        template = <FunctionTemplate*>target.code.template
        length = from_int(template.length - min(<size_t>template.length, given))
        name = <Value>new_string(vm, template.name)
    else:
        length = remaining_length(vm, <Object*>target, given)
        name = get_property(vm, <Object*>target, NAME_name)
    name = <Value>concatenate(vm, <String*>BOUND_PREFIX, <String*>name if is_string(name) else EMPTY_STRING)
    cdef Vector* slots = new_vector(vm, 2, length)
    slots.items[1] = name
    store(vm, bound, &bound.overflow, slots)
    cdef Shape* with_length = shape_with(vm, bound.shape, NAME_length, CONFIGURABLE)
    set_shape(vm, bound, shape_with(vm, with_length, NAME_name, CONFIGURABLE))
    return <Value>bound


cdef bint reads_as_method_name(Key key) noexcept nogil:
    """Whether the syntax of native functions allows the name: `get size` and `[Symbol.split]`, but not `get $&`."""
    if not is_string(<Value>key) or (<String*>key).data == NULL:
        return False
    cdef Text name = text_of(<String*>key)
    cdef uint32_t index
    for index in range(name.length):
        if not is_id_continue(text_at(name, index)) and text_at(name, index) not in (c'$', c' ', c'.', c'[', c']'):
            return False
    return True


cdef Value function_to_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-function.prototype.tostring
    cdef FunctionTemplate* template
    cdef Key name = <Key>EMPTY_STRING
    if has_kind(args.this, KIND_FUNCTION):
        template = <FunctionTemplate*>(<Function*>args.this).code.template
        return <Value>new_string(vm, text_slice(template_source(template).text, template.start, template.end))
    if not is_callable(args.this):
        return throw_type_error(vm, "Function.prototype.toString requires that 'this' be a Function")
    if has_kind(args.this, KIND_NATIVE_FUNCTION) and reads_as_method_name((<NativeFunction*>args.this).name):
        name = (<NativeFunction*>args.this).name
    return <Value>format_message(vm, "function %k() { [native code] }", name, NULL)


cdef Value has_instance(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-function.prototype-%symbol.hasinstance%
    return from_bool(ordinary_has_instance(vm, args.this, argument(args, 0)))


cdef Value refuse_restricted_property(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%throwtypeerror%
    # Old code probes `caller` and `arguments` on sloppy functions, which no engine refuses.
    cdef uint32_t flags
    if has_kind(args.this, KIND_FUNCTION):
        flags = (<FunctionTemplate*>(<Function*>args.this).code.template).flags
        if flags & (FUNCTION_CONSTRUCTOR | FUNCTION_STRICT) == FUNCTION_CONSTRUCTOR:
            return UNDEFINED
    return throw_type_error(
        vm,
        "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the "
        "arguments objects for calls to them",
    )


cdef void define_restricted_properties(Isolate* vm, Object* prototype) noexcept nogil:
    # https://tc39.es/ecma262/#sec-addrestrictedfunctionproperties
    cdef Value thrower = <Value>define_intrinsic_function(vm, THROW_TYPE_ERROR, "", refuse_restricted_property, 0)
    reify_function(vm, <Object*>thrower)
    lock_object(vm, <Object*>thrower, INTEGRITY_FROZEN)
    add_property(vm, prototype, NAME_arguments, <Value>new_accessor(vm, thrower, thrower), CONFIGURABLE | IS_ACCESSOR)
    add_property(vm, prototype, NAME_caller, <Value>new_accessor(vm, thrower, thrower), CONFIGURABLE | IS_ACCESSOR)


cdef void install_function_constructor(Isolate* vm) noexcept nogil:
    cdef Object* prototype = vm.realm.function_prototype
    set_intrinsic(vm, FUNCTION_PROTOTYPE, prototype)
    define_constructor(vm, FUNCTION_FUNCTION, "Function", construct_function, 1, prototype)
    define_restricted_properties(vm, prototype)
    set_intrinsic(vm, FUNCTION_APPLY, define_method(vm, prototype, "apply", function_prototype_apply, 2))
    define_method(vm, prototype, "bind", bind, 1)
    set_intrinsic(vm, FUNCTION_CALL, define_method(vm, prototype, "call", function_prototype_call, 1))
    define_method(vm, prototype, "toString", function_to_string, 0)
    cdef void* method = define_intrinsic_function(vm, FUNCTION_HAS_INSTANCE, "[hasInstance]", has_instance, 1)
    add_property(vm, prototype, SYMBOL_hasInstance, <Value>method, 0)
