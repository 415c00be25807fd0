"""The getters and setters of DataView, where the byte order is known."""

from jsengine.jit import operations as ops
from jsengine.jit.building import fields
from jsengine.jit.building.builtins import Invocation, inlines
from jsengine.jit.building.elements import TYPED_FIELDS, require_attached
from jsengine.jit.building.walker import Builder
from jsengine.jit.graph import Node
from jsengine.jit.native import K
from jsengine.jit.operations import BYTES, INT, WORD, Field
from jsengine.tables.abi import value_types as types

# Floats are moved as integers, so that their bytes can be reversed.
RAW_FIELDS = TYPED_FIELDS | {
    K.ELEMENT_FLOAT32: Field("i32", 0, "i32", INT, BYTES, types.NUMBER),
    K.ELEMENT_FLOAT64: Field("i64", 0, "i64", WORD, BYTES, 0),
}
DECODERS = {
    K.ELEMENT_UINT32: ops.UNSIGNED_TO_FLOAT,
    K.ELEMENT_FLOAT32: ops.SINGLE_OF_BITS,
    K.ELEMENT_FLOAT64: ops.DOUBLE_OF_BITS,
}
ENCODERS = {K.ELEMENT_FLOAT32: ops.BITS_OF_SINGLE, K.ELEMENT_FLOAT64: ops.BITS_OF_DOUBLE}


def _is_little_endian(b: Builder, flags: list[Node]) -> bool | None:
    if not flags or flags[0] is b.graph.undefined:
        return False
    return bool(flags[0].data) if flags[0].op is ops.CONSTANT and flags[0].rep == ops.BOOL else None


def _address(b: Builder, call: Invocation, field: Field) -> Node:
    b.require_kind(call.this, K.KIND_DATA_VIEW)
    require_attached(b, call.this)
    length, data = b.load(fields.FAST_LENGTH, call.this), b.load(fields.TYPED_DATA, call.this)
    offset = b.emit(ops.ZERO_EXTEND, index := b.as_int32(call.arguments[0]))
    b.require(b.compare(index, "sge", 0))
    b.require(
        b.emit(ops.COMPARE_WORD, b.emit(ops.ADD_WORDS, offset, b.graph.word(_bits(field) // 8)), length, data="ule")
    )
    return b.emit(ops.ADD_WORDS, data, offset)


def _bits(field: Field) -> int:
    return int(field.storage[1:])


def _reversed(b: Builder, value: Node, field: Field) -> Node:
    if field.rep == WORD:
        return b.emit(ops.REVERSE_WORD, value)
    shift = ops.SHIFT_RIGHT if field.storage[0] == "i" else ops.SHIFT_RIGHT_UNSIGNED
    return b.emit(shift, b.emit(ops.REVERSE_INT32, value), b.graph.int32(32 - _bits(field)))


@inlines("get_view_value")
def get_value(b: Builder, call: Invocation) -> Node | None:
    element_type = b.image.field(call.callee.data, "NativeFunction", "variant")
    field, is_little_endian = RAW_FIELDS.get(element_type), _is_little_endian(b, call.arguments[1:])
    if field is None or is_little_endian is None:
        return None
    value = b.load(field, _address(b, call, field))
    if not is_little_endian and _bits(field) > 8:
        value = _reversed(b, value, field)
    return b.emit(DECODERS[element_type], value) if element_type in DECODERS else value


@inlines("set_view_value")
def set_value(b: Builder, call: Invocation) -> Node | None:
    element_type = b.image.field(call.callee.data, "NativeFunction", "variant")
    field, is_little_endian = RAW_FIELDS.get(element_type), _is_little_endian(b, call.arguments[2:])
    if field is None or is_little_endian is None:
        return None
    if element_type in ENCODERS:
        value = b.emit(ENCODERS[element_type], b.as_number(call.arguments[1]))
    else:
        value = b.as_number(call.arguments[1], ops.TRUNCATE)
    if not is_little_endian and _bits(field) > 8:
        value = _reversed(b, value, field)
    b.store(field, _address(b, call, field), value)
    return b.graph.undefined
