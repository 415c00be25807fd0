"""The links lead to PlainDateTime's methods, which stand for the rest."""

from libc.stdint cimport int64_t
from libc.string cimport strlen

from jsengine.base.gregorian cimport day_from_gregorian, gregorian_month_length
from jsengine.builtins.define cimport (
    define_constructor, define_intrinsic_object, define_method, define_value, variant_of,
)
from jsengine.builtins.intl.date_time_format cimport temporal_to_locale_string
from jsengine.builtins.intl.duration_format cimport duration_to_locale_string
from jsengine.builtins.temporal.arguments cimport (
    check_increment, check_rounding, check_unit, read_rounding, read_unit, require_options, require_options_or_string,
    to_truncated_integer,
)
from jsengine.builtins.temporal.calendars cimport calendar_identifier
from jsengine.builtins.temporal.conversions cimport object_from_fields, to_calendar, to_temporal_object
from jsengine.builtins.temporal.differences cimport largest_fixed_unit, rounded_difference
from jsengine.builtins.temporal.duration_records cimport (
    InternalDuration, duration_from_internal, duration_of_time, scale_duration,
)
from jsengine.builtins.temporal.fields cimport (
    CalendarFields, DATE_FIELDS, DAY_FIELD, HOUR_FIELD, MICROSECOND_FIELD, MILLISECOND_FIELD, MINUTE_FIELD,
    NANOSECOND_FIELD, SECOND_FIELD, TIME_ZONE_FIELD, YEAR_FIELD, copy_fields, fields_of_kind, plain_from_fields,
    plain_from_shared_fields, read_fields,
)
from jsengine.builtins.temporal.formatting cimport temporal_to_string
from jsengine.builtins.temporal.getters cimport define_temporal_getters
from jsengine.builtins.temporal.objects cimport (
    epoch_time_of, kind_has_calendar, kind_has_time, new_instant, new_plain, temporal_class_name, with_epoch_time,
)
from jsengine.builtins.temporal.plain_time cimport round_wall_time
from jsengine.builtins.temporal.plain_year_month cimport first_day_of
from jsengine.builtins.temporal.time_zones cimport PREFER_OFFSET
from jsengine.builtins.temporal.units cimport (
    AUTO_UNIT, DAY_UNIT, HOUR_UNIT, MONTH_UNIT, NANOSECOND_UNIT, NO_DAY, NS_PER_DAY, SECOND_UNIT, TOWARDS_HALF_EXPAND,
    TOWARDS_HALF_FLOOR, TOWARDS_TRUNC, TemporalRounding, TemporalRoundingMode, TemporalUnit, YEAR_UNIT,
    round_as_if_positive, sign_of_time, unit_length, units_in_next,
)
from jsengine.builtins.temporal.zoned_date_time cimport round_zoned
from jsengine.heap.core_cells_gen cimport Cell, Object, Value
from jsengine.heap.temporal_cells_gen cimport (
    DurationObject, KIND_DURATION, KIND_INSTANT, KIND_PLAIN_DATE, KIND_PLAIN_DATE_TIME, KIND_PLAIN_MONTH_DAY,
    KIND_PLAIN_TIME, KIND_PLAIN_YEAR_MONTH, KIND_ZONED_DATE_TIME, TemporalObject,
)
from jsengine.heap.value cimport UNDEFINED, from_bool, from_int, from_int64, is_object
from jsengine.objects.intrinsics_gen cimport (
    TEMPORAL_OBJECT, TEMPORAL_PLAIN_DATE_CONSTRUCTOR, TEMPORAL_PLAIN_DATE_PROTOTYPE, TEMPORAL_PLAIN_DATE_SHAPE,
)
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, argument, intrinsic, set_intrinsic
from jsengine.objects.names_gen cimport (
    NAME_calendar, NAME_day, NAME_largestUnit, NAME_smallestUnit, NAME_timeZone, NAME_year,
)
from jsengine.objects.property_table cimport HIDDEN_ATTRIBUTES
from jsengine.objects.shape cimport root_shape
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.properties cimport get_property

# For constructors

cdef int64_t day_from_iso_numbers(Isolate* vm, int64_t year, int64_t month, int64_t day) except NO_DAY nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-isvalidisodate
    if not 1 <= month <= 12:
        throw_range_error(vm, "%v is out of range for the month", from_int64(month))
    if not 1 <= day <= gregorian_month_length(year, <int>month):
        throw_range_error(vm, "%v is out of range for the day", from_int64(day))
    return day_from_gregorian(year, month, day)


cdef int read_clock_arguments(Isolate* vm, Arguments* args, int first, CalendarFields* fields) except -1 nogil:
    cdef int[6] order = [HOUR_FIELD, MINUTE_FIELD, SECOND_FIELD, MILLISECOND_FIELD, MICROSECOND_FIELD, NANOSECOND_FIELD]
    cdef Value value
    cdef int index
    for index in range(6):
        value = argument(args, first + index)
        fields.numbers[order[index]] = 0 if value == UNDEFINED else to_truncated_integer(vm, value)
    return 0


cdef int64_t time_or_midnight(Isolate* vm, Value item) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-totimerecordormidnight
    return 0 if item == UNDEFINED else to_temporal_object(vm, KIND_PLAIN_TIME, item, UNDEFINED).time


# Making and changing

cdef Value temporal_from(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindatetime.from
    cdef TemporalObject* result = to_temporal_object(vm, variant_of(args), argument(args, 0), argument(args, 1))
    if <Value>result == argument(args, 0):
        return <Value>with_epoch_time(vm, result, epoch_time_of(result))
    return <Value>result


cdef int require_partial_object(Isolate* vm, Value value) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-ispartialtemporalobject
    if not is_object(value) or KIND_PLAIN_DATE <= (<Cell*>value).kind <= KIND_PLAIN_TIME:
        throw_type_error(vm, "with() takes an object of the fields to change, not %v", value)
    if get_property(vm, <Object*>value, NAME_calendar) != UNDEFINED:
        throw_type_error(vm, "with() cannot change the calendar; use withCalendar()")
    if get_property(vm, <Object*>value, NAME_timeZone) != UNDEFINED:
        throw_type_error(vm, "with() cannot change the time zone; use withTimeZone()")
    return 0


cdef Value temporal_with(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindatetime.prototype.with
    cdef TemporalObject* source = this_temporal(vm, args)
    cdef int wanted = fields_of_kind(source.kind) & ~(1 << TIME_ZONE_FIELD)
    cdef CalendarFields fields
    require_partial_object(vm, argument(args, 0))
    copy_fields(&fields, source, wanted)
    if not read_fields(vm, &fields, <Object*>argument(args, 0), wanted, 0):
        throw_type_error(vm, "with() was given no field of a %s", temporal_class_name(source.kind))
    return <Value>object_from_fields(vm, &fields, source.kind, argument(args, 1), PREFER_OFFSET)


cdef Value with_calendar(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindatetime.prototype.withcalendar
    cdef TemporalObject* source = this_temporal(vm, args)
    cdef int calendar = to_calendar(vm, argument(args, 0))
    cdef TemporalObject* result = with_epoch_time(vm, source, epoch_time_of(source))
    result.calendar = calendar
    return <Value>result


cdef Value convert_to_kind(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindatetime.prototype.toplaindate
    cdef TemporalObject* source = this_temporal(vm, args)
    cdef int target = own_variant(args)
    if target == KIND_PLAIN_YEAR_MONTH or target == KIND_PLAIN_MONTH_DAY:
        return <Value>plain_from_shared_fields(vm, source, target)
    if source.kind != KIND_PLAIN_YEAR_MONTH and source.kind != KIND_PLAIN_MONTH_DAY:
        return <Value>to_temporal_object(vm, target, <Value>source, UNDEFINED)
    # These two are given the field that they lack.
    cdef CalendarFields fields
    cdef int missing = DAY_FIELD if source.kind == KIND_PLAIN_YEAR_MONTH else YEAR_FIELD
    if not is_object(argument(args, 0)):
        throw_type_error(vm, "toPlainDate() takes an object with a %k", NAME_day if missing == DAY_FIELD else NAME_year)
    copy_fields(&fields, source, DATE_FIELDS)
    read_fields(vm, &fields, <Object*>argument(args, 0), 1 << missing, 0)
    return <Value>plain_from_fields(vm, &fields, target, False)


# Comparing

cdef Value temporal_compare(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindatetime.compare
    cdef TemporalObject* one = to_temporal_object(vm, variant_of(args), argument(args, 0), UNDEFINED)
    cdef TemporalObject* two = to_temporal_object(vm, variant_of(args), argument(args, 1), UNDEFINED)
    return from_int(sign_of_time(epoch_time_of(one) - epoch_time_of(two)))


cdef inline bint have_same_zone(TemporalObject* one, TemporalObject* two) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-timezoneequals
    return one.zone == two.zone or one.zone.primary == two.zone.primary


cdef Value temporal_equals(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindatetime.prototype.equals
    cdef TemporalObject* one = this_temporal(vm, args)
    cdef TemporalObject* two = to_temporal_object(vm, one.kind, argument(args, 0), UNDEFINED)
    cdef bint is_same_time = epoch_time_of(one) == epoch_time_of(two)
    return from_bool(is_same_time and one.calendar == two.calendar and have_same_zone(one, two))


cdef int read_difference_settings(Isolate* vm, int kind, Value options, TemporalRounding* rounding) except -1 nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-getdifferencesettings
    cdef TemporalUnit largest = YEAR_UNIT, smallest = NANOSECOND_UNIT, default = HOUR_UNIT
    if kind == KIND_PLAIN_YEAR_MONTH:
        smallest, default = MONTH_UNIT, YEAR_UNIT
    elif kind == KIND_PLAIN_DATE:
        smallest = default = DAY_UNIT
    elif kind == KIND_PLAIN_DATE_TIME:
        default = DAY_UNIT
    elif kind != KIND_ZONED_DATE_TIME:
        largest, default = HOUR_UNIT, SECOND_UNIT if kind == KIND_INSTANT else HOUR_UNIT
    rounding[0] = TemporalRounding(default, smallest, 1, TOWARDS_TRUNC)
    if require_options(vm, options) == UNDEFINED:
        return 0
    rounding.largest = read_unit(vm, options, NAME_largestUnit, False)
    read_rounding(vm, options, TOWARDS_TRUNC, False, rounding)
    check_unit(vm, rounding.smallest, NAME_smallestUnit, largest, smallest)
    rounding.smallest = min(rounding.smallest, smallest)
    if rounding.largest >= AUTO_UNIT:
        rounding.largest = min(default, rounding.smallest)
    check_unit(vm, rounding.largest, NAME_largestUnit, largest, smallest)
    return check_rounding(vm, rounding)


cdef Value temporal_until(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-differencetemporalplaindatetime
    cdef TemporalObject* one = this_temporal(vm, args)
    cdef TemporalObject* two = to_temporal_object(vm, one.kind, argument(args, 0), UNDEFINED)
    cdef TemporalRounding rounding
    cdef InternalDuration duration = duration_of_time(0)
    if one.calendar != two.calendar:
        throw_range_error(
            vm, "Cannot subtract dates of different calendars, %s and %s", calendar_identifier(one.calendar),
            calendar_identifier(two.calendar),
        )
    read_difference_settings(vm, one.kind, argument(args, 1), &rounding)
    if direction_of(args) < 0 and rounding.mode <= TOWARDS_HALF_FLOOR:
        rounding.mode = <TemporalRoundingMode>(<int>rounding.mode ^ 1)
    if rounding.largest <= DAY_UNIT and not have_same_zone(one, two):
        throw_range_error(
            vm, "Cannot count days between different time zones, %t and %t", one.zone.identifier, two.zone.identifier
        )
    if epoch_time_of(one) != epoch_time_of(two):
        if one.kind == KIND_PLAIN_YEAR_MONTH:
            one, two = first_day_of(vm, one), first_day_of(vm, two)
            if rounding.smallest == MONTH_UNIT and rounding.increment == 1:
                rounding.smallest = NANOSECOND_UNIT
        rounded_difference(vm, one, epoch_time_of(two), &rounding, &duration)
    duration = scale_duration(duration, direction_of(args))
    return <Value>duration_from_internal(vm, duration, largest_fixed_unit(one, rounding.largest))


cdef Value temporal_round(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindatetime.prototype.round
    cdef TemporalObject* source = this_temporal(vm, args)
    cdef TemporalRounding rounding
    read_rounding(vm, require_options_or_string(vm, argument(args, 0)), TOWARDS_HALF_EXPAND, True, &rounding)
    cdef TemporalUnit unit = rounding.smallest
    check_unit(vm, unit, NAME_smallestUnit, DAY_UNIT if kind_has_calendar(source.kind) else HOUR_UNIT, NANOSECOND_UNIT)
    if source.kind == KIND_INSTANT:
        check_increment(vm, rounding.increment, NS_PER_DAY // unit_length(unit), True)
        return <Value>new_instant(
            vm, round_as_if_positive(epoch_time_of(source), unit, rounding.increment, rounding.mode)
        )
    check_increment(vm, rounding.increment, 1 if unit == DAY_UNIT else units_in_next(unit), False)
    if source.kind == KIND_ZONED_DATE_TIME:
        return <Value>with_epoch_time(vm, source, round_zoned(vm, source, &rounding))
    return <Value>new_plain(vm, source.kind, round_wall_time(source, &rounding), source.calendar)


# Text

cdef Value to_iso_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindatetime.prototype.tostring
    cdef TemporalObject* source = this_temporal(vm, args)
    return temporal_to_string(vm, <Value>source, require_options(vm, argument(args, 0)))


cdef Value to_json(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindatetime.prototype.tojson
    return temporal_to_string(vm, <Value>this_temporal(vm, args), UNDEFINED)


cdef Value to_locale_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sup-temporal.plaindatetime.prototype.tolocalestring
    cdef TemporalObject* source = <TemporalObject*>this_temporal(vm, args)
    if source.kind == KIND_DURATION:
        return duration_to_locale_string(vm, args, <DurationObject*>source)
    return temporal_to_locale_string(vm, args, source)


cdef Value refuse_value_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.plaindatetime.prototype.valueof
    return throw_type_error(
        vm, "A %s has no primitive value; use compare(), equals() or toString()", temporal_class_name(variant_of(args))
    )


# Defining

cdef void define_temporal_method(
    Isolate* vm, TemporalClass* owner, const char* name, Entry entry, int length
) noexcept nogil:
    define_method(vm, owner.prototype, name, entry, length).variant = owner.kind


cdef void define_conversion(Isolate* vm, TemporalClass* owner, const char* name, int target, int length) noexcept nogil:
    define_method(vm, owner.prototype, name, convert_to_kind, length).variant = owner.kind | target << 8


cdef void define_opposites(
    Isolate* vm, TemporalClass* owner, const char* name, const char* opposite, Entry entry
) noexcept nogil:
    define_temporal_method(vm, owner, name, entry, 1)
    define_method(vm, owner.prototype, opposite, entry, 1).variant = owner.kind | 1 << 8


cdef void define_shared_methods(Isolate* vm, TemporalClass* owner) noexcept nogil:
    cdef int kind = owner.kind
    define_temporal_getters(vm, owner.prototype, kind)
    define_method(vm, owner.constructor, "from", temporal_from, 1).variant = kind
    if kind != KIND_PLAIN_MONTH_DAY:
        define_method(vm, owner.constructor, "compare", temporal_compare, 2).variant = kind
        define_opposites(vm, owner, "until", "since", temporal_until)
    if kind != KIND_INSTANT:
        define_temporal_method(vm, owner, "with", temporal_with, 1)
    if kind == KIND_PLAIN_DATE or kind == KIND_PLAIN_DATE_TIME or kind == KIND_ZONED_DATE_TIME:
        define_temporal_method(vm, owner, "withCalendar", with_calendar, 1)
    if kind_has_time(kind):
        define_temporal_method(vm, owner, "round", temporal_round, 1)
    define_temporal_method(vm, owner, "equals", temporal_equals, 1)


cdef TemporalClass define_temporal_class(Isolate* vm, int kind, Entry construct, int length, Entry add) noexcept nogil:
    cdef const char* tag = temporal_class_name(kind)
    cdef const char* name = tag + strlen("Temporal.")
    cdef int index = kind - KIND_PLAIN_DATE
    cdef Object* prototype = define_intrinsic_object(vm, TEMPORAL_PLAIN_DATE_PROTOTYPE + index, tag)
    cdef Object* constructor = define_constructor(
        vm, TEMPORAL_PLAIN_DATE_CONSTRUCTOR + index, name, construct, length, prototype
    )
    cdef TemporalClass owner = TemporalClass(kind, constructor, prototype)
    define_value(vm, intrinsic(vm, TEMPORAL_OBJECT), name, constructor, HIDDEN_ATTRIBUTES)
    if kind != KIND_DURATION:
        define_shared_methods(vm, &owner)
    if add != NULL:
        define_opposites(vm, &owner, "add", "subtract", add)
    define_temporal_method(vm, &owner, "toString", to_iso_string, 0)
    define_temporal_method(vm, &owner, "toLocaleString", to_locale_string, 0)
    define_temporal_method(vm, &owner, "toJSON", to_json, 0)
    define_temporal_method(vm, &owner, "valueOf", refuse_value_of, 0)
    set_intrinsic(vm, TEMPORAL_PLAIN_DATE_SHAPE + index, root_shape(vm, prototype, kind, 0))
    return owner
