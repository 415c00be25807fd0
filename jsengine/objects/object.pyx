"""Every change to an object's layout passes through here, which is what keeps caches and watchpoints true."""

from libc.stdint cimport int32_t, uint32_t, uint8_t
from libc.string cimport memcpy

from jsengine.base.platform cimport likely, unlikely
from jsengine.heap.core_cells_gen cimport (
    Accessor, Array, Box, KIND_ACCESSOR, KIND_ARGUMENTS, KIND_ARRAY, KIND_OBJECT, Key, Object, PropertyTable, Realm,
    Shape, Value, Watchpoint,
)
from jsengine.heap.heap cimport allocate, ensure_room
from jsengine.heap.pointer_maps_gen cimport POINTER_MAPS
from jsengine.heap.value cimport HOLE, UNDEFINED
from jsengine.objects.array cimport dense_elements
from jsengine.objects.atoms cimport is_private_key, next_hash
from jsengine.objects.box cimport BOX_READ_ONLY, box_value, new_box, set_box
from jsengine.objects.constancy cimport note_change
from jsengine.objects.function cimport PROTOTYPE_SLOT, reify_function
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.names_gen cimport PRIVATE_elements, PRIVATE_realm
from jsengine.objects.property_table cimport (
    DEFAULT_ATTRIBUTES, IS_BOXED, IS_VOLATILE, WRITABLE, append_key, copy_table, duplicate_table, find_slot,
    table_attributes,
)
from jsengine.objects.shape cimport (
    DEFAULT_INLINE_CAPACITY, MAX_SHARED_PROPERTIES, SHAPE_BUILTIN_PROTOTYPE, SHAPE_DICTIONARY, SHAPE_GLOBAL,
    SHAPE_LAZY_FUNCTION, SHAPE_NOT_EXTENSIBLE, SHAPE_PROTOTYPE, SHAPE_SEEN_ABSENT, SHAPE_SEEN_PRESENT, SHAPE_SPARSE,
    SHAPE_SPECIAL_PROPERTIES, find_transition, lazy_function_shape, lock_properties, locked_shape, new_dictionary_shape,
    note_property, root_shape, shape_with,
)
from jsengine.objects.vector cimport EMPTY_VECTOR, grow_vector, new_vector
from jsengine.objects.watchpoint cimport (
    FIRED_BY_INHERITED_ELEMENTS, FIRED_BY_METHOD_CHANGE, FIRED_BY_PROTOTYPE_CHANGE, add_dependent, fire_watchpoint,
    new_watchpoint,
)

cdef enum:
    LONGEST_WATCHED_CHAIN = 64
    # A computed key makes a new shape only while the object is this small and its shape has this few children.
    MAX_COMPUTED_PROPERTIES = 48
    MAX_COMPUTED_TRANSITIONS = 256
    DELETIONS_TO_KEEP_SHARING = 8
    MOST_PROPERTIES_TO_CLOSE_UP = 32
    # A key, its attributes, two places in the index and a slot.
    BYTES_PER_DICTIONARY_ENTRY = 25


cdef void set_slot(Isolate* vm, Object* owner, uint32_t slot, Value value) noexcept nogil:
    cdef void* holder = <void*>owner if slot < owner.shape.inline_capacity else <void*>owner.overflow
    if slot < owner.shape.count:
        note_change(owner.shape)
    store(vm, holder, slot_address(owner, slot), value)


cdef void set_shape(Isolate* vm, Object* owner, Shape* shape) noexcept nogil:
    note_change(owner.shape)
    store(vm, owner, &owner.shape, shape)


cdef inline Object* allocate_object(Isolate* vm, Shape* shape, int kind, size_t words) noexcept nogil:
    cdef Object* created = <Object*>allocate(&vm.heap, kind, words * 8)
    created.shape = shape
    created.overflow = EMPTY_VECTOR
    return created


cdef Object* new_object_with_shape(Isolate* vm, Shape* shape) noexcept nogil:
    cdef size_t index, capacity = shape.inline_capacity
    cdef size_t words = POINTER_MAPS[shape.object_kind].size + capacity
    cdef Object* created = allocate_object(vm, shape, shape.object_kind, words)
    cdef Value filler = UNDEFINED if shape.object_kind == KIND_OBJECT else NULL
    for index in range(words - sizeof(Object) // 8):
        created.slots[index] = filler
    if unlikely(shape.count > capacity):
        created.overflow = new_vector(vm, shape.count - capacity, UNDEFINED)
    if unlikely(shape.object_kind == KIND_ARRAY or shape.object_kind == KIND_ARGUMENTS):
        (<Array*>created).vector = EMPTY_VECTOR
        (<Array*>created).items = EMPTY_VECTOR.items
        update_plainness(created)
    return created


cdef Object* new_plain_object(Isolate* vm) noexcept nogil:
    return new_object_with_shape(vm, vm.realm.object_shape)


cdef Object* new_object(Isolate* vm, int kind, Object* prototype) noexcept nogil:
    return new_object_with_shape(
        vm, root_shape(vm, prototype, kind, DEFAULT_INLINE_CAPACITY if kind == KIND_OBJECT else 0)
    )


cdef Object* new_object_from_values(Isolate* vm, Shape* shape, const Value* values) noexcept nogil:
    cdef size_t index, count = shape.count, capacity = shape.inline_capacity
    cdef Object* created = allocate_object(vm, shape, KIND_OBJECT, sizeof(Object) // 8 + capacity)
    for index in range(capacity):
        created.slots[index] = values[index] if index < count else UNDEFINED
    if unlikely(count > capacity):
        created.overflow = new_vector(vm, count - capacity, UNDEFINED)
        memcpy(created.overflow.items, values + capacity, (count - capacity) * sizeof(Value))
    return created


cdef Object* clone_object(Isolate* vm, Object* source) noexcept nogil:
    cdef size_t index, capacity = source.shape.inline_capacity
    cdef Object* created = allocate_object(vm, source.shape, KIND_OBJECT, sizeof(Object) // 8 + capacity)
    for index in range(capacity):
        created.slots[index] = source.slots[index]
    if unlikely(source.overflow.capacity):
        created.overflow = grow_vector(vm, source.overflow, source.overflow.capacity, UNDEFINED)
    return created


cdef Object* clone_dictionary(Isolate* vm, Object* source) except NULL nogil:
    cdef Shape* model = source.shape
    ensure_room(&vm.heap, <size_t>model.table.capacity * BYTES_PER_DICTIONARY_ENTRY)
    cdef Object* created = clone_object(vm, source)
    created.shape = new_dictionary_shape(vm, model)
    created.shape.countdown = 0
    store(vm, created.shape, &created.shape.table, duplicate_table(vm, model.table))
    return created


cdef Accessor* new_accessor(Isolate* vm, Value getter, Value setter) noexcept nogil:
    cdef Accessor* accessor = <Accessor*>allocate(&vm.heap, KIND_ACCESSOR, sizeof(Accessor))
    accessor.getter = getter
    accessor.setter = setter
    return accessor


cdef uint32_t identity_hash(Isolate* vm, Object* owner) noexcept nogil:
    while owner.flags >> OBJECT_HASH_SHIFT == 0:
        owner.flags |= next_hash(vm) << OBJECT_HASH_SHIFT
    return owner.flags >> OBJECT_HASH_SHIFT


cdef void update_plainness(Object* owner) noexcept nogil:
    cdef Object* prototype = owner.shape.prototype
    owner.flags &= ~ARRAY_PLAIN
    if (
        owner.kind == KIND_ARRAY
        and not owner.flags & ARRAY_LENGTH_READ_ONLY
        and not owner.shape.flags & (SHAPE_SPARSE | SHAPE_NOT_EXTENSIBLE | SHAPE_BUILTIN_PROTOTYPE)
        and prototype != NULL
        and prototype.kind == KIND_ARRAY
        and prototype.shape.flags & SHAPE_BUILTIN_PROTOTYPE
    ):
        owner.flags |= ARRAY_PLAIN


cdef Shape* changeable_shape(Isolate* vm, Object* owner, int spoiling_flags) noexcept nogil:
    if unlikely(owner.shape.flags & SHAPE_LAZY_FUNCTION):
        reify_function(vm, owner)
    if not owner.shape.flags & SHAPE_DICTIONARY or owner.shape.flags & spoiling_flags:
        set_shape(vm, owner, new_dictionary_shape(vm, owner.shape))
    owner.shape.enumerable_keys = NULL
    if owner.shape.chain != NULL:
        fire_watchpoint(owner.shape.chain, FIRED_BY_PROTOTYPE_CHANGE)
    return owner.shape


cdef Shape* private_shape(Isolate* vm, Object* owner) noexcept nogil:
    return changeable_shape(vm, owner, SHAPE_SEEN_PRESENT | SHAPE_SEEN_ABSENT)


cdef void make_prototype(Isolate* vm, Object* owner) noexcept nogil:
    cdef Shape* shape = private_shape(vm, owner)
    shape.flags |= SHAPE_PROTOTYPE


cdef void ensure_slot(Isolate* vm, Object* owner, uint32_t slot) noexcept nogil:
    cdef size_t capacity = owner.overflow.capacity
    if slot >= owner.shape.inline_capacity + capacity:
        store(vm, owner, &owner.overflow, grow_vector(vm, owner.overflow, max(capacity * 2, 4), UNDEFINED))


cdef void compact_dictionary(Isolate* vm, Object* owner) noexcept nogil:
    """Closes the gaps that deletions left, but for those that would move a function's `prototype`."""
    cdef Shape* shape = private_shape(vm, owner)
    cdef PropertyTable* old = shape.table
    cdef uint32_t slot
    cdef Value value
    store(vm, shape, &shape.table, copy_table(vm, NULL, 0, (old.used - old.deleted) * 3 // 2 + PROTOTYPE_SLOT + 2))
    for slot in range(old.used):
        if <Value>old.keys[slot] != HOLE or slot < PROTOTYPE_SLOT:
            if old.keys[slot] == PRIVATE_elements:
                shape.elements_slot = shape.table.used
            value = slot_address(owner, slot)[0]
            slot_address(owner, slot)[0] = UNDEFINED
            set_slot(vm, owner, shape.table.used, value)
            append_key(vm, shape.table, old.keys[slot], table_attributes(old)[slot])
    shape.count = shape.table.used


cdef void add_to_dictionary(Isolate* vm, Object* owner, Key key, Value value, int attributes) noexcept nogil:
    cdef Shape* shape = changeable_shape(vm, owner, SHAPE_SEEN_ABSENT)
    if shape.count == shape.table.capacity:
        store(vm, shape, &shape.table, copy_table(vm, shape.table, shape.count, shape.count * 2))
    if shape.flags & SHAPE_GLOBAL and not is_private_key(key):
        value = <Value>new_box(vm, value, 0 if attributes & WRITABLE else BOX_READ_ONLY)
        attributes |= IS_BOXED
    ensure_slot(vm, owner, shape.count)
    set_slot(vm, owner, shape.count, value)
    append_key(vm, shape.table, key, attributes)
    note_property(shape, key, attributes)


cdef void add_property(Isolate* vm, Object* owner, Key key, Value value, int attributes) noexcept nogil:
    if unlikely(owner.shape.flags & SHAPE_LAZY_FUNCTION):
        reify_function(vm, owner)
    cdef Shape* shape = owner.shape
    if shape.flags & SHAPE_DICTIONARY or shape.count >= MAX_SHARED_PROPERTIES:
        add_to_dictionary(vm, owner, key, value, attributes)
        return
    ensure_slot(vm, owner, shape.count)
    set_slot(vm, owner, shape.count, value)
    set_shape(vm, owner, shape_with(vm, shape, key, attributes))


cdef bint follow_transition(Isolate* vm, Object* owner, Key key, Value value) noexcept nogil:
    cdef Shape* shape = owner.shape
    cdef Shape* grown = NULL if shape.flags & SHAPE_DICTIONARY else find_transition(shape, key, DEFAULT_ATTRIBUTES)
    if grown == NULL:
        return False
    ensure_slot(vm, owner, shape.count)
    set_slot(vm, owner, shape.count, value)
    set_shape(vm, owner, grown)
    return True


cdef void add_computed_property(Isolate* vm, Object* owner, Key key, Value value) noexcept nogil:
    cdef Shape* shape = owner.shape
    cdef bint crowded = shape.transitions != NULL and shape.transitions.used > MAX_COMPUTED_TRANSITIONS
    if shape.flags & SHAPE_DICTIONARY or (
        (crowded or shape.count >= MAX_COMPUTED_PROPERTIES) and find_transition(shape, key, DEFAULT_ATTRIBUTES) == NULL
    ):
        add_to_dictionary(vm, owner, key, value, DEFAULT_ATTRIBUTES)
    else:
        add_property(vm, owner, key, value, DEFAULT_ATTRIBUTES)


cdef inline uint8_t* attributes_at(Object* owner, uint32_t slot) noexcept nogil:
    return table_attributes(owner.shape.table) + slot


cdef Value read_property(Isolate* vm, Object* owner, uint32_t slot) noexcept nogil:
    cdef Value value = slot_address(owner, slot)[0]
    if likely(not attributes_at(owner, slot)[0] & IS_BOXED):
        return value
    # A builtin that is yet to be installed belongs to the global object's realm.
    cdef Realm* current = vm.realm
    vm.realm = <Realm*>get_private(owner, PRIVATE_realm) if (<Box*>value).value == HOLE else current
    value = box_value(vm, <Box*>value)
    vm.realm = current
    return value


cdef void write_property(Isolate* vm, Object* owner, uint32_t slot, Value value) noexcept nogil:
    cdef uint8_t* attributes = attributes_at(owner, slot)
    cdef Watchpoint* chain = owner.shape.chain
    if unlikely(attributes[0] & IS_BOXED):
        set_box(vm, <Box*>slot_address(owner, slot)[0], value)
        return
    if chain != NULL and chain.intact and not attributes[0] & IS_VOLATILE and slot_address(owner, slot)[0] != value:
        attributes[0] |= IS_VOLATILE
        fire_watchpoint(chain, FIRED_BY_METHOD_CHANGE)
    set_slot(vm, owner, slot, value)


cdef void retire_box(Isolate* vm, Object* owner, uint32_t slot) noexcept nogil:
    set_box(vm, <Box*>slot_address(owner, slot)[0], HOLE)


cdef void reconfigure_property(Isolate* vm, Object* owner, uint32_t slot, Value value, int attributes) noexcept nogil:
    cdef Shape* shape = private_shape(vm, owner)
    if attributes_at(owner, slot)[0] & IS_BOXED:
        retire_box(vm, owner, slot)
        value = <Value>new_box(vm, value, 0 if attributes & WRITABLE else BOX_READ_ONLY)
        attributes |= IS_BOXED
    if attributes != DEFAULT_ATTRIBUTES:
        shape.flags |= SHAPE_SPECIAL_PROPERTIES
    attributes_at(owner, slot)[0] = attributes
    set_slot(vm, owner, slot, value)


cdef bint is_often_cut(Shape* shape) noexcept nogil:
    """Records lose the same properties again and again, but an object that is used as a map soon has a rare shape."""
    if shape.parent == NULL or shape.object_kind != KIND_OBJECT or shape.count > MOST_PROPERTIES_TO_CLOSE_UP:
        return False
    if shape.flags & (SHAPE_DICTIONARY | SHAPE_NOT_EXTENSIBLE | SHAPE_SPARSE):
        return False
    shape.countdown += shape.countdown < DELETIONS_TO_KEEP_SHARING
    return shape.countdown == DELETIONS_TO_KEEP_SHARING


cdef bint close_gap(Isolate* vm, Object* owner, uint32_t slot) noexcept nogil:
    """Gives the object the shape that it would have if it had never had that property."""
    cdef Shape* old = owner.shape
    cdef Shape* shape = old
    cdef uint32_t later
    while shape != NULL and shape.count > slot:
        shape = shape.parent
    if shape == NULL:
        return False
    for later in range(slot + 1, old.count):
        shape = shape_with(vm, shape, old.table.keys[later], table_attributes(old.table)[later])
        set_slot(vm, owner, later - 1, slot_address(owner, later)[0])
    slot_address(owner, old.count - 1)[0] = UNDEFINED
    set_shape(vm, owner, shape)
    return True


cdef void remove_property(Isolate* vm, Object* owner, uint32_t slot) noexcept nogil:
    cdef Shape* shape = owner.shape
    if attributes_at(owner, slot)[0] & IS_BOXED:
        retire_box(vm, owner, slot)
    slot_address(owner, slot)[0] = UNDEFINED
    if shape.parent != NULL and shape.key == shape.table.keys[slot]:
        set_shape(vm, owner, shape.parent)
        return
    if is_often_cut(shape) and close_gap(vm, owner, slot):
        return
    shape = private_shape(vm, owner)
    shape.table.keys[slot] = <Key>HOLE
    shape.table.deleted += 1
    if <int32_t>slot == shape.elements_slot:
        shape.elements_slot = -1
    if shape.table.deleted > shape.count // 2 + PROTOTYPE_SLOT * 2:
        compact_dictionary(vm, owner)


cdef Value get_private(Object* owner, Key key) noexcept nogil:
    cdef int32_t slot = find_slot(owner.shape, key)
    return slot_address(owner, slot)[0] if slot >= 0 else NULL


cdef void set_private(Isolate* vm, Object* owner, Key key, Value value) noexcept nogil:
    cdef int32_t slot = find_slot(owner.shape, key)
    if slot >= 0:
        set_slot(vm, owner, slot, value)
    else:
        add_property(vm, owner, key, value, WRITABLE)


cdef void change_prototype(Isolate* vm, Object* owner, Object* prototype) noexcept nogil:
    if owner.shape.flags & SHAPE_LAZY_FUNCTION:
        set_shape(vm, owner, lazy_function_shape(vm, prototype, owner.kind))
        return
    cdef Shape* old = owner.shape
    cdef Shape* shape
    cdef uint32_t slot
    if old.flags & SHAPE_BUILTIN_PROTOTYPE:
        fire_watchpoint(vm.no_inherited_elements, FIRED_BY_INHERITED_ELEMENTS)
    if old.flags & (SHAPE_DICTIONARY | SHAPE_NOT_EXTENSIBLE):
        if prototype != NULL and not prototype.shape.flags & SHAPE_PROTOTYPE:
            make_prototype(vm, prototype)
        shape = private_shape(vm, owner)
        store(vm, shape, &shape.prototype, prototype)
    else:
        shape = root_shape(vm, prototype, owner.kind, old.inline_capacity)
        for slot in range(old.count):
            shape = shape_with(vm, shape, old.table.keys[slot], table_attributes(old.table)[slot])
        set_shape(vm, owner, shape)
    update_plainness(owner)


cdef void lock_object(Isolate* vm, Object* owner, int removed) noexcept nogil:
    cdef Array* elements = dense_elements(owner)
    cdef uint32_t slot
    if owner.shape.flags & SHAPE_LAZY_FUNCTION:
        reify_function(vm, owner)
    if owner.shape.flags & SHAPE_DICTIONARY:
        lock_properties(private_shape(vm, owner), removed)
    else:
        set_shape(vm, owner, locked_shape(vm, owner.shape, removed))
    if removed & WRITABLE and owner.shape.flags & SHAPE_GLOBAL:
        for slot in range(owner.shape.count):
            if attributes_at(owner, slot)[0] & IS_BOXED and <Value>owner.shape.table.keys[slot] != HOLE:
                reconfigure_property(vm, owner, slot, read_property(vm, owner, slot), attributes_at(owner, slot)[0])
    if elements != NULL and removed:
        elements.flags |= ELEMENTS_SEALED | (ELEMENTS_FROZEN if removed & WRITABLE else 0)
    if owner.kind == KIND_ARRAY and removed & WRITABLE:
        owner.flags |= ARRAY_LENGTH_READ_ONLY
    update_plainness(owner)


cdef Watchpoint* watch_chain(Isolate* vm, Object* prototype) noexcept nogil:
    cdef Shape* shape = prototype.shape
    if shape.chain == NULL or not shape.chain.intact:
        store(vm, shape, &shape.chain, new_watchpoint(vm))
        if shape.prototype != NULL:
            add_dependent(vm, watch_chain(vm, shape.prototype), shape.chain)
    return shape.chain


cdef Watchpoint* chain_watchpoint(Isolate* vm, Object* prototype) noexcept nogil:
    if prototype == NULL:
        return vm.null_prototype.chain
    if prototype.shape.chain != NULL and prototype.shape.chain.intact:
        return prototype.shape.chain
    if not prototype.shape.flags & SHAPE_PROTOTYPE:
        make_prototype(vm, prototype)
    cdef Object* link = prototype
    for _ in range(LONGEST_WATCHED_CHAIN):
        link = link.shape.prototype
        if link == NULL:
            return watch_chain(vm, prototype)
    return NULL
