"""Marks from the roots, clears weak references, and sweeps. Permanent cells are always marked and never written."""

from libc.stdlib cimport calloc, free
from libc.string cimport memset

from jsengine.base.platform cimport fatal, unlikely
from jsengine.heap.core_cells_gen cimport (
    Cell, External, FIRST_OBJECT_KIND, KIND_FILLER, KIND_SYMBOL, KIND_WEAK_VECTOR, Value, WeakVector,
)
from jsengine.heap.heap cimport GC_MARKED
from jsengine.heap.pages cimport PAGE_LARGE, PAGE_OLD, Page
from jsengine.heap.spaces cimport (
    CellList, FreeCell, POISON, SIZE_CLASS_COUNT, SizeClass, Spaces, push_cell, release_external, release_page,
    scan_native_stack, visit_fields,
)
from jsengine.heap.value cimport HOLE, is_cell
from jsengine.heap.weak_cells_gen cimport EphemeronTable, KIND_EPHEMERON_TABLE

cdef struct Marking:
    CellList* work
    CellList weak_vectors
    CellList ephemeron_tables
    # The ephemerons whose keys are not marked yet: an open hash table of pointers to pairs, so that marking a key
    # finds its values at once, however long a chain of them is.
    Value** waiting
    size_t waiting_count
    size_t waiting_capacity


cdef inline bint is_dead(Value value) noexcept nogil:
    return is_cell(value) and value != NULL and not (<Cell*>value).gc & GC_MARKED


cdef inline void mark_slot(void* work, Value* slot) noexcept nogil:
    cdef Value value = slot[0]
    if is_dead(value):
        (<Cell*>value).gc |= GC_MARKED
        push_cell(<CellList*>work, value)


cdef void mark_stack_address(Spaces* spaces, Page* page, char* address) noexcept nogil:
    cdef Value cell = <Value>page.start
    if page.use == PAGE_OLD:
        cell = <Value>(address - (address - page.start) % page.cell_size)
    if page.use in (PAGE_OLD, PAGE_LARGE) and (<Cell*>cell).kind != KIND_FILLER:
        mark_slot(&spaces.work, &cell)


cdef inline size_t waiting_position(Marking* marking, Value key) noexcept nogil:
    return <size_t>key * 0x9E3779B97F4A7C15ULL >> 20 & (marking.waiting_capacity - 1)


cdef void wait_for_key(Marking* marking, Value* pair) noexcept nogil:
    cdef Value** old = marking.waiting
    cdef size_t position, old_capacity = marking.waiting_capacity
    if marking.waiting_count * 2 >= old_capacity:
        marking.waiting_capacity = max(old_capacity * 4, 256)
        marking.waiting = <Value**>calloc(marking.waiting_capacity, sizeof(Value*))
        if marking.waiting == NULL:
            fatal("jsengine: out of memory")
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
            mark_slot(marking.work, marking.waiting[position] + 1)
        position = (position + 1) & (marking.waiting_capacity - 1)


cdef void mark_ephemerons(Marking* marking, EphemeronTable* table) noexcept nogil:
    cdef size_t index
    for index in range(0, table.capacity, 2):
        if not is_dead(table.items[index]):
            mark_slot(marking.work, &table.items[index + 1])
        elif is_dead(table.items[index + 1]):
            wait_for_key(marking, &table.items[index])


cdef void drain(Marking* marking) noexcept nogil:
    cdef CellList* work = marking.work
    cdef Cell* cell
    while work.count:
        work.count -= 1
        cell = work.items[work.count]
        if unlikely(cell.kind == KIND_WEAK_VECTOR):
            push_cell(&marking.weak_vectors, cell)
        elif unlikely(cell.kind == KIND_EPHEMERON_TABLE):
            push_cell(&marking.ephemeron_tables, cell)
        else:
            visit_fields(cell, mark_slot, work)
            if unlikely(marking.waiting != NULL) and (cell.kind >= FIRST_OBJECT_KIND or cell.kind == KIND_SYMBOL):
                mark_values_of_key(marking, <Value>cell)


cdef void clear_weak_references(Marking* marking) noexcept nogil:
    cdef size_t index, item
    cdef WeakVector* vector
    cdef EphemeronTable* table
    for index in range(marking.weak_vectors.count):
        vector = <WeakVector*>marking.weak_vectors.items[index]
        for item in range(vector.capacity):
            if is_dead(vector.items[item]):
                vector.items[item] = HOLE
    for index in range(marking.ephemeron_tables.count):
        table = <EphemeronTable*>marking.ephemeron_tables.items[index]
        for item in range(0, table.capacity, 2):
            if is_dead(table.items[item]):
                table.items[item] = table.items[item + 1] = HOLE


cdef void mark(Spaces* spaces) noexcept nogil:
    cdef Marking marking = Marking(&spaces.work, CellList(NULL, 0, 0), CellList(NULL, 0, 0), NULL, 0, 0)
    cdef size_t index
    for index in range(spaces.pinned.count):
        mark_slot(&spaces.work, <Value*>&spaces.pinned.items[index])
    scan_native_stack(spaces, mark_stack_address)
    spaces.roots.visit_roots(spaces.heap, mark_slot, &spaces.work)
    drain(&marking)
    index = 0
    while index < marking.ephemeron_tables.count:
        mark_ephemerons(&marking, <EphemeronTable*>marking.ephemeron_tables.items[index])
        drain(&marking)
        index += 1
    clear_weak_references(&marking)
    free(marking.weak_vectors.items)
    free(marking.ephemeron_tables.items)
    free(marking.waiting)


cdef void drop_dead_entries(Spaces* spaces, CellList* cells, bint externals) noexcept nogil:
    cdef size_t index, count = cells.count
    cdef Cell* cell
    cells.count = 0
    for index in range(count):
        cell = cells.items[index]
        if cell.gc & GC_MARKED:
            push_cell(cells, cell)
            if externals:
                spaces.old_bytes += (<External*>cell).size
        elif externals:
            release_external(spaces, <External*>cell)


cdef size_t sweep_page(Spaces* spaces, SizeClass* size_class, Page* page) noexcept nogil:
    """Returns the bytes that live on it. If there are none, it adds nothing to the free list."""
    cdef FreeCell* free_list = size_class.free
    cdef size_t live = 0
    cdef size_t cell_size = page.cell_size
    cdef char* position = page.top
    while position > page.start:
        position -= cell_size
        if (<Cell*>position).gc & GC_MARKED:
            (<Cell*>position).gc &= ~GC_MARKED
            live += cell_size
        else:
            if unlikely(spaces.stress):
                memset(position, POISON, cell_size)
            (<FreeCell*>position)[0] = FreeCell(KIND_FILLER, free_list)
            free_list = <FreeCell*>position
    if live:
        size_class.free = free_list
    return live


cdef size_t sweep_large_page(Page* page) noexcept nogil:
    if not (<Cell*>page.start).gc & GC_MARKED:
        return 0
    (<Cell*>page.start).gc &= ~GC_MARKED
    return page.top - page.start


cdef void sweep_pages(Spaces* spaces, Page** link, SizeClass* size_class) noexcept nogil:
    cdef Page* page
    cdef size_t live
    while link[0] != NULL:
        page = link[0]
        live = sweep_large_page(page) if size_class == NULL else sweep_page(spaces, size_class, page)
        spaces.old_bytes += live
        if live:
            link = &page.next
        else:
            link[0] = page.next
            release_page(spaces, page)


cdef void mark_and_sweep(Spaces* spaces) noexcept nogil:
    cdef size_t index
    mark(spaces)
    spaces.roots.after_marking(spaces.heap)
    spaces.old_bytes = 0
    drop_dead_entries(spaces, &spaces.remembered, False)
    drop_dead_entries(spaces, &spaces.old_externals, True)
    for index in range(SIZE_CLASS_COUNT):
        spaces.classes[index].free = NULL
        sweep_pages(spaces, &spaces.classes[index].pages, &spaces.classes[index])
    sweep_pages(spaces, &spaces.old_large, NULL)
    for index in range(spaces.pinned.count):
        spaces.pinned.items[index].gc &= ~GC_MARKED
