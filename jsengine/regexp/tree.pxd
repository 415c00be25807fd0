"""The tree of a parsed pattern. Flags are resolved: ignoring case has become sets, and `.` is a set too."""

from libc.stdint cimport int32_t, uint32_t

from jsengine.base.arena cimport Arena, arena_allocate
from jsengine.base.text cimport Text
from jsengine.base.unicode_data cimport CodePointSet
from jsengine.regexp.guard cimport UnitGuard

cdef enum PatternKind:
    PATTERN_UNIT  # the code unit `value`
    PATTERN_SET  # one of `members`
    PATTERN_SEQUENCE
    PATTERN_ALTERNATIVES
    PATTERN_CAPTURE  # the group numbered `value`
    PATTERN_REPEAT
    PATTERN_LOOKAHEAD
    PATTERN_LOOKBEHIND
    PATTERN_BACKREFERENCE  # to the group numbered `value` and, if it has a `name`, to the earlier ones of that name
    PATTERN_START
    PATTERN_END
    PATTERN_WORD_BOUNDARY

cdef enum:
    # No subject is this long, so larger counts mean the same.
    PATTERN_UNBOUNDED = 0x7FFFFFFF

cdef struct PatternNode:
    PatternKind kind
    int flags  # those in force here
    PatternNode* first_child
    PatternNode* last_child
    PatternNode* previous
    PatternNode* next
    uint32_t value
    bint is_negated
    bint is_one_letter  # a set of all the cases of a letter
    CodePointSet members
    Text name
    # A repeat's counts, and the numbers of the groups inside it.
    int32_t minimum
    int32_t maximum
    bint is_lazy
    uint32_t first_group
    uint32_t end_group
    # From the analysis. Where the node matches, what comes next at its start is in `first`, or else the node is
    # transparent and has consumed nothing.
    UnitGuard first
    bint is_transparent
    int32_t shortest
    int32_t longest

cdef struct PatternGroup:
    Text name  # empty if it has none
    uint32_t namesake  # the previous group of the same name, or zero

cdef struct PatternTree:
    PatternNode* root
    PatternGroup* groups
    uint32_t group_count  # including group zero, the whole match
    bint has_names
    bint has_backreferences


cdef inline PatternNode* blank_pattern_node(Arena* arena, PatternKind kind, int flags) except NULL nogil:
    cdef PatternNode* node = <PatternNode*>arena_allocate(arena, sizeof(PatternNode))
    node.kind = kind
    node.flags = flags
    return node


cdef inline void append_pattern_child(PatternNode* parent, PatternNode* child) noexcept nogil:
    child.previous = parent.last_child
    if parent.last_child == NULL:
        parent.first_child = child
    else:
        parent.last_child.next = child
    parent.last_child = child
