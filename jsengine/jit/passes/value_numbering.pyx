# cython: infer_types=True
"""What is known on every way into a merge, or on all but one, is taken from a phi.

The last way then computes it too, which makes a partial redundancy a whole one. A block's `note` is what is known of
the heap at its end, and a condition's is where it is known to be true or false.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcmp

from jsengine.backend.low.ir cimport IS_EQUAL, IS_UNEQUAL, STORED_DOUBLE, STORED_INT32, STORED_WORD
from jsengine.backend.workspace cimport (
    PointerList, WordTable, append_to, look_up_word, mixed, position_in, put_word, remove_at, take_zeroed,
)
from jsengine.jit.graph.folding cimport fold_node
from jsengine.jit.graph.nodes cimport (
    Block, Graph, Node, Writes, add_phi, bool_node, clear_notes, copied_nodes, dominates, field_of,
    fixed_regions_written, has_trait, input_of, insert_before_end, last_of, may_write, new_graph_node, region_read,
    resolve_all, room_for_nodes, writes_of_loop,
)
from jsengine.jit.graph.numbers_gen cimport (
    AS_BOOL, AS_TAGGED, AS_VOID, AS_WORD, DO_ALLOCATE, DO_BARRIER, DO_BARRIER_FOR_OLD, DO_BRANCH, DO_COMPARE_WORD,
    DO_CONSTANT, DO_GUARD, DO_LOAD, DO_STORE, IS_KEPT, IS_PURE, MAY_EXIT, REGION_CONSTANT, REGION_YOUTH, TYPE_CELL,
    TYPE_INTERNAL,
)
from jsengine.jit.graph.tables_gen cimport OPERATIONS

cdef enum:
    MOST_FACTS = 96
    MOST_WAYS = 4
    KEY_INPUTS = 3

# What a node computes.
cdef struct ValueKey:
    uint64_t hash
    int64_t op
    int64_t data
    (Node*)[<int>KEY_INPUTS] inputs

cdef struct Fact:
    ValueKey key
    uint64_t region
    Node* value
    Fact* next  # of those that have its hash and hold for good

cdef struct FactList:
    Fact** items
    uint32_t count
    uint32_t capacity

cdef struct Outcome:
    Outcome* next
    Block* block
    bint truth

cdef struct Numbering:
    FactList* memory
    WordTable lasting
    # Whether the block is a merge in which nothing has been checked or written yet.
    bint is_at_merge


cdef inline Numbering* numbering_of(Graph* g) noexcept nogil:
    return <Numbering*>g.emitter


cdef ValueKey make_key(int op, int64_t data, Node** inputs, uint32_t count) noexcept nogil:
    cdef ValueKey key
    key.op, key.data, key.hash = op, data, mixed(op, data)
    for index in range(<int>KEY_INPUTS):
        key.inputs[index] = inputs[index] if index < <int>count else NULL
        key.hash = mixed(key.hash, <uint64_t>key.inputs[index])
    return key


cdef inline bint has_key(Fact* fact, ValueKey* key) noexcept nogil:
    return fact.key.hash == key.hash and memcmp(&fact.key, key, sizeof(ValueKey)) == 0


cdef Fact* find_fact(FactList* memory, ValueKey* key) noexcept nogil:
    for index in range(<int>memory.count - 1, -1, -1):
        if has_key(memory.items[index], key):
            return memory.items[index]
    return NULL


cdef Node* find_value(Graph* g, ValueKey* key, uint64_t region, Block* block) noexcept nogil:
    if region != REGION_CONSTANT:
        fact = find_fact(<FactList*>block.note, key)
        return fact.value if fact != NULL else NULL
    fact = <Fact*>look_up_word(&numbering_of(g).lasting, key.hash)
    while fact != NULL and not (has_key(fact, key) and dominates(fact.value.block, block)):
        fact = fact.next
    return fact.value if fact != NULL else NULL


cdef void note_fact(Graph* g, ValueKey* key, uint64_t region, Node* value) noexcept nogil:
    numbering, fact = numbering_of(g), <Fact*>take_zeroed(g.space, sizeof(Fact))
    fact.key, fact.region, fact.value = key[0], region, value
    if region == REGION_CONSTANT:
        fact.next = <Fact*>look_up_word(&numbering.lasting, key.hash)
        put_word(g.space, &numbering.lasting, key.hash, fact)
        return
    if numbering.memory.count == MOST_FACTS:
        remove_at(numbering.memory, 0)
    append_to(g.space, numbering.memory, fact)


cdef void forget_facts(FactList* memory, Writes* writes) noexcept nogil:
    cdef uint32_t kept = 0
    for fact in memory.items[:memory.count]:
        if not may_write(writes, fact.region):
            memory.items[kept] = fact
            kept += 1
    memory.count = kept


cdef Node* merge_from_ways(Graph* g, Node* node, ValueKey* key, uint64_t region) noexcept nogil:
    # A test costs less than a phi of truths, and a word may be an address that escape analysis has to follow.
    if has_trait(node.op, MAY_EXIT) or OPERATIONS[node.op].writes or node.rep in (AS_BOOL, AS_VOID, AS_WORD):
        return NULL
    cdef (Node*)[<int>MOST_WAYS] sources
    cdef int lacking = -1
    ways = g.block.predecessors
    for input in node.inputs.items[:node.inputs.count]:
        if input.block == g.block:
            return NULL
    for index in range(ways.count):
        sources[index] = find_value(g, key, region, ways.items[index])
        if sources[index] == NULL:
            if lacking >= 0:
                return NULL
            lacking = index
    if lacking >= 0:
        inputs = copied_nodes(g, node.inputs.items, node.inputs.count)
        copy = sources[lacking] = new_graph_node(g, node.op, inputs, node.data)
        copy.rep, copy.type = node.rep, node.type
        insert_before_end(g, ways.items[lacking], copy)
    return add_phi(g, g.block, copied_nodes(g, sources, ways.count))


cdef Node* find_or_note(Graph* g, Node* node) noexcept nogil:
    cdef ValueKey key = make_key(node.op, node.data, node.inputs.items, node.inputs.count)
    region = region_read(node)
    earlier = find_value(g, &key, region, g.block)
    if earlier == NULL:
        earlier = merge_from_ways(g, node, &key, region) if numbering_of(g).is_at_merge else NULL
        note_fact(g, &key, region, earlier if earlier != NULL else node)
    return earlier


cdef bint is_unique_cell(Node* node) noexcept nogil:
    return node.op == DO_ALLOCATE or (node.op == DO_CONSTANT and node.rep == AS_TAGGED)


cdef bint note_store(Graph* g, Node* store) noexcept nogil:
    """True if the place holds that value already."""
    cdef ValueKey key = make_key(DO_LOAD, store.data, store.inputs.items, store.inputs.count - 1)
    cdef uint32_t kept = 0
    memory, field, base, value = numbering_of(g).memory, field_of(store), input_of(store, 0), last_of(&store.inputs)
    if find_value(g, &key, field.region, g.block) == value:
        return True
    for fact in memory.items[:memory.count]:
        other = fact.key.inputs[0]
        if fact.region != field.region or (other != base and is_unique_cell(other) and is_unique_cell(base)):
            memory.items[kept] = fact
            kept += 1
    memory.count = kept
    # A narrower store changes the value.
    if field.storage in (STORED_INT32, STORED_WORD, STORED_DOUBLE):
        note_fact(g, &key, field.region, value)
    return False


cdef bint note_barrier(Graph* g, Node* barrier) noexcept nogil:
    """True if it is needless: its owner is young, or it is for a shape and the owner has had one for a cell."""
    cdef ValueKey young = make_key(DO_ALLOCATE, 0, barrier.inputs.items, 1)
    cdef ValueKey handled = make_key(DO_BARRIER, 0, barrier.inputs.items, 1)
    if find_value(g, &young, REGION_YOUTH, g.block) != NULL:
        return True
    if find_value(g, &handled, REGION_YOUTH, g.block) == NULL:
        if not input_of(barrier, 1).type & ~TYPE_CELL:
            note_fact(g, &handled, REGION_YOUTH, input_of(barrier, 0))
        return False
    return barrier.op == DO_BARRIER_FOR_OLD and input_of(barrier, 1).type == TYPE_INTERNAL


cdef Node* decided(Graph* g, Node* condition) noexcept nogil:
    outcome = <Outcome*>condition.note if condition.op != DO_CONSTANT else NULL
    while outcome != NULL and not dominates(outcome.block, g.block):
        outcome = outcome.next
    return condition if outcome == NULL else bool_node(g, outcome.truth)


cdef void learn(Graph* g, Node* condition, bint truth) noexcept nogil:
    cdef ValueKey key
    outcome = <Outcome*>take_zeroed(g.space, sizeof(Outcome))
    outcome[0] = Outcome(<Outcome*>condition.note, g.block, truth)
    condition.note = outcome
    if condition.op != DO_COMPARE_WORD or condition.data != (IS_EQUAL if truth else IS_UNEQUAL):
        return
    loaded, expected = input_of(condition, 0), input_of(condition, 1)
    if loaded.op == DO_LOAD and expected.op == DO_CONSTANT and loaded.rep == expected.rep:
        key = make_key(DO_LOAD, loaded.data, loaded.inputs.items, loaded.inputs.count)
        if region_read(loaded) != REGION_CONSTANT and find_value(g, &key, region_read(loaded), g.block) == loaded:
            memory = numbering_of(g).memory
            remove_at(memory, position_in(memory, find_fact(memory, &key)))
            note_fact(g, &key, region_read(loaded), expected)


cdef Node* add_numbered(Graph* g, Node* node) noexcept nogil:
    cdef Writes writes
    cdef ValueKey key
    if node.op in (DO_GUARD, DO_BRANCH):
        node.inputs.items[0] = decided(g, input_of(node, 0))
    op, earlier = node.op, fold_node(g, node)
    if earlier != NULL:
        return earlier
    if node.op != op and not has_trait(node.op, MAY_EXIT):
        node.state = NULL
    op, node.block = node.op, g.block
    if op == DO_GUARD:
        learn(g, input_of(node, 0), True)
    elif has_trait(op, IS_PURE):
        earlier = find_or_note(g, node)
    elif op in (DO_BARRIER, DO_BARRIER_FOR_OLD):
        earlier = g.undefined if note_barrier(g, node) else NULL
    elif op == DO_STORE:
        earlier = g.undefined if note_store(g, node) else NULL
    elif op == DO_ALLOCATE:
        key = make_key(DO_ALLOCATE, 0, &node, 1)
        note_fact(g, &key, REGION_YOUTH, node)
    if earlier != NULL:
        return earlier
    writes = Writes(fixed_regions_written(node), PointerList(NULL, 0, 0))
    if op != DO_STORE and writes.fixed:
        forget_facts(numbering_of(g).memory, &writes)
    if has_trait(op, MAY_EXIT | IS_KEPT) or writes.fixed:
        numbering_of(g).is_at_merge = False
    append_to(g.space, &g.block.nodes, node)
    return node


cdef FactList* facts_on_entry(Graph* g, Block* block) noexcept nogil:
    cdef Writes writes
    common = <FactList*>take_zeroed(g.space, sizeof(FactList))
    if block.predecessors.count == 0:
        return common
    first = <FactList*>block.predecessors.items[0].note
    common.capacity = first.count + 4
    common.items = <Fact**>take_zeroed(g.space, common.capacity * sizeof(Fact*))
    for fact in first.items[:first.count]:
        for way in block.predecessors.items[1:block.predecessors.count if block.loop == NULL else 1]:
            other = find_fact(<FactList*>way.note, &fact.key)
            if other == NULL or other.value != fact.value:
                break
        else:
            append_to(g.space, common, fact)
    if block.loop != NULL:
        writes = writes_of_loop(g, block.loop)
        forget_facts(common, &writes)
    return common


cdef void number_values(Graph* g) noexcept nogil:
    numbering = <Numbering*>take_zeroed(g.space, sizeof(Numbering))
    clear_notes(g)
    g.emitter, g.add = numbering, add_numbered
    for block in g.blocks.items[:g.blocks.count]:
        g.block, nodes, ways = block, block.nodes, block.predecessors
        numbering.memory = facts_on_entry(g, block)
        numbering.is_at_merge = 1 < ways.count <= MOST_WAYS and block.loop == NULL
        block.note, block.nodes = numbering.memory, room_for_nodes(g, nodes.count)
        if ways.count == 1 and last_of(&ways.items[0].nodes).op == DO_BRANCH:
            learn(g, input_of(last_of(&ways.items[0].nodes), 0), block == ways.items[0].successors.items[0])
        for node in nodes.items[:nodes.count]:
            resolve_all(&node.inputs)
            result = add_numbered(g, node)
            node.replacement = result if result != node else NULL
