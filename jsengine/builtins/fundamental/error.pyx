"""Errors: https://tc39.es/ecma262/#sec-error-objects

`stack` follows V8. It is an own accessor, shared by all errors, that formats the captured frames when first read and
keeps the text, or whatever is assigned to it, under a private key.
"""

from jsengine.base.limits cimport POLL_INTERVAL
from jsengine.builtins.define cimport define_constructor, define_derived_object, define_method, variant_of
from jsengine.builtins.fundamental.call_site cimport new_call_sites
from jsengine.heap.core_cells_gen cimport (
    Accessor, Array, ErrorObject, KIND_ERROR, KIND_FUNCTION, KIND_OBJECT, KIND_PROXY, Key, NativeFunction, Object,
    Proxy, String, Value, Vector,
)
from jsengine.heap.value cimport FALSE, HOLE, TRUE, UNDEFINED, from_bool, from_int, has_kind, is_object
from jsengine.objects.array cimport new_array
from jsengine.objects.atoms cimport EMPTY_STRING
from jsengine.objects.function cimport new_native_function
from jsengine.objects.intrinsics_gen cimport (
    AGGREGATE_ERROR_CONSTRUCTOR, AGGREGATE_ERROR_PROTOTYPE, ERROR_CONSTRUCTOR, ERROR_PROTOTYPE, ERROR_STACK_ACCESSOR,
    EVAL_ERROR_CONSTRUCTOR, EVAL_ERROR_PROTOTYPE, RANGE_ERROR_CONSTRUCTOR, RANGE_ERROR_PROTOTYPE,
    REFERENCE_ERROR_CONSTRUCTOR, REFERENCE_ERROR_PROTOTYPE, ROOT_PREPARING_STACK, SUPPRESSED_ERROR_CONSTRUCTOR,
    SUPPRESSED_ERROR_PROTOTYPE, SYNTAX_ERROR_CONSTRUCTOR, SYNTAX_ERROR_PROTOTYPE, TYPE_ERROR_CONSTRUCTOR,
    TYPE_ERROR_PROTOTYPE, URI_ERROR_CONSTRUCTOR, URI_ERROR_PROTOTYPE,
)
from jsengine.objects.isolate cimport (
    Arguments, Entry, Isolate, argument, get_root, intrinsic, set_intrinsic, set_root, store,
)
from jsengine.objects.names_gen cimport (
    NAME_Error, NAME_cause, NAME_error, NAME_errors, NAME_message, NAME_name, NAME_prepareStackTrace, NAME_stack,
    NAME_stackTraceLimit, NAME_suppressed, PRIVATE_frames, PRIVATE_stack,
)
from jsengine.objects.object cimport add_property, change_prototype, get_private, is_callable, new_accessor, set_private
from jsengine.objects.property_table cimport CONFIGURABLE, DEFAULT_ATTRIBUTES, ENUMERABLE, HIDDEN_ATTRIBUTES
from jsengine.runtime.behaviours.internal_methods cimport Descriptor, data_descriptor, define_own_property, has_property
from jsengine.runtime.errors cimport format_message, new_error_above, throw_type_error
from jsengine.runtime.operations.calls cimport call2, prototype_from_constructor
from jsengine.runtime.operations.conversions cimport to_string, to_string_or_rope
from jsengine.runtime.operations.iteration cimport append_iterable
from jsengine.runtime.operations.properties cimport define_property_or_throw, get_property
from jsengine.runtime.stack_format cimport format_stack
from jsengine.runtime.stack_trace cimport capture_stack

cdef enum:
    DEFAULT_STACK_TRACE_LIMIT = 10


cdef Object* create_error(Isolate* vm, Arguments* args, Value message) except NULL nogil:
    """The constructor's variant is the number of its prototype."""
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, variant_of(args))
    cdef String* text = NULL
    if message != UNDEFINED:
        text = to_string_or_rope(vm, message)
    # The constructors of a subclass are no part of where the error arose.
    return <Object*>new_error_above(vm, prototype, text, args.new_target)


cdef int install_error_cause(Isolate* vm, Object* error, Value options) except -1 nogil:
    # https://tc39.es/ecma262/#sec-installerrorcause
    if is_object(options) and has_property(vm, <Object*>options, NAME_cause):
        add_property(vm, error, NAME_cause, get_property(vm, <Object*>options, NAME_cause), HIDDEN_ATTRIBUTES)
    return 0


cdef Value construct_error(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-error-message
    cdef Object* error = create_error(vm, args, argument(args, 0))
    install_error_cause(vm, error, argument(args, 1))
    return <Value>error


cdef Value construct_aggregate_error(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-aggregate-error
    cdef Object* error = create_error(vm, args, argument(args, 1))
    install_error_cause(vm, error, argument(args, 2))
    cdef Array* errors = append_iterable(vm, new_array(vm), argument(args, 0))
    add_property(vm, error, NAME_errors, <Value>errors, HIDDEN_ATTRIBUTES)
    return <Value>error


cdef Value construct_suppressed_error(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-suppressederror
    cdef Object* error = create_error(vm, args, argument(args, 2))
    add_property(vm, error, NAME_error, argument(args, 0), HIDDEN_ATTRIBUTES)
    add_property(vm, error, NAME_suppressed, argument(args, 1), HIDDEN_ATTRIBUTES)
    return <Value>error


cdef Value is_error(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-error.iserror
    return from_bool(has_kind(argument(args, 0), KIND_ERROR))


cdef String* string_property(Isolate* vm, Object* error, Key key, String* fallback) except NULL nogil:
    cdef Value value = get_property(vm, error, key)
    return fallback if value == UNDEFINED else to_string(vm, value)


cdef String* error_summary(Isolate* vm, Object* error) except NULL nogil:
    cdef String* name = string_property(vm, error, NAME_name, <String*>NAME_Error)
    cdef String* message = string_property(vm, error, NAME_message, EMPTY_STRING)
    if name.length == 0 or message.length == 0:
        return name if name.length > 0 else message
    return format_message(vm, "%t: %t", name, message)


cdef Value error_to_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-error.prototype.tostring
    if not is_object(args.this):
        return throw_type_error(vm, "Method Error.prototype.toString called on incompatible receiver %v", args.this)
    return <Value>error_summary(vm, <Object*>args.this)


cdef Vector* error_frames(Object* error) noexcept nogil:
    if error.kind == KIND_ERROR:
        return <Vector*>(<ErrorObject*>error).stack
    return <Vector*>get_private(error, PRIVATE_frames)


cdef Object* stack_holder(Value receiver) noexcept nogil:
    """The object with captured frames that the receiver is, inherits from or is a proxy of; or NULL."""
    cdef Object* holder = <Object*>receiver if is_object(receiver) else NULL
    cdef int remaining = POLL_INTERVAL
    while holder != NULL and error_frames(holder) == NULL and remaining > 0:
        holder = (<Proxy*>holder).target if holder.kind == KIND_PROXY else holder.shape.prototype
        remaining -= 1
    return holder if remaining > 0 else NULL


cdef Value prepare_stack(Isolate* vm, Object* error) except NULL nogil:
    """Asks Error.prepareStackTrace if there is one, unless it is already running."""
    cdef Object* constructor = intrinsic(vm, ERROR_CONSTRUCTOR)
    cdef Value prepare = get_property(vm, constructor, NAME_prepareStackTrace)
    cdef String* header
    if not is_callable(prepare) or get_root(vm, ROOT_PREPARING_STACK) == TRUE:
        header = error_summary(vm, error)
        return <Value>format_stack(vm, header, error_frames(error))
    cdef Array* sites = new_call_sites(vm, error_frames(error))
    set_root(vm, ROOT_PREPARING_STACK, TRUE)
    try:
        return call2(vm, prepare, <Value>constructor, <Value>error, <Value>sites)
    finally:
        set_root(vm, ROOT_PREPARING_STACK, FALSE)


cdef Value get_stack(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Object* holder = stack_holder(args.this)
    if holder == NULL:
        return UNDEFINED
    cdef Value stack = get_private(holder, PRIVATE_stack)
    if stack == NULL or stack == HOLE:
        stack = prepare_stack(vm, holder)
        set_private(vm, holder, PRIVATE_stack, stack)
    return stack


cdef Value set_stack(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Descriptor descriptor = data_descriptor(argument(args, 0), HIDDEN_ATTRIBUTES)
    if not is_object(args.this):
        return UNDEFINED
    if error_frames(<Object*>args.this) != NULL:
        set_private(vm, <Object*>args.this, PRIVATE_stack, descriptor.value)
    else:
        define_own_property(vm, <Object*>args.this, NAME_stack, &descriptor)
    return UNDEFINED


cdef Value capture_stack_trace(Isolate* vm, Arguments* args) except NULL nogil:
    # https://v8.dev/docs/stack-trace-api#stack-trace-collection-for-custom-exceptions
    if not is_object(argument(args, 0)) or has_kind(args.values[0], KIND_PROXY):
        return throw_type_error(vm, "Invalid argument %v", argument(args, 0))
    cdef Object* target = <Object*>args.values[0]
    cdef Accessor* accessor = <Accessor*>intrinsic(vm, ERROR_STACK_ACCESSOR)
    cdef Descriptor descriptor = Descriptor(
        NULL, accessor.getter, accessor.setter, CONFIGURABLE, CONFIGURABLE | ENUMERABLE
    )
    define_property_or_throw(vm, target, NAME_stack, &descriptor)
    cdef Vector* frames = capture_stack(vm, args.values[1] if has_kind(argument(args, 1), KIND_FUNCTION) else NULL)
    if target.kind == KIND_ERROR:
        store(vm, target, &(<ErrorObject*>target).stack, frames)
    else:
        set_private(vm, target, PRIVATE_frames, <Value>frames)
    if get_private(target, PRIVATE_stack) != NULL:
        set_private(vm, target, PRIVATE_stack, HOLE)
    return UNDEFINED


cdef Object* define_error_type(
    Isolate* vm, const char* name, int number, int prototype_number, Entry entry, int length, Object* base
) noexcept nogil:
    """`base` is the Error constructor, or NULL to define that."""
    cdef Object* inherited = vm.realm.object_prototype if base == NULL else intrinsic(vm, ERROR_PROTOTYPE)
    cdef Object* prototype = define_derived_object(vm, prototype_number, NULL, KIND_OBJECT, inherited)
    cdef Object* constructor = define_constructor(vm, number, name, entry, length, prototype)
    (<NativeFunction*>constructor).variant = prototype_number
    if base != NULL:
        change_prototype(vm, constructor, base)
    add_property(vm, prototype, NAME_name, <Value>(<NativeFunction*>constructor).name, HIDDEN_ATTRIBUTES)
    add_property(vm, prototype, NAME_message, <Value>EMPTY_STRING, HIDDEN_ATTRIBUTES)
    return constructor


cdef Object* define_native_error(Isolate* vm, const char* name, int number, int prototype_number) noexcept nogil:
    return define_error_type(vm, name, number, prototype_number, construct_error, 1, intrinsic(vm, ERROR_CONSTRUCTOR))


cdef void install_error(Isolate* vm) noexcept nogil:
    cdef Value getter = <Value>new_native_function(vm, get_stack, <Key>EMPTY_STRING, 0, 0)
    cdef Value setter = <Value>new_native_function(vm, set_stack, <Key>EMPTY_STRING, 1, 0)
    set_intrinsic(vm, ERROR_STACK_ACCESSOR, new_accessor(vm, getter, setter))

    cdef Object* base = define_error_type(vm, "Error", ERROR_CONSTRUCTOR, ERROR_PROTOTYPE, construct_error, 1, NULL)
    define_method(vm, intrinsic(vm, ERROR_PROTOTYPE), "toString", error_to_string, 0)
    define_method(vm, base, "captureStackTrace", capture_stack_trace, 2)
    define_method(vm, base, "isError", is_error, 1)
    add_property(vm, base, NAME_stackTraceLimit, from_int(DEFAULT_STACK_TRACE_LIMIT), DEFAULT_ATTRIBUTES)

    define_error_type(vm, "EvalError", EVAL_ERROR_CONSTRUCTOR, EVAL_ERROR_PROTOTYPE, construct_error, 1, base)
    define_error_type(vm, "RangeError", RANGE_ERROR_CONSTRUCTOR, RANGE_ERROR_PROTOTYPE, construct_error, 1, base)
    define_error_type(
        vm, "ReferenceError", REFERENCE_ERROR_CONSTRUCTOR, REFERENCE_ERROR_PROTOTYPE, construct_error, 1, base
    )
    define_error_type(vm, "SyntaxError", SYNTAX_ERROR_CONSTRUCTOR, SYNTAX_ERROR_PROTOTYPE, construct_error, 1, base)
    define_error_type(vm, "TypeError", TYPE_ERROR_CONSTRUCTOR, TYPE_ERROR_PROTOTYPE, construct_error, 1, base)
    define_error_type(vm, "URIError", URI_ERROR_CONSTRUCTOR, URI_ERROR_PROTOTYPE, construct_error, 1, base)
    define_error_type(
        vm, "AggregateError", AGGREGATE_ERROR_CONSTRUCTOR, AGGREGATE_ERROR_PROTOTYPE, construct_aggregate_error, 2, base
    )
    define_error_type(
        vm, "SuppressedError", SUPPRESSED_ERROR_CONSTRUCTOR, SUPPRESSED_ERROR_PROTOTYPE, construct_suppressed_error, 3,
        base,
    )
