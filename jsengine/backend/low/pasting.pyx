# cython: infer_types=True
"""A snippet's only holes are its end and its constants, which x86 finds near the code and AArch64 anywhere."""

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy

from jsengine.backend.low.allocator cimport FIRST_FLOAT_REGISTER
from jsengine.backend.low.emitter cimport Emitter, commit_result, load_register
from jsengine.backend.low.ir cimport LowInstruction, LowValue, is_float
from jsengine.backend.low.writer cimport CodeWriter, refer_at, vector_label
from jsengine.backend.patcher cimport (
    NEXT_HOLE, PATCHER_LITERAL_BYTES, PATCH_ABSOLUTE_32, PATCH_RELATIVE_32, StencilSet, fill_hole,
)
from jsengine.backend.workspace cimport reserve_text


cdef void paste(CodeWriter* w, const StencilSet* set, int number) noexcept nogil:
    extent = set.index[number]
    reserve_text(w.space, &w.code, extent.size)
    code = <char*>memcpy(w.code.data + w.code.size, set.code + extent.code, extent.size)
    for index in range(extent.patch_count):
        patch = set.patches[extent.patches + index]
        literal = <const uint64_t*>(set.pool + patch.literal * PATCHER_LITERAL_BYTES)
        if patch.hole == NEXT_HOLE:
            fill_hole(code + patch.offset, patch.kind, <uint64_t>(code + extent.size + patch.addend))
        elif patch.kind == PATCH_RELATIVE_32:
            # The writer counts from the end of the four bytes, and ELF from their start.
            fill_hole(code + patch.offset, PATCH_ABSOLUTE_32, <int64_t>patch.addend + sizeof(int32_t))
            refer_at(w, w.code.size + patch.offset, vector_label(w, literal[0], literal[1]))
        else:
            fill_hole(code + patch.offset, patch.kind, <uint64_t>literal)
    w.code.size += extent.size


cdef inline int lent_register(Emitter* x, LowValue* value, int index) noexcept nogil:
    lent = x.function.snippets.registers
    return FIRST_FLOAT_REGISTER + lent.floats[index] if is_float(value) else <int>lent.integers[index]


cdef void emit_snippet(Emitter* x, LowInstruction* instruction) noexcept nogil:
    cdef int[2] counts = [0, 0]
    for input in instruction.inputs[:instruction.input_count]:
        load_register(x, lent_register(x, input, counts[is_float(input)]), input)
        counts[is_float(input)] += 1
    paste(&x.writer, &x.function.snippets.set, instruction.offset)
    if instruction.result != NULL:
        commit_result(x, instruction.result, lent_register(x, instruction.result, 0))
