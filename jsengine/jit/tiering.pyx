# jsengine: python
"""Where the tier meets Python: running LLVM for a job, and keeping the threads out of a fork and the exit."""

from jsengine.backend.jobs cimport (
    CompileJob, JOB_ABANDONED, JOB_REFUSED, JobState, count_gil_waiters, deliver_job, has_unfinished_llvm_jobs,
    resume_compile_jobs, stop_compile_jobs, wait_for_compile_job,
)
from jsengine.backend.workspace cimport TextBuffer, free_workspace
from jsengine.base.platform cimport monotonic_seconds
from jsengine.base.python cimport attach_thread, holds_gil, note_interpreter, release_thread
from jsengine.base.system cimport thread_seconds
from jsengine.baseline.policy cimport install_baseline_tier
from jsengine.heap.core_cells_gen cimport Function
from jsengine.interpreter.frames cimport prepare_code
from jsengine.jit.pipeline cimport Compilation, STAGE_MACHINE_CODE, deliver_code, log_compilation, run_compilation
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

# With no compilation, the job is WebAssembly's.
ctypedef void (*UncheckedJob)(CompileJob* job, Compilation* work, JobState* outcome) noexcept nogil

cdef bint exiting = False


cdef str text_in(TextBuffer text):
    return text.data[:text.size].decode() if text.size else ""


cdef JobState compile_job(CompileJob* job, Compilation* work) except *:
    from jsengine.backend.worker import Abandoned
    try:
        from jsengine.backend.startup import load_compiler
        compiler = load_compiler("jsengine.backend.llvm" if work != NULL else "jsengine.wasm.optimizer", is_exiting)
        if compiler is None:
            return JOB_REFUSED
        started, clock_started = thread_seconds(), monotonic_seconds()
        if work != NULL:
            compiled = compiler.machine_code(text_in(work.text), text_in(work.inner_text))
        else:
            compiled = compiler.compile_request(job.request[:job.request_size])
    except Abandoned:
        return JOB_ABANDONED
    except MemoryError:
        return JOB_REFUSED
    job.seconds, job.elapsed = thread_seconds() - started, monotonic_seconds() - clock_started
    if work != NULL:
        return deliver_code(work, job, compiled, len(compiled))
    return JOB_REFUSED if compiled is None else deliver_job(job, compiled, len(compiled), b"", 0)


cdef void try_job(CompileJob* job, Compilation* work, JobState* outcome) noexcept:
    """A fault in the compiler goes to sys.unraisablehook, and the function keeps the code that it has."""
    outcome[0] = compile_job(job, work)


cdef JobState run_with_gil(CompileJob* job, Compilation* work) noexcept nogil:
    """`with gil` would enter the main interpreter, which may not be the engine's."""
    cdef JobState outcome = JOB_REFUSED
    if attach_thread():
        (<UncheckedJob><void*>try_job)(job, work, &outcome)
        release_thread()
    return outcome


cdef JobState run_thorough_job(CompileJob* job) noexcept nogil:
    cdef Compilation work
    cdef JobState outcome = JOB_REFUSED
    if run_compilation(&work, job.request, job.request_size, STAGE_MACHINE_CODE):
        outcome = run_with_gil(job, &work)
    log_compilation(&work, job)
    free_workspace(&work.space)
    return outcome


cdef JobState run_wasm_job(CompileJob* job) noexcept nogil:
    return run_with_gil(job, NULL)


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
    install_tiering_policy(run_thorough_job, wait_without_gil)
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
    return has_unfinished_llvm_jobs()


cdef void begin_gil_wait() noexcept nogil:
    count_gil_waiters(1)


cdef void end_gil_wait() noexcept nogil:
    count_gil_waiters(-1)
