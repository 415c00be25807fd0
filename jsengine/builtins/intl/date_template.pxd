"""Formats Gregorian dates without ICU, from the literals and names that ICU was seen to use.

A template starts out knowing no names. Whenever it lacks one, ICU formats that date, and the template learns from it.
"""

from libc.stdint cimport int64_t

from jsengine.builtins.intl.date_patterns cimport DatePattern
from jsengine.heap.core_cells_gen cimport Array, Value, Vector
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.objects.isolate cimport Isolate

# A template for a pattern, or false if that has a field that only ICU can fill.
cdef Value new_date_template(Isolate* vm, const DatePattern* pattern, TimeZone* zone) except NULL nogil
# The string or the array of parts; or undefined, if the template has more to learn.
cdef Value format_by_date_template(Isolate* vm, Vector* template, int64_t time, bint gives_parts) except NULL nogil
# From the array of parts that ICU gave for a time. False if ICU does what a template cannot.
cdef bint learn_from_date(Isolate* vm, Vector* template, int64_t time, Array* parts) except -1 nogil
