"""Heat decides what gets quick code: the interpreter's work on a function, and the exits from its code, add to it.

An isolate has one job for each back end at a time. Meanwhile it remembers the spot with the most heat for its size,
which goes next, with the feedback of that moment. Code that guesses wrong stays in use until it is replaced, since an
exit costs little. Each attempt doubles the heat that the next one needs, so no program can keep the compiler going in
circles. Quick code is sampled at its interrupts, and what takes the most time for its size is made thorough.
"""

from libc.stdint cimport INT32_MAX, UINT32_MAX, int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp

from jsengine.backend.jobs cimport (
    CompileJob, JOB_ABANDONED, JOB_COMPILED, JOB_PENDING, JOB_REFUSED, JobRunner, JobState, compile_job_state,
    contended_seconds, release_compile_job, submit_compile_job, submit_quick_job,
)
from jsengine.backend.low.quick cimport has_quick_back_end
from jsengine.base.platform cimport atomic_add, monotonic_seconds
from jsengine.base.reserve cimport vital_zeroed
from jsengine.baseline.policy cimport age_baseline_code
from jsengine.bytecode.constants_gen cimport FUNCTION_REGISTER, HINT_DEOPTIMIZED
from jsengine.bytecode.format cimport FUNCTION_ASYNC, FUNCTION_GENERATOR
from jsengine.heap.compiled_cells_gen cimport CompiledUnit, HotSpot, KIND_COMPILED_UNIT
from jsengine.heap.core_cells_gen cimport Code, Coroutine, External, Function, Value, Vector, Watchpoint, WeakVector
from jsengine.heap.heap cimport allocate_old, new_external
from jsengine.heap.value cimport HOLE, UNDEFINED
from jsengine.interpreter.frames cimport SUSPEND_UNITS
from jsengine.jit.exit_format cimport ExitEvidence, ExitHeader, UnitDetails, exit_evidence, unit_exit
from jsengine.jit.observation cimport Observation, RunningLoop, TierObserver
from jsengine.jit.pipeline cimport prepare_optimizer, run_quick_job
from jsengine.jit.request cimport bytecode_of, make_request
from jsengine.jit.spots cimport (
    AT_ENTRY, drop_cold_units, drop_if_invalid, drop_units, is_loop_spot, resumption_at, spot_at,
)
from jsengine.objects.function cimport INITIAL_BUDGET
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Arguments, Entry, Frame, Isolate, drop_handle, handle_value, new_handle, store
from jsengine.objects.tracer cimport tracer_allows_optimizing
from jsengine.objects.vector cimport weak_append
from jsengine.objects.watchpoint cimport add_dependent, new_watchpoint
from jsengine.runtime.lifecycle cimport EAGER_LLVM, EAGER_MIXED

cdef enum:
    # Heat is counted in units of bytecode run. A million take the interpreter about half a millisecond.
    LEAST_HEAT = 100_000
    HEAT_PER_UNIT = 400
    HEAT_PER_EXIT = 4000
    # Where LLVM has to make all code, that takes this many times the heat, and loading it takes the next.
    LLVM_FACTOR = 16
    HEAT_TO_LOAD_LLVM = 400_000_000
    # For each second of compiling, this much must have been interpreted.
    HEAT_PER_COMPILER_SECOND = 200_000_000
    HEAT_PER_CONTENDED_SECOND = 2_000_000_000
    HEAT_PER_MICROSECOND = 1000
    MOST_DOUBLINGS = 30
    # While a function has a compiled loop, the interpreter looks in this often.
    SHORT_BUDGET = 500
    EAGER_BUDGET = 1
    EAGER_ATTEMPTS = 6
    EAGER_THOROUGH_SHARE = 5
    # A call that outlasts this many budgets will not be helped soon by compiling the function's entry.
    LONG_STREAK = 20
    # An exit is looked into if it has this share of a unit's failures.
    NOTABLE_SHARE = 8
    REPORTS_PER_CLOCK_READING = 64

# Time in quick code, in microseconds.
cdef enum:
    LONGEST_SAMPLE = 1000
    TIME_TO_LOAD_LLVM = 1_000_000
    TIME_PER_REVIEW = 2000
    # About what LLVM takes: so much for any unit, and so much for each instruction.
    LEAST_TIME = 5000
    TIME_PER_INSTRUCTION = 40
    # Vectors gain this many times more than better scalar code does.
    BULK_GAIN = 8
    AGING = 8
    LARGEST_THOROUGH = 20_000

cdef const double PERIOD_SECONDS = 10

# An isolate's use of one back end.
cdef struct JobSlot:
    CompileJob* job
    uint32_t unit  # a handle
    uint32_t attempts  # of its spot when the job began
    double credit  # heat that has not yet been spent on compiling

cdef struct TieringState:
    JobSlot quick
    JobSlot thorough
    uint32_t units  # this and the next two are handles; a WeakVector
    uint32_t best_spot
    uint32_t best_function
    double best_score
    uint32_t reports
    double period_end
    double last_sample
    uint64_t unreviewed_time
    Observation observation

cdef JobRunner thorough_runner
cdef void (*job_waiter)(CompileJob*) noexcept nogil
cdef CodeNamer code_namer
cdef int64_t time_in_quick_code = 0
cdef bint has_used_llvm = False


cdef void install_tiering_policy(JobRunner runner, void (*wait)(CompileJob*) noexcept nogil) noexcept nogil:
    global thorough_runner, job_waiter
    thorough_runner, job_waiter = runner, wait
    hooks.function_is_hot = function_is_hot
    hooks.loop_is_hot = loop_is_hot
    hooks.resumption_is_hot = resumption_is_hot
    hooks.shed_optimized_code = shed_optimized_code


cdef void wait_for_job(CompileJob* job) noexcept nogil:
    job_waiter(job)


cdef void observe_optimized_code(CodeNamer namer) noexcept nogil:
    global code_namer
    code_namer = namer


cdef TieringState* tiering_state(Isolate* vm) noexcept nogil:
    if vm.optimizer == NULL:
        vm.optimizer = vital_zeroed(sizeof(TieringState))
    return <TieringState*>vm.optimizer


cdef Observation* observation_of(Isolate* vm) noexcept nogil:
    return &tiering_state(vm).observation


cdef void free_tiering_state(Isolate* vm) noexcept nogil:
    cdef TieringState* state = <TieringState*>vm.optimizer
    if state != NULL and state.quick.job != NULL:
        release_compile_job(state.quick.job)
    if state != NULL and state.thorough.job != NULL:
        release_compile_job(state.thorough.job)
    free(state)
    vm.optimizer = NULL


# Jobs

cdef void name_suspects(CompiledUnit* unit) noexcept nogil:
    """An exit that is taken without teaching the interpreter anything would come back with the same feedback."""
    cdef size_t number, index
    cdef ExitHeader* header
    cdef ExitEvidence* evidence
    for number in range((<UnitDetails*>unit.details).exit_count):
        header = unit_exit(unit.details, number)
        if header.failures == 0 or header.suspect == NULL or header.failures * NOTABLE_SHARE < unit.failures:
            continue
        evidence = exit_evidence(unit.details, header)
        for index in range(header.evidence_count):
            if memcmp(evidence[index].place, &evidence[index].bits, evidence[index].size) != 0:
                break
        else:
            header.suspect[0] |= HINT_DEOPTIMIZED


cdef CompiledUnit* new_compiled_unit(Isolate* vm, HotSpot* spot) noexcept nogil:
    cdef CompiledUnit* unit = <CompiledUnit*>allocate_old(&vm.heap, KIND_COMPILED_UNIT, sizeof(CompiledUnit))
    unit.isolate = vm
    store(vm, unit, &unit.spot, spot)
    store(vm, unit, &unit.watchpoint, new_watchpoint(vm))
    return unit


cdef char* request_for_listing(Isolate* vm, Function* function, size_t* size) noexcept nogil:
    prepare_optimizer()
    return make_request(vm, new_compiled_unit(vm, spot_at(vm, function.code, AT_ENTRY)), function, True, size)


cdef JobSlot* first_slot(TieringState* state) noexcept nogil:
    return &state.quick if has_quick_back_end() else &state.thorough


cdef void start_job(Isolate* vm, JobSlot* slot, HotSpot* spot, Function* function) noexcept nogil:
    global has_used_llvm
    cdef bint is_thorough = slot == &tiering_state(vm).thorough
    prepare_optimizer()
    if spot.unit != NULL:
        name_suspects(spot.unit)
    cdef CompiledUnit* unit = new_compiled_unit(vm, spot)
    cdef size_t size
    cdef char* request = make_request(vm, unit, function, is_thorough, &size)
    slot.unit, slot.attempts = new_handle(vm, <Value>unit), spot.attempts
    if is_thorough:
        slot.job, has_used_llvm = submit_compile_job(thorough_runner, request, size), True
    else:
        slot.job = submit_quick_job(run_quick_job, request, size)


cdef void keep_used_cells(Vector* table, UnitDetails* details) noexcept nogil:
    """Their indices are in ascending order."""
    cdef uint64_t* used = details.words + details.assumption_count
    cdef size_t index, kept = 0
    for index in range(table.capacity):
        if kept < details.cell_count and used[kept] == index:
            kept += 1
        else:
            table.items[index] = NULL


cdef void remember_unit(Isolate* vm, CompiledUnit* unit) noexcept nogil:
    cdef TieringState* state = tiering_state(vm)
    cdef WeakVector* units = remembered_units(vm)
    if units != NULL:
        drop_handle(vm, state.units)
    state.units = new_handle(vm, <Value>weak_append(vm, units, unit))


cdef WeakVector* remembered_units(Isolate* vm) noexcept nogil:
    cdef TieringState* state = <TieringState*>vm.optimizer
    return <WeakVector*>handle_value(vm, state.units) if state != NULL and state.units else NULL


cdef External* memory_of_job(Isolate* vm, CompileJob* job) noexcept nogil:
    return new_external(&vm.heap, job, release_compile_job, job.code.size + job.details_size)


cdef void install_unit(Isolate* vm, CompiledUnit* unit, size_t code_size, double seconds) noexcept nogil:
    cdef UnitDetails* details = <UnitDetails*>unit.details
    cdef size_t index
    for index in range(details.assumption_count):
        add_dependent(vm, <Watchpoint*>unit.table.items[details.words[index]], unit.watchpoint)
    if not unit.watchpoint.intact:
        return
    store(vm, unit.spot, &unit.spot.unit, unit)
    unit.size = details.size
    cdef TierObserver* observer = observation_of(vm).observer
    if observer != NULL:
        observer.installed(observer, unit, seconds)
    if code_namer != NULL:
        code_namer(unit.spot, <char*>unit.entry, code_size)
    remember_unit(vm, unit)
    if unit.spot.offset == AT_ENTRY:
        unit.spot.code.entry = unit.entry
    elif is_loop_spot(unit.spot):
        (<HotSpot*>unit.spot.code.optimized).has_loop_unit = True


cdef double cost_of(CompileJob* job) noexcept nogil:
    return job.seconds * HEAT_PER_COMPILER_SECOND + contended_seconds(job) * HEAT_PER_CONTENDED_SECOND


cdef void collect_job(Isolate* vm, JobSlot* slot) noexcept nogil:
    cdef CompileJob* job = slot.job
    if job == NULL or compile_job_state(job) == JOB_PENDING:
        return
    cdef JobState outcome = compile_job_state(job)
    cdef CompiledUnit* unit = <CompiledUnit*>handle_value(vm, slot.unit)
    cdef HotSpot* spot = unit.spot
    drop_handle(vm, slot.unit)
    slot.job = NULL
    slot.credit -= cost_of(job)
    if slot == first_slot(tiering_state(vm)):
        spot.heat = 0
        spot.attempts += outcome != JOB_ABANDONED and wants_code(spot)
        spot.refused = outcome == JOB_REFUSED
    elif outcome == JOB_REFUSED and spot.unit != NULL:
        (<UnitDetails*>spot.unit.details).size = 0
    elif spot.attempts != slot.attempts:
        # It has had quick code since, from better feedback.
        outcome = JOB_ABANDONED
    if outcome != JOB_COMPILED:
        release_compile_job(job)
        return
    store(vm, unit, &unit.memory, memory_of_job(vm, job))
    unit.entry, unit.details = job.code.start, <uint64_t*>job.details
    keep_used_cells(unit.table, <UnitDetails*>job.details)
    install_unit(vm, unit, <char*>job.code.pages + job.code.size - job.code.start, job.seconds)


cdef void finish_pending_job(Isolate* vm, JobSlot* slot) noexcept nogil:
    if slot.job != NULL:
        wait_for_job(slot.job)
        collect_job(vm, slot)


cdef void compile_now(Isolate* vm, JobSlot* slot, HotSpot* spot, Function* function) noexcept nogil:
    finish_pending_job(vm, slot)
    if not spot.refused and tracer_allows_optimizing(vm, spot.code):
        start_job(vm, slot, spot, function)
        finish_pending_job(vm, slot)


cdef void compile_entry_now(Isolate* vm, Function* function) noexcept nogil:
    compile_now(vm, first_slot(tiering_state(vm)), spot_at(vm, function.code, AT_ENTRY), function)


cdef void compile_eagerly(Isolate* vm, HotSpot* spot, Function* function) noexcept nogil:
    cdef TieringState* state = tiering_state(vm)
    if not wants_code(spot) or spot.attempts >= EAGER_ATTEMPTS:
        return
    compile_now(vm, first_slot(state), spot, function)
    cdef bint is_sampled = (bytecode_of(spot.code).length + spot.attempts) % EAGER_THOROUGH_SHARE == 0
    cdef int choice = vm.eager_jit
    if spot.unit != NULL and spot.unit.size and (choice == EAGER_LLVM or (choice == EAGER_MIXED and is_sampled)):
        compile_now(vm, &state.thorough, spot, function)


# Choosing

cdef inline bint wants_code(HotSpot* spot) noexcept nogil:
    return not spot.refused and (spot.unit == NULL or spot.unit.failures)


cdef double score_of(HotSpot* spot) noexcept nogil:
    """At least 1 if it is worth compiling."""
    cdef uint64_t needed = LEAST_HEAT + <uint64_t>HEAT_PER_UNIT * bytecode_of(spot.code).length
    needed *= 1 if has_quick_back_end() else <int>LLVM_FACTOR
    return <double>spot.heat / (needed << min(spot.attempts, <uint32_t>MOST_DOUBLINGS))


cdef void forget_best(Isolate* vm, TieringState* state) noexcept nogil:
    if state.best_score:
        drop_handle(vm, state.best_spot)
        drop_handle(vm, state.best_function)
        state.best_score = 0


cdef void abandon_job(Isolate* vm, JobSlot* slot) noexcept nogil:
    if slot.job != NULL:
        release_compile_job(slot.job)
        drop_handle(vm, slot.unit)
        slot.job = NULL


cdef void abandon_compiling(Isolate* vm) noexcept nogil:
    cdef TieringState* state = <TieringState*>vm.optimizer
    if state != NULL:
        forget_best(vm, state)
        abandon_job(vm, &state.quick)
        abandon_job(vm, &state.thorough)


cdef bint shed_optimized_code(Isolate* vm, bint all) noexcept nogil:
    cdef TieringState* state = <TieringState*>vm.optimizer
    if state == NULL:
        return False
    cdef bint had_plans = all and (state.quick.job != NULL or state.thorough.job != NULL or state.best_score != 0)
    if had_plans:
        abandon_compiling(vm)
    return (state.units != 0 and drop_units(<WeakVector*>handle_value(vm, state.units), all)) or had_plans


cdef void age_compiled_code(Isolate* vm) noexcept nogil:
    cdef TieringState* state = <TieringState*>vm.optimizer
    age_baseline_code(vm)
    if state != NULL:
        state.period_end = monotonic_seconds() + PERIOD_SECONDS
    if state != NULL and state.units:
        drop_cold_units(<WeakVector*>handle_value(vm, state.units))


cdef void watch_the_clock(Isolate* vm, TieringState* state) noexcept nogil:
    """However long an isolate has been left alone, that is one period."""
    state.reports += 1
    if state.reports % REPORTS_PER_CLOCK_READING == 0 and monotonic_seconds() > state.period_end:
        age_compiled_code(vm)


cdef void tend_jobs(Isolate* vm, TieringState* state) noexcept nogil:
    """Installs what is ready, and starts on the hottest spot if that can be done now."""
    cdef JobSlot* slot = first_slot(state)
    collect_job(vm, &state.quick)
    collect_job(vm, &state.thorough)
    if state.best_score == 0 or slot.job != NULL:
        return
    if slot.credit > (<int>HEAT_TO_LOAD_LLVM if slot == &state.thorough and not has_used_llvm else 0):
        spot, function = handle_value(vm, state.best_spot), handle_value(vm, state.best_function)
        start_job(vm, slot, <HotSpot*>spot, <Function*>function)
        forget_best(vm, state)


cdef void add_heat(Isolate* vm, HotSpot* spot, Function* function, uint64_t heat) noexcept nogil:
    cdef TieringState* state = tiering_state(vm)
    cdef JobSlot* slot = first_slot(state)
    drop_if_invalid(spot)
    if not tracer_allows_optimizing(vm, spot.code):
        return
    if vm.eager_jit:
        compile_eagerly(vm, spot, function)
        return
    spot.heat += heat
    slot.credit += heat
    watch_the_clock(vm, state)
    cdef double score = score_of(spot)
    if score >= 1 and score > state.best_score and wants_code(spot):
        if slot.job == NULL or (<CompiledUnit*>handle_value(vm, slot.unit)).spot != spot:
            forget_best(vm, state)
            state.best_score = score
            state.best_spot, state.best_function = new_handle(vm, <Value>spot), new_handle(vm, <Value>function)
    tend_jobs(vm, state)


cdef double thorough_score(CompiledUnit* unit) noexcept nogil:
    """At least 1 if it is worth LLVM's time."""
    cdef UnitDetails* details = <UnitDetails*>unit.details
    if not 0 < details.size <= LARGEST_THOROUGH or unit.spot.refused:
        return 0
    cdef double gain = <double>unit.work * (<int>BULK_GAIN if details.has_bulk_loops else 1)
    return gain / (LEAST_TIME + TIME_PER_INSTRUCTION * unit.size)


cdef void make_busiest_thorough(Isolate* vm, TieringState* state) noexcept nogil:
    cdef WeakVector* units = <WeakVector*>handle_value(vm, state.units)
    cdef CompiledUnit* unit
    cdef CompiledUnit* busiest = NULL
    cdef size_t index
    cdef double best_score = 1
    for index in range(units.used):
        unit = <CompiledUnit*>units.items[index]
        if <Value>unit == HOLE or unit.spot.unit != unit:
            units.items[index] = HOLE
        elif thorough_score(unit) > best_score:
            busiest, best_score = unit, thorough_score(unit)
    if busiest == NULL:
        return
    # Work that was done long ago, perhaps before its callers inlined the function, says little.
    for index in range(units.used):
        if units.items[index] != HOLE:
            (<CompiledUnit*>units.items[index]).work -= (<CompiledUnit*>units.items[index]).work // AGING
    busiest.work = 0
    start_job(vm, &state.thorough, busiest.spot, <Function*>busiest.table.items[0])


cdef void review_compiled_code(Isolate* vm, CompiledUnit* unit) noexcept nogil:
    cdef TieringState* state = tiering_state(vm)
    cdef double now = monotonic_seconds()
    cdef uint64_t time = <uint64_t>min((now - state.last_sample) * 1e6 + 0.5, <double>LONGEST_SAMPLE)
    state.last_sample = now
    unit.work += time
    state.unreviewed_time += time
    state.quick.credit += time * HEAT_PER_MICROSECOND
    state.thorough.credit += time * HEAT_PER_MICROSECOND
    watch_the_clock(vm, state)
    if vm.eager_jit:
        return
    tend_jobs(vm, state)
    if state.unreviewed_time < TIME_PER_REVIEW:
        return
    cdef bint may_use_llvm = atomic_add(&time_in_quick_code, state.unreviewed_time) > TIME_TO_LOAD_LLVM
    state.unreviewed_time = 0
    if may_use_llvm and state.thorough.job == NULL and state.thorough.credit > 0:
        make_busiest_thorough(vm, state)


cdef uint64_t renew_budget(Isolate* vm, HotSpot* first) noexcept nogil:
    """Gives the work that was done on the last one."""
    cdef int64_t spent = <int64_t>first.granted - min(first.code.budget, 0)
    first.granted = EAGER_BUDGET if vm.eager_jit else SHORT_BUDGET if first.has_loop_unit else INITIAL_BUDGET
    first.code.budget = first.granted
    return spent


cdef int function_is_hot(Isolate* vm, Function* function) except -1 nogil:
    if not vm.jit:
        function.code.budget = INT32_MAX
        return 0
    cdef HotSpot* first = spot_at(vm, function.code, AT_ENTRY)
    first.streak = 0
    add_heat(vm, first, function, renew_budget(vm, first))
    return 0


cdef void resumption_is_hot(Isolate* vm, Coroutine* coroutine) noexcept nogil:
    cdef Function* function = <Function*>coroutine.registers.items[<int>FUNCTION_REGISTER]
    cdef HotSpot* spot = resumption_at(vm, function.code, coroutine.offset - SUSPEND_UNITS)
    cdef HotSpot* first = <HotSpot*>function.code.optimized
    cdef uint64_t heat = first.unclaimed + (renew_budget(vm, first) if function.code.budget <= 0 else 0)
    first.streak = first.unclaimed = 0
    add_heat(vm, spot, function, heat)


cdef Value enter_noticed(Isolate* vm, Arguments* args) except NULL nogil:
    """The entry of a function whose loops are hot, until its next call."""
    cdef Code* code = (<Function*>args.callee).code
    code.entry = hooks.interpret
    (<HotSpot*>code.optimized).streak = 0
    return (<Entry>hooks.interpret)(vm, args)


cdef Value loop_is_hot(Isolate* vm, Frame* frame, uint16_t* header) except NULL nogil:
    cdef Code* code = frame.code
    if not vm.jit:
        code.budget = INT32_MAX
        return UNDEFINED
    cdef Function* function = <Function*>frame.registers[<int>FUNCTION_REGISTER]
    cdef HotSpot* first = spot_at(vm, code, AT_ENTRY)
    cdef HotSpot* spot = spot_at(vm, code, header - code.units)
    cdef uint64_t spent = renew_budget(vm, first)
    first.streak = min(first.streak + spent, <uint64_t>UINT32_MAX)
    if code.flags & (FUNCTION_ASYNC | FUNCTION_GENERATOR):
        first.unclaimed = first.streak
    if first.refused or vm.eager_jit or first.streak > LONG_STREAK * INITIAL_BUDGET:
        add_heat(vm, spot, function, spent)
    elif not code.flags & FUNCTION_GENERATOR:
        add_heat(vm, first, function, spent)
    if code.entry == hooks.interpret and not first.refused and not vm.eager_jit:
        code.entry = <void*>enter_noticed
    drop_if_invalid(spot)
    return run_loop(vm, spot.unit, frame) if spot.unit != NULL else UNDEFINED


cdef Value run_loop(Isolate* vm, CompiledUnit* unit, Frame* frame) except NULL nogil:
    cdef HotSpot* first = <HotSpot*>frame.code.optimized
    cdef Observation* observation = observation_of(vm)
    cdef RunningLoop loop = RunningLoop(frame, observation.loop)
    observation.loop = &loop
    unit.idle_periods = 0
    try:
        return (<Entry>unit.entry)(vm, <Arguments*>frame)
    finally:
        observation.loop = loop.outer
        # The next loop to turn is likely to be the one around this, which has earned being compiled too.
        first.granted, first.code.budget = INITIAL_BUDGET, 0


cdef void note_wrong_guess(Isolate* vm, CompiledUnit* unit, ExitHeader* header, Function* function) noexcept nogil:
    cdef HotSpot* spot = unit.spot
    cdef TierObserver* observer = observation_of(vm).observer
    if observer != NULL:
        observer.exited(observer, unit, header)
    if unit.failures < UINT32_MAX:
        header.failures += 1
        unit.failures += 1
    if not is_loop_spot(spot):
        (<HotSpot*>spot.code.optimized).streak = 0
    drop_if_invalid(spot)
    # The interpreter has yet to learn from the first failure.
    if unit.failures > 1:
        add_heat(vm, spot, function, HEAT_PER_EXIT)
