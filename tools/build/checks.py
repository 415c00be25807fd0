"""Adds the checked build's assertions to the C of a module, wherever the type of a cell is known.

A field may be used only on a kind of cell that has it, and an item of a counted tail only below the count. The
collector and the writers and readers of images are left alone, since they handle cells that are forwarded or half made.
"""

import re
from collections.abc import Iterator

from jsengine.tables.layouts import kinds, layouts
from tools.build.rewrite import FUNCTION_BODY

UNCHECKED_LAYERS = ("heap", "image")
CELL_TYPE = r"struct __pyx_t_8jsengine_4heap_\d+\w+_cells_gen_(\w+) (?:const )?\*"
VARIABLE = re.compile(rf"{CELL_TYPE}(__pyx_v_\w+)\b")
ACCESS = re.compile(rf"(\(\({CELL_TYPE}\)__pyx_v_\w+\)|(?<![\w.>])__pyx_v_\w+)->(\w+)(\[)?")
# Every cell has a header, and caches compare any cell's second word with a shape.
UNIVERSAL_FIELDS = ("kind", "gc", "words", "shape")


def field_names(layout_name: str) -> Iterator[tuple[str, int]]:
    layout = layouts()[layout_name]
    yield from ((field.name, field.offset) for field in layout.fields)
    if layout.tail:
        yield layout.tail.split()[1], layout.size


def kinds_with(layout_name: str, field: str) -> str:
    """As a C array of bits. A layout that has no kind of its own refines its base's."""
    wanted = next(each for each in field_names(layout_name) if each[0] == field.removeprefix("__pyx_"))
    numbers = [number for number, layout in kinds().values() if wanted in field_names(layout.name)]
    base = layouts()[layout_name].base
    numbers = numbers or [number for number, layout in kinds().values() if layout is base]
    bits = sum(1 << number for number in numbers)
    return "(const uint64_t[]){" + ", ".join(f"{bits >> shift & (1 << 64) - 1}ULL" for shift in range(0, 256, 64)) + "}"


def closing_bracket(code: str, start: int) -> int:
    depth = 1
    for bracket in re.compile(r"[][]").finditer(code, start):
        depth += 1 if bracket[0] == "[" else -1
        if depth == 0:
            return bracket.start()
    raise ValueError("an index has no end")


def check_accesses(code: str, variables: dict[str, str], function: str) -> str:
    pieces, position = [], 0
    while access := ACCESS.search(code, position):
        cell, cast, field, opens_index = access.groups()
        name = cast or variables.get(cell)
        pieces.append(code[position : access.start()])
        position = access.end()
        if name is None or field in UNIVERSAL_FIELDS:
            pieces.append(access[0])
            continue
        complaint = f'"jsengine: {function} used {name}.{field}'
        check = f'js_require_kind({cell}, {kinds_with(name, field)}, {complaint} of another kind of cell")'
        pieces.append(f"((__typeof__({cell})){check})->{field}{opens_index or ''}")
        if opens_index and layouts()[name].counted and layouts()[name].tail.endswith(f" {field}"):
            end = closing_bracket(code, position)
            index = check_accesses(code[position:end], variables, function)
            # The address just past the last item may be taken.
            slack = int(code[: access.start()].rstrip("(").endswith("&"))
            pieces.append(f'js_require_index({cell}, {index}, {slack}, {complaint} out of bounds")')
            position = end
    return "".join([*pieces, code[position:]])


def add_checks(code: str, layer: str) -> str:
    def function(match: re.Match[str]) -> str:
        variables = {variable: layout for layout, variable in VARIABLE.findall(match[0])}
        name = re.search(r"(\w+)\(", match[0])
        return check_accesses(match[0], variables, name[1] if name else "a function")

    return code if layer in UNCHECKED_LAYERS else FUNCTION_BODY.sub(function, code)
