"""Source text, its line table, and the memory that lasts as long as it does."""

from libc.stdint cimport uint16_t, uint32_t, uint8_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from jsengine.base.limits cimport EXCESS_MEMORY, Limits
from jsengine.base.lock cimport SpinLock, acquire_lock, release_lock
from jsengine.base.platform cimport around_fork, atomic_add, unlikely
from jsengine.base.text cimport Text, text_at, text_copy, text_fits_latin1, text_slice
from jsengine.base.unicode cimport is_line_terminator

cdef enum:
    SMALLEST_CHUNK = 256
    LARGEST_CHUNK = 32 * 1024
    # The scanner looks a few bytes ahead, and names are read a word at a time.
    PADDING = 16
    MARK_SPACING = 128

cdef SpinLock sources_lock


cdef Source* source_new(Limits* limits, Text text, Text filename) except NULL nogil:
    cdef bint wide = text.wide and not text_fits_latin1(text)
    cdef size_t filename_size = (<size_t>filename.length << filename.wide) + 1 & ~<size_t>1
    cdef size_t wide_size = <size_t>text.length * 2 if wide else 0
    cdef size_t marks_size = (text.length // MARK_SPACING + 1) * sizeof(LineMark)
    cdef size_t size = (sizeof(Source) + marks_size + filename_size + wide_size + text.length + PADDING + 7) & -8
    cdef Source* source = <Source*>malloc(size + SMALLEST_CHUNK)
    cdef size_t index
    cdef const uint16_t* units = <const uint16_t*>text.data
    if source == NULL:
        limits.exceed(limits, EXCESS_MEMORY)
    cdef char* filename_copy = <char*>(source + 1) + marks_size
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
    source.line_marks = <LineMark*>(source + 1)
    source.line_marks[0] = LineMark(1, 0)
    source.mark_count = source.references = 1
    # A short expression needs no chunk besides this.
    source.top = <char*>memset(<char*>source + size, 0, SMALLEST_CHUNK)
    source.end = source.top + <int>SMALLEST_CHUNK
    source.memory = size + SMALLEST_CHUNK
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
        if source.home == NULL:
            free(source)
        else:
            release_source_home(source.home)
        source = outer


cdef void release_source_home(SourceHome* home) noexcept nogil:
    if atomic_add(&home.references, -1) == 0:
        free(home)


cdef void lock_sources() noexcept nogil:
    acquire_lock(&sources_lock)


cdef void unlock_sources() noexcept nogil:
    release_lock(&sources_lock)


around_fork(lock_sources, unlock_sources)


cdef void* source_allocate(Source* source, Limits* limits, size_t size) except NULL nogil:
    cdef size_t chunk_size
    cdef SourceChunk* chunk
    cdef char* block = NULL
    size = (size + 7) & ~<size_t>7
    lock_sources()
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
    unlock_sources()
    if block == NULL:
        limits.exceed(limits, EXCESS_MEMORY)
    return block


cdef inline bint is_line_break(Source* source, uint32_t index) noexcept nogil:
    return unlikely(not c'\r' < source.bytes[index] < 0xFF) and is_line_terminator(text_at(source.text, index))


cdef LineMark advance_mark(Source* source, LineMark mark, uint32_t start, uint32_t end) noexcept nogil:
    cdef uint32_t index
    for index in range(start, end):
        if is_line_break(source, index) and not (source.bytes[index] == c'\r' and source.bytes[index + 1] == c'\n'):
            mark = LineMark(mark.line + 1, index + 1)
    return mark


cdef LineMark spaced_mark(Source* source, uint32_t number) noexcept nogil:
    cdef uint32_t found = 0
    while found <= number:
        lock_sources()
        found = source.mark_count
        if found <= number:
            source.line_marks[found] = advance_mark(
                source, source.line_marks[found - 1], (found - 1) * MARK_SPACING, found * MARK_SPACING
            )
            source.mark_count += 1
        unlock_sources()
    return source.line_marks[number]


cdef LineMark mark_at(Source* source, uint32_t position) noexcept nogil:
    position = min(position, source.text.length)
    cdef uint32_t number = position // MARK_SPACING
    return advance_mark(source, spaced_mark(source, number), number * MARK_SPACING, position)


cdef void source_locate(Source* source, uint32_t position, uint32_t* line, uint32_t* column) noexcept nogil:
    cdef LineMark mark = mark_at(source, position)
    line[0] = mark.line
    column[0] = position - mark.start + 1


cdef Text source_line_at(Source* source, uint32_t position) noexcept nogil:
    cdef LineMark mark = mark_at(source, position)
    cdef uint32_t number = min(position, source.text.length) // MARK_SPACING
    while number < source.text.length // MARK_SPACING and spaced_mark(source, number + 1).line == mark.line:
        number += 1
    # A carriage return may be the last unit before the mark.
    cdef uint32_t end = max(mark.start + 1, number * MARK_SPACING) - 1
    while end < source.text.length and not is_line_break(source, end):
        end += 1
    return text_slice(source.text, mark.start, end)
