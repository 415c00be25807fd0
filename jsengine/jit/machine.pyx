# jsengine: python
"""Tells the compiler, which is Python, the numbers and addresses that only C knows."""

from libc.math cimport NAN

from jsengine.builtins.fundamental.function_constructor cimport function_prototype_apply, function_prototype_call
from jsengine.builtins.indexed.array_callbacks cimport (
    VISIT_EVERY, VISIT_FILTER, VISIT_FIND, VISIT_FIND_INDEX, VISIT_FOR_EACH, VISIT_FROM_END, VISIT_MAP, VISIT_REDUCE,
    VISIT_SOME, visit_elements,
)
from jsengine.builtins.indexed.array_constructor cimport array_is_array, construct_array
from jsengine.builtins.indexed.array_mutators cimport array_prototype_pop, array_prototype_push
from jsengine.builtins.indexed.array_searches cimport array_prototype_at
from jsengine.builtins.indexed.typed_array_prototype cimport typed_array_length_getter
from jsengine.builtins.keyed.collections cimport (
    collection_prototype_delete, collection_prototype_has, collection_size_getter,
)
from jsengine.builtins.keyed.map cimport map_prototype_get, map_prototype_set
from jsengine.builtins.keyed.set cimport set_prototype_add
from jsengine.builtins.numbers.math cimport (
    MATH_TANH, math_abs, math_ceil, math_clz32, math_floor, math_fround, math_imul, math_max, math_min, math_pow,
    math_random, math_round, math_sqrt, math_trunc, math_unary, next_random, unary_math_function,
)
from jsengine.builtins.numbers.number cimport number_is_finite, number_is_integer, number_is_nan
from jsengine.builtins.structured.data_view cimport get_view_value, set_view_value
from jsengine.builtins.text.string_constructor cimport string_from_char_code
from jsengine.builtins.text.string_prototype cimport string_char_at, string_char_code_at, string_code_point_at
from jsengine.bytecode.format cimport (
    FUNCTION_ASYNC, FUNCTION_CONSTRUCTOR, FUNCTION_DERIVED, FUNCTION_GENERATOR, FUNCTION_STRICT,
)
from jsengine.bytecode.helper_ids_gen cimport HELPER_COUNT
from jsengine.bytecode.resumption cimport RESUME_NEXT
from jsengine.heap.heap cimport GC_ARMED, GC_MARKED, GC_YOUNG, next_young_page, remember
from jsengine.heap.value cimport DOUBLE_OFFSET, FALSE, HOLE, INT_TAG, NULL_VALUE, TRUE, UNDEFINED, from_number
from jsengine.ic.keyed cimport define_keyed, delete_keyed, store_keyed
from jsengine.ic.named cimport (
    define_named, define_private, load_named, load_private, load_super, store_named, store_private,
)
from jsengine.ic.sites cimport create_literal, load_global, store_global
from jsengine.interpreter.operations cimport append_literal_element, clone_scope, coerce_this
from jsengine.jit.deoptimizer cimport FRAME_UNCHANGED, deoptimize
from jsengine.jit.exit_format cimport (
    ASSIGNMENT_OFFSET, EXIT_GUESS, EXIT_LEAVE, EXIT_NUMBER_SHIFT, EXIT_THROW, PASSED_BOOLEAN, PASSED_FLOAT,
    PASSED_INT32, PASSED_WORD, RECIPE_BITS, RECIPE_CELL, RECIPE_OFFSET, RECIPE_TABLE, VISIT_OFFSET,
)
from jsengine.jit.observation cimport INLINED_INDEX_BITS
from jsengine.jit.request cimport ANNEX
from jsengine.jit.support cimport (
    BLANK_CELL, UNDEFINED_WORD, add_any, any_has_type, are_ordered, array_of_constants, call_any, call_any0, call_any1,
    call_any2, call_any3, call_any_with_array, close_listed_iteration, closure_of_constant, construct_any,
    construct_any_with_array, flattened_data, interrupt_compiled_call, interrupt_compiled_loop, is_exit_forced,
    load_computed, load_length, new_array_to_map, number_of_any, pop_item, property_key_of_any, push_item, read_slot,
    step_listed_iteration, store_past_end, switch_number, truncate_number, truth_of_value, type_name_of_any,
)
from jsengine.objects.array cimport MAX_DENSE_LENGTH, new_array_from_values
from jsengine.objects.atoms cimport LATIN1_STRINGS
from jsengine.objects.box cimport BOX_VARIES, set_box
from jsengine.objects.function cimport PROTOTYPE_SLOT, new_scope
from jsengine.objects.isolate cimport Arguments, Frame, Isolate
from jsengine.objects.lookup cimport (
    ACCESS_ACCESSOR, ACCESS_ADD_INLINE, ACCESS_ADD_OVERFLOW, ACCESS_CONSTANT, ACCESS_HOLDER, ACCESS_INLINE,
    ACCESS_OVERFLOW, CACHE_ENTRY_WORDS,
)
from jsengine.objects.names_gen cimport NAME_prototype
from jsengine.objects.object cimport (
    ARRAY_PLAIN, ELEMENTS_DOUBLES, ELEMENTS_FROZEN, ELEMENTS_HOLEY, ELEMENTS_OTHERS, OBJECT_CALLABLE,
    OBJECT_CONSTRUCTOR, ensure_slot, new_object_with_shape,
)
from jsengine.objects.string cimport string_equals, unit_string
from jsengine.objects.vector cimport EMPTY_VECTOR
from jsengine.runtime.data.ordered_table cimport collection_delete, collection_get, collection_has, collection_put
from jsengine.runtime.data.typed_elements cimport (
    ELEMENT_FLOAT32, ELEMENT_FLOAT64, ELEMENT_INT16, ELEMENT_INT32, ELEMENT_INT8, ELEMENT_UINT16, ELEMENT_UINT32,
    ELEMENT_UINT8, ELEMENT_UINT8_CLAMPED,
)
from jsengine.runtime.errors cimport catch_exception, throw_value
from jsengine.runtime.helpers_gen cimport HELPER_TABLE
from jsengine.runtime.operations.calls cimport create_this
from jsengine.runtime.operations.conversions cimport huge_double_to_int32, to_numeric, to_string_or_rope
from jsengine.runtime.operations.enumeration cimport next_enumerated, start_enumeration
from jsengine.runtime.operations.iteration cimport call_next, open_iteration
from jsengine.runtime.operations.operators cimport (
    ORDER_EQUAL, ORDER_GREATER, ORDER_LESS, apply_operator, bit_not_value, exponentiate, has_key_in, instance_of,
    loosely_equal, negate_value, number_remainder, step_value, strictly_equal,
)


cdef size_t offset_in(void* start, void* field) noexcept nogil:
    return <char*>field - <char*>start


def constants():
    cdef Isolate vm
    cdef Frame frame
    cdef Arguments args
    return {
        "INT_TAG": INT_TAG, "DOUBLE_OFFSET": DOUBLE_OFFSET, "GC_YOUNG": GC_YOUNG, "GC_ARMED": GC_ARMED, "ANNEX": ANNEX,
        "CACHE_ENTRY_WORDS": CACHE_ENTRY_WORDS, "PROTOTYPE_SLOT": PROTOTYPE_SLOT, "MAX_DENSE_LENGTH": MAX_DENSE_LENGTH,
        "BOX_VARIES": BOX_VARIES, "ACCESS_INLINE": ACCESS_INLINE, "ACCESS_OVERFLOW": ACCESS_OVERFLOW,
        "ACCESS_CONSTANT": ACCESS_CONSTANT, "ACCESS_HOLDER": ACCESS_HOLDER, "ACCESS_ACCESSOR": ACCESS_ACCESSOR,
        "ACCESS_ADD_INLINE": ACCESS_ADD_INLINE, "ACCESS_ADD_OVERFLOW": ACCESS_ADD_OVERFLOW,
        "OBJECT_CALLABLE": OBJECT_CALLABLE, "OBJECT_CONSTRUCTOR": OBJECT_CONSTRUCTOR, "ARRAY_PLAIN": ARRAY_PLAIN,
        "ELEMENTS_DOUBLES": ELEMENTS_DOUBLES, "ELEMENTS_OTHERS": ELEMENTS_OTHERS, "ELEMENTS_HOLEY": ELEMENTS_HOLEY,
        "ELEMENTS_FROZEN": ELEMENTS_FROZEN, "FUNCTION_STRICT": FUNCTION_STRICT, "FUNCTION_ASYNC": FUNCTION_ASYNC,
        "FUNCTION_GENERATOR": FUNCTION_GENERATOR, "FUNCTION_CONSTRUCTOR": FUNCTION_CONSTRUCTOR,
        "FUNCTION_DERIVED": FUNCTION_DERIVED, "ORDER_LESS": ORDER_LESS, "ORDER_EQUAL": ORDER_EQUAL,
        "ORDER_GREATER": ORDER_GREATER, "ELEMENT_INT8": ELEMENT_INT8, "ELEMENT_UINT8": ELEMENT_UINT8,
        "ELEMENT_UINT8_CLAMPED": ELEMENT_UINT8_CLAMPED, "ELEMENT_INT16": ELEMENT_INT16,
        "ELEMENT_UINT16": ELEMENT_UINT16, "ELEMENT_INT32": ELEMENT_INT32, "ELEMENT_UINT32": ELEMENT_UINT32,
        "ELEMENT_FLOAT32": ELEMENT_FLOAT32, "ELEMENT_FLOAT64": ELEMENT_FLOAT64, "EXIT_GUESS": EXIT_GUESS,
        "EXIT_THROW": EXIT_THROW, "EXIT_LEAVE": EXIT_LEAVE, "EXIT_NUMBER_SHIFT": EXIT_NUMBER_SHIFT,
        "PASSED_WORD": PASSED_WORD, "PASSED_INT32": PASSED_INT32, "PASSED_FLOAT": PASSED_FLOAT,
        "PASSED_BOOLEAN": PASSED_BOOLEAN, "RECIPE_BITS": RECIPE_BITS, "RECIPE_TABLE": RECIPE_TABLE,
        "RECIPE_CELL": RECIPE_CELL, "RECIPE_OFFSET": RECIPE_OFFSET,
        "UNDEFINED": <size_t>UNDEFINED, "NULL_VALUE": <size_t>NULL_VALUE, "TRUE": <size_t>TRUE, "FALSE": <size_t>FALSE,
        "HOLE": <size_t>HOLE, "NAME_prototype": <size_t>NAME_prototype, "EMPTY_VECTOR": <size_t>EMPTY_VECTOR,
        "INLINED_INDEX_BITS": INLINED_INDEX_BITS, "FRAME_UNCHANGED": <size_t>FRAME_UNCHANGED,
        "GC_MARKED": GC_MARKED, "RESUME_NEXT": RESUME_NEXT, "VISIT_OFFSET": VISIT_OFFSET,
        "VISIT_FOR_EACH": VISIT_FOR_EACH, "VISIT_MAP": VISIT_MAP, "VISIT_FILTER": VISIT_FILTER,
        "VISIT_SOME": VISIT_SOME, "VISIT_EVERY": VISIT_EVERY, "VISIT_FIND": VISIT_FIND,
        "VISIT_FIND_INDEX": VISIT_FIND_INDEX, "VISIT_REDUCE": VISIT_REDUCE,
        "VISIT_FROM_END": VISIT_FROM_END, "ASSIGNMENT_OFFSET": ASSIGNMENT_OFFSET,
        "UNDEFINED_WORD": <size_t>&UNDEFINED_WORD, "BLANK_CELL": <size_t>&BLANK_CELL[0],
        "NAN_VALUE": <size_t>from_number(NAN), "LATIN1_STRINGS": <size_t>LATIN1_STRINGS,
        "HEAP_TOP": offset_in(&vm, &vm.heap.top), "HEAP_END": offset_in(&vm, &vm.heap.end),
        "COUNTDOWN": offset_in(&vm, &vm.heap.limits.countdown), "CURRENT_FRAME": offset_in(&vm, &vm.frame),
        "STACK_BOUND": offset_in(&vm, &vm.heap.limits.stack_bound),
        "FRAME_CALLER": offset_in(&frame, &frame.caller), "FRAME_PC": offset_in(&frame, &frame.pc),
        "FRAME_CODE": offset_in(&frame, &frame.code), "FRAME_REGISTERS": sizeof(Frame),
        "ARGUMENTS_VALUES": offset_in(&args, &args.values), "ARGUMENTS_COUNT": offset_in(&args, &args.count),
    }


def unit_strings():
    return [<size_t>LATIN1_STRINGS[unit] for unit in range(256)]


def functions():
    """What compiled code calls, and the builtins that it recognizes."""
    cdef int number
    addresses = {
        "string_equals": <size_t>string_equals, "load_computed": <size_t>load_computed,
        "deoptimize": <size_t>deoptimize, "interrupt_compiled_call": <size_t>interrupt_compiled_call,
        "interrupt_compiled_loop": <size_t>interrupt_compiled_loop, "next_young_page": <size_t>next_young_page,
        "remember": <size_t>remember, "truth_of_value": <size_t>truth_of_value,
        "truncate_number": <size_t>truncate_number, "huge_double_to_int32": <size_t>huge_double_to_int32,
        "is_exit_forced": <size_t>is_exit_forced, "number_remainder": <size_t>number_remainder,
        "exponentiate": <size_t>exponentiate, "new_array_to_map": <size_t>new_array_to_map,
        "next_random": <size_t>next_random, "flattened_data": <size_t>flattened_data,
        "unit_string": <size_t>unit_string, "read_slot": <size_t>read_slot,
        "new_object_with_shape": <size_t>new_object_with_shape, "call_any0": <size_t>call_any0,
        "call_any1": <size_t>call_any1, "call_any2": <size_t>call_any2, "call_any3": <size_t>call_any3,
        "add_any": <size_t>add_any, "apply_operator": <size_t>apply_operator, "step_value": <size_t>step_value,
        "negate_value": <size_t>negate_value, "bit_not_value": <size_t>bit_not_value,
        "number_of_any": <size_t>number_of_any, "to_numeric": <size_t>to_numeric,
        "to_string_or_rope": <size_t>to_string_or_rope, "property_key_of_any": <size_t>property_key_of_any,
        "are_ordered": <size_t>are_ordered, "loosely_equal": <size_t>loosely_equal,
        "strictly_equal": <size_t>strictly_equal, "type_name_of_any": <size_t>type_name_of_any,
        "any_has_type": <size_t>any_has_type, "switch_number": <size_t>switch_number,
        "instance_of": <size_t>instance_of, "has_key_in": <size_t>has_key_in, "load_named": <size_t>load_named,
        "load_super": <size_t>load_super, "store_named": <size_t>store_named, "define_named": <size_t>define_named,
        "load_private": <size_t>load_private, "store_private": <size_t>store_private,
        "define_private": <size_t>define_private, "load_length": <size_t>load_length,
        "ensure_slot": <size_t>ensure_slot, "store_keyed": <size_t>store_keyed,
        "define_keyed": <size_t>define_keyed, "delete_keyed": <size_t>delete_keyed,
        "store_past_end": <size_t>store_past_end, "push_item": <size_t>push_item, "pop_item": <size_t>pop_item,
        "append_literal_element": <size_t>append_literal_element, "load_global": <size_t>load_global,
        "store_global": <size_t>store_global, "set_box": <size_t>set_box, "new_scope": <size_t>new_scope,
        "clone_scope": <size_t>clone_scope, "closure_of_constant": <size_t>closure_of_constant,
        "create_literal": <size_t>create_literal, "new_array_from_values": <size_t>new_array_from_values,
        "array_of_constants": <size_t>array_of_constants, "coerce_this": <size_t>coerce_this,
        "create_this": <size_t>create_this, "call_any": <size_t>call_any,
        "call_any_with_array": <size_t>call_any_with_array, "construct_any": <size_t>construct_any,
        "construct_any_with_array": <size_t>construct_any_with_array,
        "step_listed_iteration": <size_t>step_listed_iteration,
        "close_listed_iteration": <size_t>close_listed_iteration, "start_enumeration": <size_t>start_enumeration,
        "next_enumerated": <size_t>next_enumerated, "open_iteration": <size_t>open_iteration,
        "math_floor": <size_t>math_floor, "math_ceil": <size_t>math_ceil, "math_trunc": <size_t>math_trunc,
        "math_sqrt": <size_t>math_sqrt, "math_abs": <size_t>math_abs, "math_round": <size_t>math_round,
        "math_max": <size_t>math_max, "math_min": <size_t>math_min, "math_pow": <size_t>math_pow,
        "math_unary": <size_t>math_unary, "math_fround": <size_t>math_fround, "math_imul": <size_t>math_imul,
        "math_clz32": <size_t>math_clz32, "math_random": <size_t>math_random,
        "string_char_code_at": <size_t>string_char_code_at, "string_char_at": <size_t>string_char_at,
        "string_from_char_code": <size_t>string_from_char_code, "array_prototype_push": <size_t>array_prototype_push,
        "array_prototype_pop": <size_t>array_prototype_pop, "construct_array": <size_t>construct_array,
        "array_is_array": <size_t>array_is_array, "typed_array_length_getter": <size_t>typed_array_length_getter,
        "function_prototype_call": <size_t>function_prototype_call,
        "function_prototype_apply": <size_t>function_prototype_apply,
        "call_next": <size_t>call_next,
        "number_is_finite": <size_t>number_is_finite, "number_is_integer": <size_t>number_is_integer,
        "number_is_nan": <size_t>number_is_nan, "get_view_value": <size_t>get_view_value,
        "set_view_value": <size_t>set_view_value, "array_prototype_at": <size_t>array_prototype_at,
        "throw_value": <size_t>throw_value, "catch_exception": <size_t>catch_exception,
        "visit_elements": <size_t>visit_elements, "string_code_point_at": <size_t>string_code_point_at,
        "map_prototype_get": <size_t>map_prototype_get, "map_prototype_set": <size_t>map_prototype_set,
        "set_prototype_add": <size_t>set_prototype_add, "collection_prototype_has": <size_t>collection_prototype_has,
        "collection_prototype_delete": <size_t>collection_prototype_delete,
        "collection_size_getter": <size_t>collection_size_getter, "collection_get": <size_t>collection_get,
        "collection_has": <size_t>collection_has, "collection_put": <size_t>collection_put,
        "collection_delete": <size_t>collection_delete,
    }
    for number in range(HELPER_COUNT):
        addresses[f"helper_{number}"] = <size_t>HELPER_TABLE[number]
    for number in range(MATH_TANH + 1):
        addresses[f"unary_math_{number}"] = <size_t>unary_math_function(number)
    return addresses
