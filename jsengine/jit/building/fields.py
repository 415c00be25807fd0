"""The fields that compiled code reads and writes, each with the region of the heap that it belongs to."""

from collections.abc import Hashable

from jsengine.jit.native import LAYOUTS, K
from jsengine.jit.operations import INT, TAGGED, WORD, Field
from jsengine.tables.abi import runtimes
from jsengine.tables.abi import value_types as types
from jsengine.tables.layouts import is_traced

STORAGE_OF_SIZE = {1: "u8", 2: "u16", 4: "i32", 8: "i64"}
DEFINED = types.DEFINED


def field(layout: str, name: str, region: Hashable = None, value_type: int = types.INTERNAL) -> Field:
    member = LAYOUTS[layout][name]
    rep = TAGGED if is_traced(member.type) else WORD if member.size == K.WORD_BYTES else INT
    value_type = {TAGGED: value_type, WORD: 0, INT: types.NUMBER}[rep]
    return Field(f"{layout}.{name}", member.offset, STORAGE_OF_SIZE[member.size], rep, region, value_type)


def word(name: str, offset: int, region: Hashable, value_type: int = types.ANY) -> Field:
    return Field(name, offset, "i64", TAGGED, region, value_type)


def tail(layout: str, index: int, region: Hashable, value_type: int = types.ANY) -> Field:
    return word(f"{layout}[{index}]", LAYOUTS[layout].size + index * K.WORD_BYTES, region, value_type)


def header(kind: int, words: int, second_half: int = 0) -> int:
    """The first word of a young cell."""
    size = words * K.WORD_BYTES
    return int(kind | K.YOUNG_IN_HEADER | size << K.HEADER_SIZE_SHIFT | second_half << K.HEADER_FIELD_SHIFT)


KIND = field("Cell", "kind")
SHAPE = field("Object", "shape", "shapes")
OVERFLOW = field("Object", "overflow", runtimes.OVERFLOWS)
# Compiled code only ever adds to the bits for the elements kind, and never reads those through this.
FLAGS = field("Object", "flags", "flags")
PROTOTYPE = field("Shape", "prototype", "prototypes", types.OBJECT)
CAPACITY = field("Vector", "capacity")

VECTOR = field("Array", "vector", runtimes.VECTORS)
ITEMS = field("Array", "items", runtimes.VECTORS)
COUNT = field("Array", "count", runtimes.COUNTS)
LENGTH = field("Array", "length", runtimes.LENGTHS)
ITEM = word("item", 0, runtimes.ITEMS)

STRING_LENGTH = field("String", "length")
ELEMENT_TYPE = field("TypedArray", "element_type")
TYPED_DATA = field("TypedArray", "data")._replace(borrowed=True)
FAST_LENGTH = field("TypedArray", "fast_length")
BUFFER = field("TypedArray", "buffer", None, types.OBJECT)
BUFFER_DATA = field("ArrayBuffer", "data", "buffers")

CODE = field("Function", "code")
CLOSURE_SCOPE = field("Function", "scope")
REALM = field("Function", "realm")
ENTRY = field("Code", "entry", "entries")
CLOSURE_COUNT = field("Code", "closure_count", "closure counts")
PARENT = field("Scope", "parent")
SCOPE_SIZE = field("Scope", "size")
BOX_FLAGS = field("Box", "flags", "box flags")

TABLE = field("Collection", "table", runtimes.TABLES)
TABLE_COUNT = field("OrderedTable", "count", runtimes.TABLES)

SAVED_REGISTERS = field("Coroutine", "registers", "coroutines")
RESUME_OFFSET = field("Coroutine", "offset", "coroutines")
SUSPEND_REASON = field("Coroutine", "reason", "coroutines")


def saved_register(register: int) -> Field:
    return tail("Vector", register, ("saved", register))
