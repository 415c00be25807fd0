"""Scopes, globals and module bindings."""

from jsengine.jit import operations as ops
from jsengine.jit.building import fields
from jsengine.jit.building.walker import Builder, translates
from jsengine.jit.graph import Node
from jsengine.jit.native import LAYOUTS, K
from jsengine.tables.abi import runtimes
from jsengine.tables.abi import value_types as types

LARGEST_INLINE_SCOPE = 12
VALUE_OFFSET = LAYOUTS["Box"]["value"].offset
MODULE_BINDING = fields.word("binding", VALUE_OFFSET, "bindings")


def _scope_at(b: Builder, depth: int) -> Node:
    scope = b.walk.registers[K.SCOPE_REGISTER]
    for _ in range(depth):
        scope = b.load(fields.PARENT, scope)
    return scope


def _slot(index: int) -> ops.Field:
    return fields.tail("Scope", index, ("slot", index))


@translates("PushScope")
def push_scope(b: Builder, size: int) -> None:
    parent = _scope_at(b, 0)
    if size <= LARGEST_INLINE_SCOPE:
        scope = b.allocate(K.KIND_SCOPE, size, [parent, *[b.graph.hole] * size])
    else:
        scope = b.runtime(runtimes.NEW_SCOPE, parent, b.graph.word(size))
    b.walk.registers[K.SCOPE_REGISTER] = scope


@translates("PopScope")
def pop_scope(b: Builder) -> None:
    b.walk.registers[K.SCOPE_REGISTER] = _scope_at(b, 1)


@translates("CloneScope")
def clone_scope(b: Builder) -> None:
    scope = origin = _scope_at(b, 0)
    # Every turn's scope has the size of the first.
    while origin.op is ops.PHI:
        origin = origin.inputs[0]
    if origin.op is ops.ALLOCATE:
        slots = [b.load(_slot(index), scope) for index in range(len(origin.inputs) - 2)]
        copy = b.allocate(K.KIND_SCOPE, len(slots), [origin.inputs[1], *slots])
    else:
        copy = b.runtime(runtimes.CLONE_SCOPE, scope)
    b.walk.registers[K.SCOPE_REGISTER] = copy


@translates("LoadSlot", "LoadFixedSlot")
def load_slot(b: Builder, depth: int, index: int) -> Node:
    scope, slot = _scope_at(b, depth), _slot(index)
    if b.name == "LoadFixedSlot" and scope.is_cell_constant():
        value = b.image.peek(scope.data, slot.offset)
        if value and value not in (K.HOLE, K.UNDEFINED) and b.image.knows(value):
            return b.graph.value(value)
    return b.load(slot, scope)


@translates("StoreSlot")
def store_slot(b: Builder, depth: int, index: int) -> None:
    b.store_traced(_slot(index), _scope_at(b, depth), b.accumulator)


@translates("CheckInitialized")
def check_initialized(b: Builder, name: int) -> Node:
    b.throw_unless(b.differ(b.accumulator, b.graph.hole))
    return b.accumulator


def _constant_in(b: Builder, box: int) -> Node | None:
    constancy, value = b.image.field(box, "Box", "constancy"), b.image.field(box, "Box", "value")
    if not b.image.is_intact(constancy) or value == K.HOLE or not b.image.knows(value):
        return None
    b.assume(constancy)
    return b.graph.value(value)


@translates("LoadBox")
def load_box(b: Builder) -> Node:
    box = b.accumulator
    return (_constant_in(b, box.data) if box.is_cell_constant() else None) or b.load(MODULE_BINDING, box)


@translates("StoreBox")
def store_box(b: Builder, box: Node) -> None:
    b.runtime(runtimes.SET_BOX, box, b.accumulator)


def _global(box: int) -> ops.Field:
    return fields.word("global", VALUE_OFFSET, ("global", box))


@translates("LoadGlobal", "LoadGlobalOrUndefined")
def load_global(b: Builder, slot: int) -> Node:
    box, must_exist = b.code.feedback[slot + 1], b.name == "LoadGlobal"
    if not box and must_exist:
        b.never_ran()
    if not box or b.cautious:
        return b.runtime(runtimes.LOAD_GLOBAL, b.slot_address(slot), b.graph.word(int(must_exist)))
    if constant := _constant_in(b, box):
        return constant
    value = b.load(_global(box), b.graph.value(box))
    b.insist(b.differ(value, b.graph.hole))
    return value


@translates("StoreGlobal")
def store_global(b: Builder, slot: int) -> None:
    box = b.code.feedback[slot + 1]
    if not box:
        b.never_ran()
    if not box or b.cautious or b.image.field(box, "Box", "flags") != K.BOX_VARIES:
        b.runtime(runtimes.STORE_GLOBAL, b.slot_address(slot), b.accumulator, b.strictness)
        return
    known = b.graph.value(box)
    b.insist(b.compare(b.load(fields.BOX_FLAGS, known), "eq", K.BOX_VARIES))
    b.insist(b.differ(b.load(_global(box), known), b.graph.hole))
    b.store_traced(_global(box), known, b.accumulator)


@translates("CoerceThis")
def coerce_this(b: Builder) -> None:
    this = b.walk.registers[K.THIS_REGISTER]
    if this.type == types.OBJECT or this in b.shapes:
        return

    def already_object() -> Node:
        b.require(b.emit(ops.IS_CELL, this))
        b.require(b.compare(b.load(fields.KIND, this), "uge", K.FIRST_OBJECT_KIND))
        return this

    if not this.type & ~types.NULLISH:
        coerced = b.graph.value(b.image.field(b.image.realm, "Realm", "global_object"))
    elif b.hints() & (K.HINT_OTHER | K.HINT_DEOPTIMIZED):
        coerced = b.first_of(already_object, lambda: b.runtime(runtimes.COERCE_THIS, this))
    else:
        coerced = already_object()
    b.walk.registers[K.THIS_REGISTER] = coerced


@translates("CheckConstructing")
def check_constructing(b: Builder) -> None:
    b.throw_unless(b.differ(b.walk.registers[K.NEW_TARGET_REGISTER], b.graph.undefined))
