"""URLs, by way of the ada library, and queries."""

from libc.stdint cimport uint32_t

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Isolate

cdef enum:
    URL_SETTER_COUNT = 9

cdef struct AdaText:
    const char* data
    size_t length

# Some have a result, which is not needed.
ctypedef void (*AdaSetter)(void* url, const char* text, size_t length) noexcept nogil

# The functions of ada_c.h. Its `bool` is a byte.
cdef struct Ada:
    void* (*parse)(const char* text, size_t length) noexcept nogil
    void* (*parse_with_base)(const char* text, size_t length, const char* base, size_t base_length) noexcept nogil
    char (*is_valid)(void* url) noexcept nogil
    AdaText (*get_href)(void* url) noexcept nogil
    const uint32_t* (*get_components)(void* url) noexcept nogil
    void (*free)(void* url) noexcept nogil
    AdaSetter[URL_SETTER_COUNT] setters

# Until this has been called, the functions that need the library give undefined.
cdef void link_ada(const Ada* functions) noexcept nogil
cdef void define_url_functions(Isolate* vm, Object* holder) noexcept nogil
