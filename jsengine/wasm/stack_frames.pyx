"""Running code keeps nothing for traces but frame pointers. A return address tells the function, and in baseline
and quick code the call. A trap there says where it is. Any other frame has the position of its function.

Names come from https://webassembly.github.io/spec/core/appendix/custom.html, which is read only to format a trace.
"""

from libc.stdint cimport UINT32_MAX, uint32_t

from jsengine.base.number_text cimport digit_character
from jsengine.base.text cimport Text, ascii_text, text_equals
from jsengine.heap.core_cells_gen cimport Function, Value, Vector
from jsengine.heap.value cimport UNDEFINED, as_int, from_int
from jsengine.heap.wasm_cells_gen cimport WasmModule
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Isolate, poll_isolate, store
from jsengine.objects.string_builder cimport (
    StringBuilder, append_ascii, append_string, append_unit, finish_string, start_string,
)
from jsengine.objects.vector cimport new_old_vector
from jsengine.runtime.errors cimport catch_exception
from jsengine.runtime.stack_trace cimport CapturedFrame, StackWalk, WasmFrameText
from jsengine.wasm.instantiation cimport wasm_name
from jsengine.wasm.module cimport DecodedModule, WasmCustomSection, WasmSpan, decoded_module
from jsengine.wasm.reader cimport WasmReader, take_byte, take_bytes, take_count, take_name, take_u32

cdef enum NameSubsection:
    MODULE_NAME
    FUNCTION_NAMES

cdef enum:
    # Capturing cannot be interrupted, so it gives up after looking at this many pieces of code.
    MOST_PIECES_SEARCHED = 1 << 22
    IDENTITY_DIGITS = 8


cdef void enlist_module(Isolate* vm, WasmModule* owner) noexcept nogil:
    cdef DecodedModule* module = decoded_module(owner)
    cdef Vector* anchor = new_old_vector(vm, 1)
    store(vm, anchor, anchor.items, owner)
    store(vm, owner, &owner.anchor, anchor)
    module.cell = <WasmModule**>anchor.items
    module.next, module.link = <DecodedModule*>vm.wasm_modules, <DecodedModule**>&vm.wasm_modules
    if module.next != NULL:
        module.next.link = &module.next
    vm.wasm_modules = module


cdef void delist_module(DecodedModule* module) noexcept nogil:
    if module.link != NULL:
        module.link[0] = module.next
    if module.next != NULL:
        module.next.link = module.link


# Capturing

cdef WasmPiece* piece_returned_to(DecodedModule* module, char* address) noexcept nogil:
    cdef WasmPiece* pieces = <WasmPiece*>module.pieces.data
    cdef size_t index
    for index in range(module.pieces.size // sizeof(WasmPiece)):
        if <size_t>(address - 1 - pieces[index].start) < pieces[index].size:
            return &pieces[index]
    return NULL


cdef uint32_t position_in(DecodedModule* module, WasmPiece* piece, char* address) noexcept nogil:
    cdef WasmSite* sites = <WasmSite*>module.sites.data + piece.first_site
    cdef uint32_t middle, low = 0, high = piece.site_count
    while low < high:
        middle = (low + high) // 2
        if piece.start + sites[middle].end < address:
            low = middle + 1
        else:
            high = middle
    # The stencil that enters a function comes before all of its calls.
    return sites[low].position if low < piece.site_count and address > piece.start + piece.entry_size else 0


cdef inline bint is_on_stack(StackWalk* walk, FrameRecord* record) noexcept nogil:
    return <size_t>walk.record <= <size_t>record < <size_t>walk.call


cdef FrameRecord* record_above(
    StackWalk* walk, DecodedModule* module, WasmPiece* piece, FrameRecord* record
) noexcept nogil:
    """Passes over the frames in which the same call ran before it moved to a higher tier."""
    while piece != NULL and piece.starts_at_loop and is_on_stack(walk, record):
        walk.searched += module.pieces.size // sizeof(WasmPiece)
        piece, record = piece_returned_to(module, record.return_address), record.caller
    return record


cdef bint next_wasm_frame(Isolate* vm, StackWalk* walk, CapturedFrame* frame) noexcept nogil:
    """Only a record that returns into WebAssembly code points at another."""
    cdef FrameRecord* record = <FrameRecord*>walk.record
    cdef DecodedModule* module = <DecodedModule*>vm.wasm_modules
    cdef WasmPiece* piece
    cdef uint32_t position
    if not is_on_stack(walk, record):
        return False
    while module != NULL and walk.searched < MOST_PIECES_SEARCHED:
        piece = piece_returned_to(module, record.return_address)
        if piece != NULL:
            walk.searched += piece - <WasmPiece*>module.pieces.data
            position = position_in(module, piece, record.return_address)
            if record == walk.call.exit and module.trap_position:
                position = module.trap_position
            walk.record = record_above(walk, module, piece, record.caller)
            frame[0] = CapturedFrame(
                <Function*>UNDEFINED, <Value>module.cell[0], from_int(piece.function), from_int(position)
            )
            return True
        walk.searched += 1 + module.pieces.size // sizeof(WasmPiece)
        module = module.next
    return False


# Describing

cdef int read_names(WasmReader* reader, uint32_t function, WasmSpan* names) except -1 nogil:
    """Fills in `names` by NameSubsection."""
    cdef WasmSpan contents, name
    cdef uint32_t index
    cdef int subsection = MODULE_NAME
    while reader.at < reader.end and subsection == MODULE_NAME:
        subsection = take_byte(reader)
        take_bytes(reader, take_count(reader, UINT32_MAX), &contents)
        reader.at = contents.data
        if subsection == MODULE_NAME:
            take_name(reader, &name)
            names[<int>MODULE_NAME] = name
    for _ in range(take_count(reader, UINT32_MAX) if subsection == FUNCTION_NAMES else 0):
        index = take_u32(reader)
        if index == function:
            take_name(reader, &name)
            names[<int>FUNCTION_NAMES] = name
            break
        take_bytes(reader, take_u32(reader), &name)
    return 0


cdef bint try_reading_names(Isolate* vm, WasmSpan section, uint32_t function, WasmSpan* names) noexcept nogil:
    cdef WasmReader reader = WasmReader(vm, section.data, section.data, section.data + section.size)
    cdef int outcome = -1
    try:
        outcome = read_names(&reader, function, names)
    finally:
        return outcome == 0


cdef int find_names(Isolate* vm, DecodedModule* module, uint32_t function, WasmSpan* names) except -1 nogil:
    """A malformed section does not make a module invalid. It has the names that come before the fault."""
    cdef WasmCustomSection* section = module.custom_sections
    names[<int>MODULE_NAME] = names[<int>FUNCTION_NAMES] = WasmSpan(NULL, 0)
    while section != NULL and not text_equals(Text(section.name.data, section.name.size, False), ascii_text("name")):
        section = section.next
        poll_isolate(vm, 1)
    if section != NULL and not try_reading_names(vm, section.contents, function, names):
        catch_exception(vm)
    return 0


cdef int describe_wasm_frame(Isolate* vm, CapturedFrame* frame, WasmFrameText* text) except -1 nogil:
    cdef DecodedModule* module = decoded_module(<WasmModule*>frame.this)
    cdef WasmSpan[2] names
    cdef StringBuilder url
    cdef int digit
    find_names(vm, module, as_int(frame.offset), names)
    text.module_name = wasm_name(vm, names[<int>MODULE_NAME])
    text.function_name = wasm_name(vm, names[<int>FUNCTION_NAMES])
    text.position = module.functions[as_int(frame.offset)].body.data - module.binary.data
    text.position += as_int(frame.is_awaiting)
    start_string(&url, vm)
    append_ascii(&url, "wasm://wasm/")
    if text.module_name.length:
        append_string(&url, text.module_name)
        append_unit(&url, c'-')
    # The size tells modules apart well enough.
    for digit in reversed(range(<int>IDENTITY_DIGITS)):
        append_unit(&url, digit_character(module.binary.size >> 4 * digit & 0xF))
    text.url = finish_string(&url)
    return 0


hooks.next_wasm_frame = <void*>next_wasm_frame
hooks.describe_wasm_frame = <void*>describe_wasm_frame
