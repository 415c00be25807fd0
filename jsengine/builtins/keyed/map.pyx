"""https://tc39.es/ecma262/#sec-map-objects"""

from jsengine.builtins.define cimport (
    define_constructor, define_intrinsic_object, define_method, define_species, require_this,
)
from jsengine.builtins.keyed.collections cimport construct_collection, define_collection_methods, group_values
from jsengine.heap.collections_cells_gen cimport Collection, KIND_MAP
from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.value cimport HOLE, UNDEFINED
from jsengine.objects.intrinsics_gen cimport MAP_CONSTRUCTOR, MAP_PROTOTYPE, MAP_SHAPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, set_intrinsic
from jsengine.objects.shape cimport root_shape
from jsengine.runtime.data.ordered_table cimport (
    canonical_collection_key, collection_get, collection_put, new_collection,
)
from jsengine.runtime.operations.calls cimport call1, require_callable


cdef Value construct_map(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map-iterable
    return construct_collection(vm, args, KIND_MAP, map_prototype_set)


cdef Value group_by(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-map.groupby
    return <Value>group_values(vm, args, new_collection(vm, KIND_MAP), False)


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
