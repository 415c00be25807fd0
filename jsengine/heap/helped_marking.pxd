"""Marking on a thread that helps all heaps, while their scripts run.

A heap *lends* its Marking to the helper between its own pieces of collection, and must recall it before the next.
"""

from jsengine.heap.spaces cimport Marking

cdef void lend_marking(Marking* marking) noexcept nogil
# If it is lent. The helper's work is added to its `helped_bytes`.
cdef void recall_marking(Marking* marking) noexcept nogil
cdef bint is_being_helped(Marking* marking) noexcept nogil
# Whether the helper has stopped with much left that it can do once it has been lent the marking again.
cdef bint awaits_new_loan(Marking* marking) noexcept nogil
