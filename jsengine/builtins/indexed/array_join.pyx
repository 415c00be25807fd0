"""join, toString and toLocaleString. As in every browser, an array that contains itself reads as empty there."""

from libc.stdint cimport int64_t, uint32_t

from jsengine.base.limits cimport EXCESS_STRING_LENGTH
from jsengine.base.number_text cimport format_integer
from jsengine.base.text cimport Text, ascii_text, text_at
from jsengine.builtins.define cimport define_method
from jsengine.builtins.fundamental.object_prototype cimport tagged_string_of
from jsengine.builtins.indexed.array_like cimport array_like_length, element_at, elements_end, this_array_like
from jsengine.heap.core_cells_gen cimport Array, KIND_ARRAY, Object, String, Value
from jsengine.heap.value cimport HOLE, UNDEFINED, as_int, is_int, is_nullish, is_string
from jsengine.objects.array cimport array_push, new_array_of_length
from jsengine.objects.atoms cimport EMPTY_STRING
from jsengine.objects.intrinsics_gen cimport ARRAY_TO_STRING, ROOT_JOIN_STACK
from jsengine.objects.isolate cimport Arguments, Isolate, argument, get_root, poll_isolate, set_intrinsic, set_root
from jsengine.objects.names_gen cimport NAME_join, NAME_toLocaleString
from jsengine.objects.object cimport is_callable
from jsengine.objects.string cimport MAX_STRING_LENGTH, text_of
from jsengine.objects.string_builder cimport (
    StringBuilder, append_string, append_text, append_unit, finish_string, start_string,
)
from jsengine.runtime.operations.calls cimport call0, invoke_method
from jsengine.runtime.operations.conversions cimport to_string
from jsengine.runtime.operations.properties cimport get_property

cdef enum:
    MAX_INTEGER_CHARACTERS = 24


cdef int append_element_text(StringBuilder* builder, Value value, Value* localizing) except -1 nogil:
    cdef char[MAX_INTEGER_CHARACTERS] digits
    if is_nullish(value):
        return 0
    if localizing:
        value = invoke_method(builder.vm, value, NAME_toLocaleString, localizing, 2)
    if is_int(value):
        return append_text(builder, Text(&digits[0], format_integer(as_int(value), digits), False))
    return append_string(builder, <String*>value if is_string(value) else to_string(builder.vm, value))


cdef Value join_elements(
    Isolate* vm, Object* source, int64_t length, Text separator, Value* localizing
) except NULL nogil:
    cdef StringBuilder builder
    cdef int64_t index
    start_string(&builder, vm)
    for index in range(length):
        poll_isolate(vm, 1)
        if separator.length == 0:
            if index >= elements_end(vm, source, length):
                break
        elif index > 0:
            if separator.length == 1:
                append_unit(&builder, text_at(separator, 0))
            else:
                append_text(&builder, separator)
        append_element_text(&builder, element_at(vm, source, index), localizing)
    return <Value>finish_string(&builder)


cdef Value join_unless_cyclic(
    Isolate* vm, Object* source, int64_t length, Text separator, Value* localizing
) except NULL nogil:
    if length == 0:
        return <Value>EMPTY_STRING
    if get_root(vm, ROOT_JOIN_STACK) == NULL:
        # With no prototype, it keeps no realm alive.
        set_root(vm, ROOT_JOIN_STACK, new_array_of_length(vm, 0, NULL))
    cdef Array* joining = <Array*>get_root(vm, ROOT_JOIN_STACK)
    cdef uint32_t index, depth = joining.count
    for index in range(depth):
        if joining.items[index] == <Value>source:
            return <Value>EMPTY_STRING
    array_push(vm, joining, <Value>source)
    try:
        return join_elements(vm, source, length, separator, localizing)
    finally:
        joining.items[depth] = HOLE
        joining.count = depth


cdef Value join_array_like(Isolate* vm, Object* source, int64_t length, Value separator) except NULL nogil:
    cdef Text text = ascii_text(",") if separator == UNDEFINED else text_of(to_string(vm, separator))
    if length > 1 and <double>text.length * (length - 1) > MAX_STRING_LENGTH and source.kind == KIND_ARRAY:
        vm.heap.limits.exceed(&vm.heap.limits, EXCESS_STRING_LENGTH)
    return join_unless_cyclic(vm, source, length, text, NULL)


cdef Value localize_array_like(Isolate* vm, Arguments* args, Object* source, int64_t length) except NULL nogil:
    cdef Value[2] locales_and_options = [argument(args, 0), argument(args, 1)]
    return join_unless_cyclic(vm, source, length, ascii_text(","), locales_and_options)


cdef Value join(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.join
    cdef Object* source = this_array_like(vm, args)
    return join_array_like(vm, source, array_like_length(vm, source), argument(args, 0))


cdef Value to_locale_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.tolocalestring
    cdef Object* source = this_array_like(vm, args)
    return localize_array_like(vm, args, source, array_like_length(vm, source))


cdef Value array_to_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.tostring
    cdef Object* source = this_array_like(vm, args)
    cdef Value method = get_property(vm, source, NAME_join)
    return call0(vm, method, <Value>source) if is_callable(method) else tagged_string_of(vm, <Value>source)


cdef void define_array_joins(Isolate* vm, Object* prototype) noexcept nogil:
    define_method(vm, prototype, "join", join, 1)
    define_method(vm, prototype, "toLocaleString", to_locale_string, 0)
    set_intrinsic(vm, ARRAY_TO_STRING, define_method(vm, prototype, "toString", array_to_string, 0))
