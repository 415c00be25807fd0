"""The C compiler's builtins and system services, from the shims in csrc/."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t


cdef extern from "platform.h" nogil:
    bint likely(bint condition) noexcept
    bint unlikely(bint condition) noexcept
    bint add_overflows "__builtin_add_overflow"(int32_t a, int32_t b, int32_t* result) noexcept
    bint subtract_overflows "__builtin_sub_overflow"(int32_t a, int32_t b, int32_t* result) noexcept
    bint multiply_overflows "__builtin_mul_overflow"(int32_t a, int32_t b, int32_t* result) noexcept
    int leading_zeros32 "__builtin_clz"(uint32_t nonzero) noexcept
    int leading_zeros64 "__builtin_clzll"(uint64_t nonzero) noexcept
    int trailing_zeros64 "__builtin_ctzll"(uint64_t nonzero) noexcept
    uint64_t double_bits "js_double_bits"(double number) noexcept
    double bits_double "js_bits_double"(uint64_t bits) noexcept

    # Returns the new value.
    int64_t atomic_add "js_atomic_add"(int64_t* place, int64_t amount) noexcept
    int32_t atomic_exchange "js_atomic_exchange"(int32_t* place, int32_t value) noexcept
    void* atomic_exchange_pointer "js_atomic_exchange"(void** place, void* value) noexcept
    void* atomic_load_pointer "js_atomic_load"(void** place) noexcept
    void atomic_store_pointer "js_atomic_store"(void** place, void* value) noexcept

    char* stack_pointer "js_stack_pointer"() noexcept
    # The lowest address of the running thread's stack.
    char* stack_bottom "js_stack_bottom"() noexcept
    void with_registers_spilled "js_with_registers_spilled"(void (*scan)(void*) noexcept nogil, void* data) noexcept
    # Keeps a cell visible to the collector up to here, for code that held only its off-heap data.
    void keep_alive "js_keep_alive"(void* cell) noexcept
    void* on_the_stack "__builtin_alloca"(size_t size) noexcept

    # These do nothing but in the checked build. Between the second and the third, this thread may not collect.
    void invariant "js_invariant"(bint holds, const char* complaint) noexcept
    void forbid_collection "js_forbid_collection"() noexcept
    void allow_collection "js_allow_collection"() noexcept
    bint may_collect "js_may_collect"() noexcept

    # `after` runs in both processes.
    void around_fork "js_around_fork"(void (*before)() noexcept nogil, void (*after)() noexcept nogil) noexcept
    void discard_memory "js_discard_memory"(void* start, size_t size) noexcept
    void yield_thread "js_yield_thread"() noexcept
    double monotonic_seconds "js_monotonic_seconds"() noexcept
    void fatal "js_fatal"(const char* message) noexcept
