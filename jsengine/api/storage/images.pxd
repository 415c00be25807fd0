"""Compiled scripts and heap images."""

from jsengine.api.entry cimport ContextState
from jsengine.objects.isolate cimport Isolate

# From the globals that one set of options offers to those of another.
cdef int switch_host_globals(ContextState context, Isolate* vm, object old_names, object new_names) except -1
