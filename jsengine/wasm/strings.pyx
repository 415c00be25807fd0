"""https://webassembly.github.io/spec/js-api/#builtins-js-string

Each is a helper, which compiled code calls directly.
"""

from libc.stdint cimport UINT16_MAX, UINT32_MAX, int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport strlen

from jsengine.base.platform cimport keep_alive, unlikely
from jsengine.base.text cimport (
    Text, ascii_text, lead_surrogate_of, text_at, text_code_point_at, text_copy, text_equals, trail_surrogate_of,
)
from jsengine.base.text_search cimport poll_text
from jsengine.heap.core_cells_gen cimport String, Value
from jsengine.heap.value cimport is_string
from jsengine.heap.wasm_cells_gen cimport WasmArray, WasmContext, WasmModule, WasmType
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.objects.string cimport (
    concatenate, flatten, new_string, string_compare, string_equals, substring, text_of, unit_string,
)
from jsengine.wasm.aggregates cimport array_range
from jsengine.wasm.helpers cimport fail_with_trap, isolate_of, register_helper, wasm_helpers
from jsengine.wasm.instantiation cimport wasm_name
from jsengine.wasm.module cimport (
    DecodedModule, WASM_FUNCTION, WASM_GLOBAL, WasmLink, WasmSpan, decoded_module, type_of_function,
)
from jsengine.wasm.numbers_gen cimport (
    WASM_HELPER_COUNT, WASM_HELPER_STRING_CAST, WASM_HELPER_STRING_CHAR_CODE_AT, WASM_HELPER_STRING_CODE_POINT_AT,
    WASM_HELPER_STRING_COMPARE, WASM_HELPER_STRING_CONCAT, WASM_HELPER_STRING_EQUALS, WASM_HELPER_STRING_FROM_CHAR_CODE,
    WASM_HELPER_STRING_FROM_CHAR_CODE_ARRAY, WASM_HELPER_STRING_FROM_CODE_POINT,
    WASM_HELPER_STRING_INTO_CHAR_CODE_ARRAY, WASM_HELPER_STRING_LENGTH, WASM_HELPER_STRING_SUBSTRING,
    WASM_HELPER_STRING_TEST, WASM_TRAP_CAST, WASM_TRAP_CODE_POINT, WASM_TRAP_STRING_INDEX,
)
from jsengine.wasm.reader cimport WasmReader, reject_module
from jsengine.wasm.types cimport (
    WASM_ARRAY_FORM, WASM_DEFINED, WASM_EXTERNREF, WASM_FUNCTION_FORM, WASM_I16, WASM_I32, WASM_MUTABLE, WASM_NON_NULL,
    WasmCodes, heap_type, lone_type,
)

cdef enum:
    BUILTIN_COUNT = WASM_HELPER_COUNT - WASM_HELPER_STRING_CAST
    MAX_CODE_POINT = 0x10FFFF

ctypedef int64_t (*StringHelper)(WasmContext*, uint64_t, uint64_t, uint64_t) except -1 nogil

# In a signature the result comes first. `i` is an i32, `e` an externref, `E` one that is not null, and `a` an array.
cdef struct Builtin:
    const char* name
    const char* signature

cdef Builtin[<int>BUILTIN_COUNT] builtins


cdef inline String* string_in(WasmContext* context, Value reference) except NULL nogil:
    if unlikely(reference == NULL or not is_string(reference)):
        fail_with_trap(context, WASM_TRAP_CAST)
    return <String*>reference


cdef inline String* flat_string_in(WasmContext* context, Value reference) except NULL nogil:
    return flatten(isolate_of(context), string_in(context, reference))


cdef int64_t cast(WasmContext* context, Value reference) except -1 nogil:
    return <int64_t>string_in(context, reference)


cdef int64_t test(WasmContext* context, Value reference) except -1 nogil:
    return reference != NULL and is_string(reference)


cdef int64_t from_char_code_array(WasmContext* context, WasmArray* array, uint64_t start, uint64_t end) except -1 nogil:
    cdef uint8_t* units = array_range(context, array, start, end - start if start <= end else UINT32_MAX)
    poll_text(&isolate_of(context).heap.limits, end - start)
    cdef String* made = new_string(isolate_of(context), Text(units, end - start, True))
    keep_alive(array)
    return <int64_t>made


cdef int64_t into_char_code_array(
    WasmContext* context, Value reference, WasmArray* array, uint64_t start
) except -1 nogil:
    cdef Text text = text_of(flat_string_in(context, reference))
    text_copy(array_range(context, array, start, text.length), True, text)
    poll_text(&isolate_of(context).heap.limits, text.length)
    return text.length


cdef int64_t from_char_code(WasmContext* context, uint64_t unit) except -1 nogil:
    return <int64_t>unit_string(isolate_of(context), <uint16_t>unit)


cdef int64_t from_code_point(WasmContext* context, uint64_t code_point) except -1 nogil:
    cdef uint16_t[2] pair = [lead_surrogate_of(code_point), trail_surrogate_of(code_point)]
    if code_point > MAX_CODE_POINT:
        fail_with_trap(context, WASM_TRAP_CODE_POINT)
    if code_point <= UINT16_MAX:
        return from_char_code(context, code_point)
    return <int64_t>new_string(isolate_of(context), Text(&pair[0], 2, True))


cdef inline String* string_with_index(WasmContext* context, Value reference, uint64_t index) except NULL nogil:
    cdef String* string = flat_string_in(context, reference)
    if unlikely(index >= string.length):
        fail_with_trap(context, WASM_TRAP_STRING_INDEX)
    return string


cdef int64_t char_code_at(WasmContext* context, Value reference, uint64_t index) except -1 nogil:
    return text_at(text_of(string_with_index(context, reference, index)), index)


cdef int64_t code_point_at(WasmContext* context, Value reference, uint64_t index) except -1 nogil:
    return text_code_point_at(text_of(string_with_index(context, reference, index)), index)


cdef int64_t length(WasmContext* context, Value reference) except -1 nogil:
    return string_in(context, reference).length


cdef int64_t concat(WasmContext* context, Value first, Value second) except -1 nogil:
    poll_isolate(isolate_of(context), 1)
    return <int64_t>concatenate(isolate_of(context), string_in(context, first), string_in(context, second))


cdef int64_t part(WasmContext* context, Value reference, uint64_t start, uint64_t end) except -1 nogil:
    cdef String* string = flat_string_in(context, reference)
    poll_isolate(isolate_of(context), 1)
    end = min(end, <uint64_t>string.length)
    return <int64_t>substring(isolate_of(context), string, min(start, end), end)


cdef int64_t equals(WasmContext* context, Value first, Value second) except -1 nogil:
    cdef String* left = string_in(context, first) if first != NULL else NULL
    cdef String* right = string_in(context, second) if second != NULL else NULL
    return left == right or (left != NULL and right != NULL and string_equals(isolate_of(context), left, right))


cdef int64_t compare(WasmContext* context, Value first, Value second) except -1 nogil:
    cdef int order = 0
    string_compare(isolate_of(context), string_in(context, first), string_in(context, second), &order)
    return <uint32_t>((order > 0) - (order < 0))


cdef int call_string_builtin(WasmContext* context, int builtin, uint64_t* words) except -1 nogil:
    cdef StringHelper helper = <StringHelper>wasm_helpers()[WASM_HELPER_STRING_CAST + builtin - 1]
    words[0] = helper(context, words[0], words[1], words[2])
    return 0


# Importing

cdef WasmType* type_of_builtin(Isolate* vm, const char* signature) except NULL nogil:
    cdef WasmCodes nothing = WasmCodes(NULL, 0, 0)
    cdef WasmType* array = lone_type(vm, WASM_ARRAY_FORM, WasmCodes(NULL, 1, WASM_I16 | WASM_MUTABLE), nothing, NULL)
    cdef uint32_t[4] codes
    cdef uint32_t index, count = strlen(signature)
    for index in range(count):
        if signature[index] in b"eE":
            codes[index] = WASM_EXTERNREF if signature[index] == c'e' else WASM_EXTERNREF | WASM_NON_NULL
        else:
            codes[index] = WASM_I32 if signature[index] == c'i' else WASM_DEFINED
    return lone_type(vm, WASM_FUNCTION_FORM, WasmCodes(&codes[1], count - 1, 0), WasmCodes(&codes[0], 1, 0), array)


cdef inline bint is_named(WasmSpan name, const char* text) noexcept nogil:
    return text_equals(Text(name.data, name.size, False), ascii_text(text))


cdef int recognize_import(WasmReader* reader, WasmModule* owner, WasmLink* link) except -1 nogil:
    cdef DecodedModule* module = decoded_module(owner)
    cdef Isolate* vm = reader.vm
    cdef int index
    if owner.string_module != NULL and string_equals(vm, owner.string_module, wasm_name(vm, link.module)):
        link.is_provided = (
            link.kind == WASM_GLOBAL
            and not module.globals[link.index].is_mutable
            and heap_type(module.globals[link.index].type) == WASM_EXTERNREF
        )
        return 0 if link.is_provided else reject_module(reader, "a string constant must be an immutable externref")
    for index in range(BUILTIN_COUNT if owner.has_builtins and is_named(link.module, "wasm:js-string") else 0):
        if is_named(link.name, builtins[index].name):
            if link.kind != WASM_FUNCTION or (
                type_of_function(module, link.index).shared != type_of_builtin(vm, builtins[index].signature)
            ):
                reject_module(reader, "a string builtin is imported with the wrong type")
            link.is_provided, module.functions[link.index].builtin = True, index + 1
    return 0


cdef void define_builtin(int helper, const char* name, const char* signature, void* function) noexcept nogil:
    builtins[helper - WASM_HELPER_STRING_CAST] = Builtin(name, signature)
    register_helper(helper, function)


define_builtin(WASM_HELPER_STRING_CAST, "cast", "Ee", <void*>cast)
define_builtin(WASM_HELPER_STRING_TEST, "test", "ie", <void*>test)
define_builtin(WASM_HELPER_STRING_FROM_CHAR_CODE_ARRAY, "fromCharCodeArray", "Eaii", <void*>from_char_code_array)
define_builtin(WASM_HELPER_STRING_INTO_CHAR_CODE_ARRAY, "intoCharCodeArray", "ieai", <void*>into_char_code_array)
define_builtin(WASM_HELPER_STRING_FROM_CHAR_CODE, "fromCharCode", "Ei", <void*>from_char_code)
define_builtin(WASM_HELPER_STRING_FROM_CODE_POINT, "fromCodePoint", "Ei", <void*>from_code_point)
define_builtin(WASM_HELPER_STRING_CHAR_CODE_AT, "charCodeAt", "iei", <void*>char_code_at)
define_builtin(WASM_HELPER_STRING_CODE_POINT_AT, "codePointAt", "iei", <void*>code_point_at)
define_builtin(WASM_HELPER_STRING_LENGTH, "length", "ie", <void*>length)
define_builtin(WASM_HELPER_STRING_CONCAT, "concat", "Eee", <void*>concat)
define_builtin(WASM_HELPER_STRING_SUBSTRING, "substring", "Eeii", <void*>part)
define_builtin(WASM_HELPER_STRING_EQUALS, "equals", "iee", <void*>equals)
define_builtin(WASM_HELPER_STRING_COMPARE, "compare", "iee", <void*>compare)
