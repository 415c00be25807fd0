"""Pages hold cells end to end, so they can be walked without following any pointer."""

from libc.stdint cimport SIZE_MAX

from jsengine.heap.core_cells_gen cimport Cell
from jsengine.heap.heap cimport Heap
from jsengine.heap.pages cimport PAGE_LARGE, PAGE_OLD, Page, find_page
from jsengine.heap.spaces cimport CellList, PHASE_SWEEPING, SIZE_CLASS_COUNT, Spaces, push_cell
from jsengine.heap.sweeper cimport sweep_some

cdef struct CellSearch:
    int kind
    CellList* found


cdef void visit_pages(Page* page, CellVisitor visit, void* state) noexcept nogil:
    cdef char* position
    while page != NULL:
        position = page.start
        while position < page.top:
            visit(state, <Cell*>position)
            if page.use == PAGE_LARGE:
                break
            position += page.cell_size if page.use == PAGE_OLD else (<Cell*>position).words * 8
        page = page.next


cdef void visit_swept_cells(Spaces* spaces, CellVisitor visit, void* state) noexcept nogil:
    cdef int index
    if spaces.heap.top != NULL:
        spaces.young.top = spaces.heap.top
    visit_pages(spaces.young, visit, state)
    visit_pages(spaces.young_large, visit, state)
    visit_pages(spaces.old_large, visit, state)
    for index in range(SIZE_CLASS_COUNT):
        visit_pages(spaces.classes[index].pages, visit, state)


cdef void keep_if_sought(void* search, Cell* cell) noexcept nogil:
    if cell.kind == (<CellSearch*>search).kind:
        push_cell((<CellSearch*>search).found, cell)


cdef void find_cells(Spaces* spaces, int kind, CellList* found) noexcept nogil:
    cdef CellSearch search = CellSearch(kind, found)
    if spaces.phase == PHASE_SWEEPING:
        sweep_some(spaces, SIZE_MAX)
    visit_swept_cells(spaces, keep_if_sought, &search)


cdef Cell* old_cell_around(Heap* heap, char* address) noexcept nogil:
    cdef Page* page = find_page(address)
    if page == NULL or page.heap != heap or page.use < PAGE_OLD:
        return NULL
    return <Cell*>(page.first.start if page.use == PAGE_LARGE else address - (address - page.start) % page.cell_size)
