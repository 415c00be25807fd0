"""Starts a graph: at a function's entry, from its Arguments, or at a loop, from the interpreter's frame."""

from jsengine.jit import operations as ops
from jsengine.jit import value_types as types
from jsengine.jit.building import (
    arithmetic,
    calls,
    comparisons,
    control,
    creation,
    elements,
    fields,
    properties,
    runtimes,
    variables,
)
from jsengine.jit.building.walker import ALWAYS_LIVE, Builder, Walk
from jsengine.jit.bytecode_map import ACCUMULATOR, members
from jsengine.jit.graph import Activation, Graph, Node, Unsupported
from jsengine.jit.heap_image import HeapImage
from jsengine.jit.native import K

# Importing these registers their translators.
TRANSLATOR_MODULES = (arithmetic, calls, comparisons, control, creation, elements, properties, variables)
LONGEST_BYTECODE = 60000

CALLEE = fields.word("callee", 0, None, types.OBJECT)
THIS = fields.word("this", K.WORD_BYTES, None)
NEW_TARGET = fields.word("new.target", K.WORD_BYTES * 2, None, types.OBJECT | types.UNDEFINED)
VALUES = ops.Field("values", K.ARGUMENTS_VALUES, "i64", ops.WORD, None, 0)
COUNT = ops.Field("count", K.ARGUMENTS_COUNT, "i64", ops.WORD, None, 0)


class CallingBuilder(Builder):
    """Accessors and builtins lead to calls, and calls to those again."""

    call_value = calls.call_value


def build_graph(image: HeapImage) -> Graph:
    code = image.root_code
    if code.length > LONGEST_BYTECODE:
        raise Unsupported("too long")
    graph = Graph(image, Activation(code))
    builder = CallingBuilder(graph)
    builder.start_walk(Walk(graph.root, [graph.undefined] * code.field("register_count")))
    base = builder.emit(ops.ENTRY)
    if image.loop_offset is None:
        _enter_function(builder, base)
        builder.run(0, code.length)
    else:
        _enter_loop(builder, base, image.loop_offset)
        builder.run(image.loop_offset, code.map.loops[image.loop_offset].last.end)
    graph.analyze()
    may_suspend = code.flags & (K.FUNCTION_ASYNC | K.FUNCTION_GENERATOR) and not image.request.eager
    if may_suspend and not any(block.loop for block in graph.blocks):
        raise Unsupported("each turn leaves for the interpreter")
    return graph


def _enter_function(b: Builder, arguments: Node) -> None:
    graph, code, registers = b.graph, b.code, b.walk.registers
    function = registers[K.FUNCTION_REGISTER] = b.load(CALLEE, arguments)
    registers[K.THIS_REGISTER] = b.load(THIS, arguments)
    registers[K.NEW_TARGET_REGISTER] = b.load(NEW_TARGET, arguments)
    registers[K.SCOPE_REGISTER] = b.load(fields.CLOSURE_SCOPE, function)
    graph.initial = dict(enumerate(registers[: K.UNDEFINED_REGISTER]))
    values, count = b.load(VALUES, arguments), b.load(COUNT, arguments)
    parameters = code.field("parameter_count")
    for index in range(parameters):
        registers[K.FIRST_PARAMETER_REGISTER + index] = b.emit(ops.PARAMETER, values, count, data=index)
    if code.needs_argument_list:
        registers[K.FIRST_PARAMETER_REGISTER + parameters] = b.runtime(runtimes.NEW_ARRAY_FROM, values, count)
    _specialize_scope(b, 0)


def _enter_loop(b: Builder, frame: Node, offset: int) -> None:
    registers = b.walk.registers
    # A dead register holds whatever the interpreter left there.
    b.graph.initial = {register: Node(ops.ANCHOR, []) for register in range(len(registers))}
    for register in members((b.code.map.live[offset] | ALWAYS_LIVE) & ~(1 << ACCUMULATOR | 1 << K.UNDEFINED_REGISTER)):
        place = fields.word(f"r{register}", K.FRAME_REGISTERS + register * K.WORD_BYTES, None)
        registers[register] = b.graph.initial[register] = b.load(place, frame)
    if not any(instruction.writes >> K.SCOPE_REGISTER & 1 for instruction in b.code.map.at.values()):
        _specialize_scope(b, offset)


def _specialize_scope(b: Builder, offset: int) -> None:
    """While a function has one closure, its scope is a constant, and so is whatever is fixed there."""
    code, registers = b.code, b.walk.registers
    scope = b.image.field(b.image.request.function, "Function", "scope")
    b.instruction = code.map.at[offset]
    if not scope or code.field("closure_count") > 1 or b.cautious or not code.map.live[offset] >> K.SCOPE_REGISTER & 1:
        return
    b.take_checkpoint(offset)
    b.site().more_evidence.append((code.address + fields.CLOSURE_COUNT.offset, 4, code.field("closure_count")))
    b.insist(b.same(registers[K.SCOPE_REGISTER], b.graph.value(scope)))
    registers[K.SCOPE_REGISTER] = b.graph.value(scope)
