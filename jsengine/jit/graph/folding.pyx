# cython: infer_types=True
"""Each rule gives the node that replaces the one it was shown, or NULL. It may also change that node in place."""

from libc.stdint cimport INT64_MIN, int64_t

from jsengine.backend.low.ir cimport IS_AT_LEAST, IS_BELOW, IS_EQUAL, IS_LESS, IS_UNEQUAL, STORED_WORD, storage_shift
from jsengine.heap.core_cells_gen cimport String, Value
from jsengine.heap.heap cimport MAX_SMALL_CELL
from jsengine.jit.graph.image cimport copied_word, copy_of, is_copied, may_move
from jsengine.jit.graph.nodes cimport (
    Graph, Node, bool_node, emit1, emit_comparison, field_of, float_node, input_of, int32_node, is_constant_cell,
    is_constant_int32, nodes_of, resolved, unique_field, value_node, word_node,
)
from jsengine.jit.graph.number_folding cimport fold_number
from jsengine.jit.graph.numbers_gen cimport (
    AS_BOOL, AS_FLOAT, AS_INT32, AS_TAGGED, AS_WORD, DO_ALLOCATE, DO_BARRIER, DO_BARRIER_FOR_OLD, DO_BOOL_TO_INT32,
    DO_BOTH, DO_BRANCH, DO_BRANCH_ON_TRUTH, DO_COMPARE_FLOAT, DO_COMPARE_INT32, DO_COMPARE_WORD, DO_CONSTANT, DO_EITHER,
    DO_EQUALS_STRING, DO_GUARD, DO_HAS_BITS, DO_IS_BOOLEAN, DO_IS_CELL, DO_IS_INT32, DO_IS_NULLISH, DO_IS_NUMBER,
    DO_IS_OBJECT, DO_IS_STRING, DO_LOAD, DO_NEEDS_NO_CLOSING, DO_NOT, DO_OFFSET, DO_SELECT_INT32, DO_SELECT_VALUE,
    DO_UNIT_STRING, DO_WIDEN_ELEMENTS, DO_WIDEN_FOR_VALUE, REGION_CONSTANT, TYPE_BOOLEAN, TYPE_CELL, TYPE_HOLE,
    TYPE_NULLISH, TYPE_NUMBER, TYPE_OBJECT, TYPE_STRING,
)
from jsengine.jit.graph.rows cimport Field
from jsengine.objects.atoms cimport LATIN1_STRINGS
from jsengine.objects.object cimport ELEMENTS_DOUBLES, ELEMENTS_OTHERS


cdef Node* known_truth(Graph* g, Node* value) noexcept nogil:
    if value.rep == AS_BOOL:
        return value
    if value.rep == AS_INT32:
        return emit_comparison(g, DO_COMPARE_INT32, value, IS_UNEQUAL, int32_node(g, 0))
    if value.rep == AS_FLOAT:
        return emit_comparison(g, DO_COMPARE_FLOAT, value, IS_UNEQUAL, float_node(g, 0))
    if not value.type & ~(TYPE_NULLISH | TYPE_BOOLEAN):
        return emit_comparison(g, DO_COMPARE_WORD, value, IS_EQUAL, bool_node(g, True))
    return NULL if value.type & ~(TYPE_OBJECT | TYPE_NULLISH) else emit1(g, DO_IS_CELL, value)


cdef Node* fold_type_test(Graph* g, Node* value, int tested) noexcept nogil:
    return NULL if value.type & tested and value.type & ~tested else bool_node(g, value.type & tested)


cdef Node* unit_of(Graph* g, Node* string) noexcept nogil:
    if string.op == DO_UNIT_STRING:
        return input_of(string, 0)
    if string.op == DO_CONSTANT and string.type == TYPE_STRING:
        if (<String*>copy_of(g.image, <void*>string.data)).length == 1:
            for unit in range(256):
                if <int64_t>LATIN1_STRINGS[unit] == string.data:
                    return int32_node(g, unit)
    return NULL


cdef Node* fold_string_equality(Graph* g, Node* value, Node* string) noexcept nogil:
    if value == string or not value.type & TYPE_STRING:
        return bool_node(g, value == string)
    left = unit_of(g, value)
    right = unit_of(g, string) if left != NULL else NULL
    return emit_comparison(g, DO_COMPARE_INT32, left, IS_EQUAL, right) if right != NULL else NULL


cdef bint relation_holds(int relation, int64_t left, int64_t right) noexcept nogil:
    if relation <= IS_UNEQUAL:
        return (left == right) != relation & 1
    if relation >= IS_BELOW:
        left, right, relation = left ^ INT64_MIN, right ^ INT64_MIN, relation - (IS_BELOW - IS_LESS)
    return (left < right if relation <= IS_AT_LEAST else left > right) != relation & 1


cdef Node* fold_int32_comparison(Graph* g, Node* left, int relation, Node* right) noexcept nogil:
    if left.op == DO_CONSTANT and right.op == DO_CONSTANT:
        return bool_node(g, relation_holds(relation, left.data, right.data))
    cdef bint is_truth = left.op == DO_BOOL_TO_INT32 and relation == IS_UNEQUAL and is_constant_int32(right, 0)
    return input_of(left, 0) if is_truth else NULL


cdef Node* fold_word_comparison(Graph* g, Node* left, int relation, Node* right) noexcept nogil:
    cdef bint are_constant = left.op == DO_CONSTANT and right.op == DO_CONSTANT
    if are_constant and left.rep == AS_WORD and right.rep == AS_WORD:
        return bool_node(g, relation_holds(relation, left.data, right.data))
    if relation > IS_UNEQUAL or AS_WORD in (left.rep, right.rep):
        return NULL
    if left == right:
        return bool_node(g, relation == IS_EQUAL)
    if are_constant or not left.type & right.type:
        return bool_node(g, relation == IS_UNEQUAL)
    if left.rep == AS_BOOL and right.op == DO_CONSTANT:
        return left if right.data == (relation == IS_EQUAL) else emit1(g, DO_NOT, left)
    return NULL


cdef Node* fold_negation(Graph* g, Node* truth) noexcept nogil:
    if truth.op == DO_CONSTANT:
        return bool_node(g, not truth.data)
    if truth.op in (DO_COMPARE_INT32, DO_COMPARE_WORD):
        return emit_comparison(g, truth.op, input_of(truth, 0), truth.data ^ 1, input_of(truth, 1))
    return input_of(truth, 0) if truth.op == DO_NOT else NULL


cdef Node* fold_connective(Node* node) noexcept nogil:
    for index in range(2):
        one = input_of(node, index)
        if one.op == DO_CONSTANT:
            return one if one.data == (node.op == DO_EITHER) else input_of(node, 1 - index)
    return NULL


cdef Node* value_of_field(Graph* g, Node* word, Field* field) noexcept nogil:
    if field.storage == STORED_WORD:
        return word
    if word.op != DO_CONSTANT or word.rep != AS_WORD:
        return NULL
    return int32_node(g, word.data >> field.offset % 8 * 8 & (1LL << (8 << storage_shift(field.storage))) - 1)


cdef Node* fold_load(Graph* g, Node* node) noexcept nogil:
    """What never changes in a cell is known if the cell is a constant or new."""
    cdef Field moved
    field, base = field_of(node), input_of(node, 0)
    if node.inputs.count > 1:
        index = input_of(node, 1)
        if base.op == DO_OFFSET and index.op == DO_CONSTANT and 0 <= index.data < MAX_SMALL_CELL:
            # An item of a new array is a word of its vector.
            moved = field[0]
            moved.offset = base.data + index.data * sizeof(Value)
            node.data, node.inputs = <int64_t>unique_field(g, moved), nodes_of(g, 1, resolved(input_of(base, 0)))
        return NULL
    if field.region != REGION_CONSTANT:
        return NULL
    if base.op == DO_ALLOCATE and field.offset // 8 < <int>base.inputs.count:
        return value_of_field(g, resolved(input_of(base, field.offset // 8)), field)
    word = copied_word(g.image, <void*>base.data, field.offset) if is_constant_cell(base) else NULL
    if word == NULL or (field.is_borrowed and g.image.request.is_movable):
        return NULL
    if field.rep != AS_TAGGED:
        return value_of_field(g, word_node(g, word[0]), field)
    return value_node(g, <void*>word[0]) if is_copied(g.image, <void*>word[0]) else NULL


cdef Node* fold_barrier(Graph* g, Node* node) noexcept nogil:
    value = input_of(node, 1)
    if not value.type & TYPE_CELL:
        return g.undefined
    if value.op == DO_CONSTANT and not may_move(g.image, <void*>value.data):
        node.op = DO_BARRIER_FOR_OLD
    return NULL


cdef Node* fold_widening(Graph* g, Node* node) noexcept nogil:
    value = input_of(node, 1)
    if value.rep == AS_FLOAT or not value.type & TYPE_NUMBER:
        node.op = DO_WIDEN_ELEMENTS
        node.inputs.items[1] = int32_node(g, ELEMENTS_DOUBLES if value.rep == AS_FLOAT else ELEMENTS_OTHERS)
    return g.undefined if value.rep == AS_INT32 else NULL


cdef Node* fold_node(Graph* g, Node* node) noexcept nogil:
    if node.inputs.count == 0:
        return NULL
    op, value = node.op, input_of(node, 0)
    if op == DO_GUARD:
        return g.undefined if value.op == DO_CONSTANT and value.data else NULL
    elif op == DO_BRANCH_ON_TRUTH:
        truth = known_truth(g, value)
        if truth != NULL:
            node.op, node.inputs = DO_BRANCH, nodes_of(g, 1, truth)
    elif op == DO_IS_INT32:
        if value.rep == AS_INT32 or not value.type & TYPE_NUMBER:
            return bool_node(g, value.rep == AS_INT32)
    elif op in (DO_IS_NUMBER, DO_IS_CELL):
        return fold_type_test(g, value, TYPE_NUMBER if op == DO_IS_NUMBER else TYPE_CELL)
    elif op in (DO_IS_NULLISH, DO_IS_BOOLEAN):
        return fold_type_test(g, value, TYPE_NULLISH if op == DO_IS_NULLISH else TYPE_BOOLEAN)
    elif op in (DO_IS_OBJECT, DO_IS_STRING):
        return fold_type_test(g, value, TYPE_OBJECT if op == DO_IS_OBJECT else TYPE_STRING)
    elif op == DO_NEEDS_NO_CLOSING:
        return fold_type_test(g, value, TYPE_NUMBER | TYPE_HOLE)
    elif op == DO_COMPARE_INT32:
        return fold_int32_comparison(g, value, node.data, input_of(node, 1))
    elif op == DO_COMPARE_WORD:
        return fold_word_comparison(g, value, node.data, input_of(node, 1))
    elif op == DO_HAS_BITS:
        return bool_node(g, value.data & node.data != 0) if value.op == DO_CONSTANT else NULL
    elif op == DO_NOT:
        return fold_negation(g, value)
    elif op in (DO_BOTH, DO_EITHER):
        return fold_connective(node)
    elif op in (DO_SELECT_INT32, DO_SELECT_VALUE):
        node.type = input_of(node, 1).type | input_of(node, 2).type
        return input_of(node, 2 - value.data) if value.op == DO_CONSTANT else NULL
    elif op == DO_EQUALS_STRING:
        return fold_string_equality(g, value, input_of(node, 1))
    elif op == DO_WIDEN_FOR_VALUE:
        return fold_widening(g, node)
    elif op == DO_BARRIER:
        return fold_barrier(g, node)
    elif op == DO_LOAD:
        return fold_load(g, node)
    else:
        return fold_number(g, node)
    return NULL
