"""The Math object: https://tc39.es/ecma262/#sec-math-object

The transcendental functions are the C library's. Each realm has its own xoroshiro128+ generator, seeded at first use.
"""

from libc.math cimport (
    INFINITY, M_E, M_LN10, M_LN2, M_LOG10E, M_LOG2E, M_PI, M_SQRT1_2, M_SQRT2, NAN, acos, acosh, asin, asinh, atan,
    atan2, atanh, cbrt, ceil, copysign, cos, cosh, exp, expm1, fabs, floor, isfinite, isnan, log, log10, log1p, log2,
    signbit, sin, sinh, sqrt, tan, tanh, trunc,
)
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from jsengine.base.digits cimport (
    DIGIT_BITS, Digit, Digits, DoubleDigit, digits_compare, digits_subtract, digits_to_double, trimmed_digits,
)
from jsengine.base.platform cimport double_bits, leading_zeros32, unlikely
from jsengine.base.system cimport fill_with_entropy, in_forked_child
from jsengine.builtins.define cimport define_intrinsic_object, define_method, define_value
from jsengine.heap.core_cells_gen cimport NativeFunction, Object, Realm, Value, Vector
from jsengine.heap.value cimport (
    UNDEFINED, as_double, as_int, from_double, from_int, from_int64, from_number, is_int, is_number,
)
from jsengine.objects.intrinsics_gen cimport MATH_OBJECT
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.vector cimport new_checked_vector
from jsengine.runtime.data.typed_elements cimport double_to_half, half_to_double
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.conversions cimport to_number, to_uint32
from jsengine.runtime.operations.iteration cimport Iteration, close_iteration, open_iteration, step_iteration
from jsengine.runtime.operations.operators cimport exponentiate

cdef enum:
    FRACTION_BITS = 52
    # The exponent of the least double, and the digits that hold 2**64 of the greatest as multiples of it.
    LEAST_EXPONENT = -1074
    SUM_DIGITS = 35

cdef struct UnaryEntry:
    const char* name
    UnaryMath function

# An exact sum, in units of the least double, with the terms of each sign apart.
cdef struct PreciseSum:
    Digit[2][SUM_DIGITS] magnitudes
    # The sum of the infinities and NaNs; minus zero for as long as every term was.
    double special

cdef const double RANDOM_UNIT = 1.0 / 9007199254740992.0

cdef UnaryEntry[<int>MATH_TANH + 1] UNARY
UNARY[<int>MATH_ACOS] = UnaryEntry("acos", &acos)
UNARY[<int>MATH_ACOSH] = UnaryEntry("acosh", &acosh)
UNARY[<int>MATH_ASIN] = UnaryEntry("asin", &asin)
UNARY[<int>MATH_ASINH] = UnaryEntry("asinh", &asinh)
UNARY[<int>MATH_ATAN] = UnaryEntry("atan", &atan)
UNARY[<int>MATH_ATANH] = UnaryEntry("atanh", &atanh)
UNARY[<int>MATH_CBRT] = UnaryEntry("cbrt", &cube_root)
UNARY[<int>MATH_COS] = UnaryEntry("cos", &cos)
UNARY[<int>MATH_COSH] = UnaryEntry("cosh", &cosh)
UNARY[<int>MATH_EXP] = UnaryEntry("exp", &exp)
UNARY[<int>MATH_EXPM1] = UnaryEntry("expm1", &expm1)
UNARY[<int>MATH_F16ROUND] = UnaryEntry("f16round", &round_to_half)
UNARY[<int>MATH_LOG] = UnaryEntry("log", &log)
UNARY[<int>MATH_LOG10] = UnaryEntry("log10", &log10)
UNARY[<int>MATH_LOG1P] = UnaryEntry("log1p", &log1p)
UNARY[<int>MATH_LOG2] = UnaryEntry("log2", &log2)
UNARY[<int>MATH_SIGN] = UnaryEntry("sign", &sign_of)
UNARY[<int>MATH_SIN] = UnaryEntry("sin", &sin)
UNARY[<int>MATH_SINH] = UnaryEntry("sinh", &sinh)
UNARY[<int>MATH_TAN] = UnaryEntry("tan", &tan)
UNARY[<int>MATH_TANH] = UnaryEntry("tanh", &tanh)


cdef double cube_root(double number) noexcept nogil:
    # The C library misses some exact roots by one unit in the last place.
    cdef double root = cbrt(number), whole = floor(root + 0.5)
    return whole if number and whole * whole * whole == number else root


cdef double round_to_half(double number) noexcept nogil:
    return half_to_double(double_to_half(number))


cdef double sign_of(double number) noexcept nogil:
    return 1.0 if number > 0 else -1.0 if number < 0 else number


cdef double round_half_to_positive(double number) noexcept nogil:
    cdef double above = ceil(number)
    return above - (above - 0.5 > number)


cdef UnaryMath unary_math_function(int variant) noexcept nogil:
    return UNARY[variant].function


# A realm's generator is seeded anew unless it was seeded in this era. Each forked child starts another.
cdef uint64_t random_era = 1


cdef inline uint64_t rotate_left(uint64_t word, int count) noexcept nogil:
    return word << count | word >> (64 - count)


cdef void start_random_era() noexcept nogil:
    global random_era
    random_era += 1


in_forked_child(start_random_era)


cdef void seed_random(Realm* realm, const uint64_t* seed) noexcept nogil:
    realm.random_low, realm.random_high, realm.random_era = seed[0], seed[1] | 1, random_era


cdef double next_random(Realm* realm) noexcept nogil:
    """Stored snapshots are run again from a seed, so the sequence that follows from one must never change."""
    cdef uint64_t[2] seed
    if unlikely(realm.random_era != random_era):
        fill_with_entropy(seed, sizeof(seed))
        seed_random(realm, seed)
    cdef uint64_t low = realm.random_low, high = realm.random_high, mixed = low ^ high
    realm.random_low = rotate_left(low, 24) ^ mixed ^ mixed << 16
    realm.random_high = rotate_left(mixed, 37)
    return <int64_t>((low + high) >> 11) * RANDOM_UNIT


cdef inline Value number_argument(Isolate* vm, Arguments* args, size_t index) except NULL nogil:
    return to_number(vm, argument(args, index))


cdef Value math_unary(Isolate* vm, Arguments* args) except NULL nogil:
    cdef double number = as_double(number_argument(vm, args, 0))
    return from_number(UNARY[(<NativeFunction*>args.callee).variant].function(number))


cdef Value math_abs(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.abs
    cdef Value number = number_argument(vm, args, 0)
    if is_int(number):
        return from_int64(max(<int64_t>as_int(number), -<int64_t>as_int(number)))
    return from_double(fabs(as_double(number)))


cdef Value math_atan2(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.atan2
    cdef double y = as_double(number_argument(vm, args, 0))
    cdef double x = as_double(number_argument(vm, args, 1))
    return from_number(atan2(y, x))


cdef Value math_ceil(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.ceil
    cdef Value number = number_argument(vm, args, 0)
    return number if is_int(number) else from_number(ceil(as_double(number)))


cdef Value math_clz32(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.clz32
    cdef uint32_t word = to_uint32(vm, argument(args, 0))
    return from_int(leading_zeros32(word) if word else 32)


cdef Value math_floor(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.floor
    cdef Value number = number_argument(vm, args, 0)
    if is_int(number):
        return number
    if 0 < as_double(number) < INT32_MAX:
        return from_int(<int32_t>as_double(number))
    return from_number(floor(as_double(number)))


cdef Value math_fround(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.fround
    return from_number(<float>as_double(number_argument(vm, args, 0)))


cdef Vector* numbers_of(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Vector* numbers = new_checked_vector(vm, args.count, UNDEFINED)
    cdef size_t index
    for index in range(args.count):
        numbers.items[index] = number_argument(vm, args, index)
    return numbers


cdef Value math_hypot(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.hypot
    cdef Value* values = args.values
    cdef double largest = 0, total = 0, lost = 0, magnitude, term
    cdef bint has_nan = False
    cdef size_t index
    for index in range(args.count):
        if not is_number(args.values[index]):
            values = numbers_of(vm, args).items
            break
    for index in range(args.count):
        magnitude = fabs(as_double(values[index]))
        has_nan |= isnan(magnitude) != 0
        largest = magnitude if magnitude > largest else largest
    if largest == INFINITY or largest == 0 or has_nan:
        return from_number(NAN if has_nan and largest != INFINITY else largest)
    # Kahan's sum of the squares relative to the largest cannot overflow, and rounds as in other engines.
    for index in range(args.count):
        magnitude = as_double(values[index]) / largest
        term = magnitude * magnitude - lost
        lost = (total + term) - total - term
        total += term
    return from_number(sqrt(total) * largest)


cdef Value math_imul(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.imul
    if args.count >= 2 and is_int(args.values[0]) and is_int(args.values[1]):
        return from_int(as_int(args.values[0]) * as_int(args.values[1]))
    cdef uint32_t a = to_uint32(vm, argument(args, 0))
    cdef uint32_t b = to_uint32(vm, argument(args, 1))
    return from_int(<int32_t>(a * b))


cdef inline Value extremum(Isolate* vm, Arguments* args, bint greatest) except NULL nogil:
    cdef double best = -INFINITY if greatest else INFINITY, number
    cdef size_t index
    if args.count == 2 and is_int(args.values[0]) and is_int(args.values[1]):
        return args.values[(as_int(args.values[0]) < as_int(args.values[1])) == greatest]
    for index in range(args.count):
        number = as_double(to_number(vm, args.values[index]))
        if number == best:
            if (signbit(number) == 0) == greatest:
                best = number
        elif isnan(number) or (number > best if greatest else number < best):
            best = number
    return from_number(best)


cdef Value math_max(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.max
    return extremum(vm, args, True)


cdef Value math_min(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.min
    return extremum(vm, args, False)


cdef Value math_pow(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.pow
    cdef double base = as_double(number_argument(vm, args, 0))
    cdef double exponent = as_double(number_argument(vm, args, 1))
    return from_number(exponentiate(base, exponent))


cdef Value math_random(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.random
    return from_double(next_random(vm.realm))


cdef Value math_round(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.round
    cdef Value number = number_argument(vm, args, 0)
    return number if is_int(number) else from_number(round_half_to_positive(as_double(number)))


cdef Value math_sqrt(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.sqrt
    return from_number(sqrt(as_double(number_argument(vm, args, 0))))


cdef Value math_trunc(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.trunc
    cdef Value number = number_argument(vm, args, 0)
    return number if is_int(number) else from_number(trunc(as_double(number)))


cdef void add_term(PreciseSum* total, double term) noexcept nogil:
    if not isfinite(term) or not term:
        total.special += term
        return
    total.special += 0.0
    cdef uint64_t bits = double_bits(fabs(term))
    cdef uint64_t shift = max(<int>(bits >> FRACTION_BITS) - 1, 0)
    cdef DoubleDigit carry = <DoubleDigit>(bits - (shift << FRACTION_BITS)) << shift % DIGIT_BITS
    cdef Digit* digit = &total.magnitudes[term < 0][shift // DIGIT_BITS]
    while carry:
        carry += digit[0]
        digit[0] = <Digit>carry
        carry >>= DIGIT_BITS
        digit += 1


cdef double rounded_sum(PreciseSum* total) noexcept nogil:
    cdef Digit[SUM_DIGITS] difference
    cdef Digits larger = trimmed_digits(total.magnitudes[0], SUM_DIGITS)
    cdef Digits smaller = trimmed_digits(total.magnitudes[1], SUM_DIGITS)
    cdef int order = digits_compare(larger, smaller)
    if not order or not isfinite(total.special):
        return total.special
    if order < 0:
        larger, smaller = smaller, larger
    cdef size_t length = digits_subtract(difference, larger, smaller)
    return order * digits_to_double(Digits(&difference[0], length), LEAST_EXPONENT)


cdef Value math_sum_precise(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-math.sumprecise
    cdef PreciseSum total
    cdef Iteration iteration
    cdef Value term
    memset(&total, 0, sizeof(total))
    total.special = copysign(0, -1)
    open_iteration(vm, argument(args, 0), &iteration)
    try:
        while step_iteration(vm, &iteration, &term):
            if not is_number(term):
                throw_type_error(vm, "%v is not a number", term)
            add_term(&total, as_double(term))
    finally:
        close_iteration(vm, &iteration)
    return from_number(rounded_sum(&total))


cdef void install_math(Isolate* vm) noexcept nogil:
    cdef Object* holder = define_intrinsic_object(vm, MATH_OBJECT, "Math")
    cdef int variant
    for variant in range(MATH_TANH + 1):
        define_method(vm, holder, UNARY[variant].name, math_unary, 1).variant = variant
    define_method(vm, holder, "abs", math_abs, 1)
    define_method(vm, holder, "atan2", math_atan2, 2)
    define_method(vm, holder, "ceil", math_ceil, 1)
    define_method(vm, holder, "clz32", math_clz32, 1)
    define_method(vm, holder, "floor", math_floor, 1)
    define_method(vm, holder, "fround", math_fround, 1)
    define_method(vm, holder, "hypot", math_hypot, 2)
    define_method(vm, holder, "imul", math_imul, 2)
    define_method(vm, holder, "max", math_max, 2)
    define_method(vm, holder, "min", math_min, 2)
    define_method(vm, holder, "pow", math_pow, 2)
    define_method(vm, holder, "random", math_random, 0)
    define_method(vm, holder, "round", math_round, 1)
    define_method(vm, holder, "sqrt", math_sqrt, 1)
    define_method(vm, holder, "sumPrecise", math_sum_precise, 1)
    define_method(vm, holder, "trunc", math_trunc, 1)
    define_value(vm, holder, "E", from_double(M_E), 0)
    define_value(vm, holder, "LN10", from_double(M_LN10), 0)
    define_value(vm, holder, "LN2", from_double(M_LN2), 0)
    define_value(vm, holder, "LOG10E", from_double(M_LOG10E), 0)
    define_value(vm, holder, "LOG2E", from_double(M_LOG2E), 0)
    define_value(vm, holder, "PI", from_double(M_PI), 0)
    define_value(vm, holder, "SQRT1_2", from_double(M_SQRT1_2), 0)
    define_value(vm, holder, "SQRT2", from_double(M_SQRT2), 0)
