"""An isolate's roots, and what its limits do when they are reached."""

from libc.stdint cimport SIZE_MAX, int32_t, int64_t
from libc.stdlib cimport free, getenv
from libc.string cimport memset, strcmp

from jsengine.base.alarm cimport Alarm, cancel_alarm, set_alarm
from jsengine.base.limits cimport (
    EXCESS_ARRAY_LENGTH, EXCESS_BIGINT_SIZE, EXCESS_MEMORY, EXCESS_STACK, EXCESS_STRING_LENGTH, Excess, Limits,
    bind_stack,
)
from jsengine.base.platform cimport discard_memory, keep_alive, on_the_stack, stack_pointer, unlikely
from jsengine.base.reserve cimport change_reserve, hold_reserve, system_can_spare, vital_zeroed
from jsengine.base.system cimport addresses_are_limited, system_page_size
from jsengine.heap.collector cimport (
    collect_all_in_steps, collect_if_due, free_heap, init_heap, set_stack_base, shrink_heap,
)
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.heap cimport Heap
from jsengine.heap.owner cimport RootSource
from jsengine.heap.pages cimport (
    PAGE_BYTES, PAGE_TAKEN, Page, can_scavenge, give_pages, hold_page_reserve, release_free_arenas, try_take_pages,
)
from jsengine.heap.spaces cimport Spaces, pages_to_scavenge, spaces_of
from jsengine.heap.tracing cimport SlotVisitor
from jsengine.objects.atoms cimport atom_table_bytes, drop_dead_atoms, free_atoms, init_atoms
from jsengine.objects.hooks cimport hooks
from jsengine.objects.intrinsics_gen cimport ROOT_COUNT
from jsengine.objects.isolate cimport Frame, Isolate, STOP_MEMORY
from jsengine.objects.lookup cimport reset_lookup_caches
from jsengine.objects.shape cimport new_null_prototype_keeper
from jsengine.objects.tracer cimport Tracer, tracer_of
from jsengine.objects.vector cimport EMPTY_VECTOR, new_old_vector
from jsengine.objects.watchpoint cimport new_watchpoint
from jsengine.runtime.errors cimport stop_script, throw_range_error

cdef enum:
    ENGINE_STACK_PAGES = 64
    # After a script is stopped for memory, small calls may use this much more, so the host can drop what it kept.
    HEADROOM = 2 << 20
    # The system is asked again whenever a heap has grown by this much.
    UNCHECKED_GROWTH = 4 << 20
    WIPED_AFTER_EXCESS = 64 * 1024
    WIPED_WHEN_TIGHT = 6 * 1024
    # A script that is done within this much work needs no alarm, and so no thread.
    FIRST_POLL_INTERVAL = 200

cdef struct OwnedIsolate:
    Isolate vm
    Page* stack_pages
    size_t memory_limit  # as the host set it
    size_t peak_memory
    Alarm alarm
    size_t reserve  # its share of the process's
    size_t checked_at  # its use of memory when the system last had some to spare
    size_t tolerated  # once the system has refused, how far that use may still grow
    bint was_refused


cdef void visit_roots(Heap* heap, SlotVisitor visit, void* state) noexcept nogil:
    cdef Isolate* vm = <Isolate*>heap
    cdef Value* slot
    visit(state, &vm.exception)
    visit(state, <Value*>&vm.realm)
    visit(state, <Value*>&vm.load_cache)
    visit(state, <Value*>&vm.store_cache)
    visit(state, <Value*>&vm.no_inherited_elements)
    visit(state, <Value*>&vm.null_prototype)
    visit(state, <Value*>&vm.roots)
    visit(state, <Value*>&vm.handles)
    # Interpreter frames lie end to end. Each one's function keeps its Code alive.
    cdef Frame* frame = <Frame*>vm.stack
    while <Value*>frame < vm.stack_top:
        slot = frame.registers
        frame = <Frame*>(slot + frame.code.register_count)
        while slot < <Value*>frame:
            visit(state, slot)
            slot += 1


cdef inline bint shed_code(Isolate* vm, bint all) noexcept nogil:
    return vm.optimizer != NULL and hooks.shed_optimized_code(vm, all)


cdef void drop_caches(Heap* heap) noexcept nogil:
    reset_lookup_caches(<Isolate*>heap)
    shed_code(<Isolate*>heap, False)


cdef void forget_dead_cells(Heap* heap) noexcept nogil:
    drop_dead_atoms(<Isolate*>heap)


cdef int exceed(Limits* limits, Excess excess) except -1 nogil:
    cdef Isolate* vm = <Isolate*>limits
    if excess == EXCESS_STACK:
        throw_range_error(vm, "Maximum call stack size exceeded")
    elif excess == EXCESS_STRING_LENGTH:
        throw_range_error(vm, "Invalid string length")
    elif excess == EXCESS_ARRAY_LENGTH:
        throw_range_error(vm, "Invalid array length")
    elif excess == EXCESS_BIGINT_SIZE:
        throw_range_error(vm, "Maximum BigInt size exceeded")
    (<OwnedIsolate*>vm).was_refused = True
    return stop_script(vm, STOP_MEMORY)


cdef int ask_host(Heap* heap) except -1 nogil:
    return hooks.interrupt(<Isolate*>heap) if hooks.interrupt != NULL else 0


cdef void leave_headroom(Limits* limits, size_t limit) noexcept nogil:
    limits.memory_limit = min(max(limits.memory_used, limit) + HEADROOM, limit + limit // 2 + HEADROOM * 4)


cdef int make_room(Limits* limits, size_t size) except -1 nogil:
    cdef size_t limit = (<OwnedIsolate*>limits).memory_limit
    peak_memory(<Isolate*>limits)
    for attempt in range(2):
        if size >= limit or (attempt and not shed_code(<Isolate*>limits, True)):
            break
        # The host may stop the script before the collection ends.
        leave_headroom(limits, limit)
        collect_all_in_steps(<Heap*>limits, ask_host)
        # Going on with almost nothing free would collect at every step.
        if limits.memory_used + size + limit // 32 <= limit:
            limits.memory_limit = limit
            return 0
    leave_headroom(limits, limit)
    return stop_script(<Isolate*>limits, STOP_MEMORY)


cdef bint take_refusal(Isolate* vm) noexcept nogil:
    cdef bint was_refused = (<OwnedIsolate*>vm).was_refused
    (<OwnedIsolate*>vm).was_refused = False
    return was_refused


cdef size_t largest_step(Isolate* vm) noexcept nogil:
    """What may be allocated between two polls with no way to fail: a table that doubles, and the collector's lists."""
    cdef Spaces* spaces = spaces_of(&vm.heap)
    cdef size_t table = max(spaces.largest_table, atom_table_bytes(vm), vm.handles.capacity * sizeof(Value))
    return table * 4 + spaces.statistics.old_bytes // 4


cdef bint system_has_room(OwnedIsolate* owned) noexcept nogil:
    cdef size_t used = owned.vm.heap.limits.memory_used
    cdef size_t reserve = largest_step(&owned.vm) // UNCHECKED_GROWTH * UNCHECKED_GROWTH
    if reserve != owned.reserve:
        change_reserve(<int64_t>reserve - <int64_t>owned.reserve)
        owned.reserve = reserve
    if not (hold_reserve() and hold_page_reserve(0)):
        return False
    # The nursery's pages come and go, and the pool answers for those.
    used -= spaces_of(&owned.vm.heap).statistics.young_bytes
    if used > owned.checked_at + UNCHECKED_GROWTH:
        if not system_can_spare(0):
            return False
        owned.checked_at = used
    owned.checked_at, owned.tolerated = min(owned.checked_at, used), 0
    return True


cdef int meet_refusal(OwnedIsolate* owned) except -1 nogil:
    """As after passing the memory limit, small calls go on, so that the host can drop what the script kept."""
    cdef Heap* heap = &owned.vm.heap
    if heap.limits.memory_used <= owned.tolerated and can_enter(&owned.vm):
        return 0
    collect_all_in_steps(heap, ask_host)
    shrink_heap(heap)
    # The reserve that is needed may have shrunk too.
    if system_has_room(owned) or (release_free_arenas() and system_has_room(owned)):
        return 0
    if owned.tolerated == 0:
        owned.tolerated = heap.limits.memory_used + HEADROOM
    elif heap.limits.memory_used + HEADROOM // 2 <= owned.tolerated and can_enter(&owned.vm):
        return 0
    return exceed(&heap.limits, EXCESS_MEMORY)


cdef bint can_enter(Isolate* vm) noexcept nogil:
    return can_scavenge(pages_to_scavenge(spaces_of(&vm.heap)))


cdef int interrupt(Limits* limits) except -1 nogil:
    peak_memory(<Isolate*>limits)
    collect_if_due(<Heap*>limits)
    if unlikely(not system_has_room(<OwnedIsolate*>limits)):
        meet_refusal(<OwnedIsolate*>limits)
    set_alarm(&(<OwnedIsolate*>limits).alarm)
    if limits.memory_used > limits.memory_limit:
        make_room(limits, 0)
    cdef Tracer* tracer = tracer_of(<Isolate*>limits)
    if unlikely(tracer != NULL) and tracer.is_wanted:
        tracer.wake(<Isolate*>limits)
    return ask_host(<Heap*>limits)


cdef bint is_set_to(const char* variable, const char* wanted) noexcept nogil:
    cdef const char* setting = getenv(variable)
    return setting != NULL and strcmp(setting, wanted) == 0


cdef bint is_switched_on(const char* variable) noexcept nogil:
    return is_set_to(variable, "1")


cdef int chosen_eagerness(bint forces_exits) noexcept nogil:
    if is_set_to("JSENGINE_EAGER_JIT", "quick"):
        return EAGER_QUICK
    if is_set_to("JSENGINE_EAGER_JIT", "llvm"):
        return EAGER_LLVM
    return EAGER_MIXED if forces_exits or is_switched_on("JSENGINE_EAGER_JIT") else NOT_EAGER


cdef Isolate* new_isolate(size_t memory_limit, bint jit) noexcept nogil:
    cdef bint has_reserve = hold_reserve() or (release_free_arenas() and hold_reserve())
    cdef Page* stack_pages = try_take_pages(ENGINE_STACK_PAGES, NULL, PAGE_TAKEN) if has_reserve else NULL
    if stack_pages == NULL:
        return NULL
    cdef OwnedIsolate* owned = <OwnedIsolate*>vital_zeroed(sizeof(OwnedIsolate))
    cdef Isolate* vm = &owned.vm
    owned.memory_limit = min(memory_limit, <size_t>SIZE_MAX // 4)
    vm.heap.limits = Limits(0, NULL, 0, owned.memory_limit, interrupt, exceed, make_room)
    init_heap(&vm.heap, RootSource(visit_roots, drop_caches, forget_dead_cells), is_switched_on("JSENGINE_GC_STRESS"))
    vm.heap.limits.countdown = min(vm.heap.limits.countdown, <int32_t>FIRST_POLL_INTERVAL)
    owned.alarm.countdown = &vm.heap.limits.countdown
    vm.jit = jit
    vm.forces_exits = jit and is_switched_on("JSENGINE_FORCE_DEOPT")
    vm.eager_jit = chosen_eagerness(vm.forces_exits) if jit else <int>NOT_EAGER
    vm.eager_baseline = jit and is_switched_on("JSENGINE_EAGER_BASELINE")
    owned.stack_pages = stack_pages
    vm.stack = vm.stack_top = <Value*>owned.stack_pages.start
    vm.stack_end = vm.stack + ENGINE_STACK_PAGES * PAGE_BYTES // sizeof(Value)
    init_atoms(vm)
    reset_lookup_caches(vm)
    vm.no_inherited_elements = new_watchpoint(vm)
    vm.null_prototype = new_null_prototype_keeper(vm)
    vm.roots = new_old_vector(vm, ROOT_COUNT)
    vm.handles = EMPTY_VECTOR
    return vm


cdef void free_isolate(Isolate* vm) noexcept nogil:
    cancel_alarm(&(<OwnedIsolate*>vm).alarm)
    free_atoms(vm)
    free_heap(&vm.heap)
    give_pages((<OwnedIsolate*>vm).stack_pages)
    change_reserve(-<int64_t>(<OwnedIsolate*>vm).reserve)
    free(vm)
    if addresses_are_limited():
        release_free_arenas()


cdef void shrink_isolate(Isolate* vm) noexcept nogil:
    shrink_heap(&vm.heap)
    cdef size_t unused = (<size_t>vm.stack_top + system_page_size()) & -system_page_size()
    if vm.frame == NULL:
        discard_memory(<void*>unused, <size_t>vm.stack_end - unused)
    release_free_arenas()


cdef void wipe_unused_stack(Limits* limits, size_t size) noexcept nogil:
    if stack_pointer() - size > limits.stack_bound:
        keep_alive(memset(on_the_stack(size), 0, size))


cdef void wipe_stack_if_memory_is_short(Isolate* vm) noexcept nogil:
    cdef Limits* limits = &vm.heap.limits
    if unlikely(limits.memory_limit != (<OwnedIsolate*>vm).memory_limit):
        wipe_unused_stack(limits, WIPED_AFTER_EXCESS)
    elif unlikely(limits.memory_used > limits.memory_limit // 4):
        wipe_unused_stack(limits, WIPED_WHEN_TIGHT)


cdef void enter_isolate(Isolate* vm, char* stack_base) noexcept nogil:
    bind_stack(&vm.heap.limits)
    wipe_stack_if_memory_is_short(vm)
    set_stack_base(&vm.heap, stack_base)


cdef size_t peak_memory(Isolate* vm) noexcept nogil:
    cdef OwnedIsolate* owned = <OwnedIsolate*>vm
    owned.peak_memory = max(owned.peak_memory, vm.heap.limits.memory_used)
    return owned.peak_memory
