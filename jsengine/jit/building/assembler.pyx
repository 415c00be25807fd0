# cython: infer_types=True
"""Control flow is built from edges, which carry values and what is known, and labels, where they meet."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from jsengine.backend.low.ir cimport IS_EQUAL, IS_UNEQUAL
from jsengine.backend.workspace cimport (
    PointerList, append_once, append_to, has_bit, look_up_word, position_in, put_word, take_zeroed,
)
from jsengine.bytecode.constants_gen cimport NEW_TARGET_REGISTER
from jsengine.heap.core_cells_gen cimport Shape, Value, Vector
from jsengine.heap.heap cimport GC_YOUNG, HEADER_FIELD_SHIFT, cell_header
from jsengine.jit.building.builder cimport (
    Choice, Edge, Fork, KnownShapes, Label, Origin, builder_of, current_code, is_reachable,
)
from jsengine.jit.building.walker cimport state_of_walk
from jsengine.jit.exit_format cimport EXIT_GUESS
from jsengine.jit.graph.bytecode_map cimport Decoded
from jsengine.jit.graph.folding cimport fold_node
from jsengine.jit.graph.image cimport copy_of, report_fault
from jsengine.jit.graph.nodes cimport (
    Block, FrameState, Graph, LIKELY_TRUE, Node, NodeList, Site, add_phi, append_nodes, bool_node, copied_nodes, emit1,
    emit2, emit_comparison, emit_node, has_trait, int32_node, keep_cell, link_blocks, new_block, new_graph_node,
    nodes_of, room_for_nodes, type_of_kind, value_node, word_field, word_node,
)
from jsengine.jit.graph.numbers_gen cimport (
    AS_INT32, DO_ALLOCATE, DO_BARRIER, DO_BRANCH, DO_CHECK_ASSUMPTIONS, DO_COMPARE_INT32, DO_COMPARE_WORD, DO_CONSTANT,
    DO_EITHER, DO_EXIT, DO_GUARD, DO_HAS_BITS, DO_IS_CELL, DO_IS_INT32, DO_IS_NUMBER, DO_JUMP, DO_LOAD, DO_NOT,
    DO_STORE, DO_TO_FLOAT, DO_TO_INT32, DO_UNBOX_INT32, IS_ORDERED, MAY_EXIT, TYPE_OBJECT,
)
from jsengine.jit.graph.rows cimport Field
from jsengine.jit.graph.tables_gen cimport FIELD_FLAGS, FIELD_KIND, FIELD_SHAPE

cdef enum:
    MOST_KNOWN_SHAPES = 48


cdef Origin* origin_of(Graph* g, Node* node) noexcept nogil:
    if node.note == NULL:
        node.note = take_zeroed(g.space, sizeof(Origin))
    return <Origin*>node.note


cdef NodeList* untouched_elements(Graph* g, Node* node) noexcept nogil:
    origin = <Origin*>node.note
    return &origin.elements if origin != NULL and origin.untouched_in == builder_of(g).epoch else NULL


cdef void touch_nodes(NodeList* nodes) noexcept nogil:
    for node in nodes.items[:nodes.count]:
        if node.note != NULL:
            (<Origin*>node.note).untouched_in = 0


cdef Site* site_of(Graph* g, Decoded* instruction) noexcept nogil:
    site = <Site*>look_up_word(&builder_of(g).sites, <uint64_t>instruction)
    if site == NULL:
        site = <Site*>take_zeroed(g.space, sizeof(Site))
        site.code, site.offset = current_code(g), instruction.offset
        put_word(g.space, &builder_of(g).sites, <uint64_t>instruction, site)
    return site


cdef FrameState* checkpoint_state(Graph* g) noexcept nogil:
    checkpoint = builder_of(g).checkpoint
    if checkpoint == NULL:
        report_fault(g.image, "jsengine: the optimizer put a check after an effect")
    if checkpoint.state == NULL:
        at = checkpoint.instruction
        checkpoint.state = state_of_walk(g, checkpoint.walk, EXIT_GUESS, at.offset, at.live, checkpoint.registers)
    return checkpoint.state


cdef Node* add_to_block(Graph* g, Node* node) noexcept nogil:
    b = builder_of(g)
    if g.block == NULL:
        return node
    simpler = fold_node(g, node)
    if simpler != NULL:
        return simpler
    if has_trait(node.op, MAY_EXIT) and node.state == NULL:
        node.state, node.site = checkpoint_state(g), site_of(g, b.instruction)
    if has_trait(node.op, IS_ORDERED):
        node.after = b.after
        b.after = node if node.op == DO_GUARD else b.after
    touch_nodes(&node.inputs)
    node.block = g.block
    append_to(g.space, &g.block.nodes, node)
    b.size += 1
    return node


# Control

cdef Block* end_block(Graph* g, Node* end) noexcept nogil:
    block = g.block
    if block != NULL:
        add_to_block(g, end)
        append_to(g.space, &g.blocks, block)
    g.block = NULL
    return block


cdef Node* bare_node(Graph* g, int op) noexcept nogil:
    return new_graph_node(g, op, room_for_nodes(g, 0), 0)


cdef void add_label(Label* label, Label more) noexcept nogil:
    if more.first == NULL:
        return
    if label.first == NULL:
        label.first = more.first
    else:
        label.last.next = more.first
    label.last = more.last


cdef Label no_edges() noexcept nogil:
    return Label(NULL, NULL)


cdef Label edge_from_here(Graph* g, NodeList values) noexcept nogil:
    if g.block == NULL:
        return no_edges()
    b, edge = builder_of(g), <Edge*>take_zeroed(g.space, sizeof(Edge))
    edge[0] = Edge(NULL, g.block, values.items, b.checkpoint, b.shapes, b.after)
    g.block = NULL
    return Label(edge, edge)


cdef Label branch_edge(Graph* g, Block* ended, NodeList values) noexcept nogil:
    if ended == NULL:
        return no_edges()
    g.block, builder_of(g).after = new_block(g), g.pinned
    link_blocks(g, ended, g.block)
    return edge_from_here(g, copied_nodes(g, values.items, values.count))


cdef Fork split_block(Graph* g, Node* end, NodeList values) noexcept nogil:
    ended = end_block(g, end)
    yes = branch_edge(g, ended, values)
    return Fork(yes, branch_edge(g, ended, values))


cdef Fork fork_on(Graph* g, Node* truth, NodeList values, int likelihood) noexcept nogil:
    if truth.op != DO_CONSTANT:
        return split_block(g, new_graph_node(g, DO_BRANCH, nodes_of(g, 1, truth), likelihood), values)
    taken = edge_from_here(g, copied_nodes(g, values.items, values.count))
    return Fork(taken, no_edges()) if truth.data else Fork(no_edges(), taken)


cdef NodeList no_values() noexcept nogil:
    return NodeList(NULL, 0, 0)


cdef void jump_to_block(Graph* g, Block* target) noexcept nogil:
    ended = end_block(g, bare_node(g, DO_JUMP))
    if ended != NULL:
        link_blocks(g, ended, target)


cdef Node* merge_values(Graph* g, NodeList sources) noexcept nogil:
    touch_nodes(&sources)
    return add_phi(g, g.block, sources)


cdef KnownShapes* find_shapes(KnownShapes* known, Node* node) noexcept nogil:
    for _ in range(<int>MOST_KNOWN_SHAPES):
        if known == NULL or known.node == node:
            return known
        known = known.next
    return NULL


cdef KnownShapes* with_shapes(Graph* g, KnownShapes* rest, Node* node, PointerList shapes, Node* proof) noexcept nogil:
    known = <KnownShapes*>take_zeroed(g.space, sizeof(KnownShapes))
    known[0] = KnownShapes(rest, node, shapes, proof)
    return known


cdef KnownShapes* common_shapes(Graph* g, KnownShapes* first, KnownShapes* second, void* without) noexcept nogil:
    cdef KnownShapes* common = NULL
    cdef KnownShapes** end = &common
    if first == second and without == NULL:
        return first
    entry = first
    for _ in range(<int>MOST_KNOWN_SHAPES):
        if entry == NULL:
            break
        other = find_shapes(second, entry.node)
        if other != NULL and other.shapes.items == entry.shapes.items and find_shapes(first, entry.node) == entry:
            if position_in(&entry.shapes, without) < 0:
                end[0] = with_shapes(g, NULL, entry.node, entry.shapes, entry.proof)
                end = &end[0].next
        entry = entry.next
    return common


cdef Node* merged_value(Graph* g, Label label, uint32_t index) noexcept nogil:
    sources, edge = no_values(), label.first
    while edge != NULL and edge.values[index] == label.first.values[index]:
        edge = edge.next
    if edge == NULL:
        return label.first.values[index]
    edge = label.first
    while edge != NULL:
        append_to(g.space, &sources, edge.values[index])
        edge = edge.next
    return merge_values(g, sources)


cdef Node** bind_edges(Graph* g, Label label, uint32_t count, const uint64_t* live) noexcept nogil:
    cdef bint is_wanted
    b, edge = builder_of(g), label.first
    if edge == NULL:
        g.block = NULL
        return NULL
    g.block, b.checkpoint, b.shapes, b.after = edge.block, edge.checkpoint, edge.shapes, edge.after
    if edge.next == NULL:
        return edge.values
    joint = new_block(g)
    while edge != NULL:
        g.block = edge.block
        jump_to_block(g, joint)
        b.checkpoint = b.checkpoint if edge.checkpoint == b.checkpoint else NULL
        b.shapes = common_shapes(g, b.shapes, edge.shapes, NULL)
        edge = edge.next
    g.block, b.after = joint, g.pinned
    merged = room_for_nodes(g, count).items
    for index in range(count):
        is_wanted = live == NULL or index <= NEW_TARGET_REGISTER or has_bit(live, index)
        merged[index] = merged_value(g, label, index) if is_wanted else g.undefined
    return merged


cdef void go_on_at(Graph* g, Label label) noexcept nogil:
    bind_edges(g, label, 0, NULL)


cdef Node* bind_value(Graph* g, Label label) noexcept nogil:
    values = bind_edges(g, label, 1, NULL)
    return values[0] if values != NULL else g.undefined


cdef void give_up(Graph* g) noexcept nogil:
    end_block(g, bare_node(g, DO_EXIT))


cdef void insist(Graph* g, Node* truth) noexcept nogil:
    if truth.op == DO_CONSTANT and not truth.data:
        give_up(g)
    else:
        emit1(g, DO_GUARD, truth)


cdef void require(Graph* g, Node* truth) noexcept nogil:
    choice = builder_of(g).fallback
    if choice == NULL:
        insist(g, truth)
        return
    fork = fork_on(g, truth, no_values(), choice.likelihood)
    add_label(&choice.following, fork.no)
    go_on_at(g, fork.yes)


cdef Choice* open_choice(Graph* g, int ways) noexcept nogil:
    choice = <Choice*>take_zeroed(g.space, sizeof(Choice))
    choice.ways_left, choice.outer = ways, builder_of(g).fallback
    return choice


cdef Choice* open_fast_path(Graph* g) noexcept nogil:
    choice = open_choice(g, 2)
    choice.likelihood = LIKELY_TRUE
    return choice


cdef bint enters_way(Graph* g, Choice* choice) noexcept nogil:
    if choice.has_begun:
        go_on_at(g, choice.following)
    choice.has_begun, choice.following = True, no_edges()
    choice.ways_left -= 1
    builder_of(g).fallback = choice if choice.ways_left > 0 else choice.outer
    return is_reachable(g)


cdef void end_way(Graph* g, Choice* choice, Node* result) noexcept nogil:
    add_label(&choice.done, edge_from_here(g, nodes_of(g, 1, result)))


cdef Node* close_choice(Graph* g, Choice* choice) noexcept nogil:
    builder_of(g).fallback = choice.outer
    return bind_value(g, choice.done)


cdef Node* or_else_constant(Graph* g, Choice* choice, Node* constant) noexcept nogil:
    if enters_way(g, choice):
        end_way(g, choice, constant)
    return close_choice(g, choice)


# Values

cdef void assume(Graph* g, void* watchpoint) noexcept nogil:
    if not is_reachable(g):
        return
    append_once(g.space, &g.assumptions, watchpoint)
    keep_cell(g, watchpoint)
    check = bare_node(g, DO_CHECK_ASSUMPTIONS)
    check.state = checkpoint_state(g)
    add_to_block(g, check)


cdef Node* are_same(Graph* g, Node* left, Node* right) noexcept nogil:
    return emit_comparison(g, DO_COMPARE_WORD, left, IS_EQUAL, right)


cdef Node* differ(Graph* g, Node* left, Node* right) noexcept nogil:
    return emit_comparison(g, DO_COMPARE_WORD, left, IS_UNEQUAL, right)


cdef Node* compare(Graph* g, Node* left, int relation, Node* right) noexcept nogil:
    return emit_comparison(g, DO_COMPARE_INT32, left, relation, right)


cdef Node* compare_with(Graph* g, Node* left, int relation, int32_t right) noexcept nogil:
    return compare(g, left, relation, int32_node(g, right))


cdef Node* has_flags(Graph* g, Node* owner, int mask, bint wanted) noexcept nogil:
    truth = emit_node(g, DO_HAS_BITS, nodes_of(g, 1, load_field(g, FIELD_FLAGS, owner)), mask)
    return truth if wanted else emit1(g, DO_NOT, truth)


cdef Node* as_int32(Graph* g, Node* value) noexcept nogil:
    if builder_of(g).fallback == NULL or value.rep == AS_INT32:
        return emit1(g, DO_TO_INT32, value)
    require(g, emit1(g, DO_IS_INT32, value))
    return emit1(g, DO_UNBOX_INT32, value)


cdef Node* converted_number(Graph* g, Node* value, int conversion) noexcept nogil:
    if builder_of(g).fallback != NULL:
        require(g, emit1(g, DO_IS_NUMBER, value))
    return emit1(g, conversion, value)


cdef Node* as_number(Graph* g, Node* value) noexcept nogil:
    return converted_number(g, value, DO_TO_FLOAT)


cdef void rely_on(Graph* g, KnownShapes* known) noexcept nogil:
    b = builder_of(g)
    b.after = known.proof if b.after == NULL or b.after == known.proof else g.pinned


cdef int kind_of_shape(Graph* g, void* shape) noexcept nogil:
    return (<Shape*>copy_of(g.image, shape)).object_kind


cdef void require_kind_of(Graph* g, Node* value, int kind) noexcept nogil:
    wanted, known = type_of_kind(kind), find_shapes(builder_of(g).shapes, value)
    if known != NULL:
        for shape in known.shapes.items[:known.shapes.count]:
            if kind_of_shape(g, shape) != kind:
                break
        else:
            rely_on(g, known)
            return
    if not value.type & wanted:
        require(g, bool_node(g, False))
    if value.type != wanted or wanted == TYPE_OBJECT:
        require(g, emit1(g, DO_IS_CELL, value))
        require(g, compare_with(g, load_field(g, FIELD_KIND, value), IS_EQUAL, kind))


cdef PointerList one_shape(Graph* g, void* shape) noexcept nogil:
    shapes = PointerList(NULL, 0, 0)
    append_to(g.space, &shapes, shape)
    return shapes


cdef void require_shapes(Graph* g, Node* owner, PointerList shapes) noexcept nogil:
    b, known = builder_of(g), find_shapes(builder_of(g).shapes, owner)
    if known != NULL:
        for shape in known.shapes.items[:known.shapes.count]:
            if position_in(&shapes, shape) < 0:
                break
        else:
            rely_on(g, known)
            return
    # Every cell has a second word, and only an object's is a shape.
    require(g, emit1(g, DO_IS_CELL, owner))
    found, truth = load_field(g, FIELD_SHAPE, owner), bool_node(g, False)
    for shape in shapes.items[:shapes.count]:
        truth = emit2(g, DO_EITHER, truth, are_same(g, found, value_node(g, shape)))
    require(g, truth)
    b.shapes = with_shapes(g, b.shapes, owner, shapes, b.after)


# Memory

cdef Node* load_indexed(Graph* g, Field* field, Node* base, Node* index) noexcept nogil:
    node = new_graph_node(g, DO_LOAD, nodes_of(g, 1 + (index != NULL), base, index), <int64_t>field)
    node.rep, node.type = field.rep, field.type
    return add_to_block(g, node)


cdef Node* load_field(Graph* g, Field* field, Node* base) noexcept nogil:
    return load_indexed(g, field, base, NULL)


cdef void store_indexed(Graph* g, Field* field, Node* base, Node* index, Node* value) noexcept nogil:
    inputs = nodes_of(g, 3, base, index, value) if index != NULL else nodes_of(g, 2, base, value)
    emit_node(g, DO_STORE, inputs, <int64_t>field)
    if base.note == NULL or origin_of(g, base).born_in != builder_of(g).checkpoint:
        builder_of(g).checkpoint = NULL


cdef void store_field(Graph* g, Field* field, Node* base, Node* value) noexcept nogil:
    store_indexed(g, field, base, NULL, value)


cdef void store_traced(Graph* g, Field* field, Node* owner, Node* value) noexcept nogil:
    store_field(g, field, owner, value)
    emit_node(g, DO_BARRIER, nodes_of(g, 4, owner, value, owner, int32_node(g, 0)), field.offset)


cdef Field* vector_word(Graph* g, const char* name, int index, uint64_t region, int type) noexcept nogil:
    return word_field(g, name, sizeof(Vector) + index * sizeof(Value), region, type)


cdef Node* allocate_cell(Graph* g, int kind, uint32_t first_field, NodeList words) noexcept nogil:
    size = (words.count + 1) * sizeof(Value)
    header = cell_header(kind, GC_YOUNG, size) | <uint64_t>first_field << HEADER_FIELD_SHIFT
    inputs = room_for_nodes(g, words.count + 1)
    append_to(g.space, &inputs, word_node(g, header))
    append_nodes(g, &inputs, words.items, words.count)
    node = new_graph_node(g, DO_ALLOCATE, inputs, 0)
    node.type, origin_of(g, node).born_in = type_of_kind(kind), builder_of(g).checkpoint
    return add_to_block(g, node)
