"""What passes between a heap and its owner."""

from libc.stdint cimport uint64_t

from jsengine.heap.heap cimport Heap
from jsengine.heap.tracing cimport SlotVisitor

# What the heap's owner tells the collector.
cdef struct RootSource:
    void (*visit_roots)(Heap* heap, SlotVisitor visit, void* state) noexcept nogil
    # Around the marking of a full collection: drop caches; then forget the cells that are unmarked.
    void (*before_marking)(Heap* heap) noexcept nogil
    void (*after_marking)(Heap* heap) noexcept nogil

# Native frames that are not on the stack in use.
cdef struct PausedFrames:
    char* top
    char* base
    PausedFrames* previous
    PausedFrames* next

cdef struct HeapStatistics:
    size_t young_bytes
    size_t old_bytes
    size_t large_bytes
    size_t external_bytes
    uint64_t scavenges
    uint64_t full_collections
    double total_pause
    double longest_pause
