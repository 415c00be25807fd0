"""Moves, jumps, returns and iteration."""

from jsengine.jit import operations as ops
from jsengine.jit.building import fields, runtimes
from jsengine.jit.building.assembler import Label, Unreachable
from jsengine.jit.building.properties import require_shapes
from jsengine.jit.building.walker import Builder, Catcher, translates
from jsengine.jit.bytecode_map import ACCUMULATOR
from jsengine.jit.folding import known_truth
from jsengine.jit.graph import Node
from jsengine.jit.native import K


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


# Iteration. The second register of the pair is an int32 exactly while an array is being iterated without an iterator.


def _steps_only_arrays(b: Builder, pair: int) -> bool:
    """Opening an iteration gathers no feedback, but its first step does."""
    instructions = b.code.map.at
    following = instructions.get(b.instruction.end)
    while following and not following.reads >> pair & 1:
        following = instructions.get(following.end)
    if following is None or following.form.name != "IteratorStep":
        return False
    b.site().more_evidence += b.code.evidence(following.offset)
    return bool(b.code.hints[following.offset + 1] == K.RECEIVER_ARRAY)


@translates("IteratorOpen")
def iterator_open(b: Builder, pair: int) -> None:
    iterable, realm = b.accumulator, b.image.realm
    untouched = b.image.field(realm, "Realm", "array_iteration")
    if not b.cautious and b.image.is_intact(untouched) and _steps_only_arrays(b, pair):
        require_shapes(b, iterable, frozenset({b.image.field(realm, "Realm", "array_shape")}))
        b.insist(b.compare(b.load(fields.LENGTH, iterable), "ule", K.MAX_DENSE_LENGTH))
        b.assume(untouched)
        b.walk.registers[pair : pair + 2] = [iterable, b.graph.int32(0)]
    else:
        b.runtime(runtimes.OPEN_ITERATION, iterable, b.graph.undefined, b.graph.undefined)
        b.walk.registers[pair : pair + 2] = [b.emit(ops.LISTED_RESULT, data=index) for index in range(2)]


@translates("IteratorStep")
def iterator_step(b: Builder, pair: int, target: int) -> Node:
    if not b.hints(1):
        b.never_ran()
    iterator, position = b.walk.registers[pair : pair + 2]
    if b.hints(1) == K.RECEIVER_ARRAY and not b.cautious:
        return _step_array(b, pair, target)
    # An iterator that throws is finished.
    b.walk.registers[pair + 1] = b.graph.hole
    value = b.runtime(runtimes.STEP_ITERATION, iterator, position)
    b.walk.registers[pair + 1] = b.emit(ops.LISTED_RESULT, data=1)
    return _unless_done(b, value, target)


def _step_array(b: Builder, pair: int, target: int) -> Node:
    array, position = b.walk.registers[pair : pair + 2]
    b.require_kind(array, K.KIND_ARRAY)
    count = b.load(fields.COUNT, array)
    b.insist(b.compare(count, "eq", b.load(fields.LENGTH, array)))
    items = b.load(fields.ITEMS, array)
    index = b.as_int32(position)
    more, done = b.fork(b.compare(index, "ult", count), b.walk.registers)
    for edge in done:
        edge.values[pair + 1] = b.graph.hole
    b.go(target, done)
    b.walk.registers = b.bind(more)
    value = b.load(fields.ITEM, items, index)
    b.insist(b.differ(value, b.graph.hole))
    b.walk.registers[pair + 1] = b.emit(ops.ADD, index, b.graph.int32(1))
    return value


def _unless_done(b: Builder, value: Node, target: int) -> Node:
    more, done = b.fork(b.differ(value, b.graph.hole), b.walk.registers)
    b.go(target, done)
    b.walk.registers = b.bind(more)
    return value


@translates("IteratorClose")
def iterator_close(b: Builder, pair: int, quiet: int) -> None:
    iterator, position = b.walk.registers[pair : pair + 2]
    b.walk.registers[pair + 1] = b.graph.hole

    def nothing_to_close() -> Node:
        b.require(b.emit(ops.EITHER, b.emit(ops.IS_INT32, position), b.same(position, b.graph.hole)))
        return b.graph.undefined

    def close() -> Node:
        b.runtime(runtimes.CLOSE_ITERATION, b.graph.word(quiet), iterator, position)
        return b.graph.undefined

    b.first_of(nothing_to_close, close)


@translates("ForInPrepare")
def for_in_prepare(b: Builder) -> Node:
    return b.runtime(runtimes.START_ENUMERATION, b.accumulator)


@translates("ForInNext")
def for_in_next(b: Builder, enumerator: Node, target: int) -> Node:
    return _unless_done(b, b.runtime(runtimes.NEXT_ENUMERATED, enumerator), target)
