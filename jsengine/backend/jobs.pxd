"""The compilers' threads and their queues, which all isolates share. Nothing here needs the GIL."""

from libc.stdint cimport int64_t

from jsengine.backend.executable cimport Executable
from jsengine.base.system cimport in_forked_child

cdef enum JobState:
    JOB_PENDING
    JOB_COMPILED
    JOB_REFUSED  # and would be again
    JOB_ABANDONED  # for a fork or the exit

# `request` and `details` come from malloc. Only its thread touches a pending job.
cdef struct CompileJob:
    CompileJob* next
    JobState (*runner)(CompileJob* job) noexcept nogil
    int64_t references
    int64_t state
    char* request
    size_t request_size
    Executable code
    char* details
    size_t details_size
    double seconds  # of the processor's time, and then of the clock's
    double elapsed

ctypedef JobState (*JobRunner)(CompileJob* job) noexcept nogil

# A job that had to wait, for a processor or for the GIL, has made some other thread wait about as long.
cdef double contended_seconds(CompileJob* job) noexcept nogil
# These take over the request. The job is the caller's until it releases it. Quick jobs run side by side, and must not
# want the GIL. The others take turns with LLVM.
cdef CompileJob* submit_quick_job(JobRunner runner, char* request, size_t size) noexcept nogil
cdef CompileJob* submit_compile_job(JobRunner runner, char* request, size_t size) noexcept nogil
# For a runner: copies what it has made into the job.
cdef JobState deliver_job(
    CompileJob* job, const char* code, size_t size, const void* details, size_t details_size
) noexcept nogil
cdef JobState compile_job_state(CompileJob* job) noexcept nogil
cdef void release_compile_job(void* job) noexcept nogil
# These two block, so the caller must not hold the GIL. After the second there are no threads, and jobs are abandoned.
cdef void wait_for_compile_job(CompileJob* job) noexcept nogil
cdef void stop_compile_jobs() noexcept nogil
cdef void resume_compile_jobs(bint in_forked_child) noexcept nogil
cdef bint is_logged(const char* topic) noexcept nogil
cdef bint compile_jobs_are_stopped() noexcept nogil
cdef bint has_unfinished_llvm_jobs() noexcept nogil
# Adds to the number of threads that are waiting for the GIL, and gives the new number.
cdef int64_t count_gil_waiters(int change) noexcept nogil
