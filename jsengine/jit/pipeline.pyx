# cython: infer_types=True
"""In the test modes, the graph is verified after each pass."""

from libc.stdint cimport uint64_t
from libc.stdio cimport fprintf, fputs, stderr
from libc.string cimport memset

from jsengine.backend.jobs cimport CompileJob, JOB_REFUSED, JobState, deliver_job, is_logged
from jsengine.backend.low.llvm_text cimport print_llvm_text
from jsengine.backend.low.quick cimport generate_quick_code
from jsengine.backend.workspace cimport free_workspace, run_in_workspace, write_text
from jsengine.base.lock cimport SpinLock, acquire_lock, release_lock
from jsengine.base.platform cimport monotonic_seconds
from jsengine.base.system cimport thread_seconds
from jsengine.jit.building.entry cimport build_graph, start_graph
from jsengine.jit.exit_format cimport UnitDetails
from jsengine.jit.graph.image cimport open_image, write_function_name
from jsengine.jit.graph.listing cimport write_graph
from jsengine.jit.graph.nodes cimport Graph
from jsengine.jit.graph.numbers_gen cimport DO_ALLOCATE
from jsengine.jit.graph.tables_gen cimport fill_optimizer_tables
from jsengine.jit.graph.verifier cimport verify_graph
from jsengine.jit.lowering.exits cimport unit_details
from jsengine.jit.lowering.unit cimport lower_graph
from jsengine.jit.passes.allocations cimport delay_allocations
from jsengine.jit.passes.bounds cimport remove_settled_checks
from jsengine.jit.passes.bulk_loops cimport add_bulk_loops
from jsengine.jit.passes.dead_code cimport remove_dead_code
from jsengine.jit.passes.escapes cimport replace_unshared_cells
from jsengine.jit.passes.forced_exits cimport force_exits
from jsengine.jit.passes.hoisting cimport hoist_invariants
from jsengine.jit.passes.hole_checks cimport remove_implied_hole_checks
from jsengine.jit.passes.merged_cells cimport merge_new_cells
from jsengine.jit.passes.partial_escapes cimport sink_allocations
from jsengine.jit.passes.phis cimport remove_redundant_phis, select_representations
from jsengine.jit.passes.unreachable cimport remove_unreachable
from jsengine.jit.passes.unsigned_phis cimport hold_unsigned_as_bits
from jsengine.jit.passes.value_numbering cimport number_values

cdef enum:
    # An object may hold another, which is seen to be needless only when the first has gone.
    ALLOCATION_ROUNDS = 6

cdef SpinLock tables_lock
cdef bint has_tables = False


cdef void prepare_optimizer() noexcept nogil:
    global has_tables
    acquire_lock(&tables_lock)
    if not has_tables:
        fill_optimizer_tables()
        has_tables = True
    release_lock(&tables_lock)


cdef void run_pass(Graph* g, void (*run)(Graph*) noexcept nogil) noexcept nogil:
    run(g)
    if g.image.request.eager:
        verify_graph(g)


cdef void choose_phis(Graph* g) noexcept nogil:
    remove_redundant_phis(g)
    select_representations(g)
    hold_unsigned_as_bits(g)


cdef void simplify(Graph* g) noexcept nogil:
    number_values(g)
    remove_unreachable(g)


cdef void settle_allocations(Graph* g) noexcept nogil:
    node = g.last_node
    while node != NULL and node.op != DO_ALLOCATE:
        node = node.made_before
    if node == NULL:
        return
    has_changed = delay_allocations(g)
    for _ in range(<int>ALLOCATION_ROUNDS):
        has_changed |= replace_unshared_cells(g)
        has_changed |= merge_new_cells(g)
        if not has_changed:
            break
        choose_phis(g)
        number_values(g)
        has_changed = remove_unreachable(g)
    if sink_allocations(g):
        choose_phis(g)
        simplify(g)


cdef void optimize_graph(Graph* g) noexcept nogil:
    run_pass(g, choose_phis)
    run_pass(g, hoist_invariants)
    run_pass(g, simplify)
    run_pass(g, settle_allocations)
    run_pass(g, remove_settled_checks)
    run_pass(g, remove_implied_hole_checks)
    run_pass(g, remove_dead_code)


cdef void generate_code(Compilation* work) noexcept nogil:
    cdef bint is_thorough = work.image.request.thorough != 0
    g = &work.graph
    has_bulk_loops = add_bulk_loops(g, not is_thorough)
    if work.image.request.forces_exits:
        run_pass(g, force_exits)
    if work.last_stage == STAGE_OPTIMIZED or is_logged("graph"):
        write_graph(g, &work.text)
        if work.last_stage == STAGE_OPTIMIZED:
            return
        fputs(work.text.data, stderr)
        work.text.size = 0
    lowering = lower_graph(g)
    if is_thorough:
        print_llvm_text(lowering.function, &work.text, &work.inner_text)
        if is_logged("ir"):
            fputs(work.text.data, stderr)
    else:
        work.code = generate_quick_code(lowering.function)
    work.details = unit_details(lowering, 0 if is_thorough else lowering.function.instruction_count, has_bulk_loops)


cdef void run_stages(void* data) noexcept nogil:
    work = <Compilation*>data
    open_image(&work.image, &work.space, work.request, work.request_size)
    start_graph(&work.graph, &work.space, &work.image)
    write_function_name(&work.image, work.graph.root.code, &work.name)
    if work.image.request.offset >= 0:
        write_text(&work.space, &work.name, "@%d", <int>work.image.request.offset)
    build_graph(&work.graph)
    if work.last_stage == STAGE_BUILT:
        write_graph(&work.graph, &work.text)
        return
    optimize_graph(&work.graph)
    generate_code(work)


cdef bint run_compilation(Compilation* work, char* request, size_t size, Stage last_stage) noexcept nogil:
    memset(work, 0, sizeof(Compilation))
    work.request, work.request_size, work.last_stage = request, size, last_stage
    return run_in_workspace(&work.space, run_stages, work)


cdef void log_compilation(Compilation* work, CompileJob* job) noexcept nogil:
    if not is_logged("units") or work.name.data == NULL:
        return
    request = work.image.request
    if work.space.refusal != NULL:
        fprintf(stderr, "%s: refused, since %s\n", work.name.data, work.space.refusal)
        return
    fprintf(
        stderr, "%s: attempt %d, %s, %d units, %d blocks, %d exits, %.2f ms\n", work.name.data,
        <int>request.attempts + 1, <const char*>"thorough" if request.thorough else <const char*>"quick",
        <int>work.graph.root.code.annex.length, <int>work.graph.blocks.count,
        <int>(<UnitDetails*>work.details.items).exit_count, job.seconds * 1000,
    )


cdef JobState deliver_code(Compilation* work, CompileJob* job, const char* code, size_t size) noexcept nogil:
    return deliver_job(job, code, size, work.details.items, work.details.count * sizeof(uint64_t))


cdef JobState run_quick_job(CompileJob* job) noexcept nogil:
    cdef Compilation work
    cdef JobState outcome = JOB_REFUSED
    cdef double started = thread_seconds(), clock_started = monotonic_seconds()
    if run_compilation(&work, job.request, job.request_size, STAGE_MACHINE_CODE):
        outcome = deliver_code(&work, job, work.code.data, work.code.size)
    job.seconds, job.elapsed = thread_seconds() - started, monotonic_seconds() - clock_started
    log_compilation(&work, job)
    free_workspace(&work.space)
    return outcome
