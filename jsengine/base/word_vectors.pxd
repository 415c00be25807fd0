"""Searching among words in the processor's vectors. It may be called only if `suits_vectors`."""

from libc.stdint cimport uint64_t

# How many of the first words are certainly neither.
cdef size_t count_other_words(const uint64_t* words, size_t length, uint64_t one, uint64_t other) noexcept nogil
