"""Promises, and the jobs that they start."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import CELL, OBJECT

# A promise's reaction, which becomes a job when it is given its `argument`. The `action` (runtime/execution/jobs.pxd)
# says what `target`, `first` and `second` are.
JOB = Layout(
    "Job",
    CELL,
    "uint8_t action; uint8_t rejected; Job* next; Realm* realm; Value argument; Value target; "
    "Value first; Value second",
)
# `running` is NULL between runs.
# `rejections` had no handler when they happened. `kept` is the Set of what WeakRefs have given out during this run.
JOB_QUEUE = Layout(
    "JobQueue",
    CELL,
    "Job* running; Job* first; Job* last; Array* rejections; Collection* kept; WeakVector* registries; "
    "uint64_t collections_seen",
)
# While it is pending, `result` is its newest reaction or NULL.
PROMISE = Layout("Promise", OBJECT, "Value result; uint8_t state; uint8_t handled")
# A promise of any class, with the functions that settle it.
CAPABILITY = Layout("Capability", CELL, "Value promise; Value resolve; Value reject")
# One call of Promise.all or its like.
COMBINATION = Layout(
    "Combination", CELL, "uint32_t combinator; Capability* capability; Array* values; int64_t remaining"
)

GROUP = Group(range(44, 49), range(140, 144), (JOB, JOB_QUEUE, PROMISE, CAPABILITY, COMBINATION))
