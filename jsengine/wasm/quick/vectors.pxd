"""Operations on vectors, which are snippets of code that the build has compiled (snippets.py)."""

from libc.stdint cimport uint32_t

from jsengine.backend.low.ir cimport Snippets
from jsengine.wasm.quick.state cimport Translation
from jsengine.wasm.quick.terms cimport Term

cdef Snippets vector_snippets() noexcept nogil
# Pushes its result, if it has one.
cdef void paste_operation(Translation* t, int action, uint32_t lane, Term* operands) noexcept nogil
# It may take in the shuffle that follows.
cdef void push_vector_constant(Translation* t) noexcept nogil
