"""The optimizing tier's cells. Neither kind ever moves."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import CELL

# Machine code. `table` holds every cell that it names, `watchpoint` stands for all that it assumes, `memory` owns the
# code and `details`, and `failures` counts the exits taken because a guess was wrong. Code that was compiled
# quickly has a `size`, in instructions, and `work`, in microseconds sampled. `idle_periods` have ended since it ran.
# The details of a unit that came with an image lie in `packed_details`.
COMPILED_UNIT = Layout(
    "CompiledUnit",
    CELL,
    "uint32_t failures; HotSpot* spot; Watchpoint* watchpoint; Vector* table; External* memory; "
    "Bytes* packed_details; void* entry; uint64_t* details; void* isolate; uint64_t work; uint64_t size; "
    "uint32_t idle_periods",
)
# A place where compiled code may start: a function's entry, the header of a loop at `offset`, or after the Suspend
# there. A Code's `optimized` is the spot of its entry, and those of its loops follow. `heat` is the work that the
# interpreter has done there since the last attempt. The other fields belong to the first spot: `granted` is the Code's
# last budget, and `streak` the work since the function was last called or resumed. `resumptions` has the spot of each
# Suspend at its offset divided by its length, and the next to be resumed gets the `unclaimed` heat.
HOT_SPOT = Layout(
    "HotSpot",
    CELL,
    "int32_t offset; Code* code; HotSpot* next; CompiledUnit* unit; uint64_t heat; uint32_t attempts; "
    "uint32_t granted; uint32_t streak; uint32_t unclaimed; Vector* resumptions; uint8_t refused; "
    "uint8_t has_loop_unit",
)

GROUP = Group(range(56, 64), range(0), (COMPILED_UNIT, HOT_SPOT))
