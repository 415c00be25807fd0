"""Which functions get baseline code, when it is made again, and whose pages it goes on."""

# Does nothing in a build that has no stencils.
cdef void install_baseline_tier() noexcept nogil
