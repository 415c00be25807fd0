# jsengine: python
"""What Python code on the compiler's thread owes to the rest of the process."""

from jsengine.backend.jobs cimport compile_jobs_are_stopped, count_gil_waiters
from jsengine.base.system cimport sleep_seconds

cdef const double PAUSE_SECONDS = 50e-6


class Abandoned(BaseException):
    """The process is about to fork or exit."""


def give_way() -> None:
    """Call often: hands the GIL to any thread that has come back from a script, rather than making it wait its turn."""
    if compile_jobs_are_stopped():
        raise Abandoned
    if count_gil_waiters(0):
        with nogil:
            while count_gil_waiters(0) and not compile_jobs_are_stopped():
                sleep_seconds(PAUSE_SECONDS)
