# cython: infer_types=True
"""An exit from inside has a frame for the method, with the words of an UnfinishedVisit (array_callbacks.pxd).

The native method then finishes the call. So the loop need handle only plain arrays without holes.
"""

from jsengine.backend.low.ir cimport IS_EQUAL, IS_LESS
from jsengine.backend.workspace cimport append_to, insert_at, take_zeroed
from jsengine.builtins.indexed.array_callbacks cimport (
    VISIT_EVERY, VISIT_FILTER, VISIT_FIND, VISIT_FIND_INDEX, VISIT_FOR_EACH, VISIT_FROM_END, VISIT_MAP, VISIT_REDUCE,
    VISIT_SOME,
)
from jsengine.jit.building.assembler cimport (
    add_label, assume, bind_value, compare, edge_from_here, fork_on, go_on_at, insist, jump_to_block, load_field,
    merge_values, no_values, one_shape, require_shapes, store_field,
)
from jsengine.jit.building.builder cimport (
    Checkpoint, Invocation, Label, NativeFrame, argument_of, builder_of, current_code, is_cautious, is_reachable,
)
from jsengine.jit.building.calls cimport inline_call, inlineable_code
from jsengine.jit.building.control cimport fork_on_truth
from jsengine.jit.building.creation cimport build_array
from jsengine.jit.building.elements cimport append_item, in_region, present_item, put_item
from jsengine.jit.building.numbers cimport variant_of
from jsengine.jit.building.walker cimport add_poll, open_phi, runtime1, start_loop, waiting_state
from jsengine.jit.exit_format cimport VISIT_OFFSET
from jsengine.jit.graph.image cimport CodeImage, copied_realm, is_intact
from jsengine.jit.graph.nodes cimport (
    EITHER_WAY, FrameState, Graph, Node, NodeList, Site, bool_node, emit2, int32_node, nodes_of, site_has_failed,
)
from jsengine.jit.graph.numbers_gen cimport DO_EXACT_ADD, DO_EXACT_SUBTRACT, REGION_UNSEEN
from jsengine.jit.graph.tables_gen cimport FIELD_COUNT, FIELD_LENGTH, RUN_NEW_ARRAY_TO_MAP

cdef enum:
    MOST_CALLBACK_ARGUMENTS = 4

cdef struct InlinedVisit:
    int variant
    int method
    CodeImage* code
    Node* source
    Node* length
    Node* callback
    Node* this
    Node* initial  # of a reduction, or NULL
    Label done


cdef Node* index_of_step(Graph* g, InlinedVisit* visit, Node* step) noexcept nogil:
    if visit.variant == visit.method:
        return step
    return emit2(g, DO_EXACT_SUBTRACT, emit2(g, DO_EXACT_SUBTRACT, visit.length, int32_node(g, 1)), step)


cdef NativeFrame visit_frame(Graph* g, InlinedVisit* visit, Node* step, Node* result, Node* element) noexcept nogil:
    variant = int32_node(g, visit.variant)
    words = nodes_of(g, 8, variant, visit.source, visit.length, visit.callback, visit.this, step, result, element)
    return NativeFrame(VISIT_OFFSET, words)


cdef FrameState* take_visit_checkpoint(Graph* g, InlinedVisit* visit, Node* step, Node* result) noexcept nogil:
    cdef NativeFrame frame = visit_frame(g, visit, step, result, g.hole)
    builder_of(g).checkpoint = <Checkpoint*>take_zeroed(g.space, sizeof(Checkpoint))
    builder_of(g).checkpoint.state = waiting_state(g, &frame)
    return builder_of(g).checkpoint.state


cdef Node* first_result(Graph* g, InlinedVisit* visit) noexcept nogil:
    method = visit.method
    if method in (VISIT_MAP, VISIT_FILTER):
        assume(g, g.image.request.array_species)
        return runtime1(g, RUN_NEW_ARRAY_TO_MAP, visit.length) if method == VISIT_MAP else build_array(g, no_values())
    if method == VISIT_REDUCE and visit.initial == NULL:
        return present_item(g, visit.source, index_of_step(g, visit, int32_node(g, 0)))
    if method in (VISIT_SOME, VISIT_EVERY):
        return bool_node(g, method == VISIT_EVERY)
    return visit.initial if method == VISIT_REDUCE else int32_node(g, -1) if method == VISIT_FIND_INDEX else g.undefined


cdef void use_answer(
    Graph* g, InlinedVisit* visit, Node* answer, Node* result, Node* element, Node* index
) noexcept nogil:
    method = visit.method
    if method == VISIT_MAP:
        put_item(g, result, index, answer, REGION_UNSEEN)
        count = emit2(g, DO_EXACT_ADD, index, int32_node(g, 1))
        store_field(g, in_region(g, FIELD_COUNT, REGION_UNSEEN), result, count)
    elif method == VISIT_FILTER:
        fork = fork_on_truth(g, answer, no_values())
        go_on_at(g, fork.yes)
        append_item(g, result, element)
        add_label(&fork.no, edge_from_here(g, no_values()))
        go_on_at(g, fork.no)
    elif method not in (VISIT_FOR_EACH, VISIT_REDUCE):
        truth = bool_node(g, method == VISIT_SOME)
        found = element if method == VISIT_FIND else index if method == VISIT_FIND_INDEX else truth
        fork = fork_on_truth(g, answer, nodes_of(g, 1, found))
        add_label(&visit.done, fork.no if method == VISIT_EVERY else fork.yes)
        go_on_at(g, fork.yes if method == VISIT_EVERY else fork.no)


cdef Node* build_turn(Graph* g, InlinedVisit* visit, Node* step, Node* result) noexcept nogil:
    """Gives the callback's answer."""
    cdef bint is_reduction = visit.method == VISIT_REDUCE
    index = index_of_step(g, visit, step)
    builder_of(g).after = NULL
    element = present_item(g, visit.source, index)
    cdef NodeList arguments = nodes_of(g, 3, element, index, visit.source)
    cdef Invocation call = Invocation(visit.callback, visit.this, g.undefined, arguments)
    if is_reduction:
        insert_at(g.space, &call.arguments, 0, result)
    # An exit then need not keep the old total, or an element that is not wanted again.
    wanted = element if visit.method in (VISIT_FILTER, VISIT_FIND) else g.undefined
    cdef NativeFrame frame = visit_frame(g, visit, step, g.undefined if is_reduction else result, wanted)
    answer = inline_call(g, visit.code, &call, &frame)
    use_answer(g, visit, answer, result, element, index)
    return answer


cdef Node* build_visit(Graph* g, InlinedVisit* visit) noexcept nogil:
    cdef bint is_reduction = visit.method == VISIT_REDUCE
    result = first_result(g, visit)
    if not is_reachable(g):
        return result
    # What is moved out of the loop has a byte of hints of its own.
    site, step = <Site*>take_zeroed(g.space, sizeof(Site)), int32_node(g, is_reduction and visit.initial == NULL)
    site.code, site.offset, site.byte = current_code(g), builder_of(g).instruction.offset, 1
    header = start_loop(g, site, NULL if site_has_failed(site) else take_visit_checkpoint(g, visit, step, result))
    step = merge_values(g, nodes_of(g, 1, step))
    result = open_phi(g, result) if is_reduction else result
    take_visit_checkpoint(g, visit, step, result)
    add_poll(g)
    fork = fork_on(g, compare(g, step, IS_LESS, visit.length), nodes_of(g, 1, result), EITHER_WAY)
    visit.done = fork.no
    go_on_at(g, fork.yes)
    answer = build_turn(g, visit, step, result)
    if is_reachable(g):
        append_to(g.space, &step.inputs, emit2(g, DO_EXACT_ADD, step, int32_node(g, 1)))
        if is_reduction:
            append_to(g.space, &result.inputs, answer)
        jump_to_block(g, header)
    result = bind_value(g, visit.done)
    builder_of(g).checkpoint = NULL
    return result


cdef Node* inline_visit_elements(Graph* g, Invocation* call) noexcept nogil:
    b, visit = builder_of(g), <InlinedVisit*>take_zeroed(g.space, sizeof(InlinedVisit))
    visit.variant, visit.source, visit.callback = variant_of(g, call), call.this, argument_of(call, 0)
    if is_cautious(g) or b.fallback != NULL:
        return NULL
    if visit.variant in (VISIT_MAP, VISIT_FILTER) and not is_intact(g.image, g.image.request.array_species):
        return NULL
    cdef Node* result = NULL
    b.walk.loop_depth += 1
    visit.code = inlineable_code(g, visit.callback, MOST_CALLBACK_ARGUMENTS)
    visit.method = visit.variant & ~VISIT_FROM_END
    if visit.code != NULL:
        visit.initial = argument_of(call, 1) if call.arguments.count > 1 else NULL
        visit.this = visit.initial if visit.initial != NULL and visit.method != VISIT_REDUCE else g.undefined
        require_shapes(g, visit.source, one_shape(g, copied_realm(g.image).array_shape))
        visit.length = load_field(g, FIELD_COUNT, visit.source)
        insist(g, compare(g, visit.length, IS_EQUAL, load_field(g, FIELD_LENGTH, visit.source)))
        result = build_visit(g, visit)
    b.walk.loop_depth -= 1
    return result
