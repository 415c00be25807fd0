"""An exit names its check and its instruction. What that instruction met, the interpreter says: it runs it again, and
updates its feedback. The evidence is the instruction's hints and then the words of its cache site, as they were.
"""

from libc.stdint cimport uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from jsengine.bytecode.constants_gen cimport HINT_DEOPTIMIZED
from jsengine.bytecode.instructions_gen cimport OPCODE_UNITS
from jsengine.heap.compiled_cells_gen cimport CompiledUnit
from jsengine.heap.core_cells_gen cimport Code, KIND_CODE, KIND_VECTOR, Value
from jsengine.heap.value cimport has_kind, is_cell, is_object
from jsengine.jit.exit_format cimport ExitEvidence, ExitHeader, REASON_EXCEPTION, exit_evidence
from jsengine.objects.isolate cimport Frame

cdef enum:
    MOST_HINT_BYTES = 3
    # The compiler's own notes say nothing about the script.
    LEARNED_HINTS = ~HINT_DEOPTIMIZED


cdef void point_at(CompiledUnit* unit, void* hints, Blame* blame) noexcept nogil:
    cdef Code* code
    cdef size_t index
    for index in range(unit.table.capacity):
        code = <Code*>unit.table.items[index]
        if code != NULL and has_kind(<Value>code, KIND_CODE) and code.hints != NULL:
            if <size_t>(<uint8_t*>hints - &code.hints.data[0]) < code.hints.size:
                blame.code, blame.offset = code, <uint8_t*>hints - &code.hints.data[0]
                return


cdef uint32_t instruction_around(Code* code, uint32_t offset) noexcept nogil:
    cdef uint32_t start = 0
    while start + OPCODE_UNITS[code.units[start]] <= offset:
        start += OPCODE_UNITS[code.units[start]]
    return start


cdef Blame first_blame(CompiledUnit* unit, ExitHeader* header, Frame* frame) noexcept nogil:
    cdef Blame blame = Blame(VERDICT_OPEN, frame.code, frame.pc - frame.code.units, 0, 0, unit.watchpoint.reason)
    if header.reason == REASON_EXCEPTION:
        # The frame stands inside the instruction, as it does during a call.
        blame.verdict, blame.offset = VERDICT_FIRST_CATCH, instruction_around(frame.code, blame.offset - 1)
    elif not unit.watchpoint.intact:
        blame.verdict = VERDICT_ASSUMPTION
    elif header.evidence_count:
        point_at(unit, exit_evidence(unit.details, header)[0].place, &blame)
    return blame


cdef bint has_only_moved(uint64_t before, Value now, size_t word) noexcept nogil:
    """The collector moves callees and lists of cache entries, but none of the other things that sites hold.

    A list in a site's first word is one of callees, which no exit waits for once it is there."""
    if before == 0 or now == NULL or not is_cell(now) or not is_cell(<Value>before):
        return False
    return is_object(now) or (word != 0 and has_kind(now, KIND_VECTOR))


cdef Verdict judge_instruction(ExitEvidence* evidence, size_t count, Blame* blame) noexcept nogil:
    cdef uint64_t now = 0
    cdef size_t index
    memcpy(&now, evidence.place, evidence.size)
    if (now ^ evidence.bits) & LEARNED_HINTS:
        blame.old_hints, blame.new_hints = evidence.bits, now
        return VERDICT_HINTS
    for index in range(1, count):
        now = 0
        memcpy(&now, evidence[index].place, evidence[index].size)
        if now == evidence[index].bits:
            continue
        if evidence[index].size != sizeof(Value):
            return VERDICT_NEW_CLOSURE
        if has_only_moved(evidence[index].bits, <Value>now, index - 1):
            break
        return VERDICT_NEW_TARGET if evidence[1].bits else VERDICT_FIRST_RUN
    return VERDICT_OPEN


cdef void settle_blame(CompiledUnit* unit, ExitHeader* header, Blame* blame) noexcept nogil:
    cdef ExitEvidence* evidence = exit_evidence(unit.details, header)
    cdef size_t end, start = 0
    while start < header.evidence_count and blame.verdict == VERDICT_OPEN:
        end = start + 1
        while end < header.evidence_count and evidence[end].size > MOST_HINT_BYTES:
            end += 1
        blame.verdict = judge_instruction(&evidence[start], end - start, blame)
        if blame.verdict != VERDICT_OPEN:
            point_at(unit, evidence[start].place, blame)
        start = end
