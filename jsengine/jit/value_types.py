"""What a node's value may be, as a set of bits."""

from jsengine.jit.native import KINDS
from jsengine.tables.layouts import FIRST_OBJECT_KIND

NUMBER = 1
BOOLEAN = 2
UNDEFINED = 4
NULL = 8
STRING = 16
SYMBOL = 32
BIGINT = 64
OBJECT = 128
HOLE = 256
INTERNAL = 512  # a cell that no script sees

NULLISH = UNDEFINED | NULL
CELL = STRING | SYMBOL | BIGINT | OBJECT | INTERNAL
ANY = 1023
# Those whose members can be equal with different bits.
COMPARED_BY_CONTENT = NUMBER | STRING | BIGINT

_PRIMITIVE_KINDS = {KINDS["STRING"]: STRING, KINDS["SYMBOL"]: SYMBOL, KINDS["BIGINT"]: BIGINT}


def of_kind(kind: int) -> int:
    return OBJECT if kind >= FIRST_OBJECT_KIND else _PRIMITIVE_KINDS.get(kind, INTERNAL)
