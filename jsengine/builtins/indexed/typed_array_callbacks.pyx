"""The methods of %TypedArray%.prototype that call back for each element.

They visit as many indexes as the array had at the start; an element that has gone since reads as undefined.
"""

from libc.stdint cimport int64_t

from jsengine.builtins.callback cimport Callback, prepare_callback, run_callback
from jsengine.builtins.define cimport define_method, variant_of
from jsengine.builtins.indexed.typed_array_constructor cimport create_typed_species, set_from_array_like
from jsengine.builtins.indexed.typed_array_prototype cimport this_typed_array
from jsengine.heap.core_cells_gen cimport Array, Object, TypedArray, Value
from jsengine.heap.value cimport UNDEFINED, from_bool, from_int, from_int64
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.runtime.behaviours.typed_array cimport typed_array_get, typed_array_set, validate_typed_array
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.conversions cimport to_boolean

# A variant says when a search stops, in which direction it goes and what it gives.
cdef enum Search:
    STOPS_AT_TRUE = 1
    STOPS_AT_FALSE = 2
    BACKWARDS = 4
    GIVES_BOOLEAN = 8
    GIVES_INDEX = 16

cdef struct Visit:
    TypedArray* array
    int64_t length
    Callback callback


cdef int start_visit(Isolate* vm, Arguments* args, Visit* visit) except -1 nogil:
    visit.array = this_typed_array(vm, args)
    visit.length = validate_typed_array(vm, visit.array)
    return prepare_callback(vm, &visit.callback, argument(args, 0), argument(args, 1), 3)


cdef inline Value call_back(Isolate* vm, Visit* visit, Value element, int64_t index) except NULL nogil:
    cdef Value* values = visit.callback.values
    values[0], values[1], values[2] = element, from_int64(index), <Value>visit.array
    return run_callback(vm, &visit.callback)


cdef Value search(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-findviapredicate, and every, some and forEach
    cdef Visit visit
    cdef int variant = variant_of(args)
    cdef int64_t step, index
    cdef Value element
    start_visit(vm, args, &visit)
    for step in range(visit.length):
        index = visit.length - 1 - step if variant & BACKWARDS else step
        element = typed_array_get(vm, visit.array, index)
        if variant & (STOPS_AT_TRUE if to_boolean(call_back(vm, &visit, element, index)) else STOPS_AT_FALSE):
            if variant & GIVES_BOOLEAN:
                return from_bool(variant & STOPS_AT_TRUE)
            return from_int64(index) if variant & GIVES_INDEX else element
    if variant & GIVES_BOOLEAN:
        return from_bool(variant & STOPS_AT_FALSE)
    return from_int(-1) if variant & GIVES_INDEX else UNDEFINED


cdef Value filter_elements(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.filter
    cdef Visit visit
    cdef Array* kept = new_array(vm)
    cdef int64_t index
    cdef Value element
    start_visit(vm, args, &visit)
    for index in range(visit.length):
        element = typed_array_get(vm, visit.array, index)
        if to_boolean(call_back(vm, &visit, element, index)):
            array_push(vm, kept, element)
    cdef Value length = from_int64(kept.count)
    cdef TypedArray* result = create_typed_species(vm, visit.array, &length, 1)
    set_from_array_like(vm, result, 0, <Object*>kept, kept.count)
    return <Value>result


cdef Value map_elements(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.map
    cdef Visit visit
    cdef int64_t index
    start_visit(vm, args, &visit)
    cdef Value length = from_int64(visit.length)
    cdef TypedArray* result = create_typed_species(vm, visit.array, &length, 1)
    for index in range(visit.length):
        typed_array_set(vm, result, index, call_back(vm, &visit, typed_array_get(vm, visit.array, index), index))
    return <Value>result


cdef Value reduce_elements(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%typedarray%.prototype.reduce and reduceRight
    cdef Visit visit
    cdef Value* values = visit.callback.values
    cdef Value accumulator = args.values[1] if args.count > 1 else NULL, element
    cdef bint backwards = variant_of(args) & BACKWARDS
    cdef int64_t step, index
    start_visit(vm, args, &visit)
    prepare_callback(vm, &visit.callback, args.values[0], UNDEFINED, 4)
    for step in range(visit.length):
        index = visit.length - 1 - step if backwards else step
        element = typed_array_get(vm, visit.array, index)
        if accumulator:
            values[0], values[1], values[2], values[3] = accumulator, element, from_int64(index), <Value>visit.array
            accumulator = run_callback(vm, &visit.callback)
        else:
            accumulator = element
    return accumulator if accumulator else throw_type_error(vm, "Reduce of empty array with no initial value")


cdef void define_typed_array_callback_methods(Isolate* vm, Object* prototype) noexcept nogil:
    define_method(vm, prototype, "every", search, 1).variant = STOPS_AT_FALSE | GIVES_BOOLEAN
    define_method(vm, prototype, "some", search, 1).variant = STOPS_AT_TRUE | GIVES_BOOLEAN
    define_method(vm, prototype, "find", search, 1).variant = STOPS_AT_TRUE
    define_method(vm, prototype, "findIndex", search, 1).variant = STOPS_AT_TRUE | GIVES_INDEX
    define_method(vm, prototype, "findLast", search, 1).variant = STOPS_AT_TRUE | BACKWARDS
    define_method(vm, prototype, "findLastIndex", search, 1).variant = STOPS_AT_TRUE | BACKWARDS | GIVES_INDEX
    define_method(vm, prototype, "forEach", search, 1)
    define_method(vm, prototype, "filter", filter_elements, 1)
    define_method(vm, prototype, "map", map_elements, 1)
    define_method(vm, prototype, "reduce", reduce_elements, 1)
    define_method(vm, prototype, "reduceRight", reduce_elements, 1).variant = BACKWARDS
