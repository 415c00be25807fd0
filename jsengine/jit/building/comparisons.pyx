# cython: infer_types=True
"""Each tries what its feedback has seen first, and then the runtime."""

from libc.stdint cimport int64_t, uint64_t

from jsengine.backend.low.ir cimport IS_AT_LEAST, IS_AT_MOST, IS_EQUAL, IS_GREATER, IS_LESS
from jsengine.bytecode.constants_gen cimport (
    HINT_DOUBLE, HINT_ODDBALL, HINT_OTHER, HINT_STRING, TYPEOF_BOOLEAN, TYPEOF_FUNCTION, TYPEOF_NUMBER, TYPEOF_OBJECT,
    TYPEOF_STRING, TYPEOF_UNDEFINED,
)
from jsengine.bytecode.opcodes_gen cimport OP_EQUAL, OP_GREATER, OP_LESS, OP_LESS_EQUAL, OP_STRICT_EQUAL
from jsengine.heap.core_cells_gen cimport KIND_FUNCTION, KIND_STRING, Object, String
from jsengine.heap.heap cimport HEADER_FIELD_SHIFT
from jsengine.heap.value cimport NULL_VALUE
from jsengine.jit.building.arithmetic cimport NOT_NUMERIC, OPERAND_HINTS, as_float, operands_seen
from jsengine.jit.building.assembler cimport (
    are_same, as_int32, as_number, assume, close_choice, compare, end_way, enters_way, has_flags, insist, one_shape,
    open_choice, require, require_kind_of, require_shapes,
)
from jsengine.jit.building.builder cimport feedback_at, hints_at, is_cautious
from jsengine.jit.building.properties cimport constructor_annex, constructor_prototype
from jsengine.jit.building.walker cimport never_ran, or_else_runtime, runtime2
from jsengine.jit.graph.folding cimport unit_of
from jsengine.jit.graph.image cimport copied_kind, copy_of, is_intact
from jsengine.jit.graph.nodes cimport (
    Graph, Node, bool_node, emit1, emit2, emit_comparison, emit_node, input_of, is_constant_cell, nodes_of, value_node,
    word_node,
)
from jsengine.jit.graph.numbers_gen cimport (
    AS_FLOAT, DO_BOTH, DO_COMPARE_FLOAT, DO_CONSTANT, DO_EITHER, DO_EQUALS_STRING, DO_INHERITS, DO_IS_BOOLEAN,
    DO_IS_NULLISH, DO_IS_NUMBER, DO_IS_OBJECT, DO_IS_STRING, DO_RUNTIME, TYPE_COMPARED_BY_CONTENT, TYPE_NUMBER,
    TYPE_STRING,
)
from jsengine.jit.graph.tables_gen cimport (
    RUN_HAS_TYPE, RUN_INSTANCE_OF, RUN_IS_ORDERED, RUN_LOOSELY_EQUAL, RUN_STRICTLY_EQUAL, RUN_TYPE_OF,
)
from jsengine.objects.object cimport OBJECT_CALLABLE
from jsengine.runtime.operations.operators cimport ORDER_EQUAL, ORDER_GREATER, ORDER_LESS, type_name


cdef Node* compare_as_int32s(Graph* g, Node* left, int relation, Node* right) noexcept nogil:
    first = as_int32(g, left)
    return compare(g, first, relation, as_int32(g, right))


cdef Node* compare_as_units(Graph* g, Node* left, int relation, Node* right) noexcept nogil:
    first = unit_of(g, left)
    second = unit_of(g, right) if first != NULL else NULL
    return compare(g, first, relation, second) if second != NULL else NULL


cdef Node* build_order(Graph* g, Node* left, Node* right, int relation, int orderings) noexcept nogil:
    cdef bint may_be_numbers
    hints, result = operands_seen(g), compare_as_units(g, left, relation, right)
    if result != NULL:
        return result
    if hints & NOT_NUMERIC:
        may_be_numbers = left.type & right.type & TYPE_NUMBER != 0
        choice = open_choice(g, 1 + may_be_numbers)
        if may_be_numbers and enters_way(g, choice):
            end_way(g, choice, compare_as_int32s(g, left, relation, right))
        return or_else_runtime(g, choice, RUN_IS_ORDERED, nodes_of(g, 3, left, right, word_node(g, orderings)))
    if hints or AS_FLOAT in (left.rep, right.rep):
        return emit_comparison(g, DO_COMPARE_FLOAT, as_float(g, left, hints), relation, as_float(g, right, hints))
    return compare_as_int32s(g, left, relation, right)


cdef Node* equal_as_numbers(Graph* g, Node* left, Node* right) noexcept nogil:
    """If only numbers have been compared."""
    hints = operands_seen(g)
    if hints & ~HINT_DOUBLE and not (left.type == TYPE_NUMBER and right.type == TYPE_NUMBER):
        return NULL
    if hints or AS_FLOAT in (left.rep, right.rep):
        return emit_comparison(g, DO_COMPARE_FLOAT, as_number(g, left), IS_EQUAL, as_number(g, right))
    return compare_as_int32s(g, left, IS_EQUAL, right)


cdef inline bint is_type_name(Node* node) noexcept nogil:
    return node.op == DO_RUNTIME and node.data == <int64_t>RUN_TYPE_OF


cdef Node* equal_as_type_names(Graph* g, Node* left, Node* right) noexcept nogil:
    """There is only one cell for each."""
    if is_type_name(right):
        return are_same(g, left, right)
    for name in range(TYPEOF_FUNCTION + 1 if right.op == DO_CONSTANT else 0):
        if right.data == <int64_t>type_name(name) and right.type == TYPE_STRING:
            return translate_type_test(g, input_of(left, 0), name)
    return NULL


cdef Node* equal_by_content(Graph* g, Node* left, Node* right) noexcept nogil:
    result = compare_as_units(g, left, IS_EQUAL, right)
    if left.op == DO_CONSTANT and left.type == TYPE_STRING:
        left, right = right, left
    if result == NULL and is_type_name(left):
        result = equal_as_type_names(g, left, right)
    if result != NULL:
        return result
    if right.op == DO_CONSTANT and right.type == TYPE_STRING:
        length = <uint64_t>(<String*>copy_of(g.image, <void*>right.data)).length
        return emit_node(g, DO_EQUALS_STRING, nodes_of(g, 2, left, right), length << HEADER_FIELD_SHIFT | KIND_STRING)
    return runtime2(g, RUN_STRICTLY_EQUAL, left, right)


cdef Node* identical_objects(Graph* g, Node* left, Node* right, bint are_both_tested) noexcept nogil:
    require(g, emit1(g, DO_IS_OBJECT, left))
    if are_both_tested:
        require(g, emit1(g, DO_IS_OBJECT, right))
    return are_same(g, left, right)


cdef Node* build_strict_equality(Graph* g, Node* left, Node* right) noexcept nogil:
    if not left.type & right.type & TYPE_COMPARED_BY_CONTENT:
        return are_same(g, left, right)
    if TYPE_STRING in (left.type, right.type):
        return equal_by_content(g, left, right)
    result, hints = equal_as_numbers(g, left, right), hints_at(g, 0)
    if result != NULL:
        return result
    cdef bint tries_objects = TYPE_NUMBER not in (left.type, right.type) and hints & NOT_NUMERIC == HINT_OTHER
    tries_int32s = not tries_objects and not hints & HINT_STRING
    choice = open_choice(g, 1 + tries_objects + tries_int32s)
    if tries_int32s and enters_way(g, choice):
        end_way(g, choice, compare_as_int32s(g, left, IS_EQUAL, right))
    if tries_objects and enters_way(g, choice):
        end_way(g, choice, identical_objects(g, left, right, False))
    if enters_way(g, choice):
        end_way(g, choice, equal_by_content(g, left, right))
    return close_choice(g, choice)


cdef Node* equal_as_seen(Graph* g, Node* left, Node* right, int hints) noexcept nogil:
    if hints & HINT_STRING:
        require_kind_of(g, left, KIND_STRING)
        require_kind_of(g, right, KIND_STRING)
        return equal_by_content(g, left, right)
    if hints & HINT_OTHER:
        return identical_objects(g, left, right, True)
    return compare_as_int32s(g, left, IS_EQUAL, right)


cdef Node* build_loose_equality(Graph* g, Node* left, Node* right) noexcept nogil:
    if left.type == TYPE_STRING and right.type == TYPE_STRING:
        return equal_by_content(g, left, right)
    result, hints = equal_as_numbers(g, left, right), hints_at(g, 0) & OPERAND_HINTS
    if result != NULL:
        return result
    # These are the only hints that leave no doubt about what was compared.
    cdef bint is_certain = not is_cautious(g) and (hints == HINT_STRING or hints & ~HINT_ODDBALL == HINT_OTHER)
    cdef bint tries_nullish = hints & HINT_ODDBALL != 0
    choice = open_choice(g, 2 + tries_nullish - is_certain)
    if enters_way(g, choice):
        end_way(g, choice, equal_as_seen(g, left, right, hints))
    if tries_nullish and enters_way(g, choice):
        first, second = emit1(g, DO_IS_NULLISH, left), emit1(g, DO_IS_NULLISH, right)
        require(g, emit2(g, DO_EITHER, first, second))
        end_way(g, choice, emit2(g, DO_BOTH, first, second))
    if is_certain:
        return close_choice(g, choice)
    return or_else_runtime(g, choice, RUN_LOOSELY_EQUAL, nodes_of(g, 2, left, right))


cdef Node* translate_comparison(Graph* g, int opcode, Node* left, Node* right) noexcept nogil:
    if opcode == OP_EQUAL:
        return build_loose_equality(g, left, right)
    elif opcode == OP_STRICT_EQUAL:
        return build_strict_equality(g, left, right)
    elif opcode == OP_LESS:
        return build_order(g, left, right, IS_LESS, ORDER_LESS)
    elif opcode == OP_GREATER:
        return build_order(g, left, right, IS_GREATER, ORDER_GREATER)
    elif opcode == OP_LESS_EQUAL:
        return build_order(g, left, right, IS_AT_MOST, ORDER_LESS | ORDER_EQUAL)
    return build_order(g, left, right, IS_AT_LEAST, ORDER_GREATER | ORDER_EQUAL)


cdef Node* translate_type_test(Graph* g, Node* value, int name) noexcept nogil:
    if name == TYPEOF_UNDEFINED:
        return are_same(g, value, g.undefined)
    if name in (TYPEOF_BOOLEAN, TYPEOF_NUMBER):
        return emit1(g, DO_IS_BOOLEAN if name == TYPEOF_BOOLEAN else DO_IS_NUMBER, value)
    if name == TYPEOF_STRING:
        return emit1(g, DO_IS_STRING, value)
    if name not in (TYPEOF_OBJECT, TYPEOF_FUNCTION):
        return runtime2(g, RUN_HAS_TYPE, value, word_node(g, name))
    choice = open_choice(g, 2)
    if enters_way(g, choice):
        require(g, emit1(g, DO_IS_OBJECT, value))
        end_way(g, choice, has_flags(g, value, OBJECT_CALLABLE, name == TYPEOF_FUNCTION))
    if enters_way(g, choice):
        null = value_node(g, NULL_VALUE)
        end_way(g, choice, are_same(g, value, null) if name == TYPEOF_OBJECT else bool_node(g, False))
    return close_choice(g, choice)


cdef Node* translate_instance_of(Graph* g, Node* value, Node* constructor, int slot) noexcept nogil:
    if feedback_at(g, slot) == NULL:
        never_ran(g)
    expected = <void*>constructor.data if is_constant_cell(constructor) else <void*>feedback_at(g, slot)
    annex = constructor_annex(g, expected)
    if is_cautious(g) or annex == NULL or not is_intact(g.image, annex.guard):
        return runtime2(g, RUN_INSTANCE_OF, value, constructor)
    known, prototype = value_node(g, expected), value_node(g, annex.prototype)
    insist(g, are_same(g, constructor, known))
    require_shapes(g, known, one_shape(g, (<Object*>copy_of(g.image, expected)).shape))
    assume(g, annex.guard)
    if copied_kind(g.image, expected) == KIND_FUNCTION:
        insist(g, are_same(g, constructor_prototype(g, known), prototype))
    return emit2(g, DO_INHERITS, value, prototype)
