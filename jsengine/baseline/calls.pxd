"""Translates calls, and the two ends of a function."""

from libc.stdint cimport int64_t, uint32_t

from jsengine.baseline.assembly cimport Assembly
from jsengine.baseline.steps cimport CallOperands
from jsengine.heap.core_cells_gen cimport Function, KIND_FUNCTION, Value
from jsengine.heap.value cimport has_kind
from jsengine.objects.isolate cimport Frame


cdef inline uint32_t next_frame_register(Assembly* assembly, uint32_t number) noexcept nogil:
    """As numbered from the current frame."""
    return assembly.code.register_count + sizeof(Frame) // sizeof(Value) + number


cdef inline bint is_script_function(Assembly* assembly, Value value) noexcept nogil:
    return has_kind(value, KIND_FUNCTION) and (<Function*>value).realm == assembly.vm.realm


# Calls `left`, which has a direct entry. Its `this` and arguments are in place.
cdef int put_direct_call(Assembly* assembly, int stencil, uint32_t count) except -1 nogil
# Calls `left` on the register `receiver`, with all but the first `skipped` arguments.
cdef int put_call_of_anything(
    Assembly* assembly, CallOperands* call, uint32_t receiver, uint32_t skipped
) except -1 nogil
# A Call0 to Call3, a Call or a Construct.
cdef int translate_call(Assembly* assembly) except -1 nogil
# The direct entry, which falls into the first instruction. Returns its label.
cdef int64_t put_prologue(Assembly* assembly) except -1 nogil
cdef int translate_return(Assembly* assembly) except -1 nogil
