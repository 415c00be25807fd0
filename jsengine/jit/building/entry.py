"""Starts a graph: at a function's entry or after a Suspend, from its Arguments, or at a loop, from its frame."""

from jsengine.jit import operations as ops
from jsengine.jit.building import (
    arithmetic,
    calls,
    comparisons,
    control,
    coroutines,
    creation,
    data_views,
    elements,
    fields,
    iteration,
    keyed_collections,
    properties,
    variables,
    visits,
)
from jsengine.jit.building.walker import Builder, Walk, saved_registers
from jsengine.jit.bytecode_map import ACCUMULATOR
from jsengine.jit.graph import Activation, Graph, Node, Unsupported
from jsengine.jit.heap_image import HeapImage
from jsengine.jit.native import LAYOUTS, K
from jsengine.tables.abi import runtimes
from jsengine.tables.abi import value_types as types

# Importing these registers their translators and inliners.
TRANSLATOR_MODULES = (arithmetic, calls, comparisons, control, creation, elements, iteration, properties, variables)
INTRINSIC_MODULES = (data_views, keyed_collections, visits)
LONGEST_BYTECODE = 60000

CALLEE = fields.word("callee", 0, None, types.OBJECT)
THIS = fields.word("this", K.WORD_BYTES, None)
NEW_TARGET = fields.word("new.target", K.WORD_BYTES * 2, None, types.OBJECT | types.UNDEFINED)
VALUES = ops.Field("values", K.ARGUMENTS_VALUES, "i64", ops.WORD, None, 0)
COUNT = ops.Field("count", K.ARGUMENTS_COUNT, "i64", ops.WORD, None, 0)
RESUMPTION = [
    fields.word(name, index * K.WORD_BYTES, None, value_type)
    for index, (name, value_type) in enumerate(
        {"value": fields.DEFINED, "mode": types.NUMBER, "coroutine": types.OBJECT}.items()
    )
]


class CallingBuilder(Builder):
    """Accessors and builtins lead to calls, and calls to those again."""

    call_value = calls.call_value
    call_setter = calls.call_setter


def build_graph(image: HeapImage) -> Graph:
    code = image.root_code
    if code.length > LONGEST_BYTECODE:
        raise Unsupported("too long")
    graph = Graph(image, Activation(code))
    builder = CallingBuilder(graph)
    builder.start_walk(Walk(graph.root, [graph.undefined] * code.field("register_count")))
    base = builder.emit(ops.ENTRY)
    if image.resumed_offset is not None:
        _enter_resumption(builder, base, image.resumed_offset)
        coroutines.run_from_suspend(builder, image.resumed_offset)
    elif image.loop_offset is not None:
        _enter_loop(builder, base, image.loop_offset)
        builder.run(image.loop_offset, code.map.loops[image.loop_offset].last.end)
    else:
        _enter_function(builder, base)
        builder.run(0, code.length)
    graph.analyze()
    may_suspend = code.flags & (K.FUNCTION_ASYNC | K.FUNCTION_GENERATOR) and not image.request.eager
    if may_suspend and image.loop_offset is not None and not any(block.loop for block in graph.blocks):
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
    b.continue_at(0)


def _load_registers(b: Builder, live: int, base: Node, start: int) -> None:
    registers = b.walk.registers
    # A dead register holds whatever was left there.
    b.graph.initial = {register: Node(ops.ANCHOR, []) for register in range(len(registers))}
    for register in saved_registers(live):
        place = fields.word(f"r{register}", start + register * K.WORD_BYTES, None)
        registers[register] = b.graph.initial[register] = b.load(place, base)


def _enter_midway(b: Builder, offset: int) -> None:
    if not any(instruction.form.name == "PushScope" for instruction in b.code.map.at.values()):
        _specialize_scope(b, offset)
    b.continue_at(offset)


def _enter_loop(b: Builder, frame: Node, offset: int) -> None:
    _load_registers(b, b.code.map.live[offset], frame, K.FRAME_REGISTERS)
    _enter_midway(b, offset)


def _enter_resumption(b: Builder, arguments: Node, offset: int) -> None:
    b.instruction = suspend = b.code.map.at[offset]
    registers, values, mode_register = b.walk.registers, b.load(VALUES, arguments), suspend.operands[-1]
    value, mode, coroutine = (b.load(field, values) for field in RESUMPTION)
    live = b.code.map.live[suspend.end] & ~(1 << mode_register)
    _load_registers(b, live, b.load(fields.SAVED_REGISTERS, coroutine), LAYOUTS["Vector"].size)
    registers[mode_register] = mode
    registers[ACCUMULATOR] = value
    if mode_register != K.SINK_REGISTER:
        b.take_checkpoint(suspend.end)
        registers[mode_register] = coroutines.expect_normal_resumption(b, mode)
    _enter_midway(b, suspend.end)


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
