"""A thread makes free pages resident before a growing heap needs them."""

# A heap of that many bytes is about to take more pages from the pool.
cdef void expect_growth(size_t heap_bytes) noexcept nogil
