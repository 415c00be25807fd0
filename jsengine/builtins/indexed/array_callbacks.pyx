"""One loop serves them all, and can be entered halfway from compiled code. The calls poll."""

from libc.stdint cimport int64_t

from jsengine.builtins.callback cimport Callback, prepare_callback, run_callback
from jsengine.builtins.define cimport define_method, variant_of
from jsengine.builtins.indexed.array_like cimport (
    array_like_length, array_species_create, create_element, element_at, element_or_hole, this_array_like,
)
from jsengine.heap.core_cells_gen cimport Array, Object, Value
from jsengine.heap.value cimport HOLE, UNDEFINED, as_int, from_bool, from_int, from_int64
from jsengine.objects.array cimport MAX_DENSE_LENGTH
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.conversions cimport to_boolean

cdef enum:
    # What an element adds to the heat of the calling function, where compiled code would have the loop.
    HEAT_PER_ELEMENT = 24

cdef struct Visit:
    Object* source
    int64_t length
    int64_t step
    int64_t kept
    Value result
    bint from_end
    Callback callback


cdef inline int64_t index_of_step(Visit* visit) noexcept nogil:
    return visit.length - 1 - visit.step if visit.from_end else visit.step


cdef inline bint take_answer(Isolate* vm, int method, Visit* visit, Value element, Value answer) except -1 nogil:
    """True if that decides the result."""
    if method == VISIT_MAP:
        create_element(vm, <Object*>visit.result, visit.step, answer)
    elif method == VISIT_REDUCE:
        visit.result = answer
    elif method == VISIT_FOR_EACH or (to_boolean(answer) != 0) == (method == VISIT_EVERY):
        pass
    elif method == VISIT_FILTER:
        create_element(vm, <Object*>visit.result, visit.kept, element)
        visit.kept += 1
    elif method == VISIT_FIND or method == VISIT_FIND_INDEX:
        visit.result = element if method == VISIT_FIND else from_int64(index_of_step(visit))
        return True
    else:
        visit.result = from_bool(method == VISIT_SOME)
        return True
    return False


cdef inline Value visit_rest(Isolate* vm, int method, Visit* visit) except NULL nogil:
    cdef Value* passed = &visit.callback.values[method == VISIT_REDUCE]
    cdef Value element
    cdef int64_t index
    passed[2] = <Value>visit.source
    while visit.step < visit.length:
        index = index_of_step(visit)
        if method == VISIT_FIND or method == VISIT_FIND_INDEX:
            element = element_at(vm, visit.source, index)
        else:
            element = element_or_hole(vm, visit.source, index)
        if method == VISIT_REDUCE and visit.result == HOLE:
            visit.result = element
        elif element != HOLE:
            if method == VISIT_REDUCE:
                visit.callback.values[0] = visit.result
            passed[0], passed[1] = element, from_int64(index)
            if take_answer(vm, method, visit, element, run_callback(vm, &visit.callback)):
                break
        visit.step += 1
    if visit.result == HOLE:
        throw_type_error(vm, "Reduce of empty array with no initial value")
    return visit.result


cdef Value run_visit(Isolate* vm, int method, Visit* visit) except NULL nogil:
    """The commonest methods get a copy of the loop each."""
    if method == VISIT_FOR_EACH:
        return visit_rest(vm, VISIT_FOR_EACH, visit)
    elif method == VISIT_MAP:
        return visit_rest(vm, VISIT_MAP, visit)
    elif method == VISIT_REDUCE:
        return visit_rest(vm, VISIT_REDUCE, visit)
    return visit_rest(vm, method, visit)


cdef inline int start_visit(Isolate* vm, int variant, Visit* visit, Value callback, Value this) except -1 nogil:
    """Gives the method."""
    cdef int method = variant & ~VISIT_FROM_END
    visit.from_end = variant != method
    visit.step = visit.kept = 0
    if method == VISIT_REDUCE:
        prepare_callback(vm, &visit.callback, callback, UNDEFINED, 4)
    else:
        prepare_callback(vm, &visit.callback, callback, this, 3)
    return method


cdef Value visit_elements(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-array.prototype.foreach, and likewise map, filter, some, every and reduce
    # https://tc39.es/ecma262/#sec-findviapredicate
    cdef Visit visit
    visit.source = this_array_like(vm, args)
    visit.length = array_like_length(vm, visit.source)
    cdef int method = start_visit(vm, variant_of(args), &visit, argument(args, 0), argument(args, 1))
    if method == VISIT_MAP or method == VISIT_FILTER:
        visit.result = <Value>array_species_create(vm, visit.source, visit.length if method == VISIT_MAP else 0)
    elif method == VISIT_REDUCE:
        visit.result = args.values[1] if args.count > 1 else HOLE
    elif method == VISIT_SOME or method == VISIT_EVERY:
        visit.result = from_bool(method == VISIT_EVERY)
    else:
        visit.result = from_int(-1) if method == VISIT_FIND_INDEX else UNDEFINED
    if vm.frame != NULL and vm.frame.code.budget > 0:
        vm.frame.code.budget -= min(visit.length, <int64_t>MAX_DENSE_LENGTH // HEAT_PER_ELEMENT) * HEAT_PER_ELEMENT
    return run_visit(vm, method, &visit)


cdef Value finish_visit(Isolate* vm, UnfinishedVisit* begun, Value answer) except NULL nogil:
    cdef Visit visit
    cdef int method = start_visit(vm, as_int(begun.method), &visit, begun.callback, begun.this)
    visit.source, visit.length, visit.step = <Object*>begun.source, as_int(begun.length), as_int(begun.step)
    visit.result = begun.result
    if method == VISIT_FILTER:
        visit.kept = (<Array*>visit.result).length
    if begun.element != HOLE:
        if take_answer(vm, method, &visit, begun.element, answer):
            return visit.result
        visit.step += 1
    return run_visit(vm, method, &visit)


cdef void define_array_callbacks(Isolate* vm, Object* prototype) noexcept nogil:
    define_method(vm, prototype, "every", visit_elements, 1).variant = VISIT_EVERY
    define_method(vm, prototype, "some", visit_elements, 1).variant = VISIT_SOME
    define_method(vm, prototype, "filter", visit_elements, 1).variant = VISIT_FILTER
    define_method(vm, prototype, "find", visit_elements, 1).variant = VISIT_FIND
    define_method(vm, prototype, "findIndex", visit_elements, 1).variant = VISIT_FIND_INDEX
    define_method(vm, prototype, "findLast", visit_elements, 1).variant = VISIT_FIND | VISIT_FROM_END
    define_method(vm, prototype, "findLastIndex", visit_elements, 1).variant = VISIT_FIND_INDEX | VISIT_FROM_END
    define_method(vm, prototype, "forEach", visit_elements, 1).variant = VISIT_FOR_EACH
    define_method(vm, prototype, "map", visit_elements, 1).variant = VISIT_MAP
    define_method(vm, prototype, "reduce", visit_elements, 1).variant = VISIT_REDUCE
    define_method(vm, prototype, "reduceRight", visit_elements, 1).variant = VISIT_REDUCE | VISIT_FROM_END
