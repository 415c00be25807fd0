"""Intl.NumberFormat, and what other objects use of it."""

from jsengine.builtins.intl.number_options cimport NumberSettings
from jsengine.builtins.intl.parts cimport Parts, Span
from jsengine.heap.core_cells_gen cimport Array, String, Value
from jsengine.heap.intl_cells_gen cimport IntlService
from jsengine.objects.isolate cimport Arguments, Isolate

# The handles of a service that has NumberSettings.
cdef enum:
    NUMBER_FORMATTER
    NUMBER_RESULT
    NUMBER_RANGE_FORMATTER
    NUMBER_RANGE_RESULT
    NUMBER_HANDLE_COUNT

cdef enum:
    UNUM_INTEGER_FIELD = 0

# What is formatted: the digits in `decimal`, or else `number`. It always has the right sign.
cdef struct Quantity:
    double number
    String* decimal

cdef void install_number_format(Isolate* vm) noexcept nogil
cdef IntlService* number_service(Isolate* vm, NumberSettings* settings) except NULL nogil
cdef int to_quantity(Isolate* vm, Value value, Quantity* quantity) except -1 nogil
# Of the first two arguments.
cdef int to_quantity_range(Isolate* vm, Arguments* args, Quantity* start, Quantity* end) except -1 nogil
# These leave ICU's result in the service's NUMBER_RESULT or NUMBER_RANGE_RESULT, and give its UFormattedValue.
cdef void* format_quantity(Isolate* vm, IntlService* service, Quantity quantity) except NULL nogil
cdef void* format_quantity_range(Isolate* vm, IntlService* service, Quantity start, Quantity end) except NULL nogil
cdef String* quantity_string(Isolate* vm, IntlService* service, Quantity quantity) except NULL nogil
# Each part gets a property `unit`, unless that is NULL.
cdef int push_quantity_parts(
    Isolate* vm, Array* array, IntlService* service, Quantity quantity, Value unit
) except -1 nogil
# Likewise for a number that is not negative, in a stretch of another text.
cdef int push_number_parts(Isolate* vm, Array* array, Parts* parts, Span within, Value unit) except -1 nogil
# The toLocaleString of a number or a BigInt.
cdef Value number_to_locale_string(Isolate* vm, Value number, Value locales, Value options) except NULL nogil
