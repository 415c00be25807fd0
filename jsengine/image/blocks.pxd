"""The format of an image: a table of blocks, each of which lies in one piece when loaded.

A pointer is stored as a Reference, and a bitmap after each block says which of its words are those. Loading a block is
thus one copy, and one addition for each pointer. Only the build that wrote an image can read it.
"""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.base.system cimport library_of

# A block's number above REFERENCE_SHIFT, and an offset into it below. Zero stands for NULL.
ctypedef uint64_t Reference

cdef enum:
    REFERENCE_SHIFT = 36
    WORDS_PER_BITMAP_WORD = 64

# Every image starts with these blocks. The first is empty; the others are lists, which are read where they lie.
cdef enum FixedBlock:
    LIBRARY_BLOCK  # stands for the engine's library, which has the permanent cells and the native functions
    SOURCES_BLOCK  # the source of each script
    TEMPLATE_BLOCK  # the top-level code of the one script, in an image with no heap
    ROOTS_BLOCK  # an IsolateRecord, and then a RootRecord for each root
    ATOMS_BLOCK  # the interned strings
    REVIVALS_BLOCK  # the cells that need more than relocation
    FIXED_BLOCK_COUNT

cdef enum BlockKind:
    BLOCK_FIXED
    BLOCK_SOURCE  # a Source, its text and all that was compiled from it; loaded once, and shared by all heaps
    BLOCK_PAGE  # old cells of one size class
    BLOCK_LARGE_CELL
    BLOCK_STORAGE  # what an External owns
    BLOCK_MAPPED  # the same for a WebAssembly memory: a MappedRecord, then a RunRecord for each part not zero

# Offsets count from the start of the image. The bitmap lies after the contents, which are padded to a whole word.
cdef struct BlockHeader:
    uint32_t kind
    uint32_t size_class
    uint64_t offset
    uint64_t size
    uint64_t bitmap_words

cdef struct ImageHeader:
    uint64_t block_count
    uint64_t heap_bytes  # what a copy of the heap counts against a memory limit
    BlockHeader[0] blocks

cdef struct MappedRecord:
    uint64_t size
    uint64_t wanted

# Its bytes follow it.
cdef struct RunRecord:
    uint64_t offset
    uint64_t size

cdef struct IsolateRecord:
    Reference contents  # the cell that the embedder saved

cdef struct RootRecord:
    uint64_t offset  # in the Isolate
    Reference value


cdef inline Reference make_reference(size_t block, size_t offset) noexcept nogil:
    return <Reference>block << REFERENCE_SHIFT | offset


cdef inline size_t referenced_block(Reference reference) noexcept nogil:
    return reference >> REFERENCE_SHIFT


cdef inline size_t referenced_offset(Reference reference) noexcept nogil:
    return reference & (<Reference>1 << REFERENCE_SHIFT) - 1


cdef inline size_t whole_words(size_t size) noexcept nogil:
    return (size + 7) & ~<size_t>7


cdef inline const char* block_contents(const ImageHeader* image, size_t block) noexcept nogil:
    return <const char*>image + image.blocks[block].offset


cdef inline size_t listed_count(const ImageHeader* image, FixedBlock block) noexcept nogil:
    return image.blocks[<int>block].size // sizeof(Reference)


cdef inline char* engine_library() noexcept nogil:
    return library_of(<void*>library_of)
