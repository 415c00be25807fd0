"""https://tc39.es/ecma262/#sec-getiterator"""

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.iterators_cells_gen cimport IteratorWrapper, KIND_ASYNC_FROM_SYNC_ITERATOR
from jsengine.heap.value cimport HOLE, UNDEFINED, is_nullish, is_object
from jsengine.objects.intrinsics_gen cimport ASYNC_FROM_SYNC_ITERATOR_PROTOTYPE
from jsengine.objects.isolate cimport Isolate, intrinsic
from jsengine.objects.names_gen cimport SYMBOL_asyncIterator, SYMBOL_iterator
from jsengine.objects.object cimport new_object
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.calls cimport call0
from jsengine.runtime.operations.iteration cimport Iteration, open_iteration_with
from jsengine.runtime.operations.properties cimport get_method
from jsengine.runtime.stack_trace cimport describe_culprit


cdef Value wrap_sync_iterator(Isolate* vm, Value iterable, Value method) except NULL nogil:
    # https://tc39.es/ecma262/#sec-createasyncfromsynciterator
    cdef Iteration iteration
    open_iteration_with(vm, iterable, method, &iteration)
    cdef Object* prototype = intrinsic(vm, ASYNC_FROM_SYNC_ITERATOR_PROTOTYPE)
    cdef IteratorWrapper* wrapper = <IteratorWrapper*>new_object(vm, KIND_ASYNC_FROM_SYNC_ITERATOR, prototype)
    wrapper.iterator = iteration.iterator
    wrapper.next = iteration.next
    return <Value>wrapper


cdef Value find_async_iterator(Isolate* vm, Value iterable) except NULL nogil:
    cdef Value method = get_method(vm, iterable, SYMBOL_asyncIterator)
    if method == UNDEFINED:
        method = get_method(vm, iterable, SYMBOL_iterator)
        return HOLE if method == UNDEFINED else wrap_sync_iterator(vm, iterable, method)
    cdef Value iterator = call0(vm, method, iterable)
    if not is_object(iterator):
        throw_type_error(vm, "Result of the Symbol.asyncIterator method is not an object")
    return iterator


cdef Value helper_get_async_iterator(Isolate* vm, Value iterable) except NULL nogil:
    cdef Value iterator = HOLE if is_nullish(iterable) else find_async_iterator(vm, iterable)
    if iterator == HOLE:
        throw_type_error(vm, "%t is not async iterable", describe_culprit(vm, iterable, False))
    return iterator
