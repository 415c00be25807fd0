# jsengine: cflags -O3
"""A decoder writes as it goes, so what came before a fault in the text is kept, as setFromBase64 requires."""

from libc.stdint cimport uint32_t, uint8_t
from libc.string cimport memcpy, memset

from jsengine.base.number_text cimport digit_character, digit_value
from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport Text, text_at
from jsengine.base.text_search cimport poll_text
from jsengine.base.text_vectors cimport Conversion, read_base64_blocks, read_hexadecimal_blocks, write_base64_blocks
from jsengine.base.vector_support cimport suits_vectors
from jsengine.heap.core_cells_gen cimport String
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.objects.string cimport allocate_string
from jsengine.runtime.errors cimport throw_syntax_error

cdef enum:
    NOT_BASE64 = 64
    EITHER_ALPHABET = 2
    CHUNK_LENGTH = 4
    CHUNK_BYTES = 3
    CHUNKS_PER_POLL = 1 << 16

cdef const char** ALPHABETS = [
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_",
]
cdef uint8_t[3][256] SEXTETS
# The letters of each alphabet, as read_base64_blocks takes them.
cdef uint8_t[3][16] LETTER_BITS


cdef inline void add_letter(int alphabet, int letter, int sextet) noexcept nogil:
    SEXTETS[alphabet][letter] = sextet
    LETTER_BITS[alphabet][letter & 0xF] |= 1 << (letter >> 4)


cdef void invert_alphabets() noexcept nogil:
    cdef int alphabet, sextet, letter
    memset(SEXTETS, NOT_BASE64, sizeof(SEXTETS))
    for alphabet in range(2):
        for sextet in range(<int>NOT_BASE64):
            letter = ALPHABETS[alphabet][sextet]
            add_letter(alphabet, letter, sextet)
            add_letter(EITHER_ALPHABET, letter, sextet)


invert_alphabets()


# Decoding

cdef int throw_malformed(Decoder* decoder, const char* reason) except -1 nogil:
    throw_syntax_error(decoder.vm, reason)
    return -1


cdef inline size_t skip_ascii_space(Text text, size_t index) noexcept nogil:
    while index < text.length and text_at(text, index) in (c' ', c'\t', c'\n', c'\f', c'\r'):
        index += 1
    return index


cdef inline void write_chunk(Decoder* decoder, uint32_t bits, int count) noexcept nogil:
    """Writes `count` sextets as one byte fewer, dropping the bits that are left over."""
    cdef int index
    bits <<= 6 * (CHUNK_LENGTH - count)
    for index in range(count - 1):
        decoder.out[decoder.written + index] = <uint8_t>(bits >> 8 * (CHUNK_BYTES - 1 - index))
    decoder.written += count - 1


cdef int decode_whole_chunks(Decoder* decoder) except -1 nogil:
    """The common case: four letters of the alphabet at a time."""
    cdef const uint8_t* sextets = SEXTETS[decoder.alphabet]
    cdef const uint8_t* at = <const uint8_t*>decoder.text.data + decoder.read
    cdef uint8_t* out = decoder.out + decoder.written
    cdef size_t readable = 0 if decoder.text.wide else (decoder.text.length - decoder.read) // CHUNK_LENGTH
    cdef size_t most = min(readable, (decoder.room - decoder.written) // CHUNK_BYTES, <size_t>CHUNKS_PER_POLL), done = 0
    cdef uint32_t a, b, c, d
    cdef Conversion bulk = Conversion(at, at + most * CHUNK_LENGTH, out, out + most * CHUNK_BYTES)
    if suits_vectors(most * CHUNK_LENGTH):
        read_base64_blocks(&bulk, LETTER_BITS[decoder.alphabet])
        done, at, out = (bulk.at - at) // CHUNK_LENGTH, bulk.at, bulk.out
    while done < most:
        a, b, c, d = sextets[at[0]], sextets[at[1]], sextets[at[2]], sextets[at[3]]
        if (a | b | c | d) & NOT_BASE64:
            break
        out[0], out[1], out[2] = <uint8_t>(a << 2 | b >> 4), <uint8_t>(b << 4 | c >> 2), <uint8_t>(c << 6 | d)
        at += CHUNK_LENGTH
        out += CHUNK_BYTES
        done += 1
    decoder.read += done * CHUNK_LENGTH
    decoder.written += done * CHUNK_BYTES
    return poll_isolate(decoder.vm, 1 + done)


cdef int finish_unpadded(Decoder* decoder, uint32_t bits, int count) except -1 nogil:
    if count and decoder.last_chunk == LAST_CHUNK_STOP:
        return 0
    if count == 1 or (count and decoder.last_chunk == LAST_CHUNK_STRICT):
        throw_malformed(decoder, "The base64 input terminates with an incomplete chunk")
    if count:
        write_chunk(decoder, bits, count)
    decoder.read = decoder.text.length
    return 0


cdef int finish_padded(Decoder* decoder, uint32_t bits, int count, size_t index) except -1 nogil:
    """`index` is after the first `=`."""
    cdef Text text = decoder.text
    cdef int missing = CHUNK_LENGTH - count - 1
    index = skip_ascii_space(text, index)
    if missing == 1 and index == text.length and decoder.last_chunk == LAST_CHUNK_STOP:
        return 0
    if missing == 1 and index < text.length and text_at(text, index) == c'=':
        index = skip_ascii_space(text, index + 1)
        missing = 0
    if missing or index < text.length:
        throw_malformed(decoder, "The base64 input has wrong padding")
    if decoder.last_chunk == LAST_CHUNK_STRICT and bits & ((1 << 2 * (CHUNK_LENGTH - count)) - 1):
        throw_malformed(decoder, "The base64 input terminates with non-zero padding bits")
    write_chunk(decoder, bits, count)
    decoder.read = text.length
    return 0


cdef bint decode_chunk(Decoder* decoder) except -1 nogil:
    """False if it was the last."""
    cdef Text text = decoder.text
    cdef size_t index = decoder.read
    cdef uint32_t bits = 0, unit
    cdef int count
    for count in range(<int>CHUNK_LENGTH):
        index = skip_ascii_space(text, index)
        if index == text.length:
            return finish_unpadded(decoder, bits, count)
        unit = text_at(text, index)
        index += 1
        if unit == c'=':
            return finish_padded(decoder, bits, count, index)
        if unit > 0xFF or SEXTETS[decoder.alphabet][unit] == NOT_BASE64:
            throw_malformed(decoder, "Found a character that cannot be part of a valid base64 string")
        if <size_t>count > decoder.room - decoder.written:
            return False
        bits = bits << 6 | SEXTETS[decoder.alphabet][unit]
    write_chunk(decoder, bits, CHUNK_LENGTH)
    decoder.read = index
    return True


cdef int decode_base64(Decoder* decoder) except -1 nogil:
    # https://tc39.es/ecma262/#sec-frombase64
    while True:
        decode_whole_chunks(decoder)
        if decoder.written == decoder.room or not decode_chunk(decoder):
            return 0


cdef int decode_base64_leniently(Decoder* decoder) except -1 nogil:
    cdef uint32_t bits = 0, sextet
    cdef uint8_t unit
    cdef int bit_count = 0
    decoder.alphabet = EITHER_ALPHABET
    while True:
        if bit_count == 0:
            decode_whole_chunks(decoder)
        if decoder.read == decoder.text.length or decoder.written == decoder.room:
            return 0
        unit = <uint8_t>text_at(decoder.text, decoder.read)
        if unit == c'=':
            return 0
        decoder.read += 1
        poll_isolate(decoder.vm, 1)
        sextet = SEXTETS[<int>EITHER_ALPHABET][unit]
        if sextet != NOT_BASE64:
            bits = bits << 6 | sextet
            bit_count += 6
            if bit_count >= 8:
                bit_count -= 8
                decoder.out[decoder.written] = <uint8_t>(bits >> bit_count)
                decoder.written += 1


cdef bint decode_hexadecimal_pairs(Decoder* decoder) except -1 nogil:
    cdef Text text = decoder.text
    cdef uint8_t* out = decoder.out
    cdef size_t most = min(<size_t>text.length // 2, decoder.room), index = 0
    cdef uint32_t high, low
    cdef const uint8_t* digits = <const uint8_t*>text.data
    cdef Conversion bulk = Conversion(digits, digits + 2 * most, out, out)
    while not text.wide and bulk.out == bulk.out_end and suits_vectors(2 * (most - index)):
        bulk.out_end = out + min(most, index + CHUNKS_PER_POLL)
        read_hexadecimal_blocks(&bulk)
        poll_text(&decoder.vm.heap.limits, bulk.out - out - index)
        index = bulk.out - out
    while index < most:
        high, low = digit_value(text_at(text, 2 * index)), digit_value(text_at(text, 2 * index + 1))
        if (high | low) >= 16:
            break
        out[index] = high << 4 | low
        poll_each_run(decoder.vm, index)
        index += 1
    decoder.read, decoder.written = 2 * index, index
    return index == most


# Encoding

cdef inline int poll_each_run(Isolate* vm, size_t index) except -1 nogil:
    return poll_isolate(vm, CHUNKS_PER_POLL) if unlikely(index % CHUNKS_PER_POLL == CHUNKS_PER_POLL - 1) else 0


cdef inline void encode_chunk(char* out, const uint8_t* three, const char* alphabet) noexcept nogil:
    cdef uint32_t bits = three[0] << 16 | three[1] << 8 | three[2]
    out[0], out[1] = alphabet[bits >> 18], alphabet[bits >> 12 & 63]
    out[2], out[3] = alphabet[bits >> 6 & 63], alphabet[bits & 63]


cdef inline void encode_chunks(Conversion* run, const char* alphabet) noexcept nogil:
    if suits_vectors(run.end - run.at):
        write_base64_blocks(run, alphabet)
    cdef size_t count = (run.end - run.at) // CHUNK_BYTES, index
    cdef const uint8_t* at = run.at
    cdef char* out = <char*>run.out
    for index in range(count):
        encode_chunk(out + index * CHUNK_LENGTH, at + index * CHUNK_BYTES, alphabet)
    run.at, run.out = run.end, run.out + count * CHUNK_LENGTH


cdef String* base64_string(
    Isolate* vm, const uint8_t* data, size_t length, int alphabet, bint omits_padding
) except NULL nogil:
    cdef uint8_t[CHUNK_BYTES] last_bytes
    cdef char[CHUNK_LENGTH] last_chunk
    cdef const char* letters = ALPHABETS[alphabet]
    cdef size_t whole = length // CHUNK_BYTES, rest = length % CHUNK_BYTES
    cdef size_t last_length = 0 if not rest else rest + 1 if omits_padding else <size_t>CHUNK_LENGTH
    cdef String* result = allocate_string(vm, whole * CHUNK_LENGTH + last_length, False)
    cdef char* out = <char*>result.data
    cdef Conversion run = Conversion(data, data, <uint8_t*>out, NULL)
    while run.at < data + whole * CHUNK_BYTES:
        run.end = run.at + min(data + whole * CHUNK_BYTES - run.at, <ptrdiff_t>(CHUNKS_PER_POLL * CHUNK_BYTES))
        poll_text(&vm.heap.limits, run.end - run.at)
        encode_chunks(&run, letters)
    memset(last_bytes, 0, CHUNK_BYTES)
    memcpy(last_bytes, data + whole * CHUNK_BYTES, rest)
    encode_chunk(last_chunk, last_bytes, letters)
    memset(last_chunk + rest + 1, c'=', CHUNK_BYTES - rest)
    memcpy(out + whole * CHUNK_LENGTH, last_chunk, last_length)
    return result


cdef String* hexadecimal_string(Isolate* vm, const uint8_t* data, size_t length) except NULL nogil:
    cdef String* result = allocate_string(vm, 2 * length, False)
    cdef char* out = <char*>result.data
    cdef size_t start = 0, index
    cdef uint8_t byte
    while start < length:
        for index in range(start, min(length, start + CHUNKS_PER_POLL)):
            byte = data[index]
            out[2 * index], out[2 * index + 1] = digit_character(byte >> 4), digit_character(byte & 0xF)
        poll_text(&vm.heap.limits, min(length - start, <size_t>CHUNKS_PER_POLL))
        start += CHUNKS_PER_POLL
    return result
