# cython: infer_types=True
"""A module has been optimized already. What is folded here is what the immediates of an instruction decide."""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from jsengine.backend.low.division cimport low_division
from jsengine.backend.low.ir cimport (
    IS_EQUAL, IS_UNEQUAL, LOW_ADD, LOW_AND, LOW_DIVIDE, LOW_FLOAT, LOW_INT32, LOW_LOW_HALF, LOW_REINTERPRET,
    LOW_SHIFT_LEFT, LOW_SHIFT_RIGHT_UNSIGNED, LOW_SINGLE, LOW_SUBTRACT, LOW_UNSIGNED_DIVIDE, LOW_WORD, LOW_ZERO_EXTEND,
    LowFunction, LowValue, Test, low_binary, low_constant, low_immediate, low_load, low_select, low_store, low_truth,
    low_unary, storage_shift, test_against,
)

cdef enum:
    # Any processor can add this much to an address.
    FARTHEST_OFFSET = 1 << 22


cdef Term constant_term(int type, uint64_t bits) noexcept nogil:
    return Term(TERM_CONSTANT, type, 0, False, NULL, NULL, <uint32_t>bits if type == LOW_INT32 else bits)


cdef Term value_term(LowValue* value) noexcept nogil:
    return Term(TERM_VALUE, value.type, 0, False, value, NULL, 0)


cdef inline bint is_constant(Term term, uint64_t bits) noexcept nogil:
    return term.form == TERM_CONSTANT and term.bits == bits


cdef LowValue* computed_address(LowFunction* f, Term term) noexcept nogil:
    total, index = term.left, term.right
    if index != NULL:
        index = low_unary(f, LOW_ZERO_EXTEND, LOW_WORD, index) if index.type == LOW_INT32 else index
        index = low_immediate(f, LOW_SHIFT_LEFT, index, term.detail) if term.detail else index
        total = low_binary(f, LOW_ADD, total, index)
    return low_immediate(f, LOW_ADD, total, term.bits) if term.bits else total


cdef LowValue* value_of(LowFunction* f, Term term) noexcept nogil:
    if term.form == TERM_VALUE:
        return term.left
    if term.form == TERM_CONSTANT:
        return low_constant(f, term.type, term.bits)
    return low_truth(f, test_of(f, term)) if term.form == TERM_TEST else computed_address(f, term)


cdef Test test_of(LowFunction* f, Term term) noexcept nogil:
    if term.form == TERM_TEST:
        return Test(term.detail, term.is_negated, term.left, term.right)
    return test_against(f, value_of(f, term), IS_UNEQUAL, 0)


cdef Term unary_term(LowFunction* f, int operation, int type, Term operand) noexcept nogil:
    if operand.form == TERM_CONSTANT and operation in (LOW_ZERO_EXTEND, LOW_LOW_HALF, LOW_REINTERPRET):
        return constant_term(type, operand.bits)
    return value_term(low_unary(f, operation, type, value_of(f, operand)))


cdef Term binary_term(LowFunction* f, int operation, Term left, Term right) noexcept nogil:
    cdef bint is_integer = left.type < LOW_FLOAT
    if is_integer and left.form == right.form == TERM_CONSTANT:
        if operation in (LOW_ADD, LOW_SUBTRACT):
            return constant_term(left.type, left.bits + (right.bits if operation == LOW_ADD else -right.bits))
        if operation == LOW_AND:
            return constant_term(left.type, left.bits & right.bits)
        if operation == LOW_SHIFT_RIGHT_UNSIGNED:
            return constant_term(left.type, left.bits >> right.bits)
    if is_integer and is_constant(right, 0) and operation in (LOW_ADD, LOW_AND):
        return left if operation == LOW_ADD else right
    first = value_of(f, left)
    if LOW_DIVIDE <= operation <= LOW_UNSIGNED_DIVIDE:
        return value_term(low_division(f, operation, first, value_of(f, right)))
    return value_term(low_binary(f, operation, first, value_of(f, right)))


cdef Term test_term(LowFunction* f, int relation, Term left, Term right) noexcept nogil:
    if left.type < LOW_FLOAT and relation in (IS_EQUAL, IS_UNEQUAL):
        if left.form == right.form == TERM_CONSTANT:
            return constant_term(LOW_INT32, (left.bits == right.bits) == (relation == IS_EQUAL))
        if left.form == TERM_TEST and is_constant(right, 0):
            left.is_negated ^= relation == IS_EQUAL
            return left
    first = value_of(f, left)
    return Term(TERM_TEST, LOW_INT32, relation, False, first, value_of(f, right), 0)


cdef Term select_term(LowFunction* f, Term condition, Term yes, Term no) noexcept nogil:
    if condition.form == TERM_CONSTANT:
        return yes if condition.bits else no
    first, second = value_of(f, yes), value_of(f, no)
    return value_term(low_select(f, test_of(f, condition), first, second))


cdef Term address_term(LowFunction* f, Term base, Term index, int shift) noexcept nogil:
    cdef uint64_t offset = (index.bits << shift) + (base.bits if base.form == TERM_ADDRESS else 0)
    cdef bint is_near = index.form == TERM_CONSTANT and -<int>FARTHEST_OFFSET < <int64_t>offset < FARTHEST_OFFSET
    if base.form != TERM_ADDRESS or (base.right != NULL and not is_near):
        base = Term(TERM_ADDRESS, LOW_WORD, 0, False, value_of(f, base), NULL, 0)
    if is_near:
        base.bits = offset
    elif index.form == TERM_CONSTANT:
        base.left = low_immediate(f, LOW_ADD, base.left, index.bits << shift)
    else:
        base.right, base.detail = value_of(f, index), shift
    return base


cdef Term usable_address(LowFunction* f, int storage, Term address) noexcept nogil:
    if address.form == TERM_ADDRESS and address.detail in (0, storage_shift(storage) & 3):
        return address
    return value_term(value_of(f, address))


cdef Term load_term(LowFunction* f, int storage, int type, Term address) noexcept nogil:
    address = usable_address(f, storage, address)
    loaded = low_load(f, storage, address.left, address.right, address.bits)
    loaded.type, f.block.last.is_unscaled = type, address.detail == 0
    return value_term(loaded)


cdef void store_term(LowFunction* f, int storage, Term address, Term value) noexcept nogil:
    address = usable_address(f, storage, address)
    low_store(f, storage, address.left, address.right, address.bits, value_of(f, value))
    f.block.last.is_unscaled = address.detail == 0


cdef LowValue* word_of(LowFunction* f, Term term) noexcept nogil:
    if term.type >= LOW_FLOAT:
        term = unary_term(f, LOW_REINTERPRET, LOW_WORD if term.type == LOW_FLOAT else LOW_INT32, term)
    return value_of(f, term)


cdef Term from_word(LowFunction* f, int type, LowValue* word) noexcept nogil:
    """Nothing has used the word yet."""
    word.type = LOW_INT32 if type in (LOW_INT32, LOW_SINGLE) else LOW_WORD
    return value_term(low_unary(f, LOW_REINTERPRET, type, word) if type >= LOW_FLOAT else word)
