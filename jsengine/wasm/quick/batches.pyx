# cython: infer_types=True
"""Each function has a workspace of its own, so that it can be refused alone."""

from libc.stdint cimport uint32_t
from libc.stdio cimport fprintf, stderr
from libc.string cimport memcpy, memset

from jsengine.backend.jobs cimport CompileJob, JOB_REFUSED, JobState, deliver_job, is_logged
from jsengine.backend.low.ir cimport LowFunction
from jsengine.backend.low.quick cimport generate_quick_code
from jsengine.backend.workspace cimport TextBuffer, Workspace, free_workspace, reserve_text, run_in_workspace
from jsengine.base.platform cimport monotonic_seconds
from jsengine.wasm.quick.translation cimport translate_wasm
from jsengine.wasm.stack_frames cimport WasmSite
from jsengine.wasm.steps cimport WasmRequest, WasmStep

cdef enum:
    ALIGNMENT = 32

cdef struct Batch:
    CompileJob* job
    Workspace space
    TextBuffer code
    TextBuffer details
    # Of the function whose turn it is.
    Workspace own_space
    const WasmRequest* request
    LowFunction* function
    TextBuffer own_code


cdef void compile_function(void* data) noexcept nogil:
    batch = <Batch*>data
    batch.function = translate_wasm(&batch.own_space, batch.request)
    batch.own_code = generate_quick_code(batch.function)


cdef void* extend(Batch* batch, TextBuffer* text, size_t size) noexcept nogil:
    reserve_text(&batch.space, text, size)
    text.size += size
    return memset(text.data + text.size - size, 0, size)


cdef void keep_function(Batch* batch) noexcept nogil:
    calls, size = batch.function.calls, batch.own_code.size
    made = CompiledFunction(batch.code.size, size, calls.count)
    memcpy(extend(batch, &batch.code, size + -size % ALIGNMENT), batch.own_code.data, size)
    memcpy(extend(batch, &batch.details, sizeof(made)), &made, sizeof(made))
    for call in calls.items[:calls.count]:
        (<WasmSite*>extend(batch, &batch.details, sizeof(WasmSite)))[0] = WasmSite(<uint32_t>call, call >> 32)


cdef void log_function(Batch* batch, double seconds) noexcept nogil:
    request, refusal = batch.request, batch.own_space.refusal
    fprintf(stderr, "wasm-function[%u]@%u: ", request.function, request.loop)
    if refusal != NULL:
        fprintf(stderr, "refused, since %s\n", refusal)
    else:
        size = batch.own_code.size
        fprintf(stderr, "quick, %u steps, %zu bytes, %.2f ms\n", request.step_count, size, seconds * 1000)


cdef void compile_batch(void* data) noexcept nogil:
    batch = <Batch*>data
    batch.request = <const WasmRequest*>batch.job.request
    while <char*>batch.request < batch.job.request + batch.job.request_size:
        started = monotonic_seconds()
        if run_in_workspace(&batch.own_space, compile_function, batch):
            keep_function(batch)
        else:
            extend(batch, &batch.details, sizeof(CompiledFunction))
        if is_logged("units"):
            log_function(batch, monotonic_seconds() - started)
        free_workspace(&batch.own_space)
        memset(&batch.own_space, 0, sizeof(Workspace))
        batch.request = <const WasmRequest*>(<const WasmStep*>(batch.request + 1) + batch.request.step_count)


cdef JobState run_quick_wasm_job(CompileJob* job) noexcept nogil:
    cdef Batch batch
    memset(&batch, 0, sizeof(Batch))
    batch.job = job
    cdef JobState outcome = JOB_REFUSED
    if run_in_workspace(&batch.space, compile_batch, &batch) and batch.code.size:
        outcome = deliver_job(job, batch.code.data, batch.code.size, batch.details.data, batch.details.size)
    free_workspace(&batch.own_space)
    free_workspace(&batch.space)
    return outcome
