"""https://webassembly.github.io/spec/js-api/#instances

As the specification orders it, all imports are read before the type of any is compared with what the module wants.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from jsengine.backend.code_space cimport can_make_code
from jsengine.backend.patcher cimport processor_runs_stencils
from jsengine.base.platform cimport keep_alive
from jsengine.base.text cimport Text
from jsengine.base.text_search cimport poll_text
from jsengine.heap.core_cells_gen cimport KIND_OBJECT, Key, Object, String, Value, Vector
from jsengine.heap.heap cimport allocate_old, ensure_cell_room
from jsengine.heap.value cimport NULL_VALUE, TRUE, UNDEFINED, has_kind, is_bigint, is_number, is_object
from jsengine.heap.wasm_cells_gen cimport (
    KIND_WASM_CONTEXT, KIND_WASM_GLOBAL, KIND_WASM_INSTANCE, KIND_WASM_MEMORY, KIND_WASM_TABLE, WasmContext, WasmGlobal,
    WasmInstance, WasmMemory, WasmModule, WasmReference, WasmTable,
)
from jsengine.objects.atoms cimport intern_text, string_key
from jsengine.objects.intrinsics_gen cimport (
    TYPE_ERROR_PROTOTYPE, WASM_COMPILE_ERROR_PROTOTYPE, WASM_GLOBAL_PROTOTYPE, WASM_LINK_ERROR_PROTOTYPE,
    WASM_MEMORY_PROTOTYPE, WASM_TABLE_PROTOTYPE,
)
from jsengine.objects.isolate cimport Arguments, Isolate, intrinsic, poll_isolate, store
from jsengine.objects.object cimport is_callable, new_object
from jsengine.objects.string cimport text_of
from jsengine.objects.string_builder cimport (
    StringBuilder, append_ascii, append_code_point, append_text, finish_string, start_string,
)
from jsengine.objects.vector cimport new_checked_vector
from jsengine.runtime.errors cimport format_message, throw_error, throw_type_error
from jsengine.runtime.operations.integrity cimport INTEGRITY_FROZEN, set_integrity_level
from jsengine.runtime.operations.properties cimport create_data_property, get_property
from jsengine.wasm.baseline cimport compile_first_calls
from jsengine.wasm.calls cimport bind_import, call_wasm, exported_function, exported_reference, to_wasm_word
from jsengine.wasm.decoder cimport meter_module
from jsengine.wasm.helpers cimport throw_pending_trap, wasm_helpers, wasm_memory_init, wasm_table_init
from jsengine.wasm.module cimport (
    DecodedModule, WASM_ACTIVE, WASM_DECLARATIVE, WASM_EXTERNREF, WASM_FUNCREF, WASM_FUNCTION, WASM_FUNCTION_REFERENCE,
    WASM_GLOBAL, WASM_GLOBAL_VALUE, WASM_I64, WASM_MEMORY, WASM_TABLE, WASM_UNBOUNDED, WASM_V128, WasmBounds,
    WasmConstant, WasmFunctionType, WasmGlobalType, WasmLink, WasmSegment, WasmSpan, decoded_module, function_item,
    global_item, item_offset, signature_item,
)
from jsengine.wasm.reader cimport take_code_point
from jsengine.wasm.stack_frames cimport enlist_module
from jsengine.wasm.store cimport function_reference, new_wasm_global, new_wasm_memory, new_wasm_table, read_wasm_global


cdef String* wasm_name(Isolate* vm, WasmSpan name) except NULL nogil:
    cdef StringBuilder builder
    start_string(&builder, vm)
    poll_text(&vm.heap.limits, name.size)
    while name.size:
        append_code_point(&builder, take_code_point(&name))
    return finish_string(&builder)


cdef Key name_key(Isolate* vm, WasmSpan name) except NULL nogil:
    return string_key(vm, wasm_name(vm, name))


cdef Value signature_of(Isolate* vm, WasmFunctionType* type) except NULL nogil:
    cdef StringBuilder builder
    start_string(&builder, vm)
    append_text(&builder, Text(type.parameters.data, type.parameters.size, False))
    append_ascii(&builder, ":")
    append_text(&builder, Text(type.results.data, type.results.size, False))
    poll_isolate(vm, 1)
    return <Value>intern_text(vm, text_of(finish_string(&builder)))


cdef int require_machine_code(Isolate* vm) except -1 nogil:
    if not processor_runs_stencils():
        throw_error(vm, WASM_COMPILE_ERROR_PROTOTYPE, "The processor lacks SSE 4.2", NULL, NULL)
    if not can_make_code():
        throw_error(vm, WASM_COMPILE_ERROR_PROTOTYPE, "The system forbids executable memory", NULL, NULL)
    return 0


cdef WasmContext* new_context(Isolate* vm, WasmModule* owner) except NULL nogil:
    cdef DecodedModule* module = decoded_module(owner)
    cdef uint32_t index, count = function_item(module, module.function_count)
    if module.entries == NULL:
        require_machine_code(vm)
        compile_first_calls(vm, module)
        enlist_module(vm, owner)
        meter_module(vm, owner)
    ensure_cell_room(&vm.heap, count * sizeof(Value))
    cdef WasmContext* context = <WasmContext*>allocate_old(
        &vm.heap, KIND_WASM_CONTEXT, sizeof(WasmContext) + count * sizeof(Value)
    )
    context.item_count, context.limits, context.helpers = count, vm, wasm_helpers()
    context.module, context.entries = module, module.entries
    store(vm, context, &context.owner, owner)
    for index in range(module.type_count):
        set_context_item(vm, context, signature_item(module, index), signature_of(vm, &module.types[index]))
    return context


cdef inline void set_context_item(Isolate* vm, WasmContext* context, uint32_t item, void* value) noexcept nogil:
    store(vm, context, &context.items[item], value)


cdef void attach_memory(Isolate* vm, WasmContext* context, WasmMemory* memory) noexcept nogil:
    store(vm, context, &context.memory, memory)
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
    require_link(vm, is_callable(value), link, "function import requires a callable")
    cdef WasmReference* reference = exported_reference(value)
    if reference == NULL:
        reference = function_reference(vm, context, link.index)
        bind_import(vm, reference, value)
    return <Value>reference


cdef Value imported_global(Isolate* vm, DecodedModule* module, WasmLink* link, Value value) except NULL nogil:
    cdef int type = module.globals[link.index].type
    cdef uint64_t word = 0
    if has_kind(value, KIND_WASM_GLOBAL):
        return value
    if type == WASM_FUNCREF:
        require_link(vm, value == NULL_VALUE or exported_reference(value) != NULL, link, "expected a funcref")
    elif type != WASM_EXTERNREF:
        require_link(
            vm, type != WASM_V128 and (is_bigint(value) if type == WASM_I64 else is_number(value)), link,
            "global import must be a number of its type or a WebAssembly.Global",
        )
    to_wasm_word(vm, value, type, &word)
    return <Value>new_wasm_global(vm, intrinsic(vm, WASM_GLOBAL_PROTOTYPE), type, False, word)


cdef int read_import(Isolate* vm, WasmContext* context, WasmLink* link, Object* imports) except -1 nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef Value holder = get_property(vm, imports, name_key(vm, link.module))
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
    else:
        require_link(vm, has_kind(value, KIND_WASM_MEMORY), link, "memory import must be a WebAssembly.Memory object")
        attach_memory(vm, context, <WasmMemory*>value)
    return 0


cdef bint fits_bounds(uint32_t size, int64_t maximum, WasmBounds wanted) noexcept nogil:
    return size >= wanted.minimum and (wanted.maximum == WASM_UNBOUNDED or 0 <= maximum <= wanted.maximum)


cdef bint import_matches(WasmContext* context, WasmLink* link) noexcept nogil:
    cdef DecodedModule* module = <DecodedModule*>context.module
    cdef uint32_t index = link.index
    cdef WasmGlobal* variable
    cdef WasmTable* table
    cdef String* signature
    if link.kind == WASM_FUNCTION:
        signature = (<WasmReference*>context.items[function_item(module, index)]).signature
        return <Value>signature == context.items[signature_item(module, module.functions[index].type)]
    if link.kind == WASM_GLOBAL:
        variable = <WasmGlobal*>context.items[global_item(module, index)]
        return variable.type == module.globals[index].type and variable.is_mutable == module.globals[index].is_mutable
    if link.kind == WASM_TABLE:
        table = <WasmTable*>context.items[index]
        return table.type == module.tables[index].type and fits_bounds(table.size, table.maximum, module.tables[index])
    if context.memory.is_shared != module.memory.is_shared:
        return False
    return fits_bounds(context.memory.pages, context.memory.maximum, module.memory)


cdef WasmContext* link_wasm_imports(Isolate* vm, WasmModule* owner, Value imports) except NULL nogil:
    cdef DecodedModule* module = decoded_module(owner)
    cdef uint32_t index
    if not is_object(imports) and (module.import_count or imports != UNDEFINED):
        throw_type_error(vm, "WebAssembly: Imports argument must be present and must be an object")
    cdef WasmContext* context = new_context(vm, owner)
    for index in range(module.import_count):
        read_import(vm, context, &module.imports[index], <Object*>imports)
    for index in range(module.import_count):
        require_link(vm, import_matches(context, &module.imports[index]), &module.imports[index], "incompatible type")
    return context


# Definitions

cdef uint64_t evaluate_constant(Isolate* vm, WasmContext* context, WasmConstant* constant) noexcept nogil:
    if constant.kind == WASM_GLOBAL_VALUE:
        return read_wasm_global(global_at(context, constant.low))
    if constant.kind == WASM_FUNCTION_REFERENCE:
        return <uint64_t>function_reference(vm, context, constant.low)
    return constant.low


cdef inline WasmGlobal* global_at(WasmContext* context, uint32_t index) noexcept nogil:
    return <WasmGlobal*>context.items[global_item(<DecodedModule*>context.module, index)]


cdef int make_definitions(Isolate* vm, WasmContext* context, DecodedModule* module) except -1 nogil:
    cdef uint32_t index
    cdef uint64_t word
    cdef WasmGlobalType* type
    cdef WasmGlobal* variable
    cdef Object* prototype = intrinsic(vm, WASM_TABLE_PROTOTYPE)
    for index in range(module.imported[<int>WASM_TABLE], module.table_count):
        set_context_item(vm, context, index, new_wasm_table(vm, prototype, module.tables[index], NULL))
    if module.memory_count > module.imported[<int>WASM_MEMORY]:
        prototype = intrinsic(vm, WASM_MEMORY_PROTOTYPE)
        attach_memory(vm, context, new_wasm_memory(vm, prototype, module.memory))
    prototype = intrinsic(vm, WASM_GLOBAL_PROTOTYPE)
    for index in range(module.imported[<int>WASM_GLOBAL], module.global_count):
        type = &module.globals[index]
        word = evaluate_constant(vm, context, &type.initial)
        variable = new_wasm_global(vm, prototype, type.type, type.is_mutable, word)
        variable.high = type.initial.high
        if type.initial.kind == WASM_GLOBAL_VALUE:
            variable.high = global_at(context, type.initial.low).high
        set_context_item(vm, context, global_item(module, index), variable)
        poll_isolate(vm, 1)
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
    cdef uint32_t index, offset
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
            wasm_memory_init(context, index, offset, 0, segment.size)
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
    if link.kind == WASM_GLOBAL:
        return <Value>global_at(context, link.index)
    return context.items[link.index] if link.kind == WASM_TABLE else <Value>context.memory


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
