"""`python -m tools.sanitize ARGUMENTS` runs `python ARGUMENTS` on a sanitized build. It needs GCC on Linux.

The build and a copy of the tests lie in build/sanitized, which is also the working directory and is made anew
for each run. `ASAN_OPTIONS` and `UBSAN_OPTIONS` add to the options given here.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from tools.build.sources import PACKAGE, ROOT

FOLDER = ROOT / "build" / "sanitized"
SANITIZERS = "-fsanitize=address,undefined"
# Text and bytecode are read a word at a time, at any address.
COMPILER_FLAGS = f"-O1 -fno-omit-frame-pointer {SANITIZERS} -fno-sanitize=alignment -fsanitize-coverage=trace-pc"
OPTIONS = {
    # The collector finds locals only on the real stack, and CPython frees little at exit.
    "ASAN_OPTIONS": "detect_stack_use_after_return=0:detect_leaks=0:allocator_may_return_null=1",
    "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
}


def compiler_output(*arguments: str) -> str:
    command = [os.environ.get("CC", "gcc"), *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def build() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    for name in ("jsengine", "tests", "benchmarks"):
        shutil.copytree(ROOT / name, FOLDER / name, ignore=shutil.ignore_patterns("*.so", "__pycache__"))
    coverage = FOLDER / "coverage.o"
    compiler_output("-O2", "-fPIC", "-c", str(Path(__file__).with_name("coverage.c")), "-o", str(coverage))
    library = FOLDER / PACKAGE.name / f"_engine{sysconfig.get_config_var('EXT_SUFFIX')}"
    flags = {"CFLAGS": COMPILER_FLAGS, "LDFLAGS": f"{SANITIZERS} {coverage}"}
    if subprocess.run([sys.executable, "-m", "tools.build", "--output", library], env=os.environ | flags).returncode:
        sys.exit(1)


def main() -> None:
    build()
    environment = {name: f"{options}:{os.environ.get(name, '')}" for name, options in OPTIONS.items()}
    # LLVM throws C++ exceptions, whose functions the sanitizer looks up as it starts.
    runtimes = [compiler_output(f"-print-file-name={name}") for name in ("libasan.so", "libstdc++.so")]
    environment["LD_PRELOAD"] = " ".join(runtimes)
    os.chdir(FOLDER)
    os.execve(sys.executable, [sys.executable, *sys.argv[1:]], os.environ | environment)


if __name__ == "__main__":
    main()
