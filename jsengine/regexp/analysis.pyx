"""Works out how long a match can be, what it can begin with and where it is anchored.

Every answer errs on the side of allowing a match.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint8_t
from libc.string cimport strchr

from jsengine.base.limits cimport Limits, check_stack, poll
from jsengine.base.platform cimport trailing_zeros64
from jsengine.regexp.code_points cimport line_terminator_set
from jsengine.regexp.flags cimport REGEXP_EITHER_UNICODE, REGEXP_MULTILINE
from jsengine.regexp.guard cimport (
    GUARD_CLASSES, GUARD_END, GUARD_NARROW_CLASSES, UnitGuard, guard_add, guard_add_code_points, guard_class,
    guard_fill, guard_has, guard_merge, guard_next_class,
)
from jsengine.regexp.program cimport ANCHOR_INPUT, ANCHOR_LINE, ANCHOR_NONE, MAX_FILTER_DEPTH, StartAnchor, StartFilter
from jsengine.regexp.tree cimport (
    PATTERN_ALTERNATIVES, PATTERN_BACKREFERENCE, PATTERN_CAPTURE, PATTERN_END, PATTERN_LOOKAHEAD, PATTERN_REPEAT,
    PATTERN_SEQUENCE, PATTERN_SET, PATTERN_START, PATTERN_UNBOUNDED, PATTERN_UNIT, PatternKind, PatternNode,
)

cdef enum:
    # The most nodes visited for a start filter; nested loops would otherwise take exponential time.
    FILTER_FUEL = 2000


cdef inline int32_t saturate(int64_t length) noexcept nogil:
    return <int32_t>min(length, <int64_t>PATTERN_UNBOUNDED)


cdef void guard_before(PatternNode* node, UnitGuard* guard) noexcept nogil:
    if node.is_transparent:
        guard_merge(guard, &node.first)
    else:
        guard[0] = node.first


cdef void analyze_sequence(PatternNode* node) noexcept nogil:
    cdef PatternNode* child = node.first_child
    node.is_transparent = True
    while child != NULL:
        if node.is_transparent:
            guard_merge(&node.first, &child.first)
            node.is_transparent = child.is_transparent
        node.shortest = saturate(<int64_t>node.shortest + child.shortest)
        node.longest = saturate(<int64_t>node.longest + child.longest)
        child = child.next


cdef void analyze_alternatives(PatternNode* node) noexcept nogil:
    cdef PatternNode* child = node.first_child
    node.shortest = PATTERN_UNBOUNDED
    while child != NULL:
        guard_merge(&node.first, &child.first)
        node.is_transparent |= child.is_transparent
        node.shortest = min(node.shortest, child.shortest)
        node.longest = max(node.longest, child.longest)
        child = child.next


cdef int analyze_pattern(Limits* limits, PatternNode* node) except -1 nogil:
    check_stack(limits)
    poll(limits, 1)
    cdef bint is_unicode = node.flags & REGEXP_EITHER_UNICODE
    cdef PatternNode* child = node.first_child
    while child != NULL:
        analyze_pattern(limits, child)
        child = child.next
    child = node.first_child
    if node.kind == PATTERN_UNIT:
        guard_add(&node.first, guard_class(node.value))
        node.shortest = node.longest = 1
    elif node.kind == PATTERN_SET:
        guard_add_code_points(&node.first, node.members, is_unicode)
        node.shortest = node.longest = 1
        if is_unicode and node.members.count and node.members.bounds[node.members.count - 1] > 0x10000:
            node.longest = 2
    elif node.kind in (PATTERN_SEQUENCE, PATTERN_CAPTURE):
        analyze_sequence(node)
    elif node.kind == PATTERN_ALTERNATIVES:
        analyze_alternatives(node)
    elif node.kind == PATTERN_REPEAT:
        node.first = child.first
        node.is_transparent = child.is_transparent or node.minimum == 0
        node.shortest = saturate(<int64_t>child.shortest * node.minimum)
        node.longest = saturate(<int64_t>child.longest * node.maximum)
    elif node.kind == PATTERN_BACKREFERENCE:
        guard_fill(&node.first)
        node.longest = PATTERN_UNBOUNDED
    elif node.kind == PATTERN_END:
        guard_add(&node.first, GUARD_END)
        if node.flags & REGEXP_MULTILINE:
            guard_add_code_points(&node.first, line_terminator_set(), False)
    elif node.kind == PATTERN_LOOKAHEAD and not node.is_negated and not child.is_transparent:
        node.first = child.first
    else:
        node.is_transparent = True
    return 0


cdef int find_anchor(Limits* limits, PatternNode* node, PatternKind edge) except -1 nogil:
    """The StartAnchor that holds at the start or the end of every match."""
    check_stack(limits)
    cdef PatternNode* child = node.first_child if edge == PATTERN_START else node.last_child
    cdef int anchor = ANCHOR_INPUT
    if node.kind == edge:
        return ANCHOR_LINE if node.flags & REGEXP_MULTILINE else ANCHOR_INPUT
    if node.kind in (PATTERN_SEQUENCE, PATTERN_CAPTURE) and child != NULL:
        return find_anchor(limits, child, edge)
    if node.kind != PATTERN_ALTERNATIVES:
        return ANCHOR_NONE
    child = node.first_child
    while child != NULL and anchor != ANCHOR_NONE:
        anchor = min(anchor, find_anchor(limits, child, edge))
        child = child.next
    return anchor


cdef void allow_classes(StartFilter* filter, UnitGuard* guard, uint8_t offsets) noexcept nogil:
    cdef uint32_t unit_class = guard_next_class(guard, 0)
    while unit_class < GUARD_END:
        filter.masks[unit_class] |= offsets
        unit_class = guard_next_class(guard, unit_class + 1)


cdef int allow_anything(StartFilter* filter, int offsets) noexcept nogil:
    """Gives up from the lowest of the offsets on."""
    filter.depth = min(filter.depth, trailing_zeros64(offsets))
    return 0


cdef int trace_offsets(Limits* limits, StartFilter* filter, PatternNode* node, int offsets, int* fuel) except -1 nogil:
    """Records the node's units, given the offsets at which it can start, and returns those at which it can end."""
    check_stack(limits)
    cdef PatternNode* child = node.first_child
    cdef int ends = 0
    cdef int turn
    offsets &= (1 << filter.depth) - 1
    if offsets == 0 or node.longest == 0:
        return offsets
    fuel[0] -= 1
    if fuel[0] < 0 or node.kind == PATTERN_BACKREFERENCE:
        return allow_anything(filter, offsets)
    if node.kind in (PATTERN_UNIT, PATTERN_SET):
        allow_classes(filter, &node.first, offsets)
        if node.longest > 1:
            allow_anything(filter, offsets << 1)
        return offsets << 1
    if node.kind == PATTERN_REPEAT:
        if child.shortest == 0:
            return allow_anything(filter, offsets)
        for turn in range(min(node.maximum, <int32_t>MAX_FILTER_DEPTH)):
            if turn >= node.minimum:
                ends |= offsets
            offsets = trace_offsets(limits, filter, child, offsets, fuel)
        return ends | offsets
    while child != NULL:
        if node.kind == PATTERN_ALTERNATIVES:
            ends |= trace_offsets(limits, filter, child, offsets, fuel)
        else:
            ends = offsets = trace_offsets(limits, filter, child, offsets, fuel)
        child = child.next
    return ends


cdef int commonness(uint32_t unit_class) noexcept nogil:
    if unit_class == c' ':
        return 150
    if c'a' <= unit_class <= c'z':
        return 55 if strchr("etaoinsr", unit_class) != NULL else 15
    if unit_class in (c'\n', c'.', c',') or unit_class >= GUARD_NARROW_CLASSES:
        return 10
    if c'0' <= unit_class <= c'9':
        return 5
    return 3 if c'!' <= unit_class <= c'~' else 0


cdef void find_fixed_unit(StartFilter* filter) noexcept nogil:
    cdef uint8_t seen = 0, repeated = 0
    cdef int unit
    for unit in range(GUARD_NARROW_CLASSES):
        repeated |= seen & filter.masks[unit]
        seen |= filter.masks[unit]
    cdef uint8_t unique = seen & ~repeated & ((1 << filter.depth) - 1)
    for unit in range(GUARD_NARROW_CLASSES if unique else 0):
        if filter.masks[unit] & unique and (
            filter.fixed_offset < 0 or commonness(unit) < commonness(filter.fixed_unit)
        ):
            filter.fixed_offset = trailing_zeros64(filter.masks[unit] & unique)
            filter.fixed_unit = unit


cdef int build_start_filter(Limits* limits, PatternNode* root, StartFilter* filter) except -1 nogil:
    cdef int fuel = FILTER_FUEL
    cdef int unit_class
    filter.anchor = <StartAnchor>find_anchor(limits, root, PATTERN_START)
    filter.shortest = root.shortest
    filter.distance_to_end = PATTERN_UNBOUNDED
    if find_anchor(limits, root, PATTERN_END) == ANCHOR_INPUT:
        filter.distance_to_end = root.longest
    filter.fixed_offset = -1
    if filter.anchor != ANCHOR_INPUT:
        filter.depth = min(root.shortest, <int32_t>MAX_FILTER_DEPTH)
        trace_offsets(limits, filter, root, 1, &fuel)
    if filter.depth == 0 and not root.is_transparent and not guard_has(&root.first, GUARD_END):
        filter.depth = 1
        filter.shortest = max(filter.shortest, 1)
        allow_classes(filter, &root.first, 1)
    for unit_class in range(GUARD_CLASSES):
        filter.masks[unit_class] &= (1 << filter.depth) - 1
    find_fixed_unit(filter)
    return 0
