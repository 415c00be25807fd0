"""Elements of arrays, typed arrays and strings, by the kinds of receiver that an access has met."""

from functools import partial

from jsengine.jit import operations as ops
from jsengine.jit.building import fields
from jsengine.jit.building.assembler import Way
from jsengine.jit.building.walker import Builder, translates
from jsengine.jit.graph import Node
from jsengine.jit.native import K
from jsengine.jit.operations import BYTES, FLOAT, INT, Field
from jsengine.tables.abi import runtimes
from jsengine.tables.abi import value_types as types

# How far past the end of an array a store may be and certainly leave it dense.
SMALL_GAP = 256
TYPED_FIELDS = {
    element_type: Field(storage, 0, storage, FLOAT if storage in ("float", "double") else INT, BYTES, types.NUMBER)
    for element_type, storage in {
        **{K.ELEMENT_INT8: "i8", K.ELEMENT_UINT8: "u8", K.ELEMENT_UINT8_CLAMPED: "u8"},
        **{K.ELEMENT_INT16: "i16", K.ELEMENT_UINT16: "u16", K.ELEMENT_INT32: "i32", K.ELEMENT_UINT32: "i32"},
        **{K.ELEMENT_FLOAT32: "float", K.ELEMENT_FLOAT64: "double"},
    }.items()
}


def _index(b: Builder, key: Node) -> Node:
    if b.hints() & K.HINT_DOUBLE and b.fallback is None:
        return b.emit(ops.FLOAT_TO_INT32, b.as_number(key))
    return b.as_int32(key)


def require_plain_array(b: Builder, array: Node) -> None:
    """An array whose holes read as undefined, and to which anything may be written."""
    b.require(b.has_bits(b.load(fields.FLAGS, array), K.ARRAY_PLAIN))
    b.assume(b.image.request.no_inherited_elements)


def _may_pass_bounds(b: Builder) -> bool:
    return bool(b.hints() & K.HINT_OUT_OF_BOUNDS) and b.image.is_intact(b.image.request.no_inherited_elements)


def present_item(b: Builder, array: Node, index: Node) -> tuple[Node, Node]:
    count, items = b.load(fields.COUNT, array), b.load(fields.ITEMS, array)
    b.require(b.compare(index, "ult", count))
    item = b.load(fields.ITEM, items, index)
    b.require(b.differ(item, b.graph.hole))
    return items, item


def put_item(b: Builder, array: Node, index: Node, value: Node, region: str | None = None) -> None:
    """Where there is room. With a `region`, all that it touches belongs to that."""
    vector, items, item = (
        field._replace(region=region or field.region) for field in (fields.VECTOR, fields.ITEMS, fields.ITEM)
    )
    owner, start = b.load(vector, array), b.load(items, array)
    b.emit(ops.WIDEN_ELEMENTS, array, b.emit(ops.ELEMENTS_KIND, value))
    b.store(item, start, index, value)
    b.emit(ops.BARRIER, owner, value, start, index, data=0)


def append_item(b: Builder, array: Node, value: Node) -> Node:
    """To a plain array whose count is its length. Gives the new length."""
    if not b.image.request.thorough:
        return b.runtime(runtimes.PUSH, array, value)

    def in_place() -> Node:
        count = b.load(fields.COUNT, array)
        b.require(b.emit(ops.HAS_ROOM, b.load(fields.VECTOR, array), b.load(fields.ITEMS, array), count))
        put_item(b, array, count, value)
        length = b.emit(ops.EXACT_ADD, count, b.graph.int32(1))
        b.store(fields.COUNT, array, length)
        b.store(fields.LENGTH, array, length)
        return length

    return b.first_of(in_place, lambda: b.runtime(runtimes.PUSH, array, value))


def _load_from_array(b: Builder, array: Node, key: Node) -> Node:
    b.require_kind(array, K.KIND_ARRAY)
    index = _index(b, key)

    def absent() -> Node:
        require_plain_array(b, array)
        b.require(b.compare(index, "sge", 0))
        return b.graph.undefined

    return b.first_of(lambda: present_item(b, array, index)[1], *([absent] if _may_pass_bounds(b) else []))


def _store_in_array(b: Builder, array: Node, key: Node, value: Node) -> Node:
    b.require_kind(array, K.KIND_ARRAY)
    if not _may_pass_bounds(b):
        b.require(b.has_bits(b.load(fields.FLAGS, array), K.ELEMENTS_FROZEN, False))
        index = _index(b, key)
        return _overwrite(b, array, index, value, lambda: present_item(b, array, index)[0])
    require_plain_array(b, array)
    index, count = _index(b, key), b.load(fields.COUNT, array)

    def within() -> Node:
        items = b.load(fields.ITEMS, array)
        b.require(b.compare(index, "ult", count))
        return items

    def past_end() -> Node:
        b.require(b.compare(b.emit(ops.SUBTRACT, index, count), "ult", SMALL_GAP))
        b.runtime(runtimes.STORE_PAST_END, array, index, value)
        return value

    return b.first_of(partial(_overwrite, b, array, index, value, within), past_end)


def _overwrite(b: Builder, array: Node, index: Node, value: Node, checked_items: Way) -> Node:
    # What depends only on the array comes before the checks of the index, so that it can leave a loop.
    vector = b.load(fields.VECTOR, array)
    b.emit(ops.WIDEN_ELEMENTS, array, b.emit(ops.ELEMENTS_KIND, value))
    items = checked_items()
    b.store(fields.ITEM, items, index, value)
    b.emit(ops.BARRIER, vector, value, items, index, data=0)
    return value


def require_attached(b: Builder, view: Node) -> None:
    b.require(b.differ(b.load(fields.BUFFER_DATA, b.load(fields.BUFFER, view)), b.graph.word(0)))


def _access_typed(b: Builder, view: Node, key: Node, value: Node | None) -> Node:
    element_type = b.hints(2) - 1
    field = TYPED_FIELDS[element_type]
    b.require_kind(view, K.KIND_TYPED_ARRAY)
    b.require(b.compare(b.load(fields.ELEMENT_TYPE, view), "eq", element_type))
    require_attached(b, view)
    length, data = b.load(fields.FAST_LENGTH, view), b.load(fields.TYPED_DATA, view)
    index = _index(b, key)
    number = _typed_number(b, element_type, value) if value else None

    def within() -> Node:
        if length.op is ops.CONSTANT and length.data < 1 << 31:
            b.require(b.compare(index, "ult", length.data))
        else:
            b.require(b.emit(ops.COMPARE_WORD, b.emit(ops.SIGN_EXTEND, index), length, data="ult"))
        if value and number:
            b.store(field, data, index, number)
            return value
        loaded = b.load(field, data, index)
        return b.emit(ops.UNSIGNED_TO_FLOAT, loaded) if element_type == K.ELEMENT_UINT32 else loaded

    def outside() -> Node:
        # A view of a buffer that can shrink has no fast elements at all.
        b.require(b.differ(length, b.graph.word(0)))
        return value or b.graph.undefined

    return b.first_of(within, *([outside] if b.hints() & K.HINT_OUT_OF_BOUNDS else []))


def _typed_number(b: Builder, element_type: int, value: Node) -> Node:
    if value.rep == ops.BOOL or (b.hints() & K.HINT_OUT_OF_BOUNDS and b.fallback is None):
        value = b.emit(ops.ODDBALL_TO_NUMBER, value)
    if TYPED_FIELDS[element_type].rep == FLOAT:
        return b.as_number(value)
    if element_type == K.ELEMENT_UINT8_CLAMPED:
        return b.emit(ops.CLAMP_TO_BYTE, b.as_number(value))
    return b.emit(ops.SAME_INT32, b.as_number(value, ops.TRUNCATE))


def code_unit(b: Builder, string: Node, index: Node) -> Node:
    """Of a value that is known to be a string."""
    length, data = b.load(fields.STRING_LENGTH, string), b.emit(ops.STRING_DATA, string)
    b.require(b.compare(index, "ult", length))
    return b.emit(ops.CODE_UNIT, string, data, index)


def _load_from_string(b: Builder, string: Node, key: Node) -> Node:
    b.require_kind(string, K.KIND_STRING)
    return b.emit(ops.UNIT_STRING, code_unit(b, string, _index(b, key)))


def _choose(b: Builder, ways: dict[int, Way], in_runtime: Way) -> Node:
    hints, receivers = b.hints(), b.hints(1)
    odd_keys = hints & (K.HINT_STRING | K.HINT_OTHER)
    if not receivers and not odd_keys:
        b.never_ran()
    if b.hints(2) - 1 not in TYPED_FIELDS:
        del ways[K.RECEIVER_TYPED_ARRAY]
    chosen = [way for receiver, way in ways.items() if receivers & receiver]
    past_string = receivers & K.RECEIVER_STRING and hints & K.HINT_OUT_OF_BOUNDS
    if odd_keys or past_string or b.cautious or receivers & ~sum(ways):
        chosen.append(in_runtime)
    return b.first_of(*chosen)


def _hints_address(b: Builder) -> Node:
    return b.graph.word(b.code.hints_address + b.instruction.offset)


@translates("GetElement")
def get_element(b: Builder, owner: Node) -> Node:
    key = b.accumulator
    if owner in b.unmapped_arguments and b.hints(1) and not b.hints() & ~K.HINT_SUSPECTED:
        return present_item(b, owner, b.as_int32(key))[1]
    ways: dict[int, Way] = {
        K.RECEIVER_ARRAY: partial(_load_from_array, b, owner, key),
        K.RECEIVER_TYPED_ARRAY: partial(_access_typed, b, owner, key, None),
        K.RECEIVER_STRING: partial(_load_from_string, b, owner, key),
    }
    return _choose(b, ways, lambda: b.runtime(runtimes.LOAD_KEYED, _hints_address(b), owner, key))


@translates("SetElement")
def set_element(b: Builder, owner: Node, key: Node) -> None:
    value = b.accumulator

    def in_runtime() -> Node:
        b.runtime(runtimes.STORE_KEYED, _hints_address(b), owner, key, value, b.strictness)
        return value

    ways: dict[int, Way] = {
        K.RECEIVER_ARRAY: partial(_store_in_array, b, owner, key, value),
        K.RECEIVER_TYPED_ARRAY: partial(_access_typed, b, owner, key, value),
    }
    _choose(b, ways, in_runtime)


@translates("DefineElement")
def define_element(b: Builder, owner: Node, key: Node) -> None:
    b.runtime(runtimes.DEFINE_KEYED, owner, key, b.accumulator)
