"""Running a script for an asyncio loop, which it must not keep for long."""

from jsengine.api.calls cimport Call, Pending
from jsengine.api.entry cimport ContextState, Entrance, Operation, SideRun
from jsengine.runtime.execution.work cimport Work, WorkKind


cdef class Flight:
    cdef Work work
    cdef SideRun side
    cdef ContextState context
    cdef readonly Call call
    cdef Pending pending
    # What the work borrows from.
    cdef tuple start
    # Unless it is NULL, this is done first, on the thread's own stack.
    cdef Operation prelude
    cdef object subject
    cdef void* detail
    cdef public object home
    cdef bint needs_worker
    cdef readonly bint has_arrived
    # How the loop entered the isolate, and through which context, and how it then switched to the call.
    cdef ContextState entered
    cdef Entrance entrance
    cdef Entrance switch
    cdef bint has_switched


cdef object find_running_loop()
# Makes the call the running one, inside a visit, and gives the contextvars that were entered, if any.
cdef object switch_to_call(Call call, ContextState context, Entrance* switch, double deadline)
cdef int switch_back(Call call, ContextState context, Entrance* switch, object variables) except -1
# Does that much of the call's work. False if it has taken off, which it may only with a `home`.
cdef Flight new_flight(Call call, WorkKind kind, object home)
cdef bint run_flight(Flight flight, double deadline) except -1
# Ends a visit, or leaves the isolate to the flight that has taken off from it.
cdef int leave_or_hand_over(ContextState context, Entrance* entrance) except -1
