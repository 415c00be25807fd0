"""Bytes to and from base64 and hexadecimal."""

from libc.stdint cimport uint8_t

from jsengine.base.text cimport Text
from jsengine.heap.core_cells_gen cimport String
from jsengine.objects.isolate cimport Isolate

cdef enum Alphabet:
    STANDARD_ALPHABET
    URL_ALPHABET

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

# These three stop when `out` is full. The first throws a SyntaxError at a fault in the text.
cdef int decode_base64(Decoder* decoder) except -1 nogil
# As Node reads it: in both alphabets, skipping what is in neither, up to the first `=`.
cdef int decode_base64_leniently(Decoder* decoder) except -1 nogil
# False if it stopped at a pair that is not two digits.
cdef bint decode_hexadecimal_pairs(Decoder* decoder) except -1 nogil
cdef String* base64_string(
    Isolate* vm, const uint8_t* data, size_t length, int alphabet, bint omits_padding
) except NULL nogil
cdef String* hexadecimal_string(Isolate* vm, const uint8_t* data, size_t length) except NULL nogil
