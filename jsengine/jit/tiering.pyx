# jsengine: python
"""Where the tier meets Python: running the compiler for a job, and keeping its thread out of a fork and the exit."""

from libc.stdlib cimport malloc
from libc.string cimport memcpy

from jsengine.backend.executable cimport map_executable
from jsengine.backend.jobs cimport (
    CompileJob, JOB_ABANDONED, JOB_COMPILED, JOB_REFUSED, JobState, count_gil_waiters, has_unfinished_compile_jobs,
    resume_compile_jobs, stop_compile_jobs, wait_for_compile_job,
)
from jsengine.base.platform cimport monotonic_seconds
from jsengine.base.python cimport attach_thread, holds_gil, note_interpreter, release_thread
from jsengine.base.system cimport thread_seconds
from jsengine.baseline.policy cimport install_baseline_tier
from jsengine.heap.core_cells_gen cimport Function
from jsengine.interpreter.frames cimport prepare_code
from jsengine.jit.policy cimport compile_entry_now, free_tiering_state, install_tiering_policy
from jsengine.jit.spots cimport has_compiled_entry
from jsengine.objects.isolate cimport Isolate
from jsengine.wasm.tiers cimport install_wasm_tiers

from cpython.pystate cimport PyThreadState

import atexit
import os

cdef extern from "Python.h" nogil:
    PyThreadState* PyEval_SaveThread() noexcept
    void PyEval_RestoreThread(PyThreadState*) noexcept

ctypedef void (*UncheckedJob)(CompileJob* job, const char* compiler, JobState* outcome) noexcept nogil

cdef bint exiting = False


cdef JobState compile_job(CompileJob* job, const char* compiler) except *:
    from jsengine.backend.worker import Abandoned

    try:
        from jsengine.jit.startup import load_compiler

        compile_request = load_compiler(compiler.decode(), is_exiting)
        started, clock_started = thread_seconds(), monotonic_seconds()
        compiled = compile_request(job.request[:job.request_size])
    except Abandoned:
        return JOB_ABANDONED
    except MemoryError:
        return JOB_REFUSED
    job.seconds, job.elapsed = thread_seconds() - started, monotonic_seconds() - clock_started
    if compiled is None:
        return JOB_REFUSED
    job.code = map_executable(compiled.code, len(compiled.code))
    job.details_size = len(compiled.details)
    job.details = <char*>malloc(job.details_size)
    if job.code.pages == NULL or job.details == NULL:
        return JOB_REFUSED
    memcpy(job.details, <const char*>compiled.details, job.details_size)
    compiled.announce(<size_t>job.code.start)
    return JOB_COMPILED


cdef void try_job(CompileJob* job, const char* compiler, JobState* outcome) noexcept:
    """A fault in the compiler goes to sys.unraisablehook, and the function stays with the interpreter."""
    outcome[0] = compile_job(job, compiler)


cdef JobState run_with_gil(CompileJob* job, const char* compiler) noexcept nogil:
    """`with gil` would enter the main interpreter, which may not be the engine's."""
    cdef JobState outcome = JOB_REFUSED
    if attach_thread():
        (<UncheckedJob><void*>try_job)(job, compiler, &outcome)
        release_thread()
    return outcome


cdef JobState run_job(CompileJob* job) noexcept nogil:
    return run_with_gil(job, "jsengine.jit.compiler")


cdef JobState run_wasm_job(CompileJob* job) noexcept nogil:
    return run_with_gil(job, "jsengine.wasm.optimizer")


cdef void wait_without_gil(CompileJob* job) noexcept nogil:
    cdef PyThreadState* thread = PyEval_SaveThread() if holds_gil() else NULL
    wait_for_compile_job(job)
    if thread != NULL:
        PyEval_RestoreThread(thread)


def is_exiting():
    return exiting


def stop_compiling():
    with nogil:
        stop_compile_jobs()


def stop_for_exit():
    global exiting
    exiting = True
    stop_compiling()


def resume_in_parent():
    resume_compile_jobs(False)


def resume_in_child():
    resume_compile_jobs(True)


cdef int install_optimizer() except -1:
    note_interpreter()
    atexit.register(stop_for_exit)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=stop_compiling, after_in_parent=resume_in_parent, after_in_child=resume_in_child)
    install_baseline_tier()
    install_tiering_policy(run_job, wait_without_gil)
    install_wasm_tiers(run_wasm_job, wait_without_gil)
    return 0


cdef void release_optimizer(Isolate* vm) noexcept nogil:
    free_tiering_state(vm)


cdef const char* tier_name(Function* function) noexcept nogil:
    if function.code.feedback == NULL:
        return "lazy"
    if has_compiled_entry(function.code):
        return "optimized"
    return "baseline" if function.code.baseline != NULL else "interpreted"


cdef bint optimize_now(Isolate* vm, Function* function) except -1 nogil:
    if vm.jit:
        prepare_code(vm, function.code)
        compile_entry_now(vm, function)
    return has_compiled_entry(function.code)


cdef bint compiler_wants_gil() noexcept nogil:
    return has_unfinished_compile_jobs()


cdef void begin_gil_wait() noexcept nogil:
    count_gil_waiters(1)


cdef void end_gil_wait() noexcept nogil:
    count_gil_waiters(-1)
