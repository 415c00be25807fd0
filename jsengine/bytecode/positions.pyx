"""Encoding and decoding of position entries."""

from libc.stdint cimport int32_t, uint32_t, uint8_t

from jsengine.base.buffer cimport buffer_append, buffer_extend, buffer_free, buffer_init
from jsengine.base.limits cimport Limits

cdef enum:
    CHECKPOINT_INTERVAL = 64
    MAX_ENTRY_SIZE = 4 * 5
    PAYLOAD_BITS = 7
    CONTINUES = 1 << PAYLOAD_BITS


cdef inline uint8_t* write_unsigned(uint8_t* cursor, uint32_t number) noexcept nogil:
    while number >= CONTINUES:
        cursor[0] = number | CONTINUES
        cursor += 1
        number >>= PAYLOAD_BITS
    cursor[0] = number
    return cursor + 1


cdef inline uint8_t* write_signed(uint8_t* cursor, int32_t number) noexcept nogil:
    return write_unsigned(cursor, (<uint32_t>number << 1) ^ <uint32_t>(number >> 31))


cdef uint32_t read_unsigned(const uint8_t** cursor) noexcept nogil:
    cdef uint32_t number = 0
    cdef uint32_t byte = CONTINUES
    cdef int shift = 0
    while byte >= CONTINUES:
        byte = cursor[0][0]
        cursor[0] += 1
        number |= (byte & (CONTINUES - 1)) << shift
        shift += PAYLOAD_BITS
    return number


cdef int32_t read_signed(const uint8_t** cursor) noexcept nogil:
    cdef uint32_t number = read_unsigned(cursor)
    return <int32_t>(number >> 1) ^ -<int32_t>(number & 1)


cdef void position_writer_init(PositionWriter* writer, Limits* limits) noexcept nogil:
    buffer_init(&writer.entries, limits)
    buffer_init(&writer.checkpoints, limits)


cdef void position_writer_free(PositionWriter* writer) noexcept nogil:
    buffer_free(&writer.entries)
    buffer_free(&writer.checkpoints)


cdef int write_position(
    PositionWriter* writer, uint32_t offset, uint32_t position, uint32_t culprit_start, uint32_t culprit_length
) except -1 nogil:
    cdef PositionCheckpoint checkpoint
    writer.count += 1
    if writer.count % CHECKPOINT_INTERVAL == 0:
        checkpoint = PositionCheckpoint(writer.latest.offset, writer.latest.position, writer.entries.size)
        buffer_append(&writer.checkpoints, &checkpoint, sizeof(PositionCheckpoint))
    cdef uint8_t* cursor = <uint8_t*>buffer_extend(&writer.entries, MAX_ENTRY_SIZE)
    cursor = write_unsigned(cursor, (offset - writer.latest.offset) << 1 | (culprit_length != 0))
    cursor = write_signed(cursor, position - writer.latest.position)
    if culprit_length != 0:
        cursor = write_signed(cursor, position - culprit_start)
        cursor = write_unsigned(cursor, culprit_length)
    writer.entries.size = <char*>cursor - writer.entries.data
    writer.latest.offset = offset
    writer.latest.position = position
    return 0


cdef PositionCheckpoint checkpoint_before(const PositionTable* table, uint32_t offset) noexcept nogil:
    """The last checkpoint that an entry at or before `offset` is sure to follow, with its culprit."""
    cdef uint32_t low = 0
    cdef uint32_t high = table.checkpoint_count
    cdef uint32_t middle
    while low < high:
        middle = (low + high) // 2
        if table.checkpoints[middle].offset <= offset:
            low = middle + 1
        else:
            high = middle
    if low < 2:
        return PositionCheckpoint(0, 0, 0)
    return table.checkpoints[low - 2]


cdef PositionEntry find_position(const PositionTable* table, uint32_t offset) noexcept nogil:
    cdef PositionCheckpoint checkpoint = checkpoint_before(table, offset)
    cdef PositionEntry entry = PositionEntry(checkpoint.offset, checkpoint.position, 0, 0)
    cdef const uint8_t* cursor = table.entries + checkpoint.next_byte
    cdef uint32_t step
    while cursor < table.entries + table.size:
        step = read_unsigned(&cursor)
        if entry.offset + (step >> 1) > offset:
            break
        entry.offset += step >> 1
        entry.position += read_signed(&cursor)
        entry.culprit_length = 0
        if step & 1:
            entry.culprit_start = entry.position - read_signed(&cursor)
            entry.culprit_length = read_unsigned(&cursor)
    return entry
