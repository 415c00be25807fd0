# cython: infer_types=True
"""A shuffle of one vector is a swizzle, which takes a third of the work."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from jsengine.backend.low.ir cimport (
    LOW_PAIR, LOW_PASTE, LowValue, SnippetRegisters, Snippets, add_low, low_word, new_low_value,
)
from jsengine.backend.patcher cimport StencilExtent, StencilPatch, StencilSet
from jsengine.backend.workspace cimport refuse
from jsengine.wasm.numbers_gen cimport DO_I8X16_SHUFFLE, DO_I8X16_SWIZZLE, MACHINE_V128, WASM_NO_RESULT
from jsengine.wasm.quick.state cimport NO_LOCAL, Translation
from jsengine.wasm.quick.terms cimport TERM_VALUE, Term, constant_term, value_of, value_term
from jsengine.wasm.quick.variables cimport low_type_of, pop_operands, push_term
from jsengine.wasm.snippets_gen cimport (
    WASM_SNIPPET_CODE, WASM_SNIPPET_INDEX, WASM_SNIPPET_PATCHES, WASM_SNIPPET_POOL, WASM_SNIPPET_REGISTERS,
    WASM_SNIPPET_STARTS,
)
from jsengine.wasm.steps cimport operation_facts

# Of each of eight lanes, the bit that says which vector it comes from.
cdef const uint64_t FROM_SECOND = 0x1010101010101010


cdef Snippets vector_snippets() noexcept nogil:
    set = StencilSet(
        <const char*>WASM_SNIPPET_CODE, <const StencilPatch*>WASM_SNIPPET_PATCHES,
        <const StencilExtent*>WASM_SNIPPET_INDEX, <const char*>WASM_SNIPPET_POOL, 0,
    )
    return Snippets(set, <const SnippetRegisters*>WASM_SNIPPET_REGISTERS)


cdef void paste_operation(Translation* t, int action, uint32_t lane, Term* operands) noexcept nogil:
    cdef (LowValue*)[3] inputs
    cdef const uint16_t* starts = <const uint16_t*>WASM_SNIPPET_STARTS + action
    f, facts = t.f, operation_facts(action)
    if starts[0] == starts[1]:
        refuse(t.space, "it has atomic accesses, or structs with vectors")
    for index in range(facts.operand_count):
        inputs[index] = value_of(f, operands[index])
    result = new_low_value(f, low_type_of(t, facts.result)) if facts.result != WASM_NO_RESULT else NULL
    pasted = add_low(f, LOW_PASTE, result, facts.operand_count)
    pasted.offset = starts[0] + lane
    for index in range(facts.operand_count):
        pasted.inputs[index] = inputs[index]
    if result != NULL:
        push_term(t, value_term(result), NO_LOCAL)


cdef Term vector_of(Translation* t, uint64_t low, uint64_t high) noexcept nogil:
    type = low_type_of(t, MACHINE_V128)
    if high == 0:
        return constant_term(type, low)
    pair = add_low(t.f, LOW_PAIR, new_low_value(t.f, type), 2)
    pair.inputs[0], pair.inputs[1] = low_word(t.f, low), low_word(t.f, high)
    return value_term(pair.result)


cdef void push_vector_constant(Translation* t) noexcept nogil:
    cdef uint64_t low = <uint64_t>t.step.b << 32 | t.step.a, high = <uint64_t>t.step.d << 32 | t.step.c
    cdef bint needs_first = low & high & FROM_SECOND != FROM_SECOND, needs_second = (low | high) & FROM_SECOND != 0
    cdef Term[2] operands
    if t.step[1].action == DO_I8X16_SHUFFLE:
        first, second = t.stack[t.height - 2].term, t.stack[t.height - 1].term
        if not (needs_first and needs_second) or (first.form == TERM_VALUE and first.left == second.left):
            pop_operands(t, 2)
            operands[0] = first if needs_first else second
            operands[1] = vector_of(t, low & ~FROM_SECOND, high & ~FROM_SECOND)
            t.step += 1
            paste_operation(t, DO_I8X16_SWIZZLE, 0, operands)
            return
    push_term(t, vector_of(t, low, high), NO_LOCAL)
