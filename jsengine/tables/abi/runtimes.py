"""The native functions that optimized code calls where it has no fast path, with their types and what each may do.

A row gives a function's path and how many words it takes after the isolate. It must name every region of the heap that
the function may write.
"""

from typing import NamedTuple

from jsengine.tables.abi import value_types as types
from jsengine.tables.abi.value_types import BOOL, DEFINED, INT, TAGGED, VOID

EVERYTHING = "everything"
YOUTH = "youth"
OVERFLOWS, TABLES = "overflows", "tables"
ARRAY_REGIONS = VECTORS, COUNTS, LENGTHS, ITEMS = "vectors", "counts", "lengths", "items"


class Runtime(NamedTuple):
    home: str
    name: str
    parameters: int
    rep: str
    type: int
    # The inputs from this one on are passed as the address and the length of an array.
    listed: int | None
    writes: tuple[str, ...]
    can_fail: bool
    throws: bool  # something that a script can catch


Regions = tuple[str, ...]
RUNTIMES: list[Runtime] = []


def _row(
    path: str, parameters: int, rep: str, result: int, listed: int | None, writes: Regions, can_fail: bool, throws: bool
) -> Runtime:
    home, _, name = path.rpartition(".")
    result = result if rep == TAGGED else types.OF_REPRESENTATION.get(rep, 0)
    RUNTIMES.append(Runtime(home, name, parameters, rep, result, listed, writes, can_fail, throws))
    return RUNTIMES[-1]


def general(path: str, parameters: int, rep: str = TAGGED, result: int = DEFINED, listed: int | None = None) -> Runtime:
    """May run any script."""
    return _row(path, parameters, rep, result, listed, (EVERYTHING,), True, True)


def throwing(path: str, parameters: int, rep: str = TAGGED, result: int = DEFINED, writes: Regions = ()) -> Runtime:
    """Runs no script."""
    return _row(path, parameters, rep, result, None, (YOUTH, *writes), True, True)


def collecting(path: str, parameters: int, rep: str = TAGGED, result: int = DEFINED) -> Runtime:
    """Changes nothing, and fails only if the script is stopped."""
    return _row(path, parameters, rep, result, None, (YOUTH,), True, False)


def plain(
    path: str,
    parameters: int,
    rep: str = TAGGED,
    result: int = DEFINED,
    listed: int | None = None,
    writes: Regions = (),
) -> Runtime:
    return _row(path, parameters, rep, result, listed, writes, False, False)


NUMERIC = types.NUMBER | types.BIGINT

ADD = general("jit.support.add_any", 2, result=NUMERIC | types.STRING)
ADD_TO_STRING = general("jit.support.add_any", 2, result=types.STRING)
ADD_PRIMITIVES = throwing("jit.support.add_any", 2, result=types.STRING)
APPLY_OPERATOR = general("runtime.operations.operators.apply_operator", 3, result=NUMERIC)
STEP = general("runtime.operations.operators.step_value", 2, result=NUMERIC)
NEGATE = general("runtime.operations.operators.negate_value", 1, result=NUMERIC)
BIT_NOT = general("runtime.operations.operators.bit_not_value", 1, result=NUMERIC)
TO_NUMBER = general("jit.support.number_of_any", 1, result=types.NUMBER)
TO_NUMERIC = general("runtime.operations.conversions.to_numeric", 1, result=NUMERIC)
TO_STRING = general("runtime.operations.conversions.to_string_or_rope", 1, result=types.STRING)
TO_KEY = general("jit.support.property_key_of_any", 2)
IS_ORDERED = general("jit.support.are_ordered", 3, BOOL)
LOOSELY_EQUAL = general("runtime.operations.operators.loosely_equal", 2, BOOL)
STRICTLY_EQUAL = collecting("runtime.operations.operators.strictly_equal", 2, BOOL)
TYPE_OF = plain("jit.support.type_name_of_any", 1, result=types.STRING)
HAS_TYPE = plain("jit.support.any_has_type", 2, BOOL)
SWITCH_NUMBER = plain("jit.support.switch_number", 2, INT)
INSTANCE_OF = general("runtime.operations.operators.instance_of", 2, BOOL)
HAS_KEY = general("runtime.operations.operators.has_key_in", 2, BOOL)

LOAD_NAMED = general("ic.named.load_named", 2)
LOAD_SUPER = general("ic.named.load_super", 3)
STORE_NAMED = general("ic.named.store_named", 4, VOID)
DEFINE_NAMED = general("ic.named.define_named", 3, VOID)
LOAD_PRIVATE = general("ic.named.load_private", 3)
STORE_PRIVATE = general("ic.named.store_private", 4, VOID)
DEFINE_PRIVATE = general("ic.named.define_private", 4, VOID)
LOAD_LENGTH = general("jit.support.load_length", 2)
READ_SLOT = plain("jit.support.read_slot", 2)
ENSURE_SLOT = plain("objects.object.ensure_slot", 2, VOID, writes=(OVERFLOWS,))
LOAD_KEYED = general("jit.support.load_computed", 3)
STORE_KEYED = general("ic.keyed.store_keyed", 5, VOID)
DEFINE_KEYED = general("ic.keyed.define_keyed", 3, VOID)
DELETE_KEYED = general("ic.keyed.delete_keyed", 3, result=types.BOOLEAN)
STORE_PAST_END = throwing("jit.support.store_past_end", 3, VOID, writes=ARRAY_REGIONS)
PUSH = throwing("jit.support.push_item", 2, INT, writes=ARRAY_REGIONS)
POP = plain("jit.support.pop_item", 1, writes=ARRAY_REGIONS)
APPEND = throwing("interpreter.operations.append_literal_element", 2, VOID, writes=ARRAY_REGIONS)
COLLECTION_GET = collecting("runtime.data.ordered_table.collection_get", 2, result=types.ANY)
COLLECTION_HAS = collecting("runtime.data.ordered_table.collection_has", 2, BOOL)
COLLECTION_PUT = throwing("runtime.data.ordered_table.collection_put", 3, VOID, writes=(TABLES,))
COLLECTION_DELETE = throwing("runtime.data.ordered_table.collection_delete", 2, BOOL, writes=(TABLES,))

LOAD_GLOBAL = general("ic.sites.load_global", 2)
STORE_GLOBAL = general("ic.sites.store_global", 3, VOID)
# It may fire a watchpoint.
SET_BOX = plain("objects.box.set_box", 2, VOID, writes=(EVERYTHING,))
NEW_SCOPE = plain("objects.function.new_scope", 2, result=types.INTERNAL)
CLONE_SCOPE = plain("interpreter.operations.clone_scope", 1, result=types.INTERNAL)
NEW_CLOSURE = plain("jit.support.closure_of_constant", 3, result=types.OBJECT)
NEW_INSTANCE = plain("objects.object.new_object_with_shape", 1, result=types.OBJECT)
NEW_LITERAL = plain("ic.sites.create_literal", 2, result=types.OBJECT, listed=1)
NEW_ARRAY = plain("objects.array.new_array_from_values", 2, result=types.OBJECT, listed=0)
NEW_ARRAY_FROM = plain("objects.array.new_array_from_values", 2, result=types.OBJECT)
NEW_ARRAY_OF_HOLES = throwing("jit.support.new_array_of_holes", 1, result=types.OBJECT)
NEW_ARRAY_TO_MAP = throwing("jit.support.new_array_to_map", 1, result=types.OBJECT)
CLONE_ARRAY = plain("jit.support.array_of_constants", 1, result=types.OBJECT)
COERCE_THIS = throwing("interpreter.operations.coerce_this", 1, result=types.OBJECT)
CREATE_THIS = general("runtime.operations.calls.create_this", 1, result=types.OBJECT)

CALL_WITH_ARRAY = general("jit.support.call_any_with_array", 3)
CONSTRUCT = general("jit.support.construct_any", 4, result=types.OBJECT, listed=2)
CONSTRUCT_WITH_ARRAY = general("jit.support.construct_any_with_array", 3, result=types.OBJECT)
THROW = throwing("runtime.errors.throw_value", 1)
CATCH = collecting("runtime.errors.catch_exception", 0)

OPEN_ITERATION = general("runtime.operations.iteration.open_iteration", 2, VOID, listed=1)
STEP_ITERATION = general("jit.support.step_listed_iteration", 1, result=types.ANY, listed=0)
CALL_NEXT = general("runtime.operations.iteration.call_next", 2, result=types.ANY)
VALUE_OF_RESULT = general("jit.support.value_of_any_result", 1, result=types.ANY)
SETTLE_CURSOR = plain("builtins.keyed.collection_iterator.settle_cursor", 1, BOOL, writes=("iterators", "iterated"))
STEP_STRING = throwing(
    "builtins.text.string_iterator.step_string_iterator", 1, result=types.STRING, writes=("iterators",)
)
IS_EMPTY_VIEW = plain("jit.support.is_empty_view", 1, BOOL)
CLOSE_ITERATION = general("jit.support.close_listed_iteration", 2, VOID, listed=1)
START_ENUMERATION = general("runtime.operations.enumeration.start_enumeration", 1, result=types.INTERNAL)
NEXT_ENUMERATED = general("runtime.operations.enumeration.next_enumerated", 1, result=types.STRING | types.HOLE)
