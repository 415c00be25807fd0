"""The table from instructions to source positions.

Entries are variable-length differences from the entry before. Every so often a checkpoint holds one in full, so that a
look-up in a huge function reads only a few.
"""

from libc.stdint cimport uint32_t, uint8_t

from jsengine.base.buffer cimport Buffer
from jsengine.base.limits cimport Limits

cdef struct PositionEntry:
    uint32_t offset
    uint32_t position
    uint32_t culprit_start
    uint32_t culprit_length

cdef struct PositionCheckpoint:
    uint32_t offset
    uint32_t position
    uint32_t next_byte

cdef struct PositionWriter:
    Buffer entries
    Buffer checkpoints
    PositionEntry latest
    uint32_t count

cdef struct PositionTable:
    const PositionCheckpoint* checkpoints
    const uint8_t* entries
    uint32_t checkpoint_count
    uint32_t size

cdef void position_writer_init(PositionWriter* writer, Limits* limits) noexcept nogil
cdef void position_writer_free(PositionWriter* writer) noexcept nogil
# Offsets must not decrease.
cdef int write_position(
    PositionWriter* writer, uint32_t offset, uint32_t position, uint32_t culprit_start, uint32_t culprit_length
) except -1 nogil
# The last entry at or before `offset`.
cdef PositionEntry find_position(const PositionTable* table, uint32_t offset) noexcept nogil
