# jsengine: cflags -O3 -mavx2 -mpopcnt
"""Any code here may use AVX2, so nothing runs at import.

A vector has two halves of 16 bytes, and `look_up` works within each. Characters of unequal lengths are made in lanes
of equal length, and a row of a table then tells `look_up` which bytes to keep.
"""

from libc.stdint cimport int32_t, int8_t, uint16_t, uint32_t, uint8_t


cdef extern from "vectors.h" nogil:
    # Cython takes them for numbers, and so lets C's operators through.
    ctypedef int8_t Bytes "js_bytes"
    ctypedef uint16_t Units "js_units"
    ctypedef int32_t Words "js_words"

    Bytes load "js_load"(const void* place) noexcept
    Bytes load_halves "js_load_halves"(const void* low, const void* high) noexcept
    Units units_of_bytes "js_units_of_bytes"(const void* place) noexcept
    Words words_of_units "js_words_of_units"(const void* place) noexcept
    Words words_of_bytes "js_words_of_bytes"(const void* place) noexcept
    void store "js_store_part"(void* place, Bytes vector, size_t start, size_t size) noexcept

    # A comparison gives lanes of ones where it holds. Only units are unsigned.
    Bytes bytes_below "js_less"(Bytes vector, int bound) noexcept
    Bytes bytes_above "js_greater"(Bytes vector, int bound) noexcept
    Bytes bytes_equal "js_equal"(Bytes vector, int value) noexcept
    Units units_equal "js_equal"(Units vector, int value) noexcept
    Words words_above "js_greater"(Words vector, int bound) noexcept
    Bytes select_bytes "js_select"(Bytes mask, Bytes if_set, Bytes if_clear) noexcept
    Units select_units "js_select"(Units mask, Units if_set, Units if_clear) noexcept
    Words select_words "js_select"(Words mask, Words if_set, Words if_clear) noexcept
    uint32_t byte_signs "js_byte_signs"(Bytes vector) noexcept
    uint32_t word_signs "js_word_signs"(Words vector) noexcept

    # A negative index gives zero.
    Bytes look_up "js_look_up"(Bytes table, Bytes indices) noexcept
    # In the low half. Each unit is below 256.
    Bytes low_bytes "js_low_bytes"(Units vector) noexcept
    # Of each pair of lanes, the first times the weight, plus the second.
    Units join_bytes "js_join_bytes"(Bytes vector, int weight) noexcept
    Words join_units "js_join_units"(Units vector, int weight) noexcept
    # Of each unit and the like unit of `factors`.
    Words high_products "js_high_products"(Words vector, int factors) noexcept
    Words low_products "js_low_products"(Words vector, int factors) noexcept

    int count_ones "__builtin_popcount"(uint32_t bits) noexcept

cdef enum:
    HALF = 16
    WHOLE = 32
    # As signed bytes, continuation bytes lie below the first, and the leads of three and of four bytes from the others.
    LEADS = -0x40
    LEADS_OF_THREE = -0x20
    LEADS_OF_FOUR = -0x10

# By which of four characters have two bytes or more and, in the high bits, three.
cdef uint8_t[256][HALF] UTF8_BYTES
# By which of eight bytes start a character.
cdef uint8_t[256][HALF] STARTING_UNITS


cdef void prepare_text_vectors() noexcept nogil:
    cdef int row, lane, count, byte
    for row in range(256):
        count = 0
        for lane in range(4):
            for byte in range(0 if row >> 4 + lane & 1 else 1 if row >> lane & 1 else 2, 3):
                UTF8_BYTES[row][count] = 4 * lane + byte
                count += 1
        count = 0
        for lane in range(8):
            if row >> lane & 1:
                STARTING_UNITS[row][count], STARTING_UNITS[row][count + 1] = 2 * lane, 2 * lane + 1
                count += 2


cdef inline Bytes table(const void* sixteen) noexcept nogil:
    return load_halves(sixteen, sixteen)


cdef inline Bytes high_nibbles(Bytes vector) noexcept nogil:
    return <Bytes>(<Units>vector >> 4) & 0xF


# UTF-8

cdef size_t count_ascii_bytes(const uint8_t* data, size_t length) noexcept nogil:
    cdef const uint8_t* at = data
    while data + length - at >= 4 * WHOLE:
        if byte_signs(load(at) | load(at + <int>WHOLE) | load(at + 2 * WHOLE) | load(at + 3 * WHOLE)):
            break
        at += 4 * WHOLE
    return at - data


cdef size_t count_utf8_extra_bytes(const uint16_t* data, size_t length, size_t* extra) noexcept nogil:
    cdef size_t done = (length - 1) // WHOLE * WHOLE, index
    cdef uint16_t saved = 0, highest = 0, pairs = 0
    for index in range(done):
        saved += <uint16_t>(data[index] >> 7 == 0) + <uint16_t>(data[index] >> 11 == 0)
        highest = data[index] if data[index] > highest else highest
    for index in range(done if highest >= 0xD800 else 0):
        pairs += <uint16_t>(data[index] & 0xFC00 == 0xD800) & <uint16_t>(data[index + 1] & 0xFC00 == 0xDC00)
    extra[0] += 2 * (done - pairs) - saved
    return done


cdef size_t count_utf8_units(const uint8_t* data, size_t length, size_t* units, uint8_t* greatest) noexcept nogil:
    cdef size_t done = length - length % WHOLE, index
    cdef uint16_t count = 0
    cdef uint8_t most = greatest[0], byte
    for index in range(done):
        byte = data[index]
        count += <uint8_t>(<uint8_t>(<int8_t>byte >= LEADS) + <uint8_t>(byte >= 0xF0))
        most = byte if byte > most else most
    units[0] += count
    greatest[0] = most
    return done


cdef inline uint8_t* write_eight(uint8_t* out, Words points) noexcept nogil:
    cdef Words has_two = words_above(points, 0x7F), has_three = words_above(points, 0x7FF)
    cdef Words spread = points >> 12 | points << 2 & 0x3F00 | points << 16 & 0x3F0000 | 0x8080E0 | ~has_three & 0x4000
    cdef uint32_t twos = word_signs(has_two), threes = word_signs(has_three)
    cdef uint32_t low = twos & 0xF | threes << 4 & 0xF0, high = twos >> 4 | threes & 0xF0
    spread = select_words(has_two, spread, points << 16)
    cdef Bytes packed = look_up(<Bytes>spread, load_halves(UTF8_BYTES[low], UTF8_BYTES[high]))
    store(out, packed, 0, HALF)
    out += 4 + count_ones(low)
    store(out, packed, HALF, HALF)
    return out + 4 + count_ones(high)


cdef void write_utf8_blocks(Conversion* conversion, bint is_wide) noexcept nogil:
    cdef const uint8_t* at = conversion.at
    cdef const uint8_t* end = conversion.end
    cdef uint8_t* out = conversion.out
    cdef Units units
    while is_wide and end - at >= 2 * WHOLE:
        units = <Units>load(at)
        if ~byte_signs(<Bytes>units_equal(units & 0xFF80, 0)) == 0:
            store(out, low_bytes(units), 0, HALF)
            out += HALF
        elif byte_signs(<Bytes>units_equal(units & 0xF800, 0xD800)):
            break
        else:
            out = write_eight(write_eight(out, words_of_units(at)), words_of_units(at + HALF))
        at += WHOLE
    while not is_wide and end - at >= WHOLE:
        if byte_signs(load(at)) & 0xFFFF:
            out = write_eight(write_eight(out, words_of_bytes(at)), words_of_bytes(at + HALF // 2))
        else:
            store(out, load(at), 0, HALF)
            out += HALF
        at += HALF
    conversion.at, conversion.out = at, out


cdef inline uint8_t* store_units(uint8_t* out, Units units, uint32_t kept, bint is_wide) noexcept nogil:
    cdef uint32_t low = kept & 0xFF, high = kept >> 8 & 0xFF
    cdef Bytes packed = look_up(<Bytes>units, load_halves(STARTING_UNITS[low], STARTING_UNITS[high]))
    if is_wide:
        store(out, packed, 0, HALF)
        store(out + 2 * count_ones(low), packed, HALF, HALF)
    else:
        packed = low_bytes(<Units>packed)
        store(out, packed, 0, HALF // 2)
        store(out + count_ones(low), packed, HALF // 2, HALF // 2)
    return out + (count_ones(kept) << is_wide)


cdef void read_utf8_blocks(Conversion* conversion, bint is_wide) noexcept nogil:
    """A block is sixteen bytes, each of which is decoded as if it started a character. The last may end in the next."""
    cdef const uint8_t* at = conversion.at
    cdef const uint8_t* end = conversion.end
    cdef uint8_t* out = conversion.out
    cdef uint8_t* out_end = conversion.out_end
    # The continuation bytes that the last block has used.
    cdef uint32_t used = 0, beyond_ascii, following, expected
    cdef Bytes block
    cdef Units first, of_two, of_three, points, is_short, is_wrong
    while end - at >= WHOLE and out_end - out >= WHOLE:
        block, first = load(at), units_of_bytes(at)
        beyond_ascii = byte_signs(block) & 0xFFFF
        if not beyond_ascii:
            if is_wide:
                store(out, <Bytes>first, 0, WHOLE)
            else:
                store(out, block, 0, HALF)
            at += HALF
            out += HALF << is_wide
            continue
        following = byte_signs(bytes_below(block, LEADS))
        expected = used | (beyond_ascii & ~following) << 1
        expected |= (beyond_ascii & byte_signs(bytes_above(block, LEADS_OF_THREE - 1))) << 2
        if (following ^ expected) & (expected | 0xFFFF):
            break
        if beyond_ascii & byte_signs(bytes_above(block, LEADS_OF_FOUR - 1)):
            break
        of_two = (first & 0x1F) << 6 | units_of_bytes(at + 1) & 0x3F
        of_three = of_two << 6 | units_of_bytes(at + 2) & 0x3F
        is_short = units_equal(first & 0x20, 0)
        points = select_units(units_equal(first & 0x80, 0), first, select_units(is_short, of_two, of_three))
        # Too long for their value, or surrogates.
        is_wrong = units_equal(of_three & 0xF800, 0) | units_equal(of_three & 0xF800, 0xD800)
        is_wrong = select_units(is_short, units_equal(of_two & 0xFF80, 0), is_wrong) & units_equal(first & 0xC0, 0xC0)
        if byte_signs(<Bytes>is_wrong):
            break
        out = store_units(out, points, ~following & 0xFFFF, is_wide)
        used = expected >> HALF
        at += HALF
    conversion.at, conversion.out = at + count_ones(used), out


# Base64 and hexadecimal

cdef void write_base64_blocks(Conversion* conversion, const char* alphabet) noexcept nogil:
    cdef const uint8_t* at = conversion.at
    cdef const uint8_t* end = conversion.end
    cdef uint8_t* out = conversion.out
    # What a sextet needs to become its letter: for capitals, for small letters, and for each sextet from 52 on.
    cdef int8_t[HALF] gaps
    cdef int index
    gaps[0], gaps[1], gaps[14], gaps[15] = c'A', c'a' - 26, 0, 0
    for index in range(52, 64):
        gaps[index - 50] = alphabet[index] - index
    cdef Bytes gap_table = table(gaps), sextets, kinds
    cdef Bytes triples = table(b"\x01\x00\x02\x01\x04\x03\x05\x04\x07\x06\x08\x07\x0a\x09\x0b\x0a")
    cdef Words bits
    while end - at >= WHOLE:
        bits = <Words>look_up(load_halves(at, at + 12), triples)
        # Multiplying shifts the two units of a word by different amounts.
        sextets = <Bytes>(high_products(bits & 0x0FC0FC00, 0x04000040) | low_products(bits & 0x003F03F0, 0x01000010))
        kinds = (bytes_above(sextets, 51) & (sextets - 51)) - bytes_above(sextets, 25)
        store(out, sextets + look_up(gap_table, kinds), 0, WHOLE)
        at += 24
        out += WHOLE
    conversion.at, conversion.out = at, out


cdef inline bint are_all_allowed(Bytes characters, Bytes allowed) noexcept nogil:
    cdef Bytes bits = look_up(table(b"\x01\x02\x04\x08\x10\x20\x40\x80\0\0\0\0\0\0\0\0"), high_nibbles(characters))
    return byte_signs(bytes_equal(look_up(allowed, characters) & bits, 0)) == 0


cdef void read_base64_blocks(Conversion* conversion, const uint8_t* allowed) noexcept nogil:
    cdef const uint8_t* at = conversion.at
    cdef uint8_t* out = conversion.out
    cdef const uint8_t* end = conversion.end
    cdef uint8_t* out_end = conversion.out_end
    # From a character to its sextet: for "_"; by the high four bits of digits and letters; by the low of "+-/".
    cdef const int8_t* gaps = [-32, 0, 0, 4, -65, -65, -71, -71, 0, 0, 0, 19, 0, 17, 0, 16]
    cdef Bytes gap_table = table(gaps), allowed_table = table(allowed), characters, kinds, packed
    cdef Bytes triples = table(b"\x02\x01\x00\x06\x05\x04\x0a\x09\x08\x0e\x0d\x0c\x80\x80\x80\x80")
    while end - at >= WHOLE and out_end - out >= 24:
        characters = load(at)
        if not are_all_allowed(characters, allowed_table):
            break
        kinds = select_bytes(bytes_below(characters, c'0'), characters, high_nibbles(characters))
        kinds &= ~bytes_equal(characters, c'_')
        characters += look_up(gap_table, kinds)
        packed = look_up(<Bytes>join_units(join_bytes(characters, 1 << 6), 1 << 12), triples)
        store(out, packed, 0, HALF)
        store(out + 12, packed, HALF, 12)
        at += WHOLE
        out += 24
    conversion.at, conversion.out = at, out


cdef void read_hexadecimal_blocks(Conversion* conversion) noexcept nogil:
    cdef Bytes digits = table(b"\x08\x58\x58\x58\x58\x58\x58\x08\x08\x08\0\0\0\0\0\0"), characters
    while conversion.end - conversion.at >= WHOLE and conversion.out_end - conversion.out >= HALF:
        characters = load(conversion.at)
        if not are_all_allowed(characters, digits):
            break
        characters = (characters & 0xF) + (bytes_above(characters, c'9') & 9)
        store(conversion.out, low_bytes(join_bytes(characters, 1 << 4)), 0, HALF)
        conversion.at += WHOLE
        conversion.out += HALF
