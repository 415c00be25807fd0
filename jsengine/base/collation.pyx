"""Most comparisons are settled by two ASCII characters, with weights that ICU has given. Short texts go to ICU whole,
and long ones through an iterator that polls.
"""

from libc.stdint cimport int32_t, int8_t, uint16_t, uint32_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from jsengine.base.buffer cimport Buffer, buffer_free, buffer_init
from jsengine.base.icu cimport Address, U_ZERO_ERROR
from jsengine.base.icu_gen cimport (
    u_getIntPropertyValue, ucol_getSortKey, ucol_getTailoredSet, ucol_strcoll, ucol_strcollIter, uset_close,
    uset_getItem, uset_getItemCount,
)
from jsengine.base.limits cimport EXCESS_MEMORY, Limits, charge_memory, poll, refund_memory
from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport Text, is_trail_surrogate, text_at, text_code_point_at, text_copy, text_equals
from jsengine.base.unicode_text cimport normalize_text

cdef enum:
    SHORT_TEXT = 256
    # ICU sorts a run of combining marks in quadratic time, so a longer one is sorted first.
    LONGEST_MARK_RUN = 256
    UNITS_PER_POLL = 4096
    # What ICU keeps for each unit that it has read, at most.
    BYTES_PER_UNIT = 32
    UNDECIDED = 2
    END_OF_TEXT = -1
    KEY_SIZE = 32
    LEVEL_SEPARATOR = 1
    UITER_CURRENT = 1
    UITER_START = 0
    UITER_ZERO = 3
    USET_ITEM_SIZE = 32
    UCHAR_LEAD_CANONICAL_COMBINING_CLASS = 0x1010

cdef enum Hindrance:
    HINDERED_BY_NOTHING
    HINDERED_BY_LIMITS
    HINDERED_BY_MARKS

ctypedef fused LeftUnit:
    uint8_t
    uint16_t

ctypedef fused RightUnit:
    uint8_t
    uint16_t

# A UCharIterator, and what follows it here.
cdef struct TextIterator:
    const void* context
    int32_t length
    int32_t start
    int32_t index
    int32_t limit
    int32_t reserved
    int32_t (*get_index)(TextIterator* iterator, int origin) noexcept nogil
    int32_t (*move)(TextIterator* iterator, int32_t delta, int origin) noexcept nogil
    int8_t (*has_next)(TextIterator* iterator) noexcept nogil
    int8_t (*has_previous)(TextIterator* iterator) noexcept nogil
    int32_t (*current)(TextIterator* iterator) noexcept nogil
    int32_t (*next)(TextIterator* iterator) noexcept nogil
    int32_t (*previous)(TextIterator* iterator) noexcept nogil
    Address[3] unused_functions
    Text text
    Limits* limits
    Hindrance* hindrance
    bint is_normalized
    uint32_t reads
    uint32_t marks
    size_t charged


# ASCII

cdef void forget_tailored(AsciiWeights* weights, void* collator) noexcept nogil:
    """A letter that the locale has moved may differ from its neighbour in more than case."""
    cdef uint16_t[USET_ITEM_SIZE] contraction
    cdef int status = U_ZERO_ERROR
    cdef int32_t item, first = 0, last = -1, length, unit
    cdef void* tailored = ucol_getTailoredSet(collator, &status)
    for item in range(uset_getItemCount(tailored) if status <= U_ZERO_ERROR else 0):
        length = uset_getItem(tailored, item, &first, &last, contraction, USET_ITEM_SIZE, &status)
        if length == 0:
            for unit in range(first, min(last + 1, 0x80)):
                weights.primary[unit] = 0
        elif status <= U_ZERO_ERROR and contraction[0] < 0x80 and contraction[1] < 0x80:
            weights.primary[contraction[0]] = 0
    if status > U_ZERO_ERROR:
        memset(weights, 0, sizeof(AsciiWeights))
    uset_close(tailored)


cdef AsciiWeights* weigh_ascii(void* collator, bint is_numeric) noexcept nogil:
    cdef AsciiWeights* weights = <AsciiWeights*>calloc(1, sizeof(AsciiWeights))
    cdef uint8_t[KEY_SIZE] key
    cdef uint16_t unit, capital = c'Q'
    cdef int index
    if weights == NULL:
        return NULL
    for unit in range(0x80):
        ucol_getSortKey(collator, &unit, 1, key, KEY_SIZE)
        for index in range(4):
            if key[index] <= LEVEL_SEPARATOR or (is_numeric and c'0' <= unit <= c'9'):
                break
            weights.primary[unit] |= <uint32_t>key[index] << (24 - 8 * index)
    unit = c'q'
    weights.lower_case = ucol_strcoll(collator, &unit, 1, &capital, 1)
    forget_tailored(weights, collator)
    return weights


cdef void free_weights(void* weights) noexcept nogil:
    free(weights)


cdef inline uint32_t weight_of(const AsciiWeights* weights, uint16_t unit) noexcept nogil:
    return weights.primary[unit] if unit <= 0xFF else 0


cdef inline int compare_units(
    const AsciiWeights* weights, const LeftUnit* left, size_t left_length, const RightUnit* right, size_t right_length
) noexcept nogil:
    cdef size_t index, shared = min(left_length, right_length)
    cdef uint32_t left_weight, right_weight
    cdef int order = 0
    for index in range(min(shared, <size_t>SHORT_TEXT)):
        left_weight = weight_of(weights, left[index])
        if left_weight == 0:
            return UNDECIDED
        if left[index] == right[index]:
            continue
        right_weight = weight_of(weights, right[index])
        if left_weight != right_weight:
            # What follows may make another letter of this one, as a ring does of "a" in Swedish.
            if right_weight == 0 or (index + 1 < left_length and left[index + 1] >= 0x80):
                return UNDECIDED
            if index + 1 < right_length and right[index + 1] >= 0x80:
                return UNDECIDED
            return 2 * (left_weight > right_weight) - 1
        if order == 0:
            order = weights.lower_case if left[index] > right[index] else -weights.lower_case
    if shared > SHORT_TEXT:
        return UNDECIDED
    if left_length == right_length:
        return order
    if left_length > shared:
        return 1 if weight_of(weights, left[shared]) else UNDECIDED
    return -1 if weight_of(weights, right[shared]) else UNDECIDED


cdef inline int compare_with_text(
    const AsciiWeights* weights, const LeftUnit* left, size_t length, Text right
) noexcept nogil:
    if right.wide:
        return compare_units(weights, left, length, <const uint16_t*>right.data, right.length)
    return compare_units(weights, left, length, <const uint8_t*>right.data, right.length)


# Long texts

cdef int32_t get_position(TextIterator* iterator, int origin) noexcept nogil:
    if origin == UITER_CURRENT:
        return iterator.index
    return 0 if origin in (UITER_START, UITER_ZERO) else iterator.length


cdef int32_t move_position(TextIterator* iterator, int32_t delta, int origin) noexcept nogil:
    iterator.index = min(max(get_position(iterator, origin) + delta, 0), iterator.length)
    return iterator.index


cdef int8_t has_next_unit(TextIterator* iterator) noexcept nogil:
    return iterator.index < iterator.length


cdef int8_t has_previous_unit(TextIterator* iterator) noexcept nogil:
    return iterator.index > 0


cdef int32_t current_unit(TextIterator* iterator) noexcept nogil:
    return text_at(iterator.text, iterator.index) if iterator.index < iterator.length else END_OF_TEXT


cdef int account_for_reads(TextIterator* iterator) except -1 nogil:
    poll(iterator.limits, UNITS_PER_POLL)
    if iterator.charged < <size_t>iterator.index * BYTES_PER_UNIT:
        charge_memory(iterator.limits, UNITS_PER_POLL * BYTES_PER_UNIT)
        iterator.charged += UNITS_PER_POLL * BYTES_PER_UNIT
    return 0


cdef void note_read(TextIterator* iterator) noexcept nogil:
    cdef Hindrance hindrance = HINDERED_BY_LIMITS
    try:
        account_for_reads(iterator)
        hindrance = HINDERED_BY_NOTHING
    finally:
        iterator.hindrance[0] = hindrance
        return


cdef int32_t next_unit(TextIterator* iterator) noexcept nogil:
    """Once it is hindered, the text ends, and so does ICU's work."""
    if iterator.hindrance[0] != HINDERED_BY_NOTHING or iterator.index == iterator.length:
        return END_OF_TEXT
    cdef uint16_t unit = text_at(iterator.text, iterator.index)
    iterator.reads += 1
    if unlikely(iterator.reads % UNITS_PER_POLL == 0):
        note_read(iterator)
    if unit < 0x300 or iterator.is_normalized:
        iterator.marks = 0
    elif not is_trail_surrogate(unit):
        iterator.marks = iterator.marks + 1 if is_at_mark(iterator) else 0
        if iterator.marks > LONGEST_MARK_RUN and iterator.hindrance[0] == HINDERED_BY_NOTHING:
            iterator.hindrance[0] = HINDERED_BY_MARKS
    iterator.index += 1
    return unit


cdef bint is_at_mark(TextIterator* iterator) noexcept nogil:
    cdef uint32_t code_point = text_code_point_at(iterator.text, iterator.index)
    return u_getIntPropertyValue(code_point, UCHAR_LEAD_CANONICAL_COMBINING_CLASS) != 0


cdef int32_t previous_unit(TextIterator* iterator) noexcept nogil:
    if iterator.index == 0:
        return END_OF_TEXT
    iterator.index -= 1
    return text_at(iterator.text, iterator.index)


cdef void start_iterator(TextIterator* iterator, Limits* limits, Text text, Hindrance* hindrance) noexcept nogil:
    memset(iterator, 0, sizeof(TextIterator))
    iterator.length = iterator.limit = text.length
    iterator.get_index, iterator.move = get_position, move_position
    iterator.has_next, iterator.has_previous = has_next_unit, has_previous_unit
    iterator.current, iterator.next, iterator.previous = current_unit, next_unit, previous_unit
    iterator.text, iterator.limits, iterator.hindrance = text, limits, hindrance


cdef int compare_by_iterators(
    Limits* limits, void* collator, Text left, Text right, bint are_normalized, int* order
) except -1 nogil:
    """Returns what hindered it, unless that was the limits."""
    cdef TextIterator first, second
    cdef Hindrance hindrance = HINDERED_BY_NOTHING
    cdef int status = U_ZERO_ERROR
    start_iterator(&first, limits, left, &hindrance)
    start_iterator(&second, limits, right, &hindrance)
    first.is_normalized = second.is_normalized = are_normalized
    order[0] = ucol_strcollIter(collator, &first, &second, &status)
    refund_memory(limits, first.charged + second.charged)
    if hindrance == HINDERED_BY_LIMITS:
        return -1
    if status > U_ZERO_ERROR:
        return limits.exceed(limits, EXCESS_MEMORY)
    limits.countdown -= first.reads % UNITS_PER_POLL
    return hindrance


cdef int compare_long_texts(Limits* limits, void* collator, Text left, Text right, int* order) except -1 nogil:
    cdef Buffer left_buffer, right_buffer
    order[0] = 0
    if text_equals(left, right) or not compare_by_iterators(limits, collator, left, right, False, order):
        return 0
    buffer_init(&left_buffer, limits)
    buffer_init(&right_buffer, limits)
    try:
        normalize_text(left, 0, &left_buffer, &left)
        normalize_text(right, 0, &right_buffer, &right)
        return compare_by_iterators(limits, collator, left, right, True, order)
    finally:
        buffer_free(&left_buffer)
        buffer_free(&right_buffer)


cdef inline const uint16_t* units_of(Text text, uint16_t* room) noexcept nogil:
    if text.wide:
        return <const uint16_t*>text.data
    text_copy(room, True, text)
    return room


cdef int compare_short_texts(void* collator, Text left, Text right) noexcept nogil:
    cdef uint16_t[SHORT_TEXT] left_units, right_units
    return ucol_strcoll(collator, units_of(left, left_units), left.length, units_of(right, right_units), right.length)


cdef int collate_texts(
    Limits* limits, void* collator, const AsciiWeights* weights, Text left, Text right, int* order
) except -1 nogil:
    if left.wide:
        order[0] = compare_with_text(weights, <const uint16_t*>left.data, left.length, right)
    else:
        order[0] = compare_with_text(weights, <const uint8_t*>left.data, left.length, right)
    if order[0] != UNDECIDED:
        return 0
    if left.length > SHORT_TEXT or right.length > SHORT_TEXT:
        return compare_long_texts(limits, collator, left, right, order)
    order[0] = compare_short_texts(collator, left, right)
    return 0
