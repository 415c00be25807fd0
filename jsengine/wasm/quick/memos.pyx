# cython: infer_types=True
"""Fields at different offsets are apart whatever their cells are. An access with an index may be to any."""

from libc.stdint cimport int32_t
from libc.string cimport memmove

from jsengine.backend.low.ir cimport LOW_WORD, LowFunction, LowValue, STORED_INT32, low_copy, storage_shift
from jsengine.wasm.quick.terms cimport TERM_ADDRESS, TERM_VALUE, Term, load_term, store_term, value_of, value_term

# In place of a region: the base is a copy of the value, or is not null.
cdef enum:
    COPY = 254
    PRESENT = 255


cdef inline void drop_memo(Memos* memos, int index) noexcept nogil:
    memos.count -= 1
    memmove(&memos.items[index], &memos.items[index + 1], (memos.count - index) * sizeof(Memo))


cdef inline bint is_field(Term address) noexcept nogil:
    return address.form == TERM_VALUE or (address.form == TERM_ADDRESS and address.right == NULL)


cdef void add_memo(Memos* memos, Memo memo) noexcept nogil:
    if memos.count == MOST_MEMOS:
        drop_memo(memos, 0)
    memos.items[memos.count] = memo
    memos.count += 1


cdef Memo* find_memo(Memos* memos, int region, LowValue* base, int32_t offset) noexcept nogil:
    for index in range(memos.count):
        memo = &memos.items[index]
        if memo.base == base and memo.region == region and memo.offset == offset:
            return memo
    return NULL


cdef LowValue* original_of(Memos* memos, LowValue* value) noexcept nogil:
    memo = find_memo(memos, COPY, value, 0)
    return memo.value if memo != NULL else value


cdef LowValue* copy_with_memos(LowFunction* f, Memos* memos, LowValue* value) noexcept nogil:
    copy = low_copy(f, value)
    if value.type == LOW_WORD:
        add_memo(memos, Memo(copy, original_of(memos, value), 0, 0, COPY))
    return copy


cdef bint is_known_present(Memos* memos, LowValue* reference) noexcept nogil:
    return find_memo(memos, PRESENT, original_of(memos, reference), 0) != NULL


cdef void note_present(Memos* memos, LowValue* reference) noexcept nogil:
    add_memo(memos, Memo(original_of(memos, reference), NULL, 0, 0, PRESENT))


cdef Term load_with_memos(
    LowFunction* f, Memos* memos, int region, int storage, int type, Term address, bint is_certain
) noexcept nogil:
    if region == 0 or not is_field(address):
        return load_term(f, storage, type, address)
    base = original_of(memos, address.left)
    memo = find_memo(memos, region, base, address.bits)
    if memo != NULL and memo.storage == storage and memo.value.type == type:
        return value_term(copy_with_memos(f, memos, memo.value))
    loaded = load_term(f, storage, type, address)
    if is_certain:
        add_memo(memos, Memo(base, loaded.left, address.bits, storage, region))
    return loaded


cdef inline bint overlaps(Memo* memo, int32_t offset, int storage) noexcept nogil:
    return -(1 << storage_shift(memo.storage)) < memo.offset - offset < 1 << storage_shift(storage)


cdef void store_with_memos(
    LowFunction* f, Memos* memos, int region, int storage, Term address, Term value, bint is_certain
) noexcept nogil:
    stored = value_of(f, value)
    store_term(f, storage, address, value_term(stored))
    for index in range(memos.count - 1, -1, -1):
        memo = &memos.items[index]
        if memo.region == region and (not is_field(address) or overlaps(memo, address.bits, storage)):
            drop_memo(memos, index)
    if region and is_certain and is_field(address) and storage >= STORED_INT32:
        add_memo(memos, Memo(original_of(memos, address.left), stored, address.bits, storage, region))


cdef void forget_value(Memos* memos, LowValue* value) noexcept nogil:
    for index in range(memos.count - 1, -1, -1):
        if memos.items[index].value == value and memos.items[index].region < COPY:
            drop_memo(memos, index)


cdef void forget_fields(Memos* memos) noexcept nogil:
    for index in range(memos.count - 1, -1, -1):
        if memos.items[index].region < COPY:
            drop_memo(memos, index)
