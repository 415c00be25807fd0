"""Uint8Array to and from base64 and hexadecimal: https://tc39.es/ecma262/#sec-additional-properties-of-uint8array

A decoder writes as it goes, so what came before a fault in the text is kept, as setFromBase64 requires.
"""

from libc.stdint cimport uint32_t, uint8_t
from libc.string cimport memcpy, memset

from jsengine.base.number_text cimport CHARACTERS_PER_POLL_UNIT, digit_character, digit_value
from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport Text, text_at
from jsengine.builtins.define cimport define_method, variant_of
from jsengine.builtins.options cimport get_choice, get_option
from jsengine.heap.core_cells_gen cimport ArrayBuffer, KIND_TYPED_ARRAY, Object, String, TypedArray, Value
from jsengine.heap.value cimport from_int64, has_kind, is_string
from jsengine.objects.intrinsics_gen cimport TYPE_ERROR_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate
from jsengine.objects.names_gen cimport NAME_alphabet, NAME_lastChunkHandling, NAME_omitPadding, NAME_read, NAME_written
from jsengine.objects.object cimport add_property, new_plain_object
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.objects.string cimport allocate_string, flatten, text_of
from jsengine.runtime.behaviours.typed_array cimport (
    new_buffer_view, new_typed_array, typed_array_data, validate_typed_array,
)
from jsengine.runtime.data.array_buffer cimport FIXED_LENGTH, transfer_array_buffer
from jsengine.runtime.data.typed_elements cimport ELEMENT_UINT8
from jsengine.runtime.errors cimport throw_syntax_error, throw_type_error
from jsengine.runtime.operations.conversions cimport to_boolean

cdef enum:
    NOT_BASE64 = 64
    CHUNK_LENGTH = 4
    CHUNK_BYTES = 3
    CHUNKS_PER_POLL = 1 << 16

cdef enum Encoding:
    BASE64
    HEXADECIMAL

# In the order of LAST_CHUNK_NAMES.
cdef enum LastChunk:
    LAST_CHUNK_LOOSE
    LAST_CHUNK_STRICT
    LAST_CHUNK_STOP

cdef struct Decoder:
    Isolate* vm
    Text text
    int alphabet
    int last_chunk
    uint8_t* out
    size_t room
    size_t read
    size_t written

cdef const char** ALPHABET_NAMES = ["base64", "base64url", NULL]
cdef const char** ALPHABETS = [
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_",
]
cdef const char** LAST_CHUNK_NAMES = ["loose", "strict", "stop-before-partial", NULL]
cdef uint8_t[2][256] SEXTETS


cdef void invert_alphabets() noexcept nogil:
    cdef int alphabet, sextet
    memset(SEXTETS, NOT_BASE64, sizeof(SEXTETS))
    for alphabet in range(2):
        for sextet in range(<int>NOT_BASE64):
            SEXTETS[alphabet][<int>ALPHABETS[alphabet][sextet]] = sextet


invert_alphabets()


# Arguments

cdef TypedArray* this_bytes(Isolate* vm, Arguments* args) except NULL nogil:
    if not has_kind(args.this, KIND_TYPED_ARRAY) or (<TypedArray*>args.this).element_type != ELEMENT_UINT8:
        throw_type_error(vm, "this is not a Uint8Array.")
    return <TypedArray*>args.this


cdef int start_decoder(Isolate* vm, Arguments* args, Decoder* decoder) except -1 nogil:
    if not is_string(argument(args, 0)):
        throw_type_error(vm, "%v is not a string", argument(args, 0))
    memset(decoder, 0, sizeof(Decoder))
    decoder.vm = vm
    decoder.text = text_of(flatten(vm, <String*>argument(args, 0)))
    if variant_of(args) == BASE64:
        decoder.alphabet = get_choice(vm, argument(args, 1), NAME_alphabet, ALPHABET_NAMES, TYPE_ERROR_PROTOTYPE)
        decoder.last_chunk = get_choice(
            vm, argument(args, 1), NAME_lastChunkHandling, LAST_CHUNK_NAMES, TYPE_ERROR_PROTOTYPE
        )
    return 0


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


cdef int decode_hexadecimal(Decoder* decoder) except -1 nogil:
    # https://tc39.es/ecma262/#sec-fromhex
    cdef uint32_t high, low
    if decoder.text.length % 2:
        throw_malformed(decoder, "Input string must contain hex characters in even length")
    while decoder.read < decoder.text.length and decoder.written < decoder.room:
        high = digit_value(text_at(decoder.text, decoder.read))
        low = digit_value(text_at(decoder.text, decoder.read + 1))
        if (high | low) >= 16:
            throw_malformed(decoder, "Input string must contain hex characters in even length")
        decoder.out[decoder.written] = high << 4 | low
        decoder.read += 2
        decoder.written += 1
        poll_isolate(decoder.vm, 1)
    return 0


cdef int decode_into(Decoder* decoder, int encoding, TypedArray* array) except -1 nogil:
    decoder.room = validate_typed_array(decoder.vm, array)
    decoder.out = typed_array_data(array)
    poll_isolate(decoder.vm, decoder.text.length // CHARACTERS_PER_POLL_UNIT)
    return decode_base64(decoder) if encoding == BASE64 else decode_hexadecimal(decoder)


cdef Value from_text(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-uint8array.frombase64 and fromHex
    cdef Decoder decoder
    start_decoder(vm, args, &decoder)
    # One byte to spare, so that the decoder reads to the end of the text.
    cdef size_t length = decoder.text.length
    cdef size_t room = 1 + (length * CHUNK_BYTES // CHUNK_LENGTH if variant_of(args) == BASE64 else length // 2)
    cdef TypedArray* scratch = new_typed_array(vm, ELEMENT_UINT8, room, NULL)
    decode_into(&decoder, variant_of(args), scratch)
    cdef ArrayBuffer* buffer = transfer_array_buffer(vm, scratch.buffer, decoder.written, FIXED_LENGTH)
    return <Value>new_buffer_view(
        vm, KIND_TYPED_ARRAY, scratch.shape.prototype, ELEMENT_UINT8, buffer, 0, decoder.written
    )


cdef Value set_from_text(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-uint8array.prototype.setfrombase64 and setFromHex
    cdef Decoder decoder
    cdef TypedArray* array = this_bytes(vm, args)
    start_decoder(vm, args, &decoder)
    decode_into(&decoder, variant_of(args), array)
    cdef Object* result = new_plain_object(vm)
    add_property(vm, result, NAME_read, from_int64(decoder.read), DEFAULT_ATTRIBUTES)
    add_property(vm, result, NAME_written, from_int64(decoder.written), DEFAULT_ATTRIBUTES)
    return <Value>result


# Encoding

cdef inline int poll_each_run(Isolate* vm, size_t index) except -1 nogil:
    return poll_isolate(vm, CHUNKS_PER_POLL) if unlikely(index % CHUNKS_PER_POLL == CHUNKS_PER_POLL - 1) else 0


cdef inline void encode_chunk(char* out, const uint8_t* three, const char* alphabet) noexcept nogil:
    cdef uint32_t bits = three[0] << 16 | three[1] << 8 | three[2]
    out[0], out[1] = alphabet[bits >> 18], alphabet[bits >> 12 & 63]
    out[2], out[3] = alphabet[bits >> 6 & 63], alphabet[bits & 63]


cdef Value to_base64(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-uint8array.prototype.tobase64
    cdef uint8_t[CHUNK_BYTES] last_bytes
    cdef char[CHUNK_LENGTH] last_chunk
    cdef TypedArray* array = this_bytes(vm, args)
    cdef int choice = get_choice(vm, argument(args, 0), NAME_alphabet, ALPHABET_NAMES, TYPE_ERROR_PROTOTYPE)
    cdef const char* alphabet = ALPHABETS[choice]
    cdef bint omits_padding = to_boolean(get_option(vm, argument(args, 0), NAME_omitPadding))
    cdef size_t length = validate_typed_array(vm, array), index
    cdef size_t whole = length // CHUNK_BYTES, rest = length % CHUNK_BYTES
    cdef size_t last_length = 0 if not rest else rest + 1 if omits_padding else <size_t>CHUNK_LENGTH
    cdef String* result = allocate_string(vm, whole * CHUNK_LENGTH + last_length, False)
    cdef const uint8_t* data = typed_array_data(array)
    cdef char* out = <char*>result.data
    for index in range(whole):
        poll_each_run(vm, index)
        encode_chunk(out + index * CHUNK_LENGTH, data + index * CHUNK_BYTES, alphabet)
    memset(last_bytes, 0, CHUNK_BYTES)
    memcpy(last_bytes, data + whole * CHUNK_BYTES, rest)
    encode_chunk(last_chunk, last_bytes, alphabet)
    memset(last_chunk + rest + 1, c'=', CHUNK_BYTES - rest)
    memcpy(out + whole * CHUNK_LENGTH, last_chunk, last_length)
    return <Value>result


cdef Value to_hex(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-uint8array.prototype.tohex
    cdef TypedArray* array = this_bytes(vm, args)
    cdef size_t length = validate_typed_array(vm, array), index
    cdef String* result = allocate_string(vm, 2 * length, False)
    cdef const uint8_t* data = typed_array_data(array)
    cdef char* out = <char*>result.data
    for index in range(length):
        poll_each_run(vm, index)
        out[2 * index], out[2 * index + 1] = digit_character(data[index] >> 4), digit_character(data[index] & 0xF)
    return <Value>result


cdef void define_uint8_array_methods(Isolate* vm, Object* constructor, Object* prototype) noexcept nogil:
    define_method(vm, constructor, "fromBase64", from_text, 1).variant = BASE64
    define_method(vm, constructor, "fromHex", from_text, 1).variant = HEXADECIMAL
    define_method(vm, prototype, "setFromBase64", set_from_text, 1).variant = BASE64
    define_method(vm, prototype, "setFromHex", set_from_text, 1).variant = HEXADECIMAL
    define_method(vm, prototype, "toBase64", to_base64, 0)
    define_method(vm, prototype, "toHex", to_hex, 0)
