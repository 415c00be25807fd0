"""The time zone database, as ICU has it. An instant is in seconds since 1970, and an offset in seconds ahead of UTC.

A NamedZone lasts as long as the process, and any thread may use it. Finding one needs ICU to be loaded.
"""

from libc.stdint cimport int32_t, int64_t

from jsengine.base.text cimport Text

cdef enum:
    ZONE_NAME_SIZE = 40

cdef struct NamedZone:
    char[ZONE_NAME_SIZE] name
    int32_t number
    # Its Transitions (zones.pyx) for the next decades, and for a whole cycle of the calendar beyond; made on first use.
    void* near
    void* far

# What Date needs of any zone: `offset` counts if there is no `named`.
cdef struct LocalZone:
    NamedZone* named
    int32_t offset

cdef int32_t zone_count() noexcept nogil
# In the order of their names.
cdef NamedZone* zone_by_number(int32_t number) noexcept nogil
# By its IANA name, in any case; or NULL.
cdef NamedZone* find_named_zone(Text name) noexcept nogil
# The zone that a link stands for, or else itself.
cdef NamedZone* primary_zone(NamedZone* zone) noexcept nogil
cdef int32_t offset_in_zone(NamedZone* zone, int64_t second) noexcept nogil
cdef bint is_summer_time(NamedZone* zone, int64_t second) noexcept nogil
# The first instant after `second` at which the offset changes, and the last before it. False if there is none.
cdef bint find_next_transition(NamedZone* zone, int64_t second, int64_t* found) noexcept nogil
cdef bint find_previous_transition(NamedZone* zone, int64_t second, int64_t* found) noexcept nogil

# Whether a text is "+01", "-0130" or "+01:30", and its offset.
cdef bint parse_zone_offset(Text text, int32_t* offset) noexcept nogil
# Writes "+01:30", with a terminator.
cdef char* write_zone_offset(int32_t offset, char* out) noexcept nogil
# Needs no ICU, and may say no although it is.
cdef bint process_zone_is_utc() noexcept nogil
# Writes the IANA name of the process's zone, or its offset if it has none, into ZONE_NAME_SIZE bytes.
cdef char* write_process_zone(char* out) noexcept nogil
