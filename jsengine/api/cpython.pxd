"""The parts of CPython's C API, and of the shims in csrc/, that this folder uses."""


cdef extern from "Python.h":
    ctypedef struct PyObject:
        pass
    ctypedef struct PyThreadState:
        pass
    ctypedef int (*visitproc)(PyObject* referent, void* data) noexcept
    ctypedef struct PyTypeObject:
        int (*tp_traverse)(PyObject* target, visitproc visit, void* data) except -1
        int (*tp_clear)(PyObject* target) except -1
        void* tp_finalize
        void* tp_del
        unsigned long tp_flags
        Py_ssize_t tp_vectorcall_offset
    const unsigned long Py_TPFLAGS_HAVE_VECTORCALL
    const int PyBUF_FORMAT

    void Py_INCREF(object value)
    void Py_DECREF(PyObject* value)
    object PyWeakref_NewRef(object target, object callback)
    Py_ssize_t Py_REFCNT(PyObject* value)
    PyTypeObject* Py_TYPE(object value)
    object PyObject_GenericGetAttr(object owner, object name)
    object PyObject_Vectorcall(object function, PyObject** arguments, size_t count, PyObject* keywords)
    object PyObject_VectorcallMethod(object name, PyObject** arguments, size_t count, PyObject* keywords)
    const size_t PY_VECTORCALL_ARGUMENTS_OFFSET
    Py_ssize_t PyVectorcall_NARGS(size_t count_and_flags)

    long long PyLong_AsLongLongAndOverflow(object number, int* overflow) except? -1
    double PyFloat_AS_DOUBLE(object number)
    object PyNumber_Index(object number)
    int PyUnicode_READY(object text) except -1
    int PyUnicode_KIND(object text)
    void* PyUnicode_DATA(object text)
    Py_ssize_t PyUnicode_GET_LENGTH(object text)
    str PyUnicode_FromKindAndData(int kind, const void* data, Py_ssize_t length)
    str PyUnicode_DecodeUTF16(const char* data, Py_ssize_t size, const char* errors, int* byte_order)
    bytes PyBytes_FromStringAndSize(const char* data, Py_ssize_t size)
    tuple PyTuple_New(Py_ssize_t size)
    void PyTuple_SET_ITEM(object items, Py_ssize_t index, object stolen)
    PyObject** PySequence_Fast_ITEMS(object sequence)
    Py_ssize_t PySequence_Fast_GET_SIZE(object sequence)
    Py_ssize_t PyList_GET_SIZE(object items)
    Py_ssize_t PyDict_GET_SIZE(object items)
    bint PyDict_Next(object mapping, Py_ssize_t* position, PyObject** key, PyObject** value)

    bint PyObject_CheckBuffer(object value)
    Py_buffer* PyMemoryView_GET_BUFFER(object view)
    int PyBuffer_ToContiguous(void* destination, Py_buffer* view, Py_ssize_t size, char order) except -1

    object PyContextVar_New(const char* name, PyObject* default)
    object PyContext_CopyCurrent()
    object PyContext_Copy(object variables)
    int PyContext_Enter(object variables) except -1
    int PyContext_Exit(object variables) except -1

    int PyErr_CheckSignals() except -1
    bint PyErr_GivenExceptionMatches(object error, object classes)
    void PyErr_SetObject(object cls, object error)
    PyThreadState* PyEval_SaveThread() nogil
    void PyEval_RestoreThread(PyThreadState* state) nogil


cdef extern from "pythread.h" nogil:
    unsigned long PyThread_get_thread_ident()


cdef extern from "embedding.h" nogil:
    void* entered_isolate "js_get_entered_isolate"() noexcept
    void set_entered_isolate "js_set_entered_isolate"(void* vm) noexcept
    void set_raise_pending "js_set_raise_pending"(void* function) noexcept
    char* frame_base "js_frame_base"() noexcept
    bint is_main_thread "js_is_main_thread"() noexcept


cdef extern from "free_threading.h":
    const bint IS_FREE_THREADED "JS_IS_FREE_THREADED"
    # These may be read outside the critical section in which they change.
    ctypedef int SharedInt "js_shared_int"
    ctypedef bint SharedFlag "js_shared_int"
    # Whether an item of a container may come up again: most data refers to each of its parts only once.
    bint may_recur "js_may_recur"(PyObject* borrowed) noexcept
    # Takes a reference, unless the object is being destroyed.
    bint revive "js_revive"(PyObject* revivable) noexcept
    void make_revivable "js_make_revivable"(PyObject* target) noexcept
    # Calls it once, while no other thread runs Python. It must return 0.
    void call_alone "js_call_alone"(int (*function)(PyObject* unused, void* data) noexcept, void* data) noexcept
