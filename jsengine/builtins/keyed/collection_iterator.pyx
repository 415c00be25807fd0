"""https://tc39.es/ecma262/#sec-map-iterator-objects and https://tc39.es/ecma262/#sec-set-iterator-objects"""

from jsengine.base.platform cimport unlikely
from jsengine.builtins.control.iterator_prototype cimport define_iterator_prototype
from jsengine.heap.collections_cells_gen cimport (
    Collection, CollectionIterator, KIND_MAP, KIND_MAP_ITERATOR, KIND_SET, KIND_SET_ITERATOR,
)
from jsengine.heap.core_cells_gen cimport KIND_NATIVE_FUNCTION, NativeFunction, Object, Shape, Value
from jsengine.heap.value cimport HOLE, has_kind
from jsengine.objects.array cimport new_array_from_values
from jsengine.objects.intrinsics_gen cimport (
    MAP_ITERATOR_PROTOTYPE, MAP_ITERATOR_SHAPE, SET_ITERATOR_PROTOTYPE, SET_ITERATOR_SHAPE,
)
from jsengine.objects.isolate cimport Isolate, intrinsic, set_intrinsic, store
from jsengine.objects.object cimport new_object_with_shape
from jsengine.objects.shape cimport root_shape
from jsengine.runtime.data.bulk_iteration cimport COLLECTION_ENTRIES, COLLECTION_KEYS, COLLECTION_VALUES, CollectionView
from jsengine.runtime.data.ordered_table cimport TableCursor, TableEntry, advance_cursor, copy_collection, start_cursor
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.iteration cimport Iteration


cdef Value new_collection_iterator(Isolate* vm, Collection* collection, CollectionView view) noexcept nogil:
    cdef Shape* shape = <Shape*>intrinsic(vm, MAP_ITERATOR_SHAPE if collection.kind == KIND_MAP else SET_ITERATOR_SHAPE)
    cdef CollectionIterator* iterator = <CollectionIterator*>new_object_with_shape(vm, shape)
    iterator.table = start_cursor(collection).table
    iterator.view = view
    return <Value>iterator


cdef inline TableEntry* take_entry(Isolate* vm, CollectionIterator* iterator) noexcept nogil:
    cdef TableCursor cursor = TableCursor(iterator.table, iterator.position)
    cdef TableEntry* entry = NULL
    advance_cursor(&cursor, &entry)
    if cursor.table != iterator.table:
        store(vm, iterator, &iterator.table, cursor.table)
    iterator.position = cursor.position
    return entry


cdef bint settle_cursor(Isolate* vm, CollectionIterator* iterator) noexcept nogil:
    cdef bint has_more = take_entry(vm, iterator) != NULL
    iterator.position -= has_more
    return has_more


cdef inline Value advance(Isolate* vm, Value receiver, int kind, const char* name) except NULL nogil:
    if unlikely(not has_kind(receiver, kind)):
        throw_type_error(vm, "Method %s Iterator.prototype.next called on incompatible receiver %v", name, receiver)
    cdef CollectionIterator* iterator = <CollectionIterator*>receiver
    cdef TableEntry* entry = take_entry(vm, iterator)
    cdef Value[2] pair
    if entry == NULL:
        return HOLE
    if iterator.view == COLLECTION_KEYS:
        return entry.key
    if iterator.view == COLLECTION_VALUES:
        return entry.value
    pair[0] = entry.key
    pair[1] = entry.value if kind == KIND_MAP_ITERATOR else entry.key
    return <Value>new_array_from_values(vm, pair, 2)


cdef Value step_map(Isolate* vm, Value iterator) except NULL nogil:
    return advance(vm, iterator, KIND_MAP_ITERATOR, "Map")


cdef Value step_set(Isolate* vm, Value iterator) except NULL nogil:
    return advance(vm, iterator, KIND_SET_ITERATOR, "Set")


cdef bint copy_from_iterator(Isolate* vm, Object* target, Iteration* iteration) except -1 nogil:
    cdef bint is_map = target.kind == KIND_MAP
    cdef CollectionIterator* iterator = <CollectionIterator*>iteration.iterator
    if not (
        target.kind in (KIND_MAP, KIND_SET)
        and iterator.kind == (KIND_MAP_ITERATOR if is_map else KIND_SET_ITERATOR)
        and has_kind(iteration.next, KIND_NATIVE_FUNCTION)
        and (<NativeFunction*>iteration.next).step == (<void*>step_map if is_map else <void*>step_set)
        and iterator.view == (COLLECTION_ENTRIES if is_map else COLLECTION_KEYS)
        and iterator.position == 0
        and iterator.table != NULL
        and iterator.table.successor == NULL
        and (<Collection*>target).table.used == 0
    ):
        return False
    copy_collection(vm, <Collection*>target, iterator.table)
    iterator.table = NULL
    return True


cdef void install_collection_iterator(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_iterator_prototype(vm, MAP_ITERATOR_PROTOTYPE, "Map Iterator", step_map)
    set_intrinsic(vm, MAP_ITERATOR_SHAPE, root_shape(vm, prototype, KIND_MAP_ITERATOR, 0))
    prototype = define_iterator_prototype(vm, SET_ITERATOR_PROTOTYPE, "Set Iterator", step_set)
    set_intrinsic(vm, SET_ITERATOR_SHAPE, root_shape(vm, prototype, KIND_SET_ITERATOR, 0))
