"""https://tc39.es/proposal-temporal/#sec-temporal-abstract-ops"""

from libc.math cimport copysign, fabs, fmod, isfinite
from libc.stdint cimport int64_t

from jsengine.base.digits cimport DIGIT_BITS, Digit, Digits, digits_bit_length, trimmed_digits
from jsengine.base.gregorian cimport YEARS_PER_ERA
from jsengine.base.platform cimport likely
from jsengine.builtins.temporal.parsing cimport spells
from jsengine.builtins.temporal.time_zones cimport CHOOSE_COMPATIBLE, check_epoch_time
from jsengine.builtins.temporal.units cimport (
    ABSENT_UNIT, AUTO_UNIT, DAY_UNIT, NO_DAY, NO_TIME, Nanoseconds, TEMPORAL_UNIT_COUNT, TemporalRounding,
    TemporalRoundingMode, TemporalUnit, absolute_time, units_in_next,
)
from jsengine.heap.core_cells_gen cimport BigInt, Key, Object, String, Value
from jsengine.heap.value cimport UNDEFINED, as_double, as_int, from_int64, is_int, is_number, is_object, is_string
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.names_gen cimport (
    NAME_direction, NAME_disambiguation, NAME_fractionalSecondDigits, NAME_offset, NAME_overflow,
    NAME_roundingIncrement, NAME_roundingMode, NAME_smallestUnit, NAME_unit,
)
from jsengine.objects.string cimport flatten, new_ascii_string, text_of
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.bigint cimport bigint_from_digits, bigint_magnitude, to_bigint
from jsengine.runtime.operations.conversions cimport to_number, to_string
from jsengine.runtime.operations.properties cimport get_property

cdef enum:
    MOST_INCREMENT = 1000000000

# A multiple of the 400 years in which leap years repeat.
cdef const double HUGE_INTEGER = 1e15

cdef const char** OVERFLOWS = ["constrain", "reject", NULL]
cdef const char** DISAMBIGUATIONS = ["compatible", "earlier", "later", "reject", NULL]
cdef const char** OFFSET_USES = ["prefer", "use", "ignore", "reject", NULL]
cdef const char** SHOW_OPTIONS = ["auto", "never", "critical", "always", NULL]
cdef const char** ROUNDING_MODES = [
    "ceil", "floor", "halfCeil", "halfFloor", "expand", "trunc", "halfExpand", "halfTrunc", "halfEven", NULL,
]
cdef const char** UNIT_NAMES = [
    "year", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond", "nanosecond", "auto",
    "years", "months", "weeks", "days", "hours", "minutes", "seconds", "milliseconds", "microseconds", "nanoseconds",
    NULL,
]


# Arguments

cdef String* require_string(Isolate* vm, Value value, const char* what) except NULL nogil:
    if not is_string(value):
        throw_type_error(vm, "Cannot make a %s of %v", what, value)
    return flatten(vm, <String*>value)


cdef int64_t to_truncated_integer(Isolate* vm, Value value) except NO_DAY nogil:
    # https://tc39.es/proposal-temporal/#sec-tointegerwithtruncation
    if likely(is_int(value)):
        return as_int(value)
    cdef double number = as_double(to_number(vm, value))
    if not isfinite(number):
        throw_range_error(vm, "%v is not a finite number", value)
    if fabs(number) > HUGE_INTEGER:
        number = copysign(HUGE_INTEGER, number) + fmod(number, YEARS_PER_ERA)
    return <int64_t>number


cdef Nanoseconds to_epoch_nanoseconds(Isolate* vm, Value value) except NO_TIME nogil:
    cdef BigInt* number = to_bigint(vm, value)
    cdef Digits digits = bigint_magnitude(number)
    if digits_bit_length(digits) > 100:
        throw_range_error(vm, "The time is outside the range of Temporal")
    cdef Nanoseconds time = digits.data[0] if digits.length else 0
    if digits.length > 1:
        time += <Nanoseconds>digits.data[1] << DIGIT_BITS
    return check_epoch_time(vm, time * (-1 if number.negative else 1))


cdef Value epoch_nanoseconds_value(Isolate* vm, Nanoseconds time) except NULL nogil:
    cdef Digit[2] digits = [<Digit>absolute_time(time), <Digit>(absolute_time(time) >> DIGIT_BITS)]
    return <Value>bigint_from_digits(vm, trimmed_digits(digits, 2), time < 0)


# Options

cdef Value require_options(Isolate* vm, Value options) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-getoptionsobject
    if options != UNDEFINED and not is_object(options):
        throw_type_error(vm, "Options must be an object, not %v", options)
    return options


cdef Value require_options_or_string(Isolate* vm, Value options) except NULL nogil:
    if not is_string(options) and not is_object(options):
        throw_type_error(vm, "Expected a string or an object of options, not %v", options)
    return options


cdef inline Value read_option(Isolate* vm, Value options, Key name) except NULL nogil:
    if options == UNDEFINED:
        return UNDEFINED
    if is_string(options):
        return options if name == NAME_smallestUnit or name == NAME_unit or name == NAME_direction else UNDEFINED
    return get_property(vm, <Object*>options, name)


cdef Value throw_invalid_option(Isolate* vm, Value value, Key name) except NULL nogil:
    return throw_range_error(vm, "%v is not a valid value for the option %k", value, name)


cdef int read_choice(Isolate* vm, Value options, Key name, const char** choices, int default) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-getoption
    cdef Value value = read_option(vm, options, name)
    if value == UNDEFINED:
        if default < 0:
            throw_range_error(vm, "The option %k is required", name)
        return default
    cdef String* string = to_string(vm, value)
    cdef int index = 0
    while not spells(text_of(string), choices[index]):
        index += 1
        if choices[index] == NULL:
            throw_invalid_option(vm, <Value>string, name)
    return index


cdef bint read_rejects_overflow(Isolate* vm, Value options) except -1 nogil:
    return options != UNDEFINED and read_choice(vm, require_options(vm, options), NAME_overflow, OVERFLOWS, 0)


cdef int read_disambiguation(Isolate* vm, Value options) except -1 nogil:
    return read_choice(vm, require_options(vm, options), NAME_disambiguation, DISAMBIGUATIONS, CHOOSE_COMPATIBLE)


cdef int read_offset_use(Isolate* vm, Value options, int default) except -1 nogil:
    return read_choice(vm, options, NAME_offset, OFFSET_USES, default)


cdef int read_show_option(Isolate* vm, Value options, Key name, int last) except -1 nogil:
    cdef int choice = read_choice(vm, options, name, SHOW_OPTIONS, SHOW_AUTO)
    if choice > last:
        throw_invalid_option(vm, <Value>new_ascii_string(vm, SHOW_OPTIONS[choice]), name)
    return choice


cdef int read_rounding_mode(Isolate* vm, Value options, int default) except -1 nogil:
    return read_choice(vm, options, NAME_roundingMode, ROUNDING_MODES, default)


cdef int read_precision(Isolate* vm, Value options) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-gettemporalfractionalseconddigitsoption
    cdef Value value = read_option(vm, options, NAME_fractionalSecondDigits)
    if is_number(value):
        if 0 <= as_double(value) < 10:
            return <int>as_double(value)
    elif value == UNDEFINED or spells(text_of(to_string(vm, value)), "auto"):
        return AUTO_PRECISION
    throw_invalid_option(vm, value, NAME_fractionalSecondDigits)
    return -1


cdef TemporalUnit read_unit(Isolate* vm, Value options, Key name, bint is_required) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-gettemporalunitvaluedoption
    cdef int name_count = 2 * TEMPORAL_UNIT_COUNT + 1
    cdef int index = read_choice(vm, options, name, UNIT_NAMES, -1 if is_required else name_count)
    return ABSENT_UNIT if index == name_count else index % (AUTO_UNIT + 1)


cdef int read_rounding(
    Isolate* vm, Value options, int default_mode, bint needs_unit, TemporalRounding* rounding
) except -1 nogil:
    cdef Value increment = read_option(vm, options, NAME_roundingIncrement)
    rounding.increment = 1 if increment == UNDEFINED else to_truncated_integer(vm, increment)
    if not 1 <= rounding.increment <= MOST_INCREMENT:
        throw_invalid_option(vm, increment, NAME_roundingIncrement)
    rounding.mode = <TemporalRoundingMode>read_rounding_mode(vm, options, default_mode)
    rounding.smallest = read_unit(vm, options, NAME_smallestUnit, needs_unit)
    return 0


cdef int check_unit(
    Isolate* vm, TemporalUnit unit, Key name, TemporalUnit largest, TemporalUnit smallest
) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-validatetemporalunitvaluedoption
    if unit != ABSENT_UNIT and not largest <= unit <= smallest:
        throw_range_error(vm, "The option %k cannot be '%s' here", name, UNIT_NAMES[unit])
    return 0


cdef int check_increment(Isolate* vm, int64_t increment, int64_t dividend, bint may_equal) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-validatetemporalroundingincrement
    if increment != 1 and (dividend % increment or (increment == dividend and not may_equal)):
        throw_range_error(
            vm, "The roundingIncrement %v does not divide %v into equal parts", from_int64(increment),
            from_int64(dividend),
        )
    return 0


cdef int check_rounding(Isolate* vm, TemporalRounding* rounding) except -1 nogil:
    if rounding.largest > rounding.smallest:
        throw_range_error(
            vm, "The largestUnit '%s' is smaller than the smallestUnit '%s'", UNIT_NAMES[rounding.largest],
            UNIT_NAMES[rounding.smallest],
        )
    if rounding.smallest > DAY_UNIT:
        check_increment(vm, rounding.increment, units_in_next(rounding.smallest), False)
    return 0
