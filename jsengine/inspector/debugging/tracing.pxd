"""Follows the interpreter through watched functions, and counts the points that it passes."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Frame, Isolate
from jsengine.objects.tracer cimport Tracer

# An instruction, as reached from those between `start` and `end` if `is_edge`, and otherwise unless by a Loop there.
cdef struct Point:
    uint32_t start
    uint32_t end
    uint16_t mirror  # a register that the code takes to equal the accumulator, or SINK_REGISTER
    bint is_edge
    bint wakes
    uint64_t count

# The points at an offset are those from `firsts[offset]` up to `firsts[offset + 1]`.
cdef struct Watch:
    uint32_t* firsts
    Point* points

cdef struct Passage:
    Watch* watch
    uint32_t point
    Value accumulator

ctypedef Value (*TracingCallback)(Isolate* vm, void* detail) except NULL nogil

cdef struct Tracing:
    Tracer tracer
    Watch** watches
    uint32_t watch_count
    bint is_muted
    Frame* last_frame
    uint16_t* last_pc
    TracingCallback attend  # when it is wanted
    TracingCallback meet  # gives the Code of `vm.frame` its `watch`
    TracingCallback arrive  # with a Passage
    TracingCallback notice  # with an exception

# `tracing` is zeroed but for its callbacks.
cdef void open_tracing(Isolate* vm, Tracing* tracing) noexcept nogil
# Drops all compiled code, and has each function met again as it runs, or not traced at all.
cdef void restart_tracing(Isolate* vm, bint is_on) noexcept nogil
# Whether its registers are there and up to date, as they are not while optimized code runs it.
cdef bint has_registers(Isolate* vm, Frame* frame) noexcept nogil
