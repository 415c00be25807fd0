"""Proxies."""

from jsengine.heap.core_cells_gen cimport Key, Object, Proxy, Value
from jsengine.objects.isolate cimport Isolate

cdef Proxy* new_proxy(Isolate* vm, Value target, Value handler) except NULL nogil
cdef Value proxy_get(Isolate* vm, Object* proxy, Key key, Value receiver) except NULL nogil
