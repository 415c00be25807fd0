# cython: infer_types=True
"""Each index in a scope is a region of the heap, and so is each global."""

from libc.stdint cimport uint64_t

from jsengine.backend.low.ir cimport IS_EQUAL, IS_NOT_BELOW
from jsengine.backend.workspace cimport append_to
from jsengine.bytecode.constants_gen cimport HINT_DEOPTIMIZED, HINT_OTHER, SCOPE_REGISTER, THIS_REGISTER
from jsengine.bytecode.opcodes_gen cimport OP_LOAD_FIXED_SLOT
from jsengine.heap.core_cells_gen cimport Box, FIRST_OBJECT_KIND, KIND_SCOPE, Scope, Value
from jsengine.heap.value cimport HOLE, UNDEFINED
from jsengine.jit.building.assembler cimport (
    allocate_cell, assume, close_choice, compare_with, differ, end_way, enters_way, find_shapes, insist, load_field,
    open_choice, require, store_traced,
)
from jsengine.jit.building.builder cimport (
    accumulator, builder_of, current_opcode, feedback_at, hints_at, is_cautious, registers_of,
)
from jsengine.jit.building.walker cimport never_ran, runtime1, runtime2, runtime3, slot_address_node, strictness
from jsengine.jit.graph.image cimport copied_realm, copied_word, copy_of, is_intact, is_known_value
from jsengine.jit.graph.nodes cimport (
    Graph, Node, emit1, input_of, is_constant_cell, nodes_of, value_node, word_field, word_node,
)
from jsengine.jit.graph.numbers_gen cimport (
    DO_ALLOCATE, DO_IS_CELL, DO_PHI, FIXED_REGIONS, TYPE_ANY, TYPE_NULLISH, TYPE_OBJECT,
)
from jsengine.jit.graph.rows cimport Field
from jsengine.jit.graph.tables_gen cimport (
    FIELD_BINDING, FIELD_BOX_FLAGS, FIELD_KIND, FIELD_PARENT, RUN_CLONE_SCOPE, RUN_COERCE_THIS, RUN_LOAD_GLOBAL,
    RUN_NEW_SCOPE, RUN_STORE_GLOBAL,
)
from jsengine.objects.box cimport BOX_VARIES

cdef enum:
    LARGEST_INLINE_SCOPE = 12


cdef Node* scope_at_depth(Graph* g, int depth) noexcept nogil:
    scope = registers_of(g)[<int>SCOPE_REGISTER]
    for _ in range(depth):
        scope = load_field(g, FIELD_PARENT, scope)
    return scope


cdef Field* scope_slot(Graph* g, int index) noexcept nogil:
    # No cell's address is odd.
    region = (<uint64_t>index + FIXED_REGIONS) * 2 + 1
    return word_field(g, "variable", sizeof(Scope) + index * sizeof(Value), region, TYPE_ANY)


cdef void translate_push_scope(Graph* g, int size) noexcept nogil:
    words = nodes_of(g, 1, scope_at_depth(g, 0))
    if size > LARGEST_INLINE_SCOPE:
        registers_of(g)[<int>SCOPE_REGISTER] = runtime2(g, RUN_NEW_SCOPE, words.items[0], word_node(g, size))
        return
    for _ in range(size):
        append_to(g.space, &words, g.hole)
    registers_of(g)[<int>SCOPE_REGISTER] = allocate_cell(g, KIND_SCOPE, size, words)


cdef void translate_clone_scope(Graph* g) noexcept nogil:
    scope = origin = scope_at_depth(g, 0)
    # Every turn's scope has the size of the first.
    while origin.op == DO_PHI:
        origin = input_of(origin, 0)
    if origin.op != DO_ALLOCATE:
        registers_of(g)[<int>SCOPE_REGISTER] = runtime1(g, RUN_CLONE_SCOPE, scope)
        return
    words = nodes_of(g, 1, input_of(origin, 1))
    for index in range(origin.inputs.count - 2):
        append_to(g.space, &words, load_field(g, scope_slot(g, index), scope))
    registers_of(g)[<int>SCOPE_REGISTER] = allocate_cell(g, KIND_SCOPE, words.count - 1, words)


cdef Node* translate_load_slot(Graph* g, Node* scope, int index) noexcept nogil:
    slot = scope_slot(g, index)
    if current_opcode(g) == OP_LOAD_FIXED_SLOT and is_constant_cell(scope):
        word = <Value*>copied_word(g.image, <void*>scope.data, slot.offset)
        if word != NULL and word[0] != HOLE and word[0] != UNDEFINED and is_known_value(g.image, word[0]):
            return value_node(g, word[0])
    return load_field(g, slot, scope)


cdef Node* constant_in_box(Graph* g, void* box) noexcept nogil:
    copy = <Box*>copy_of(g.image, box)
    if not is_intact(g.image, copy.constancy) or copy.value == HOLE or not is_known_value(g.image, copy.value):
        return NULL
    assume(g, copy.constancy)
    return value_node(g, copy.value)


cdef Node* translate_load_box(Graph* g, Node* box) noexcept nogil:
    constant = constant_in_box(g, <void*>box.data) if is_constant_cell(box) else NULL
    return constant if constant != NULL else load_field(g, FIELD_BINDING, box)


cdef Field* global_field(Graph* g, void* box) noexcept nogil:
    return word_field(g, "global", FIELD_BINDING.offset, <uint64_t>box, TYPE_ANY)


cdef Node* translate_load_global(Graph* g, int slot, bint must_exist) noexcept nogil:
    box = feedback_at(g, slot + 1)
    if box == NULL and must_exist:
        never_ran(g)
    if box == NULL or is_cautious(g):
        return runtime2(g, RUN_LOAD_GLOBAL, slot_address_node(g, slot), word_node(g, must_exist))
    value = constant_in_box(g, box)
    if value == NULL:
        value = load_field(g, global_field(g, box), value_node(g, box))
        insist(g, differ(g, value, g.hole))
    return value


cdef void translate_store_global(Graph* g, int slot) noexcept nogil:
    box = feedback_at(g, slot + 1)
    if box == NULL:
        never_ran(g)
    if box == NULL or is_cautious(g) or (<Box*>copy_of(g.image, box)).flags != BOX_VARIES:
        runtime3(g, RUN_STORE_GLOBAL, slot_address_node(g, slot), accumulator(g), strictness(g))
        return
    known = value_node(g, box)
    insist(g, compare_with(g, load_field(g, FIELD_BOX_FLAGS, known), IS_EQUAL, BOX_VARIES))
    insist(g, differ(g, load_field(g, global_field(g, box), known), g.hole))
    store_traced(g, global_field(g, box), known, accumulator(g))


cdef void translate_coerce_this(Graph* g) noexcept nogil:
    this = registers_of(g)[<int>THIS_REGISTER]
    if this.type == TYPE_OBJECT or find_shapes(builder_of(g).shapes, this) != NULL:
        return
    if not this.type & ~TYPE_NULLISH:
        registers_of(g)[<int>THIS_REGISTER] = value_node(g, copied_realm(g.image).global_object)
        return
    cdef bint has_met_others = hints_at(g, 0) & (HINT_OTHER | HINT_DEOPTIMIZED) != 0
    choice = open_choice(g, 1 + has_met_others)
    if enters_way(g, choice):
        require(g, emit1(g, DO_IS_CELL, this))
        require(g, compare_with(g, load_field(g, FIELD_KIND, this), IS_NOT_BELOW, FIRST_OBJECT_KIND))
        end_way(g, choice, this)
    if has_met_others and enters_way(g, choice):
        end_way(g, choice, runtime1(g, RUN_COERCE_THIS, this))
    registers_of(g)[<int>THIS_REGISTER] = close_choice(g, choice)
