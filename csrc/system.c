/* What native modules need from CPython. The operating system's part is in system_posix.c and system_windows.c. */
#include <Python.h>

#include "platform.h"
#include "python_services.h"
#include "system.h"

#if PY_VERSION_HEX < 0x030D0000
#define PyThreadState_GetUnchecked _PyThreadState_UncheckedGet
#endif

static PyInterpreterState *interpreter;

void js_note_interpreter(void) { interpreter = PyInterpreterState_Get(); }

int js_attach_thread(void) {
    PyThreadState *state = PyThreadState_New(interpreter);
    if (state) PyEval_RestoreThread(state);
    return state != NULL;
}

void js_release_thread(void) {
    PyThreadState_Clear(PyThreadState_Get());
    PyThreadState_DeleteCurrent();
}

/* PyGILState_Check always says yes once the process has had a sub-interpreter. */
int js_holds_gil(void) {
    PyThreadState *state = PyThreadState_GetUnchecked();
#if PY_VERSION_HEX < 0x030C0000
    /* That is the state of whichever thread has the GIL. */
    return state && (state == PyGILState_GetThisThreadState() || state->thread_id == PyThread_get_thread_ident());
#else
    return state != NULL;
#endif
}

/* PyGILState_Ensure knows only the main interpreter, and would wait for a GIL that its own thread holds. */
static int can_take_gil(void) { return interpreter == PyInterpreterState_Main(); }

/* The memoryview is the buffer export that keeps the bytearray from being resized. */
char *js_new_arena(size_t size, void **owner) {
    if (!can_take_gil()) return *owner = js_map_pages(size);
    PyGILState_STATE state = PyGILState_Ensure();
    /* Before 3.12, allocating could start a collection of Python's, whose finalizers might enter the isolate. */
    int was_collecting = PY_VERSION_HEX < 0x030C0000 && PyGC_Disable();
    /* Made at its full size, a bytearray that is refused has CPython print a SystemError. */
    PyObject *bytes = PyByteArray_FromStringAndSize(NULL, 0);
    *owner = bytes && PyByteArray_Resize(bytes, (Py_ssize_t)size) == 0 ? PyMemoryView_FromObject(bytes) : NULL;
    char *start = *owner ? PyByteArray_AS_STRING(bytes) : NULL;
    if (!start) PyErr_Clear();
    Py_XDECREF(bytes);
    if (was_collecting) PyGC_Enable();
    PyGILState_Release(state);
    return start;
}

void js_free_arena(void *owner, size_t size) {
    if (!can_take_gil()) return js_unmap_pages(owner, size);
    PyGILState_STATE state = PyGILState_Ensure();
    Py_DECREF((PyObject *)owner);
    PyGILState_Release(state);
}

void js_fatal(const char *message) { Py_FatalError(message); }
