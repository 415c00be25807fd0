"""Arithmetic, comparison, typeof, instanceof and in."""

from libc.math cimport NAN, copysign, fabs, fmod, isinf, isnan, pow
from libc.stdint cimport int32_t, int64_t, uint32_t

from jsengine.base.platform cimport double_bits, unlikely
from jsengine.bytecode.constants_gen cimport (
    TYPEOF_BIGINT, TYPEOF_BOOLEAN, TYPEOF_FUNCTION, TYPEOF_NUMBER, TYPEOF_OBJECT, TYPEOF_STRING, TYPEOF_SYMBOL,
    TYPEOF_UNDEFINED,
)
from jsengine.heap.core_cells_gen cimport (
    BigInt, BoundFunction, KIND_BOUND_FUNCTION, KIND_PROXY, Key, Object, String, Value,
)
from jsengine.heap.value cimport (
    MAX_SAFE_INTEGER, NULL_VALUE, TRUE, as_double, as_int, from_int, from_int64, from_number, has_kind, is_bigint,
    is_boolean, is_cell, is_int, is_nullish, is_number, is_object, is_string, is_symbol,
)
from jsengine.objects.intrinsics_gen cimport FUNCTION_HAS_INSTANCE
from jsengine.objects.isolate cimport Isolate, check_recursion, poll_isolate
from jsengine.objects.names_gen cimport (
    NAME_bigint, NAME_boolean, NAME_function, NAME_number, NAME_object, NAME_prototype, NAME_string, NAME_symbol,
    NAME_undefined, SYMBOL_hasInstance,
)
from jsengine.objects.object cimport is_callable
from jsengine.objects.string cimport concatenate, flatten, string_compare, string_equals, text_of
from jsengine.runtime.behaviours.internal_methods cimport get_prototype_of, has_property
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.bigint cimport (
    bigint_apply, bigint_bit_not, bigint_compare, bigint_compare_double, bigint_from_int64, bigint_from_text,
    bigint_negate,
)
from jsengine.runtime.operations.calls cimport call1
from jsengine.runtime.operations.chains cimport count_chain_step
from jsengine.runtime.operations.conversions cimport (
    PREFER_DEFAULT, PREFER_NUMBER, double_to_int32, to_boolean, to_key, to_number, to_numeric, to_primitive,
    to_string_or_rope,
)
from jsengine.runtime.operations.properties cimport get_property

cdef const double INT64_BOUND = 9223372036854775808.0


cdef double exponentiate(double base, double exponent) noexcept nogil:
    # https://tc39.es/ecma262/#sec-numeric-types-number-exponentiate
    if isnan(exponent) or (fabs(base) == 1 and isinf(exponent)):
        return NAN
    return base * base if exponent == 2 else pow(base, exponent)


cdef double number_remainder(double dividend, double divisor) noexcept nogil:
    # Integer division is many times faster than fmod. Adding the fraction back is exact, as every remainder is.
    cdef double size = fabs(dividend)
    if size < INT64_BOUND and 1 <= divisor <= MAX_SAFE_INTEGER and divisor == <int64_t>divisor:
        return copysign(<int64_t>size % <int64_t>divisor + (size - <int64_t>size), dividend)
    return fmod(dividend, divisor)


cdef Value apply_to_bits(Operator operator, int32_t left, int32_t right) noexcept nogil:
    if operator == OPERATOR_BIT_AND:
        return from_int(left & right)
    elif operator == OPERATOR_BIT_OR:
        return from_int(left | right)
    elif operator == OPERATOR_BIT_XOR:
        return from_int(left ^ right)
    elif operator == OPERATOR_SHIFT_LEFT:
        return from_int(<uint32_t>left << (right & 31))
    elif operator == OPERATOR_SHIFT_RIGHT:
        return from_int(left >> (right & 31))
    return from_int64(<uint32_t>left >> (right & 31))


cdef Value apply_to_numbers(Operator operator, double left, double right) noexcept nogil:
    if operator == OPERATOR_ADD:
        return from_number(left + right)
    elif operator == OPERATOR_SUBTRACT:
        return from_number(left - right)
    elif operator == OPERATOR_MULTIPLY:
        return from_number(left * right)
    elif operator == OPERATOR_DIVIDE:
        return from_number(left / right)
    elif operator == OPERATOR_REMAINDER:
        return from_number(number_remainder(left, right))
    elif operator == OPERATOR_EXPONENTIATE:
        return from_number(exponentiate(left, right))
    return apply_to_bits(operator, double_to_int32(left), double_to_int32(right))


cdef inline Value count_truth(Isolate* vm, Value value) except NULL nogil:
    """ToNumber, where booleans are common."""
    return from_int(value == TRUE) if is_boolean(value) else to_number(vm, value)


cdef Value apply_operator(Isolate* vm, Operator operator, Value left, Value right) except NULL nogil:
    # https://tc39.es/ecma262/#sec-applystringornumericbinaryoperator
    cdef String* start
    if is_bigint(left) and is_bigint(right):
        return <Value>bigint_apply(vm, operator, <BigInt*>left, <BigInt*>right)
    if not is_cell(left) and not is_cell(right):
        left, right = count_truth(vm, left), count_truth(vm, right)
        if is_int(left) and is_int(right) and operator == OPERATOR_ADD:
            return from_int64(<int64_t>as_int(left) + as_int(right))
        if is_int(left) and is_int(right) and operator == OPERATOR_SUBTRACT:
            return from_int64(<int64_t>as_int(left) - as_int(right))
    else:
        if operator == OPERATOR_ADD:
            if is_object(left) or is_object(right):
                left = to_primitive(vm, left, PREFER_DEFAULT)
                right = to_primitive(vm, right, PREFER_DEFAULT)
            if is_string(left) or is_string(right):
                start = to_string_or_rope(vm, left)
                return <Value>concatenate(vm, start, to_string_or_rope(vm, right))
        left = to_numeric(vm, left)
        right = to_numeric(vm, right)
        if is_bigint(left) and is_bigint(right):
            return <Value>bigint_apply(vm, operator, <BigInt*>left, <BigInt*>right)
        if is_bigint(left) or is_bigint(right):
            throw_type_error(vm, "Cannot mix BigInt and other types, use explicit conversions")
    return apply_to_numbers(operator, as_double(left), as_double(right))


cdef Value negate_value(Isolate* vm, Value value) except NULL nogil:
    value = to_numeric(vm, value)
    return <Value>bigint_negate(vm, <BigInt*>value) if is_bigint(value) else from_number(-as_double(value))


cdef Value bit_not_value(Isolate* vm, Value value) except NULL nogil:
    value = to_numeric(vm, value)
    if is_bigint(value):
        return <Value>bigint_bit_not(vm, <BigInt*>value)
    return from_int(~double_to_int32(as_double(value)))


cdef Value step_value(Isolate* vm, Value value, int step) except NULL nogil:
    value = to_numeric(vm, value)
    if is_bigint(value):
        return <Value>bigint_apply(vm, OPERATOR_ADD, <BigInt*>value, bigint_from_int64(vm, step))
    return from_number(as_double(value) + step)


cdef inline Ordering reversed_order(Ordering order) noexcept nogil:
    if order == ORDER_LESS or order == ORDER_GREATER:
        return <Ordering>(order ^ (ORDER_LESS | ORDER_GREATER))
    return order


cdef int compare_bigint_with(Isolate* vm, BigInt* left, Value primitive) except -1 nogil:
    if is_string(primitive):
        flatten(vm, <String*>primitive)
        primitive = bigint_from_text(vm, text_of(<String*>primitive))
    if is_bigint(primitive):
        poll_isolate(vm, 0)
        return bigint_compare(vm, left, <BigInt*>primitive)
    return bigint_compare_double(left, as_double(to_number(vm, primitive)))


cdef int compare_values(Isolate* vm, Value left, Value right) except -1 nogil:
    # https://tc39.es/ecma262/#sec-islessthan
    left = to_primitive(vm, left, PREFER_NUMBER)
    right = to_primitive(vm, right, PREFER_NUMBER)
    cdef double a, b = 0
    cdef int order = 0
    if is_string(left) and is_string(right):
        string_compare(vm, <String*>left, <String*>right, &order)
        a = order
    elif is_bigint(left):
        return compare_bigint_with(vm, <BigInt*>left, right)
    elif is_bigint(right):
        return reversed_order(<Ordering>compare_bigint_with(vm, <BigInt*>right, left))
    else:
        a = as_double(to_number(vm, left))
        b = as_double(to_number(vm, right))
    if a < b:
        return ORDER_LESS
    if a > b:
        return ORDER_GREATER
    return ORDER_EQUAL if a == b else ORDER_NONE


cdef bint strictly_equal(Isolate* vm, Value a, Value b) except -1 nogil:
    # https://tc39.es/ecma262/#sec-isstrictlyequal
    if is_number(a):
        return is_number(b) and as_double(a) == as_double(b)
    if a == b:
        return True
    if is_string(a):
        return is_string(b) and string_equals(vm, <String*>a, <String*>b)
    return is_bigint(a) and is_bigint(b) and compare_bigint_with(vm, <BigInt*>a, b) == ORDER_EQUAL


cdef bint loosely_equal(Isolate* vm, Value a, Value b) except -1 nogil:
    # https://tc39.es/ecma262/#sec-islooselyequal
    if is_nullish(a) or is_nullish(b):
        return is_nullish(a) and is_nullish(b)
    if is_object(a) and is_object(b):
        return a == b
    if is_object(a) or is_object(b):
        a = to_primitive(vm, a, PREFER_DEFAULT)
        return loosely_equal(vm, a, to_primitive(vm, b, PREFER_DEFAULT))
    if is_symbol(a) or is_symbol(b) or (is_string(a) and is_string(b)):
        return strictly_equal(vm, a, b)
    return compare_values(vm, a, b) == ORDER_EQUAL


cdef bint same_value_zero(Isolate* vm, Value a, Value b) except -1 nogil:
    # https://tc39.es/ecma262/#sec-samevaluezero
    if is_number(a) and is_number(b) and isnan(as_double(a)):
        return isnan(as_double(b)) != 0
    return strictly_equal(vm, a, b)


cdef bint same_value(Isolate* vm, Value a, Value b) except -1 nogil:
    # https://tc39.es/ecma262/#sec-samevalue
    if is_number(a) and is_number(b) and as_double(a) == 0:
        return double_bits(as_double(a)) == double_bits(as_double(b))
    return same_value_zero(vm, a, b)


ctypedef Key* KeyPlace

cdef KeyPlace[8] TYPE_NAMES = [
    &NAME_undefined, &NAME_object, &NAME_boolean, &NAME_number, &NAME_string, &NAME_symbol, &NAME_bigint,
    &NAME_function,
]


cdef int type_of(Value value) noexcept nogil:
    if is_number(value):
        return TYPEOF_NUMBER
    if not is_cell(value):
        if is_boolean(value):
            return TYPEOF_BOOLEAN
        return TYPEOF_OBJECT if value == NULL_VALUE else TYPEOF_UNDEFINED
    if is_object(value):
        return TYPEOF_FUNCTION if is_callable(value) else TYPEOF_OBJECT
    if is_string(value):
        return TYPEOF_STRING
    return TYPEOF_SYMBOL if is_symbol(value) else TYPEOF_BIGINT


cdef String* type_name(int number) noexcept nogil:
    return <String*>TYPE_NAMES[number][0]


cdef bint inherits_from(Isolate* vm, Object* start, Object* prototype) except -1 nogil:
    cdef Value link
    cdef size_t steps = 0
    while True:
        if unlikely(start.kind == KIND_PROXY):
            poll_isolate(vm, 1)
            link = get_prototype_of(vm, start)
            start = <Object*>link if link != NULL_VALUE else NULL
        else:
            start = start.shape.prototype
            count_chain_step(vm, &steps)
        if start == NULL or start == prototype:
            return start != NULL


cdef bint ordinary_has_instance(Isolate* vm, Value constructor, Value value) except -1 nogil:
    # https://tc39.es/ecma262/#sec-ordinaryhasinstance
    if not is_callable(constructor):
        return False
    if has_kind(constructor, KIND_BOUND_FUNCTION):
        check_recursion(vm)
        return instance_of(vm, value, (<BoundFunction*>constructor).target)
    if not is_object(value):
        return False
    cdef Value prototype = get_property(vm, <Object*>constructor, NAME_prototype)
    if unlikely(not is_object(prototype)):
        throw_type_error(vm, "Function has non-object prototype '%v' in instanceof check", prototype)
    return inherits_from(vm, <Object*>value, <Object*>prototype)


cdef bint instance_of(Isolate* vm, Value value, Value constructor) except -1 nogil:
    # https://tc39.es/ecma262/#sec-instanceofoperator
    if not is_object(constructor):
        throw_type_error(vm, "Right-hand side of 'instanceof' is not an object")
    cdef Value method = get_property(vm, <Object*>constructor, SYMBOL_hasInstance)
    if is_nullish(method):
        if not is_callable(constructor):
            throw_type_error(vm, "Right-hand side of 'instanceof' is not callable")
    elif method != vm.realm.intrinsics[FUNCTION_HAS_INSTANCE]:
        return to_boolean(call1(vm, method, constructor, value))
    return ordinary_has_instance(vm, constructor, value)


cdef bint has_key_in(Isolate* vm, Value key, Value container) except -1 nogil:
    if not is_object(container):
        throw_type_error(vm, "Cannot use 'in' operator to search for '%v' in %v", key, container)
    return has_property(vm, <Object*>container, to_key(vm, key))
