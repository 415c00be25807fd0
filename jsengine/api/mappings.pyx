# jsengine: python
"""The `mappings` of a source map. https://tc39.es/ecma426/#sec-mappings"""

from libc.stdint cimport INT32_MAX, UINT32_MAX, int32_t, int64_t, int8_t, uint64_t, uint8_t
from libc.string cimport memset, strlen

from array import array

cdef enum:
    CONTINUES = 32
    FIELDS = 5

cdef const char* DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
cdef int8_t[256] DIGIT_VALUES

memset(DIGIT_VALUES, -1, sizeof(DIGIT_VALUES))
for _ in range(strlen(DIGITS)):
    DIGIT_VALUES[<uint8_t>DIGITS[<int>_]] = _


cdef const uint8_t* read_number(const uint8_t* text, int64_t* number) except NULL:
    cdef uint64_t bits = 0
    cdef int digit = CONTINUES, shift = 0
    while digit & CONTINUES:
        digit = DIGIT_VALUES[text[0]]
        if digit < 0:
            raise ValueError("a number in `mappings` is malformed")
        bits |= <uint64_t>(digit & ~CONTINUES) << shift
        if bits > UINT32_MAX:
            raise ValueError("a number in `mappings` has more than 32 bits")
        text, shift = text + 1, min(shift + 5, 35)
    number[0] = -<int64_t>(bits >> 1) if bits & 1 else <int64_t>(bits >> 1)
    return text


def decode_mappings(str mappings not None, int64_t source_count, int64_t name_count):
    """Two arrays. The first has `line << 32 | column` for each mapping, and the second its source, line, column and
    name, each -1 if it has none. They are in the order given."""
    cdef bytes data = mappings.encode("ascii", "replace")
    cdef const uint8_t* text = data
    cdef const uint8_t* end = text + len(data)
    cdef size_t most = data.count(b",") + data.count(b";") + 1, count = 0, fields, index
    cdef int64_t[FIELDS] state = [0, 0, 0, 0, 0]
    cdef int64_t change, line = 0
    cdef bytearray place_bytes = bytearray(most * sizeof(int64_t))
    cdef bytearray origin_bytes = bytearray(most * (FIELDS - 1) * sizeof(int32_t))
    cdef int64_t* places = <int64_t*><char*>place_bytes
    cdef int32_t* origins = <int32_t*><char*>origin_bytes
    while text < end:
        if text[0] == c';':
            text, line, state[0] = text + 1, line + 1, 0
            continue
        fields = 0
        while text < end and text[0] != c',' and text[0] != c';' and fields < FIELDS:
            text = read_number(text, &change)
            state[fields] += change
            if not 0 <= state[fields] <= INT32_MAX:
                raise ValueError("a field of `mappings` is out of range")
            fields += 1
        if fields not in (1, 4, 5) or (text < end and text[0] != c',' and text[0] != c';'):
            raise ValueError("a segment of `mappings` must have one, four or five fields")
        if (fields > 1 and state[1] >= source_count) or (fields == FIELDS and state[4] >= name_count):
            raise ValueError("`mappings` refers to a source or a name that is not there")
        places[count] = line << 32 | state[0]
        for index in range(1, FIELDS):
            origins[count * (FIELDS - 1) + index - 1] = state[index] if index < fields else -1
        count += 1
        text += text < end and text[0] == c','
    del place_bytes[count * sizeof(int64_t) :], origin_bytes[count * (FIELDS - 1) * sizeof(int32_t) :]
    return array("q", place_bytes), array("i", origin_bytes)
