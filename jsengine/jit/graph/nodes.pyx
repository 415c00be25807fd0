# cython: infer_types=True
"""Making nodes, constants, fields and states, and finding dominators and loops."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from jsengine.backend.low.ir cimport STORED_WORD
from jsengine.backend.workspace cimport (
    PointerList, WordTable, append_once, append_to, insert_at, look_up_word, mixed, position_in, put_word, set_bit,
    take_copy, take_zeroed,
)
from jsengine.base.platform cimport bits_double, double_bits
from jsengine.bytecode.constants_gen cimport HINT_DEOPTIMIZED
from jsengine.heap.core_cells_gen cimport FIRST_OBJECT_KIND, KIND_BIGINT, KIND_STRING, KIND_SYMBOL, Value
from jsengine.heap.value cimport (
    DOUBLE_OFFSET, NULL_VALUE, TRUE, UNDEFINED, as_double, as_int, from_bool, from_int, is_boolean, is_cell, is_int,
    is_number,
)
from jsengine.jit.graph.image cimport copied_kind, table_index_of
from jsengine.jit.graph.numbers_gen cimport (
    AS_BOOL, AS_FLOAT, AS_INT32, AS_TAGGED, AS_VOID, AS_WORD, DO_CONSTANT, DO_LOAD, DO_PHI, DO_RUNTIME, DO_STORE,
    FIXED_REGIONS, REGION_CONSTANT, REGION_EVERYTHING, TYPE_BIGINT, TYPE_BOOLEAN, TYPE_HOLE, TYPE_INTERNAL, TYPE_NULL,
    TYPE_NUMBER, TYPE_OBJECT, TYPE_STRING, TYPE_SYMBOL, TYPE_UNDEFINED,
)
from jsengine.jit.graph.rows cimport Field, RuntimeFunction
from jsengine.jit.graph.tables_gen cimport OPERATIONS


cdef extern from "<stdarg.h>" nogil:
    """
    #define js_next_pointer(list) va_arg(list, void *)
    """
    ctypedef struct va_list:
        pass
    void va_start(va_list, int) noexcept
    void va_end(va_list) noexcept
    void* js_next_pointer(va_list) noexcept

cdef struct FieldEntry:
    Field field
    FieldEntry* next


cdef NodeList room_for_nodes(Graph* g, size_t capacity) noexcept nogil:
    return NodeList(<Node**>take_zeroed(g.space, capacity * sizeof(Node*)), 0, capacity)


cdef NodeList copied_nodes(Graph* g, Node** items, size_t count) noexcept nogil:
    return NodeList(<Node**>take_copy(g.space, items, count * sizeof(Node*), count * sizeof(Node*)), count, count)


cdef NodeList nodes_of(Graph* g, int count, ...) noexcept nogil:
    cdef va_list given
    nodes = room_for_nodes(g, count)
    va_start(given, count)
    for _ in range(count):
        append_to(g.space, &nodes, js_next_pointer(given))
    va_end(given)
    return nodes


cdef void append_nodes(Graph* g, NodeList* nodes, Node** items, size_t count) noexcept nogil:
    for node in items[:count]:
        append_to(g.space, nodes, node)


cdef Node* new_graph_node(Graph* g, int op, NodeList inputs, int64_t data) noexcept nogil:
    node = <Node*>take_zeroed(g.space, sizeof(Node))
    node.op, node.rep, node.type = op, OPERATIONS[op].result, OPERATIONS[op].type
    node.inputs, node.data, node.made_before = inputs, data, g.last_node
    g.last_node = node
    return node


cdef Node* emit_node(Graph* g, int op, NodeList inputs, int64_t data) noexcept nogil:
    return g.add(g, new_graph_node(g, op, inputs, data))


cdef Node* emit1(Graph* g, int op, Node* operand) noexcept nogil:
    return emit_node(g, op, nodes_of(g, 1, operand), 0)


cdef Node* emit2(Graph* g, int op, Node* left, Node* right) noexcept nogil:
    return emit_node(g, op, nodes_of(g, 2, left, right), 0)


cdef Node* emit3(Graph* g, int op, Node* first, Node* second, Node* third) noexcept nogil:
    return emit_node(g, op, nodes_of(g, 3, first, second, third), 0)


cdef Node* emit_comparison(Graph* g, int op, Node* left, int relation, Node* right) noexcept nogil:
    return emit_node(g, op, nodes_of(g, 2, left, right), relation)


cdef void clear_notes(Graph* g) noexcept nogil:
    node, state = g.last_node, g.last_state
    while node != NULL:
        node.mark, node.note = 0, NULL
        node = node.made_before
    while state != NULL:
        state.note = NULL
        state = state.made_before
    for block in g.blocks.items[:g.blocks.count]:
        block.note = NULL


# Constants

cdef Node* constant_in(Graph* g, WordTable* table, int rep, int64_t data, int type) noexcept nogil:
    node = <Node*>look_up_word(table, data)
    if node == NULL:
        node = new_graph_node(g, DO_CONSTANT, room_for_nodes(g, 0), data)
        node.rep, node.type = rep, type
        put_word(g.space, table, data, node)
    return node


cdef Node* constant_node(Graph* g, int rep, int64_t data, int type) noexcept nogil:
    return constant_in(g, &g.constants[rep], rep, data, type)


cdef Node* int32_node(Graph* g, int32_t number) noexcept nogil:
    return constant_node(g, AS_INT32, number, TYPE_NUMBER)


cdef Node* float_node(Graph* g, double number) noexcept nogil:
    return constant_node(g, AS_FLOAT, double_bits(number) if number == number else 0x7FF8ULL << 48, TYPE_NUMBER)


cdef Node* bool_node(Graph* g, bint truth) noexcept nogil:
    return constant_node(g, AS_BOOL, truth != 0, TYPE_BOOLEAN)


cdef Node* word_node(Graph* g, uint64_t bits) noexcept nogil:
    return constant_node(g, AS_WORD, bits, 0)


cdef Node* address_node(Graph* g, const void* address) noexcept nogil:
    return constant_in(g, &g.addresses, AS_WORD, <int64_t>address, 0)


cdef bint is_address_node(Graph* g, Node* node) noexcept nogil:
    return node.op == DO_CONSTANT and node.rep == AS_WORD and look_up_word(&g.addresses, node.data) == node


cdef int type_of_kind(int kind) noexcept nogil:
    if kind >= FIRST_OBJECT_KIND:
        return TYPE_OBJECT
    if kind == KIND_STRING:
        return TYPE_STRING
    return TYPE_SYMBOL if kind == KIND_SYMBOL else TYPE_BIGINT if kind == KIND_BIGINT else TYPE_INTERNAL


cdef void keep_cell(Graph* g, const void* cell) noexcept nogil:
    set_bit(g.kept_cells, table_index_of(g.image, cell))


cdef Node* value_node(Graph* g, const void* bits) noexcept nogil:
    value = <Value>bits
    if is_int(value):
        return int32_node(g, as_int(value))
    if is_number(value):
        return float_node(g, as_double(value))
    if is_boolean(value):
        return bool_node(g, value == TRUE)
    if not is_cell(value):
        type = <int>TYPE_UNDEFINED if value == UNDEFINED else <int>TYPE_NULL if value == NULL_VALUE else <int>TYPE_HOLE
        return constant_node(g, AS_TAGGED, <int64_t>value, type)
    keep_cell(g, value)
    return constant_node(g, AS_TAGGED, <int64_t>value, type_of_kind(copied_kind(g.image, value)))


cdef double number_in(Node* constant) noexcept nogil:
    return <double>constant.data if constant.rep == AS_INT32 else bits_double(constant.data)


cdef uint64_t tagged_bits(Node* constant) noexcept nogil:
    if constant.rep == AS_INT32:
        return <uint64_t>from_int(constant.data)
    if constant.rep == AS_FLOAT:
        return constant.data + DOUBLE_OFFSET
    return <uint64_t>from_bool(constant.data) if constant.rep == AS_BOOL else <uint64_t>constant.data


# Fields and regions

cdef Field* unique_field(Graph* g, Field field) noexcept nogil:
    key = mixed(mixed(field.offset, field.region), field.storage)
    first = <FieldEntry*>look_up_word(&g.fields, key)
    entry = first
    while entry != NULL:
        if entry.field.offset == field.offset and entry.field.region == field.region:
            if entry.field.storage == field.storage and entry.field.rep == field.rep and entry.field.type == field.type:
                return &entry.field
        entry = entry.next
    entry = <FieldEntry*>take_zeroed(g.space, sizeof(FieldEntry))
    entry[0] = FieldEntry(field, first)
    put_word(g.space, &g.fields, key, entry)
    return &entry.field


cdef Field* word_field(Graph* g, const char* name, int32_t offset, uint64_t region, int type) noexcept nogil:
    return unique_field(g, Field(name, offset, STORED_WORD, AS_TAGGED, type, False, region))


cdef uint32_t fixed_regions_written(Node* node) noexcept nogil:
    if node.op == DO_STORE:
        return 1U << field_of(node).region if field_of(node).region < FIXED_REGIONS else 0
    return (<RuntimeFunction*>node.data).writes if node.op == DO_RUNTIME else OPERATIONS[node.op].writes


cdef uint64_t region_read(Node* node) noexcept nogil:
    return field_of(node).region if node.op == DO_LOAD else <uint64_t>OPERATIONS[node.op].reads


cdef Writes writes_of_loop(Graph* g, Loop* loop) noexcept nogil:
    cdef Writes writes = Writes(0, PointerList(NULL, 0, 0))
    for block in loop.blocks.items[:loop.blocks.count]:
        for node in block.nodes.items[:block.nodes.count]:
            writes.fixed |= fixed_regions_written(node)
            if node.op == DO_STORE and field_of(node).region >= FIXED_REGIONS:
                append_once(g.space, &writes.others, <void*>field_of(node).region)
    return writes


cdef bint may_write(Writes* writes, uint64_t region) noexcept nogil:
    if region == REGION_CONSTANT:
        return False
    if writes.fixed >> REGION_EVERYTHING & 1:
        return True
    return writes.fixed >> region & 1 if region < FIXED_REGIONS else position_in(&writes.others, <void*>region) >= 0


# Blocks

cdef Block* new_block(Graph* g) noexcept nogil:
    return <Block*>take_zeroed(g.space, sizeof(Block))


cdef void link_blocks(Graph* g, Block* block, Block* successor) noexcept nogil:
    append_to(g.space, &block.successors, successor)
    append_to(g.space, &successor.predecessors, block)


cdef void insert_before_end(Graph* g, Block* block, Node* node) noexcept nogil:
    node.block = block
    insert_at(g.space, &block.nodes, block.nodes.count - 1, node)


cdef void drop_unplaced(NodeList* nodes, Block* block) noexcept nogil:
    cdef uint32_t kept = 0
    for node in nodes.items[:nodes.count]:
        if node.block == block and node.replacement == NULL:
            nodes.items[kept] = node
            kept += 1
    nodes.count = kept


cdef int joined_representation(int first, int second) noexcept nogil:
    if first == AS_VOID or first == second:
        return second
    if second == AS_VOID:
        return first
    return AS_FLOAT if first in (AS_INT32, AS_FLOAT) and second in (AS_INT32, AS_FLOAT) else AS_TAGGED


cdef Node* add_phi(Graph* g, Block* block, NodeList sources) noexcept nogil:
    phi = new_graph_node(g, DO_PHI, sources, 0)
    phi.rep, phi.type, phi.block = AS_VOID, 0, block
    for source in sources.items[:sources.count]:
        phi.rep = joined_representation(phi.rep, source.rep)
        phi.type |= source.type
    append_to(g.space, &block.phis, phi)
    return phi


cdef bint is_in_loop(Block* block, Loop* loop) noexcept nogil:
    around = block.innermost if block != NULL else NULL
    while around != NULL and around != loop:
        around = around.outer
    return around != NULL


cdef void find_loop_blocks(Graph* g, Block* header) noexcept nogil:
    loop, last = header.loop, header.index
    pending = BlockList(NULL, 0, 0)
    loop.outer, header.innermost, loop.blocks.count = header.innermost, loop, 0
    for latch in header.predecessors.items[1:header.predecessors.count]:
        append_to(g.space, &pending, latch)
    while pending.count:
        pending.count -= 1
        block = pending.items[pending.count]
        if block.innermost != loop:
            block.innermost, last = loop, max(last, block.index)
            for predecessor in block.predecessors.items[:block.predecessors.count]:
                append_to(g.space, &pending, predecessor)
    for block in g.blocks.items[header.index:last + 1]:
        if block.innermost == loop:
            append_to(g.space, &loop.blocks, block)


cdef Block* common_dominator(Block* one, Block* other) noexcept nogil:
    while one != other:
        if one.index > other.index:
            one = one.dominator
        else:
            other = other.dominator
    return one


cdef void analyze_blocks(Graph* g) noexcept nogil:
    blocks, count = g.blocks.items, g.blocks.count
    for index in range(count):
        blocks[index].index, blocks[index].dominated, blocks[index].innermost = index, 1, NULL
    for block in blocks[1:count]:
        block.dominator = block.predecessors.items[0]
        for predecessor in block.predecessors.items[1:block.predecessors.count if block.loop == NULL else 1]:
            block.dominator = common_dominator(block.dominator, predecessor)
        if block.loop != NULL and block.predecessors.count == 1:
            block.loop = NULL
        elif block.loop != NULL:
            find_loop_blocks(g, block)
    for back in range(<int>count - 1, 0, -1):
        # Until the next loop, this is relative to the dominator's.
        blocks[back].rank = blocks[back].dominator.dominated
        blocks[back].dominator.dominated += blocks[back].dominated
    for block in blocks[1:count]:
        block.rank += block.dominator.rank


# States

cdef FrameState* new_frame_state(Graph* g, int kind, FrameOutline* frame, NodeList values) noexcept nogil:
    state = <FrameState*>take_zeroed(g.space, sizeof(FrameState))
    state.kind, state.frame, state.values, state.made_before = kind, frame, values, g.last_state
    g.last_state = state
    return state


cdef bint is_unchanged(Graph* g, FrameState* state, uint32_t index) noexcept nogil:
    root = state.frame
    while root.outer != NULL:
        root = root.outer
    value = resolved(state.values.items[index])
    return index < root.registers.count and g.initial[root.registers.items[index]] == value


cdef bint site_has_failed(Site* site) noexcept nogil:
    return site.code.hints[site.offset + site.byte] & HINT_DEOPTIMIZED != 0


cdef bint has_loops(Graph* g) noexcept nogil:
    for block in g.blocks.items[:g.blocks.count]:
        if block.loop != NULL:
            return True
    return False
