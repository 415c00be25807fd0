"""Intl.Collator, and String.prototype.localeCompare."""

from jsengine.heap.core_cells_gen cimport Array, Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_collator(Isolate* vm) noexcept nogil
cdef Value string_locale_compare(Isolate* vm, Arguments* args) except NULL nogil
# The sorted collations of a locale as ICU names it, or of all if it is NULL.
cdef Array* collations_of(Isolate* vm, const char* locale) except NULL nogil
