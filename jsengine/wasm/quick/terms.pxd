"""Values that are not computed until it is known how they are used, so that one instruction can take them in."""

from libc.stdint cimport uint64_t, uint8_t

from jsengine.backend.low.ir cimport LowFunction, LowValue, Test

cdef enum TermForm:
    TERM_VALUE  # `left`
    TERM_CONSTANT  # `bits`
    TERM_TEST  # whether `left` and `right` are in the relation `detail`
    TERM_ADDRESS  # `left`, plus `right` or NULL shifted by `detail`, plus `bits`

cdef struct Term:
    uint8_t form
    uint8_t type
    uint8_t detail
    uint8_t is_negated
    LowValue* left
    LowValue* right
    uint64_t bits

cdef Term constant_term(int type, uint64_t bits) noexcept nogil
cdef Term value_term(LowValue* value) noexcept nogil
cdef LowValue* value_of(LowFunction* f, Term term) noexcept nogil
# Whether it is not zero.
cdef Test test_of(LowFunction* f, Term term) noexcept nogil
cdef Term unary_term(LowFunction* f, int operation, int type, Term operand) noexcept nogil
cdef Term binary_term(LowFunction* f, int operation, Term left, Term right) noexcept nogil
cdef Term test_term(LowFunction* f, int relation, Term left, Term right) noexcept nogil
cdef Term select_term(LowFunction* f, Term condition, Term yes, Term no) noexcept nogil
cdef Term address_term(LowFunction* f, Term base, Term index, int shift) noexcept nogil
cdef Term load_term(LowFunction* f, int storage, int type, Term address) noexcept nogil
cdef void store_term(LowFunction* f, int storage, Term address, Term value) noexcept nogil
# As calls pass it, and back.
cdef LowValue* word_of(LowFunction* f, Term term) noexcept nogil
cdef Term from_word(LowFunction* f, int type, LowValue* word) noexcept nogil
