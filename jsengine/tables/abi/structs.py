"""The structs, other than cells, that compiled code or a compiler in Python reads or writes."""

from jsengine.tables.abi import constants as _enumerations  # noqa: F401 (some are the types of fields)
from jsengine.tables.abi.model import WORD_BYTES, constants, struct

LIMITS = struct(
    "base.limits.Limits",
    "int32_t countdown",
    "char* stack_bound",
    "size_t memory_used",
    "size_t memory_limit",
    # Resets the countdown, collects garbage if that is due, and stops the script if it must. Runs no JavaScript.
    "int (*interrupt)(Limits* limits) except -1 nogil",
    # Always fails.
    "int (*exceed)(Limits* limits, Excess excess) except -1 nogil",
    # Collects garbage until `size` more bytes fit, or fails.
    "int (*make_room)(Limits* limits, size_t size) except -1 nogil",
)

HEAP = struct(
    "heap.heap.Heap",
    "Limits limits",
    "char* top",
    "char* end",
    "void* spaces",
)

# A running script function. An interpreter frame is on the engine's stack, with all its registers; compiled code
# links one on the native stack that has only the function and `this`.
FRAME = struct(
    "objects.isolate.Frame",
    "Frame* caller",
    "uint16_t* pc",  # past the opcode of the running instruction, and at most at its end
    "Code* code",
    "Value[0] registers",
)

ISOLATE = struct(
    "objects.isolate.Isolate",
    "Heap heap",
    "Value exception",
    "Realm* realm",
    "Frame* frame",
    "Value* stack_top",
    "Value* stack_end",
    "Value* stack",
    "void** handlers",  # the interpreter's, by opcode
    "Vector* load_cache",
    "Vector* store_cache",
    "uint32_t load_cache_mask",
    "uint32_t store_cache_mask",
    "uint32_t cache_misses",
    "uint32_t hash_state",
    "uint64_t hash_seed",  # random, so that nobody can choose keys that collide
    # Holds while no realm's Array.prototype or Object.prototype has elements or another prototype.
    "Watchpoint* no_inherited_elements",
    "Shape* null_prototype",  # stands in for a prototype's shape as the keeper of root shapes
    "Vector* roots",
    "Vector* handles",
    "uint32_t free_handle",
    "uint32_t atom_count",
    "uint32_t atom_mask",
    "String** atoms",
    "StopReason stop_reason",
    "bint jit",
    "bint has_resizable_views",  # a script has indexed one
    "uint32_t eager_jit",  # a test mode: optimize every function at once, with these back ends
    "bint forces_exits",  # another, besides that one: compiled code takes exits that it need not
    "bint eager_baseline",  # another: give every function baseline code at once
    "uint32_t baseline_memory",  # a handle on the owner of the pages that new baseline code goes on
    "uint32_t baseline_functions",  # and one on a WeakVector of the Codes that have baseline code
    "Value handed_back",  # the accumulator, while baseline code is leaving its frames to the interpreter
    "void* optimizer",
    "void* embedder",
    "void* tracer",  # see objects/tracer.pxd
    "uint32_t first_watch",
    "void* wasm_call",  # the innermost WasmCall of runtime/stack_trace.pxd
    "void* wasm_modules",  # belongs to wasm/stack_frames.pyx
)

# `values` may be read up to `count` and never written. `new_target` is undefined unless constructing.
ARGUMENTS = struct(
    "objects.isolate.Arguments",
    "Callable* callee",
    "Value this",
    "Value new_target",
    "Value* values",
    "size_t count",
)

CACHE_ENTRY = struct(
    "objects.lookup.CacheEntry",
    "Key key",
    "Shape* shape",
    "int32_t offset",
    "uint16_t access",
    "uint16_t int_tag",
    "Value target",
    "Watchpoint* guard",
)

constants("objects.lookup", CACHE_ENTRY_WORDS=CACHE_ENTRY.size // WORD_BYTES)

# A named site. `more` is NULL, a Vector of further entries, or TRUE once the site is megamorphic.
PROPERTY_SITE = struct(
    "objects.lookup.PropertySite",
    "CacheEntry first",
    "Value more",
)

# Offsets count 16-bit units. The first entry that covers an offset wins, so inner ones come first.
HANDLER = struct(
    "bytecode.format.Handler",
    "uint32_t start",
    "uint32_t end",
    "uint32_t target",
)

# A choice is (instruction or code, position, the bound of a loop). A register to restore is (NULL, value, register).
STACK_ENTRY = struct(
    "regexp.state.StackEntry",
    "MatchInstruction* resume",
    "int32_t position",
    "int32_t extra",
)

MATCH_STATE = struct(
    "regexp.state.MatchState",
    "Limits* limits",
    "StackEntry* base",
    "StackEntry* end",
    # Machine code keeps these two here while it calls a helper.
    "StackEntry* top",
    "ssize_t bound",
    "ssize_t starts_end",  # a match starts below this; zero if it must start where the search does
    "int32_t path_work",
    "StackEntry[<int>INLINE_STACK_ENTRIES] first_entries",
)

# A request is this header and then records. A record is an address, the index in the unit's table of the cell that is
# there (or NOT_A_CELL), a size in bytes, and that many bytes padded to whole words.
REQUEST_HEADER = struct(
    "jit.request.RequestHeader",
    "Function* function",
    "int64_t offset",
    "uint64_t attempts",
    "uint64_t eager",
    "uint64_t forces_exits",
    "uint64_t thorough",
    "uint64_t is_movable",  # to another process, with an image
    "uint64_t has_resizable_views",
    "CompiledUnit* unit",
    "Watchpoint* watchpoint",
    "Vector* table",
    "Watchpoint* no_inherited_elements",
    # Intrinsics, or NULL if they have not been made.
    "Value sloppy_arguments_shape",
    "Value strict_arguments_shape",
    "Value strict_callee",
    "Value array_values",
    "Value array_species",  # the watchpoint
    *(f"Value {name}_iterator_shape" for name in ("array", "string", "map", "set")),
)

CODE_ANNEX = struct(
    "jit.request.CodeAnnex",
    "uint64_t length",
    "uint64_t needs_argument_list",
    "Handler* handlers",
    "uint64_t source_start",
    "uint64_t name_is_wide",
    "const void* name",
)

# A shape's annex is some CacheEntries for it.
# While a constructor has its present shape and `guard` is intact, `instanceof` looks for its `prototype` as usual.
CONSTRUCTOR_ANNEX = struct(
    "jit.request.ConstructorAnnex",
    "Object* prototype",
    "Watchpoint* guard",
)

UNIT_DETAILS = struct(
    "jit.exit_format.UnitDetails",
    "uint64_t size",  # as in CompiledUnit, until LLVM has refused it
    "uint64_t has_bulk_loops",  # or would have, if it were thorough
    "uint64_t links_frames",
    "uint64_t assumption_count",
    "uint64_t cell_count",
    "uint64_t exit_count",
    "uint64_t link_count",
    "uint64_t[0] words",
)

# The start of a unit's part of the native stack. `base` is what it was entered with, and `caller` the frame that was
# innermost then. Each is filled in only if it is needed.
UNIT_AREA = struct(
    "jit.exit_format.UnitArea",
    "void* unit",
    "void* base",
    "void* caller",
)
# One check, or a few alike at one instruction. `state` and `evidence` are positions among the unit's words. `suspect`
# is the byte of hints to mark if the exit is taken although the evidence has not changed, or NULL.
EXIT_HEADER = struct(
    "jit.exit_format.ExitHeader",
    "uint64_t failures",
    "uint64_t reason",
    "uint64_t state",
    "uint64_t evidence",
    "uint64_t evidence_count",
    "uint8_t* suspect",
)
# The recipes of its values follow, and then its frames. A frame is its offset, a count, and that many pairs of a
# register and a value's number. The number of the accumulator's value comes last.
EXIT_STATE = struct(
    "jit.exit_format.ExitState",
    "uint64_t kind",
    "uint64_t value_count",
    "uint64_t frame_count",
)
# All calls go through here. `heat` counts how often the budget has run out.
WASM_ENTRY = struct(
    "wasm.module.WasmEntry",
    "void* code",
    "int32_t budget",
    "uint32_t heat",
)

WASM_STEP = struct(
    "wasm.steps.WasmStep",
    "uint16_t action",
    "uint16_t detail",
    "uint32_t a",
    "uint32_t b",
    "uint32_t c",
    "uint32_t d",
)

# What WebAssembly's back ends are sent, before the function's steps.
WASM_REQUEST = struct(
    "wasm.steps.WasmRequest",
    "uint64_t entries",
    "uint64_t limits",
    "uint64_t row",
    "uint32_t function",
    "uint32_t loop",
    "uint32_t step_count",
    "uint32_t least_pages",
    "uint32_t is_memory_fixed",
    "uint16_t may_be_optimized",
    "uint16_t has_loop_without_calls",
)

# See wasm/quick/recipes.py.
RECIPE_LINE = struct(
    "wasm.steps.RecipeLine",
    "uint64_t number",
    "uint8_t kind",
    "uint8_t meaning",
    "uint8_t type",
    "uint8_t input_count",
    "uint32_t first_input",
)
