# jsengine: python
"""Each node starts with its reference count, and each reference from the isolate or from another node explains one.
What is left over comes from the rest of Python. Leaving an object out of the graph is always safe: all that it refers
to is then rooted.
"""

from libc.stdint cimport UINT32_MAX, uint32_t
from libc.stdlib cimport calloc, free, realloc

from jsengine.api.cpython cimport PyObject, Py_REFCNT, Py_TYPE, visitproc

cimport cython


cdef extern from "Python.h":
    bint PyObject_GC_IsTracked(PyObject* target)
    bint PyModule_Check(PyObject* target)

cdef enum:
    FIRST_CAPACITY = 1024


cdef void* append_item(Growing* array, size_t size) except NULL:
    cdef size_t capacity = max(array.capacity * 2, <size_t>FIRST_CAPACITY)
    cdef void* items
    if array.count == array.capacity:
        items = realloc(array.items, capacity * size) if capacity <= UINT32_MAX else NULL
        if items == NULL:
            raise MemoryError
        array.items, array.capacity = items, capacity
    array.count += 1
    return <char*>array.items + (array.count - 1) * size


cdef inline uint32_t* place_of(HeldObjects graph, void* target) noexcept:
    cdef size_t place = <size_t>target * 0x9E3779B97F4A7C15ULL >> 32 & graph.index_mask
    while graph.index[place] and graph.node(graph.index[place]).target != target:
        place = (place + 1) & graph.index_mask
    return &graph.index[place]


cdef int resize_index(HeldObjects graph, size_t capacity) except -1:
    cdef uint32_t* index = <uint32_t*>calloc(capacity, sizeof(uint32_t))
    cdef size_t number
    if index == NULL:
        raise MemoryError
    free(graph.index)
    graph.index, graph.index_mask = index, capacity - 1
    for number in range(1, graph.nodes.count):
        place_of(graph, graph.node(number).target)[0] = number
    return 0


cdef int queue_node(HeldObjects graph, uint32_t number, Standing standing) except -1:
    graph.node(number).standing = standing
    (<uint32_t*>append_item(&graph.work, sizeof(uint32_t)))[0] = number
    return 0


cdef inline uint32_t next_queued(HeldObjects graph) noexcept:
    graph.work.count -= 1
    return (<uint32_t*>graph.work.items)[graph.work.count]


cdef int visit_referents(HeldObjects graph, size_t number, void* visit) except -1:
    cdef PyObject* target = graph.node(number).target
    if not PyObject_GC_IsTracked(target):
        return 0
    graph.parent = number
    return Py_TYPE(<object><void*>target).tp_traverse(target, <visitproc>visit, <void*>graph)


cdef int explain_reference(PyObject* target, void* graph) except -1:
    if PyObject_GC_IsTracked(target) and not PyModule_Check(target):
        (<HeldObjects>graph).add_held(target)
    return 0


cdef int root_referent(PyObject* target, void* data) except -1:
    cdef HeldObjects graph = <HeldObjects>data
    cdef uint32_t number = graph.find(target)
    if graph.node(number).standing == STANDING_HELD:
        queue_node(graph, number, STANDING_ROOTED)
    return 0


cdef int record_edge(PyObject* target, void* data) except -1:
    cdef HeldObjects graph = <HeldObjects>data
    cdef HeldNode* child = graph.node(graph.find(target))
    if child.standing == STANDING_HELD or child.standing == STANDING_LEADS_BACK:
        (<HeldEdge*>append_item(&graph.edges, sizeof(HeldEdge)))[0] = HeldEdge(graph.parent, child.first_edge)
        child.first_edge = graph.edges.count - 1
    return 0


@cython.final
cdef class HeldObjects:
    def __cinit__(self):
        # Stands for every object that is not in the graph.
        cdef HeldNode* outsider = <HeldNode*>append_item(&self.nodes, sizeof(HeldNode))
        outsider[0] = HeldNode(NULL, 0, 0, STANDING_BOUNDARY, NULL, False)
        append_item(&self.edges, sizeof(HeldEdge))
        resize_index(self, FIRST_CAPACITY)

    def __dealloc__(self):
        free(self.nodes.items)
        free(self.edges.items)
        free(self.work.items)
        free(self.index)

    cdef HeldNode* node(self, size_t number) noexcept:
        return <HeldNode*>self.nodes.items + number

    cdef HeldEdge* edge(self, size_t number) noexcept:
        return <HeldEdge*>self.edges.items + number

    cdef uint32_t find(self, void* target) noexcept:
        return place_of(self, target)[0]

    cdef uint32_t add(self, void* target) except 0:
        if self.nodes.count * 2 > self.index_mask:
            resize_index(self, (self.index_mask + 1) * 4)
        cdef uint32_t* place = place_of(self, target)
        cdef HeldNode* node
        if place[0] == 0:
            node = <HeldNode*>append_item(&self.nodes, sizeof(HeldNode))
            node[0] = HeldNode(<PyObject*>target, 0, 0, STANDING_HELD, NULL, False)
            place[0] = self.nodes.count - 1
        return place[0]

    cdef int add_boundary(self, void* target) except -1:
        cdef uint32_t number = self.add(target)
        self.node(number).standing = STANDING_BOUNDARY
        return 0

    cdef int add_held(self, void* target) except -1:
        cdef uint32_t number = self.add(target)
        self.node(number).unexplained -= 1
        return 0

    cdef int explore(self) except -1:
        cdef size_t number = 1
        cdef HeldNode* node
        while number < self.nodes.count:
            if self.node(number).standing == STANDING_HELD:
                visit_referents(self, number, <void*>explain_reference)
            number += 1
        for number in range(1, self.nodes.count):
            node = self.node(number)
            node.unexplained += Py_REFCNT(node.target)
            if node.unexplained and node.standing == STANDING_HELD:
                queue_node(self, number, STANDING_ROOTED)
        while self.work.count:
            number = next_queued(self)
            if not self.node(number).is_weak:
                visit_referents(self, number, <void*>root_referent)
        return 0

    cdef int trace_back(self) except -1:
        cdef size_t number, edge
        for number in range(1, self.nodes.count):
            if self.node(number).standing == STANDING_LEADS_BACK:
                queue_node(self, number, STANDING_LEADS_BACK)
            if self.node(number).standing in (STANDING_HELD, STANDING_LEADS_BACK):
                visit_referents(self, number, <void*>record_edge)
        while self.work.count:
            edge = self.node(next_queued(self)).first_edge
            while edge:
                if self.node(self.edge(edge).parent).standing == STANDING_HELD:
                    queue_node(self, self.edge(edge).parent, STANDING_LEADS_BACK)
                edge = self.edge(edge).next
        return 0
