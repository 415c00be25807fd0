"""The graph's operations: what each takes, gives and affects, and its LLVM text.

`operands` has a letter for each input: its representation, or `p` for a word used as an address. The text is in the
shorthand of jit/templates.py. An operation without text is written by jit/lowering.py itself. Some have
a longer text besides, for code that is worth more of LLVM's time, or one without branches, for vectorized loops.
"""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from jsengine.jit.templates import expand
from jsengine.tables.abi import runtimes
from jsengine.tables.abi import value_types as types

TAGGED, INT, FLOAT, BOOL, WORD, VOID = types.REPRESENTATIONS
TYPE_OF_REPRESENTATION = types.OF_REPRESENTATION

# The heap is divided into regions that cannot overlap. A property's region is its key; these are the others.
EVERYTHING, YOUTH = runtimes.EVERYTHING, runtimes.YOUTH
ASSUMPTIONS = "assumptions"
STRING_TEXT = "string text"
BYTES = "bytes"  # of array buffers


class Operation:
    """`traits` has these letters.

    p  pure: equal inputs give an equal result, as long as the region `reads` is not written
    x  leaves for the interpreter if its check fails
    k  kept even if its result is unused
    m  uses only the low 32 bits of the exact values of its integer inputs
    a  safe only after the checks that came before it
    """

    def __init__(
        self,
        name: str,
        signature: str,
        traits: str,
        text: str = "",
        *,
        thorough_text: str = "",
        straight_text: str = "",
        value_type: int | None = None,
        reads: Hashable = None,
        writes: tuple[Hashable, ...] = (),
    ) -> None:
        self.name = name
        self.operands, self.result = signature.split(">")
        self.type = TYPE_OF_REPRESENTATION.get(self.result, 0) if value_type is None else value_type
        self.pure, self.exits, self.kept, self.modular = (letter in traits for letter in "pxkm")
        self.ordered = "a" in traits
        self.reads, self.writes = reads, writes
        self.template = expand(text)
        self.thorough_template = expand(thorough_text) if thorough_text else self.template
        self.straight_template = expand(straight_text or text, True) if straight_text or self.exits else self.template
        # Set by jit/folding.py: gives a simpler node with the same value, or None.
        self.fold: Callable[[Any, Any], Any] | None = None

    def __repr__(self) -> str:
        return self.name


class Field(NamedTuple):
    """What a LOAD or STORE touches. `region` is None if it never changes."""

    name: str
    offset: int
    storage: str  # an LLVM type, with `u` for `i` if it is unsigned
    rep: str
    region: Hashable
    type: int = types.ANY
    # It points outside the heap, at memory that lasts only as long as the cell that it was read from.
    borrowed: bool = False


op = Operation
# Makes %.p point at the first operand if that is a cell, and otherwise at a cell that passes no test.
_AS_CELL = """%.tag = and i64 {0}, #NOT_CELL; %.cell = icmp eq i64 %.tag, 0
    %.safe = select i1 %.cell, i64 {0}, i64 #BLANK_CELL; %.p = inttoptr i64 %.safe to ptr"""

CONSTANT = op("constant", ">t", "")
PHI = op("phi", ">t", "")
ANCHOR = op("anchor", ">v", "")
ENTRY = op("entry", ">w", "", "%r = ptrtoint ptr %base to i64")
PARAMETER = op(
    "parameter",
    "pw>t",
    "",
    """%.passed = icmp ugt i64 {1}, {data}
    %.slot = getelementptr i64, ptr {0}, i64 {data}
    %.place = select i1 %.passed, ptr %.slot, ptr &UNDEFINED_WORD
    %r = load i64, ptr %.place""",
    value_type=types.ANY & ~types.HOLE,
)

# Terminators.
JUMP = op("jump", ">v", "k")
BRANCH = op("branch", "b>v", "k")  # `data` is the likely truth, or None
_TRUTH_OF_COMMON = """%.special = icmp ule i64 {0}, #UNDEFINED; br i1 %.special, label %.odd, label %.other
    .odd:
    %.true = icmp eq i64 {0}, #TRUE; br i1 %.true, label {yes}, label {no}
    .other:
    %.tag = and i64 {0}, #INT_TAG; %.cell = icmp eq i64 %.tag, 0; br i1 %.cell, label %.load, label %.number
    .load:
    %.p = inttoptr i64 {0} to ptr; %.kind = load i8, ptr %.p; %.object = icmp uge i8 %.kind, #FIRST_OBJECT_KIND
    """
BRANCH_ON_TRUTH = op(
    "branch_on_truth",
    "t>v",
    "k",
    _TRUTH_OF_COMMON
    + """br i1 %.object, label {yes}, label %.number, likely
    .number:
    %.truth = call i32 @truth_of_value(i64 {0}); %.is = icmp ne i32 %.truth, 0; br i1 %.is, label {yes}, label {no}""",
    # A string's and a BigInt's length are in the same place.
    thorough_text=_TRUTH_OF_COMMON
    + """br i1 %.object, label {yes}, label %.primitive, likely
    .primitive:
    %.at = getelementptr i8, ptr %.p, i64 #STRING_LENGTH; %.length = load i32, ptr %.at
    %.some = icmp ne i32 %.length, 0; %.symbol = icmp eq i8 %.kind, #KIND_SYMBOL
    %.full = or i1 %.some, %.symbol; br i1 %.full, label {yes}, label {no}
    .number:
    %.bits = sub i64 {0}, #DOUBLE_OFFSET; %.double = bitcast i64 %.bits to double
    %.large = fcmp one double %.double, 0.0; %.int = icmp ugt i64 {0}, #INT_TAG
    %.is = or i1 %.large, %.int; br i1 %.is, label {yes}, label {no}""",
)
SWITCH = op("switch", "i>v", "k")  # to the successor of that number, or else the last
RETURN = op("return", "t>v", "k")
EXIT = op("exit", ">v", "kx")
UNWIND = op("unwind", ">v", "k", "br label %unwind")

# Checks and conversions.
GUARD = op("guard", "b>v", "pxka", "check {0}")
FORCED_EXIT = op(
    "forced_exit", ">v", "xk", "%.due = call i32 @is_exit_forced(ptr %vm); %.go = icmp eq i32 %.due, 0; check %.go"
)
CHECK_ASSUMPTIONS = op(
    "check_assumptions",
    ">v",
    "pxk",
    "%.flag = load i16, ptr inttoptr (i64 {data} to ptr); %.intact = icmp ne i16 %.flag, 0; check %.intact",
    reads=ASSUMPTIONS,
)
TO_INT32 = op("to_int32", "t>i", "pxk", "%.int = icmp uge i64 {0}, #INT_TAG; check %.int; %r = trunc i64 {0} to i32")
UNBOX_INT32 = op("unbox_int32", "t>i", "p", "%r = trunc i64 {0} to i32")
FLOAT_TO_INT32 = op(
    "float_to_int32",
    "f>i",
    "px",
    """%.any = fptosi double {0} to i32; %r = freeze i32 %.any; %.back = sitofp i32 %r to double
    %.a = bitcast double %.back to i64; %.b = bitcast double {0} to i64; %.same = icmp eq i64 %.a, %.b; check %.same""",
)
TO_FLOAT = op(
    "to_float",
    "t>f",
    "pxk",
    """%.tag = and i64 {0}, #INT_TAG; %.number = icmp ne i64 %.tag, 0; check %.number
    %.int = icmp uge i64 {0}, #INT_TAG; %.low = trunc i64 {0} to i32; %.whole = sitofp i32 %.low to double
    %.bits = sub i64 {0}, #DOUBLE_OFFSET; %.double = bitcast i64 %.bits to double
    %r = select i1 %.int, double %.whole, double %.double""",
    thorough_text="""%.bits = sub i64 {0}, #DOUBLE_OFFSET; %.double = bitcast i64 %.bits to double
    %.end = sub i64 #INT_TAG, #DOUBLE_OFFSET; %.is = icmp ult i64 %.bits, %.end
    br i1 %.is, label %.done, label %.other, likely
    .other:
    %.int = icmp uge i64 {0}, #INT_TAG; check %.int
    %.low = trunc i64 {0} to i32; %.whole = sitofp i32 %.low to double; br label %.done
    .done:
    %r = phi double [%.double, %{here}], [%.whole, %.checked1]""",
)
TRUNCATE = op(
    "truncate",
    "t>i",
    "pxk",
    """%.int = icmp uge i64 {0}, #INT_TAG; br i1 %.int, label %.done, label %.other, likely
    .other:
    %.tag = and i64 {0}, #INT_TAG; %.number = icmp ne i64 %.tag, 0; check %.number
    %.slow = call i64 @truncate_number(i64 {0}); br label %.done
    .done:
    %.low = phi i64 [{0}, %{here}], [%.slow, %.checked1]; %r = trunc i64 %.low to i32""",
    thorough_text="""%.int = icmp uge i64 {0}, #INT_TAG; br i1 %.int, label %.done, label %.other, likely
    .other:
    %.tag = and i64 {0}, #INT_TAG; %.number = icmp ne i64 %.tag, 0; check %.number
    %.bits = sub i64 {0}, #DOUBLE_OFFSET; %.double = bitcast i64 %.bits to double
    %.size = call double @llvm.fabs.f64(double %.double); %.fits = fcmp olt double %.size, 9.0e18
    %.fast = fptosi double %.double to i64; br i1 %.fits, label %.done, label %.huge, likely
    .huge:
    %.slow = call i64 @truncate_number(i64 {0}); br label %.done
    .done:
    %.low = phi i64 [{0}, %{here}], [%.fast, %.checked1], [%.slow, %.huge]; %r = trunc i64 %.low to i32""",
)
TRUNCATE_FLOAT = op(
    "truncate_float",
    "f>i",
    "p",
    """%.size = call double @llvm.fabs.f64(double {0}); %.fits = fcmp olt double %.size, 9.0e18
    %.wide = fptosi double {0} to i64; %.fast = trunc i64 %.wide to i32
    br i1 %.fits, label %.done, label %.huge, likely
    .huge:
    %.slow = call i32 @huge_double_to_int32(double {0}); br label %.done
    .done:
    %r = phi i32 [%.fast, %{here}], [%.slow, %.huge]""",
    # The remainder by 2**32 is exact, and NaN for an infinity.
    straight_text="""%.whole = call double @llvm.trunc.f64(double {0})
    %.scaled = fmul double %.whole, 0x3DF0000000000000; %.turns = call double @llvm.floor.f64(double %.scaled)
    %.most = fmul double %.turns, 4294967296.0
    %.rest = fsub double %.whole, %.most; %.number = fcmp ord double %.rest, 0.0
    %.low = select i1 %.number, double %.rest, double 0.0; %.signed = fsub double %.low, 2147483648.0
    %.bits = fptosi double %.signed to i32; %r = xor i32 %.bits, -2147483648""",
)
# ToNumber of what is no cell.
ODDBALL_TO_NUMBER = op(
    "oddball_to_number",
    "t>t",
    "pxk",
    """%.bits = and i64 {0}, #NOT_CELL; %.cell = icmp eq i64 %.bits, 0; reject %.cell
    %.odd = icmp ule i64 {0}, #UNDEFINED; %.bit = and i64 {0}, 1; %.small = or i64 %.bit, #INT_TAG
    %.undefined = icmp eq i64 {0}, #UNDEFINED; %.plain = select i1 %.odd, i64 %.small, i64 {0}
    %r = select i1 %.undefined, i64 #NAN_VALUE, i64 %.plain""",
    value_type=types.NUMBER,
)
BOOL_TO_INT32 = op("bool_to_int32", "b>i", "p", "%r = zext i1 {0} to i32")
UNSIGNED_TO_FLOAT = op("unsigned_to_float", "i>f", "pm", "%r = uitofp i32 {0} to double")
UNSIGNED_TO_INT32 = op(
    "unsigned_to_int32", "i>i", "pxm", "%.big = icmp slt i32 {0}, 0; reject %.big; %r = bitcast i32 {0} to i32"
)
SAME_INT32 = op("same_int32", "i>i", "pm", "%r = bitcast i32 {0} to i32")
SIGN_EXTEND = op("sign_extend", "i>w", "p", "%r = sext i32 {0} to i64")
WORD_TO_FLOAT = op("word_to_float", "w>f", "p", "%r = sitofp i64 {0} to double")
WORD_TO_INT32 = op(
    "word_to_int32", "w>i", "px", "%.fits = icmp ule i64 {0}, 2147483647; check %.fits; %r = trunc i64 {0} to i32"
)

# Tests.
IS_INT32 = op("is_int32", "t>b", "p", "%r = icmp uge i64 {0}, #INT_TAG")
IS_NUMBER = op("is_number", "t>b", "p", "%.tag = and i64 {0}, #INT_TAG; %r = icmp ne i64 %.tag, 0")
IS_CELL = op("is_cell", "t>b", "p", "%.tag = and i64 {0}, #NOT_CELL; %r = icmp eq i64 %.tag, 0")
IS_NULLISH = op("is_nullish", "t>b", "p", "%.bits = or i64 {0}, 8; %r = icmp eq i64 %.bits, #UNDEFINED")
IS_BOOLEAN = op("is_boolean", "t>b", "p", "%.bits = or i64 {0}, 1; %r = icmp eq i64 %.bits, #TRUE")
IS_OBJECT = op(
    "is_object", "t>b", "p", f"{_AS_CELL}; %.kind = load i8, ptr %.p; %r = icmp uge i8 %.kind, #FIRST_OBJECT_KIND"
)
IS_STRING = op("is_string", "t>b", "p", f"{_AS_CELL}; %.kind = load i8, ptr %.p; %r = icmp eq i8 %.kind, #KIND_STRING")
TYPE_TESTS = {
    **{IS_NUMBER: types.NUMBER, IS_CELL: types.CELL, IS_NULLISH: types.NULLISH, IS_BOOLEAN: types.BOOLEAN},
    **{IS_OBJECT: types.OBJECT, IS_STRING: types.STRING},
}
# `data` is LLVM's predicate.
COMPARE_INT32 = op("compare_int32", "ii>b", "p", "%r = icmp {data} i32 {0}, {1}")
COMPARE_FLOAT = op("compare_float", "ff>b", "p", "%r = fcmp {data} double {0}, {1}")
COMPARE_WORD = op("compare_word", "ww>b", "p", "%r = icmp {data} i64 {0}, {1}")
NOT = op("not", "b>b", "p", "%r = xor i1 {0}, true")
BOTH = op("both", "bb>b", "p", "%r = and i1 {0}, {1}")
EITHER = op("either", "bb>b", "p", "%r = or i1 {0}, {1}")
SELECT_INT32 = op("select_int32", "bii>i", "p", "%r = select i1 {0}, i32 {1}, i32 {2}")
SELECT_VALUE = op("select_value", "btt>t", "p", "%r = select i1 {0}, i64 {1}, i64 {2}")


def _modular(instruction: str) -> Operation:
    return op(f"{instruction}_int32", "ii>i", "pm", f"%r = {instruction} i32 {{0}}, {{1}}")


def _checked(instruction: str, more: str = "") -> Operation:
    text = f"""%.pair = call {{{{i32, i1}}}} @llvm.s{instruction}.with.overflow.i32(i32 {{0}}, i32 {{1}})
    %r = extractvalue {{{{i32, i1}}}} %.pair, 0; %.over = extractvalue {{{{i32, i1}}}} %.pair, 1; reject %.over{more}"""
    straight = f"""%.a = sext i32 {{0}} to i64; %.b = sext i32 {{1}} to i64; %.wide = {instruction} i64 %.a, %.b
    %r = {instruction} i32 {{0}}, {{1}}; %.back = sext i32 %r to i64; %.fits = icmp eq i64 %.back, %.wide
    check %.fits{more}"""
    return op(f"checked_{instruction}", "ii>i", "px", text, straight_text=straight)


def _checked_division(name: str, instruction: str, rest: str) -> Operation:
    test = "%.positive = icmp sgt i32 {1}, 0; check %.positive"
    # Straight text goes on after a failure, and must not divide by zero then.
    safely = f"%.divisor = select i1 %.positive, i32 {{1}}, i32 1; %r = {instruction} i32 {{0}}, %.divisor"
    text = f"{test}; %r = {instruction} i32 {{0}}, {{1}}; {rest}"
    return op(f"checked_{name}", "ii>i", "px", text, straight_text=f"{test}; {safely}; {rest}")


def _float(instruction: str) -> Operation:
    return op(instruction, "ff>f", "p", f"%r = {instruction} double {{0}}, {{1}}")


ADD, SUBTRACT, MULTIPLY, BIT_AND, BIT_OR, BIT_XOR = map(_modular, ("add", "sub", "mul", "and", "or", "xor"))
# The count must be below 32.
SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED = map(_modular, ("shl", "ashr", "lshr"))
CHECKED_ADD, CHECKED_SUBTRACT, CHECKED_SCALE = _checked("add"), _checked("sub"), _checked("mul")
# By a constant so small that a few such products can be added as floats without rounding.
CHECKED_SMALL_SCALE = _checked("mul")
# For results that certainly fit. Unlike the modular ones, they care whether an input would have been -0.
EXACT_ADD, EXACT_SUBTRACT, EXACT_MULTIPLY = (
    op(f"exact_{name}", "ii>i", "p", f"%r = {name} i32 {{0}}, {{1}}") for name in ("add", "sub", "mul")
)
# Unlike scaling by a positive number, these can give -0. The second is for a product that cannot overflow.
_NO_MINUS_ZERO = """; %.zero = icmp eq i32 %r, 0; %.signs = or i32 {0}, {1}; %.minus = icmp slt i32 %.signs, 0
    %.bad = and i1 %.zero, %.minus; reject %.bad"""
CHECKED_MULTIPLY = _checked("mul", _NO_MINUS_ZERO)
SMALL_MULTIPLY = op("small_mul", "ii>i", "px", "%r = mul i32 {0}, {1}" + _NO_MINUS_ZERO)
CHECKED_DIVIDE = _checked_division(
    "divide", "sdiv", "%.back = mul i32 %r, {1}; %.exact = icmp eq i32 %.back, {0}; check %.exact"
)
CHECKED_REMAINDER = _checked_division(
    "remainder",
    "srem",
    "%.zero = icmp eq i32 %r, 0; %.minus = icmp slt i32 {0}, 0; %.bad = and i1 %.zero, %.minus; reject %.bad",
)
# What an operation becomes when only the low 32 bits of its result are used.
UNCHECKED = {CHECKED_ADD: ADD, CHECKED_SUBTRACT: SUBTRACT, UNSIGNED_TO_INT32: SAME_INT32}
UNCHECKED |= {EXACT_ADD: ADD, EXACT_SUBTRACT: SUBTRACT, EXACT_MULTIPLY: MULTIPLY}
# Likewise, but these need their inputs whole: only the sign of zero has stopped mattering.
SIGNLESS = {SMALL_MULTIPLY: MULTIPLY, CHECKED_SMALL_SCALE: MULTIPLY, CHECKED_MULTIPLY: CHECKED_SCALE}
# `(a / b) | 0` or `(a % b) | 0`, by the instruction in `data`, for floats that hold integers of 32 bits or fewer.
TRUNCATED_DIVISION = op(
    "truncated_division",
    "ww>i",
    "p",
    """%.zero = icmp eq i64 {1}, 0; %.divisor = select i1 %.zero, i64 1, i64 {1}; %.wide = {data} i64 {0}, %.divisor
    %.low = trunc i64 %.wide to i32; %r = select i1 %.zero, i32 0, i32 %.low""",
)
# By a positive constant.
UNSIGNED_REMAINDER = op("unsigned_remainder", "ii>i", "pm", "%r = urem i32 {0}, {1}")
ZERO_EXTEND = op("zero_extend", "i>w", "pm", "%r = zext i32 {0} to i64")
LEADING_ZEROS = op("leading_zeros", "i>i", "pm", "%r = call i32 @llvm.ctlz.i32(i32 {0}, i1 false)")

FLOAT_ADD, FLOAT_SUBTRACT, FLOAT_MULTIPLY, FLOAT_DIVIDE = map(_float, ("fadd", "fsub", "fmul", "fdiv"))
FLOAT_REMAINDER = op("frem", "ff>f", "p", "%r = call double @number_remainder(double {0}, double {1})")
# The divisor is a power of two, at least 1, so each step is exact.
POWER_REMAINDER = op(
    "power_remainder",
    "ff>f",
    "p",
    """%.ratio = fdiv double {0}, {1}; %.whole = call double @llvm.trunc.f64(double %.ratio)
    %.most = fmul double %.whole, {1}; %.rest = fsub double {0}, %.most
    %r = call double @llvm.copysign.f64(double %.rest, double {0})""",
)
FLOAT_NEGATE = op("fneg", "f>f", "p", "%r = fneg double {0}")
ROUND_TO_SINGLE = op("fround", "f>f", "p", "%.s = fptrunc double {0} to float; %r = fpext float %.s to double")
# `data` is the callee.
FLOAT_FUNCTION = op("float_function", "f>f", "p", "%r = call double {data}(double {0})")
FLOAT_FUNCTION2 = op("float_function2", "ff>f", "p", "%r = call double {data}(double {0}, double {1})")
ABSOLUTE, MAXIMUM, MINIMUM = "@llvm.fabs.f64", "@llvm.maximum.f64", "@llvm.minimum.f64"
ROUNDINGS = ("@llvm.floor.f64", "@llvm.ceil.f64", "@llvm.trunc.f64")
ROUND = op(
    "round",
    "f>f",
    "p",
    """%.above = call double @llvm.ceil.f64(double {0}); %.half = fsub double %.above, 0.5
    %.far = fcmp ogt double %.half, {0}; %.below = fsub double %.above, 1.0
    %r = select i1 %.far, double %.below, double %.above""",
)
CLAMP_TO_BYTE = op(
    "clamp_to_byte",
    "f>i",
    "p",
    """%.some = fcmp ogt double {0}, 0.0; %.low = select i1 %.some, double {0}, double 0.0
    %.fits = fcmp olt double %.low, 255.0; %.byte = select i1 %.fits, double %.low, double 255.0
    %.whole = call double @llvm.roundeven.f64(double %.byte); %r = fptosi double %.whole to i32""",
)
SINGLE_OF_BITS = op("single_of_bits", "i>f", "p", "%.s = bitcast i32 {0} to float; %r = fpext float %.s to double")
DOUBLE_OF_BITS = op("double_of_bits", "w>f", "p", "%r = bitcast i64 {0} to double")
BITS_OF_SINGLE = op("bits_of_single", "f>i", "p", "%.s = fptrunc double {0} to float; %r = bitcast float %.s to i32")
BITS_OF_DOUBLE = op("bits_of_double", "f>w", "p", "%r = bitcast double {0} to i64")
REVERSE_INT32 = op("reverse_int32", "i>i", "p", "%r = call i32 @llvm.bswap.i32(i32 {0})")
REVERSE_WORD = op("reverse_word", "w>w", "p", "%r = call i64 @llvm.bswap.i64(i64 {0})")
RANDOM = op("random", "w>f", "k", "%r = call double @next_random(i64 {0})")

# Memory. `data` is a Field. A load takes an address and perhaps an index; a store takes the value after those.
LOAD = op("load", ">t", "pa")
STORE = op("store", ">v", "k")
ADD_WORDS = op("add_words", "ww>w", "p", "%r = add i64 {0}, {1}")
OFFSET = op("offset", "w>w", "p", "%r = add i64 {0}, {data}")
_READ_GC_FLAGS = "%.own = getelementptr i8, ptr {0}, i64 #CELL_GC; %.gc = load i8, ptr %.own"
_REMEMBER = """
    .remember:
    %.start = getelementptr i8, ptr {2}, i64 {data}; %.slot = getelementptr i64, ptr %.start, i32 {3}
    call void @remember(ptr %vm, ptr {0}, ptr %.slot, i64 1); br label %.done
    .done:"""
# For a value just stored in a cell, at `data` bytes and some words past an address. Both have a cell remembered that
# the marker has already scanned, whatever the value.
BARRIER = op(
    "barrier",
    "ptpi>v",
    "k",
    _READ_GC_FLAGS
    + """; %.bit = and i8 %.gc, #GC_ARMED; %.armed = icmp ne i8 %.bit, 0; br i1 %.armed, label %.old, label %.done
    .old:
    %.tag = and i64 {1}, #NOT_CELL; %.cell = icmp eq i64 %.tag, 0; %.safe = select i1 %.cell, i64 {1}, i64 #BLANK_CELL
    %.p = inttoptr i64 %.safe to ptr; %.its = getelementptr i8, ptr %.p, i64 #CELL_GC; %.flags = load i8, ptr %.its
    %.young = and i8 %.flags, #GC_YOUNG; %.marked = and i8 %.gc, #GC_MARKED; %.either = or i8 %.young, %.marked
    %.needed = icmp ne i8 %.either, 0; br i1 %.needed, label %.remember, label %.done, unlikely"""
    + _REMEMBER,
)
BARRIER_FOR_OLD = op(
    "barrier_for_old",
    "ptpi>v",
    "k",
    _READ_GC_FLAGS
    + """; %.bits = and i8 %.gc, #ARMED_AND_MARKED; %.needed = icmp eq i8 %.bits, #ARMED_AND_MARKED
    br i1 %.needed, label %.remember, label %.done, unlikely"""
    + _REMEMBER,
)
BARRIERS = (BARRIER, BARRIER_FOR_OLD)
# The flags that an array needs in order to hold a value.
ELEMENTS_KIND = op(
    "elements_kind",
    "t>i",
    "p",
    """%.tag = and i64 {0}, #INT_TAG; %.number = icmp ne i64 %.tag, 0; %.int = icmp uge i64 {0}, #INT_TAG
    %.flag = select i1 %.number, i32 #ELEMENTS_DOUBLES, i32 #ELEMENTS_OTHERS
    %r = select i1 %.int, i32 0, i32 %.flag""",
)
# Gives an array those flags.
WIDEN_ELEMENTS = op(
    "widen_elements",
    "pi>v",
    "pka",
    """%.at = getelementptr i8, ptr {0}, i64 #OBJECT_FLAGS; %.old = load i32, ptr %.at; %.new = or i32 %.old, {1}
    %.same = icmp eq i32 %.old, %.new; br i1 %.same, label %.done, label %.write, likely
    .write:
    store i32 %.new, ptr %.at; br label %.done
    .done:""",
    reads="flags",
)
# Whether a vector has room for an item at an index past an address within it.
HAS_ROOM = op(
    "has_room",
    "ppi>b",
    "pa",
    """%.field = getelementptr i8, ptr {0}, i64 #VECTOR_CAPACITY; %.capacity = load i32, ptr %.field
    %.last = getelementptr i64, ptr {0}, i32 %.capacity; %.wanted = getelementptr i64, ptr {1}, i32 {2}
    %r = icmp ule ptr %.wanted, %.last""",
)
# The inputs are the words of a new cell, its header first.
ALLOCATE = op("allocate", ">t", "")
# The address of a string's text, which a rope first has to be given. Only running out of memory can stop that.
STRING_DATA = op(
    "string_data",
    "p>w",
    "pa",
    """%.field = getelementptr i8, ptr {0}, i64 #STRING_DATA; %.data = load i64, ptr %.field
    %.rope = icmp eq i64 %.data, 0; br i1 %.rope, label %.flatten, label %.done, unlikely
    .flatten:
    %.made = call i64 @flattened_data(ptr %vm, ptr {0}); %.failed = icmp eq i64 %.made, 0
    br i1 %.failed, label %unwind, label %.done
    .done:
    %r = phi i64 [%.data, %{here}], [%.made, %.flatten]""",
    reads=STRING_TEXT,
    writes=(YOUTH,),
)
# Takes the string, its data and an index within it. Reading two bytes of a narrow string could cross into nothing.
CODE_UNIT = op(
    "code_unit",
    "ppi>i",
    "pa",
    """%.field = getelementptr i8, ptr {0}, i64 #STRING_WIDE; %.wide = load i8, ptr %.field
    %.narrow = icmp eq i8 %.wide, 0; br i1 %.narrow, label %.one, label %.two, likely
    .one:
    %.p = getelementptr i8, ptr {1}, i32 {2}; %.byte = load i8, ptr %.p; %.a = zext i8 %.byte to i32; br label %.done
    .two:
    %.q = getelementptr i16, ptr {1}, i32 {2}; %.unit = load i16, ptr %.q; %.b = zext i16 %.unit to i32; br label %.done
    .done:
    %r = phi i32 [%.a, %.one], [%.b, %.two]""",
    reads=STRING_TEXT,
)
UNIT_STRING = op(
    "unit_string",
    "i>t",
    "p",
    """%.narrow = icmp ult i32 {0}, 256; br i1 %.narrow, label %.shared, label %.make, likely
    .shared:
    %.at = getelementptr i64, ptr &LATIN1_STRINGS, i32 {0}; %.a = load i64, ptr %.at; br label %.done
    .make:
    %.b = call i64 @unit_string(ptr %vm, i32 {0}); br label %.done
    .done:
    %r = phi i64 [%.a, %.shared], [%.b, %.make]""",
    value_type=types.STRING,
)
# Strict equality with a constant string; `data` is the masked header of any string of its length.
EQUALS_STRING = op(
    "equals_string",
    "tt>b",
    "p",
    """%.same = icmp eq i64 {0}, {1}; br i1 %.same, label %.done, label %.differs
    .differs:
    """
    + _AS_CELL
    + """; %.head = load i64, ptr %.p; %.masked = and i64 %.head, #KIND_AND_LENGTH
    %.alike = icmp eq i64 %.masked, {data}; br i1 %.alike, label %.compare, label %.done, unlikely
    .compare:
    %.result = call i32 @string_equals(ptr %vm, i64 {0}, i64 {1}); %.equal = icmp sgt i32 %.result, 0
    %.failed = icmp slt i32 %.result, 0; br i1 %.failed, label %unwind, label %.done
    .done:
    %r = phi i1 [true, %{here}], [false, %.differs], [%.equal, %.compare]""",
    writes=(YOUTH,),
)
# Whether the second is among the prototypes of the first. Leaves if it meets an object that has its own rules.
INHERITS = op(
    "inherits",
    "tt>b",
    "px",
    _AS_CELL
    + """; %.k = load i8, ptr %.p; %.object = icmp uge i8 %.k, #FIRST_OBJECT_KIND
    br i1 %.object, label %.walk, label %.done
    .walk:
    %.q = phi ptr [%.p, %{here}], [%.next, %.more]; %.kind = load i8, ptr %.q
    %.proxy = icmp eq i8 %.kind, #KIND_PROXY; reject %.proxy
    %.s = getelementptr i8, ptr %.q, i64 #OBJECT_SHAPE; %.shape = load ptr, ptr %.s
    %.f = getelementptr i8, ptr %.shape, i64 #SHAPE_PROTOTYPE; %.next = load ptr, ptr %.f
    %.bits = ptrtoint ptr %.next to i64; %.found = icmp eq i64 %.bits, {1}; br i1 %.found, label %.done, label %.more
    .more:
    %.end = icmp eq i64 %.bits, 0; br i1 %.end, label %.done, label %.walk
    .done:
    %r = phi i1 [false, %{here}], [true, %.checked1], [false, %.more]""",
    reads="prototypes",
)

# Calls. Their `site` is a Position, and their last inputs are the function and `this` of each inlined activation.
RUNTIME = op("runtime", ">t", "k")
# Takes the entry, the callee, `this`, `new.target` and the arguments.
CALL = op("call", ">t", "k", value_type=types.ANY & ~types.HOLE, writes=(EVERYTHING,))
FAILED = op("failed", "t>b", "")  # of a call that is caught
# Word `data` of the array that the call just before it was given.
LISTED_RESULT = op("listed_result", ">t", "", "%.p = getelementptr i64, ptr %list, i64 {data}; %r = load i64, ptr %.p")
POLL = op("poll", ">v", "k", writes=(YOUTH,))  # `data` is the address in the outermost function's bytecode
# Does many turns of the BulkLoop that is its `data`, and gives their number. The others then give its total `data`.
BULK_TURNS = op("bulk_turns", ">i", "k", writes=(BYTES,))
BULK_TOTALS = {
    rep: op("bulk_total", f">{rep}", "", f"%.p = getelementptr i64, ptr %list, i64 {{data}}; %r = load {held}, ptr %.p")
    for rep, held in ((INT, "i32"), (FLOAT, "double"))
}
