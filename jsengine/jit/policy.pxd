"""What is compiled, and when."""

from jsengine.backend.jobs cimport CompileJob, JobRunner
from jsengine.heap.compiled_cells_gen cimport CompiledUnit, HotSpot
from jsengine.heap.core_cells_gen cimport Function
from jsengine.jit.exit_format cimport ExitHeader
from jsengine.jit.observation cimport Observation
from jsengine.objects.isolate cimport Isolate

ctypedef void (*CodeNamer)(HotSpot* spot, char* start, size_t size) noexcept nogil

# Sets the interpreter's hooks. `runner` makes thorough code. `wait` blocks until a job has ended, whether or not this
# thread holds the GIL.
cdef void install_tiering_policy(JobRunner runner, void (*wait)(CompileJob*) noexcept nogil) noexcept nogil
cdef void observe_optimized_code(CodeNamer namer) noexcept nogil
cdef void free_tiering_state(Isolate* vm) noexcept nogil
# Gives up the work that is under way or next, which keeps alive all that its request mentions.
cdef void abandon_compiling(Isolate* vm) noexcept nogil
cdef Observation* observation_of(Isolate* vm) noexcept nogil
# Ends a period, as time does too. Code that has not run for several is dropped.
cdef void age_compiled_code(Isolate* vm) noexcept nogil
# Compiles a prepared function's entry at once.
cdef void compile_entry_now(Isolate* vm, Function* function) noexcept nogil
# The request for that, which the caller frees.
cdef char* request_for_listing(Isolate* vm, Function* function, size_t* size) noexcept nogil
# At an interrupt in the unit: installs what is ready, and looks for quick code that is worth more effort.
cdef void review_compiled_code(Isolate* vm, CompiledUnit* unit) noexcept nogil
cdef void note_wrong_guess(Isolate* vm, CompiledUnit* unit, ExitHeader* header, Function* function) noexcept nogil
