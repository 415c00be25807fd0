"""The numbers and tables that come from WebAssembly's operations, and the baseline compiler's stencils."""

import struct
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from tools.build.library import cached
from tools.build.sources import PACKAGE, read
from tools.build.stencils import stencil_architecture, stencil_maker
from tools.build.toolchain import find_toolchain

if TYPE_CHECKING:
    from jsengine.backend.stencils import StencilModule

SOURCES = ("wasm/abi.py", "wasm/stencil_sources.py", "wasm/operations/*.py", "backend/stencils.py")
RECIPES = "wasm/quick/recipes.py"
TABLES = (
    *("tables/layouts/wasm.py", "tables/layouts/core.py"),
    *("tables/abi/structs.py", "tables/abi/model.py", "tables/abi/constants.py"),
)
NO_RESULT = 255
PREFIXES = (0, 0xFC, 0xFD, 0xFE)


def enum(prefix: str, names: list[str]) -> str:
    members = (f"{prefix}_{name}".upper().replace(".", "_") for name in names)
    return "cdef enum:\n" + "".join(f"    {member} = {number}\n" for number, member in enumerate(members))


def verbatim(source: str, declarations: list[str]) -> str:
    return f'cdef extern from *:\n    """\n{source}\n    """\n' + "".join(f"    {line}\n" for line in declarations)


def numbers() -> str:
    from jsengine.wasm import abi
    from jsengine.wasm.operations import OPERATIONS
    from jsengine.wasm.operations.model import CODES_PER_PREFIX

    constants = {
        "WASM_REGISTER_ARGUMENTS": abi.REGISTER_ARGUMENTS,
        "WASM_SLOT_BYTES": abi.SLOT_BYTES,
        "WASM_PAGE_BYTES": abi.PAGE_BYTES,
        "WASM_MEMORY_BOUNDS": abi.MEMORY_BOUNDS,
        "WASM_ENTRY_BUDGET": abi.ENTRY_BUDGET,
        "WASM_WIDE": abi.WIDE,
        "WASM_WIDE_RESULTS": abi.WIDE_RESULTS,
        "WASM_TRAP_KIND_BITS": abi.TRAP_KIND_BITS,
        "WASM_CODES_PER_PREFIX": CODES_PER_PREFIX,
        "WASM_NO_RESULT": NO_RESULT,
        "WASM_FIRST_OPERATION": min(OPERATIONS),
    }
    messages = ", ".join(f'"{message}"' for message in abi.TRAPS.values())
    steps = [*abi.CONTROL_STEPS, *(operation.name for operation in OPERATIONS.values())]
    return "".join(
        [
            "cdef enum:\n" + "".join(f"    {name} = {value}\n" for name, value in constants.items()),
            enum("MACHINE", list(abi.VALUE_TYPES)),
            enum("WASM_TRAP", [*abi.TRAPS, "count"]),
            enum("WASM_HELPER", [*abi.HELPERS, "count"]),
            enum("DO", steps),
            verbatim(
                f"static const char *const WASM_TRAP_MESSAGES[] = {{{messages}}};", ["const char** WASM_TRAP_MESSAGES"]
            ),
        ]
    )


def operation_tables() -> str:
    """An OperationFacts (wasm/steps.pxd) for each step, and the step of each code: plain, then with each prefix."""
    from jsengine.backend.stencils import c_array
    from jsengine.wasm.abi import TRAPS, VALUE_TYPES
    from jsengine.wasm.operations import OPERATIONS
    from jsengine.wasm.operations.model import CODES_PER_PREFIX
    from jsengine.wasm.stencil_sources import variants

    layout = struct.Struct("<3B5B2I")
    facts, steps, first_variant = bytes(layout.size * min(OPERATIONS)), [0] * len(PREFIXES) * CODES_PER_PREFIX, 0
    for number, operation in OPERATIONS.items():
        operands = [VALUE_TYPES.index(shape.value_type) for shape in operation.operands]
        result = VALUE_TYPES.index(operation.result.value_type) if operation.result else NO_RESULT
        details = (len(operands), result, operation.access, operation.lanes, operation.is_condition, first_variant)
        traps = operation.traps | ({"memory"} if operation.access else set())
        facts += layout.pack(*[*operands, 0, 0, 0][:3], *details, sum(1 << list(TRAPS).index(kind) for kind in traps))
        first_variant += len(list(variants(operation)))
        if operation.code is not None:
            prefix, code = divmod(operation.code, CODES_PER_PREFIX)
            steps[PREFIXES.index(prefix) * CODES_PER_PREFIX + code] = number
    arrays = {"WASM_OPERATION_FACTS": facts, "WASM_STEPS_BY_CODE": struct.pack(f"<{len(steps)}H", *steps)}
    return verbatim("\n".join(map(c_array, arrays, arrays.values())), [f"const void* {name}" for name in arrays])


def recipe_tables() -> str:
    """Names from the low-level IR are numbered here, and a function gives what each stands for."""
    from jsengine.backend.stencils import c_array
    from jsengine.tables.abi.structs import RECIPE_LINE
    from jsengine.wasm.operations import OPERATIONS
    from jsengine.wasm.quick.recipes import INPUTS, KINDS, recipe_for

    recipes = [*[[]] * min(OPERATIONS), *map(recipe_for, OPERATIONS.values())]
    lines = [line for recipe in recipes for line in recipe]
    names = sorted({name for line in lines for name in (line.meaning, line.type) if name})
    packed, inputs = b"", b""
    for line in lines:
        meanings = (names.index(name) if name else 0 for name in (line.meaning, line.type))
        packed += RECIPE_LINE.packer.pack(line.number, KINDS.index(line.kind), *meanings, len(line.inputs), len(inputs))
        inputs += bytes(line.inputs)
    starts = list(accumulate(map(len, recipes), initial=0))
    arrays = {
        "WASM_RECIPE_LINES": packed,
        "WASM_RECIPE_INPUTS": inputs,
        "WASM_RECIPE_STARTS": struct.pack(f"<{len(starts)}H", *starts),
    }
    return "".join(
        [
            f"from jsengine.backend.low.ir cimport {', '.join(names)}\n",
            enum("RECIPE", list(KINDS)),
            enum("RECIPE", [*(name[1:] for name in INPUTS), "first_line"]),
            f"cdef enum:\n    RECIPE_MEANING_COUNT = {len(names)}\n",
            f"    RECIPE_MOST_TERMS = {len(INPUTS) + max(map(len, recipes))}\n",
            verbatim("\n".join(map(c_array, arrays, arrays.values())), [f"const void* {name}" for name in arrays]),
            "cdef inline void fill_recipe_meanings(unsigned char* meanings) noexcept nogil:\n",
            *(f"    meanings[{number}] = {name}\n" for number, name in enumerate(names)),
        ]
    )


def stencil_module(architecture: str, is_windows: bool) -> "StencilModule":
    from jsengine.backend.stencils import StencilModule
    from jsengine.wasm import stencil_sources as sources

    text = sources.module_text(sources.all_stencils(), architecture, is_windows)
    return StencilModule(text, sources.VALUE_HOLES, sources.LABEL_HOLES, architecture)


def stencil_tables(architecture: str | None, is_windows: bool) -> str:
    from jsengine.backend.stencils import Stencil, StencilSet, c_array, make_stencils
    from jsengine.wasm import stencil_sources as sources
    from jsengine.wasm.operations import OPERATIONS

    stencils = sources.all_stencils()
    if architecture:
        made = make_stencils(stencil_module(architecture, is_windows))
    else:
        # Without the global, nothing reads them.
        made = StencilSet({name: Stencil(bytearray()) for name in stencils}, [])
    order = {name: number for number, name in enumerate(stencils)}
    # Stencil 0 belongs to no operation, so it can mean that there is none.
    found = [order[each[0]] if each else 0 for operation in OPERATIONS.values() for each in sources.variants(operation)]
    variants = c_array("WASM_STENCIL_VARIANTS", struct.pack(f"<{len(found)}H", *found))
    arrays = [f"const void* WASM_STENCIL_{part}" for part in ("CODE", "PATCHES", "INDEX", "POOL", "VARIANTS")]
    return "".join(
        [
            enum("STENCIL", list(sources.fixed_stencils())),
            enum("HOLE", [*sources.VALUE_HOLES, *sources.LABEL_HOLES]),
            verbatim(f"{made.c_source('WASM_STENCIL', list(stencils))}\n{variants}", arrays),
        ]
    )


def generate() -> Iterator[tuple[str, str]]:
    architecture, is_windows = stencil_architecture(), find_toolchain().is_for_windows
    paths = [Path(__file__), *(path for pattern in (*SOURCES, *TABLES) for path in sorted(PACKAGE.glob(pattern)))]
    inputs = [stencil_maker(), *map(read, paths)]
    makers = {
        "numbers": numbers,
        "facts": operation_tables,
        "recipes": recipe_tables,
        "stencils": lambda: stencil_tables(architecture, is_windows),
    }
    for name, maker in makers.items():
        key = [*inputs, read(PACKAGE / RECIPES)] if name == "recipes" else inputs
        made = cached(f"wasm-{name}", ".pxd", key, lambda target: target.write_text(maker()))  # noqa: B023
        yield f"wasm/{name}_gen.pxd", made.read_text()
