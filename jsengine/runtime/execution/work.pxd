"""One stretch of a call's work for the host, in a form that can run on a side stack."""

from jsengine.base.text cimport Text
from jsengine.bytecode.compile cimport CompileGoal
from jsengine.heap.core_cells_gen cimport Value, Vector
from jsengine.heap.promises_cells_gen cimport Promise, TimerQueue
from jsengine.objects.isolate cimport Isolate

cdef enum WorkKind:
    # These three start a call, and give a promise of its result.
    WORK_CALL
    WORK_SCRIPT
    WORK_MODULE
    WORK_JOBS
    WORK_TIMERS

# All of it is followed by the running call's jobs.
cdef struct Work:
    WorkKind kind
    Value callee  # or the module
    Value this
    Vector* arguments
    Text source
    Text filename
    CompileGoal goal
    TimerQueue* timers
    Promise* outcome

# A SideWork, whose detail is the Work. What it throws is left pending.
cdef void try_work(Isolate* vm, void* detail) noexcept nogil
cdef bint is_thenable(Isolate* vm, Value value) except -1 nogil
