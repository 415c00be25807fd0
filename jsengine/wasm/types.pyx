"""Two recursive groups are the same if they are spelled the same, with each type from outside named by its serial
number. The isolate finds a group by that spelling, which is interned, in a weak table. A group is a vector of its
spelling and its types, and each type holds its group.
"""

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t

from jsengine.base.buffer cimport Buffer, buffer_append, buffer_free, buffer_init
from jsengine.base.limits cimport EXCESS_MEMORY, poll
from jsengine.base.text cimport Text
from jsengine.heap.collections_cells_gen cimport KIND_WEAK_MAP, WeakCollection
from jsengine.heap.core_cells_gen cimport String, Value, Vector
from jsengine.heap.heap cimport allocate_old, ensure_cell_room
from jsengine.heap.value cimport HOLE, as_double, from_int, from_int64
from jsengine.heap.wasm_cells_gen cimport KIND_WASM_TYPE, WasmType
from jsengine.heap.weak_cells_gen cimport EphemeronTable
from jsengine.objects.atoms cimport intern_text
from jsengine.objects.intrinsics_gen cimport ROOT_WASM_TYPES, ROOT_WASM_TYPE_COUNT
from jsengine.objects.isolate cimport Isolate, get_root, poll_isolate, set_root, store
from jsengine.objects.object cimport new_object
from jsengine.objects.vector cimport copy_values, new_checked_vector
from jsengine.runtime.data.weak_table cimport weak_table_get, weak_table_put
from jsengine.wasm.aggregates cimport lay_out_objects
from jsengine.wasm.numbers_gen cimport WASM_REGISTER_ARGUMENTS, WASM_WIDE, WASM_WIDE_RESULTS

cdef enum:
    MAX_SPELLING_BYTES = 1 << 28


cdef int abstract_type(ValueType reference) noexcept nogil:
    if reference.defined == NULL:
        return heap_type(reference.code)
    if reference.defined.form == WASM_FUNCTION_FORM:
        return WASM_FUNCREF
    return WASM_STRUCTREF if reference.defined.form == WASM_STRUCT_FORM else WASM_ARRAYREF


cdef int top_type(ValueType reference) noexcept nogil:
    cdef int heap = abstract_type(reference)
    if heap in (WASM_FUNCREF, WASM_NULLFUNCREF):
        return WASM_FUNCREF
    if heap in (WASM_EXTERNREF, WASM_NULLEXTERNREF):
        return WASM_EXTERNREF
    return WASM_EXNREF if heap in (WASM_EXNREF, WASM_NULLEXNREF) else WASM_ANYREF


cdef bint is_subtype(ValueType type, ValueType wanted) noexcept nogil:
    if not (is_reference_type(type.code) and is_reference_type(wanted.code)):
        return type.code == WASM_UNKNOWN or type.code == wanted.code
    if wanted.code & ~type.code & WASM_NON_NULL:
        return False
    if type.defined != NULL and wanted.defined != NULL:
        return descends_from(type.defined, wanted.defined)
    cdef int heap = abstract_type(type), above = heap_type(wanted.code), top = top_type(wanted)
    if heap == above or heap == WASM_UNKNOWN_REFERENCE:
        return True
    if top_type(type) != top:
        return False
    return above == top or heap >= WASM_NULLREF or (above == WASM_EQREF and heap != WASM_ANYREF)


# Spelling

cdef inline uint32_t member_code(WasmDefinition* definition, uint32_t index) noexcept nogil:
    if index < definition.parameters.size:
        return code_at(definition.parameters, index)
    return code_at(definition.results, index - definition.parameters.size)


cdef int spell_index(Buffer* spelling, WasmDefinition* definitions, uint32_t first, uint32_t index) except -1 nogil:
    cdef int64_t name = <int64_t>definitions[index].shared.serial if index < first else <int64_t>first - index - 1
    return buffer_append(spelling, &name, sizeof(name))


cdef int spell(Buffer* spelling, WasmDefinition* definitions, uint32_t first, WasmDefinition* type) except -1 nogil:
    cdef uint16_t[3] head = [
        type.form << 2 | type.is_final << 1 | (type.supertype >= 0), type.parameters.size, type.results.size
    ]
    cdef uint32_t index, code
    cdef uint16_t flagged
    buffer_append(spelling, head, sizeof(head))
    if type.supertype >= 0:
        spell_index(spelling, definitions, first, type.supertype)
    for index in range(type.parameters.size + type.results.size):
        code = member_code(type, index)
        flagged = code & (1 << WASM_INDEX_SHIFT) - 1
        buffer_append(spelling, &flagged, sizeof(flagged))
        if heap_type(code) == WASM_DEFINED:
            spell_index(spelling, definitions, first, code >> WASM_INDEX_SHIFT)
    if spelling.size > MAX_SPELLING_BYTES:
        spelling.limits.exceed(spelling.limits, EXCESS_MEMORY)
    return poll(spelling.limits, 1 + (type.parameters.size + type.results.size) // 4)


cdef String* spelling_of(Isolate* vm, WasmDefinition* definitions, uint32_t first, uint32_t end) except NULL nogil:
    cdef Buffer spelling
    cdef uint32_t index
    buffer_init(&spelling, &vm.heap.limits)
    try:
        for index in range(first, end):
            spell(&spelling, definitions, first, &definitions[index])
        ensure_cell_room(&vm.heap, spelling.size)
        return intern_text(vm, Text(spelling.data, spelling.size, False))
    finally:
        buffer_free(&spelling)


# Making

cdef WasmType* new_type(Isolate* vm, WasmType* supertype) noexcept nogil:
    cdef uint32_t depth = supertype.count if supertype != NULL else 0
    cdef Value made = get_root(vm, ROOT_WASM_TYPE_COUNT)
    cdef WasmType* type = <WasmType*>allocate_old(
        &vm.heap, KIND_WASM_TYPE, sizeof(WasmType) + (depth + 1) * sizeof(Value)
    )
    type.count, type.serial = depth + 1, <uint64_t>as_double(made) if made != NULL else 0
    set_root(vm, ROOT_WASM_TYPE_COUNT, from_int64(type.serial + 1))
    if depth:
        copy_values(vm, type, type.ancestors, supertype.ancestors, depth)
    store(vm, type, &type.ancestors[depth], type)
    return type


cdef void choose_passing(WasmType* type) noexcept nogil:
    cdef uint32_t index
    cdef ValueType member
    type.is_crossable = True
    type.passing = WASM_WIDE | WASM_WIDE_RESULTS if type.result_count > 1 else 0
    if type.parameter_count > WASM_REGISTER_ARGUMENTS:
        type.passing |= WASM_WIDE
    for index in range(type.parameter_count + type.result_count):
        member = member_type(type, index)
        if member.code == WASM_V128:
            type.passing |= WASM_WIDE if index < type.parameter_count else WASM_WIDE | WASM_WIDE_RESULTS
        if heap_type(member.code) in (WASM_V128, WASM_EXNREF, WASM_NULLEXNREF):
            type.is_crossable = False


cdef int fill_type(Isolate* vm, WasmDefinition* definitions, WasmDefinition* definition) except -1 nogil:
    cdef WasmType* type = definition.shared
    cdef uint32_t index, count = definition.parameters.size + definition.results.size
    cdef ValueType member
    cdef Vector* members = new_checked_vector(vm, 2 * count, NULL)
    for index in range(count):
        member = resolve_code(definitions, member_code(definition, index))
        members.items[2 * index] = from_int(member.code)
        store(vm, members, &members.items[2 * index + 1], member.defined)
    store(vm, type, &type.members, members)
    type.form = definition.form
    type.parameter_count, type.result_count = definition.parameters.size, definition.results.size
    choose_passing(type)
    lay_out_objects(vm, type)
    return poll_isolate(vm, 1 + count // 4)


cdef Vector* new_group(
    Isolate* vm, String* spelling, WasmDefinition* definitions, uint32_t first, uint32_t end
) except NULL nogil:
    cdef Vector* group = new_checked_vector(vm, 1 + end - first, NULL)
    cdef uint32_t index
    cdef int32_t supertype
    cdef WasmType* type
    store(vm, group, group.items, spelling)
    for index in range(first, end):
        supertype = definitions[index].supertype
        type = definitions[index].shared = new_type(vm, definitions[supertype].shared if supertype >= 0 else NULL)
        store(vm, group, &group.items[1 + index - first], type)
        store(vm, type, &type.group, group)
        poll_isolate(vm, 4)
    for index in range(first, end):
        fill_type(vm, definitions, &definitions[index])
    return group


cdef Vector* share_types(Isolate* vm, WasmDefinition* definitions, uint32_t first, uint32_t end) except NULL nogil:
    cdef String* spelling = spelling_of(vm, definitions, first, end)
    cdef uint32_t index
    if get_root(vm, ROOT_WASM_TYPES) == NULL:
        set_root(vm, ROOT_WASM_TYPES, new_object(vm, KIND_WEAK_MAP, NULL))
    cdef WeakCollection* groups = <WeakCollection*>get_root(vm, ROOT_WASM_TYPES)
    cdef Vector* group = <Vector*>weak_table_get(vm, groups, <Value>spelling)
    if <Value>group == HOLE:
        group = new_group(vm, spelling, definitions, first, end)
        weak_table_put(vm, groups, <Value>spelling, <Value>group)
    for index in range(first, end):
        definitions[index].shared = <WasmType*>group.items[1 + index - first]
    return group


cdef int rehash_types(Isolate* vm) except -1 nogil:
    cdef WeakCollection* groups = <WeakCollection*>get_root(vm, ROOT_WASM_TYPES)
    cdef EphemeronTable* old = groups.table if groups != NULL else NULL
    cdef size_t index
    if old == NULL:
        return 0
    groups.table = NULL
    for index in range(0, old.capacity, 2):
        if old.items[index] != HOLE:
            weak_table_put(vm, groups, old.items[index], old.items[index + 1])
    return 0


cdef WasmType* lone_type(
    Isolate* vm, int form, WasmCodes parameters, WasmCodes results, WasmType* defined
) except NULL nogil:
    cdef WasmDefinition[2] definitions
    definitions[0].shared = defined
    definitions[1] = WasmDefinition(parameters, results, NULL, NULL, -1, form, True)
    share_types(vm, definitions, 1, 2)
    return definitions[1].shared
