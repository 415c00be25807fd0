"""Number and its prototype."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_number(Isolate* vm) noexcept nogil
# The argument of toString.
cdef int to_radix(Isolate* vm, Value radix) except -1 nogil
cdef bint is_integral_number(Value value) noexcept nogil
cdef Value number_is_finite(Isolate* vm, Arguments* args) except NULL nogil
cdef Value number_is_integer(Isolate* vm, Arguments* args) except NULL nogil
cdef Value number_is_nan(Isolate* vm, Arguments* args) except NULL nogil
