/* What native modules need from the operating system and from CPython. */
#include <Python.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <time.h>

#include "platform.h"

void js_stack_extent(char **low, char **high) {
    static __thread char *bottom, *top;
    if (!top) {
#ifdef __APPLE__
        top = pthread_get_stackaddr_np(pthread_self());
        bottom = top - pthread_get_stacksize_np(pthread_self());
#else
        pthread_attr_t attributes;
        size_t size;
        pthread_getattr_np(pthread_self(), &attributes);
        pthread_attr_getstack(&attributes, (void **)&bottom, &size);
        pthread_attr_destroy(&attributes);
        top = bottom + size;
#endif
    }
    *low = bottom;
    *high = top;
}

void js_discard_memory(void *start, size_t size) { madvise(start, size, MADV_DONTNEED); }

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

void js_around_fork(void (*before)(void), void (*after)(void)) { pthread_atfork(before, after, after); }

void js_yield_thread(void) { sched_yield(); }

double js_monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

void js_fatal(const char *message) { Py_FatalError(message); }
