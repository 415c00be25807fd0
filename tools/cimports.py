"""`python -m tools.cimports FILE...` rewrites the cimports of Cython files to match the names they use.

A name that several interfaces declare keeps the cimport it has. Cimports with `as`, and those from libraries not
listed here, are left alone.
"""

import re
import sys
import textwrap
from collections import defaultdict
from pathlib import Path

from tools.build.sources import PACKAGE, ROOT, read_with_includes
from tools.generate import generate_all

LAYERS = (
    "tables base backend syntax regexp bytecode heap objects runtime ic interpreter builtins image baseline wasm jit "
    "api host sandbox inspector cli"
).split()
# The compilers' own words, such as Node and Block, which nothing else may be offered.
COMPILER_PARTS = re.compile(r"jsengine\.(jit\.(graph|building|passes|lowering)|backend\.(low|workspace)|wasm\.quick)\b")
LIBC = {
    "libc.stdint": "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t INT32_MAX "
    "INT32_MIN INT64_MAX INT64_MIN UINT16_MAX UINT32_MAX UINT64_MAX SIZE_MAX",
    "libc.string": "memchr memcmp memcpy memmove memset strcat strchr strcmp strcpy strlen strncmp strrchr strspn "
    "strstr",
    "libc.stdlib": "bsearch calloc free getenv malloc qsort realloc",
    "libc.stdio": "fprintf fputs snprintf stderr",
    "libc.math": "INFINITY NAN ceil copysign fabs floor fmod isfinite isinf isnan ldexp signbit sqrt trunc",
}
MANAGED = re.compile(
    rf"^from (jsengine[\w.]*|{'|'.join(LIBC)}) cimport (\([^)]*\)|(?![^\n]* as )[^\n]*)\n+", re.M
)
NOT_CODE = re.compile(r'""".*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|#[^\n]*', re.S)
HEADER = re.compile(r'(?:#[^\n]*\n)*(?:""".*?"""\n)?', re.S)
NEEDS_TWO_BLANK_LINES = re.compile(r"(?:#.*\n|@.*\n)*(?:def |class |cdef class |cdef extern|cdef .*\([^:]*\).*:\n)")
STRUCT = re.compile(r"^cdef struct .*\n(?: .*\n)*", re.M)
LOCAL = re.compile(r"^ +cdef [^=\n]*|^(?:cp?)?def (?!class )[^(\n]*\(([^:]*)\)|^ +(?:for )?\w+ (?:=|in) ", re.M)


def declared_names(code: str) -> set[str]:
    """What the top level of a file declares."""
    names: set[str] = set()
    for head, body in re.findall(r"^((?:c(?:type|p)?def|def|class) [^\n]*)\n((?:(?: [^\n]*)?\n)*)", code, re.M):
        if re.match(r"c(?:type)?def enum", head):
            names.update(re.findall(r"(?:^ +|, )([A-Za-z_]\w*)", body, re.M))
        if head.startswith("cdef extern"):
            for line in re.findall(r"^    (\S.*)", body, re.M):
                names.update(declared_names(f"cdef {line.removeprefix('ctypedef ')}\n"))
            names.update(re.findall(r"^        ([A-Z_0-9]+)\b", body, re.M))
        elif match := re.search(r"\(\*(\w+)\)\(" if re.match(r"[^(]*\(\*", head) else r"(\w+) *(?:[(:=]|$)", head):
            names.add(match[1])
    return names - {"enum", "pass"}


def used_names(code: str) -> set[str]:
    local = set()
    code = STRUCT.sub(lambda struct: re.sub(r"(?m) \w+ *$", "", struct[0]), code)
    for match in LOCAL.finditer(code):
        local.update(re.findall(r"(\w+) *(?=,|$|=|in )", (match[1] or match[0]).strip(" ") + " ", re.M))
    called = set(re.findall(r"(?<![\w.])(\w+)\(", code))
    return {name for name in re.findall(r"(?<![\w.])[A-Za-z_]\w*", code) if name not in local or name in called}


def layer(module: str) -> int:
    return LAYERS.index(module.split(".")[1]) if module.startswith("jsengine.") else -1


def module_name(path: Path) -> str:
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def code_of(path: Path) -> str:
    return NOT_CODE.sub("", MANAGED.sub("", read_with_includes(path))) + "\n" if path.exists() else ""


def statement(module: str, names: list[str]) -> str:
    line = f"from {module} cimport {', '.join(names)}\n"
    if len(line) <= 121:
        return line
    wrapped = textwrap.fill(", ".join(names) + ",", 120, initial_indent="    ", subsequent_indent="    ")
    return f"from {module} cimport (\n{wrapped}\n)\n"


def update(path: Path, homes: dict[str, list[str]]) -> None:
    text, own, code = path.read_text("utf-8"), module_name(path), code_of(path)
    chosen = {name: module for module, names in MANAGED.findall(text) for name in re.findall(r"\w+", names)}
    wanted = defaultdict(list)
    for name in sorted(used_names(code) - declared_names(code) - declared_names(code_of(path.with_suffix(".pxd")))):
        options = [module for module in homes.get(name, []) if module != own and layer(module) <= layer(own)]
        if not COMPILER_PARTS.match(own) and own != "jsengine.jit.pipeline":
            options = [module for module in options if module == chosen.get(name) or not COMPILER_PARTS.match(module)]
        if name in chosen and (chosen[name] in options or not options):
            wanted[chosen[name]].append(name)
        elif options:
            wanted[max(options, key=layer)].append(name)
    groups = [
        "".join(statement(module, wanted[module]) for module in sorted(wanted) if module.startswith(prefix))
        for prefix in ("libc", "jsengine")
    ]
    text = MANAGED.sub("", text)
    end = HEADER.match(text).end()  # type: ignore[union-attr]
    rest = text[end:].lstrip("\n")
    gap = "\n" if NEEDS_TWO_BLANK_LINES.match(rest) else ""
    updated = "\n".join(filter(None, [text[:end], *groups, gap + rest]))
    if updated != path.read_text("utf-8"):
        path.write_text(updated, "utf-8")


def main(files: list[str]) -> None:
    generate_all()
    homes = defaultdict(list)
    for module, names in LIBC.items():
        for name in names.split():
            homes[name].append(module)
    for interface in sorted(PACKAGE.rglob("*.pxd")):
        for name in declared_names(code_of(interface)):
            homes[name].append(module_name(interface))
    for file in files:
        update(Path(file).resolve(), homes)


if __name__ == "__main__":
    main(sys.argv[1:])
