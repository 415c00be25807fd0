"""Pages and size classes of one heap, and the conservative scan of the native stack."""

from libc.stdint cimport uint16_t, uintptr_t
from libc.stdlib cimport free
from libc.string cimport memset

from jsengine.base.limits cimport Limits
from jsengine.base.platform cimport leading_zeros64, stack_pointer, with_registers_spilled
from jsengine.base.reserve cimport vital_resize
from jsengine.heap.blocks cimport BLOCK_OVERHEAD, free_block, recycle_block
from jsengine.heap.core_cells_gen cimport Cell, External, FIRST_OBJECT_KIND, KIND_EXTERNAL, KIND_FILLER, KIND_STRING
from jsengine.heap.heap cimport GC_YOUNG, MAX_SMALL_CELL, Release
from jsengine.heap.hollows cimport reopen_hollow_page
from jsengine.heap.owner cimport PausedFrames
from jsengine.heap.pages cimport (
    PAGE_BYTES, PAGE_LARGE, PAGE_OLD, PAGE_TAKEN, PAGE_YOUNG, Page, PageUse, find_page, give_pages, take_pages,
)
from jsengine.heap.stocking cimport expect_growth
from jsengine.heap.sweeper cimport find_free_cells


cdef extern from "stack_word.h" nogil:
    uintptr_t stack_word "js_stack_word"(const uintptr_t* place) noexcept

cdef enum:
    MOST_HELD_BACK = 3 << 20
    SHORTEST_LIST = 64

cdef uint16_t[SIZE_CLASS_COUNT] CLASS_WORDS


cdef void fill_size_classes() noexcept nogil:
    # Exact up to 32 words; then four classes for each doubling.
    cdef int size_class = 0
    cdef size_t largest = 2
    cdef size_t words
    for words in range(MAX_SMALL_CELL // 8 + 1):
        if words > largest:
            largest += 1 if largest < 32 else 1 << (61 - leading_zeros64(largest))
            size_class += 1
        SIZE_CLASS_OF[words] = size_class
        CLASS_WORDS[size_class] = largest


fill_size_classes()


cdef void grow_cell_list(CellList* cells) noexcept nogil:
    cells.capacity = max(cells.capacity * 2, <size_t>SHORTEST_LIST)
    cells.items = <Cell**>vital_resize(cells.items, cells.capacity * sizeof(Cell*))


cdef void trim_cell_list(CellList* cells) noexcept nogil:
    if cells.capacity > max(cells.count * 2, <size_t>SHORTEST_LIST):
        cells.capacity = max(cells.count, <size_t>SHORTEST_LIST)
        cells.items = <Cell**>vital_resize(cells.items, cells.capacity * sizeof(Cell*))


cdef void request_collection_if_due(Spaces* spaces) noexcept nogil:
    cdef Limits* limits = &spaces.heap.limits
    if (
        spaces.young_bytes > spaces.young_budget
        or (spaces.old_bytes > spaces.old_budget and spaces.phase == PHASE_IDLE)
        or limits.memory_used > limits.memory_limit
    ):
        limits.countdown = 0


cdef inline size_t pages_for_survivors(Spaces* spaces) noexcept nogil:
    """So many spare pages are left to the next scavenge. The script takes the page faults instead, a few at a time."""
    return min(spaces.survived_bytes + spaces.survived_bytes // 4, <size_t>MOST_HELD_BACK) // PAGE_BYTES


cdef void note_growth(Spaces* spaces) noexcept nogil:
    expect_growth(spaces.statistics.young_bytes + spaces.statistics.old_bytes + spaces.statistics.large_bytes)


cdef Page* take_small_page(Spaces* spaces, PageUse use, size_t held_back) noexcept nogil:
    cdef Page* page = spaces.spare
    if spaces.spare_count <= held_back:
        note_growth(spaces)
        page = take_pages(1, spaces.heap, use)
    else:
        spaces.spare = page.next
        spaces.spare_count -= 1
        page.use = use
        page.top = page.start
    spaces.heap.limits.memory_used += PAGE_BYTES
    return page


cdef Page* take_young_page(Spaces* spaces) noexcept nogil:
    spaces.statistics.young_bytes += PAGE_BYTES
    return take_small_page(spaces, PAGE_YOUNG, 0)


cdef Page* take_nursery_page(Spaces* spaces) noexcept nogil:
    spaces.statistics.young_bytes += PAGE_BYTES
    return take_small_page(spaces, PAGE_YOUNG, pages_for_survivors(spaces))


cdef size_t size_class_bytes(int size_class) noexcept nogil:
    return CLASS_WORDS[size_class] * 8


cdef Page* add_old_page(Spaces* spaces, int size_class) noexcept nogil:
    cdef Page* page = take_small_page(spaces, PAGE_OLD, 0)
    page.cell_size = size_class_bytes(size_class)
    page.next = spaces.classes[size_class].pages
    spaces.classes[size_class].pages = page
    spaces.statistics.old_bytes += PAGE_BYTES
    request_collection_if_due(spaces)
    return page


cdef char* add_filled_page(Spaces* spaces, int size_class, size_t size) noexcept nogil:
    spaces.old_bytes += size
    cdef Page* page = add_old_page(spaces, size_class)
    page.top += size
    return page.start


cdef Cell* refill_size_class(Spaces* spaces, int size_class) noexcept nogil:
    cdef Page* page = spaces.classes[size_class].pages
    cdef FreeCell* cell
    if page == NULL or page.top + page.cell_size > page.start + <int>PAGE_BYTES:
        if spaces.classes[size_class].hollow != NULL:
            reopen_hollow_page(&spaces.classes[size_class])
        else:
            find_free_cells(spaces, size_class)
        cell = spaces.classes[size_class].free
        if cell != NULL:
            spaces.classes[size_class].free = cell.next
            return <Cell*>cell
        page = add_old_page(spaces, size_class)
    page.top += page.cell_size
    return <Cell*>(page.top - page.cell_size)


cdef void release_page(Spaces* spaces, Page* page) noexcept nogil:
    if spaces.stress:
        memset(page.start, POISON, page.top - page.start)
    if page.use == PAGE_LARGE:
        spaces.heap.limits.memory_used -= page.top - page.start
        spaces.statistics.large_bytes -= page.top - page.start
        free(page.cards)
        give_pages(page)
        return
    spaces.heap.limits.memory_used -= PAGE_BYTES
    if page.use == PAGE_YOUNG:
        spaces.statistics.young_bytes -= PAGE_BYTES
    else:
        spaces.statistics.old_bytes -= PAGE_BYTES
    if spaces.spare_count >= spaces.young_budget * 5 // 4 // PAGE_BYTES + pages_for_survivors(spaces):
        give_pages(page)
        return
    page.use = PAGE_TAKEN
    page.next = spaces.spare
    spaces.spare = page
    spaces.spare_count += 1


cdef void release_spare_pages(Spaces* spaces) noexcept nogil:
    cdef Page* page
    while spaces.spare != NULL:
        page = spaces.spare
        spaces.spare = page.next
        give_pages(page)
    spaces.spare_count = 0


cdef void release_external(Spaces* spaces, External* external) noexcept nogil:
    spaces.heap.limits.memory_used -= external.size
    spaces.statistics.external_bytes -= external.size
    if external.release == <void*>free_block:
        recycle_block(spaces, external.data, external.size - BLOCK_OVERHEAD)
    elif external.release != NULL:
        (<Release>external.release)(external.data)


cdef struct StackScan:
    Spaces* spaces
    void (*visit)(Spaces*, Page*, char*) noexcept nogil


cdef bint address_keeps_cell(char* address, Cell* cell, char* end) noexcept nogil:
    """A word just past a cell is nearly always for the next one, and the neighbour is often what the last call had in
    its place. It may be the end of a loop over a text, though, or over a young cell's items, which must not move."""
    if address != end - 1 or cell.kind == KIND_STRING:
        return cell.kind != KIND_FILLER
    return cell.gc & GC_YOUNG != 0 and cell.kind < FIRST_OBJECT_KIND and cell.kind != KIND_EXTERNAL


cdef inline void consider_address(StackScan* scan, char* address) noexcept nogil:
    cdef Page* page = find_page(address)
    if page != NULL and page.heap == scan.spaces.heap and address < page.first.top:
        scan.visit(scan.spaces, page.first, address)


cdef void scan_frames(StackScan* scan, uintptr_t* word, char* base) noexcept nogil:
    while <char*>word < base:
        consider_address(scan, <char*>stack_word(word))
        consider_address(scan, <char*>(stack_word(word) - 1))
        word += 1


cdef void scan_words(void* data) noexcept nogil:
    cdef StackScan* scan = <StackScan*>data
    scan_frames(scan, <uintptr_t*>stack_pointer(), scan.spaces.stack_base)
    cdef PausedFrames* paused = scan.spaces.paused
    while paused != NULL:
        scan_frames(scan, <uintptr_t*>paused.top, paused.base)
        paused = paused.next


cdef void scan_native_stack(Spaces* spaces, void (*visit)(Spaces*, Page*, char*) noexcept nogil) noexcept nogil:
    cdef StackScan scan = StackScan(spaces, visit)
    with_registers_spilled(scan_words, &scan)
