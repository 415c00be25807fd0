# jsengine: python
"""What Python code on the compiler's thread owes to the rest of the process."""

from jsengine.backend.jobs cimport compile_jobs_are_stopped, count_gil_waiters
from jsengine.base.platform cimport monotonic_seconds
from jsengine.base.system cimport sleep_seconds


cdef extern from "libraries.h" nogil:
    void* js_open_library(const char* path) noexcept

cdef const double PAUSE_SECONDS = 50e-6
# Calls that end just after they give up the GIL would leave the compiler no time at all. So it keeps the GIL for this
# share of the time that it last waited, within a bound.
cdef const double LEAST_SHARE = 0.5
cdef const double LONGEST_TURN_SECONDS = 500e-6

cdef double turn_end = 0
cdef bint has_loop = False


class Abandoned(BaseException):
    """The process is about to fork or exit."""


def load_without_gil(bytes path) -> None:
    """ctypes keeps the GIL while it loads a library, but finds this one loaded. It reports any failure."""
    cdef const char* text = path
    with nogil:
        js_open_library(text)


def share_gil_with_a_loop() -> None:
    """An event loop asks for the GIL several times in each of its turns, and cannot say when."""
    global has_loop
    has_loop = True


def give_way() -> None:
    """Call often: hands the GIL to any thread that has come back from a script, rather than making it wait its turn."""
    global turn_end
    if compile_jobs_are_stopped():
        raise Abandoned
    if not (has_loop or count_gil_waiters(0)) or monotonic_seconds() < turn_end:
        return
    if not count_gil_waiters(0):
        with nogil:
            sleep_seconds(PAUSE_SECONDS)
        turn_end = monotonic_seconds() + LONGEST_TURN_SECONDS
        return
    cdef double left = monotonic_seconds()
    with nogil:
        while count_gil_waiters(0) and not compile_jobs_are_stopped():
            sleep_seconds(PAUSE_SECONDS)
    cdef double now = monotonic_seconds()
    turn_end = now + min((now - left) * LEAST_SHARE, LONGEST_TURN_SECONDS)
