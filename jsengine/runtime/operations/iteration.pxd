"""The iterator protocol.

    open_iteration(vm, iterable, &iteration)
    try:
        while step_iteration(vm, &iteration, &value):
            ...
    finally:
        close_iteration(vm, &iteration)
"""

from jsengine.heap.core_cells_gen cimport Array, Object, Value
from jsengine.objects.isolate cimport Isolate

# `next` is the hole once the iterator is done or has thrown. An untouched array is iterated with no iterator object:
# `iterator` is then the array and `next` its position, as an int32.
cdef struct Iteration:
    Value iterator
    Value next

# What a native `next` method may offer in its `step` field: the next value, or the hole, with no result object.
ctypedef Value (*Step)(Isolate* vm, Value iterator) except NULL nogil

# True while iterating this realm's plain arrays runs only builtin code.
cdef bint array_iteration_is_untouched(Isolate* vm) noexcept nogil
cdef int open_iteration(Isolate* vm, Value iterable, Iteration* iteration) except -1 nogil
# GetIteratorFromMethod and GetIteratorDirect: these always hold a real iterator.
cdef int open_iteration_with(Isolate* vm, Value iterable, Value method, Iteration* iteration) except -1 nogil
cdef int open_iterator(Isolate* vm, Object* iterator, Iteration* iteration) except -1 nogil
# The next value of a real iterator, and the value of its result. These give the hole at the end.
cdef Value call_next(Isolate* vm, Value iterator, Value method) except NULL nogil
cdef Value value_of_result(Isolate* vm, Object* result) except NULL nogil
# IteratorStepValue. Polls.
cdef bint step_iteration(Isolate* vm, Iteration* iteration, Value* value) except -1 nogil
# IteratorClose, unless it has finished. If an exception is pending, that one stays and this does not fail.
cdef int close_iteration(Isolate* vm, Iteration* iteration) except -1 nogil
# Appends all of an iterable's values to a plain array, and returns it.
cdef Array* append_iterable(Isolate* vm, Array* array, Value iterable) except NULL nogil
# It leaves the iteration unclosed, whatever fails.
cdef Array* append_remaining(Isolate* vm, Array* array, Iteration* iteration) except NULL nogil
cdef Value iterator_result(Isolate* vm, Value value, bint done) noexcept nogil
cdef Value require_iterator_result(Isolate* vm, Value result) except NULL nogil
