"""The places where compiled code may start, and how long their code stays."""

from libc.stdint cimport int32_t

from jsengine.heap.compiled_cells_gen cimport HotSpot
from jsengine.heap.core_cells_gen cimport Code, WeakVector
from jsengine.objects.isolate cimport Isolate

cdef enum:
    # The `offset` of the HotSpot that is a function's entry.
    AT_ENTRY = -1

# These make the spot if need be. The first takes AT_ENTRY or a loop's header, and the second a Suspend.
cdef HotSpot* spot_at(Isolate* vm, Code* code, int32_t offset) noexcept nogil
cdef HotSpot* resumption_at(Isolate* vm, Code* code, int32_t offset) noexcept nogil
cdef bint is_loop_spot(HotSpot* spot) noexcept nogil
cdef void drop_if_invalid(HotSpot* spot) noexcept nogil
cdef bint has_compiled_entry(Code* code) noexcept nogil
# Those of the CompiledUnits that are invalid, or all. True if there were any.
cdef bint drop_units(WeakVector* units, bint all) noexcept nogil
# Ends one period: the CompiledUnits that have not run for several go back to the interpreter.
cdef void drop_cold_units(WeakVector* units) noexcept nogil
