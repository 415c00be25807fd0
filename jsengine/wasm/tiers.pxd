"""Which code runs a function: none until its first call, then the baseline's, the quick back end's and LLVM's."""

from libc.stdint cimport int64_t, uint64_t

from jsengine.backend.jobs cimport CompileJob, JobRunner
from jsengine.heap.wasm_cells_gen cimport WasmContext
from jsengine.wasm.module cimport DecodedModule
from jsengine.wasm.stack_frames cimport WasmPiece

cdef enum:
    # In steps. It lasts about as long as the baseline's.
    QUICK_BUDGET = 128000

ctypedef void (*PieceObserver)(const char* tier, WasmPiece* piece) noexcept nogil

cdef void observe_wasm_code(PieceObserver observer) noexcept nogil
# `wait` blocks until a job has ended.
cdef void install_wasm_tiers(JobRunner runner, void (*wait)(CompileJob*) noexcept nogil) noexcept nogil
# Gives the code of `context.called_function`. `row` is the first word of the call.
cdef int64_t wasm_first_call(WasmContext* context, void* row) except -1 nogil
# Baseline code has spent its budget: on entry if `loop` is 0, else at the loop whose label is 1 less. Gives 0, or
# optimized code that takes the context and the frame, and finishes the call.
cdef int64_t wasm_tick(WasmContext* context, uint64_t function, uint64_t loop) except -1 nogil
# Likewise for quick code, which has no such frame and passes a row.
cdef int64_t wasm_quick_tick(WasmContext* context, uint64_t function, uint64_t loop) except -1 nogil
cdef void release_optimized_code(DecodedModule* module) noexcept nogil
