# jsengine: python
"""With a GIL, holding it is enough. Without one, CPython stops the other threads for whoever visits its objects."""

from jsengine.api.cpython cimport PyObject
from jsengine.api.entry cimport IsolateCore


cdef extern from "Python.h":
    """
    #ifdef Py_GIL_DISABLED
    #define js_call_alone(function, data) PyUnstable_GC_VisitObjects(function, data)
    #else
    #define js_call_alone(function, data) function(NULL, data)
    #endif
    """
    void call_alone "js_call_alone"(int (*function)(PyObject* first, void* data) noexcept, void* data)
    bint PyGC_Disable()
    bint PyGC_Enable()

cdef struct Request:
    StillWork work
    void* isolate
    void* detail
    void* errors


cdef int do_work(PyObject* first, void* data) noexcept:
    """Returns 0, which ends the visit."""
    cdef Request* request = <Request*>data
    cdef bint was_collecting = PyGC_Disable()
    try:
        request.work(<IsolateCore>request.isolate, request.detail)
    except BaseException as error:
        (<list>request.errors).append(error)
    if was_collecting:
        PyGC_Enable()
    return 0


cdef int while_python_is_still(StillWork work, IsolateCore isolate, void* detail) except -1:
    cdef list errors = []
    cdef Request request = Request(work, <void*>isolate, detail, <void*>errors)
    call_alone(do_work, &request)
    if errors:
        raise errors.pop()
    return 0
