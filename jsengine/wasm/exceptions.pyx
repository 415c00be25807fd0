"""https://webassembly.github.io/spec/js-api/#tags and the section after it

An exnref is the value that was thrown. Any but a WebAssembly.Exception has the tag JSTag, and is its own payload.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from jsengine.base.platform cimport keep_alive
from jsengine.builtins.define cimport require_new, require_this
from jsengine.heap.core_cells_gen cimport Array, Object, Value
from jsengine.heap.value cimport UNDEFINED, from_bool, has_kind
from jsengine.heap.wasm_cells_gen cimport (
    KIND_WASM_EXCEPTION, KIND_WASM_TAG, WasmContext, WasmException, WasmStruct, WasmTag, WasmType,
)
from jsengine.objects.intrinsics_gen cimport (
    ERROR_PROTOTYPE, WASM_EXCEPTION_CONSTRUCTOR, WASM_EXCEPTION_PROTOTYPE, WASM_JS_TAG, WASM_NAMESPACE,
    WASM_TAG_CONSTRUCTOR, WASM_TAG_PROTOTYPE,
)
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic, set_intrinsic, store
from jsengine.objects.names_gen cimport NAME_stack
from jsengine.objects.object cimport new_object
from jsengine.runtime.errors cimport new_error, throw_range_error, throw_type_error, throw_value
from jsengine.runtime.operations.calls cimport prototype_from_constructor
from jsengine.runtime.operations.conversions cimport to_boolean
from jsengine.runtime.operations.properties cimport get_property
from jsengine.wasm.aggregates cimport new_wasm_struct, read_struct_field, write_struct_field
from jsengine.wasm.calls cimport from_wasm_word, to_wasm_word
from jsengine.wasm.helpers cimport isolate_of, item_at, register_helper
from jsengine.wasm.interfaces cimport (
    define_wasm_attribute, define_wasm_interface, define_wasm_operation, descriptor_member, option, to_enforced_u32,
    to_sequence, to_value_type,
)
from jsengine.wasm.numbers_gen cimport (
    WASM_HELPER_EXCEPTION_NEW, WASM_HELPER_EXCEPTION_PAYLOAD, WASM_HELPER_EXCEPTION_THROW,
)
from jsengine.wasm.types cimport (
    ValueType, WASM_EXTERNREF, WASM_FUNCTION_FORM, WASM_V128, WasmCodes, lone_type, member_type,
)

cdef enum:
    MAX_PARAMETERS = 1000


cdef WasmTag* new_wasm_tag(Isolate* vm, Object* prototype, WasmType* type) noexcept nogil:
    cdef WasmTag* tag = <WasmTag*>new_object(vm, KIND_WASM_TAG, prototype)
    tag.type = type
    return tag


cdef WasmException* new_exception(Isolate* vm, Object* prototype, WasmTag* tag, WasmStruct* payload) noexcept nogil:
    cdef WasmException* exception = <WasmException*>new_object(vm, KIND_WASM_EXCEPTION, prototype)
    exception.tag, exception.payload = tag, payload
    return exception


# Helpers

cdef int64_t exception_new(WasmContext* context, uint64_t item, WasmStruct* payload) except -1 nogil:
    cdef Isolate* vm = isolate_of(context)
    cdef WasmTag* tag = <WasmTag*>item_at(context, item)
    if tag.is_for_scripts:
        return <int64_t>from_wasm_word(vm, read_struct_field(payload, 0), member_type(tag.type, 0))
    return <int64_t>new_exception(vm, intrinsic(vm, WASM_EXCEPTION_PROTOTYPE), tag, payload)


cdef int64_t exception_payload(WasmContext* context, uint64_t item, Value thrown) except -1 nogil:
    """Null if it has another tag."""
    cdef Isolate* vm = isolate_of(context)
    cdef WasmTag* tag = <WasmTag*>item_at(context, item)
    if has_kind(thrown, KIND_WASM_EXCEPTION):
        return <int64_t>(<WasmException*>thrown).payload if (<WasmException*>thrown).tag == tag else 0
    return <int64_t>new_payload(vm, tag, &thrown) if tag.is_for_scripts else 0


cdef int64_t exception_throw(WasmContext* context, Value exception) except -1 nogil:
    return <int64_t>throw_value(isolate_of(context), exception)


# Tag

cdef Value construct_tag(Isolate* vm, Arguments* args) except NULL nogil:
    cdef uint32_t[<int>MAX_PARAMETERS] codes
    cdef uint32_t index
    require_new(vm, args)
    cdef Array* names = to_sequence(vm, descriptor_member(vm, args, "parameters"), "A tag's parameters")
    if names.count > MAX_PARAMETERS:
        throw_type_error(vm, "WebAssembly.Tag(): too many parameters")
    for index in range(names.count):
        codes[index] = to_value_type(vm, names.items[index])
    cdef WasmType* type = lone_type(
        vm, WASM_FUNCTION_FORM, WasmCodes(&codes[0], names.count, 0), WasmCodes(NULL, 0, 0), NULL
    )
    return <Value>new_wasm_tag(vm, prototype_from_constructor(vm, args.new_target, WASM_TAG_PROTOTYPE), type)


cdef Value js_tag(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmTag* tag = <WasmTag*>intrinsic(vm, WASM_JS_TAG)
    cdef WasmCodes parameters = WasmCodes(NULL, 1, WASM_EXTERNREF)
    if tag.type == NULL:
        store(vm, tag, &tag.type, lone_type(vm, WASM_FUNCTION_FORM, parameters, WasmCodes(NULL, 0, 0), NULL))
    return <Value>tag


cdef WasmTag* require_tag(Isolate* vm, Value value) except NULL nogil:
    if not has_kind(value, KIND_WASM_TAG):
        throw_type_error(vm, "WebAssembly.Exception: Argument 0 must be a WebAssembly.Tag")
    return <WasmTag*>value


# Exception

cdef WasmStruct* new_payload(Isolate* vm, WasmTag* tag, Value* values) except NULL nogil:
    cdef WasmStruct* payload = new_wasm_struct(vm, tag.type)
    cdef uint32_t index
    cdef uint64_t word = 0
    for index in range(tag.type.parameter_count):
        to_wasm_word(vm, values[index], member_type(tag.type, index), &word)
        write_struct_field(vm, payload, index, word)
    return payload


cdef Value construct_exception(Isolate* vm, Arguments* args) except NULL nogil:
    require_new(vm, args)
    cdef WasmTag* tag = require_tag(vm, argument(args, 0))
    cdef Array* values = to_sequence(vm, argument(args, 1), "An exception's payload")
    cdef bint has_trace = to_boolean(option(vm, argument(args, 2), "traceStack"))
    if tag.is_for_scripts:
        throw_type_error(vm, "WebAssembly.Exception(): Argument 0 cannot be WebAssembly.JSTag")
    if values.count != tag.type.parameter_count:
        throw_type_error(vm, "WebAssembly.Exception(): the number of values does not match the tag")
    cdef WasmStruct* payload = new_payload(vm, tag, values.items)
    keep_alive(values)
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, WASM_EXCEPTION_PROTOTYPE)
    cdef WasmException* exception = new_exception(vm, prototype, tag, payload)
    if has_trace:
        store(vm, exception, &exception.trace, new_error(vm, intrinsic(vm, ERROR_PROTOTYPE), NULL))
    return <Value>exception


cdef Value exception_argument(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmException* exception = <WasmException*>require_this(vm, args, KIND_WASM_EXCEPTION)
    cdef WasmTag* tag = require_tag(vm, argument(args, 0))
    cdef uint32_t index = to_enforced_u32(vm, argument(args, 1))
    if tag != exception.tag:
        throw_type_error(vm, "WebAssembly.Exception.getArg(): the exception has another tag")
    if index >= tag.type.parameter_count:
        throw_range_error(vm, "WebAssembly.Exception.getArg(): invalid index %d", <void*><size_t>index)
    cdef ValueType type = member_type(tag.type, index)
    return from_wasm_word(vm, 0 if type.code == WASM_V128 else read_struct_field(exception.payload, index), type)


cdef Value exception_is(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmException* exception = <WasmException*>require_this(vm, args, KIND_WASM_EXCEPTION)
    return from_bool(exception.tag == require_tag(vm, argument(args, 0)))


cdef Value exception_stack(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Object* trace = (<WasmException*>require_this(vm, args, KIND_WASM_EXCEPTION)).trace
    return UNDEFINED if trace == NULL else get_property(vm, trace, NAME_stack)


cdef void define_exception_interfaces(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_wasm_interface(vm, WASM_TAG_CONSTRUCTOR, "WebAssembly.Tag", construct_tag, 1)
    cdef WasmTag* tag = new_wasm_tag(vm, prototype, NULL)
    tag.is_for_scripts = True
    set_intrinsic(vm, WASM_JS_TAG, tag)
    define_wasm_attribute(vm, intrinsic(vm, WASM_NAMESPACE), "JSTag", js_tag, NULL)

    prototype = define_wasm_interface(vm, WASM_EXCEPTION_CONSTRUCTOR, "WebAssembly.Exception", construct_exception, 2)
    define_wasm_operation(vm, prototype, "getArg", exception_argument, 2)
    define_wasm_operation(vm, prototype, "is", exception_is, 1)
    define_wasm_attribute(vm, prototype, "stack", exception_stack, NULL)


register_helper(WASM_HELPER_EXCEPTION_NEW, <void*>exception_new)
register_helper(WASM_HELPER_EXCEPTION_PAYLOAD, <void*>exception_payload)
register_helper(WASM_HELPER_EXCEPTION_THROW, <void*>exception_throw)
