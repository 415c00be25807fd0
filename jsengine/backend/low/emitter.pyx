# cython: infer_types=True
"""A slot holds all of a register, so an int32 is zero-extended there too."""

from libc.stdint cimport int32_t, uint32_t

from jsengine.backend.low.allocator cimport FIRST_SLOT, place_of
from jsengine.backend.low.ir cimport LowExit, LowValue, is_float
from jsengine.backend.low.writer cimport new_label


cdef bint is_in_register(LowValue* value) noexcept nogil:
    return 0 <= place_of(value) < FIRST_SLOT


cdef int32_t slot_offset(Emitter* x, LowValue* value) noexcept nogil:
    return x.slots_start + (place_of(value) - FIRST_SLOT) * x.slot_bytes


cdef void load_register(Emitter* x, int register, LowValue* value) noexcept nogil:
    place = place_of(value)
    if value.is_constant:
        x.processor.put_value(&x.writer, register, value.bits)
    elif place >= FIRST_SLOT:
        x.processor.transfer(&x.writer, register, slot_offset(x, value), False)
    elif place != register:
        x.processor.copy(&x.writer, register, place)


cdef int register_of(Emitter* x, LowValue* value, int scratch) noexcept nogil:
    if is_in_register(value):
        return place_of(value)
    load_register(x, scratch, value)
    return scratch


cdef int register_for(Emitter* x, LowValue* result) noexcept nogil:
    if is_in_register(result):
        return place_of(result)
    return x.processor.float_scratch if is_float(result) else x.processor.scratch


cdef void commit_result(Emitter* x, LowValue* result, int register) noexcept nogil:
    place = place_of(result)
    if place >= FIRST_SLOT:
        x.processor.transfer(&x.writer, register, slot_offset(x, result), True)
    elif place != register:
        x.processor.copy(&x.writer, place, register)


cdef uint32_t exit_label(Emitter* x, LowExit* exit) noexcept nogil:
    if exit.label == 0:
        exit.label = new_label(&x.writer)
    return exit.label
