"""https://tc39.es/ecma262/#sec-managing-memory

A registration whose target is NULL is spent; runtime/execution/finalization.pyx drops those, and calls the callbacks.
"""

from jsengine.builtins.define cimport (
    define_constructor, define_intrinsic_object, define_method, require_new, require_this,
)
from jsengine.heap.collections_cells_gen cimport (
    FinalizationRegistry, KIND_FINALIZATION_REGISTRY, KIND_REGISTRATION, KIND_WEAK_MAP, KIND_WEAK_REF, Registration,
    WeakRef,
)
from jsengine.heap.core_cells_gen cimport Object, Value, WeakVector
from jsengine.heap.heap cimport allocate
from jsengine.heap.value cimport HOLE, UNDEFINED, from_bool
from jsengine.objects.intrinsics_gen cimport (
    FINALIZATION_REGISTRY_CONSTRUCTOR, FINALIZATION_REGISTRY_PROTOTYPE, WEAK_REF_CONSTRUCTOR, WEAK_REF_PROTOTYPE,
)
from jsengine.objects.isolate cimport Arguments, Isolate, argument, store
from jsengine.objects.object cimport is_callable, new_object
from jsengine.objects.vector cimport new_weak_vector
from jsengine.runtime.data.weak_table cimport can_be_held_weakly, weak_table_delete, weak_table_get, weak_table_put
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.execution.finalization cimport keep_until_idle, track_registry
from jsengine.runtime.operations.calls cimport create_from_constructor


cdef WeakVector* hold_weakly(Isolate* vm, Value target) noexcept nogil:
    cdef WeakVector* holder = new_weak_vector(vm, 1)
    store(vm, holder, &holder.items[0], target)
    return holder


cdef Value require_weak(Isolate* vm, Value value, const char* message) except NULL nogil:
    if not can_be_held_weakly(value):
        throw_type_error(vm, message, value)
    return value


cdef Value construct_weak_ref(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-weak-ref-target
    require_new(vm, args)
    cdef Value target = require_weak(vm, argument(args, 0), "Invalid WeakRef constructor: invalid target %v")
    cdef WeakRef* reference = <WeakRef*>create_from_constructor(vm, args.new_target, KIND_WEAK_REF, WEAK_REF_PROTOTYPE)
    store(vm, reference, &reference.target, hold_weakly(vm, target))
    keep_until_idle(vm, target)
    return <Value>reference


cdef Value deref(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-weak-ref.prototype.deref
    cdef Value target = (<WeakRef*>require_this(vm, args, KIND_WEAK_REF)).target.items[0]
    if target == HOLE:
        return UNDEFINED
    keep_until_idle(vm, target)
    return target


cdef Value construct_registry(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-finalization-registry-cleanup-callback
    require_new(vm, args)
    if not is_callable(argument(args, 0)):
        throw_type_error(vm, "FinalizationRegistry: cleanup must be callable")
    cdef FinalizationRegistry* registry = <FinalizationRegistry*>create_from_constructor(
        vm, args.new_target, KIND_FINALIZATION_REGISTRY, FINALIZATION_REGISTRY_PROTOTYPE
    )
    store(vm, registry, &registry.cleanup, argument(args, 0))
    store(vm, registry, &registry.realm, vm.realm)
    store(vm, registry, &registry.tokens, new_object(vm, KIND_WEAK_MAP, NULL))
    track_registry(vm, registry)
    return <Value>registry


cdef Registration* registrations_of(Isolate* vm, FinalizationRegistry* registry, Value token) noexcept nogil:
    """The newest that is not spent, or NULL."""
    cdef Value found = weak_table_get(vm, registry.tokens, token)
    cdef Registration* registration = NULL if found == HOLE else <Registration*>found
    while registration != NULL and registration.target == NULL:
        registration = registration.sibling
    return registration


cdef Value register_target(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-finalization-registry.prototype.register
    cdef FinalizationRegistry* registry = <FinalizationRegistry*>require_this(vm, args, KIND_FINALIZATION_REGISTRY)
    cdef Value target = require_weak(vm, argument(args, 0), "FinalizationRegistry: invalid target %v")
    cdef Value token = argument(args, 2)
    if target == argument(args, 1):
        throw_type_error(vm, "FinalizationRegistry.prototype.register: target and holdings must not be same")
    if token != UNDEFINED:
        require_weak(vm, token, "Invalid unregisterToken ('%v')")
    cdef Registration* registration = <Registration*>allocate(&vm.heap, KIND_REGISTRATION, sizeof(Registration))
    registration.target = hold_weakly(vm, target)
    registration.held = argument(args, 1)
    registration.next = registry.first
    registration.sibling = NULL if token == UNDEFINED else registrations_of(vm, registry, token)
    store(vm, registry, &registry.first, registration)
    if token != UNDEFINED:
        weak_table_put(vm, registry.tokens, token, <Value>registration)
    return UNDEFINED


cdef Value unregister(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-finalization-registry.prototype.unregister
    cdef FinalizationRegistry* registry = <FinalizationRegistry*>require_this(vm, args, KIND_FINALIZATION_REGISTRY)
    cdef Value token = require_weak(vm, argument(args, 0), "Invalid unregisterToken ('%v')")
    cdef Registration* registration = registrations_of(vm, registry, token)
    cdef bint removed = registration != NULL
    while registration != NULL:
        registration.target = NULL
        registration.held = UNDEFINED
        registration = registration.sibling
    weak_table_delete(vm, registry.tokens, token)
    return from_bool(removed)


cdef void install_weak_references(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_intrinsic_object(vm, WEAK_REF_PROTOTYPE, "WeakRef")
    define_constructor(vm, WEAK_REF_CONSTRUCTOR, "WeakRef", construct_weak_ref, 1, prototype)
    define_method(vm, prototype, "deref", deref, 0)

    prototype = define_intrinsic_object(vm, FINALIZATION_REGISTRY_PROTOTYPE, "FinalizationRegistry")
    define_constructor(vm, FINALIZATION_REGISTRY_CONSTRUCTOR, "FinalizationRegistry", construct_registry, 1, prototype)
    define_method(vm, prototype, "register", register_target, 2)
    define_method(vm, prototype, "unregister", unregister, 1)
