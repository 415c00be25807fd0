"""A module has one job at a time. Ticks sample where time goes, and their counts decide which function is next.

A function's entry is optimized first. If a baseline call of it still goes on ticking in a loop after that, a version
that starts at the loop is made too. Optimized code never goes back, and lasts as long as the module.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from jsengine.backend.executable cimport Executable
from jsengine.backend.jobs cimport (
    CompileJob, JOB_ABANDONED, JOB_COMPILED, JOB_PENDING, JOB_REFUSED, JobRunner, JobState, compile_job_state,
    release_compile_job, submit_compile_job,
)
from jsengine.base.arena cimport arena_allocate
from jsengine.base.buffer cimport Buffer, buffer_append, buffer_free, buffer_init
from jsengine.base.platform cimport keep_alive, on_the_stack
from jsengine.heap.wasm_cells_gen cimport WasmContext
from jsengine.objects.isolate cimport Isolate, check_recursion, poll_isolate
from jsengine.wasm.baseline cimport compile_baseline
from jsengine.wasm.decoder cimport meter_module
from jsengine.wasm.module cimport DecodedModule, WasmEntry, WasmFunction, type_of_function
from jsengine.wasm.numbers_gen cimport WASM_SLOT_BYTES
from jsengine.wasm.stack_frames cimport WasmPiece
from jsengine.wasm.steps cimport WasmRequest
from jsengine.wasm.types cimport WasmDefinition
from jsengine.wasm.validator cimport validate_functions

cdef enum:
    # Some tens of microseconds.
    TICK_BUDGET = 16000
    TICK_WORK = 2000
    # Loading LLVM is not worth it for a module that has run for less than this.
    MODULE_TICKS = 400
    FUNCTION_TICKS = 8
    BYTES_PER_TICK = 24
    # LLVM takes seconds over this much, and a fork or the exit must wait for it.
    MAX_OPTIMIZED_BYTES = 256 * 1024

# What the optimizer is sent, before the function's steps.
cdef struct Version:
    Version* next
    CompileJob* job
    uint32_t function
    uint32_t loop
    size_t piece  # its place among the module's

# Only the first version can be pending.
cdef struct Tiering:
    Version* versions
    bint is_waiting
    uint64_t ticks

cdef JobRunner job_runner
cdef void (*wait_for_job)(CompileJob*) noexcept nogil


cdef void install_wasm_tiers(JobRunner runner, void (*wait)(CompileJob*) noexcept nogil) noexcept nogil:
    global job_runner, wait_for_job
    job_runner, wait_for_job = runner, wait


cdef Tiering* tiering_of(DecodedModule* module) except NULL nogil:
    if module.tiering == NULL:
        module.tiering = arena_allocate(&module.arena, sizeof(Tiering))
    return <Tiering*>module.tiering


cdef int submit(WasmContext* context, uint32_t function, uint32_t loop) except -1 nogil:
    cdef Isolate* vm = <Isolate*>context.limits
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef Tiering* tiering = tiering_of(module)
    cdef Version* version = <Version*>arena_allocate(&module.arena, sizeof(Version))
    cdef WasmRequest request = WasmRequest(<uint64_t>module.entries, <uint64_t>vm, function, loop, 0, False)
    cdef WasmPiece piece = WasmPiece(NULL, 0, function, 0, 0, 0, loop != 0)
    if module.memory_count:
        request.least_pages = module.memories.minimum
        request.is_memory_fixed = module.memories.has_maximum and module.memories.minimum == module.memories.maximum
    cdef Buffer message
    buffer_init(&message, &vm.heap.limits)
    try:
        buffer_append(&message, &request, sizeof(WasmRequest))
        validate_functions(vm, module, function, function + 1, &message)
        version[0] = Version(tiering.versions, NULL, function, loop, module.pieces.size)
        buffer_append(&module.pieces, &piece, sizeof(WasmPiece))
        version.job = submit_compile_job(job_runner, message.data, message.size)
        message.data = NULL
    finally:
        buffer_free(&message)
    tiering.versions, tiering.is_waiting = version, True
    module.functions[function].is_tried = True
    return 0


cdef void collect_job(WasmContext* context, Tiering* tiering) noexcept nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef Version* version = tiering.versions
    cdef JobState state = compile_job_state(version.job)
    cdef WasmPiece* piece = <WasmPiece*>(module.pieces.data + version.piece)
    cdef Executable code
    tiering.is_waiting = state == JOB_PENDING
    if state == JOB_COMPILED:
        code = version.job.code
        piece.start, piece.size = code.start, code.size - (code.start - <char*>code.pages)
        if version.loop == 0:
            module.entries[version.function].code = code.start
        module.entries[version.function].heat = 0
        module.optimized_bytes += code.size
        meter_module(<Isolate*>context.limits, context.owner)
    elif state == JOB_REFUSED:
        module.functions[version.function].is_refused = True
    elif state == JOB_ABANDONED:
        module.functions[version.function].is_tried = version.loop != 0
        module.entries[version.function].heat = 0
        tiering.versions = version.next
        release_compile_job(version.job)


cdef int optimize_at_once(WasmContext* context, uint32_t function, uint32_t loop) except -1 nogil:
    submit(context, function, loop)
    cdef Tiering* tiering = tiering_of(<DecodedModule*>context.module)
    wait_for_job(tiering.versions.job)
    collect_job(context, tiering)
    return 0


cdef Version* find_version(Tiering* tiering, uint32_t function, uint32_t loop) noexcept nogil:
    cdef Version* version = tiering.versions
    while version != NULL and not (version.function == function and version.loop == loop):
        version = version.next
    return version


cdef inline bint is_installed(Tiering* tiering, Version* version) noexcept nogil:
    return not (tiering.is_waiting and version == tiering.versions) and compile_job_state(version.job) == JOB_COMPILED


cdef inline uint64_t cost_in_ticks(WasmFunction* function) noexcept nogil:
    return FUNCTION_TICKS + function.body.size // BYTES_PER_TICK


cdef uint32_t best_candidate(DecodedModule* module, uint32_t best) noexcept nogil:
    """The function that has run longest for what it will cost to compile."""
    cdef uint32_t index
    cdef WasmFunction* functions = module.functions
    for index in range(module.function_count):
        if not functions[index].is_tried and functions[index].body.size <= MAX_OPTIMIZED_BYTES and (
            module.entries[index].heat * cost_in_ticks(&functions[best])
            > module.entries[best].heat * cost_in_ticks(&functions[index])
        ):
            best = index
    return best


cdef int64_t wasm_tick(WasmContext* context, uint64_t function, uint64_t loop) except -1 nogil:
    cdef Isolate* vm = <Isolate*>context.limits
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef WasmEntry* entry = &module.entries[function]
    cdef WasmFunction* details = &module.functions[function]
    entry.budget = TICK_BUDGET
    poll_isolate(vm, TICK_WORK)
    if not vm.jit or details.is_refused or details.body.size > MAX_OPTIMIZED_BYTES:
        return 0
    cdef Tiering* tiering = tiering_of(module)
    tiering.ticks += 1
    entry.heat += 1
    if tiering.is_waiting:
        collect_job(context, tiering)
    cdef Version* version = find_version(tiering, function, loop) if loop and details.is_tried else NULL
    if version != NULL:
        return <int64_t>version.job.code.start if is_installed(tiering, version) else 0
    if tiering.is_waiting or details.is_refused or tiering.ticks < MODULE_TICKS:
        return 0
    if entry.heat < cost_in_ticks(details):
        return 0
    if not details.is_tried:
        submit(context, best_candidate(module, function), 0)
    elif loop:
        submit(context, function, loop)
    return 0


cdef int64_t wasm_first_call(WasmContext* context, void* row) except -1 nogil:
    cdef uint32_t function = context.called_function
    cdef Isolate* vm = <Isolate*>context.limits
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef WasmDefinition* type = type_of_function(module, function)
    cdef size_t size = type.parameters.size * WASM_SLOT_BYTES if type.shared.passing else 0
    # The collector does not look into the row of a tail call.
    cdef void* arguments = memcpy(on_the_stack(size + 1), row, size) if size else NULL
    check_recursion(vm)
    module.entries[function] = WasmEntry(compile_baseline(vm, module, function), TICK_BUDGET, 0)
    meter_module(vm, context.owner)
    if vm.eager_jit and module.functions[function].body.size <= MAX_OPTIMIZED_BYTES:
        optimize_at_once(context, function, 0)
    keep_alive(arguments)
    return <int64_t>module.entries[function].code


cdef void release_optimized_code(DecodedModule* module) noexcept nogil:
    cdef Version* version = (<Tiering*>module.tiering).versions if module.tiering != NULL else NULL
    while version != NULL:
        release_compile_job(version.job)
        version = version.next
