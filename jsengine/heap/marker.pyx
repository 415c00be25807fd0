# jsengine: cflags -DALWAYS_INLINE
"""Marks in steps, between which the script runs.

The marks are in the side table of pages. A cell also has GC_MARKED before it is scanned, so that the write barrier
remembers it if it is given a pointer, and the next scavenge marks from it again. On a small cell that flag outlasts
the collection, until the cell is next given a pointer. Cells that become old meanwhile are found like any other.
"""

from libc.stdint cimport SIZE_MAX
from libc.stdlib cimport free
from libc.string cimport memset

from jsengine.base.platform cimport unlikely
from jsengine.base.reserve cimport vital_zeroed
from jsengine.heap.core_cells_gen cimport (
    Cell, Code, FIRST_OBJECT_KIND, KIND_BOUND_FUNCTION, KIND_CODE, KIND_EXTERNAL, KIND_FUNCTION, KIND_NATIVE_FUNCTION,
    KIND_SYMBOL, KIND_WEAK_VECTOR, Value, Vector, WeakVector,
)
from jsengine.heap.heap cimport GC_MARKED
from jsengine.heap.pages cimport PAGE_LARGE, PAGE_OLD, Page
from jsengine.heap.pointer_maps_gen cimport POINTER_MAPS
from jsengine.heap.spaces cimport (
    CellList, Marking, Spaces, address_keeps_cell, has_cards, is_unmarked, is_weak, mark_slot, pop_and_fetch, push_cell,
    scan_native_stack, tail_length, visit_fields, visit_part,
)
from jsengine.heap.value cimport HOLE
from jsengine.heap.weak_cells_gen cimport EphemeronTable

cdef enum:
    PART_BYTES = 4096
    LOOKAHEAD = 16


cdef void mark_stack_address(Spaces* spaces, Page* page, char* address) noexcept nogil:
    cdef Value cell = <Value>page.start
    cdef char* end = page.top
    if page.use == PAGE_OLD:
        cell = <Value>(address - (address - page.start) % page.cell_size)
        end = <char*>cell + page.cell_size
    if page.use in (PAGE_OLD, PAGE_LARGE) and address_keeps_cell(address, <Cell*>cell, end):
        mark_slot(&spaces.marking, &cell)


cdef inline size_t waiting_position(Marking* marking, Value key) noexcept nogil:
    return <size_t>key * 0x9E3779B97F4A7C15ULL >> 20 & (marking.waiting_capacity - 1)


cdef void wait_for_key(Marking* marking, Value* pair) noexcept nogil:
    cdef Value** old = marking.waiting
    cdef size_t position, old_capacity = marking.waiting_capacity
    if marking.waiting_count * 2 >= old_capacity:
        marking.waiting_capacity = max(old_capacity * 4, 256)
        marking.waiting = <Value**>vital_zeroed(marking.waiting_capacity * sizeof(Value*))
        marking.waiting_count = 0
        for position in range(old_capacity):
            if old[position] != NULL:
                wait_for_key(marking, old[position])
        free(old)
    position = waiting_position(marking, pair[0])
    while marking.waiting[position] != NULL:
        position = (position + 1) & (marking.waiting_capacity - 1)
    marking.waiting[position] = pair
    marking.waiting_count += 1


cdef void mark_values_of_key(Marking* marking, Value key) noexcept nogil:
    cdef size_t position = waiting_position(marking, key)
    while marking.waiting[position] != NULL:
        if marking.waiting[position][0] == key:
            mark_slot(marking, marking.waiting[position] + 1)
        position = (position + 1) & (marking.waiting_capacity - 1)


cdef inline bint can_be_key(Cell* cell) noexcept nogil:
    """Externals are keys only for the host, which ties what they own to other cells."""
    return cell.kind >= FIRST_OBJECT_KIND or cell.kind == KIND_SYMBOL or cell.kind == KIND_EXTERNAL


cdef void mark_ephemerons(Marking* marking, EphemeronTable* table) noexcept nogil:
    cdef size_t index
    for index in range(0, table.capacity, 2):
        if not is_unmarked(table.items[index]):
            mark_slot(marking, &table.items[index + 1])
        elif is_unmarked(table.items[index + 1]):
            wait_for_key(marking, &table.items[index])


cdef size_t scan_feedback(Marking* marking, Code* code) noexcept nogil:
    """It holds functions weakly, or a site would keep all that its one callee had captured."""
    cdef Vector* feedback = code.feedback
    cdef size_t index
    cdef bint has_weak = False
    mark_slot(marking, <Value*>&code.feedback)
    marking.grey.count -= 1
    feedback.gc |= GC_MARKED
    for index in range(feedback.capacity):
        if not is_unmarked(feedback.items[index]):
            continue
        if (<Cell*>feedback.items[index]).kind in (KIND_FUNCTION, KIND_NATIVE_FUNCTION, KIND_BOUND_FUNCTION):
            has_weak = True
        else:
            mark_slot(marking, &feedback.items[index])
    if has_weak:
        push_cell(&marking.feedback_vectors, feedback)
    return feedback.capacity * sizeof(Value)


cdef inline size_t scan_grey_cell(Marking* marking, Cell* cell) noexcept nogil:
    """Returns the work done, in bytes."""
    if not cell.gc & GC_MARKED:
        cell.gc |= GC_MARKED
    if is_weak(cell):
        push_cell(&marking.weak_vectors if cell.kind == KIND_WEAK_VECTOR else &marking.ephemeron_tables, cell)
        return 0
    if has_cards(cell) and marking.partial == NULL:
        marking.partial, marking.partial_offset = cell, 0
        return 0
    cdef size_t work = 0
    if unlikely(cell.kind == KIND_CODE) and is_unmarked(<Value>(<Code*>cell).feedback):
        work = scan_feedback(marking, <Code*>cell)
    visit_fields(cell, mark_slot, marking)
    if unlikely(marking.waiting != NULL) and can_be_key(cell):
        mark_values_of_key(marking, <Value>cell)
    return work + (cell.words if cell.words else tail_length(cell, POINTER_MAPS[cell.kind])) * 8


cdef void scan_next_part(Marking* marking) noexcept nogil:
    cdef size_t start = marking.partial_offset
    marking.partial_offset += PART_BYTES
    if not visit_part(marking.partial, start, marking.partial_offset, mark_slot, marking):
        marking.partial = NULL


cdef bint mark_some(Marking* marking, size_t budget) noexcept nogil:
    # Grey cells wait in a short queue while the processor fetches them.
    cdef Value[LOOKAHEAD] fetching
    cdef size_t added = 0, taken = 0, done = 0
    cdef CellList* grey = &marking.grey
    while True:
        if done < budget:
            if unlikely(marking.partial != NULL) and grey.count < PART_BYTES:
                scan_next_part(marking)
                done += PART_BYTES
            while grey.count and added - taken < LOOKAHEAD:
                fetching[added % LOOKAHEAD] = <Value>pop_and_fetch(grey)
                added += 1
        if taken < added:
            done += scan_grey_cell(marking, <Cell*>fetching[taken % LOOKAHEAD])
            taken += 1
        elif done >= budget or marking.partial == NULL:
            return grey.count == 0 and marking.partial == NULL


cdef void clear_weak_references(Marking* marking) noexcept nogil:
    cdef size_t index, item
    cdef WeakVector* vector
    cdef Vector* feedback
    cdef EphemeronTable* table
    for index in range(marking.feedback_vectors.count):
        feedback = <Vector*>marking.feedback_vectors.items[index]
        for item in range(feedback.capacity):
            if is_unmarked(feedback.items[item]):
                feedback.items[item] = NULL
    for index in range(marking.weak_vectors.count):
        vector = <WeakVector*>marking.weak_vectors.items[index]
        for item in range(vector.capacity):
            if is_unmarked(vector.items[item]):
                vector.items[item] = HOLE
    for index in range(marking.ephemeron_tables.count):
        table = <EphemeronTable*>marking.ephemeron_tables.items[index]
        for item in range(0, table.capacity, 2):
            if is_unmarked(table.items[item]):
                table.items[item] = table.items[item + 1] = HOLE


cdef void mark_roots(Spaces* spaces) noexcept nogil:
    cdef size_t index
    for index in range(spaces.pinned.count):
        visit_fields(spaces.pinned.items[index], mark_slot, &spaces.marking)
    scan_native_stack(spaces, mark_stack_address)
    spaces.roots.visit_roots(spaces.heap, mark_slot, &spaces.marking)


cdef void settle_ephemerons(Marking* marking) noexcept nogil:
    cdef size_t index = 0
    while index < marking.ephemeron_tables.count:
        mark_ephemerons(marking, <EphemeronTable*>marking.ephemeron_tables.items[index])
        mark_some(marking, SIZE_MAX)
        index += 1


cdef void finish_marking(Marking* marking) noexcept nogil:
    settle_ephemerons(marking)
    clear_weak_references(marking)


cdef void free_marking(Marking* marking) noexcept nogil:
    free(marking.grey.items)
    free(marking.weak_vectors.items)
    free(marking.feedback_vectors.items)
    free(marking.ephemeron_tables.items)
    free(marking.waiting)
    free(marking.flagged.items)
    free(marking.declined.items)
    memset(marking, 0, sizeof(Marking))
