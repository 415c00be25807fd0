"""Turns a pattern's tree into a graph of instructions.

A node is compiled after what follows it, so its instructions link straight to their continuation and are chosen
knowing what that continuation can begin with.
"""

from libc.stdint cimport INT64_MAX, int32_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memchr, memcmp, memcpy, memset

from jsengine.base.arena cimport Arena, ArenaChunk, arena_allocate, arena_free, arena_init
from jsengine.base.limits cimport Limits, check_stack, poll, refund_memory
from jsengine.base.text cimport Text, text_hash
from jsengine.base.unicode cimport MAX_CODE_POINT
from jsengine.base.unicode_data cimport CodePointSet
from jsengine.regexp.analysis cimport analyze_pattern, build_start_filter, guard_before
from jsengine.regexp.code_points cimport word_character_set
from jsengine.regexp.factoring cimport factor_pattern
from jsengine.regexp.flags cimport REGEXP_EITHER_UNICODE, REGEXP_MULTILINE
from jsengine.regexp.guard cimport (
    GUARD_CLASSES, GUARD_NARROW_CLASSES, UnitGuard, guard_fill, guard_has, guard_merge, guard_next_class,
    guard_wide_bits, guards_overlap, set_bit_range,
)
from jsengine.regexp.parser cimport parse_pattern
from jsengine.regexp.program cimport (
    MATCH_BACKREFERENCE, MATCH_BACKREFERENCE_BEHIND, MATCH_CHOICE, MATCH_CLEAR, MATCH_COUNT, MATCH_FAIL, MATCH_GREEDY,
    MATCH_INCREMENT, MATCH_INPUT_END, MATCH_INPUT_START, MATCH_LAZY, MATCH_LENGTHEN, MATCH_LINE_END, MATCH_LINE_START,
    MATCH_LITERAL, MATCH_LOOK, MATCH_LOOK_ACCEPT, MATCH_LOOK_REJECT, MATCH_MARK, MATCH_PEEK, MATCH_POSSESSIVE,
    MATCH_PROGRESS, MATCH_SAVE, MATCH_SET, MATCH_SET_BEHIND, MATCH_SHORTEN, MATCH_SUCCEED, MATCH_SWITCH, MATCH_UNIT,
    MATCH_WORD_BOUNDARY, MATCH_ZERO, MatchInstruction, MatchOperation, RegExpProgram, SwitchTable, UnitSet,
)
from jsengine.regexp.search cimport free_machine_code
from jsengine.regexp.tree cimport (
    PATTERN_ALTERNATIVES, PATTERN_BACKREFERENCE, PATTERN_CAPTURE, PATTERN_END, PATTERN_LOOKAHEAD, PATTERN_LOOKBEHIND,
    PATTERN_REPEAT, PATTERN_SEQUENCE, PATTERN_SET, PATTERN_START, PATTERN_UNBOUNDED, PATTERN_UNIT, PatternGroup,
    PatternNode, PatternTree,
)

cdef enum:
    INSTRUCTIONS_PER_POLL = 64
    # Paths through a larger program are seldom longer, and the alarm sees to those that are.
    MAX_PATH_WORK = 16
    SET_CACHE_SIZE = 64
    CODE_UNIT_COUNT = 0x10000
    MIN_BITMAP_BOUNDS = 64
    # Choices with fewer alternatives test their guards one by one.
    MIN_SWITCH_ALTERNATIVES = 4
    MAX_SWITCH_TARGETS = 256

cdef struct CachedSet:
    CodePointSet members
    UnitSet* compiled

cdef struct Compiler:
    Arena* arena
    int flags
    PatternTree* tree
    int32_t register_count
    size_t instruction_count
    size_t listed_count  # units of literals, and registers to clear
    size_t saved_captures
    MatchInstruction* topmost
    MatchInstruction* fail
    CachedSet[SET_CACHE_SIZE] sets
    # Inside a lookbehind. Guards say nothing there, as they describe the unit ahead.
    bint is_backward
    # A match need not pass here, or may pass more than once; so registers must be restored on backtracking.
    bint is_optional

# Where matching goes on, and what must come next in the subject for it to succeed there.
cdef struct Continuation:
    MatchInstruction* entry
    UnitGuard guard


cdef void* copy_to_program(Compiler* compiler, const void* data, size_t size) except NULL nogil:
    return memcpy(arena_allocate(compiler.arena, size), data, size)


cdef UnitGuard* keep_guard(Compiler* compiler, UnitGuard* guard) except NULL nogil:
    cdef UnitGuard* kept = <UnitGuard*>copy_to_program(compiler, guard, sizeof(UnitGuard))
    if compiler.is_backward:
        guard_fill(kept)
    return kept


cdef MatchInstruction* new_instruction(Compiler* compiler, MatchOperation operation) except NULL nogil:
    poll(compiler.arena.limits, 1)
    cdef MatchInstruction* instruction = <MatchInstruction*>arena_allocate(compiler.arena, sizeof(MatchInstruction))
    instruction.operation = operation
    instruction.below = compiler.topmost
    instruction.number = compiler.instruction_count
    compiler.topmost = instruction
    compiler.instruction_count += 1
    return instruction


cdef MatchInstruction* prepend(
    Compiler* compiler, Continuation* rest, MatchOperation operation, int32_t operand
) except NULL nogil:
    cdef MatchInstruction* instruction = new_instruction(compiler, operation)
    instruction.operand = operand
    instruction.next = rest.entry
    rest.entry = instruction
    return instruction


cdef int32_t new_registers(Compiler* compiler, int32_t count) noexcept nogil:
    compiler.register_count += count
    return compiler.register_count - count


cdef void count_outsiders(UnitSet* compiled) noexcept nogil:
    cdef int unit
    for unit in range(GUARD_NARROW_CLASSES):
        compiled.outsider_count += not compiled.has_narrow[unit]
    if compiled.outsider_count:
        compiled.outsider = <uint8_t*>memchr(compiled.has_narrow, False, GUARD_NARROW_CLASSES) - compiled.has_narrow


cdef uint64_t* build_unit_bits(Compiler* compiler, CodePointSet members) except NULL nogil:
    cdef uint64_t* bits = <uint64_t*>arena_allocate(compiler.arena, CODE_UNIT_COUNT // 8)
    cdef uint32_t index
    for index in range(0, members.count, 2):
        set_bit_range(bits, members.bounds[index], min(members.bounds[index + 1], <uint32_t>CODE_UNIT_COUNT))
    return bits


cdef bint has_all_wide(CodePointSet members) noexcept nogil:
    cdef const uint32_t* end = members.bounds + members.count
    return members.count and end[-2] <= GUARD_NARROW_CLASSES and end[-1] > MAX_CODE_POINT


cdef UnitSet* build_set(Compiler* compiler, CodePointSet members) except NULL nogil:
    cdef UnitSet* compiled = <UnitSet*>arena_allocate(compiler.arena, sizeof(UnitSet))
    cdef uint32_t first_wide = 0
    cdef uint32_t index, start, end
    for index in range(0, members.count, 2):
        start = members.bounds[index]
        end = members.bounds[index + 1]
        if start < GUARD_NARROW_CLASSES:
            memset(compiled.has_narrow + start, True, min(end, <uint32_t>GUARD_NARROW_CLASSES) - start)
        if end <= GUARD_NARROW_CLASSES:
            first_wide = index + 2
        if compiler.flags & REGEXP_EITHER_UNICODE:
            compiled.reads_pairs |= end > 0x10000 or (start <= 0xDFFF and end > 0xD800)
    compiled.has_all_wide = has_all_wide(members)
    compiled.wide.count = members.count - first_wide
    if compiled.wide.count:
        compiled.wide.bounds = <uint32_t*>copy_to_program(
            compiler, members.bounds + first_wide, compiled.wide.count * sizeof(uint32_t)
        )
    if compiled.wide.count >= MIN_BITMAP_BOUNDS:
        compiled.unit_bits = build_unit_bits(compiler, compiled.wide)
    count_outsiders(compiled)
    return compiled


cdef UnitSet* compile_set(Compiler* compiler, CodePointSet members) except NULL nogil:
    poll(compiler.arena.limits, members.count)
    cdef Text bytes = Text(members.bounds, members.count * sizeof(uint32_t), False)
    cdef CachedSet* cached = &compiler.sets[text_hash(bytes) % SET_CACHE_SIZE]
    if (
        cached.compiled == NULL or cached.members.count != members.count
        or (members.count != 0 and memcmp(cached.members.bounds, members.bounds, bytes.length) != 0)
    ):
        cached.compiled = build_set(compiler, members)
        cached.members = members
    return cached.compiled


cdef inline bint is_single_character(PatternNode* node) noexcept nogil:
    return node.kind in (PATTERN_UNIT, PATTERN_SET)


cdef UnitSet* compile_character(Compiler* compiler, PatternNode* node) except NULL nogil:
    cdef uint32_t[2] bounds = [node.value, node.value + 1]
    cdef CodePointSet members = node.members
    if node.kind == PATTERN_UNIT:
        members = CodePointSet(<uint32_t*>copy_to_program(compiler, bounds, sizeof(bounds)), 2)
    cdef UnitSet* compiled = compile_set(compiler, members)
    if compiled.reads_pairs and (node.kind == PATTERN_UNIT or not node.flags & REGEXP_EITHER_UNICODE):
        # This is half of a pair, whereas the cached set stands for lone surrogates.
        compiled = <UnitSet*>copy_to_program(compiler, compiled, sizeof(UnitSet))
        compiled.reads_pairs = False
    return compiled


cdef PatternNode* compile_literal(Compiler* compiler, PatternNode* last, Continuation* rest) except NULL nogil:
    """Compiles the run of units that ends with `last`, and returns its first node."""
    cdef PatternNode* first = last
    cdef int32_t length = 1
    cdef int32_t index
    while first.previous != NULL and first.previous.kind == PATTERN_UNIT:
        first = first.previous
        length += 1
    cdef uint16_t* units = <uint16_t*>arena_allocate(compiler.arena, length * sizeof(uint16_t))
    for index in range(length - 1, -1, -1):
        units[index] = last.value
        last = last.previous
    prepend(compiler, rest, MATCH_LITERAL, length).data = units
    compiler.listed_count += length
    rest.guard = first.first
    return first


cdef int compile_sequence(Compiler* compiler, PatternNode* node, Continuation* rest) except -1 nogil:
    cdef PatternNode* child = node.first_child if compiler.is_backward else node.last_child
    while child != NULL:
        if (
            not compiler.is_backward and child.kind == PATTERN_UNIT
            and child.previous != NULL and child.previous.kind == PATTERN_UNIT
        ):
            child = compile_literal(compiler, child, rest)
        else:
            compile_node(compiler, child, rest)
        child = child.next if compiler.is_backward else child.previous
    return 0


cdef int fill_choice(
    Compiler* compiler, MatchInstruction* choice, Continuation* preferred, Continuation* fallback
) except -1 nogil:
    choice.next = preferred.entry
    choice.guard = keep_guard(compiler, &preferred.guard)
    choice.other = fallback.entry
    choice.other_guard = keep_guard(compiler, &fallback.guard)
    return 0


cdef MatchInstruction* new_switch(Compiler* compiler, MatchInstruction* choice, uint32_t count) except NULL nogil:
    """Leads each guard class to the first link that can take it in a chain of choices among `count` alternatives."""
    count = min(count, <uint32_t>MAX_SWITCH_TARGETS)
    cdef SwitchTable* table = <SwitchTable*>arena_allocate(compiler.arena, sizeof(SwitchTable) + count * sizeof(void*))
    cdef uint32_t index, unit_class
    cdef bint is_only_taker
    memset(table.target_of_class, count - 1, GUARD_CLASSES)
    for index in range(count - 1):
        is_only_taker = True
        unit_class = guard_next_class(choice.guard, 0)
        while unit_class < GUARD_CLASSES:
            if table.target_of_class[unit_class] == count - 1:
                table.target_of_class[unit_class] = index
                is_only_taker &= not guard_has(choice.other_guard, unit_class)
            unit_class = guard_next_class(choice.guard, unit_class + 1)
        table.targets[index] = choice.next if is_only_taker else choice
        choice = choice.other
    table.targets[count - 1] = choice
    cdef MatchInstruction* switch = new_instruction(compiler, MATCH_SWITCH)
    switch.data = table
    return switch


cdef int compile_alternatives(Compiler* compiler, PatternNode* node, Continuation* rest) except -1 nogil:
    cdef Continuation after = rest[0]
    cdef Continuation alternative
    cdef MatchInstruction* choice
    cdef uint32_t count = 1
    compiler.is_optional = True
    compile_node(compiler, node.last_child, rest)
    cdef PatternNode* child = node.last_child.previous
    while child != NULL:
        alternative = after
        compile_node(compiler, child, &alternative)
        choice = new_instruction(compiler, MATCH_CHOICE)
        fill_choice(compiler, choice, &alternative, rest)
        rest.entry = choice
        guard_merge(&rest.guard, &alternative.guard)
        child = child.previous
        count += 1
    if count >= MIN_SWITCH_ALTERNATIVES and not compiler.is_backward:
        rest.entry = new_switch(compiler, rest.entry, count)
    return 0


cdef int compile_capture(Compiler* compiler, PatternNode* node, Continuation* rest) except -1 nogil:
    # A backreference could see what a failed path left behind.
    cdef MatchOperation save = MATCH_SAVE if compiler.is_optional or compiler.tree.has_backreferences else MATCH_MARK
    compiler.saved_captures += save == MATCH_SAVE
    prepend(compiler, rest, save, 2 * node.value + (not compiler.is_backward))
    compile_node(compiler, node.first_child, rest)
    prepend(compiler, rest, save, 2 * node.value + compiler.is_backward)
    return 0


cdef int compile_character_loop(Compiler* compiler, PatternNode* node, Continuation* rest) except -1 nogil:
    cdef UnitSet* members = compile_character(compiler, node.first_child)
    cdef bint is_possessive = node.minimum == node.maximum or not guards_overlap(&node.first, &rest.guard)
    if not node.is_lazy and leads_to_success(rest.entry):
        is_possessive = True
    cdef MatchInstruction* loop
    cdef MatchInstruction* retry
    if is_possessive:
        loop = prepend(compiler, rest, MATCH_POSSESSIVE, 0)
    else:
        retry = prepend(compiler, rest, MATCH_LENGTHEN if node.is_lazy else MATCH_SHORTEN, 0)
        retry.members = members
        retry.guard = keep_guard(compiler, &rest.guard)
        loop = prepend(compiler, rest, MATCH_LAZY if node.is_lazy else MATCH_GREEDY, 0)
    loop.members = members
    loop.minimum = node.minimum
    loop.maximum = node.maximum
    return 0


cdef bint leads_to_success(MatchInstruction* instruction) noexcept nogil:
    while instruction.operation in (MATCH_MARK, MATCH_SAVE):
        instruction = instruction.next
    return instruction.operation in (MATCH_SUCCEED, MATCH_LOOK_ACCEPT, MATCH_LOOK_REJECT)


cdef int skip_forced_turns(Compiler* compiler, PatternNode* body, UnitGuard* after, Continuation* head) except -1 nogil:
    """Scans, at the head of a loop like `(?:[^"]|x...)*`, the units that only a one-character alternative can take."""
    if body.kind != PATTERN_ALTERNATIVES or compiler.is_backward:
        return 0
    cdef UnitGuard contested = after[0]
    cdef UnitGuard forced
    memset(&forced, 0, sizeof(UnitGuard))
    cdef bint takes_all_wide = False
    cdef PatternNode* child = body.first_child
    while child != NULL:
        takes_all_wide |= child.kind == PATTERN_SET and has_all_wide(child.members)
        guard_merge(&forced if is_single_character(child) else &contested, &child.first)
        child = child.next
    cdef UnitSet members
    cdef int unit
    memset(&members, 0, sizeof(UnitSet))
    for unit in range(GUARD_NARROW_CLASSES):
        members.has_narrow[unit] = guard_has(&forced, unit) and not guard_has(&contested, unit)
    members.has_all_wide = takes_all_wide and not guard_wide_bits(&contested)
    count_outsiders(&members)
    if members.outsider_count == GUARD_NARROW_CLASSES:
        return 0
    cdef MatchInstruction* scan = prepend(compiler, head, MATCH_POSSESSIVE, 0)
    scan.members = <UnitSet*>copy_to_program(compiler, &members, sizeof(UnitSet))
    scan.maximum = PATTERN_UNBOUNDED
    return 0


cdef int compile_turn(Compiler* compiler, PatternNode* node, Continuation* rest) except -1 nogil:
    """One turn of a repeat, which starts with its groups unset."""
    cdef MatchInstruction* clear
    compile_node(compiler, node.first_child, rest)
    if node.first_group < node.end_group and node.maximum > 1:
        clear = prepend(compiler, rest, MATCH_CLEAR, 0)
        clear.minimum = 2 * node.first_group
        clear.maximum = 2 * node.end_group
        compiler.listed_count += clear.maximum - clear.minimum
    return 0


cdef int compile_loop(Compiler* compiler, PatternNode* node, Continuation* rest) except -1 nogil:
    # https://tc39.es/ecma262/#sec-runtime-semantics-repeatmatcher-abstract-operation
    cdef bint may_be_empty = node.first_child.shortest == 0
    cdef bint is_optional_once = node.minimum == 0 and node.maximum == 1
    cdef bint is_counted = not is_optional_once and (
        node.maximum != PATTERN_UNBOUNDED or node.minimum > (0 if may_be_empty else 1)
    )
    cdef int32_t position = new_registers(compiler, 2)
    cdef int32_t count = position + 1
    cdef MatchInstruction* choice = NULL if is_optional_once else new_instruction(compiler, MATCH_CHOICE)
    cdef MatchInstruction* counter = NULL
    cdef Continuation head = rest[0]
    head.entry = choice
    guard_merge(&head.guard, &node.first)
    if is_counted:
        counter = new_instruction(compiler, MATCH_COUNT)
        counter.operand = count
        counter.minimum = node.minimum
        counter.maximum = node.maximum
        counter.other = choice
        counter.data = rest.entry
        head.entry = counter
    elif not is_optional_once and not may_be_empty and node.first_group == node.end_group:
        skip_forced_turns(compiler, node.first_child, &rest.guard, &head)

    cdef Continuation turn = rest[0] if is_optional_once else head
    if is_counted:
        prepend(compiler, &turn, MATCH_INCREMENT, count)
    if may_be_empty:
        prepend(compiler, &turn, MATCH_PROGRESS, position).minimum = node.minimum
    compiler.is_optional = True
    compile_turn(compiler, node, &turn)
    if may_be_empty:
        prepend(compiler, &turn, MATCH_SAVE, position)

    if is_optional_once:
        head.entry = choice = new_instruction(compiler, MATCH_CHOICE)
    fill_choice(compiler, choice, rest if node.is_lazy else &turn, &turn if node.is_lazy else rest)
    rest.entry = head.entry
    if is_counted:
        counter.next = turn.entry
        prepend(compiler, rest, MATCH_ZERO, count)
    elif node.minimum:
        rest.entry = turn.entry
    return 0


cdef int compile_lookaround(Compiler* compiler, PatternNode* node, Continuation* rest) except -1 nogil:
    cdef UnitSet* members
    if node.kind == PATTERN_LOOKAHEAD and is_single_character(node.first_child):
        members = compile_character(compiler, node.first_child)
        prepend(compiler, rest, MATCH_PEEK, not node.is_negated).members = members
        return 0
    cdef MatchInstruction* after = rest.entry
    cdef int32_t height = new_registers(compiler, 1)
    cdef size_t saved_captures = compiler.saved_captures
    cdef MatchOperation verdict = MATCH_LOOK_REJECT if node.is_negated else MATCH_LOOK_ACCEPT
    cdef MatchInstruction* end = prepend(compiler, rest, verdict, height)
    guard_fill(&rest.guard)
    compiler.is_backward = node.kind == PATTERN_LOOKBEHIND
    compiler.is_optional |= node.is_negated
    compile_node(compiler, node.first_child, rest)
    end.minimum = compiler.saved_captures > saved_captures
    cdef MatchInstruction* look = prepend(compiler, rest, MATCH_LOOK, height)
    look.other = after if node.is_negated else compiler.fail
    look.guard = keep_guard(compiler, &rest.guard)
    return 0


cdef int compile_backreference(Compiler* compiler, PatternNode* node, Continuation* rest) except -1 nogil:
    """Of the groups that share a name at most one is set, and a reference to an unset group matches nothing."""
    cdef MatchOperation operation = MATCH_BACKREFERENCE_BEHIND if compiler.is_backward else MATCH_BACKREFERENCE
    cdef uint32_t group = node.value
    while group:
        prepend(compiler, rest, operation, 2 * group).minimum = node.flags
        group = compiler.tree.groups[group].namesake if node.name.length else 0
    return 0


cdef int compile_node(Compiler* compiler, PatternNode* node, Continuation* rest) except -1 nogil:
    """Puts the node in front of the continuation."""
    check_stack(compiler.arena.limits)
    cdef bint is_backward = compiler.is_backward
    cdef bint is_optional = compiler.is_optional
    cdef bint is_multiline = node.flags & REGEXP_MULTILINE
    cdef UnitGuard guard = rest.guard
    cdef UnitSet* members
    if node.kind == PATTERN_UNIT and not is_backward:
        prepend(compiler, rest, MATCH_UNIT, node.value)
    elif is_single_character(node):
        members = compile_character(compiler, node)
        prepend(compiler, rest, MATCH_SET_BEHIND if is_backward else MATCH_SET, 0).members = members
    elif node.kind == PATTERN_SEQUENCE:
        compile_sequence(compiler, node, rest)
    elif node.kind == PATTERN_ALTERNATIVES:
        compile_alternatives(compiler, node, rest)
    elif node.kind == PATTERN_CAPTURE:
        compile_capture(compiler, node, rest)
    elif node.kind == PATTERN_REPEAT:
        if is_single_character(node.first_child) and not is_backward:
            compile_character_loop(compiler, node, rest)
        elif node.maximum:
            compile_loop(compiler, node, rest)
    elif node.kind in (PATTERN_LOOKAHEAD, PATTERN_LOOKBEHIND):
        compile_lookaround(compiler, node, rest)
    elif node.kind == PATTERN_BACKREFERENCE:
        compile_backreference(compiler, node, rest)
    elif node.kind == PATTERN_START:
        prepend(compiler, rest, MATCH_LINE_START if is_multiline else MATCH_INPUT_START, 0)
    elif node.kind == PATTERN_END:
        prepend(compiler, rest, MATCH_LINE_END if is_multiline else MATCH_INPUT_END, 0)
    else:
        members = compile_set(compiler, word_character_set(node.flags))
        prepend(compiler, rest, MATCH_WORD_BOUNDARY, not node.is_negated).members = members
    compiler.is_backward = is_backward
    compiler.is_optional = is_optional
    guard_before(node, &guard)
    rest.guard = guard
    return 0


cdef UnitSet* find_leading_loop(MatchInstruction* instruction) noexcept nogil:
    while instruction.operation in (MATCH_MARK, MATCH_SAVE, MATCH_CLEAR):
        instruction = instruction.next
    if instruction.operation in (MATCH_POSSESSIVE, MATCH_GREEDY, MATCH_LAZY):
        if instruction.maximum == PATTERN_UNBOUNDED:
            return instruction.members
    return NULL


cdef int keep_group_names(Compiler* compiler, RegExpProgram* program) except -1 nogil:
    cdef Text* name
    cdef uint32_t number
    program.groups = <PatternGroup*>copy_to_program(
        compiler, compiler.tree.groups, program.group_count * sizeof(PatternGroup)
    )
    for number in range(program.group_count):
        name = &program.groups[number].name
        if name.length:
            name.data = copy_to_program(compiler, name.data, name.length * sizeof(uint16_t))
    return 0


cdef RegExpProgram* compile_tree(Arena* arena, PatternTree* tree, int flags) except NULL nogil:
    cdef RegExpProgram* program = <RegExpProgram*>arena_allocate(arena, sizeof(RegExpProgram))
    cdef Compiler compiler
    memset(&compiler, 0, sizeof(Compiler))
    compiler.arena = arena
    compiler.flags = flags
    compiler.tree = tree
    compiler.register_count = 2 * tree.group_count
    compiler.fail = new_instruction(&compiler, MATCH_FAIL)
    cdef Continuation whole
    whole.entry = new_instruction(&compiler, MATCH_SUCCEED)
    guard_fill(&whole.guard)

    analyze_pattern(arena.limits, tree.root)
    compile_node(&compiler, tree.root, &whole)
    build_start_filter(arena.limits, tree.root, &program.filter)
    program.filter.leading_loop = find_leading_loop(whole.entry) if not tree.has_backreferences else NULL
    program.flags = flags
    program.entry = whole.entry
    program.topmost = compiler.topmost
    program.weight = compiler.instruction_count + compiler.listed_count
    program.forms[0].patience = program.forms[1].patience = INT64_MAX
    program.path_work = 1 + min(compiler.instruction_count // INSTRUCTIONS_PER_POLL, <size_t>MAX_PATH_WORK)
    program.registers = <int32_t*>arena_allocate(arena, compiler.register_count * sizeof(int32_t))
    program.group_count = tree.group_count
    if tree.has_names:
        keep_group_names(&compiler, program)
    program.arena = arena[0]
    cdef ArenaChunk* chunk = arena.chunk
    while chunk != NULL:
        program.size += chunk.size
        chunk = chunk.previous
    refund_memory(arena.limits, program.size)
    return program


cdef int compile_regexp(
    Limits* limits, Text source, int flags, RegExpProgram** program, const char** error
) except -1 nogil:
    cdef Arena tree_arena, program_arena
    cdef PatternTree tree
    arena_init(&tree_arena, limits)
    arena_init(&program_arena, limits)
    program[0] = NULL
    try:
        parse_pattern(&tree_arena, source, flags, False, &tree, error)
        if error[0] == NULL:
            factor_pattern(&tree_arena, tree.root)
            program[0] = compile_tree(&program_arena, &tree, flags)
        return 0
    finally:
        arena_free(&tree_arena)
        if program[0] == NULL:
            arena_free(&program_arena)


cdef void free_regexp_program(RegExpProgram* program) noexcept nogil:
    free_machine_code(program)
    cdef Arena arena = program.arena
    # The memory was refunded when the program was handed over.
    cdef Limits unmetered
    unmetered.memory_used = program.size
    arena.limits = &unmetered
    arena_free(&arena)
