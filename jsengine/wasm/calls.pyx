"""https://webassembly.github.io/spec/js-api/#exported-function-exotic-objects

Arguments wait on the native stack, where the collector sees the references among them. Unwinding skips only frames of
compiled code and the helper that asks for it, so a helper must own nothing by then.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from jsengine.base.platform cimport bits_double, double_bits, keep_alive, likely, on_the_stack, unlikely
from jsengine.heap.core_cells_gen cimport Array, Callable, KIND_NATIVE_FUNCTION, Key, NativeFunction, Value
from jsengine.heap.value cimport (
    NULL_VALUE, UNDEFINED, as_double, as_int, from_double, from_int, from_number, has_kind, is_cell, is_int, is_number,
)
from jsengine.heap.wasm_cells_gen cimport (
    KIND_WASM_SUSPENDING, WasmContext, WasmReference, WasmStruct, WasmSuspending, WasmType,
)
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.atoms cimport intern_text
from jsengine.objects.function cimport new_native_function
from jsengine.objects.intrinsics_gen cimport WASM_SUSPEND_ERROR_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, TERMINATION, argument, check_recursion, store
from jsengine.objects.string cimport text_of
from jsengine.runtime.errors cimport catch_exception, throw_error, throw_type_error
from jsengine.runtime.operations.bigint cimport bigint_from_int64, bigint_low_bits, to_bigint
from jsengine.runtime.operations.calls cimport enter_callee
from jsengine.runtime.operations.conversions cimport number_to_string, to_number, to_uint32
from jsengine.runtime.operations.iteration cimport append_iterable
from jsengine.runtime.stack_trace cimport WasmCall
from jsengine.wasm.aggregates cimport is_aggregate
from jsengine.wasm.helpers cimport is_trap, isolate_of, register_helper
from jsengine.wasm.numbers_gen cimport (
    WASM_HELPER_CALL_GUARDED, WASM_HELPER_CALL_IMPORT, WASM_REGISTER_ARGUMENTS, WASM_SLOT_BYTES,
)
from jsengine.wasm.strings cimport call_string_builtin
from jsengine.wasm.suspension cimport call_import_outside, is_on_own_stack
from jsengine.wasm.types cimport (
    ValueType, WASM_ANYREF, WASM_DEFINED, WASM_EXNREF, WASM_EXTERNREF, WASM_F32, WASM_F64, WASM_FUNCREF, WASM_I31REF,
    WASM_I32, WASM_I64, WASM_NON_NULL, WASM_V128, heap_type, is_subtype, member_type, top_type,
)


cdef extern from "landing.h" nogil:
    bint js_call_with_landing(void* code, void* receiver, uint64_t* words, void** landing) noexcept
    void js_unwind(void* landing) noexcept

cdef enum:
    I31_BOUND = 1 << 30
    SLOT_WORDS = WASM_SLOT_BYTES // 8

# The variants of an exported function. All but the first take only i32s.
cdef enum:
    OF_ANY_TYPE, GIVES_NOTHING, GIVES_INT32

cdef union Single:
    float number
    uint32_t bits


cdef void unwind_wasm(Isolate* vm) noexcept nogil:
    js_unwind((<WasmCall*>vm.wasm_call).landing)


cdef int reject_type(Isolate* vm) except -1 nogil:
    throw_type_error(vm, "type incompatibility when transforming from/to JS")
    return -1


cdef inline Value with_i31_as_int(Value value) noexcept nogil:
    """In a reference, a number is an int32 exactly if it is an i31."""
    if not is_number(value):
        return value
    cdef Value number = from_number(as_double(value))
    if not is_int(number) or -I31_BOUND <= as_int(number) < I31_BOUND:
        return number
    return from_double(as_int(number))


cdef int to_reference(Isolate* vm, Value value, ValueType type, uint64_t* word) except -1 nogil:
    cdef int top = top_type(type)
    cdef ValueType actual = ValueType(top | WASM_NON_NULL, NULL)
    cdef Value reference = with_i31_as_int(value)
    if top == WASM_EXNREF:
        reject_type(vm)
    if value == NULL_VALUE:
        reference, actual = NULL, ValueType(type.code & ~WASM_NON_NULL, type.defined)
    elif top == WASM_FUNCREF:
        reference = <Value>exported_reference(value)
        if reference == NULL:
            throw_type_error(vm, "%v is neither null nor a function exported from WebAssembly", value)
        actual = ValueType(WASM_DEFINED | WASM_NON_NULL, (<WasmReference*>reference).type)
    elif top == WASM_ANYREF and is_int(reference):
        actual.code = WASM_I31REF | WASM_NON_NULL
    elif top == WASM_ANYREF and is_aggregate(reference):
        actual = ValueType(WASM_DEFINED | WASM_NON_NULL, (<WasmStruct*>reference).type)
    if not is_subtype(actual, type):
        throw_type_error(vm, "%v does not have the type that WebAssembly expects", value)
    word[0] = <uint64_t>reference
    return 0


cdef int to_wasm_word(Isolate* vm, Value value, ValueType wanted, uint64_t* word) except -1 nogil:
    cdef uint32_t type = wanted.code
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
        reject_type(vm)
    elif heap_type(type) == WASM_EXTERNREF and is_cell(value):
        word[0] = <uint64_t>value
    else:
        to_reference(vm, value, wanted, word)
    return 0


cdef Value from_wasm_word(Isolate* vm, uint64_t word, ValueType given) except NULL nogil:
    cdef uint32_t type = given.code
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
    cdef int top = top_type(given)
    if type == WASM_V128 or top == WASM_EXNREF:
        reject_type(vm)
    if word == 0:
        return NULL_VALUE
    return exported_function(vm, <WasmReference*>word) if top == WASM_FUNCREF else <Value>word


cdef inline int pass_to_wasm(Isolate* vm, Value value, ValueType type, uint64_t* word) except -1 nogil:
    if likely(type.code == WASM_I32 and is_int(value)):
        word[0] = <uint32_t>as_int(value)
    elif type.code == WASM_F64 and is_number(value):
        word[0] = double_bits(as_double(value))
    else:
        to_wasm_word(vm, value, type, word)
    return 0


cdef inline Value pass_from_wasm(Isolate* vm, uint64_t word, ValueType type) except NULL nogil:
    if likely(type.code == WASM_I32):
        return from_int(<int32_t>word)
    return from_number(bits_double(word)) if type.code == WASM_F64 else from_wasm_word(vm, word, type)


cdef inline int check_crossing(Isolate* vm, WasmType* type) except -1 nogil:
    return 0 if likely(type.is_crossable) else reject_type(vm)


cdef inline size_t slots_for(WasmType* type) noexcept nogil:
    return max(<size_t>type.parameter_count, <size_t>type.result_count, <size_t>1)


cdef inline ValueType result_type(WasmType* type, uint32_t index) noexcept nogil:
    return member_type(type, type.parameter_count + index)


cdef Value gather_results(Isolate* vm, WasmType* type, uint64_t* row) except NULL nogil:
    cdef Array* results = new_array(vm)
    cdef uint32_t index
    for index in range(type.result_count):
        array_push(vm, results, from_wasm_word(vm, row[index * SLOT_WORDS], result_type(type, index)))
    return <Value>results


cdef inline bint try_wasm_code(Isolate* vm, void* code, void* receiver, uint64_t* words) noexcept nogil:
    cdef WasmCall call = WasmCall(<WasmCall*>vm.wasm_call, vm.frame, NULL, NULL)
    vm.wasm_call = &call
    cdef bint has_returned = js_call_with_landing(code, receiver, words, &call.landing)
    vm.wasm_call = call.outer
    return has_returned


cdef int run_wasm_code(Isolate* vm, void* code, void* receiver, uint64_t* words) except -1 nogil:
    return 0 if try_wasm_code(vm, code, receiver, words) else -1


cdef Value call_wasm(Isolate* vm, WasmReference* callee, Arguments* args) except NULL nogil:
    cdef WasmType* type = callee.type
    cdef uint64_t[<int>WASM_REGISTER_ARGUMENTS] words
    cdef uint64_t* row = words
    cdef uint32_t index, stride = 1
    check_crossing(vm, type)
    if type.passing:
        row, stride = <uint64_t*>on_the_stack(slots_for(type) * WASM_SLOT_BYTES), SLOT_WORDS
        words[0] = words[1] = <uint64_t>row
    check_recursion(vm)
    for index in range(type.parameter_count):
        pass_to_wasm(vm, argument(args, index), member_type(type, index), &row[index * stride])
    if not try_wasm_code(vm, (<void**>callee.entry)[0], callee.receiver, words):
        return NULL
    cdef Value result = UNDEFINED
    if type.result_count == 1:
        result = pass_from_wasm(vm, words[0], result_type(type, 0))
    elif type.result_count:
        result = gather_results(vm, type, row)
    keep_alive(callee)
    return result


cdef Value call_exported(Isolate* vm, Arguments* args) except NULL nogil:
    """Most calls pass a few int32s and get at most one back, which takes no converting."""
    cdef NativeFunction* function = <NativeFunction*>args.callee
    cdef WasmReference* callee = <WasmReference*>function.captures[0]
    cdef uint64_t[<int>WASM_REGISTER_ARGUMENTS] words
    cdef size_t index
    if function.variant == OF_ANY_TYPE or args.count != <size_t>function.length:
        return call_wasm(vm, callee, args)
    for index in range(args.count):
        if not is_int(args.values[index]):
            return call_wasm(vm, callee, args)
        words[index] = <uint32_t>as_int(args.values[index])
    check_recursion(vm)
    if not try_wasm_code(vm, (<void**>callee.entry)[0], callee.receiver, words):
        return NULL
    return from_int(<int32_t>words[0]) if function.variant == GIVES_INT32 else UNDEFINED


cdef int variant_for(WasmType* type) noexcept nogil:
    cdef uint32_t index
    for index in range(type.parameter_count + type.result_count):
        if type.passing or member_type(type, index).code != WASM_I32:
            return OF_ANY_TYPE
    return GIVES_INT32 if type.result_count else GIVES_NOTHING


cdef Value exported_function(Isolate* vm, WasmReference* reference) except NULL nogil:
    cdef NativeFunction* function
    cdef Key name
    if reference.exported == NULL:
        name = <Key>intern_text(vm, text_of(number_to_string(vm, from_int(reference.index))))
        function = new_native_function(vm, call_exported, name, reference.type.parameter_count, 1)
        function.captures[0], function.variant = <Value>reference, variant_for(reference.type)
        store(vm, reference, &reference.exported, function)
    return reference.exported


cdef WasmReference* exported_reference(Value value) noexcept nogil:
    if has_kind(value, KIND_NATIVE_FUNCTION) and (<NativeFunction*>value).entry == <void*>call_exported:
        return <WasmReference*>(<NativeFunction*>value).captures[0]
    return NULL


cdef int scatter_results(Isolate* vm, Value returned, WasmType* type, uint64_t* row) except -1 nogil:
    cdef Array* results = append_iterable(vm, new_array(vm), returned)
    cdef uint32_t index
    if results.count != type.result_count:
        throw_type_error(vm, "multi-return length mismatch")
    for index in range(type.result_count):
        to_wasm_word(vm, results.items[index], result_type(type, index), &row[index * SLOT_WORDS])
    return 0


cdef Value invoke_import(Isolate* vm, WasmReference* callee, uint64_t* words) except NULL nogil:
    cdef WasmType* type = callee.type
    cdef uint64_t* row = <uint64_t*>words[0] if type.passing else words
    cdef uint32_t index, stride = SLOT_WORDS if type.passing else 1
    check_crossing(vm, type)
    cdef Value* values = <Value*>on_the_stack(slots_for(type) * sizeof(Value))
    # The collector does not look into the row of a tail call.
    for index in range(type.parameter_count):
        values[index] = <Value>row[index * stride]
    for index in range(type.parameter_count):
        values[index] = pass_from_wasm(vm, <uint64_t>values[index], member_type(type, index))
    cdef Value function = callee.imported
    if unlikely(has_kind(function, KIND_WASM_SUSPENDING)):
        function = (<WasmSuspending*>function).function
    cdef Arguments args = Arguments(<Callable*>function, UNDEFINED, UNDEFINED, values, type.parameter_count)
    return enter_callee(vm, &args)


cdef int deliver_results(Isolate* vm, WasmReference* callee, Value returned, uint64_t* words) except -1 nogil:
    cdef WasmType* type = callee.type
    if type.result_count == 1:
        pass_to_wasm(vm, returned, result_type(type, 0), words)
    elif type.result_count:
        scatter_results(vm, returned, type, <uint64_t*>words[1])
    return 0


# These two helpers take the frame pointer of the stencil that stands in. The result replaces the first word.

cdef int64_t call_import(WasmContext* context, WasmReference* callee, uint64_t* words, void* frame) except -1 nogil:
    cdef Isolate* vm = isolate_of(context)
    cdef WasmCall* call = <WasmCall*>vm.wasm_call
    call.exit = frame
    if unlikely(is_int(callee.imported)):
        call_string_builtin(context, as_int(callee.imported), words)
    elif unlikely(is_on_own_stack(vm)):
        call_import_outside(vm, callee, words)
    elif unlikely(has_kind(callee.imported, KIND_WASM_SUSPENDING)):
        throw_error(vm, WASM_SUSPEND_ERROR_PROTOTYPE, "trying to suspend without WebAssembly.promising", NULL, NULL)
    else:
        deliver_results(vm, callee, invoke_import(vm, callee, words), words)
    call.exit = NULL
    keep_alive(callee)
    return 0


cdef int64_t call_guarded(WasmContext* context, uint64_t* words, void* frame) except -1 nogil:
    """Leaves what the call throws in the context, unless that is a trap or a stop."""
    cdef Isolate* vm = isolate_of(context)
    cdef WasmCall* call = <WasmCall*>vm.wasm_call
    call.exit = frame
    if unlikely(not try_wasm_code(vm, <void*>context.guarded_code, <void*>context.guarded_receiver, words)):
        if vm.exception == TERMINATION or is_trap(vm.exception):
            return -1
        context.caught = <uint64_t>catch_exception(vm)
    call.exit = NULL
    return 0


cdef void bind_import(Isolate* vm, WasmReference* reference, Value function) noexcept nogil:
    store(vm, reference, &reference.receiver, reference)
    store(vm, reference, &reference.imported, function)


register_helper(WASM_HELPER_CALL_IMPORT, <void*>call_import)
register_helper(WASM_HELPER_CALL_GUARDED, <void*>call_guarded)
