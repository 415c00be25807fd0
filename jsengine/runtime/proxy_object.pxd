"""Proxies."""

from jsengine.heap.core_cells_gen cimport Proxy, Value
from jsengine.objects.isolate cimport Isolate

cdef Proxy* new_proxy(Isolate* vm, Value target, Value handler) except NULL nogil
