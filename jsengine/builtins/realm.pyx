"""A new realm has the three prototypes that all code needs; every other builtin is a box that fills on first use."""

from libc.math cimport INFINITY, NAN

from jsengine.base.platform cimport fatal
from jsengine.builtins.registry_gen cimport INTRINSIC_SOURCES, install_eager_groups
from jsengine.heap.core_cells_gen cimport (
    Box, KIND_ARRAY, KIND_FUNCTION, KIND_NATIVE_FUNCTION, KIND_OBJECT, KIND_REALM, Key, Object, Realm, Shape, Value,
)
from jsengine.heap.heap cimport allocate_old
from jsengine.heap.value cimport HOLE, UNDEFINED, from_number
from jsengine.interpreter.frames cimport install_interpreter
from jsengine.objects.atoms cimport EMPTY_STRING, ascii_key
from jsengine.objects.box cimport BOX_INTRINSIC_SHIFT
from jsengine.objects.function cimport new_native_function
from jsengine.objects.hooks cimport hooks
from jsengine.objects.intrinsics_gen cimport INTRINSIC_COUNT, NATIVE_FUNCTION_SHAPE
from jsengine.objects.isolate cimport Arguments, Isolate, set_intrinsic, store
from jsengine.objects.names_gen cimport (
    NAME_Infinity, NAME_NaN, NAME_done, NAME_globalThis, NAME_undefined, NAME_value, PRIVATE_realm,
)
from jsengine.objects.object cimport add_property, make_prototype, new_object, private_shape, set_private, slot_address
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES, HIDDEN_ATTRIBUTES, copy_table
from jsengine.objects.shape cimport (
    DEFAULT_INLINE_CAPACITY, SHAPE_BUILTIN_PROTOTYPE, SHAPE_GLOBAL, SHAPE_IMMUTABLE_PROTOTYPE, SHAPE_SPECIAL_PROPERTIES,
    lazy_function_shape, root_shape, shape_with,
)


cdef Value return_undefined(Isolate* vm, Arguments* args) except NULL nogil:
    return UNDEFINED


cdef void install_realm(Isolate* vm) noexcept nogil:
    set_intrinsic(vm, NATIVE_FUNCTION_SHAPE, lazy_function_shape(vm, vm.realm.function_prototype, KIND_NATIVE_FUNCTION))


cdef void install_group(Isolate* vm, int number) noexcept nogil:
    if INTRINSIC_SOURCES[number].install != NULL:
        INTRINSIC_SOURCES[number].install(vm)
    if vm.realm.intrinsics[number] == NULL:
        fatal("jsengine: an install function left one of its intrinsics unset")


cdef Object* new_prototype(Isolate* vm, int kind, Object* parent, int shape_flags) noexcept nogil:
    cdef Object* prototype = new_object(vm, kind, parent)
    make_prototype(vm, prototype)
    prototype.shape.flags |= shape_flags
    return prototype


cdef void make_prototypes(Isolate* vm, Realm* realm) noexcept nogil:
    cdef Object* base = new_prototype(vm, KIND_OBJECT, NULL, SHAPE_BUILTIN_PROTOTYPE | SHAPE_IMMUTABLE_PROTOTYPE)
    store(vm, realm, &realm.object_prototype, base)
    store(vm, realm, &realm.array_prototype, new_prototype(vm, KIND_ARRAY, base, SHAPE_BUILTIN_PROTOTYPE))
    set_intrinsic(vm, NATIVE_FUNCTION_SHAPE, lazy_function_shape(vm, base, KIND_NATIVE_FUNCTION))
    store(vm, realm, &realm.function_prototype, new_native_function(vm, return_undefined, <Key>EMPTY_STRING, 0, 0))
    realm.object_shape = root_shape(vm, base, KIND_OBJECT, DEFAULT_INLINE_CAPACITY)
    realm.array_shape = root_shape(vm, realm.array_prototype, KIND_ARRAY, 0)
    realm.function_shape = lazy_function_shape(vm, realm.function_prototype, KIND_FUNCTION)
    cdef Shape* with_value = shape_with(vm, realm.object_shape, NAME_value, DEFAULT_ATTRIBUTES)
    realm.result_shape = shape_with(vm, with_value, NAME_done, DEFAULT_ATTRIBUTES)
    install_realm(vm)


cdef void make_globals(Isolate* vm, Realm* realm) noexcept nogil:
    cdef Object* holder = new_object(vm, KIND_OBJECT, realm.object_prototype)
    cdef Shape* shape = private_shape(vm, holder)
    cdef int number
    cdef Box* box
    shape.flags |= SHAPE_GLOBAL | SHAPE_SPECIAL_PROPERTIES
    store(vm, shape, &shape.table, copy_table(vm, NULL, 0, 256))
    store(vm, realm, &realm.global_object, holder)
    store(vm, realm, &realm.lexicals, new_object(vm, KIND_OBJECT, NULL))
    private_shape(vm, realm.lexicals)
    set_private(vm, holder, PRIVATE_realm, <Value>realm)
    add_property(vm, holder, NAME_globalThis, <Value>holder, HIDDEN_ATTRIBUTES)
    add_property(vm, holder, NAME_undefined, UNDEFINED, 0)
    add_property(vm, holder, NAME_NaN, from_number(NAN), 0)
    add_property(vm, holder, NAME_Infinity, from_number(INFINITY), 0)
    for number in range(INTRINSIC_COUNT):
        if INTRINSIC_SOURCES[number].global_name != NULL:
            add_property(vm, holder, ascii_key(vm, INTRINSIC_SOURCES[number].global_name), HOLE, HIDDEN_ATTRIBUTES)
            box = <Box*>slot_address(holder, shape.count - 1)[0]
            box.flags = (number + 1) << BOX_INTRINSIC_SHIFT


cdef void install_engine_hooks(Isolate* vm) noexcept nogil:
    hooks.install_intrinsic = install_group
    install_interpreter(vm)


cdef Realm* new_realm(Isolate* vm) noexcept nogil:
    install_engine_hooks(vm)
    cdef Realm* realm = <Realm*>allocate_old(&vm.heap, KIND_REALM, sizeof(Realm) + INTRINSIC_COUNT * sizeof(Value))
    realm.intrinsic_count = INTRINSIC_COUNT
    vm.realm = realm
    make_prototypes(vm, realm)
    make_globals(vm, realm)
    install_eager_groups(vm)
    return realm
