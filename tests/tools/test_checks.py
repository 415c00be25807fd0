"""What the build does about native code's invariants, tried on small programs."""

import subprocess
import sys
from dataclasses import replace

import pytest

pytest.importorskip("Cython")

from tools.build.library import SHIMS, translate, with_checks
from tools.build.probing import NATIVE
from tools.build.toolchain import find_toolchain

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the checked build needs Linux")

CHECKED = """
from libc.stdlib cimport calloc, free
from jsengine.heap.core_cells_gen cimport Array, KIND_VECTOR, Vector

cdef int attempt(int which) noexcept nogil:
    cdef Vector* vector = <Vector*>calloc(64, 1)
    vector.kind = KIND_VECTOR
    vector.capacity = 2
    if which == 0:
        return (<Array*>vector).count
    if which == 9:
        free(vector)
        return (<unsigned char*>vector)[40]
    return vector.items[which] != NULL
"""
MAIN = """
#include <stdio.h>
void js_fatal(const char *message) { puts(message); exit(1); }
int main(int count, char **arguments) { printf("%d\\n", NAME(atoi(arguments[1]))); }
"""
# After strength reduction, a compiler may keep only `target - source` and a moving `source`.
HIDING = """
#include "platform.h"
#include <stdlib.h>
static uintptr_t hidden_cell;
static char *stack_base;
static int lost;
static void scan(void *unused) {
    int found = 0;
    for (uintptr_t *word = (uintptr_t *)js_stack_pointer(); (char *)word < stack_base; word++)
        found |= *word - ~hidden_cell < 4096;
    lost += !found;
}
__attribute__((noinline)) long poll(long value) { js_with_registers_spilled(scan, 0); return value; }
__attribute__((noinline)) void fill(long *source, long count, long skipped) {
    long *target = (long *)~hidden_cell;
    for (long index = skipped; index < skipped + count; index++) {
        long value = poll(source[index - skipped]);
        target[index - skipped] = value;
    }
}
int main(int count, char **arguments) {
    static long source[512], cell[512];
    stack_base = js_stack_pointer();
    hidden_cell = ~(uintptr_t)cell;
    __asm__ volatile("" : : : "memory");
    fill(source, 100 * count, 100000 * count);
    return lost;
}
"""


def compile_program(folder, code, *flags):
    (folder / "program.c").write_text(code)
    command = find_toolchain().compiler(folder / "program.c", [*flags, f"-I{SHIMS}"])
    subprocess.run([*command, folder / "program.c", "-o", folder / "program"], check=True)
    return folder / "program"


@pytest.fixture(scope="module")
def checked_program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checked")
    (folder / "sample.pyx").write_text(CHECKED)
    module = replace(NATIVE, path=folder / "sample.pyx")
    code = with_checks(module, translate(module, ())).read_text()
    return compile_program(folder, code + MAIN.replace("NAME", f"__pyx_f_{module.c_prefix}attempt"))


@pytest.mark.parametrize(
    ("which", "output"),
    [(1, "0"), (2, "Vector.items out of bounds"), (0, "Array.count of another kind of cell"), (9, str(0xDB))],
)
def test_checked_build_catches(checked_program, which, output):
    assert subprocess.run([checked_program, str(which)], capture_output=True, text=True).stdout.strip().endswith(output)


def test_loop_keeps_a_pointer_into_each_cell(tmp_path):
    program = compile_program(tmp_path, HIDING, *find_toolchain().flags_that_keep_pointers)
    assert subprocess.run([program]).returncode == 0
