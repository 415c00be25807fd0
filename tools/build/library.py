"""Translates, compiles and links, in parallel and through a cache that is keyed by content.

`JSENGINE_BUILD_CACHE` names the cache's folder, which several checkouts may share. `CC`, `CXX`, `CFLAGS` and `LDFLAGS`
are honoured.
"""

import contextlib
import fcntl
import hashlib
import io
import os
import re
import shlex
import subprocess
import sysconfig
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import Cython
from Cython.Compiler import Main, Options

from tools.build.rewrite import RewriteError, rewrite
from tools.build.sources import ROOT, Module, find_modules, read

CACHE = Path(os.environ.get("JSENGINE_BUILD_CACHE", ROOT / "build" / "cache"))
SHIMS = ROOT / "csrc"
DIRECTIVES = {
    "language_level": 3,
    "cdivision": True,
    "cpow": True,
    "boundscheck": False,
    "wraparound": False,
    "auto_pickle": False,
    "emit_code_comments": False,
    "show_performance_hints": False,
}
FLAGS = [
    *("-O2", "-fPIC", "-fvisibility=hidden", "-fwrapv", "-fno-strict-aliasing", "-fno-math-errno"),
    *("-ffp-contract=off", "-fno-stack-protector", "-DNDEBUG"),
    *shlex.split(os.environ.get("CFLAGS", "")),
]
C_WARNINGS = ["-Werror=implicit-function-declaration", "-Wno-incompatible-pointer-types", "-Wno-discarded-qualifiers"]
EXTRA_FLAGS = re.compile(r"^# jsengine: cflags (.*)$", re.M)


class BuildError(Exception):
    """A step failed; the message is what the compiler said."""


def compiler(variable: str) -> list[str]:
    return shlex.split(os.environ.get(variable) or sysconfig.get_config_var(variable))[:1]


def run(command: list[str]) -> None:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise BuildError(result.stderr)


def cached(name: str, suffix: str, inputs: list[str], make: Callable[[Path], None]) -> Path:
    """The file that `make` writes for these inputs, made only if no build has made it yet."""
    digest = hashlib.sha256("\0".join(inputs).encode()).hexdigest()[:20]
    target = CACHE / f"{name}-{digest}{suffix}"
    if not target.exists():
        with open(target.with_suffix(".lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not target.exists():
                partial = target.with_suffix(f".partial{suffix}")
                make(partial)
                partial.replace(target)
    return target


def translate(module: Module, python_prefixes: tuple[str, ...]) -> Path:
    def make(target: Path) -> None:
        options = Options.CompilationOptions(
            Options.default_options, output_file=str(target), include_path=[str(ROOT)], compiler_directives=DIRECTIVES
        )
        with contextlib.redirect_stderr(io.StringIO()) as messages:
            result = Main.compile_single(str(module.path), options, module.name)
        if result.num_errors:
            raise BuildError(messages.getvalue())
        target.write_text(rewrite(target.read_text("utf-8"), module, python_prefixes), "utf-8")

    recipe = [Cython.__version__, repr(DIRECTIVES), read(Path(__file__).with_name("rewrite.py"))]
    return cached(module.name, ".c", [*recipe, module.fingerprint()], make)


def included_shims(code: str) -> str:
    headers = [SHIMS / name for name in re.findall(r'#include "([\w.]+)"', code)]
    return "".join(read(header) + included_shims(read(header)) for header in headers if header.exists())


def compile_c(name: str, source: Path, extra_flags: list[str]) -> Path:
    code = read(source)
    command = [*compiler("CXX"), "-std=c++17"] if source.suffix == ".cpp" else [*compiler("CC"), *C_WARNINGS]
    command += [*FLAGS, *extra_flags]
    if "Python.h>" in code or 'include "Python.h"' in code:
        command.append(f"-I{sysconfig.get_path('include')}")

    def make(target: Path) -> None:
        run([*command, f"-I{SHIMS}", "-c", str(source), "-o", str(target)])

    return cached(name, ".o", [*command, code, included_shims(code)], make)


def build_object(source: Path, python_prefixes: tuple[str, ...]) -> Path | str:
    """The object file for a module or shim, or else the error message."""
    try:
        if source.suffix != ".pyx":
            return compile_c(source.stem, source, [])
        module = Module(source)
        extra_flags = " ".join(EXTRA_FLAGS.findall(read(source))).split()
        return compile_c(module.name, translate(module, python_prefixes), extra_flags)
    except (BuildError, RewriteError) as error:
        return f"{source.relative_to(ROOT)}: {error}"


def build_objects(sources: list[Path]) -> list[Path]:
    CACHE.mkdir(parents=True, exist_ok=True)
    python_prefixes = tuple(module.c_prefix for module in find_modules() if not module.native)
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(build_object, sources, [python_prefixes] * len(sources)))
    if errors := [result for result in results if isinstance(result, str)]:
        raise BuildError("\n".join(errors))
    return [result for result in results if isinstance(result, Path)]


def runtime_flags() -> list[str]:
    """Links in the few functions that we use of libstdc++, where possible: loading all of it takes a millisecond."""
    query = [*compiler("CXX"), "-print-file-name=libstdc++.a"]
    found = subprocess.run(query, capture_output=True, text=True, check=False)
    if not Path(found.stdout.strip()).is_absolute():
        return []
    return ["-static-libstdc++", "-static-libgcc", "-Wl,--exclude-libs,ALL"]


def build_library(library: Path) -> None:
    """Builds everything into `library`, and lists its importable modules beside it for jsengine/_loader.py."""
    modules = find_modules()
    sources = [module.path for module in modules] + sorted([*SHIMS.glob("*.c"), *SHIMS.glob("*.cpp")])
    objects = build_objects(sorted(sources, key=lambda path: -path.stat().st_size))
    library.parent.mkdir(parents=True, exist_ok=True)
    partial = library.with_suffix(".partial.so")
    flags = [*runtime_flags(), *shlex.split(os.environ.get("LDFLAGS", ""))]
    run([*compiler("CXX"), "-shared", *sorted(map(str, objects)), *flags, "-o", str(partial)])
    partial.replace(library)
    names = sorted(module.name for module in modules if not module.native)
    library.with_name("_built.py").write_text(f"LIBRARY = {library.name!r}\nMODULES = frozenset({names!r})\n")
