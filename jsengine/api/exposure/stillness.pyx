# jsengine: python
"""With a GIL, holding it keeps the other threads still. Without one, they are stopped."""

from jsengine.api.cpython cimport PyObject, call_alone
from jsengine.api.entry cimport IsolateCore


cdef extern from "Python.h":
    bint PyGC_Disable()
    bint PyGC_Enable()

cdef struct Request:
    StillWork work
    void* isolate
    void* detail
    void* errors


cdef int do_work(PyObject* unused, void* data) noexcept:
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
