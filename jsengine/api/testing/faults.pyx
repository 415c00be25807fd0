# jsengine: python
"""Makes a chosen poll, charge of memory or stack check fail, so that tests can reach every path that unwinds.

This is not public API, and serves one thread at a time.
"""

from libc.stdint cimport int64_t

from jsengine.api.entry cimport CAUSE_TERMINATE, ContextState, perform, stop_for
from jsengine.api.values.inbound cimport js_value
from jsengine.base.limits cimport EXCESS_MEMORY, EXCESS_STACK, Excess, Limits
from jsengine.base.platform cimport stack_pointer
from jsengine.base.system cimport thread_seconds
from jsengine.base.text cimport Text, ascii_text
from jsengine.heap.collector cimport collect_if_due, heap_statistics
from jsengine.heap.core_cells_gen cimport External, String
from jsengine.heap.heap cimport Heap
from jsengine.heap.owner cimport HeapStatistics
from jsengine.heap.spaces cimport CellList, Spaces, spaces_of
from jsengine.objects.atoms cimport atom_table_bytes
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.string cimport flatten, text_of
from jsengine.runtime.execution.evaluate cimport evaluate_script
from jsengine.runtime.execution.jobs cimport run_jobs
from jsengine.runtime.language.regexp_object cimport pattern_code_bytes
from jsengine.wasm.decoder cimport module_table_bytes

cdef enum Fault:
    FAULT_POLL
    FAULT_CHARGE
    FAULT_STACK

cdef struct Injection:
    Limits original
    Fault fault
    int64_t remaining
    bint struck

cdef Injection injection
cdef double last_interrupt, longest_gap
cdef int (*untimed_interrupt)(Isolate* vm) except -1 nogil


cdef bint is_due(Fault fault) noexcept nogil:
    injection.remaining -= injection.fault == fault
    injection.struck |= injection.remaining == -1
    return injection.fault == fault and injection.remaining < 0


cdef void divert(Limits* limits) noexcept nogil:
    """Sends the next poll and the next charge down their slow paths."""
    limits.countdown = 0
    limits.memory_limit = 0


cdef int count_poll(Limits* limits) except -1 nogil:
    if is_due(FAULT_POLL):
        return stop_for(<Isolate*>limits, CAUSE_TERMINATE)
    limits.memory_limit = injection.original.memory_limit
    try:
        return injection.original.interrupt(limits)
    finally:
        divert(limits)


cdef int count_charge(Limits* limits, size_t size) except -1 nogil:
    if is_due(FAULT_CHARGE) or size > injection.original.memory_limit:
        return limits.exceed(limits, EXCESS_MEMORY)
    # Under GC stress this collects, as a charge near the limit would.
    collect_if_due(<Heap*>limits)
    divert(limits)
    return 0


cdef int note_excess(Limits* limits, Excess excess) except -1 nogil:
    injection.struck |= injection.fault == FAULT_STACK and excess == EXCESS_STACK
    return injection.original.exceed(limits, excess)


cdef int evaluate_diverted(Isolate* vm, Text text) except -1 nogil:
    cdef Limits* limits = &vm.heap.limits
    injection.original = limits[0]
    limits.interrupt, limits.make_room, limits.exceed = count_poll, count_charge, note_excess
    divert(limits)
    if injection.fault == FAULT_STACK:
        limits.stack_bound = max(limits.stack_bound, stack_pointer() - injection.remaining)
    try:
        evaluate_script(vm, text, ascii_text("<faulty>"))
        return run_jobs(vm)
    finally:
        injection.original.memory_used = limits.memory_used
        injection.original.countdown = 0
        limits[0] = injection.original


cdef object evaluate_with_fault(ContextState context, Isolate* vm, object source, void* detail):
    evaluate_diverted(vm, text_of(flatten(vm, <String*>js_value(context, vm, source, "source", 0))))


def evaluate_faultily(ContextState context not None, str source, str fault, int64_t allowance):
    """Runs a script and its jobs with only so many of "polls" or "charges", or so many bytes of "stack"."""
    injection.fault = <Fault><int>("polls", "charges", "stack").index(fault)
    injection.remaining = allowance
    injection.struck = False
    perform(context, evaluate_with_fault, source, NULL, NULL)


def fault_struck():
    """Whether the last script ran out of its allowance."""
    return injection.struck


cdef int time_interrupt(Isolate* vm) except -1 nogil:
    note_gap()
    return untimed_interrupt(vm)


cdef void note_gap() noexcept nogil:
    global last_interrupt, longest_gap
    cdef double now = thread_seconds()
    longest_gap = max(longest_gap, now - last_interrupt)
    last_interrupt = now


def time_interrupts():
    global last_interrupt, longest_gap, untimed_interrupt
    if untimed_interrupt == NULL:
        untimed_interrupt = hooks.interrupt
        hooks.interrupt = time_interrupt
    last_interrupt, longest_gap = thread_seconds(), 0


def longest_uninterrupted():
    """The most processor time, since `time_interrupts`, for which no limit could have stopped the script."""
    note_gap()
    return longest_gap


cdef size_t attached_bytes(const CellList* externals) noexcept:
    cdef size_t index, total = 0
    for index in range(externals.count):
        total += module_table_bytes(<External*>externals.items[index])
        total += pattern_code_bytes(<External*>externals.items[index])
    return total


cdef object count_scratch_bytes(ContextState context, Isolate* vm, object subject, void* detail):
    cdef HeapStatistics heap = heap_statistics(&vm.heap)
    cdef size_t cells = heap.young_bytes + heap.old_bytes + heap.large_bytes + heap.external_bytes
    cdef Spaces* spaces = spaces_of(&vm.heap)
    cdef size_t attached = attached_bytes(&spaces.young_externals) + attached_bytes(&spaces.old_externals)
    return <int64_t>(vm.heap.limits.memory_used - cells - attached - atom_table_bytes(vm))


def scratch_bytes(ContextState context not None):
    """The metered memory that no cell, pattern, WebAssembly module or intern table owns. Between calls it is 0."""
    return perform(context, count_scratch_bytes, None, NULL, NULL)
