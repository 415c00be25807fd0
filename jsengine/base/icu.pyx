"""ICU is loaded once for the process, by one thread at a time, and is never unloaded."""

from libc.stdint cimport int32_t, uint16_t
from libc.stdio cimport snprintf
from libc.stdlib cimport free
from libc.string cimport strchr, strlen

from jsengine.base.icu_gen cimport (
    ICU_ADDRESSES, ICU_COMMON_COUNT, ICU_FUNCTION_COUNT, icu_function_name, ucal_open, ucal_setGregorianChange,
    ures_close, ures_getByKey, ures_getString, ures_openDirect,
)
from jsengine.base.platform cimport atomic_load_pointer, atomic_store_pointer


cdef extern from "libraries.h" nogil:
    void* open_library "js_open_library"(const char* path) noexcept
    void* library_symbol "js_library_symbol"(void* library, const char* name) noexcept

cdef enum:
    LONGEST_NAME = 96

cdef const double BEFORE_ALL_TIME = -1e17

cdef void* loaded_library


cdef bint icu_is_loaded() noexcept nogil:
    return atomic_load_pointer(&loaded_library) != NULL


cdef const char* load_icu(const char* data, const char* common, const char* international, int version) noexcept nogil:
    cdef char[LONGEST_NAME] name
    # In this order, since the libraries of some wheels have no path by which to find the ones that they need.
    if open_library(data) == NULL:
        return data
    cdef Address[2] libraries = [open_library(common), open_library(international)]
    cdef int number
    if libraries[0] == NULL or libraries[1] == NULL:
        return common if libraries[0] == NULL else international
    for number in range(ICU_FUNCTION_COUNT):
        snprintf(name, sizeof(name), "%s_%d", icu_function_name(number), version)
        ICU_ADDRESSES[number] = library_symbol(libraries[number >= ICU_COMMON_COUNT], name)
        if ICU_ADDRESSES[number] == NULL:
            return icu_function_name(number)
    atomic_store_pointer(&loaded_library, libraries[1])
    return NULL


cdef void* publish_once(void** place, void* made) noexcept nogil:
    if atomic_load_pointer(place) != NULL:
        free(made)
    else:
        atomic_store_pointer(place, made)
    return atomic_load_pointer(place)


cdef int32_t widen_ascii(const char* characters, uint16_t* out) noexcept nogil:
    cdef int32_t length = strlen(characters), index
    for index in range(length + 1):
        out[index] = characters[index]
    return length


cdef char* narrow_ascii(const uint16_t* units, int32_t length, char* out, size_t size) noexcept nogil:
    cdef int32_t index
    length = min(length, <int32_t>size - 1)
    for index in range(length):
        out[index] = <char>units[index]
    out[length] = 0
    return out


cdef void* open_icu_calendar(const char* zone, const char* locale, int* status) noexcept nogil:
    cdef uint16_t[LONGEST_NAME] units
    cdef int refusal = U_ZERO_ERROR  # by the calendars that are not Gregorian
    cdef void* calendar = ucal_open(units, widen_ascii(zone, units), locale, UCAL_DEFAULT, status)
    if calendar != NULL:
        ucal_setGregorianChange(calendar, BEFORE_ALL_TIME, &refusal)
    return calendar


cdef bint read_resource(const char* bundle, const char* path, char* out, size_t size) noexcept nogil:
    cdef char[LONGEST_NAME] key
    cdef int status = U_ZERO_ERROR
    cdef int32_t length = 0
    cdef const uint16_t* units
    cdef const char* end
    cdef void* whole = ures_openDirect(NULL, bundle, &status)
    cdef void* part = NULL
    while path[0] and status <= U_ZERO_ERROR:
        end = strchr(path, c'/') or path + strlen(path)
        snprintf(key, sizeof(key), "%.*s", <int>(end - path), path)
        part = ures_getByKey(part if part != NULL else whole, key, part, &status)
        path = end + (end[0] != 0)
    if out != NULL:
        units = ures_getString(part, &length, &status)
        narrow_ascii(units, length if status <= U_ZERO_ERROR else 0, out, size)
    ures_close(part)
    ures_close(whole)
    return status <= U_ZERO_ERROR
