"""Sources are relocated where they lie, once; the other blocks are copied for each heap. Nothing here collects."""

from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy

from jsengine.base.platform cimport atomic_add, trailing_zeros64
from jsengine.builtins.realm cimport install_engine_hooks
from jsengine.bytecode.format cimport FunctionTemplate, template_retain
from jsengine.heap.collections_cells_gen cimport OrderedTable
from jsengine.heap.core_cells_gen cimport (
    Cell, Code, External, KIND_CODE, KIND_EXTERNAL, KIND_FILLER, KIND_PROPERTY_TABLE, KIND_SHAPE, PropertyTable, Shape,
    String, Value,
)
from jsengine.heap.heap cimport Heap, allocate_old, resize_external
from jsengine.heap.pages cimport PAGE_BYTES, hold_page_reserve
from jsengine.heap.spaces cimport add_filled_page, push_cell, spaces_of
from jsengine.image.blocks cimport (
    ATOMS_BLOCK, BLOCK_LARGE_CELL, BLOCK_MAPPED, BLOCK_PAGE, BLOCK_SOURCE, BLOCK_STORAGE, BlockHeader,
    FIXED_BLOCK_COUNT, FixedBlock, ImageHeader, IsolateRecord, LIBRARY_BLOCK, MappedRecord, REVIVALS_BLOCK, ROOTS_BLOCK,
    Reference, RootRecord, RunRecord, SOURCES_BLOCK, TEMPLATE_BLOCK, WORDS_PER_BITMAP_WORD, block_contents,
    engine_library, listed_count, referenced_block, referenced_offset,
)
from jsengine.interpreter.handover cimport CODE_IS_WARM, grant_first_budget
from jsengine.objects.atoms cimport adopt_atom, reserve_atoms
from jsengine.objects.function cimport release_code_unit
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.property_table cimport rehash_properties
from jsengine.objects.shape cimport rehash_transitions
from jsengine.runtime.data.mapped_memory cimport map_memory, release_mapped_memory
from jsengine.runtime.data.ordered_table cimport rehash_entries
from jsengine.syntax.source cimport Source, SourceHome, source_release, source_retain


cdef inline void* resolve(char** addresses, Reference reference) noexcept nogil:
    return addresses[referenced_block(reference)] + referenced_offset(reference)


cdef inline void* listed(const LoadedImage* image, char** addresses, FixedBlock block, size_t index) noexcept nogil:
    return resolve(addresses, (<const Reference*>block_contents(image.header, block))[index])


cdef void relocate_block(const ImageHeader* header, char** addresses, size_t number) noexcept nogil:
    cdef const BlockHeader* block = &header.blocks[number]
    cdef const uint64_t* bitmap = <const uint64_t*>(block_contents(header, number) + block.size)
    cdef void** words = <void**>addresses[number]
    cdef void** word
    cdef size_t index
    cdef uint64_t bits
    for index in range(block.bitmap_words):
        bits = bitmap[index]
        while bits:
            word = words + index * WORDS_PER_BITMAP_WORD + trailing_zeros64(bits)
            word[0] = resolve(addresses, <Reference>word[0])
            bits &= bits - 1


# Sources

cdef void revive_source(Source* source, SourceHome* home, size_t size) noexcept nogil:
    source.memory = size
    source.home = home
    atomic_add(&home.references, 1)
    source_retain(source)
    if source.outer != NULL:
        source_retain(source.outer)


cdef bint load_image(LoadedImage* image, SourceHome* home, size_t offset) noexcept nogil:
    cdef const ImageHeader* header = <const ImageHeader*>(<char*>home.contents + offset)
    cdef char** addresses = <char**>calloc(header.block_count, sizeof(char*))
    cdef size_t number
    image[0] = LoadedImage(header, addresses)
    if addresses == NULL:
        return False
    addresses[<int>LIBRARY_BLOCK] = engine_library()
    for number in range(header.block_count):
        if header.blocks[number].kind == BLOCK_SOURCE:
            addresses[number] = <char*>block_contents(header, number)
    for number in range(header.block_count):
        if header.blocks[number].kind == BLOCK_SOURCE:
            relocate_block(header, addresses, number)
            revive_source(<Source*>addresses[number], home, header.blocks[number].size)
    return True


cdef void unload_image(LoadedImage* image) noexcept nogil:
    cdef size_t number
    if image.addresses == NULL:
        return
    for number in range(image.header.block_count):
        if image.header.blocks[number].kind == BLOCK_SOURCE:
            source_release(<Source*>image.addresses[number])
    free(image.addresses)
    image.addresses = NULL


cdef Source* image_source(const LoadedImage* image, size_t index) noexcept nogil:
    return <Source*>listed(image, image.addresses, SOURCES_BLOCK, index)


cdef FunctionTemplate* image_template(const LoadedImage* image) noexcept nogil:
    return <FunctionTemplate*>listed(image, image.addresses, TEMPLATE_BLOCK, 0)


# Heaps

cdef char* load_mapped_memory(const ImageHeader* header, size_t number) noexcept nogil:
    cdef const MappedRecord* head = <const MappedRecord*>block_contents(header, number)
    cdef const RunRecord* run = <const RunRecord*>(head + 1)
    cdef char* start = <char*>map_memory(head.size, head.wanted)
    while start != NULL and <const char*>run < <const char*>head + header.blocks[number].size:
        memcpy(start + run.offset, run + 1, run.size)
        run = <const RunRecord*>(<const char*>(run + 1) + run.size)
    return start


cdef bint allocate_storage(const ImageHeader* header, char** addresses) noexcept nogil:
    """All of it, or none."""
    cdef size_t number, earlier
    for number in range(header.block_count):
        if header.blocks[number].kind == BLOCK_STORAGE:
            addresses[number] = <char*>malloc(max(header.blocks[number].size, <uint64_t>1))
        elif header.blocks[number].kind == BLOCK_MAPPED:
            addresses[number] = load_mapped_memory(header, number)
        else:
            continue
        if addresses[number] == NULL:
            for earlier in range(number):
                if header.blocks[earlier].kind == BLOCK_STORAGE:
                    free(addresses[earlier])
                elif header.blocks[earlier].kind == BLOCK_MAPPED:
                    release_mapped_memory(addresses[earlier])
            return False
    return True


cdef void allocate_cells(const ImageHeader* header, char** addresses, Heap* heap) noexcept nogil:
    cdef size_t number
    cdef const BlockHeader* block
    for number in range(header.block_count):
        block = &header.blocks[number]
        if block.kind == BLOCK_PAGE:
            addresses[number] = add_filled_page(spaces_of(heap), block.size_class, block.size)
        elif block.kind == BLOCK_LARGE_CELL:
            addresses[number] = <char*>allocate_old(heap, KIND_FILLER, block.size)


cdef void revive_code(Isolate* vm, Code* code) noexcept nogil:
    code.hint_base = &code.hints.data[0] - (<size_t>code.units >> 1)
    cdef bint was_warm = code.flags & CODE_IS_WARM
    grant_first_budget(vm, code)
    if was_warm:
        code.budget = min(code.budget, <int32_t>code.hints.size)


cdef void revive_external(Isolate* vm, External* external) noexcept nogil:
    cdef size_t size = external.size
    if external.release == <void*>release_code_unit:
        template_retain(<FunctionTemplate*>external.data)
    push_cell(&spaces_of(&vm.heap).old_externals, external)
    external.size = 0
    resize_external(&vm.heap, external, size)


cdef void revive_cell(Isolate* vm, Cell* cell) noexcept nogil:
    if cell.kind == KIND_CODE:
        revive_code(vm, <Code*>cell)
    elif cell.kind == KIND_EXTERNAL:
        revive_external(vm, <External*>cell)
    elif cell.kind == KIND_PROPERTY_TABLE:
        rehash_properties(vm, <PropertyTable*>cell)
    elif cell.kind == KIND_SHAPE:
        rehash_transitions((<Shape*>cell).transitions)
    else:
        rehash_entries(vm, <OrderedTable*>cell)


cdef Value restore_roots(const LoadedImage* image, char** addresses, Isolate* vm) noexcept nogil:
    cdef const IsolateRecord* isolate = <const IsolateRecord*>block_contents(image.header, ROOTS_BLOCK)
    cdef const RootRecord* root = <const RootRecord*>(isolate + 1)
    while <const char*>root < <const char*>isolate + image.header.blocks[<int>ROOTS_BLOCK].size:
        (<void**>(<char*>vm + root.offset))[0] = resolve(addresses, root.value)
        root += 1
    return <Value>resolve(addresses, isolate.contents)


cdef Value restore_heap(const LoadedImage* image, Isolate* vm) noexcept nogil:
    cdef const ImageHeader* header = image.header
    cdef char** addresses = <char**>malloc(header.block_count * sizeof(char*))
    cdef size_t index
    if addresses == NULL:
        return NULL
    memcpy(addresses, image.addresses, header.block_count * sizeof(char*))
    if not (hold_page_reserve(header.heap_bytes // PAGE_BYTES) and allocate_storage(header, addresses)):
        free(addresses)
        return NULL
    install_engine_hooks(vm)
    allocate_cells(header, addresses, &vm.heap)
    for index in range(<size_t>FIXED_BLOCK_COUNT, header.block_count):
        if header.blocks[index].kind not in (BLOCK_SOURCE, BLOCK_MAPPED):
            memcpy(addresses[index], block_contents(header, index), header.blocks[index].size)
            relocate_block(header, addresses, index)
    reserve_atoms(vm, listed_count(header, ATOMS_BLOCK))
    for index in range(listed_count(header, ATOMS_BLOCK)):
        adopt_atom(vm, <String*>listed(image, addresses, ATOMS_BLOCK, index))
    for index in range(listed_count(header, REVIVALS_BLOCK)):
        revive_cell(vm, <Cell*>listed(image, addresses, REVIVALS_BLOCK, index))
    cdef Value contents = restore_roots(image, addresses, vm)
    free(addresses)
    return contents
