"""Intl.ListFormat, and what DurationFormat uses of it."""

from jsengine.heap.core_cells_gen cimport Array, String, Value
from jsengine.heap.intl_cells_gen cimport IntlService
from jsengine.objects.isolate cimport Isolate

cdef void install_list_format(Isolate* vm) noexcept nogil
cdef IntlService* list_service(Isolate* vm, Value locale, Value type, Value style) except NULL nogil
# The items are flat strings.
cdef String* join_list(Isolate* vm, IntlService* service, Array* items) except NULL nogil
# If `replacements` is not NULL, it has an array of parts for each item.
cdef Array* list_parts(Isolate* vm, IntlService* service, Array* items, Array* replacements) except NULL nogil
