"""Literals, closures, arguments objects, and the helpers of tables/helpers.py."""

from jsengine.jit import operations as ops
from jsengine.jit.building import fields
from jsengine.jit.building.assembler import KnownShapes
from jsengine.jit.building.walker import Builder, translates
from jsengine.jit.graph import Node
from jsengine.jit.native import LAYOUTS, K
from jsengine.tables.abi import runtimes
from jsengine.tables.abi import value_types as types
from jsengine.tables.helpers import HELPERS

LARGEST_INLINE_OBJECT = 24
LONGEST_INLINE_ARRAY = 6


def _with_shape(b: Builder, kind: int, flags: int, shape: int, overflow: Node, rest: list[Node]) -> Node:
    created = b.allocate(kind, flags, [b.graph.value(shape), overflow, *rest])
    b.shapes[created] = KnownShapes(frozenset({shape}), None)
    return created


def _vector(b: Builder, items: list[Node]) -> Node:
    return b.allocate(K.KIND_VECTOR, len(items), items) if items else b.graph.value(K.EMPTY_VECTOR)


def new_object(b: Builder, shape: int, values: list[Node]) -> Node | None:
    """A plain object, unless it is too large to allocate inline."""
    capacity = b.image.field(shape, "Shape", "inline_capacity")
    if not len(values) <= capacity <= LARGEST_INLINE_OBJECT:
        return None
    slots = values + [b.graph.undefined] * (capacity - len(values))
    return _with_shape(b, K.KIND_OBJECT, 0, shape, _vector(b, []), slots)


def _elements_flags(values: list[Node]) -> int:
    """Those for whatever the values may turn out to be."""
    flags = 0
    for value in values:
        if value.type == types.HOLE:
            flags |= K.ELEMENTS_HOLEY
        elif value.rep != ops.INT:
            flags |= K.ELEMENTS_DOUBLES if value.type & types.NUMBER else 0
            flags |= K.ELEMENTS_OTHERS if value.type & ~types.NUMBER else 0
    return flags


def _array_like(b: Builder, kind: int, flags: int, shape: int, slots: list[Node], values: list[Node]) -> Node:
    vector = _vector(b, values)
    items = b.emit(ops.OFFSET, vector, data=LAYOUTS["Vector"].size)
    rest = [vector, items, b.graph.word(len(values) << 32 | len(values))]
    created = _with_shape(b, kind, flags | _elements_flags(values), shape, _vector(b, slots), rest)
    if b.graph.hole not in values:
        b.untouched[created] = values
    return created


def new_array(b: Builder, values: list[Node]) -> Node:
    if len(values) > LONGEST_INLINE_ARRAY:
        return b.runtime(runtimes.NEW_ARRAY, *values)
    return _array_like(b, K.KIND_ARRAY, K.ARRAY_PLAIN, b.image.field(b.image.realm, "Realm", "array_shape"), [], values)


def _extend_literal(b: Builder, array: Node, more: list[Node] | None) -> Node | None:
    """Only registers hold a literal that is under way, so if all its elements are known, another can take its place."""
    values = b.untouched.get(array)
    if values is None or more is None or len(values) + len(more) > LONGEST_INLINE_ARRAY:
        return None
    longer = new_array(b, values + more)
    b.walk.registers[:] = [longer if held is array else held for held in b.walk.registers]
    return longer


@translates("CreateArray")
def create_array(b: Builder, values: list[Node]) -> Node:
    return new_array(b, values)


@translates("CloneArray")
def clone_array(b: Builder, slot: int) -> Node:
    return b.runtime(runtimes.CLONE_ARRAY, b.graph.value(b.code.feedback[slot]))


@translates("AppendElement")
def append_element(b: Builder, array: Node) -> None:
    if not _extend_literal(b, array, [b.accumulator]):
        b.runtime(runtimes.APPEND, array, b.accumulator)


@translates("CreateObject")
def create_object(b: Builder, slot: int, values: list[Node]) -> Node:
    shape = b.code.feedback[slot + 1]
    if not shape:
        b.never_ran()
    return (new_object(b, shape, values) if shape else None) or b.runtime(
        runtimes.NEW_LITERAL, b.slot_address(slot), *values
    )


@translates("CreateClosure")
def create_closure(b: Builder, slot: int) -> Node:
    graph, image = b.graph, b.image
    code, scope = b.code.feedback[slot], b.walk.registers[K.SCOPE_REGISTER]
    if not code:
        b.never_ran()
    flags = image.field(code, "Code", "flags") if code else 0
    # The runtime counts closures, as far as telling one from several.
    if not code or flags & (K.FUNCTION_ASYNC | K.FUNCTION_GENERATOR) or image.field(code, "Code", "closure_count") < 2:
        closure = b.runtime(runtimes.NEW_CLOSURE, graph.value(b.code.address), graph.word(slot), scope)
        b.closures[closure] = code
        return closure
    abilities = K.OBJECT_CALLABLE | (K.OBJECT_CONSTRUCTOR if flags & K.FUNCTION_CONSTRUCTOR else 0)
    entry = graph.word(image.field(image.request.function, "Function", "entry"))
    rest = [entry, graph.value(image.realm), graph.value(code), scope, graph.word(0)]
    shape = image.field(image.realm, "Realm", "function_shape")
    closure = _with_shape(b, K.KIND_FUNCTION, abilities, shape, _vector(b, []), rest)
    b.closures[closure] = code
    return closure


def _arguments_object(b: Builder, argument_list: Node, shape: int, callee: Node) -> Node | None:
    """In an inlined call the arguments are known, and the object is usually never made."""
    values = b.untouched.get(argument_list)
    if not shape or values is None:
        return None
    slots = [b.graph.int32(len(values)), callee, b.graph.value(b.image.request.array_values)]
    return _array_like(b, K.KIND_ARGUMENTS, 0, shape, slots, values)


def _spread_elements(b: Builder, array: Node, iterable: Node) -> Node | None:
    iteration = b.image.field(b.image.realm, "Realm", "array_iteration")
    if iterable not in b.untouched or iterable.inputs[0].data & 0xFF != K.KIND_ARRAY:
        return None
    if b.cautious or not b.image.is_intact(iteration):
        return None
    b.assume(iteration)
    return _extend_literal(b, array, b.untouched[iterable])


def _prototype_of(b: Builder, owner: Node) -> Node:
    """The owner is an ordinary object or a function."""
    prototype = b.load(fields.PROTOTYPE, b.load(fields.SHAPE, owner))
    b.insist(b.differ(prototype, b.graph.word(0)))
    return prototype


@translates("CallHelper")
def call_helper(b: Builder, number: int, values: list[Node]) -> Node:
    name, request = HELPERS[number].name, b.image.request
    result = None
    if name == "create_sloppy_arguments":
        result = _arguments_object(b, values[0], request.sloppy_arguments_shape, values[1])
    elif name == "create_strict_arguments" and request.strict_callee:
        result = _arguments_object(b, values[0], request.strict_arguments_shape, b.graph.value(request.strict_callee))
    elif name == "create_rest" and values[0] in b.untouched:
        result = new_array(b, b.untouched[values[0]][values[1].data :])
    elif name == "spread_elements":
        result = _spread_elements(b, *values)
    elif name == "prototype_of" and not b.cautious:
        result = _prototype_of(b, values[0])
    elif name == "check_destructurable":
        b.throw_unless(b.emit(ops.NOT, b.emit(ops.IS_NULLISH, values[0])))
        result = values[0]
    result = result or b.runtime(runtimes.HELPER_CALLS[number], *values)
    if name in ("create_sloppy_arguments", "create_strict_arguments"):
        b.unmapped_arguments.add(result)
    return result
