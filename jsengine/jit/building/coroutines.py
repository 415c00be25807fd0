"""Generators and async functions. Each stretch from one Suspend to the next is a unit, called like a function.

Such a unit reads the registers that it needs from the coroutine, and writes back only those that it has changed.
"""

from jsengine.jit import operations as ops
from jsengine.jit.building import fields
from jsengine.jit.building.control import return_value
from jsengine.jit.building.walker import Builder, saved_registers, translates
from jsengine.jit.graph import Node
from jsengine.jit.native import K

MOST_REGISTERS_SAVED_INLINE = 64


@translates("Suspend")
def suspend(b: Builder, coroutine: Node, reason: int, mode: int) -> None:
    graph, registers, end = b.graph, b.walk.registers, b.instruction.end
    is_root = b.walk.activation is graph.root
    kept = saved_registers(b.code.map.live[end] & ~(1 << mode))
    if is_root and b.image.resumed_offset is not None:
        saved = b.load(fields.SAVED_REGISTERS, coroutine)
        for register in kept:
            if registers[register] is not graph.initial[register]:
                b.store_traced(fields.saved_register(register), saved, registers[register])
    elif len(registers) > MOST_REGISTERS_SAVED_INLINE or (is_root and b.image.loop_offset is not None):
        raise b.leave()
    else:
        values = [value if register in kept else graph.undefined for register, value in enumerate(registers)]
        b.store_traced(fields.SAVED_REGISTERS, coroutine, b.allocate(K.KIND_VECTOR, len(values), values))
    b.store(fields.RESUME_OFFSET, coroutine, graph.int32(end))
    b.store(fields.SUSPEND_REASON, coroutine, graph.int32(reason))
    return_value(b)


def run_from_suspend(b: Builder, offset: int) -> None:
    """Each loop around the Suspend is entered in the middle, so the rest of its first turn is translated by itself."""
    code_map = b.code.map
    start = code_map.at[offset].end
    for header, extent in sorted(code_map.loops.items(), reverse=True):
        if header <= offset < extent.last.end:
            b.translate_range(start, extent.last.end)
            start = header
    b.run(start, b.code.length)


def expect_normal_resumption(b: Builder, mode: Node) -> Node:
    if b.cautious:
        return mode
    b.insist(b.emit(ops.COMPARE_WORD, mode, b.graph.int32(K.RESUME_NEXT), data="eq"))
    return b.graph.int32(K.RESUME_NEXT)
