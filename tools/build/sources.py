"""Finds the Cython modules and what each one's translation depends on.

A module is *native* unless its first line is `# jsengine: python`. Native modules are plain C to the linker: they
have no Python objects, cannot be imported and cost nothing at start-up.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "jsengine"
PYTHON_MARKER = "# jsengine: python"

CIMPORT = re.compile(r"^from (jsengine[\w.]*) cimport", re.M)
INCLUDE = re.compile(r'^include "(.*)"$', re.M)
IMPORT = re.compile(r"^ *(?:from ([\w.]+) import |import ([\w.]+)$)", re.M)
IDENTIFIER = re.compile(r"[A-Za-z_]\w*")
# What looks like a docstring at the top of an extern block is C.
COMMENT = re.compile(
    r'(?P<verbatim>^cdef extern[^\n]*\n +""".*?""")|""".*?"""|^\s*#(?! cython:).*?$|  # [^\n]*', re.M | re.S
)
DECLARATION = re.compile(r"^cdef (?:[^\n(:]*?(\w+)\((?:(?!\ncdef)[^:])*?\)[^\n:]*nogil|[^\n(:]* (\w+))$", re.M)


@cache
def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def read_with_includes(path: Path) -> str:
    return INCLUDE.sub(lambda match: read(path.with_name(match[1])), read(path))


def c_prefix(name: str) -> str:
    """How Cython spells a module in C names."""
    return "".join(f"{len(part)}{part}_" for part in name.split("."))


def interface_of(name: str) -> Path:
    return ROOT.joinpath(*name.split(".")).with_suffix(".pxd")


@cache
def interface_text(path: Path) -> str:
    """An interface without the comments and blank lines, which cannot change the generated code."""
    text = read_with_includes(path) if path.exists() else ""
    return re.sub(r"\n+", "\n", COMMENT.sub(r"\g<verbatim>", text))


@dataclass(frozen=True)
class Module:
    path: Path

    @property
    def name(self) -> str:
        return ".".join(self.path.relative_to(ROOT).with_suffix("").parts)

    @property
    def layer(self) -> str:
        """The folder of the package that it lies in, however deep."""
        return self.name.split(".")[1]

    @property
    def native(self) -> bool:
        return not read(self.path).startswith(PYTHON_MARKER)

    @property
    def c_prefix(self) -> str:
        return c_prefix(self.name)

    def imports(self) -> set[str]:
        """The Python modules that it imports."""
        return {source or name for source, name in IMPORT.findall(COMMENT.sub("", read(self.path)))}

    def interfaces(self) -> list[Path]:
        """Every interface that the module reaches through cimports."""
        found: set[Path] = set()
        pending = [self.path.with_suffix(".pxd"), *map(interface_of, CIMPORT.findall(read(self.path)))]
        while pending:
            path = pending.pop()
            if path not in found:
                found.add(path)
                pending += map(interface_of, CIMPORT.findall(interface_text(path)))
        return sorted(found)

    def fingerprint(self) -> str:
        """All the text that decides the translation.

        Declarations that the module never names are left out, so that adding a function to an interface does not
        rebuild everything that uses the interface.
        """
        own = read(self.path) + interface_text(self.path.with_suffix(".pxd"))
        texts = "".join(map(interface_text, self.interfaces()))
        named = set(IDENTIFIER.findall(own + DECLARATION.sub("", texts)))
        relevant = DECLARATION.sub(lambda match: match[0] if (match[1] or match[2]) in named else "", texts)
        return self.name + own + re.sub(r"\n+", "\n", relevant)


def find_modules() -> list[Module]:
    return [Module(path) for path in sorted(PACKAGE.rglob("*.pyx"))]
