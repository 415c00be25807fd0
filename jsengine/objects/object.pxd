"""Objects as storage: slots and shapes, with none of the specification's checks."""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport invariant
from jsengine.heap.core_cells_gen cimport Accessor, Key, Object, Shape, Value, Watchpoint
from jsengine.heap.value cimport is_object
from jsengine.objects.isolate cimport Isolate

include "object_gen.pxi"


cdef inline bint is_callable(Value value) noexcept nogil:
    return is_object(value) and (<Object*>value).flags & OBJECT_CALLABLE


cdef inline bint is_constructor(Value value) noexcept nogil:
    return is_object(value) and (<Object*>value).flags & OBJECT_CONSTRUCTOR


cdef inline Value* slot_address(Object* owner, uint32_t slot) noexcept nogil:
    invariant(
        slot < owner.shape.inline_capacity or slot - owner.shape.inline_capacity < owner.overflow.capacity,
        "jsengine: an object has no such slot",
    )
    if slot < owner.shape.inline_capacity:
        return &owner.slots[slot]
    return &owner.overflow.items[slot - owner.shape.inline_capacity]


cdef void set_slot(Isolate* vm, Object* owner, uint32_t slot, Value value) noexcept nogil
cdef void set_shape(Isolate* vm, Object* owner, Shape* shape) noexcept nogil

# An object of any kind with that shared shape. Its slots are undefined, the rest of its fields zero.
cdef Object* new_object_with_shape(Isolate* vm, Shape* shape) noexcept nogil
# `{}`, and then OrdinaryObjectCreate for any kind; `prototype` may be NULL.
cdef Object* new_plain_object(Isolate* vm) noexcept nogil
cdef Object* new_object(Isolate* vm, int kind, Object* prototype) noexcept nogil
# A KIND_OBJECT whose slots are `values`, one for each property of the shared shape.
cdef Object* new_object_from_values(Isolate* vm, Shape* shape, const Value* values) noexcept nogil
# Of a KIND_OBJECT with a shared shape and no elements.
cdef Object* clone_object(Isolate* vm, Object* source) noexcept nogil
# Likewise, of a dictionary that is no prototype.
cdef Object* clone_dictionary(Isolate* vm, Object* source) except NULL nogil
cdef Accessor* new_accessor(Isolate* vm, Value getter, Value setter) noexcept nogil
cdef uint32_t identity_hash(Isolate* vm, Object* owner) noexcept nogil

# The key must be new, and no index unless the object is sparse. An accessor's value is its Accessor.
cdef void add_property(Isolate* vm, Object* owner, Key key, Value value, int attributes) noexcept nogil
# Likewise for a computed key: objects used as maps become dictionaries early.
cdef void add_computed_property(Isolate* vm, Object* owner, Key key, Value value) noexcept nogil
# Adds a plain property to a KIND_OBJECT if another of its shape has been given it, which proves that it is new.
cdef bint follow_transition(Isolate* vm, Object* owner, Key key, Value value) noexcept nogil
# These two look through boxes and keep watchpoints true.
cdef Value read_property(Isolate* vm, Object* owner, uint32_t slot) noexcept nogil
cdef void write_property(Isolate* vm, Object* owner, uint32_t slot, Value value) noexcept nogil
cdef void reconfigure_property(Isolate* vm, Object* owner, uint32_t slot, Value value, int attributes) noexcept nogil
cdef void remove_property(Isolate* vm, Object* owner, uint32_t slot) noexcept nogil
# An own property under a private symbol, or NULL.
cdef Value get_private(Object* owner, Key key) noexcept nogil
cdef void set_private(Isolate* vm, Object* owner, Key key, Value value) noexcept nogil
cdef void change_prototype(Isolate* vm, Object* owner, Object* prototype) noexcept nogil
# Makes it not extensible, and takes the attributes `removed` from its public properties and its elements.
cdef void lock_object(Isolate* vm, Object* owner, int removed) noexcept nogil
# Gives it a dictionary shape that no cache has seen, to be changed in place.
cdef Shape* private_shape(Isolate* vm, Object* owner) noexcept nogil
cdef void make_prototype(Isolate* vm, Object* owner) noexcept nogil
cdef void ensure_slot(Isolate* vm, Object* owner, uint32_t slot) noexcept nogil
# Fires when a prototype, or one above it, gains, loses or changes a property that is not IS_VOLATILE, or changes its
# own prototype. NULL for a chain too long to watch.
cdef Watchpoint* chain_watchpoint(Isolate* vm, Object* prototype) noexcept nogil
# Sets or clears ARRAY_PLAIN after a change that bears on it.
cdef void update_plainness(Object* owner) noexcept nogil
