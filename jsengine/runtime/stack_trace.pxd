"""Captured call stacks."""

from jsengine.heap.core_cells_gen cimport Function, String, Value, Vector
from jsengine.objects.isolate cimport Isolate

# A captured stack is a Vector of these, innermost first.
cdef struct CapturedFrame:
    Function* function
    Value this
    Value offset  # an int32, for template_position_at
    Value is_awaiting  # true if it is suspended until the frames above it have finished

# At most Error.stackTraceLimit frames. If `above` is not NULL, only those that called its innermost call.
cdef Vector* capture_stack(Isolate* vm, Value above) noexcept nogil
# How the source names what the running instruction calls or iterates, or else the value itself: for %v-free messages.
cdef String* describe_culprit(Isolate* vm, Value value, bint callee) except NULL nogil
