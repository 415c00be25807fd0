"""What the tiers must know of a debugger. It sees each instruction that is interpreted, and nothing of compiled code.

`Code.watch` says what it wants of a function, counted from `Isolate.first_watch`. Raising that forgets all at once.
"""

from jsengine.base.platform cimport likely
from jsengine.heap.core_cells_gen cimport Code, Value
from jsengine.objects.isolate cimport Isolate

cdef enum:
    WATCH_NOTHING
    WATCH_FRAMES  # it calls a watched function, so its frames must have their registers
    FIRST_WATCH_OF_STOPS

cdef struct Tracer:
    bint is_on
    bint sees_exceptions
    bint is_wanted  # set from any thread: it has something to do at the next instruction
    # Before the instruction of `vm.frame`. Gives the accumulator.
    Value (*trace)(Isolate* vm, Value accumulator) except NULL nogil
    # Before the pending exception leaves that instruction. It may make a stop pending instead.
    void (*see_exception)(Isolate* vm) noexcept nogil
    # At an interrupt while it is wanted: sees to it that an instruction is interpreted soon.
    void (*wake)(Isolate* vm) noexcept nogil


cdef inline Tracer* tracer_of(Isolate* vm) noexcept nogil:
    return <Tracer*>vm.tracer


cdef inline bint is_being_traced(Isolate* vm) noexcept nogil:
    return vm.tracer != NULL and tracer_of(vm).is_on


cdef inline bint tracer_allows_baseline(Isolate* vm, Code* code) noexcept nogil:
    return likely(not is_being_traced(vm)) or code.watch - vm.first_watch < <unsigned int>FIRST_WATCH_OF_STOPS


cdef inline bint tracer_allows_optimizing(Isolate* vm, Code* code) noexcept nogil:
    """Optimized code throws with no frame to show for it."""
    return likely(not is_being_traced(vm)) or (code.watch == vm.first_watch and not tracer_of(vm).sees_exceptions)
