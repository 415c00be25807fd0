"""Error objects and their messages, which follow V8's wording."""

from libc.stdint cimport intptr_t, uint32_t, uint8_t

from jsengine.base.text cimport text_slice
from jsengine.heap.core_cells_gen cimport ErrorObject, KIND_ERROR, Key, Object, String, Symbol, Value
from jsengine.heap.value cimport UNDEFINED, from_int64, is_object, is_string, is_symbol
from jsengine.objects.atoms cimport is_private_key
from jsengine.objects.intrinsics_gen cimport (
    ERROR_STACK_ACCESSOR, RANGE_ERROR_PROTOTYPE, REFERENCE_ERROR_PROTOTYPE, ROOT_STOPPED_FRAMES, SYNTAX_ERROR_PROTOTYPE,
    TYPE_ERROR_PROTOTYPE,
)
from jsengine.objects.isolate cimport Isolate, StopReason, TERMINATION, intrinsic, set_root
from jsengine.objects.names_gen cimport NAME_constructor, NAME_message, NAME_name, NAME_stack
from jsengine.objects.object cimport add_property, is_callable, new_object
from jsengine.objects.property_table cimport CONFIGURABLE, HIDDEN_ATTRIBUTES, IS_ACCESSOR
from jsengine.objects.string cimport flatten, text_of
from jsengine.objects.string_builder cimport (
    StringBuilder, append_ascii, append_string, append_text, append_unit, finish_string, start_string,
)
from jsengine.runtime.behaviours.internal_methods cimport Descriptor, ordinary_get_own_property
from jsengine.runtime.operations.conversions cimport key_to_value, to_string
from jsengine.runtime.stack_trace cimport capture_stack

cdef enum:
    LONGEST_QUOTATION = 200
    MOST_PEEKED_PROTOTYPES = 1000


cdef Value throw_value(Isolate* vm, Value exception) except NULL nogil:
    vm.exception = exception
    return NULL


cdef Value catch_exception(Isolate* vm) except NULL nogil:
    cdef Value exception = vm.exception
    if exception == TERMINATION:
        return NULL
    vm.exception = NULL
    return exception


cdef void make_stop_pending(Isolate* vm, StopReason reason) noexcept nogil:
    if vm.exception != TERMINATION and (vm.frame != NULL or vm.wasm_call != NULL):
        set_root(vm, ROOT_STOPPED_FRAMES, capture_stack(vm, NULL))
    vm.stop_reason = reason
    vm.exception = TERMINATION


cdef int stop_script(Isolate* vm, StopReason reason) except -1 nogil:
    make_stop_pending(vm, reason)
    return -1


cdef ErrorObject* new_error(Isolate* vm, Object* prototype, String* message) noexcept nogil:
    return new_error_above(vm, prototype, message, NULL)


cdef ErrorObject* new_error_above(Isolate* vm, Object* prototype, String* message, Value above) noexcept nogil:
    cdef Object* error = new_object(vm, KIND_ERROR, prototype)
    (<ErrorObject*>error).stack = <Value>capture_stack(vm, above)
    add_property(vm, error, NAME_stack, <Value>intrinsic(vm, ERROR_STACK_ACCESSOR), IS_ACCESSOR | CONFIGURABLE)
    if message != NULL:
        add_property(vm, error, NAME_message, <Value>message, HIDDEN_ATTRIBUTES)
    return <ErrorObject*>error


cdef Value peek_property(Isolate* vm, Object* start, Key key) noexcept nogil:
    cdef Descriptor found
    for _ in range(MOST_PEEKED_PROTOTYPES):
        if start == NULL:
            break
        if ordinary_get_own_property(vm, start, key, &found):
            return found.value if found.value != NULL else UNDEFINED
        start = start.shape.prototype
    return UNDEFINED


cdef int append_quotation(StringBuilder* builder, String* string) except -1 nogil:
    flatten(builder.vm, string)
    append_text(builder, text_slice(text_of(string), 0, min(string.length, <uint32_t>LONGEST_QUOTATION)))
    return append_ascii(builder, "..." if string.length > LONGEST_QUOTATION else "")


cdef int append_object(StringBuilder* builder, Object* described) except -1 nogil:
    cdef Isolate* vm = builder.vm
    cdef bint function = is_callable(<Value>described)
    cdef Value named = <Value>described if function else peek_property(vm, described, NAME_constructor)
    cdef Value name = peek_property(vm, <Object*>named, NAME_name) if is_object(named) else UNDEFINED
    append_ascii(builder, "function " if function else "#<")
    if is_string(name) and (<String*>name).length:
        append_quotation(builder, <String*>name)
    else:
        append_ascii(builder, "(anonymous)" if function else "Object")
    return append_ascii(builder, "" if function else ">")


cdef int append_description(StringBuilder* builder, Value value) except -1 nogil:
    if is_object(value):
        return append_object(builder, <Object*>value)
    if not is_symbol(value):
        return append_quotation(builder, to_string(builder.vm, value))
    cdef bint private = is_private_key(<Key>value)
    append_ascii(builder, "" if private else "Symbol(")
    if (<Symbol*>value).description != NULL:
        append_quotation(builder, (<Symbol*>value).description)
    return append_ascii(builder, "" if private else ")")


cdef String* format_message(Isolate* vm, const char* message, const void* a, const void* b) except NULL nogil:
    cdef StringBuilder builder
    start_string(&builder, vm)
    while message[0]:
        if message[0] != c'%' or message[1] not in b"sdktv":
            append_unit(&builder, <uint8_t>message[0])
            message += 1
            continue
        if message[1] == c's':
            append_ascii(&builder, <const char*>a)
        elif message[1] == c'd':
            append_description(&builder, from_int64(<intptr_t>a))
        elif message[1] == c'k':
            append_description(&builder, key_to_value(vm, <Key>a))
        elif message[1] == c't':
            append_string(&builder, <String*>a)
        else:
            append_description(&builder, <Value>a)
        a = b
        message += 2
    return finish_string(&builder)


cdef Value throw_error(
    Isolate* vm, int prototype, const char* message, const void* a, const void* b
) except NULL nogil:
    cdef String* text = format_message(vm, message, a, b)
    return throw_value(vm, <Value>new_error(vm, intrinsic(vm, prototype), text))


cdef Value throw_type_error(Isolate* vm, const char* message, const void* a=NULL, const void* b=NULL) except NULL nogil:
    return throw_error(vm, TYPE_ERROR_PROTOTYPE, message, a, b)


cdef Value throw_range_error(
    Isolate* vm, const char* message, const void* a=NULL, const void* b=NULL
) except NULL nogil:
    return throw_error(vm, RANGE_ERROR_PROTOTYPE, message, a, b)


cdef Value throw_reference_error(
    Isolate* vm, const char* message, const void* a=NULL, const void* b=NULL
) except NULL nogil:
    return throw_error(vm, REFERENCE_ERROR_PROTOTYPE, message, a, b)


cdef Value throw_syntax_error(
    Isolate* vm, const char* message, const void* a=NULL, const void* b=NULL
) except NULL nogil:
    return throw_error(vm, SYNTAX_ERROR_PROTOTYPE, message, a, b)
