"""When to collect for the sake of Python's objects.

Nothing tells what a Python object weighs. But filling memory takes processor time, so collections that come as often
as a small share of that time pays for bound the garbage, whatever it is made of.
"""

from jsengine.api.entry cimport IsolateCore


cdef class Pacer:
    cdef size_t fresh_links  # made since the last scavenge
    # At this many of those, or at this reading of the monotonic clock, the pacer is asked.
    cdef size_t fresh_links_due
    cdef double asking_due
    cdef bint has_watcher
    cdef bint is_busy
    # The process's processor time after the last of each kind, and what it took.
    cdef double scavenged_at
    cdef double scavenge_seconds
    cdef double collected_at
    cdef double collection_seconds
    cdef size_t links_collected_among
    # The fewest that there have been since the last full collection.
    cdef size_t fewest_old_links
    cdef size_t fewest_ties
    cdef double patience

# Both are for a thread that is inside the isolate, with the GIL, where Python code may run.
cdef int collect_if_worthwhile(IsolateCore isolate) except -1
cdef int collect_both_heaps(IsolateCore isolate) except -1
