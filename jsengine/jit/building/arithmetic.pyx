# cython: infer_types=True
"""Feedback does not tell an operator that once met a string from one that always does, so such code asks."""

from libc.stdint cimport uint32_t

from jsengine.backend.workspace cimport append_to
from jsengine.bytecode.constants_gen cimport HINT_DOUBLE, HINT_ODDBALL
from jsengine.bytecode.opcodes_gen cimport OP_ADD, OP_BIT_AND, OP_EXPONENTIATE
from jsengine.jit.building.assembler cimport as_int32, as_number, close_choice, end_way, enters_way, insist, open_choice
from jsengine.jit.building.bigints cimport translate_on_bigints
from jsengine.jit.building.builder cimport current_opcode, hints_at, is_cautious
from jsengine.jit.building.walker cimport runtime1, runtime2, runtime3
from jsengine.jit.graph.nodes cimport (
    Graph, Node, NodeList, emit1, emit2, input_of, int32_node, is_constant_int32, site_has_failed, word_node,
)
from jsengine.jit.graph.numbers_gen cimport (
    AS_FLOAT, AS_INT32, DO_BIT_AND, DO_BIT_XOR, DO_CHECKED_ADD, DO_CHECKED_DIVIDE, DO_CHECKED_MULTIPLY,
    DO_CHECKED_REMAINDER, DO_CHECKED_SUBTRACT, DO_CONSTANT, DO_FLOAT_ADD, DO_FLOAT_DIVIDE, DO_FLOAT_MULTIPLY,
    DO_FLOAT_NEGATE, DO_FLOAT_REMAINDER, DO_FLOAT_SUBTRACT, DO_IS_OBJECT, DO_NOT, DO_ODDBALL_TO_NUMBER, DO_POWER,
    DO_SHIFT_RIGHT_UNSIGNED, DO_TO_FLOAT, DO_TO_INT32, DO_TRUNCATE, DO_UNSIGNED_TO_FLOAT, DO_UNSIGNED_TO_INT32,
    TYPE_CELL, TYPE_NUMBER, TYPE_OBJECT, TYPE_STRING,
)
from jsengine.jit.graph.rows cimport RuntimeFunction
from jsengine.jit.graph.tables_gen cimport (
    RUN_ADD, RUN_ADD_PRIMITIVES, RUN_ADD_TO_STRING, RUN_APPLY_OPERATOR, RUN_BIT_NOT, RUN_NEGATE, RUN_STEP, RUN_TO_KEY,
)

cdef enum:
    SHIFT_MASK = 31
    DEEPEST_GUESSED_SUM = 8


cdef int operands_seen(Graph* g) noexcept nogil:
    return hints_at(g, 0) & OPERAND_HINTS | (<int>HINT_DOUBLE if is_cautious(g) else 0)


cdef Node* as_float(Graph* g, Node* value, int hints) noexcept nogil:
    return emit1(g, DO_TO_FLOAT, emit1(g, DO_ODDBALL_TO_NUMBER, value) if hints & HINT_ODDBALL else value)


cdef bint gather_unknown_terms(Graph* g, Node* sum, NodeList* unknown, int* whole, int depth) noexcept nogil:
    """False if a term is neither an int32 nor a value of any kind that may yet be guessed to be one."""
    if sum.op in (DO_FLOAT_ADD, DO_FLOAT_SUBTRACT) and depth:
        if not gather_unknown_terms(g, input_of(sum, 0), unknown, whole, depth - 1):
            return False
        return gather_unknown_terms(g, input_of(sum, 1), unknown, whole, depth // 2)
    if sum.op == DO_TO_FLOAT and not site_has_failed(sum.site):
        append_to(g.space, unknown, sum)
        return True
    whole[0] += sum.op != DO_CONSTANT
    return sum.rep == AS_INT32 or sum.op == DO_UNSIGNED_TO_FLOAT


cdef void guess_whole_terms(Graph* g, Node* sum) noexcept nogil:
    """In a truncated sum with an integer in it, as hashes have, doubles are mostly what overflow has left."""
    cdef NodeList unknown = NodeList(NULL, 0, 0)
    cdef int whole = 0
    if gather_unknown_terms(g, sum, &unknown, &whole, DEEPEST_GUESSED_SUM) and whole:
        for term in unknown.items[:unknown.count]:
            term.op, term.rep = DO_TO_INT32, AS_INT32


cdef Node* as_bits(Graph* g, Node* value, int hints) noexcept nogil:
    if value.op in (DO_FLOAT_ADD, DO_FLOAT_SUBTRACT):
        guess_whole_terms(g, value)
    if hints & HINT_ODDBALL:
        value = emit1(g, DO_ODDBALL_TO_NUMBER, value)
    return emit1(g, DO_TRUNCATE if hints or value.rep == AS_FLOAT else DO_TO_INT32, value)


cdef Node* operate_in_runtime(Graph* g, Node* left, Node* right) noexcept nogil:
    if current_opcode(g) != OP_ADD:
        return runtime3(g, RUN_APPLY_OPERATOR, word_node(g, current_opcode(g) - OP_ADD), left, right)
    if TYPE_STRING not in (left.type, right.type):
        return runtime2(g, RUN_ADD, left, right)
    return runtime2(g, RUN_ADD_TO_STRING if (left.type | right.type) & TYPE_OBJECT else RUN_ADD_PRIMITIVES, left, right)


cdef bint are_numeric(int hints, Node* left, Node* right) noexcept nogil:
    return not hints & NOT_NUMERIC and left.type & ~TYPE_CELL and right.type & ~TYPE_CELL


cdef Node* build_power(Graph* g, Node* base, Node* exponent) noexcept nogil:
    if is_constant_int32(exponent, 2):
        return emit2(g, DO_FLOAT_MULTIPLY, base, base)
    return emit2(g, DO_POWER, base, exponent)


cdef Node* translate_arithmetic(Graph* g, Node* left, Node* right) noexcept nogil:
    cdef int[5] on_integers = [
        DO_CHECKED_ADD, DO_CHECKED_SUBTRACT, DO_CHECKED_MULTIPLY, DO_CHECKED_DIVIDE, DO_CHECKED_REMAINDER
    ]
    cdef int[5] on_floats = [DO_FLOAT_ADD, DO_FLOAT_SUBTRACT, DO_FLOAT_MULTIPLY, DO_FLOAT_DIVIDE, DO_FLOAT_REMAINDER]
    cdef int hints = operands_seen(g), which = current_opcode(g) - OP_ADD
    cdef bint is_power = current_opcode(g) == OP_EXPONENTIATE
    result = translate_on_bigints(g, left, right)
    if result != NULL:
        return result
    if are_numeric(hints, left, right):
        if is_power:
            return build_power(g, as_float(g, left, hints), as_float(g, right, hints))
        if hints:
            return emit2(g, on_floats[which], as_float(g, left, hints), as_float(g, right, hints))
        return emit2(g, on_integers[which], as_int32(g, left), as_int32(g, right))
    if is_power or not left.type & right.type & TYPE_NUMBER:
        return operate_in_runtime(g, left, right)
    choice = open_choice(g, 2)
    if enters_way(g, choice):
        if hints & (HINT_DOUBLE | HINT_ODDBALL):
            end_way(g, choice, emit2(g, on_floats[which], as_number(g, left), as_number(g, right)))
        else:
            end_way(g, choice, emit2(g, on_integers[which], as_int32(g, left), as_int32(g, right)))
    if enters_way(g, choice):
        end_way(g, choice, operate_in_runtime(g, left, right))
    return close_choice(g, choice)


cdef Node* translate_bitwise(Graph* g, Node* left, Node* right) noexcept nogil:
    cdef int hints = operands_seen(g), op = current_opcode(g) - OP_BIT_AND + DO_BIT_AND
    if not are_numeric(hints, left, right):
        result = translate_on_bigints(g, left, right)
        return result if result != NULL else operate_in_runtime(g, left, right)
    first, second = as_bits(g, left, hints), as_bits(g, right, hints)
    if op <= DO_BIT_XOR:
        return emit2(g, op, second, first) if first.op == DO_CONSTANT else emit2(g, op, first, second)
    result = emit2(g, op, first, emit2(g, DO_BIT_AND, second, int32_node(g, SHIFT_MASK)))
    if op == DO_SHIFT_RIGHT_UNSIGNED:
        return emit1(g, DO_UNSIGNED_TO_FLOAT if hints else DO_UNSIGNED_TO_INT32, result)
    return result


cdef Node* translate_step(Graph* g, Node* value, int amount) noexcept nogil:
    hints = operands_seen(g)
    if hints & NOT_NUMERIC:
        return runtime2(g, RUN_STEP, value, word_node(g, <uint32_t>amount))
    if hints:
        return emit2(g, DO_FLOAT_ADD, as_float(g, value, hints), int32_node(g, amount))
    return emit2(g, DO_CHECKED_ADD, as_int32(g, value), int32_node(g, amount))


cdef Node* translate_negation(Graph* g, Node* value) noexcept nogil:
    hints = operands_seen(g)
    if hints & NOT_NUMERIC:
        return runtime1(g, RUN_NEGATE, value)
    if hints:
        return emit1(g, DO_FLOAT_NEGATE, as_float(g, value, hints))
    return emit2(g, DO_CHECKED_MULTIPLY, as_int32(g, value), int32_node(g, -1))


cdef Node* translate_bit_not(Graph* g, Node* value) noexcept nogil:
    hints = operands_seen(g)
    if hints & NOT_NUMERIC:
        return runtime1(g, RUN_BIT_NOT, value)
    return emit2(g, DO_BIT_XOR, as_bits(g, value, hints), int32_node(g, -1))


cdef Node* translate_to_number(Graph* g, Node* value, RuntimeFunction* function) noexcept nogil:
    hints = operands_seen(g)
    if value.type == TYPE_NUMBER:
        return value
    if hints & NOT_NUMERIC:
        return runtime1(g, function, value)
    return as_float(g, value, hints) if hints else as_int32(g, value)


cdef Node* translate_to_key(Graph* g, Node* owner, Node* key) noexcept nogil:
    if is_cautious(g):
        return runtime2(g, RUN_TO_KEY, owner, key)
    insist(g, emit1(g, DO_NOT, emit1(g, DO_IS_OBJECT, key)))
    return key
