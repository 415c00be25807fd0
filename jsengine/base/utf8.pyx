# jsengine: cflags -O3
"""Each conversion measures first, in loops that the C compiler turns into vector code, so that the result is allocated
once and exactly. Long texts then go through text_vectors, and what is left of ASCII is copied a word at a time.
"""

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from jsengine.base.limits cimport Limits, poll
from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport (
    Text, combine_surrogates, is_lead_surrogate, is_trail_surrogate, lead_surrogate_of, trail_surrogate_of,
)
from jsengine.base.text_search cimport poll_text
from jsengine.base.text_vectors cimport (
    Conversion, count_ascii_bytes, count_utf8_extra_bytes, count_utf8_units, read_utf8_blocks, write_utf8_blocks,
)
from jsengine.base.vector_support cimport suits_vectors

cdef enum:
    # Bytes or units between two polls. Their counts fit sixteen bits, which makes the vectors denser.
    RUN = 1 << 14
    WORD = 8
    LONGEST_CHARACTER = 4
    # How much is done without vectors, once they have met something that they cannot do.
    DETOUR = 64

ctypedef fused Unit:
    uint8_t
    uint16_t


cdef inline uint64_t word_at(const void* place) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, place, WORD)
    return word


cdef inline bint starts_with_ascii_word(const Unit* at) noexcept nogil:
    """Whether the next eight units are all ASCII."""
    if Unit is uint8_t:
        return word_at(at) & 0x8080808080808080ULL == 0
    else:
        return (word_at(at) | word_at(at + WORD // 2)) & 0xFF80FF80FF80FF80ULL == 0


cdef inline bint is_continuation(uint8_t byte) noexcept nogil:
    return byte & 0xC0 == 0x80


cdef size_t ascii_prefix_length(const uint8_t* data, size_t length) noexcept nogil:
    cdef size_t index = count_ascii_bytes(data, length) if suits_vectors(length // 4) else 0, offset
    cdef uint64_t seen
    while index + 8 * WORD <= length:
        seen = 0
        for offset in range(8):
            seen |= word_at(data + index + offset * WORD)
        if seen & 0x8080808080808080ULL:
            break
        index += 8 * WORD
    while index + WORD <= length and starts_with_ascii_word(data + index):
        index += WORD
    while index < length and data[index] < 0x80:
        index += 1
    return index


# Encoding

cdef inline size_t extra_bytes_of_latin1(const uint8_t* data, size_t length) noexcept nogil:
    cdef uint16_t extra = 0
    cdef size_t index
    for index in range(ascii_prefix_length(data, length), length):
        extra += data[index] >> 7
    return extra


cdef inline size_t extra_bytes_of_utf16(const uint16_t* data, size_t length, size_t readable) noexcept nogil:
    """A surrogate counts as three bytes, and a pair of them as two fewer than that makes."""
    cdef uint16_t extra = 0, pairs = 0
    cdef size_t index, counted = 0
    cdef size_t start = count_utf8_extra_bytes(data, length, &counted) if suits_vectors(length) else 0
    for index in range(start, length):
        extra += <uint16_t>(data[index] >= 0x80) + <uint16_t>(data[index] >= 0x800)
    for index in range(start, min(length, readable - 1)):
        pairs += <uint16_t>(data[index] & 0xFC00 == 0xD800) & <uint16_t>(data[index + 1] & 0xFC00 == 0xDC00)
    return counted + extra - 2 * <size_t>pairs


cdef int64_t utf8_length(Limits* limits, Text text) except -1 nogil:
    cdef size_t total = text.length, start = 0, count
    while start < text.length:
        count = min(text.length - start, <size_t>RUN)
        if text.wide:
            total += extra_bytes_of_utf16(<const uint16_t*>text.data + start, count, text.length - start)
        else:
            total += extra_bytes_of_latin1(<const uint8_t*>text.data + start, count)
        start += count
        poll_text(limits, count)
    return total


cdef inline uint32_t take_scalar(const Unit** cursor, const Unit* end) noexcept nogil:
    cdef uint32_t point = cursor[0][0]
    cursor[0] += 1
    if Unit is uint16_t:
        if unlikely(point & 0xF800 == 0xD800):
            if not is_lead_surrogate(point) or cursor[0] == end or not is_trail_surrogate(cursor[0][0]):
                return REPLACEMENT_CHARACTER
            point = combine_surrogates(point, cursor[0][0])
            cursor[0] += 1
    return point


cdef int64_t write_units(
    Limits* limits, const Unit* first, size_t length, uint8_t* start, size_t room, size_t* read
) except -1 nogil:
    cdef const Unit* at = first
    cdef const Unit* end = first + length
    cdef const Unit* stop
    cdef uint8_t* out = start
    cdef uint8_t[LONGEST_CHARACTER] character
    cdef Unit[WORD] word
    cdef size_t count, index
    cdef Conversion bulk
    while at < end and room - (out - start) >= LONGEST_CHARACTER:
        # So many units fit whatever they are: each takes three bytes at most, and a last lead surrogate one more.
        count = min(<size_t>(end - at), (room - (out - start) - 1) // 3, <size_t>RUN)
        stop = at + count
        if suits_vectors(count):
            bulk = Conversion(<const uint8_t*>at, <const uint8_t*>stop, out, start + room)
            write_utf8_blocks(&bulk, Unit is uint16_t)
            count = min(count, <size_t>(<const Unit*>bulk.at - at + DETOUR))
            stop, at, out = at + count, <const Unit*>bulk.at, bulk.out
        while at < stop:
            if at[0] < 0x80 and stop - at >= WORD and starts_with_ascii_word(at):
                memcpy(word, at, sizeof(word))
                for index in range(<size_t>WORD):
                    out[index] = <uint8_t>word[index]
                at += WORD
                out += WORD
            else:
                out = put_utf8(out, take_scalar(&at, end))
        poll_text(limits, count)
    while at < end:
        stop = at
        count = put_utf8(character, take_scalar(&stop, end)) - <uint8_t*>character
        if count > room - (out - start):
            break
        memcpy(out, character, count)
        out += count
        at = stop
    read[0] = at - first
    return out - start


cdef int64_t write_utf8(Limits* limits, Text text, uint8_t* out, size_t room, size_t* read) except -1 nogil:
    if text.wide:
        return write_units(limits, <const uint16_t*>text.data, text.length, out, room, read)
    cdef const uint8_t* data = <const uint8_t*>text.data
    cdef size_t most = min(<size_t>text.length, room), copied = 0, count = RUN
    while count == RUN:
        count = ascii_prefix_length(data + copied, min(most - copied, <size_t>RUN))
        memcpy(out + copied, data + copied, count)
        copied += count
        poll_text(limits, count)
    read[0] = 0
    if copied < most:
        count = write_units(limits, data + copied, text.length - copied, out + copied, room - copied, read)
    else:
        count = 0
    read[0] += copied
    return copied + count


# Decoding

cdef uint32_t take_utf8(const uint8_t** cursor, const uint8_t* end) noexcept nogil:
    # https://encoding.spec.whatwg.org/#utf-8-decoder
    cdef uint32_t lead = cursor[0][0], byte
    cursor[0] += 1
    if lead < 0x80:
        return lead
    if not 0xC2 <= lead <= 0xF4:
        return MALFORMED_UTF8
    cdef int needed = 1 + (lead >= 0xE0) + (lead >= 0xF0)
    cdef uint32_t point = lead & (0x3F >> needed)
    cdef uint32_t lowest = 0xA0 if lead == 0xE0 else 0x90 if lead == 0xF0 else 0x80
    cdef uint32_t highest = 0x9F if lead == 0xED else 0x8F if lead == 0xF4 else 0xBF
    while needed:
        if cursor[0] == end:
            return UNFINISHED_UTF8
        byte = cursor[0][0]
        if not lowest <= byte <= highest:
            return MALFORMED_UTF8
        point = point << 6 | byte & 0x3F
        lowest, highest = 0x80, 0xBF
        cursor[0] += 1
        needed -= 1
    return point


cdef int measure_utf8(Limits* limits, const uint8_t* data, size_t length, Utf8Measure* measure) except -1 nogil:
    cdef size_t start = 0, count, index, done
    cdef uint16_t units
    cdef uint8_t greatest = 0, byte
    measure.units = 0
    while start < length:
        count = min(length - start, <size_t>RUN)
        units = done = ascii_prefix_length(data + start, count)
        if suits_vectors(count - done):
            done += count_utf8_units(data + start + done, count - done, &measure.units, &greatest)
        for index in range(start + done, start + count):
            byte = data[index]
            units += <uint8_t>(<uint8_t>(not is_continuation(byte)) + <uint8_t>(byte >= 0xF0))
            greatest = byte if byte > greatest else greatest
        measure.units += units
        start += count
        poll_text(limits, count)
    measure.greatest_byte = greatest
    return 0


cdef bint read_units(Limits* limits, const uint8_t* at, const uint8_t* end, Unit* out, Unit* out_end) except -1 nogil:
    cdef const uint8_t* stop
    cdef const uint8_t* cursor
    cdef uint8_t[WORD] word
    cdef uint32_t point
    cdef size_t index
    cdef Conversion bulk
    while at < end:
        cursor, stop = at, at + min(<size_t>(end - at), <size_t>RUN)
        if suits_vectors(min(stop - at, out_end - out)):
            bulk = Conversion(at, stop, <uint8_t*>out, <uint8_t*>out_end)
            read_utf8_blocks(&bulk, Unit is uint16_t)
            at, out = bulk.at, <Unit*>bulk.out
            stop = at + min(stop - at, <ptrdiff_t>DETOUR)
        poll_text(limits, stop - cursor)
        while at < stop:
            if unlikely(out == out_end):
                return False
            point = at[0]
            if point < 0x80:
                if end - at >= WORD and out_end - out >= WORD and starts_with_ascii_word(at):
                    memcpy(word, at, WORD)
                    for index in range(<size_t>WORD):
                        out[index] = word[index]
                    at += WORD
                    out += WORD
                    continue
                at += 1
            elif 0xC2 <= point < 0xE0 and end - at >= 2 and is_continuation(at[1]):
                point = (point & 0x1F) << 6 | at[1] & 0x3F
                at += 2
            elif 0xE0 < point < 0xED and end - at >= 3 and is_continuation(at[1]) and is_continuation(at[2]):
                point = (point & 0xF) << 12 | (at[1] & 0x3F) << 6 | at[2] & 0x3F
                at += 3
            else:
                cursor = at
                point = take_utf8(&cursor, end)
                at = cursor
                if point >= MALFORMED_UTF8 or (point > 0xFFFF and out_end - out < 2):
                    return False
                if point > 0xFFFF:
                    out[0] = <Unit>lead_surrogate_of(point)
                    out += 1
                    point = trail_surrogate_of(point)
            out[0] = <Unit>point
            out += 1
    return out == out_end


cdef bint read_utf8(Limits* limits, const uint8_t* data, size_t length, Text out) except -1 nogil:
    if out.wide:
        return read_units(limits, data, data + length, <uint16_t*>out.data, <uint16_t*>out.data + out.length)
    return read_units(limits, data, data + length, <uint8_t*>out.data, <uint8_t*>out.data + out.length)


cdef bint is_utf8(Limits* limits, const uint8_t* data, size_t length) except -1 nogil:
    cdef const uint8_t* end = data + length
    cdef size_t ascii
    while data < end:
        if data[0] < 0x80:
            ascii = ascii_prefix_length(data, min(<size_t>(end - data), <size_t>RUN))
            data += ascii
            poll_text(limits, ascii)
        elif take_utf8(&data, end) >= MALFORMED_UTF8:
            return False
        poll(limits, 1)
    return True


cdef size_t unfinished_utf8_length(const uint8_t* data, size_t length) noexcept nogil:
    cdef const uint8_t* cursor
    cdef size_t count
    for count in range(1, min(length + 1, <size_t>LONGEST_CHARACTER)):
        cursor = data + length - count
        if not is_continuation(cursor[0]):
            return count if take_utf8(&cursor, data + length) == UNFINISHED_UTF8 else 0
    return 0
