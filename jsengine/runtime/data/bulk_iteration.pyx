"""Neither function ends its iterator: the next step does."""

from libc.stdint cimport uint32_t, uint8_t

from jsengine.base.text_search cimport poll_text
from jsengine.heap.collections_cells_gen cimport CollectionIterator, KIND_MAP_ITERATOR, KIND_SET_ITERATOR, OrderedTable
from jsengine.heap.core_cells_gen cimport Array, String, Value
from jsengine.heap.text_cells_gen cimport KIND_STRING_ITERATOR, StringIterator
from jsengine.heap.value cimport HOLE, has_kind
from jsengine.objects.array cimport array_push, reserve_items
from jsengine.objects.atoms cimport LATIN1_STRINGS
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.runtime.data.ordered_table cimport TableEntry


cdef int append_units(Isolate* vm, Array* array, StringIterator* iterator) except -1 nogil:
    cdef String* subject = iterator.subject
    cdef uint32_t index, count = subject.length - iterator.position
    if subject.wide:
        return 0
    reserve_items(vm, array, <size_t>array.count + count)
    # These strings are permanent, and so need no barrier.
    for index in range(count):
        array.items[array.count + index] = <Value>LATIN1_STRINGS[(<uint8_t*>subject.data)[iterator.position + index]]
    array.count = array.length = array.count + count
    iterator.position = subject.length
    return poll_text(&vm.heap.limits, count)


cdef int append_members(Isolate* vm, Array* array, CollectionIterator* iterator) except -1 nogil:
    cdef OrderedTable* table = iterator.table
    cdef TableEntry* entry
    cdef uint32_t position, start = iterator.position
    if iterator.view == COLLECTION_ENTRIES:
        return 0
    reserve_items(vm, array, <size_t>array.count + min(table.count - 1, table.used - start))
    for position in range(start, table.used):
        entry = <TableEntry*>(table.entries + <size_t>position * table.width)
        if entry.key != HOLE:
            array_push(vm, array, entry.key if iterator.view == COLLECTION_KEYS else entry.value)
    iterator.position = table.used
    return poll_isolate(vm, (table.used - start) // 4)


cdef int append_in_bulk(Isolate* vm, Array* array, Value iterator) except -1 nogil:
    if has_kind(iterator, KIND_STRING_ITERATOR):
        return append_units(vm, array, <StringIterator*>iterator)
    if has_kind(iterator, KIND_MAP_ITERATOR) or has_kind(iterator, KIND_SET_ITERATOR):
        return append_members(vm, array, <CollectionIterator*>iterator)
    return 0
