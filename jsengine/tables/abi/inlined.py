"""The builtins that compiled code recognizes by their entries, and does in place.

A row needs its function declared in its home's `.pxd`, and `inline_<name>` in one of the INLINERS of jit/building/.
A row with a `stencil` is done in place by baseline code too.
"""

from typing import NamedTuple


class Inlined(NamedTuple):
    home: str
    name: str
    # A call with fewer is left to the builtin.
    least_arguments: int
    # Of baseline/stencils/, for calls with exactly that many arguments, or one; and the stencil that checks `this`.
    stencil: str = ""
    receiver_check: str = ""

    @property
    def stencil_arguments(self) -> int:
        return max(self.least_arguments, 1)


INLINERS = ("bigints", "data_views", "enumeration", "iterators", "methods", "numbers", "visits")
MATH, NUMBER, STRING = "numbers.math", "numbers.number", "text.string_prototype"
ROWS = (
    *(Inlined(MATH, f"math_{name}", 1) for name in "abs ceil clz32 fround round sqrt trunc unary".split()),
    Inlined(MATH, "math_floor", 1, "floor"),
    Inlined(MATH, "math_imul", 2, "imul"),
    Inlined(MATH, "math_max", 2, "max"),
    Inlined(MATH, "math_min", 2, "min"),
    Inlined(MATH, "math_pow", 2),
    Inlined(MATH, "math_random", 0),
    *(Inlined(NUMBER, f"number_is_{name}", 1) for name in ("finite", "integer", "nan")),
    Inlined("numbers.bigint", "as_n_bits", 2),
    Inlined("numbers.bigint", "bigint_constructor", 1),
    Inlined(STRING, "string_char_at", 0, "char_at", "check_string"),
    Inlined(STRING, "string_char_code_at", 0, "char_code_at", "check_string"),
    Inlined(STRING, "string_code_point_at", 0),
    Inlined("text.string_constructor", "string_from_char_code", 1),
    Inlined("indexed.array_callbacks", "visit_elements", 1),
    Inlined("indexed.array_constructor", "array_is_array", 1, "is_array"),
    Inlined("indexed.array_constructor", "construct_array", 0),
    Inlined("indexed.array_mutators", "array_prototype_pop", 0),
    Inlined("indexed.array_mutators", "array_prototype_push", 1, "push", "check_array"),
    Inlined("indexed.array_searches", "array_prototype_at", 1),
    Inlined("indexed.typed_array_prototype", "typed_array_length_getter", 0),
    Inlined("fundamental.function_constructor", "function_prototype_apply", 2),
    Inlined("fundamental.function_constructor", "function_prototype_call", 0),
    Inlined("fundamental.object_constructor", "object_has_own", 2),
    Inlined("fundamental.object_prototype", "object_prototype_has_own_property", 1),
    Inlined("control.iterator_prototype", "next_by_step", 0),
    Inlined("indexed.array_iterator", "iterate_array_like", 0),
    Inlined("indexed.typed_array_prototype", "iterate_typed_array", 0),
    Inlined("text.string_iterator", "iterate_string", 0),
    *(Inlined("keyed.collections", f"collection_{view}", 0) for view in ("entries", "keys", "values")),
    Inlined("keyed.collections", "collection_prototype_delete", 1),
    Inlined("keyed.collections", "collection_prototype_has", 1),
    Inlined("keyed.collections", "collection_size_getter", 0),
    Inlined("keyed.map", "map_prototype_get", 1),
    Inlined("keyed.map", "map_prototype_set", 2),
    Inlined("keyed.set", "set_prototype_add", 1),
    Inlined("structured.data_view", "get_view_value", 1),
    Inlined("structured.data_view", "set_view_value", 2),
)
INLINED_BUILTINS = {row.name: row for row in ROWS}
