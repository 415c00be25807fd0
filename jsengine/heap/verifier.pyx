"""Walks every page and checks each pointer it finds."""

from libc.stdio cimport snprintf

from jsengine.base.platform cimport fatal
from jsengine.heap.cards cimport is_on_card
from jsengine.heap.core_cells_gen cimport Cell, KIND_FILLER, Value
from jsengine.heap.heap cimport GC_ARMED, GC_MARKED, GC_PERMANENT, GC_YOUNG
from jsengine.heap.pages cimport PAGE_TAKEN, Page, find_page, is_marked
from jsengine.heap.spaces cimport POISON, Spaces, is_unmarked, visit_fields
from jsengine.heap.value cimport is_cell
from jsengine.heap.walk cimport visit_swept_cells

cdef struct Verification:
    Spaces* spaces
    Cell* owner  # NULL for roots
    bint marked  # marking has just ended


cdef void report(Verification* state, Value* slot, const char* fault) noexcept nogil:
    cdef char[160] message
    cdef int kind = state.owner.kind if state.owner != NULL else -1
    cdef int word = slot - <Value*>state.owner if state.owner != NULL else -1
    snprintf(message, sizeof(message), "jsengine: word %d of a cell of kind %d %s", word, kind, fault)
    fatal(message)


cdef bint is_remembered(Cell* owner, Value* slot) noexcept nogil:
    return not owner.gc & GC_ARMED or is_on_card(find_page(owner), slot)


cdef bint is_poisoned(Cell* cell) noexcept nogil:
    # The byte alone is also the number of a kind.
    return cell.kind == POISON and cell.gc == POISON


cdef void verify_slot(void* data, Value* slot) noexcept nogil:
    cdef Verification* state = <Verification*>data
    cdef Cell* cell = <Cell*>slot[0]
    if not is_cell(<Value>cell) or cell == NULL:
        return
    cdef Page* page = find_page(cell)
    if page == NULL or page.heap != state.spaces.heap:
        if cell.gc != GC_PERMANENT | GC_MARKED:
            report(state, slot, "points outside the heap")
    elif page.use == PAGE_TAKEN or <char*>cell >= page.top or cell.kind == KIND_FILLER or is_poisoned(cell):
        report(state, slot, "points at freed memory")
    elif cell.gc & GC_YOUNG and state.owner != NULL and not is_remembered(state.owner, slot):
        report(state, slot, "was written without the barrier")
    elif state.marked and is_unmarked(<Value>cell):
        report(state, slot, "was written without the barrier during marking")


cdef void verify_cell(void* data, Cell* cell) noexcept nogil:
    cdef Verification* state = <Verification*>data
    state.owner = cell
    if not state.marked or (not cell.gc & GC_YOUNG and is_marked(cell)):
        visit_fields(cell, verify_slot, state)


cdef void verify_heap(Spaces* spaces, bint marked) noexcept nogil:
    cdef Verification state = Verification(spaces, NULL, marked)
    if spaces.heap.top != NULL:
        spaces.young.top = spaces.heap.top
    spaces.roots.visit_roots(spaces.heap, verify_slot, &state)
    visit_swept_cells(spaces, verify_cell, &state)
