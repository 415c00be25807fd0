"""Uint8Array to and from base64 and hexadecimal."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Isolate

cdef void define_uint8_array_methods(Isolate* vm, Object* constructor, Object* prototype) noexcept nogil
