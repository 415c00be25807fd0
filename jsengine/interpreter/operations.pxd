"""The fast paths of the instructions that compute, inlined into their handlers.

`regs` is the current frame's registers and `ip` the running instruction. Whatever may throw or run a script first calls
`save_position`.
"""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t, uint8_t

from jsengine.base.platform cimport add_overflows, likely, multiply_overflows, subtract_overflows, unlikely
from jsengine.bytecode.constants_gen cimport (
    HINT_DOUBLE, HINT_ODDBALL, HINT_OTHER, HINT_STRING, RECEIVER_ARRAY, SCOPE_REGISTER, TYPEOF_FUNCTION, TYPEOF_NUMBER,
    TYPEOF_OBJECT, TYPEOF_STRING, TYPEOF_UNDEFINED,
)
from jsengine.bytecode.format cimport FUNCTION_STRICT
from jsengine.bytecode.opcodes_gen cimport Instruction
from jsengine.heap.core_cells_gen cimport (
    Array, Function, KIND_ARRAY, KIND_TYPED_ARRAY, Key, Object, Scope, String, TypedArray, Value,
)
from jsengine.heap.value cimport (
    HOLE, NULL_VALUE, TRUE, UNDEFINED, as_double, as_int, from_double, from_int, from_int64, from_number, is_cell,
    is_int, is_number, is_object, is_string,
)
from jsengine.ic.keyed cimport load_keyed, store_keyed
from jsengine.ic.named cimport find_site_entry
from jsengine.ic.sites cimport hint_of
from jsengine.objects.array cimport set_item
from jsengine.objects.isolate cimport Frame, Isolate, store
from jsengine.objects.lookup cimport ACCESS_ADD_INLINE, ACCESS_INLINE, ACCESS_OVERFLOW, CacheEntry, PropertySite
from jsengine.objects.object cimport ELEMENTS_FROZEN, is_callable
from jsengine.objects.string cimport STRING_HAS_ATOM
from jsengine.runtime.data.typed_elements cimport has_fast_element, load_number_element, store_number_element
from jsengine.runtime.operations.conversions cimport double_to_int32, to_boolean
from jsengine.runtime.operations.iteration cimport Iteration
from jsengine.runtime.operations.operators cimport (
    OPERATOR_ADD, OPERATOR_BIT_AND, OPERATOR_BIT_OR, OPERATOR_BIT_XOR, OPERATOR_DIVIDE, OPERATOR_EXPONENTIATE,
    OPERATOR_MULTIPLY, OPERATOR_REMAINDER, OPERATOR_SHIFT_LEFT, OPERATOR_SHIFT_RIGHT, OPERATOR_SHIFT_RIGHT_UNSIGNED,
    OPERATOR_SUBTRACT, ORDER_EQUAL, ORDER_GREATER, ORDER_LESS, Operator, compare_values, number_remainder, step_value,
    type_of,
)


cdef inline Frame* frame_of(Value* regs) noexcept nogil:
    return <Frame*>regs - 1


cdef inline void save_position(Value* regs, Instruction* ip) noexcept nogil:
    frame_of(regs).pc = <uint16_t*>ip + 1


cdef inline uint8_t* hints_at(Value* regs, Instruction* ip) noexcept nogil:
    return frame_of(regs).code.hint_base + (<size_t>ip >> 1)


cdef inline bint is_strict(Value* regs) noexcept nogil:
    return frame_of(regs).code.flags & FUNCTION_STRICT != 0


cdef inline bint are_ints(Value a, Value b) noexcept nogil:
    return likely(is_int(<Value>(<uint64_t>a & <uint64_t>b)))


cdef inline Value fast_int_operation(Operator operator, int32_t a, int32_t b) noexcept nogil:
    """NULL unless the result is an int32."""
    cdef int32_t result
    if operator == OPERATOR_ADD:
        return NULL if add_overflows(a, b, &result) else from_int(result)
    elif operator == OPERATOR_SUBTRACT:
        return NULL if subtract_overflows(a, b, &result) else from_int(result)
    elif operator == OPERATOR_MULTIPLY:
        return NULL if multiply_overflows(a, b, &result) or (result == 0 and (a | b) < 0) else from_int(result)
    elif operator == OPERATOR_REMAINDER:
        return from_int(<uint32_t>a % <uint32_t>b) if a >= 0 and b > 0 else NULL
    elif operator == OPERATOR_BIT_AND:
        return from_int(a & b)
    elif operator == OPERATOR_BIT_OR:
        return from_int(a | b)
    elif operator == OPERATOR_BIT_XOR:
        return from_int(a ^ b)
    elif operator == OPERATOR_SHIFT_LEFT:
        return from_int(<uint32_t>a << (b & 31))
    elif operator == OPERATOR_SHIFT_RIGHT:
        return from_int(a >> (b & 31))
    elif operator == OPERATOR_SHIFT_RIGHT_UNSIGNED:
        return from_int(<uint32_t>a >> (b & 31)) if a >= 0 or b & 31 else NULL
    return NULL


cdef inline int32_t truncated(Value number) noexcept nogil:
    return as_int(number) if is_int(number) else double_to_int32(as_double(number))


cdef inline Value number_operation(Operator operator, Value left, Value right) noexcept nogil:
    if operator == OPERATOR_ADD:
        return from_double(as_double(left) + as_double(right))
    elif operator == OPERATOR_SUBTRACT:
        return from_double(as_double(left) - as_double(right))
    elif operator == OPERATOR_MULTIPLY:
        return from_double(as_double(left) * as_double(right))
    elif operator == OPERATOR_DIVIDE:
        return from_number(as_double(left) / as_double(right))
    elif operator == OPERATOR_REMAINDER:
        return from_number(number_remainder(as_double(left), as_double(right)))
    elif operator == OPERATOR_SHIFT_RIGHT_UNSIGNED:
        return from_int64(<uint32_t>truncated(left) >> (truncated(right) & 31))
    return fast_int_operation(operator, truncated(left), truncated(right))


cdef inline Value binary(Isolate* vm, Value* regs, Instruction* ip, Operator operator, Value right) except NULL nogil:
    """Runs a binary operator's instruction, its copy included."""
    cdef Value left = regs[ip.Add.left]
    cdef Value result = fast_int_operation(operator, as_int(left), as_int(right)) if are_ints(left, right) else NULL
    if unlikely(result == NULL):
        if operator != OPERATOR_EXPONENTIATE and is_number(left) and is_number(right):
            result = number_operation(operator, left, right)
            if not (OPERATOR_DIVIDE <= operator <= OPERATOR_REMAINDER and are_ints(left, right) and is_int(result)):
                hints_at(regs, ip)[0] |= HINT_DOUBLE
        else:
            result = slow_binary(vm, regs, ip, operator, left, right)
    regs[ip.Add.copy] = result
    return result


cdef inline Value step_register(Isolate* vm, Value* regs, Instruction* ip, int step) except NULL nogil:
    cdef Value value = regs[ip.Increment.source]
    cdef int32_t result
    if likely(is_int(value)) and likely(not add_overflows(as_int(value), step, &result)):
        value = from_int(result)
    else:
        save_position(regs, ip)
        hints_at(regs, ip)[0] |= hint_of(value) | HINT_DOUBLE
        value = step_value(vm, value, step)
    regs[ip.Increment.copy] = value
    return value


cdef inline bint is_ordered(Isolate* vm, Value* regs, Instruction* ip, int orders, Value right) except -1 nogil:
    """Whether the instruction's left operand stands to `right` in one of those Orderings."""
    cdef Value left = regs[ip.Less.left]
    cdef double a, b
    if are_ints(left, right):
        if orders == ORDER_LESS:
            return as_int(left) < as_int(right)
        elif orders == ORDER_GREATER:
            return as_int(left) > as_int(right)
        return as_int(left) <= as_int(right) if orders & ORDER_LESS else as_int(left) >= as_int(right)
    if not (is_number(left) and is_number(right)):
        note_comparison(regs, ip, left, right)
        return compare_values(vm, left, right) & orders != 0
    hints_at(regs, ip)[0] |= HINT_DOUBLE
    a, b = as_double(left), as_double(right)
    if orders & ORDER_EQUAL:
        return a <= b if orders & ORDER_LESS else a >= b
    return a < b if orders == ORDER_LESS else a > b


cdef inline bint is_equal(Isolate* vm, Value* regs, Instruction* ip, bint strictly, Value right) except -1 nogil:
    cdef Value left = regs[ip.Equal.left]
    if are_ints(left, right):
        return left == right
    if is_object(left) and (strictly or is_object(right)):
        hints_at(regs, ip)[0] |= HINT_OTHER
        return left == right
    if is_string(left) and is_string(right):
        hints_at(regs, ip)[0] |= HINT_STRING
        if (<String*>left).flags & (<String*>right).flags & STRING_HAS_ATOM:
            return (<String*>left).owner == (<String*>right).owner
        if (<String*>left).length != (<String*>right).length:
            return False
    elif strictly and not is_cell(left) and not is_number(left):
        hints_at(regs, ip)[0] |= HINT_ODDBALL
        return left == right
    return slow_equal(vm, regs, ip, strictly, left, right)


cdef inline bint is_truthy(Value value) noexcept nogil:
    if <uint64_t>value <= <uint64_t>HOLE:
        return value == TRUE
    return to_boolean(value)


cdef inline bint has_type(Value value, int type) noexcept nogil:
    if type == TYPEOF_STRING:
        return is_string(value)
    if type == TYPEOF_FUNCTION:
        return is_callable(value)
    if type == TYPEOF_OBJECT:
        return value == NULL_VALUE or (is_object(value) and not is_callable(value))
    if type == TYPEOF_NUMBER:
        return is_number(value)
    return value == UNDEFINED if type == TYPEOF_UNDEFINED else type_of(value) == type


cdef inline Value* scope_slot(Value* regs, Instruction* ip, Scope** owner) noexcept nogil:
    cdef Scope* scope = <Scope*>regs[<int>SCOPE_REGISTER]
    cdef int depth = ip.LoadSlot.depth
    while depth:
        scope = scope.parent
        depth -= 1
    owner[0] = scope
    return &scope.slots[ip.LoadSlot.index]


cdef inline Value get_element(Isolate* vm, Value* regs, Instruction* ip, Value key) except NULL nogil:
    cdef Value base = regs[ip.GetElement.owner]
    cdef Array* array = <Array*>base
    cdef TypedArray* view = <TypedArray*>base
    cdef uint32_t index = as_int(key)
    cdef uint8_t* hints = hints_at(regs, ip)
    if likely(is_int(key) and is_cell(base)):
        if likely(array.kind == KIND_ARRAY):
            if likely(index < array.count and array.items[index] != HOLE):
                hints[1] |= RECEIVER_ARRAY
                return array.items[index]
        elif view.kind == KIND_TYPED_ARRAY and hints[2] == view.element_type + 1:
            if has_fast_element(view, as_int(key)):
                return load_number_element(view.element_type, view.data, index)
    save_position(regs, ip)
    return load_keyed(vm, hints, base, key)


cdef inline int set_element(Isolate* vm, Value* regs, Instruction* ip, Value value) except -1 nogil:
    cdef Value base = regs[ip.SetElement.owner]
    cdef Value key = regs[ip.SetElement.key]
    cdef Array* array = <Array*>base
    cdef TypedArray* view = <TypedArray*>base
    cdef uint32_t index = as_int(key)
    cdef uint8_t* hints = hints_at(regs, ip)
    if likely(is_int(key) and is_cell(base)):
        if likely(array.kind == KIND_ARRAY):
            if likely(index < array.count and array.items[index] != HOLE and not array.flags & ELEMENTS_FROZEN):
                hints[1] |= RECEIVER_ARRAY
                set_item(vm, array, index, value)
                return 0
        elif view.kind == KIND_TYPED_ARRAY and hints[2] == view.element_type + 1:
            if is_number(value) and has_fast_element(view, as_int(key)):
                store_number_element(view.element_type, view.data, index, value)
                return 0
    save_position(regs, ip)
    return store_keyed(vm, hints, base, key, value, is_strict(regs))


cdef inline bint hits(CacheEntry* entry, Value base) noexcept nogil:
    return likely(is_cell(base) and (<Object*>base).shape == entry.shape)


cdef inline bint try_fast_store(Isolate* vm, PropertySite* site, Value base, Value value) noexcept nogil:
    cdef CacheEntry* entry = &site.first
    if not hits(entry, base):
        entry = find_site_entry(site, (<Object*>base).shape, entry.key) if is_object(base) else NULL
        if entry == NULL:
            return False
    if entry.access == ACCESS_ADD_INLINE and entry.guard.intact:
        store(vm, base, &(<Object*>base).shape, entry.target)
    elif entry.access == ACCESS_OVERFLOW:
        store(vm, (<Object*>base).overflow, &(<Object*>base).overflow.items[entry.offset], value)
        return True
    elif entry.access != ACCESS_INLINE:
        return False
    store(vm, base, <Value*>base + entry.offset, value)
    return True


cdef Value slow_binary(
    Isolate* vm, Value* regs, Instruction* ip, Operator operator, Value left, Value right
) except NULL nogil
cdef bint slow_equal(Isolate* vm, Value* regs, Instruction* ip, bint strictly, Value left, Value right) except -1 nogil
cdef void note_comparison(Value* regs, Instruction* ip, Value left, Value right) noexcept nogil
# Negate, BitNot, ToNumber and ToNumeric of anything but an int32 with an int32 result.
cdef Value slow_unary(Isolate* vm, Value* regs, Instruction* ip, Value operand) except NULL nogil
cdef Value throw_uninitialized(Isolate* vm, Key name) except NULL nogil
cdef Value convert_key(Isolate* vm, Value owner, Value key) except NULL nogil
cdef int append_literal_element(Isolate* vm, Array* array, Value value) except -1 nogil
cdef Scope* clone_scope(Isolate* vm, Scope* scope) noexcept nogil
cdef Value coerce_this(Isolate* vm, Value this) except NULL nogil
cdef Value throw_call_without_new(Isolate* vm, Function* function) except NULL nogil
cdef int close_iteration_quietly(Isolate* vm, Iteration* iteration) except -1 nogil
# These name the culprit as the running instruction's source does.
cdef Value throw_not_callable(Isolate* vm, Value callee) except NULL nogil
cdef Value throw_not_constructor(Isolate* vm, Value callee) except NULL nogil
