"""The helpers behind classes, methods and `super`. tables/helpers.py says what each does."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

cdef Value helper_create_class_prototype(Isolate* vm, Value heritage) except NULL nogil
cdef Value helper_link_class(Isolate* vm, Value constructor, Value prototype, Value heritage) except NULL nogil
cdef Value helper_define_method(Isolate* vm, Value owner, Value key, Value function, Value flags) except NULL nogil
cdef Value helper_name_function(Isolate* vm, Value function, Value key) except NULL nogil
cdef Value helper_create_private_name(Isolate* vm, Value description) except NULL nogil
cdef Value helper_has_private(Isolate* vm, Value owner, Value key) except NULL nogil
cdef Value helper_prototype_of(Isolate* vm, Value owner) except NULL nogil
cdef Value helper_get_super_element(Isolate* vm, Value base, Value receiver, Value key) except NULL nogil
cdef Value helper_set_super_element(
    Isolate* vm, Value value, Value base, Value receiver, Value key, Value strict
) except NULL nogil
cdef Value helper_derived_result(Isolate* vm, Value value, Value this) except NULL nogil

cdef const char* MISSING_SUPER_CALL
