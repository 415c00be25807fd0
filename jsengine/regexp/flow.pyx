"""What a guard has let through need not be tested again, until something moves the position or paths join."""

from libc.stdint cimport uint32_t

from jsengine.regexp.guard cimport GUARD_CLASSES, UnitGuard, guard_add, guard_fill, guard_merge
from jsengine.regexp.program cimport (
    MATCH_CLEAR, MATCH_COUNT, MATCH_MARK, MATCH_SAVE, MATCH_SWITCH, MATCH_WORD_BOUNDARY, MATCH_ZERO, MatchInstruction,
    RegExpProgram, SwitchTable,
)


cdef inline bint stays_in_place(MatchInstruction* instruction) noexcept nogil:
    return instruction.operation in (MATCH_MARK, MATCH_SAVE, MATCH_ZERO, MATCH_CLEAR, MATCH_WORD_BOUNDARY)


cdef void add_edge(
    Arrival* arrivals, MatchInstruction* source, MatchInstruction* target, const UnitGuard* guard
) noexcept nogil:
    cdef Arrival* arrival = &arrivals[target.number]
    arrival.edge_count += 1
    arrival.is_loop_body |= source != NULL and leads_back(source, target)
    if guard == NULL:
        guard_fill(&arrival.possible)
    else:
        guard_merge(&arrival.possible, guard)


cdef void add_switch_edges(Arrival* arrivals, SwitchTable* table) noexcept nogil:
    cdef Arrival* arrival
    cdef uint32_t unit_class
    for unit_class in range(GUARD_CLASSES):
        arrival = &arrivals[table.targets[table.target_of_class[unit_class]].number]
        arrival.edge_count += 1
        guard_add(&arrival.possible, unit_class)


cdef void trace_arrivals(RegExpProgram* program, Arrival* arrivals) noexcept nogil:
    add_edge(arrivals, NULL, program.entry, NULL)
    cdef MatchInstruction* instruction = program.topmost
    while instruction != NULL:
        if instruction.operation == MATCH_SWITCH:
            add_switch_edges(arrivals, <SwitchTable*>instruction.data)
        elif instruction.operation == MATCH_COUNT:
            add_edge(arrivals, instruction, <MatchInstruction*>instruction.data, NULL)
        if instruction.next != NULL and not stays_in_place(instruction):
            add_edge(arrivals, instruction, instruction.next, instruction.guard)
        if instruction.other != NULL:
            add_edge(arrivals, instruction, instruction.other, NULL)
        instruction = instruction.below
    # None of these leads back, so each has all its own edges when its turn comes.
    instruction = program.topmost
    while instruction != NULL:
        if stays_in_place(instruction):
            add_edge(arrivals, instruction, instruction.next, &arrivals[instruction.number].possible)
        instruction = instruction.below
