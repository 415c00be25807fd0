"""Defining a class of Temporal, with the methods that are the same for every class that has them.

A method's variant is its class's kind, plus a number of its own times 256.
"""

from libc.stdint cimport int64_t

from jsengine.base.platform cimport likely
from jsengine.builtins.define cimport require_this
from jsengine.builtins.temporal.fields cimport CalendarFields
from jsengine.builtins.temporal.units cimport NO_DAY
from jsengine.heap.core_cells_gen cimport NativeFunction, Object, Value
from jsengine.heap.temporal_cells_gen cimport TemporalObject
from jsengine.heap.value cimport has_kind
from jsengine.objects.isolate cimport Arguments, Entry, Isolate

cdef struct TemporalClass:
    int kind
    Object* constructor
    Object* prototype


cdef inline TemporalObject* this_temporal(Isolate* vm, Arguments* args) except NULL nogil:
    cdef int kind = (<NativeFunction*>args.callee).variant & 0xFF
    if likely(has_kind(args.this, kind)):
        return <TemporalObject*>args.this
    return <TemporalObject*>require_this(vm, args, kind)


cdef inline int own_variant(Arguments* args) noexcept nogil:
    return (<NativeFunction*>args.callee).variant >> 8


cdef inline int direction_of(Arguments* args) noexcept nogil:
    """1 in `add` and `until`, and -1 in `subtract` and `since`."""
    return -1 if own_variant(args) else 1


# `add` may be NULL. It serves `subtract` too.
cdef TemporalClass define_temporal_class(Isolate* vm, int kind, Entry construct, int length, Entry add) noexcept nogil
cdef void define_temporal_method(
    Isolate* vm, TemporalClass* owner, const char* name, Entry entry, int length
) noexcept nogil
# `toPlainDate`, say: the method that gives the part of the object that the kind `target` has.
cdef void define_conversion(Isolate* vm, TemporalClass* owner, const char* name, int target, int length) noexcept nogil
# The day of a year, month and day that a constructor was given.
cdef int64_t day_from_iso_numbers(Isolate* vm, int64_t year, int64_t month, int64_t day) except NO_DAY nogil
# Reads a constructor's six arguments for a time, from `first` on.
cdef int read_clock_arguments(Isolate* vm, Arguments* args, int first, CalendarFields* fields) except -1 nogil
# An optional argument.
cdef int64_t time_or_midnight(Isolate* vm, Value item) except -1 nogil
