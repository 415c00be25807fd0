"""Translates, compiles and links, in parallel and through a cache that is keyed by content.

`JSENGINE_BUILD_CACHE` names the cache's folder, which several checkouts may share.
"""

import contextlib
import hashlib
import io
import os
import re
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import Cython
from Cython.Compiler import Main, Options

from tools.build import probing
from tools.build.rewrite import RewriteError, rewrite
from tools.build.sources import ROOT, Module, find_modules, read
from tools.build.toolchain import BuildError, find_toolchain, widen_longs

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
IS_CHECKED = bool(os.environ.get("JSENGINE_CHECKED"))
# No collection starts while one of their functions is on the stack with work left to do on a cell.
LAYERS_THAT_NEVER_COLLECT = ("backend", "heap")
EXTRA_FLAGS = re.compile(r"^# jsengine: cflags (.*)$", re.M)


@contextlib.contextmanager
def one_at_a_time(path: Path) -> Iterator[None]:
    """Spares builds that share a cache from doing the same work. They are correct without it, as on Windows."""
    with open(path, "w") as lock:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(name: str, suffix: str, inputs: list[str], make: Callable[[Path], object]) -> Path:
    """The file that `make` writes for these inputs, made only if no build has made it yet."""
    digest = hashlib.sha256("\0".join(inputs).encode()).hexdigest()[:20]
    target = CACHE / f"{name}-{digest}{suffix}"
    if not target.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with one_at_a_time(target.with_suffix(".lock")):
            if not target.exists():
                partial = target.with_suffix(f".partial{os.getpid()}{suffix}")
                make(partial)
                partial.replace(target)
    return target


def run_cython(module: Module) -> Path:
    directives = DIRECTIVES if module.native else {**DIRECTIVES, "freethreading_compatible": True}

    def make(target: Path) -> None:
        options = Options.CompilationOptions(
            Options.default_options, output_file=str(target), include_path=[str(ROOT)], compiler_directives=directives
        )
        with contextlib.redirect_stderr(io.StringIO()) as messages:
            result = Main.compile_single(str(module.path), options, module.name)
        if result.num_errors:
            raise BuildError(messages.getvalue())

    return cached(module.name, ".cython.c", [Cython.__version__, repr(directives), module.fingerprint()], make)


def translate(module: Module, python_prefixes: tuple[str, ...]) -> Path:
    def edit(target: Path) -> None:
        target.write_text(rewrite(translation.read_text("utf-8"), module, python_prefixes), "utf-8")

    translation = run_cython(module)
    rules = [read(Path(__file__).with_name(name)) for name in ("rewrite.py", "sources.py")]
    return cached(module.name, ".c", [translation.name, *rules, *python_prefixes], edit)


def with_checks(module: Module, translation: Path) -> Path:
    from tools.build.checks import add_checks

    before = '#include "native.h"' if module.native else "/* Early includes */"
    code = add_checks(read(translation), module.layer).replace(before, f'{before}\n#include "checked.h"', 1)
    return cached(module.name, ".c", [code], lambda target: target.write_text(code, "utf-8"))


def included_shims(code: str) -> str:
    headers = [SHIMS / name for name in re.findall(r'#include "([\w.]+)"', code)]
    return "".join(read(header) + included_shims(read(header)) for header in headers if header.exists())


def compile_c(name: str, source: Path, extra_flags: list[str]) -> Path:
    code = read(source)
    toolchain = find_toolchain()
    command = toolchain.compiler(source, extra_flags)
    if "Python.h>" in code or 'include "Python.h"' in code:
        command.append(f"-I{sysconfig.get_path('include')}")

    def make(target: Path) -> None:
        toolchain.compile([*command, f"-I{SHIMS}"], source, target)

    return cached(name, ".o", [toolchain.version, *command, code, included_shims(code)], make)


def build_object(source: Path, python_prefixes: tuple[str, ...]) -> Path | str:
    """The object file for a module or shim, or else the error message."""
    try:
        if source.suffix != ".pyx":
            return compile_c(source.stem, source, [])
        module = Module(source)
        extra_flags = " ".join(EXTRA_FLAGS.findall(read(source))).split()
        if module.layer not in LAYERS_THAT_NEVER_COLLECT:
            extra_flags += find_toolchain().flags_that_keep_pointers
        translation = translate(module, python_prefixes)
        if IS_CHECKED:
            translation = with_checks(module, translation)
            extra_flags += ["-DJSENGINE_CHECKED"]
        if module.native and find_toolchain().is_for_windows:
            code = widen_longs(read(translation))
            translation = cached(module.name, ".c", [code], lambda target: target.write_text(code, "utf-8"))
        return compile_c(module.name, translation, extra_flags)
    except (BuildError, RewriteError) as error:
        return f"{source.relative_to(ROOT)}: {error}"


def build_objects(sources: list[Path]) -> list[Path]:
    find_toolchain()  # so that a missing compiler is reported once
    probing.require_patterns_to_match([read(run_cython(probe)) for probe in (probing.NATIVE, probing.EMBEDDING)])
    python_prefixes = tuple(module.c_prefix for module in find_modules() if not module.native)
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(build_object, sources, [python_prefixes] * len(sources)))
    if errors := [result for result in results if isinstance(result, str)]:
        raise BuildError("\n".join(errors))
    return [result for result in results if isinstance(result, Path)]


def link(objects: list[Path], library: Path) -> None:
    """Replaces the library in one step, so that a process that has the old one loaded keeps it."""
    library.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=library.parent) as folder:
        listing = Path(folder, "objects.txt")
        listing.write_text("".join(f'"{path.as_posix()}"\n' for path in sorted(objects)), "utf-8")
        find_toolchain().link(listing, Path(folder, library.name))
        Path(folder, library.name).replace(library)


def build_library(library: Path) -> None:
    """Builds everything into `library`, and lists its importable modules beside it for jsengine/_loader.py."""
    modules = find_modules()
    shims = filter(find_toolchain().wants_shim, [*SHIMS.glob("*.c"), *SHIMS.glob("*.cpp")])
    sources = [*(module.path for module in modules), *shims]
    link(build_objects(sorted(sources, key=lambda path: -path.stat().st_size)), library)
    names = sorted(module.name for module in modules if not module.native)
    host_files = sorted(path for path in (ROOT / "jsengine" / "host").rglob("*") if path.suffix in (".js", ".py"))
    facts = {
        "LIBRARY": repr(library.name),
        # Images hold offsets into the library, and the host's scripts, so each names the build that it fits.
        "DIGEST": repr(hashlib.sha256(b"".join(map(Path.read_bytes, [library, *host_files]))).hexdigest()),
        "MODULES": f"frozenset({names!r})",
        # For tools that freeze programs, which cannot look into the library.
        "IMPORTS": repr(sorted({name for module in modules for name in module.imports()}.difference(names))),
    }
    library.with_name("_built.py").write_text("".join(f"{name} = {value}\n" for name, value in facts.items()))
