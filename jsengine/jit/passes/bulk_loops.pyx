# cython: infer_types=True
"""Each step of the analysis gives False if the loop is unsuited. Loops are small, so lists serve as sets."""

from libc.stdint cimport int64_t, uint32_t

from jsengine.backend.low.ir cimport IS_AT_LEAST, IS_AT_MOST, IS_LESS
from jsengine.backend.workspace cimport append_once, append_to, append_word, position_in, take_zeroed
from jsengine.jit.graph.nodes cimport (
    Block, Graph, Node, NodeList, add_phi, append_nodes, copied_nodes, dominates, field_of, has_trait, input_of,
    int32_node, is_in_loop, last_of, new_graph_node, nodes_of, room_for_nodes,
)
from jsengine.jit.graph.numbers_gen cimport (
    AS_FLOAT, AS_INT32, AS_TAGGED, CALLS_RUNTIME, DO_ADD, DO_BRANCH, DO_BULK_TOTAL, DO_BULK_TURNS, DO_COMPARE_INT32,
    DO_CONSTANT, DO_FLOAT_ADD, DO_GUARD, DO_JUMP, DO_LOAD, DO_MULTIPLY, DO_PHI, DO_POLL, DO_SAME_INT32, DO_SHIFT_LEFT,
    DO_SIGN_EXTEND, DO_STORE, DO_WIDEN_ELEMENTS, DO_WIDEN_FOR_VALUE, IS_PURE, IS_STRAIGHT, MAY_EXIT, REGION_BYTES,
)
from jsengine.jit.graph.ranges cimport is_difference, is_product, is_sum, without_check
from jsengine.jit.passes.bounds cimport is_bounds_test
from jsengine.jit.passes.dead_code cimport NEEDED_IN_LOW_BITS, NEEDED_WHOLE, effective_need, need_of_inputs

cdef enum:
    MOST_NODES = 400
    MOST_ALIAS_TESTS = 64
    LARGEST_STEP = 64


cdef inline bint has_node(NodeList* nodes, Node* node) noexcept nogil:
    return position_in(nodes, node) >= 0


cdef bint is_element_access(Node* node) noexcept nogil:
    return node.op in (DO_LOAD, DO_STORE) and field_of(node).region == REGION_BYTES


cdef bint is_outside(BulkLoop* bulk, Node* node) noexcept nogil:
    return node.op != DO_CONSTANT and not is_in_loop(node.block, bulk.loop)


cdef bint stays_same(BulkLoop* bulk, Node* node) noexcept nogil:
    return not is_in_loop(node.block, bulk.loop) or has_node(&bulk.invariant, node)


cdef bint is_linear(BulkLoop* bulk, Node* node) noexcept nogil:
    return has_node(&bulk.linear, node) or has_node(&bulk.counters, node)


cdef bint classify_phi(Graph* g, BulkLoop* bulk, Node* phi) noexcept nogil:
    following = input_of(phi, 1)
    if phi.rep != AS_INT32 and (phi.rep != AS_FLOAT or following.op == DO_FLOAT_ADD):
        return False
    if is_sum(following.op) or is_difference(following.op):
        if input_of(following, 0) == phi and input_of(following, 1).op == DO_CONSTANT:
            step = input_of(following, 1).data
            append_to(g.space, &bulk.counters, phi)
            append_word(g.space, &bulk.steps, step if is_sum(following.op) else -step)
            return -LARGEST_STEP <= step <= LARGEST_STEP
    append_to(g.space, &bulk.totals, phi)
    append_to(g.space, &bulk.next_totals, following)
    return not is_outside(bulk, following)


cdef bint keeps_linear(Node* node, int varying) noexcept nogil:
    if node.op == DO_SHIFT_LEFT:
        return input_of(node, 1).op == DO_CONSTANT
    if is_product(node.op):
        return varying == 1
    return is_sum(node.op) or is_difference(node.op) or node.op in (DO_SAME_INT32, DO_SIGN_EXTEND)


cdef bint classify(Graph* g, BulkLoop* bulk, Node* node) noexcept nogil:
    cdef int op = node.op, varying = 0, linear = 0
    for source in node.inputs.items[:node.inputs.count]:
        varying += not stays_same(bulk, source)
        linear += is_linear(bulk, source)
        if is_outside(bulk, source):
            append_once(g.space, &bulk.outside, source)
    if op in (DO_POLL, DO_PHI):
        return node.rep != AS_TAGGED
    if op not in (DO_JUMP, DO_BRANCH) and not is_element_access(node):
        if has_trait(op, IS_PURE) and not varying:
            append_to(g.space, &bulk.invariant, node)
            return not has_trait(op, CALLS_RUNTIME) and op not in (DO_WIDEN_ELEMENTS, DO_WIDEN_FOR_VALUE)
        if varying and linear == varying and keeps_linear(node, varying):
            append_to(g.space, &bulk.linear, node)
            return True
        if op == DO_GUARD:
            test = input_of(node, 0)
            bulk.spares_last_turn |= not dominates(node.block, bulk.header.predecessors.items[1])
            append_to(g.space, &bulk.bounds_checks, test)
            return is_bounds_test(test) and is_linear(bulk, input_of(test, 0)) and stays_same(bulk, input_of(test, 1))
    append_to(g.space, &bulk.computed, node)
    if is_element_access(node):
        append_to(g.space, &bulk.elements, node)
        return stays_same(bulk, input_of(node, 0)) and not (op == DO_STORE and node.block == bulk.header)
    return op in (DO_JUMP, DO_BRANCH) or has_trait(op, IS_STRAIGHT)


cdef bint find_end(BulkLoop* bulk) noexcept nogil:
    end, successors = last_of(&bulk.header.nodes), bulk.header.successors.items
    if end.op != DO_BRANCH or is_in_loop(successors[0], bulk.loop) == is_in_loop(successors[1], bulk.loop):
        return False
    test = input_of(end, 0)
    if test.op != DO_COMPARE_INT32 or not IS_LESS <= test.data <= IS_AT_MOST:
        return False
    tested, bulk.bound = input_of(test, 0), input_of(test, 1)
    if is_sum(tested.op) and input_of(tested, 1).op == DO_CONSTANT:
        tested, bulk.offset = input_of(tested, 0), input_of(tested, 1).data
    cdef int relation = test.data ^ is_in_loop(successors[1], bulk.loop)
    cdef int direction = 1 if relation in (IS_LESS, IS_AT_MOST) else -1
    bulk.tested = position_in(&bulk.counters, tested)
    bulk.offset -= direction * (relation in (IS_AT_MOST, IS_AT_LEAST))
    if bulk.tested < 0 or is_in_loop(bulk.bound.block, bulk.loop):
        return False
    return <int64_t>bulk.steps.items[bulk.tested] * direction > 0


cdef void find_tried(Graph* g, BulkLoop* bulk, NodeList nodes) noexcept nogil:
    """Arithmetic on elements may have kept its checks for the sake of an exit. Here only its uses count."""
    for node in nodes.items[:nodes.count]:
        node.mark = NEEDED_WHOLE if has_node(&bulk.next_totals, node) else NEEDED_IN_LOW_BITS
    for index in range(<int>nodes.count - 1, -1, -1):
        node = nodes.items[index]
        if node.op == DO_PHI or has_node(&bulk.computed, node):
            need = effective_need(node.op, node.mark)
            if has_trait(node.op, MAY_EXIT) and (need == NEEDED_WHOLE or has_trait(without_check(node.op), MAY_EXIT)):
                append_to(g.space, &bulk.tried, node)
                need = NEEDED_WHOLE
            for source in node.inputs.items[:node.inputs.count]:
                source.mark = max(source.mark, need_of_inputs(node.op, need))


cdef bint can_be_tried(Graph* g, BulkLoop* bulk, NodeList nodes) noexcept nogil:
    """A trial must read what the real turns will, and checks that wait for a total could not be vectorized."""
    cdef uint32_t stores = 0
    for node in bulk.elements.items[:bulk.elements.count]:
        stores += node.op == DO_STORE
        if node.inputs.count != 2 + <uint32_t>(node.op == DO_STORE):
            return False
        if not is_linear(bulk, input_of(node, 1)) and not stays_same(bulk, input_of(node, 1)):
            return False
    waiting = copied_nodes(g, bulk.totals.items, bulk.totals.count)
    for node in nodes.items[:nodes.count]:
        for source in node.inputs.items[:node.inputs.count]:
            if has_node(&waiting, source):
                append_once(g.space, &waiting, node)
                if has_node(&bulk.tried, node):
                    return False
    return stores * (bulk.elements.count - stores) <= MOST_ALIAS_TESTS


cdef NodeList nodes_of_simple_loop(Graph* g, Block* header) noexcept nogil:
    """None unless it is small, has no loop inside, ends only at its header, and touches a typed array."""
    nodes = none = NodeList(NULL, 0, 0)
    cdef bint has_elements = False
    for block in header.loop.blocks.items[:header.loop.blocks.count]:
        append_nodes(g, &nodes, block.phis.items, block.phis.count)
        append_nodes(g, &nodes, block.nodes.items, block.nodes.count)
        for successor in block.successors.items[:block.successors.count if block != header else 0]:
            if successor.innermost != header.loop:
                return none
        if nodes.count > MOST_NODES or block.innermost != header.loop:
            return none
    for node in nodes.items[:nodes.count]:
        has_elements |= is_element_access(node)
    return nodes if has_elements and header.predecessors.count == 2 else none


cdef BulkLoop* analyze_bulk_loop(Graph* g, Block* header) noexcept nogil:
    nodes = nodes_of_simple_loop(g, header)
    if nodes.count == 0:
        return NULL
    bulk = <BulkLoop*>take_zeroed(g.space, sizeof(BulkLoop))
    bulk.header, bulk.loop = header, header.loop
    for index in range(nodes.count):
        node = nodes.items[index]
        if not (classify_phi(g, bulk, node) if index < header.phis.count else classify(g, bulk, node)):
            return NULL
    if not find_end(bulk):
        return NULL
    find_tried(g, bulk, nodes)
    if bulk.tried.count and not can_be_tried(g, bulk, nodes):
        return NULL
    # A load may be safe only because of an invariant branch, and these are done before any branch.
    for node in nodes.items[:nodes.count]:
        if node.op == DO_BRANCH and stays_same(bulk, input_of(node, 0)):
            for other in bulk.invariant.items[:bulk.invariant.count]:
                if other.op == DO_LOAD:
                    return NULL
    return bulk


cdef void insert_bulk_call(Graph* g, BulkLoop* bulk) noexcept nogil:
    """Each phi becomes its own value after the call, so that its users need not change."""
    header, call = bulk.header, new_graph_node(g, DO_BULK_TURNS, room_for_nodes(g, 0), <int64_t>bulk)
    added, counters = nodes_of(g, 1, call), bulk.counters.count
    header.phis = room_for_nodes(g, header.phis.count)
    for index in range(counters + bulk.totals.count):
        old = bulk.counters.items[index] if index < counters else bulk.totals.items[index - counters]
        start = add_phi(g, header, old.inputs)
        start.rep, start.type = old.rep, old.type
        append_to(g.space, &call.inputs, start)
        if index < counters:
            advance = new_graph_node(g, DO_MULTIPLY, nodes_of(g, 2, call, int32_node(g, bulk.steps.items[index])), 0)
            append_to(g.space, &added, advance)
            old.op, old.inputs = DO_ADD, nodes_of(g, 2, start, advance)
        else:
            old.op, old.inputs, old.data = DO_BULK_TOTAL, room_for_nodes(g, 0), index
        append_to(g.space, &added, old)
    append_nodes(g, &call.inputs, bulk.outside.items, bulk.outside.count)
    for node in added.items[:added.count]:
        node.block = header
    append_nodes(g, &added, header.nodes.items, header.nodes.count)
    header.nodes = added


cdef bint add_bulk_loops(Graph* g, bint only_asks) noexcept nogil:
    cdef bint has_any = False
    for header in g.blocks.items[:g.blocks.count]:
        bulk = analyze_bulk_loop(g, header) if header.loop != NULL else NULL
        has_any |= bulk != NULL
        if bulk != NULL and not only_asks:
            insert_bulk_call(g, bulk)
    return has_any
