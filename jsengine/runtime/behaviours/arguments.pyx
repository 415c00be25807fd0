"""Arguments objects: https://tc39.es/ecma262/#sec-arguments-exotic-objects

An unmapped one is the array of arguments itself, given another kind and shape. A mapped one is exotic: its ordinary
elements may be stale, and the scope has the truth for as long as they are mapped.
"""

from libc.stdint cimport int32_t, uint32_t

from jsengine.heap.arguments_cells_gen cimport KIND_MAPPED_ARGUMENTS, MappedArguments
from jsengine.heap.core_cells_gen cimport Array, KIND_ARGUMENTS, KIND_VECTOR, Key, Object, Scope, Shape, Value, Vector
from jsengine.heap.heap cimport allocate
from jsengine.heap.value cimport HOLE, UNDEFINED, as_double, as_int, from_int, is_index_key, key_index
from jsengine.objects.array cimport new_array_from_values
from jsengine.objects.intrinsics_gen cimport (
    ARRAY_VALUES, MAPPED_ARGUMENTS_SHAPE, SLOPPY_ARGUMENTS_SHAPE, STRICT_ARGUMENTS_SHAPE, STRICT_CALLEE_ACCESSOR,
)
from jsengine.objects.isolate cimport Isolate, intrinsic, store
from jsengine.objects.object cimport ARRAY_PLAIN, new_object_with_shape
from jsengine.objects.property_table cimport WRITABLE
from jsengine.objects.vector cimport grow_vector
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, ExoticMethods, is_accessor_descriptor, ordinary_define_own_property, ordinary_delete,
    ordinary_get_own_property, register_exotic,
)

cdef enum:
    UNMAPPED = -1


cdef Vector* own_slots(Isolate* vm, Array* arguments, Value callee, int count) noexcept nogil:
    cdef Value values = <Value>intrinsic(vm, ARRAY_VALUES)
    cdef Vector* slots = <Vector*>allocate(&vm.heap, KIND_VECTOR, sizeof(Vector) + count * sizeof(Value))
    slots.capacity = count
    slots.items[<int>ARGUMENTS_LENGTH_SLOT] = from_int(arguments.count)
    slots.items[<int>ARGUMENTS_CALLEE_SLOT] = callee
    slots.items[<int>ARGUMENTS_ITERATOR_SLOT] = values
    if count > ARGUMENTS_ELEMENTS_SLOT:
        slots.items[<int>ARGUMENTS_ELEMENTS_SLOT] = <Value>arguments
    return slots


cdef Value convert_to_arguments(Isolate* vm, Array* arguments, int shape_number, Value callee) noexcept nogil:
    store(vm, arguments, &arguments.shape, intrinsic(vm, shape_number))
    store(vm, arguments, &arguments.overflow, own_slots(vm, arguments, callee, ARGUMENTS_ELEMENTS_SLOT))
    arguments.kind = KIND_ARGUMENTS
    arguments.flags &= ~ARRAY_PLAIN
    return <Value>arguments


cdef Value helper_create_strict_arguments(Isolate* vm, Value arguments) except NULL nogil:
    # https://tc39.es/ecma262/#sec-createunmappedargumentsobject
    cdef Value callee = <Value>intrinsic(vm, STRICT_CALLEE_ACCESSOR)
    return convert_to_arguments(vm, <Array*>arguments, STRICT_ARGUMENTS_SHAPE, callee)


cdef Value helper_create_sloppy_arguments(Isolate* vm, Value arguments, Value function) except NULL nogil:
    return convert_to_arguments(vm, <Array*>arguments, SLOPPY_ARGUMENTS_SHAPE, function)


cdef Value helper_create_mapped_arguments(
    Isolate* vm, Value arguments, Value function, Value scope, Value slot_numbers
) except NULL nogil:
    # https://tc39.es/ecma262/#sec-createmappedargumentsobject
    cdef Array* elements = <Array*>arguments
    if elements.count == 0:
        return helper_create_sloppy_arguments(vm, arguments, function)
    cdef Shape* shape = <Shape*>intrinsic(vm, MAPPED_ARGUMENTS_SHAPE)
    cdef MappedArguments* mapped = <MappedArguments*>new_object_with_shape(vm, shape)
    mapped.overflow = own_slots(vm, elements, function, ARGUMENTS_ELEMENTS_SLOT + 1)
    mapped.scope = <Scope*>scope
    mapped.slot_numbers = <Vector*>slot_numbers
    mapped.mapped_count = min(elements.count, mapped.slot_numbers.capacity)
    return <Value>mapped


cdef Value helper_create_rest(Isolate* vm, Value arguments, Value start, Value is_kept) except NULL nogil:
    cdef Array* values = <Array*>arguments
    cdef uint32_t skipped = min(<uint32_t>as_int(start), values.count)
    if as_int(is_kept):
        return <Value>new_array_from_values(vm, values.items + skipped, values.count - skipped)
    for _ in range(skipped):
        values.items[0] = HOLE
        values.items += 1
    values.length = values.count = values.count - skipped
    return arguments


cdef Value* mapped_parameter(Object* target, Key key) noexcept nogil:
    cdef MappedArguments* mapped = <MappedArguments*>target
    if key_index(key) >= mapped.mapped_count:
        return NULL
    cdef int32_t slot = <int32_t>as_double(mapped.slot_numbers.items[key_index(key)])
    return &mapped.scope.slots[slot] if slot != UNMAPPED else NULL


cdef void unmap(Isolate* vm, Object* target, Key key) noexcept nogil:
    cdef MappedArguments* mapped = <MappedArguments*>target
    cdef Vector* numbers = mapped.slot_numbers
    if not mapped.owns_numbers:
        store(vm, mapped, &mapped.slot_numbers, grow_vector(vm, numbers, numbers.capacity, UNDEFINED))
        mapped.owns_numbers = True
    mapped.slot_numbers.items[key_index(key)] = from_int(UNMAPPED)


cdef bint claims_index(Key key) noexcept nogil:
    return is_index_key(key)


cdef bint get_own_element(Isolate* vm, Object* target, Key key, Descriptor* result) except -1 nogil:
    # https://tc39.es/ecma262/#sec-arguments-exotic-objects-getownproperty-p
    if not ordinary_get_own_property(vm, target, key, result):
        return False
    cdef Value* parameter = mapped_parameter(target, key)
    if parameter != NULL:
        result.value = parameter[0]
    return True


cdef bint define_own_element(Isolate* vm, Object* target, Key key, Descriptor* descriptor) except -1 nogil:
    # https://tc39.es/ecma262/#sec-arguments-exotic-objects-defineownproperty-p-desc
    cdef Value* parameter = mapped_parameter(target, key)
    cdef Descriptor applied = descriptor[0]
    cdef bint freezes = descriptor.present & WRITABLE and not descriptor.attributes & WRITABLE
    if parameter != NULL and freezes and applied.value == NULL:
        applied.value = parameter[0]
    if not ordinary_define_own_property(vm, target, key, &applied):
        return False
    if parameter != NULL:
        if descriptor.value != NULL:
            store(vm, (<MappedArguments*>target).scope, parameter, descriptor.value)
        if freezes or is_accessor_descriptor(descriptor):
            unmap(vm, target, key)
    return True


cdef bint delete_element(Isolate* vm, Object* target, Key key) except -1 nogil:
    # https://tc39.es/ecma262/#sec-arguments-exotic-objects-delete-p
    if not ordinary_delete(vm, target, key):
        return False
    if mapped_parameter(target, key) != NULL:
        unmap(vm, target, key)
    return True


cdef ExoticMethods* METHODS
METHODS = register_exotic(KIND_MAPPED_ARGUMENTS)
METHODS.claims = claims_index
METHODS.get_own_property = get_own_element
METHODS.define_own_property = define_own_element
METHODS.delete = delete_element
