"""The transition trees.

A shape's `transitions` is a weak hash table of its children, found by their `key` and `attributes`. Steps that add no
property use an index key, which no shared shape has as a property. A prototype's own shape keeps the root shapes of
the objects that inherit from it in the same way.
"""

from libc.stdint cimport uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from jsengine.base.reserve cimport vital_resize
from jsengine.heap.core_cells_gen cimport (
    KIND_OBJECT, KIND_SHAPE, KIND_WEAK_VECTOR, Key, Object, PropertyTable, Shape, Value, WeakVector,
)
from jsengine.heap.heap cimport allocate_old
from jsengine.heap.value cimport HOLE, index_key, is_index_key, is_symbol, key_index
from jsengine.objects.atoms cimport is_private_key
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.names_gen cimport PRIVATE_elements
from jsengine.objects.object cimport make_prototype
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES, append_key, copy_table, key_hash, table_attributes
from jsengine.objects.watchpoint cimport new_watchpoint

# The `attributes` of steps that add no property.
cdef enum ShapeStep:
    STEP_ROOT
    STEP_INSTANCE_ROOT
    STEP_LAZY_FUNCTION
    STEP_LOCK

cdef enum:
    # `new` gives this many instances this many inline slots, and later ones only what those needed.
    TRACKED_INSTANCES = 8
    GENEROUS_CAPACITY = 32
    INHERITED_FLAGS = SHAPE_NOT_EXTENSIBLE | SHAPE_EXOTIC | SHAPE_SPECIAL_PROPERTIES


cdef bint is_claimed(Shape* shape, Key key) noexcept nogil:
    if not shape.flags & SHAPE_EXOTIC or is_private_key(key):
        return False
    cdef Claims claims = EXOTIC_KINDS[shape.object_kind][0]
    return claims == NULL or claims(key)


cdef inline bint is_live_entry(Value entry) noexcept nogil:
    return entry != NULL and entry != HOLE


cdef Shape* find_transition(Shape* shape, Key key, int attributes) noexcept nogil:
    cdef WeakVector* table = shape.transitions
    if table == NULL:
        return NULL
    cdef uint32_t position = key_hash(key) if table.capacity > 1 else 0
    cdef Shape* child
    for _ in range(table.capacity):
        child = <Shape*>table.items[position & (table.capacity - 1)]
        if child == NULL:
            break
        if <Value>child != HOLE and child.key == key and child.attributes == attributes:
            return child
        position += 1
    return NULL


cdef void insert_transition(WeakVector* table, Shape* child) noexcept nogil:
    cdef uint32_t position = key_hash(child.key)
    while table.items[position & (table.capacity - 1)] != NULL:
        position += 1
    table.items[position & (table.capacity - 1)] = <Value>child
    table.used += 1


cdef WeakVector* roomier_transitions(Isolate* vm, WeakVector* old) noexcept nogil:
    cdef size_t index, live = 0, capacity = 1
    cdef size_t old_capacity = old.capacity if old != NULL else 0
    for index in range(old_capacity):
        live += is_live_entry(old.items[index])
    while capacity < live * 3:
        capacity *= 2
    cdef size_t size = sizeof(WeakVector) + capacity * sizeof(Value)
    cdef WeakVector* table = <WeakVector*>allocate_old(&vm.heap, KIND_WEAK_VECTOR, size)
    table.capacity = capacity
    for index in range(old_capacity):
        if is_live_entry(old.items[index]):
            insert_transition(table, <Shape*>old.items[index])
    return table


cdef void rehash_transitions(WeakVector* table) noexcept nogil:
    cdef size_t index, size = table.capacity * sizeof(Value)
    cdef Value* children = <Value*>memcpy(vital_resize(NULL, size), table.items, size)
    memset(table.items, 0, size)
    table.used = 0
    for index in range(table.capacity):
        if is_live_entry(children[index]):
            insert_transition(table, <Shape*>children[index])
    free(children)


cdef Shape* add_transition(Isolate* vm, Shape* keeper, Shape* child, Key key, int attributes) noexcept nogil:
    child.key = key
    child.attributes = attributes
    if keeper.transitions == NULL or keeper.transitions.used * 2 > keeper.transitions.capacity:
        store(vm, keeper, &keeper.transitions, roomier_transitions(vm, keeper.transitions))
    insert_transition(keeper.transitions, child)
    return child


cdef Shape* new_shape(Isolate* vm, Object* prototype, int kind, int inline_capacity) noexcept nogil:
    cdef Shape* shape = <Shape*>allocate_old(&vm.heap, KIND_SHAPE, sizeof(Shape))
    store(vm, shape, &shape.prototype, prototype)
    shape.object_kind = kind
    shape.inline_capacity = inline_capacity
    shape.elements_slot = -1
    shape.flags = SHAPE_EXOTIC if EXOTIC_KINDS[kind] != NULL else 0
    return shape


cdef Shape* similar_shape(Isolate* vm, Shape* model) noexcept nogil:
    cdef Shape* shape = new_shape(vm, model.prototype, model.object_kind, model.inline_capacity)
    store(vm, shape, &shape.table, model.table)
    shape.flags = model.flags & INHERITED_FLAGS
    shape.count = model.count
    shape.elements_slot = model.elements_slot
    return shape


cdef Shape* new_child(Isolate* vm, Shape* parent, Key key, int attributes) noexcept nogil:
    cdef Shape* child = similar_shape(vm, parent)
    child.parent = parent
    return add_transition(vm, parent, child, key, attributes)


cdef Shape* find_root(Isolate* vm, Object* prototype, int kind, int inline_capacity, ShapeStep step) noexcept nogil:
    if prototype != NULL and not prototype.shape.flags & SHAPE_PROTOTYPE:
        make_prototype(vm, prototype)
    cdef Shape* keeper = prototype.shape if prototype != NULL else vm.null_prototype
    cdef Key key = index_key(kind << 8 | inline_capacity)
    cdef Shape* root = find_transition(keeper, key, step)
    if root == NULL:
        root = add_transition(vm, keeper, new_shape(vm, prototype, kind, inline_capacity), key, step)
        root.countdown = TRACKED_INSTANCES if step == STEP_INSTANCE_ROOT else 0
    return root


cdef Shape* root_shape(Isolate* vm, Object* prototype, int kind, int inline_capacity) noexcept nogil:
    return find_root(vm, prototype, kind, inline_capacity, STEP_ROOT)


cdef Shape* instance_root_shape(Isolate* vm, Object* prototype) noexcept nogil:
    return find_root(vm, prototype, KIND_OBJECT, GENEROUS_CAPACITY, STEP_INSTANCE_ROOT)


cdef Shape* literal_root_shape(Isolate* vm, size_t count) noexcept nogil:
    if count <= DEFAULT_INLINE_CAPACITY:
        return vm.realm.object_shape
    return root_shape(vm, vm.realm.object_prototype, KIND_OBJECT, min(count, <size_t>MAX_INLINE_CAPACITY))


cdef Shape* lazy_function_shape(Isolate* vm, Object* prototype, int kind) noexcept nogil:
    cdef Shape* root = root_shape(vm, prototype, kind, 0)
    cdef Shape* shape = find_transition(root, index_key(0), STEP_LAZY_FUNCTION)
    if shape == NULL:
        shape = new_child(vm, root, index_key(0), STEP_LAZY_FUNCTION)
        shape.flags |= SHAPE_LAZY_FUNCTION
    return shape


cdef uint32_t most_properties(Shape* shape) noexcept nogil:
    cdef uint32_t index, most = shape.count
    for index in range(shape.transitions.capacity if shape.transitions != NULL else 0):
        if is_live_entry(shape.transitions.items[index]):
            most = max(most, most_properties(<Shape*>shape.transitions.items[index]))
    return most


cdef void shrink_tree(Shape* shape, uint32_t inline_capacity) noexcept nogil:
    cdef uint32_t index
    shape.inline_capacity = inline_capacity
    for index in range(shape.transitions.capacity if shape.transitions != NULL else 0):
        if is_live_entry(shape.transitions.items[index]):
            shrink_tree(<Shape*>shape.transitions.items[index], inline_capacity)


cdef void count_instance(Shape* root) noexcept nogil:
    # No slot moves: only slots that no shape in the tree uses stop being inline.
    if root.countdown:
        root.countdown -= 1
        if root.countdown == 0:
            shrink_tree(root, min(max(most_properties(root), 2U), <uint32_t>root.inline_capacity))


cdef void note_property(Shape* shape, Key key, int attributes) noexcept nogil:
    """Counts in the key that was just appended to the shape's table."""
    if key == PRIVATE_elements:
        shape.elements_slot = shape.count
    elif (attributes != DEFAULT_ATTRIBUTES or is_symbol(<Value>key)) and not is_private_key(key):
        shape.flags |= SHAPE_SPECIAL_PROPERTIES
    shape.count += 1


cdef Shape* shape_with(Isolate* vm, Shape* shape, Key key, int attributes) noexcept nogil:
    cdef Shape* child = find_transition(shape, key, attributes)
    if child != NULL:
        return child
    child = new_child(vm, shape, key, attributes)
    cdef PropertyTable* table = shape.table
    if table == NULL or table.used != shape.count or table.used == table.capacity:
        store(vm, child, &child.table, copy_table(vm, table, shape.count, shape.count + 1))
    append_key(vm, child.table, key, attributes)
    note_property(child, key, attributes)
    return child


cdef void lock_properties(Shape* shape, int removed) noexcept nogil:
    cdef uint32_t slot
    shape.flags |= SHAPE_NOT_EXTENSIBLE
    for slot in range(shape.count if removed else 0):
        if not is_private_key(shape.table.keys[slot]):
            table_attributes(shape.table)[slot] &= ~removed
            shape.flags |= SHAPE_SPECIAL_PROPERTIES


cdef Shape* locked_shape(Isolate* vm, Shape* shape, int removed) noexcept nogil:
    # Only a stricter lock makes a step, which bounds the depth of the tree.
    if is_index_key(shape.key) and shape.attributes == STEP_LOCK and not removed & ~key_index(shape.key):
        return shape
    cdef Shape* child = find_transition(shape, index_key(removed), STEP_LOCK)
    if child == NULL:
        child = new_child(vm, shape, index_key(removed), STEP_LOCK)
        store(vm, child, &child.table, copy_table(vm, shape.table, shape.count, shape.count))
        lock_properties(child, removed)
    return child


cdef Shape* new_dictionary_shape(Isolate* vm, Shape* model) noexcept nogil:
    cdef Shape* shape = similar_shape(vm, model)
    shape.flags = model.flags & ~(SHAPE_SEEN_PRESENT | SHAPE_SEEN_ABSENT) | SHAPE_DICTIONARY
    if model.flags & SHAPE_DICTIONARY:
        # It succeeds the model, and counts how often that has happened.
        shape.countdown = model.countdown + 1
        shape.transitions = model.transitions
        shape.chain = model.chain
    else:
        store(vm, shape, &shape.table, copy_table(vm, model.table, model.count, model.count + 1))
    return shape


cdef Shape* new_null_prototype_keeper(Isolate* vm) noexcept nogil:
    cdef Shape* keeper = new_shape(vm, NULL, KIND_OBJECT, 0)
    keeper.chain = new_watchpoint(vm)
    return keeper
