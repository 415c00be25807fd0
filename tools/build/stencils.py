"""Whether the build can make stencils, and for which processor."""

import platform
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from tools.build.sources import PACKAGE
from tools.build.toolchain import find_toolchain

ARCHITECTURES = {"x86_64": "x86_64", "amd64": "x86_64", "arm64": "aarch64", "aarch64": "aarch64"}
GENERATORS = ("baseline", "regexp", "snippets", "wasm")
OBJECTS = "backend/objects"
WHAT_IS_LACKING = (
    "This build has no stencils, so it lacks WebAssembly, the baseline tier and compiled regular expressions. "
    "They need an x86-64 or AArch64 processor, and either llvmlite or a source distribution to build from."
)


def stencil_architecture() -> str | None:
    """None where there are no stencils."""
    toolchain = find_toolchain()
    # clang-cl does not tell its target.
    processor = platform.machine().lower() if toolchain.target == "windows" else toolchain.target.partition("-")[0]
    architecture = ARCHITECTURES.get(processor)
    if toolchain.is_for_windows:
        return architecture if find_spec("llvmlite") and architecture == "x86_64" else None
    return architecture if find_spec("llvmlite") or (PACKAGE / OBJECTS).is_dir() else None


def stencil_maker() -> str:
    """For the key of a cached step."""
    maker = version("llvmlite") if find_spec("llvmlite") else OBJECTS
    return f"{stencil_architecture()} {find_toolchain().is_for_windows} {maker}"


def carry_objects(package: Path) -> None:
    """Compiles the stencils of all systems but Windows into that copy of the package."""
    (package / OBJECTS).mkdir(exist_ok=True)
    for generator in GENERATORS:
        for architecture in set(ARCHITECTURES.values()):
            module = import_module(f"tools.generate.{generator}").stencil_module(architecture, False)
            (package / OBJECTS / module.file_name()).write_bytes(module.object_code())
