"""The native functions that compiled code calls where it has no fast path, and what each may do."""

from collections.abc import Hashable

from jsengine.jit import value_types as types
from jsengine.jit.building.fields import ARRAY_REGIONS, DEFINED, OVERFLOW, TABLE
from jsengine.jit.native import FUNCTIONS
from jsengine.jit.operations import BOOL, EVERYTHING, INT, TAGGED, TYPE_OF_REPRESENTATION, VOID, YOUTH, Runtime
from jsengine.tables.helpers import HELPERS


def _runtime(
    name: str, rep: str, result: int, listed: int | None, writes: tuple[Hashable, ...], can_fail: bool, throws: bool
) -> Runtime:
    result = result if rep == TAGGED else TYPE_OF_REPRESENTATION.get(rep, 0)
    return Runtime(name, FUNCTIONS[name], rep, result, listed, writes, can_fail, throws)


def general(name: str, rep: str = TAGGED, result: int = DEFINED, listed: int | None = None) -> Runtime:
    """May run any script."""
    return _runtime(name, rep, result, listed, (EVERYTHING,), True, True)


def throwing(name: str, rep: str = TAGGED, result: int = DEFINED, writes: tuple[Hashable, ...] = ()) -> Runtime:
    """Runs no script."""
    return _runtime(name, rep, result, None, (YOUTH, *writes), True, True)


def collecting(name: str, rep: str = TAGGED, result: int = DEFINED) -> Runtime:
    """Changes nothing, and fails only if the script is stopped."""
    return _runtime(name, rep, result, None, (YOUTH,), True, False)


def plain(
    name: str, rep: str = TAGGED, result: int = DEFINED, listed: int | None = None, writes: tuple[Hashable, ...] = ()
) -> Runtime:
    return _runtime(name, rep, result, listed, writes, False, False)


NUMERIC = types.NUMBER | types.BIGINT

ADD = general("add_any", result=NUMERIC | types.STRING)
ADD_TO_STRING = general("add_any", result=types.STRING)
ADD_PRIMITIVES = throwing("add_any", result=types.STRING)
APPLY_OPERATOR = general("apply_operator", result=NUMERIC)
STEP = general("step_value", result=NUMERIC)
NEGATE = general("negate_value", result=NUMERIC)
BIT_NOT = general("bit_not_value", result=NUMERIC)
TO_NUMBER = general("number_of_any", result=types.NUMBER)
TO_NUMERIC = general("to_numeric", result=NUMERIC)
TO_STRING = general("to_string_or_rope", result=types.STRING)
TO_KEY = general("property_key_of_any")
IS_ORDERED = general("are_ordered", BOOL)
LOOSELY_EQUAL = general("loosely_equal", BOOL)
STRICTLY_EQUAL = collecting("strictly_equal", BOOL)
TYPE_OF = plain("type_name_of_any", result=types.STRING)
HAS_TYPE = plain("any_has_type", BOOL)
SWITCH_NUMBER = plain("switch_number", INT)
INSTANCE_OF = general("instance_of", BOOL)
HAS_KEY = general("has_key_in", BOOL)

LOAD_NAMED = general("load_named")
LOAD_SUPER = general("load_super")
STORE_NAMED = general("store_named", VOID)
DEFINE_NAMED = general("define_named", VOID)
LOAD_PRIVATE = general("load_private")
STORE_PRIVATE = general("store_private", VOID)
DEFINE_PRIVATE = general("define_private", VOID)
LOAD_LENGTH = general("load_length")
READ_SLOT = plain("read_slot")
ENSURE_SLOT = plain("ensure_slot", VOID, writes=(OVERFLOW.region,))
LOAD_KEYED = general("load_computed")
STORE_KEYED = general("store_keyed", VOID)
DEFINE_KEYED = general("define_keyed", VOID)
DELETE_KEYED = general("delete_keyed", result=types.BOOLEAN)
STORE_PAST_END = throwing("store_past_end", VOID, writes=ARRAY_REGIONS)
PUSH = throwing("push_item", INT, writes=ARRAY_REGIONS)
POP = plain("pop_item", writes=ARRAY_REGIONS)
APPEND = throwing("append_literal_element", VOID, writes=ARRAY_REGIONS)
COLLECTION_GET = collecting("collection_get", result=types.ANY)
COLLECTION_HAS = collecting("collection_has", BOOL)
COLLECTION_PUT = throwing("collection_put", VOID, writes=(TABLE.region,))
COLLECTION_DELETE = throwing("collection_delete", BOOL, writes=(TABLE.region,))

LOAD_GLOBAL = general("load_global")
STORE_GLOBAL = general("store_global", VOID)
# It may fire a watchpoint.
SET_BOX = plain("set_box", VOID, writes=(EVERYTHING,))
NEW_SCOPE = plain("new_scope", result=types.INTERNAL)
CLONE_SCOPE = plain("clone_scope", result=types.INTERNAL)
NEW_CLOSURE = plain("closure_of_constant", result=types.OBJECT)
NEW_INSTANCE = plain("new_object_with_shape", result=types.OBJECT)
NEW_LITERAL = plain("create_literal", result=types.OBJECT, listed=1)
NEW_ARRAY = plain("new_array_from_values", result=types.OBJECT, listed=0)
NEW_ARRAY_FROM = plain("new_array_from_values", result=types.OBJECT)
NEW_ARRAY_TO_MAP = throwing("new_array_to_map", result=types.OBJECT)
CLONE_ARRAY = plain("array_of_constants", result=types.OBJECT)
COERCE_THIS = throwing("coerce_this", result=types.OBJECT)
CREATE_THIS = general("create_this", result=types.OBJECT)

CALLS = [general(f"call_any{count}") for count in range(4)]
CALL_LIST = general("call_any", listed=2)
CALL_WITH_ARRAY = general("call_any_with_array")
CONSTRUCT = general("construct_any", result=types.OBJECT, listed=2)
CONSTRUCT_WITH_ARRAY = general("construct_any_with_array", result=types.OBJECT)
THROW = throwing("throw_value")
CATCH = collecting("catch_exception")

OPEN_ITERATION = general("open_iteration", VOID, listed=1)
STEP_ITERATION = general("step_listed_iteration", result=types.ANY, listed=0)
CALL_NEXT = general("call_next", result=types.ANY)
CLOSE_ITERATION = general("close_listed_iteration", VOID, listed=1)
START_ENUMERATION = general("start_enumeration", result=types.INTERNAL)
NEXT_ENUMERATED = general("next_enumerated", result=types.STRING | types.HOLE)

HELPER_CALLS = [
    general(f"helper_{number}", result=types.ANY, listed=0)._replace(name=helper.name)
    for number, helper in enumerate(HELPERS)
]
