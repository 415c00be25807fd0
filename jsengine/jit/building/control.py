"""Moves, jumps, returns and throws."""

from jsengine.jit import operations as ops
from jsengine.jit.building.assembler import Label, Unreachable
from jsengine.jit.building.walker import Builder, Catcher, translates
from jsengine.jit.bytecode_map import ACCUMULATOR
from jsengine.jit.folding import known_truth
from jsengine.jit.graph import Node
from jsengine.tables.abi import runtimes


@translates("LoadRegister")
def load_register(b: Builder, source: Node) -> Node:
    return source


@translates("StoreRegister")
def store_register(b: Builder, destination: int) -> None:
    b.walk.registers[destination] = b.accumulator


@translates("Move")
def move(b: Builder, source: Node, destination: int) -> None:
    if destination != ACCUMULATOR:
        b.walk.registers[destination] = source


@translates("LoadInt")
def load_int(b: Builder, number: int) -> Node:
    return b.graph.int32(number)


@translates("LoadSpecial")
def load_special(b: Builder, bits: int) -> Node:
    return b.graph.value(bits)


@translates("LoadConstant")
def load_constant(b: Builder, slot: int) -> Node:
    return b.graph.value(b.code.feedback[slot])


@translates("Jump")
def jump(b: Builder, target: int) -> None:
    raise b.branch([b.edge(b.walk.registers)], [], target)


@translates("Loop")
def loop(b: Builder, header: int) -> None:
    b.close_loop(header)
    raise Unreachable


def fork_on_truth(b: Builder, value: Node, values: list[Node]) -> tuple[Label, Label]:
    if truth := known_truth(b, value):
        return b.fork(truth, values)
    yes, no = b.split(Node(ops.BRANCH_ON_TRUTH, [value]), 2, values)
    return [yes], [no]


@translates("JumpIfTruthy", "JumpIfFalsy")
def jump_on_truth(b: Builder, target: int) -> None:
    raise b.branch(*fork_on_truth(b, b.accumulator, b.walk.registers), target, b.name == "JumpIfTruthy")


@translates("Not")
def logical_not(b: Builder) -> Node:
    if truth := known_truth(b, b.accumulator):
        return b.emit(ops.NOT, truth)
    (yes,), (no,) = fork_on_truth(b, b.accumulator, [b.graph.boolean(False)])
    no.values[0] = b.graph.boolean(True)
    return b.bind([yes, no])[0]


@translates("JumpIfSpecial")
def jump_if_special(b: Builder, bits: int, sense: int, target: int) -> None:
    raise b.branch(*b.fork(b.same(b.accumulator, b.graph.value(bits)), b.walk.registers), target, sense)


@translates("JumpIfNullish")
def jump_if_nullish(b: Builder, sense: int, target: int) -> None:
    raise b.branch(*b.fork(b.emit(ops.IS_NULLISH, b.accumulator), b.walk.registers), target, sense)


@translates("Switch")
def switch(b: Builder, low: int, count: int) -> None:
    value, targets = b.accumulator, b.instruction.targets
    missing = b.graph.word(low + count & 0xFFFFFFFF)
    number = b.first_of(lambda: b.as_int32(value), lambda: b.runtime(runtimes.SWITCH_NUMBER, value, missing))
    case = b.emit(ops.SUBTRACT, number, b.graph.int32(low))
    if case.op is ops.CONSTANT:
        raise b.branch([b.edge(b.walk.registers)], [], targets[case.data if 0 <= case.data < count else count])
    for target, edge in zip(targets, b.split(Node(ops.SWITCH, [case]), count + 1, b.walk.registers), strict=True):
        b.go(target, [edge])
    raise Unreachable


@translates("Return")
def return_value(b: Builder) -> None:
    """Whoever constructs replaces a result that is no object."""
    if b.walk.activation.caller:
        b.walk.returns.append(b.edge([b.accumulator]))
    elif b.image.loop_offset is None:
        b.terminate(Node(ops.RETURN, [b.accumulator]))
    else:
        b.leave()
    raise Unreachable


@translates("Throw")
def throw(b: Builder) -> None:
    if isinstance(catcher := b.handler(), Catcher):
        b.catch(catcher, b.accumulator)
    else:
        b.runtime(runtimes.THROW, b.accumulator)
        b.terminate(Node(ops.UNWIND, []))
    raise Unreachable
