"""The slow paths of instructions: they record what they met, then call the runtime."""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from jsengine.bytecode.constants_gen cimport HINT_BIGINT, HINT_DOUBLE, HINT_OTHER, HINT_STRING
from jsengine.bytecode.format cimport FunctionTemplate
from jsengine.bytecode.opcodes_gen cimport Instruction, OP_BIT_NOT, OP_NEGATE, OP_TO_NUMBER
from jsengine.heap.core_cells_gen cimport Array, BigInt, Function, Key, Scope, String, Value
from jsengine.heap.value cimport HOLE, UNDEFINED, is_bigint, is_int, is_nullish, is_number, is_string
from jsengine.ic.sites cimport hint_of
from jsengine.objects.array cimport array_push, resize_items
from jsengine.objects.function cimport new_scope
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.names_gen cimport NAME_super, NAME_this
from jsengine.objects.string cimport concatenate, new_string
from jsengine.runtime.errors cimport catch_exception, throw_reference_error, throw_type_error
from jsengine.runtime.language.classes cimport MISSING_SUPER_CALL, helper_derived_result
from jsengine.runtime.operations.bigint cimport bigint_apply
from jsengine.runtime.operations.conversions cimport key_to_value, to_key, to_number, to_numeric, to_object
from jsengine.runtime.operations.iteration cimport Iteration, close_iteration
from jsengine.runtime.operations.operators cimport (
    OPERATOR_ADD, Operator, apply_operator, bit_not_value, loosely_equal, negate_value, strictly_equal,
)
from jsengine.runtime.stack_trace cimport describe_culprit


cdef Value slow_binary(
    Isolate* vm, Value* regs, Instruction* ip, Operator operator, Value left, Value right
) except NULL nogil:
    cdef uint8_t* hints = hints_at(regs, ip)
    save_position(regs, ip)
    if operator == OPERATOR_ADD and is_string(left) and is_string(right):
        hints[0] |= HINT_STRING
        return <Value>concatenate(vm, <String*>left, <String*>right)
    if is_bigint(left) and is_bigint(right):
        hints[0] |= HINT_OTHER | HINT_BIGINT
        return <Value>bigint_apply(vm, operator, <BigInt*>left, <BigInt*>right)
    hints[0] |= hint_of(left) | hint_of(right)
    if operator != OPERATOR_ADD and (is_string(left) or is_string(right)):
        hints[0] |= HINT_OTHER
    cdef Value result = apply_operator(vm, operator, left, right)
    if is_number(result) and not is_int(result):
        hints[0] |= HINT_DOUBLE
    return result


cdef void note_comparison(Value* regs, Instruction* ip, Value left, Value right) noexcept nogil:
    save_position(regs, ip)
    hints_at(regs, ip)[0] |= hint_of(left) | hint_of(right) | (HINT_OTHER if is_string(left) != is_string(right) else 0)


cdef bint slow_equal(Isolate* vm, Value* regs, Instruction* ip, bint strictly, Value left, Value right) except -1 nogil:
    note_comparison(regs, ip, left, right)
    return strictly_equal(vm, left, right) if strictly else loosely_equal(vm, left, right)


cdef Value slow_unary(Isolate* vm, Value* regs, Instruction* ip, Value operand) except NULL nogil:
    save_position(regs, ip)
    hints_at(regs, ip)[0] |= HINT_DOUBLE if is_number(operand) else hint_of(operand)
    if ip.opcode == OP_NEGATE:
        return negate_value(vm, operand)
    elif ip.opcode == OP_BIT_NOT:
        return bit_not_value(vm, operand)
    return to_number(vm, operand) if ip.opcode == OP_TO_NUMBER else to_numeric(vm, operand)


cdef Value throw_uninitialized(Isolate* vm, Key name) except NULL nogil:
    if name == NAME_super:
        # The check of `this` at the end of a derived constructor.
        return helper_derived_result(vm, UNDEFINED, HOLE)
    if name == NAME_this:
        return throw_reference_error(vm, MISSING_SUPER_CALL)
    return throw_reference_error(vm, "Cannot access '%k' before initialization", name)


cdef Value convert_key(Isolate* vm, Value owner, Value key) except NULL nogil:
    if is_nullish(owner):
        throw_type_error(vm, "Cannot read properties of %v (reading '%v')", owner, key)
    return key_to_value(vm, to_key(vm, key))


cdef int append_literal_element(Isolate* vm, Array* array, Value value) except -1 nogil:
    return resize_items(vm, array, array.count + <size_t>1) if value == HOLE else array_push(vm, array, value)


cdef Scope* clone_scope(Isolate* vm, Scope* scope) noexcept nogil:
    cdef Scope* copy = new_scope(vm, scope.parent, scope.size)
    memcpy(copy.slots, scope.slots, scope.size * sizeof(Value))
    return copy


cdef Value coerce_this(Isolate* vm, Value this) except NULL nogil:
    return <Value>(vm.realm.global_object if is_nullish(this) else to_object(vm, this))


cdef Value throw_call_without_new(Isolate* vm, Function* function) except NULL nogil:
    cdef String* name = new_string(vm, (<FunctionTemplate*>function.code.template).name)
    return throw_type_error(vm, "Class constructor %t cannot be invoked without 'new'", name)


cdef int close_iteration_quietly(Isolate* vm, Iteration* iteration) except -1 nogil:
    # With an exception pending, closing drops errors of its own.
    vm.exception = UNDEFINED
    close_iteration(vm, iteration)
    catch_exception(vm)
    return 0


cdef Value throw_not_callable(Isolate* vm, Value callee) except NULL nogil:
    return throw_type_error(vm, "%t is not a function", describe_culprit(vm, callee, True))


cdef Value throw_not_constructor(Isolate* vm, Value callee) except NULL nogil:
    return throw_type_error(vm, "%t is not a constructor", describe_culprit(vm, callee, True))
