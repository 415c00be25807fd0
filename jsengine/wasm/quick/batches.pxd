"""One job compiles several functions, into one piece of memory."""

from libc.stdint cimport uint32_t

from jsengine.backend.jobs cimport CompileJob, JobState

# The job's details have one for each of its requests, each followed by its WasmSites. A refused one has no size.
cdef struct CompiledFunction:
    uint32_t start
    uint32_t size
    uint32_t site_count

# Its request is any number of WasmRequests, each with its steps.
cdef JobState run_quick_wasm_job(CompileJob* job) noexcept nogil
