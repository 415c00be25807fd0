"""From a request to machine code, or to a listing of a stage on the way. It needs no GIL, but for LLVM.

JSENGINE_JIT_LOG is a list of what to print to standard error for each unit, separated by commas: `units`, `graph` and
`ir`.
"""

from jsengine.backend.jobs cimport CompileJob, JobState
from jsengine.backend.workspace cimport TextBuffer, WordList, Workspace
from jsengine.jit.graph.image cimport HeapImage
from jsengine.jit.graph.nodes cimport Graph

cdef enum Stage:
    STAGE_BUILT, STAGE_OPTIMIZED, STAGE_MACHINE_CODE

# Thorough code stops at its `text`, which LLVM must then compile, with the `inner_text` of its bulk loops.
cdef struct Compilation:
    Workspace space
    HeapImage image
    Graph graph
    char* request
    size_t request_size
    Stage last_stage
    TextBuffer name
    TextBuffer text
    TextBuffer inner_text
    TextBuffer code
    WordList details

# Before the first job is submitted. Threads that get here at once write the same values.
cdef void prepare_optimizer() noexcept nogil
# False if the function is left to the interpreter, for the workspace's `refusal`. Free the workspace either way.
cdef bint run_compilation(Compilation* work, char* request, size_t size, Stage last_stage) noexcept nogil
# Gives the job a copy of the code, and the details.
cdef JobState deliver_code(Compilation* work, CompileJob* job, const char* code, size_t size) noexcept nogil
cdef void log_compilation(Compilation* work, CompileJob* job) noexcept nogil
cdef JobState run_quick_job(CompileJob* job) noexcept nogil
