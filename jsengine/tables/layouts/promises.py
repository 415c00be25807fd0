"""Promises, the jobs that they start, timers, and the calls that all these belong to."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import CELL, OBJECT

# A promise's reaction, which becomes a job when it is given its `argument`. The `action` (runtime/execution/jobs.pxd)
# says what `target`, `first` and `second` are.
JOB = Layout(
    "Job",
    CELL,
    "uint8_t action; uint8_t rejected; Job* next; Realm* realm; TaskScope* scope; Value argument; "
    "Value target; Value first; Value second",
)
# `running` is NULL between runs, and `scope` until the running call needs one.
# `rejections` had no handler when they happened. `kept` is the Set of what WeakRefs have given out during this run.
JOB_QUEUE = Layout(
    "JobQueue",
    CELL,
    "uint8_t is_past_ticks; Job* running; TaskScope* scope; Job* first; Job* last; Job* first_tick; Job* last_tick; "
    "Array* rejections; Collection* kept; WeakVector* registries; uint64_t collections_seen",
)
# While it is pending, `result` is its newest reaction or NULL.
PROMISE = Layout("Promise", OBJECT, "Value result; uint8_t state; uint8_t handled")
# A promise of any class, with the functions that settle it.
CAPABILITY = Layout("Capability", CELL, "Value promise; Value resolve; Value reject")
# One call of Promise.all or its like.
COMBINATION = Layout(
    "Combination", CELL, "uint32_t combinator; Capability* capability; Array* values; int64_t remaining"
)

# What work inherits from the code that starts it.
TASK_SCOPE = Layout("TaskScope", CELL, "CallState* state; Value async_context")
# One call by the host, whose own record is behind `link`. `outstanding` counts its reactions, jobs and timers, and
# `timers` is the newest of those. What came due where it could not run is parked, or `overdue`.
CALL_STATE = Layout(
    "CallState",
    CELL,
    "uint32_t outstanding; External* link; Timer* timers; TimerList* overdue; Job* first_parked; Job* last_parked; "
    "uint32_t slot; uint8_t is_held; uint8_t is_answered",
)
# runtime/execution/timers.pyx explains these three. `newer` and `older` link the timers of one call.
TIMER = Layout(
    "Timer",
    CELL,
    "int32_t delay; double due; TimerList* list; Timer* previous; Timer* next; Timer* newer; Timer* older; "
    "TimerQueue* queue; TaskScope* scope; Collection* table; Value id; Value callback; Value receiver; "
    "uint8_t repeats; uint8_t is_referenced",
)
TIMER_LIST = Layout("TimerList", CELL, "int32_t delay; double due; Timer* first; Timer* last; uint32_t index")
# `lists` has those of `heap` by their delays. `slots` has what the host refers to by number.
TIMER_QUEUE = Layout(
    "TimerQueue",
    CELL,
    "Array* heap; Collection* lists; TimerList* recent; TimerList* immediates; Vector* slots; "
    "uint32_t free_slot; int64_t pending; int64_t referenced; double start_of_phase; "
    "double immediates_started; double last_immediate_of_phase",
)

GROUP = Group(
    (*range(44, 49), *range(36, 40)),
    range(140, 144),
    (JOB, JOB_QUEUE, PROMISE, CAPABILITY, COMBINATION, TASK_SCOPE, CALL_STATE, TIMER, TIMER_LIST, TIMER_QUEUE),
)
