# cython: infer_types=True
"""A phi's `mark` says that it may still be one, and its `note` is the phi of its bits."""

from libc.math cimport floor
from libc.stdint cimport UINT32_MAX, uint32_t

from jsengine.backend.workspace cimport append_to, insert_at
from jsengine.jit.graph.nodes cimport (
    Graph, Node, NodeList, add_phi, drop_unplaced, input_of, int32_node, new_graph_node, nodes_of, number_in,
    resolve_all, resolved, room_for_nodes,
)
from jsengine.jit.graph.numbers_gen cimport AS_FLOAT, AS_INT32, DO_CONSTANT, DO_PHI, DO_UNSIGNED_TO_FLOAT
from jsengine.jit.graph.ranges cimport range_of
from jsengine.jit.passes.phis cimport all_phis


cdef Node* unsigned_bits_of(Graph* g, Node* value) noexcept nogil:
    """If it is certainly a uint32."""
    if value.op == DO_UNSIGNED_TO_FLOAT:
        return resolved(input_of(value, 0))
    if value.op == DO_CONSTANT and value.rep == AS_FLOAT:
        number = number_in(value)
        return int32_node(g, <uint32_t>number) if 0 < number <= UINT32_MAX and number == floor(number) else NULL
    return value if value.rep == AS_INT32 and range_of(value).low >= 0 else NULL


cdef bint keep_unsigned_phis(Graph* g, NodeList phis) noexcept nogil:
    """True if none was ruled out."""
    cdef bint are_all_kept = True
    for phi in phis.items[:phis.count]:
        for source in phi.inputs.items[:phi.inputs.count if phi.mark else 0]:
            if not (source.op == DO_PHI and source.mark) and unsigned_bits_of(g, source) == NULL:
                phi.mark = are_all_kept = False
    return are_all_kept


cdef void hold_unsigned_as_bits(Graph* g) noexcept nogil:
    cdef bint is_unsigned_phi
    phis = all_phis(g)
    for phi in phis.items[:phis.count]:
        phi.mark = phi.rep == AS_FLOAT
        resolve_all(&phi.inputs)
    while not keep_unsigned_phis(g, phis):
        pass
    for phi in phis.items[:phis.count]:
        phi.note = add_phi(g, phi.block, room_for_nodes(g, phi.inputs.count)) if phi.mark else NULL
    for phi in phis.items[:phis.count]:
        narrow = <Node*>phi.note
        if narrow == NULL:
            continue
        for source in phi.inputs.items[:phi.inputs.count]:
            is_unsigned_phi = source.op == DO_PHI and source.mark
            append_to(g.space, &narrow.inputs, <Node*>source.note if is_unsigned_phi else unsigned_bits_of(g, source))
        narrow.rep, narrow.type = AS_INT32, phi.type
        phi.replacement = new_graph_node(g, DO_UNSIGNED_TO_FLOAT, nodes_of(g, 1, narrow), 0)
        phi.replacement.block = phi.block
        insert_at(g.space, &phi.block.nodes, 0, phi.replacement)
        drop_unplaced(&phi.block.phis, phi.block)
