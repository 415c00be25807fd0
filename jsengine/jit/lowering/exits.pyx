# cython: infer_types=True
"""A state's `note` is its description. Only a back end can say where each passed value is, so that comes last."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.backend.low.ir cimport LowExit, LowState, new_low_exit, new_low_state
from jsengine.backend.workspace cimport WordList, Workspace, append_to, append_word, has_bit, refuse, take_zeroed
from jsengine.jit.deoptimizer cimport deoptimize
from jsengine.jit.exit_format cimport (
    EXIT_UNWIND, ExitEvidence, ExitHeader, ExitState, PASSED_WORD, REASON_EXCEPTION, RECIPE_BITS, RECIPE_CELL,
    RECIPE_NATIVE, RECIPE_OFFSET, RECIPE_TABLE, UnitDetails, unit_exit,
)
from jsengine.jit.graph.evidence cimport add_instruction_evidence
from jsengine.jit.graph.image cimport table_index_of
from jsengine.jit.graph.nodes cimport (
    FrameOutline, FrameState, Graph, Node, NodeList, Site, input_of, is_address_node, is_constant_cell, is_unchanged,
    last_of, tagged_bits,
)
from jsengine.jit.graph.numbers_gen cimport AS_WORD, DO_ALLOCATE, DO_CONSTANT
from jsengine.jit.graph.reasons cimport reason_to_exit
from jsengine.jit.lowering.values cimport Lowering, lowered

cdef enum:
    # The deoptimizer keeps an exit's values on the native stack.
    MOST_VALUES = 2000

cdef struct DescribedExit:
    DescribedState* described
    LowExit* low
    Site* site
    int reason

cdef struct DescribedState:
    FrameState* state  # NULL for unwinding
    LowState* low
    DescribedExit* last_exit
    uint32_t position
    NodeList passed
    WordList recipes
    WordList place_positions  # in `recipes`, for each passed value
    WordList frames
    uint32_t value_count
    uint32_t frame_count


cdef DescribedState* new_description(Lowering* l, FrameState* state) noexcept nogil:
    described = <DescribedState*>take_zeroed(l.graph.space, sizeof(DescribedState))
    described.state, described.low = state, new_low_state(l.function)
    append_to(l.graph.space, &l.states, described)
    return described


cdef void add_recipe(Lowering* l, DescribedState* described, uint64_t recipe, uint64_t operand) noexcept nogil:
    append_word(l.graph.space, &described.recipes, recipe)
    append_word(l.graph.space, &described.recipes, operand)


cdef uint32_t number_value(Lowering* l, DescribedState* described, Node* node) noexcept nogil:
    image, space, note = l.graph.image, l.graph.space, lowered(l, node)
    if note.numbered_in == described:
        return note.number
    if is_constant_cell(node):
        add_recipe(l, described, RECIPE_TABLE, table_index_of(image, <void*>node.data))
    elif is_address_node(l.graph, node):
        add_recipe(l, described, RECIPE_NATIVE, node.data - <uint64_t>deoptimize)
    elif node.op == DO_CONSTANT:
        add_recipe(l, described, RECIPE_BITS, tagged_bits(node))
    elif node.block == NULL and node.op == DO_ALLOCATE:
        for word in node.inputs.items[:node.inputs.count]:
            number_value(l, described, word)
        add_recipe(l, described, RECIPE_CELL, node.inputs.count)
        for word in node.inputs.items[:node.inputs.count]:
            append_word(space, &described.recipes, number_value(l, described, word))
    elif node.block == NULL:
        add_recipe(l, described, RECIPE_OFFSET, number_value(l, described, input_of(node, 0)))
        append_word(space, &described.recipes, node.data)
    else:
        note.is_saved = True
        add_recipe(l, described, PASSED_WORD + node.rep % AS_WORD, 0)
        append_to(space, &described.passed, node)
        append_word(space, &described.place_positions, described.recipes.count - 1)
    note.numbered_in, note.number = described, described.value_count
    described.value_count += 1
    return note.number


cdef uint32_t describe_frames(Lowering* l, DescribedState* described, FrameOutline* frame) noexcept nogil:
    """Gives how many of the state's values are those of this frame and the ones around it."""
    g = l.graph
    cdef uint32_t first = describe_frames(l, described, frame.outer) if frame.outer != NULL else 0
    append_word(g.space, &described.frames, frame.offset)
    append_word(g.space, &described.frames, 0)
    count_position = described.frames.count - 1
    for index in range(frame.registers.count):
        value = described.state.values.items[first + index]
        # The root's frame has what it had on entry; any other is new, and full of undefined.
        if frame.outer == NULL:
            is_implied = is_unchanged(g, described.state, index)
        else:
            is_implied = <bint>(frame.activation != NULL and value == g.undefined)
        if not is_implied:
            append_word(g.space, &described.frames, frame.registers.items[index])
            append_word(g.space, &described.frames, number_value(l, described, value))
            described.frames.items[count_position] += 1
    described.frame_count += 1
    return first + frame.registers.count


cdef void describe_state(Lowering* l, FrameState* state) noexcept nogil:
    if state.note != NULL:
        return
    described = new_description(l, state)
    state.note = described
    describe_frames(l, described, state.frame)
    append_word(l.graph.space, &described.frames, number_value(l, described, last_of(&state.values)))
    if described.value_count > MOST_VALUES:
        refuse(l.graph.space, "it has too many live values")


cdef LowExit* exit_to(Lowering* l, DescribedState* described, Site* site, int reason) noexcept nogil:
    exit = described.last_exit
    if exit == NULL or exit.site != site or exit.reason != reason:
        exit = described.last_exit = <DescribedExit*>take_zeroed(l.graph.space, sizeof(DescribedExit))
        exit[0] = DescribedExit(described, new_low_exit(l.function, described.low), site, reason)
        append_to(l.graph.space, &l.exits, exit)
    return exit.low


cdef LowExit* current_exit(Lowering* l) noexcept nogil:
    described = <DescribedState*>l.node.state.note
    for node in described.passed.items[described.low.values.count:described.passed.count]:
        append_to(l.graph.space, &described.low.values, lowered(l, node).value)
    return exit_to(l, described, l.node.site, reason_to_exit(l.graph, l.node))


cdef LowExit* unwinding_exit(Lowering* l) noexcept nogil:
    if l.unwinding == NULL:
        l.unwinding = exit_to(l, new_description(l, NULL), NULL, REASON_EXCEPTION)
    return l.unwinding


cdef void append_words(Workspace* space, WordList* words, WordList more) noexcept nogil:
    for word in more.items[:more.count]:
        append_word(space, words, word)


cdef void append_zeros(Workspace* space, WordList* words, size_t size) noexcept nogil:
    for _ in range(size // sizeof(uint64_t)):
        append_word(space, words, 0)


cdef void write_state(Graph* g, WordList* words, DescribedState* described) noexcept nogil:
    described.position = words.count
    append_zeros(g.space, words, sizeof(ExitState))
    kind = described.state.kind if described.state != NULL else <int>EXIT_UNWIND
    (<ExitState*>(words.items + described.position))[0] = ExitState(kind, described.value_count, described.frame_count)
    for index in range(described.low.values.count):
        described.recipes.items[described.place_positions.items[index]] = described.low.places[index]
    append_words(g.space, words, described.recipes)
    append_words(g.space, words, described.frames)


cdef void write_evidence(Graph* g, WordList* words, Site* site) noexcept nogil:
    site.evidence = words.count
    add_instruction_evidence(g, words, site.code, site.code.map.at[site.offset])
    append_words(g.space, words, site.more_evidence)
    site.evidence_count = (words.count - site.evidence) * sizeof(uint64_t) // sizeof(ExitEvidence)


cdef void write_exit(Graph* g, WordList* words, DescribedExit* exit) noexcept nogil:
    cdef Site* site
    described, site = exit.described, NULL if g.image.request.is_movable else exit.site
    if described.position == 0:
        write_state(g, words, described)
    if site != NULL and site.evidence == 0:
        write_evidence(g, words, site)
    header = unit_exit(words.items, exit.low.number)
    header.reason, header.state = exit.reason, described.position
    if site != NULL:
        header.evidence, header.evidence_count = site.evidence, site.evidence_count
        site = described.state.loop_site if described.state.loop_site != NULL else site
        header.suspect = site.code.live_hints + site.offset + site.byte


cdef WordList unit_details(Lowering* l, uint64_t size, bint has_bulk_loops) noexcept nogil:
    g, words = l.graph, WordList(NULL, 0, 0)
    append_zeros(g.space, &words, sizeof(UnitDetails))
    for watchpoint in g.assumptions.items[:g.assumptions.count]:
        append_word(g.space, &words, table_index_of(g.image, watchpoint))
    cells_start = words.count
    for index in range(g.image.records.count):
        if has_bit(g.kept_cells, index):
            append_word(g.space, &words, index)
    details = <UnitDetails*>words.items
    details.size, details.has_bulk_loops, details.links_frames = size, has_bulk_loops, l.links_frames
    details.assumption_count, details.cell_count = g.assumptions.count, words.count - cells_start
    details.exit_count, details.link_count = l.exits.count, l.function.links.count
    append_zeros(g.space, &words, l.exits.count * sizeof(ExitHeader))
    for exit in (<DescribedExit**>l.exits.items)[:l.exits.count]:
        write_exit(g, &words, exit)
    append_words(g.space, &words, l.function.links)
    return words
