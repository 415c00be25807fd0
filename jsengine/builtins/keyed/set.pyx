"""https://tc39.es/ecma262/#sec-set-objects

The methods that take another set call its `has` and `keys`, which may change either set at any point.
"""

from libc.math cimport isnan, trunc

from jsengine.builtins.define cimport (
    define_constructor, define_intrinsic_object, define_method, define_species, require_this,
)
from jsengine.builtins.keyed.collections cimport (
    collection_prototype_has, construct_collection, define_collection_methods, is_native_function,
)
from jsengine.heap.collections_cells_gen cimport Collection, KIND_SET
from jsengine.heap.core_cells_gen cimport Key, NativeFunction, Object, Value
from jsengine.heap.value cimport UNDEFINED, as_double, from_bool, has_kind, is_object
from jsengine.objects.intrinsics_gen cimport SET_CONSTRUCTOR, SET_PROTOTYPE, SET_SHAPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate, set_intrinsic
from jsengine.objects.names_gen cimport NAME_has, NAME_keys, NAME_size
from jsengine.objects.object cimport is_callable
from jsengine.objects.shape cimport root_shape
from jsengine.runtime.data.ordered_table cimport (
    TableCursor, TableEntry, advance_cursor, collection_delete, collection_has, collection_put, copy_collection,
    new_collection, start_cursor,
)
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.calls cimport call1
from jsengine.runtime.operations.conversions cimport to_boolean, to_number
from jsengine.runtime.operations.iteration cimport Iteration, close_iteration, open_iteration_with, step_iteration
from jsengine.runtime.operations.properties cimport get_property

cdef struct SetRecord:
    Value source
    double size
    Value has
    Value keys


cdef Value construct_set(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-set-iterable
    return construct_collection(vm, args, KIND_SET, set_prototype_add)


cdef Value set_prototype_add(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-set.prototype.add
    collection_put(vm, <Collection*>require_this(vm, args, KIND_SET), argument(args, 0), UNDEFINED)
    return args.this


cdef Value get_set_method(Isolate* vm, Object* source, Key name) except NULL nogil:
    cdef Value method = get_property(vm, source, name)
    if not is_callable(method):
        throw_type_error(vm, "The '%k' property of a set-like object must be a function", name)
    return method


cdef Collection* read_operands(Isolate* vm, Arguments* args, SetRecord* other) except NULL nogil:
    """Gives the receiver. https://tc39.es/ecma262/#sec-getsetrecord"""
    cdef Collection* receiver = <Collection*>require_this(vm, args, KIND_SET)
    cdef Value source = argument(args, 0)
    if not is_object(source):
        throw_type_error(vm, "%v is not a set-like object", source)
    cdef Value size = to_number(vm, get_property(vm, <Object*>source, NAME_size))
    if isnan(as_double(size)):
        throw_type_error(vm, "The 'size' property of a set-like object must be a number")
    other.source = source
    other.size = trunc(as_double(size))
    if other.size < 0:
        throw_range_error(vm, "'%v' is an invalid size", size)
    other.has = get_set_method(vm, <Object*>source, NAME_has)
    other.keys = get_set_method(vm, <Object*>source, NAME_keys)
    return receiver


cdef bint other_has(Isolate* vm, SetRecord* other, Value key) except -1 nogil:
    if is_native_function(other.has, collection_prototype_has):
        if has_kind(other.source, (<NativeFunction*>other.has).variant):
            poll_isolate(vm, 1)
            return collection_has(vm, <Collection*>other.source, key)
    return to_boolean(call1(vm, other.has, other.source, key))


cdef Collection* copy_set(Isolate* vm, Collection* source) except NULL nogil:
    cdef Collection* result = new_collection(vm, KIND_SET)
    copy_collection(vm, result, source.table)
    return result


cdef bint every_own_key(Isolate* vm, Collection* receiver, SetRecord* other, bint is_in_other) except -1 nogil:
    cdef TableCursor cursor = start_cursor(receiver)
    cdef TableEntry* entry
    while advance_cursor(&cursor, &entry):
        if other_has(vm, other, entry.key) != is_in_other:
            return False
    return True


cdef bint every_other_key(Isolate* vm, Collection* receiver, SetRecord* other, bint is_in_receiver) except -1 nogil:
    cdef Iteration keys
    cdef Value key
    open_iteration_with(vm, other.source, other.keys, &keys)
    while step_iteration(vm, &keys, &key):
        if collection_has(vm, receiver, key) != is_in_receiver:
            close_iteration(vm, &keys)
            return False
    return True


cdef inline int keep_or_drop(Isolate* vm, Collection* result, Value key, bint keeps) except -1 nogil:
    if keeps:
        collection_put(vm, result, key, UNDEFINED)
    else:
        collection_delete(vm, result, key)
    return 0


cdef int sort_out_common_keys(
    Isolate* vm, Collection* own, SetRecord* other, Collection* result, bint keeps
) except -1 nogil:
    """Walks the smaller of the two sets, which scripts can observe."""
    cdef TableCursor cursor
    cdef TableEntry* entry
    cdef Iteration keys
    cdef Value key
    if own.table.count <= other.size:
        cursor = start_cursor(own)
        while advance_cursor(&cursor, &entry):
            key = entry.key
            if other_has(vm, other, key):
                keep_or_drop(vm, result, key, keeps)
    else:
        open_iteration_with(vm, other.source, other.keys, &keys)
        while step_iteration(vm, &keys, &key):
            if collection_has(vm, own, key):
                keep_or_drop(vm, result, key, keeps)
    return 0


cdef Value difference(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-set.prototype.difference
    cdef SetRecord other
    cdef Collection* result = copy_set(vm, read_operands(vm, args, &other))
    sort_out_common_keys(vm, result, &other, result, False)
    return <Value>result


cdef Value intersection(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-set.prototype.intersection
    cdef SetRecord other
    cdef Collection* receiver = read_operands(vm, args, &other)
    cdef Collection* result = new_collection(vm, KIND_SET)
    sort_out_common_keys(vm, receiver, &other, result, True)
    return <Value>result


cdef Value is_disjoint_from(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-set.prototype.isdisjointfrom
    cdef SetRecord other
    cdef Collection* receiver = read_operands(vm, args, &other)
    if receiver.table.count <= other.size:
        return from_bool(every_own_key(vm, receiver, &other, False))
    return from_bool(every_other_key(vm, receiver, &other, False))


cdef Value is_subset_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-set.prototype.issubsetof
    cdef SetRecord other
    cdef Collection* receiver = read_operands(vm, args, &other)
    return from_bool(receiver.table.count <= other.size and every_own_key(vm, receiver, &other, True))


cdef Value is_superset_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-set.prototype.issupersetof
    cdef SetRecord other
    cdef Collection* receiver = read_operands(vm, args, &other)
    return from_bool(receiver.table.count >= other.size and every_other_key(vm, receiver, &other, True))


cdef Value symmetric_difference(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-set.prototype.symmetricdifference
    cdef SetRecord other
    cdef Collection* receiver = read_operands(vm, args, &other)
    cdef Iteration keys
    cdef Value key
    open_iteration_with(vm, other.source, other.keys, &keys)
    cdef Collection* result = copy_set(vm, receiver)
    while step_iteration(vm, &keys, &key):
        if collection_has(vm, receiver, key):
            collection_delete(vm, result, key)
        else:
            collection_put(vm, result, key, UNDEFINED)
    return <Value>result


cdef Value set_union(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-set.prototype.union
    cdef SetRecord other
    cdef Collection* receiver = read_operands(vm, args, &other)
    cdef Iteration keys
    cdef Value key
    open_iteration_with(vm, other.source, other.keys, &keys)
    cdef Collection* result = copy_set(vm, receiver)
    while step_iteration(vm, &keys, &key):
        collection_put(vm, result, key, UNDEFINED)
    return <Value>result


cdef void install_set(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_intrinsic_object(vm, SET_PROTOTYPE, "Set")
    define_species(vm, define_constructor(vm, SET_CONSTRUCTOR, "Set", construct_set, 0, prototype))
    set_intrinsic(vm, SET_SHAPE, root_shape(vm, prototype, KIND_SET, 0))
    define_method(vm, prototype, "add", set_prototype_add, 1)
    define_collection_methods(vm, prototype, KIND_SET)
    define_method(vm, prototype, "difference", difference, 1)
    define_method(vm, prototype, "intersection", intersection, 1)
    define_method(vm, prototype, "isDisjointFrom", is_disjoint_from, 1)
    define_method(vm, prototype, "isSubsetOf", is_subset_of, 1)
    define_method(vm, prototype, "isSupersetOf", is_superset_of, 1)
    define_method(vm, prototype, "symmetricDifference", symmetric_difference, 1)
    define_method(vm, prototype, "union", set_union, 1)
