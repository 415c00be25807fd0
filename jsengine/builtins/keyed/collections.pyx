"""The constructors of the keyed collections, and the methods that Map and Set have in common."""

from libc.stdint cimport int64_t

from jsengine.builtins.define cimport define_accessor, define_method, define_value, require_new, require_this
from jsengine.builtins.keyed.collection_iterator cimport copy_from_iterator, new_collection_iterator
from jsengine.heap.collections_cells_gen cimport Collection, KIND_MAP
from jsengine.heap.core_cells_gen cimport Array, Callable, KIND_NATIVE_FUNCTION, Key, NativeFunction, Object, Value
from jsengine.heap.value cimport HOLE, UNDEFINED, from_bool, from_int, from_int64, has_kind, is_nullish, is_object
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.intrinsics_gen cimport MAP_PROTOTYPE, SET_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, argument
from jsengine.objects.names_gen cimport NAME_Map, NAME_Object, NAME_add, NAME_set
from jsengine.objects.object cimport is_callable
from jsengine.objects.property_table cimport HIDDEN_ATTRIBUTES
from jsengine.runtime.data.bulk_iteration cimport COLLECTION_ENTRIES, COLLECTION_KEYS, COLLECTION_VALUES
from jsengine.runtime.data.ordered_table cimport (
    TableCursor, TableEntry, advance_cursor, clear_collection, collection_delete, collection_get, collection_has,
    collection_put, new_collection, start_cursor,
)
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.calls cimport call2, call3, call_function, create_from_constructor, require_callable
from jsengine.runtime.operations.conversions cimport to_key
from jsengine.runtime.operations.iteration cimport Iteration, close_iteration, open_iteration, step_iteration
from jsengine.runtime.operations.properties cimport get_index, get_property


cdef bint is_native_function(Value value, Entry entry) noexcept nogil:
    return has_kind(value, KIND_NATIVE_FUNCTION) and (<NativeFunction*>value).entry == <void*>entry


cdef int read_entry(Isolate* vm, Value entry, Value* pair) except -1 nogil:
    if not is_object(entry):
        throw_type_error(vm, "Iterator value %v is not an entry object", entry)
    pair[0] = get_index(vm, <Object*>entry, 0)
    pair[1] = get_index(vm, <Object*>entry, 1)
    return 0


cdef int fill_collection(Isolate* vm, Object* collection, Value iterable, Key name, Entry builtin) except -1 nogil:
    # https://tc39.es/ecma262/#sec-add-entries-from-iterable
    if is_nullish(iterable):
        return 0
    cdef Value adder = get_property(vm, collection, name)
    if not is_callable(adder):
        throw_type_error(vm, "'%v' returned for property '%k' of a collection is not a function", adder, name)
    cdef bint is_direct = is_native_function(adder, builtin) and (<Callable*>adder).realm == vm.realm
    cdef Value[2] values
    cdef Arguments call = Arguments(<Callable*>adder, <Value>collection, UNDEFINED, &values[0], 1 + (name == NAME_set))
    cdef Iteration iteration
    open_iteration(vm, iterable, &iteration)
    if is_direct and copy_from_iterator(vm, collection, &iteration):
        return 0
    try:
        while step_iteration(vm, &iteration, &values[0]):
            if name == NAME_set:
                read_entry(vm, values[0], values)
            if is_direct:
                builtin(vm, &call)
            else:
                call_function(vm, adder, <Value>collection, values, call.count)
    finally:
        close_iteration(vm, &iteration)
    return 0


cdef Value construct_collection(Isolate* vm, Arguments* args, int kind, Entry builtin_adder) except NULL nogil:
    cdef Collection* collection
    require_new(vm, args)
    if args.new_target == <Value>args.callee:
        collection = new_collection(vm, kind)
    else:
        collection = <Collection*>create_from_constructor(
            vm, args.new_target, kind, MAP_PROTOTYPE if kind == KIND_MAP else SET_PROTOTYPE
        )
        clear_collection(vm, collection)
    cdef Key adder_name = NAME_set if kind == KIND_MAP else NAME_add
    fill_collection(vm, <Object*>collection, argument(args, 0), adder_name, builtin_adder)
    return <Value>collection


cdef Collection* group_values(Isolate* vm, Arguments* args, Collection* groups, bint by_property) except NULL nogil:
    # https://tc39.es/ecma262/#sec-groupby
    if is_nullish(argument(args, 0)):
        throw_type_error(vm, "%k.groupBy called on null or undefined", NAME_Object if by_property else NAME_Map)
    cdef Value callback = require_callable(vm, argument(args, 1))
    cdef int64_t index = 0
    cdef Iteration iteration
    cdef Value value, key, group
    open_iteration(vm, argument(args, 0), &iteration)
    try:
        while step_iteration(vm, &iteration, &value):
            key = call2(vm, callback, UNDEFINED, value, from_int64(index))
            if by_property:
                key = <Value>to_key(vm, key)
            group = collection_get(vm, groups, key)
            if group == HOLE:
                group = <Value>new_array(vm)
                collection_put(vm, groups, key, group)
            array_push(vm, <Array*>group, value)
            index += 1
    finally:
        close_iteration(vm, &iteration)
    return groups


cdef inline Collection* this_collection(Isolate* vm, Arguments* args) except NULL nogil:
    return <Collection*>require_this(vm, args, (<NativeFunction*>args.callee).variant)


cdef Value clear(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map.prototype.clear
    clear_collection(vm, this_collection(vm, args))
    return UNDEFINED


cdef Value collection_prototype_delete(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map.prototype.delete
    return from_bool(collection_delete(vm, this_collection(vm, args), argument(args, 0)))


cdef Value for_each(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map.prototype.foreach
    cdef Collection* collection = this_collection(vm, args)
    cdef Value callback = require_callable(vm, argument(args, 0))
    cdef TableCursor cursor = start_cursor(collection)
    cdef TableEntry* entry
    cdef Value value
    while advance_cursor(&cursor, &entry):
        value = entry.value if collection.kind == KIND_MAP else entry.key
        call3(vm, callback, argument(args, 1), value, entry.key, args.this)
    return UNDEFINED


cdef Value collection_prototype_has(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map.prototype.has
    return from_bool(collection_has(vm, this_collection(vm, args), argument(args, 0)))


cdef Value collection_size_getter(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-map.prototype.size
    return from_int(this_collection(vm, args).table.count)


cdef Value collection_entries(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map.prototype.entries
    return new_collection_iterator(vm, this_collection(vm, args), COLLECTION_ENTRIES)


cdef Value collection_keys(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map.prototype.keys
    return new_collection_iterator(vm, this_collection(vm, args), COLLECTION_KEYS)


cdef Value collection_values(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map.prototype.values
    return new_collection_iterator(vm, this_collection(vm, args), COLLECTION_VALUES)


cdef void define_collection_methods(Isolate* vm, Object* prototype, int kind) noexcept nogil:
    cdef NativeFunction* iterate = define_method(vm, prototype, "entries", collection_entries, 0)
    iterate.variant = kind
    define_method(vm, prototype, "clear", clear, 0).variant = kind
    define_method(vm, prototype, "delete", collection_prototype_delete, 1).variant = kind
    define_method(vm, prototype, "forEach", for_each, 1).variant = kind
    define_method(vm, prototype, "has", collection_prototype_has, 1).variant = kind
    define_accessor(vm, prototype, "size", collection_size_getter, NULL).variant = kind
    if kind == KIND_MAP:
        define_method(vm, prototype, "keys", collection_keys, 0).variant = kind
        define_method(vm, prototype, "values", collection_values, 0).variant = kind
    else:
        iterate = define_method(vm, prototype, "values", collection_keys, 0)
        iterate.variant = kind
        define_value(vm, prototype, "keys", iterate, HIDDEN_ATTRIBUTES)
    define_value(vm, prototype, "[iterator]", iterate, HIDDEN_ATTRIBUTES)
