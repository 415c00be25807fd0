"""Property descriptors as scripts see them."""

from jsengine.heap.core_cells_gen cimport Key, Object, Value
from jsengine.objects.isolate cimport Isolate
from jsengine.runtime.behaviours.internal_methods cimport Descriptor

cdef int to_property_descriptor(Isolate* vm, Value source, Descriptor* result) except -1 nogil
cdef Value from_property_descriptor(Isolate* vm, Descriptor* descriptor) noexcept nogil
cdef void complete_property_descriptor(Descriptor* descriptor) noexcept nogil
# The descriptor object of an own property, or undefined.
cdef Value describe_own_property(Isolate* vm, Object* target, Key key) except NULL nogil
