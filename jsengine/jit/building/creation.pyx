# cython: infer_types=True
"""A small cell is one node whose inputs are its words, which lets escape analysis take it apart."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.backend.workspace cimport append_to, take_zeroed
from jsengine.bytecode.format cimport FUNCTION_ASYNC, FUNCTION_CONSTRUCTOR, FUNCTION_GENERATOR
from jsengine.bytecode.helper_ids_gen cimport (
    HELPER_CHECK_DESTRUCTURABLE, HELPER_CREATE_REST, HELPER_CREATE_SLOPPY_ARGUMENTS, HELPER_CREATE_STRICT_ARGUMENTS,
    HELPER_PROTOTYPE_OF, HELPER_SPREAD_ELEMENTS,
)
from jsengine.heap.core_cells_gen cimport (
    Code, Function, KIND_ARGUMENTS, KIND_ARRAY, KIND_FUNCTION, KIND_OBJECT, KIND_VECTOR, Shape, Vector,
)
from jsengine.jit.building.assembler cimport (
    allocate_cell, assume, differ, insist, load_field, no_values, one_shape, origin_of, untouched_elements, with_shapes,
)
from jsengine.jit.building.builder cimport builder_of, current_code, feedback_at, is_cautious
from jsengine.jit.building.variables cimport scope_at_depth
from jsengine.jit.building.walker cimport (
    all_registers, call_runtime, never_ran, runtime2, runtime3, runtime_with_list, slot_address_node, throw_unless,
)
from jsengine.jit.graph.image cimport copied_realm, copy_of, is_intact
from jsengine.jit.graph.nodes cimport (
    Graph, Node, NodeList, address_node, append_nodes, copied_nodes, emit1, emit_node, input_of, int32_node, nodes_of,
    value_node, word_node,
)
from jsengine.jit.graph.numbers_gen cimport (
    AS_INT32, AS_TAGGED, DO_IS_NULLISH, DO_NOT, DO_OFFSET, REGION_EVERYTHING, TYPE_ANY, TYPE_HOLE, TYPE_NUMBER,
)
from jsengine.jit.graph.rows cimport RuntimeFunction
from jsengine.jit.graph.tables_gen cimport (
    FIELD_PROTOTYPE, FIELD_SHAPE, HELPER_NAMES, RUN_APPEND, RUN_NEW_ARRAY, RUN_NEW_CLOSURE, RUN_NEW_LITERAL,
)
from jsengine.objects.object cimport (
    ARRAY_PLAIN, ELEMENTS_DOUBLES, ELEMENTS_HOLEY, ELEMENTS_OTHERS, OBJECT_CALLABLE, OBJECT_CONSTRUCTOR,
)
from jsengine.objects.vector cimport EMPTY_VECTOR
from jsengine.runtime.helpers_gen cimport HELPER_TABLE

cdef enum:
    LARGEST_INLINE_OBJECT = 24


cdef Node* build_vector(Graph* g, NodeList items) noexcept nogil:
    return allocate_cell(g, KIND_VECTOR, items.count, items) if items.count else value_node(g, EMPTY_VECTOR)


cdef Node* build_with_shape(
    Graph* g, int kind, int flags, void* shape, NodeList overflow, NodeList rest
) noexcept nogil:
    words = nodes_of(g, 2, value_node(g, shape), build_vector(g, overflow))
    append_nodes(g, &words, rest.items, rest.count)
    created = allocate_cell(g, kind, flags, words)
    builder_of(g).shapes = with_shapes(g, builder_of(g).shapes, created, one_shape(g, shape), NULL)
    return created


cdef Node* build_object(Graph* g, void* shape, NodeList values) noexcept nogil:
    cdef uint32_t capacity = (<Shape*>copy_of(g.image, shape)).inline_capacity
    if not values.count <= capacity <= LARGEST_INLINE_OBJECT:
        return NULL
    slots = copied_nodes(g, values.items, values.count)
    while slots.count < capacity:
        append_to(g.space, &slots, g.undefined)
    return build_with_shape(g, KIND_OBJECT, 0, shape, no_values(), slots)


cdef Node* build_array_like(Graph* g, int kind, int flags, void* shape, NodeList slots, NodeList values) noexcept nogil:
    """Its elements kind allows for whatever the values may turn out to be."""
    for value in values.items[:values.count]:
        if value.type == TYPE_HOLE:
            flags |= ELEMENTS_HOLEY
        elif value.rep != AS_INT32:
            flags |= <int>ELEMENTS_DOUBLES if value.type & TYPE_NUMBER else 0
            flags |= <int>ELEMENTS_OTHERS if value.type & ~TYPE_NUMBER else 0
    vector, counts = build_vector(g, values), word_node(g, <uint64_t>values.count << 32 | values.count)
    items = emit_node(g, DO_OFFSET, nodes_of(g, 1, vector), sizeof(Vector))
    created = build_with_shape(g, kind, flags, shape, slots, nodes_of(g, 3, vector, items, counts))
    if not flags & ELEMENTS_HOLEY:
        origin = origin_of(g, created)
        origin.elements, origin.untouched_in = copied_nodes(g, values.items, values.count), builder_of(g).epoch
    return created


cdef Node* build_array(Graph* g, NodeList values) noexcept nogil:
    if values.count > LONGEST_INLINE_ARRAY:
        return runtime_with_list(g, RUN_NEW_ARRAY, no_values(), values)
    return build_array_like(g, KIND_ARRAY, ARRAY_PLAIN, copied_realm(g.image).array_shape, no_values(), values)


cdef Node* extend_literal(Graph* g, Node* array, NodeList more) noexcept nogil:
    """Only registers hold a literal that is under way, so if all its elements are known, another can take its place."""
    known, registers = untouched_elements(g, array), all_registers(g)
    if known == NULL or known.count + more.count > LONGEST_INLINE_ARRAY:
        return NULL
    values = copied_nodes(g, known.items, known.count)
    append_nodes(g, &values, more.items, more.count)
    longer = build_array(g, values)
    for index in range(registers.count):
        registers.items[index] = longer if registers.items[index] == array else registers.items[index]
    return longer


cdef void translate_append(Graph* g, Node* array, Node* value) noexcept nogil:
    if extend_literal(g, array, nodes_of(g, 1, value)) == NULL:
        runtime2(g, RUN_APPEND, array, value)


cdef Node* translate_object_literal(Graph* g, int slot, NodeList values) noexcept nogil:
    shape = feedback_at(g, slot + 1)
    if shape == NULL:
        never_ran(g)
    created = build_object(g, shape, values) if shape != NULL else NULL
    if created != NULL:
        return created
    return runtime_with_list(g, RUN_NEW_LITERAL, nodes_of(g, 1, slot_address_node(g, slot)), values)


cdef Node* translate_closure(Graph* g, int slot) noexcept nogil:
    code, scope = <Code*>feedback_at(g, slot), scope_at_depth(g, 0)
    if code == NULL:
        never_ran(g)
    copy = <Code*>copy_of(g.image, code) if code != NULL else NULL
    # The runtime counts closures, as far as telling one from several.
    if code == NULL or copy.flags & (FUNCTION_ASYNC | FUNCTION_GENERATOR) or copy.closure_count < 2:
        closure = runtime3(g, RUN_NEW_CLOSURE, value_node(g, current_code(g).address), word_node(g, slot), scope)
    else:
        flags = OBJECT_CALLABLE | (<int>OBJECT_CONSTRUCTOR if copy.flags & FUNCTION_CONSTRUCTOR else 0)
        entry = address_node(g, (<Function*>copy_of(g.image, g.image.request.function)).entry)
        rest = nodes_of(g, 5, entry, value_node(g, g.image.realm), value_node(g, code), scope, word_node(g, 0))
        closure = build_with_shape(g, KIND_FUNCTION, flags, copied_realm(g.image).function_shape, no_values(), rest)
    origin_of(g, closure).closure_of = code
    return closure


cdef Node* build_arguments_object(Graph* g, Node* argument_list, void* shape, Node* callee) noexcept nogil:
    """In an inlined call the arguments are known, and the object is usually never made."""
    known = untouched_elements(g, argument_list)
    if shape == NULL or known == NULL:
        return NULL
    slots = nodes_of(g, 3, int32_node(g, known.count), callee, value_node(g, g.image.request.array_values))
    return build_array_like(g, KIND_ARGUMENTS, 0, shape, slots, known[0])


cdef Node* spread_known_elements(Graph* g, Node* array, Node* iterable) noexcept nogil:
    known, iteration = untouched_elements(g, iterable), copied_realm(g.image).array_iteration
    if known == NULL or input_of(iterable, 0).data & 0xFF != KIND_ARRAY:
        return NULL
    if is_cautious(g) or not is_intact(g.image, iteration):
        return NULL
    assume(g, iteration)
    return extend_literal(g, array, known[0])


cdef Node* helper_in_place(Graph* g, int helper, Node** values) noexcept nogil:
    request = g.image.request
    if helper == HELPER_CREATE_SLOPPY_ARGUMENTS:
        return build_arguments_object(g, values[0], request.sloppy_arguments_shape, values[1])
    if helper == HELPER_CREATE_STRICT_ARGUMENTS and request.strict_callee != NULL:
        callee = value_node(g, request.strict_callee)
        return build_arguments_object(g, values[0], request.strict_arguments_shape, callee)
    if helper == HELPER_CREATE_REST and untouched_elements(g, values[0]) != NULL:
        known = untouched_elements(g, values[0])
        skipped = min(<uint32_t>values[1].data, known.count)
        return build_array(g, copied_nodes(g, known.items + skipped, known.count - skipped))
    if helper == HELPER_SPREAD_ELEMENTS:
        return spread_known_elements(g, values[0], values[1])
    if helper == HELPER_PROTOTYPE_OF and not is_cautious(g):
        # Its operand is an ordinary object or a function.
        prototype = load_field(g, FIELD_PROTOTYPE, load_field(g, FIELD_SHAPE, values[0]))
        insist(g, differ(g, prototype, word_node(g, 0)))
        return prototype
    if helper == HELPER_CHECK_DESTRUCTURABLE:
        throw_unless(g, emit1(g, DO_NOT, emit1(g, DO_IS_NULLISH, values[0])))
        return values[0]
    return NULL


cdef Node* translate_helper(Graph* g, int helper, NodeList values) noexcept nogil:
    result = helper_in_place(g, helper, values.items)
    if result == NULL:
        function = <RuntimeFunction*>take_zeroed(g.space, sizeof(RuntimeFunction))
        function[0] = RuntimeFunction(
            HELPER_NAMES[helper], <void*>HELPER_TABLE[helper], 1, AS_TAGGED, TYPE_ANY, 0, 1U << REGION_EVERYTHING,
            True, True,
        )
        result = call_runtime(g, function, values)
    if helper in (HELPER_CREATE_SLOPPY_ARGUMENTS, HELPER_CREATE_STRICT_ARGUMENTS):
        origin_of(g, result).is_unmapped_arguments = True
    return result
