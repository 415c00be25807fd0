"""BigInt and its prototype."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_bigint(Isolate* vm) noexcept nogil
cdef Value bigint_constructor(Isolate* vm, Arguments* args) except NULL nogil
cdef Value as_n_bits(Isolate* vm, Arguments* args) except NULL nogil
