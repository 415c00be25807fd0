"""https://tc39.es/ecma262/#sec-weakmap-objects and https://tc39.es/ecma262/#sec-weakset-objects

`has` and `delete` serve both, with the kind of their receiver as their variant.
"""

from jsengine.builtins.define cimport (
    define_constructor, define_intrinsic_object, define_method, require_new, require_this, variant_of,
)
from jsengine.builtins.keyed.collections cimport fill_collection
from jsengine.heap.collections_cells_gen cimport KIND_WEAK_MAP, KIND_WEAK_SET, WeakCollection
from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.value cimport HOLE, TRUE, UNDEFINED, from_bool
from jsengine.objects.intrinsics_gen cimport (
    WEAK_MAP_CONSTRUCTOR, WEAK_MAP_PROTOTYPE, WEAK_SET_CONSTRUCTOR, WEAK_SET_PROTOTYPE,
)
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport NAME_add, NAME_set
from jsengine.runtime.data.weak_table cimport can_be_held_weakly, weak_table_delete, weak_table_get, weak_table_put
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.calls cimport call1, create_from_constructor, require_callable


cdef Value construct_weak_map(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-weakmap-iterable
    require_new(vm, args)
    cdef Object* collection = create_from_constructor(vm, args.new_target, KIND_WEAK_MAP, WEAK_MAP_PROTOTYPE)
    fill_collection(vm, collection, argument(args, 0), NAME_set, set_value)
    return <Value>collection


cdef Value construct_weak_set(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-weakset-iterable
    require_new(vm, args)
    cdef Object* collection = create_from_constructor(vm, args.new_target, KIND_WEAK_SET, WEAK_SET_PROTOTYPE)
    fill_collection(vm, collection, argument(args, 0), NAME_add, add)
    return <Value>collection


cdef Value require_key(Isolate* vm, Value key) except NULL nogil:
    if not can_be_held_weakly(key):
        throw_type_error(vm, "Invalid value used as weak map key")
    return key


cdef Value add(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-weakset.prototype.add
    cdef WeakCollection* collection = <WeakCollection*>require_this(vm, args, KIND_WEAK_SET)
    if not can_be_held_weakly(argument(args, 0)):
        throw_type_error(vm, "Invalid value used in weak set")
    weak_table_put(vm, collection, argument(args, 0), TRUE)
    return args.this


cdef Value delete(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-weakmap.prototype.delete
    cdef WeakCollection* collection = <WeakCollection*>require_this(vm, args, variant_of(args))
    cdef Value key = argument(args, 0)
    return from_bool(can_be_held_weakly(key) and weak_table_delete(vm, collection, key))


cdef Value get_value(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-weakmap.prototype.get
    cdef WeakCollection* collection = <WeakCollection*>require_this(vm, args, KIND_WEAK_MAP)
    cdef Value key = argument(args, 0)
    cdef Value value = weak_table_get(vm, collection, key) if can_be_held_weakly(key) else HOLE
    return UNDEFINED if value == HOLE else value


cdef Value get_or_insert(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-weakmap.prototype.getorinsert
    cdef WeakCollection* collection = <WeakCollection*>require_this(vm, args, KIND_WEAK_MAP)
    cdef Value key = require_key(vm, argument(args, 0))
    cdef Value value = weak_table_get(vm, collection, key)
    if value == HOLE:
        value = argument(args, 1)
        weak_table_put(vm, collection, key, value)
    return value


cdef Value get_or_insert_computed(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-weakmap.prototype.getorinsertcomputed
    cdef WeakCollection* collection = <WeakCollection*>require_this(vm, args, KIND_WEAK_MAP)
    cdef Value key = require_key(vm, argument(args, 0))
    cdef Value callback = require_callable(vm, argument(args, 1))
    cdef Value value = weak_table_get(vm, collection, key)
    if value == HOLE:
        value = call1(vm, callback, UNDEFINED, key)
        weak_table_put(vm, collection, key, value)
    return value


cdef Value has(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-weakmap.prototype.has
    cdef WeakCollection* collection = <WeakCollection*>require_this(vm, args, variant_of(args))
    cdef Value key = argument(args, 0)
    return from_bool(can_be_held_weakly(key) and weak_table_get(vm, collection, key) != HOLE)


cdef Value set_value(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-weakmap.prototype.set
    cdef WeakCollection* collection = <WeakCollection*>require_this(vm, args, KIND_WEAK_MAP)
    weak_table_put(vm, collection, require_key(vm, argument(args, 0)), argument(args, 1))
    return args.this


cdef void install_weak_collections(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_intrinsic_object(vm, WEAK_MAP_PROTOTYPE, "WeakMap")
    define_constructor(vm, WEAK_MAP_CONSTRUCTOR, "WeakMap", construct_weak_map, 0, prototype)
    define_method(vm, prototype, "delete", delete, 1).variant = KIND_WEAK_MAP
    define_method(vm, prototype, "get", get_value, 1)
    define_method(vm, prototype, "getOrInsert", get_or_insert, 2)
    define_method(vm, prototype, "getOrInsertComputed", get_or_insert_computed, 2)
    define_method(vm, prototype, "has", has, 1).variant = KIND_WEAK_MAP
    define_method(vm, prototype, "set", set_value, 2)

    prototype = define_intrinsic_object(vm, WEAK_SET_PROTOTYPE, "WeakSet")
    define_constructor(vm, WEAK_SET_CONSTRUCTOR, "WeakSet", construct_weak_set, 0, prototype)
    define_method(vm, prototype, "add", add, 1)
    define_method(vm, prototype, "delete", delete, 1).variant = KIND_WEAK_SET
    define_method(vm, prototype, "has", has, 1).variant = KIND_WEAK_SET
