# jsengine: python
"""Has one of each thing that the rewriter edits in a module that Python imports."""

from jsengine.base.limits cimport Limits, charge_memory


cdef int charge_without_the_gil(Limits* limits) except -1 nogil:
    return charge_memory(limits, 1)


cdef object charge_with_the_gil(Limits* limits):
    try:
        charge_memory(limits, 2)
    except MemoryError as error:
        return error
