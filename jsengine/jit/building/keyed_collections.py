"""The methods of Map and Set. They run no script, so what is known of other objects outlives them."""

from jsengine.jit import operations as ops
from jsengine.jit.building import fields
from jsengine.jit.building.builtins import Invocation, inlines
from jsengine.jit.building.walker import Builder
from jsengine.jit.graph import Node
from jsengine.jit.native import K
from jsengine.tables.abi import runtimes


def _receiver(b: Builder, call: Invocation, kind: int | None = None) -> Node:
    """The methods that Map and Set share have the kind as their variant."""
    b.require_kind(call.this, kind or b.image.field(call.callee.data, "NativeFunction", "variant"))
    return call.this


@inlines("map_prototype_get")
def get(b: Builder, call: Invocation) -> Node:
    value = b.runtime(runtimes.COLLECTION_GET, _receiver(b, call, K.KIND_MAP), call.arguments[0])
    return b.emit(ops.SELECT_VALUE, b.same(value, b.graph.hole), b.graph.undefined, value)


@inlines("map_prototype_set")
def put(b: Builder, call: Invocation) -> Node:
    b.runtime(runtimes.COLLECTION_PUT, _receiver(b, call, K.KIND_MAP), *call.arguments[:2])
    return call.this


@inlines("set_prototype_add")
def add(b: Builder, call: Invocation) -> Node:
    b.runtime(runtimes.COLLECTION_PUT, _receiver(b, call, K.KIND_SET), call.arguments[0], b.graph.undefined)
    return call.this


@inlines("collection_prototype_has")
def has(b: Builder, call: Invocation) -> Node:
    return b.runtime(runtimes.COLLECTION_HAS, _receiver(b, call), call.arguments[0])


@inlines("collection_prototype_delete")
def delete(b: Builder, call: Invocation) -> Node:
    return b.runtime(runtimes.COLLECTION_DELETE, _receiver(b, call), call.arguments[0])


@inlines("collection_size_getter")
def size(b: Builder, call: Invocation) -> Node:
    return b.load(fields.TABLE_COUNT, b.load(fields.TABLE, _receiver(b, call)))
