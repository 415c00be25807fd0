# cython: infer_types=True
"""Nothing can tell the new cell from those that it stands for, as long as the phi was their only way on.

A list of *cells* has one for each way into the block. The vector of an array is merged with it.
"""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.backend.workspace cimport append_to, insert_at
from jsengine.heap.core_cells_gen cimport KIND_ARRAY, Vector
from jsengine.heap.heap cimport HEADER_FIELD_SHIFT
from jsengine.jit.graph.nodes cimport (
    Block, Graph, Node, NodeList, add_phi, drop_unplaced, input_of, is_in_loop, last_of, new_graph_node, nodes_of,
    resolved, room_for_nodes, word_node,
)
from jsengine.jit.graph.numbers_gen cimport AS_WORD, DO_ALLOCATE, DO_OFFSET
from jsengine.jit.graph.tables_gen cimport FIELD_ITEMS, FIELD_VECTOR
from jsengine.jit.passes.cell_uses cimport is_part_of, list_cell_uses, uses_of
from jsengine.jit.passes.phis cimport all_phis
from jsengine.objects.object cimport ELEMENTS_DOUBLES, ELEMENTS_HOLEY, ELEMENTS_OTHERS


cdef bint ends_at_merge(Graph* g, Node* cell, Block* merge, int way) noexcept nogil:
    """Each time that control goes that way, the cell is one that has not gone there before."""
    cdef bint goes_back = merge.loop != NULL and way != 0
    around = merge.loop.outer if merge.loop != NULL and not goes_back else merge.innermost
    uses = uses_of(g, cell)
    if cell.op != DO_ALLOCATE or uses.user_count != 1 or (around != NULL and not is_in_loop(cell.block, around)):
        return False
    use = uses.first
    while use != NULL and (goes_back or use.block.index < merge.index):
        use = use.next
    return use == NULL


cdef NodeList words_at(Graph* g, NodeList cells, uint32_t index) noexcept nogil:
    words = room_for_nodes(g, cells.count)
    for cell in cells.items[:cells.count]:
        append_to(g.space, &words, input_of(cell, index))
    return words


cdef bint are_one_node(NodeList words) noexcept nogil:
    for word in words.items[1:words.count]:
        if word != words.items[0]:
            return False
    return True


cdef uint64_t merged_header(NodeList cells) noexcept nogil:
    """Or 0. Arrays may differ in what they promise of their elements."""
    cdef uint64_t header = input_of(cells.items[0], 0).data, loose = 0
    if header & 0xFF == KIND_ARRAY:
        loose = <uint64_t>(ELEMENTS_DOUBLES | ELEMENTS_OTHERS | ELEMENTS_HOLEY) << HEADER_FIELD_SHIFT
    for cell in cells.items[1:cells.count]:
        if (input_of(cell, 0).data ^ header) & ~loose:
            return 0
        header |= input_of(cell, 0).data
    return header


cdef bint has_own_vectors(Graph* g, NodeList arrays) noexcept nogil:
    for array in arrays.items[:arrays.count]:
        vector, items = input_of(array, FIELD_VECTOR.offset // 8), input_of(array, FIELD_ITEMS.offset // 8)
        if vector.op != DO_ALLOCATE or not is_part_of(g, vector, array) or items.op != DO_OFFSET:
            return False
    return can_merge(g, words_at(g, arrays, FIELD_VECTOR.offset // 8))


cdef inline bint is_vector_word(uint64_t header, uint32_t index) noexcept nogil:
    return header & 0xFF == KIND_ARRAY and <int>index * 8 in (FIELD_VECTOR.offset, FIELD_ITEMS.offset)


cdef bint can_merge(Graph* g, NodeList cells) noexcept nogil:
    header = merged_header(cells)
    if header == 0 or (header & 0xFF == KIND_ARRAY and not has_own_vectors(g, cells)):
        return False
    for index in range(1, cells.items[0].inputs.count):
        words = words_at(g, cells, index)
        for word in words.items[:0 if is_vector_word(header, index) or are_one_node(words) else words.count]:
            if word.rep == AS_WORD:
                return False
    return True


cdef Node* place_next(Graph* g, Block* merge, Node* node, uint32_t* placed) noexcept nogil:
    node.block = merge
    insert_at(g.space, &merge.nodes, placed[0], node)
    placed[0] += 1
    return node


cdef Node* merged_cell(Graph* g, Block* merge, NodeList cells, uint32_t* placed) noexcept nogil:
    header, model = merged_header(cells), cells.items[0]
    words = nodes_of(g, 1, word_node(g, header))
    for index in range(1, model.inputs.count):
        sources = words_at(g, cells, index)
        if not is_vector_word(header, index):
            word = sources.items[0] if are_one_node(sources) else add_phi(g, merge, sources)
        elif <int>index * 8 == FIELD_VECTOR.offset:
            word = merged_cell(g, merge, sources, placed)
        else:
            word = new_graph_node(g, DO_OFFSET, nodes_of(g, 1, last_of(&words)), sizeof(Vector))
            place_next(g, merge, word, placed)
        append_to(g.space, &words, word)
    cell = new_graph_node(g, DO_ALLOCATE, words, 0)
    cell.type = model.type
    return place_next(g, merge, cell, placed)


cdef bint is_phi_of_new_cells(Graph* g, Node* phi) noexcept nogil:
    for way in range(phi.inputs.count):
        if input_of(phi, way).op != DO_ALLOCATE or not ends_at_merge(g, input_of(phi, way), phi.block, way):
            return False
    return can_merge(g, phi.inputs)


cdef bint merge_new_cells(Graph* g) noexcept nogil:
    cdef bint has_listed = False, has_merged = False
    cdef uint32_t placed
    phis = all_phis(g)
    for phi in phis.items[:phis.count]:
        if resolved(input_of(phi, 0)).op != DO_ALLOCATE or resolved(last_of(&phi.inputs)).op != DO_ALLOCATE:
            continue
        if not has_listed:
            list_cell_uses(g)
            has_listed = True
        if is_phi_of_new_cells(g, phi):
            placed = 0
            phi.replacement = merged_cell(g, phi.block, phi.inputs, &placed)
            drop_unplaced(&phi.block.phis, phi.block)
            has_merged, has_listed = True, False
    return has_merged
