"""What the Suspend instruction tells whoever runs a coroutine, and what it is told in return."""

cdef enum SuspendReason:
    SUSPEND_NONE  # the frame is running or has finished
    SUSPEND_START
    SUSPEND_YIELD
    SUSPEND_DELEGATE  # the value is the inner iterator's result object
    SUSPEND_AWAIT

include "resumption_gen.pxi"
