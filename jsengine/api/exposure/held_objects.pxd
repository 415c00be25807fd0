"""Finds the Python objects that nothing but an isolate keeps alive, the way CPython's collector finds garbage.

It holds no references, so its answers are good only until Python code runs.
"""

from libc.stdint cimport uint32_t

from jsengine.api.cpython cimport PyObject

cdef enum Standing:
    STANDING_HELD  # by the isolate alone, so far as is known
    STANDING_ROOTED  # Python can reach it
    STANDING_LEADS_BACK  # held, and there is a path from it to a handle
    STANDING_BOUNDARY  # rooted, and not looked into

# Nodes and edges are numbered from 1.
cdef struct HeldNode:
    PyObject* target
    Py_ssize_t unexplained  # references to it that come from outside the graph
    uint32_t first_edge  # of those that lead to it from held nodes
    Standing standing
    void* mirror  # for the caller
    bint is_weak  # what it refers to is not rooted by that

cdef struct HeldEdge:
    uint32_t parent
    uint32_t next

cdef struct Growing:
    void* items
    size_t count
    size_t capacity


cdef class HeldObjects:
    cdef Growing nodes
    cdef Growing edges
    cdef Growing work
    cdef uint32_t* index
    cdef size_t index_mask
    cdef uint32_t parent

    cdef HeldNode* node(self, size_t number) noexcept
    cdef HeldEdge* edge(self, size_t number) noexcept
    # Zero for an object that is not in the graph.
    cdef uint32_t find(self, void* target) noexcept
    cdef uint32_t add(self, void* target) except 0
    cdef int add_boundary(self, void* target) except -1
    # Says that one reference to it is the isolate's.
    cdef int add_held(self, void* target) except -1
    # Adds all that those refer to, and settles which nodes are rooted.
    cdef int explore(self) except -1
    # Given the held nodes that the caller has set to STANDING_LEADS_BACK, does so to all that lead to them.
    cdef int trace_back(self) except -1
