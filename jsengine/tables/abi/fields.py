"""The fields that optimized code reads and writes, each with the region of the heap that it belongs to."""

from typing import NamedTuple

from jsengine.tables.abi import value_types as types

# Regions cannot overlap. Besides these, each property key, each index in a scope and each global is one.
REGIONS = (
    "constant",  # what never changes
    "everything",
    "youth",  # that a new cell is still young: written by whatever may collect
    "bytes",  # of array buffers
    "unseen",  # an array that `map` is filling
    *"assumptions string_text shapes overflows flags prototypes vectors counts lengths items buffers".split(),
    *"entries closure_counts box_flags bindings tables coroutines suspensions enumerators iterators iterated".split(),
)


class KnownField(NamedTuple):
    path: str
    region: str = "constant"
    type: int = types.INTERNAL
    # It points outside the heap, at memory that lasts only as long as the cell that it was read from.
    is_borrowed: bool = False


FIELDS = {
    "KIND": KnownField("Cell.kind"),
    "SHAPE": KnownField("Object.shape", "shapes"),
    "OVERFLOW": KnownField("Object.overflow", "overflows"),
    # Compiled code only ever adds to the bits for the elements kind, and never reads those through this.
    "FLAGS": KnownField("Object.flags", "flags"),
    "PROTOTYPE": KnownField("Shape.prototype", "prototypes", types.OBJECT),
    "VECTOR": KnownField("Array.vector", "vectors"),
    "ITEMS": KnownField("Array.items", "vectors"),
    "COUNT": KnownField("Array.count", "counts"),
    "LENGTH": KnownField("Array.length", "lengths"),
    "STRING_LENGTH": KnownField("String.length"),
    "BIGINT_LENGTH": KnownField("BigInt.length"),
    "CAPACITY": KnownField("Vector.capacity"),
    "ELEMENT_TYPE": KnownField("TypedArray.element_type"),
    "TYPED_DATA": KnownField("TypedArray.data", is_borrowed=True),
    "FAST_LENGTH": KnownField("TypedArray.fast_length"),
    "BUFFER": KnownField("TypedArray.buffer", type=types.OBJECT),
    "BUFFER_DATA": KnownField("ArrayBuffer.data", "buffers"),
    "BUFFER_BYTES": KnownField("ArrayBuffer.data", "buffers", is_borrowed=True),
    "BYTE_OFFSET": KnownField("TypedArray.byte_offset"),
    "KEYS": KnownField("Enumerator.keys"),
    "KEY_POSITION": KnownField("Enumerator.position", "enumerators"),
    "ENUMERATED": KnownField("Enumerator.source", type=types.OBJECT),
    "ENUMERATED_SHAPE": KnownField("Enumerator.shape"),
    "PLAIN_SHAPE": KnownField("Enumerator.plain_shape"),
    "CODE": KnownField("Function.code"),
    "CLOSURE_SCOPE": KnownField("Function.scope"),
    "REALM": KnownField("Function.realm"),
    "ENTRY": KnownField("Code.entry", "entries"),
    "NATIVE_ENTRY": KnownField("Callable.entry", "entries"),
    "PARENT": KnownField("Scope.parent"),
    "GETTER": KnownField("Accessor.getter", type=types.OBJECT | types.UNDEFINED),
    "BOX_FLAGS": KnownField("Box.flags", "box_flags"),
    "BINDING": KnownField("Box.value", "bindings", types.ANY),
    "TABLE": KnownField("Collection.table", "tables"),
    "TABLE_COUNT": KnownField("OrderedTable.count", "tables"),
    "TABLE_USED": KnownField("OrderedTable.used", "tables"),
    "HAS_CURSORS": KnownField("OrderedTable.has_cursors", "iterators"),
    "SUCCESSOR": KnownField("OrderedTable.successor", "tables"),
    "CURSOR_TABLE": KnownField("CollectionIterator.table", "iterated"),
    "CURSOR_POSITION": KnownField("CollectionIterator.position", "iterators"),
    "CURSOR_VIEW": KnownField("CollectionIterator.view"),
    "ITERATED_SOURCE": KnownField("ArrayIterator.source", "iterated", types.OBJECT),
    "ITERATED_INDEX": KnownField("ArrayIterator.position", "iterators"),
    "ITERATION_MODE": KnownField("ArrayIterator.mode"),
    "ITERATED_STRING": KnownField("StringIterator.subject", "iterated", types.STRING),
    "STRING_POSITION": KnownField("StringIterator.position", "iterators"),
    "SAVED_REGISTERS": KnownField("Coroutine.registers", "suspensions"),
    "COROUTINE_STATE": KnownField("Coroutine.state", "coroutines"),
    "RESUME_OFFSET": KnownField("Coroutine.offset", "coroutines"),
    "SUSPEND_REASON": KnownField("Coroutine.reason", "coroutines"),
    "CALLEE": KnownField("Arguments.callee", type=types.OBJECT),
    "THIS": KnownField("Arguments.this", type=types.ANY),
    "NEW_TARGET": KnownField("Arguments.new_target", type=types.OBJECT | types.UNDEFINED),
    "ARGUMENT_VALUES": KnownField("Arguments.values"),
    "ARGUMENT_COUNT": KnownField("Arguments.count"),
}
# What only the lowering of operations touches. The offset of "CacheEntry.key" is AT_CACHE_ENTRY_KEY.
OFFSETS = {
    "Isolate": "top end frame countdown stack_bound load_cache load_cache_mask",
    "Cell": "gc",
    "String": "data wide",
    "BigInt": "not_shape negative",
    "Shape": "inline_capacity",
    "Vector": "capacity",
    "Watchpoint": "intact",
    "CacheEntry": "key shape offset access target guard",
    "Frame": "caller pc code",
    "UnitArea": "unit base caller",
}
