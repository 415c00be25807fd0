"""Named and private properties, by the entries of their inline caches."""

from collections.abc import Callable
from functools import partial, reduce

from jsengine.jit import operations as ops
from jsengine.jit.building import fields
from jsengine.jit.building.assembler import KnownShapes, Way
from jsengine.jit.building.walker import Builder, translates
from jsengine.jit.graph import PINNED, Node
from jsengine.jit.heap_image import CacheEntry
from jsengine.jit.native import K
from jsengine.tables.abi import runtimes
from jsengine.tables.abi.accesses import ACCESSES

LOADS = (K.ACCESS_INLINE, K.ACCESS_OVERFLOW, K.ACCESS_CONSTANT, K.ACCESS_HOLDER, K.ACCESS_ACCESSOR)
STORES = (K.ACCESS_INLINE, K.ACCESS_OVERFLOW, K.ACCESS_ADD_INLINE, K.ACCESS_ADD_OVERFLOW, K.ACCESS_ACCESSOR)


def require_shapes(b: Builder, owner: Node, shapes: frozenset[int]) -> None:
    known = b.shapes.get(owner)
    if known and known.shapes <= shapes:
        b.rely_on(known)
        return
    # Every cell has a second word, and only an object's is a shape.
    b.require(b.emit(ops.IS_CELL, owner))
    shape = b.load(fields.SHAPE, owner)
    b.require(reduce(partial(b.emit, ops.EITHER), [b.same(shape, b.graph.value(each)) for each in sorted(shapes)]))
    b.shapes[owner] = KnownShapes(shapes, b.after)


def _require_receiver(b: Builder, owner: Node, entries: list[CacheEntry]) -> None:
    """Primitives are cached under stand-in shapes."""
    kind = b.image.field(entries[0].shape, "Shape", "object_kind")
    if kind == K.KIND_STRING:
        b.require_kind(owner, kind)
    elif kind == K.KIND_FILLER:
        b.require(b.emit(ops.IS_NUMBER, owner))
    else:
        require_shapes(b, owner, frozenset(entry.shape for entry in entries))


def _cached_ways(
    b: Builder,
    owner: Node,
    slot: int,
    key: Node | None,
    accesses: tuple[int, ...],
    access: Callable[[CacheEntry], Node],
) -> tuple[list[Way], bool]:
    """A way for each set of entries that lead to the same place, and whether the runtime is needed besides."""
    entries, incomplete = b.code.property_site(slot)
    if known := b.shapes.get(owner):
        if accesses is LOADS and key is None and len(known.shapes) == 1:
            looked_up = b.image.cache_entries(b.image.annex(*known.shapes))
            entries += [entry for entry in looked_up if entry.key == b.code.feedback[slot] and entry not in entries]
        entries = [entry for entry in entries if entry.shape in known.shapes]
        incomplete = incomplete and len(entries) < len(known.shapes)
    if incomplete:
        return [], True
    groups: dict[object, list[CacheEntry]] = {}
    for entry in entries:
        if entry.access in accesses:
            kind = b.image.field(entry.shape, "Shape", "object_kind")
            likeness = (entry.key, entry.access, entry.offset, entry.target, min(kind, K.FIRST_OBJECT_KIND))
            groups.setdefault(likeness, []).append(entry)

    def way(group: list[CacheEntry]) -> Node:
        if key:
            b.require(b.same(key, b.graph.value(group[0].key)))
        _require_receiver(b, owner, group)
        for entry in group:
            if ACCESSES[entry.access].is_guarded:
                b.assume(entry.guard)
        return access(group[0])

    incomplete = b.cautious or any(entry.access not in accesses for entry in entries)
    return [partial(way, group) for group in groups.values()], incomplete


def _either(b: Builder, ways: list[Way], incomplete: bool, in_runtime: Way) -> Node:
    if not ways and not incomplete:
        raise b.give_up()
    return b.first_of(*ways, in_runtime) if incomplete else b.first_of(*ways)


def _own_slot(b: Builder, owner: Node, entry: CacheEntry, inline: bool) -> tuple[ops.Field, Node]:
    if inline:
        return fields.word(f"slot {entry.offset}", entry.offset * K.WORD_BYTES, entry.key, fields.DEFINED), owner
    return fields.tail("Vector", entry.offset, entry.key, fields.DEFINED), b.load(fields.OVERFLOW, owner)


def constructor_prototype(b: Builder, constructor: Node) -> Node:
    """Of a function that has been given its `prototype`."""
    slot = fields.tail("Vector", K.PROTOTYPE_SLOT, K.NAME_prototype, fields.DEFINED)
    return b.load(slot, b.load(fields.OVERFLOW, constructor))


def _load(b: Builder, owner: Node, receiver: Node, entry: CacheEntry) -> Node:
    if entry.access == K.ACCESS_CONSTANT:
        return b.graph.value(entry.target)
    if entry.access == K.ACCESS_ACCESSOR:
        return b.call_value(b.graph.value(entry.target), receiver, [], may_inline=True)
    if entry.access == K.ACCESS_HOLDER:
        return b.runtime(runtimes.READ_SLOT, b.graph.value(entry.target), b.graph.word(entry.offset))
    return b.load(*_own_slot(b, owner, entry, entry.access == K.ACCESS_INLINE))


def _store(b: Builder, owner: Node, value: Node, entry: CacheEntry) -> Node:
    if entry.access == K.ACCESS_ACCESSOR:
        b.call_setter(b.graph.value(entry.target), owner, value)
        return value
    if entry.access == K.ACCESS_ADD_OVERFLOW:
        b.runtime(runtimes.ENSURE_SLOT, owner, b.graph.word(b.image.field(entry.shape, "Shape", "count")))
    b.store_traced(*_own_slot(b, owner, entry, entry.access in (K.ACCESS_INLINE, K.ACCESS_ADD_INLINE)), value)
    if ACCESSES[entry.access].adds_property:
        b.store_traced(fields.SHAPE, owner, b.graph.value(entry.target))
        # Any other object with the old shape may be this one.
        b.shapes = {node: known for node, known in b.shapes.items() if entry.shape not in known.shapes}
        b.shapes[owner] = KnownShapes(frozenset({entry.target}), PINNED)
    return value


def _get(b: Builder, owner: Node, receiver: Node, slot: int, key: Node | None, in_runtime: Way) -> Node:
    return _either(b, *_cached_ways(b, owner, slot, key, LOADS, partial(_load, b, owner, receiver)), in_runtime)


def _set(b: Builder, owner: Node, slot: int, key: Node | None, runtime: runtimes.Runtime, *more: Node) -> None:
    value = b.accumulator

    def in_runtime() -> Node:
        b.runtime(runtime, b.slot_address(slot), owner, *([key] if key else []), value, *more)
        return value

    _either(b, *_cached_ways(b, owner, slot, key, STORES, partial(_store, b, owner, value)), in_runtime)


@translates("GetProperty")
def get_property(b: Builder, owner: Node, slot: int) -> Node:
    return _get(b, owner, owner, slot, None, lambda: b.runtime(runtimes.LOAD_NAMED, b.slot_address(slot), owner))


@translates("GetSuperProperty")
def get_super(b: Builder, base: Node, receiver: Node, slot: int) -> Node:
    return _get(
        b, base, receiver, slot, None, lambda: b.runtime(runtimes.LOAD_SUPER, b.slot_address(slot), base, receiver)
    )


@translates("GetPrivate")
def get_private(b: Builder, owner: Node, key: Node, slot: int) -> Node:
    return _get(b, owner, owner, slot, key, lambda: b.runtime(runtimes.LOAD_PRIVATE, b.slot_address(slot), owner, key))


@translates("GetLength")
def get_length(b: Builder, owner: Node, slot: int) -> Node:
    def of_array() -> Node:
        b.require_kind(owner, K.KIND_ARRAY)
        length = b.load(fields.LENGTH, owner)
        b.require(b.compare(length, "sge", 0))
        return length

    def of_string() -> Node:
        b.require_kind(owner, K.KIND_STRING)
        return b.load(fields.STRING_LENGTH, owner)

    receivers = b.hints(1)
    ways: list[Way] = [
        way for bit, way in ((K.RECEIVER_ARRAY, of_array), (K.RECEIVER_STRING, of_string)) if receivers & bit
    ]
    incomplete = b.cautious
    if receivers & K.RECEIVER_OTHER:
        cached, incomplete = _cached_ways(b, owner, slot, None, LOADS, partial(_load, b, owner, owner))
        ways += cached
    return _either(b, ways, incomplete, lambda: b.runtime(runtimes.LOAD_LENGTH, b.slot_address(slot), owner))


@translates("SetProperty")
def set_property(b: Builder, owner: Node, slot: int) -> None:
    _set(b, owner, slot, None, runtimes.STORE_NAMED, b.strictness)


@translates("DefineProperty")
def define_property(b: Builder, owner: Node, slot: int) -> None:
    _set(b, owner, slot, None, runtimes.DEFINE_NAMED)


@translates("SetPrivate", "DefinePrivate")
def set_private(b: Builder, owner: Node, key: Node, slot: int) -> None:
    _set(b, owner, slot, key, runtimes.STORE_PRIVATE if b.name == "SetPrivate" else runtimes.DEFINE_PRIVATE)


@translates("Delete")
def delete(b: Builder, owner: Node) -> Node:
    return b.runtime(runtimes.DELETE_KEYED, owner, b.accumulator, b.strictness)
