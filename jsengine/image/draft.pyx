"""Growing blocks, their bitmaps, and the table of what has been copied into them."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from jsengine.base.buffer cimport Buffer, buffer_append, buffer_extend, buffer_free, buffer_init
from jsengine.base.limits cimport init_standalone_limits
from jsengine.image.blocks cimport (
    BLOCK_FIXED, BlockHeader, BlockKind, FIXED_BLOCK_COUNT, ImageHeader, Reference, WORDS_PER_BITMAP_WORD,
    make_reference, referenced_block, referenced_offset, whole_words,
)

cdef enum:
    FIRST_COPY_CAPACITY = 1024


cdef bint start_draft(ImageDraft* draft) noexcept nogil:
    memset(draft, 0, sizeof(ImageDraft))
    init_standalone_limits(&draft.limits)
    buffer_init(&draft.blocks, &draft.limits)
    try:
        for _ in range(<int>FIXED_BLOCK_COUNT):
            add_block(draft, BLOCK_FIXED)
        resize_copies(draft, FIRST_COPY_CAPACITY)
    finally:
        return draft.copies != NULL


cdef inline size_t block_count(ImageDraft* draft) noexcept nogil:
    return draft.blocks.size // sizeof(DraftBlock)


cdef void free_draft(ImageDraft* draft) noexcept nogil:
    cdef size_t block
    for block in range(block_count(draft)):
        buffer_free(&draft_block(draft, block).contents)
        buffer_free(&draft_block(draft, block).bitmap)
    buffer_free(&draft.blocks)
    free(draft.copies)


# Blocks

cdef DraftBlock* draft_block(ImageDraft* draft, size_t block) noexcept nogil:
    return <DraftBlock*>draft.blocks.data + block


cdef Py_ssize_t add_block(ImageDraft* draft, BlockKind kind) except -1 nogil:
    cdef DraftBlock* block = <DraftBlock*>buffer_extend(&draft.blocks, sizeof(DraftBlock))
    block.kind = kind
    block.size_class = 0
    buffer_init(&block.contents, &draft.limits)
    buffer_init(&block.bitmap, &draft.limits)
    return block_count(draft) - 1


cdef int extend_with_zeroes(Buffer* buffer, size_t size) except -1 nogil:
    cdef void* added = buffer_extend(buffer, size)
    memset(added, 0, size)
    return 0


cdef Reference append_to_block(ImageDraft* draft, size_t block, const void* data, size_t size) except -1 nogil:
    cdef Buffer* contents = &draft_block(draft, block).contents
    cdef size_t offset = contents.size
    if data != NULL:
        buffer_append(contents, data, size)
    extend_with_zeroes(contents, offset + whole_words(size) - contents.size)
    return make_reference(block, offset)


cdef int append_reference(ImageDraft* draft, size_t block, Reference target) except -1 nogil:
    append_to_block(draft, block, &target, sizeof(Reference))
    return 0


cdef void* draft_address(ImageDraft* draft, Reference place) noexcept nogil:
    return draft_block(draft, referenced_block(place)).contents.data + referenced_offset(place)


cdef int link_reference(ImageDraft* draft, Reference place, Reference target) except -1 nogil:
    cdef Buffer* bitmap = &draft_block(draft, referenced_block(place)).bitmap
    cdef size_t word = referenced_offset(place) // sizeof(Reference)
    cdef size_t needed = (word // WORDS_PER_BITMAP_WORD + 1) * sizeof(uint64_t)
    (<Reference*>draft_address(draft, place))[0] = target
    if target == 0:
        return 0
    if needed > bitmap.size:
        extend_with_zeroes(bitmap, needed - bitmap.size)
    (<uint64_t*>bitmap.data)[word // WORDS_PER_BITMAP_WORD] |= 1ULL << word % WORDS_PER_BITMAP_WORD
    return 0


cdef bint is_linked(ImageDraft* draft, Reference place) noexcept nogil:
    cdef Buffer* bitmap = &draft_block(draft, referenced_block(place)).bitmap
    cdef size_t word = referenced_offset(place) // sizeof(Reference)
    if word // WORDS_PER_BITMAP_WORD >= bitmap.size // sizeof(uint64_t):
        return False
    return (<uint64_t*>bitmap.data)[word // WORDS_PER_BITMAP_WORD] >> word % WORDS_PER_BITMAP_WORD & 1


# Copies

cdef inline CopyRecord* place_of_copy(ImageDraft* draft, const void* original) noexcept nogil:
    cdef size_t mask = draft.copy_capacity - 1
    cdef size_t position = <size_t>original * 0x9E3779B97F4A7C15ULL >> 28 & mask
    while draft.copies[position].original != NULL and draft.copies[position].original != original:
        position = (position + 1) & mask
    return &draft.copies[position]


cdef int resize_copies(ImageDraft* draft, size_t capacity) except -1 nogil:
    cdef CopyRecord* old = draft.copies
    cdef size_t index, old_capacity = draft.copy_capacity
    cdef CopyRecord* copies = <CopyRecord*>calloc(capacity, sizeof(CopyRecord))
    if copies == NULL:
        return -1
    draft.copies, draft.copy_capacity = copies, capacity
    for index in range(old_capacity):
        if old[index].original != NULL:
            place_of_copy(draft, old[index].original)[0] = old[index]
    free(old)
    return 0


cdef Reference find_copy(ImageDraft* draft, const void* original) noexcept nogil:
    return place_of_copy(draft, original).copy


cdef int record_copy(ImageDraft* draft, const void* original, Reference copy) except -1 nogil:
    if draft.copy_count * 2 >= draft.copy_capacity:
        resize_copies(draft, draft.copy_capacity * 2)
    place_of_copy(draft, original)[0] = CopyRecord(original, copy)
    draft.copy_count += 1
    return 0


# The finished image

cdef inline size_t table_size(ImageDraft* draft) noexcept nogil:
    return sizeof(ImageHeader) + block_count(draft) * sizeof(BlockHeader)


cdef size_t finished_size(ImageDraft* draft) noexcept nogil:
    cdef size_t block, size = table_size(draft)
    for block in range(block_count(draft)):
        size += draft_block(draft, block).contents.size + draft_block(draft, block).bitmap.size
    return size


cdef inline size_t put_buffer(char* destination, Buffer* buffer) noexcept nogil:
    if buffer.size:
        memcpy(destination, buffer.data, buffer.size)
    return buffer.size


cdef void finish_draft(ImageDraft* draft, char* destination) noexcept nogil:
    cdef ImageHeader* image = <ImageHeader*>destination
    cdef size_t number, offset = table_size(draft)
    cdef DraftBlock* block
    image.block_count = block_count(draft)
    image.heap_bytes = draft.heap_bytes
    for number in range(image.block_count):
        block = draft_block(draft, number)
        image.blocks[number] = BlockHeader(
            block.kind, block.size_class, offset, block.contents.size, block.bitmap.size // sizeof(uint64_t)
        )
        offset += put_buffer(destination + offset, &block.contents)
        offset += put_buffer(destination + offset, &block.bitmap)
