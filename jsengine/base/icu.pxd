"""Loading ICU, whose functions are in icu_gen.pxd. None of them may be called before `icu_is_loaded`.

An ICU function does nothing if its status is already a failure, so a run of calls needs one check at its end.
"""

from libc.stdint cimport int32_t, uint16_t

# UErrorCode. Failures are positive, and warnings negative.
cdef enum:
    U_USING_DEFAULT_WARNING = -127
    U_ZERO_ERROR = 0
    U_ILLEGAL_ARGUMENT_ERROR = 1
    U_MEMORY_ALLOCATION_ERROR = 7
    U_BUFFER_OVERFLOW_ERROR = 15

# From ucal.h.
cdef enum:
    UCAL_ZONE_OFFSET = 15
    UCAL_DST_OFFSET = 16
    UCAL_DEFAULT = 0
    UCAL_ZONE_TYPE_ANY = 0
    UCAL_ZONE_TYPE_CANONICAL_LOCATION = 2

ctypedef void* Address
ctypedef void (*Closer)(void* handle) noexcept nogil


cdef inline const char* only_if(bint condition, const char* characters) noexcept nogil:
    if condition:
        return characters
    return ""


cdef bint icu_is_loaded() noexcept nogil
# Takes the paths of icuuc and icui18n, and the major version that ends the names of their functions. Returns NULL, or
# the path or function that is missing.
cdef const char* load_icu(const char* data, const char* common, const char* international, int version) noexcept nogil
# Fills a place that all threads share with a block from malloc, unless another thread has. Returns what is there.
cdef void* publish_once(void** place, void* made) noexcept nogil
# Between ASCII with a terminator and ICU's texts. The first returns the length.
cdef int32_t widen_ascii(const char* characters, uint16_t* out) noexcept nogil
cdef char* narrow_ascii(const uint16_t* units, int32_t length, char* out, size_t size) noexcept nogil
# A UCalendar of the kind that the locale says, in a zone that ICU knows. A Gregorian one is proleptic.
cdef void* open_icu_calendar(const char* zone, const char* locale, int* status) noexcept nogil
# Writes the ASCII string at a path such as "alias/language/iw/replacement" in one of ICU's bundles, such as "metadata"
# or "de_AT". False if there is none. If `out` is NULL, anything at that path will do.
cdef bint read_resource(const char* bundle, const char* path, char* out, size_t size) noexcept nogil
