"""Iteration. The second register of a pair is an int32 exactly while an array is iterated without an iterator."""

from jsengine.jit import operations as ops
from jsengine.jit.building import fields
from jsengine.jit.building.properties import require_shapes
from jsengine.jit.building.walker import Builder, translates
from jsengine.jit.graph import Node
from jsengine.jit.native import K
from jsengine.tables.abi import runtimes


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
    if b.hints(1) == K.RECEIVER_OTHER and not b.cautious:
        return _step_iterator(b, pair, target)
    # An iterator that throws is finished.
    b.walk.registers[pair + 1] = b.graph.hole
    value = b.runtime(runtimes.STEP_ITERATION, iterator, position)
    b.walk.registers[pair + 1] = b.emit(ops.LISTED_RESULT, data=1)
    return _unless_done(b, value, target)


def _step_iterator(b: Builder, pair: int, target: int) -> Node:
    iterator, method = b.walk.registers[pair : pair + 2]
    b.insist(b.emit(ops.NOT, b.emit(ops.IS_INT32, method)))
    b.walk.registers[pair + 1] = b.graph.hole
    value = _unless_done(b, b.runtime(runtimes.CALL_NEXT, iterator, _unless_done(b, method, target)), target)
    b.walk.registers[pair + 1] = method
    return value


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
