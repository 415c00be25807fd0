"""A module has one job at a time in each back end. Ticks sample where time goes, and their counts decide what is next.

A function's entry is compiled first. If a call of it still goes on ticking in a loop after that, a version that starts
at the loop is made too. Code never goes back to a lower level, and lasts as long as the module.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from jsengine.backend.jobs cimport (
    CompileJob, JOB_ABANDONED, JOB_COMPILED, JOB_PENDING, JOB_REFUSED, JobRunner, JobState, compile_job_state,
    contended_seconds, release_compile_job, submit_compile_job, submit_quick_job,
)
from jsengine.backend.low.quick cimport has_quick_back_end
from jsengine.base.arena cimport arena_allocate
from jsengine.base.buffer cimport Buffer, buffer_append, buffer_extend, buffer_free, buffer_init, buffer_surrender
from jsengine.base.limits cimport Limits
from jsengine.base.platform cimport keep_alive, monotonic_seconds, on_the_stack
from jsengine.heap.wasm_cells_gen cimport WasmContext
from jsengine.objects.isolate cimport Isolate, check_recursion, poll_isolate
from jsengine.runtime.lifecycle cimport EAGER_LLVM, EAGER_MIXED
from jsengine.wasm.baseline cimport compile_baseline
from jsengine.wasm.decoder cimport meter_module
from jsengine.wasm.helpers cimport isolate_of
from jsengine.wasm.module cimport DecodedModule, WasmEntry, type_of_function
from jsengine.wasm.numbers_gen cimport DO_CALL, DO_LOOP, DO_TAIL_CALL_REFERENCE, MACHINE_V128, WASM_SLOT_BYTES
from jsengine.wasm.quick.batches cimport CompiledFunction, run_quick_wasm_job
from jsengine.wasm.stack_frames cimport WasmPiece, WasmSite
from jsengine.wasm.steps cimport OperationFacts, WasmRequest, WasmStep, operation_facts
from jsengine.wasm.types cimport WasmDefinition
from jsengine.wasm.validator cimport validate_functions

cdef enum:
    # Some tens of microseconds.
    TICK_BUDGET = 16000
    FIRST_BUDGET = 4000
    TICK_WORK = 2000
    # Starting a thread, and loading LLVM, are not worth it for a module that has run for less than these.
    MODULE_TICKS_FOR_QUICK = 16
    MODULE_TICKS_FOR_LLVM = 300
    QUICK_BYTES_PER_TICK = 1000
    LLVM_TICKS = 8
    LLVM_BYTES_PER_TICK = 24
    # Quick code has so much less to gain from LLVM than the baseline's has: most with vectors, and then in tight loops.
    PATIENCE_WITH_VECTORS = 1
    PATIENCE_WITH_LOOPS = 6
    PATIENCE_OTHERWISE = 60
    # LLVM rests for so many times as long as it last worked, and as it kept another thread waiting.
    LLVM_REST = 2
    CONTENDED_REST = 10
    # LLVM takes seconds over this much, and a fork or the exit must wait for it.
    MAX_OPTIMIZED_BYTES = 256 * 1024
    BATCH_BYTES = 32 * 1024
    # Of the functions that tests have compiled at once.
    LLVM_SHARE = 5

cdef enum Level:
    QUICK, THOROUGH, LEVELS

cdef enum Standing:
    ORDERED, INSTALLED, REFUSED

cdef struct Version:
    Version* next  # of its function
    Version* next_in_lane
    char* code
    CompileJob* job  # which owns the code, in the first version that it made
    uint32_t function
    uint32_t loop
    Level level
    Standing standing
    uint32_t patience

cdef struct Lane:
    Version* waiting
    Version* running
    CompileJob* job
    double rests_until

cdef struct Tiering:
    Lane[<int>LEVELS] lanes
    Version** versions  # by function
    uint64_t ticks
    # Where quick code leaves its locals for LLVM's.
    char* row
    size_t row_size

cdef JobRunner job_runner
cdef PieceObserver piece_observer
cdef void (*wait_for_job)(CompileJob*) noexcept nogil


cdef void install_wasm_tiers(JobRunner runner, void (*wait)(CompileJob*) noexcept nogil) noexcept nogil:
    global job_runner, wait_for_job
    job_runner, wait_for_job = runner, wait


cdef void observe_wasm_code(PieceObserver observer) noexcept nogil:
    global piece_observer
    piece_observer = observer


cdef void announce_last_piece(DecodedModule* module, const char* tier) noexcept nogil:
    if piece_observer != NULL:
        piece_observer(tier, <WasmPiece*>(module.pieces.data + module.pieces.size) - 1)


cdef Tiering* tiering_of(DecodedModule* module) except NULL nogil:
    cdef Tiering* tiering = <Tiering*>module.tiering
    if tiering == NULL:
        tiering = <Tiering*>arena_allocate(&module.arena, sizeof(Tiering))
        tiering.versions = <Version**>arena_allocate(&module.arena, module.function_count * sizeof(Version*))
        module.tiering = tiering
    return tiering


cdef Version* find_version(Tiering* tiering, Level level, uint32_t function, uint32_t loop) noexcept nogil:
    cdef Version* version = tiering.versions[function]
    while version != NULL and not (version.level == level and version.loop == loop):
        version = version.next
    return version


cdef inline bint stands_as(Version* version, Standing standing) noexcept nogil:
    return version != NULL and version.standing == standing


# Jobs

cdef int order_version(DecodedModule* module, Level level, uint32_t function, uint32_t loop) except -1 nogil:
    cdef Tiering* tiering = tiering_of(module)
    cdef Version* version = <Version*>arena_allocate(&module.arena, sizeof(Version))
    cdef Lane* lane = &tiering.lanes[<int>level]
    version[0] = Version(tiering.versions[function], lane.waiting, NULL, NULL, function, loop, level, ORDERED, 1)
    tiering.versions[function] = lane.waiting = version
    return 0


cdef void weigh_steps(WasmRequest* request, Version* version) noexcept nogil:
    cdef const WasmStep* steps = <WasmStep*>(request + 1)
    cdef const OperationFacts* facts
    cdef uint32_t index, loop_end = 0
    cdef bint loops_over_vectors = False
    for index in range(request.step_count):
        if steps[index].action == DO_LOOP:
            loop_end = index + steps[index].d
        elif DO_CALL <= steps[index].action <= DO_TAIL_CALL_REFERENCE:
            loop_end = 0
        elif index + 1 == loop_end:
            request.has_loop_without_calls = True
        facts = operation_facts(steps[index].action)
        loops_over_vectors |= index < loop_end and facts.result == MACHINE_V128 and not facts.access
    version.patience = PATIENCE_WITH_LOOPS if request.has_loop_without_calls else PATIENCE_OTHERWISE
    if loops_over_vectors:
        version.patience = PATIENCE_WITH_VECTORS


cdef int write_request(WasmContext* context, Version* version, Buffer* message) except -1 nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef Tiering* tiering = tiering_of(module)
    cdef size_t start = message.size
    buffer_extend(message, sizeof(WasmRequest))
    validate_functions(isolate_of(context), module, version.function, version.function + 1, message)
    cdef WasmRequest* request = <WasmRequest*>(message.data + start)
    cdef size_t row_size = ((<WasmStep*>(request + 1)).a + 1) * WASM_SLOT_BYTES
    if row_size > tiering.row_size:
        tiering.row, tiering.row_size = <char*>arena_allocate(&module.arena, 2 * row_size), 2 * row_size
    request[0] = WasmRequest(
        <uint64_t>module.entries, <uint64_t>context.limits, <uint64_t>tiering.row, version.function, version.loop,
        (message.size - start - sizeof(WasmRequest)) // sizeof(WasmStep), 0, False, False, False,
    )
    weigh_steps(request, version)
    request.may_be_optimized = module.functions[version.function].body.size <= MAX_OPTIMIZED_BYTES
    if module.memory_count:
        request.least_pages = module.memories.minimum
        request.is_memory_fixed = module.memories.has_maximum and module.memories.minimum == module.memories.maximum
    return 0


cdef int start_job(WasmContext* context, Level level) except -1 nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef Lane* lane = &tiering_of(module).lanes[<int>level]
    cdef Version* last = lane.waiting
    cdef size_t size = module.functions[last.function].body.size
    cdef Buffer message
    buffer_init(&message, <Limits*>context.limits)
    try:
        write_request(context, last, &message)
        while level == QUICK and last.next_in_lane != NULL and size < BATCH_BYTES:
            last = last.next_in_lane
            size += module.functions[last.function].body.size
            write_request(context, last, &message)
        size = message.size
        if level == QUICK:
            lane.job = submit_quick_job(run_quick_wasm_job, buffer_surrender(&message), size)
        else:
            lane.job = submit_compile_job(job_runner, buffer_surrender(&message), size)
    finally:
        buffer_free(&message)
    lane.running, lane.waiting, last.next_in_lane = lane.waiting, last.next_in_lane, NULL
    return 0


cdef int install(DecodedModule* module, Version* version, char* code, CompiledFunction* made) except -1 nogil:
    cdef WasmPiece piece = WasmPiece(
        code + made.start, made.size, version.function, module.sites.size // sizeof(WasmSite), made.site_count, 0,
        version.loop != 0,
    )
    if made.size == 0:
        return 0
    buffer_append(&module.sites, made + 1, made.site_count * sizeof(WasmSite))
    buffer_append(&module.pieces, &piece, sizeof(WasmPiece))
    announce_last_piece(module, <const char*>"wasm-quick" if version.level == QUICK else <const char*>"wasm")
    version.code, version.standing = piece.start, INSTALLED
    if version.loop == 0:
        module.entries[version.function].code = piece.start
    module.entries[version.function].heat = 0
    return 0


cdef void postpone(DecodedModule* module, Version* version) noexcept nogil:
    cdef Version** link
    while version != NULL:
        link = &(<Tiering*>module.tiering).versions[version.function]
        while link[0] != version:
            link = &link[0].next
        link[0], module.entries[version.function].heat = version.next, 0
        version = version.next_in_lane


cdef int collect_job(WasmContext* context, Lane* lane) except -1 nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef CompileJob* job = lane.job
    cdef JobState state = compile_job_state(job)
    cdef Version* version = lane.running
    if state == JOB_PENDING:
        return 0
    if state == JOB_COMPILED:
        version.job = job
        module.optimized_bytes += job.code.size
        lane.rests_until = monotonic_seconds() + job.seconds * <int>LLVM_REST
        lane.rests_until += contended_seconds(job) * <int>CONTENDED_REST
    else:
        release_compile_job(job)
    lane.job = NULL
    if state == JOB_ABANDONED:
        postpone(module, version)
        return 0
    while version != NULL:
        version.standing, version = REFUSED, version.next_in_lane
    if state == JOB_REFUSED:
        return 0
    cdef CompiledFunction whole = CompiledFunction(0, job.code.size - (job.code.start - <char*>job.code.pages), 0)
    cdef CompiledFunction* made = <CompiledFunction*>job.details if lane.running.level == QUICK else &whole
    version = lane.running
    while version != NULL:
        install(module, version, job.code.start, made)
        version, made = version.next_in_lane, <CompiledFunction*>(<WasmSite*>(made + 1) + made.site_count)
    meter_module(isolate_of(context), context.owner)
    return 0


cdef int compile_at_once(WasmContext* context, Level level, uint32_t function) except -1 nogil:
    cdef Lane* lane = &tiering_of(<DecodedModule*>context.module).lanes[<int>level]
    order_version(<DecodedModule*>context.module, level, function, 0)
    while lane.job != NULL or lane.waiting != NULL:
        if lane.job == NULL:
            start_job(context, level)
        wait_for_job(lane.job)
        collect_job(context, lane)
    return 0


# What to compile

cdef inline uint64_t patience(DecodedModule* module, uint32_t function) noexcept nogil:
    cdef Version* quick = find_version(<Tiering*>module.tiering, QUICK, function, 0)
    return quick.patience if stands_as(quick, INSTALLED) else 1


cdef inline uint64_t cost_in_ticks(DecodedModule* module, Level level, uint32_t function) noexcept nogil:
    cdef size_t size = module.functions[function].body.size
    if level == QUICK:
        return 1 + size // QUICK_BYTES_PER_TICK
    return (LLVM_TICKS + size // LLVM_BYTES_PER_TICK) * patience(module, function)


cdef bint is_ready_for_llvm(DecodedModule* module, uint32_t function) noexcept nogil:
    cdef Version* quick = find_version(<Tiering*>module.tiering, QUICK, function, 0)
    if has_quick_back_end() and (quick == NULL or quick.standing == ORDERED):
        return False
    return module.functions[function].body.size <= MAX_OPTIMIZED_BYTES


cdef uint32_t best_for_llvm(DecodedModule* module, uint32_t best) noexcept nogil:
    """The function that has run longest for what it will cost to compile."""
    cdef uint32_t index
    cdef uint64_t best_cost = cost_in_ticks(module, THOROUGH, best)
    for index in range(module.function_count):
        if module.entries[index].heat and (
            module.entries[index].heat * best_cost > module.entries[best].heat * cost_in_ticks(module, THOROUGH, index)
            and is_ready_for_llvm(module, index) and find_version(<Tiering*>module.tiering, THOROUGH, index, 0) == NULL
        ):
            best, best_cost = index, cost_in_ticks(module, THOROUGH, index)
    return best


cdef int64_t seek_level(DecodedModule* module, Level level, uint32_t function, uint32_t loop) except -1 nogil:
    """Gives the code for that loop if there is any, and else may order what is missing."""
    cdef Tiering* tiering = <Tiering*>module.tiering
    cdef Version* entry = find_version(tiering, level, function, 0)
    cdef Version* version = find_version(tiering, level, function, loop)
    if version != NULL or (entry != NULL and entry.standing != INSTALLED):
        return <int64_t>version.code if version != NULL and loop else 0
    if module.entries[function].heat < cost_in_ticks(module, level, function):
        return 0
    if level == QUICK:
        return order_version(module, level, function, loop if entry != NULL else 0)
    if tiering.lanes[<int>level].job != NULL or tiering.ticks < MODULE_TICKS_FOR_LLVM * patience(module, function):
        return 0
    if patience(module, function) > 1 and monotonic_seconds() < tiering.lanes[<int>level].rests_until:
        return 0
    if entry != NULL:
        order_version(module, level, function, loop)
    elif is_ready_for_llvm(module, function):
        order_version(module, level, best_for_llvm(module, function), 0)
    return 0


cdef int64_t tick(WasmContext* context, uint32_t function, uint32_t loop, bint is_quick) except -1 nogil:
    cdef Isolate* vm = isolate_of(context)
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef int level
    module.entries[function].budget = QUICK_BUDGET if is_quick else TICK_BUDGET
    poll_isolate(vm, TICK_WORK)
    if not vm.jit:
        return 0
    cdef Tiering* tiering = tiering_of(module)
    tiering.ticks += 1
    module.entries[function].heat += 1
    for level in range(<int>LEVELS):
        if tiering.lanes[level].job != NULL:
            collect_job(context, &tiering.lanes[level])
    is_quick |= not has_quick_back_end() or stands_as(find_version(tiering, QUICK, function, 0), REFUSED)
    cdef int64_t code = seek_level(module, THOROUGH if is_quick else QUICK, function, loop)
    for level in range(<int>LEVELS if tiering.ticks >= MODULE_TICKS_FOR_QUICK else 0):
        if tiering.lanes[level].job == NULL and tiering.lanes[level].waiting != NULL:
            start_job(context, <Level>level)
    return code


cdef int64_t wasm_tick(WasmContext* context, uint64_t function, uint64_t loop) except -1 nogil:
    return tick(context, function, loop, False)


cdef int64_t wasm_quick_tick(WasmContext* context, uint64_t function, uint64_t loop) except -1 nogil:
    return tick(context, function, loop, True)


cdef int compile_eagerly(WasmContext* context, uint32_t function) except -1 nogil:
    cdef int choice = isolate_of(context).eager_jit
    cdef bint is_thorough = choice == EAGER_LLVM or (choice == EAGER_MIXED and function % LLVM_SHARE == 0)
    if has_quick_back_end():
        compile_at_once(context, QUICK, function)
    if is_thorough and is_ready_for_llvm(<DecodedModule*>context.module, function):
        compile_at_once(context, THOROUGH, function)
    return 0


cdef int64_t wasm_first_call(WasmContext* context, void* row) except -1 nogil:
    cdef uint32_t function = context.called_function
    cdef Isolate* vm = isolate_of(context)
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef WasmDefinition* type = type_of_function(module, function)
    cdef size_t size = type.parameters.size * WASM_SLOT_BYTES if type.shared.passing else 0
    # The collector does not look into the row of a tail call.
    cdef void* arguments = memcpy(on_the_stack(size + 1), row, size) if size else NULL
    check_recursion(vm)
    module.entries[function] = WasmEntry(compile_baseline(vm, module, function), FIRST_BUDGET, 0)
    announce_last_piece(module, "wasm-baseline")
    meter_module(vm, context.owner)
    if vm.eager_jit:
        compile_eagerly(context, function)
    keep_alive(arguments)
    return <int64_t>module.entries[function].code


cdef void release_optimized_code(DecodedModule* module) noexcept nogil:
    cdef Tiering* tiering = <Tiering*>module.tiering
    cdef size_t index
    cdef Version* version
    if tiering == NULL:
        return
    for index in range(<size_t>LEVELS):
        if tiering.lanes[index].job != NULL:
            release_compile_job(tiering.lanes[index].job)
    for index in range(module.function_count):
        version = tiering.versions[index]
        while version != NULL:
            if version.job != NULL:
                release_compile_job(version.job)
            version = version.next
