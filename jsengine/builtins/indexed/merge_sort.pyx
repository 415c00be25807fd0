"""A natural merge sort that spends as few comparisons as it can, since each may be a call of a script.

It finds the runs that are in order already, lengthens short ones by binary insertion, and merges neighbours of similar
length. Whatever an inconsistent comparison answers, the result is a permutation of the input.
"""

from jsengine.heap.core_cells_gen cimport Array, Value, Vector
from jsengine.heap.heap cimport GC_ARMED, remember
from jsengine.heap.value cimport HOLE
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.vector cimport copy_values, new_checked_vector

cdef enum:
    # Runs are lengthened to between half of this and this.
    MAX_INSERTION_RUN = 64
    # Each run on the stack is more than twice as long as the next.
    MAX_PENDING_RUNS = 64

cdef struct Sorter:
    Isolate* vm
    Precedes precedes
    void* context
    Vector* owner
    Vector* scratch


cdef inline bint comes_before(Sorter* sorter, Value later, Value earlier) except -1 nogil:
    return sorter.precedes(sorter.vm, sorter.context, later, earlier)


cdef void reverse_values(Isolate* vm, Vector* owner, Value* items, size_t count) noexcept nogil:
    cdef size_t index
    for index in range(count // 2):
        items[index], items[count - 1 - index] = items[count - 1 - index], items[index]
    if count > 1 and owner.gc & GC_ARMED:
        remember(&vm.heap, owner, items, count)


cdef Value* find_run(Sorter* sorter, Value* start, Value* limit) except NULL nogil:
    """Returns the end of the run. One that descends strictly is reversed."""
    if start + 1 == limit:
        return limit
    cdef bint descending = comes_before(sorter, start[1], start[0])
    cdef Value* end = start + 2
    while end < limit and comes_before(sorter, end[0], end[-1]) == descending:
        end += 1
    if descending:
        reverse_values(sorter.vm, sorter.owner, start, end - start)
    return end


cdef Value* place_of_later(Sorter* sorter, Value* low, Value* high, Value later) except NULL nogil:
    cdef Value* middle
    while low < high:
        middle = low + (high - low) // 2
        if comes_before(sorter, later, middle[0]):
            high = middle
        else:
            low = middle + 1
    return low


cdef int lengthen_run(Sorter* sorter, Value* start, Value* end, Value* limit) except -1 nogil:
    cdef Value value
    cdef Value* place
    while end < limit:
        value = end[0]
        place = place_of_later(sorter, start, end, value)
        if place < end:
            copy_values(sorter.vm, sorter.owner, place + 1, place, end - place)
            store(sorter.vm, sorter.owner, place, value)
        end += 1
    return 0


cdef int merge_runs(Sorter* sorter, Value* start, Value* middle, Value* end) except -1 nogil:
    cdef Isolate* vm = sorter.vm
    start = place_of_later(sorter, start, middle, middle[0])
    if start == middle:
        return 0
    cdef Value* left = sorter.scratch.items
    cdef Value* left_end = left + (middle - start)
    cdef Value* right = middle + 1
    cdef bint take_right
    copy_values(vm, sorter.scratch, left, start, middle - start)
    store(vm, sorter.owner, start, middle[0])
    start += 1
    while left < left_end and right < end:
        take_right = comes_before(sorter, right[0], left[0])
        store(vm, sorter.owner, start, right[0] if take_right else left[0])
        start += 1
        right += take_right
        left += 1 - take_right
    copy_values(vm, sorter.owner, start, left, left_end - left)
    return 0


cdef size_t shortest_run(size_t count) noexcept nogil:
    """A length that divides the list into a power of two of runs, or slightly fewer, so that merges are balanced."""
    while count >= MAX_INSERTION_RUN:
        count = (count + 1) // 2
    return count


cdef int merge_sort(Isolate* vm, Array* values, Precedes precedes, void* context) except -1 nogil:
    if values.count < 2:
        return 0
    cdef Sorter sorter = Sorter(vm, precedes, context, values.vector, NULL)
    cdef size_t shortest = shortest_run(values.count)
    cdef Value* start = values.items
    cdef Value* limit = start + values.count
    cdef Value* end
    cdef Value* least_end
    cdef (Value*)[MAX_PENDING_RUNS] starts
    cdef int pending = 0
    while start < limit:
        end = find_run(&sorter, start, limit)
        least_end = start + min(shortest, <size_t>(limit - start))
        if end < least_end:
            lengthen_run(&sorter, start, end, least_end)
            end = least_end
        while pending > 0 and (end == limit or start - starts[pending - 1] < 2 * (end - start)):
            if sorter.scratch == NULL:
                sorter.scratch = new_checked_vector(vm, values.count, HOLE)
            pending -= 1
            merge_runs(&sorter, starts[pending], start, end)
            start = starts[pending]
        starts[pending] = start
        pending += 1
        start = end
    return 0
