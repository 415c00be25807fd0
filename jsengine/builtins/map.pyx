"""https://tc39.es/ecma262/#sec-map-objects"""

from libc.stdint cimport int64_t

from jsengine.builtins.collections cimport construct_collection, define_collection_methods
from jsengine.builtins.define cimport (
    define_constructor, define_intrinsic_object, define_method, define_species, require_this,
)
from jsengine.heap.collections_cells_gen cimport Collection, KIND_MAP
from jsengine.heap.core_cells_gen cimport Array, Object, Value
from jsengine.heap.value cimport HOLE, UNDEFINED, from_int64, is_nullish
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.intrinsics_gen cimport MAP_CONSTRUCTOR, MAP_PROTOTYPE, MAP_SHAPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, set_intrinsic
from jsengine.objects.shape cimport root_shape
from jsengine.runtime.calls cimport call1, call2, require_callable
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.iteration cimport Iteration, close_iteration, open_iteration, step_iteration
from jsengine.runtime.ordered_table cimport canonical_collection_key, collection_get, collection_put, new_collection


cdef Value construct_map(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map-iterable
    return construct_collection(vm, args, KIND_MAP, map_prototype_set)


cdef int add_to_group(Isolate* vm, Collection* groups, Value key, Value value) except -1 nogil:
    cdef Value group = collection_get(vm, groups, key)
    if group == HOLE:
        group = <Value>new_array(vm)
        collection_put(vm, groups, key, group)
    return array_push(vm, <Array*>group, value)


cdef Value group_by(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map.groupby
    if is_nullish(argument(args, 0)):
        throw_type_error(vm, "Map.groupBy called on null or undefined")
    cdef Value callback = require_callable(vm, argument(args, 1))
    cdef Collection* groups = new_collection(vm, KIND_MAP)
    cdef int64_t index = 0
    cdef Iteration iteration
    cdef Value value, key
    open_iteration(vm, argument(args, 0), &iteration)
    try:
        while step_iteration(vm, &iteration, &value):
            key = call2(vm, callback, UNDEFINED, value, from_int64(index))
            add_to_group(vm, groups, key, value)
            index += 1
    finally:
        close_iteration(vm, &iteration)
    return <Value>groups


cdef Value map_prototype_get(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map.prototype.get
    cdef Value value = collection_get(vm, <Collection*>require_this(vm, args, KIND_MAP), argument(args, 0))
    return UNDEFINED if value == HOLE else value


cdef Value get_or_insert(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map.prototype.getorinsert
    cdef Collection* collection = <Collection*>require_this(vm, args, KIND_MAP)
    cdef Value value = collection_get(vm, collection, argument(args, 0))
    if value == HOLE:
        value = argument(args, 1)
        collection_put(vm, collection, argument(args, 0), value)
    return value


cdef Value get_or_insert_computed(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map.prototype.getorinsertcomputed
    cdef Collection* collection = <Collection*>require_this(vm, args, KIND_MAP)
    cdef Value callback = require_callable(vm, argument(args, 1))
    cdef Value key = canonical_collection_key(argument(args, 0))
    cdef Value value = collection_get(vm, collection, key)
    if value == HOLE:
        value = call1(vm, callback, UNDEFINED, key)
        collection_put(vm, collection, key, value)
    return value


cdef Value map_prototype_set(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map.prototype.set
    collection_put(vm, <Collection*>require_this(vm, args, KIND_MAP), argument(args, 0), argument(args, 1))
    return args.this


cdef void install_map(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_intrinsic_object(vm, MAP_PROTOTYPE, "Map")
    cdef Object* constructor = define_constructor(vm, MAP_CONSTRUCTOR, "Map", construct_map, 0, prototype)
    set_intrinsic(vm, MAP_SHAPE, root_shape(vm, prototype, KIND_MAP, 0))
    define_method(vm, constructor, "groupBy", group_by, 2)
    define_species(vm, constructor)
    define_method(vm, prototype, "get", map_prototype_get, 1)
    define_method(vm, prototype, "set", map_prototype_set, 2)
    define_method(vm, prototype, "getOrInsert", get_or_insert, 2)
    define_method(vm, prototype, "getOrInsertComputed", get_or_insert_computed, 2)
    define_collection_methods(vm, prototype, KIND_MAP)
