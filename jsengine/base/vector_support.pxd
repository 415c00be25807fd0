"""Whether text_vectors may be used."""

cdef enum:
    FEWEST_FOR_VECTORS = 32

cdef bint has_text_vectors() noexcept nogil


cdef inline bint suits_vectors(size_t length) noexcept nogil:
    return length >= FEWEST_FOR_VECTORS and has_text_vectors()
