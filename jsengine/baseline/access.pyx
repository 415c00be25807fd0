"""The entries that a site has now become code. Any other goes through the step, which still uses and fills the site."""

from libc.stdint cimport uint32_t, uint64_t, uint8_t

from jsengine.baseline.assembly cimport (
    ACC_BOOLEAN, ACC_STRING, ACC_UNKNOWN, Alternatives, Assembly, MOST_BASELINE_WORDS, aim_at_target,
    commit_to_alternative, end_alternative, open_alternatives, open_detour, put, put_cell, put_copy, put_load_left,
    put_load_right, put_move, put_register, put_step, put_with, set_hole, site_at, start_alternative,
)
from jsengine.baseline.calls cimport is_script_function, next_frame_register, put_direct_call
from jsengine.baseline.stencils_gen cimport (
    JS_ACC_CELL, JS_ACC_FIELD, JS_ACC_OVERFLOW, JS_APPEND_ITEM, JS_ARRAY_LENGTH, JS_BOX_VALUE, JS_CALL_DIRECTLY,
    JS_CHANGE_SHAPE, JS_CHANGE_SHAPE_FOR_OVERFLOW, JS_CHAR_AT, JS_CHECK_ARRAY, JS_CHECK_BARRIER, JS_CHECK_CELL,
    JS_CHECK_DIRECT_ENTRY, JS_CHECK_GUARD, JS_CHECK_IDENTITY, JS_CHECK_NOT_HOLE, JS_CHECK_SCRIPT_FUNCTION,
    JS_CHECK_SHAPE, JS_CHECK_STRING, JS_CHECK_UNMAPPED_ARGUMENTS, JS_HOLE_B, JS_HOLE_WIDE, JS_HOLE_X, JS_INHERITS,
    JS_ITERATE_ARRAY, JS_LEFT_CELL, JS_LEFT_FIELD, JS_LEFT_FROM_ACC, JS_LEFT_GETTER, JS_LEFT_OVERFLOW, JS_LOAD_BY_NAME,
    JS_LOAD_ITEM, JS_LOAD_MEGAMORPHIC, JS_LOAD_TYPED_INT8, JS_PARENT_SCOPE, JS_RIGHT_FIELD, JS_STORE_FIELD,
    JS_STORE_ITEM, JS_STORE_TYPED_INT8, JS_STRING_LENGTH,
)
from jsengine.bytecode.constants_gen cimport (
    HINT_OUT_OF_BOUNDS, HINT_STRING, RECEIVER_ARRAY, RECEIVER_OTHER, RECEIVER_STRING, SCOPE_REGISTER, THIS_REGISTER,
)
from jsengine.bytecode.opcodes_gen cimport OP_GET_LENGTH, OP_LOAD_GLOBAL, OP_SET_ELEMENT, OP_STORE_SLOT
from jsengine.heap.core_cells_gen cimport (
    Box, KIND_FILLER, KIND_FUNCTION, KIND_NATIVE_FUNCTION, KIND_STRING, Object, Scope, Shape, Value, Vector,
)
from jsengine.heap.value cimport TRUE, has_kind
from jsengine.ic.sites cimport GlobalSite
from jsengine.objects.atoms cimport LATIN1_STRINGS
from jsengine.objects.intrinsics_gen cimport FUNCTION_HAS_INSTANCE
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.lookup cimport (
    ACCESS_ACCESSOR, ACCESS_ADD_INLINE, ACCESS_ADD_OVERFLOW, ACCESS_CONSTANT, ACCESS_INLINE, ACCESS_OVERFLOW,
    ACCESS_OWN_ACCESSOR, CacheEntry, MAX_POLYMORPHISM, PropertySite, adds_property, describe_load,
)
from jsengine.objects.names_gen cimport NAME_prototype, SYMBOL_hasInstance
from jsengine.runtime.data.typed_elements cimport ELEMENT_FLOAT64

cdef enum:
    MOST_ELEMENT_PATHS = 5

ctypedef CacheEntry* EntryPointer

# The entries of a site that have fast paths.
cdef struct UsableEntries:
    EntryPointer[<int>MAX_POLYMORPHISM] entries
    int count
    bint are_all

ctypedef bint (*EntryFilter)(Assembly* assembly, CacheEntry* entry) noexcept nogil


cdef inline size_t item_offset(size_t index) noexcept nogil:
    return sizeof(Vector) + index * sizeof(Value)


cdef int put_store(Assembly* assembly, size_t offset) except -1 nogil:
    if assembly.acc_type == ACC_UNKNOWN or assembly.acc_type == ACC_STRING:
        put(assembly, JS_CHECK_BARRIER)
    return put_with(assembly, JS_STORE_FIELD, JS_HOLE_X, offset)


cdef int translate_slot(Assembly* assembly) except -1 nogil:
    cdef size_t offset = sizeof(Scope) + assembly.ip.LoadSlot.index * sizeof(Value)
    cdef int _
    put_load_left(assembly, SCOPE_REGISTER)
    for _ in range(assembly.ip.LoadSlot.depth):
        put(assembly, JS_PARENT_SCOPE)
    if assembly.opcode == OP_STORE_SLOT:
        open_detour(assembly, False)
        return put_store(assembly, offset)
    put_with(assembly, JS_ACC_FIELD, JS_HOLE_X, offset)
    return put_copy(assembly, ACC_UNKNOWN)


cdef int translate_global_load(Assembly* assembly) except -1 nogil:
    cdef Box* box = (<GlobalSite*>site_at(assembly, assembly.ip.LoadGlobal.site)).box
    if box == NULL:
        return put_step(assembly, assembly.opcode == OP_LOAD_GLOBAL)
    open_detour(assembly, True)
    put_cell(assembly, JS_LEFT_CELL, box)
    put(assembly, JS_BOX_VALUE)
    put(assembly, JS_CHECK_NOT_HOLE)
    return put_copy(assembly, ACC_UNKNOWN)


cdef UsableEntries usable_entries(Assembly* assembly, PropertySite* site, EntryFilter is_usable) noexcept nogil:
    cdef UsableEntries usable
    cdef CacheEntry* entry
    cdef int index
    usable.count, usable.are_all = 0, site.more != TRUE
    for index in range(MAX_POLYMORPHISM if site.more != NULL and site.more != TRUE else 1):
        entry = <CacheEntry*>(<Vector*>site.more).items + index - 1 if index else &site.first
        if entry.shape == NULL or not entry.guard.intact:
            continue
        if is_usable(assembly, entry):
            usable.entries[usable.count] = entry
            usable.count += 1
        else:
            usable.are_all = False
    return usable


cdef bint is_usable_load(Assembly* assembly, CacheEntry* entry) noexcept nogil:
    if entry.shape.object_kind == KIND_STRING:
        return entry.access == ACCESS_CONSTANT
    if entry.access == ACCESS_ACCESSOR:
        return entry.shape.object_kind != KIND_FILLER and is_script_function(assembly, entry.target)
    return entry.shape.object_kind != KIND_FILLER and entry.access in (
        ACCESS_INLINE, ACCESS_OVERFLOW, ACCESS_CONSTANT, ACCESS_OWN_ACCESSOR
    )


cdef int put_getter_call(Assembly* assembly, CacheEntry* entry) except -1 nogil:
    cdef uint32_t inline_capacity = entry.shape.inline_capacity
    if entry.access == ACCESS_ACCESSOR:
        put_cell(assembly, JS_LEFT_CELL, entry.target)
    else:
        if <uint32_t>entry.offset < inline_capacity:
            put_with(assembly, JS_LEFT_FIELD, JS_HOLE_X, sizeof(Object) + entry.offset * sizeof(Value))
        else:
            put(assembly, JS_LEFT_OVERFLOW)
            put_with(assembly, JS_LEFT_FIELD, JS_HOLE_X, item_offset(entry.offset - inline_capacity))
        put(assembly, JS_LEFT_GETTER)
        put(assembly, JS_CHECK_SCRIPT_FUNCTION)
    put(assembly, JS_CHECK_DIRECT_ENTRY)
    put_move(assembly, assembly.ip.GetProperty.owner, next_frame_register(assembly, THIS_REGISTER))
    return put_direct_call(assembly, JS_CALL_DIRECTLY, 0)


cdef int put_cached_load(Assembly* assembly, Alternatives* alternatives, CacheEntry* entry) except -1 nogil:
    if entry.shape.object_kind == KIND_STRING:
        put(assembly, JS_CHECK_STRING)
    else:
        put_cell(assembly, JS_CHECK_SHAPE, entry.shape)
    commit_to_alternative(assembly, alternatives)
    if entry.access == ACCESS_INLINE:
        return put_with(assembly, JS_ACC_FIELD, JS_HOLE_X, entry.offset * sizeof(Value))
    if entry.access == ACCESS_OVERFLOW:
        return put_with(assembly, JS_ACC_OVERFLOW, JS_HOLE_X, item_offset(entry.offset))
    if entry.access != ACCESS_OWN_ACCESSOR:
        put_cell(assembly, JS_CHECK_GUARD, entry.guard)
    if entry.access == ACCESS_CONSTANT:
        return put_cell(assembly, JS_ACC_CELL, entry.target)
    return put_getter_call(assembly, entry)


cdef int put_length(Assembly* assembly, Alternatives* alternatives, int check, int load) except -1 nogil:
    start_alternative(assembly, alternatives)
    put(assembly, check)
    commit_to_alternative(assembly, alternatives)
    put(assembly, load)
    return end_alternative(assembly, alternatives)


cdef int translate_named_load(Assembly* assembly) except -1 nogil:
    cdef PropertySite* site = <PropertySite*>site_at(assembly, assembly.ip.GetProperty.site)
    cdef UsableEntries usable = usable_entries(assembly, site, is_usable_load)
    cdef int receivers = assembly.hints[1] if assembly.opcode == OP_GET_LENGTH else 0
    cdef bint is_megamorphic = site.more == TRUE
    cdef int index, count = usable.count + <int>is_megamorphic
    cdef Alternatives alternatives
    count += <int>(receivers & RECEIVER_ARRAY != 0) + <int>(receivers & RECEIVER_STRING != 0)
    if count == 0:
        return put_step(assembly, usable.are_all)
    put_load_left(assembly, assembly.ip.GetProperty.owner)
    open_alternatives(assembly, &alternatives, count, usable.are_all)
    put(assembly, JS_CHECK_CELL)
    if receivers & RECEIVER_ARRAY:
        put_length(assembly, &alternatives, JS_CHECK_ARRAY, JS_ARRAY_LENGTH)
    if receivers & RECEIVER_STRING:
        put_length(assembly, &alternatives, JS_CHECK_STRING, JS_STRING_LENGTH)
    for index in range(usable.count):
        start_alternative(assembly, &alternatives)
        put_cached_load(assembly, &alternatives, usable.entries[index])
        end_alternative(assembly, &alternatives)
    if is_megamorphic:
        start_alternative(assembly, &alternatives)
        put_cell(assembly, JS_LOAD_MEGAMORPHIC, site.first.key)
        end_alternative(assembly, &alternatives)
    return put_copy(assembly, ACC_UNKNOWN)


cdef bint is_usable_store(Assembly* assembly, CacheEntry* entry) noexcept nogil:
    return entry.offset < MOST_BASELINE_WORDS and entry.access in (
        ACCESS_INLINE, ACCESS_OVERFLOW, ACCESS_ADD_INLINE, ACCESS_ADD_OVERFLOW
    )


cdef int put_cached_store(Assembly* assembly, CacheEntry* entry) except -1 nogil:
    cdef bint is_inline = entry.access == ACCESS_INLINE or entry.access == ACCESS_ADD_INLINE
    cdef size_t offset = entry.offset * sizeof(Value) if is_inline else item_offset(entry.offset)
    if entry.access == ACCESS_OVERFLOW:
        put(assembly, JS_LEFT_OVERFLOW)
    if not adds_property(entry):
        return put_store(assembly, offset)
    put_cell(assembly, JS_CHECK_GUARD, entry.guard)
    set_hole(assembly, JS_HOLE_B, entry.offset)
    put_cell(assembly, JS_CHANGE_SHAPE if is_inline else JS_CHANGE_SHAPE_FOR_OVERFLOW, entry.target)
    return put_with(assembly, JS_STORE_FIELD, JS_HOLE_X, offset)


cdef int translate_named_store(Assembly* assembly) except -1 nogil:
    cdef PropertySite* site = <PropertySite*>site_at(assembly, assembly.ip.SetProperty.site)
    cdef UsableEntries usable = usable_entries(assembly, site, is_usable_store)
    cdef Alternatives alternatives
    cdef int index
    if usable.count == 0:
        return put_step(assembly, usable.are_all)
    put_load_left(assembly, assembly.ip.SetProperty.owner)
    open_alternatives(assembly, &alternatives, usable.count, usable.are_all)
    put(assembly, JS_CHECK_CELL)
    for index in range(usable.count):
        start_alternative(assembly, &alternatives)
        put_cell(assembly, JS_CHECK_SHAPE, usable.entries[index].shape)
        commit_to_alternative(assembly, &alternatives)
        put_cached_store(assembly, usable.entries[index])
        end_alternative(assembly, &alternatives)
    return 0


cdef struct ElementPath:
    int check  # a stencil, or 0
    int access


cdef int choose_element_paths(uint8_t* hints, bint stores, ElementPath* paths) noexcept nogil:
    """Returns how many."""
    cdef ElementPath* path = paths
    cdef int element_type = hints[2] - 1
    if hints[1] & RECEIVER_ARRAY:
        path[0], path = ElementPath(JS_CHECK_ARRAY, JS_STORE_ITEM if stores else JS_LOAD_ITEM), path + 1
    if 0 <= element_type <= ELEMENT_FLOAT64:
        path[0], path = ElementPath(0, (JS_STORE_TYPED_INT8 if stores else JS_LOAD_TYPED_INT8) + element_type), path + 1
    if stores:
        if hints[1] & RECEIVER_ARRAY and hints[0] & HINT_OUT_OF_BOUNDS:
            path[0], path = ElementPath(JS_CHECK_ARRAY, JS_APPEND_ITEM), path + 1
        return path - paths
    if hints[1] & RECEIVER_STRING:
        path[0], path = ElementPath(JS_CHECK_STRING, JS_CHAR_AT), path + 1
    if hints[1] & RECEIVER_OTHER:
        path[0], path = ElementPath(JS_CHECK_UNMAPPED_ARGUMENTS, JS_LOAD_ITEM), path + 1
    if hints[0] & HINT_STRING:
        path[0], path = ElementPath(0, JS_LOAD_BY_NAME), path + 1
    return path - paths


cdef int translate_element(Assembly* assembly) except -1 nogil:
    cdef bint stores = assembly.opcode == OP_SET_ELEMENT
    cdef ElementPath[<int>MOST_ELEMENT_PATHS] paths
    cdef int index, count = choose_element_paths(assembly.hints, stores, paths)
    cdef Alternatives alternatives
    if count == 0:
        return put_step(assembly, assembly.hints[0] == assembly.hints[1] == 0)
    put_load_left(assembly, assembly.ip.GetElement.owner)
    if stores:
        put_load_right(assembly, assembly.ip.SetElement.key)
    open_alternatives(assembly, &alternatives, count, assembly.hints[0] == 0)
    put(assembly, JS_CHECK_CELL)
    set_hole(assembly, JS_HOLE_WIDE, <uint64_t>&LATIN1_STRINGS[0])
    for index in range(count):
        start_alternative(assembly, &alternatives)
        if paths[index].check:
            put(assembly, paths[index].check)
        put(assembly, paths[index].access)
        end_alternative(assembly, &alternatives)
    return 0 if stores else put_copy(assembly, ACC_UNKNOWN)


cdef int translate_iterator_step(Assembly* assembly) except -1 nogil:
    cdef uint32_t iteration = assembly.ip.IteratorStep.iteration
    if not assembly.hints[1] & RECEIVER_ARRAY:
        return put_step(assembly, assembly.hints[1] == 0)
    aim_at_target(assembly)
    open_detour(assembly, False)
    set_hole(assembly, JS_HOLE_B, (iteration + 1) * sizeof(Value))
    put_register(assembly, JS_ITERATE_ARRAY, iteration)
    return put_copy(assembly, ACC_UNKNOWN)


cdef bint has_plain_instance_test(
    Isolate* vm, Value constructor, CacheEntry* method, CacheEntry* prototype
) noexcept nogil:
    if not has_kind(constructor, KIND_FUNCTION) and not has_kind(constructor, KIND_NATIVE_FUNCTION):
        return False
    cdef Shape* shape = (<Object*>constructor).shape
    return (
        describe_load(vm, shape, SYMBOL_hasInstance, method)
        and method.access == ACCESS_CONSTANT
        and method.target == vm.realm.intrinsics[FUNCTION_HAS_INSTANCE]
        and describe_load(vm, shape, NAME_prototype, prototype)
        and prototype.access == ACCESS_OVERFLOW
    )


cdef int translate_instance_test(Assembly* assembly) except -1 nogil:
    cdef Value constructor = (<Value*>site_at(assembly, assembly.ip.InstanceOf.site))[0]
    cdef CacheEntry method, prototype
    if constructor == NULL or not has_plain_instance_test(assembly.vm, constructor, &method, &prototype):
        return put_step(assembly, constructor == NULL)
    open_detour(assembly, True)
    put(assembly, JS_LEFT_FROM_ACC)
    put_cell(assembly, JS_CHECK_IDENTITY, constructor)
    put_cell(assembly, JS_CHECK_SHAPE, method.shape)
    put_cell(assembly, JS_CHECK_GUARD, method.guard)
    put(assembly, JS_LEFT_OVERFLOW)
    put_with(assembly, JS_RIGHT_FIELD, JS_HOLE_X, item_offset(prototype.offset))
    put_load_left(assembly, assembly.ip.InstanceOf.value)
    put(assembly, JS_INHERITS)
    return put_copy(assembly, ACC_BOOLEAN)
