"""https://webassembly.github.io/spec/js-api/#exported-function-exotic-objects

Arguments wait on the native stack, where the collector sees the references among them. Unwinding skips only frames of
compiled code and the helper that asks for it, so a helper must own nothing by then.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from jsengine.base.platform cimport bits_double, double_bits, keep_alive, likely, on_the_stack
from jsengine.heap.core_cells_gen cimport Array, Callable, KIND_NATIVE_FUNCTION, Key, NativeFunction, Value
from jsengine.heap.value cimport (
    NULL_VALUE, UNDEFINED, as_double, as_int, from_int, from_number, has_kind, is_int, is_number,
)
from jsengine.heap.wasm_cells_gen cimport WasmContext, WasmReference
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.atoms cimport intern_text
from jsengine.objects.function cimport new_native_function
from jsengine.objects.isolate cimport Arguments, Isolate, argument, check_recursion, store
from jsengine.objects.string cimport text_of
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.bigint cimport bigint_from_int64, bigint_low_bits, to_bigint
from jsengine.runtime.operations.calls cimport enter_callee
from jsengine.runtime.operations.conversions cimport number_to_string, to_number, to_uint32
from jsengine.runtime.operations.iteration cimport append_iterable
from jsengine.runtime.stack_trace cimport WasmCall
from jsengine.wasm.module cimport (
    WASM_EXTERNREF, WASM_F32, WASM_F64, WASM_I32, WASM_I64, WASM_V128, WasmFunctionType, WasmSpan, has_vector,
)
from jsengine.wasm.numbers_gen cimport WASM_REGISTER_ARGUMENTS, WASM_SLOT_BYTES


cdef extern from "landing.h" nogil:
    bint js_call_with_landing(void* code, void* receiver, uint64_t* words, void** landing) noexcept
    void js_unwind(void* landing) noexcept

cdef enum:
    SLOT_WORDS = WASM_SLOT_BYTES // 8

cdef union Single:
    float number
    uint32_t bits


cdef void unwind_wasm(Isolate* vm) noexcept nogil:
    js_unwind((<WasmCall*>vm.wasm_call).landing)


cdef int reject_vector(Isolate* vm) except -1 nogil:
    throw_type_error(vm, "type incompatibility when transforming from/to JS")
    return -1


cdef int to_wasm_word(Isolate* vm, Value value, int type, uint64_t* word) except -1 nogil:
    cdef Single single
    if type == WASM_I32:
        word[0] = <uint32_t>to_uint32(vm, value)
    elif type == WASM_I64:
        word[0] = bigint_low_bits(to_bigint(vm, value))
    elif type == WASM_F32:
        single.number = <float>as_double(to_number(vm, value))
        word[0] = single.bits
    elif type == WASM_F64:
        word[0] = double_bits(as_double(to_number(vm, value)))
    elif type == WASM_V128:
        reject_vector(vm)
    elif value == NULL_VALUE:
        word[0] = 0
    elif type == WASM_EXTERNREF:
        word[0] = <uint64_t>value
    else:
        word[0] = <uint64_t>exported_reference(value)
        if word[0] == 0:
            throw_type_error(vm, "%v is neither null nor a function exported from WebAssembly", value)
    return 0


cdef Value from_wasm_word(Isolate* vm, uint64_t word, int type) except NULL nogil:
    cdef Single single
    if type == WASM_I32:
        return from_int(<int32_t>word)
    elif type == WASM_I64:
        return <Value>bigint_from_int64(vm, word)
    elif type == WASM_F32:
        single.bits = word
        return from_number(single.number)
    elif type == WASM_F64:
        return from_number(bits_double(word))
    elif type == WASM_V128:
        reject_vector(vm)
    if word == 0:
        return NULL_VALUE
    return <Value>word if type == WASM_EXTERNREF else exported_function(vm, <WasmReference*>word)


cdef inline int pass_to_wasm(Isolate* vm, Value value, int type, uint64_t* word) except -1 nogil:
    if likely(type == WASM_I32 and is_int(value)):
        word[0] = <uint32_t>as_int(value)
    elif type == WASM_F64 and is_number(value):
        word[0] = double_bits(as_double(value))
    else:
        to_wasm_word(vm, value, type, word)
    return 0


cdef inline Value pass_from_wasm(Isolate* vm, uint64_t word, int type) except NULL nogil:
    if likely(type == WASM_I32):
        return from_int(<int32_t>word)
    return from_number(bits_double(word)) if type == WASM_F64 else from_wasm_word(vm, word, type)


cdef inline int check_crossing(Isolate* vm, WasmFunctionType* type) except -1 nogil:
    if type.is_wide and (has_vector(type.parameters) or has_vector(type.results)):
        reject_vector(vm)
    return 0


cdef inline size_t slots_for(WasmFunctionType* type) noexcept nogil:
    return max(type.parameters.size, type.results.size, 1U)


cdef Value gather_results(Isolate* vm, WasmSpan types, uint64_t* row) except NULL nogil:
    cdef Array* results = new_array(vm)
    cdef uint32_t index
    for index in range(types.size):
        array_push(vm, results, from_wasm_word(vm, row[index * SLOT_WORDS], types.data[index]))
    return <Value>results


cdef Value call_wasm(Isolate* vm, WasmReference* callee, Arguments* args) except NULL nogil:
    cdef WasmFunctionType* type = <WasmFunctionType*>callee.type
    cdef uint64_t[<int>WASM_REGISTER_ARGUMENTS] words
    cdef uint64_t* row = words
    cdef uint32_t index, stride = 1
    check_crossing(vm, type)
    if type.is_wide:
        row, stride = <uint64_t*>on_the_stack(slots_for(type) * WASM_SLOT_BYTES), SLOT_WORDS
        words[0] = <uint64_t>row
    check_recursion(vm)
    for index in range(type.parameters.size):
        pass_to_wasm(vm, argument(args, index), type.parameters.data[index], &row[index * stride])
    cdef WasmCall call = WasmCall(<WasmCall*>vm.wasm_call, vm.frame, NULL, NULL)
    vm.wasm_call = &call
    cdef bint has_returned = js_call_with_landing((<void**>callee.entry)[0], callee.receiver, words, &call.landing)
    vm.wasm_call = call.outer
    if not has_returned:
        return NULL
    cdef Value result = UNDEFINED
    if type.results.size == 1:
        result = pass_from_wasm(vm, row[0], type.results.data[0])
    elif type.results.size:
        result = gather_results(vm, type.results, row)
    keep_alive(callee)
    return result


cdef Value call_exported(Isolate* vm, Arguments* args) except NULL nogil:
    return call_wasm(vm, <WasmReference*>(<NativeFunction*>args.callee).captures[0], args)


cdef Value exported_function(Isolate* vm, WasmReference* reference) except NULL nogil:
    cdef NativeFunction* function
    cdef Key name
    if reference.exported == NULL:
        name = <Key>intern_text(vm, text_of(number_to_string(vm, from_int(reference.index))))
        function = new_native_function(vm, call_exported, name, (<WasmFunctionType*>reference.type).parameters.size, 1)
        function.captures[0] = <Value>reference
        store(vm, reference, &reference.exported, function)
    return reference.exported


cdef WasmReference* exported_reference(Value value) noexcept nogil:
    if has_kind(value, KIND_NATIVE_FUNCTION) and (<NativeFunction*>value).entry == <void*>call_exported:
        return <WasmReference*>(<NativeFunction*>value).captures[0]
    return NULL


cdef int scatter_results(Isolate* vm, Value returned, WasmSpan types, uint64_t* row) except -1 nogil:
    cdef Array* results = append_iterable(vm, new_array(vm), returned)
    cdef uint32_t index
    if results.count != types.size:
        throw_type_error(vm, "multi-return length mismatch")
    for index in range(types.size):
        to_wasm_word(vm, results.items[index], types.data[index], &row[index * SLOT_WORDS])
    return 0


cdef inline int run_import(Isolate* vm, WasmReference* callee, uint64_t* words) except -1 nogil:
    cdef WasmFunctionType* type = <WasmFunctionType*>callee.type
    cdef uint64_t* row = <uint64_t*>words[0] if type.is_wide else words
    cdef uint32_t index, stride = SLOT_WORDS if type.is_wide else 1
    check_crossing(vm, type)
    cdef Value* values = <Value*>on_the_stack(slots_for(type) * sizeof(Value))
    for index in range(type.parameters.size):
        values[index] = pass_from_wasm(vm, row[index * stride], type.parameters.data[index])
    cdef Arguments args = Arguments(<Callable*>callee.imported, UNDEFINED, UNDEFINED, values, type.parameters.size)
    cdef Value returned = enter_callee(vm, &args)
    if type.results.size == 1:
        pass_to_wasm(vm, returned, type.results.data[0], row)
    elif type.results.size:
        scatter_results(vm, returned, type.results, row)
    keep_alive(callee)
    return 0


cdef int64_t call_import(WasmContext* context, WasmReference* callee, uint64_t* words, void* frame) except -1 nogil:
    cdef Isolate* vm = <Isolate*>context.limits
    cdef WasmCall* call = <WasmCall*>vm.wasm_call
    call.exit = frame
    run_import(vm, callee, words)
    call.exit = NULL
    return 0


cdef void bind_import(Isolate* vm, WasmReference* reference, Value function) noexcept nogil:
    store(vm, reference, &reference.receiver, reference)
    store(vm, reference, &reference.imported, function)
