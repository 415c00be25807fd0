"""Strings: Latin-1 or UTF-16; flat, a slice of another, or a rope. A wide string may hold only Latin-1."""

from libc.stdint cimport uint16_t, uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport Text
from jsengine.heap.core_cells_gen cimport String
from jsengine.objects.isolate cimport Isolate

cdef enum:
    MAX_STRING_LENGTH = (1 << 29) - 24

include "string_gen.pxi"


cdef inline Text text_of(String* flat) noexcept nogil:
    """Stays valid while it is in a local, whatever runs meanwhile."""
    return Text(flat.data, flat.length, flat.wide)


cdef inline String* flatten(Isolate* vm, String* string) except NULL nogil:
    """Gives a rope its text, in place."""
    if unlikely(string.data == NULL):
        flatten_rope(vm, string)
    return string


cdef int flatten_rope(Isolate* vm, String* rope) except -1 nogil
# The caller fills `data`.
cdef String* allocate_string(Isolate* vm, size_t length, bint wide) except NULL nogil
# A copy, narrowed if it can be.
cdef String* new_string(Isolate* vm, Text text) except NULL nogil
cdef String* new_ascii_string(Isolate* vm, const char* characters) noexcept nogil
cdef String* new_latin1_string(Isolate* vm, const char* characters, size_t length) noexcept nogil
cdef String* unit_string(Isolate* vm, uint16_t unit) noexcept nogil
cdef String* substring(Isolate* vm, String* flat, uint32_t start, uint32_t end) noexcept nogil
# May be a rope.
cdef String* concatenate(Isolate* vm, String* left, String* right) except NULL nogil
cdef int string_compare(Isolate* vm, String* a, String* b, int* order) except -1 nogil
cdef bint string_equals(Isolate* vm, String* a, String* b) except -1 nogil
# atom_hash, remembered.
cdef uint32_t string_hash(Isolate* vm, String* flat) noexcept nogil
