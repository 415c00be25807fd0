# cython: infer_types=True
"""References are patched when all labels are known."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from jsengine.backend.workspace cimport append_word, look_up_word, put_word

cdef enum:
    VECTORS_COMPARED = 16


cdef uint32_t new_label(CodeWriter* w) noexcept nogil:
    append_word(w.space, &w.labels, 0)
    return w.labels.count


cdef void bind_label(CodeWriter* w, uint32_t label) noexcept nogil:
    w.labels.items[label - 1] = w.code.size


cdef void refer_to(CodeWriter* w, uint32_t label) noexcept nogil:
    refer_at(w, w.code.size, label)


cdef void refer_at(CodeWriter* w, uint32_t offset, uint32_t label) noexcept nogil:
    append_word(w.space, &w.references, <uint64_t>label << 32 | offset)


cdef uint32_t vector_label(CodeWriter* w, uint64_t low, uint64_t high) noexcept nogil:
    """Of the same constant, if that was wanted lately."""
    cdef uint32_t index = w.vector_pool.count, oldest = index - min(index, <uint32_t>(3 * VECTORS_COMPARED))
    while index > oldest:
        index -= 3
        if w.vector_pool.items[index + 1] == low and w.vector_pool.items[index + 2] == high:
            return w.vector_pool.items[index]
    append_word(w.space, &w.vector_pool, new_label(w))
    append_word(w.space, &w.vector_pool, low)
    append_word(w.space, &w.vector_pool, high)
    return w.labels.count


cdef uint32_t pool_label(CodeWriter* w, uint64_t bits) noexcept nogil:
    cdef size_t label = <size_t>look_up_word(&w.pool_labels, bits)
    if label == 0:
        label = new_label(w)
        put_word(w.space, &w.pool_labels, bits, <void*>label)
        append_word(w.space, &w.pool, bits)
    return label


cdef bint must_be_pooled(CodeWriter* w, uint64_t bits) noexcept nogil:
    return w.addresses != NULL and look_up_word(w.addresses, bits) != NULL


cdef void finish_code(CodeWriter* w, ReferencePatcher patch) noexcept nogil:
    cdef uint32_t bytes
    put_bytes(w, 0, -w.code.size % sizeof(uint64_t))
    put_bytes(w, 0, w.code.size % VECTOR_BYTES if w.vector_pool.count else 0)
    for index in range(0, w.vector_pool.count, 3):
        bind_label(w, w.vector_pool.items[index])
        put_bytes(w, w.vector_pool.items[index + 1], sizeof(uint64_t))
        put_bytes(w, w.vector_pool.items[index + 2], sizeof(uint64_t))
    for bits in w.pool.items[:w.pool.count]:
        bind_label(w, pool_label(w, bits))
        put_bytes(w, bits, sizeof(uint64_t))
    for reference in w.references.items[:w.references.count]:
        place = w.code.data + <uint32_t>reference
        memcpy(&bytes, place, sizeof(bytes))
        bytes = patch(bytes, w.labels.items[(reference >> 32) - 1] - <uint32_t>reference)
        memcpy(place, &bytes, sizeof(bytes))
