"""A function is compiled when its first budget runs out, and again if its code keeps missing. Cold code is dropped.

Functions share pages, which are charged to the memory limit, and freed when the last function on them has died.
Baseline code is a luxury: an isolate that is short of memory does without.
"""

from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from jsengine.backend.code_space cimport CodeSpace, free_code_space
from jsengine.base.limits cimport Limits
from jsengine.base.reserve cimport vital_zeroed
from jsengine.baseline.compiler cimport compile_to_baseline, shared_direct_entry
from jsengine.baseline.stencils_gen cimport HAS_BASELINE_STENCILS
from jsengine.heap.core_cells_gen cimport BaselineCode, Code, External, Value, WeakVector
from jsengine.heap.heap cimport new_external, resize_external
from jsengine.heap.value cimport HOLE
from jsengine.interpreter.handover cimport CODE_IS_WARM, grant_first_budget
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Isolate, drop_handle, handle_value, new_handle
from jsengine.objects.vector cimport weak_append

cdef enum:
    # Compiling does not poll, so this also bounds how late it can make an interrupt.
    MOST_ROOM = 16 << 20
    SHARED_BYTES = 960 * 1024
    LAST_GENERATION = 3
    MOST_IDLE_PERIODS = 6
    # Compiling a unit of bytecode costs about as much as this many misses, and installing the code as much as these.
    MISSES_PER_UNIT = 8
    LEAST_MISSES = 1500


cdef void release_baseline_memory(void* space) noexcept nogil:
    free_code_space(<CodeSpace*>space)
    free(space)


cdef External* current_memory(Isolate* vm) noexcept nogil:
    cdef External* memory = NULL
    if vm.baseline_memory:
        memory = <External*>handle_value(vm, vm.baseline_memory)
        if memory.size < SHARED_BYTES:
            return memory
        drop_handle(vm, vm.baseline_memory)
    memory = new_external(&vm.heap, vital_zeroed(sizeof(CodeSpace)), release_baseline_memory, 0)
    vm.baseline_memory = new_handle(vm, <Value>memory)
    return memory


cdef size_t room_to_compile(Limits* limits) noexcept nogil:
    return min(limits.memory_limit // 2 - min(limits.memory_used, limits.memory_limit // 2), <size_t>MOST_ROOM)


cdef bint try_compiling(Isolate* vm, Code* code, External* memory) noexcept nogil:
    cdef bint compiled = False
    try:
        compile_to_baseline(vm, code, memory, room_to_compile(&vm.heap.limits))
        compiled = True
    finally:
        return compiled


cdef bint deserves_compiling(Isolate* vm, Code* code) noexcept nogil:
    cdef BaselineCode* baseline = code.baseline
    cdef size_t units = code.hints.size
    if baseline == NULL:
        return not code.flags & CODE_IS_WARM
    cdef size_t price = 0 if vm.eager_baseline else (units * MISSES_PER_UNIT + LEAST_MISSES) << baseline.generation
    return baseline.generation < LAST_GENERATION and baseline.misses > price


cdef void remember_function(Isolate* vm, Code* code) noexcept nogil:
    cdef WeakVector* functions = NULL
    if vm.baseline_functions:
        functions = <WeakVector*>handle_value(vm, vm.baseline_functions)
        drop_handle(vm, vm.baseline_functions)
    vm.baseline_functions = new_handle(vm, <Value>weak_append(vm, functions, code))


cdef bint drop_if_idle(Isolate* vm, Code* code, uint32_t periods) noexcept nogil:
    """A call that is still running keeps its code alive, and its callers may count on a direct entry."""
    cdef BaselineCode* baseline = code.baseline
    baseline.idle_periods = baseline.idle_periods + 1 if code.budget == baseline.last_budget else 0
    baseline.last_budget = code.budget
    if baseline.idle_periods < periods or shared_direct_entry() == NULL:
        return False
    code.baseline, code.direct_entry = NULL, shared_direct_entry()
    grant_first_budget(vm, code)
    return True


cdef void drop_idle_functions(Isolate* vm, uint32_t periods) noexcept nogil:
    if not vm.baseline_functions:
        return
    cdef WeakVector* functions = <WeakVector*>handle_value(vm, vm.baseline_functions)
    cdef size_t index, kept = 0
    for index in range(functions.used):
        if functions.items[index] != HOLE and drop_if_idle(vm, <Code*>functions.items[index], periods):
            functions.items[index] = HOLE
        kept += functions.items[index] != HOLE
    if kept == 0 and vm.baseline_memory:
        drop_handle(vm, vm.baseline_memory)
        vm.baseline_memory = 0


cdef void age_baseline_code(Isolate* vm) noexcept nogil:
    drop_idle_functions(vm, MOST_IDLE_PERIODS)


cdef void drop_baseline_code(Isolate* vm) noexcept nogil:
    drop_idle_functions(vm, 0)


cdef void review_baseline(Isolate* vm, Code* code) noexcept nogil:
    if not deserves_compiling(vm, code):
        return
    cdef External* memory = current_memory(vm)
    cdef BaselineCode* earlier = code.baseline
    cdef uint32_t generation = earlier.generation + 1 if earlier != NULL else 0
    if try_compiling(vm, code, memory):
        code.baseline.generation = generation
        if earlier == NULL:
            remember_function(vm, code)
        resize_external(&vm.heap, memory, (<CodeSpace*>memory.data).used)
    elif earlier != NULL:
        earlier.generation = LAST_GENERATION


cdef void install_baseline_tier() noexcept nogil:
    if HAS_BASELINE_STENCILS:
        hooks.review_baseline = review_baseline
