"""Cells are only allocated on swept pages. On the others, live cells keep their mark and dead ones are unreachable."""

from libc.string cimport memset

from jsengine.base.platform cimport unlikely
from jsengine.heap.core_cells_gen cimport Cell, External, KIND_FILLER
from jsengine.heap.heap cimport GC_MARKED
from jsengine.heap.pages cimport PAGE_BYTES, Page
from jsengine.heap.spaces cimport (
    CellList, FreeCell, POISON, SIZE_CLASS_COUNT, SizeClass, Spaces, push_cell, release_external, release_page,
)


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


cdef bint sweep_page(Spaces* spaces, SizeClass* size_class, Page* page) noexcept nogil:
    """Whether anything lives on it. If not, it adds nothing to the free list."""
    cdef FreeCell* free_list = size_class.free
    cdef bint live = False
    cdef size_t cell_size = page.cell_size
    cdef char* position = page.top
    while position > page.start:
        position -= cell_size
        if (<Cell*>position).gc & GC_MARKED:
            (<Cell*>position).gc &= ~GC_MARKED
            live = True
        else:
            if unlikely(spaces.stress):
                memset(position, POISON, cell_size)
            (<FreeCell*>position)[0] = FreeCell(KIND_FILLER, free_list)
            free_list = <FreeCell*>position
    if live:
        size_class.free = free_list
    return live


cdef bint sweep_next_page(Spaces* spaces, SizeClass* size_class) noexcept nogil:
    cdef Page* page = size_class.unswept
    if page == NULL:
        return False
    size_class.unswept = page.next
    # The page that is being bump-allocated stays first.
    cdef Page** link = &size_class.pages if size_class.pages == NULL else &size_class.pages.next
    if sweep_page(spaces, size_class, page):
        page.next = link[0]
        link[0] = page
    else:
        release_page(spaces, page)
    return True


cdef bint sweep_some(Spaces* spaces, size_t budget) noexcept nogil:
    cdef size_t index, done = 0
    for index in range(SIZE_CLASS_COUNT):
        while sweep_next_page(spaces, &spaces.classes[index]):
            done += PAGE_BYTES
            if done >= budget:
                return False
    return True


cdef void sweep_large_cells(Spaces* spaces) noexcept nogil:
    cdef Page** link = &spaces.old_large
    cdef Page* page
    while link[0] != NULL:
        page = link[0]
        if (<Cell*>page.start).gc & GC_MARKED:
            (<Cell*>page.start).gc &= ~GC_MARKED
            spaces.old_bytes += page.top - page.start
            link = &page.next
        else:
            link[0] = page.next
            release_page(spaces, page)


cdef void start_sweeping(Spaces* spaces) noexcept nogil:
    cdef size_t index
    spaces.old_bytes = spaces.marking.live_bytes
    drop_dead_entries(spaces, &spaces.remembered, False)
    drop_dead_entries(spaces, &spaces.old_externals, True)
    sweep_large_cells(spaces)
    for index in range(SIZE_CLASS_COUNT):
        spaces.classes[index] = SizeClass(NULL, NULL, spaces.classes[index].pages)
        sweep_next_page(spaces, &spaces.classes[index])
