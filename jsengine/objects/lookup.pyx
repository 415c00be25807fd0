"""Decides what may be cached about a lookup, and marks the shapes and watchpoints that the answer relies on."""

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from jsengine.base.platform cimport likely
from jsengine.heap.core_cells_gen cimport (
    Accessor, KIND_ARRAY, KIND_STRING, Key, Object, Shape, Value, Vector, Watchpoint,
)
from jsengine.heap.heap cimport GC_MARKED, remember, write_barrier
from jsengine.heap.value cimport INT_TAG, UNDEFINED
from jsengine.objects.atoms cimport is_private_key
from jsengine.objects.constancy cimport note_cached_store
from jsengine.objects.function cimport is_lazy_function_key
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.names_gen cimport NAME_length
from jsengine.objects.object cimport chain_watchpoint, slot_address
from jsengine.objects.property_table cimport (
    DEFAULT_ATTRIBUTES, IS_ACCESSOR, IS_VOLATILE, WRITABLE, find_slot, table_attributes,
)
from jsengine.objects.shape cimport (
    MAX_SHARED_PROPERTIES, SHAPE_DICTIONARY, SHAPE_EXOTIC, SHAPE_GLOBAL, SHAPE_LAZY_FUNCTION, SHAPE_NOT_EXTENSIBLE,
    SHAPE_PROTOTYPE, SHAPE_SEEN_ABSENT, SHAPE_SEEN_PRESENT, find_transition, is_claimed, shape_with,
)
from jsengine.objects.vector cimport new_old_vector
from jsengine.objects.watchpoint cimport add_dependent

cdef enum:
    # A dictionary that keeps outdating caches stops being cached: first for what it lacks, then altogether.
    ABSENCE_CHURN = 64
    PRESENCE_CHURN = 512
    SMALLEST_CACHE = 128
    LARGEST_CACHE = 8192

cdef struct Found:
    Object* holder  # NULL if absent
    uint32_t slot
    int attributes


cdef bint needs_slow_path(Shape* shape, Key key) noexcept nogil:
    if key == NAME_length and (shape.object_kind == KIND_ARRAY or shape.object_kind == KIND_STRING):
        return True
    if not shape.flags & (SHAPE_GLOBAL | SHAPE_LAZY_FUNCTION | SHAPE_EXOTIC):
        return False
    if shape.flags & SHAPE_LAZY_FUNCTION:
        return is_lazy_function_key(key)
    return shape.flags & SHAPE_GLOBAL or is_claimed(shape, key)


cdef inline bint rely_on(Shape* shape, int seen) noexcept nogil:
    if shape.flags & SHAPE_DICTIONARY:
        if shape.countdown > (ABSENCE_CHURN if seen == SHAPE_SEEN_ABSENT else PRESENCE_CHURN):
            return False
        shape.flags |= seen
    return True


cdef Watchpoint* search_chain(Isolate* vm, Object* prototype, Key key, Found* found) noexcept nogil:
    """Returns what guards the answer, or NULL if nothing can."""
    cdef Watchpoint* guard = chain_watchpoint(vm, prototype)
    cdef int32_t slot
    found[0] = Found(NULL, 0, 0)
    while guard != NULL and prototype != NULL:
        if needs_slow_path(prototype.shape, key):
            return NULL
        slot = find_slot(prototype.shape, key)
        if slot >= 0:
            found[0] = Found(prototype, slot, table_attributes(prototype.shape.table)[slot])
            break
        prototype = prototype.shape.prototype
    return guard


cdef inline void start_entry(Isolate* vm, CacheEntry* entry, Shape* shape, Key key) noexcept nogil:
    entry[0] = CacheEntry(key, shape, 0, ACCESS_NONE, INT_TAG >> 48, NULL, vm.null_prototype.chain)


cdef void locate_slot(CacheEntry* entry, uint32_t slot, Access near, Access far) noexcept nogil:
    if slot < entry.shape.inline_capacity:
        entry.access, entry.offset = near, sizeof(Object) // 8 + slot
    else:
        entry.access, entry.offset = far, slot - entry.shape.inline_capacity


cdef bint describe_load(Isolate* vm, Shape* shape, Key key, CacheEntry* entry) noexcept nogil:
    if needs_slow_path(shape, key):
        return False
    start_entry(vm, entry, shape, key)
    cdef int32_t slot = find_slot(shape, key)
    if slot >= 0:
        if table_attributes(shape.table)[slot] & IS_ACCESSOR:
            entry.access, entry.offset = ACCESS_OWN_ACCESSOR, slot
        else:
            locate_slot(entry, slot, ACCESS_INLINE, ACCESS_OVERFLOW)
        return rely_on(shape, SHAPE_SEEN_PRESENT)
    cdef Found found
    entry.guard = search_chain(vm, shape.prototype, key, &found)
    if entry.guard == NULL or is_private_key(key):
        return False
    entry.access = ACCESS_CONSTANT
    entry.target = slot_address(found.holder, found.slot)[0] if found.holder != NULL else UNDEFINED
    if found.attributes & IS_ACCESSOR:
        entry.target = (<Accessor*>entry.target).getter
        entry.access = ACCESS_ACCESSOR if entry.target != UNDEFINED else ACCESS_CONSTANT
    elif found.attributes & IS_VOLATILE:
        entry.access, entry.offset, entry.target = ACCESS_HOLDER, found.slot, <Value>found.holder
    return rely_on(shape, SHAPE_SEEN_ABSENT)


cdef bint describe_overwrite(Shape* shape, uint32_t slot, bint define, CacheEntry* entry) noexcept nogil:
    cdef int attributes = table_attributes(shape.table)[slot]
    cdef int required = DEFAULT_ATTRIBUTES if define else WRITABLE
    if shape.flags & SHAPE_PROTOTYPE and not is_private_key(entry.key):
        required |= IS_VOLATILE
    locate_slot(entry, slot, ACCESS_INLINE, ACCESS_OVERFLOW)
    if attributes & required != required or not rely_on(shape, SHAPE_SEEN_PRESENT):
        return False
    note_cached_store(shape, slot)
    return True


cdef bint describe_store(Isolate* vm, Shape* shape, Key key, bint define, CacheEntry* entry) noexcept nogil:
    if needs_slow_path(shape, key):
        return False
    start_entry(vm, entry, shape, key)
    cdef int32_t slot = find_slot(shape, key)
    if slot >= 0:
        return describe_overwrite(shape, slot, define and not is_private_key(key), entry)
    cdef Found found
    if not define:
        entry.guard = search_chain(vm, shape.prototype, key, &found)
        if entry.guard == NULL:
            return False
        if found.attributes & IS_ACCESSOR:
            entry.access = ACCESS_ACCESSOR
            entry.target = (<Accessor*>slot_address(found.holder, found.slot)[0]).setter
            return entry.target != UNDEFINED and rely_on(shape, SHAPE_SEEN_ABSENT)
        if found.holder != NULL and not found.attributes & WRITABLE:
            return False
    if shape.flags & (SHAPE_DICTIONARY | SHAPE_NOT_EXTENSIBLE | SHAPE_LAZY_FUNCTION):
        return False
    if shape.count >= MAX_SHARED_PROPERTIES:
        return False
    entry.target = <Value>shape_with(vm, shape, key, WRITABLE if is_private_key(key) else DEFAULT_ATTRIBUTES)
    locate_slot(entry, shape.count, ACCESS_ADD_INLINE, ACCESS_ADD_OVERFLOW)
    note_cached_store(shape, shape.count)
    return True


cdef void resize_caches(Isolate* vm, uint32_t size) noexcept nogil:
    vm.load_cache = new_old_vector(vm, size * CACHE_ENTRY_WORDS)
    vm.store_cache = new_old_vector(vm, size // 4 * CACHE_ENTRY_WORDS)
    vm.load_cache_mask = size - 1
    vm.store_cache_mask = size // 4 - 1
    vm.cache_misses = 0


cdef void reset_lookup_caches(Isolate* vm) noexcept nogil:
    if vm.load_cache == NULL:
        resize_caches(vm, SMALLEST_CACHE)
    else:
        memset(vm.load_cache.items, 0, vm.load_cache.capacity * sizeof(Value))
        memset(vm.store_cache.items, 0, vm.store_cache.capacity * sizeof(Value))


cdef void count_miss(Isolate* vm) noexcept nogil:
    vm.cache_misses += 1
    if vm.cache_misses > vm.load_cache_mask * 4 and vm.load_cache_mask + 1 < LARGEST_CACHE:
        resize_caches(vm, (vm.load_cache_mask + 1) * 4)


cdef void write_entry(Isolate* vm, Vector* owner, CacheEntry* place, CacheEntry* entry) noexcept nogil:
    place[0] = entry[0]
    write_barrier(&vm.heap, owner, &place.target, entry.target)
    # Keys, shapes and watchpoints are never young.
    if owner.gc & GC_MARKED:
        remember(&vm.heap, owner, place, CACHE_ENTRY_WORDS)


cdef CacheEntry* cached_load(Isolate* vm, Shape* shape, Key key) noexcept nogil:
    cdef CacheEntry* place = megamorphic_entry(vm.load_cache, vm.load_cache_mask, shape, key)
    if likely(place.shape == shape and place.key == key and place.guard.intact):
        return place
    cdef CacheEntry entry
    if not describe_load(vm, shape, key, &entry):
        return NULL
    count_miss(vm)
    place = megamorphic_entry(vm.load_cache, vm.load_cache_mask, shape, key)
    write_entry(vm, vm.load_cache, place, &entry)
    return place


cdef CacheEntry* cached_store(Isolate* vm, Shape* shape, Key key) noexcept nogil:
    cdef CacheEntry* place = megamorphic_entry(vm.store_cache, vm.store_cache_mask, shape, key)
    if likely(place.shape == shape and place.key == key and place.guard.intact):
        return place
    # Whether a new key deserves a new shape is for the caller's slow path to say.
    if find_slot(shape, key) < 0 and find_transition(shape, key, DEFAULT_ATTRIBUTES) == NULL:
        return NULL
    cdef CacheEntry entry
    if not describe_store(vm, shape, key, False, &entry):
        return NULL
    count_miss(vm)
    place = megamorphic_entry(vm.store_cache, vm.store_cache_mask, shape, key)
    write_entry(vm, vm.store_cache, place, &entry)
    return place


cdef Value watch(Isolate* vm, Object* prototype, Key key, Watchpoint* dependent, int accessor) noexcept nogil:
    cdef Found found
    cdef Watchpoint* guard = search_chain(vm, prototype, key, &found)
    if guard == NULL or found.attributes & (IS_ACCESSOR | IS_VOLATILE) != accessor:
        return NULL
    add_dependent(vm, guard, dependent)
    return slot_address(found.holder, found.slot)[0] if found.holder != NULL else UNDEFINED


cdef Value watch_property(Isolate* vm, Object* prototype, Key key, Watchpoint* dependent) noexcept nogil:
    return watch(vm, prototype, key, dependent, 0)


cdef Value watch_getter(Isolate* vm, Object* prototype, Key key, Watchpoint* dependent) noexcept nogil:
    cdef Accessor* accessor = <Accessor*>watch(vm, prototype, key, dependent, IS_ACCESSOR)
    return accessor.getter if accessor != NULL else NULL
