"""Number and its prototype: https://tc39.es/ecma262/#sec-number-objects"""

from libc.math cimport INFINITY, NAN, fabs, isfinite, isnan, trunc
from libc.stdint cimport int64_t, intptr_t

from jsengine.base.number_text cimport (
    LONG_NUMBER_TEXT_SIZE, format_exponential, format_fixed, format_number_in_radix, format_precision,
)
from jsengine.base.platform cimport bits_double
from jsengine.base.text cimport Text
from jsengine.builtins.define cimport (
    define_constructor, define_derived_object, define_method, define_value, require_this,
)
from jsengine.builtins.intl.number_format cimport number_to_locale_string
from jsengine.heap.core_cells_gen cimport BigInt, KIND_NUMBER_OBJECT, Object, Value, Wrapper
from jsengine.heap.value cimport (
    MAX_SAFE_INTEGER, UNDEFINED, as_double, as_int, from_bool, from_double, from_int, from_int64, from_number,
    is_bigint, is_int, is_number,
)
from jsengine.objects.intrinsics_gen cimport NUMBER_CONSTRUCTOR, NUMBER_PROTOTYPE, PARSE_FLOAT, PARSE_INT
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic
from jsengine.objects.property_table cimport HIDDEN_ATTRIBUTES
from jsengine.objects.string cimport new_string
from jsengine.runtime.errors cimport throw_range_error
from jsengine.runtime.operations.bigint cimport bigint_to_double
from jsengine.runtime.operations.calls cimport prototype_from_constructor
from jsengine.runtime.operations.conversions cimport new_wrapper, number_to_string, to_integer_or_infinity, to_numeric

from libc.float cimport DBL_EPSILON, DBL_MAX

cdef enum:
    MOST_FORMAT_DIGITS = 100

cdef const double LEAST_EXPONENTIAL = 1e21


cdef Value number_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-number-constructor-number-value
    cdef Value number = to_numeric(vm, args.values[0]) if args.count else from_int(0)
    if is_bigint(number):
        number = from_number(bigint_to_double(<BigInt*>number))
    if args.new_target == UNDEFINED:
        return number
    return <Value>new_wrapper(vm, number, prototype_from_constructor(vm, args.new_target, NUMBER_PROTOTYPE))


cdef inline double number_or_nan(Value value) noexcept nogil:
    return as_double(value) if is_number(value) else NAN


cdef bint is_integral_number(Value value) noexcept nogil:
    cdef double number = number_or_nan(value)
    return is_int(value) or (isfinite(number) and trunc(number) == number)


cdef Value number_is_finite(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-number.isfinite
    return from_bool(isfinite(number_or_nan(argument(args, 0))))


cdef Value number_is_integer(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-number.isinteger
    return from_bool(is_integral_number(argument(args, 0)))


cdef Value number_is_nan(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-number.isnan
    return from_bool(is_number(argument(args, 0)) and isnan(as_double(argument(args, 0))))


cdef Value is_safe_integer(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-number.issafeinteger
    cdef double number = number_or_nan(argument(args, 0))
    return from_bool(fabs(number) <= MAX_SAFE_INTEGER and <int64_t>number == number)


cdef Value value_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-thisnumbervalue
    if is_number(args.this):
        return args.this
    return (<Wrapper*>require_this(vm, args, KIND_NUMBER_OBJECT)).primitive


cdef inline Value formatted(Isolate* vm, const char* characters, int length) except NULL nogil:
    return <Value>new_string(vm, Text(characters, length, False))


cdef int check_digits(Isolate* vm, double digits, int least, const char* name) except -1 nogil:
    if not least <= digits <= MOST_FORMAT_DIGITS:
        throw_range_error(vm, "%s argument must be between %d and 100", name, <void*><intptr_t>least)
    return <int>digits


cdef Value to_exponential(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-number.prototype.toexponential
    cdef char[LONG_NUMBER_TEXT_SIZE] out
    cdef Value number = value_of(vm, args)
    cdef double requested = as_double(to_integer_or_infinity(vm, argument(args, 0)))
    if not isfinite(as_double(number)):
        return <Value>number_to_string(vm, number)
    cdef int digits = check_digits(vm, requested, 0, "toExponential()")
    if argument(args, 0) == UNDEFINED:
        digits = -1
    return formatted(vm, out, format_exponential(as_double(number), digits, out))


cdef Value to_fixed(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-number.prototype.tofixed
    cdef char[LONG_NUMBER_TEXT_SIZE] out
    cdef Value number = value_of(vm, args)
    cdef int digits = check_digits(vm, as_double(to_integer_or_infinity(vm, argument(args, 0))), 0, "toFixed() digits")
    if not fabs(as_double(number)) < LEAST_EXPONENTIAL:
        return <Value>number_to_string(vm, number)
    return formatted(vm, out, format_fixed(as_double(number), digits, out))


cdef Value to_locale_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-number.prototype.tolocalestring
    return number_to_locale_string(vm, value_of(vm, args), argument(args, 0), argument(args, 1))


cdef Value to_precision(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-number.prototype.toprecision
    cdef char[LONG_NUMBER_TEXT_SIZE] out
    cdef Value number = value_of(vm, args)
    cdef double requested = as_double(to_integer_or_infinity(vm, argument(args, 0)))
    if argument(args, 0) == UNDEFINED or not isfinite(as_double(number)):
        return <Value>number_to_string(vm, number)
    cdef int precision = check_digits(vm, requested, 1, "toPrecision()")
    return formatted(vm, out, format_precision(as_double(number), precision, out))


cdef int to_radix(Isolate* vm, Value radix) except -1 nogil:
    if radix == UNDEFINED:
        return 10
    if is_int(radix) and 2 <= as_int(radix) <= 36:
        return as_int(radix)
    cdef double integer = as_double(to_integer_or_infinity(vm, radix))
    if not 2 <= integer <= 36:
        throw_range_error(vm, "toString() radix must be between 2 and 36")
    return <int>integer


cdef Value to_radix_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-number.prototype.tostring
    cdef char[LONG_NUMBER_TEXT_SIZE] out
    cdef Value number = value_of(vm, args)
    cdef int radix = to_radix(vm, argument(args, 0))
    if radix == 10:
        return <Value>number_to_string(vm, number)
    return formatted(vm, out, format_number_in_radix(as_double(number), radix, out))


cdef void install_number(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_derived_object(
        vm, NUMBER_PROTOTYPE, NULL, KIND_NUMBER_OBJECT, vm.realm.object_prototype
    )
    (<Wrapper*>prototype).primitive = from_int(0)
    cdef Object* constructor = define_constructor(vm, NUMBER_CONSTRUCTOR, "Number", number_constructor, 1, prototype)
    define_method(vm, constructor, "isFinite", number_is_finite, 1)
    define_method(vm, constructor, "isInteger", number_is_integer, 1)
    define_method(vm, constructor, "isNaN", number_is_nan, 1)
    define_method(vm, constructor, "isSafeInteger", is_safe_integer, 1)
    define_value(vm, constructor, "parseFloat", intrinsic(vm, PARSE_FLOAT), HIDDEN_ATTRIBUTES)
    define_value(vm, constructor, "parseInt", intrinsic(vm, PARSE_INT), HIDDEN_ATTRIBUTES)
    define_value(vm, constructor, "MAX_VALUE", from_double(DBL_MAX), 0)
    define_value(vm, constructor, "MIN_VALUE", from_double(bits_double(1)), 0)
    define_value(vm, constructor, "NaN", from_number(NAN), 0)
    define_value(vm, constructor, "NEGATIVE_INFINITY", from_double(-INFINITY), 0)
    define_value(vm, constructor, "POSITIVE_INFINITY", from_double(INFINITY), 0)
    define_value(vm, constructor, "MAX_SAFE_INTEGER", from_int64(MAX_SAFE_INTEGER), 0)
    define_value(vm, constructor, "MIN_SAFE_INTEGER", from_int64(-MAX_SAFE_INTEGER), 0)
    define_value(vm, constructor, "EPSILON", from_double(DBL_EPSILON), 0)
    define_method(vm, prototype, "toExponential", to_exponential, 1)
    define_method(vm, prototype, "toFixed", to_fixed, 1)
    define_method(vm, prototype, "toLocaleString", to_locale_string, 0)
    define_method(vm, prototype, "toPrecision", to_precision, 1)
    define_method(vm, prototype, "toString", to_radix_string, 1)
    define_method(vm, prototype, "valueOf", value_of, 0)
