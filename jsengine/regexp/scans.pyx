"""Where stops should be rare, vectors take sixteen positions at a time.

A vector looks units up by keys below 128, so it may stop where there is no need to. What follows it tests again.
"""

from libc.stdint cimport uint32_t, uint8_t
from libc.string cimport memset

from jsengine.base.unicode cimport is_line_terminator
from jsengine.base.unicode_data cimport CodePointSet
from jsengine.regexp.analysis cimport commonness
from jsengine.regexp.assembler cimport (
    Assembler, NO_LABEL, branch_on_member, new_pattern_label, put_branch, put_label, put_stencil, use_table,
)
from jsengine.regexp.code_points cimport line_terminator_set
from jsengine.regexp.guard cimport GUARD_END, GUARD_NARROW_CLASSES, GUARD_WIDE_CLASSES
from jsengine.regexp.program cimport ANCHOR_LINE, MAX_FILTER_DEPTH, StartFilter, UnitSet
from jsengine.regexp.stencils_gen cimport (
    PATTERN_HOLE_Z, PUT_FILTER, PUT_IF_AT_LIMIT, PUT_IF_AT_START, PUT_MOVE_TO_LIMIT, PUT_SEEK_START_1, PUT_SEEK_STOP,
    PUT_STEP, PUT_STEP_BACK,
)

cdef enum:
    LANES = 16
    KEY_COUNT = 128
    MAX_PROBES = 3
    # Odds are in thousandths.
    CERTAIN = 1000
    MOST_ODDS_FOR_VECTORS = 70
    # Beyond this a further probe costs more than the stops that it saves.
    LEAST_ODDS_FOR_PROBE = 2

# Byte i has bit j set for the key LANES * j + i.
cdef struct KeyTable:
    uint8_t[<int>LANES] rows

cdef UnitSet WITHIN_LINE


cdef void fill_within_line() noexcept nogil:
    cdef uint32_t unit
    for unit in range(GUARD_NARROW_CLASSES):
        WITHIN_LINE.has_narrow[unit] = not is_line_terminator(unit)
    # Without its first bound, a set holds the opposite from there on.
    cdef CodePointSet terminators = line_terminator_set()
    WITHIN_LINE.wide = CodePointSet(terminators.bounds + 1, terminators.count - 1)


cdef UnitSet* units_within_line() noexcept nogil:
    return &WITHIN_LINE


cdef inline void add_key(KeyTable* table, uint32_t key) noexcept nogil:
    table.rows[key % LANES] |= 1 << key // LANES


cdef int put_scan(Assembler* code, UnitSet* members, int pairs) except -1 nogil:
    cdef KeyTable stops
    cdef uint32_t unit
    cdef int odds = 0
    cdef bint may_stop = code.is_wide and (pairs != NO_LABEL or not members.has_all_wide)
    memset(&stops, 0, sizeof(KeyTable))
    if may_stop:
        add_key(&stops, KEY_COUNT - 1)
    for unit in range(GUARD_NARROW_CLASSES):
        if not members.has_narrow[unit]:
            may_stop = True
            odds += commonness(unit)
            add_key(&stops, min(unit, <uint32_t>KEY_COUNT - 1))
    if not may_stop:
        return put_stencil(code, PUT_MOVE_TO_LIMIT)
    cdef int again = new_pattern_label(code), test = new_pattern_label(code), done = new_pattern_label(code)
    if odds <= MOST_ODDS_FOR_VECTORS:
        use_table(code, &stops, sizeof(KeyTable))
        put_branch(code, PUT_SEEK_STOP, test)
    put_stencil(code, PUT_STEP_BACK)
    put_label(code, again)
    put_stencil(code, PUT_STEP)
    put_label(code, test)
    put_branch(code, PUT_IF_AT_LIMIT, done)
    branch_on_member(code, members, NULL, 0, True, again, pairs)
    put_label(code, done)
    return 0


cdef int put_probes(Assembler* code, StartFilter* filter, int found) except -1 nogil:
    """Seeks with the offsets at which the filter accepts least, if that is little enough."""
    cdef KeyTable[<int>MAX_FILTER_DEPTH] accepted
    cdef int[<int>MAX_FILTER_DEPTH] odds
    cdef uint32_t unit_class
    cdef int offset
    memset(accepted, 0, sizeof(accepted))
    memset(odds, 0, sizeof(odds))
    for unit_class in range(GUARD_END if code.is_wide else GUARD_NARROW_CLASSES):
        for offset in range(filter.depth if filter.masks[unit_class] else 0):
            if filter.masks[unit_class] >> offset & 1:
                odds[offset] = min(odds[offset] + commonness(unit_class), <int>CERTAIN)
                add_key(&accepted[offset], unit_class if unit_class < KEY_COUNT else unit_class % GUARD_WIDE_CLASSES)
    cdef KeyTable[<int>MAX_PROBES] tables
    cdef uint32_t[<int>MAX_PROBES] distances
    memset(distances, 0, sizeof(distances))
    cdef int count = 0, joint_odds = CERTAIN, rarest
    while count < MAX_PROBES and joint_odds >= LEAST_ODDS_FOR_PROBE:
        rarest = 0
        for offset in range(filter.depth):
            if odds[offset] <= odds[rarest]:
                rarest = offset
        if odds[rarest] == CERTAIN:
            break
        joint_odds = joint_odds * odds[rarest] // CERTAIN
        odds[rarest] = CERTAIN
        tables[count] = accepted[rarest]
        distances[count] = rarest << code.is_wide
        count += 1
    if joint_odds > MOST_ODDS_FOR_VECTORS:
        return 0
    use_table(code, tables, count * sizeof(KeyTable))
    code.patcher.holes[<int>PATTERN_HOLE_Z] = distances[2]
    return put_branch(code, PUT_SEEK_START_1 + count - 1, found, distances[0], distances[1])


cdef int put_start_search(Assembler* code, StartFilter* filter, int failure) except -1 nogil:
    cdef int found = new_pattern_label(code)
    if filter.anchor == ANCHOR_LINE:
        put_branch(code, PUT_IF_AT_START, found)
        put_stencil(code, PUT_STEP_BACK)
        put_scan(code, &WITHIN_LINE, NO_LABEL)
        put_stencil(code, PUT_STEP)
        put_branch(code, PUT_IF_AT_LIMIT, failure)
    elif filter.depth:
        put_probes(code, filter, found)
        use_table(code, filter.masks, sizeof(filter.masks))
        put_branch(code, PUT_FILTER, failure, filter.depth - 1, 1 << (filter.depth - 1))
    put_label(code, found)
    return 0


fill_within_line()
