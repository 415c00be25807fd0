"""The order of texts for people, by one of ICU's collators, within the limits."""

from libc.stdint cimport uint32_t

from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text

# What the collator makes of ASCII. A character that is ignored, or whose place depends on its neighbours, has no
# primary weight. `lower_case` is how a letter compares with its capital.
cdef struct AsciiWeights:
    uint32_t[256] primary
    int lower_case

# NULL if there is no memory.
cdef AsciiWeights* weigh_ascii(void* collator, bint is_numeric) noexcept nogil
cdef void free_weights(void* weights) noexcept nogil
# Sets `order` to -1, 0 or 1.
cdef int collate_texts(
    Limits* limits, void* collator, const AsciiWeights* weights, Text left, Text right, int* order
) except -1 nogil
