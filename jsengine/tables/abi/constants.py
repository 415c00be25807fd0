"""The numbers that compiled code has built in."""

from jsengine.tables.abi.model import constants, enum, words

# heap/value.pxd draws the layout of a value. The hole is an absent element or an uninitialized variable, and no script
# ever sees it.
SPECIAL_VALUES = {"NULL_VALUE": 2, "FALSE": 6, "TRUE": 7, "UNDEFINED": 10, "HOLE": 18}
words("heap.value", "Value", **SPECIAL_VALUES)
words("heap.value", "const uint64_t", INT_TAG=0xFFFE000000000000, DOUBLE_OFFSET=1 << 49)
enum(
    "bytecode.format",
    "SpecialBits",
    **{f"{name.removesuffix('_VALUE')}_BITS": bits for name, bits in SPECIAL_VALUES.items()},
)

# Where a cell's first word has its GCFlags, its size in bytes (a multiple of 8), and the first field of its own.
constants("heap.heap", HEADER_FLAGS_SHIFT=8, HEADER_SIZE_SHIFT=13, HEADER_FIELD_SHIFT=32)

# The hash of the megamorphic caches.
words("objects.lookup", "const uint64_t", CACHE_MULTIPLIER=0x9E3779B97F4A7C15)
constants("objects.lookup", CACHE_SHIFT=40)

enum(
    "objects.isolate",
    "StopReason",
    "STOP_NONE",
    "STOP_MEMORY",
    "STOP_BY_HOST",  # the embedder knows why
)

enum(
    "heap.heap",
    "GCFlag",
    GC_YOUNG=1,
    GC_ARMED=2,  # old, and must be remembered if it is given a young cell, or any cell while it is marked
    GC_MARKED=4,  # the marker has scanned it, perhaps in an earlier collection
    GC_SURVIVOR=8,  # has lived through one scavenge
    GC_FORWARDED=16,  # its second word is its new address
    GC_PINNED=32,
    GC_LARGE=64,
    GC_PERMANENT=128,  # in the library's own data, shared by all heaps
)

# What was worked out about a cell is recorded under its address plus this.
constants("jit.request", ANNEX=1)

# The slot of a constructor's `prototype` once made.
constants("objects.function", PROTOTYPE_SLOT=2)

constants("objects.array", MAX_DENSE_LENGTH=1 << 28)

enum(
    "objects.box",
    "BoxFlag",
    BOX_VARIES=1,  # has been reassigned, so stores need not fire `constancy`
    BOX_READ_ONLY=2,
    BOX_INTRINSIC_SHIFT=8,  # above this, 1 + the number of the intrinsic that will fill it
)

enum(
    "objects.object",
    "ObjectFlag",
    OBJECT_CALLABLE=1,
    OBJECT_CONSTRUCTOR=2,
    # An array's elements kind is int32, unless it has been given doubles or other values; and packed, unless holey.
    ELEMENTS_DOUBLES=4,
    ELEMENTS_OTHERS=8,
    ELEMENTS_HOLEY=16,
    ELEMENTS_SEALED=32,
    ELEMENTS_FROZEN=64,
    ARRAY_LENGTH_READ_ONLY=128,
    # Dense and extensible, with a writable length, and its prototype is a realm's Array.prototype.
    ARRAY_PLAIN=256,
    OBJECT_HASH_SHIFT=9,
)

enum(
    "bytecode.format",
    "FunctionFlag",
    FUNCTION_STRICT=1,
    FUNCTION_ARROW=2,
    FUNCTION_ASYNC=4,
    FUNCTION_GENERATOR=8,
    FUNCTION_CONSTRUCTOR=16,  # an ordinary function or a class
    FUNCTION_CLASS=32,
    FUNCTION_DERIVED=64,  # gets no `this` from its caller, and only ever returns an object
    FUNCTION_TOP_LEVEL=128,  # a script, eval code or a module
)

enum(
    "runtime.operations.operators",
    "Ordering",
    ORDER_LESS=1,
    ORDER_EQUAL=2,
    ORDER_GREATER=4,
    ORDER_NONE=8,
)

enum(
    "runtime.data.typed_elements",
    "ElementType",
    "ELEMENT_INT8",
    "ELEMENT_UINT8",
    "ELEMENT_UINT8_CLAMPED",
    "ELEMENT_INT16",
    "ELEMENT_UINT16",
    "ELEMENT_INT32",
    "ELEMENT_UINT32",
    "ELEMENT_FLOAT16",
    "ELEMENT_FLOAT32",
    "ELEMENT_FLOAT64",
    "ELEMENT_BIGINT64",
    "ELEMENT_BIGUINT64",
)

# A recipe is one of these and its operands. Values are numbered in order.
enum(
    "jit.exit_format",
    "ValueRecipe",
    "PASSED_WORD",  # these four take an index into the words that the deoptimizer is given
    "PASSED_INT32",
    "PASSED_FLOAT",
    "PASSED_BOOLEAN",
    "RECIPE_BITS",  # the value itself
    "RECIPE_NATIVE",  # the distance of a native function from the deoptimizer
    "RECIPE_TABLE",  # an index in the unit's table
    "RECIPE_CELL",  # a count, and the numbers of the values that are the words of a new cell
    "RECIPE_OFFSET",  # the number of a value, and how many bytes past it to point
)

constants("jit.observation", INLINED_INDEX_BITS=16)

enum("bytecode.resumption", "ResumeMode", "RESUME_NEXT", "RESUME_THROW", "RESUME_RETURN")

# The variants of the array methods that call back.
enum(
    "builtins.indexed.array_callbacks",
    "VisitMethod",
    "VISIT_FOR_EACH",
    "VISIT_MAP",
    "VISIT_FILTER",
    "VISIT_SOME",
    "VISIT_EVERY",
    "VISIT_FIND",
    "VISIT_FIND_INDEX",
    "VISIT_REDUCE",
    VISIT_FROM_END=8,
)

# With less native stack than this to spare, functions are interpreted, which takes none.
constants("interpreter.handover", BASELINE_STACK_MARGIN=65536)

# What a step (baseline/steps.pxd) returns when its instruction jumps. It is no value.
constants("interpreter.handover", STEP_JUMPED=1)

constants("runtime.operations.chains", CHAIN_STEPS_PER_POLL=64)

# Words past the last frame that may be written: a few arguments, and the overrun of clearing registers.
constants("interpreter.activation", STACK_SLACK=32)

enum(
    "objects.string",
    "StringFlag",
    STRING_HAS_ATOM=1,  # `owner` is the interned string with the same text, perhaps itself
    STRING_EXTENSIBLE=2,  # a hidden buffer whose slices may be appended to in place
)

constants("regexp.state", INLINE_STACK_ENTRIES=128)

constants(
    "jit.exit_format",
    # The offset of a frame that is an array method, and whose registers are the words of an UnfinishedVisit.
    VISIT_OFFSET=0x7FFFFFFF,
    # Likewise for an assignment that has called a setter. Its one register is the value.
    ASSIGNMENT_OFFSET=0x7FFFFFFE,
    # Likewise for an IteratorStep that has called `next`, or resumed a generator, with the words of an UnfinishedStep.
    NEXT_OFFSET=0x7FFFFFFD,
    GENERATOR_OFFSET=0x7FFFFFFC,
)
