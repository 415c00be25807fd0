"""The Symbol constructor and Symbol.prototype."""

from jsengine.heap.core_cells_gen cimport String, Symbol, Value
from jsengine.objects.isolate cimport Isolate

cdef void install_symbol(Isolate* vm) noexcept nogil
# `Symbol(description)`.
cdef String* symbol_descriptive_string(Isolate* vm, Symbol* symbol) except NULL nogil
# What `Symbol.for` gives.
cdef Value registered_symbol(Isolate* vm, String* description) except NULL nogil
