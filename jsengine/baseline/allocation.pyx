"""Small objects and scopes are allocated in place, in `left`. When the page is full, the step takes another."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.baseline.assembly cimport (
    ACC_UNKNOWN, Assembly, NO_MIRROR, open_detour, put, put_cell, put_copy, put_register, put_result_check, put_step,
    put_step_call, put_with, set_hole, site_at,
)
from jsengine.baseline.stencils_gen cimport (
    JS_ACC_FROM_LEFT, JS_ALLOCATE, JS_CHECK_INSTANCE_SHAPE, JS_ENTER_SCOPE, JS_FIELD_FROM_REGISTER,
    JS_FIELD_FROM_SPECIAL, JS_HOLE_A, JS_HOLE_B, JS_HOLE_WIDE, JS_HOLE_X, JS_MAKE_CLOSURE, JS_MAKE_FROM_LIST,
    JS_START_OBJECT, JS_STORE_FIELD,
)
from jsengine.baseline.steps cimport step_create_this
from jsengine.bytecode.format cimport HOLE_BITS, UNDEFINED_BITS
from jsengine.heap.core_cells_gen cimport Function, KIND_OBJECT, KIND_SCOPE, Object, Scope, Shape, Value
from jsengine.heap.heap cimport GC_YOUNG, HEADER_FIELD_SHIFT, cell_header
from jsengine.ic.sites cimport LiteralSite
from jsengine.objects.array cimport new_array_from_values
from jsengine.objects.function cimport new_closure
from jsengine.objects.vector cimport EMPTY_VECTOR

cdef enum:
    MOST_SLOTS_IN_PLACE = 24


cdef int put_allocation(Assembly* assembly, int kind, size_t size, uint32_t count) except -1 nogil:
    """`count` is the field after the header."""
    set_hole(assembly, JS_HOLE_WIDE, cell_header(kind, GC_YOUNG, size) | <uint64_t>count << HEADER_FIELD_SHIFT)
    return put_with(assembly, JS_ALLOCATE, JS_HOLE_A, size)


cdef int put_field(Assembly* assembly, size_t offset, uint32_t source) except -1 nogil:
    set_hole(assembly, JS_HOLE_X, offset)
    return put_register(assembly, JS_STORE_FIELD if source == assembly.mirror else JS_FIELD_FROM_REGISTER, source)


cdef int put_special_fields(Assembly* assembly, size_t start, size_t end, int bits) except -1 nogil:
    set_hole(assembly, JS_HOLE_A, bits)
    while start < end:
        put_with(assembly, JS_FIELD_FROM_SPECIAL, JS_HOLE_X, start)
        start += sizeof(Value)
    return 0


cdef inline bint fits_in_place(Shape* shape) noexcept nogil:
    return shape != NULL and shape.count <= shape.inline_capacity <= MOST_SLOTS_IN_PLACE


cdef int put_object(Assembly* assembly, Shape* shape, uint32_t first) except -1 nogil:
    """As new_object_from_values does, from the registers at `first`."""
    cdef size_t size = sizeof(Object) + shape.inline_capacity * sizeof(Value)
    cdef uint32_t index
    put_allocation(assembly, KIND_OBJECT, size, 0)
    set_hole(assembly, JS_HOLE_WIDE, <uint64_t>EMPTY_VECTOR)
    put_cell(assembly, JS_START_OBJECT, shape)
    for index in range(shape.count):
        put_field(assembly, sizeof(Object) + index * sizeof(Value), first + index)
    put_special_fields(assembly, sizeof(Object) + shape.count * sizeof(Value), size, UNDEFINED_BITS)
    return put(assembly, JS_ACC_FROM_LEFT)


cdef int translate_object_literal(Assembly* assembly) except -1 nogil:
    cdef Shape* shape = (<LiteralSite*>site_at(assembly, assembly.ip.CreateObject.site)).shape
    if not fits_in_place(shape):
        return put_step(assembly, shape == NULL)
    open_detour(assembly, False)
    put_object(assembly, shape, assembly.ip.CreateObject.first)
    return put_copy(assembly, ACC_UNKNOWN)


cdef int put_new_instance(Assembly* assembly, Function* constructor, uint32_t new_target) except -1 nogil:
    cdef Shape* shape = constructor.instance_shape if constructor != NULL else NULL
    if not fits_in_place(shape) or new_target != assembly.ip.Construct.callee:
        put_step_call(assembly, step_create_this)
        return put_result_check(assembly)
    put_cell(assembly, JS_CHECK_INSTANCE_SHAPE, shape)
    open_detour(assembly, False)
    return put_object(assembly, shape, 0)


cdef int translate_array_literal(Assembly* assembly) except -1 nogil:
    set_hole(assembly, JS_HOLE_WIDE, <uint64_t>new_array_from_values)
    set_hole(assembly, JS_HOLE_B, assembly.ip.CreateArray.count)
    put_register(assembly, JS_MAKE_FROM_LIST, assembly.ip.CreateArray.first)
    return put_copy(assembly, ACC_UNKNOWN)


cdef int translate_new_scope(Assembly* assembly) except -1 nogil:
    cdef size_t count = assembly.ip.PushScope.size, size = sizeof(Scope) + count * sizeof(Value)
    if count > MOST_SLOTS_IN_PLACE:
        return put_step(assembly, False)
    assembly.mirror = NO_MIRROR
    open_detour(assembly, False)
    put_allocation(assembly, KIND_SCOPE, size, count)
    put_special_fields(assembly, sizeof(Scope), size, HOLE_BITS)
    return put(assembly, JS_ENTER_SCOPE)


cdef int translate_closure(Assembly* assembly) except -1 nogil:
    cdef Value code = (<Value*>site_at(assembly, assembly.ip.CreateClosure.function))[0]
    if code == NULL:
        return put_step(assembly, True)
    set_hole(assembly, JS_HOLE_WIDE, <uint64_t>new_closure)
    put_cell(assembly, JS_MAKE_CLOSURE, code)
    return put_copy(assembly, ACC_UNKNOWN)
