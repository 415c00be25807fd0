"""A size class links its hollow pages by `previous`, until the next sweep."""

from jsengine.base.platform cimport discard_memory
from jsengine.base.system cimport system_page_size
from jsengine.heap.core_cells_gen cimport Cell, KIND_FILLER
from jsengine.heap.pages cimport PAGE_BYTES, Page, find_page
from jsengine.heap.spaces cimport FreeCell, SIZE_CLASS_COUNT, SizeClass, Spaces


cdef void discard_within(char* start, char* end) noexcept nogil:
    cdef size_t unit = system_page_size()
    cdef size_t first = (<size_t>start + unit - 1) & -unit, last = <size_t>end & -unit
    if first < last:
        discard_memory(<void*>first, last - first)


cdef void hollow_free_list(SizeClass* size_class, FreeCell* cell) noexcept nogil:
    """The cells of one page are together, in address order."""
    cdef Page* page
    cdef char* start
    cdef char* end
    while cell != NULL:
        page = find_page(cell)
        if page != size_class.hollow:
            page.previous = size_class.hollow
            size_class.hollow = page
        start = end = <char*>cell
        while <char*>cell == end and end < page.top:
            end += page.cell_size
            cell = cell.next
        discard_within(start, page.start + <int>PAGE_BYTES if end == page.top else end)


cdef void hollow_out(Spaces* spaces) noexcept nogil:
    cdef SizeClass* size_class
    cdef int index
    for index in range(SIZE_CLASS_COUNT):
        size_class = &spaces.classes[index]
        hollow_free_list(size_class, size_class.free)
        hollow_free_list(size_class, spaces.sweeping.free[index])
        size_class.free = spaces.sweeping.free[index] = NULL
        if size_class.pages != NULL:
            discard_within(size_class.pages.top, size_class.pages.start + <int>PAGE_BYTES)
    discard_within(spaces.heap.top, spaces.heap.end)


cdef void reopen_hollow_page(SizeClass* size_class) noexcept nogil:
    cdef Page* page = size_class.hollow
    cdef char* position = page.top
    size_class.hollow = page.previous
    while position > page.start:
        position -= page.cell_size
        if (<Cell*>position).kind == KIND_FILLER:
            (<FreeCell*>position).next = size_class.free
            size_class.free = <FreeCell*>position
