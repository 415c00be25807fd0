"""Text to and from bytes, and searching, comparing and copying them: what TextDecoder and Buffer stand on."""

from libc.stdint cimport uint8_t

from jsengine.heap.core_cells_gen cimport Object, String, Value
from jsengine.objects.isolate cimport Isolate

cdef enum:
    # Among an ArrayBuffer's `views`, one that never ends, and that a snapshot keeps.
    PINNED_VIEW = 1 << 30

# The argument, flat; it is not converted.
cdef String* get_string(Isolate* vm, Value text) except NULL nogil
# With U+FFFD for what is malformed.
cdef String* string_from_utf8(Isolate* vm, const uint8_t* data, size_t length) except NULL nogil
cdef void define_byte_functions(Isolate* vm, Object* holder) noexcept nogil
