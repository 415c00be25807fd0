"""Making a realm."""

from jsengine.heap.core_cells_gen cimport Realm
from jsengine.objects.isolate cimport Isolate

cdef void install_realm(Isolate* vm) noexcept nogil
# It becomes the current one. It never moves, and lives while a handle or one of its objects does.
cdef Realm* new_realm(Isolate* vm) noexcept nogil
# Before a realm is used that new_realm did not make.
cdef void install_engine_hooks(Isolate* vm) noexcept nogil
