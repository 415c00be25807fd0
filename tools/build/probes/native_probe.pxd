from jsengine.base.limits cimport Limits

cdef int charge_briefly(Limits* limits) except -1 nogil
