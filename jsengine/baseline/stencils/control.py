"""Stencils for registers, jumps, calls and frames, and for calling the runtime."""

from functools import partial

from jsengine.baseline.stencils.writer import FIRST_PARAMETER, HOLE, UNDEFINED, WORD, Catalogue, Operand, Writer
from jsengine.tables.abi.facts import constant, field, register

STENCILS = Catalogue(
    load_acc=lambda w: w.go(acc=w.register("A")),
    load_left=lambda w: w.go(left=w.register("A")),
    load_right=lambda w: w.go(right=w.register("A")),
    left_from_acc=lambda w: w.go(left="%acc"),
    right_from_acc=lambda w: w.go(right="%acc"),
    store_acc=lambda w: w.store("%acc", "%regs", w.hole("A")),
    store_left=lambda w: w.store("%left", "%regs", w.hole("A")),
    move=lambda w: w.store(w.register("A"), "%regs", w.hole("B")),
    store_undefined=lambda w: w.store(UNDEFINED, "%regs", w.hole("B")),
    acc_int=lambda w: w.go(acc=w.from_int(w.hole("X", "i32"))),
    acc_special=lambda w: w.go(acc=w.hole("A")),
    acc_cell=lambda w: w.go(acc=w.cell("A")),
    left_cell=lambda w: w.go(left=w.cell("A")),
    jump=lambda w: w.jump("TARGET"),
    skip=lambda w: w.jump("SLOW"),
    fail=lambda w: w.give(0, "poison", "poison"),
    check_result=lambda w: w.forbid(w.test("%acc", "eq", 0)),
    check_not_hole=lambda w: w.forbid(w.test("%acc", "eq", HOLE)),
    check_constructing=lambda w: w.forbid(w.test(w.load("%regs", register("NEW_TARGET")), "eq", UNDEFINED)),
    check_not_constructing=lambda w: w.require(w.test(w.load("%regs", register("NEW_TARGET")), "eq", UNDEFINED)),
    count_miss=lambda w: w.set("%unit", "BaselineCode.misses", w.do("add", w.get("%unit", "BaselineCode.misses"), 1)),
)
# What a step returns to make its instruction jump.
JUMPED = constant("STEP_JUMPED")


def count_down(w: Writer, base: Operand, path: str, amount: Operand) -> str:
    """Whether the counter is now below zero, which is cheaper to ask than whether it has run out."""
    left = w.do("sub", w.load(base, field(path)[0], "i32"), amount, "i32")
    w.store(left, base, field(path)[0], "i32")
    return w.test(left, "slt", 0, "i32")


def has_run_out(w: Writer, base: Operand, path: str) -> str:
    return w.test(w.load(base, field(path)[0], "i32"), "sle", 0, "i32")


def call_step(w: Writer) -> str:
    """WIDE is a Step, and X the offset of its instruction."""
    return w.call(w.hole("WIDE.far"), "%vm", "%acc", "%regs", w.hole("X"))


@STENCILS.add
def step(w: Writer) -> None:
    w.produce(call_step(w))


@STENCILS.add
def branching_step(w: Writer) -> None:
    """Keeps the accumulator, and puts the result in `left`."""
    w.go(left=call_step(w), right="poison")


@STENCILS.add
def follow_step(w: Writer) -> None:
    w.branch(w.test("%left", "eq", JUMPED), "TARGET")
    w.go(acc="%left")


@STENCILS.add
def rejoin(w: Writer) -> None:
    w.branch(w.test("%acc", "ne", 0), "TARGET")
    w.give(0, "poison", "poison")


@STENCILS.add
def call_runtime(w: Writer) -> None:
    """Gives what WIDE makes of `left` and `acc`. The instruction's opcode ends X bytes into the bytecode."""
    w.set(w.frame(), "Frame.pc", w.do("add", w.get(w.get(w.frame(), "Frame.code"), "Code.units"), w.hole("X")))
    w.produce(w.call(w.hole("WIDE.far"), "%vm", "%left", "%acc"))


@STENCILS.add
def spend(w: Writer) -> None:
    count_down(w, w.get(w.frame(), "Frame.code"), "Code.budget", w.hole("X", "i32"))


@STENCILS.add
def loop(w: Writer) -> None:
    """Spends X and goes to TARGET, unless an interrupt is due."""
    w.forbid(count_down(w, w.get(w.frame(), "Frame.code"), "Code.budget", w.hole("X", "i32")))
    w.forbid(count_down(w, "%vm", "Isolate.countdown", 1))
    w.jump("TARGET")


@STENCILS.add
def switch(w: Writer) -> None:
    """CASES holds A addresses, from the case X on. Fails for a double."""
    with w.when(w.negate(w.is_int("%acc"))):
        w.forbid(w.is_number("%acc"))
        w.jump("TARGET")
    index = w.op(f"zext i32 {w.do('sub', w.as_int('%acc'), w.hole('X', 'i32'), 'i32')} to i64")
    w.branch(w.test(index, "uge", w.hole("A")), "TARGET")
    w.go(w.load(w.item(w.hole("CASES.far"), index), 0, "ptr"), left="poison", right="poison")


@STENCILS.add
def leave(w: Writer) -> None:
    w.set("%vm", "Isolate.frame", w.get(w.frame(), "Frame.caller"))
    w.set("%vm", "Isolate.stack_top", w.frame())
    w.give("%acc")


@STENCILS.add
def constructed(w: Writer) -> None:
    with w.when(w.is_cell("%acc")):
        w.branch(w.is_object("%acc"), "NEXT")
    w.go(acc=w.load("%regs", register("THIS")))


# A direct entry takes the callee in `left`, its Code in `unit`, new.target in `acc` and the number of arguments in
# `right`. `regs` is its new frame's, with `this` and the arguments in place.


@STENCILS.add
def push_frame(w: Writer) -> None:
    """The registers take A bytes. Fails if anything is due, or if the function's entry is no longer WIDE."""
    top = w.do("add", "%regs", w.hole("A"))
    stack = w.op(f"ptrtoint ptr {w.op('call ptr @llvm.stacksave()')} to i64")
    w.require(w.test(w.get("%unit", "Code.entry"), "eq", w.hole("WIDE.far")))
    w.forbid(w.test(w.do("add", top, constant("STACK_SLACK") * WORD), "ugt", w.get("%vm", "Isolate.stack_end")))
    w.forbid(w.test(w.do("sub", stack, constant("BASELINE_STACK_MARGIN")), "ult", w.get("%vm", "Isolate.stack_bound")))
    w.forbid(has_run_out(w, "%unit", "Code.budget"))
    w.forbid(count_down(w, "%vm", "Isolate.countdown", 1))
    w.store("%left", "%regs", register("FUNCTION"))
    w.store("%acc", "%regs", register("NEW_TARGET"))
    w.store(w.get("%left", "Function.scope"), "%regs", register("SCOPE"))
    w.store(UNDEFINED, "%regs", register("UNDEFINED"))
    w.store(UNDEFINED, "%regs", register("SINK"))
    w.set(w.frame(), "Frame.caller", w.get("%vm", "Isolate.frame"))
    w.set(w.frame(), "Frame.code", "%unit")
    w.set("%vm", "Isolate.frame", w.frame())
    w.set("%vm", "Isolate.stack_top", top)
    w.go(unit=w.get("%unit", "Code.baseline"), left="poison")


@STENCILS.add
def check_arguments(w: Writer) -> None:
    w.forbid(w.test("%right", "ult", w.hole("A")))


@STENCILS.add
def add_argument(w: Writer) -> None:
    w.store(UNDEFINED, w.item("%regs", "%right"), FIRST_PARAMETER)
    w.go("@TARGET", right=w.do("add", "%right", 1))


def clear(pairs: int, w: Writer) -> None:
    """Makes registers undefined, from A on."""
    start = w.do("add", "%regs", w.hole("A"))
    for pair in range(pairs):
        w.store(f"<i64 {UNDEFINED}, i64 {UNDEFINED}>", start, pair * 2 * WORD, "<2 x i64>")


STENCILS.update({f"clear_{pairs * 2}": partial(clear, pairs) for pairs in (1, 2, 4, 8)})


@STENCILS.add
def enter_slowly(w: Writer) -> None:
    """Has WIDE make the call that a direct entry could not."""
    baseline = w.get("%unit", "Code.baseline")
    result = w.call(w.hole("WIDE.far"), "%left", "%acc", "%right", "%vm", "%regs")
    # That call may replace this code, which lives for as long as a register or the stack holds its cell.
    w.lines.append(f'call void asm sideeffect "", "r"(i64 {baseline})')
    w.give(result)


def check_callee(kind: str, w: Writer) -> None:
    w.require(w.is_cell("%left"))
    w.require(w.has_kind("%left", kind))
    w.require(w.test(w.get("%left", "Callable.realm"), "eq", w.get("%vm", "Isolate.realm")))


STENCILS.update(check_script_function=partial(check_callee, "FUNCTION"))
STENCILS.update(check_native_function=partial(check_callee, "NATIVE_FUNCTION"))


@STENCILS.add
def check_code(w: Writer) -> None:
    w.require(w.test(w.get("%left", "Function.code"), "eq", w.cell("A")))


@STENCILS.add
def check_direct_entry(w: Writer) -> None:
    w.forbid(w.test(w.get(w.get("%left", "Function.code"), "Code.direct_entry"), "eq", 0))


def call_directly(is_construction: bool, w: Writer) -> None:
    """Calls `left` with B arguments. Its registers are A bytes above, and WIDE is the end of the instruction."""
    w.set(w.frame(), "Frame.pc", w.hole("WIDE.far"))
    code = w.get("%left", "Function.code")
    entry = w.load(code, field("Code.direct_entry")[0], "ptr")
    new_target = "%acc" if is_construction else UNDEFINED
    above = w.do("add", "%regs", w.hole("A"))
    result, regs, vm = w.call_baseline(entry, regs=above, unit=code, acc=new_target, right=w.hole("B"))
    w.produce(result, regs=w.do("sub", regs, w.hole("C")), vm=vm, tag=constant("INT_TAG"))


STENCILS.update(call_directly=partial(call_directly, False), construct_directly=partial(call_directly, True))


def call_native(count: int | None, w: Writer) -> None:
    """Calls `left` on `right`, with the registers A, B and C or else with B registers from A on."""
    size = field("Arguments.tail")[0]
    arguments = w.op(f"ptrtoint ptr {w.op(f'alloca i8, i32 {size + (count or 0) * WORD}, align 8')} to i64")
    w.set(w.frame(), "Frame.pc", w.hole("WIDE.far"))
    for index, hole in enumerate("ABC"[: count or 0]):
        w.store(w.register(hole), arguments, size + index * WORD)
    values = w.do("add", "%regs", w.hole("A")) if count is None else w.do("add", arguments, size)
    members: dict[str, Operand] = {"callee": "%left", "this": "%right", "new_target": UNDEFINED, "values": values}
    for name, value in (members | {"count": w.hole("B") if count is None else count}).items():
        w.set(arguments, f"Arguments.{name}", value)
    w.produce(w.call(w.get("%left", "Callable.entry"), "%vm", arguments))


STENCILS.update(
    {f"call_native_{'list' if count is None else count}": partial(call_native, count) for count in (0, 1, 2, 3, None)}
)
STENCILS.update(check_countdown=lambda w: w.forbid(has_run_out(w, "%vm", "Isolate.countdown")))
