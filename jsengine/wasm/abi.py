"""What compiled code of all tiers and the runtime agree on.

Every function is `i64 (ptr receiver, i64, i64, i64, i64, i64)` in the C convention of Linux, on every system, with an
i32 zero-extended and a float as its bits. A *wide* function (more parameters, several results, or a vector) takes
instead the addresses of two rows of slots, which may be the same. It reads its arguments from the first before it does
anything else. If its results are wide too, it writes them to the second. Only calls of helpers follow the system's own
convention.

A failure never returns: the `trap` helper unwinds to the innermost call that came from JavaScript or through a guard.
For stack traces, a function has a frame pointer whenever it calls another or traps.
"""

from jsengine.tables.abi.facts import offset, size

REGISTER_ARGUMENTS = 5
SLOT_BYTES = 16
PAGE_BYTES = 1 << 16
# An entry is the address of a function's code, then the budget that its baseline code counts down.
ENTRY_BYTES, ENTRY_BUDGET = size("WasmEntry"), offset("WasmEntry.budget")
COUNTDOWN, STACK_BOUND = offset("Limits.countdown"), offset("Limits.stack_bound")
# Calls go through an entry as through a pointer to code.
assert offset("WasmEntry.code") == 0
# The nth word before a memory, counting from 0, holds its size less n: the last address at which n bytes fit.
MEMORY_BOUNDS = 512
# How a function type is passed, as bits.
WIDE, WIDE_RESULTS = 1, 2
# The `trap` helper takes the kind in this many bits, and above them the instruction's offset in its function, or 0.
TRAP_KIND_BITS = 5

VALUE_TYPES = ("i32", "i64", "f32", "f64", "v128")
LLVM_TYPES = {"i32": "i32", "i64": "i64", "f32": "float", "f64": "double", "v128": "<2 x i64>"}

TRAPS = {
    "pending": "",  # a helper has failed, and its trap waits in the context or its exception in the isolate
    "stack": "",
    "unreachable": "unreachable",
    "memory": "memory access out of bounds",
    "table": "table index is out of bounds",
    "signature": "null function or function signature mismatch",
    "division": "divide by zero",
    "remainder": "remainder by zero",
    "overflow": "divide result unrepresentable",
    "conversion": "float unrepresentable in integer range",
    "alignment": "operation does not support unaligned accesses",
    "unshared": "atomic wait on a memory that is not shared",
    "null": "dereferencing a null pointer",
    "cast": "illegal cast",
    "array": "array element access out of bounds",
    "array_size": "requested new array is too large",
    "data": "data segment out of bounds",
    "element": "element segment out of bounds",
    "string_index": "string offset out of bounds",
    "code_point": "invalid code point",
}
# https://webassembly.github.io/spec/js-api/#builtins-js-string
STRING_BUILTINS = {
    "cast": "i64 -> i64",
    "test": "i64 -> i32",
    "from_char_code_array": "i64 i32 i32 -> i64",
    "into_char_code_array": "i64 i64 i32 -> i32",
    "from_char_code": "i32 -> i64",
    "from_code_point": "i32 -> i64",
    "char_code_at": "i64 i32 -> i32",
    "code_point_at": "i64 i32 -> i32",
    "length": "i64 -> i32",
    "concat": "i64 i64 -> i64",
    "substring": "i64 i32 i32 -> i64",
    "equals": "i64 i64 -> i32",
    "compare": "i64 i64 -> i32",
}
# What compiled code calls for the rest (wasm/helpers.pxd). They take the context and then 64-bit words, and give -1 if
# they fail.
HELPERS = (
    "trap poll tick first_call call_import call_guarded memory_grow memory_fill memory_copy memory_init segment_drop "
    "table_set table_grow table_fill table_copy table_init ref_func global_set memory_notify memory_wait32 "
    "memory_wait64 barrier struct_new_default array_new array_new_default array_new_data array_new_elem array_fill "
    "array_copy array_init_data array_init_elem exception_new exception_payload exception_throw"
).split() + [f"string_{name}" for name in STRING_BUILTINS]
# The steps that are no operation of the table; wasm/steps.pxd describes them.
CONTROL_STEPS = (
    "enter locals label loop result jump jump_if jump_unless switch return unreachable call call_reference tail_call "
    "tail_call_reference drop pick local_get local_set local_tee constant"
).split()

METADATA = """\
!0 = !{!"branch_weights", i32 1, i32 100000}
!1 = !{}
!2 = !{!"wasm"}
""" + "".join(
    f'!{number} = !{{!"{name}", !2}}\n!{number + 1} = !{{!{number}, !{number}, i64 0}}\n'
    for number, name in ((3, "heap"), (5, "global"), (7, "runtime"), (9, "cell"), (11, "header"))
)
RARELY = "!prof !0"
# Suffixes of loads and stores: what never changes, and places that never overlap.
FIXED, IN_HEAP, IN_GLOBAL, IN_RUNTIME = "!invariant.load !1", "!tbaa !4", "!tbaa !6", "!tbaa !8"
IN_CELL, IN_HEADER = "!tbaa !10", "!tbaa !12"


def field(name: str, type_name: str, owner: str, path: str, suffix: str = FIXED) -> str:
    """Loads a field such as "WasmTable.size" into `name`."""
    return load_at(name, type_name, owner, offset(path), suffix)


def load_at(name: str, type_name: str, base: str, where: int | str, suffix: str) -> str:
    return f"{name}.at = getelementptr i8, ptr {base}, i64 {where}\n{name} = load {type_name}, ptr {name}.at, {suffix}"


def store_at(name: str, value: str, base: str, where: int | str, suffix: str) -> str:
    """`value` begins with its type."""
    return f"{name}.at = getelementptr i8, ptr {base}, i64 {where}\nstore {value}, ptr {name}.at, {suffix}"


def helper(name: str, which: str) -> str:
    """Loads the address of a helper into `name`."""
    table = field(f"{name}.table", "ptr", "%instance", "WasmContext.helpers")
    return f"{table}\n{load_at(name, 'ptr', f'{name}.table', HELPERS.index(which) * 8, FIXED)}"


def raise_trap(name: str, kind: int | str, frame: str) -> str:
    """`frame` is the function's frame pointer."""
    call = f"call hostcc void {name}(ptr %instance, i64 {kind}, ptr {frame}) noreturn cold"
    return f"{helper(name, 'trap')}\n{call}\nunreachable"


def unless_failed(outcome: str) -> str:
    """For a function with no frame in stack traces: goes on unless the helper that gave this has failed."""
    return f"""%failed = icmp eq i64 {outcome}, -1
        br i1 %failed, label %stop, label %back, {RARELY}
        stop:\n{raise_trap("%trap", list(TRAPS).index("pending"), "null")}
        back:"""


def for_system(text: str, is_windows: bool) -> str:
    """Completes a module: `hostcc` is the convention of helpers, and `#0` what the system asks of every function."""
    # Windows leaves nothing alone below the stack pointer, and grows a stack only a page at a time.
    demands = 'noredzone "probe-stack"="inline-asm"' if is_windows else "nounwind"
    text = text.replace("call hostcc", "call win64cc" if is_windows else "call")
    return f"{text}\n{METADATA}attributes #0 = {{ {demands} }}"


def checked_place(name: str, address: str, reach: str, item: str | int) -> str:
    """For any memory: sets `name` to where an access ends, `reach` bytes past the i64 `address`, or else traps."""
    return f"""{load_at(f"{name}.memory", "ptr", "%instance", item, FIXED)}
        {field(f"{name}.base", "ptr", f"{name}.memory", "WasmMemory.base")}
        {load_at(f"{name}.size", "i64", f"{name}.base", -8, IN_RUNTIME)}
        {name}.end = call i64 @llvm.uadd.sat.i64(i64 {address}, i64 {reach})
        {name}.outside = icmp ugt i64 {name}.end, {name}.size
        br i1 {name}.outside, label %trap.memory, label {name}.inside, {RARELY}
        {name[1:]}.inside:
        {name} = getelementptr i8, ptr {name}.base, i64 {name}.end"""


def tail_row(name: str) -> str:
    cell = field(f"{name}.cell", "ptr", "%instance", "WasmContext.tail_row")
    return f"{cell}\n{name} = getelementptr i8, ptr {name}.cell, i64 {size('Bytes')}"


def reference_target(name: str, reference: str) -> str:
    """Loads a funcref's code into `name`, and what that takes first into `name.receiver`."""
    return "\n".join(
        [
            f"{name}.cell = inttoptr i64 {reference} to ptr",
            field(f"{name}.entry", "ptr", f"{name}.cell", "WasmReference.entry", IN_RUNTIME),
            field(f"{name}.receiver", "ptr", f"{name}.cell", "WasmReference.receiver", IN_RUNTIME),
            f"{name} = load ptr, ptr {name}.entry, {IN_RUNTIME}",
        ]
    )
