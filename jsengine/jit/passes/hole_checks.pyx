# cython: infer_types=True
"""Whatever else must happen in between may be given the value, and so ends the wait."""

from jsengine.backend.low.ir cimport IS_UNEQUAL
from jsengine.backend.workspace cimport append_to
from jsengine.jit.graph.nodes cimport Graph, Node, NodeList, drop_unplaced, has_trait, input_of, resolve_all, resolved
from jsengine.jit.graph.numbers_gen cimport (
    DO_COMPARE_WORD, DO_GUARD, DO_IS_CELL, DO_TO_FLOAT, DO_TO_INT32, DO_TRUNCATE, IS_KEPT,
)


cdef Node* strictly_checked(Node* node) noexcept nogil:
    if node.op == DO_GUARD and input_of(node, 0).op == DO_IS_CELL:
        return resolved(input_of(input_of(node, 0), 0))
    return input_of(node, 0) if node.op in (DO_TO_INT32, DO_TO_FLOAT, DO_TRUNCATE) else NULL


cdef void remove_implied_hole_checks(Graph* g) noexcept nogil:
    waiting = NodeList(NULL, 0, 0)
    for block in g.blocks.items[:g.blocks.count]:
        for node in block.nodes.items[:block.nodes.count]:
            resolve_all(&node.inputs)
            checked = strictly_checked(node)
            for weaker in waiting.items[:waiting.count if checked != NULL else 0]:
                if weaker.block != NULL and weaker.state == node.state and input_of(input_of(weaker, 0), 0) == checked:
                    weaker.block = NULL
            if node.op == DO_GUARD:
                test = input_of(node, 0)
                if test.op == DO_COMPARE_WORD and test.data == IS_UNEQUAL and input_of(test, 1) == g.hole:
                    append_to(g.space, &waiting, node)
            elif checked == NULL and has_trait(node.op, IS_KEPT):
                waiting.count = 0
        drop_unplaced(&block.nodes, block)
