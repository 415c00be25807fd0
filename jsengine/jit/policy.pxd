"""What is compiled, and when."""

from jsengine.backend.jobs cimport CompileJob, JobRunner
from jsengine.heap.compiled_cells_gen cimport CompiledUnit, HotSpot
from jsengine.heap.core_cells_gen cimport External, Function, Vector, WeakVector
from jsengine.jit.exit_format cimport ExitHeader, UnitDetails
from jsengine.jit.observation cimport Observation
from jsengine.objects.isolate cimport Isolate

ctypedef void (*CodeNamer)(HotSpot* spot, char* start, size_t size) noexcept nogil

# Sets the interpreter's hooks. `runner` makes thorough code. `wait` blocks until a job has ended, whether or not this
# thread holds the GIL.
cdef void install_tiering_policy(JobRunner runner, void (*wait)(CompileJob*) noexcept nogil) noexcept nogil
cdef void wait_for_job(CompileJob* job) noexcept nogil
cdef void observe_optimized_code(CodeNamer namer) noexcept nogil
cdef void free_tiering_state(Isolate* vm) noexcept nogil
# Gives up the work that is under way or next, which keeps alive all that its request mentions.
cdef void abandon_compiling(Isolate* vm) noexcept nogil
cdef Observation* observation_of(Isolate* vm) noexcept nogil
# NULL, or the CompiledUnits that have been installed, some of which have been replaced since.
cdef WeakVector* remembered_units(Isolate* vm) noexcept nogil
# Marks the instructions of its exits that would be taken again.
cdef void name_suspects(CompiledUnit* unit) noexcept nogil
cdef CompiledUnit* new_compiled_unit(Isolate* vm, HotSpot* spot) noexcept nogil
cdef void keep_used_cells(Vector* table, UnitDetails* details) noexcept nogil
# It takes over the job.
cdef External* memory_of_job(Isolate* vm, CompileJob* job) noexcept nogil
# One that has its memory, entry and details.
cdef void install_unit(Isolate* vm, CompiledUnit* unit, size_t code_size, double seconds) noexcept nogil
# Ends a period, as time does too. Code that has not run for several is dropped.
cdef void age_compiled_code(Isolate* vm) noexcept nogil
# Compiles a prepared function's entry at once.
cdef void compile_entry_now(Isolate* vm, Function* function) noexcept nogil
# The request for that, which the caller frees.
cdef char* request_for_listing(Isolate* vm, Function* function, size_t* size) noexcept nogil
# At an interrupt in the unit: installs what is ready, and looks for quick code that is worth more effort.
cdef void review_compiled_code(Isolate* vm, CompiledUnit* unit) noexcept nogil
cdef void note_wrong_guess(Isolate* vm, CompiledUnit* unit, ExitHeader* header, Function* function) noexcept nogil
