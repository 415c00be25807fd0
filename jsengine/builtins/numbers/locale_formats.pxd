"""The en-US forms of numbers and dates, under the commonest options of Intl. The locale argument is ignored."""

from jsengine.heap.core_cells_gen cimport String, Value
from jsengine.objects.isolate cimport Isolate

# The parts that a date shows if its options name none.
cdef enum LocaleDateParts:
    LOCALE_DATE_PART = 1
    LOCALE_TIME_PART = 2

cdef String* number_in_locale(Isolate* vm, double number, Value options) except NULL nogil
cdef String* date_in_locale(Isolate* vm, double time, int default_parts, Value options) except NULL nogil
# The CollationFlags for the options `numeric` and `sensitivity`.
cdef int collation_flags(Isolate* vm, Value options) except -1 nogil
