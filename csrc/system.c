/* What native modules need from CPython. The operating system's part is in system_posix.c and system_windows.c. */
#include <Python.h>

#include "platform.h"

/* The memoryview is the buffer export that keeps the bytearray from being resized. It is never released. */
char *js_new_arena(size_t size) {
    PyGILState_STATE state = PyGILState_Ensure();
    /* A collection of Python's could run finalizers that enter the isolate in the middle of an allocation. */
    int was_collecting = PyGC_Disable();
    /* Made at its full size, a bytearray that is refused has CPython print a SystemError. */
    PyObject *bytes = PyByteArray_FromStringAndSize(NULL, 0);
    PyObject *view = bytes && PyByteArray_Resize(bytes, (Py_ssize_t)size) == 0 ? PyMemoryView_FromObject(bytes) : NULL;
    char *start = view ? PyByteArray_AS_STRING(bytes) : NULL;
    if (!view) PyErr_Clear();
    Py_XDECREF(bytes);
    if (was_collecting) PyGC_Enable();
    PyGILState_Release(state);
    return start;
}

void js_fatal(const char *message) { Py_FatalError(message); }
