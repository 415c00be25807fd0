"""`[🂡🂱]{2,4}` becomes `\\uD83C[\\uDCA1\\uDCB1]`, twice, and then `[🂡🂱]{0,2}`."""

from libc.stdint cimport int32_t, uint32_t

from jsengine.base.arena cimport Arena, arena_allocate
from jsengine.base.text cimport lead_surrogate_of, trail_surrogate_of
from jsengine.base.unicode_data cimport CodePointSet
from jsengine.regexp.flags cimport REGEXP_EITHER_UNICODE
from jsengine.regexp.tree cimport (
    PATTERN_REPEAT, PATTERN_SEQUENCE, PATTERN_SET, PATTERN_UNBOUNDED, PATTERN_UNIT, PatternNode, append_pattern_child,
    blank_pattern_node,
)

cdef enum:
    MOST_COPIES = 8


cdef bint has_one_lead(PatternNode* node) noexcept nogil:
    if node.kind != PATTERN_SET or not node.flags & REGEXP_EITHER_UNICODE or node.members.count == 0:
        return False
    cdef uint32_t first = node.members.bounds[0], last = node.members.bounds[node.members.count - 1] - 1
    return first > 0xFFFF and lead_surrogate_of(first) == lead_surrogate_of(last)


cdef int append_pairs(Arena* arena, PatternNode* sequence, PatternNode* members, int32_t count) except -1 nogil:
    cdef CodePointSet points = members.members
    cdef uint32_t* trails = <uint32_t*>arena_allocate(arena, points.count * sizeof(uint32_t))
    cdef uint32_t index
    for index in range(points.count):
        trails[index] = points.bounds[index] - points.bounds[0] + trail_surrogate_of(points.bounds[0])
    for _ in range(count):
        append_pattern_child(sequence, blank_pattern_node(arena, PATTERN_UNIT, members.flags))
        sequence.last_child.value = lead_surrogate_of(points.bounds[0])
        append_pattern_child(sequence, blank_pattern_node(arena, PATTERN_SET, members.flags & ~REGEXP_EITHER_UNICODE))
        sequence.last_child.members = CodePointSet(trails, points.count)
    return 0


cdef int spell_out_pairs(Arena* arena, PatternNode* node) except -1 nogil:
    cdef bint is_repeat = node.kind == PATTERN_REPEAT
    cdef PatternNode* members = node.first_child if is_repeat else node
    cdef int32_t count = min(node.minimum, <int32_t>MOST_COPIES) if is_repeat else 1
    if count == 0 or not has_one_lead(members):
        return 0
    cdef PatternNode* rest = blank_pattern_node(arena, node.kind, node.flags)
    rest[0] = node[0]
    rest.next = NULL
    node.kind, node.first_child, node.last_child = PATTERN_SEQUENCE, NULL, NULL
    append_pairs(arena, node, members, count)
    if is_repeat and rest.maximum > count:
        rest.minimum -= count
        rest.maximum -= count if rest.maximum != PATTERN_UNBOUNDED else 0
        append_pattern_child(node, rest)
    return 0
