"""Watchpoints: the one way that caches and compiled code learn that an assumption has failed."""

from jsengine.heap.core_cells_gen cimport Watchpoint
from jsengine.objects.isolate cimport Isolate

include "watchpoint_gen.pxi"

# A watchpoint never moves.
cdef Watchpoint* new_watchpoint(Isolate* vm) noexcept nogil
# Makes `dependent` fire when `watchpoint` does, or now if it has.
cdef void add_dependent(Isolate* vm, Watchpoint* watchpoint, Watchpoint* dependent) noexcept nogil
# Accepts NULL.
cdef void fire_watchpoint(Watchpoint* watchpoint, Invalidation reason) noexcept nogil
