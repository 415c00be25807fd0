"""The first item of a switch's constant becomes a Map from each of the other items to its number."""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.heap.collections_cells_gen cimport Collection
from jsengine.heap.core_cells_gen cimport Value, Vector
from jsengine.heap.value cimport HOLE, UNDEFINED, from_int, is_string
from jsengine.objects.isolate cimport Isolate, store
from jsengine.runtime.data.ordered_table cimport collection_get, collection_put, new_internal_map


cdef Collection* index_cases(Isolate* vm, Vector* cases) except NULL nogil:
    cdef Collection* numbers = new_internal_map(vm)
    cdef uint32_t index
    # Backwards, since the first of equal cases wins.
    for index in reversed(range(1, cases.capacity)):
        collection_put(vm, numbers, cases.items[index], from_int(index - 1))
    store(vm, cases, &cases.items[0], numbers)
    return numbers


cdef Value helper_find_case(Isolate* vm, Value value, Value cases) except NULL nogil:
    if not is_string(value):
        return from_int(-1)
    cdef Collection* numbers = <Collection*>(<Vector*>cases).items[0]
    if unlikely(<Value>numbers == UNDEFINED):
        numbers = index_cases(vm, <Vector*>cases)
    value = collection_get(vm, numbers, value)
    return value if value != HOLE else from_int(-1)
