# jsengine: cflags -O3
"""Operations on runs of raw typed-array elements.

Apart from conversion they treat elements as unsigned words, so each is compiled for four widths, not twelve types.
Another thread may write to the memory at any time; that may spoil a result, but never a bound.
"""

from libc.math cimport INFINITY, isnan
from libc.stdint cimport UINT64_MAX, int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memchr, memcpy, memmove, memset

from jsengine.base.limits cimport metered_allocate, metered_free
from jsengine.base.platform cimport likely, unlikely
from jsengine.heap.core_cells_gen cimport Bytes, Value
from jsengine.heap.value cimport as_double, from_double, is_bigint, is_number
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.objects.vector cimport new_bytes
from jsengine.runtime.behaviours.typed_array cimport holds_bigints, load_element, store_element
from jsengine.runtime.data.typed_elements cimport (
    ELEMENT_BIGINT64, ELEMENT_FLOAT16, ELEMENT_FLOAT64, ELEMENT_INT16, ELEMENT_INT32, ELEMENT_INT8, ELEMENT_UINT32,
    ELEMENT_UINT8, ELEMENT_UINT8_CLAMPED, convert_elements, element_shift,
)
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.operators cimport strictly_equal

cdef enum:
    BYTES_PER_POLL_UNIT = 32
    # How many elements or bytes are handled between two polls.
    STRIDE = 1 << 18
    # How many elements a search looks at without a branch, which lets the compiler use vectors.
    SEARCH_BLOCK = 32
    # Sorting inserts within runs of this length and merges them, up to this many elements for each pass that a radix
    # sort would take.
    RUN_LENGTH = 8
    MERGED_PER_PASS = 40
    BUCKET_COUNT = 256

ctypedef fused Word:
    uint8_t
    uint16_t
    uint32_t
    uint64_t

# How the words of a type are read. Both are zero where they do not apply.
cdef struct Encoding:
    uint64_t sign
    uint64_t infinity

# An element is found if its bits under `mask` are from `least` to `least + range`.
cdef struct Needle:
    uint64_t mask
    uint64_t least
    uint64_t range


cdef inline int poll_bytes(Isolate* vm, size_t size) except -1 nogil:
    return poll_isolate(vm, size // BYTES_PER_POLL_UNIT)


cdef inline int poll_each_stride(Isolate* vm, size_t index) except -1 nogil:
    return poll_bytes(vm, STRIDE * sizeof(double)) if unlikely(index % STRIDE == STRIDE - 1) else 0


cdef inline uint64_t word_of(int element_type, Value value) noexcept nogil:
    cdef uint64_t word = 0
    store_element(element_type, &word, 0, value)
    return word


cdef Encoding encoding_of(int element_type) noexcept nogil:
    cdef uint64_t top = 1ULL << ((8 << element_shift(element_type)) - 1)
    if ELEMENT_FLOAT16 <= element_type <= ELEMENT_FLOAT64:
        return Encoding(top, word_of(element_type, from_double(INFINITY)))
    if element_type in (ELEMENT_INT8, ELEMENT_INT16, ELEMENT_INT32, ELEMENT_BIGINT64):
        return Encoding(top, 0)
    return Encoding(0, 0)


# Copying

cdef int move_bytes(Isolate* vm, void* target, const void* source, size_t size) except -1 nogil:
    cdef size_t done = 0, step, offset
    while done < size:
        step = min(size - done, <size_t>STRIDE * BYTES_PER_POLL_UNIT)
        offset = done if target < source else size - done - step
        memmove(<char*>target + offset, <const char*>source + offset, step)
        done += step
        poll_bytes(vm, step)
    return 0


cdef bint conversion_keeps_bits(int target_type, int source_type) noexcept nogil:
    if target_type == source_type or holds_bigints(target_type):
        return True
    if target_type == ELEMENT_UINT8_CLAMPED:
        return source_type == ELEMENT_UINT8
    return max(target_type, source_type) <= ELEMENT_UINT32 and element_shift(target_type) == element_shift(source_type)


cdef int copy_elements(
    Isolate* vm, int target_type, void* target, int source_type, const void* source, size_t count
) except -1 nogil:
    cdef int target_shift = element_shift(target_type), source_shift = element_shift(source_type)
    cdef size_t source_size = count << source_shift, done = 0, step
    cdef Bytes* copy
    if holds_bigints(target_type) != holds_bigints(source_type):
        throw_type_error(vm, "Cannot mix BigInt and other types, use explicit conversions")
    if conversion_keeps_bits(target_type, source_type):
        return move_bytes(vm, target, source, source_size)
    if <size_t>target < <size_t>source + source_size and <size_t>source < <size_t>target + (count << target_shift):
        copy = new_bytes(vm, source_size)
        move_bytes(vm, copy.data, source, source_size)
        source = copy.data
    while done < count:
        step = min(count - done, <size_t>STRIDE)
        convert_elements(
            target_type, <char*>target + (done << target_shift),
            source_type, <const char*>source + (done << source_shift), step,
        )
        done += step
        poll_bytes(vm, step * sizeof(double))
    return 0


cdef int fill_words(Isolate* vm, Word* words, size_t count, uint64_t word) except -1 nogil:
    cdef size_t step, index
    while count:
        step = min(count, <size_t>STRIDE)
        for index in range(step):
            words[index] = <Word>word
        words += step
        count -= step
        poll_bytes(vm, step * sizeof(Word))
    return 0


cdef int fill_elements(Isolate* vm, int element_type, void* data, size_t count, Value value) except -1 nogil:
    cdef uint64_t word = word_of(element_type, value)
    cdef int shift = element_shift(element_type)
    if shift == 0 or word == 0:
        return fill_words(vm, <uint8_t*>data, count << shift, word)
    if shift == 1:
        return fill_words(vm, <uint16_t*>data, count, word)
    if shift == 2:
        return fill_words(vm, <uint32_t*>data, count, word)
    return fill_words(vm, <uint64_t*>data, count, word)


cdef int reverse_words(Isolate* vm, Word* words, size_t count) except -1 nogil:
    cdef size_t step, index
    while count > 1:
        step = min(count // 2, <size_t>STRIDE)
        for index in range(step):
            words[index], words[count - 1 - index] = words[count - 1 - index], words[index]
        words += step
        count -= 2 * step
        poll_bytes(vm, step * sizeof(double))
    return 0


cdef int reverse_elements(Isolate* vm, int element_type, void* data, size_t count) except -1 nogil:
    cdef int shift = element_shift(element_type)
    if shift == 0:
        return reverse_words(vm, <uint8_t*>data, count)
    if shift == 1:
        return reverse_words(vm, <uint16_t*>data, count)
    if shift == 2:
        return reverse_words(vm, <uint32_t*>data, count)
    return reverse_words(vm, <uint64_t*>data, count)


# Searching

cdef bint make_needle(Isolate* vm, int element_type, Value value, SearchKind kind, Needle* needle) except -1 nogil:
    """False if no element can be that value."""
    if not (is_bigint(value) if holds_bigints(element_type) else is_number(value)):
        return False
    cdef Encoding encoding = encoding_of(element_type)
    cdef uint64_t word = word_of(element_type, value)
    if encoding.infinity and isnan(as_double(value)):
        needle[0] = Needle(encoding.sign - 1, encoding.infinity + 1, encoding.sign - encoding.infinity - 2)
        return kind == SEARCH_INCLUDES
    if encoding.infinity and as_double(value) == 0:
        needle[0] = Needle(encoding.sign - 1, 0, 0)
    else:
        needle[0] = Needle(UINT64_MAX, word, 0)
    return strictly_equal(vm, load_element(vm, element_type, &word, 0), value)


cdef inline bint is_match(Word word, Needle needle) noexcept nogil:
    return <Word>((word & <Word>needle.mask) - <Word>needle.least) <= <Word>needle.range


cdef inline bint block_has_match(const Word* words, Needle needle) noexcept nogil:
    cdef Word matches = 0
    cdef int index
    for index in range(<int>SEARCH_BLOCK):
        matches += is_match(words[index], needle)
    return matches != 0


cdef inline size_t search_stride(const Word* words, size_t count, Needle needle, bint backwards) noexcept nogil:
    cdef const Word* found
    cdef size_t index, start = 0
    if backwards:
        for index in range(count):
            if is_match(words[count - 1 - index], needle):
                return count - 1 - index
    elif Word is uint8_t:
        found = <const Word*>memchr(words, needle.least, count)
        if found:
            return found - words
    else:
        while start + SEARCH_BLOCK <= count and not block_has_match(words + start, needle):
            start += SEARCH_BLOCK
        for index in range(start, count):
            if is_match(words[index], needle):
                return index
    return count


cdef int64_t search_words(Isolate* vm, const Word* words, size_t count, Needle needle, bint backwards) except -1 nogil:
    cdef size_t done = 0, step, start, index
    while done < count:
        step = min(count - done, <size_t>STRIDE)
        start = count - done - step if backwards else done
        index = search_stride(words + start, step, needle, backwards)
        poll_bytes(vm, (step if backwards else index) * sizeof(double))
        if index < step:
            return start + index
        done += step
    return count


cdef int64_t search_elements(
    Isolate* vm, int element_type, const void* data, size_t count, Value value, SearchKind kind
) except -1 nogil:
    cdef Needle needle
    cdef int shift = element_shift(element_type)
    cdef bint backwards = kind == SEARCH_LAST_INDEX
    if not make_needle(vm, element_type, value, kind, &needle):
        return count
    if shift == 0:
        return search_words(vm, <const uint8_t*>data, count, needle, backwards)
    if shift == 1:
        return search_words(vm, <const uint16_t*>data, count, needle, backwards)
    if shift == 2:
        return search_words(vm, <const uint32_t*>data, count, needle, backwards)
    return search_words(vm, <const uint64_t*>data, count, needle, backwards)


# Sorting

cdef inline Word sort_key(Word word, Encoding encoding) noexcept nogil:
    """A word whose unsigned order is the element's. No NaN may have its sign set."""
    cdef Word negative = -(word >> (8 * sizeof(Word) - 1))
    return word ^ (<Word>encoding.sign | (negative & -<Word>(encoding.infinity != 0)))


cdef inline Word word_of_key(Word key, Encoding encoding) noexcept nogil:
    cdef Word negative = (key >> (8 * sizeof(Word) - 1)) - 1
    return key ^ (<Word>encoding.sign | (negative & -<Word>(encoding.infinity != 0)))


cdef inline void merge_runs(uint64_t* out, const uint64_t* left, size_t middle, size_t count) noexcept nogil:
    cdef size_t low = 0, high = middle
    cdef bint takes_high
    while low < middle and high < count:
        takes_high = left[high] < left[low]
        out[0] = min(left[high], left[low])
        out += 1
        high += takes_high
        low += 1 - takes_high
    memcpy(out, left + (low if low < middle else high), (middle - low + count - high) * sizeof(uint64_t))


cdef void sort_short(Word* words, size_t count, Encoding encoding) noexcept nogil:
    cdef uint64_t[2][MERGED_PER_PASS * 8] buffers
    cdef uint64_t* keys = buffers[0]
    cdef uint64_t* spare = buffers[1]
    cdef size_t width = RUN_LENGTH, index, place, rest
    cdef uint64_t key
    for index in range(count):
        key = sort_key(words[index], encoding)
        place = index
        while place % RUN_LENGTH and keys[place - 1] > key:
            keys[place] = keys[place - 1]
            place -= 1
        keys[place] = key
    while width < count:
        index = 0
        while index < count:
            rest = count - index
            merge_runs(spare + index, keys + index, min(width, rest), min(2 * width, rest))
            index += 2 * width
        keys, spare = spare, keys
        width *= 2
    for index in range(count):
        words[index] = word_of_key(<Word>keys[index], encoding)


cdef bint distribute(
    Isolate* vm, Word* target, const Word* source, size_t count, Encoding encoding, int shift
) except -1 nogil:
    """One pass of a radix sort. Writes nothing, and says so, if all keys have the same byte there."""
    cdef uint32_t[BUCKET_COUNT] places
    cdef uint32_t total = 0, size
    cdef size_t index
    cdef uint8_t bucket
    memset(places, 0, sizeof(places))
    for index in range(count):
        poll_each_stride(vm, index)
        places[<uint8_t>(sort_key(source[index], encoding) >> shift)] += 1
    for index in range(<size_t>BUCKET_COUNT):
        size = places[index]
        if size == count:
            return False
        places[index] = total
        total += size
    for index in range(count):
        poll_each_stride(vm, index)
        bucket = <uint8_t>(sort_key(source[index], encoding) >> shift)
        if likely(places[bucket] < count):
            target[places[bucket]] = source[index]
        places[bucket] += 1
    return True


cdef int sort_words(Isolate* vm, Word* words, size_t count, Encoding encoding) except -1 nogil:
    cdef size_t size = count * sizeof(Word), index
    if encoding.infinity:
        for index in range(count):
            poll_each_stride(vm, index)
            if words[index] > encoding.sign | encoding.infinity:
                words[index] ^= encoding.sign
    if count <= MERGED_PER_PASS * sizeof(Word):
        sort_short(words, count, encoding)
        return 0
    cdef Word* scratch = <Word*>metered_allocate(&vm.heap.limits, size)
    cdef Word* source = words
    cdef Word* target = scratch
    try:
        # Were a pass to skip a place, what it held before would reach the script.
        fill_words(vm, <uint8_t*>scratch, size, 0)
        for index in range(sizeof(Word)):
            if distribute(vm, target, source, count, encoding, 8 * index):
                source, target = target, source
    finally:
        if source != words:
            memcpy(words, source, size)
        metered_free(&vm.heap.limits, scratch, size)
    return 0


cdef int sort_elements(Isolate* vm, int element_type, void* data, size_t count) except -1 nogil:
    cdef Encoding encoding = encoding_of(element_type)
    cdef int shift = element_shift(element_type)
    if shift == 0:
        return sort_words(vm, <uint8_t*>data, count, encoding)
    if shift == 1:
        return sort_words(vm, <uint16_t*>data, count, encoding)
    if shift == 2:
        return sort_words(vm, <uint32_t*>data, count, encoding)
    return sort_words(vm, <uint64_t*>data, count, encoding)
