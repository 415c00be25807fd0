"""Boxes hold global variables and module bindings. They never move, so caches and compiled code point at them.

A box that holds the hole is uninitialized, not yet installed, or no longer the variable: users take their slow path.
"""

from libc.stdint cimport uint32_t

from jsengine.heap.core_cells_gen cimport Box, Value, Watchpoint
from jsengine.objects.isolate cimport Isolate

include "box_gen.pxi"

cdef Box* new_box(Isolate* vm, Value value, uint32_t flags) noexcept nogil
# Installs the intrinsic if it stands for one.
cdef Value box_value(Isolate* vm, Box* box) noexcept nogil
cdef void set_box(Isolate* vm, Box* box, Value value) noexcept nogil
# Fires when the value changes. NULL if it already has.
cdef Watchpoint* box_constancy(Isolate* vm, Box* box) noexcept nogil
