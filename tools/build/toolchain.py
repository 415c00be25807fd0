"""The commands that compile and link, for gcc, clang and clang-cl. Nothing else in the build knows the target.

`CC`, `CXX`, `CFLAGS` and `LDFLAGS` are honoured, and the target is whatever `CC` says it is, so naming a cross compiler
and the target's Python headers is all that a cross build takes.
"""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FLAGS = [
    *("-O2", "-fPIC", "-fvisibility=hidden", "-fwrapv", "-fno-strict-aliasing", "-fno-math-errno"),
    *("-ffp-contract=off", "-fno-stack-protector", "-DNDEBUG"),
]
# The collector keeps what a register or the stack points at or into. Strength reduction may replace the only such
# pointer by one that lies outside the cell, or by its distance from another, so it is off wherever a collection can be.
NO_STRENGTH_REDUCTION = {"gcc": ["-fno-ivopts", "-fno-tree-slsr"], "clang": ["-mllvm", "-disable-lsr"]}
C_WARNINGS = ["-Werror=implicit-function-declaration", "-Wno-incompatible-pointer-types", "-Wno-discarded-qualifiers"]
GCC_ONLY_FLAGS = {"-fno-gcse", "-fno-crossjumping", "-Wno-discarded-qualifiers"}
X86_ONLY_FLAGS = {"-mavx2", "-mpopcnt"}
ELF_AND_MACH_O_FLAGS = {"-fPIC", "-fvisibility=hidden"}
# Microsoft's enumerations are always `int`, and would cut a larger constant short without a word.
CLANG_CL_FLAGS = ["/nologo", "/MD", "/GS-", "/utf-8", "/D_USE_MATH_DEFINES", "-Werror=microsoft-enum-value"]
STRING_OR_LONG = re.compile(r'"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])+\'|\blong (?:long|double)\b|\blong\b')


class BuildError(Exception):
    """A step failed; the message is what the compiler said."""


def run(command: list[str]) -> str:
    try:
        result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    except FileNotFoundError:
        raise BuildError(f"{command[0]} was not found. Building needs gcc or clang, or clang-cl on Windows.") from None
    if result.returncode:
        raise BuildError(result.stdout + result.stderr)
    return result.stdout


def words_of(variable: str) -> list[str]:
    text = os.environ.get(variable, "")
    return shlex.split(text.replace("\\", "/") if sys.platform == "win32" else text)


def widen_longs(code: str) -> str:
    """Cython keeps some intermediate results in a `long`, which native modules count on having 64 bits."""
    return STRING_OR_LONG.sub(lambda match: "long long" if match[0] == "long" else match[0], code)


@dataclass(frozen=True)
class Toolchain:
    """gcc, or clang with its usual options."""

    c: list[str]
    cpp: list[str]
    target: str
    version: str

    @property
    def is_for_windows(self) -> bool:
        return "windows" in self.target or "mingw" in self.target

    @property
    def flags_that_keep_pointers(self) -> list[str]:
        return NO_STRENGTH_REDUCTION["clang" if "clang" in self.version else "gcc"]

    def wants_shim(self, source: Path) -> bool:
        return not source.stem.endswith("_posix" if self.is_for_windows else "_windows")

    def flags(self, source: Path, extra: list[str]) -> list[str]:
        flags = [*(["-std=c++17"] if source.suffix == ".cpp" else C_WARNINGS), *FLAGS, *extra]
        unknown = GCC_ONLY_FLAGS if "clang" in self.version else set()
        if self.is_for_windows:
            unknown = unknown | ELF_AND_MACH_O_FLAGS
        if not self.target.startswith("x86_64"):
            unknown = unknown | X86_ONLY_FLAGS
        return [flag for flag in flags if flag not in unknown]

    def compiler(self, source: Path, extra_flags: list[str]) -> list[str]:
        """The command, short of its include folders, source and output."""
        driver = self.cpp if source.suffix == ".cpp" else self.c
        return [*driver, *self.flags(source, extra_flags), *words_of("CFLAGS")]

    def compile(self, compiler: list[str], source: Path, target: Path) -> None:
        run([*compiler, "-c", str(source), "-o", str(target)])

    def link(self, listing: Path, library: Path) -> None:
        """`listing` names the objects, which are too many for a command line on Windows."""
        run([*self.cpp, "-shared", f"@{listing}", *self.libraries(), *words_of("LDFLAGS"), "-o", str(library)])

    def libraries(self) -> list[str]:
        if self.is_for_windows:
            return ["-static", "-lbcrypt"]
        if "apple" in self.target or "macos" in self.target:
            return ["-Wl,-undefined,dynamic_lookup"]
        # We use a few functions of libstdc++, and loading all of it takes a millisecond.
        if Path(run([*self.cpp, "-print-file-name=libstdc++.a"]).strip()).is_absolute():
            return ["-pthread", "-static-libstdc++", "-static-libgcc", "-Wl,--exclude-libs,ALL"]
        return ["-pthread"]


class ClangCl(Toolchain):
    """clang with Microsoft's options, headers and libraries. Microsoft's own compiler has no computed goto."""

    def flags(self, source: Path, extra: list[str]) -> list[str]:
        flags = [flag for flag in super().flags(source, extra) if not flag.startswith("-std=")]
        standard = ["/std:c++17"] if source.suffix == ".cpp" else []
        return [*CLANG_CL_FLAGS, *standard, *(f"/clang:{flag}" for flag in flags)]

    def compile(self, compiler: list[str], source: Path, target: Path) -> None:
        run([*compiler, "/c", f"/Fo{target}", "--", str(source)])

    def link(self, listing: Path, library: Path) -> None:
        # Dividing 128-bit integers calls clang's own library.
        builtins = run([*self.c, "/clang:--rtlib=compiler-rt", "/clang:-print-libgcc-file-name"]).strip()
        linker = [f"/LIBPATH:{Path(sys.base_prefix, 'libs')}", builtins, "bcrypt.lib", *words_of("LDFLAGS")]
        run([*self.c, "/nologo", "/LD", "/MD", "-fuse-ld=lld", f"@{listing}", f"/Fe{library}", "/link", *linker])


@cache
def find_toolchain() -> Toolchain:
    c, cpp = (
        words_of(name) or shlex.split(sysconfig.get_config_var(name) or "clang-cl")[:1] for name in ("CC", "CXX")
    )
    version = run([*c, "--version"])
    if any("clang-cl" in word for word in c):
        return ClangCl(c, c, version.partition("Target: ")[2].partition("\n")[0], version)
    return Toolchain(c, cpp, run([*c, "-dumpmachine"]).strip(), version)
