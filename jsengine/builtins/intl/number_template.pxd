"""Formats the commonest numbers without ICU, from the signs, separators and grouping that ICU was seen to use."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.intl_cells_gen cimport IntlService
from jsengine.objects.isolate cimport Isolate

# The string, or undefined if the number or the service's settings need ICU.
cdef Value format_by_number_template(Isolate* vm, IntlService* service, double number) except NULL nogil
