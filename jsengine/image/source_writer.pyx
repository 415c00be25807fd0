"""Copies what parsing and compiling a source left behind, so that nothing has to be parsed again.

Each source gets one block. A record goes into the block of the source that uses it, and only scopes point from the
block of a direct eval into that of its caller.
"""

from libc.stdint cimport uint16_t, uint32_t, uint8_t, uintptr_t

from jsengine.base.limits cimport check_stack
from jsengine.base.platform cimport atomic_load_pointer
from jsengine.base.text cimport Text
from jsengine.bytecode.compile cimport ModuleAttribute, ModuleInterface, ModuleInterfaceEntry, ModuleRequestEntry
from jsengine.bytecode.format cimport (
    Bytecode, CONSTANT_BIGINT, CONSTANT_FUNCTION, CONSTANT_LIST, CONSTANT_STRING, Constant, FunctionTemplate, Handler,
)
from jsengine.bytecode.positions cimport PositionCheckpoint, PositionTable
from jsengine.bytecode.unit cimport BytecodeDetails, EvalSite, TemplateDetails
from jsengine.image.blocks cimport BLOCK_SOURCE, Reference, SOURCES_BLOCK, TEMPLATE_BLOCK, referenced_block
from jsengine.image.draft cimport (
    ImageDraft, add_block, append_reference, append_to_block, draft_address, find_copy, link_reference, record_copy,
)
from jsengine.syntax.source cimport LineMark, Source, source_locate
from jsengine.syntax.summary cimport FunctionSummary, ScopeInfo, StoredName, StoredVariable

cdef enum:
    # At least as many zeroes as the scanner may read past the end of the text.
    TEXT_PADDING = 32

# A record and its copy, whose pointers are linked one by one.
cdef struct Record:
    ImageDraft* draft
    const Source* source
    const char* original
    Reference copy


cdef inline int link_field(Record* record, const void* field, Reference target) except -1 nogil:
    """`field` is in the original."""
    return link_reference(record.draft, record.copy + (<const char*>field - record.original), target)


cdef inline void* copy_of(Record* record) noexcept nogil:
    return draft_address(record.draft, record.copy)


cdef int copy_record(
    Record* record, ImageDraft* draft, const Source* source, const void* original, size_t size
) except -1 nogil:
    check_stack(&draft.limits)
    cdef size_t block = referenced_block(write_source(draft, source))
    record[0] = Record(draft, source, <const char*>original, 0)
    record.copy = append_to_block(draft, block, original, size)
    return 0


cdef int copy_part(Record* part, Record* owner, const void* field, size_t size) except -1 nogil:
    """Copies what a field points at, which nothing else does."""
    copy_record(part, owner.draft, owner.source, (<const void**>field)[0], size)
    return link_field(owner, field, part.copy)


cdef inline size_t text_size(Text text) noexcept nogil:
    return <size_t>text.length << text.wide


cdef Reference write_source(ImageDraft* draft, const Source* source) except -1 nogil:
    cdef Reference copy = find_copy(draft, source)
    if copy:
        return copy
    check_stack(&draft.limits)
    cdef size_t block = add_block(draft, BLOCK_SOURCE)
    cdef uint32_t last_line, last_column
    cdef Record part, record = Record(draft, source, <const char*>source, 0)
    record.copy = append_to_block(draft, block, NULL, sizeof(Source))
    record_copy(draft, source, record.copy)
    (<Source*>copy_of(&record)).text = source.text
    (<Source*>copy_of(&record)).filename = source.filename
    (<Source*>copy_of(&record)).is_typescript = source.is_typescript
    (<Source*>copy_of(&record)).goal = source.goal
    (<Source*>copy_of(&record)).parameters_end = source.parameters_end
    # This finds all the line marks, after which no thread changes them.
    source_locate(<Source*>source, source.text.length, &last_line, &last_column)
    (<Source*>copy_of(&record)).mark_count = source.mark_count
    copy_part(&part, &record, &source.line_marks, source.mark_count * sizeof(LineMark))
    copy_part(&part, &record, &source.filename.data, text_size(source.filename))
    copy_part(&part, &record, &source.bytes, source.text.length)
    append_to_block(draft, block, NULL, TEXT_PADDING)
    if source.text.wide:
        copy_part(&part, &record, &source.text.data, text_size(source.text))
    else:
        link_field(&record, &source.text.data, part.copy)
    if source.outer != NULL:
        link_field(&record, &source.outer, write_source(draft, source.outer))
    return record.copy


cdef int link_text(Record* record, const Text* text) except -1 nogil:
    cdef const Source* source = record.source
    cdef Source* copy = <Source*>draft_address(record.draft, find_copy(record.draft, source))
    cdef size_t narrow_offset = <const uint8_t*>text.data - source.bytes
    cdef size_t offset = <const char*>text.data - <const char*>source.text.data
    cdef Record part
    if narrow_offset < source.text.length:
        return link_field(record, &text.data, <Reference>copy.bytes + narrow_offset)
    if offset < text_size(source.text):
        return link_field(record, &text.data, <Reference>copy.text.data + offset)
    return copy_part(&part, record, &text.data, text_size(text[0]))


# What the parser keeps

cdef Reference write_name(Record* user, const StoredName* name) except -1 nogil:
    cdef Record record
    cdef Reference copy = find_copy(user.draft, name)
    if referenced_block(copy) == referenced_block(user.copy):
        return copy
    copy_record(&record, user.draft, user.source, name, sizeof(StoredName))
    record_copy(user.draft, name, record.copy)
    link_text(&record, &name.text)
    return record.copy


cdef Reference write_scope(ImageDraft* draft, const ScopeInfo* scope) except -1 nogil:
    cdef Record record, table
    cdef size_t index
    if scope == NULL or find_copy(draft, scope):
        return find_copy(draft, scope)
    copy_record(&record, draft, scope.source, scope, sizeof(ScopeInfo))
    record_copy(draft, scope, record.copy)
    link_field(&record, &scope.source, write_source(draft, scope.source))
    copy_part(&table, &record, &scope.table, (scope.mask + <size_t>1) * sizeof(StoredVariable))
    for index in range(scope.mask + <size_t>1):
        if scope.table[index].name != NULL:
            link_field(&table, &scope.table[index].name, write_name(&table, scope.table[index].name))
    link_field(&record, &scope.parent, write_scope(draft, scope.parent))
    return record.copy


cdef Reference write_summary(Record* user, const FunctionSummary* summary) except -1 nogil:
    cdef Record record, inner, names
    cdef size_t index
    cdef uintptr_t assigns
    cdef const StoredName* name
    if find_copy(user.draft, summary):
        return find_copy(user.draft, summary)
    copy_record(&record, user.draft, user.source, summary, sizeof(FunctionSummary))
    record_copy(user.draft, summary, record.copy)
    copy_part(&inner, &record, &summary.inner, summary.inner_count * sizeof(FunctionSummary*))
    copy_part(&names, &record, &summary.free_names, summary.free_count * sizeof(uintptr_t))
    for index in range(summary.inner_count):
        link_field(&inner, &summary.inner[index], write_summary(&record, summary.inner[index]))
    for index in range(summary.free_count):
        assigns = summary.free_names[index] & 1
        name = <const StoredName*>(summary.free_names[index] - assigns)
        link_field(&names, &summary.free_names[index], write_name(&record, name) + assigns)
    return record.copy


# What the compiler keeps

cdef int link_constants(Record* owner, const void* field, size_t count) except -1 nogil:
    cdef Record constants
    cdef size_t index
    cdef const Constant* constant
    copy_part(&constants, owner, field, count * sizeof(Constant))
    for index in range(count):
        constant = <const Constant*>constants.original + index
        if constant.kind == CONSTANT_STRING or constant.kind == CONSTANT_BIGINT:
            link_text(&constants, &constant.payload.text)
        elif constant.kind == CONSTANT_FUNCTION:
            link_field(&constants, &constant.payload.function, write_template(owner.draft, constant.payload.function))
        elif constant.kind == CONSTANT_LIST:
            link_constants(&constants, &constant.payload.list.items, constant.payload.list.count)
    return 0


cdef int link_request(Record* requests, const ModuleRequestEntry* request) except -1 nogil:
    cdef Record attributes
    cdef size_t index
    link_text(requests, &request.specifier)
    copy_part(&attributes, requests, &request.attributes, request.attribute_count * sizeof(ModuleAttribute))
    for index in range(request.attribute_count):
        link_text(&attributes, &request.attributes[index].key)
        link_text(&attributes, &request.attributes[index].value)
    return 0


cdef int link_module_interface(Record* details, const void* field) except -1 nogil:
    cdef Record record, requests, entries
    cdef size_t index
    copy_part(&record, details, field, sizeof(ModuleInterface))
    cdef const ModuleInterface* module = <const ModuleInterface*>record.original
    copy_part(&requests, &record, &module.requests, module.request_count * sizeof(ModuleRequestEntry))
    for index in range(module.request_count):
        link_request(&requests, &module.requests[index])
    copy_part(&entries, &record, &module.entries, module.entry_count * sizeof(ModuleInterfaceEntry))
    for index in range(module.entry_count):
        link_text(&entries, &module.entries[index].import_name)
        link_text(&entries, &module.entries[index].export_name)
    return 0


cdef int link_details(Record* bytecode, const void* field) except -1 nogil:
    cdef Record record, part
    cdef size_t index
    copy_part(&record, bytecode, field, sizeof(BytecodeDetails))
    cdef const BytecodeDetails* details = <const BytecodeDetails*>record.original
    cdef const PositionTable* positions = &details.positions
    copy_part(&part, &record, &positions.entries, positions.size)
    copy_part(&part, &record, &positions.checkpoints, positions.checkpoint_count * sizeof(PositionCheckpoint))
    copy_part(&part, &record, &details.eval_sites, details.eval_site_count * sizeof(EvalSite))
    for index in range(details.eval_site_count):
        link_field(&part, &details.eval_sites[index].scope, write_scope(record.draft, details.eval_sites[index].scope))
    if details.module != NULL:
        link_module_interface(&record, &details.module)
    return 0


cdef Reference write_bytecode(Record* template, const Bytecode* bytecode) except -1 nogil:
    cdef Record record, part
    copy_record(&record, template.draft, template.source, bytecode, sizeof(Bytecode))
    copy_part(&part, &record, &bytecode.units, bytecode.length * sizeof(uint16_t))
    record_copy(record.draft, bytecode.units, part.copy)
    copy_part(&part, &record, &bytecode.handlers, bytecode.handler_count * sizeof(Handler))
    link_details(&record, &bytecode.details)
    link_constants(&record, &bytecode.constants, bytecode.constant_count)
    return record.copy


cdef Reference write_template(ImageDraft* draft, const FunctionTemplate* template) except -1 nogil:
    cdef Record record, part
    cdef const Source* source = <const Source*>template.unit
    cdef const TemplateDetails* details = <const TemplateDetails*>template.lazy
    cdef const Bytecode* bytecode = <const Bytecode*>atomic_load_pointer(<void**>&template.bytecode)
    if find_copy(draft, template):
        return find_copy(draft, template)
    copy_record(&record, draft, source, template, sizeof(FunctionTemplate))
    record_copy(draft, template, record.copy)
    link_field(&record, &template.unit, write_source(draft, source))
    link_text(&record, &template.name)
    copy_part(&part, &record, &template.lazy, sizeof(TemplateDetails))
    link_text(&part, &details.assigned_name)
    link_field(&part, &details.outer, write_scope(draft, details.outer))
    if details.summary != NULL:
        link_field(&part, &details.summary, write_summary(&part, details.summary))
    link_field(&record, &template.bytecode, write_bytecode(&record, bytecode) if bytecode != NULL else 0)
    return record.copy


cdef bint list_source(ImageDraft* draft, const Source* source) noexcept nogil:
    cdef bint is_listed = False
    try:
        append_reference(draft, SOURCES_BLOCK, write_source(draft, source))
        is_listed = True
    finally:
        return is_listed


cdef bint list_template(ImageDraft* draft, const FunctionTemplate* template) noexcept nogil:
    cdef bint is_listed = False
    try:
        append_reference(draft, TEMPLATE_BLOCK, write_template(draft, template))
        is_listed = True
    finally:
        return is_listed
