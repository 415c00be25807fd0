"""Iterator and its prototype."""

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.objects.isolate cimport Arguments, Isolate
from jsengine.runtime.operations.iteration cimport Iteration, Step

cdef void install_iterator_prototype(Isolate* vm) noexcept nogil
# The prototype of a kind of builtin iterator, stored as that intrinsic, with a `next` method that runs `step`.
cdef Object* define_iterator_prototype(Isolate* vm, int number, const char* tag, Step step) noexcept nogil
cdef Value next_by_step(Isolate* vm, Arguments* args) except NULL nogil
# The receiver as an iteration whose `next` has not been read yet. It can be closed, should an argument be wrong.
cdef int this_iteration(Isolate* vm, Arguments* args, Iteration* iteration) except -1 nogil
# Checks that the first argument is a function and gives it, having opened the receiver.
cdef Value open_with_callback(Isolate* vm, Arguments* args, Iteration* iteration) except NULL nogil
# Closes the iteration only if an exception is pending, for a `finally`.
cdef int close_if_throwing(Isolate* vm, Iteration* iteration) except -1 nogil
# A number that is whole or infinite, with no conversion.
cdef Value require_whole_number(Isolate* vm, Value value) except NULL nogil
# IteratorStep, which does not read the value. The iteration must hold a real iterator.
cdef bint skip_iteration(Isolate* vm, Iteration* iteration) except -1 nogil
