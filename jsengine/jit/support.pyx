"""Nothing here has semantics of its own: each function is a fast path at most, and then what the interpreter calls."""

from libc.stdint cimport UINT32_MAX, int32_t, uint16_t, uint32_t, uint64_t, uint8_t

from jsengine.base.digits cimport MAX_BIGINT_DIGITS
from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport text_at
from jsengine.heap.compiled_cells_gen cimport CompiledUnit
from jsengine.heap.core_cells_gen cimport (
    Array, BigInt, Callable, Code, Function, KIND_ARGUMENTS, KIND_ARRAY, Key, Object, Scope, String, TypedArray, Value,
    Vector,
)
from jsengine.heap.value cimport (
    HOLE, UNDEFINED, as_double, as_int, from_int, from_int64, from_number, has_kind, is_int, is_number, is_object,
    is_string, is_symbol,
)
from jsengine.ic.keyed cimport load_keyed
from jsengine.ic.named cimport load_named
from jsengine.interpreter.frames cimport inner_code
from jsengine.interpreter.operations cimport (
    close_iteration_quietly, convert_key, throw_not_callable, throw_not_constructor,
)
from jsengine.jit.deoptimizer cimport FRAME_UNCHANGED
from jsengine.jit.observation cimport Observation
from jsengine.jit.policy cimport observation_of, review_compiled_code
from jsengine.objects.array cimport (
    array_push, new_array_from_values, new_array_of_length, new_array_with_capacity, resize_items,
)
from jsengine.objects.function cimport new_closure
from jsengine.objects.isolate cimport Arguments, Frame, Isolate, check_recursion, poll_isolate
from jsengine.objects.lookup cimport (
    ACCESS_CONSTANT, ACCESS_INLINE, ACCESS_OVERFLOW, CacheEntry, PropertySite, megamorphic_entry,
)
from jsengine.objects.object cimport is_callable, is_constructor, slot_address
from jsengine.objects.string cimport STRING_HAS_ATOM, concatenate, flatten, text_of
from jsengine.runtime.behaviours.typed_array cimport measure_typed_array
from jsengine.runtime.operations.bigint cimport bigint_apply
from jsengine.runtime.operations.calls cimport check_argument_count, construct, enter_callee
from jsengine.runtime.operations.conversions cimport to_number
from jsengine.runtime.operations.iteration cimport (
    Iteration, close_iteration, require_iterator_result, step_iteration, value_of_result,
)
from jsengine.runtime.operations.operators cimport (
    OPERATOR_ADD, OPERATOR_SHIFT_LEFT, ORDER_GREATER, ORDER_LESS, Operator, apply_operator, compare_values, type_name,
    type_of,
)

cdef enum:
    CHECKS_PER_FORCED_EXIT = 8

cdef struct FrameRecord:
    Frame frame
    Value function
    Value this


cdef bint interrupt_in(Isolate* vm, Frame* frame, CompiledUnit* unit, uint64_t inlined) except -1 nogil:
    # The compiled code remembers what `vm.frame` is.
    cdef Frame* innermost = vm.frame
    cdef Observation* observation = observation_of(vm)
    observation.interrupted, observation.inlined = unit, inlined
    vm.frame = frame
    try:
        poll_isolate(vm, 0)
    finally:
        observation.inlined = 0
        vm.frame = innermost
    unit.idle_periods = 0
    review_compiled_code(vm, unit)
    return unit.spot.unit != unit


cdef bint interrupt_compiled_call(
    Isolate* vm, Arguments* args, Frame* caller, uint16_t* pc, CompiledUnit* unit, uint64_t inlined
) except -1 nogil:
    # In a loop the stack is as deep as it was at the entry, where no handler could have caught this.
    if pc == unit.spot.code.units:
        check_recursion(vm)
    cdef FrameRecord record
    record.frame.caller = vm.frame if caller == FRAME_UNCHANGED else caller
    record.frame.pc, record.frame.code = pc, unit.spot.code
    record.function, record.this = <Value>args.callee, args.this
    return interrupt_in(vm, &record.frame, unit, inlined)


cdef bint interrupt_compiled_loop(
    Isolate* vm, Frame* frame, Frame* unused, uint16_t* pc, CompiledUnit* unit, uint64_t inlined
) except -1 nogil:
    cdef uint16_t* saved = frame.pc
    frame.pc = pc
    cdef bint replaced = interrupt_in(vm, frame, unit, inlined)
    frame.pc = saved
    return replaced


cdef bint is_exit_forced(Isolate* vm) noexcept nogil:
    cdef Observation* observation = observation_of(vm)
    observation.dice = observation.dice * 1664525U + 1013904223U
    return observation.dice < UINT32_MAX // CHECKS_PER_FORCED_EXIT


# Values

cdef void* flattened_data(Isolate* vm, String* rope) except NULL nogil:
    return flatten(vm, rope).data


cdef Value add_any(Isolate* vm, Value left, Value right) except NULL nogil:
    if is_string(left) and is_string(right):
        return <Value>concatenate(vm, <String*>left, <String*>right)
    return apply_operator(vm, OPERATOR_ADD, left, right)


cdef Value apply_unless_too_large(Isolate* vm, Operator operator, BigInt* left, BigInt* right) except NULL nogil:
    cdef bint is_long_shift = right.length > 1 or (right.length == 1 and right.digits[0] > MAX_BIGINT_DIGITS)
    if (left.length | right.length) >= MAX_BIGINT_DIGITS // 2 or (operator >= OPERATOR_SHIFT_LEFT and is_long_shift):
        return HOLE
    return <Value>bigint_apply(vm, operator, left, right)


cdef Value number_of_any(Isolate* vm, Value value) except NULL nogil:
    return to_number(vm, value)


cdef Value property_key_of_any(Isolate* vm, Value owner, Value key) except NULL nogil:
    return convert_key(vm, owner, key) if is_object(key) else key


cdef inline bint starts_plainly(String* string) noexcept nogil:
    return string.length != 0 and string.data != NULL


cdef bint are_ordered(Isolate* vm, Value left, Value right, int orderings) except -1 nogil:
    cdef int difference
    if is_string(left) and is_string(right) and starts_plainly(<String*>left) and starts_plainly(<String*>right):
        difference = <int>text_at(text_of(<String*>left), 0) - <int>text_at(text_of(<String*>right), 0)
        if difference:
            return (ORDER_LESS if difference < 0 else ORDER_GREATER) & orderings != 0
    return compare_values(vm, left, right) & orderings != 0


cdef String* type_name_of_any(Isolate* vm, Value value) noexcept nogil:
    return type_name(type_of(value))


cdef bint any_has_type(Isolate* vm, Value value, int number) noexcept nogil:
    return type_of(value) == number


cdef int32_t switch_number(Isolate* vm, Value value, int32_t missing) noexcept nogil:
    if is_number(value):
        value = from_number(as_double(value) + 0.0)
    return as_int(value) if is_int(value) else missing


# Objects

cdef Value load_length(Isolate* vm, PropertySite* site, Value base) except NULL nogil:
    if has_kind(base, KIND_ARRAY):
        return from_int64((<Array*>base).length)
    return from_int((<String*>base).length) if is_string(base) else load_named(vm, site, base)


cdef Value load_computed(Isolate* vm, uint8_t* hints, Value base, Value key) except NULL nogil:
    cdef Array* arguments = <Array*>base
    if is_string(key) and (<String*>key).flags & STRING_HAS_ATOM and is_object(base):
        return load_by_name(vm, hints, <Object*>base, <Key>(<String*>key).owner)
    if is_symbol(key) and is_object(base):
        return load_by_name(vm, hints, <Object*>base, <Key>key)
    if is_int(key) and has_kind(base, KIND_ARGUMENTS) and <uint32_t>as_int(key) < arguments.count:
        if arguments.items[as_int(key)] != HOLE:
            return arguments.items[as_int(key)]
    return load_keyed(vm, hints, base, key)


cdef inline Value load_by_name(Isolate* vm, uint8_t* hints, Object* base, Key name) except NULL nogil:
    cdef CacheEntry* entry = megamorphic_entry(vm.load_cache, vm.load_cache_mask, base.shape, name)
    if entry.shape == base.shape and entry.key == name:
        if entry.access == ACCESS_INLINE:
            return (<Value*>base)[entry.offset]
        if entry.access == ACCESS_OVERFLOW:
            return base.overflow.items[entry.offset]
        if entry.access == ACCESS_CONSTANT and entry.guard.intact:
            return entry.target
    return load_keyed(vm, hints, <Value>base, <Value>name)


cdef Value read_slot(Isolate* vm, Object* holder, uint32_t slot) noexcept nogil:
    return slot_address(holder, slot)[0]


cdef int store_past_end(Isolate* vm, Array* array, Value index, Value value) except -1 nogil:
    if <uint32_t>as_int(index) > array.count:
        resize_items(vm, array, as_int(index))
    return array_push(vm, array, value)


cdef int push_item(Isolate* vm, Array* array, Value value) except -1 nogil:
    array_push(vm, array, value)
    return array.length


cdef Value pop_item(Isolate* vm, Array* array) noexcept nogil:
    if array.count == 0:
        return UNDEFINED
    array.length = array.count = array.count - 1
    cdef Value last = array.items[array.count]
    array.items[array.count] = HOLE
    return UNDEFINED if last == HOLE else last


cdef Array* new_array_of_holes(Isolate* vm, Value length) except NULL nogil:
    return new_array_of_length(vm, as_int(length), vm.realm.array_prototype)


cdef Array* new_array_to_map(Isolate* vm, Value length) except NULL nogil:
    cdef Array* array = new_array_with_capacity(vm, as_int(length))
    array.length = as_int(length)
    return array


cdef Array* array_of_constants(Isolate* vm, Vector* constants) noexcept nogil:
    return new_array_from_values(vm, constants.items, constants.capacity)


cdef Function* closure_of_constant(Isolate* vm, Code* outer, uint32_t slot, Scope* scope) noexcept nogil:
    return new_closure(vm, inner_code(vm, outer, slot), scope)


# Calls

cdef Value enter_any(Isolate* vm, Arguments* args) except NULL nogil:
    if unlikely(not is_callable(<Value>args.callee)):
        throw_not_callable(vm, <Value>args.callee)
    return enter_callee(vm, args)


cdef Value call_any_with_array(Isolate* vm, Value callee, Value this, Array* array) except NULL nogil:
    check_argument_count(vm, array.count)
    cdef Arguments args = Arguments(<Callable*>callee, this, UNDEFINED, array.items, array.count)
    return enter_any(vm, &args)


cdef Object* construct_any(Isolate* vm, Value callee, Value new_target, Value* values, size_t count) except NULL nogil:
    if unlikely(not is_constructor(callee)):
        throw_not_constructor(vm, callee)
    return construct(vm, callee, new_target, values, count)


cdef Object* construct_any_with_array(Isolate* vm, Value callee, Value new_target, Array* array) except NULL nogil:
    return construct_any(vm, callee, new_target, array.items, array.count)


# Iteration

cdef Value step_listed_iteration(Isolate* vm, Iteration* iteration) except NULL nogil:
    cdef Value value
    return value if step_iteration(vm, iteration, &value) else HOLE


cdef int close_listed_iteration(Isolate* vm, bint quiet, Iteration* iteration) except -1 nogil:
    return close_iteration_quietly(vm, iteration) if quiet else close_iteration(vm, iteration)


cdef Value value_of_any_result(Isolate* vm, Value result) except NULL nogil:
    return value_of_result(vm, <Object*>require_iterator_result(vm, result))


cdef bint is_empty_view(Isolate* vm, TypedArray* view) noexcept nogil:
    return measure_typed_array(view) == 0
