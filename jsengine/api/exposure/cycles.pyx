# jsengine: python
"""Collects cycles that run through both heaps, which neither collector can see alone.

A *tie* is a handle of the engine's that a Python object keeps: that of a Handle, of an instance's pinned wrapper, of
an exposed class's prototype, or of a context. Where only links keep that object alive, the tie is no root. So the
paths from links to ties are mirrored as cells, the ties are cut, and the engine's collector decides.

Python must never meet a cut tie. As in its own collector, finalizers run first, while all is still whole; then weak
references are cleared. No Python code runs between finding the objects and that.
"""

from libc.stdint cimport uint32_t

from jsengine.api.cpython cimport PyObject, Py_REFCNT, Py_TYPE
from jsengine.api.entry cimport ContextState, IsolateCore
from jsengine.api.exposure.held_objects cimport HeldObjects, STANDING_HELD, STANDING_LEADS_BACK
from jsengine.api.exposure.links cimport Link, queue_dead_link
from jsengine.api.exposure.stillness cimport while_python_is_still
from jsengine.api.values.handles cimport Handle
from jsengine.base.platform cimport keep_alive, on_the_stack
from jsengine.heap.collector cimport complete_collection, mark_all
from jsengine.heap.core_cells_gen cimport External, KIND_REALM, Realm, Value, Vector
from jsengine.heap.heap cimport allocate_old
from jsengine.heap.pages cimport PAGE_BYTES, hold_page_reserve
from jsengine.heap.spaces cimport CellList, is_unmarked, spaces_of
from jsengine.heap.value cimport UNDEFINED, has_kind
from jsengine.heap.weak_cells_gen cimport EphemeronTable, KIND_EPHEMERON_TABLE
from jsengine.objects.isolate cimport Isolate, drop_handle, handle_value, new_handle, store
from jsengine.objects.vector cimport new_old_vector
from jsengine.runtime.lifecycle cimport wipe_unused_stack

cimport cython

import sys
from _weakref import getweakrefs, ref


cdef extern from "Python.h":
    ctypedef struct PyWeakReference:
        PyObject* wr_callback
    bint PyModule_Check(object module)
    void* PyModule_GetDict(object module)
    bint PyObject_GC_IsFinalized(object target)
    void PyObject_CallFinalizer(object target)

cdef enum:
    # The items of the cells that make up a mirror's list.
    HUNG_VALUE = 0
    HUNG_BEFORE = 1
    MIRROR_BYTES = 64  # for each edge, at most
    WIPED_STACK = 16 * 1024
    GAP_BYTES = 256

# What a Handle belongs to once its value has been collected. Only `gc.get_objects` can still find it.
cdef ContextState NOWHERE = ContextState()
cdef object SAMPLE_REFERENCE = ref(NOWHERE)


@cython.final
cdef class Tie:
    """`table[key]` holds the handle, or else the owner does."""

    cdef uint32_t owner
    cdef uint32_t handle
    cdef Vector* cell
    cdef dict table
    cdef object key


cdef inline void* address_of(object number):
    return <void*><size_t>number


cdef inline bint is_held(HeldObjects graph, void* target) noexcept:
    return graph.node(graph.find(target)).standing in (STANDING_HELD, STANDING_LEADS_BACK)


cdef set context_addresses(Isolate* vm):
    cdef Value* handles = vm.handles.items
    cdef size_t index
    return {
        <size_t>(<Realm*>handles[index]).embedder
        for index in range(1, vm.handles.capacity)
        if has_kind(handles[index], KIND_REALM) and (<Realm*>handles[index]).embedder != NULL
        and Py_REFCNT(<PyObject*>(<Realm*>handles[index]).embedder) > 0
    }


cdef int outline_graph(HeldObjects graph, IsolateCore isolate, set contexts) except -1:
    graph.add_boundary(<void*>isolate)
    for module in (<dict>sys.modules).values():
        if PyModule_Check(module):
            graph.add_boundary(PyModule_GetDict(module))
    cdef uint32_t classes
    for address in contexts:
        if (<ContextState>address_of(address)).depth:
            graph.add_boundary(address_of(address))
        graph.add(address_of(address))
        classes = graph.add(<void*>(<ContextState>address_of(address)).retained)
        graph.node(classes).is_weak = True
    for address in isolate.referents:
        graph.add_held((<Link*>address_of(address)).target)
    return 0


cdef int add_tie(list ties, HeldObjects graph, void* owner, uint32_t handle, dict table, object key) except -1:
    cdef Tie tie
    if is_held(graph, owner):
        tie = Tie.__new__(Tie)
        tie.owner, tie.handle, tie.table, tie.key = graph.find(owner), handle, table, key
        graph.node(tie.owner).standing = STANDING_LEADS_BACK
        ties.append(tie)
    return 0


cdef list find_ties(HeldObjects graph, IsolateCore isolate, set contexts):
    cdef list ties = []
    cdef size_t number
    cdef void* target
    cdef ContextState context
    for number in range(1, graph.nodes.count):
        target = graph.node(number).target
        if graph.node(number).standing == STANDING_HELD and isinstance(<object>target, Handle):
            if (<Handle>target).handle and (<Handle>target).context.core is isolate:
                add_tie(ties, graph, target, (<Handle>target).handle, None, None)
    for address, handle in isolate.pins.items():
        add_tie(ties, graph, (<Link*>address_of(address)).target, handle, isolate.pins, address)
    for address in contexts:
        context = <ContextState>address_of(address)
        add_tie(ties, graph, <void*>context, context.realm_handle, None, None)
        if context.timers.queue != NULL:
            add_tie(ties, graph, <void*>context, context.timers.handle, None, None)
        for key, handle in context.retained.items():
            if is_held(graph, <void*>context):
                add_tie(ties, graph, <void*>context, handle, context.retained, key)
            elif isinstance(key, type):
                add_tie(ties, graph, <void*>key, handle, context.retained, key)
    return ties


# Mirrors

cdef Vector* hang(Isolate* vm, void* mirror, void* value) noexcept nogil:
    cdef Vector* cell = new_old_vector(vm, 2)
    store(vm, cell, &cell.items[<int>HUNG_VALUE], value)
    cell.items[<int>HUNG_BEFORE] = (<Vector*>mirror).items[0]
    (<Vector*>mirror).items[0] = <Value>cell
    return cell


cdef void mirror_paths(HeldObjects graph, Isolate* vm) noexcept:
    cdef size_t number, edge
    for number in range(1, graph.nodes.count):
        if graph.node(number).standing == STANDING_LEADS_BACK:
            graph.node(number).mirror = new_old_vector(vm, 1)
    for number in range(1, graph.nodes.count):
        edge = graph.node(number).first_edge if graph.node(number).mirror != NULL else 0
        while edge:
            hang(vm, graph.node(graph.edge(edge).parent).mirror, graph.node(number).mirror)
            edge = graph.edge(edge).next


cdef void pair_links(HeldObjects graph, Isolate* vm, CellList* externals, EphemeronTable* table) noexcept:
    cdef size_t index
    cdef External* link
    cdef void* mirror
    for index in range(externals.count):
        link = <External*>externals.items[index]
        if link.release == <void*>queue_dead_link and (<Link*>link.data).target != NULL:
            mirror = graph.node(graph.find((<Link*>link.data).target)).mirror
            if mirror != NULL:
                table.capacity += 2
                store(vm, table, &table.items[table.capacity - 2], link)
                store(vm, table, &table.items[table.capacity - 1], mirror)


cdef uint32_t cut_ties(HeldObjects graph, Isolate* vm, list ties, size_t link_count) noexcept:
    """Returns a handle of the table by which each link keeps the mirror of its target."""
    cdef size_t size = sizeof(EphemeronTable) + link_count * 2 * sizeof(Value)
    cdef EphemeronTable* table = <EphemeronTable*>allocate_old(&vm.heap, KIND_EPHEMERON_TABLE, size)
    cdef uint32_t handle = new_handle(vm, <Value>table)
    cdef Tie tie
    mirror_paths(graph, vm)
    pair_links(graph, vm, &spaces_of(&vm.heap).young_externals, table)
    pair_links(graph, vm, &spaces_of(&vm.heap).old_externals, table)
    for tie in ties:
        tie.cell = hang(vm, graph.node(tie.owner).mirror, handle_value(vm, tie.handle))
        vm.handles.items[tie.handle] = UNDEFINED
    return handle


# The verdict

cdef list unreached_objects(HeldObjects graph):
    """In the order of their discovery, so that an object is finalized before its parts."""
    cdef size_t number
    return [
        <object><void*>graph.node(number).target
        for number in range(1, graph.nodes.count)
        if graph.node(number).mirror != NULL and is_unmarked(<Value>graph.node(number).mirror)
    ]


cdef inline bint awaits_finalizer(object target) noexcept:
    return Py_TYPE(target).tp_finalize != NULL and not PyObject_GC_IsFinalized(target)


cdef int untie(HeldObjects graph, Isolate* vm, Tie tie) except -1:
    owner = <object><void*>graph.node(tie.owner).target
    drop_handle(vm, tie.handle)
    if tie.table is not None:
        del tie.table[tie.key]
    elif isinstance(owner, Handle):
        (<Handle>owner).handle = 0
    elif (<ContextState>owner).realm != NULL:
        (<ContextState>owner).timers.queue = NULL
        (<ContextState>owner).realm.embedder = NULL
        (<ContextState>owner).realm = NULL
        (<ContextState>owner).closed = True
    return 0


cdef list clear_weak_references(list garbage):
    """Returns each callback that is due, with its reference."""
    cdef set addresses = {id(target) for target in garbage}
    cdef list callbacks = []
    cdef PyObject* callback
    for target in garbage:
        for reference in getweakrefs(target):
            callback = (<PyWeakReference*><void*>reference).wr_callback
            if callback != NULL:
                callbacks.append((None if id(reference) in addresses else reference, <object><void*>callback))
            Py_TYPE(SAMPLE_REFERENCE).tp_clear(<PyObject*><void*>reference)
    return callbacks


cdef void call_back(object callback, object reference) noexcept:
    """An exception goes to sys.unraisablehook."""
    callback(reference)


@cython.final
cdef class Round:
    """What one collection found."""

    cdef size_t fewest_ties  # that are worth a collection
    cdef size_t tie_count  # of those that lived
    cdef bint has_collected
    cdef list garbage
    cdef list unfinalized
    cdef list callbacks


cdef int settle_ties(Round found, HeldObjects graph, Isolate* vm, list ties) except -1:
    """Between marking and sweeping."""
    cdef Tie tie
    cdef bint spares_all = True
    try:
        found.garbage = unreached_objects(graph)
        found.unfinalized = [target for target in found.garbage if awaits_finalizer(target)]
        if not found.unfinalized:
            found.callbacks = clear_weak_references(found.garbage)
            spares_all = False
    finally:
        for tie in ties:
            if spares_all or not is_unmarked(<Value>tie.cell):
                store(vm, vm.handles, &vm.handles.items[tie.handle], tie.cell.items[<int>HUNG_VALUE])
            else:
                untie(graph, vm, tie)
                found.tie_count -= 1
    return 0


cdef uint32_t cut_ties_far_down(HeldObjects graph, Isolate* vm, list ties, size_t link_count) noexcept:
    """So that all it leaves on the stack is wiped. Windows lets a function write just above its own frame."""
    cdef void* gap = on_the_stack(GAP_BYTES)
    cdef uint32_t table = CUT_TIES(graph, vm, ties, link_count)
    keep_alive(gap)
    return table


cdef int search(IsolateCore isolate, void* round) except -1:
    cdef Round found = <Round>round
    cdef Isolate* vm = isolate.vm
    cdef HeldObjects graph = HeldObjects()
    contexts = context_addresses(vm)
    outline_graph(graph, isolate, contexts)
    graph.explore()
    ties = find_ties(graph, isolate, contexts)
    found.tie_count = len(ties)
    if found.tie_count < found.fewest_ties:
        return 0
    graph.trace_back()
    if not hold_page_reserve((graph.edges.count + len(ties)) * MIRROR_BYTES // PAGE_BYTES):
        return 0
    complete_collection(&vm.heap)
    cdef uint32_t table = cut_ties_far_down(graph, vm, ties, len(isolate.referents))
    wipe_unused_stack(&vm.heap.limits, WIPED_STACK)
    mark_all(&vm.heap)
    try:
        settle_ties(found, graph, vm, ties)
    finally:
        complete_collection(&vm.heap)
        drop_handle(vm, table)
    found.has_collected = True
    return 0


# Called through a pointer, it is not inlined.
cdef uint32_t (*CUT_TIES)(HeldObjects graph, Isolate* vm, list ties, size_t link_count) noexcept
CUT_TIES = cut_ties


cdef Round run_round(IsolateCore isolate, size_t fewest_ties):
    cdef Round found = Round()
    found.garbage = found.unfinalized = found.callbacks = []
    found.fewest_ties = fewest_ties
    while_python_is_still(search, isolate, <void*>found)
    if not found.unfinalized:
        # Dropping a context may run Python code, so the last of them are held until no Handle is left half undone.
        contexts = [(<Handle>target).context for target in found.garbage if isinstance(target, Handle)]
        for target in found.garbage:
            if isinstance(target, Handle) and not (<Handle>target).handle:
                (<Handle>target).context = NOWHERE
        del contexts
    for target in found.unfinalized:
        PyObject_CallFinalizer(target)
    for reference, callback in found.callbacks:
        if reference is not None:
            call_back(callback, reference)
    found.garbage = found.callbacks = None
    return found


def collect_cycles(IsolateCore isolate not None, size_t fewest_ties):
    """From inside the isolate. Runs a full collection, unless there are fewer ties than that, which is at least one.

    Returns whether it did, and how many ties are left.
    """
    cdef Round found = run_round(isolate, fewest_ties)
    if found.unfinalized and not isolate.closed:
        found = None
        found = run_round(isolate, 1)
    return found.has_collected, found.tie_count
