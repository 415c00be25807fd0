# jsengine: cflags -DALWAYS_INLINE
"""Cheney's copying collection, with pinning.

A cell that the native stack points at stays where it is, and its page stays young with all else on it overwritten by
fillers. Other live cells are copied to fresh pages, or to the old space if this is their second survival. Every slot
is visited once, so a young cell met through one is always still in from-space.

An ephemeron whose key has not been reached is left undecided until all else is copied.
"""

from libc.stdint cimport UINT64_MAX, uint64_t, uint8_t
from libc.stdlib cimport free, qsort
from libc.string cimport memcpy, memset

from jsengine.base.platform cimport trailing_zeros64, unlikely
from jsengine.heap.cards cimport CARD_WORDS, card_count, card_summary, summary_count
from jsengine.heap.core_cells_gen cimport (
    Array, Cell, External, KIND_ARGUMENTS, KIND_ARRAY, KIND_FILLER, KIND_OBJECT, KIND_STRING, Object, String, Value,
)
from jsengine.heap.heap cimport GC_ARMED, GC_FORWARDED, GC_LARGE, GC_MARKED, GC_PINNED, GC_SURVIVOR, GC_YOUNG, remember
from jsengine.heap.helped_marking cimport recall_marking
from jsengine.heap.pages cimport (
    PAGE_BYTES, PAGE_LARGE, PAGE_YOUNG, Page, find_page, is_marked, promise_pages, withdraw_promise,
)
from jsengine.heap.pointer_maps_gen cimport POINTER_MAPS
from jsengine.heap.spaces cimport (
    CellList, PHASE_MARKING, POISON, Spaces, address_keeps_cell, has_cards, is_weak, mark_slot, pages_to_scavenge,
    prefetch, push_cell, release_external, release_page, scan_native_stack, tail_length, take_old_cell, take_young_page,
    visit_fields,
)
from jsengine.heap.tracing cimport PointerMap
from jsengine.heap.value cimport HOLE, is_cell
from jsengine.heap.weak_cells_gen cimport EphemeronTable, KIND_EPHEMERON_TABLE

cdef enum:
    # A longer chain of ephemerons is left to a full collection, which follows it in linear time.
    EPHEMERON_ROUNDS = 3
    OBJECT_OVERFLOW_WORD = 2
    CACHE_LINE_BYTES = 64

cdef const uint64_t FIRST_OF_EACH_PAIR = 0x5555555555555555

cdef struct Scavenge:
    Spaces* spaces
    uint8_t saw_young  # GC_YOUNG if the cell being scanned still points at a young one, and GC_PINNED for a pinned one
    Page* first_page  # to-space, in the order it was filled
    Page* page
    char* top
    char* end
    Page* scanned_page  # how far to-space has been scanned
    char* scanned


cdef void add_to_space_page(Scavenge* state) noexcept nogil:
    cdef Page* page = take_young_page(state.spaces)
    page.next = NULL
    if state.page == NULL:
        state.first_page = page
    else:
        state.page.top = state.top
        state.page.next = page
    state.page = page
    state.top = page.start
    state.end = page.start + <int>PAGE_BYTES


cdef void keep_large(Spaces* spaces, Cell* cell) noexcept nogil:
    """Characters get a second chance to die young. What has pointers would have to be scanned whole for that."""
    if cell.gc & GC_PINNED:
        return
    if cell.kind == KIND_STRING and (<String*>cell).owner == NULL and not cell.gc & spaces.promoting:
        cell.gc |= GC_PINNED | GC_SURVIVOR
    else:
        cell.gc = GC_LARGE | GC_ARMED
        push_cell(&spaces.work, cell)


cdef Cell* evacuate(Scavenge* state, Cell* cell) noexcept nogil:
    """Where a young cell that has not been forwarded lives from now on."""
    if unlikely(cell.gc & (GC_PINNED | GC_LARGE)):
        if cell.gc & GC_LARGE:
            keep_large(state.spaces, cell)
        return cell
    cdef size_t words = cell.words
    cdef Cell* copy
    cdef uint8_t flags
    if cell.gc & state.spaces.promoting:
        copy = take_old_cell(state.spaces, words)
        flags = GC_ARMED | GC_MARKED
        push_cell(&state.spaces.work, copy)
    else:
        if unlikely(state.top + words * 8 > state.end):
            add_to_space_page(state)
        copy = <Cell*>state.top
        state.top += words * 8
        state.spaces.aged_bytes += words * 8
        flags = GC_YOUNG | GC_SURVIVOR
    state.spaces.survived_bytes += words * 8
    cdef size_t index
    cdef char* ahead
    if words > 16:
        memcpy(copy, cell, words * 8)
    else:
        for index in range(0, words - 1, 2):
            memcpy(<uint64_t*>copy + index, <uint64_t*>cell + index, 16)
        (<uint64_t*>copy)[words - 1] = (<uint64_t*>cell)[words - 1]
        # Whatever it points at is about to be asked whether it is young.
        for index in range(1 + (cell.kind == KIND_OBJECT), words):
            ahead = <char*>(<Value*>cell)[index] if is_cell((<Value*>cell)[index]) else <char*>cell
            prefetch(ahead)
            prefetch(ahead + <int>CACHE_LINE_BYTES)
    copy.gc = flags
    if cell.kind == KIND_STRING and (<String*>cell).owner == NULL:
        (<String*>copy).data = <String*>copy + 1
    cell.gc |= GC_FORWARDED
    (<Cell**>cell)[1] = copy
    return copy


cdef inline void update_slot(void* data, Value* slot) noexcept nogil:
    cdef Cell* cell = <Cell*>slot[0]
    if not is_cell(<Value>cell) or cell == NULL or not cell.gc & GC_YOUNG:
        return
    cell = (<Cell**>cell)[1] if cell.gc & GC_FORWARDED else evacuate(<Scavenge*>data, cell)
    slot[0] = <Value>cell
    (<Scavenge*>data).saw_young |= cell.gc & (GC_YOUNG | GC_PINNED)


cdef inline bint is_unreached(Value value) noexcept nogil:
    return is_cell(value) and (<Cell*>value).gc & (GC_YOUNG | GC_FORWARDED | GC_PINNED) == GC_YOUNG


cdef inline void update_ephemeron(Scavenge* state, Cell* table, Value* pair) noexcept nogil:
    state.saw_young = False
    update_slot(state, pair)
    update_slot(state, pair + 1)
    if state.saw_young:
        remember(state.spaces.heap, table, pair, 2)
        if state.saw_young & GC_PINNED:
            state.spaces.revisited_bytes += 2 * sizeof(Value)


cdef inline void consider_ephemeron(Scavenge* state, Cell* table, Value* pair) noexcept nogil:
    if is_unreached(pair[0]):
        push_cell(&state.spaces.undecided, table)
        push_cell(&state.spaces.undecided, pair)
    else:
        update_ephemeron(state, table, pair)


cdef void scan_ephemerons(Scavenge* state, EphemeronTable* table) noexcept nogil:
    cdef size_t index
    for index in range(0, table.capacity, 2):
        consider_ephemeron(state, <Cell*>table, table.items + index)
    # Each pair has had the table remembered if it must be.
    state.saw_young = False


cdef inline void scan_cell(Scavenge* state, Cell* cell) noexcept nogil:
    # Strings and arrays point into the cells that hold their contents, and those pointers move along.
    cdef char** derived = NULL
    cdef char** base
    cdef size_t word
    if cell.kind == KIND_OBJECT:
        # A shape is never young.
        for word in range(OBJECT_OVERFLOW_WORD, cell.words):
            update_slot(state, <Value*>cell + word)
        return
    if cell.kind == KIND_STRING and (<String*>cell).data != NULL:
        derived, base = <char**>&(<String*>cell).data, <char**>&(<String*>cell).owner
    elif cell.kind == KIND_ARRAY or cell.kind == KIND_ARGUMENTS:
        derived, base = <char**>&(<Array*>cell).items, <char**>&(<Array*>cell).vector
    elif unlikely(cell.kind == KIND_EPHEMERON_TABLE):
        scan_ephemerons(state, <EphemeronTable*>cell)
        return
    if derived == NULL:
        visit_fields(cell, update_slot, state)
        return
    cdef char* old_base = base[0]
    update_slot(state, <Value*>base)
    derived[0] += base[0] - old_base
    if cell.kind != KIND_STRING:
        update_slot(state, <Value*>&(<Object*>cell).overflow)


cdef inline bint needs_marking_again(Spaces* spaces, Cell* cell) noexcept nogil:
    return cell.gc & GC_MARKED and spaces.phase == PHASE_MARKING and not is_weak(cell)


cdef inline uint64_t traced_on_card(Cell* cell, size_t card) noexcept nogil:
    cdef PointerMap pointers = POINTER_MAPS[cell.kind]
    cdef size_t first = card * CARD_WORDS, end = pointers.size + tail_length(cell, pointers)
    cdef uint64_t words = UINT64_MAX >> CARD_WORDS - min(end - first, <size_t>CARD_WORDS) if first < end else 0
    return words & (UINT64_MAX << pointers.size | pointers.words) if card == 0 else words


cdef void scan_card(Scavenge* state, Cell* cell, size_t card, uint64_t words) noexcept nogil:
    cdef bint is_marked_again = needs_marking_again(state.spaces, cell)
    cdef Value* slot
    words &= traced_on_card(cell, card)
    if cell.kind == KIND_EPHEMERON_TABLE:
        words = (words | words >> 1) & FIRST_OF_EACH_PAIR
    while words:
        slot = <Value*>cell + card * CARD_WORDS + trailing_zeros64(words)
        words &= words - 1
        if unlikely(cell.kind == KIND_EPHEMERON_TABLE):
            consider_ephemeron(state, cell, slot)
            continue
        state.saw_young = False
        update_slot(state, slot)
        if unlikely(state.saw_young):
            remember(state.spaces.heap, cell, slot, 1)
            state.spaces.revisited_bytes += sizeof(Value) if state.saw_young & GC_PINNED else 0
        if is_marked_again:
            mark_slot(&state.spaces.marking, slot)


cdef void scan_cards(Scavenge* state, Cell* cell) noexcept nogil:
    cdef Page* page = find_page(cell)
    cdef uint64_t* summary = card_summary(page)
    cdef uint64_t cards, words
    cdef size_t index, card
    page.pinned = False
    for index in range(summary_count(page)):
        cards, summary[index] = summary[index], 0
        while cards:
            card = index * CARD_WORDS + trailing_zeros64(cards)
            cards &= cards - 1
            words, page.cards[card] = page.cards[card], 0
            scan_card(state, cell, card, words)


cdef inline void scan_old_cell(Scavenge* state, Cell* cell) noexcept nogil:
    cdef size_t card
    if has_cards(cell):
        for card in range(card_count(find_page(cell))):
            scan_card(state, cell, card, UINT64_MAX)
        return
    state.saw_young = False
    scan_cell(state, cell)
    if state.saw_young:
        cell.gc &= ~GC_ARMED
        push_cell(&state.spaces.remembered, cell)
        if state.saw_young & GC_PINNED:
            state.spaces.revisited_bytes += cell.words * 8


cdef void scan_remembered(Scavenge* state) noexcept nogil:
    cdef CellList cells = state.spaces.remembered
    cdef size_t index
    cdef Cell* cell
    state.spaces.remembered = CellList(NULL, 0, 0)
    for index in range(cells.count):
        cell = cells.items[index]
        if has_cards(cell):
            scan_cards(state, cell)
            continue
        cell.gc |= GC_ARMED
        scan_old_cell(state, cell)
        if state.spaces.phase != PHASE_MARKING or not is_marked(cell):
            cell.gc &= ~GC_MARKED
        elif not is_weak(cell):
            # The barrier may have undone the helper's write. Made grey instead, a cell that stays remembered would be
            # listed once for every scavenge.
            cell.gc |= GC_MARKED
            visit_fields(cell, mark_slot, &state.spaces.marking)
    free(cells.items)


cdef void scan_until_done(Scavenge* state) noexcept nogil:
    cdef CellList* work = &state.spaces.work
    cdef Page* page = state.scanned_page
    cdef char* position = state.scanned
    while True:
        if position < (state.top if page == state.page else page.top):
            scan_cell(state, <Cell*>position)
            position += (<Cell*>position).words * 8
        elif page != state.page:
            page = page.next
            position = page.start
        elif work.count:
            work.count -= 1
            scan_old_cell(state, work.items[work.count])
        else:
            state.scanned_page, state.scanned = page, position
            return


cdef void decide_ephemerons(Scavenge* state) noexcept nogil:
    cdef CellList* undecided = &state.spaces.undecided
    cdef size_t index, count, rounds = 0
    cdef bint progressed = True
    while progressed:
        count, undecided.count = undecided.count, 0
        rounds += 1
        for index in range(0, count, 2):
            if rounds > EPHEMERON_ROUNDS:
                update_ephemeron(state, undecided.items[index], <Value*>undecided.items[index + 1])
            else:
                consider_ephemeron(state, undecided.items[index], <Value*>undecided.items[index + 1])
        progressed = undecided.count < count
        scan_until_done(state)
    for index in range(1, undecided.count, 2):
        (<Value*>undecided.items[index])[0] = (<Value*>undecided.items[index])[1] = HOLE
    undecided.count = 0


cdef void note_stack_address(Spaces* spaces, Page* page, char* address) noexcept nogil:
    if page.use == PAGE_YOUNG:
        push_cell(&spaces.pinned, address)
    elif page.use == PAGE_LARGE and (<Cell*>page.start).gc & GC_YOUNG:
        keep_large(spaces, <Cell*>page.start)


cdef int compare_addresses(const void* a, const void* b) noexcept nogil:
    return ((<size_t*>a)[0] > (<size_t*>b)[0]) - ((<size_t*>a)[0] < (<size_t*>b)[0])


cdef void pin_stack_referents(Spaces* spaces) noexcept nogil:
    """Leaves the pinned cells in `spaces.pinned`, in address order."""
    cdef CellList* pinned = &spaces.pinned
    pinned.count = 0
    scan_native_stack(spaces, note_stack_address)
    qsort(pinned.items, pinned.count, sizeof(Cell*), compare_addresses)
    cdef size_t index, kept = 0
    cdef Page* page = NULL
    cdef char* address
    cdef char* position = NULL
    for index in range(pinned.count):
        address = <char*>pinned.items[index]
        if find_page(address) != page:
            page = find_page(address)
            position = page.start
        while position + (<Cell*>position).words * 8 <= address:
            position += (<Cell*>position).words * 8
        if (<Cell*>position).gc & GC_PINNED:
            continue
        if address_keeps_cell(address, <Cell*>position, position + (<Cell*>position).words * 8):
            (<Cell*>position).gc |= GC_PINNED
            page.pinned = True
            pinned.items[kept] = <Cell*>position
            kept += 1
    pinned.count = kept


cdef void isolate_pinned_cells(Spaces* spaces) noexcept nogil:
    """Covers the gaps between pinned cells with fillers, and ends each of their pages at its last one."""
    cdef size_t index
    cdef Page* page = NULL
    cdef Cell* cell
    for index in range(spaces.pinned.count):
        cell = spaces.pinned.items[index]
        if find_page(cell) != page:
            page = find_page(cell)
            page.top = page.start
        if page.top < <char*>cell:
            if spaces.stress:
                memset(page.top, POISON, <char*>cell - page.top)
            (<Cell*>page.top)[0] = Cell(KIND_FILLER, 0, (<char*>cell - page.top) // 8)
        page.top = <char*>cell + cell.words * 8
        cell.gc = GC_YOUNG | GC_SURVIVOR


cdef void sweep_young_externals(Spaces* spaces) noexcept nogil:
    cdef CellList* externals = &spaces.young_externals
    cdef size_t index, count = externals.count
    cdef Cell* cell
    externals.count = 0
    for index in range(count):
        cell = externals.items[index]
        if cell.gc & GC_FORWARDED:
            cell = (<Cell**>cell)[1]
        elif not cell.gc & GC_PINNED:
            release_external(spaces, <External*>cell)
            continue
        if cell.gc & GC_YOUNG:
            push_cell(externals, cell)
        else:
            spaces.old_bytes += (<External*>cell).size
            push_cell(&spaces.old_externals, cell)


cdef void sweep_young_large(Spaces* spaces) noexcept nogil:
    cdef Page* page
    cdef Page* following = spaces.young_large
    spaces.young_large = NULL
    while following != NULL:
        page, following = following, following.next
        if (<Cell*>page.start).gc & GC_PINNED:
            (<Cell*>page.start).gc &= ~GC_PINNED
            page.next = spaces.young_large
            spaces.young_large = page
        elif (<Cell*>page.start).gc & GC_YOUNG:
            release_page(spaces, page)
        else:
            spaces.old_bytes += page.top - page.start
            page.next = spaces.old_large
            spaces.old_large = page


cdef void swap_spaces(Scavenge* state) noexcept nogil:
    """Frees from-space but for its pinned pages. Allocation goes on where copying ended."""
    cdef Spaces* spaces = state.spaces
    cdef Page* page = spaces.young
    cdef Page* following
    spaces.young = NULL
    while page != NULL:
        following = page.next
        if page.pinned:
            page.pinned = False
            page.next = spaces.young
            spaces.young = page
        else:
            release_page(spaces, page)
        page = following
    page = state.first_page
    while page != NULL:
        following = page.next
        page.next = spaces.young
        spaces.young = page
        page = following
    state.page.top = state.top
    spaces.heap.top = state.top
    spaces.heap.end = state.end


cdef void scavenge(Spaces* spaces, bint promote_all) noexcept nogil:
    cdef Scavenge state = Scavenge(spaces, False, NULL, NULL, NULL, NULL, NULL, NULL)
    cdef size_t index, most_pages = pages_to_scavenge(spaces)
    recall_marking(&spaces.marking)
    promise_pages(most_pages)
    spaces.promoting = GC_YOUNG if promote_all else GC_SURVIVOR
    if spaces.heap.top != NULL:
        spaces.young.top = spaces.heap.top
    spaces.survived_bytes = spaces.aged_bytes = spaces.revisited_bytes = 0
    pin_stack_referents(spaces)
    add_to_space_page(&state)
    state.scanned_page, state.scanned = state.page, state.top
    scan_remembered(&state)
    for index in range(spaces.pinned.count):
        scan_cell(&state, spaces.pinned.items[index])
    spaces.roots.visit_roots(spaces.heap, update_slot, &state)
    scan_until_done(&state)
    decide_ephemerons(&state)
    sweep_young_externals(spaces)
    sweep_young_large(spaces)
    isolate_pinned_cells(spaces)
    swap_spaces(&state)
    withdraw_promise(most_pages)
    spaces.young_bytes = 0
