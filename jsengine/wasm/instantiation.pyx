"""https://webassembly.github.io/spec/js-api/#instances

As the specification orders it, all imports are read before the type of any is compared with what the module wants.
"""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.backend.code_space cimport can_make_code
from jsengine.backend.patcher cimport processor_runs_stencils
from jsengine.base.platform cimport keep_alive
from jsengine.base.text_search cimport poll_text
from jsengine.heap.core_cells_gen cimport KIND_OBJECT, Key, Object, String, Value, Vector
from jsengine.heap.heap cimport allocate, allocate_old, ensure_cell_room
from jsengine.heap.value cimport TRUE, UNDEFINED, from_int, has_kind, is_bigint, is_number, is_object
from jsengine.heap.wasm_cells_gen cimport (
    KIND_WASM_CONTEXT, KIND_WASM_GLOBAL, KIND_WASM_INSTANCE, KIND_WASM_MEMORY, KIND_WASM_REFERENCE,
    KIND_WASM_SUSPENDING, KIND_WASM_TABLE, KIND_WASM_TAG, WasmContext, WasmGlobal, WasmInstance, WasmMemory, WasmModule,
    WasmReference, WasmTable, WasmTag,
)
from jsengine.objects.atoms cimport string_key
from jsengine.objects.intrinsics_gen cimport (
    TYPE_ERROR_PROTOTYPE, WASM_COMPILE_ERROR_PROTOTYPE, WASM_GLOBAL_PROTOTYPE, WASM_LINK_ERROR_PROTOTYPE,
    WASM_MEMORY_PROTOTYPE, WASM_TABLE_PROTOTYPE, WASM_TAG_PROTOTYPE,
)
from jsengine.objects.isolate cimport Arguments, Isolate, intrinsic, poll_isolate, store
from jsengine.objects.object cimport is_callable, new_object
from jsengine.objects.string_builder cimport StringBuilder, append_code_point, finish_string, start_string
from jsengine.objects.vector cimport new_bytes, new_checked_vector
from jsengine.runtime.errors cimport catch_exception, format_message, throw_error, throw_type_error
from jsengine.runtime.operations.integrity cimport INTEGRITY_FROZEN, set_integrity_level
from jsengine.runtime.operations.properties cimport create_data_property, get_property
from jsengine.wasm.baseline cimport compile_first_calls, compile_initializer
from jsengine.wasm.calls cimport (
    bind_import, call_wasm, exported_function, exported_reference, run_wasm_code, to_wasm_word,
)
from jsengine.wasm.decoder cimport meter_module
from jsengine.wasm.exceptions cimport new_wasm_tag
from jsengine.wasm.helpers cimport throw_pending_trap, wasm_helpers, wasm_memory_init, wasm_table_init
from jsengine.wasm.module cimport (
    DecodedModule, WASM_ACTIVE, WASM_COMPUTED, WASM_DECLARATIVE, WASM_FUNCTION, WASM_FUNCTION_REFERENCE, WASM_GLOBAL,
    WASM_GLOBAL_VALUE, WASM_MEMORY, WASM_TABLE, WASM_TAG, WasmBounds, WasmComputation, WasmConstant, WasmGlobalType,
    WasmLink, WasmSegment, WasmSpan, computation_at, computation_count, computed_item, decoded_module, function_item,
    global_item, item_offset, memory_item, tag_item, type_item, type_of_function,
)
from jsengine.wasm.numbers_gen cimport WASM_REGISTER_ARGUMENTS, WASM_SLOT_BYTES
from jsengine.wasm.reader cimport take_code_point
from jsengine.wasm.revival cimport list_for_revival
from jsengine.wasm.stack_frames cimport enlist_module
from jsengine.wasm.store cimport (
    function_reference, new_wasm_global, new_wasm_memory, new_wasm_table, read_wasm_global, type_of_global,
    type_of_table, write_wasm_global,
)
from jsengine.wasm.types cimport ValueType, WASM_I64, descends_from, is_reference_type, is_subtype, resolve_code


cdef String* wasm_name(Isolate* vm, WasmSpan name) except NULL nogil:
    cdef StringBuilder builder
    start_string(&builder, vm)
    poll_text(&vm.heap.limits, name.size)
    while name.size:
        append_code_point(&builder, take_code_point(&name))
    return finish_string(&builder)


cdef Key name_key(Isolate* vm, WasmSpan name) except NULL nogil:
    return string_key(vm, wasm_name(vm, name))


cdef int require_machine_code(Isolate* vm) except -1 nogil:
    if not processor_runs_stencils():
        throw_error(vm, WASM_COMPILE_ERROR_PROTOTYPE, "The processor lacks SSE 4.2", NULL, NULL)
    if not can_make_code():
        throw_error(vm, WASM_COMPILE_ERROR_PROTOTYPE, "The system forbids executable memory", NULL, NULL)
    return 0


cdef int prepare_code(Isolate* vm, WasmModule* owner) except -1 nogil:
    if decoded_module(owner).entries == NULL:
        require_machine_code(vm)
        compile_first_calls(vm, decoded_module(owner))
        enlist_module(vm, owner)
        meter_module(vm, owner)
    return 0


cdef int connect_context(Isolate* vm, WasmContext* context) except -1 nogil:
    cdef DecodedModule* module = decoded_module(context.owner)
    context.limits, context.helpers, context.module, context.entries = vm, wasm_helpers(), module, module.entries
    store(vm, context, &context.tail_row, new_bytes(vm, module.most_parameters * WASM_SLOT_BYTES))
    store(vm, context, &context.guard, new_guard(vm, context))
    return 0


cdef WasmContext* new_context(Isolate* vm, WasmModule* owner) except NULL nogil:
    cdef DecodedModule* module = decoded_module(owner)
    cdef uint32_t index, count = computed_item(module, computation_count(module))
    prepare_code(vm, owner)
    ensure_cell_room(&vm.heap, count * sizeof(Value))
    cdef WasmContext* context = <WasmContext*>allocate_old(
        &vm.heap, KIND_WASM_CONTEXT, sizeof(WasmContext) + count * sizeof(Value)
    )
    context.item_count = count
    store(vm, context, &context.owner, owner)
    connect_context(vm, context)
    for index in range(module.type_count):
        set_context_item(vm, context, type_item(module, index), module.types[index].shared)
    list_for_revival(vm, context)
    return context


cdef WasmReference* new_guard(Isolate* vm, WasmContext* context) noexcept nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef WasmReference* guard = <WasmReference*>allocate(&vm.heap, KIND_WASM_REFERENCE, sizeof(WasmReference))
    guard.index, guard.entry = module.function_count, &module.entries[module.function_count].code
    guard.context, guard.receiver = context, <Value>context
    guard.type, guard.imported, guard.exported = NULL, NULL, NULL
    return guard


cdef inline void set_context_item(Isolate* vm, WasmContext* context, uint32_t item, void* value) noexcept nogil:
    store(vm, context, &context.items[item], value)


cdef void attach_memory(Isolate* vm, WasmContext* context, uint32_t index, WasmMemory* memory) noexcept nogil:
    set_context_item(vm, context, memory_item(<DecodedModule*>context.module, index), memory)
    if index == 0:
        context.memory_base = memory.base


# Imports

cdef int refuse_import(Isolate* vm, int prototype, WasmLink* link, const char* complaint) except -1 nogil:
    cdef String* module = wasm_name(vm, link.module)
    cdef String* which = format_message(vm, 'Import "%t" "%t"', module, wasm_name(vm, link.name))
    throw_error(vm, prototype, "%t: %s", which, complaint)
    return -1


cdef int require_link(Isolate* vm, bint holds, WasmLink* link, const char* complaint) except -1 nogil:
    return 0 if holds else refuse_import(vm, WASM_LINK_ERROR_PROTOTYPE, link, complaint)


cdef Value imported_function(Isolate* vm, WasmContext* context, WasmLink* link, Value value) except NULL nogil:
    require_link(
        vm, is_callable(value) or has_kind(value, KIND_WASM_SUSPENDING), link, "function import requires a callable"
    )
    cdef WasmReference* reference = exported_reference(value)
    if reference == NULL:
        reference = function_reference(vm, context, link.index)
        bind_import(vm, reference, value)
    return <Value>reference


cdef bint try_converting(Isolate* vm, Value value, ValueType type, uint64_t* word) noexcept nogil:
    cdef int outcome = -1
    try:
        outcome = to_wasm_word(vm, value, type, word)
    finally:
        return outcome == 0


cdef Value imported_global(Isolate* vm, DecodedModule* module, WasmLink* link, Value value) except NULL nogil:
    cdef ValueType type = resolve_code(module.types, module.globals[link.index].type)
    cdef uint64_t word = 0
    if has_kind(value, KIND_WASM_GLOBAL):
        return value
    require_link(
        vm, is_reference_type(type.code) or (is_bigint(value) if type.code == WASM_I64 else is_number(value)), link,
        "global import must be a number of its type or a WebAssembly.Global",
    )
    if not try_converting(vm, value, type, &word):
        catch_exception(vm)
        require_link(vm, False, link, "global import has another type")
    return <Value>new_wasm_global(vm, intrinsic(vm, WASM_GLOBAL_PROTOTYPE), type, False, word)


cdef int provide_import(Isolate* vm, WasmContext* context, WasmLink* link) except -1 nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef Value constant
    if link.kind == WASM_FUNCTION:
        bind_import(vm, function_reference(vm, context, link.index), from_int(module.functions[link.index].builtin))
    else:
        constant = imported_global(vm, module, link, <Value>wasm_name(vm, link.name))
        set_context_item(vm, context, global_item(module, link.index), constant)
    return poll_isolate(vm, 1)


cdef int read_import(Isolate* vm, WasmContext* context, WasmLink* link, Value imports) except -1 nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    require_imports(vm, is_object(imports))
    cdef Value holder = get_property(vm, <Object*>imports, name_key(vm, link.module))
    if not is_object(holder):
        refuse_import(vm, TYPE_ERROR_PROTOTYPE, link, "module is not an object or function")
    cdef Value value = get_property(vm, <Object*>holder, name_key(vm, link.name))
    if link.kind == WASM_FUNCTION:
        set_context_item(vm, context, function_item(module, link.index), imported_function(vm, context, link, value))
    elif link.kind == WASM_GLOBAL:
        set_context_item(vm, context, global_item(module, link.index), imported_global(vm, module, link, value))
    elif link.kind == WASM_TABLE:
        require_link(vm, has_kind(value, KIND_WASM_TABLE), link, "table import requires a WebAssembly.Table")
        set_context_item(vm, context, link.index, value)
    elif link.kind == WASM_TAG:
        require_link(vm, has_kind(value, KIND_WASM_TAG), link, "tag import requires a WebAssembly.Tag")
        set_context_item(vm, context, tag_item(module, link.index), value)
    else:
        require_link(vm, has_kind(value, KIND_WASM_MEMORY), link, "memory import must be a WebAssembly.Memory object")
        attach_memory(vm, context, link.index, <WasmMemory*>value)
    return 0


cdef int require_imports(Isolate* vm, bint holds) except -1 nogil:
    if not holds:
        throw_type_error(vm, "WebAssembly: Imports argument must be present and must be an object")
    return 0


cdef bint fits_bounds(
    uint32_t size, bint is_64_bit, bint has_maximum, uint64_t maximum, WasmBounds* wanted
) noexcept nogil:
    if size < wanted.minimum or is_64_bit != wanted.is_64_bit:
        return False
    return not wanted.has_maximum or (has_maximum and maximum <= wanted.maximum)


cdef bint fits_type(DecodedModule* module, ValueType type, uint32_t code, bint is_mutable) noexcept nogil:
    cdef ValueType wanted = resolve_code(module.types, code)
    return is_subtype(type, wanted) and (not is_mutable or is_subtype(wanted, type))


cdef Value linked_item(WasmContext* context, WasmLink* link) noexcept nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef uint32_t[5] firsts = [
        function_item(module, 0), 0, memory_item(module, 0), global_item(module, 0), tag_item(module, 0)
    ]
    return context.items[firsts[<int>link.kind] + link.index]


cdef bint import_matches(WasmContext* context, WasmLink* link) noexcept nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef uint32_t index = link.index
    cdef Value item = linked_item(context, link)
    cdef WasmGlobal* variable = <WasmGlobal*>item
    cdef WasmTable* table = <WasmTable*>item
    cdef WasmMemory* memory = <WasmMemory*>item
    if link.kind == WASM_FUNCTION:
        return descends_from((<WasmReference*>item).type, type_of_function(module, index).shared)
    if link.kind == WASM_TAG:
        return (<WasmTag*>item).type == module.types[module.tags[index]].shared
    if link.kind == WASM_GLOBAL:
        return variable.is_mutable == module.globals[index].is_mutable and fits_type(
            module, type_of_global(variable), module.globals[index].type, variable.is_mutable
        )
    if link.kind == WASM_TABLE:
        return fits_type(module, type_of_table(table), module.tables[index].type, True) and fits_bounds(
            table.size, table.is_64_bit, table.has_maximum, table.maximum, &module.tables[index]
        )
    return memory.is_shared == module.memories[index].is_shared and fits_bounds(
        memory.pages, memory.is_64_bit, memory.has_maximum, memory.maximum, &module.memories[index]
    )


cdef WasmContext* link_wasm_imports(Isolate* vm, WasmModule* owner, Value imports) except NULL nogil:
    cdef DecodedModule* module = decoded_module(owner)
    cdef uint32_t index
    require_imports(vm, is_object(imports) or imports == UNDEFINED)
    cdef WasmContext* context = new_context(vm, owner)
    for index in range(module.import_count):
        if module.imports[index].is_provided:
            provide_import(vm, context, &module.imports[index])
        else:
            read_import(vm, context, &module.imports[index], imports)
    for index in range(module.import_count):
        require_link(vm, import_matches(context, &module.imports[index]), &module.imports[index], "incompatible type")
    return context


# Definitions

cdef uint64_t evaluate_constant(Isolate* vm, WasmContext* context, WasmConstant* constant) noexcept nogil:
    if constant.kind == WASM_GLOBAL_VALUE:
        return read_wasm_global(global_at(context, constant.low))
    if constant.kind == WASM_FUNCTION_REFERENCE:
        return <uint64_t>function_reference(vm, context, constant.low)
    if constant.kind == WASM_COMPUTED:
        return read_wasm_global(<WasmGlobal*>context.items[computed_item(<DecodedModule*>context.module, constant.low)])
    return constant.low


cdef inline WasmGlobal* global_at(WasmContext* context, uint32_t index) noexcept nogil:
    return <WasmGlobal*>context.items[global_item(<DecodedModule*>context.module, index)]


cdef WasmGlobal* new_global(Isolate* vm, DecodedModule* module, uint32_t type, bint is_mutable) except NULL nogil:
    poll_isolate(vm, 1)
    return new_wasm_global(vm, intrinsic(vm, WASM_GLOBAL_PROTOTYPE), resolve_code(module.types, type), is_mutable, 0)


cdef int make_globals(Isolate* vm, WasmContext* context, DecodedModule* module) except -1 nogil:
    cdef uint32_t index
    cdef WasmGlobalType* type
    cdef WasmGlobal* variable
    for index in range(module.imported[<int>WASM_GLOBAL], module.global_count):
        type = &module.globals[index]
        variable = new_global(vm, module, type.type, type.is_mutable)
        if type.initial.kind != WASM_COMPUTED:
            write_wasm_global(vm, variable, evaluate_constant(vm, context, &type.initial))
        variable.high = type.initial.high
        if type.initial.kind == WASM_GLOBAL_VALUE:
            variable.high = global_at(context, type.initial.low).high
        set_context_item(vm, context, global_item(module, index), variable)
    return 0


cdef int run_computations(Isolate* vm, WasmContext* context, DecodedModule* module) except -1 nogil:
    cdef uint64_t[<int>WASM_REGISTER_ARGUMENTS] words
    cdef uint32_t index
    cdef WasmComputation* computation
    cdef WasmGlobal* variable
    for index in range(computation_count(module)):
        computation = computation_at(module, index)
        if computation.target < 0:
            variable = new_global(vm, module, computation.type, False)
        else:
            variable = global_at(context, computation.target)
        set_context_item(vm, context, computed_item(module, index), variable)
    if module.initializer == NULL:
        module.initializer = compile_initializer(vm, module)
        meter_module(vm, context.owner)
    return run_wasm_code(vm, module.initializer, context, words)


cdef int make_definitions(Isolate* vm, WasmContext* context, DecodedModule* module) except -1 nogil:
    cdef uint32_t index
    cdef WasmBounds* bounds
    cdef Value initial
    cdef Object* prototype = intrinsic(vm, WASM_MEMORY_PROTOTYPE)
    for index in range(module.imported[<int>WASM_MEMORY], module.memory_count):
        attach_memory(vm, context, index, new_wasm_memory(vm, prototype, module.memories[index]))
    prototype = intrinsic(vm, WASM_TAG_PROTOTYPE)
    for index in range(module.imported[<int>WASM_TAG], module.tag_count):
        initial = <Value>new_wasm_tag(vm, prototype, module.types[module.tags[index]].shared)
        set_context_item(vm, context, tag_item(module, index), initial)
        poll_isolate(vm, 1)
    make_globals(vm, context, module)
    if computation_count(module):
        run_computations(vm, context, module)
    prototype = intrinsic(vm, WASM_TABLE_PROTOTYPE)
    for index in range(module.imported[<int>WASM_TABLE], module.table_count):
        bounds = &module.tables[index]
        initial = <Value>evaluate_constant(vm, context, &bounds.initial)
        set_context_item(
            vm, context, index, new_wasm_table(
                vm, prototype, bounds[0], resolve_code(module.types, bounds.type), initial
            )
        )
    return 0


cdef int make_segments(Isolate* vm, WasmContext* context, DecodedModule* module) except -1 nogil:
    cdef Vector* segments = new_checked_vector(vm, module.element_count + module.data_count, TRUE)
    cdef Vector* elements
    cdef WasmSegment* segment
    cdef uint32_t index, item
    store(vm, context, &context.segments, segments)
    for index in range(module.element_count):
        segment = &module.elements[index]
        elements = new_checked_vector(vm, 0 if segment.mode == WASM_DECLARATIVE else segment.size, NULL)
        for item in range(elements.capacity):
            store(vm, elements, &elements.items[item], <void*>evaluate_constant(vm, context, &segment.items[item]))
            poll_isolate(vm, 1)
        store(vm, segments, &segments.items[index], elements)
    return 0


cdef int apply_segments(Isolate* vm, WasmContext* context, DecodedModule* module) except -1 nogil:
    cdef uint32_t index
    cdef uint64_t offset
    cdef WasmSegment* segment
    for index in range(module.element_count):
        segment = &module.elements[index]
        if segment.mode == WASM_ACTIVE:
            offset = evaluate_constant(vm, context, &segment.offset)
            wasm_table_init(context, item_offset(segment.target), index, offset, 0, segment.size)
            context.segments.items[index] = NULL
    for index in range(module.data_count):
        segment = &module.data[index]
        if segment.mode == WASM_ACTIVE:
            offset = evaluate_constant(vm, context, &segment.offset)
            wasm_memory_init(context, item_offset(memory_item(module, segment.target)), index, offset, 0, segment.size)
            context.segments.items[module.element_count + index] = NULL
    return 0


cdef bint try_applying_segments(Isolate* vm, WasmContext* context, DecodedModule* module) noexcept nogil:
    cdef int outcome = -1
    try:
        outcome = apply_segments(vm, context, module)
    finally:
        return outcome == 0


cdef Value exported_value(Isolate* vm, WasmContext* context, WasmLink* link) except NULL nogil:
    if link.kind == WASM_FUNCTION:
        return exported_function(vm, function_reference(vm, context, link.index))
    return linked_item(context, link)


cdef WasmInstance* start_wasm_instance(Isolate* vm, WasmContext* context, Object* prototype) except NULL nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef Arguments nothing = Arguments(NULL, UNDEFINED, UNDEFINED, NULL, 0)
    cdef uint32_t index
    cdef Key key
    make_definitions(vm, context, module)
    make_segments(vm, context, module)
    if not try_applying_segments(vm, context, module):
        throw_pending_trap(context)
    if module.start >= 0:
        call_wasm(vm, function_reference(vm, context, module.start), &nothing)
    cdef Object* exports = new_object(vm, KIND_OBJECT, NULL)
    for index in range(module.export_count):
        key = name_key(vm, module.exports[index].name)
        create_data_property(vm, exports, key, exported_value(vm, context, &module.exports[index]))
        poll_isolate(vm, 1)
    set_integrity_level(vm, exports, INTEGRITY_FROZEN)
    cdef WasmInstance* instance = <WasmInstance*>new_object(vm, KIND_WASM_INSTANCE, prototype)
    instance.exports = exports
    keep_alive(context)
    return instance
