"""Date and its prototype: https://tc39.es/ecma262/#sec-date-objects

The getters share one entry and the setters another; a variant is the DateField, plus IN_UTC.
"""

from libc.math cimport NAN, floor, isfinite, isnan, trunc
from libc.stdint cimport int32_t, int64_t
from libc.string cimport strcat, strcpy

from jsengine.base.calendar cimport (
    DATE_DAY, DATE_FIELD_COUNT, DATE_MILLISECOND, DATE_WEEKDAY, DATE_YEAR, DateField, MS_PER_MINUTE, MS_PER_SECOND,
    field_from_time, fields_from_time, local_offset, time_clip, time_from_fields, utc_from_local,
)
from jsengine.base.date_text cimport (
    DATE_STYLE_DATE, DATE_STYLE_FULL, DATE_STYLE_ISO, DATE_STYLE_TIME, DATE_STYLE_UTC, DATE_TEXT_SIZE, DateStyle,
    format_date, parse_date,
)
from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport Text
from jsengine.base.zones cimport LocalZone, NamedZone
from jsengine.builtins.define cimport (
    define_constructor, define_intrinsic_object, define_method, define_value, variant_of,
)
from jsengine.builtins.intl.date_patterns cimport DateRequest, REQUEST_DATE, REQUEST_DATE_AND_TIME, REQUEST_TIME
from jsengine.builtins.intl.date_time_format cimport date_to_locale_string
from jsengine.builtins.intl.environment cimport (
    DEFAULT_ZONE, context_zone, local_zone_name, read_local_zone, recalled_in_realm,
)
from jsengine.builtins.temporal.instant cimport date_to_temporal_instant
from jsengine.heap.core_cells_gen cimport Key, NativeFunction, Object, String, Value
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.heap.numbers_cells_gen cimport DateObject, KIND_DATE
from jsengine.heap.value cimport (
    NULL_VALUE, UNDEFINED, as_double, from_double, from_int, from_number, has_kind, is_number, is_object, is_string,
)
from jsengine.objects.atoms cimport ascii_key, string_key
from jsengine.objects.function cimport new_native_function
from jsengine.objects.intrinsics_gen cimport DATE_CONSTRUCTOR, DATE_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, argument, intrinsic, poll_isolate
from jsengine.objects.names_gen cimport NAME_default, NAME_number, NAME_string, NAME_toISOString
from jsengine.objects.object cimport new_object
from jsengine.objects.property_table cimport CONFIGURABLE, HIDDEN_ATTRIBUTES
from jsengine.objects.string cimport new_string, text_of
from jsengine.objects.string_builder cimport (
    StringBuilder, append_ascii, append_string, append_text, append_unit, finish_string, start_string,
)
from jsengine.runtime.clock cimport read_clock
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.calls cimport create_from_constructor, invoke_method
from jsengine.runtime.operations.conversions cimport (
    PREFER_DEFAULT, PREFER_NUMBER, PREFER_STRING, ordinary_to_primitive, to_number, to_object, to_primitive, to_string,
)

cdef enum:
    IN_UTC = 8
    FIELD_MASK = 7
    SETTABLE_FIELD_COUNT = 7
    NAME_SIZE = 32
    # The year that two-digit years count from.
    CENTURY = 1900

cdef const char** FIELD_NAMES = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds", "Day"]


cdef inline int64_t local_time(LocalZone zone, double time) noexcept nogil:
    return <int64_t>time + local_offset(zone, <int64_t>time)


cdef inline int read_zone(Isolate* vm, bint in_utc, LocalZone* zone) except -1 nogil:
    zone[0] = LocalZone(NULL, 0)
    return 0 if in_utc else read_local_zone(vm, zone)


cdef inline DateObject* this_date(Isolate* vm, Arguments* args) except NULL nogil:
    if unlikely(not has_kind(args.this, KIND_DATE)):
        throw_type_error(vm, "this is not a Date object.")
    return <DateObject*>args.this


cdef DateObject* new_date(Isolate* vm, double time) noexcept nogil:
    cdef DateObject* date = <DateObject*>new_object(vm, KIND_DATE, intrinsic(vm, DATE_PROTOTYPE))
    date.time = time_clip(time)
    return date


cdef Value date_string(Isolate* vm, double time, DateStyle style) except NULL nogil:
    cdef char[DATE_TEXT_SIZE] out
    cdef LocalZone zone
    cdef StringBuilder builder
    read_zone(vm, style in (DATE_STYLE_UTC, DATE_STYLE_ISO), &zone)
    cdef Text text = Text(&out[0], format_date(zone, time, style, out), False)
    if isnan(time) or style not in (DATE_STYLE_FULL, DATE_STYLE_TIME):
        return <Value>new_string(vm, text)
    start_string(&builder, vm)
    append_text(&builder, text)
    append_ascii(&builder, " (")
    append_string(&builder, local_zone_name(vm, <int64_t>floor(time / <double>MS_PER_SECOND)))
    append_unit(&builder, c')')
    return <Value>finish_string(&builder)


cdef double full_year(double year) noexcept nogil:
    # https://tc39.es/ecma262/#sec-makefullyear
    return trunc(year) + <double>CENTURY if -1 < year < 100 else year


# The constructor

cdef Value time_from_arguments(Isolate* vm, Arguments* args) except NULL nogil:
    cdef double[SETTABLE_FIELD_COUNT] fields
    cdef size_t index
    for index in range(<size_t>SETTABLE_FIELD_COUNT):
        if index == DATE_YEAR or index < args.count:
            fields[index] = as_double(to_number(vm, argument(args, index)))
        else:
            fields[index] = index == DATE_DAY
    fields[<int>DATE_YEAR] = full_year(fields[<int>DATE_YEAR])
    return from_number(time_from_fields(fields))


cdef Value time_from_string(Isolate* vm, Value value) except NULL nogil:
    cdef String* string = to_string(vm, value)
    cdef bint is_local = False
    cdef LocalZone zone
    poll_isolate(vm, string.length)
    cdef double time = parse_date(text_of(string), &is_local)
    read_zone(vm, not is_local, &zone)
    return from_number(time_clip(utc_from_local(zone, time)))


cdef Value time_from_value(Isolate* vm, Value value) except NULL nogil:
    if has_kind(value, KIND_DATE):
        return from_number((<DateObject*>value).time)
    if is_object(value):
        value = to_primitive(vm, value, PREFER_DEFAULT)
    return time_from_string(vm, value) if is_string(value) else to_number(vm, value)


cdef Value date_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date
    cdef double time
    cdef LocalZone zone
    if args.new_target == UNDEFINED:
        return date_string(vm, read_clock(vm), DATE_STYLE_FULL)
    if args.count == 0:
        time = read_clock(vm)
    elif args.count == 1:
        time = as_double(time_from_value(vm, args.values[0]))
    else:
        time = as_double(time_from_arguments(vm, args))
        read_local_zone(vm, &zone)
        time = utc_from_local(zone, time)
    cdef DateObject* date = <DateObject*>create_from_constructor(vm, args.new_target, KIND_DATE, DATE_PROTOTYPE)
    date.time = time_clip(time)
    return <Value>date


cdef Value now(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date.now
    return from_double(read_clock(vm))


cdef Value parse(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date.parse
    return time_from_string(vm, argument(args, 0))


cdef Value utc(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date.utc
    return from_number(time_clip(as_double(time_from_arguments(vm, args))))


# Getters

cdef Value get_field(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date.prototype.getdate and the like
    cdef double time = this_date(vm, args).time
    cdef int variant = variant_of(args)
    cdef TimeZone* zone
    if isnan(time):
        return from_number(NAN)
    cdef int64_t local = <int64_t>time
    if not variant & IN_UTC:
        zone = <TimeZone*>recalled_in_realm(vm, DEFAULT_ZONE)
        if unlikely(zone == NULL):
            zone = context_zone(vm)
        if zone.is_fixed:
            local += zone.offset * MS_PER_SECOND
        else:
            local += local_offset(LocalZone(<NamedZone*>zone.named, 0), local)
    return from_int(field_from_time(local, <DateField>(variant & FIELD_MASK)))


cdef Value get_time(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date.prototype.gettime
    return from_number(this_date(vm, args).time)


cdef Value get_timezone_offset(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date.prototype.gettimezoneoffset
    cdef double time = this_date(vm, args).time
    cdef LocalZone zone
    read_local_zone(vm, &zone)
    return from_number(NAN if isnan(time) else (time - local_time(zone, time)) / <double>MS_PER_MINUTE)


cdef Value get_year(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date.prototype.getyear
    return from_number(as_double(get_field(vm, args)) - <double>CENTURY)


# Setters

cdef inline int setter_length(int field) noexcept nogil:
    return (DATE_DAY if field <= DATE_DAY else DATE_MILLISECOND) - field + 1


cdef Value replace_fields(
    Isolate* vm, DateObject* date, double time, int variant, const double* values, int count
) except NULL nogil:
    """`time` is what the date held before its arguments were converted."""
    cdef int32_t[<int>DATE_FIELD_COUNT] current
    cdef double[SETTABLE_FIELD_COUNT] fields
    cdef int first = variant & FIELD_MASK, index
    cdef LocalZone zone
    read_zone(vm, variant & IN_UTC, &zone)
    if not isnan(time):
        fields_from_time(local_time(zone, time), current)
    elif first == DATE_YEAR:
        fields_from_time(0, current)
    else:
        return from_number(NAN)
    for index in range(<int>SETTABLE_FIELD_COUNT):
        fields[index] = values[index - first] if first <= index < first + count else <double>current[index]
    time = time_from_fields(fields)
    date.time = time_clip(utc_from_local(zone, time))
    return from_number(date.time)


cdef Value set_fields(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date.prototype.setfullyear and the like
    cdef double[SETTABLE_FIELD_COUNT] values
    cdef DateObject* date = this_date(vm, args)
    cdef double time = date.time
    cdef int variant = variant_of(args), index
    cdef int count = max(min(<int>args.count, setter_length(variant & FIELD_MASK)), 1)
    for index in range(count):
        values[index] = as_double(to_number(vm, argument(args, index)))
    return replace_fields(vm, date, time, variant, values, count)


cdef Value set_time(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date.prototype.settime
    cdef DateObject* date = this_date(vm, args)
    cdef double time = as_double(to_number(vm, argument(args, 0)))
    date.time = time_clip(time)
    return from_number(date.time)


cdef Value set_year(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date.prototype.setyear
    cdef DateObject* date = this_date(vm, args)
    cdef double time = date.time
    cdef double year = full_year(as_double(to_number(vm, argument(args, 0))))
    return replace_fields(vm, date, time, DATE_YEAR, &year, 1)


# Conversions

cdef Value to_styled_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date.prototype.tostring and the like; the variant is the DateStyle.
    cdef double time = this_date(vm, args).time
    if isnan(time) and variant_of(args) == DATE_STYLE_ISO:
        return throw_range_error(vm, "Invalid time value")
    return date_string(vm, time, <DateStyle>variant_of(args))


cdef Value to_locale_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date.prototype.tolocalestring and the like; the variant is its DateRequest.
    cdef double time = this_date(vm, args).time
    if isnan(time):
        return date_string(vm, time, DATE_STYLE_FULL)
    return date_to_locale_string(vm, args, time, <DateRequest>variant_of(args))


cdef Value to_json(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date.prototype.tojson
    cdef Value date = <Value>to_object(vm, args.this)
    cdef Value time = to_primitive(vm, date, PREFER_NUMBER)
    if is_number(time) and not isfinite(as_double(time)):
        return NULL_VALUE
    return invoke_method(vm, date, NAME_toISOString, NULL, 0)


cdef Value date_to_primitive(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-date.prototype-%symbol.toprimitive%
    cdef Value hint = argument(args, 0)
    if not is_object(args.this):
        return throw_type_error(vm, "Date.prototype[Symbol.toPrimitive] called on non-object")
    cdef Key key = string_key(vm, <String*>hint) if is_string(hint) else NULL
    if key != NAME_number and key != NAME_string and key != NAME_default:
        return throw_type_error(vm, "Invalid hint: %v", hint)
    return ordinary_to_primitive(vm, <Object*>args.this, PREFER_NUMBER if key == NAME_number else PREFER_STRING)


cdef void define_field_method(
    Isolate* vm, Object* prototype, const char* verb, int variant, Entry entry, int length
) noexcept nogil:
    cdef char[NAME_SIZE] name
    strcat(strcat(strcpy(name, verb), "UTC" if variant & IN_UTC else ""), FIELD_NAMES[variant & FIELD_MASK])
    define_method(vm, prototype, name, entry, length).variant = variant


cdef NativeFunction* define_style(Isolate* vm, Object* prototype, const char* name, DateStyle style) noexcept nogil:
    cdef NativeFunction* method = define_method(vm, prototype, name, to_styled_string, 0)
    method.variant = style
    return method


cdef void install_date(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_intrinsic_object(vm, DATE_PROTOTYPE, NULL)
    cdef Object* constructor = define_constructor(vm, DATE_CONSTRUCTOR, "Date", date_constructor, 7, prototype)
    cdef int variant
    define_method(vm, constructor, "now", now, 0)
    define_method(vm, constructor, "parse", parse, 1)
    define_method(vm, constructor, "UTC", utc, 7)
    for variant in range(IN_UTC + FIELD_MASK + 1):
        define_field_method(vm, prototype, "get", variant, get_field, 0)
        if variant & FIELD_MASK != DATE_WEEKDAY:
            define_field_method(vm, prototype, "set", variant, set_fields, setter_length(variant & FIELD_MASK))
    define_method(vm, prototype, "getTime", get_time, 0)
    define_method(vm, prototype, "getTimezoneOffset", get_timezone_offset, 0)
    define_method(vm, prototype, "getYear", get_year, 0).variant = DATE_YEAR
    define_method(vm, prototype, "setTime", set_time, 1)
    define_method(vm, prototype, "setYear", set_year, 1)
    define_method(vm, prototype, "toJSON", to_json, 1)
    define_method(vm, prototype, "toTemporalInstant", date_to_temporal_instant, 0)
    define_method(vm, prototype, "valueOf", get_time, 0)
    define_style(vm, prototype, "toString", DATE_STYLE_FULL)
    define_style(vm, prototype, "toDateString", DATE_STYLE_DATE)
    define_style(vm, prototype, "toTimeString", DATE_STYLE_TIME)
    define_style(vm, prototype, "toISOString", DATE_STYLE_ISO)
    define_method(vm, prototype, "toLocaleString", to_locale_string, 0).variant = REQUEST_DATE_AND_TIME
    define_method(vm, prototype, "toLocaleDateString", to_locale_string, 0).variant = REQUEST_DATE
    define_method(vm, prototype, "toLocaleTimeString", to_locale_string, 0).variant = REQUEST_TIME
    cdef NativeFunction* to_utc_string = define_style(vm, prototype, "toUTCString", DATE_STYLE_UTC)
    define_value(vm, prototype, "toGMTString", to_utc_string, HIDDEN_ATTRIBUTES)
    cdef NativeFunction* converter = new_native_function(
        vm, date_to_primitive, ascii_key(vm, "[Symbol.toPrimitive]"), 1, 0
    )
    define_value(vm, prototype, "[toPrimitive]", converter, CONFIGURABLE)
