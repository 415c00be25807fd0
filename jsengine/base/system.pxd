"""Threads, clocks and executable memory, the same on every operating system. Cimport nothing from `posix`."""

from libc.stdint cimport int32_t, int64_t


cdef extern from "system.h" nogil:
    # A mutex with a condition. A notification wakes every waiter.
    ctypedef struct Monitor "js_monitor":
        pass
    void init_monitor "js_init_monitor"(Monitor* monitor) noexcept
    void enter_monitor "js_enter_monitor"(Monitor* monitor) noexcept
    void leave_monitor "js_leave_monitor"(Monitor* monitor) noexcept
    void notify_monitor "js_notify_monitor"(Monitor* monitor) noexcept
    # False if the time ran out. `seconds` may be INFINITY. It may wake for no reason.
    bint wait_in_monitor "js_wait_in_monitor"(Monitor* monitor, double seconds) noexcept

    # The thread takes no signals, and must be joined or detached. NULL means that the system refused.
    void* start_thread "js_start_thread"(void* (*run)(void*) noexcept nogil, size_t stack_size) noexcept
    void join_thread "js_join_thread"(void* thread) noexcept
    void detach_thread "js_detach_thread"(void* thread) noexcept
    void sleep_seconds "js_sleep"(double seconds) noexcept
    void in_forked_child "js_in_forked_child"(void (*run)() noexcept nogil) noexcept

    # The processor time that the running thread has used.
    double thread_seconds "js_thread_seconds"() noexcept
    int64_t epoch_milliseconds "js_epoch_milliseconds"() noexcept
    void load_time_zone "js_load_time_zone"() noexcept
    # How many seconds local time is ahead of UTC at an instant. Writes the zone's name too, unless `name` is NULL.
    int32_t zone_at "js_zone_at"(int64_t second, char* name, size_t name_size) noexcept
    void fill_with_entropy "js_fill_with_entropy"(void* out, size_t size) noexcept

    size_t system_page_size "js_system_page_size"() noexcept
    # Zeroed and writable, or NULL.
    void* map_pages "js_map_pages"(size_t size) noexcept
    # Addresses alone, or NULL. Pages are zero when first made writable.
    void* reserve_pages "js_reserve_pages"(size_t size) noexcept
    # Whether even those count against a limit, as under `ulimit -v`.
    bint addresses_are_limited "js_addresses_are_limited"() noexcept
    # Like map_pages, exactly there or not at all. Pieces that adjoin may be unmapped as one.
    void* map_pages_at "js_map_pages_at"(void* address, size_t size) noexcept
    bint make_writable "js_make_writable"(void* pages, size_t size) noexcept
    # Trades writing for running, and flushes the instruction cache. False if the system refuses.
    bint make_executable "js_make_executable"(void* pages, size_t size) noexcept
    # For whatever is touched there from now on, if the system has any.
    void ask_for_huge_pages "js_ask_for_huge_pages"(char* start, size_t size, bint are_wanted) noexcept
    void unmap_pages "js_unmap_pages"(void* pages, size_t size) noexcept

    # Where the shared library that holds the address was loaded; NULL if none does.
    char* library_of "js_library_of"(const void* address) noexcept
