"""A thread starts when a job finds none idle, and ends when it has been idle for a while.

An isolate has one job in each lane at a time and picks its hottest code for the next, so a lane itself is first come,
first served.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.stdlib cimport free, getenv, malloc
from libc.string cimport memcpy, strstr

from jsengine.backend.executable cimport map_executable, unmap_executable
from jsengine.base.platform cimport atomic_add, atomic_load_pointer, monotonic_seconds
from jsengine.base.reserve cimport claim_margin, release_margin, system_can_spare, vital_zeroed
from jsengine.base.system cimport (
    Monitor, detach_thread, enter_monitor, init_monitor, leave_monitor, notify_monitor, start_thread, wait_in_monitor,
)

cdef enum:
    THREAD_STACK_BYTES = 32 << 20
    # With its stack and the arena that malloc maps for it. Under a tight limit on addresses, scripts need those more.
    THREAD_BYTES = THREAD_STACK_BYTES + (128 << 20)
    IDLE_SECONDS = 2
    MOST_QUICK_THREADS = 8
    # LLVM ends the process if it is refused memory, so it runs only while the system has this much. Loading takes more.
    COMPILER_BYTES = 128 << 20
    LOADING_BYTES = 256 << 20

cdef const double TOLERATED_DELAY = 1.25

cdef struct Lane:
    CompileJob* first
    int threads
    int64_t unfinished

cdef struct JobQueue:
    Monitor monitor
    Lane quick
    Lane llvm
    bint has_loaded_llvm
    int64_t stops
    int64_t gil_waiters

cdef JobQueue queue
init_monitor(&queue.monitor)


cdef void finish_job(Lane* lane, CompileJob* job, JobState state) noexcept nogil:
    free(job.request)
    job.request = NULL
    atomic_add(&job.state, state)
    atomic_add(&lane.unfinished, -1)
    release_compile_job(job)
    notify_monitor(&queue.monitor)


cdef CompileJob* take_job(Lane* lane) noexcept nogil:
    """NULL when it is time for the thread to end."""
    cdef double end = monotonic_seconds() + IDLE_SECONDS
    while lane.first == NULL and not queue.stops:
        if not wait_in_monitor(&queue.monitor, max(end - monotonic_seconds(), 0.0)):
            break
    cdef CompileJob* job = lane.first
    if job != NULL:
        lane.first = job.next
    return job


cdef JobState run_if_room(CompileJob* job) noexcept nogil:
    if not claim_margin(COMPILER_BYTES if queue.has_loaded_llvm else COMPILER_BYTES + LOADING_BYTES):
        return JOB_REFUSED
    cdef JobState state = job.runner(job)
    release_margin()
    queue.has_loaded_llvm = True
    return state


cdef void serve_jobs(Lane* lane) noexcept nogil:
    cdef JobState state
    enter_monitor(&queue.monitor)
    cdef CompileJob* job = take_job(lane)
    while job != NULL:
        state = JOB_ABANDONED
        if not queue.stops and atomic_add(&job.references, 0) > 1:
            leave_monitor(&queue.monitor)
            state = run_if_room(job) if lane == &queue.llvm else job.runner(job)
            enter_monitor(&queue.monitor)
        finish_job(lane, job, state)
        job = take_job(lane)
    lane.threads -= 1
    notify_monitor(&queue.monitor)
    leave_monitor(&queue.monitor)


cdef void* serve_quick_jobs(void* unused) noexcept nogil:
    serve_jobs(&queue.quick)
    return NULL


cdef void* serve_llvm_jobs(void* unused) noexcept nogil:
    serve_jobs(&queue.llvm)
    return NULL


cdef void add_thread(Lane* lane) noexcept nogil:
    if not system_can_spare(THREAD_BYTES):
        return
    cdef void* thread = start_thread(serve_llvm_jobs if lane == &queue.llvm else serve_quick_jobs, THREAD_STACK_BYTES)
    if thread != NULL:
        detach_thread(thread)
        lane.threads += 1


cdef CompileJob* submit_to(Lane* lane, int most_threads, JobRunner runner, char* request, size_t size) noexcept nogil:
    cdef CompileJob* job = <CompileJob*>vital_zeroed(sizeof(CompileJob))
    job.references, job.runner, job.request, job.request_size = 2, runner, request, size
    cdef CompileJob** end = &lane.first
    enter_monitor(&queue.monitor)
    if lane.threads < min(atomic_add(&lane.unfinished, 1), <int64_t>most_threads) and not queue.stops:
        add_thread(lane)
    if queue.stops or not lane.threads:
        finish_job(lane, job, JOB_ABANDONED)
    else:
        while end[0] != NULL:
            end = &end[0].next
        end[0] = job
        notify_monitor(&queue.monitor)
    leave_monitor(&queue.monitor)
    return job


cdef CompileJob* submit_quick_job(JobRunner runner, char* request, size_t size) noexcept nogil:
    return submit_to(&queue.quick, MOST_QUICK_THREADS, runner, request, size)


cdef CompileJob* submit_compile_job(JobRunner runner, char* request, size_t size) noexcept nogil:
    return submit_to(&queue.llvm, 1, runner, request, size)


cdef JobState deliver_job(
    CompileJob* job, const char* code, size_t size, const void* details, size_t details_size
) noexcept nogil:
    job.code, job.details, job.details_size = map_executable(code, size), <char*>malloc(details_size + 1), details_size
    if job.code.pages == NULL or job.details == NULL:
        return JOB_REFUSED
    memcpy(job.details, details, details_size)
    return JOB_COMPILED


cdef JobState compile_job_state(CompileJob* job) noexcept nogil:
    return <JobState><size_t>atomic_load_pointer(<void**>&job.state)


cdef void release_compile_job(void* job) noexcept nogil:
    if atomic_add(&(<CompileJob*>job).references, -1) == 0:
        unmap_executable(&(<CompileJob*>job).code)
        free((<CompileJob*>job).details)
        free(job)


cdef void wait_for_compile_job(CompileJob* job) noexcept nogil:
    enter_monitor(&queue.monitor)
    while job.state == JOB_PENDING:
        wait_in_monitor(&queue.monitor, INFINITY)
    leave_monitor(&queue.monitor)


cdef void stop_compile_jobs() noexcept nogil:
    enter_monitor(&queue.monitor)
    atomic_add(&queue.stops, 1)
    notify_monitor(&queue.monitor)
    while queue.quick.threads or queue.llvm.threads:
        wait_in_monitor(&queue.monitor, INFINITY)
    leave_monitor(&queue.monitor)


cdef void resume_compile_jobs(bint in_forked_child) noexcept nogil:
    if in_forked_child:
        init_monitor(&queue.monitor)
        queue.stops = queue.gil_waiters = queue.quick.unfinished = queue.llvm.unfinished = 0
    else:
        atomic_add(&queue.stops, -1)


cdef bint is_logged(const char* topic) noexcept nogil:
    cdef const char* topics = getenv("JSENGINE_JIT_LOG")
    return topics != NULL and strstr(topics, topic) != NULL


cdef bint compile_jobs_are_stopped() noexcept nogil:
    return atomic_add(&queue.stops, 0) != 0


cdef bint has_unfinished_llvm_jobs() noexcept nogil:
    return atomic_add(&queue.llvm.unfinished, 0) > 0


cdef int64_t count_gil_waiters(int change) noexcept nogil:
    return atomic_add(&queue.gil_waiters, change)


cdef double contended_seconds(CompileJob* job) noexcept nogil:
    return min(max(job.elapsed - job.seconds * TOLERATED_DELAY, 0.0), job.seconds)
