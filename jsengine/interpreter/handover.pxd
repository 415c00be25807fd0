"""How the interpreter and baseline code take turns on the same frames.

Baseline code runs a frame until it returns. If it throws or cannot go on, it returns NULL instead, and so does each
baseline caller below it, all leaving their frames as the interpreter would have them. Whoever entered baseline code
then interprets from `vm.frame`: with `vm.handed_back` as the accumulator, or if that is NULL, by throwing.
"""

from libc.stdint cimport uint16_t

from jsengine.base.platform cimport stack_pointer
from jsengine.heap.core_cells_gen cimport BaselineCode, Code, Value
from jsengine.objects.isolate cimport Isolate

include "handover_gen.pxi"

cdef enum:
    # In Code.flags, once its first budget has run out.
    CODE_IS_WARM = 1 << 17

ctypedef Value (*BaselineEntry)(Isolate* vm, Value* regs, BaselineCode* baseline, Value acc) noexcept nogil

# The `entries` of a BaselineCode, by ascending offset: loop headers, and where a coroutine resumes.
cdef struct BaselineEntrance:
    size_t offset
    BaselineEntry entry


cdef inline bint has_room_for_baseline(Isolate* vm) noexcept nogil:
    return stack_pointer() >= vm.heap.limits.stack_bound + <int>BASELINE_STACK_MARGIN


cdef inline BaselineEntry find_baseline_entry(Isolate* vm, Code* code, uint16_t* pc) noexcept nogil:
    """NULL if the interpreter must go on from there."""
    if code.baseline == NULL or not has_room_for_baseline(vm):
        return NULL
    return <BaselineEntry>code.baseline.start if pc == code.units else search_entrances(code.baseline, pc - code.units)


cdef inline Value take_handed_back(Isolate* vm) except NULL nogil:
    cdef Value accumulator = vm.handed_back
    vm.handed_back = NULL
    return accumulator


cdef BaselineEntry search_entrances(BaselineCode* baseline, size_t offset) noexcept nogil
# For code that has just been prepared, or loaded from an image.
cdef void grant_first_budget(Isolate* vm, Code* code) noexcept nogil
# Lets the baseline compiler see code whose budget has run out. False if the optimizer should hear of it too.
cdef bint gives_budget_to_baseline(Isolate* vm, Code* code) noexcept nogil
