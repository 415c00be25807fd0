"""A function's first budget is what it must run to earn baseline code. Those after it count towards the optimizer."""

from jsengine.heap.core_cells_gen cimport BaselineCode, Code
from jsengine.objects.function cimport INITIAL_BUDGET
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.tracer cimport tracer_allows_baseline

cdef enum:
    # Compiling costs about as much as it saves in running the whole function this often.
    RUNS_TO_EARN_BASELINE = 25
    # And this much more, for changing the protection of pages.
    LEAST_FIRST_BUDGET = 10_000
    MOST_FIRST_BUDGET = 1 << 30


cdef BaselineEntry search_entrances(BaselineCode* baseline, size_t offset) noexcept nogil:
    if baseline.entries == NULL:
        return NULL
    cdef BaselineEntrance* entrances = <BaselineEntrance*>baseline.entries.data
    cdef size_t middle, low = 0, high = baseline.entries.size // sizeof(BaselineEntrance) - 1
    while low < high:
        middle = (low + high) // 2
        if entrances[middle].offset < offset:
            low = middle + 1
        else:
            high = middle
    return entrances[low].entry if entrances[low].offset == offset else NULL


cdef inline bint uses_baseline(Isolate* vm) noexcept nogil:
    return vm.jit and hooks.review_baseline != NULL and (vm.eager_baseline or not vm.eager_jit)


cdef void grant_first_budget(Isolate* vm, Code* code) noexcept nogil:
    cdef size_t price = <size_t>code.hints.size * RUNS_TO_EARN_BASELINE + LEAST_FIRST_BUDGET
    code.flags &= ~CODE_IS_WARM
    if not uses_baseline(vm):
        code.budget = 1 if vm.eager_jit else INITIAL_BUDGET
    elif vm.eager_baseline:
        code.budget = 0
    else:
        code.budget = min(price, <size_t>MOST_FIRST_BUDGET)


cdef bint gives_budget_to_baseline(Isolate* vm, Code* code) noexcept nogil:
    if not tracer_allows_baseline(vm, code):
        code.budget = INITIAL_BUDGET
        return True
    if not uses_baseline(vm):
        return False
    cdef bint was_warm = code.flags & CODE_IS_WARM
    cdef BaselineCode* earlier = code.baseline
    hooks.review_baseline(vm, code)
    code.flags |= CODE_IS_WARM
    if vm.eager_baseline and code.baseline != earlier:
        code.budget = 1
    elif not was_warm:
        code.budget = INITIAL_BUDGET
    return code.budget > 0
