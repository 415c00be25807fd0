"""`python -m tools.sanitize ARGUMENTS` runs `python ARGUMENTS` on a sanitized build. It needs GCC on Linux.

The build and a copy of the tests lie in build/sanitized, which is also the working directory and is made anew
for each run. `ASAN_OPTIONS` and `UBSAN_OPTIONS` add to the options given here.
"""

import os
import subprocess
from pathlib import Path

from tools.build.variant import build_into, fresh_copy, run_python_in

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


def main() -> None:
    folder = fresh_copy("sanitized")
    coverage = folder / "coverage.o"
    compiler_output("-O2", "-fPIC", "-c", str(Path(__file__).with_name("coverage.c")), "-o", str(coverage))
    build_into(folder, {"CFLAGS": COMPILER_FLAGS, "LDFLAGS": f"{SANITIZERS} {coverage}"})
    environment = {name: f"{options}:{os.environ.get(name, '')}" for name, options in OPTIONS.items()}
    # LLVM throws C++ exceptions, whose functions the sanitizer looks up as it starts.
    runtimes = [compiler_output(f"-print-file-name={name}") for name in ("libasan.so", "libstdc++.so")]
    run_python_in(folder, environment | {"LD_PRELOAD": " ".join(runtimes)})


if __name__ == "__main__":
    main()
