"""The operations of wasm/operations, by their recipes."""

from libc.stdint cimport uint32_t

from jsengine.backend.low.ir cimport LowExit, Test
from jsengine.wasm.quick.state cimport Translation

# `position` is that of an instruction in its function, or 0.
cdef LowExit* trap_exit(Translation* t, int kind, uint32_t position) noexcept nogil
cdef void trap_unless(Translation* t, Test test, int kind, uint32_t position) noexcept nogil
cdef void expand_operation(Translation* t) noexcept nogil
