# cython: infer_types=True
"""References are patched when all labels are known."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from jsengine.backend.workspace cimport append_word, look_up_word, put_word


cdef uint32_t new_label(CodeWriter* w) noexcept nogil:
    append_word(w.space, &w.labels, 0)
    return w.labels.count


cdef void bind_label(CodeWriter* w, uint32_t label) noexcept nogil:
    w.labels.items[label - 1] = w.code.size


cdef void refer_to(CodeWriter* w, uint32_t label) noexcept nogil:
    append_word(w.space, &w.references, <uint64_t>label << 32 | w.code.size)


cdef uint32_t pool_label(CodeWriter* w, uint64_t bits) noexcept nogil:
    cdef size_t label = <size_t>look_up_word(&w.pool_labels, bits)
    if label == 0:
        label = new_label(w)
        put_word(w.space, &w.pool_labels, bits, <void*>label)
        append_word(w.space, &w.pool, bits)
    return label


cdef void finish_code(CodeWriter* w, ReferencePatcher patch) noexcept nogil:
    cdef uint32_t bytes
    put_bytes(w, 0, -w.code.size % sizeof(uint64_t))
    for bits in w.pool.items[:w.pool.count]:
        bind_label(w, pool_label(w, bits))
        put_bytes(w, bits, sizeof(uint64_t))
    for reference in w.references.items[:w.references.count]:
        place = w.code.data + <uint32_t>reference
        memcpy(&bytes, place, sizeof(bytes))
        bytes = patch(bytes, w.labels.items[(reference >> 32) - 1] - <uint32_t>reference)
        memcpy(place, &bytes, sizeof(bytes))
