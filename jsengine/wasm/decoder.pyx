"""Sections: https://webassembly.github.io/spec/core/binary/modules.html

Each is validated as it is read, which their order allows. The limits are those of
https://webassembly.github.io/spec/js-api/#limits
"""

from libc.stdint cimport UINT32_MAX, int32_t, uint32_t, uint8_t
from libc.stdlib cimport free, malloc, qsort
from libc.string cimport memcmp, memcpy, memset

from jsengine.backend.code_space cimport free_code_space
from jsengine.base.arena cimport ArenaChunk, arena_allocate, arena_free, arena_init
from jsengine.base.buffer cimport buffer_append, buffer_free
from jsengine.base.limits cimport EXCESS_MEMORY
from jsengine.base.platform cimport keep_alive
from jsengine.heap.core_cells_gen cimport External
from jsengine.heap.heap cimport ensure_room, new_external, resize_external
from jsengine.heap.wasm_cells_gen cimport KIND_WASM_MODULE, WasmModule
from jsengine.objects.intrinsics_gen cimport WASM_MODULE_PROTOTYPE
from jsengine.objects.isolate cimport Isolate, intrinsic, store
from jsengine.objects.object cimport new_object
from jsengine.wasm.definitions cimport read_types
from jsengine.wasm.module cimport (
    DecodedModule, WASM_ACTIVE, WASM_COMPUTED, WASM_DECLARATIVE, WASM_FUNCTION, WASM_FUNCTION_REFERENCE, WASM_GLOBAL,
    WASM_GLOBAL_VALUE, WASM_MAX_TABLE_SIZE, WASM_MEMORY, WASM_PASSIVE, WASM_TABLE, WASM_TAG, WasmBounds,
    WasmComputation, WasmConstant, WasmCustomSection, WasmExternalKind, WasmFunction, WasmGlobalType, WasmLink,
    WasmSegment, WasmSpan, address_type, code_matches, computation_count, decoded_module, has_valid_pages,
    type_of_function,
)
from jsengine.wasm.reader cimport (
    WasmReader, reject_module, take_byte, take_bytes, take_count, take_definition, take_heap_type, take_index,
    take_mutability, take_name, take_number, take_reference_type, take_u32, take_u64, take_value_type,
)
from jsengine.wasm.revival cimport list_for_revival
from jsengine.wasm.stack_frames cimport delist_module
from jsengine.wasm.steps cimport (
    CODE_END, CODE_F64_CONST, CODE_GLOBAL_GET, CODE_I32_CONST, CODE_REF_FUNC, CODE_REF_NULL, CODE_V128_CONST,
    CODE_VECTOR,
)
from jsengine.wasm.strings cimport recognize_import
from jsengine.wasm.tiers cimport release_optimized_code
from jsengine.wasm.types cimport (
    WASM_FUNCREF, WASM_FUNCTION_FORM, WASM_I32, WASM_NON_NULL, WASM_UNKNOWN, WASM_V128, WasmDefinition, reference_to,
)
from jsengine.wasm.validator cimport validate_constant, validate_functions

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
    MAX_LINKS = 1000000
    MAX_MEMORIES = 100
    MAX_COMPUTATIONS = 1 << 24
    MAX_TABLES = 100000
    MAX_DATA_SEGMENTS = 100000
    MAX_ELEMENT_SEGMENTS = 10000000
    MAX_BODY_BYTES = 7654321
    TABLE_WITH_INITIAL = 0x40

# Where each section must come, by its id.
cdef const uint8_t* SECTION_RANKS = [0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 12, 13, 11, 6]

cdef struct Decoder:
    WasmReader reader
    WasmModule* owner
    DecodedModule* module
    bint is_known_valid
    uint32_t bodies
    uint32_t data_segments


cdef void* extended(Decoder* decoder, void* items, size_t count, size_t extra, size_t size) except NULL nogil:
    cdef void* room = arena_allocate(&decoder.module.arena, (count + extra) * size + 1)
    return memcpy(room, items, count * size) if count else room


cdef int take_bounds(WasmReader* reader, WasmBounds* bounds, int allowed) except -1 nogil:
    cdef int flags = take_byte(reader)
    if flags & ~allowed:
        reject_module(reader, "malformed limits flags")
    bounds.has_maximum, bounds.is_shared = flags & HAS_MAXIMUM != 0, flags & IS_SHARED != 0
    bounds.is_64_bit = flags & IS_64_BIT != 0
    if bounds.is_shared and not bounds.has_maximum:
        reject_module(reader, "shared memory must have a maximum")
    take_u64(reader, &bounds.minimum)
    if bounds.has_maximum:
        take_u64(reader, &bounds.maximum)
        if bounds.maximum < bounds.minimum:
            reject_module(reader, "size minimum must not be greater than maximum")
    return 0


cdef int make_room_for(Decoder* decoder, int kind, uint32_t extra) except -1 nogil:
    cdef DecodedModule* module = decoder.module
    if kind == WASM_FUNCTION:
        module.functions = <WasmFunction*>extended(
            decoder, module.functions, module.function_count, extra, sizeof(WasmFunction)
        )
    elif kind == WASM_TABLE:
        module.tables = <WasmBounds*>extended(
            decoder, module.tables, module.table_count, min(extra, <uint32_t>MAX_TABLES), sizeof(WasmBounds)
        )
    elif kind == WASM_MEMORY:
        module.memories = <WasmBounds*>extended(
            decoder, module.memories, module.memory_count, min(extra, <uint32_t>MAX_MEMORIES), sizeof(WasmBounds)
        )
    elif kind == WASM_GLOBAL:
        module.globals = <WasmGlobalType*>extended(
            decoder, module.globals, module.global_count, extra, sizeof(WasmGlobalType)
        )
    else:
        module.tags = <uint32_t*>extended(decoder, module.tags, module.tag_count, extra, sizeof(uint32_t))
    return 0


cdef int declare_table(WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef WasmBounds* table = &module.tables[module.table_count]
    if module.table_count == MAX_TABLES:
        reject_module(reader, "count exceeds the engine's limit")
    table.type = take_reference_type(reader, module)
    take_bounds(reader, table, HAS_MAXIMUM | IS_64_BIT)
    if max(table.minimum, table.maximum) > UINT32_MAX and not table.is_64_bit:
        reject_module(reader, "table size must be at most 2^32-1")
    module.table_count += 1
    return 0


cdef int declare_memory(WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef WasmBounds* memory = &module.memories[module.memory_count]
    if module.memory_count == MAX_MEMORIES:
        reject_module(reader, "count exceeds the engine's limit")
    take_bounds(reader, memory, HAS_MAXIMUM | IS_SHARED | IS_64_BIT)
    if not has_valid_pages(memory):
        reject_module(reader, "memory size exceeds what its addresses reach")
    module.memory_count += 1
    return 0


cdef int declare_tag(WasmReader* reader, DecodedModule* module) except -1 nogil:
    if take_byte(reader) != 0:
        reject_module(reader, "malformed tag attribute")
    module.tags[module.tag_count] = take_definition(reader, module, WASM_FUNCTION_FORM)
    if module.types[module.tags[module.tag_count]].results.size:
        reject_module(reader, "non-empty tag result type")
    module.tag_count += 1
    return 0


cdef int declare(WasmReader* reader, DecodedModule* module, int kind) except -1 nogil:
    """Reads the type of one more thing of that kind."""
    if kind == WASM_FUNCTION:
        module.functions[module.function_count].type = take_definition(reader, module, WASM_FUNCTION_FORM)
        module.function_count += 1
    elif kind == WASM_GLOBAL:
        module.globals[module.global_count].type = take_value_type(reader, module)
        module.globals[module.global_count].is_mutable = take_mutability(reader)
        module.global_count += 1
    elif kind == WASM_TABLE:
        declare_table(reader, module)
    elif kind == WASM_MEMORY:
        declare_memory(reader, module)
    else:
        declare_tag(reader, module)
    return 0


cdef int take_kind(WasmReader* reader) except -1 nogil:
    cdef int kind = take_byte(reader)
    return kind if kind <= WASM_TAG else reject_module(reader, "malformed import or export kind")


cdef int read_imports(Decoder* decoder, WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef uint32_t index
    cdef WasmLink* link
    module.import_count = take_count(reader, MAX_LINKS)
    module.imports = <WasmLink*>extended(decoder, NULL, 0, module.import_count, sizeof(WasmLink))
    for index in range(WASM_TAG + 1):
        make_room_for(decoder, index, module.import_count)
    for index in range(module.import_count):
        link = &module.imports[index]
        take_name(reader, &link.module)
        take_name(reader, &link.name)
        link.kind = <WasmExternalKind>take_kind(reader)
        link.index = module.imported[<int>link.kind]
        module.imported[<int>link.kind] += 1
        declare(reader, module, link.kind)
        recognize_import(reader, decoder.owner, link)
    return 0


cdef int take_function_reference(WasmReader* reader, DecodedModule* module, WasmConstant* constant) except -1 nogil:
    """Gives its type."""
    constant.kind = WASM_FUNCTION_REFERENCE
    constant.low = take_index(reader, module.function_count, "unknown function")
    module.functions[constant.low].is_declared = True
    return reference_to(module.functions[constant.low].type) | WASM_NON_NULL


cdef int take_plain_constant(WasmReader* reader, DecodedModule* module, WasmConstant* constant) except -1 nogil:
    """The type of an expression of one instruction that needs no code; for any other, WASM_UNKNOWN."""
    cdef int code = take_byte(reader), type = WASM_UNKNOWN
    if CODE_I32_CONST <= code <= CODE_F64_CONST or (code == CODE_VECTOR and take_u32(reader) == CODE_V128_CONST):
        type = WASM_V128 if code == CODE_VECTOR else WASM_I32 - (code - CODE_I32_CONST)
        take_number(reader, type, constant)
    elif code == CODE_REF_NULL:
        type = take_heap_type(reader, module)
    elif code == CODE_REF_FUNC:
        type = take_function_reference(reader, module, constant)
    elif code == CODE_GLOBAL_GET:
        constant.kind, constant.low = WASM_GLOBAL_VALUE, take_u32(reader)
        if constant.low < module.imported[<int>WASM_GLOBAL] and not module.globals[constant.low].is_mutable:
            type = module.globals[constant.low].type
    return type if type != WASM_UNKNOWN and take_byte(reader) == CODE_END else WASM_UNKNOWN


cdef int take_constant(
    WasmReader* reader, DecodedModule* module, uint32_t expected, WasmConstant* constant, int32_t target=-1
) except -1 nogil:
    cdef WasmComputation computation = WasmComputation(reader.at, expected, target)
    cdef int type = take_plain_constant(reader, module, constant)
    if type != WASM_UNKNOWN:
        return 0 if code_matches(module, type, expected) else reject_module(reader, "type mismatch in a constant")
    reader.at = computation.start
    validate_constant(reader, module, expected)
    constant[0] = WasmConstant(WASM_COMPUTED, computation_count(module), 0)
    if constant.low == MAX_COMPUTATIONS:
        reject_module(reader, "count exceeds the engine's limit")
    return buffer_append(&module.computations, &computation, sizeof(computation))


cdef int define_table(WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef WasmBounds* table = &module.tables[module.table_count]
    cdef bint has_initial = take_byte(reader) == TABLE_WITH_INITIAL
    if not has_initial:
        reader.at -= 1
    elif take_byte(reader) != 0:
        reject_module(reader, "zero byte expected")
    declare_table(reader, module)
    if has_initial:
        return take_constant(reader, module, table.type, &table.initial)
    return reject_module(reader, "type mismatch: a table needs an initial value") if table.type & WASM_NON_NULL else 0


cdef int define_global(WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef uint32_t index = module.global_count
    declare(reader, module, WASM_GLOBAL)
    # Its expression sees only those before it.
    module.global_count = index
    take_constant(reader, module, module.globals[index].type, &module.globals[index].initial, index)
    module.global_count = index + 1
    return 0


cdef int read_definitions(Decoder* decoder, WasmReader* reader, DecodedModule* module, int kind) except -1 nogil:
    cdef uint32_t count = take_count(reader, MAX_DEFINITIONS)
    make_room_for(decoder, kind, count)
    for _ in range(count):
        if kind == WASM_GLOBAL:
            define_global(reader, module)
        elif kind == WASM_TABLE:
            define_table(reader, module)
        else:
            declare(reader, module, kind)
    return 0


cdef int compare_names(const void* a, const void* b) noexcept nogil:
    cdef WasmSpan left = (<WasmSpan*>a)[0], right = (<WasmSpan*>b)[0]
    if left.size != right.size:
        return -1 if left.size < right.size else 1
    return memcmp(left.data, right.data, left.size)


cdef int read_exports(Decoder* decoder, WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef uint32_t[5] counts = [
        module.function_count, module.table_count, module.memory_count, module.global_count, module.tag_count
    ]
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
    cdef WasmDefinition* type = type_of_function(module, module.start)
    if type.parameters.size or type.results.size:
        reject_module(reader, "the start function must take and give nothing")
    return 0


cdef int take_placement(
    WasmReader* reader, DecodedModule* module, WasmSegment* segment, int flags, WasmBounds* targets, uint32_t count
) except -1 nogil:
    if flags & NOT_ACTIVE:
        segment.mode = WASM_DECLARATIVE if flags & HAS_TARGET else WASM_PASSIVE
        return 0
    if flags & HAS_TARGET:
        segment.target = take_u32(reader)
    if segment.target >= count:
        reject_module(reader, "unknown table or memory")
    return take_constant(reader, module, address_type(&targets[segment.target]), &segment.offset)


cdef int read_element_segment(Decoder* decoder, WasmReader* reader, WasmSegment* segment) except -1 nogil:
    cdef DecodedModule* module = decoder.module
    cdef uint32_t index, flags = take_index(reader, 2 * HAS_EXPRESSIONS, "malformed element segment kind")
    take_placement(reader, module, segment, flags, module.tables, module.table_count)
    segment.type = WASM_FUNCREF if flags & HAS_EXPRESSIONS else WASM_FUNCREF | WASM_NON_NULL
    if flags & (NOT_ACTIVE | HAS_TARGET):
        if flags & HAS_EXPRESSIONS:
            segment.type = take_reference_type(reader, module)
        elif take_byte(reader) != 0:
            reject_module(reader, "malformed element kind")
    if segment.mode == WASM_ACTIVE and not code_matches(module, segment.type, module.tables[segment.target].type):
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
    return 0 if decoder.is_known_valid else validate_functions(reader.vm, module, first, module.function_count, NULL)


cdef int read_data(Decoder* decoder, WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef uint32_t index, flags
    cdef WasmSpan contents
    decoder.data_segments = take_count(reader, MAX_DATA_SEGMENTS)
    module.data = <WasmSegment*>extended(decoder, NULL, 0, decoder.data_segments, sizeof(WasmSegment))
    for index in range(decoder.data_segments):
        flags = take_index(reader, HAS_TARGET + 1, "malformed data segment kind")
        take_placement(reader, module, &module.data[index], flags, module.memories, module.memory_count)
        take_bytes(reader, take_u32(reader), &contents)
        module.data[index].data, module.data[index].size = contents.data, contents.size
    return 0


cdef int read_section(Decoder* decoder, WasmReader* reader, DecodedModule* module, int section) except -1 nogil:
    if section == TYPE_SECTION:
        return read_types(reader, decoder.owner)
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
    elif section == TAG_SECTION:
        return read_definitions(decoder, reader, module, WASM_TAG)
    module.has_data_count = True
    module.data_count = take_index(reader, MAX_DATA_SEGMENTS + 1, "count exceeds the engine's limit")
    return 0


cdef int read_sections(Decoder* decoder, WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef const uint8_t* end = reader.end
    cdef WasmCustomSection** last_custom = &module.custom_sections
    cdef WasmSpan contents
    cdef int section, last_rank = 0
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
            if section > TAG_SECTION:
                reject_module(reader, "malformed section id")
            if SECTION_RANKS[section] <= last_rank:
                reject_module(reader, "section out of order")
            last_rank = SECTION_RANKS[section]
            read_section(decoder, reader, module, section)
        if reader.at != reader.end:
            reject_module(reader, "section size mismatch")
        reader.end = end
    return 0


cdef int read_module(Isolate* vm, WasmModule* owner, bint is_known_valid) except -1 nogil:
    cdef DecodedModule* module = decoded_module(owner)
    cdef const uint8_t* start = module.binary.data
    cdef Decoder decoder = Decoder(
        WasmReader(vm, start, start, start + module.binary.size), owner, module, is_known_valid, 0, 0
    )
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
    buffer_free(&module.definitions)
    buffer_free(&module.computations)
    buffer_free(&module.pieces)
    buffer_free(&module.sites)
    release_optimized_code(module)
    free_code_space(&module.code)
    arena_free(&module.arena)
    free(module)


cdef void meter_module(Isolate* vm, WasmModule* module) noexcept nogil:
    cdef DecodedModule* decoded = decoded_module(module)
    cdef size_t code_bytes = decoded.code.used + decoded.optimized_bytes
    resize_external(&vm.heap, module.storage, sizeof(DecodedModule) + code_bytes)


cdef size_t module_table_bytes(const External* storage) noexcept nogil:
    if storage.release != <void*>release_module:
        return 0
    cdef DecodedModule* module = <DecodedModule*>storage.data
    cdef size_t total = (
        module.definitions.capacity + module.computations.capacity + module.pieces.capacity + module.sites.capacity
    )
    cdef ArenaChunk* chunk = module.arena.chunk
    while chunk != NULL:
        total += chunk.size
        chunk = chunk.previous
    return total


cdef void release_source(void* data) noexcept nogil:
    free(data)


cdef void* allocate_outside(Isolate* vm, size_t size) except NULL nogil:
    ensure_room(&vm.heap, size)
    cdef void* block = malloc(size + 1)
    if block == NULL:
        vm.heap.limits.exceed(&vm.heap.limits, EXCESS_MEMORY)
    return block


cdef int decode_source(Isolate* vm, WasmModule* module, bint is_known_valid) except -1 nogil:
    cdef DecodedModule* decoded = <DecodedModule*>allocate_outside(vm, sizeof(DecodedModule))
    memset(decoded, 0, sizeof(DecodedModule))
    decoded.binary = WasmSpan(<const uint8_t*>module.source.data, module.source.size)
    decoded.start = -1
    arena_init(&decoded.arena, &vm.heap.limits)
    decoded.definitions.limits = decoded.computations.limits = &vm.heap.limits
    decoded.pieces.limits = decoded.sites.limits = &vm.heap.limits
    store(vm, module, &module.storage, new_external(&vm.heap, decoded, release_module, sizeof(DecodedModule)))
    read_module(vm, module, is_known_valid)
    keep_alive(module)
    return 0


cdef int decode_again(Isolate* vm, WasmModule* module) except -1 nogil:
    return decode_source(vm, module, True)


cdef WasmModule* decode_module(Isolate* vm, const uint8_t* data, size_t size, WasmOptions options) except NULL nogil:
    cdef WasmReader nowhere = WasmReader(vm, data, data, data)
    if size > MAX_MODULE_BYTES:
        reject_module(&nowhere, "the module exceeds the engine's limit")
    cdef void* copy = allocate_outside(vm, size)
    cdef WasmModule* module = <WasmModule*>new_object(vm, KIND_WASM_MODULE, intrinsic(vm, WASM_MODULE_PROTOTYPE))
    module.source = new_external(&vm.heap, memcpy(copy, data, size) if size else copy, release_source, size)
    module.has_builtins, module.string_module = options.has_builtins, options.string_module
    decode_source(vm, module, False)
    list_for_revival(vm, module)
    return module
