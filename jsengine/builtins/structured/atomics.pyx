"""The Atomics object: https://tc39.es/ecma262/#sec-atomics-object

Every operation that writes is a loop around one compare-and-swap; the variant says which.
"""

from libc.math cimport INFINITY, isnan
from libc.stdint cimport int64_t, uint64_t

from jsengine.base.calendar cimport MS_PER_SECOND
from jsengine.builtins.define cimport define_intrinsic_object, define_method, variant_of
from jsengine.builtins.numbers.number cimport is_integral_number
from jsengine.heap.core_cells_gen cimport KIND_SHARED_ARRAY_BUFFER, KIND_TYPED_ARRAY, Object, TypedArray, Value
from jsengine.heap.value cimport UNDEFINED, as_double, from_bool, from_int, from_int64, has_kind, is_object
from jsengine.objects.intrinsics_gen cimport ATOMICS_OBJECT
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport NAME_async, NAME_value
from jsengine.objects.object cimport add_property, new_plain_object
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.runtime.behaviours.typed_array cimport (
    holds_bigints, load_element, store_element, typed_array_data, typed_array_length, validate_typed_array,
)
from jsengine.runtime.data.typed_elements cimport (
    ELEMENT_BIGINT64, ELEMENT_FLOAT16, ELEMENT_FLOAT32, ELEMENT_FLOAT64, ELEMENT_INT32, ELEMENT_UINT8_CLAMPED,
    element_shift,
)
from jsengine.runtime.data.waiters cimport (
    WaitRequest, load_shared_word, notify_waiters, swap_shared_word_if, wait_asynchronously, wait_blocking,
)
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.bigint cimport to_bigint
from jsengine.runtime.operations.conversions cimport to_index, to_integer_or_infinity, to_number

cdef enum Update:
    UPDATE_ADD
    UPDATE_AND
    UPDATE_EXCHANGE
    UPDATE_OR
    UPDATE_STORE
    UPDATE_SUB
    UPDATE_XOR

cdef const char* INVALID_INDEX = "Invalid atomic access index"

# The element that the first two arguments name.
cdef struct Target:
    TypedArray* array
    int64_t index
    int shift


cdef TypedArray* integer_array(Isolate* vm, Value value, bint waitable) except NULL nogil:
    # https://tc39.es/ecma262/#sec-validateintegertypedarray
    cdef TypedArray* array = <TypedArray*>value
    if has_kind(value, KIND_TYPED_ARRAY):
        validate_typed_array(vm, array)
        if array.element_type in (ELEMENT_INT32, ELEMENT_BIGINT64):
            return array
        if not waitable and array.element_type not in (
            ELEMENT_UINT8_CLAMPED, ELEMENT_FLOAT16, ELEMENT_FLOAT32, ELEMENT_FLOAT64
        ):
            return array
    if waitable:
        return <TypedArray*>throw_type_error(vm, "%v is not an int32 or BigInt64 typed array.", value)
    return <TypedArray*>throw_type_error(vm, "%v is not an integer typed array.", value)


cdef int find_target(Isolate* vm, Arguments* args, bint waitable, Target* target) except -1 nogil:
    # https://tc39.es/ecma262/#sec-validateatomicaccess
    target.array = integer_array(vm, argument(args, 0), waitable)
    target.shift = element_shift(target.array.element_type)
    cdef int64_t length = typed_array_length(target.array)
    target.index = to_index(vm, argument(args, 1), INVALID_INDEX)
    if target.index >= length:
        throw_range_error(vm, INVALID_INDEX)
    return 0


cdef void* locate(Isolate* vm, const Target* target) except NULL nogil:
    # https://tc39.es/ecma262/#sec-revalidateatomicaccess
    if target.index >= validate_typed_array(vm, target.array):
        throw_range_error(vm, INVALID_INDEX)
    return typed_array_data(target.array) + (target.index << target.shift)


cdef Value to_operand(Isolate* vm, const Target* target, Value value) except NULL nogil:
    if holds_bigints(target.array.element_type):
        return <Value>to_bigint(vm, value)
    return to_integer_or_infinity(vm, value)


cdef uint64_t operand_word(const Target* target, Value operand) noexcept nogil:
    cdef uint64_t word = 0
    store_element(target.array.element_type, &word, 0, operand)
    return word


cdef Value word_value(Isolate* vm, const Target* target, uint64_t word) noexcept nogil:
    return load_element(vm, target.array.element_type, &word, 0)


cdef inline uint64_t updated(int update, uint64_t old, uint64_t operand) noexcept nogil:
    if update == UPDATE_ADD:
        return old + operand
    elif update == UPDATE_SUB:
        return old - operand
    elif update == UPDATE_AND:
        return old & operand
    elif update == UPDATE_OR:
        return old | operand
    elif update == UPDATE_XOR:
        return old ^ operand
    return operand


cdef Value read_modify_write(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-atomicreadmodifywrite and #sec-atomics.store
    cdef Target target
    find_target(vm, args, False, &target)
    cdef Value operand = to_operand(vm, &target, argument(args, 2))
    cdef void* place = locate(vm, &target)
    cdef uint64_t word = operand_word(&target, operand), old
    cdef int update = variant_of(args)
    while True:
        old = load_shared_word(place, target.shift)
        if swap_shared_word_if(place, target.shift, old, updated(update, old, word)) == old:
            return operand if update == UPDATE_STORE else word_value(vm, &target, old)


cdef Value compare_exchange(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-atomics.compareexchange
    cdef Target target
    find_target(vm, args, False, &target)
    cdef uint64_t expected = operand_word(&target, to_operand(vm, &target, argument(args, 2)))
    cdef uint64_t replacement = operand_word(&target, to_operand(vm, &target, argument(args, 3)))
    return word_value(vm, &target, swap_shared_word_if(locate(vm, &target), target.shift, expected, replacement))


cdef Value is_lock_free(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-atomics.islockfree
    cdef double size = as_double(to_integer_or_infinity(vm, argument(args, 0)))
    return from_bool(size == 1 or size == 2 or size == 4 or size == 8)


cdef Value load(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-atomics.load
    cdef Target target
    find_target(vm, args, False, &target)
    return word_value(vm, &target, load_shared_word(locate(vm, &target), target.shift))


cdef Value notify(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-atomics.notify
    cdef Target target
    find_target(vm, args, True, &target)
    cdef double most = INFINITY
    if argument(args, 2) != UNDEFINED:
        most = as_double(to_integer_or_infinity(vm, argument(args, 2)))
    if target.array.buffer.kind != KIND_SHARED_ARRAY_BUFFER:
        return from_int(0)
    return from_int64(notify_waiters(vm, target.array.buffer, locate(vm, &target), most))


cdef Value pause(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-atomics.pause
    cdef Value turns = argument(args, 0)
    if turns != UNDEFINED and not is_integral_number(turns):
        return throw_type_error(vm, "Atomics.pause argument must be undefined or an integer")
    return UNDEFINED


cdef int read_wait_request(Isolate* vm, Arguments* args, WaitRequest* request) except -1 nogil:
    # https://tc39.es/ecma262/#sec-dowait
    cdef Target target
    request.buffer = integer_array(vm, argument(args, 0), True).buffer
    if request.buffer.kind != KIND_SHARED_ARRAY_BUFFER:
        throw_type_error(vm, "%v is not a shared typed array.", argument(args, 0))
    find_target(vm, args, True, &target)
    request.expected = operand_word(&target, to_operand(vm, &target, argument(args, 2)))
    cdef double milliseconds = as_double(to_number(vm, argument(args, 3)))
    request.timeout = INFINITY if isnan(milliseconds) else max(milliseconds, 0.0) / <double>MS_PER_SECOND
    request.place = locate(vm, &target)
    request.shift = target.shift
    return 0


cdef Value wait(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-atomics.wait
    cdef WaitRequest request
    read_wait_request(vm, args, &request)
    return wait_blocking(vm, &request)


cdef Value wait_async(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-atomics.waitasync
    cdef WaitRequest request
    read_wait_request(vm, args, &request)
    cdef Value outcome = wait_asynchronously(vm, &request)
    cdef Object* result = new_plain_object(vm)
    add_property(vm, result, NAME_async, from_bool(is_object(outcome)), DEFAULT_ATTRIBUTES)
    add_property(vm, result, NAME_value, outcome, DEFAULT_ATTRIBUTES)
    return <Value>result


cdef void install_atomics(Isolate* vm) noexcept nogil:
    cdef Object* holder = define_intrinsic_object(vm, ATOMICS_OBJECT, "Atomics")
    define_method(vm, holder, "add", read_modify_write, 3).variant = UPDATE_ADD
    define_method(vm, holder, "and", read_modify_write, 3).variant = UPDATE_AND
    define_method(vm, holder, "compareExchange", compare_exchange, 4)
    define_method(vm, holder, "exchange", read_modify_write, 3).variant = UPDATE_EXCHANGE
    define_method(vm, holder, "isLockFree", is_lock_free, 1)
    define_method(vm, holder, "load", load, 2)
    define_method(vm, holder, "notify", notify, 3)
    define_method(vm, holder, "or", read_modify_write, 3).variant = UPDATE_OR
    define_method(vm, holder, "pause", pause, 0)
    define_method(vm, holder, "store", read_modify_write, 3).variant = UPDATE_STORE
    define_method(vm, holder, "sub", read_modify_write, 3).variant = UPDATE_SUB
    define_method(vm, holder, "wait", wait, 4)
    define_method(vm, holder, "waitAsync", wait_async, 4)
    define_method(vm, holder, "xor", read_modify_write, 3).variant = UPDATE_XOR
