"""What is rare is written after the rest, as *detours*. The tables come last, and a register points at them."""

from libc.stdint cimport UINT16_MAX, int32_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcmp, memset

from jsengine.backend.executable cimport Executable
from jsengine.backend.patcher cimport StencilExtent, StencilPatch, StencilSet, close_patcher, map_patched, open_patcher
from jsengine.base.buffer cimport Buffer, buffer_append, buffer_extend, buffer_free, buffer_init
from jsengine.base.limits cimport poll
from jsengine.base.text cimport Text, text_hash
from jsengine.regexp.guard cimport (
    GUARD_END, GUARD_NARROW_CLASSES, GUARD_WORDS, UnitGuard, guard_add, guard_drop_wide, guard_has, guard_is_full,
    guard_next_class, guard_wide_bits, set_bit_range,
)
from jsengine.regexp.matcher cimport run_narrow_instruction, run_wide_instruction
from jsengine.regexp.program cimport MatchInstruction, RegExpProgram, UnitSet
from jsengine.regexp.state cimport MatchHelper, attend_to_match
from jsengine.regexp.stencils_gen cimport (
    PATTERN_HOLE_ADDRESS_FAR, PATTERN_HOLE_TABLE, PATTERN_HOLE_TARGET, PATTERN_STENCIL_CODE, PATTERN_STENCIL_INDEX,
    PATTERN_STENCIL_PATCHES, PATTERN_STENCIL_POOL, PUT_CALL, PUT_CLASSIFY, PUT_ENTER, PUT_FOLLOW_LINK, PUT_IF_AT_END,
    PUT_IF_AT_START, PUT_IF_INSIDE_PAIR, PUT_IF_IN_BITMAP, PUT_IF_LISTED, PUT_IF_RESULT_IS_NEGATIVE, PUT_IF_UNIT_BELOW,
    PUT_IF_UNIT_IS, PUT_IF_UNIT_IS_SURROGATE, PUT_IF_UNIT_IS_WIDE, PUT_JUMP, PUT_LINK, PUT_LOAD, PUT_LOAD_16_AHEAD,
    PUT_LOAD_8_AHEAD, PUT_LOAD_BEHIND, PUT_MOVE_BEFORE_BOUND, PUT_MOVE_TO_RESULT, PUT_POLL, PUT_PUSH_REGISTER,
    PUT_RETURN, PUT_UNLESS_LISTED, PUT_UNLESS_UNIT_IS,
)

cdef enum DetourKind:
    DETOUR_ATTENTION  # has the limits looked at, and returns to `success`
    DETOUR_MATCHER  # runs an instruction
    DETOUR_WIDE_MEMBER  # tests a unit beyond Latin-1

cdef struct Detour:
    DetourKind kind
    int label
    int success
    int failure
    void* subject  # the instruction or the set
    int32_t rewind
    int pairs

cdef struct HelperCall:
    MatchHelper helper
    MatchInstruction* instruction

cdef enum:
    UNIT_LOADED = -2
    TABLE_ALIGNMENT = 16
    NO_CLASS = -1
    SEVERAL_CLASSES = -2


cdef void open_assembler(Assembler* code, RegExpProgram* program, bint is_wide) noexcept nogil:
    memset(code, 0, sizeof(Assembler))
    cdef StencilSet stencils = StencilSet(
        <const char*>PATTERN_STENCIL_CODE, <const StencilPatch*>PATTERN_STENCIL_PATCHES,
        <const StencilExtent*>PATTERN_STENCIL_INDEX, <const char*>PATTERN_STENCIL_POOL, PATTERN_HOLE_TARGET,
    )
    open_patcher(&code.patcher, program.arena.limits, stencils)
    buffer_init(&code.tables, program.arena.limits)
    buffer_init(&code.detours, program.arena.limits)
    code.is_wide = is_wide
    code.path_work = program.path_work
    set_bit_range(code.anything.words, 0, GUARD_END if is_wide else GUARD_NARROW_CLASSES)
    guard_add(&code.anything, GUARD_END)


cdef void close_assembler(Assembler* code) noexcept nogil:
    close_patcher(&code.patcher)
    buffer_free(&code.tables)
    buffer_free(&code.detours)


cdef int put_entry(Assembler* code) except -1 nogil:
    code.tables_label = new_pattern_label(code)
    code.attention_label = new_pattern_label(code)
    code.patcher.holes[<int>PATTERN_HOLE_ADDRESS_FAR] = code.tables_label
    return put_stencil(code, PUT_ENTER)


cdef int pad(Buffer* buffer) except -1 nogil:
    cdef size_t padding = -buffer.size % TABLE_ALIGNMENT
    memset(buffer_extend(buffer, padding), 0, padding)
    return 0


cdef int use_table(Assembler* code, const void* data, size_t size) except -1 nogil:
    pad(&code.tables)
    code.patcher.holes[<int>PATTERN_HOLE_TABLE] = code.tables.size
    return buffer_append(&code.tables, data, size)


cdef int use_class_table(Assembler* code, const UnitGuard* classes) except -1 nogil:
    cdef CachedTable* cached = &code.cache[text_hash(Text(classes, sizeof(UnitGuard), False)) % TABLE_CACHE_SIZE]
    cdef uint32_t size = GUARD_END if code.is_wide else GUARD_NARROW_CLASSES
    cdef uint8_t[<int>GUARD_END] table
    cdef uint32_t unit_class
    if cached.end == 0 or memcmp(&cached.classes, classes, sizeof(UnitGuard)):
        for unit_class in range(size):
            table[unit_class] = guard_has(classes, unit_class)
        use_table(code, table, size)
        cached.classes = classes[0]
        cached.end = code.tables.size
    code.patcher.holes[<int>PATTERN_HOLE_TABLE] = cached.end - size
    return 0


cdef int add_detour(Assembler* code, Detour detour) except -1 nogil:
    detour.label = new_pattern_label(code)
    buffer_append(&code.detours, &detour, sizeof(Detour))
    return detour.label


cdef int put_with_attention(Assembler* code, int stencil, uint32_t x, uint32_t y) except -1 nogil:
    cdef int after = new_pattern_label(code)
    put_branch(code, stencil, add_detour(code, Detour(DETOUR_ATTENTION, 0, after, NO_LABEL, NULL, 0, NO_LABEL)), x, y)
    put_label(code, after)
    return 0


cdef int put_poll(Assembler* code) except -1 nogil:
    return put_with_attention(code, PUT_POLL, code.path_work, 0)


cdef int put_push(Assembler* code, int stencil, int resume) except -1 nogil:
    code.patcher.holes[<int>PATTERN_HOLE_ADDRESS_FAR] = resume
    return put_with_attention(code, stencil, 0, 0)


cdef int put_register_push(Assembler* code, int32_t register) except -1 nogil:
    return put_with_attention(code, PUT_PUSH_REGISTER, register * sizeof(int32_t), register)


cdef int put_call(Assembler* code, MatchHelper helper, MatchInstruction* instruction, int failure) except -1 nogil:
    cdef HelperCall call = HelperCall(helper, instruction)
    use_table(code, &call, sizeof(HelperCall))
    put_stencil(code, PUT_CALL)
    return put_branch(code, PUT_IF_RESULT_IS_NEGATIVE, failure)


cdef int put_matcher_call(Assembler* code, MatchInstruction* instruction, int failure) except -1 nogil:
    put_call(code, run_wide_instruction if code.is_wide else run_narrow_instruction, instruction, failure)
    return put_stencil(code, PUT_MOVE_TO_RESULT)


cdef int matcher_detour(
    Assembler* code, MatchInstruction* instruction, int32_t rewind, int success, int failure
) except -1 nogil:
    return add_detour(code, Detour(DETOUR_MATCHER, 0, success, failure, instruction, rewind, NO_LABEL))


cdef int put_load(Assembler* code, int32_t offset) except -1 nogil:
    if offset > 0:
        return put_stencil(code, PUT_LOAD_16_AHEAD if code.is_wide else PUT_LOAD_8_AHEAD, offset << code.is_wide)
    if offset != UNIT_LOADED:
        put_stencil(code, PUT_LOAD_BEHIND if offset == UNIT_BEHIND else PUT_LOAD)
    return 0


cdef int sole_unit(const UnitGuard* classes) noexcept nogil:
    """The one Latin-1 unit that has a class here, or NO_CLASS or SEVERAL_CLASSES. The end does not count."""
    cdef uint32_t first = guard_next_class(classes, 0)
    if first >= GUARD_END:
        return NO_CLASS
    if first >= GUARD_NARROW_CLASSES or guard_next_class(classes, first + 1) < GUARD_END:
        return SEVERAL_CLASSES
    return first


cdef int branch_on_class(
    Assembler* code, const UnitGuard* classes, const UnitGuard* possible, int32_t offset, bint answer, int target
) except -1 nogil:
    cdef UnitGuard jumping, staying
    cdef int index
    for index in range(GUARD_WORDS):
        jumping.words[index] = staying.words[index] = possible.words[index] & code.anything.words[index]
        jumping.words[index] &= classes.words[index] if answer else ~classes.words[index]
        staying.words[index] &= ~jumping.words[index]
    cdef int jumper = sole_unit(&jumping), stayer = sole_unit(&staying)
    if jumper == NO_CLASS:
        return 0
    if stayer == NO_CLASS:
        return put_branch(code, PUT_JUMP, target)
    put_load(code, offset)
    if jumper >= 0:
        return put_branch(code, PUT_IF_UNIT_IS, target, jumper)
    if stayer >= 0:
        return put_branch(code, PUT_UNLESS_UNIT_IS, target, stayer)
    cdef bint may_wide_jump = guard_wide_bits(&jumping) != 0
    cdef bint may_wide_stay = guard_wide_bits(&staying) != 0
    cdef int after = new_pattern_label(code)
    if may_wide_jump and may_wide_stay:
        put_stencil(code, PUT_CLASSIFY)
    elif may_wide_jump or may_wide_stay:
        put_branch(code, PUT_IF_UNIT_IS_WIDE, target if may_wide_jump else after)
    use_class_table(code, classes)
    put_branch(code, PUT_IF_LISTED if answer else PUT_UNLESS_LISTED, target)
    put_label(code, after)
    return 0


cdef int branch_on_guard(
    Assembler* code, const UnitGuard* guard, const UnitGuard* possible, bint answer, int target
) except -1 nogil:
    if possible == NULL:
        possible = &code.anything
    cdef int after = new_pattern_label(code)
    if guard_has(possible, GUARD_END) and not (guard_is_full(guard) and not answer):
        put_branch(code, PUT_IF_AT_END, target if guard_has(guard, GUARD_END) == answer else after)
    branch_on_class(code, guard, possible, 0, answer, target)
    put_label(code, after)
    return 0


cdef void classes_of_members(UnitSet* members, bint reads_pairs, UnitGuard* classes) noexcept nogil:
    cdef uint32_t unit
    memset(classes, 0, sizeof(UnitGuard))
    for unit in range(GUARD_NARROW_CLASSES):
        classes.words[unit // 64] |= <uint64_t>members.has_narrow[unit] << unit % 64
    if members.has_all_wide and not reads_pairs:
        set_bit_range(classes.words, GUARD_NARROW_CLASSES, GUARD_END)


cdef int branch_on_member(
    Assembler* code, UnitSet* members, const UnitGuard* possible, int32_t offset, bint answer, int target, int pairs
) except -1 nogil:
    cdef UnitGuard classes, narrowed = code.anything if possible == NULL else possible[0]
    classes_of_members(members, pairs != NO_LABEL, &classes)
    if not code.is_wide or (pairs == NO_LABEL and (members.has_all_wide or members.wide.count == 0)):
        return branch_on_class(code, &classes, &narrowed, offset, answer, target)
    cdef int after = new_pattern_label(code)
    cdef int inside = target if answer else after, outside = after if answer else target
    put_load(code, offset)
    put_branch(
        code, PUT_IF_UNIT_IS_WIDE, add_detour(code, Detour(DETOUR_WIDE_MEMBER, 0, inside, outside, members, 0, pairs))
    )
    guard_drop_wide(&narrowed)
    branch_on_class(code, &classes, &narrowed, UNIT_LOADED, answer, target)
    put_label(code, after)
    return 0


cdef int branch_inside_pair(Assembler* code, int target) except -1 nogil:
    cdef int after = new_pattern_label(code)
    put_branch(code, PUT_IF_AT_START, after)
    put_branch(code, PUT_IF_AT_END, after)
    put_branch(code, PUT_IF_INSIDE_PAIR, target)
    put_label(code, after)
    return 0


cdef int put_range_search(
    Assembler* code, Detour* detour, const uint32_t* bounds, uint32_t low, uint32_t high
) except -1 nogil:
    """The unit has reached the first `low` bounds, and none from `high` on. A member has reached an odd number."""
    cdef int outcome = detour.success if low % 2 else detour.failure
    if low == high:
        return put_branch(code, PUT_JUMP, outcome)
    cdef uint32_t middle = (low + high) // 2
    cdef int lower = outcome if middle == low else new_pattern_label(code)
    put_branch(code, PUT_IF_UNIT_BELOW, lower, bounds[middle])
    put_range_search(code, detour, bounds, middle + 1, high)
    if middle > low:
        put_label(code, lower)
        put_range_search(code, detour, bounds, low, middle)
    return 0


cdef int put_wide_member_test(Assembler* code, Detour* detour) except -1 nogil:
    cdef UnitSet* members = <UnitSet*>detour.subject
    if detour.pairs != NO_LABEL:
        put_branch(code, PUT_IF_UNIT_IS_SURROGATE, detour.pairs)
    if members.has_all_wide:
        return put_branch(code, PUT_JUMP, detour.success)
    cdef uint32_t low = 0, high = members.wide.count
    if members.unit_bits == NULL:
        while low < high and members.wide.bounds[low] <= GUARD_NARROW_CLASSES:
            low += 1
        while low < high and members.wide.bounds[high - 1] > UINT16_MAX:
            high -= 1
        return put_range_search(code, detour, members.wide.bounds, low, high)
    use_table(code, &members.unit_bits, sizeof(void*))
    put_branch(code, PUT_IF_IN_BITMAP, detour.success)
    return put_branch(code, PUT_JUMP, detour.failure)


cdef int put_detour(Assembler* code, Detour* detour) except -1 nogil:
    poll(code.tables.limits, 1)
    put_label(code, detour.label)
    if detour.kind == DETOUR_WIDE_MEMBER:
        return put_wide_member_test(code, detour)
    if detour.kind == DETOUR_ATTENTION:
        code.patcher.holes[<int>PATTERN_HOLE_ADDRESS_FAR] = detour.success
        return put_branch(code, PUT_LINK, code.attention_label)
    if detour.rewind >= 0:
        put_stencil(code, PUT_MOVE_BEFORE_BOUND, detour.rewind)
    put_matcher_call(code, <MatchInstruction*>detour.subject, detour.failure)
    return put_branch(code, PUT_JUMP, detour.success)


cdef int finish_assembly(Assembler* code, Executable* executable) except -1 nogil:
    cdef size_t index
    for index in range(code.detours.size // sizeof(Detour)):
        put_detour(code, <Detour*>code.detours.data + index)
    cdef int stopped = new_pattern_label(code)
    put_label(code, code.attention_label)
    put_call(code, <MatchHelper>attend_to_match, NULL, stopped)
    put_stencil(code, PUT_FOLLOW_LINK)
    put_label(code, stopped)
    put_stencil(code, PUT_RETURN, <uint32_t>-1)
    pad(&code.patcher.code)
    put_label(code, code.tables_label)
    buffer_append(&code.patcher.code, code.tables.data, code.tables.size)
    return map_patched(&code.patcher, executable)
