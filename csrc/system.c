/* What native modules need from CPython. The operating system's part is in system_posix.c and system_windows.c. */
#include <Python.h>

#include "platform.h"

/* The memoryview is the buffer export that keeps the bytearray from being resized. It is never released. */
char *js_new_arena(size_t size) {
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *bytes = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)size);
    PyObject *view = bytes ? PyMemoryView_FromObject(bytes) : NULL;
    char *start = view ? PyByteArray_AS_STRING(bytes) : NULL;
    if (!view) PyErr_Clear();
    Py_XDECREF(bytes);
    PyGILState_Release(state);
    return start;
}

void js_fatal(const char *message) { Py_FatalError(message); }
