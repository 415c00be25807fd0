"""A spot that loses its unit is interpreted again, and the collector frees the unit once no frame is inside it."""

from libc.stdint cimport int32_t

from jsengine.bytecode.format cimport FUNCTION_TOP_LEVEL
from jsengine.bytecode.opcodes_gen cimport OP_SUSPEND
from jsengine.heap.compiled_cells_gen cimport CompiledUnit, HotSpot, KIND_HOT_SPOT
from jsengine.heap.core_cells_gen cimport Code, Function, Value, WeakVector
from jsengine.heap.heap cimport allocate_old
from jsengine.heap.value cimport HOLE
from jsengine.interpreter.frames cimport SUSPEND_UNITS
from jsengine.objects.function cimport INITIAL_BUDGET
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, store
from jsengine.objects.vector cimport new_old_vector

cdef enum:
    IDLE_PERIODS_UNTIL_COLD = 6


cdef HotSpot* new_spot(Isolate* vm, Code* code, int32_t offset) noexcept nogil:
    cdef HotSpot* spot = <HotSpot*>allocate_old(&vm.heap, KIND_HOT_SPOT, sizeof(HotSpot))
    store(vm, spot, &spot.code, code)
    spot.offset, spot.granted = offset, INITIAL_BUDGET
    # Top-level code is not entered twice.
    spot.refused = offset == AT_ENTRY and code.flags & FUNCTION_TOP_LEVEL != 0
    return spot


cdef HotSpot* spot_at(Isolate* vm, Code* code, int32_t offset) noexcept nogil:
    cdef void* owner = code
    cdef HotSpot** place = <HotSpot**>&code.optimized
    while place[0] != NULL and place[0].offset != offset:
        owner, place = place[0], &place[0].next
    if place[0] == NULL:
        store(vm, owner, place, new_spot(vm, code, offset))
    return place[0]


cdef HotSpot* resumption_at(Isolate* vm, Code* code, int32_t offset) noexcept nogil:
    cdef HotSpot* first = spot_at(vm, code, AT_ENTRY)
    if first.resumptions == NULL:
        store(vm, first, &first.resumptions, new_old_vector(vm, code.hints.size // SUSPEND_UNITS))
    cdef Value* place = &first.resumptions.items[offset // SUSPEND_UNITS]
    if place[0] == NULL:
        store(vm, first.resumptions, place, new_spot(vm, code, offset))
    return <HotSpot*>place[0]


cdef bint is_loop_spot(HotSpot* spot) noexcept nogil:
    return spot.offset != AT_ENTRY and spot.code.units[spot.offset] != OP_SUSPEND


cdef void drop_unit(HotSpot* spot) noexcept nogil:
    spot.unit = NULL
    if spot.offset == AT_ENTRY:
        spot.code.entry = hooks.interpret


cdef void drop_if_invalid(HotSpot* spot) noexcept nogil:
    if spot.unit != NULL and not spot.unit.watchpoint.intact:
        drop_unit(spot)


cdef bint has_compiled_entry(Code* code) noexcept nogil:
    cdef HotSpot* spot = <HotSpot*>code.optimized
    return spot != NULL and spot.unit != NULL and spot.unit.watchpoint.intact


cdef Value enter_after_idling(Isolate* vm, Arguments* args) except NULL nogil:
    """A compiled function's entry until its first call in a period, so that the other calls need not be noted."""
    cdef Code* code = (<Function*>args.callee).code
    cdef CompiledUnit* unit = (<HotSpot*>code.optimized).unit
    unit.idle_periods = 0
    code.entry = unit.entry
    return (<Entry>unit.entry)(vm, args)


cdef bint drop_units(WeakVector* units, bint all) noexcept nogil:
    cdef CompiledUnit* unit
    cdef size_t index
    cdef bint dropped = False
    for index in range(units.used):
        unit = <CompiledUnit*>units.items[index]
        if <Value>unit != HOLE and unit.spot.unit == unit and (all or not unit.watchpoint.intact):
            drop_unit(unit.spot)
            dropped = True
    return dropped


cdef void drop_cold_units(WeakVector* units) noexcept nogil:
    cdef CompiledUnit* unit
    cdef size_t index
    for index in range(units.used):
        unit = <CompiledUnit*>units.items[index]
        if <Value>unit == HOLE or unit.spot.unit != unit:
            continue
        unit.idle_periods += 1
        if unit.idle_periods > IDLE_PERIODS_UNTIL_COLD:
            drop_unit(unit.spot)
            unit.spot.heat = 0
            unit.spot.attempts -= unit.spot.attempts > 0
        elif unit.spot.offset == AT_ENTRY:
            unit.spot.code.entry = <void*>enter_after_idling
