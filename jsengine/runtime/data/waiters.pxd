"""Waiting on shared memory, for Atomics.wait, waitAsync and notify.

A place is the address of an element of 2**shift bytes in a SharedArrayBuffer. Timeouts are in seconds.
"""

from libc.stdint cimport int64_t, uint64_t

from jsengine.heap.core_cells_gen cimport ArrayBuffer, Value
from jsengine.objects.isolate cimport Isolate


cdef extern from "atomics.h" nogil:
    uint64_t load_shared_word "js_load_word"(const void* place, int shift) noexcept
    # Returns what was there.
    uint64_t swap_shared_word_if "js_swap_word_if"(void* place, int shift, uint64_t expected, uint64_t new) noexcept

cdef struct WaitRequest:
    ArrayBuffer* buffer
    const void* place
    int shift
    uint64_t expected
    double timeout

# "ok", "not-equal" or "timed-out". Time limits and interrupts hold while it blocks.
cdef Value wait_blocking(Isolate* vm, const WaitRequest* request) except NULL nogil
# A promise, or one of the last two strings at once.
cdef Value wait_asynchronously(Isolate* vm, const WaitRequest* request) except NULL nogil
# Returns how many it woke.
cdef int64_t notify_waiters(Isolate* vm, ArrayBuffer* buffer, const void* place, double most) except -1 nogil
# For the host's event loop: fulfills the promises of waits that have ended. Returns the seconds after which it should
# be called again, or infinity if only this isolate could end the remaining waits.
cdef double settle_async_waits(Isolate* vm) noexcept nogil
# Whether Atomics.wait may block this isolate's thread, as it may at first.
cdef void set_can_block(Isolate* vm, bint can_block) noexcept nogil
