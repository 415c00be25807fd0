"""Where coroutines suspend: their start, `await`, `yield` and `yield*`."""

from jsengine.bytecode.codegen cimport Codegen
from jsengine.syntax.ast cimport Node

# Creates the generator object and returns it to the caller; what follows runs on the first `next`.
cdef int suspend_new_generator(Codegen* gen) except -1 nogil
cdef int await_accumulator(Codegen* gen) except -1 nogil
cdef int generate_yield(Codegen* gen, Node* node) except -1 nogil
