"""Bytecode is shared between isolates and never changed. A traced isolate dispatches through another table instead."""

from libc.stdint cimport uint16_t, uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.baseline.policy cimport drop_baseline_code
from jsengine.bytecode.constants_gen cimport SINK_REGISTER
from jsengine.bytecode.opcodes_gen cimport OP_LOOP
from jsengine.heap.core_cells_gen cimport Code, Value
from jsengine.jit.observation cimport RunningLoop
from jsengine.jit.policy cimport observation_of
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Frame, Isolate, TERMINATION
from jsengine.objects.tracer cimport FIRST_WATCH_OF_STOPS, Tracer, WATCH_FRAMES, WATCH_NOTHING

cdef enum:
    MOST_CALLERS_KEPT_WHOLE = 200


cdef bint has_registers(Isolate* vm, Frame* frame) noexcept nogil:
    cdef RunningLoop* loop = observation_of(vm).loop
    while loop != NULL and loop.frame != frame:
        loop = loop.outer
    return loop == NULL and vm.stack <= <Value*>frame < vm.stack_end


cdef void keep_callers_whole(Isolate* vm, Frame* frame) noexcept nogil:
    """Only a call that has run is optimized, so this comes before the optimizer on all but the rarest paths."""
    for _ in range(MOST_CALLERS_KEPT_WHOLE):
        frame = frame.caller
        if frame == NULL:
            break
        if frame.code.watch == vm.first_watch + <int>WATCH_NOTHING:
            frame.code.watch = vm.first_watch + <int>WATCH_FRAMES
            if frame.code.optimized != NULL:
                hooks.shed_optimized_code(vm, True)


cdef bint is_passed(Point* point, Code* code, uint16_t* last_pc) noexcept nogil:
    cdef bint is_from_within = last_pc != NULL and point.start <= <size_t>(last_pc - 1 - code.units) < point.end
    return is_from_within if point.is_edge else not (is_from_within and last_pc[-1] == OP_LOOP)


cdef Value pass_points(Isolate* vm, Tracing* tracing, Watch* watch, Value accumulator) except NULL nogil:
    cdef Frame* frame = vm.frame
    cdef uint32_t index, offset = frame.pc - 1 - frame.code.units
    cdef uint16_t* last_pc = tracing.last_pc if tracing.last_frame == frame else NULL
    cdef Point* point
    cdef Passage passage
    if offset == 0:
        keep_callers_whole(vm, frame)
    for index in range(watch.firsts[offset], watch.firsts[offset + 1]):
        point = &watch.points[index]
        if is_passed(point, frame.code, last_pc):
            point.count += 1
            if point.wakes and not tracing.is_muted:
                passage = Passage(watch, index, accumulator)
                tracing.arrive(vm, &passage)
                accumulator = passage.accumulator if point.mirror == SINK_REGISTER else frame.registers[point.mirror]
    tracing.last_frame, tracing.last_pc = frame, frame.pc
    return accumulator


cdef Value trace_instruction(Isolate* vm, Value accumulator) except NULL nogil:
    cdef Tracing* tracing = <Tracing*>vm.tracer
    cdef Code* code = vm.frame.code
    if unlikely(tracing.tracer.is_wanted):
        tracing.tracer.is_wanted = False
        tracing.attend(vm, NULL)
    while unlikely(code.watch < vm.first_watch):
        if not tracing.tracer.is_on:
            return accumulator
        tracing.meet(vm, NULL)
    cdef uint32_t watch = code.watch - vm.first_watch
    if watch < FIRST_WATCH_OF_STOPS:
        return accumulator
    return pass_points(vm, tracing, tracing.watches[watch - <int>FIRST_WATCH_OF_STOPS], accumulator)


cdef void see_exception(Isolate* vm) noexcept nogil:
    cdef Tracing* tracing = <Tracing*>vm.tracer
    cdef Value exception = vm.exception
    if tracing.is_muted:
        return
    vm.exception = NULL
    try:
        tracing.notice(vm, exception)
    finally:
        if vm.exception != TERMINATION:
            vm.exception = exception
        return


cdef void restart_tracing(Isolate* vm, bint is_on) noexcept nogil:
    cdef Tracing* tracing = <Tracing*>vm.tracer
    tracing.tracer.is_on = is_on
    vm.handlers = hooks.tracing_handlers if is_on else hooks.handlers
    vm.first_watch += <int>FIRST_WATCH_OF_STOPS + tracing.watch_count
    tracing.watch_count = 0
    if is_on:
        drop_baseline_code(vm)
    if is_on and vm.optimizer != NULL:
        hooks.shed_optimized_code(vm, True)


cdef void wake_tracer(Isolate* vm) noexcept nogil:
    restart_tracing(vm, True)


cdef void open_tracing(Isolate* vm, Tracing* tracing) noexcept nogil:
    tracing.tracer = Tracer(False, False, False, trace_instruction, see_exception, wake_tracer)
    vm.tracer = tracing
