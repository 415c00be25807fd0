"""The helpers behind global declarations, eval variables and `with`. tables/helpers.py says what each does."""

from jsengine.heap.core_cells_gen cimport Key, Value
from jsengine.objects.isolate cimport Isolate

cdef Value helper_check_globals(Isolate* vm, Value lexicals, Value functions, Value variables) except NULL nogil
cdef Value helper_declare_global_lexicals(Isolate* vm, Value names, Value constant) except NULL nogil
cdef Value helper_declare_global_function(Isolate* vm, Value function, Value name, Value deletable) except NULL nogil
cdef Value helper_declare_global_variables(Isolate* vm, Value names, Value deletable) except NULL nogil
cdef Value helper_initialize_global(Isolate* vm, Value value, Value name) except NULL nogil
cdef Value helper_hoist_global_function(Isolate* vm, Value function, Value name) except NULL nogil
cdef Value helper_has_global(Isolate* vm, Value name) except NULL nogil
cdef Value helper_delete_global(Isolate* vm, Value name) except NULL nogil
cdef Value helper_global_this(Isolate* vm) except NULL nogil
cdef Value helper_create_eval_variables(Isolate* vm) except NULL nogil
cdef Value helper_declare_eval_variable(Isolate* vm, Value variables, Value name) except NULL nogil
cdef Value helper_to_object(Isolate* vm, Value value) except NULL nogil
cdef Value helper_has_binding(Isolate* vm, Value owner, Value name) except NULL nogil
cdef Value helper_get_binding(Isolate* vm, Value owner, Value name, Value strict) except NULL nogil
cdef Value helper_set_binding(Isolate* vm, Value value, Value owner, Value name, Value strict) except NULL nogil

ctypedef int (*DeclarationCheck)(Isolate* vm, Key name) except -1 nogil

# Calls it with each name in a list.
cdef int check_each(Isolate* vm, Value names, DeclarationCheck check) except -1 nogil
cdef int throw_redeclaration(Isolate* vm, Key name) except -1 nogil
