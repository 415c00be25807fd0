"""The helpers of wasm/operations/references.py. Operands beyond their own wait in the context's stash."""

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memmove, memset

from jsengine.heap.core_cells_gen cimport Key, Object, Value
from jsengine.heap.heap cimport GC_YOUNG, allocate_checked, cell_header, remember, write_barrier
from jsengine.heap.value cimport NULL_VALUE, from_int, is_cell
from jsengine.heap.wasm_cells_gen cimport (
    KIND_WASM_ARRAY, KIND_WASM_REFERENCE_ARRAY, KIND_WASM_STRUCT, WasmArray, WasmContext, WasmStruct, WasmType,
)
from jsengine.objects.isolate cimport Isolate, poll_isolate, store
from jsengine.objects.shape cimport root_shape
from jsengine.objects.vector cimport EMPTY_VECTOR, copy_values
from jsengine.runtime.behaviours.internal_methods cimport Descriptor, ExoticMethods, register_exotic
from jsengine.runtime.errors cimport throw_type_error
from jsengine.wasm.helpers cimport (
    BYTES_PER_WORK, data_range, element_range, fail_with_trap, isolate_of, item_at, register_helper,
)
from jsengine.wasm.numbers_gen cimport (
    WASM_HELPER_ARRAY_COPY, WASM_HELPER_ARRAY_FILL, WASM_HELPER_ARRAY_INIT_DATA, WASM_HELPER_ARRAY_INIT_ELEM,
    WASM_HELPER_ARRAY_NEW, WASM_HELPER_ARRAY_NEW_DATA, WASM_HELPER_ARRAY_NEW_DEFAULT, WASM_HELPER_ARRAY_NEW_ELEM,
    WASM_HELPER_BARRIER, WASM_HELPER_STRUCT_NEW_DEFAULT, WASM_TRAP_ARRAY, WASM_TRAP_ARRAY_SIZE, WASM_TRAP_DATA,
    WASM_TRAP_ELEMENT, WASM_TRAP_NULL,
)
from jsengine.wasm.types cimport WASM_ARRAY_FORM, is_reference_type, member_type

cdef enum:
    MAX_ARRAY_BYTES = 1 << 30


cdef void lay_out_objects(Isolate* vm, WasmType* type) noexcept nogil:
    cdef uint32_t index
    cdef int kind = KIND_WASM_STRUCT
    if type.form == WASM_ARRAY_FORM:
        kind = KIND_WASM_REFERENCE_ARRAY if is_reference_type(member_type(type, 0).code) else KIND_WASM_ARRAY
        type.size = element_bytes(member_type(type, 0).code)
    else:
        type.size = sizeof(WasmStruct)
        for index in range(type.parameter_count):
            place_field(member_type(type, index).code, &type.size)
        type.header = cell_header(kind, GC_YOUNG, type.size)
    store(vm, type, &type.object_shape, root_shape(vm, NULL, kind, 0))
    type.overflow = EMPTY_VECTOR


cdef void* new_aggregate(Isolate* vm, WasmType* type, size_t size) except NULL nogil:
    """Code that only allocates need not loop, so this polls."""
    poll_isolate(vm, 1 + size // BYTES_PER_WORK)
    cdef WasmStruct* made = <WasmStruct*>allocate_checked(&vm.heap, type.object_shape.object_kind, size)
    made.shape, made.overflow, made.type = type.object_shape, EMPTY_VECTOR, type
    return made


# Structs

cdef WasmStruct* new_wasm_struct(Isolate* vm, WasmType* type) except NULL nogil:
    cdef WasmStruct* made = <WasmStruct*>new_aggregate(vm, type, type.size)
    cdef uint32_t index, code, start, end = sizeof(WasmStruct)
    cdef Value* word = made.fields
    for index in range(type.parameter_count):
        code, start = member_type(type, index).code, end
        if place_field(code, &end) == start:
            word[0] = NULL if is_reference_type(code) else from_int(0)
            word += 1
        while <char*>word < <char*>made + end:
            word[0], word[1] = NULL_VALUE, from_int(0)
            word += 2
    return made


cdef char* field_address(WasmStruct* owner, uint32_t index) noexcept nogil:
    cdef uint32_t earlier, end = sizeof(WasmStruct)
    for earlier in range(index):
        place_field(member_type(owner.type, earlier).code, &end)
    return <char*>owner + place_field(member_type(owner.type, index).code, &end)


cdef uint64_t read_struct_field(WasmStruct* owner, uint32_t index) noexcept nogil:
    cdef uint64_t word = 0
    memcpy(&word, field_address(owner, index), element_bytes(member_type(owner.type, index).code))
    return word


cdef void write_struct_field(Isolate* vm, WasmStruct* owner, uint32_t index, uint64_t word) noexcept nogil:
    cdef uint32_t code = member_type(owner.type, index).code
    if is_reference_type(code):
        store(vm, owner, field_address(owner, index), <void*>word)
    else:
        memcpy(field_address(owner, index), &word, element_bytes(code))


cdef int64_t struct_new_default(WasmContext* context, uint64_t type) except -1 nogil:
    return <int64_t>new_wasm_struct(isolate_of(context), <WasmType*>item_at(context, type))


cdef void barrier(WasmContext* context, void* owner, void* slot, void* value) noexcept nogil:
    write_barrier(&isolate_of(context).heap, owner, slot, value)


# Arrays

cdef inline uint8_t* elements_of(WasmArray* array) noexcept nogil:
    return <uint8_t*>(array + 1)


cdef inline uint32_t stashed_count(WasmContext* context) noexcept nogil:
    return <uint32_t>context.stashed_count


cdef uint8_t* array_range(WasmContext* context, WasmArray* array, uint64_t start, uint64_t count) except NULL nogil:
    if array == NULL:
        fail_with_trap(context, WASM_TRAP_NULL)
    if start + count > array.length:
        fail_with_trap(context, WASM_TRAP_ARRAY)
    return elements_of(array) + start * array.type.size


cdef WasmArray* new_wasm_array(WasmContext* context, uint64_t item, uint64_t length) except NULL nogil:
    cdef WasmType* type = <WasmType*>item_at(context, item)
    cdef size_t size = length * type.size
    if size > MAX_ARRAY_BYTES:
        fail_with_trap(context, WASM_TRAP_ARRAY_SIZE)
    cdef WasmArray* array = <WasmArray*>new_aggregate(isolate_of(context), type, sizeof(WasmArray) + size)
    array.length = length
    memset(elements_of(array), 0, (size + 7) & ~<size_t>7)
    return array


cdef int64_t copy_into(
    WasmContext* context, WasmArray* array, void* target, const void* source, size_t count
) except -1 nogil:
    cdef size_t size = count * array.type.size
    if array.kind == KIND_WASM_REFERENCE_ARRAY:
        copy_values(isolate_of(context), array, <Value*>target, <const Value*>source, count)
    else:
        memmove(target, source, size)
    poll_isolate(isolate_of(context), size // BYTES_PER_WORK)
    return <int64_t>array


cdef int64_t fill(
    WasmContext* context, WasmArray* array, uint8_t* start, size_t count, uint64_t* value
) except -1 nogil:
    cdef size_t filled = array.type.size, size = count * filled
    if count == 0:
        return <int64_t>array
    memcpy(start, value, filled)
    while filled < size:
        memcpy(start + filled, start, min(filled, size - filled))
        filled *= 2
    if array.kind == KIND_WASM_REFERENCE_ARRAY and value[0] and is_cell(<Value>value[0]):
        remember(&isolate_of(context).heap, array, start, count)
    poll_isolate(isolate_of(context), size // BYTES_PER_WORK)
    return <int64_t>array


cdef int64_t array_new_default(WasmContext* context, uint64_t type, uint64_t length) except -1 nogil:
    return <int64_t>new_wasm_array(context, type, length)


cdef int64_t array_new(WasmContext* context, uint64_t type) except -1 nogil:
    cdef uint64_t[2] value = [context.stashed_low, context.stashed_high]
    cdef WasmArray* array = new_wasm_array(context, type, stashed_count(context))
    return fill(context, array, elements_of(array), array.length, value)


cdef int64_t array_fill(WasmContext* context, WasmArray* array, uint64_t start) except -1 nogil:
    cdef uint32_t count = stashed_count(context)
    cdef uint64_t[2] value = [context.stashed_low, context.stashed_high]
    return fill(context, array, array_range(context, array, start, count), count, value)


cdef int64_t array_copy(WasmContext* context, WasmArray* array, uint64_t start, WasmArray* source) except -1 nogil:
    cdef uint32_t count = stashed_count(context)
    if source == NULL:
        fail_with_trap(context, WASM_TRAP_NULL)
    cdef uint8_t* target = array_range(context, array, start, count)
    return copy_into(context, array, target, array_range(context, source, <uint32_t>context.stashed_low, count), count)


cdef int64_t array_init_data(
    WasmContext* context, uint64_t segment, WasmArray* array, uint64_t start, uint64_t source
) except -1 nogil:
    cdef uint64_t count = stashed_count(context)
    cdef uint8_t* target = array_range(context, array, start, count)
    cdef const uint8_t* data = data_range(context, segment, source, count * array.type.size, WASM_TRAP_DATA)
    return copy_into(context, array, target, data, count)


cdef int64_t array_init_elem(
    WasmContext* context, uint64_t segment, WasmArray* array, uint64_t start, uint64_t source
) except -1 nogil:
    cdef uint32_t count = stashed_count(context)
    cdef uint8_t* target = array_range(context, array, start, count)
    return copy_into(context, array, target, element_range(context, segment, source, count, WASM_TRAP_ELEMENT), count)


cdef int64_t array_new_data(
    WasmContext* context, uint64_t type, uint64_t segment, uint64_t source, uint64_t count
) except -1 nogil:
    cdef uint64_t size = count * (<WasmType*>item_at(context, type)).size
    cdef const uint8_t* data = data_range(context, segment, source, size, WASM_TRAP_DATA)
    cdef WasmArray* array = new_wasm_array(context, type, count)
    return copy_into(context, array, elements_of(array), data, count)


cdef int64_t array_new_elem(
    WasmContext* context, uint64_t type, uint64_t segment, uint64_t source, uint64_t count
) except -1 nogil:
    element_range(context, segment, source, count, WASM_TRAP_ELEMENT)
    cdef WasmArray* array = new_wasm_array(context, type, count)
    cdef Value* elements = element_range(context, segment, source, count, WASM_TRAP_ELEMENT)
    return copy_into(context, array, elements_of(array), elements, count)


# What scripts see: https://webassembly.github.io/spec/js-api/#gc-exotic-objects

cdef bint refuse_change(Isolate* vm, Object* target) except -1 nogil:
    throw_type_error(vm, "WebAssembly objects are opaque")
    return False


cdef bint refuse_definition(Isolate* vm, Object* target, Key key, Descriptor* descriptor) except -1 nogil:
    return False


cdef bint refuse_assignment(Isolate* vm, Object* target, Key key, Value value, Value receiver) except -1 nogil:
    return refuse_change(vm, target)


cdef bint refuse_deletion(Isolate* vm, Object* target, Key key) except -1 nogil:
    return refuse_change(vm, target)


cdef bint refuse_prototype(Isolate* vm, Object* target, Value prototype) except -1 nogil:
    return False


cdef bint answer_no(Isolate* vm, Object* target) except -1 nogil:
    return False


cdef void register_aggregates() noexcept nogil:
    cdef ExoticMethods* methods
    cdef int kind
    for kind in range(<int>KIND_WASM_STRUCT, KIND_WASM_REFERENCE_ARRAY + 1):
        methods = register_exotic(kind)
        methods.define_own_property = refuse_definition
        methods.set = refuse_assignment
        methods.delete = refuse_deletion
        methods.set_prototype_of = refuse_prototype
        methods.is_extensible = methods.prevent_extensions = answer_no
    register_helper(WASM_HELPER_BARRIER, <void*>barrier)
    register_helper(WASM_HELPER_STRUCT_NEW_DEFAULT, <void*>struct_new_default)
    register_helper(WASM_HELPER_ARRAY_NEW, <void*>array_new)
    register_helper(WASM_HELPER_ARRAY_NEW_DEFAULT, <void*>array_new_default)
    register_helper(WASM_HELPER_ARRAY_NEW_DATA, <void*>array_new_data)
    register_helper(WASM_HELPER_ARRAY_NEW_ELEM, <void*>array_new_elem)
    register_helper(WASM_HELPER_ARRAY_FILL, <void*>array_fill)
    register_helper(WASM_HELPER_ARRAY_COPY, <void*>array_copy)
    register_helper(WASM_HELPER_ARRAY_INIT_DATA, <void*>array_init_data)
    register_helper(WASM_HELPER_ARRAY_INIT_ELEM, <void*>array_init_elem)


register_aggregates()
