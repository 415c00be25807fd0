"""Source text, its line table, and the memory that lasts as long as it does."""

from libc.stdint cimport uint16_t, uint32_t, uint8_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from jsengine.base.limits cimport EXCESS_MEMORY, Limits
from jsengine.base.lock cimport acquire_lock, release_lock
from jsengine.base.platform cimport atomic_add, fatal, likely
from jsengine.base.text cimport Text, text_at, text_copy, text_fits_latin1, text_slice
from jsengine.base.unicode cimport is_line_terminator

cdef enum:
    SMALLEST_CHUNK = 256
    LARGEST_CHUNK = 32 * 1024
    # The scanner looks a few bytes ahead, and names are read a word at a time.
    PADDING = 16


cdef Source* source_new(Limits* limits, Text text, Text filename) except NULL nogil:
    cdef bint wide = text.wide and not text_fits_latin1(text)
    cdef size_t filename_size = (<size_t>filename.length << filename.wide) + 1 & ~<size_t>1
    cdef size_t wide_size = <size_t>text.length * 2 if wide else 0
    cdef size_t size = sizeof(Source) + filename_size + wide_size + text.length + PADDING
    cdef Source* source = <Source*>malloc(size)
    cdef size_t index
    cdef const uint16_t* units = <const uint16_t*>text.data
    if source == NULL:
        limits.exceed(limits, EXCESS_MEMORY)
    cdef char* filename_copy = <char*>(source + 1)
    cdef char* wide_copy = filename_copy + filename_size
    cdef uint8_t* narrow = <uint8_t*>wide_copy + wide_size
    memset(source, 0, sizeof(Source))
    text_copy(filename_copy, filename.wide, filename)
    if wide:
        memcpy(wide_copy, units, wide_size)
        for index in range(text.length):
            narrow[index] = min(units[index], 0xFF)
    else:
        text_copy(narrow, False, text)
    memset(narrow + text.length, 0, PADDING)
    source.text = Text(wide_copy, text.length, wide)
    source.filename = Text(filename_copy, filename.length, filename.wide)
    source.bytes = narrow
    source.references = 1
    source.memory = size
    return source


cdef void source_retain(Source* source) noexcept nogil:
    atomic_add(&source.references, 1)


cdef void source_release(Source* source) noexcept nogil:
    cdef Source* outer
    cdef SourceChunk* chunk
    while source != NULL and atomic_add(&source.references, -1) == 0:
        while source.chunk != NULL:
            chunk = source.chunk
            source.chunk = chunk.previous
            free(chunk)
        outer = source.outer
        free(source.line_starts)
        free(source)
        source = outer


cdef void* source_allocate(Source* source, Limits* limits, size_t size) except NULL nogil:
    cdef size_t chunk_size
    cdef SourceChunk* chunk
    cdef char* block = NULL
    size = (size + 7) & ~<size_t>7
    acquire_lock(&source.lock)
    if size >= <size_t>(source.end - source.top):
        chunk_size = sizeof(SourceChunk) + size + min(<size_t>source.text.length + SMALLEST_CHUNK, LARGEST_CHUNK)
        chunk = <SourceChunk*>calloc(1, chunk_size)
        if chunk != NULL:
            chunk.previous = source.chunk
            source.chunk = chunk
            source.memory += chunk_size
            source.top = <char*>(chunk + 1)
            source.end = <char*>chunk + chunk_size
    if size < <size_t>(source.end - source.top):
        block = source.top
        source.top += size
    release_lock(&source.lock)
    if block == NULL:
        limits.exceed(limits, EXCESS_MEMORY)
    return block


cdef uint32_t find_line_starts(Source* source, uint32_t* starts) noexcept nogil:
    """Counts the lines, and records where each starts unless `starts` is NULL."""
    cdef const uint8_t* narrow = source.bytes
    cdef uint32_t count = 1, index
    cdef uint8_t byte
    for index in range(source.text.length):
        byte = narrow[index]
        if likely(c'\r' < byte < 0xFF):
            continue
        if is_line_terminator(text_at(source.text, index)) and not (byte == c'\r' and narrow[index + 1] == c'\n'):
            if starts != NULL:
                starts[count] = index + 1
            count += 1
    return count


cdef void source_locate(Source* source, uint32_t position, uint32_t* line, uint32_t* column) noexcept nogil:
    cdef uint32_t low = 0, high, middle
    acquire_lock(&source.lock)
    if source.line_starts == NULL:
        source.line_count = find_line_starts(source, NULL)
        source.line_starts = <uint32_t*>calloc(source.line_count, sizeof(uint32_t))
        if source.line_starts == NULL:
            fatal("out of memory for a line table")
        find_line_starts(source, source.line_starts)
    release_lock(&source.lock)
    high = source.line_count
    while high - low > 1:
        middle = low + (high - low) // 2
        if source.line_starts[middle] <= position:
            low = middle
        else:
            high = middle
    line[0] = low + 1
    column[0] = position - source.line_starts[low] + 1


cdef Text source_line_at(Source* source, uint32_t position) noexcept nogil:
    cdef uint32_t line = 0, column = 0
    source_locate(source, position, &line, &column)
    cdef uint32_t start = source.line_starts[line - 1]
    cdef uint32_t end = source.line_starts[line] if line < source.line_count else source.text.length
    while end > start and is_line_terminator(text_at(source.text, end - 1)):
        end -= 1
    return text_slice(source.text, start, end)
