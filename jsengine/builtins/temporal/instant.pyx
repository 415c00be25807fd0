"""https://tc39.es/proposal-temporal/#sec-temporal-instant-objects

The methods that other classes have too are in prototypes.pyx and getters.pyx.
"""

from jsengine.base.calendar cimport time_clip
from jsengine.builtins.define cimport define_method, require_new, require_this
from jsengine.builtins.temporal.arguments cimport to_epoch_nanoseconds
from jsengine.builtins.temporal.duration_records cimport InternalDuration, read_addend, sign_of_date_duration
from jsengine.builtins.temporal.objects cimport epoch_time_of, finish_construction, new_instant
from jsengine.builtins.temporal.prototypes cimport (
    TemporalClass, define_temporal_class, define_temporal_method, direction_of, this_temporal,
)
from jsengine.builtins.temporal.units cimport NS_PER_MILLISECOND, time_from_double
from jsengine.builtins.temporal.zoned_date_time cimport in_time_zone
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.numbers_cells_gen cimport DateObject, KIND_DATE
from jsengine.heap.temporal_cells_gen cimport KIND_INSTANT, TemporalObject
from jsengine.heap.value cimport as_double, from_number
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.runtime.errors cimport throw_range_error
from jsengine.runtime.operations.conversions cimport to_number


cdef Value construct_instant(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.instant
    require_new(vm, args)
    return finish_construction(vm, args, from_epoch_nanoseconds(vm, args))


cdef Value from_epoch_nanoseconds(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.instant.fromepochnanoseconds
    return <Value>new_instant(vm, to_epoch_nanoseconds(vm, argument(args, 0)))


cdef Value instant_from_milliseconds(Isolate* vm, double milliseconds) except NULL nogil:
    if time_clip(milliseconds) != milliseconds:
        throw_range_error(vm, "%v is not a valid time in whole milliseconds", from_number(milliseconds))
    return <Value>new_instant(vm, time_from_double(milliseconds) * NS_PER_MILLISECOND)


cdef Value from_epoch_milliseconds(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal.instant.fromepochmilliseconds
    return instant_from_milliseconds(vm, as_double(to_number(vm, argument(args, 0))))


cdef Value date_to_temporal_instant(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-date.prototype.totemporalinstant
    return instant_from_milliseconds(vm, (<DateObject*>require_this(vm, args, KIND_DATE)).time)


cdef Value add_to_instant(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-adddurationtoinstant
    cdef TemporalObject* instant = this_temporal(vm, args)
    cdef InternalDuration duration
    read_addend(vm, argument(args, 0), direction_of(args), &duration)
    if sign_of_date_duration(duration.date):
        throw_range_error(vm, "Days and larger units cannot be added to a Temporal.Instant; use a ZonedDateTime")
    return <Value>new_instant(vm, epoch_time_of(instant) + duration.time)


cdef void install_instant(Isolate* vm) noexcept nogil:
    cdef TemporalClass owner = define_temporal_class(vm, KIND_INSTANT, construct_instant, 1, add_to_instant)
    define_method(vm, owner.constructor, "fromEpochMilliseconds", from_epoch_milliseconds, 1)
    define_method(vm, owner.constructor, "fromEpochNanoseconds", from_epoch_nanoseconds, 1)
    define_temporal_method(vm, &owner, "toZonedDateTimeISO", in_time_zone, 1)
