"""https://tc39.es/proposal-temporal/#sec-temporal-objects"""

from jsengine.builtins.define cimport define_intrinsic_object, define_method, define_value, variant_of
from jsengine.builtins.intl.environment cimport context_zone
from jsengine.builtins.temporal.calendar_years cimport ISO_CALENDAR
from jsengine.builtins.temporal.conversions cimport to_temporal_object
from jsengine.builtins.temporal.duration cimport install_duration
from jsengine.builtins.temporal.instant cimport install_instant
from jsengine.builtins.temporal.objects cimport epoch_time_of, new_instant, new_zoned
from jsengine.builtins.temporal.plain_date cimport install_plain_date
from jsengine.builtins.temporal.plain_date_time cimport install_plain_date_time
from jsengine.builtins.temporal.plain_month_day cimport install_plain_month_day
from jsengine.builtins.temporal.plain_time cimport install_plain_time
from jsengine.builtins.temporal.plain_year_month cimport install_plain_year_month
from jsengine.builtins.temporal.time_zones cimport to_time_zone
from jsengine.builtins.temporal.units cimport NS_PER_MILLISECOND, time_from_double
from jsengine.builtins.temporal.zoned_date_time cimport install_zoned_date_time
from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.heap.temporal_cells_gen cimport (
    KIND_PLAIN_DATE, KIND_PLAIN_DATE_TIME, KIND_PLAIN_TIME, KIND_ZONED_DATE_TIME, TemporalObject,
)
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.intrinsics_gen cimport TEMPORAL_NOW, TEMPORAL_OBJECT
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.property_table cimport HIDDEN_ATTRIBUTES
from jsengine.runtime.clock cimport read_clock


cdef Value now_time_zone_id(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.now.timezoneid
    return <Value>context_zone(vm).identifier


cdef Value now_instant(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.now.instant
    return <Value>new_instant(vm, time_from_double(read_clock(vm)) * NS_PER_MILLISECOND)


cdef Value now_in_zone(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.now.zoneddatetimeiso; the variant is the kind to give.
    cdef TimeZone* zone = context_zone(vm) if argument(args, 0) == UNDEFINED else to_time_zone(vm, argument(args, 0))
    cdef TemporalObject* now = new_zoned(vm, epoch_time_of(<TemporalObject*>now_instant(vm, args)), zone, ISO_CALENDAR)
    return <Value>to_temporal_object(vm, variant_of(args), <Value>now, UNDEFINED)


cdef void install_temporal_namespace(Isolate* vm) noexcept nogil:
    cdef Object* temporal = define_intrinsic_object(vm, TEMPORAL_OBJECT, "Temporal")
    cdef Object* now = define_intrinsic_object(vm, TEMPORAL_NOW, "Temporal.Now")
    define_value(vm, temporal, "Now", now, HIDDEN_ATTRIBUTES)
    define_method(vm, now, "instant", now_instant, 0)
    define_method(vm, now, "timeZoneId", now_time_zone_id, 0)
    define_method(vm, now, "plainDateTimeISO", now_in_zone, 0).variant = KIND_PLAIN_DATE_TIME
    define_method(vm, now, "zonedDateTimeISO", now_in_zone, 0).variant = KIND_ZONED_DATE_TIME
    define_method(vm, now, "plainDateISO", now_in_zone, 0).variant = KIND_PLAIN_DATE
    define_method(vm, now, "plainTimeISO", now_in_zone, 0).variant = KIND_PLAIN_TIME
    install_plain_date(vm)
    install_plain_time(vm)
    install_plain_date_time(vm)
    install_zoned_date_time(vm)
    install_duration(vm)
    install_instant(vm)
    install_plain_year_month(vm)
    install_plain_month_day(vm)
