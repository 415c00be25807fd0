"""What has lately been learned of cells, globals and references, since the last label."""

from libc.stdint cimport int32_t, uint8_t

from jsengine.backend.low.ir cimport LowFunction, LowValue
from jsengine.wasm.quick.terms cimport Term

cdef enum:
    MOST_MEMOS = 24

cdef struct Memo:
    LowValue* base
    LowValue* value
    int32_t offset
    uint8_t storage
    uint8_t region

# The oldest come first.
cdef struct Memos:
    Memo[<int>MOST_MEMOS] items
    int count

# Regions never overlap, and nothing is remembered of region 0. Nor is anything learned unless `is_certain`, that is,
# unless all that follows has passed here.
cdef Term load_with_memos(
    LowFunction* f, Memos* memos, int region, int storage, int type, Term address, bint is_certain
) noexcept nogil
cdef void store_with_memos(
    LowFunction* f, Memos* memos, int region, int storage, Term address, Term value, bint is_certain
) noexcept nogil
cdef LowValue* copy_with_memos(LowFunction* f, Memos* memos, LowValue* value) noexcept nogil
cdef bint is_known_present(Memos* memos, LowValue* reference) noexcept nogil
cdef void note_present(Memos* memos, LowValue* reference) noexcept nogil
# After a call.
cdef void forget_fields(Memos* memos) noexcept nogil
# A local's old value may share its place with the new one.
cdef void forget_value(Memos* memos, LowValue* value) noexcept nogil
