"""Which words of a large cell with a tail are remembered.

A *card* has a bit for each of 64 words, so a scavenge reads no cell that the others point at. After the cards of a cell
comes a bit for each card, which says that it has any.
"""

from libc.stdint cimport uint64_t

from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.pages cimport Page

cdef enum:
    CARD_WORDS = 64


cdef inline size_t card_count(Page* page) noexcept nogil:
    return (<Value*>page.top - <Value*>page.start) // CARD_WORDS + 1


cdef inline size_t summary_count(Page* page) noexcept nogil:
    return card_count(page) // CARD_WORDS + 1


cdef inline uint64_t* card_summary(Page* page) noexcept nogil:
    return page.cards + card_count(page)


cdef inline void add_to_card(Page* page, size_t card, uint64_t words) noexcept nogil:
    page.cards[card] |= words
    card_summary(page)[card // CARD_WORDS] |= 1ULL << card % CARD_WORDS


cdef inline bint is_on_card(Page* page, Value* slot) noexcept nogil:
    cdef size_t word = slot - <Value*>page.start
    return page.cards != NULL and page.cards[word // CARD_WORDS] >> word % CARD_WORDS & 1
