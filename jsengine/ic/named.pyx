"""A site holds one entry, then up to four, then gives up and uses the isolate's megamorphic cache.

A primitive is cached under a stand-in shape whose prototype is its wrapper's: KIND_STRING for strings, and KIND_FILLER
for numbers.
"""

from libc.stdint cimport int32_t

from jsengine.base.platform cimport unlikely
from jsengine.heap.core_cells_gen cimport KIND_FILLER, KIND_PROXY, KIND_STRING, Key, Object, Realm, Shape, Value, Vector
from jsengine.heap.modules_cells_gen cimport KIND_MODULE_NAMESPACE
from jsengine.heap.value cimport TRUE, UNDEFINED, has_kind, is_number, is_object, is_string
from jsengine.ic.sites cimport store_in_site
from jsengine.objects.atoms cimport is_private_key
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.lookup cimport (
    ACCESS_CONSTANT, ACCESS_INLINE, CACHE_ENTRY_WORDS, CacheEntry, MAX_POLYMORPHISM, PropertySite, cached_load,
    cached_store, describe_load, describe_store, write_entry,
)
from jsengine.objects.object cimport get_private, set_private, slot_address
from jsengine.objects.property_table cimport find_slot
from jsengine.objects.shape cimport SHAPE_LAZY_FUNCTION, root_shape
from jsengine.objects.vector cimport new_vector
from jsengine.runtime.behaviours.internal_methods cimport get_with_receiver, set_with_receiver
from jsengine.runtime.behaviours.proxy_object cimport proxy_get
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.modules.module_namespace cimport describe_export_load
from jsengine.runtime.operations.conversions cimport primitive_prototype
from jsengine.runtime.operations.properties cimport (
    create_data_property, get_property, get_value_property, load_by_entry, put_value, store_by_entry,
    throw_refused_store,
)


cdef void add_entry(Isolate* vm, PropertySite* site, CacheEntry* entry) noexcept nogil:
    cdef CacheEntry* first = &site.first
    if first.shape == NULL or not first.guard.intact:
        write_entry(vm, vm.frame.code.feedback, first, entry)
        return
    if site.more == TRUE:
        return
    if site.more == NULL:
        store_in_site(vm, &site.more, new_vector(vm, (MAX_POLYMORPHISM - 1) * CACHE_ENTRY_WORDS, NULL))
    cdef CacheEntry* entries = <CacheEntry*>(<Vector*>site.more).items
    cdef int index
    for index in range(MAX_POLYMORPHISM - 1):
        if entries[index].shape == NULL or not entries[index].guard.intact:
            write_entry(vm, <Vector*>site.more, &entries[index], entry)
            return
    site.more = TRUE


cdef Shape* primitive_shape(Isolate* vm, Value base) noexcept nogil:
    """NULL for the types that are not cached."""
    cdef Realm* realm = vm.realm
    if is_string(base):
        if unlikely(realm.string_shape == NULL):
            store(vm, realm, &realm.string_shape, root_shape(vm, primitive_prototype(vm, base), KIND_STRING, 0))
        return realm.string_shape
    if is_number(base) and realm.number_shape == NULL:
        store(vm, realm, &realm.number_shape, root_shape(vm, primitive_prototype(vm, base), KIND_FILLER, 0))
    return realm.number_shape if is_number(base) else NULL


cdef Value miss_load(Isolate* vm, PropertySite* site, Shape* shape, Value base, Value receiver) except NULL nogil:
    cdef Key key = site.first.key
    cdef CacheEntry fresh
    cdef CacheEntry* entry = NULL
    if site.more == TRUE and has_kind(base, KIND_PROXY) and not is_private_key(key):
        return proxy_get(vm, <Object*>base, key, receiver)
    if site.more == TRUE and base == receiver == <Value>vm.realm.global_object:
        return get_property(vm, <Object*>base, key)
    if shape != NULL and site.more == TRUE:
        entry = cached_load(vm, shape, key)
    elif shape != NULL and (
        describe_load(vm, shape, key, &fresh)
        or (has_kind(base, KIND_MODULE_NAMESPACE) and describe_export_load(vm, <Object*>base, key, &fresh))
    ):
        entry = &fresh
        add_entry(vm, site, entry)
    if entry != NULL:
        return load_by_entry(vm, entry, base, receiver)
    note_uncacheable(site, shape)
    if not is_object(base):
        return get_value_property(vm, base, key)
    return get_with_receiver(vm, <Object*>base, key, receiver)


cdef inline void note_uncacheable(PropertySite* site, Shape* shape) noexcept nogil:
    # Compiled code must not take such a site for one that never ran. A lazy function will be cacheable next time.
    if site.more == NULL and not (shape != NULL and shape.flags & SHAPE_LAZY_FUNCTION):
        site.more = TRUE


cdef inline Value load(Isolate* vm, PropertySite* site, Value base, Value receiver) except NULL nogil:
    cdef Shape* shape = (<Object*>base).shape if is_object(base) else primitive_shape(vm, base)
    cdef CacheEntry* entry = find_load_entry(vm, site, shape) if shape != NULL else NULL
    if entry == NULL or not entry.guard.intact:
        return miss_load(vm, site, shape, base, receiver)
    if entry.access == ACCESS_INLINE:
        return (<Value*>base)[entry.offset]
    return entry.target if entry.access == ACCESS_CONSTANT else load_by_entry(vm, entry, base, receiver)


cdef Value load_named(Isolate* vm, PropertySite* site, Value base) except NULL nogil:
    return load(vm, site, base, base)


cdef void profile_load(Isolate* vm, PropertySite* site, Value base, Key key) noexcept nogil:
    cdef Shape* shape = (<Object*>base).shape if is_object(base) else primitive_shape(vm, base)
    cdef CacheEntry fresh
    cdef CacheEntry* entry = find_site_entry(site, shape, key) if shape != NULL else NULL
    if site.more == TRUE or (entry != NULL and entry.guard.intact):
        return
    site.first.key = key
    if shape != NULL and describe_load(vm, shape, key, &fresh):
        add_entry(vm, site, &fresh)
    else:
        note_uncacheable(site, shape)


cdef Value load_super(Isolate* vm, PropertySite* site, Value base, Value receiver) except NULL nogil:
    return load(vm, site, base, receiver)


cdef inline bint is_first_filling(PropertySite* site, Object* target, Key key) noexcept nogil:
    """Modules declare their exports as undefined, and then assign each once. A cache would keep those from being
    constants, so such a site waits for its second run."""
    if site.first.shape != NULL or site.first.target != NULL:
        return False
    cdef int32_t slot = find_slot(target.shape, key)
    if slot >= 0 and slot_address(target, slot)[0] == UNDEFINED:
        site.first.target = TRUE
    return site.first.target != NULL


cdef bint try_store_at(
    Isolate* vm, PropertySite* site, Object* target, Key key, Value value, bint define
) except -1 nogil:
    cdef CacheEntry fresh
    cdef CacheEntry* entry = find_site_entry(site, target.shape, key)
    if entry == NULL or not entry.guard.intact:
        if site.more == TRUE and target.kind == KIND_PROXY and not is_private_key(key):
            return False
        entry = cached_store(vm, target.shape, key) if site.more == TRUE and not define else NULL
    if entry == NULL:
        if is_first_filling(site, target, key):
            return False
        if not describe_store(vm, target.shape, key, define, &fresh):
            note_uncacheable(site, target.shape)
            return False
        entry = &fresh
        add_entry(vm, site, entry)
    store_by_entry(vm, entry, target, value)
    return True


cdef int store_named(Isolate* vm, PropertySite* site, Value base, Value value, bint strict) except -1 nogil:
    if not is_object(base) or base == <Value>vm.realm.global_object:
        note_uncacheable(site, NULL)
        return put_value(vm, base, site.first.key, value, strict)
    if not try_store_at(vm, site, <Object*>base, site.first.key, value, False):
        if not set_with_receiver(vm, <Object*>base, site.first.key, value, base) and strict:
            throw_refused_store(vm, base, site.first.key)
    return 0


cdef int define_named(Isolate* vm, PropertySite* site, Value base, Value value) except -1 nogil:
    if not try_store_at(vm, site, <Object*>base, site.first.key, value, True):
        create_data_property(vm, <Object*>base, site.first.key, value)
    return 0


cdef Value load_private(Isolate* vm, PropertySite* site, Value base, Key key) except NULL nogil:
    cdef CacheEntry fresh
    cdef CacheEntry* entry = find_site_entry(site, (<Object*>base).shape, key) if is_object(base) else NULL
    if entry != NULL:
        return load_by_entry(vm, entry, base, base)
    cdef Value value = get_private(<Object*>base, key) if is_object(base) else NULL
    if value == NULL:
        throw_type_error(vm, "Cannot read private member %k from an object whose class did not declare it", key)
    if site.more != TRUE and describe_load(vm, (<Object*>base).shape, key, &fresh):
        add_entry(vm, site, &fresh)
    else:
        note_uncacheable(site, NULL)
    return value


cdef int write_private(Isolate* vm, PropertySite* site, Value base, Key key, Value value, bint exists) except -1 nogil:
    cdef Object* target = <Object*>base
    cdef CacheEntry* entry = find_site_entry(site, target.shape, key) if is_object(base) else NULL
    if entry != NULL:
        return store_by_entry(vm, entry, target, value)
    if exists and (not is_object(base) or get_private(target, key) == NULL):
        throw_type_error(vm, "Cannot write private member %k to an object whose class did not declare it", key)
    if not exists and get_private(target, key) != NULL:
        throw_type_error(vm, "Cannot initialize %k twice on the same object", key)
    if not try_store_at(vm, site, target, key, value, True):
        set_private(vm, target, key, value)
    return 0


cdef int store_private(Isolate* vm, PropertySite* site, Value base, Key key, Value value) except -1 nogil:
    return write_private(vm, site, base, key, value, True)


cdef int define_private(Isolate* vm, PropertySite* site, Value base, Key key, Value value) except -1 nogil:
    return write_private(vm, site, base, key, value, False)
