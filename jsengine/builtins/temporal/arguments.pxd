"""Reading the arguments and options of Temporal's methods.

Options are an object, undefined, or the string that stands for a method's one required option.
"""

from libc.stdint cimport int64_t

from jsengine.builtins.temporal.units cimport NO_DAY, NO_TIME, Nanoseconds, TemporalRounding, TemporalUnit
from jsengine.heap.core_cells_gen cimport Key, String, Value
from jsengine.objects.isolate cimport Isolate

cdef enum:
    # The precision of a time's text is a number of decimals, or one of these.
    AUTO_PRECISION = 10
    MINUTE_PRECISION = 11

cdef enum ShowOption:
    SHOW_AUTO
    SHOW_NEVER
    SHOW_CRITICAL
    SHOW_ALWAYS

# The value must be a string, which is made flat. `what` names what it should spell.
cdef String* require_string(Isolate* vm, Value value, const char* what) except NULL nogil
# Huge numbers give smaller ones that are still out of every range, and that agree with them as leap years.
cdef int64_t to_truncated_integer(Isolate* vm, Value value) except NO_DAY nogil
cdef Nanoseconds to_epoch_nanoseconds(Isolate* vm, Value value) except NO_TIME nogil
cdef Value epoch_nanoseconds_value(Isolate* vm, Nanoseconds time) except NULL nogil

cdef Value require_options(Isolate* vm, Value options) except NULL nogil
cdef Value require_options_or_string(Isolate* vm, Value options) except NULL nogil
# An index into `choices`, which end with NULL. A `default` of -1 makes the option required.
cdef int read_choice(Isolate* vm, Value options, Key name, const char** choices, int default) except -1 nogil
cdef bint read_rejects_overflow(Isolate* vm, Value options) except -1 nogil
cdef int read_disambiguation(Isolate* vm, Value options) except -1 nogil
cdef int read_offset_use(Isolate* vm, Value options, int default) except -1 nogil
cdef int read_show_option(Isolate* vm, Value options, Key name, int last) except -1 nogil
cdef int read_rounding_mode(Isolate* vm, Value options, int default) except -1 nogil
cdef int read_precision(Isolate* vm, Value options) except -1 nogil
cdef TemporalUnit read_unit(Isolate* vm, Value options, Key name, bint is_required) except -1 nogil
# Reads `roundingIncrement`, `roundingMode` and `smallestUnit`, in that order.
cdef int read_rounding(
    Isolate* vm, Value options, int default_mode, bint needs_unit, TemporalRounding* rounding
) except -1 nogil
# An absent unit passes.
cdef int check_unit(
    Isolate* vm, TemporalUnit unit, Key name, TemporalUnit largest, TemporalUnit smallest
) except -1 nogil
cdef int check_increment(Isolate* vm, int64_t increment, int64_t dividend, bint may_equal) except -1 nogil
# The checks that `until`, `since` and a duration's `round` share, once both units are known.
cdef int check_rounding(Isolate* vm, TemporalRounding* rounding) except -1 nogil
