"""The methods of Map and Set. They run no script, so what is known of other objects outlives them."""

from jsengine.jit import operations as ops
from jsengine.jit.building import fields, runtimes
from jsengine.jit.building.intrinsics import Invocation, intrinsic
from jsengine.jit.building.walker import Builder
from jsengine.jit.graph import Node
from jsengine.jit.native import K


def _receiver(b: Builder, call: Invocation, kind: int | None = None) -> Node:
    """The methods that Map and Set share have the kind as their variant."""
    b.require_kind(call.this, kind or b.image.field(call.callee.data, "NativeFunction", "variant"))
    return call.this


@intrinsic("map_prototype_get", 1)
def get(b: Builder, call: Invocation) -> Node:
    value = b.runtime(runtimes.COLLECTION_GET, _receiver(b, call, K.KIND_MAP), call.arguments[0])
    return b.emit(ops.SELECT_VALUE, b.same(value, b.graph.hole), b.graph.undefined, value)


@intrinsic("map_prototype_set", 2)
def put(b: Builder, call: Invocation) -> Node:
    b.runtime(runtimes.COLLECTION_PUT, _receiver(b, call, K.KIND_MAP), *call.arguments[:2])
    return call.this


@intrinsic("set_prototype_add", 1)
def add(b: Builder, call: Invocation) -> Node:
    b.runtime(runtimes.COLLECTION_PUT, _receiver(b, call, K.KIND_SET), call.arguments[0], b.graph.undefined)
    return call.this


@intrinsic("collection_prototype_has", 1)
def has(b: Builder, call: Invocation) -> Node:
    return b.runtime(runtimes.COLLECTION_HAS, _receiver(b, call), call.arguments[0])


@intrinsic("collection_prototype_delete", 1)
def delete(b: Builder, call: Invocation) -> Node:
    return b.runtime(runtimes.COLLECTION_DELETE, _receiver(b, call), call.arguments[0])


@intrinsic("collection_size_getter", 0)
def size(b: Builder, call: Invocation) -> Node:
    return b.load(fields.TABLE_COUNT, b.load(fields.TABLE, _receiver(b, call)))
