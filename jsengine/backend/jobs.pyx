"""The thread starts with the first job and ends when it has been idle for a while.

An isolate has one job at a time and picks its hottest code for the next, so the queue itself is first come, first
served.
"""

from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free

from jsengine.backend.executable cimport unmap_executable
from jsengine.base.platform cimport atomic_add, atomic_load_pointer, fatal

from posix.signal cimport SIG_SETMASK, sigfillset, sigset_t
from posix.time cimport CLOCK_REALTIME, clock_gettime, timespec

cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_t:
        pass
    ctypedef struct pthread_attr_t:
        pass
    ctypedef struct pthread_mutex_t:
        pass
    ctypedef struct pthread_cond_t:
        pass
    int pthread_attr_init(pthread_attr_t*) noexcept
    int pthread_attr_setstacksize(pthread_attr_t*, size_t) noexcept
    int pthread_attr_destroy(pthread_attr_t*) noexcept
    int pthread_create(pthread_t*, pthread_attr_t*, void* (*)(void*) noexcept nogil, void*) noexcept
    int pthread_detach(pthread_t) noexcept
    int pthread_sigmask(int, sigset_t*, sigset_t*) noexcept
    int pthread_mutex_init(pthread_mutex_t*, void*) noexcept
    int pthread_mutex_lock(pthread_mutex_t*) noexcept
    int pthread_mutex_unlock(pthread_mutex_t*) noexcept
    int pthread_cond_init(pthread_cond_t*, void*) noexcept
    int pthread_cond_wait(pthread_cond_t*, pthread_mutex_t*) noexcept
    int pthread_cond_timedwait(pthread_cond_t*, pthread_mutex_t*, timespec*) noexcept
    int pthread_cond_broadcast(pthread_cond_t*) noexcept

cdef enum:
    THREAD_STACK_BYTES = 32 << 20
    IDLE_SECONDS = 2

cdef struct JobQueue:
    pthread_mutex_t mutex
    pthread_cond_t changed
    CompileJob* first
    JobRunner runner
    bint has_thread
    int64_t stops
    int64_t gil_waiters

cdef JobQueue queue


cdef void reset_locks() noexcept nogil:
    pthread_mutex_init(&queue.mutex, NULL)
    pthread_cond_init(&queue.changed, NULL)


reset_locks()


cdef void finish_job(CompileJob* job, JobState state) noexcept nogil:
    free(job.request)
    job.request = NULL
    atomic_add(&job.state, state)
    release_compile_job(job)
    pthread_cond_broadcast(&queue.changed)


cdef CompileJob* take_job() noexcept nogil:
    """NULL when it is time for the thread to end."""
    cdef timespec deadline
    clock_gettime(CLOCK_REALTIME, &deadline)
    deadline.tv_sec += IDLE_SECONDS
    while queue.first == NULL and not queue.stops:
        if pthread_cond_timedwait(&queue.changed, &queue.mutex, &deadline) != 0:
            break
    cdef CompileJob* job = queue.first
    if job != NULL:
        queue.first = job.next
    return job


cdef void* serve_jobs(void* unused) noexcept nogil:
    cdef JobState state
    pthread_mutex_lock(&queue.mutex)
    cdef CompileJob* job = take_job()
    while job != NULL:
        state = JOB_ABANDONED
        if not queue.stops and atomic_add(&job.references, 0) > 1:
            pthread_mutex_unlock(&queue.mutex)
            state = queue.runner(job)
            pthread_mutex_lock(&queue.mutex)
        finish_job(job, state)
        job = take_job()
    queue.has_thread = False
    pthread_cond_broadcast(&queue.changed)
    pthread_mutex_unlock(&queue.mutex)
    return NULL


cdef bint start_thread() noexcept nogil:
    cdef pthread_t thread
    cdef pthread_attr_t attributes
    cdef sigset_t everything, before
    pthread_attr_init(&attributes)
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES)
    # The thread inherits the mask, so signals go on reaching the threads that wait for them.
    sigfillset(&everything)
    pthread_sigmask(SIG_SETMASK, &everything, &before)
    cdef bint started = pthread_create(&thread, &attributes, serve_jobs, NULL) == 0
    pthread_sigmask(SIG_SETMASK, &before, NULL)
    pthread_attr_destroy(&attributes)
    if started:
        pthread_detach(thread)
    return started


cdef CompileJob* submit_compile_job(JobRunner runner, char* request, size_t size) noexcept nogil:
    cdef CompileJob* job = <CompileJob*>calloc(1, sizeof(CompileJob))
    if job == NULL:
        fatal("jsengine: out of memory")
    job.references, job.request, job.request_size = 2, request, size
    cdef CompileJob** end = &queue.first
    pthread_mutex_lock(&queue.mutex)
    queue.runner = runner
    if not queue.stops and not queue.has_thread:
        queue.has_thread = start_thread()
    if queue.stops or not queue.has_thread:
        finish_job(job, JOB_ABANDONED)
    else:
        while end[0] != NULL:
            end = &end[0].next
        end[0] = job
        pthread_cond_broadcast(&queue.changed)
    pthread_mutex_unlock(&queue.mutex)
    return job


cdef JobState compile_job_state(CompileJob* job) noexcept nogil:
    return <JobState><size_t>atomic_load_pointer(<void**>&job.state)


cdef void release_compile_job(void* job) noexcept nogil:
    if atomic_add(&(<CompileJob*>job).references, -1) == 0:
        unmap_executable(&(<CompileJob*>job).code)
        free((<CompileJob*>job).details)
        free(job)


cdef void wait_for_compile_job(CompileJob* job) noexcept nogil:
    pthread_mutex_lock(&queue.mutex)
    while job.state == JOB_PENDING:
        pthread_cond_wait(&queue.changed, &queue.mutex)
    pthread_mutex_unlock(&queue.mutex)


cdef void stop_compile_jobs() noexcept nogil:
    pthread_mutex_lock(&queue.mutex)
    atomic_add(&queue.stops, 1)
    pthread_cond_broadcast(&queue.changed)
    while queue.has_thread:
        pthread_cond_wait(&queue.changed, &queue.mutex)
    pthread_mutex_unlock(&queue.mutex)


cdef void resume_compile_jobs(bint in_forked_child) noexcept nogil:
    if in_forked_child:
        reset_locks()
        queue.stops = queue.gil_waiters = 0
    else:
        atomic_add(&queue.stops, -1)


cdef bint compile_jobs_are_stopped() noexcept nogil:
    return atomic_add(&queue.stops, 0) != 0


cdef int64_t count_gil_waiters(int change) noexcept nogil:
    return atomic_add(&queue.gil_waiters, change)
