# cython: infer_types=True
"""An iterator that throws is finished, so its pair says so for as long as it runs."""

from jsengine.backend.low.ir cimport IS_BELOW, IS_EQUAL, IS_NOT_ABOVE
from jsengine.backend.workspace cimport has_bit
from jsengine.bytecode.constants_gen cimport RECEIVER_ARRAY, RECEIVER_OTHER
from jsengine.bytecode.opcodes_gen cimport OP_ITERATOR_STEP
from jsengine.heap.core_cells_gen cimport KIND_ARRAY
from jsengine.jit.building.assembler cimport (
    are_same, as_int32, assume, close_choice, compare, compare_with, differ, end_way, enters_way, fork_on, insist,
    load_field, load_indexed, no_values, one_shape, open_choice, require, require_kind_of, require_shapes, site_of,
)
from jsengine.jit.building.builder cimport (
    Fork, accumulator, builder_of, current_code, hints_at, is_cautious, operand_at, registers_of,
)
from jsengine.jit.building.elements cimport item_field
from jsengine.jit.building.walker cimport (
    all_registers, bind_registers, instruction_at_offset, never_ran, runtime2, runtime3, send_to,
)
from jsengine.jit.graph.bytecode_map cimport mark_reads, new_register_set
from jsengine.jit.graph.evidence cimport add_instruction_evidence
from jsengine.jit.graph.image cimport copied_realm, is_intact
from jsengine.jit.graph.nodes cimport EITHER_WAY, Graph, Node, emit1, emit2, emit_node, int32_node, word_node
from jsengine.jit.graph.numbers_gen cimport DO_ADD, DO_EITHER, DO_IS_INT32, DO_LISTED_RESULT, DO_NOT
from jsengine.jit.graph.tables_gen cimport (
    FIELD_COUNT, FIELD_ITEMS, FIELD_LENGTH, RUN_CALL_NEXT, RUN_CLOSE_ITERATION, RUN_OPEN_ITERATION, RUN_STEP_ITERATION,
)
from jsengine.objects.array cimport MAX_DENSE_LENGTH


cdef bint steps_only_arrays(Graph* g, int pair) noexcept nogil:
    """Opening an iteration gathers no feedback, but its first step does."""
    code, instruction = current_code(g), builder_of(g).instruction
    following, reads = instruction + 1, new_register_set(g.space, code.map)
    while following.form != NULL:
        mark_reads(following, reads)
        if has_bit(reads, pair):
            break
        following += 1
    if following.form == NULL or following.opcode != OP_ITERATOR_STEP:
        return False
    add_instruction_evidence(g, &site_of(g, instruction).more_evidence, code, following)
    return code.hints[following.offset + 1] == RECEIVER_ARRAY


cdef Node* listed_result(Graph* g, int index) noexcept nogil:
    return emit_node(g, DO_LISTED_RESULT, no_values(), index)


cdef void translate_iterator_open(Graph* g, int pair) noexcept nogil:
    iterable, realm, registers = accumulator(g), copied_realm(g.image), registers_of(g)
    if not is_cautious(g) and is_intact(g.image, realm.array_iteration) and steps_only_arrays(g, pair):
        require_shapes(g, iterable, one_shape(g, realm.array_shape))
        insist(g, compare_with(g, load_field(g, FIELD_LENGTH, iterable), IS_NOT_ABOVE, MAX_DENSE_LENGTH))
        assume(g, realm.array_iteration)
        registers[pair], registers[pair + 1] = iterable, int32_node(g, 0)
    else:
        runtime3(g, RUN_OPEN_ITERATION, iterable, g.undefined, g.undefined)
        registers[pair], registers[pair + 1] = listed_result(g, 0), listed_result(g, 1)


cdef void go_on_or_finish(Graph* g, Fork fork) noexcept nogil:
    send_to(g, instruction_at_offset(g, operand_at(g, 1)), fork.no)
    bind_registers(g, fork.yes, NULL)


cdef Node* unless_done(Graph* g, Node* value) noexcept nogil:
    go_on_or_finish(g, fork_on(g, differ(g, value, g.hole), all_registers(g), EITHER_WAY))
    return value


cdef Node* step_through_array(Graph* g, int pair, Node* array, Node* position) noexcept nogil:
    require_kind_of(g, array, KIND_ARRAY)
    count = load_field(g, FIELD_COUNT, array)
    insist(g, compare(g, count, IS_EQUAL, load_field(g, FIELD_LENGTH, array)))
    items, index = load_field(g, FIELD_ITEMS, array), as_int32(g, position)
    fork = fork_on(g, compare(g, index, IS_BELOW, count), all_registers(g), EITHER_WAY)
    if fork.no.first != NULL:
        fork.no.first.values[pair + 1] = g.hole
    go_on_or_finish(g, fork)
    value = load_indexed(g, item_field(g), items, index)
    insist(g, differ(g, value, g.hole))
    registers_of(g)[pair + 1] = emit2(g, DO_ADD, index, int32_node(g, 1))
    return value


cdef Node* translate_iterator_step(Graph* g, int pair) noexcept nogil:
    iterator, position = registers_of(g)[pair], registers_of(g)[pair + 1]
    if not hints_at(g, 1):
        never_ran(g)
    if hints_at(g, 1) == RECEIVER_ARRAY and not is_cautious(g):
        return step_through_array(g, pair, iterator, position)
    if hints_at(g, 1) == RECEIVER_OTHER and not is_cautious(g):
        insist(g, emit1(g, DO_NOT, emit1(g, DO_IS_INT32, position)))
        registers_of(g)[pair + 1] = g.hole
        unless_done(g, position)
        value = unless_done(g, runtime2(g, RUN_CALL_NEXT, iterator, position))
        registers_of(g)[pair + 1] = position
        return value
    registers_of(g)[pair + 1] = g.hole
    value = runtime2(g, RUN_STEP_ITERATION, iterator, position)
    registers_of(g)[pair + 1] = listed_result(g, 1)
    return unless_done(g, value)


cdef void translate_iterator_close(Graph* g, int pair, int quiet) noexcept nogil:
    iterator, position, choice = registers_of(g)[pair], registers_of(g)[pair + 1], open_choice(g, 2)
    registers_of(g)[pair + 1] = g.hole
    if enters_way(g, choice):
        require(g, emit2(g, DO_EITHER, emit1(g, DO_IS_INT32, position), are_same(g, position, g.hole)))
        end_way(g, choice, g.undefined)
    if enters_way(g, choice):
        runtime3(g, RUN_CLOSE_ITERATION, word_node(g, quiet), iterator, position)
        end_way(g, choice, g.undefined)
    close_choice(g, choice)
