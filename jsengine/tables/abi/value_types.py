"""What a value may be, as a set of bits, and how compiled code may hold it."""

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
DEFINED = ANY & ~HOLE
# Those whose members can be equal with different bits.
COMPARED_BY_CONTENT = NUMBER | STRING | BIGINT

REPRESENTATIONS = TAGGED, INT, FLOAT, BOOL, WORD, VOID = "tagged", "int32", "float", "bool", "word", "void"
OF_REPRESENTATION = {TAGGED: ANY, INT: NUMBER, FLOAT: NUMBER, BOOL: BOOLEAN}
