"""Opening, stepping and closing iterators. An iteration takes two registers, and is named by the first."""

from libc.stdint cimport uint32_t

from jsengine.bytecode.codegen cimport Codegen, Control
from jsengine.bytecode.emitter cimport Label

# The code that an iteration must be closed after, however it is left.
cdef struct IterationGuard:
    Control barrier
    uint32_t start

# These take the iterable from the accumulator. An async iteration is the iterator and its `next` method.
cdef int open_sync_iteration(Codegen* gen) except -1 nogil
cdef int open_async_iteration(Codegen* gen) except -1 nogil
# These load the next value, or jump to `done`.
cdef int step_sync_iteration(Codegen* gen, int iteration, Label* done) except -1 nogil
cdef int step_async_iteration(Codegen* gen, int iteration, Label* done) except -1 nogil
cdef int close_sync_iteration(Codegen* gen, int iteration) except -1 nogil
# Calls the `return` method of the iterator in that register, and awaits the result if the function can.
cdef int close_iterator_object(Codegen* gen, int iterator) except -1 nogil

cdef void begin_iteration_guard(Codegen* gen, IterationGuard* guard) noexcept nogil
# Nothing may fall into this, and nothing falls out of it.
cdef int end_iteration_guard(Codegen* gen, IterationGuard* guard, int iteration, bint is_async) except -1 nogil
