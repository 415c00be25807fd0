"""The instruction set: a register machine with an accumulator.

An instruction is a 16-bit opcode and its operands, packed. Most instructions that leave a result in the accumulator
also store it in the register `copy`, their last operand, which saves the separate store; the generator names
SINK_REGISTER there when it needs no copy. An instruction that throws writes neither.

A function's constants and cache sites share one array per isolate, its feedback; operands give word indices into it.
Other feedback needs no operand: each 16-bit unit of bytecode has a byte of hints (see HINTS).
"""

from dataclasses import dataclass, replace

# Every frame starts with these registers. The parameters follow them.
FIXED_REGISTERS = (
    "FUNCTION_REGISTER",  # the running closure
    "THIS_REGISTER",  # as passed; HOLE at first in a derived constructor
    "NEW_TARGET_REGISTER",  # undefined unless constructing
    "SCOPE_REGISTER",  # the innermost heap scope; at first the closure's
    "UNDEFINED_REGISTER",  # never written
    "SINK_REGISTER",  # never read
)

# Operand kind: its C type.
OPERAND_TYPES = {
    "read": "uint16_t",  # a register that is read
    "write": "uint16_t",  # a register that is written
    "update": "uint16_t",  # a register that is read, then written
    "list": "uint16_t",  # the first of `count` registers that are read
    "write_pair": "uint16_t",  # the first of two registers that are written
    "update_pair": "uint16_t",  # the first of two registers that are read, then written
    "small": "uint16_t",
    "helper": "uint16_t",  # an index into tables/helpers.py
    "int": "int32_t",
    "target": "int32_t",  # a jump, in 16-bit units from the start of this instruction
    "constant": "uint32_t",
    "property_site": "uint32_t",
    "global_site": "uint32_t",
    "call_site": "uint32_t",
    "literal_site": "uint32_t",
}

# Words of feedback per site. The first word of a property, global or literal site is a constant: its name or keys.
SITE_WORDS = {"property_site": 6, "global_site": 2, "call_site": 1, "literal_site": 2}

# What an instruction has met besides its fast path, which is int32 operands and results. These bits are in its first
# byte of hints.
HINTS = {
    "HINT_DOUBLE": 1,  # an operand or the result was a number, but no int32
    "HINT_STRING": 2,  # both operands of a comparison, either of an Add, or the key of an element access
    "HINT_ODDBALL": 4,  # undefined, null or a boolean
    "HINT_OTHER": 8,  # anything else; for an element access, any other key
    "HINT_OUT_OF_BOUNDS": 16,  # an element access met a hole or an index past the end, or appended
    "HINT_CAUGHT": 32,  # a handler starts here, and has been given an exception
    "HINT_BIGINT": 64,  # both operands of arithmetic; it comes with HINT_OTHER
    "HINT_DEOPTIMIZED": 128,  # compiled code guessed wrong here
}
# An element access with an int32 key records its receivers in its second byte, and in its third the element type of
# the typed array plus one, or 255 after several.
RECEIVER_HINTS = {
    "RECEIVER_ARRAY": 1,
    "RECEIVER_TYPED_ARRAY": 2,
    "RECEIVER_STRING": 4,
    "RECEIVER_OTHER": 8,
    "RECEIVER_GROWN": 16,  # a store has gone past an array's elements, and not just into a hole
}

# Operand of TestType, in the order of their numbers.
TYPE_NAMES = ("undefined", "object", "boolean", "number", "string", "symbol", "bigint", "function")


@dataclass(frozen=True)
class Opcode:
    name: str
    operands: tuple[tuple[str, str], ...]  # (name, kind)
    reads_accumulator: bool
    writes_accumulator: bool
    falls_through: bool
    meaning: str
    # A fused opcode is its first instruction, with a promise that the second follows. Only dispatch differs.
    fuses: tuple[str, str] | None = None

    @property
    def units(self) -> int:
        return 1 + sum(2 if "32" in OPERAND_TYPES[kind] else 1 for _, kind in self.operands)


def op(name: str, operands: str, effects: str, meaning: str) -> Opcode:
    """`effects` has r (reads the accumulator), w (writes it), c (writes it and `copy`) and x (no fall-through)."""
    pairs = [(operand.split(":")[0], operand.split(":")[1]) for operand in operands.split()]
    if "c" in effects:
        pairs.append(("copy", "write"))
    return Opcode(name, tuple(pairs), "r" in effects, "w" in effects or "c" in effects, "x" not in effects, meaning)


BINARY_OPERATORS = {
    **{"Add": "+", "Subtract": "-", "Multiply": "*", "Divide": "/", "Remainder": "%", "Exponentiate": "**"},
    **{"BitAnd": "&", "BitOr": "|", "BitXor": "^", "ShiftLeft": "<<", "ShiftRight": ">>", "ShiftRightUnsigned": ">>>"},
}
COMPARISONS = {
    **{"Equal": "==", "StrictEqual": "==="},
    **{"Less": "<", "Greater": ">", "LessEqual": "<=", "GreaterEqual": ">="},
}
CALL = "callee:read receiver:read"

PLAIN_OPCODES = (
    op("LoadRegister", "source:read", "w", "acc = source"),
    op("StoreRegister", "destination:write", "r", "destination = acc"),
    op("Move", "source:read destination:write", "", "destination = source"),
    op("LoadInt", "value:int", "c", "acc = value"),
    op("LoadSpecial", "bits:small", "c", "acc = undefined, null, true, false or the hole, by its bits"),
    op("LoadConstant", "value:constant", "c", "acc = value"),
    # Variables. These use SCOPE_REGISTER; leaving a scope, by a jump or an exception too, is a Move into it.
    op("PushScope", "size:int", "", "scope = a child of scope with `size` slots, all holes"),
    op("PopScope", "", "", "scope = its parent"),
    op("CloneScope", "", "", "scope = a copy of scope, for the next turn of a loop"),
    op("LoadSlot", "depth:small index:int", "c", "acc = a slot of the scope `depth` parents up"),
    op("LoadFixedSlot", "depth:small index:int", "c", "likewise; once neither a hole nor undefined it never changes"),
    op("StoreSlot", "depth:small index:int", "r", "a slot = acc"),
    op("LoadBox", "", "rc", "acc = the value in the Box acc, a module binding; it may be a hole"),
    op("StoreBox", "box:read", "r", "the value in box = acc"),
    op("CheckInitialized", "name:constant", "rc", "throw a ReferenceError if acc is the hole"),
    op("LoadGlobal", "site:global_site", "c", "acc = a global, or throw a ReferenceError"),
    op("LoadGlobalOrUndefined", "site:global_site", "c", "acc = a global, for typeof"),
    op("StoreGlobal", "site:global_site", "r", "a global = acc"),
    # Properties. A store is strict if the function is.
    op("GetProperty", "owner:read site:property_site", "c", "acc = owner.name; a name is never an array index"),
    op("GetLength", "owner:read site:property_site", "c", "acc = owner.length"),
    op("SetProperty", "owner:read site:property_site", "r", "owner.name = acc"),
    op("DefineProperty", "owner:read site:property_site", "r", "CreateDataPropertyOrThrow(owner, name, acc)"),
    op("GetSuperProperty", "base:read receiver:read site:property_site", "c", "acc = base.[[Get]](name, receiver)"),
    op("GetElement", "owner:read", "rc", "acc = owner[acc]"),
    op("SetElement", "owner:read key:read", "r", "owner[key] = acc"),
    op("DefineElement", "owner:read key:read", "r", "CreateDataPropertyOrThrow(owner, key, acc)"),
    op("GetPrivate", "owner:read key:read site:property_site", "c", "acc = owner.#key, or throw; the site has no name"),
    op("SetPrivate", "owner:read key:read site:property_site", "r", "owner.#key = acc, or throw"),
    op("DefinePrivate", "owner:read key:read site:property_site", "r", "add owner.#key = acc; throw if it is there"),
    op("Delete", "owner:read", "rc", "acc = delete owner[acc]"),
    op("In", "key:read", "rc", "acc = key in acc"),
    op("InstanceOf", "value:read site:call_site", "rc", "acc = value instanceof acc"),
    # Operators.
    *(op(name, "left:read", "rc", f"acc = left {symbol} acc") for name, symbol in BINARY_OPERATORS.items()),
    *(op(name, "left:read", "rc", f"acc = left {symbol} acc") for name, symbol in COMPARISONS.items()),
    op("Increment", "source:read", "c", "acc = ToNumeric(source) + 1"),
    op("Decrement", "source:read", "c", "acc = ToNumeric(source) - 1"),
    op("Negate", "", "rc", "acc = -acc"),
    op("BitNot", "", "rc", "acc = ~acc"),
    op("Not", "", "rc", "acc = !acc"),
    op("TypeOf", "", "rc", "acc = typeof acc"),
    op("TestType", "type:small", "rc", "acc = typeof acc === TYPE_NAMES[type]"),
    op("ToNumber", "", "rc", "acc = +acc"),
    op("ToNumeric", "", "rc", "acc = ToNumeric(acc)"),
    op("ToString", "", "rc", "acc = ToString(acc)"),
    op("ToPropertyKey", "owner:read", "rc", "unless acc is primitive: throw if owner is nullish, else convert acc"),
    # Control. Every backward jump is a Loop, and the accumulator is dead there. Jumps keep the accumulator.
    op("Jump", "target:target", "x", "go to target"),
    op("Loop", "target:target", "x", "poll, count towards optimization, go back to target"),
    op("JumpIfTruthy", "target:target", "r", "if (acc) go to target"),
    op("JumpIfFalsy", "target:target", "r", "if (!acc) go to target"),
    op("JumpIfSpecial", "bits:small sense:small target:target", "r", "if ((acc === special) == sense) go to target"),
    op("JumpIfNullish", "sense:small target:target", "r", "if ((acc is undefined or null) == sense) go to target"),
    *(
        op(f"JumpIf{name}", "left:read sense:small target:target", "r", f"if ((left {symbol} acc) == sense) jump")
        for name, symbol in COMPARISONS.items()
    ),
    op("Switch", "low:int count:small", "r", "`count` Jumps follow: take number acc - low, or else go past them all"),
    op("Return", "", "rx", "return acc; when constructing, return this instead unless acc is an object"),
    op("Throw", "", "rx", "throw acc; a handler starts with the exception in acc"),
    # Calls. An `array` of arguments has no holes.
    op("Call0", f"{CALL} site:call_site", "c", "acc = callee.call(receiver)"),
    op("Call1", f"{CALL} a:read site:call_site", "c", "acc = callee.call(receiver, a)"),
    op("Call2", f"{CALL} a:read b:read site:call_site", "c", "acc = callee.call(receiver, a, b)"),
    op("Call3", f"{CALL} a:read b:read c:read site:call_site", "c", "acc = callee.call(receiver, a, b, c)"),
    op("Call", f"{CALL} first:list count:small site:call_site", "c", "acc = callee.call(receiver, ...registers)"),
    op("CallWithArray", f"{CALL} array:read site:call_site", "c", "acc = callee.call(receiver, ...array)"),
    op("Construct", "callee:read new_target:read first:list count:small site:call_site", "c", "acc = new callee(...)"),
    op("ConstructWithArray", "callee:read new_target:read array:read site:call_site", "c", "likewise, with ...array"),
    op("CallHelper", "helper:helper first:list count:small", "c", "acc = a runtime helper of those registers"),
    op("CoerceThis", "", "", "make THIS_REGISTER an object, as a sloppy function sees it"),
    op("CheckConstructing", "", "", "throw a TypeError if a class constructor was called without new"),
    op("Suspend", "coroutine:read reason:small mode:write", "rw", "save the frame, return acc; resume with a mode"),
    # Allocation.
    op("CreateClosure", "function:constant", "c", "acc = a closure of function over scope"),
    op("CreateObject", "site:literal_site first:list count:small", "c", "acc = {the site's keys: registers}"),
    op("CreateArray", "first:list count:small", "c", "acc = [registers], which may be holes"),
    op("CloneArray", "values:constant", "c", "acc = a new array of those constants"),
    op("AppendElement", "array:read", "r", "add acc, which may be the hole, to the end of an array literal"),
    # Iteration. The pair holds an Iteration (runtime/operations/iteration.pxd), which knows if it finished or threw.
    op(
        "IteratorOpen",
        "iteration:write_pair method:property_site next:property_site",
        "r",
        "iteration = GetIterator(acc)",
    ),
    op(
        "IteratorStep",
        "iteration:update_pair target:target method:call_site generator:call_site",
        "c",
        "acc = the next value, or else go to target",
    ),
    op("IteratorClose", "iteration:update_pair quiet:small", "", "close it unless finished; quiet drops errors"),
    op("ForInPrepare", "", "rc", "acc = an enumerator of the keys of acc, which may be nullish"),
    op("ForInNext", "enumerator:read target:target", "c", "acc = the next key, or else go to target"),
)

# The keys of CreateObject are distinct, no array indices, and at most this many.
MAX_LITERAL_KEYS = 64

JUMP_COMPARISONS = [f"JumpIf{name}" for name in COMPARISONS]
TESTS = ("JumpIfTruthy", "JumpIfFalsy", "JumpIfSpecial", "JumpIfNullish")

# The instructions that each may be fused with, chosen by how often libraries and Octane run the pair. The second may
# itself be a fused pair. Each first instruction has a function in interpreter/shortcuts.pxd.
FUSIONS = {
    "LoadRegister": [
        *("Add", "Subtract", "Multiply", "BitAnd", "BitXor", "StrictEqual", "GetElement", "SetElement", "SetProperty"),
        *("StoreRegister", "StoreSlot", "Return", "ToNumericThenIncrement", "TestType", *TESTS, *JUMP_COMPARISONS),
        *("TestTypeThenJumpIfTruthy", "TestTypeThenJumpIfFalsy"),
    ],
    "LoadInt": [
        *("Add", "Subtract", "Multiply", "BitAnd", "BitOr", "ShiftLeft", "ShiftRight", "ShiftRightUnsigned"),
        *("GetElement", "SetProperty", "StrictEqual", "Call1", *JUMP_COMPARISONS),
    ],
    "LoadConstant": ["Add", "StrictEqual", "JumpIfStrictEqual", "JumpIfEqual", "Call1", "Call2"],
    "LoadSpecial": ["Return", "SetProperty"],
    "Move": ["Move", "Call"],
    "LoadFixedSlot": [
        *("GetProperty", "GetLength", "LoadFixedSlot", "Call0", "Call1", "Call2", "Call3", "InstanceOf"),
        *("JumpIfStrictEqual", "LoadRegisterThenGetElement", "GetPropertyThenGetProperty", "GetPropertyThenCall1"),
        "GetPropertyThenJumpIfStrictEqual",
    ],
    "LoadSlot": ["LoadSlot", "GetProperty", "Call1", "JumpIfFalsy", "LoadIntThenAdd", "LoadIntThenJumpIfStrictEqual"],
    "LoadGlobal": ["GetProperty", "InstanceOf", "GetPropertyThenGetProperty", "GetPropertyThenCall1"],
    "GetProperty": [
        *("GetProperty", "GetLength", "GetElement", "SetProperty", "Call0", "Call1", "Call2", "Return", "Multiply"),
        *(*TESTS, "JumpIfLess", "JumpIfStrictEqual", "LoadRegisterThenGetElement", "LoadIntThenJumpIfStrictEqual"),
        *("LoadConstantThenJumpIfStrictEqual", "GetPropertyThenGetProperty", "GetPropertyThenCall0"),
        *("GetPropertyThenCall1", "GetPropertyThenCall2"),
    ],
    "GetLength": ["JumpIfLess"],
    "Increment": ["Loop", "GetElement", "SetProperty", "LoadRegisterThenGetElement"],
    "ToNumeric": ["Increment"],
    "TestType": ["JumpIfTruthy", "JumpIfFalsy"],
    "CoerceThis": ["GetProperty", "GetPropertyThenGetProperty", "LoadRegisterThenSetProperty"],
}

OPCODES = (
    *PLAIN_OPCODES,
    *(
        replace(first, name=f"{first.name}Then{second}", fuses=(first.name, second))
        for first in PLAIN_OPCODES
        for second in FUSIONS.get(first.name, ())
    ),
)
