# jsengine: python
"""Each context that is being debugged has a *target* (targets.py), which is told of what runs in it."""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from jsengine.api.calls cimport Call, Pending
from jsengine.api.entry cimport (
    CAUSE_NONE, ContextState, Embedder, IsolateCore, Tally, Turn, call_python, embedder_of, holds_isolate, is_closed,
    is_free, new_turn, perform,
)
from jsengine.api.values.handles cimport Handle, opaque_handle
from jsengine.base.platform cimport atomic_exchange, monotonic_seconds
from jsengine.base.reserve cimport vital_resize, vital_zeroed
from jsengine.bytecode.constants_gen cimport SINK_REGISTER
from jsengine.heap.core_cells_gen cimport Code, Value
from jsengine.heap.value cimport UNDEFINED
from jsengine.inspector.debugging.activations cimport exact_handle, function_code
from jsengine.inspector.debugging.tracing cimport Passage, Point, Tracing, Watch, open_tracing, restart_tracing
from jsengine.objects.isolate cimport Isolate, handle_value
from jsengine.objects.tracer cimport FIRST_WATCH_OF_STOPS, WATCH_NOTHING

import gc

from jsengine.api.errors import ClosedError

NO_REGISTER = SINK_REGISTER


cdef class Watched:
    """The points of one outline, in order of their offsets."""

    def __cinit__(self, outline, size_t length, list points not None):
        cdef size_t index, offset = 0
        self.outline = outline
        self.point_count = len(points)
        self.watch.firsts = <uint32_t*>vital_zeroed((length + 1) * sizeof(uint32_t))
        self.watch.points = <Point*>vital_zeroed((self.point_count + 1) * sizeof(Point))
        for index in range(self.point_count):
            point = points[index]
            self.watch.points[index] = Point(point.start, point.end, point.mirror, point.is_edge, False, 0)
            self.watch.firsts[<size_t>point.offset + 1] += 1
        for offset in range(length):
            self.watch.firsts[offset + 1] += self.watch.firsts[offset]

    def __dealloc__(self):
        free(self.watch.firsts)
        free(self.watch.points)

    def set_waking(self, list flags not None):
        for index in range(self.point_count):
            self.watch.points[index].wakes = flags[index]

    def counts(self):
        return [self.watch.points[index].count for index in range(self.point_count)]


cdef inline IsolateTracer tracer_in(Isolate* vm):
    return (<IsolateCore>embedder_of(vm).core).tracer


cdef uint32_t add_watch(IsolateTracer tracer, Watched watched) except 0:
    cdef Tracing* tracing = &tracer.tracing
    if tracing.watch_count == tracer.capacity:
        tracer.capacity = tracer.capacity * 2 + 16
        tracing.watches = <Watch**>vital_resize(tracing.watches, tracer.capacity * sizeof(Watch*))
    tracer.watched_by_address[<size_t>&watched.watch] = watched
    tracing.watches[tracing.watch_count] = &watched.watch
    tracing.watch_count += 1
    return <int>FIRST_WATCH_OF_STOPS + tracing.watch_count - 1


cdef Value on_meeting(ContextState context, Isolate* vm, void* unused) except NULL:
    cdef IsolateTracer tracer = tracer_in(vm)
    cdef Code* code = vm.frame.code
    target = tracer.targets.get(context)
    watched = None if target is None else target.meet(function_code(code))
    cdef uint32_t watch = <uint32_t>WATCH_NOTHING if watched is None else add_watch(tracer, watched)
    code.watch = vm.first_watch + watch
    return UNDEFINED


cdef Value on_arrival(ContextState context, Isolate* vm, void* detail) except NULL:
    cdef Passage* passage = <Passage*>detail
    cdef IsolateTracer tracer = tracer_in(vm)
    target = tracer.targets.get(context)
    if target is not None:
        outline = (<Watched>tracer.watched_by_address[<size_t>passage.watch]).outline
        result = target.arrive(outline, passage.point, exact_handle(context, vm, passage.accumulator))
        if result is not None:
            passage.accumulator = handle_value(vm, (<Handle?>result).handle)
    return UNDEFINED


cdef Value on_exception(ContextState context, Isolate* vm, void* exception) except NULL:
    target = tracer_in(vm).targets.get(context)
    if target is not None:
        target.notice(opaque_handle(context, vm, <Value>exception))
    return UNDEFINED


cdef Value on_attention(ContextState context, Isolate* vm, void* unused) except NULL:
    for target in list(tracer_in(vm).targets.values()):
        target.attend()
    replan(context, vm, None, NULL)
    return UNDEFINED


cdef Value meet(Isolate* vm, void* detail) except NULL nogil:
    return call_python(vm, on_meeting, detail)


cdef Value arrive(Isolate* vm, void* detail) except NULL nogil:
    return call_python(vm, on_arrival, detail)


cdef Value notice(Isolate* vm, void* detail) except NULL nogil:
    return call_python(vm, on_exception, detail)


cdef Value attend(Isolate* vm, void* detail) except NULL nogil:
    return call_python(vm, on_attention, detail)


cdef class IsolateTracer:
    """The isolate keeps it for good. While no target wants anything, it costs nothing."""

    def __dealloc__(self):
        free(self.tracing.watches)


def targets_beside(ContextState context not None):
    """The targets of its isolate by their contexts, to be changed in place. It does not wait for the isolate."""
    if is_closed(context):
        raise ClosedError("The context is closed")
    cdef IsolateTracer tracer = context.core.tracer
    if tracer is None:
        tracer = context.core.tracer = IsolateTracer()
        tracer.targets, tracer.watched_by_address = {}, {}
        tracer.tracing.attend, tracer.tracing.meet = attend, meet
        tracer.tracing.arrive, tracer.tracing.notice = arrive, notice
        open_tracing(context.core.vm, &tracer.tracing)
    return tracer.targets


cdef object replan(ContextState context, Isolate* vm, object unused, void* nothing):
    cdef IsolateTracer tracer = tracer_in(vm)
    targets = list(tracer.targets.values())
    tracer.tracing.tracer.sees_exceptions = any([target.sees_exceptions() for target in targets])
    restart_tracing(vm, any([target.is_tracing() for target in targets]))
    if not targets and vm.frame == NULL:
        tracer.watched_by_address.clear()


def restart(ContextState context not None):
    """Has the targets say again what they want of each function."""
    cdef Turn turn = new_turn(context, INFINITY)
    perform(context, replan, None, NULL, &turn)


def ask_for_attention(ContextState context not None):
    """From any thread: has the script that is running call each target's `attend` soon."""
    if not is_closed(context):
        (<IsolateTracer>context.core.tracer).tracing.tracer.is_wanted = True
        atomic_exchange(&context.core.vm.heap.limits.countdown, 0)


cdef object act(ContextState context, Isolate* vm, object action, void* unused):
    action()
    return True


def act_if_vacant(ContextState context not None, action):
    """Calls it inside the isolate and gives True, unless that would mean waiting."""
    cdef Turn turn = Turn(INFINITY, context.time_limit)
    return is_free(context.core) and perform(context, act, action, NULL, &turn)


def is_inside(ContextState context not None):
    return holds_isolate(&context.core.embedder)


def is_stopping(ContextState context not None):
    return is_closed(context) or context.core.embedder.requested_stop != CAUSE_NONE


cdef class Interlude:
    """A context manager for the debugger's own work inside a script. That meets no stops, and uses no limit up."""

    cdef ContextState context
    cdef bint was_muted
    cdef double deadline
    cdef double since
    cdef Tally tally
    cdef list waiting

    def __cinit__(self, ContextState context not None):
        self.context = context

    def __enter__(self):
        cdef Embedder* embedder = &self.context.core.embedder
        cdef Tracing* tracing = &(<IsolateTracer>self.context.core.tracer).tracing
        self.was_muted, tracing.is_muted = tracing.is_muted, True
        self.deadline, embedder.deadline = embedder.deadline, INFINITY
        self.since, self.tally = monotonic_seconds(), embedder.tally
        return self

    def put_off_deadlines(self):
        """By the time since this was last called. Calls may wait on any thread or loop, where no list has them."""
        cdef IsolateCore isolate = self.context.core
        if self.waiting is None:
            self.waiting = [each for each in gc.get_objects() if is_waiting_in(isolate, each)]
        cdef double seconds = monotonic_seconds() - self.since
        self.since += seconds
        self.deadline += seconds
        isolate.embedder.turn.deadline += seconds
        isolate.embedder.paused_seconds += seconds
        for each in self.waiting:
            each.deadline += seconds

    def __exit__(self, *details):
        if self.waiting is not None:
            self.put_off_deadlines()
        (<IsolateTracer>self.context.core.tracer).tracing.is_muted = self.was_muted
        self.context.core.embedder.deadline = self.deadline
        self.context.core.embedder.tally = self.tally


cdef bint is_waiting_in(IsolateCore isolate, object candidate) except -1:
    if type(candidate) is not Call and type(candidate) is not Pending:
        return False
    context = candidate.context
    return context is not None and (<ContextState>context).core is isolate
