"""The code that the quick back end pastes for WebAssembly's operations on vectors."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tools.build.library import cached
from tools.build.sources import PACKAGE, read
from tools.build.stencils import stencil_architecture, stencil_maker
from tools.build.toolchain import find_toolchain
from tools.generate.wasm import RECIPES, SOURCES, verbatim

if TYPE_CHECKING:
    from jsengine.backend.stencils import StencilModule

SNIPPETS = "wasm/quick/snippets.py"


def stencil_module(architecture: str, is_windows: bool) -> "StencilModule":
    from jsengine.backend.stencils import StencilModule
    from jsengine.wasm.quick.snippets import module_text

    return StencilModule(module_text(architecture, is_windows), (), (), architecture)


def snippet_tables(architecture: str | None, is_windows: bool) -> str:
    """An operation's snippets run from its start to the next one's."""
    from jsengine.backend.stencils import StencilSet, c_array, make_stencils
    from jsengine.wasm.operations import OPERATIONS
    from jsengine.wasm.quick.snippets import REGISTERS, snippet_names

    order: list[str] = []
    starts = [0] * (min(OPERATIONS) + 1)
    for operation in OPERATIONS.values():
        order += snippet_names(operation) if architecture else []
        starts.append(len(order))
    made = make_stencils(stencil_module(architecture, is_windows)) if architecture else StencilSet({}, [])
    lent = [number for kind in REGISTERS[architecture] for number in kind.lent] if architecture else []
    arrays = {"WASM_SNIPPET_STARTS": struct.pack(f"<{len(starts)}H", *starts), "WASM_SNIPPET_REGISTERS": bytes(lent)}
    names = [*arrays, *(f"WASM_SNIPPET_{part}" for part in ("CODE", "PATCHES", "INDEX", "POOL"))]
    source = "\n".join([made.c_source("WASM_SNIPPET", order), *map(c_array, arrays, arrays.values())])
    return verbatim(source, [f"const void* {name}" for name in names])


def generate() -> Iterator[tuple[str, str]]:
    architecture, is_windows = stencil_architecture(), find_toolchain().is_for_windows
    patterns = (*SOURCES, RECIPES, SNIPPETS)
    paths = [Path(__file__), *(path for pattern in patterns for path in sorted(PACKAGE.glob(pattern)))]
    key = [stencil_maker(), *map(read, paths)]
    made = cached(
        "wasm-snippets", ".pxd", key, lambda target: target.write_text(snippet_tables(architecture, is_windows))
    )
    yield "wasm/snippets_gen.pxd", made.read_text()
