"""The methods of Array.prototype that call a function for each element. The calls poll."""

from libc.stdint cimport int64_t

from jsengine.builtins.array_like cimport (
    array_like_length, array_species_create, create_element, element_at, element_or_hole, this_array_like,
)
from jsengine.builtins.callback cimport Callback, prepare_callback, run_callback
from jsengine.builtins.define cimport define_method, variant_of
from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.value cimport HOLE, UNDEFINED, from_bool, from_int, from_int64
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.runtime.conversions cimport to_boolean
from jsengine.runtime.errors cimport throw_type_error

cdef enum Variant:
    FROM_END = 1
    GIVES_INDEX = 2

# What these methods all begin by reading.
cdef struct Visit:
    Object* source
    int64_t length
    Callback callback


cdef inline int start_visit(Isolate* vm, Arguments* args, Visit* visit) except -1 nogil:
    visit.source = this_array_like(vm, args)
    visit.length = array_like_length(vm, visit.source)
    visit.callback.values[2] = <Value>visit.source
    return prepare_callback(vm, &visit.callback, argument(args, 0), argument(args, 1), 3)


cdef inline Value visit_element(Isolate* vm, Visit* visit, Value value, int64_t index) except NULL nogil:
    visit.callback.values[0] = value
    visit.callback.values[1] = from_int64(index)
    return run_callback(vm, &visit.callback)


cdef Value for_each(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.foreach
    cdef Visit visit
    cdef Value value
    cdef int64_t index
    start_visit(vm, args, &visit)
    for index in range(visit.length):
        value = element_or_hole(vm, visit.source, index)
        if value != HOLE:
            visit_element(vm, &visit, value, index)
    return UNDEFINED


cdef Value every_or_some(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.every
    cdef bint deciding_answer = variant_of(args)
    cdef Visit visit
    cdef Value value
    cdef int64_t index
    start_visit(vm, args, &visit)
    for index in range(visit.length):
        value = element_or_hole(vm, visit.source, index)
        if value != HOLE and (to_boolean(visit_element(vm, &visit, value, index)) != 0) == deciding_answer:
            return from_bool(deciding_answer)
    return from_bool(not deciding_answer)


cdef Value array_map(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.map
    cdef Visit visit
    cdef Value value
    cdef int64_t index
    start_visit(vm, args, &visit)
    cdef Object* result = array_species_create(vm, visit.source, visit.length)
    for index in range(visit.length):
        value = element_or_hole(vm, visit.source, index)
        if value != HOLE:
            create_element(vm, result, index, visit_element(vm, &visit, value, index))
    return <Value>result


cdef Value array_filter(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.filter
    cdef Visit visit
    cdef Value value
    cdef int64_t index, kept = 0
    start_visit(vm, args, &visit)
    cdef Object* result = array_species_create(vm, visit.source, 0)
    for index in range(visit.length):
        value = element_or_hole(vm, visit.source, index)
        if value != HOLE and to_boolean(visit_element(vm, &visit, value, index)):
            create_element(vm, result, kept, value)
            kept += 1
    return <Value>result


cdef Value find_via_predicate(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-findviapredicate
    cdef int variant = variant_of(args)
    cdef Visit visit
    cdef Value value
    cdef int64_t step, index
    start_visit(vm, args, &visit)
    for step in range(visit.length):
        index = visit.length - 1 - step if variant & FROM_END else step
        value = element_at(vm, visit.source, index)
        if to_boolean(visit_element(vm, &visit, value, index)):
            return from_int64(index) if variant & GIVES_INDEX else value
    return from_int(-1) if variant & GIVES_INDEX else UNDEFINED


cdef Value array_reduce(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.reduce
    cdef bint from_end = variant_of(args) & FROM_END
    cdef Value value, total = args.values[1] if args.count > 1 else HOLE
    cdef Object* source = this_array_like(vm, args)
    cdef int64_t step, index, length = array_like_length(vm, source)
    cdef Callback reducer
    prepare_callback(vm, &reducer, argument(args, 0), UNDEFINED, 4)
    reducer.values[3] = <Value>source
    for step in range(length):
        index = length - 1 - step if from_end else step
        value = element_or_hole(vm, source, index)
        if total == HOLE:
            total = value
        elif value != HOLE:
            reducer.values[0], reducer.values[1], reducer.values[2] = total, value, from_int64(index)
            total = run_callback(vm, &reducer)
    if total == HOLE:
        return throw_type_error(vm, "Reduce of empty array with no initial value")
    return total


cdef void define_array_callbacks(Isolate* vm, Object* prototype) noexcept nogil:
    define_method(vm, prototype, "every", every_or_some, 1).variant = False
    define_method(vm, prototype, "some", every_or_some, 1).variant = True
    define_method(vm, prototype, "filter", array_filter, 1)
    define_method(vm, prototype, "find", find_via_predicate, 1)
    define_method(vm, prototype, "findIndex", find_via_predicate, 1).variant = GIVES_INDEX
    define_method(vm, prototype, "findLast", find_via_predicate, 1).variant = FROM_END
    define_method(vm, prototype, "findLastIndex", find_via_predicate, 1).variant = FROM_END | GIVES_INDEX
    define_method(vm, prototype, "forEach", for_each, 1)
    define_method(vm, prototype, "map", array_map, 1)
    define_method(vm, prototype, "reduce", array_reduce, 1)
    define_method(vm, prototype, "reduceRight", array_reduce, 1).variant = FROM_END
