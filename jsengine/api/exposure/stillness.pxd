"""Reference counts say who holds what only while no other thread runs Python, and Python's collector is idle."""

from jsengine.api.entry cimport IsolateCore

ctypedef int (*StillWork)(IsolateCore isolate, void* detail) except -1


# The work must not block, nor run Python code.
cdef int while_python_is_still(StillWork work, IsolateCore isolate, void* detail) except -1
