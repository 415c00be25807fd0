"""Sections: https://webassembly.github.io/spec/core/binary/modules.html

Each is validated as it is read, which their order allows. The limits are those of
https://webassembly.github.io/spec/js-api/#limits
"""

from libc.stdint cimport int64_t, uint32_t, uint8_t
from libc.stdlib cimport free, malloc, qsort
from libc.string cimport memcmp, memcpy, memset

from jsengine.backend.code_space cimport free_code_space
from jsengine.base.arena cimport ArenaChunk, arena_allocate, arena_free, arena_init
from jsengine.base.buffer cimport buffer_free, buffer_init
from jsengine.base.limits cimport EXCESS_MEMORY
from jsengine.heap.core_cells_gen cimport External
from jsengine.heap.heap cimport ensure_room, new_external, resize_external
from jsengine.heap.wasm_cells_gen cimport KIND_WASM_MODULE, WasmModule
from jsengine.objects.intrinsics_gen cimport WASM_MODULE_PROTOTYPE
from jsengine.objects.isolate cimport Isolate, intrinsic
from jsengine.objects.object cimport new_object
from jsengine.wasm.module cimport (
    DecodedModule, WASM_ACTIVE, WASM_DECLARATIVE, WASM_FUNCREF, WASM_FUNCTION, WASM_FUNCTION_REFERENCE, WASM_GLOBAL,
    WASM_GLOBAL_VALUE, WASM_I32, WASM_MAX_PAGES, WASM_MAX_TABLE_SIZE, WASM_MEMORY, WASM_PASSIVE, WASM_TABLE,
    WASM_UNBOUNDED, WASM_V128, WasmBounds, WasmConstant, WasmCustomSection, WasmExternalKind, WasmFunction,
    WasmFunctionType, WasmGlobalType, WasmLink, WasmSegment, WasmSpan, decoded_module, has_vector, type_of_function,
)
from jsengine.wasm.numbers_gen cimport WASM_REGISTER_ARGUMENTS
from jsengine.wasm.proposals cimport (
    PROPOSAL_EXCEPTIONS, PROPOSAL_MEMORY64, PROPOSAL_MULTIPLE_MEMORIES, PROPOSAL_NONE, proposal_of_constant,
    proposal_of_instruction, proposal_of_type, reject_proposal,
)
from jsengine.wasm.reader cimport (
    WasmReader, reject_module, take_byte, take_bytes, take_count, take_index, take_name, take_number,
    take_reference_type, take_u32, take_value_type,
)
from jsengine.wasm.stack_frames cimport delist_module
from jsengine.wasm.steps cimport (
    CODE_END, CODE_F64_CONST, CODE_GLOBAL_GET, CODE_I32_CONST, CODE_REF_FUNC, CODE_REF_NULL, CODE_V128_CONST,
    CODE_VECTOR,
)
from jsengine.wasm.tiers cimport release_optimized_code
from jsengine.wasm.validator cimport validate_functions

cdef enum Section:
    CUSTOM_SECTION
    TYPE_SECTION
    IMPORT_SECTION
    FUNCTION_SECTION
    TABLE_SECTION
    MEMORY_SECTION
    GLOBAL_SECTION
    EXPORT_SECTION
    START_SECTION
    ELEMENT_SECTION
    CODE_SECTION
    DATA_SECTION
    DATA_COUNT_SECTION
    TAG_SECTION

cdef enum BoundsFlag:
    HAS_MAXIMUM = 1
    IS_SHARED = 2
    IS_64_BIT = 4

cdef enum SegmentFlag:
    NOT_ACTIVE = 1
    HAS_TARGET = 2  # or, if it is not active, is declarative
    HAS_EXPRESSIONS = 4

cdef enum:
    MAX_MODULE_BYTES = 1 << 30
    MAX_DEFINITIONS = 1000000
    MAX_LINKS = 100000
    MAX_TABLES = 100000
    MAX_DATA_SEGMENTS = 100000
    MAX_ELEMENT_SEGMENTS = 10000000
    MAX_ARITY = 1000
    MAX_BODY_BYTES = 7654321
    FUNCTION_TYPE_TAG = 0x60
    TAG_KIND = 4

cdef struct Decoder:
    WasmReader reader
    DecodedModule* module
    uint32_t bodies
    uint32_t data_segments


cdef void* extended(Decoder* decoder, void* items, size_t count, size_t extra, size_t size) except NULL nogil:
    cdef void* room = arena_allocate(&decoder.module.arena, (count + extra) * size + 1)
    return memcpy(room, items, count * size) if count else room


cdef int take_value_types(WasmReader* reader, WasmSpan* types) except -1 nogil:
    types.size = take_count(reader, MAX_ARITY)
    types.data = reader.at
    while reader.at < types.data + types.size:
        take_value_type(reader)
    return 0


cdef int read_types(Decoder* decoder, WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef uint32_t index
    cdef WasmFunctionType* type
    module.type_count = take_count(reader, MAX_DEFINITIONS)
    module.types = <WasmFunctionType*>extended(decoder, NULL, 0, module.type_count, sizeof(WasmFunctionType))
    for index in range(module.type_count):
        type = &module.types[index]
        if take_byte(reader) != FUNCTION_TYPE_TAG:
            reject_proposal(reader, proposal_of_type(reader.at[-1]), "malformed function type")
        take_value_types(reader, &type.parameters)
        take_value_types(reader, &type.results)
        type.is_wide = (
            type.parameters.size > WASM_REGISTER_ARGUMENTS
            or type.results.size > 1
            or has_vector(type.parameters)
            or has_vector(type.results)
        )
    return 0


cdef int take_mutability(WasmReader* reader) except -1 nogil:
    cdef int flag = take_byte(reader)
    return flag if flag <= 1 else reject_module(reader, "malformed mutability")


cdef int take_bounds(WasmReader* reader, WasmBounds* bounds, int allowed) except -1 nogil:
    cdef int flags = take_byte(reader)
    cdef bint has_maximum = flags & HAS_MAXIMUM
    if flags & ~allowed:
        reject_proposal(
            reader, PROPOSAL_MEMORY64 if flags & ~allowed == IS_64_BIT else PROPOSAL_NONE, "malformed limits flags"
        )
    if flags == IS_SHARED:
        reject_module(reader, "shared memory must have a maximum")
    bounds.is_shared = flags & IS_SHARED != 0
    bounds.minimum = take_u32(reader)
    bounds.maximum = take_u32(reader) if has_maximum else <int64_t>WASM_UNBOUNDED
    if has_maximum and bounds.maximum < bounds.minimum:
        reject_module(reader, "size minimum must not be greater than maximum")
    return 0


cdef int make_room_for(Decoder* decoder, int kind, uint32_t extra) except -1 nogil:
    cdef DecodedModule* module = decoder.module
    if kind == WASM_FUNCTION:
        module.functions = <WasmFunction*>extended(
            decoder, module.functions, module.function_count, extra, sizeof(WasmFunction)
        )
    elif kind == WASM_TABLE:
        module.tables = <WasmBounds*>extended(decoder, module.tables, module.table_count, extra, sizeof(WasmBounds))
    elif kind == WASM_GLOBAL:
        module.globals = <WasmGlobalType*>extended(
            decoder, module.globals, module.global_count, extra, sizeof(WasmGlobalType)
        )
    return 0


cdef int declare(WasmReader* reader, DecodedModule* module, int kind) except -1 nogil:
    """Reads the type of one more thing of that kind."""
    if kind == WASM_FUNCTION:
        module.functions[module.function_count].type = take_index(reader, module.type_count, "unknown type")
        module.function_count += 1
    elif kind == WASM_TABLE:
        module.tables[module.table_count].type = take_reference_type(reader)
        take_bounds(reader, &module.tables[module.table_count], HAS_MAXIMUM)
        module.table_count += 1
    elif kind == WASM_MEMORY:
        if module.memory_count:
            reject_proposal(reader, PROPOSAL_MULTIPLE_MEMORIES, NULL)
        take_bounds(reader, &module.memory, HAS_MAXIMUM | IS_SHARED)
        if module.memory.minimum > WASM_MAX_PAGES or module.memory.maximum > WASM_MAX_PAGES:
            reject_module(reader, "memory size must be at most 65536 pages (4GiB)")
        module.memory_count = 1
    else:
        module.globals[module.global_count].type = take_value_type(reader)
        module.globals[module.global_count].is_mutable = take_mutability(reader)
        module.global_count += 1
    return 0


cdef int take_kind(WasmReader* reader) except -1 nogil:
    cdef int kind = take_byte(reader)
    if kind > WASM_GLOBAL:
        reject_proposal(
            reader, PROPOSAL_EXCEPTIONS if kind == TAG_KIND else PROPOSAL_NONE, "malformed import or export kind"
        )
    return kind


cdef int read_imports(Decoder* decoder, WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef uint32_t index
    cdef WasmLink* link
    module.import_count = take_count(reader, MAX_LINKS)
    module.imports = <WasmLink*>extended(decoder, NULL, 0, module.import_count, sizeof(WasmLink))
    for index in range(WASM_GLOBAL + 1):
        make_room_for(decoder, index, module.import_count)
    for index in range(module.import_count):
        link = &module.imports[index]
        take_name(reader, &link.module)
        take_name(reader, &link.name)
        link.kind = <WasmExternalKind>take_kind(reader)
        link.index = module.imported[<int>link.kind]
        module.imported[<int>link.kind] += 1
        declare(reader, module, link.kind)
    return 0


cdef int take_function_reference(WasmReader* reader, DecodedModule* module, WasmConstant* constant) except -1 nogil:
    constant.kind = WASM_FUNCTION_REFERENCE
    constant.low = take_index(reader, module.function_count, "unknown function")
    module.functions[constant.low].is_declared = True
    return 0


cdef int take_constant(WasmReader* reader, DecodedModule* module, int expected, WasmConstant* constant) except -1 nogil:
    cdef int code = take_byte(reader), type = WASM_FUNCREF
    if CODE_I32_CONST <= code <= CODE_F64_CONST:
        type = WASM_I32 - (code - CODE_I32_CONST)
        take_number(reader, type, constant)
    elif code == CODE_VECTOR and take_u32(reader) == CODE_V128_CONST:
        type = WASM_V128
        take_number(reader, type, constant)
    elif code == CODE_REF_NULL:
        type = take_reference_type(reader)
    elif code == CODE_REF_FUNC:
        take_function_reference(reader, module, constant)
    elif code == CODE_GLOBAL_GET:
        constant.kind = WASM_GLOBAL_VALUE
        constant.low = take_index(reader, module.imported[<int>WASM_GLOBAL], "unknown global")
        type = module.globals[constant.low].type
        if module.globals[constant.low].is_mutable:
            reject_module(reader, "constant expression required")
    else:
        reject_proposal(reader, proposal_of_instruction(0, code), "constant expression required")
    code = take_byte(reader)
    if type != expected or code != CODE_END:
        reject_proposal(reader, proposal_of_constant(code), "type mismatch in constant expression")
    return 0


cdef int read_definitions(Decoder* decoder, WasmReader* reader, DecodedModule* module, int kind) except -1 nogil:
    cdef uint32_t remaining = take_count(reader, MAX_TABLES if kind == WASM_TABLE else MAX_DEFINITIONS)
    cdef WasmGlobalType* variable
    make_room_for(decoder, kind, remaining)
    while remaining:
        declare(reader, module, kind)
        if kind == WASM_GLOBAL:
            variable = &module.globals[module.global_count - 1]
            take_constant(reader, module, variable.type, &variable.initial)
        remaining -= 1
    return 0


cdef int compare_names(const void* a, const void* b) noexcept nogil:
    cdef WasmSpan left = (<WasmSpan*>a)[0], right = (<WasmSpan*>b)[0]
    if left.size != right.size:
        return -1 if left.size < right.size else 1
    return memcmp(left.data, right.data, left.size)


cdef int read_exports(Decoder* decoder, WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef uint32_t[4] counts = [module.function_count, module.table_count, module.memory_count, module.global_count]
    cdef uint32_t index
    cdef WasmLink* link
    module.export_count = take_count(reader, MAX_LINKS)
    module.exports = <WasmLink*>extended(decoder, NULL, 0, module.export_count, sizeof(WasmLink))
    cdef WasmSpan* names = <WasmSpan*>extended(decoder, NULL, 0, module.export_count, sizeof(WasmSpan))
    for index in range(module.export_count):
        link = &module.exports[index]
        take_name(reader, &link.name)
        names[index] = link.name
        link.kind = <WasmExternalKind>take_kind(reader)
        link.index = take_index(reader, counts[<int>link.kind], "export of something unknown")
        if link.kind == WASM_FUNCTION:
            module.functions[link.index].is_declared = True
    qsort(names, module.export_count, sizeof(WasmSpan), compare_names)
    for index in range(1, module.export_count):
        if compare_names(&names[index - 1], &names[index]) == 0:
            reject_module(reader, "duplicate export name")
    return 0


cdef int read_start(WasmReader* reader, DecodedModule* module) except -1 nogil:
    module.start = take_index(reader, module.function_count, "unknown function")
    cdef WasmFunctionType* type = type_of_function(module, module.start)
    if type.parameters.size or type.results.size:
        reject_module(reader, "the start function must take and give nothing")
    return 0


cdef int take_placement(
    WasmReader* reader, DecodedModule* module, WasmSegment* segment, int flags, uint32_t targets
) except -1 nogil:
    if flags & NOT_ACTIVE:
        segment.mode = WASM_DECLARATIVE if flags & HAS_TARGET else WASM_PASSIVE
        return 0
    if flags & HAS_TARGET:
        segment.target = take_u32(reader)
    if segment.target >= targets:
        reject_module(reader, "unknown table or memory")
    return take_constant(reader, module, WASM_I32, &segment.offset)


cdef int read_element_segment(Decoder* decoder, WasmReader* reader, WasmSegment* segment) except -1 nogil:
    cdef DecodedModule* module = decoder.module
    cdef uint32_t index, flags = take_index(reader, 2 * HAS_EXPRESSIONS, "malformed element segment kind")
    take_placement(reader, module, segment, flags, module.table_count)
    segment.type = WASM_FUNCREF
    if flags & (NOT_ACTIVE | HAS_TARGET):
        if flags & HAS_EXPRESSIONS:
            segment.type = take_reference_type(reader)
        elif take_byte(reader) != 0:
            reject_module(reader, "malformed element kind")
    if segment.mode == WASM_ACTIVE and module.tables[segment.target].type != segment.type:
        reject_module(reader, "type mismatch between an element segment and its table")
    segment.size = take_count(reader, WASM_MAX_TABLE_SIZE)
    segment.items = <WasmConstant*>extended(decoder, NULL, 0, segment.size, sizeof(WasmConstant))
    for index in range(segment.size):
        if flags & HAS_EXPRESSIONS:
            take_constant(reader, module, segment.type, &segment.items[index])
        else:
            take_function_reference(reader, module, &segment.items[index])
    return 0


cdef int read_elements(Decoder* decoder, WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef uint32_t index
    module.element_count = take_count(reader, MAX_ELEMENT_SEGMENTS)
    module.elements = <WasmSegment*>extended(decoder, NULL, 0, module.element_count, sizeof(WasmSegment))
    for index in range(module.element_count):
        read_element_segment(decoder, reader, &module.elements[index])
    return 0


cdef int read_code(Decoder* decoder, WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef uint32_t index, first = module.imported[<int>WASM_FUNCTION]
    decoder.bodies = take_count(reader, MAX_DEFINITIONS)
    if first + decoder.bodies != module.function_count:
        reject_module(reader, "function and code section have inconsistent lengths")
    for index in range(first, module.function_count):
        take_bytes(reader, take_count(reader, MAX_BODY_BYTES), &module.functions[index].body)
    return validate_functions(reader.vm, module, first, module.function_count, NULL)


cdef int read_data(Decoder* decoder, WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef uint32_t index, flags
    cdef WasmSpan contents
    decoder.data_segments = take_count(reader, MAX_DATA_SEGMENTS)
    module.data = <WasmSegment*>extended(decoder, NULL, 0, decoder.data_segments, sizeof(WasmSegment))
    for index in range(decoder.data_segments):
        flags = take_index(reader, HAS_TARGET + 1, "malformed data segment kind")
        take_placement(reader, module, &module.data[index], flags, module.memory_count)
        take_bytes(reader, take_u32(reader), &contents)
        module.data[index].data, module.data[index].size = contents.data, contents.size
    return 0


cdef int read_section(Decoder* decoder, WasmReader* reader, DecodedModule* module, int section) except -1 nogil:
    if section == TYPE_SECTION:
        return read_types(decoder, reader, module)
    elif section == IMPORT_SECTION:
        return read_imports(decoder, reader, module)
    elif section in (FUNCTION_SECTION, TABLE_SECTION, MEMORY_SECTION, GLOBAL_SECTION):
        return read_definitions(decoder, reader, module, WASM_FUNCTION + section - FUNCTION_SECTION)
    elif section == EXPORT_SECTION:
        return read_exports(decoder, reader, module)
    elif section == START_SECTION:
        return read_start(reader, module)
    elif section == ELEMENT_SECTION:
        return read_elements(decoder, reader, module)
    elif section == CODE_SECTION:
        return read_code(decoder, reader, module)
    elif section == DATA_SECTION:
        return read_data(decoder, reader, module)
    elif section == DATA_COUNT_SECTION:
        module.has_data_count = True
        module.data_count = take_index(reader, MAX_DATA_SEGMENTS + 1, "count exceeds the engine's limit")
        return 0
    return reject_proposal(
        reader, PROPOSAL_EXCEPTIONS if section == TAG_SECTION else PROPOSAL_NONE, "malformed section id"
    )


cdef int read_sections(Decoder* decoder, WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef const uint8_t* end = reader.end
    cdef WasmCustomSection** last_custom = &module.custom_sections
    cdef WasmSpan contents
    cdef int section, rank, last_rank = 0
    while reader.at < end:
        section = take_byte(reader)
        take_bytes(reader, take_u32(reader), &contents)
        reader.at, reader.end = contents.data, reader.at
        if section == CUSTOM_SECTION:
            last_custom[0] = <WasmCustomSection*>arena_allocate(&module.arena, sizeof(WasmCustomSection))
            take_name(reader, &last_custom[0].name)
            take_bytes(reader, reader.end - reader.at, &last_custom[0].contents)
            last_custom = &last_custom[0].next
        else:
            rank = 2 * CODE_SECTION - 1 if section == DATA_COUNT_SECTION else 2 * section
            if rank <= last_rank:
                reject_module(reader, "section out of order")
            last_rank = rank
            read_section(decoder, reader, module, section)
        if reader.at != reader.end:
            reject_module(reader, "section size mismatch")
        reader.end = end
    return 0


cdef int read_module(Isolate* vm, DecodedModule* module) except -1 nogil:
    cdef const uint8_t* start = module.binary.data
    cdef Decoder decoder = Decoder(WasmReader(vm, start, start, start + module.binary.size), module, 0, 0)
    cdef WasmReader* reader = &decoder.reader
    if module.binary.size < 4 or memcmp(start, <const char*>b"\0asm", 4) != 0:
        reject_module(reader, "magic header not detected")
    reader.at += 4
    if module.binary.size < 8 or memcmp(reader.at, <const char*>b"\1\0\0\0", 4) != 0:
        reject_module(reader, "unknown binary version")
    reader.at += 4
    read_sections(&decoder, reader, module)
    if module.imported[<int>WASM_FUNCTION] + decoder.bodies != module.function_count:
        reject_module(reader, "function and code section have inconsistent lengths")
    if module.has_data_count and module.data_count != decoder.data_segments:
        reject_module(reader, "data count and data section have inconsistent lengths")
    module.data_count = decoder.data_segments
    return 0


cdef void release_module(void* data) noexcept nogil:
    cdef DecodedModule* module = <DecodedModule*>data
    delist_module(module)
    buffer_free(&module.pieces)
    release_optimized_code(module)
    free_code_space(&module.code)
    arena_free(&module.arena)
    free(module)


cdef void meter_module(Isolate* vm, WasmModule* module) noexcept nogil:
    cdef DecodedModule* decoded = decoded_module(module)
    cdef size_t code_bytes = decoded.code.used + decoded.optimized_bytes
    resize_external(&vm.heap, module.storage, sizeof(DecodedModule) + decoded.binary.size + code_bytes)


cdef size_t module_table_bytes(const External* storage) noexcept nogil:
    if storage.release != <void*>release_module:
        return 0
    cdef DecodedModule* module = <DecodedModule*>storage.data
    cdef size_t total = module.pieces.capacity
    cdef ArenaChunk* chunk = module.arena.chunk
    while chunk != NULL:
        total += chunk.size
        chunk = chunk.previous
    return total


cdef WasmModule* decode_module(Isolate* vm, const uint8_t* data, size_t size) except NULL nogil:
    cdef WasmReader nowhere = WasmReader(vm, data, data, data)
    if size > MAX_MODULE_BYTES:
        reject_module(&nowhere, "the module exceeds the engine's limit")
    ensure_room(&vm.heap, size)
    cdef DecodedModule* decoded = <DecodedModule*>malloc(sizeof(DecodedModule) + size)
    if decoded == NULL:
        vm.heap.limits.exceed(&vm.heap.limits, EXCESS_MEMORY)
    memset(decoded, 0, sizeof(DecodedModule))
    decoded.binary = WasmSpan(<const uint8_t*>memcpy(decoded + 1, data, size), size)
    decoded.start = -1
    arena_init(&decoded.arena, &vm.heap.limits)
    buffer_init(&decoded.pieces, &vm.heap.limits)
    cdef WasmModule* module = <WasmModule*>new_object(vm, KIND_WASM_MODULE, intrinsic(vm, WASM_MODULE_PROTOTYPE))
    module.storage = new_external(&vm.heap, decoded, release_module, sizeof(DecodedModule) + size)
    read_module(vm, decoded)
    return module
