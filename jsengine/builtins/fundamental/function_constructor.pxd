"""The Function constructor and Function.prototype."""

from jsengine.heap.core_cells_gen cimport Array, Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_function_constructor(Isolate* vm) noexcept nogil
cdef Value function_prototype_call(Isolate* vm, Arguments* args) except NULL nogil
cdef Value function_prototype_apply(Isolate* vm, Arguments* args) except NULL nogil
# CreateListFromArrayLike, as a list that no script can change.
cdef Array* private_argument_list(Isolate* vm, Value source) except NULL nogil
cdef Value call_with_array_like(Isolate* vm, Value callee, Value this, Value source) except NULL nogil
