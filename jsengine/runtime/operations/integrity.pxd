"""Sealing and freezing."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Isolate

# Each is the attributes that properties lose.
cdef enum IntegrityLevel:
    INTEGRITY_SEALED = 4
    INTEGRITY_FROZEN = 5

cdef bint set_integrity_level(Isolate* vm, Object* target, IntegrityLevel level) except -1 nogil
cdef bint test_integrity_level(Isolate* vm, Object* target, IntegrityLevel level) except -1 nogil
