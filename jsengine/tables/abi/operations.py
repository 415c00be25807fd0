"""The operations of the optimizer's graph: what each takes, gives and affects. jit/lowering/ gives their code."""

from typing import NamedTuple

from jsengine.tables.abi import value_types as types
from jsengine.tables.abi.value_types import BOOL, FLOAT, INT, TAGGED, VOID, WORD

TRAITS = (
    "IS_PURE",  # equal inputs give an equal result, as long as the region `reads` is not written
    "MAY_EXIT",  # leaves for the interpreter if its check fails
    "IS_KEPT",  # even if its result is unused
    "IS_MODULAR",  # uses only the low 32 bits of the exact values of its integer inputs
    "IS_ORDERED",  # safe only after the checks that came before it
    "IS_TEST",  # a truth that is computed where it is used
    "IS_STRAIGHT",  # a few instructions that have vector forms
    "CALLS_RUNTIME",  # on some path
    "ENDS_BLOCK",
)
PURE, EXITS, KEPT, MODULAR, ORDERED, TEST, STRAIGHT, CALLS, ENDS = (1 << number for number in range(len(TRAITS)))
SIMPLE = PURE | STRAIGHT
CHECK = PURE | EXITS | KEPT


class Operation(NamedTuple):
    name: str
    # Of its first inputs. Anything widens to TAGGED or WORD, and an INT to a FLOAT.
    operands: tuple[str, ...]
    result: str
    traits: int
    type: int | None = None
    reads: str = ""
    writes: str = ""


def each(names: str, operands: tuple[str, ...], result: str, traits: int) -> list[Operation]:
    return [Operation(name, operands, result, traits) for name in names.split()]


OPERATIONS = (
    # `data` is the int32, the truth, or the bits of anything else.
    Operation("constant", (), TAGGED, 0),
    Operation("phi", (), TAGGED, 0),
    Operation("anchor", (), VOID, 0),
    Operation("entry", (), WORD, 0),
    # Number `data` of the values at an address, given their count.
    Operation("parameter", (WORD, WORD), TAGGED, 0, types.DEFINED),
    #
    *each("jump unwind", (), VOID, KEPT | ENDS),
    Operation("branch", (BOOL,), VOID, KEPT | ENDS),  # `data` is a Likelihood
    *each("branch_on_truth return_value", (TAGGED,), VOID, KEPT | ENDS),
    Operation("switch", (INT,), VOID, KEPT | ENDS),  # to the successor of that number, or else the last
    Operation("exit", (), VOID, KEPT | EXITS | ENDS),
    #
    # Checks and conversions.
    Operation("guard", (BOOL,), VOID, CHECK | ORDERED),
    Operation("forced_exit", (), VOID, EXITS | KEPT | CALLS),
    Operation("check_assumptions", (), VOID, CHECK, reads="assumptions"),
    Operation("to_int32", (TAGGED,), INT, CHECK),
    Operation("to_float", (TAGGED,), FLOAT, CHECK),
    Operation("truncate", (TAGGED,), INT, CHECK),
    Operation("oddball_to_number", (TAGGED,), TAGGED, CHECK, types.NUMBER),  # ToNumber of what is no cell
    Operation("unbox_int32", (TAGGED,), INT, PURE),
    Operation("float_to_int32", (FLOAT,), INT, SIMPLE | EXITS),
    *each("truncate_float clamp_to_byte bits_of_single", (FLOAT,), INT, SIMPLE),
    Operation("bool_to_int32", (BOOL,), INT, SIMPLE),
    Operation("unsigned_to_float", (INT,), FLOAT, SIMPLE | MODULAR),
    Operation("unsigned_to_int32", (INT,), INT, SIMPLE | EXITS | MODULAR),
    *each("same_int32 leading_zeros", (INT,), INT, SIMPLE | MODULAR),
    Operation("sign_extend", (INT,), WORD, SIMPLE),
    Operation("zero_extend", (INT,), WORD, SIMPLE | MODULAR),
    Operation("word_to_int32", (WORD,), INT, SIMPLE | EXITS),
    Operation("single_of_bits", (INT,), FLOAT, SIMPLE),
    Operation("double_of_bits", (WORD,), FLOAT, SIMPLE),
    Operation("bits_of_double", (FLOAT,), WORD, SIMPLE),
    Operation("reverse_int32", (INT,), INT, SIMPLE),
    Operation("reverse_word", (WORD,), WORD, SIMPLE),
    #
    # Tests. The `data` of a comparison is a Relation.
    *each("is_int32 is_number is_cell is_nullish is_boolean is_object is_string", (TAGGED,), BOOL, PURE | TEST),
    # Whether the second register of an iteration has an int32 or the hole. Any other number there has an unknown type.
    Operation("needs_no_closing", (TAGGED,), BOOL, PURE | TEST),
    Operation("compare_int32", (INT, INT), BOOL, SIMPLE | TEST),
    Operation("compare_float", (FLOAT, FLOAT), BOOL, SIMPLE | TEST),
    Operation("compare_word", (WORD, WORD), BOOL, SIMPLE | TEST),
    Operation("has_bits", (INT,), BOOL, SIMPLE | TEST),  # any of `data`
    Operation("not", (BOOL,), BOOL, SIMPLE | TEST),
    *each("both either", (BOOL, BOOL), BOOL, SIMPLE | TEST),
    Operation("select_int32", (BOOL, INT, INT), INT, SIMPLE),
    Operation("select_value", (BOOL, TAGGED, TAGGED), TAGGED, PURE),
    #
    # A shift's count must be below 32, and an unsigned remainder is by a positive constant.
    *each("add subtract multiply bit_and bit_or bit_xor", (INT, INT), INT, SIMPLE | MODULAR),
    *each("shift_left shift_right shift_right_unsigned unsigned_remainder", (INT, INT), INT, SIMPLE | MODULAR),
    Operation("rotate_right", (INT, INT), INT, SIMPLE | MODULAR),  # by a constant above 0
    # Scaling cannot give -0. A small one is by a constant so small that a few such products add as floats exactly.
    *each("checked_add checked_subtract checked_scale checked_small_scale", (INT, INT), INT, SIMPLE | EXITS),
    # These can give -0. A small product cannot overflow.
    *each("checked_multiply small_multiply checked_divide checked_remainder", (INT, INT), INT, SIMPLE | EXITS),
    # For results that certainly fit. Unlike the modular ones, they care whether an input would have been -0.
    *each("exact_add exact_subtract exact_multiply", (INT, INT), INT, SIMPLE),
    # `(a / b) | 0` and `(a % b) | 0`, for integers of 32 bits or fewer.
    *each("truncated_quotient truncated_remainder", (WORD, WORD), INT, SIMPLE),
    #
    *each("float_add float_subtract float_multiply float_divide maximum minimum", (FLOAT, FLOAT), FLOAT, SIMPLE),
    Operation("power_remainder", (FLOAT, FLOAT), FLOAT, SIMPLE),  # by a power of two, at least 1
    *each("float_remainder power", (FLOAT, FLOAT), FLOAT, PURE),
    *each("float_negate absolute square_root round_to_single", (FLOAT,), FLOAT, SIMPLE),
    *each("floor ceiling whole_part round", (FLOAT,), FLOAT, SIMPLE),
    Operation("math_function", (FLOAT,), FLOAT, PURE),  # `data` is its address
    Operation("random", (WORD,), FLOAT, KEPT),
    #
    Operation("known_bigint", (TAGGED,), TAGGED, PURE | ORDERED, types.BIGINT),
    # `data` is an Operator. A divisor has been checked. It leaves if the result may be too large.
    Operation(
        "bigint_operation", (TAGGED, TAGGED), TAGGED, PURE | EXITS | ORDERED | CALLS, types.BIGINT, writes="youth"
    ),
    Operation("bigint_low_bits", (TAGGED,), WORD, PURE),
    Operation("bigint_of_word", (WORD,), TAGGED, PURE | CALLS, types.BIGINT),  # `data` says whether that is signed
    Operation("word_operation", (WORD, WORD), WORD, PURE),  # `data` is a LowOperation
    #
    # `data` is a Field. A load takes an address and perhaps an index; a store takes the value after those.
    Operation("load", (WORD,), TAGGED, PURE | ORDERED),
    Operation("store", (WORD,), VOID, KEPT),
    Operation("add_words", (WORD, WORD), WORD, SIMPLE),
    Operation("offset", (WORD,), WORD, SIMPLE),  # by `data` bytes
    # For a value just stored in a cell, at `data` bytes and some words past an address. The second is for an old value.
    *each("barrier barrier_for_old", (WORD, TAGGED, WORD, INT), VOID, KEPT | CALLS),
    # These give an array a flag of its elements kind: that one, and the one that it needs in order to hold a value.
    Operation("widen_elements", (WORD, INT), VOID, PURE | KEPT | ORDERED, reads="flags"),
    Operation("widen_for_value", (WORD, TAGGED), VOID, PURE | KEPT | ORDERED, reads="flags"),
    # Whether a vector has room for an item at an index past an address within it.
    Operation("has_room", (WORD, WORD, INT), BOOL, PURE | ORDERED | TEST),
    Operation("allocate", (), TAGGED, CALLS),  # the inputs are the words of a new cell, its header first
    # The address of a string's text, which a rope first has to be given. Only running out of memory can stop that.
    Operation("string_data", (WORD,), WORD, PURE | ORDERED | CALLS, reads="string_text", writes="youth"),
    Operation("code_unit", (WORD, WORD, INT), INT, PURE | ORDERED, reads="string_text"),  # of a string and its data
    Operation("unit_string", (INT,), TAGGED, PURE | CALLS, types.STRING),
    # Strict equality with a constant string; `data` is the masked header of any string of its length.
    Operation("equals_string", (TAGGED, TAGGED), BOOL, PURE | CALLS, writes="youth"),
    # Whether the second is among the prototypes of the first. Leaves if it meets an object that has its own rules.
    Operation("inherits", (TAGGED, TAGGED), BOOL, PURE | EXITS, reads="prototypes"),
    # Of a typed array or a DataView, whatever its buffer. It is 0 for one that is out of bounds.
    Operation("view_length", (WORD,), WORD, PURE | ORDERED | CALLS, reads="buffers"),
    Operation("load_slot", (TAGGED, INT), TAGGED, ORDERED, types.DEFINED),  # of an object, by its number
    # The data property that the megamorphic cache has for an object and the key that follows it, or else the hole.
    Operation("probe_cache", (TAGGED, TAGGED), TAGGED, ORDERED | KEPT),
    #
    # A call that can throw has a position, and its last inputs are the function and `this` of each inlined activation.
    Operation("runtime", (), TAGGED, KEPT | CALLS),  # `data` is a RuntimeFunction
    Operation("entry_of", (TAGGED, TAGGED), WORD, 0),  # for a call of any value from that realm
    # Takes the entry, the callee, `this`, `new.target` and the arguments.
    Operation("call", (), TAGGED, KEPT | CALLS, types.DEFINED, writes="everything"),
    Operation("failed", (TAGGED,), BOOL, TEST),  # of a call that is caught
    Operation("listed_result", (), TAGGED, 0),  # word `data` of the array that the call just before it was given
    Operation("poll", (), VOID, KEPT | CALLS, writes="youth"),  # `data` is an address in the outermost bytecode
    # Does many turns of the BulkLoop that is its `data`, and gives their number. The other gives its total `data`.
    Operation("bulk_turns", (), INT, KEPT, writes="bytes"),
    Operation("bulk_total", (), INT, 0),
)
