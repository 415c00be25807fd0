# cython: infer_types=True
"""Calls have no feedback on their arguments, so a conversion that fails makes the site cautious."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from jsengine.backend.low.ir cimport IS_EQUAL, IS_LESS
from jsengine.builtins.numbers.math cimport unary_math_function
from jsengine.heap.core_cells_gen cimport NativeFunction
from jsengine.jit.building.arithmetic cimport build_power
from jsengine.jit.building.assembler cimport (
    as_int32, as_number, converted_number, end_way, enters_way, open_choice, or_else_constant,
)
from jsengine.jit.building.builder cimport Invocation, argument_of, current_code, is_cautious
from jsengine.jit.graph.image cimport copy_of, has_met_doubles
from jsengine.jit.graph.nodes cimport (
    Graph, Node, NodeList, bool_node, emit1, emit2, emit_comparison, emit_node, float_node, input_of, int32_node,
    nodes_of, value_node,
)
from jsengine.jit.graph.numbers_gen cimport (
    AS_FLOAT, DO_ABSOLUTE, DO_CEILING, DO_COMPARE_FLOAT, DO_FLOAT_SUBTRACT, DO_FLOOR, DO_LEADING_ZEROS,
    DO_MATH_FUNCTION, DO_MAXIMUM, DO_MINIMUM, DO_MULTIPLY, DO_NOT, DO_PHI, DO_RANDOM, DO_ROUND, DO_ROUND_TO_SINGLE,
    DO_SQUARE_ROOT, DO_TRUNCATE, DO_WHOLE_PART,
)


cdef Node* of_number(Graph* g, Invocation* call, int op) noexcept nogil:
    return emit1(g, op, as_number(g, argument_of(call, 0)))


cdef Node* inline_math_floor(Graph* g, Invocation* call) noexcept nogil:
    return of_number(g, call, DO_FLOOR)


cdef Node* inline_math_ceil(Graph* g, Invocation* call) noexcept nogil:
    return of_number(g, call, DO_CEILING)


cdef Node* inline_math_trunc(Graph* g, Invocation* call) noexcept nogil:
    return of_number(g, call, DO_WHOLE_PART)


cdef Node* inline_math_sqrt(Graph* g, Invocation* call) noexcept nogil:
    return of_number(g, call, DO_SQUARE_ROOT)


cdef Node* inline_math_abs(Graph* g, Invocation* call) noexcept nogil:
    return of_number(g, call, DO_ABSOLUTE)


cdef Node* inline_math_round(Graph* g, Invocation* call) noexcept nogil:
    return of_number(g, call, DO_ROUND)


cdef Node* inline_math_fround(Graph* g, Invocation* call) noexcept nogil:
    return of_number(g, call, DO_ROUND_TO_SINGLE)


cdef bint are_likely_int32s(Graph* g, NodeList values) noexcept nogil:
    """This goes by the rest of the function until it proves wrong."""
    if is_cautious(g) or has_met_doubles(current_code(g)):
        return False
    for value in values.items[:values.count]:
        if (input_of(value, 0) if value.op == DO_PHI else value).rep == AS_FLOAT:
            return False
    return True


cdef Node* build_extreme(Graph* g, NodeList values, int op) noexcept nogil:
    cdef Node* result = NULL
    are_int32s = are_likely_int32s(g, values)
    for value in values.items[:values.count]:
        number = as_int32(g, value) if are_int32s else as_number(g, value)
        result = number if result == NULL else emit2(g, op, result, number)
    return result


cdef Node* inline_math_max(Graph* g, Invocation* call) noexcept nogil:
    return build_extreme(g, call.arguments, DO_MAXIMUM)


cdef Node* inline_math_min(Graph* g, Invocation* call) noexcept nogil:
    return build_extreme(g, call.arguments, DO_MINIMUM)


cdef Node* inline_math_pow(Graph* g, Invocation* call) noexcept nogil:
    return build_power(g, as_number(g, argument_of(call, 0)), as_number(g, argument_of(call, 1)))


cdef int variant_of(Graph* g, Invocation* call) noexcept nogil:
    return (<NativeFunction*>copy_of(g.image, <void*>call.callee.data)).variant


cdef Node* inline_math_unary(Graph* g, Invocation* call) noexcept nogil:
    inputs = nodes_of(g, 1, as_number(g, argument_of(call, 0)))
    return emit_node(g, DO_MATH_FUNCTION, inputs, <int64_t>unary_math_function(variant_of(g, call)))


cdef Node* truncated_argument(Graph* g, Invocation* call, int index) noexcept nogil:
    return converted_number(g, argument_of(call, index), DO_TRUNCATE)


cdef Node* inline_math_imul(Graph* g, Invocation* call) noexcept nogil:
    return emit2(g, DO_MULTIPLY, truncated_argument(g, call, 0), truncated_argument(g, call, 1))


cdef Node* inline_math_clz32(Graph* g, Invocation* call) noexcept nogil:
    return emit1(g, DO_LEADING_ZEROS, truncated_argument(g, call, 0))


cdef Node* inline_math_random(Graph* g, Invocation* call) noexcept nogil:
    # Drawing again after an exit would skip a number, which nothing can tell.
    return emit1(g, DO_RANDOM, value_node(g, g.image.realm))


cdef Node* test_number(Graph* g, Invocation* call, Node* (*test)(Graph*, Node*) noexcept nogil) noexcept nogil:
    choice = open_choice(g, 2)
    if enters_way(g, choice):
        end_way(g, choice, test(g, as_number(g, argument_of(call, 0))))
    return or_else_constant(g, choice, bool_node(g, False))


cdef Node* test_finite(Graph* g, Node* number) noexcept nogil:
    return emit_comparison(g, DO_COMPARE_FLOAT, emit1(g, DO_ABSOLUTE, number), IS_LESS, float_node(g, INFINITY))


cdef Node* test_whole(Graph* g, Node* number) noexcept nogil:
    fraction = emit2(g, DO_FLOAT_SUBTRACT, number, emit1(g, DO_WHOLE_PART, number))
    return emit_comparison(g, DO_COMPARE_FLOAT, fraction, IS_EQUAL, int32_node(g, 0))


cdef Node* test_nan(Graph* g, Node* number) noexcept nogil:
    return emit1(g, DO_NOT, emit_comparison(g, DO_COMPARE_FLOAT, number, IS_EQUAL, number))


cdef Node* inline_number_is_finite(Graph* g, Invocation* call) noexcept nogil:
    return test_number(g, call, test_finite)


cdef Node* inline_number_is_integer(Graph* g, Invocation* call) noexcept nogil:
    return test_number(g, call, test_whole)


cdef Node* inline_number_is_nan(Graph* g, Invocation* call) noexcept nogil:
    return test_number(g, call, test_nan)
