"""Copies the reachable cells, breadth first, onto pages that are laid out as the old generation's are.

The layout tables say where the pointers are. A native pointer is stored relative to the engine's library if it points
into that; every other needs a rule here, so a new kind of cell is refused until it has one. The heap does not change.
"""

from libc.stdint cimport uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from jsengine.base.platform cimport trailing_zeros64
from jsengine.base.system cimport library_of
from jsengine.builtins.web.bytes cimport PINNED_VIEW
from jsengine.bytecode.format cimport FunctionTemplate
from jsengine.heap.blocks cimport free_block
from jsengine.heap.collections_cells_gen cimport KIND_ORDERED_TABLE, OrderedTable
from jsengine.heap.compiled_cells_gen cimport HotSpot, KIND_HOT_SPOT
from jsengine.heap.core_cells_gen cimport (
    Array, ArrayBuffer, Cell, Code, External, KIND_ARGUMENTS, KIND_ARRAY, KIND_ARRAY_BUFFER, KIND_CODE, KIND_DATA_VIEW,
    KIND_EXTERNAL, KIND_PROPERTY_TABLE, KIND_REALM, KIND_SHAPE, KIND_SHARED_ARRAY_BUFFER, KIND_STRING, KIND_TYPED_ARRAY,
    KIND_VECTOR, PropertyTable, Realm, Shape, String, TypedArray, Value,
)
from jsengine.heap.heap cimport GC_ARMED, GC_LARGE, GC_PERMANENT, Release
from jsengine.heap.intl_cells_gen cimport IntlService, KIND_INTL_SERVICE, KIND_TIME_ZONE, TimeZone
from jsengine.heap.pages cimport PAGE_BYTES, find_page
from jsengine.heap.promises_cells_gen cimport CallState, JobQueue, KIND_CALL_STATE, KIND_JOB_QUEUE
from jsengine.heap.spaces cimport (
    CellList, SIZE_CLASS_COUNT, SIZE_CLASS_OF, push_cell, size_class_bytes, spaces_of, visit_fields,
)
from jsengine.heap.text_cells_gen cimport KIND_REGEXP_DATA, RegExpData
from jsengine.heap.value cimport has_kind, is_cell
from jsengine.heap.wasm_cells_gen cimport (
    KIND_WASM_CONTEXT, KIND_WASM_MEMORY, KIND_WASM_MODULE, KIND_WASM_REFERENCE, WasmContext, WasmMemory, WasmModule,
    WasmReference,
)
from jsengine.image.blocks cimport (
    ATOMS_BLOCK, BLOCK_LARGE_CELL, BLOCK_MAPPED, BLOCK_PAGE, BLOCK_STORAGE, IsolateRecord, LIBRARY_BLOCK, MappedRecord,
    REVIVALS_BLOCK, ROOTS_BLOCK, Reference, RootRecord, RunRecord, engine_library, make_reference, referenced_block,
)
from jsengine.image.draft cimport (
    ImageDraft, add_block, append_reference, append_to_block, draft_address, draft_block, find_copy, is_linked,
    link_reference, record_copy,
)
from jsengine.image.native_maps_gen cimport NATIVE_POINTER_MAPS
from jsengine.image.source_writer cimport write_template
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.property_table cimport has_hash_index
from jsengine.objects.string cimport STRING_EXTENSIBLE
from jsengine.runtime.data.array_buffer cimport SharedMemory, release_shared_memory
from jsengine.runtime.data.mapped_memory cimport WANTED_BYTES, release_mapped_memory
from jsengine.runtime.language.regexp_object cimport pattern_code_bytes

cdef enum:
    RUN_BYTES = 4096

cdef struct HeapWriter:
    ImageDraft* draft
    Isolate* vm
    Release expendable
    Cell** refused
    char* library
    # The block that each size class is filling, or 0.
    size_t[SIZE_CLASS_COUNT] open_pages
    # The cells whose copies have not been linked yet, and the slots of the one whose turn it is.
    CellList pending
    CellList slots

# A cell, and where its copy is.
cdef struct CellCopy:
    Cell* original
    Reference place


cdef int refuse(HeapWriter* writer, void* cell) except -1 nogil:
    writer.refused[0] = <Cell*>cell
    return -1


cdef Reference library_reference(HeapWriter* writer, const void* address) except -1 nogil:
    """Zero for an address outside the library."""
    if not find_copy(writer.draft, address) and library_of(address) == writer.library:
        record_copy(writer.draft, address, make_reference(LIBRARY_BLOCK, <const char*>address - writer.library))
    cdef Reference reference = find_copy(writer.draft, address)
    return reference if referenced_block(reference) == LIBRARY_BLOCK else 0


# Placing cells

cdef inline size_t cell_bytes(Cell* cell) noexcept nogil:
    return find_page(cell).top - <char*>cell if cell.gc & GC_LARGE else cell.words * sizeof(Value)


cdef Reference place_large_cell(HeapWriter* writer, Cell* cell) except -1 nogil:
    writer.draft.heap_bytes += cell_bytes(cell)
    return append_to_block(writer.draft, add_block(writer.draft, BLOCK_LARGE_CELL), cell, cell_bytes(cell))


cdef Reference place_small_cell(HeapWriter* writer, Cell* cell) except -1 nogil:
    cdef ImageDraft* draft = writer.draft
    cdef int size_class = SIZE_CLASS_OF[cell.words]
    cdef size_t size = size_class_bytes(size_class), block = writer.open_pages[size_class]
    if block == 0 or draft_block(draft, block).contents.size + size > PAGE_BYTES:
        block = writer.open_pages[size_class] = add_block(draft, BLOCK_PAGE)
        draft_block(draft, block).size_class = size_class
        draft.heap_bytes += PAGE_BYTES
    cdef Reference place = append_to_block(draft, block, NULL, size)
    memcpy(draft_address(draft, place), cell, cell_bytes(cell))
    return place


cdef Reference reach(HeapWriter* writer, void* address) except -1 nogil:
    """Where the copy of a cell is, which is made if need be."""
    cdef Cell* cell = <Cell*>address
    if cell.gc & GC_PERMANENT:
        return make_reference(LIBRARY_BLOCK, <char*>cell - writer.library)
    cdef Reference place = find_copy(writer.draft, cell)
    if place:
        return place
    place = place_large_cell(writer, cell) if cell.gc & GC_LARGE else place_small_cell(writer, cell)
    (<Cell*>draft_address(writer.draft, place)).gc = GC_ARMED | cell.gc & GC_LARGE
    record_copy(writer.draft, cell, place)
    push_cell(&writer.pending, cell)
    return place


# The fields of one cell. Each `field` is in the original.

cdef inline Reference place_of(CellCopy* cell, const void* field) noexcept nogil:
    return cell.place + (<const char*>field - <char*>cell.original)


cdef inline int set_pointer(HeapWriter* writer, CellCopy* cell, const void* field, Reference target) except -1 nogil:
    return link_reference(writer.draft, place_of(cell, field), target)


cdef inline void* copy_in(HeapWriter* writer, CellCopy* cell) noexcept nogil:
    """Holds until the next cell is reached."""
    return draft_address(writer.draft, cell.place)


cdef inline bint is_unwritten(HeapWriter* writer, Reference place) noexcept nogil:
    return (<void**>draft_address(writer.draft, place))[0] != NULL and not is_linked(writer.draft, place)


cdef int set_interior_pointer(HeapWriter* writer, CellCopy* cell, const void* field, void* holder) except -1 nogil:
    cdef char* address = (<char**>field)[0]
    return set_pointer(writer, cell, field, reach(writer, holder) + (address - <char*>holder))


cdef int set_external(HeapWriter* writer, CellCopy* owner, External** field, Reference data) except -1 nogil:
    """Has the field point at a copy of its External, which owns `data`."""
    cdef bint is_new = not find_copy(writer.draft, field[0])
    cdef CellCopy external = CellCopy(<Cell*>field[0], reach(writer, field[0]))
    if is_new:
        set_pointer(writer, &external, &field[0].data, data)
        append_reference(writer.draft, REVIVALS_BLOCK, external.place)
        writer.draft.heap_bytes += field[0].size
    return set_pointer(writer, owner, field, external.place)


# The rules

cdef int write_string(HeapWriter* writer, CellCopy* cell, String* string) except -1 nogil:
    cdef size_t used = sizeof(String) + (<size_t>string.length << string.wide)
    if string.owner == NULL:
        # The room that a string has left to grow into holds whatever was there before.
        memset(<char*>copy_in(writer, cell) + used, 0, cell_bytes(cell.original) - used)
    if string.owner == string:
        append_reference(writer.draft, ATOMS_BLOCK, cell.place)
    if not string.flags & STRING_EXTENSIBLE:
        (<String*>copy_in(writer, cell)).hash = 0
    if string.data != NULL:
        set_interior_pointer(writer, cell, &string.data, string.owner if string.owner != NULL else string)
    return 0


cdef int write_code(HeapWriter* writer, CellCopy* cell, Code* code) except -1 nogil:
    """Installed machine code is dropped, and the feedback that it was made from is kept."""
    cdef ImageDraft* draft = writer.draft
    cdef Reference template = write_template(draft, <FunctionTemplate*>code.template)
    set_pointer(writer, cell, &code.template, template)
    # Any template keeps its source alive. The top-level one would bring along all the code that has run its course.
    set_external(writer, cell, &code.unit, template)
    set_pointer(writer, cell, &code.baseline, 0)
    set_pointer(writer, cell, &code.direct_entry, 0)
    set_pointer(writer, cell, &code.hint_base, 0)
    if code.feedback != NULL:
        set_pointer(writer, cell, &code.entry, library_reference(writer, hooks.interpret))
        set_pointer(writer, cell, &code.units, find_copy(draft, code.units))
        append_reference(draft, REVIVALS_BLOCK, cell.place)
    return 0


cdef void write_pattern(RegExpData* copy) noexcept nogil:
    copy.was_hot |= copy.program != NULL and pattern_code_bytes(copy.program) != 0
    copy.program = NULL


cdef Reference add_storage(HeapWriter* writer, const void* data, size_t size) except -1 nogil:
    """An External's own size is what the memory limit is charged, which is more than there is to copy."""
    return append_to_block(writer.draft, add_block(writer.draft, BLOCK_STORAGE), data, size)


cdef Reference write_shared_memory(HeapWriter* writer, External* storage) except -1 nogil:
    """Only the buffers of one heap go on sharing it."""
    cdef SharedMemory* memory = <SharedMemory*>storage.data
    cdef Reference place = find_copy(writer.draft, memory)
    cdef SharedMemory* copy
    if not place:
        place = add_storage(writer, memory, sizeof(SharedMemory) + max(memory.byte_length, memory.max_byte_length))
        record_copy(writer.draft, memory, place)
        copy = <SharedMemory*>draft_address(writer.draft, place)
        memset(copy, 0, sizeof(SharedMemory))
        copy.byte_length, copy.max_byte_length = memory.byte_length, memory.max_byte_length
    (<SharedMemory*>draft_address(writer.draft, place)).references += 1
    return place


cdef Reference write_mapped_memory(HeapWriter* writer, External* storage) except -1 nogil:
    cdef char* start = <char*>storage.data
    cdef MappedRecord head = MappedRecord(storage.size, (<SharedMemory*>start).data[<int>WANTED_BYTES])
    cdef RunRecord run = RunRecord(RUN_BYTES, RUN_BYTES)
    cdef Reference place = find_copy(writer.draft, start)
    if place:
        return place
    place = append_to_block(writer.draft, add_block(writer.draft, BLOCK_MAPPED), &head, sizeof(head))
    record_copy(writer.draft, start, place)
    # The first run would have only the header.
    while run.offset < storage.size:
        if start[run.offset] or memcmp(start + run.offset, start + run.offset + 1, RUN_BYTES - 1):
            append_to_block(writer.draft, referenced_block(place), &run, sizeof(run))
            append_to_block(writer.draft, referenced_block(place), start + run.offset, RUN_BYTES)
        run.offset += RUN_BYTES
    return place


cdef Reference write_bytes_of(HeapWriter* writer, ArrayBuffer* buffer) except -1 nogil:
    """Where the copy of an attached buffer's first byte is."""
    cdef External* storage = buffer.storage
    cdef CellCopy cell = CellCopy(<Cell*>buffer, reach(writer, buffer))
    cdef Reference place
    if is_unwritten(writer, place_of(&cell, &buffer.data)):
        if storage.release == <void*>release_shared_memory:
            place = write_shared_memory(writer, storage)
        elif storage.release == <void*>release_mapped_memory:
            place = write_mapped_memory(writer, storage)
        elif storage.release == <void*>free_block:
            place = add_storage(writer, buffer.data, buffer.byte_length)
        else:
            return refuse(writer, buffer)
        set_external(writer, &cell, &buffer.storage, place)
        set_pointer(writer, &cell, &buffer.data, place + (<char*>buffer.data - <char*>storage.data))
        (<ArrayBuffer*>copy_in(writer, &cell)).views &= PINNED_VIEW
    return <Reference>(<ArrayBuffer*>copy_in(writer, &cell)).data


cdef int write_view(HeapWriter* writer, CellCopy* cell, TypedArray* view) except -1 nogil:
    if view.data == NULL or view.buffer.data == NULL:
        return set_pointer(writer, cell, &view.data, 0)
    return set_pointer(writer, cell, &view.data, write_bytes_of(writer, view.buffer) + view.byte_offset)


cdef int write_wasm_cell(HeapWriter* writer, CellCopy* cell) except -1 nogil:
    """wasm/revival.pyx makes again what is dropped here."""
    cdef WasmModule* module = <WasmModule*>cell.original
    cdef WasmMemory* memory = <WasmMemory*>cell.original
    cdef WasmContext* context
    cdef Reference place
    if cell.original.kind == KIND_WASM_MODULE:
        set_external(writer, cell, &module.source, add_storage(writer, module.source.data, module.source.size))
        set_pointer(writer, cell, &module.storage, 0)
    elif cell.original.kind == KIND_WASM_MEMORY:
        place = write_mapped_memory(writer, memory.storage)
        set_external(writer, cell, &memory.storage, place)
        set_pointer(writer, cell, &memory.base, place + (memory.base - <uint8_t*>memory.storage.data))
    elif cell.original.kind == KIND_WASM_REFERENCE:
        (<WasmReference*>copy_in(writer, cell)).entry = NULL
    elif cell.original.kind == KIND_WASM_CONTEXT:
        context = <WasmContext*>copy_in(writer, cell)
        context.memory_base, context.tail_row = NULL, NULL
        context.limits = context.entries = context.module = NULL
        memset(&context.caught, 0, <char*>(context + 1) - <char*>&context.caught)
    return 0


cdef bint has_hashes(Cell* cell) noexcept nogil:
    """Each copy has a seed of its own, or whoever has the image could choose keys that collide in all of them."""
    if cell.kind == KIND_SHAPE:
        return (<Shape*>cell).transitions != NULL and (<Shape*>cell).transitions.capacity > 1
    if cell.kind == KIND_ORDERED_TABLE:
        return (<OrderedTable*>cell).count and (<OrderedTable*>cell).successor == NULL
    return cell.kind == KIND_PROPERTY_TABLE and has_hash_index(<PropertyTable*>cell)


cdef int apply_rule(HeapWriter* writer, CellCopy* cell) except -1 nogil:
    cdef Cell* original = cell.original
    cdef Realm* realm
    if original.kind == KIND_STRING:
        write_string(writer, cell, <String*>original)
    elif original.kind == KIND_ARRAY or original.kind == KIND_ARGUMENTS:
        set_interior_pointer(writer, cell, &(<Array*>original).items, (<Array*>original).vector)
    elif has_hashes(original):
        append_reference(writer.draft, REVIVALS_BLOCK, cell.place)
    elif original.kind == KIND_CODE:
        write_code(writer, cell, <Code*>original)
    elif original.kind == KIND_ARRAY_BUFFER or original.kind == KIND_SHARED_ARRAY_BUFFER:
        if (<ArrayBuffer*>original).data != NULL:
            write_bytes_of(writer, <ArrayBuffer*>original)
        else:
            set_pointer(writer, cell, &(<ArrayBuffer*>original).storage, 0)
            (<ArrayBuffer*>copy_in(writer, cell)).views = 0
    elif original.kind == KIND_TYPED_ARRAY or original.kind == KIND_DATA_VIEW:
        write_view(writer, cell, <TypedArray*>original)
    elif original.kind == KIND_HOT_SPOT:
        (<HotSpot*>copy_in(writer, cell)).unit, (<HotSpot*>copy_in(writer, cell)).has_loop_unit = NULL, False
    elif original.kind == KIND_REGEXP_DATA:
        write_pattern(<RegExpData*>copy_in(writer, cell))
    elif original.kind == KIND_INTL_SERVICE:
        (<IntlService*>copy_in(writer, cell)).handles = NULL
    elif original.kind == KIND_TIME_ZONE:
        (<TimeZone*>copy_in(writer, cell)).named = NULL
    elif original.kind == KIND_JOB_QUEUE:
        (<JobQueue*>copy_in(writer, cell)).collections_seen = 0
    elif original.kind == KIND_CALL_STATE:
        set_pointer(writer, cell, &(<CallState*>original).link, 0)
    elif original.kind == KIND_REALM:
        # Math.random seeds itself anew.
        realm = <Realm*>copy_in(writer, cell)
        realm.random_low = realm.random_high = realm.random_era = 0
        realm.embedder = NULL
    else:
        write_wasm_cell(writer, cell)
    return 0


# Everything that has no rule

cdef int link_native_fields(HeapWriter* writer, CellCopy* cell) except -1 nogil:
    cdef uint64_t words = NATIVE_POINTER_MAPS[cell.original.kind]
    cdef void** field
    cdef Reference target
    while words:
        field = <void**>cell.original + trailing_zeros64(words)
        words &= words - 1
        if is_unwritten(writer, place_of(cell, field)):
            target = library_reference(writer, field[0])
            if target == 0:
                refuse(writer, cell.original)
            set_pointer(writer, cell, field, target)
    return 0


cdef void list_slot(void* slots, Value* slot) noexcept nogil:
    if is_cell(slot[0]) and slot[0] != NULL:
        push_cell(<CellList*>slots, slot)


cdef int link_traced_fields(HeapWriter* writer, CellCopy* cell) except -1 nogil:
    cdef size_t index
    cdef Value* slot
    writer.slots.count = 0
    visit_fields(cell.original, list_slot, &writer.slots)
    for index in range(writer.slots.count):
        slot = <Value*>writer.slots.items[index]
        if not is_unwritten(writer, place_of(cell, slot)):
            continue
        if not has_kind(slot[0], KIND_EXTERNAL):
            set_pointer(writer, cell, slot, reach(writer, slot[0]))
        elif cell.original.kind == KIND_VECTOR and (<External*>slot[0]).release == <void*>writer.expendable:
            set_pointer(writer, cell, slot, 0)
        else:
            refuse(writer, cell.original)
    return 0


cdef int write_roots(HeapWriter* writer, Value contents) except -1 nogil:
    cdef Isolate* vm = writer.vm
    cdef IsolateRecord isolate = IsolateRecord(reach(writer, contents))
    cdef RootRecord root
    cdef size_t index
    cdef void* slot
    append_to_block(writer.draft, ROOTS_BLOCK, &isolate, sizeof(IsolateRecord))
    spaces_of(&vm.heap).roots.visit_roots(&vm.heap, list_slot, &writer.slots)
    for index in range(writer.slots.count):
        slot = writer.slots.items[index]
        # The lookup caches hash by address.
        if slot != &vm.handles and slot != &vm.load_cache and slot != &vm.store_cache:
            root = RootRecord(<char*>slot - <char*>vm, reach(writer, (<void**>slot)[0]))
            append_to_block(writer.draft, ROOTS_BLOCK, &root, sizeof(RootRecord))
    return 0


cdef bint write_heap(ImageDraft* draft, Isolate* vm, Value contents, Release expendable, Cell** refused) noexcept nogil:
    cdef HeapWriter writer
    cdef CellCopy cell
    cdef size_t done = 0
    cdef bint is_written = False
    memset(&writer, 0, sizeof(HeapWriter))
    writer.draft, writer.vm, writer.expendable, writer.refused = draft, vm, expendable, refused
    writer.library = engine_library()
    refused[0] = NULL
    try:
        write_roots(&writer, contents)
        while done < writer.pending.count:
            cell = CellCopy(writer.pending.items[done], find_copy(draft, writer.pending.items[done]))
            apply_rule(&writer, &cell)
            link_native_fields(&writer, &cell)
            link_traced_fields(&writer, &cell)
            done += 1
        is_written = True
    finally:
        free(writer.pending.items)
        free(writer.slots.items)
        return is_written
