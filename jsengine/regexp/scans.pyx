"""Where stops should be rare, vectors take sixteen positions at a time.

A *probe* tests the unit at one offset from each position. It may accept too much, so what follows it tests again.
A *sieve* tests all of a filter's offsets at once, by each unit's two nibbles. It costs about two probes by keys.
"""

from libc.stdint cimport UINT16_MAX, UINT32_MAX, uint32_t, uint8_t
from libc.string cimport memset

from jsengine.base.unicode cimport is_line_terminator
from jsengine.base.unicode_data cimport CodePointSet
from jsengine.regexp.analysis cimport commonness
from jsengine.regexp.assembler cimport (
    Assembler, NO_LABEL, branch_on_class, branch_on_member, classes_of_members, new_pattern_label, put_branch,
    put_label, put_stencil, use_table,
)
from jsengine.regexp.code_points cimport line_terminator_set
from jsengine.regexp.guard cimport (
    GUARD_END, GUARD_NARROW_CLASSES, GUARD_WIDE_CLASSES, GUARD_WORDS, UnitGuard, guard_add, guard_drop_wide, guard_has,
    guard_next_class, guard_wide_bits,
)
from jsengine.regexp.program cimport ANCHOR_LINE, MAX_FILTER_DEPTH, StartFilter, UnitSet
from jsengine.regexp.stencils_gen cimport (
    PATTERN_HOLE_X, PATTERN_HOLE_Y, PUT_FILTER, PUT_IF_AT_LIMIT, PUT_IF_AT_START, PUT_LIMIT_AT_END,
    PUT_LIMIT_AT_STARTS_END, PUT_MOVE_TO_LIMIT, PUT_SEEK_MASKS_1, PUT_SIEVE, PUT_STEP, PUT_STEP_BACK,
)

cdef enum:
    LANES = 16
    KEY_COUNT = 128
    MAX_PROBES = 3
    # Odds are in thousandths.
    CERTAIN = 1000
    MOST_ODDS_FOR_VECTORS = 70
    # Below this a further probe costs more than the stops that it saves.
    LEAST_ODDS_FOR_PROBE = 2
    LEAST_SIEVED_DEPTH = 3

# From the cheapest.
cdef enum ProbeMethod:
    PROBE_MASKS  # some bits of the unit have a fixed value
    # These look up a key, which for ASCII is the unit.
    PROBE_ASCII  # all others have the last key
    PROBE_CLASSES  # all others are reduced like wide guard classes

cdef struct Probe:
    UnitGuard accepted
    int offset

# For keys, byte i of `first` has bit j set for the key LANES * j + i. For masks, `first` repeats the mask and `second`
# the value. For a sieve, they have the offsets that each low nibble and each high one may stand at.
cdef struct ProbeTable:
    uint8_t[<int>LANES] first
    uint8_t[<int>LANES] second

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


cdef int odds_of(const UnitGuard* classes) noexcept nogil:
    cdef int odds = 0
    cdef uint32_t unit_class = guard_next_class(classes, 0)
    while unit_class < GUARD_END and odds < CERTAIN:
        odds += commonness(unit_class)
        unit_class = guard_next_class(classes, unit_class + 1)
    return min(odds, <int>CERTAIN)


cdef bint fill_masks(Probe* probe, bint is_wide, ProbeTable* table) noexcept nogil:
    """False if no mask fits the probe closely."""
    cdef uint32_t first = guard_next_class(&probe.accepted, 0)
    cdef uint32_t unit, mask = UINT16_MAX
    cdef int index, odds = 0
    if guard_wide_bits(&probe.accepted):
        return False
    for unit in range(GUARD_NARROW_CLASSES):
        if guard_has(&probe.accepted, unit):
            mask &= ~(unit ^ first)
    for unit in range(GUARD_NARROW_CLASSES):
        if (unit ^ first) & mask == 0:
            odds += commonness(unit)
    for index in range(LANES):
        table.first[index] = mask >> 8 * (index & is_wide)
        table.second[index] = (first & mask) >> 8 * (index & is_wide)
    return 2 * odds <= 3 * odds_of(&probe.accepted)


cdef void fill_keys(Probe* probe, ProbeMethod method, ProbeTable* table) noexcept nogil:
    cdef uint32_t key, unit_class = guard_next_class(&probe.accepted, 0)
    memset(table, 0, sizeof(ProbeTable))
    while unit_class < GUARD_END:
        key = unit_class
        if key >= KEY_COUNT:
            key = KEY_COUNT - 1 if method == PROBE_ASCII else key % GUARD_WIDE_CLASSES
        table.first[key % LANES] |= 1 << key // LANES
        unit_class = guard_next_class(&probe.accepted, unit_class + 1)


cdef ProbeMethod choose_method(Assembler* code, Probe* probes, int count, ProbeTable* tables) noexcept nogil:
    """Fills the tables if it is masks."""
    cdef ProbeMethod method = PROBE_MASKS
    cdef int index
    for index in range(count):
        if guard_wide_bits(&probes[index].accepted) not in (0, UINT32_MAX):
            method = PROBE_CLASSES
        elif method == PROBE_MASKS and not fill_masks(&probes[index], code.is_wide, &tables[index]):
            method = PROBE_ASCII
    return method


cdef int put_seek(Assembler* code, Probe* probes, int count, int found) except -1 nogil:
    cdef ProbeTable[<int>MAX_PROBES] tables
    cdef ProbeMethod method = choose_method(code, probes, count, tables)
    cdef int index
    for index in range(count):
        if method != PROBE_MASKS:
            fill_keys(&probes[index], method, &tables[index])
        code.patcher.holes[<int>PATTERN_HOLE_X + index] = probes[index].offset << code.is_wide
    use_table(code, tables, count * sizeof(ProbeTable))
    return put_branch(
        code, PUT_SEEK_MASKS_1 + MAX_PROBES * method + count - 1, found,
        code.patcher.holes[<int>PATTERN_HOLE_X], code.patcher.holes[<int>PATTERN_HOLE_Y],
    )


cdef int put_scan(Assembler* code, UnitSet* members, int pairs) except -1 nogil:
    cdef Probe stops
    cdef int index
    classes_of_members(members, pairs != NO_LABEL, &stops.accepted)
    stops.offset = 0
    for index in range(GUARD_WORDS):
        stops.accepted.words[index] = code.anything.words[index] & ~stops.accepted.words[index]
    if guard_next_class(&stops.accepted, 0) >= GUARD_END:
        return put_stencil(code, PUT_MOVE_TO_LIMIT)
    cdef int again = new_pattern_label(code), test = new_pattern_label(code), done = new_pattern_label(code)
    # Wide units do not count, as the first of them ends the seeking.
    cdef UnitGuard narrow_stops = stops.accepted
    guard_drop_wide(&narrow_stops)
    if odds_of(&narrow_stops) <= MOST_ODDS_FOR_VECTORS:
        put_seek(code, &stops, 1, test)
    put_stencil(code, PUT_STEP_BACK)
    put_label(code, again)
    put_stencil(code, PUT_STEP)
    put_label(code, test)
    put_branch(code, PUT_IF_AT_LIMIT, done)
    branch_on_member(code, members, NULL, 0, True, again, pairs)
    put_label(code, done)
    return 0


cdef void accepted_classes(Assembler* code, StartFilter* filter, int offset, UnitGuard* classes) noexcept nogil:
    cdef uint32_t unit_class
    memset(classes, 0, sizeof(UnitGuard))
    for unit_class in range(GUARD_END if code.is_wide else GUARD_NARROW_CLASSES):
        if filter.masks[unit_class] >> offset & 1:
            guard_add(classes, unit_class)


cdef int put_filter(Assembler* code, StartFilter* filter, int failure) except -1 nogil:
    if filter.depth > 1:
        use_table(code, filter.masks, sizeof(filter.masks))
        return put_branch(code, PUT_FILTER, failure, filter.depth - 1, 1 << (filter.depth - 1))
    cdef UnitGuard accepted
    cdef int again = new_pattern_label(code)
    accepted_classes(code, filter, 0, &accepted)
    put_stencil(code, PUT_STEP_BACK)
    put_label(code, again)
    put_stencil(code, PUT_STEP)
    put_branch(code, PUT_IF_AT_LIMIT, failure)
    return branch_on_class(code, &accepted, &code.anything, 0, False, again)


cdef double fill_sieve(Assembler* code, StartFilter* filter, ProbeTable* table) noexcept nogil:
    """Gives the odds that a position passes."""
    cdef uint32_t unit_class, key
    cdef int offset
    cdef double joint_odds = CERTAIN
    cdef UnitGuard passing
    memset(table, 0xFF << filter.depth, sizeof(ProbeTable))
    for unit_class in range(GUARD_END if code.is_wide else GUARD_NARROW_CLASSES):
        key = min(unit_class, <uint32_t>GUARD_NARROW_CLASSES - 1)
        table.first[key % LANES] |= filter.masks[unit_class]
        table.second[key // LANES] |= filter.masks[unit_class]
    for offset in range(filter.depth):
        memset(&passing, 0, sizeof(passing))
        for unit_class in range(GUARD_END if code.is_wide else GUARD_NARROW_CLASSES):
            key = min(unit_class, <uint32_t>GUARD_NARROW_CLASSES - 1)
            if (table.first[key % LANES] & table.second[key // LANES]) >> offset & 1:
                guard_add(&passing, unit_class)
        # A wide text may be all of such units, which the sieve cannot tell apart.
        if not guard_wide_bits(&passing):
            joint_odds *= odds_of(&passing) / <double>CERTAIN
    return joint_odds


cdef int put_probes(Assembler* code, StartFilter* filter, int found) except -1 nogil:
    """Seeks with the offsets at which the filter accepts least, or sieves with all, if that lets little through."""
    cdef Probe[<int>MAX_FILTER_DEPTH] candidates
    cdef int[<int>MAX_FILTER_DEPTH] odds
    cdef int offset
    for offset in range(filter.depth):
        accepted_classes(code, filter, offset, &candidates[offset].accepted)
        candidates[offset].offset = offset
        odds[offset] = odds_of(&candidates[offset].accepted)
    cdef Probe[<int>MAX_PROBES] probes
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
        probes[count] = candidates[rarest]
        count += 1
    cdef ProbeTable[<int>MAX_PROBES] tables
    if filter.depth >= LEAST_SIEVED_DEPTH and count > 1 and choose_method(code, probes, count, tables) != PROBE_MASKS:
        if fill_sieve(code, filter, tables) <= min(2 * joint_odds + 1, <int>MOST_ODDS_FOR_VECTORS):
            use_table(code, tables, sizeof(ProbeTable))
            return put_branch(code, PUT_SIEVE, found)
    return put_seek(code, probes, count, found) if joint_odds <= MOST_ODDS_FOR_VECTORS else 0


cdef int put_start_search(Assembler* code, StartFilter* filter, int failure) except -1 nogil:
    cdef int found = new_pattern_label(code)
    if filter.anchor == ANCHOR_LINE:
        put_branch(code, PUT_IF_AT_START, found)
        put_stencil(code, PUT_STEP_BACK)
        put_stencil(code, PUT_LIMIT_AT_END)
        put_scan(code, &WITHIN_LINE, NO_LABEL)
        put_stencil(code, PUT_STEP)
        put_stencil(code, PUT_LIMIT_AT_STARTS_END)
        put_branch(code, PUT_IF_AT_LIMIT, failure)
    elif filter.depth:
        put_probes(code, filter, found)
        put_filter(code, filter, failure)
    put_label(code, found)
    return 0


fill_within_line()
