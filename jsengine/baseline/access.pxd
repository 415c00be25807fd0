"""Translates accesses to variables, properties and elements."""

from jsengine.baseline.assembly cimport Assembly

cdef int translate_slot(Assembly* assembly) except -1 nogil
cdef int translate_global_load(Assembly* assembly) except -1 nogil
cdef int translate_named_load(Assembly* assembly) except -1 nogil
cdef int translate_named_store(Assembly* assembly) except -1 nogil
cdef int translate_element(Assembly* assembly) except -1 nogil
cdef int translate_iterator_step(Assembly* assembly) except -1 nogil
cdef int translate_instance_test(Assembly* assembly) except -1 nogil
