"""https://tc39.es/ecma262/#sec-iterator-objects

The methods here consume their iterator. Those that give another are in iterator_helper.pyx.
"""

from libc.math cimport INFINITY, trunc
from libc.stdint cimport int64_t

from jsengine.builtins.control.iterator_helper cimport define_helper_makers
from jsengine.builtins.control.iterator_zip cimport define_zip_functions
from jsengine.builtins.define cimport (
    define_accessor, define_constructor, define_derived_object, define_intrinsic_object, define_method, define_value,
    require_new, return_this, variant_of,
)
from jsengine.heap.core_cells_gen cimport Array, KIND_OBJECT, Key, NativeFunction, Object, Value
from jsengine.heap.value cimport (
    FALSE, HOLE, MAX_SAFE_INTEGER, TRUE, UNDEFINED, as_double, from_bool, from_int64, is_number, is_object,
)
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.intrinsics_gen cimport ITERATOR_CONSTRUCTOR, ITERATOR_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic
from jsengine.objects.names_gen cimport NAME_Iterator, NAME_constructor, NAME_done, NAME_return, SYMBOL_toStringTag
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.calls cimport call0, call2, call3, create_from_constructor, require_callable
from jsengine.runtime.operations.conversions cimport to_boolean
from jsengine.runtime.operations.iteration cimport (
    Iteration, Step, close_iteration, iterator_result, open_iterator, require_iterator_result, step_iteration,
)
from jsengine.runtime.operations.operators cimport same_value_zero
from jsengine.runtime.operations.properties cimport (
    create_data_property, get_method, get_property, has_own_property, set_property,
)

cdef enum Search:
    SEARCH_EVERY
    SEARCH_FIND
    SEARCH_FOR_EACH
    SEARCH_SOME


cdef Value next_by_step(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Value value = (<Step>(<NativeFunction*>args.callee).step)(vm, args.this)
    return iterator_result(vm, UNDEFINED if value == HOLE else value, value == HOLE)


cdef Object* define_iterator_prototype(Isolate* vm, int number, const char* tag, Step step) noexcept nogil:
    cdef Object* prototype = define_derived_object(vm, number, tag, KIND_OBJECT, intrinsic(vm, ITERATOR_PROTOTYPE))
    define_method(vm, prototype, "next", next_by_step, 0).step = <void*>step
    return prototype


cdef int this_iteration(Isolate* vm, Arguments* args, Iteration* iteration) except -1 nogil:
    if not is_object(args.this):
        throw_type_error(vm, "Iterator.prototype.%k called on non-object", (<NativeFunction*>args.callee).name)
    iteration[0] = Iteration(args.this, UNDEFINED)
    return 0


cdef int close_if_throwing(Isolate* vm, Iteration* iteration) except -1 nogil:
    if vm.exception != NULL:
        close_iteration(vm, iteration)
    return 0


cdef bint skip_iteration(Isolate* vm, Iteration* iteration) except -1 nogil:
    cdef bint done = True
    cdef Value result
    try:
        result = require_iterator_result(vm, call0(vm, iteration.next, iteration.iterator))
        done = to_boolean(get_property(vm, <Object*>result, NAME_done))
    finally:
        if done:
            iteration.next = HOLE
    return not done


cdef Value open_with_callback(Isolate* vm, Arguments* args, Iteration* iteration) except NULL nogil:
    this_iteration(vm, args, iteration)
    try:
        require_callable(vm, argument(args, 0))
    finally:
        close_if_throwing(vm, iteration)
    open_iterator(vm, <Object*>args.this, iteration)
    return argument(args, 0)


cdef Value require_whole_number(Isolate* vm, Value value) except NULL nogil:
    if not is_number(value) or trunc(as_double(value)) != as_double(value):
        throw_type_error(vm, "%v is not an integer", value)
    return value


cdef Value construct_iterator(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator
    require_new(vm, args)
    if args.new_target == <Value>args.callee:
        throw_type_error(vm, "Abstract class Iterator not directly constructable")
    return <Value>create_from_constructor(vm, args.new_target, KIND_OBJECT, ITERATOR_PROTOTYPE)


cdef Value search(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator.prototype.every, and find, forEach and some
    cdef Iteration iteration
    cdef Value callback = open_with_callback(vm, args, &iteration)
    cdef int variant = variant_of(args)
    cdef int64_t index = 0
    cdef Value value
    cdef bint verdict
    try:
        while step_iteration(vm, &iteration, &value):
            verdict = to_boolean(call2(vm, callback, UNDEFINED, value, from_int64(index)))
            if variant != SEARCH_FOR_EACH and verdict == (variant != SEARCH_EVERY):
                return value if variant == SEARCH_FIND else from_bool(verdict)
            index += 1
    finally:
        close_iteration(vm, &iteration)
    return from_bool(variant == SEARCH_EVERY) if variant in (SEARCH_EVERY, SEARCH_SOME) else UNDEFINED


cdef Value includes(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator.prototype.includes
    cdef Iteration iteration
    cdef Value value
    cdef double skipped = 0
    this_iteration(vm, args, &iteration)
    try:
        if argument(args, 1) != UNDEFINED:
            skipped = as_double(require_whole_number(vm, argument(args, 1)))
        if skipped < 0 or MAX_SAFE_INTEGER < skipped < INFINITY:
            throw_range_error(vm, "%v is out of range", argument(args, 1))
    finally:
        close_if_throwing(vm, &iteration)
    open_iterator(vm, <Object*>args.this, &iteration)
    while step_iteration(vm, &iteration, &value):
        if skipped > 0:
            skipped -= 1
        elif same_value_zero(vm, value, argument(args, 0)):
            close_iteration(vm, &iteration)
            return TRUE
    return FALSE


cdef Value reduce(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator.prototype.reduce
    cdef Iteration iteration
    cdef Value reducer = open_with_callback(vm, args, &iteration)
    cdef Value accumulator = argument(args, 1), value
    cdef int64_t index = args.count < 2
    if args.count < 2 and not step_iteration(vm, &iteration, &accumulator):
        throw_type_error(vm, "Reduce of a done iterator with no initial value")
    try:
        while step_iteration(vm, &iteration, &value):
            accumulator = call3(vm, reducer, UNDEFINED, accumulator, value, from_int64(index))
            index += 1
    finally:
        close_iteration(vm, &iteration)
    return accumulator


cdef Value to_array(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-iterator.prototype.toarray
    cdef Array* items = new_array(vm)
    cdef Iteration iteration
    cdef Value value
    this_iteration(vm, args, &iteration)
    open_iterator(vm, <Object*>args.this, &iteration)
    while step_iteration(vm, &iteration, &value):
        array_push(vm, items, value)
    return <Value>items


cdef Value dispose(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%iteratorprototype%-%symbol.dispose%
    cdef Value method = get_method(vm, args.this, NAME_return)
    if method != UNDEFINED:
        call0(vm, method, args.this)
    return UNDEFINED


cdef Value set_ignoring_prototype(Isolate* vm, Arguments* args, Key key) except NULL nogil:
    # https://tc39.es/ecma262/#sec-SetterThatIgnoresPrototypeProperties
    cdef Object* receiver = <Object*>args.this
    if not is_object(args.this):
        throw_type_error(vm, "Iterator.prototype.%k setter called on non-object", key)
    if receiver == intrinsic(vm, ITERATOR_PROTOTYPE):
        throw_type_error(vm, "Cannot assign to read only property '%k' of Iterator.prototype", key)
    if has_own_property(vm, receiver, key):
        set_property(vm, receiver, key, argument(args, 0))
    else:
        create_data_property(vm, receiver, key, argument(args, 0))
    return UNDEFINED


cdef Value get_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    return <Value>intrinsic(vm, ITERATOR_CONSTRUCTOR)


cdef Value set_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    return set_ignoring_prototype(vm, args, NAME_constructor)


cdef Value get_tag(Isolate* vm, Arguments* args) except NULL nogil:
    return <Value>NAME_Iterator


cdef Value set_tag(Isolate* vm, Arguments* args) except NULL nogil:
    return set_ignoring_prototype(vm, args, SYMBOL_toStringTag)


cdef void install_iterator_prototype(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_intrinsic_object(vm, ITERATOR_PROTOTYPE, NULL)
    cdef Object* constructor = define_constructor(vm, ITERATOR_CONSTRUCTOR, "Iterator", construct_iterator, 0, NULL)
    define_value(vm, constructor, "prototype", prototype, 0)
    define_accessor(vm, prototype, "constructor", get_constructor, set_constructor)
    define_accessor(vm, prototype, "[toStringTag]", get_tag, set_tag)
    define_method(vm, prototype, "every", search, 1).variant = SEARCH_EVERY
    define_method(vm, prototype, "find", search, 1).variant = SEARCH_FIND
    define_method(vm, prototype, "forEach", search, 1).variant = SEARCH_FOR_EACH
    define_method(vm, prototype, "some", search, 1).variant = SEARCH_SOME
    define_method(vm, prototype, "includes", includes, 1)
    define_method(vm, prototype, "reduce", reduce, 1)
    define_method(vm, prototype, "toArray", to_array, 0)
    define_method(vm, prototype, "[dispose]", dispose, 0)
    define_method(vm, prototype, "[iterator]", return_this, 0)
    define_helper_makers(vm, constructor, prototype)
    define_zip_functions(vm, constructor)
