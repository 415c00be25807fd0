"""Which properties of a shape's objects compiled code may take as constants.

A cached store checks nothing, so its slot counts as `changing` from when the cache is filled. Every other change fires
the shape's `constancy`, if code has asked for that; and then the shape is never trusted again.
"""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.heap.core_cells_gen cimport Shape, Watchpoint
from jsengine.objects.isolate cimport Isolate


cdef inline void note_change(Shape* shape) noexcept nogil:
    """Before an object of that shape has a property assigned or removed, or is given another shape."""
    if unlikely(shape.constancy != NULL):
        distrust_shape(shape)


cdef void distrust_shape(Shape* shape) noexcept nogil
# A slot past the last stands for a property that is added.
cdef void note_cached_store(Shape* shape, uint32_t slot) noexcept nogil
# Fires before an object of that shape leaves it, or has anything else in that slot. NULL if that cannot be promised.
cdef Watchpoint* watch_slot(Isolate* vm, Shape* shape, uint32_t slot) noexcept nogil
