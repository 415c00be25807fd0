"""https://webassembly.github.io/spec/core/binary/types.html#recursive-types"""

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from jsengine.base.arena cimport arena_allocate
from jsengine.base.buffer cimport buffer_extend
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.wasm_cells_gen cimport WasmModule, WasmStruct
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.isolate cimport store
from jsengine.wasm.aggregates cimport place_field
from jsengine.wasm.module cimport DecodedModule, code_matches, decoded_module
from jsengine.wasm.reader cimport (
    WasmReader, reject_module, take_byte, take_count, take_index, take_mutability, take_value_type,
)
from jsengine.wasm.types cimport (
    WASM_ARRAY_FORM, WASM_FUNCTION_FORM, WASM_I16, WASM_I8, WASM_MUTABLE, WasmCodes, WasmDefinition, share_types,
)

cdef enum:
    RECURSIVE_GROUP = 0x4E
    FINAL_SUBTYPE = 0x4F
    OPEN_SUBTYPE = 0x50
    MAX_TYPES = 1000000
    MAX_ARITY = 1000
    MAX_FIELDS = 10000
    MAX_SUBTYPING_DEPTH = 63


cdef int take_field(WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef int type = take_byte(reader)
    if type != WASM_I8 and type != WASM_I16:
        reader.at -= 1
        type = take_value_type(reader, module)
    return type | WASM_MUTABLE if take_mutability(reader) else type


cdef int take_members(WasmReader* reader, DecodedModule* module, int form, WasmCodes* members) except -1 nogil:
    cdef bint are_values = form == WASM_FUNCTION_FORM
    cdef uint32_t index
    cdef uint32_t count = 1 if form == WASM_ARRAY_FORM else take_count(reader, MAX_ARITY if are_values else MAX_FIELDS)
    cdef uint32_t* codes = <uint32_t*>arena_allocate(&module.arena, count * sizeof(uint32_t) + 1)
    for index in range(count):
        codes[index] = take_value_type(reader, module) if are_values else take_field(reader, module)
    members[0] = WasmCodes(codes, count, 0)
    return 0


cdef int depth_of(DecodedModule* module, int32_t index) noexcept nogil:
    return 0 if index < 0 else 1 + depth_of(module, module.types[index].supertype)


cdef int read_definition(WasmReader* reader, DecodedModule* module, uint32_t index) except -1 nogil:
    cdef WasmDefinition* type = &module.types[index]
    cdef int form = take_byte(reader)
    cdef uint32_t field, end = sizeof(WasmStruct)
    type.is_final, type.supertype = form != OPEN_SUBTYPE, -1
    if form in (OPEN_SUBTYPE, FINAL_SUBTYPE):
        if take_index(reader, 2, "a type has at most one supertype"):
            type.supertype = take_index(reader, index, "unknown type, or a supertype that does not come first")
        if depth_of(module, type.supertype) > MAX_SUBTYPING_DEPTH:
            reject_module(reader, "the depth of subtyping exceeds the engine's limit")
        form = take_byte(reader)
    if not WASM_ARRAY_FORM <= form <= WASM_FUNCTION_FORM:
        reject_module(reader, "malformed definition type")
    type.form = form
    take_members(reader, module, form, &type.parameters)
    if form == WASM_FUNCTION_FORM:
        take_members(reader, module, form, &type.results)
        module.most_parameters = max(module.most_parameters, type.parameters.size)
    type.offsets = <uint32_t*>arena_allocate(&module.arena, type.parameters.size * sizeof(uint32_t) + 1)
    for field in range(type.parameters.size):
        type.offsets[field] = place_field(type.parameters.data[field], &end)
    return 0


cdef bint field_matches(DecodedModule* module, uint32_t field, uint32_t wanted) noexcept nogil:
    if (field ^ wanted) & WASM_MUTABLE or not code_matches(module, field, wanted):
        return False
    return not field & WASM_MUTABLE or code_matches(module, wanted, field)


cdef bint extends(DecodedModule* module, WasmDefinition* type, WasmDefinition* parent) noexcept nogil:
    cdef uint32_t index
    cdef const uint32_t* own = type.parameters.data
    cdef const uint32_t* inherited = parent.parameters.data
    if parent.is_final or type.form != parent.form or type.parameters.size < parent.parameters.size:
        return False
    if type.form == WASM_FUNCTION_FORM:
        if type.parameters.size != parent.parameters.size or type.results.size != parent.results.size:
            return False
        own, inherited = inherited, own
    for index in range(parent.parameters.size):
        if not field_matches(module, own[index], inherited[index]):
            return False
    for index in range(parent.results.size):
        if not code_matches(module, type.results.data[index], parent.results.data[index]):
            return False
    return True


cdef int read_group(WasmReader* reader, WasmModule* owner) except -1 nogil:
    cdef DecodedModule* module = decoded_module(owner)
    cdef uint32_t index, first = module.type_count, count = 1
    cdef WasmDefinition* type
    if take_byte(reader) == RECURSIVE_GROUP:
        count = take_count(reader, MAX_TYPES)
    else:
        reader.at -= 1
    if first + count > MAX_TYPES:
        reject_module(reader, "count exceeds the engine's limit")
    if count == 0:
        return 0
    memset(buffer_extend(&module.definitions, count * sizeof(WasmDefinition)), 0, count * sizeof(WasmDefinition))
    module.types, module.type_count = <WasmDefinition*>module.definitions.data, first + count
    for index in range(first, first + count):
        read_definition(reader, module, index)
    array_push(reader.vm, owner.types, <Value>share_types(reader.vm, module.types, first, first + count))
    for index in range(first, first + count):
        type = &module.types[index]
        if type.supertype >= 0 and not extends(module, type, &module.types[type.supertype]):
            reject_module(reader, "sub type does not match its supertype")
    return 0


cdef int read_types(WasmReader* reader, WasmModule* owner) except -1 nogil:
    store(reader.vm, owner, &owner.types, new_array(reader.vm))
    for _ in range(take_count(reader, MAX_TYPES)):
        read_group(reader, owner)
    return 0
