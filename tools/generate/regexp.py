"""The stencils of compiled regular expressions."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tools.build.library import cached
from tools.build.sources import PACKAGE, read
from tools.build.stencils import stencil_architecture, stencil_maker
from tools.build.toolchain import find_toolchain
from tools.generate.wasm import enum, verbatim

if TYPE_CHECKING:
    from jsengine.backend.stencils import StencilModule

SOURCES = ("regexp/stencil_sources.py", "backend/stencils.py", "tables/abi/structs.py", "tables/abi/model.py")


def stencil_module(architecture: str, is_windows: bool) -> "StencilModule":
    from jsengine.backend.stencils import StencilModule, for_system
    from jsengine.regexp import stencil_sources as sources

    text = for_system(sources.module_text(sources.all_stencils(architecture), architecture), is_windows)
    return StencilModule(text, sources.VALUE_HOLES, sources.LABEL_HOLES, architecture)


def stencil_tables(architecture: str | None) -> str:
    from jsengine.backend.stencils import Stencil, StencilSet, make_stencils
    from jsengine.regexp import stencil_sources as sources

    # Without an architecture only their names are used.
    stencils = sources.all_stencils(architecture or "x86_64")
    if architecture:
        made = make_stencils(stencil_module(architecture, find_toolchain().is_for_windows))
    else:
        made = StencilSet({name: Stencil(bytearray()) for name in stencils}, [])
    names = [name.removesuffix(".8") for name in stencils if name.endswith(".8")]
    return "".join(
        [
            f"cdef enum:\n    HAS_PATTERN_STENCILS = {int(bool(architecture))}\n",
            f"    PATTERN_STENCIL_COUNT = {len(names)}\n",
            enum("PUT", names),
            enum("PATTERN_HOLE", [*sources.VALUE_HOLES, *sources.LABEL_HOLES]),
            verbatim(
                made.c_source("PATTERN_STENCIL", list(stencils)),
                [f"const void* PATTERN_STENCIL_{part}" for part in ("CODE", "PATCHES", "INDEX", "POOL")],
            ),
        ]
    )


def generate() -> Iterator[tuple[str, str]]:
    architecture = stencil_architecture()
    paths = [Path(__file__), *(PACKAGE / source for source in SOURCES)]
    inputs = [stencil_maker(), *map(read, paths)]
    made = cached("regexp-stencils", ".pxd", inputs, lambda target: target.write_text(stencil_tables(architecture)))
    yield "regexp/stencils_gen.pxd", made.read_text()
