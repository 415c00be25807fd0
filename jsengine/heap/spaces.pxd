"""The collector's own view of a heap.

Young cells are bump-allocated on pages that a scavenge empties. Old cells never move: a page holds cells of one size
class, and free ones are fillers. A large cell has its own pages, and is young, in place, until its first scavenge.
"""

from libc.stdint cimport uint32_t, uint64_t, uint8_t

from jsengine.base.platform cimport trailing_zeros64, unlikely
from jsengine.heap.core_cells_gen cimport (
    Cell, External, KIND_PROPERTY_TABLE, KIND_STRING, KIND_WEAK_VECTOR, Rope, String, Value, Vector,
)
from jsengine.heap.heap cimport GC_LARGE, GC_YOUNG, Heap, MAX_SMALL_CELL
from jsengine.heap.owner cimport HeapStatistics, PausedFrames, RootSource
from jsengine.heap.pages cimport PAGE_BYTES, PAGE_OLD, Page, find_page, is_marked, mark_bit, mark_word
from jsengine.heap.pointer_maps_gen cimport POINTER_MAPS
from jsengine.heap.tracing cimport COUNTED_TAIL, NO_TAIL, PointerMap, SlotVisitor
from jsengine.heap.value cimport is_cell
from jsengine.heap.weak_cells_gen cimport KIND_EPHEMERON_TABLE


cdef extern from * nogil:
    void prefetch "__builtin_prefetch"(const void* address) noexcept

cdef enum:
    SIZE_CLASS_COUNT = 52
    POISON = 0xDB
    CACHE_LINE = 64

cdef struct CellList:
    Cell** items
    size_t count
    size_t capacity

cdef struct FreeCell:
    uint64_t header
    FreeCell* next

cdef struct SizeClass:
    FreeCell* free
    Page* pages  # the first is the one being bump-allocated
    Page* hollow  # see hollows.pxd

# What a heap shares with the thread that helps to sweep it.
ctypedef Page* PageList
ctypedef FreeCell* FreeList

cdef struct Sweeping:
    PageList[SIZE_CLASS_COUNT] unswept
    FreeList[SIZE_CLASS_COUNT] free
    Page* swept
    Page* empty
    size_t total_bytes
    size_t due_bytes
    size_t swept_bytes
    int turn
    bint poison
    Sweeping* next

cdef enum Phase:
    PHASE_IDLE
    PHASE_MARKING
    PHASE_SWEEPING

cdef struct Marking:
    CellList grey  # marked, and yet to be scanned
    size_t live_bytes
    # A large cell that is scanned a part at a time, and the byte to go on from.
    Cell* partial
    size_t partial_offset
    CellList weak_vectors
    CellList feedback_vectors  # those with functions that were not marked yet
    CellList ephemeron_tables
    # The ephemerons whose keys are not marked yet: an open hash table of pointers to pairs, so that marking a key
    # finds its values at once, however long a chain of them is.
    Value** waiting
    size_t waiting_count
    size_t waiting_capacity
    # The rest belongs to helped_marking.pyx.
    bint is_lent
    void* is_stuck
    size_t helped_bytes
    CellList flagged
    CellList declined
    Marking* next

cdef struct Spaces:
    Heap* heap
    RootSource roots
    char* stack_base
    PausedFrames* paused
    bint stress
    uint8_t promoting  # a scavenge promotes the cells that have any of these flags
    Page* young  # the first is the one being allocated
    Page* spare  # emptied young pages
    size_t spare_count
    Page* young_large
    Page* old_large
    SizeClass[SIZE_CLASS_COUNT] classes
    CellList remembered
    CellList pinned  # the young cells that the last scavenge left in place
    CellList work
    CellList undecided  # ephemerons with young keys that a scavenge has not reached yet: each table, then its pair
    CellList young_externals
    CellList old_externals
    void* spare_blocks  # belongs to blocks.pyx
    # A scavenge is due when `young_bytes` passes its budget, and a full collection when `old_bytes` does.
    size_t young_bytes
    size_t young_budget
    size_t old_bytes
    size_t old_budget
    # What the last scavenge copied, and how much of that stayed young.
    size_t survived_bytes
    size_t aged_bytes
    size_t copied_since_growth  # of the nursery
    int hasty_scavenges  # so many more will promote cells at their first survival
    size_t revisited_bytes  # of old cells that point at pinned ones, which the next scavenge must scan again
    Phase phase
    Marking marking
    Sweeping sweeping
    size_t debt  # bytes of marking or sweeping that allocation has made due
    size_t paid_up_to  # `old_bytes` when the debt was last raised
    size_t largest_table  # the bytes of the largest cell of a kind that grows without asking
    size_t stress_polls
    HeapStatistics statistics

cdef uint8_t[1 + MAX_SMALL_CELL / 8] SIZE_CLASS_OF


cdef inline Spaces* spaces_of(Heap* heap) noexcept nogil:
    return <Spaces*>heap.spaces


cdef inline void push_cell(CellList* cells, void* cell) noexcept nogil:
    if unlikely(cells.count == cells.capacity):
        grow_cell_list(cells)
    cells.items[cells.count] = <Cell*>cell
    cells.count += 1


cdef inline Cell* pop_and_fetch(CellList* cells) noexcept nogil:
    cells.count -= 1
    prefetch(cells.items[cells.count])
    prefetch(<char*>cells.items[cells.count] + <int>CACHE_LINE)
    return cells.items[cells.count]


cdef inline Cell* take_old_cell(Spaces* spaces, size_t words) noexcept nogil:
    cdef SizeClass* size_class = &spaces.classes[SIZE_CLASS_OF[words]]
    cdef FreeCell* cell = size_class.free
    spaces.old_bytes += words * 8
    if cell == NULL:
        return refill_size_class(spaces, SIZE_CLASS_OF[words])
    size_class.free = cell.next
    # Free cells are listed in address order.
    prefetch(<char*>cell + 6 * CACHE_LINE)
    return <Cell*>cell


cdef inline size_t tail_length(Cell* cell, PointerMap pointers) noexcept nogil:
    if pointers.tail == COUNTED_TAIL:
        return (<Vector*>cell).capacity
    if pointers.tail == NO_TAIL:
        return 0
    if unlikely(cell.words == 0):
        return <Value*>find_page(cell).top - <Value*>cell - pointers.size
    return cell.words - pointers.size


cdef inline void visit_fields(Cell* cell, SlotVisitor visit, void* state) noexcept nogil:
    cdef PointerMap pointers = POINTER_MAPS[cell.kind]
    cdef uint32_t words = pointers.words
    cdef size_t index
    while words:
        visit(state, <Value*>cell + trailing_zeros64(words))
        words &= words - 1
    for index in range(tail_length(cell, pointers)):
        visit(state, <Value*>cell + pointers.size + index)
    if cell.kind == KIND_STRING and (<String*>cell).data == NULL:
        visit(state, <Value*>&(<Rope*>cell).right)


cdef inline bint has_cards(Cell* cell) noexcept nogil:
    return unlikely(cell.gc & GC_LARGE) and POINTER_MAPS[cell.kind].tail != NO_TAIL


cdef inline void note_large_cell(Spaces* spaces, int kind, size_t size) noexcept nogil:
    if kind == KIND_PROPERTY_TABLE or kind == KIND_WEAK_VECTOR:
        spaces.largest_table = max(spaces.largest_table, size)


cdef inline size_t pages_to_scavenge(Spaces* spaces) noexcept nogil:
    """At most. A size class may round a cell up by a quarter."""
    return spaces.statistics.young_bytes * 5 // 4 // PAGE_BYTES + SIZE_CLASS_COUNT


cdef inline bint is_weak(Cell* cell) noexcept nogil:
    return unlikely(cell.kind == KIND_WEAK_VECTOR or cell.kind == KIND_EPHEMERON_TABLE)


cdef inline bint is_unmarked(Value value) noexcept nogil:
    """Marking leaves young cells to the scavenger, so they count as alive, like permanent ones."""
    if not is_cell(value):
        return False
    cdef Page* page = find_page(value)
    if page == NULL or page.use < PAGE_OLD or is_marked(value):
        return False
    return page.use == PAGE_OLD or not (<Cell*>value).gc & GC_YOUNG


cdef inline void mark_slot(void* marking, Value* slot) noexcept nogil:
    """Does not touch a small cell, which is seldom in the processor's cache."""
    cdef Value cell = slot[0]
    if is_unmarked(cell):
        (<Marking*>marking).live_bytes += find_page(cell).cell_size
        mark_word(cell)[0] |= mark_bit(cell)
        push_cell(&(<Marking*>marking).grey, cell)


cdef inline bint visit_part(Cell* cell, size_t start, size_t end, SlotVisitor visit, void* state) noexcept nogil:
    """Visits the slots of a cell with cards from byte `start` to byte `end`. True if it has more."""
    cdef PointerMap pointers = POINTER_MAPS[cell.kind]
    cdef size_t word, last = pointers.size + tail_length(cell, pointers)
    for word in range(start // 8, min(end // 8, last)):
        if word >= pointers.size or pointers.words >> word & 1:
            visit(state, <Value*>cell + word)
    return end // 8 < last


cdef void grow_cell_list(CellList* cells) noexcept nogil
cdef void trim_cell_list(CellList* cells) noexcept nogil
cdef Cell* refill_size_class(Spaces* spaces, int size_class) noexcept nogil
cdef size_t size_class_bytes(int size_class) noexcept nogil
# A new page of the old space, whose first `size` bytes the caller must fill with cells before the next collection.
cdef char* add_filled_page(Spaces* spaces, int size_class, size_t size) noexcept nogil
# The first is for the scavenger, and the second for the script.
cdef void note_growth(Spaces* spaces) noexcept nogil
cdef Page* take_young_page(Spaces* spaces) noexcept nogil
cdef Page* take_nursery_page(Spaces* spaces) noexcept nogil
cdef void release_page(Spaces* spaces, Page* page) noexcept nogil
cdef void release_spare_pages(Spaces* spaces) noexcept nogil
cdef void release_external(Spaces* spaces, External* external) noexcept nogil
cdef void request_collection_if_due(Spaces* spaces) noexcept nogil
# Whether an address that `scan_native_stack` gave keeps the cell that it lies in, which ends at `end`.
cdef bint address_keeps_cell(char* address, Cell* cell, char* end) noexcept nogil
# Calls `visit` with each address in this heap that a word of the native stack holds, or is one past.
cdef void scan_native_stack(Spaces* spaces, void (*visit)(Spaces*, Page*, char*) noexcept nogil) noexcept nogil
