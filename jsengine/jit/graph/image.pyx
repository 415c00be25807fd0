# cython: infer_types=True
"""A cell that the builder counts on and the request lacks is a fault, which leaves the function to the interpreter."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t

from jsengine.backend.workspace cimport TextBuffer, Workspace, look_up_word, put_word, refuse, take_zeroed, write_text
from jsengine.base.platform cimport fatal
from jsengine.bytecode.constants_gen cimport HINT_DOUBLE
from jsengine.bytecode.format cimport Handler
from jsengine.heap.core_cells_gen cimport Cell, Code, Function, KIND_FILLER, Realm, Value, Watchpoint
from jsengine.heap.heap cimport GC_YOUNG
from jsengine.heap.value cimport is_cell
from jsengine.jit.graph.bytecode_map cimport BytecodeMap, map_bytecode
from jsengine.jit.request cimport ANNEX, CodeAnnex, RequestHeader


cdef void open_image(HeapImage* image, Workspace* space, char* request, size_t size) noexcept nogil:
    image.space, image.request = space, <RequestHeader*>request
    cdef char* position = request + sizeof(RequestHeader)
    while position < request + size:
        record = <ImageRecord*>position
        put_word(space, &image.records, <uint64_t>record.address, record)
        position += sizeof(ImageRecord) + (record.size + 7) // 8 * 8
    image.realm = (<Function*>copy_of(image, image.request.function)).realm


cdef ImageRecord* record_of(HeapImage* image, const void* address) noexcept nogil:
    return <ImageRecord*>look_up_word(&image.records, <uint64_t>address)


cdef bint is_copied(HeapImage* image, const void* address) noexcept nogil:
    return record_of(image, address) != NULL


cdef bint is_known_value(HeapImage* image, Value value) noexcept nogil:
    return not is_cell(value) or is_copied(image, value)


cdef void report_fault(HeapImage* image, const char* complaint) noexcept nogil:
    if image.request.eager:
        fatal(complaint)
    refuse(image.space, complaint)


cdef void* copy_of(HeapImage* image, const void* address) noexcept nogil:
    record = record_of(image, address)
    if record == NULL:
        report_fault(image, "jsengine: the optimizer's request lacks a cell")
    return record.words


cdef Realm* copied_realm(HeapImage* image) noexcept nogil:
    return <Realm*>copy_of(image, image.realm)


cdef int copied_kind(HeapImage* image, const void* value) noexcept nogil:
    record = record_of(image, value)
    return (<Cell*>record.words).kind if record != NULL else <int>KIND_FILLER


cdef uint64_t* copied_word(HeapImage* image, const void* cell, size_t offset) noexcept nogil:
    record = record_of(image, cell)
    return &record.words[offset // 8] if record != NULL and offset < record.size else NULL


cdef bint may_move(HeapImage* image, const void* cell) noexcept nogil:
    return (<Cell*>copy_of(image, cell)).gc & GC_YOUNG != 0


cdef uint64_t table_index_of(HeapImage* image, const void* cell) noexcept nogil:
    return (<ImageRecord*>copy_of(image, cell) - 1).table_index


cdef bint is_intact(HeapImage* image, const void* watchpoint) noexcept nogil:
    return is_copied(image, watchpoint) and (<Watchpoint*>copy_of(image, watchpoint)).intact != 0


cdef ImageRecord* annex_of(HeapImage* image, const void* cell) noexcept nogil:
    return record_of(image, <char*>cell + <int>ANNEX)


cdef CodeImage* code_image(HeapImage* image, Code* address) noexcept nogil:
    code, annex = <CodeImage*>look_up_word(&image.codes, <uint64_t>address), annex_of(image, address)
    if code != NULL or annex == NULL:
        return code
    code = <CodeImage*>take_zeroed(image.space, sizeof(CodeImage))
    code.address, code.copy, code.annex = address, <Code*>copy_of(image, address), <CodeAnnex*>annex.words
    code.live_hints = code.copy.hint_base + <size_t>code.copy.units // 2
    code.live_feedback = <Value*>(code.copy.feedback + 1)
    code.units, code.hints = <uint16_t*>copy_of(image, code.copy.units), <uint8_t*>copy_of(image, code.live_hints)
    code.feedback = <Value*>copied_word(image, code.live_feedback, 0)
    code.has_met_doubles = -1
    put_word(image.space, &image.codes, <uint64_t>address, code)
    return code


cdef BytecodeMap* map_of(HeapImage* image, CodeImage* code) noexcept nogil:
    if code.map == NULL:
        handlers = record_of(image, code.annex.handlers)
        code.map = map_bytecode(
            image.space, code.units, code.annex.length, code.copy.register_count,
            <Handler*>handlers.words if handlers != NULL else NULL,
            handlers.size // sizeof(Handler) if handlers != NULL else 0,
        )
    return code.map


cdef bint has_met_doubles(CodeImage* code) noexcept nogil:
    if code.has_met_doubles < 0:
        code.has_met_doubles = 0
        for index in range(code.map.count):
            code.has_met_doubles |= code.hints[code.map.instructions[index].offset] & HINT_DOUBLE
    return code.has_met_doubles != 0


cdef void write_function_name(HeapImage* image, CodeImage* code, TextBuffer* text) noexcept nogil:
    name = record_of(image, code.annex.name)
    if name == NULL:
        write_text(image.space, text, "#%u", <uint32_t>code.annex.source_start)
        return
    for index in range(name.size >> code.annex.name_is_wide):
        unit = <int>(<uint16_t*>name.words)[index] if code.annex.name_is_wide else <int>(<uint8_t*>name.words)[index]
        write_text(image.space, text, "%c", unit if 32 <= unit < 127 else <int>c"?")
