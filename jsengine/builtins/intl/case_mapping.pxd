"""toLocaleLowerCase and toLocaleUpperCase, in the few languages whose rules are not Unicode's."""

from jsengine.heap.core_cells_gen cimport String, Value
from jsengine.objects.isolate cimport Isolate

# The converted string, or undefined if the locale has no rules of its own.
cdef Value convert_case_in_locale(Isolate* vm, String* flat, Value locales, bint to_upper) except NULL nogil
