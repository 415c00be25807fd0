"""Joins an isolate's tracing to the Python objects that decide what to do at each point."""

from jsengine.inspector.debugging.tracing cimport Tracing, Watch


cdef class Watched:
    cdef Watch watch
    cdef size_t point_count
    cdef readonly object outline


cdef class IsolateTracer:
    cdef Tracing tracing
    cdef dict watched_by_address
    cdef size_t capacity
    cdef readonly dict targets
