"""The helpers behind literals, spreading and destructuring. tables/helpers.py says what each does."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

cdef Value helper_template_object(Isolate* vm, Value strings) except NULL nogil
cdef Value helper_set_literal_prototype(Isolate* vm, Value owner, Value value) except NULL nogil
cdef Value helper_copy_properties(Isolate* vm, Value source) except NULL nogil
cdef Value helper_spread_properties(Isolate* vm, Value owner, Value source) except NULL nogil
cdef Value helper_rest_properties(Isolate* vm, Value source, Value excluded) except NULL nogil
cdef Value helper_spread_elements(Isolate* vm, Value array, Value iterable) except NULL nogil
cdef Value helper_check_destructurable(Isolate* vm, Value value) except NULL nogil
cdef Value helper_get_iterator(Isolate* vm, Value iterable) except NULL nogil
cdef Value helper_check_iterator_result(Isolate* vm, Value result) except NULL nogil
cdef Value helper_define_enum_member(Isolate* vm, Value owner, Value name, Value value) except NULL nogil
cdef Value helper_create_fault(Isolate* vm, Value fault, Value name) except NULL nogil
