"""Which functions get baseline code, when it is made again, and whose pages it goes on."""

from jsengine.objects.isolate cimport Isolate

# Ends a period, and drops the code that has not run for several.
cdef void age_baseline_code(Isolate* vm) noexcept nogil
# All of it. Frames that are running it go on in the interpreter after a call, or at a loop's next interrupt.
cdef void drop_baseline_code(Isolate* vm) noexcept nogil
# Does nothing in a build that has no stencils.
cdef void install_baseline_tier() noexcept nogil
