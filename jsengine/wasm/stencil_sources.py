"""The baseline compiler's stencils as LLVM IR. Only the build runs this.

Stencils hand on five registers: the context, the frame, the memory, and an accumulator each for integers and for floats
and vectors. A frame is a row of slots on the native stack. A scalar fills the first eight bytes of its slot, and there,
as in the accumulator, an i32 is zero-extended.

An operation has a stencil for each way its operands may arrive: in a slot, in an accumulator, or as a constant.
"""

import itertools
from collections.abc import Iterator

from jsengine.backend.stencils import ATTRIBUTES
from jsengine.wasm import abi
from jsengine.wasm.abi import (
    IN_RUNTIME,
    RARELY,
    REGISTER_ARGUMENTS,
    SLOT_BYTES,
    TRAPS,
    field,
    helper,
    load_at,
    store_at,
)
from jsengine.wasm.operations import OPERATIONS
from jsengine.wasm.operations.model import FAKE_USE, SWIZZLES, Operation, Shape

VALUE_HOLES = ("A", "B", "C", "D", "E", "X", "Y", "Z")
LABEL_HOLES = ("TARGET", "LITERAL", "TABLE.far", *(f"TRAP_{kind}" for kind in TRAPS))
# In the order of Place and of Use in baseline.pyx. A far access is to any memory, at any offset.
PLACES = ("slot", "register", "constant")
USES = ("value", "jump_if", "jump_unless", "far")
VECTOR = "<2 x i64>"
PINNED = "ptr %instance, ptr %frame, ptr %memory"
ARGUMENTS = [f"%argument{index}" for index in range(REGISTER_ARGUMENTS)]


def hole(name: str, type_name: str = "i64") -> str:
    return f"ptrtoint (ptr @{name} to {type_name})"


def slot(name: str) -> str:
    return f"%slot{name} = getelementptr i8, ptr %frame, i64 {hole(name)}"


def read(name: str, type_name: object, source: str) -> str:
    return f"{slot(source)}\n{name} = load {type_name}, ptr %slot{source}"


def write(value: str, type_name: str, target: str = "X") -> str:
    return f"{slot(target)}\nstore {type_name} {value}, ptr %slot{target}"


def go(target: str = "@NEXT", integer: str = "%integer", vector: str = "%vector") -> str:
    name = f"%after.{target[1:]}"
    registers = f"{PINNED}, i64 {integer}, {VECTOR} {vector}"
    return f"{name} = musttail call preserve_nonecc i64 {target}({registers})\nret i64 {name}"


def leave(target: str = "@NEXT") -> str:
    """Goes on with nothing in the accumulators."""
    return go(target, "poison", "poison")


def stencil(name: str, *lines: str, narrow: bool = False) -> str:
    integer = "i64 range(i64 0, 4294967296)" if narrow else "i64"
    parameters = f"{PINNED}, {integer} %integer, {VECTOR} %vector"
    return "\n".join([f'define preserve_nonecc i64 @"{name}"({parameters}) #0 {ATTRIBUTES} {{', *lines, "}"])


def entry_point(name: str, *lines: str, receiver: str = "%instance") -> str:
    parameters = ", ".join(f"i64 {argument}" for argument in ARGUMENTS)
    return "\n".join([f'define i64 @"{name}"(ptr {receiver}, {parameters}) #0 {ATTRIBUTES} {{', *lines, "}"])


def is_integer(shape: Shape) -> bool:
    return shape.value_type in ("i32", "i64")


def fetch(name: str, shape: Shape, place: str, source: str) -> str:
    t = Shape(shape.value_type)
    if place == "slot":
        return read(name, t, source)
    if place == "constant":
        return f"{name} = add {t} {hole(source, t.name)}, 0"
    if is_integer(t):
        return f"{name} = {'trunc' if t.name == 'i32' else 'bitcast'} i64 %integer to {t}"
    if t.name == "v128":
        return f"{name} = bitcast {VECTOR} %vector to {VECTOR}"
    lanes = Shape(f"{t.name}x{128 // t.bits}")
    return f"{name}.lanes = bitcast {VECTOR} %vector to {lanes}\n{name} = extractelement {lanes} {name}.lanes, i32 0"


def deliver(result: Shape | None) -> str:
    if result is None:
        return go()
    if result.name == "i32":
        return f"%out = zext i32 %r.0 to i64\n{go(integer='%out')}"
    if result.name == "i64":
        return go(integer="%r.0")
    if result.value_type == "v128":
        return go(vector="%r.0")
    lanes = Shape(f"{result.name}x{128 // result.bits}")
    return (
        f"%lanes = insertelement {lanes} poison, {result} %r.0, i32 0\n"
        f"%out = bitcast {lanes} %lanes to {VECTOR}\n{go(vector='%out')}"
    )


def far_address(size: int) -> str:
    """The offset has its low half in X and its high half in E. D is the memory's item."""
    return f"""{read("%address", "i64", "A").replace("%slotA", "%wholeA")}
        %low = zext i32 {hole("X", "i32")} to i64
        %high = shl i64 {hole("E")}, 32
        %offset = or i64 %high, %low
        %reach = add i64 %offset, {size}
        {abi.checked_place("%past", "%address", "%reach", hole("D"))}
        %p = getelementptr i8, ptr %past, i64 {-size}"""


def checked_address(size: int) -> str:
    """X is the offset of the end of the access."""
    return f"""%reach = add i64 {hole("X")}, 0
        %base = zext i32 %a to i64
        %end = add i64 %base, %reach
        {load_at("%size", "i64", "%memory", -8, IN_RUNTIME)}
        %outside = icmp ugt i64 %end, %size
        br i1 %outside, label %trap.memory, label %inside, {RARELY}
        inside:
        %past = getelementptr i8, ptr %memory, i64 %end
        %p = getelementptr i8, ptr %past, i64 {-size}"""


def is_offered(operation: Operation, places: tuple[str, ...], use: str) -> bool:
    pairs = list(zip(operation.operands, places, strict=True))
    registers = [is_integer(shape) for shape, place in pairs if place == "register"]
    if use == "far":
        return bool(operation.access) and set(places) == {"slot"}
    return (
        (use == "value" or operation.is_condition)
        and len(set(registers)) == len(registers)
        and "constant" not in places[:-1]
        and (operation.takes_constant or "constant" not in places)
    )


def operation_stencil(name: str, operation: Operation, places: tuple[str, ...], use: str) -> str:
    operands = list(zip("abc", operation.operands, places, strict=False))
    lines = [fetch(f"%{letter}", shape, place, letter.upper()) for letter, shape, place in operands]
    if operation.access:
        lines.append((far_address if use == "far" else checked_address)(operation.access))
    lines.append(operation.template.format("%a", "%b", "%c", x=hole("X"), y=hole("Y"), p="%p", n=0))
    if use.startswith("jump"):
        lines += [
            f"%taken = icmp {'ne' if use == 'jump_if' else 'eq'} i32 %r.0, 0",
            "br i1 %taken, label %away, label %onward",
            f"away:\n{leave('@TARGET')}\nonward:\n{go()}",
        ]
    else:
        lines.append(deliver(operation.result))
    for kind in sorted(operation.traps | ({"memory"} if operation.access else set())):
        lines.append(f"trap.{kind}:\n{leave(f'@TRAP_{kind}')}")
    narrow = any(shape.name == "i32" and place == "register" for _, shape, place in operands)
    return stencil(name, *lines, narrow=narrow)


def variants(operation: Operation) -> Iterator[tuple[str, str] | None]:
    """By use, then by the operands' places as digits: a name and its IR, or None where there is no such stencil."""
    for use in USES if operation.is_condition or operation.access else USES[:1]:
        for places in itertools.product(PLACES, repeat=len(operation.operands)):
            name = ".".join((operation.name, *places, use))
            yield (
                (name, operation_stencil(name, operation, places, use)) if is_offered(operation, places, use) else None
            )


def enter(name: str, places: list[str], has_tail_calls: bool) -> str:
    """Makes a frame of X bytes and calls the body. That may leave a tail call at Z: the code, then its arguments."""
    saves = [
        store_at(f"%place{index}", f"i64 {ARGUMENTS[index]}", "%frame", place, "align 8")
        for index, place in enumerate(places)
    ]
    ending = ["ret i64 %result"]
    if has_tail_calls:
        saves.append(write("null", "ptr", "Z"))
        types = ["ptr", *["i64"] * REGISTER_ARGUMENTS]
        ending = [
            "%code = load ptr, ptr %slotZ\n%returns = icmp eq ptr %code, null",
            "br i1 %returns, label %back, label %onward\nback:\nret i64 %result\nonward:",
            *(load_at(f"%word{index}", t, "%slotZ", 8 + 8 * index, "align 8") for index, t in enumerate(types)),
            f"%last = musttail call i64 %code({', '.join(f'{t} %word{index}' for index, t in enumerate(types))})",
            "ret i64 %last",
        ]
    return entry_point(
        name,
        field("%limits", "ptr", "%instance", "WasmContext.limits"),
        load_at("%bound", "ptr", "%limits", abi.STACK_BOUND, IN_RUNTIME),
        f"%needed = getelementptr i8, ptr %bound, i64 {hole('X')}",
        "%top = call ptr @llvm.frameaddress.p0(i32 0)",
        "%full = icmp ult ptr %top, %needed",
        f"br i1 %full, label %overflow, label %room, {RARELY}",
        f"overflow:\n{abi.raise_trap('%trap', list(TRAPS).index('stack'), '%top')}",
        f"room:\n%frame = alloca i8, i64 {hole('X')}, align {SLOT_BYTES}",
        *saves,
        field("%memory", "ptr", "%instance", "WasmContext.memory_base"),
        f"%result = notail call preserve_nonecc i64 @NEXT({PINNED}, i64 poison, {VECTOR} poison)",
        *ending,
    )


def calls() -> Iterator[tuple[str, str]]:
    """Each family goes by the number of arguments, and ends with the wide one. X is the entry or the funcref's slot.

    A wide call has its row at A. A wide tail call has the context's, and passes on the row for results at B.
    """
    entries = field("%entries", "ptr", "%instance", "WasmContext.entries")
    targets = {
        "call": (f"{entries}\n{load_at('%code', 'ptr', '%entries', hole('X'), IN_RUNTIME)}", "%instance"),
        "call_reference": (
            f"{read('%callee', 'i64', 'X')}\n{abi.reference_target('%code', '%callee')}",
            "%code.receiver",
        ),
    }
    for family in ("enter", "tail_enter"):
        places = {str(count): [str(n * SLOT_BYTES) for n in range(count)] for count in range(REGISTER_ARGUMENTS + 1)}
        for form, saved in (places | {"wide": [hole("A"), hole("B")]}).items():
            yield f"{family}_{form}", enter(f"{family}_{form}", saved, family != "enter")
    forms = {
        str(count): [read(f"%in{index}", "i64", name) for index, name in enumerate(VALUE_HOLES[:count])]
        for count in range(REGISTER_ARGUMENTS + 1)
    }
    row = [f"{slot('A')}\n%in0 = ptrtoint ptr %slotA to i64", "%in1 = add i64 %in0, 0"]
    for family, (target, receiver) in targets.items():
        for form, loads in (forms | {"wide": row}).items():
            call = f"%out = call i64 %code(ptr {receiver}{''.join(f', i64 %in{n}' for n in range(len(loads)))})"
            name = f"{family}_{form}"
            yield name, stencil(name, target, *loads, call, go(integer="%out", vector="poison"))
    row = [f"{abi.tail_row('%row')}\n%in0 = ptrtoint ptr %row to i64", read("%in1", "i64", "B")]
    for family, (target, receiver) in targets.items():
        for form, loads in (forms | {"wide": row}).items():
            words = ["ptr %code", f"ptr {receiver}", *(f"i64 %in{n}" for n in range(len(loads)))]
            stores = [store_at(f"%out{n}", word, "%slotZ", 8 * n, "align 8") for n, word in enumerate(words)]
            name = f"tail_{family}_{form}"
            yield name, stencil(name, target, *loads, slot("Z"), *stores, "ret i64 poison")


def gateways() -> Iterator[tuple[str, str]]:
    """What stands in for a function: until function X is compiled, for an import from JavaScript, and as a guard."""
    arguments = ", ".join(["ptr %instance", *(f"i64 {argument}" for argument in ARGUMENTS)])
    called = abi.offset("WasmContext.called_function")
    bodies = {
        "first_call": [
            f"%called = getelementptr i8, ptr %instance, i64 {called}\nstore i64 {hole('X')}, ptr %called",
            f"%result = musttail call i64 @TARGET({arguments})",
        ],
        "compile_called": [
            helper("%compile", "first_call"),
            "%outcome = call hostcc i64 %compile(ptr %instance, i64 %argument0)",
            abi.unless_failed("%outcome"),
            f"%code = inttoptr i64 %outcome to ptr\n%result = musttail call i64 %code({arguments})",
        ],
    }
    for name, callee in (("call_import", "ptr %reference, "), ("call_guarded", "")):
        bodies[name] = [
            f"%words = alloca [{REGISTER_ARGUMENTS} x i64]",
            *(store_at(word, f"i64 {word}", "%words", 8 * n, "align 8") for n, word in enumerate(ARGUMENTS)),
            field("%instance", "ptr", "%reference", "WasmReference.context") if callee else "",
            helper("%call", name),
            "%top = call ptr @llvm.frameaddress.p0(i32 0)",
            f"%outcome = call hostcc i64 %call(ptr %instance, {callee}ptr %words, ptr %top)",
            abi.unless_failed("%outcome"),
            "%result = load i64, ptr %words",
        ]
    for name, lines in bodies.items():
        receiver = "%reference" if name == "call_import" else "%instance"
        yield name, entry_point(name, *lines, "ret i64 %result", receiver=receiver)


def moves() -> Iterator[tuple[str, list[str]]]:
    """These write slot X. A row has its address at B, or is the context's, and Y is an offset in it."""
    in_row = [read("%row", "ptr", "B"), f"%cell = getelementptr i8, ptr %row, i64 {hole('Y')}"]
    for size, t in (("scalar", "i64"), ("vector", VECTOR)):
        yield f"copy_{size}", [read("%value", t, "A"), write("%value", t)]
        yield f"take_{size}", [*in_row, f"%value = load {t}, ptr %cell, align 8", write("%value", t)]
        yield f"give_{size}", [*in_row, read("%value", t, "A"), f"store {t} %value, ptr %cell, align 8"]
        passing = store_at("%cell", f"{t} %value", "%row", hole("Y"), "align 8")
        yield f"pass_{size}", [abi.tail_row("%row"), read("%value", t, "A"), passing]
    yield "spill_integer", [write("%integer", "i64")]
    yield "spill_float", [f"%low = extractelement {VECTOR} %vector, i32 0", write("%low", "i64")]
    yield "spill_vector", [write("%vector", VECTOR)]
    yield "store_constant", [f"%value = zext i32 {hole('A', 'i32')} to i64", write("%value", "i64")]
    yield "store_literal", [f"%value = load {VECTOR}, ptr @LITERAL, align 16", write("%value", VECTOR)]
    yield "clear_scalar", [write("0", "i64")]
    yield (
        "clear_until",
        [
            f"start:\n{slot('X')}\n{slot('Y')}\nbr label %more\nmore:",
            "%place = phi ptr [%slotX, %start], [%following, %more]",
            f"store volatile {VECTOR} zeroinitializer, ptr %place",
            f"%following = getelementptr i8, ptr %place, i64 {SLOT_BYTES}",
            "%unfinished = icmp ult ptr %following, %slotY",
            "br i1 %unfinished, label %more, label %cleared\ncleared:",
        ],
    )


def control() -> Iterator[tuple[str, list[str]]]:
    yield "jump", [leave("@TARGET")]
    yield "return_register", ["ret i64 %integer"]
    yield "return_slot", [read("%value", "i64", "A"), "ret i64 %value"]
    # Each place that may trap has its own way to the function's one `trap`, with what the helper takes in X.
    yield "trap_here", [f"%what = zext i32 {hole('X', 'i32')} to i64", go("@TARGET", "%what", "poison")]
    yield "trap", ["%entered = call ptr @llvm.frameaddress.p0(i32 1)", abi.raise_trap("%trap", "%integer", "%entered")]
    # The table holds X addresses and then the default.
    yield (
        "switch",
        [
            read("%wanted", "i32", "A"),
            f"%index = call i32 @llvm.umin.i32(i32 %wanted, i32 {hole('X', 'i32')})\n%wide = zext i32 %index to i64",
            "%place = getelementptr ptr, ptr @TABLE.far, i64 %wide\n%case = load ptr, ptr %place, align 1",
            leave("%case"),
        ],
    )
    # Takes Y from the budget at X, and goes to the tick when it is spent.
    yield (
        "spend",
        [
            field("%entries", "ptr", "%instance", "WasmContext.entries"),
            load_at("%budget", "i32", "%entries", hole("X"), IN_RUNTIME),
            f"%left = sub i32 %budget, {hole('Y', 'i32')}\nstore i32 %left, ptr %budget.at",
            f"%spent = icmp slt i32 %left, 0\nbr i1 %spent, label %away, label %onward, {RARELY}",
            f"away:\n{leave('@TARGET')}\nonward:\n{leave()}",
        ],
    )
    # For function X at loop Y. The helper may answer with optimized code that finishes the call.
    yield (
        "tick",
        [
            helper("%tick", "tick"),
            f"%answer = call hostcc i64 %tick(ptr %instance, i64 {hole('X')}, i64 {hole('Y')})",
            "switch i64 %answer, label %move [i64 0, label %back i64 -1, label %failed]",
            "move:\n%code = inttoptr i64 %answer to ptr",
            "%result = notail call i64 %code(ptr %instance, ptr %frame)\nret i64 %result",
            f"back:\n{leave('@TARGET')}\nfailed:\n{leave('@TRAP_pending')}",
        ],
    )


def fixed_stencils() -> dict[str, str]:
    """Those that the compiler asks for by name."""
    return {
        **dict(calls()),
        **dict(gateways()),
        **{name: stencil(name, *lines, go()) for name, lines in moves()},
        **{name: stencil(name, *lines) for name, lines in control()},
    }


def all_stencils() -> dict[str, str]:
    return fixed_stencils() | dict(filter(None, itertools.chain(*map(variants, OPERATIONS.values()))))


def module_text(stencils: dict[str, str], architecture: str, is_windows: bool) -> str:
    table = '@TABLE.far = external dso_local global i8, code_model "large"'
    return abi.for_system("\n".join([table, FAKE_USE, *stencils.values(), SWIZZLES[architecture]]), is_windows)
