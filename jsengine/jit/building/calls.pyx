# cython: infer_types=True
"""The smaller a function is, the more it gains from being inlined, and the more may have been inlined before it."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.backend.low.ir cimport IS_EQUAL
from jsengine.backend.workspace cimport PointerList, append_once, append_to, position_in
from jsengine.builtins.indexed.array_constructor cimport construct_array
from jsengine.bytecode.constants_gen cimport (
    FIRST_PARAMETER_REGISTER, FUNCTION_REGISTER, NEW_TARGET_REGISTER, SCOPE_REGISTER, THIS_REGISTER,
)
from jsengine.bytecode.format cimport FUNCTION_CONSTRUCTOR, FUNCTION_DERIVED
from jsengine.heap.core_cells_gen cimport (
    BoundFunction, Callable, Code, Function, KIND_BOUND_FUNCTION, KIND_CODE, KIND_FUNCTION, KIND_NATIVE_FUNCTION,
    KIND_VECTOR, NativeFunction, Shape, Value, Vector,
)
from jsengine.heap.value cimport TRUE, as_int
from jsengine.ic.sites cimport CountedCallee, MOST_CALLEES
from jsengine.jit.building.assembler cimport (
    are_same, close_choice, compare_with, end_way, enters_way, insist, load_field, no_values, open_choice, require,
    require_kind_of,
)
from jsengine.jit.building.builder cimport (
    Inliner, Invocation, NativeFrame, Origin, argument_of, builder_of, feedback_at, is_cautious, is_reachable,
)
from jsengine.jit.building.creation cimport LONGEST_INLINE_ARRAY, build_array, build_object
from jsengine.jit.building.inliners_gen cimport find_inliner
from jsengine.jit.building.properties cimport constructor_annex, constructor_prototype
from jsengine.jit.building.walker cimport add_call, never_ran, new_inner_walk, runtime1, runtime_with_list, walk_inlined
from jsengine.jit.exit_format cimport ASSIGNMENT_OFFSET
from jsengine.jit.graph.image cimport (
    CodeImage, code_image, copied_kind, copy_of, is_copied, is_known_value, map_of, record_of,
)
from jsengine.jit.graph.nodes cimport (
    Graph, Node, NodeList, add_phi, address_node, append_nodes, emit1, emit2, emit3, int32_node, is_constant_cell,
    last_of, new_graph_node, nodes_of, value_node,
)
from jsengine.jit.graph.numbers_gen cimport DO_CALL, DO_CONSTANT, DO_ENTRY_OF, DO_IS_OBJECT, DO_PHI, DO_SELECT_VALUE
from jsengine.jit.graph.tables_gen cimport (
    FIELD_CLOSURE_SCOPE, FIELD_CODE, FIELD_ENTRY, FIELD_REALM, OPERATIONS, RUN_CONSTRUCT, RUN_CREATE_THIS,
    RUN_NEW_INSTANCE,
)
from jsengine.objects.object cimport OBJECT_CONSTRUCTOR

cdef enum:
    # Lengths of bytecode. What is tiny takes no more code than a call.
    TINY = 50
    SMALL = 200
    TINY_ALLOWANCE = 2500
    SMALL_ALLOWANCE = 1200
    LARGE_ALLOWANCE = 700
    # Thorough code may take in this many times as much, and as many copies of a small recursive function.
    THOROUGH_FACTOR = 2
    DEEPEST = 6
    # Any deeper, a function with loops or closures does better in a unit of its own, where its callees can be inlined.
    DEEPEST_WITH_INNER_WORK = 3
    # A site's most frequent callee has at most so many times the calls of one that is inlined beside it.
    RAREST_INLINED = 8


cdef Code* made_closure_code(Node* node) noexcept nogil:
    return (<Origin*>node.note).closure_of if node.note != NULL else NULL


cdef Node* require_callee(Graph* g, Node* callee, void* target) noexcept nogil:
    expected = value_node(g, target)
    if copied_kind(g.image, target) != KIND_CODE:
        require(g, are_same(g, callee, expected))
        return expected
    require_kind_of(g, callee, KIND_FUNCTION)
    require(g, are_same(g, load_field(g, FIELD_CODE, callee), expected))
    require(g, are_same(g, load_field(g, FIELD_REALM, callee), value_node(g, g.image.realm)))
    builder_of(g).checked_closure, builder_of(g).checked_code = callee, <Code*>target
    return callee


cdef inline bint is_unknown_callee(Node* callee) noexcept nogil:
    return callee.op != DO_CONSTANT and made_closure_code(callee) == NULL


cdef Node* expected_callee(Graph* g, Node* callee, int slot) noexcept nogil:
    """Checks what the site's feedback promises, if that is one thing."""
    seen = feedback_at(g, slot)
    if seen == NULL:
        never_ran(g)
    if seen == NULL or seen == TRUE or is_cautious(g) or not is_unknown_callee(callee):
        return callee
    return callee if copied_kind(g.image, seen) == KIND_VECTOR else require_callee(g, callee, seen)


cdef void* local_callable(Graph* g, Node* callee, int kind) noexcept nogil:
    if not is_constant_cell(callee) or copied_kind(g.image, <void*>callee.data) != kind:
        return NULL
    copy = <Callable*>copy_of(g.image, <void*>callee.data)
    return copy if copy.realm == g.image.realm else NULL


cdef Code* code_of_callee(Graph* g, Node* callee) noexcept nogil:
    """If it is known to be a closure in this realm."""
    if callee == builder_of(g).checked_closure:
        return builder_of(g).checked_code
    function = <Function*>local_callable(g, callee, KIND_FUNCTION)
    return function.code if function != NULL else made_closure_code(callee)


cdef Node* call_entry(Graph* g, Node* entry, Invocation* call) noexcept nogil:
    node = new_graph_node(g, DO_CALL, nodes_of(g, 4, entry, call.callee, call.this, call.new_target), 0)
    append_nodes(g, &node.inputs, call.arguments.items, call.arguments.count)
    return add_call(g, node, True, OPERATIONS[node.op].writes)


cdef Node* call_builtin(Graph* g, Invocation* call, void* entry, bint may_inline) noexcept nogil:
    cdef Inliner inliner = find_inliner(entry, call.arguments.count)
    if inliner == NULL or not may_inline:
        return call_entry(g, address_node(g, entry), call)
    choice = open_choice(g, 1 + is_cautious(g))
    if enters_way(g, choice):
        result = inliner(g, call)
        end_way(g, choice, result if result != NULL else call_entry(g, address_node(g, entry), call))
    if is_cautious(g) and enters_way(g, choice):
        end_way(g, choice, call_entry(g, address_node(g, entry), call))
    return close_choice(g, choice)


cdef bint is_worth_inlining(Graph* g, CodeImage* code, uint32_t argument_count) noexcept nogil:
    b, activation = builder_of(g), builder_of(g).walk.activation
    cdef uint64_t length = code.annex.length, effort = <int>THOROUGH_FACTOR if g.image.request.thorough else 1
    cdef uint64_t repeats = 0, total = (b.inlined_units + length) // effort
    if activation.depth >= DEEPEST or (code.annex.needs_argument_list and argument_count > LONGEST_INLINE_ARRAY):
        return False
    if length > TINY and code.copy.optimized == NULL and not g.image.request.eager:
        return False
    if total > (TINY_ALLOWANCE if length <= TINY else SMALL_ALLOWANCE if length <= SMALL else LARGE_ALLOWANCE):
        return False
    map = map_of(g.image, code)
    if activation.depth >= DEEPEST_WITH_INNER_WORK and (map.has_loops or map.makes_closures):
        return False
    # Closures of one function may well call each other, as constructors made by one factory do.
    while activation != NULL:
        repeats += activation.code == code
        activation = activation.caller
    if length <= SMALL:
        return repeats < (2 if length <= TINY else effort)
    # A call costs little beside a loop of any size, and only calls within loops can be frequent if there are any.
    return not repeats and not map.has_loops and (b.walk.loop_depth > 0 or not g.root.code.map.has_loops)


cdef CodeImage* inlineable_code(Graph* g, Node* callee, uint32_t argument_count) noexcept nogil:
    code = code_image(g.image, code_of_callee(g, callee))
    return code if code != NULL and is_worth_inlining(g, code, argument_count) else NULL


cdef Node* inline_call(Graph* g, CodeImage* code, Invocation* call, NativeFrame* native) noexcept nogil:
    if not is_reachable(g):
        return g.undefined
    walk = new_inner_walk(g, code)
    registers, parameters = walk.registers, walk.registers + <int>FIRST_PARAMETER_REGISTER
    registers[<int>FUNCTION_REGISTER], registers[<int>THIS_REGISTER] = call.callee, call.this
    registers[<int>NEW_TARGET_REGISTER] = call.new_target
    registers[<int>SCOPE_REGISTER] = load_field(g, FIELD_CLOSURE_SCOPE, call.callee)
    for index in range(min(call.arguments.count, code.copy.parameter_count)):
        parameters[index] = argument_of(call, index)
    if code.annex.needs_argument_list:
        parameters[code.copy.parameter_count] = build_array(g, call.arguments)
    return walk_inlined(g, walk, native)


cdef Node* call_closure(Graph* g, Code* address, Invocation* call, bint may_inline) noexcept nogil:
    code = inlineable_code(g, call.callee, call.arguments.count) if may_inline else NULL
    if code != NULL:
        return inline_call(g, code, call, NULL)
    return call_entry(g, load_field(g, FIELD_ENTRY, value_node(g, address)), call)


cdef Node* call_through_binding(Graph* g, BoundFunction* bound, NodeList arguments, bint may_inline) noexcept nogil:
    """NULL unless the request has its target, its `this` and its leading arguments."""
    image, record = g.image, record_of(g.image, bound.arguments)
    if record == NULL or not is_copied(image, bound.target) or not is_known_value(image, bound.this):
        return NULL
    vector, joined = <Vector*>record.words, no_values()
    if copied_kind(image, bound.target) == KIND_BOUND_FUNCTION:
        return NULL
    if record.size < sizeof(Vector) + vector.capacity * sizeof(Value):
        return NULL
    for index in range(vector.capacity):
        if not is_known_value(image, vector.items[index]):
            return NULL
        append_to(g.space, &joined, value_node(g, vector.items[index]))
    append_nodes(g, &joined, arguments.items, arguments.count)
    return build_call(g, value_node(g, bound.target), value_node(g, bound.this), joined, may_inline)


cdef bint is_choice_of_constants(Node* callee) noexcept nogil:
    if callee.op != DO_PHI or callee.block.loop != NULL:
        return False
    for target in callee.inputs.items[:callee.inputs.count]:
        if not is_constant_cell(target):
            return False
    return True


cdef Node* call_one_of(Graph* g, Invocation* call, bint may_inline) noexcept nogil:
    """NULL unless the callee is a choice among a few constants."""
    b, targets, numbers = builder_of(g), no_values(), no_values()
    if not is_choice_of_constants(call.callee):
        return NULL
    for target in call.callee.inputs.items[:call.callee.inputs.count]:
        append_once(g.space, &targets, target)
        if targets.count > MOST_CALLEES:
            return NULL
        append_to(g.space, &numbers, int32_node(g, position_in(&targets, target)))
    # A cell that may move is no constant to the back ends, but its number is.
    number, choice = add_phi(g, call.callee.block, numbers), open_choice(g, targets.count)
    for target in targets.items[:targets.count]:
        if enters_way(g, choice):
            if target != last_of(&targets):
                require(g, compare_with(g, number, IS_EQUAL, position_in(&targets, target)))
            b.fallback = NULL
            end_way(g, choice, build_call(g, target, call.this, call.arguments, may_inline))
    return close_choice(g, choice)


cdef Node* build_call(Graph* g, Node* callee, Node* this, NodeList arguments, bint may_inline) noexcept nogil:
    cdef Invocation call = Invocation(callee, this, g.undefined, arguments)
    if not is_reachable(g):
        return g.undefined
    if code_of_callee(g, callee) != NULL:
        return call_closure(g, code_of_callee(g, callee), &call, may_inline)
    native = <NativeFunction*>local_callable(g, callee, KIND_NATIVE_FUNCTION)
    if native != NULL:
        return call_builtin(g, &call, native.entry, may_inline)
    bound = <BoundFunction*>local_callable(g, callee, KIND_BOUND_FUNCTION)
    if bound != NULL:
        result = call_through_binding(g, bound, arguments, may_inline)
    else:
        result = call_one_of(g, &call, may_inline)
    if result != NULL:
        return result
    return call_entry(g, emit2(g, DO_ENTRY_OF, callee, value_node(g, g.image.realm)), &call)


cdef void build_setter_call(Graph* g, Node* setter, Node* this, Node* value) noexcept nogil:
    cdef Invocation call = Invocation(setter, this, g.undefined, nodes_of(g, 1, value))
    cdef NativeFrame frame = NativeFrame(ASSIGNMENT_OFFSET, call.arguments)
    code = inlineable_code(g, setter, 1)
    if code != NULL:
        inline_call(g, code, &call, &frame)
    else:
        build_call(g, setter, this, call.arguments, False)


cdef bint would_inline(Graph* g, void* target, uint32_t argument_count) noexcept nogil:
    kind = copied_kind(g.image, target)
    if kind == KIND_NATIVE_FUNCTION:
        return find_inliner((<NativeFunction*>copy_of(g.image, target)).entry, argument_count) != NULL
    if kind == KIND_FUNCTION:
        target = (<Function*>copy_of(g.image, target)).code
    code = code_image(g.image, <Code*>target) if kind in (KIND_FUNCTION, KIND_CODE) else NULL
    return code != NULL and code.annex.length <= SMALL and is_worth_inlining(g, code, argument_count)


cdef PointerList frequent_targets(Graph* g, void* seen) noexcept nogil:
    targets = PointerList(NULL, 0, 0)
    if copied_kind(g.image, seen) != KIND_VECTOR:
        if is_copied(g.image, seen):
            append_to(g.space, &targets, seen)
        return targets
    entries = <CountedCallee*>(<Vector*>copy_of(g.image, seen)).items
    for entry in entries[:<int>MOST_CALLEES]:
        if entry.target != NULL and as_int(entry.calls) * RAREST_INLINED >= as_int(entries.calls):
            append_to(g.space, &targets, entry.target)
    return targets


cdef PointerList targets_to_inline(Graph* g, Node* callee, void* seen, uint32_t argument_count) noexcept nogil:
    """Of a site with several callees. Any other is called as quickly without being told apart."""
    targets = PointerList(NULL, 0, 0)
    if copied_kind(g.image, seen) != KIND_VECTOR or not is_unknown_callee(callee) or is_choice_of_constants(callee):
        return targets
    frequent = frequent_targets(g, seen)
    for target in frequent.items[:frequent.count]:
        if would_inline(g, target, argument_count):
            append_to(g.space, &targets, target)
    return targets


cdef Node* translate_call(Graph* g, Node* callee, Node* this, NodeList arguments, int slot) noexcept nogil:
    callee = expected_callee(g, callee, slot)
    targets = targets_to_inline(g, callee, feedback_at(g, slot), arguments.count)
    if targets.count == 0:
        return build_call(g, callee, this, arguments, True)
    b, choice = builder_of(g), open_choice(g, targets.count + 1)
    for target in targets.items[:targets.count]:
        if enters_way(g, choice):
            known = require_callee(g, callee, target)
            b.fallback = NULL
            end_way(g, choice, build_call(g, known, this, arguments, True))
            b.checked_closure = NULL
    if enters_way(g, choice):
        end_way(g, choice, build_call(g, callee, this, arguments, False))
    return close_choice(g, choice)


cdef Node* build_this(Graph* g, Node* new_target) noexcept nogil:
    function = <void*>new_target.data
    if not is_cautious(g) and is_constant_cell(new_target) and copied_kind(g.image, function) == KIND_FUNCTION:
        shape, annex = (<Function*>copy_of(g.image, function)).instance_shape, constructor_annex(g, function)
        if shape != NULL and annex != NULL and (<Shape*>copy_of(g.image, shape)).prototype == annex.prototype:
            insist(g, are_same(g, constructor_prototype(g, new_target), value_node(g, annex.prototype)))
            created = build_object(g, shape, no_values())
            return created if created != NULL else runtime1(g, RUN_NEW_INSTANCE, value_node(g, shape))
    return runtime1(g, RUN_CREATE_THIS, new_target)


cdef Node* translate_construction(Graph* g, Node* given, Node* new_target, NodeList arguments, int slot) noexcept nogil:
    cdef Node* callee = expected_callee(g, given, slot)
    new_target = callee if new_target == given else new_target
    cdef Invocation call = Invocation(callee, g.undefined, new_target, arguments)
    native, code = <NativeFunction*>local_callable(g, callee, KIND_NATIVE_FUNCTION), code_of_callee(g, callee)
    if native != NULL and native.flags & OBJECT_CONSTRUCTOR:
        return call_builtin(g, &call, native.entry, new_target == callee and native.entry == <void*>construct_array)
    flags = (<Code*>copy_of(g.image, code)).flags if code != NULL else 0
    if not flags & FUNCTION_CONSTRUCTOR:
        return runtime_with_list(g, RUN_CONSTRUCT, nodes_of(g, 2, callee, call.new_target), arguments)
    call.this = g.hole if flags & FUNCTION_DERIVED else build_this(g, call.new_target)
    result = call_closure(g, code, &call, True)
    if flags & FUNCTION_DERIVED:
        return result
    return emit3(g, DO_SELECT_VALUE, emit1(g, DO_IS_OBJECT, result), result, call.this)
