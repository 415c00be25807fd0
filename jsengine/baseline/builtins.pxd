"""Translates calls to builtins."""

from libc.stdint cimport uint32_t

from jsengine.baseline.assembly cimport Assembly
from jsengine.baseline.steps cimport CallOperands
from jsengine.heap.core_cells_gen cimport NativeFunction

# The callee is in `left`, and a detour is open.
cdef int put_builtin_call(Assembly* assembly, CallOperands* call, NativeFunction* callee) except -1 nogil
# Calls `left`, a builtin of this realm, on the register `receiver` and with all but the first `skipped` arguments.
cdef int put_native_call(Assembly* assembly, CallOperands* call, uint32_t receiver, uint32_t skipped) except -1 nogil
