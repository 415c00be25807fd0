# cython: infer_types=True
"""Each operator first gives a whole BigInt. A use that wants only its low bits computes those from the operands, and a
BigInt that nothing else uses is never made.
"""

from libc.stdint cimport int64_t

from jsengine.backend.low.ir cimport (
    IS_UNEQUAL, LOW_ADD, LOW_AND, LOW_SHIFT_LEFT, LOW_SHIFT_RIGHT, LOW_SHIFT_RIGHT_UNSIGNED,
)
from jsengine.bytecode.constants_gen cimport HINT_BIGINT, HINT_CAUGHT, HINT_OTHER
from jsengine.bytecode.opcodes_gen cimport OP_ADD
from jsengine.heap.core_cells_gen cimport BigInt, KIND_BIGINT
from jsengine.jit.building.assembler cimport as_int32, compare_with, insist, load_field, require_kind_of
from jsengine.jit.building.builder cimport Invocation, argument_of, current_opcode, hints_at
from jsengine.jit.building.numbers cimport variant_of
from jsengine.jit.graph.image cimport copy_of
from jsengine.jit.graph.nodes cimport Graph, Node, emit1, emit_node, input_of, is_constant_cell, nodes_of, word_node
from jsengine.jit.graph.numbers_gen cimport (
    AS_FLOAT, AS_INT32, DO_BIGINT_LOW_BITS, DO_BIGINT_OF_WORD, DO_BIGINT_OPERATION, DO_CONSTANT, DO_KNOWN_BIGINT,
    DO_SIGN_EXTEND, DO_UNSIGNED_TO_FLOAT, DO_WORD_OPERATION, DO_ZERO_EXTEND, TYPE_BIGINT, TYPE_NUMBER,
)
from jsengine.jit.graph.tables_gen cimport FIELD_BIGINT_LENGTH
from jsengine.runtime.operations.bigint cimport bigint_low_bits
from jsengine.runtime.operations.operators cimport (
    OPERATOR_ADD, OPERATOR_BIT_AND, OPERATOR_BIT_XOR, OPERATOR_DIVIDE, OPERATOR_EXPONENTIATE, OPERATOR_MULTIPLY,
    OPERATOR_REMAINDER, OPERATOR_SHIFT_LEFT, OPERATOR_SHIFT_RIGHT, OPERATOR_SHIFT_RIGHT_UNSIGNED,
)

cdef enum:
    WORD_BITS = 64
    # Of the operators that one use looks through.
    MOST_OPERATORS = 24

# A BigInt that a word holds exactly, read in one of two ways.
cdef enum Reading:
    AS_UNSIGNED = 1
    AS_SIGNED = 2


cdef Node* as_bigint(Graph* g, Node* value) noexcept nogil:
    if value.type == TYPE_BIGINT:
        return value
    require_kind_of(g, value, KIND_BIGINT)
    return emit1(g, DO_KNOWN_BIGINT, value)


cdef Node* bigint_of_word(Graph* g, Node* word, bint is_signed) noexcept nogil:
    return emit_node(g, DO_BIGINT_OF_WORD, nodes_of(g, 1, word), is_signed)


cdef BigInt* constant_bigint(Graph* g, Node* number) noexcept nogil:
    """Its copy has only the first digit."""
    return <BigInt*>copy_of(g.image, <void*>number.data) if is_constant_cell(number) else NULL


cdef int readings_of(Graph* g, Node* number) noexcept nogil:
    constant = constant_bigint(g, number)
    if number.op == DO_BIGINT_OF_WORD:
        return AS_SIGNED if number.data else AS_UNSIGNED
    if constant == NULL or constant.length > 1:
        return 0
    cdef bint keeps_sign = (<int64_t>bigint_low_bits(constant) < 0) == constant.negative
    return (0 if constant.negative else <int>AS_UNSIGNED) | (<int>AS_SIGNED if keeps_sign else 0)


cdef int short_count(Graph* g, Node* count) noexcept nogil:
    """Of a shift within a word, or else -1."""
    constant = constant_bigint(g, count)
    if constant == NULL or not readings_of(g, count) & AS_UNSIGNED or bigint_low_bits(constant) >= WORD_BITS:
        return -1
    return bigint_low_bits(constant)


cdef Node* on_words(Graph* g, int operation, Node* left, Node* right) noexcept nogil:
    return emit_node(g, DO_WORD_OPERATION, nodes_of(g, 2, left, right), operation)


cdef int word_operation_for(int which) noexcept nogil:
    """-1 unless the low bits of its result depend only on those of its operands."""
    if which <= OPERATOR_MULTIPLY:
        return which - OPERATOR_ADD + LOW_ADD
    return which - OPERATOR_BIT_AND + LOW_AND if OPERATOR_BIT_AND <= which <= OPERATOR_BIT_XOR else -1


cdef Node* low_bits_within(Graph* g, Node* number, int* allowance) noexcept nogil:
    if number.op == DO_BIGINT_OF_WORD:
        return input_of(number, 0)
    if is_constant_cell(number):
        return word_node(g, bigint_low_bits(constant_bigint(g, number)))
    if number.op == DO_BIGINT_OPERATION and allowance[0]:
        allowance[0] -= 1
        left, right = input_of(number, 0), input_of(number, 1)
        if word_operation_for(number.data) >= 0:
            first = low_bits_within(g, left, allowance)
            return on_words(g, word_operation_for(number.data), first, low_bits_within(g, right, allowance))
        if number.data == OPERATOR_SHIFT_LEFT and short_count(g, right) >= 0:
            return on_words(g, LOW_SHIFT_LEFT, low_bits_within(g, left, allowance), word_node(g, short_count(g, right)))
    return emit1(g, DO_BIGINT_LOW_BITS, number)


cdef Node* low_bits_of(Graph* g, Node* number) noexcept nogil:
    cdef int allowance = MOST_OPERATORS
    return low_bits_within(g, number, &allowance)


cdef Node* within_a_word(Graph* g, int which, Node* left, Node* right) noexcept nogil:
    """NULL unless the result is certain to fit one."""
    cdef int first = readings_of(g, left), second = readings_of(g, right), readings = first & second
    if which == OPERATOR_SHIFT_RIGHT and first and short_count(g, right) >= 0:
        shift = <int>LOW_SHIFT_RIGHT_UNSIGNED if first & AS_UNSIGNED else <int>LOW_SHIFT_RIGHT
        word = on_words(g, shift, low_bits_of(g, left), word_node(g, short_count(g, right)))
        return bigint_of_word(g, word, first == AS_SIGNED)
    if which == OPERATOR_BIT_AND:
        readings |= (first | second) & AS_UNSIGNED
    if not readings or not OPERATOR_BIT_AND <= which <= OPERATOR_BIT_XOR:
        return NULL
    word = low_bits_of(g, left)
    word = on_words(g, word_operation_for(which), word, low_bits_of(g, right))
    return bigint_of_word(g, word, readings == AS_SIGNED)


cdef Node* translate_on_bigints(Graph* g, Node* left, Node* right) noexcept nogil:
    cdef int which = current_opcode(g) - OP_ADD
    if hints_at(g, 0) & ~HINT_CAUGHT != HINT_OTHER | HINT_BIGINT or not left.type & right.type & TYPE_BIGINT:
        return NULL
    if which in (OPERATOR_EXPONENTIATE, OPERATOR_SHIFT_RIGHT_UNSIGNED):
        return NULL
    left = as_bigint(g, left)
    right = as_bigint(g, right)
    if which in (OPERATOR_DIVIDE, OPERATOR_REMAINDER):
        insist(g, compare_with(g, load_field(g, FIELD_BIGINT_LENGTH, right), IS_UNEQUAL, 0))
    result = within_a_word(g, which, left, right)
    return result if result != NULL else emit_node(g, DO_BIGINT_OPERATION, nodes_of(g, 2, left, right), which)


cdef Node* inline_bigint_constructor(Graph* g, Invocation* call) noexcept nogil:
    number = argument_of(call, 0)
    if number.op == DO_UNSIGNED_TO_FLOAT:
        return bigint_of_word(g, emit1(g, DO_ZERO_EXTEND, input_of(number, 0)), False)
    if number.rep == AS_FLOAT or not number.type & TYPE_NUMBER:
        return NULL
    return bigint_of_word(g, emit1(g, DO_SIGN_EXTEND, as_int32(g, number)), True)


cdef Node* inline_as_n_bits(Graph* g, Invocation* call) noexcept nogil:
    bits, is_signed = argument_of(call, 0), variant_of(g, call)
    if bits.op != DO_CONSTANT or bits.rep != AS_INT32 or not 0 < bits.data <= WORD_BITS:
        return NULL
    word, spare = low_bits_of(g, as_bigint(g, argument_of(call, 1))), word_node(g, WORD_BITS - bits.data)
    if spare.data:
        shift = <int>LOW_SHIFT_RIGHT if is_signed else <int>LOW_SHIFT_RIGHT_UNSIGNED
        word = on_words(g, shift, on_words(g, LOW_SHIFT_LEFT, word, spare), spare)
    return bigint_of_word(g, word, is_signed)
