"""Where test262 is, which of its files are in scope, and what each one asks for."""

import os
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "jsengine"
ROOT = Path(os.environ.get("TEST262_DIR") or CACHE / "test262")
HOW_TO_GET = (
    f"test262 is not in {ROOT}: clone https://github.com/tc39/test262 there and check out be13516f, or set TEST262_DIR"
)
FOLDERS = ("annexB", "built-ins", "intl402", "language")
IMPLEMENTED_PROPOSALS = {"legacy-regexp", "Temporal", "Intl.Locale-info", "Intl.Era-monthcode", "Intl.NumberFormat-v3"}
EXPECTED_FAILURES = Path(__file__).with_name("expected_failures.txt")


def is_present() -> bool:
    return (ROOT / "features.txt").exists()


@cache
def excluded_features() -> frozenset[str]:
    proposed = (ROOT / "features.txt").read_text(encoding="utf-8").partition("## Standard language features")[0]
    names = {line.split()[0] for line in proposed.splitlines() if line.strip() and not line.startswith("#")}
    return frozenset(names - IMPLEMENTED_PROPOSALS | {"tail-call-optimization"})


def find_tests(filters: Sequence[str] = (), percent: float = 100, seed: int = 0) -> list[str]:
    """The paths, relative to test/, that contain any of the filters and fall in the seeded sample."""
    top = ROOT / "test"
    paths = [
        os.path.join(parent, name)[len(str(top)) + 1 :].replace(os.sep, "/")
        for folder in FOLDERS
        for parent, _, names in os.walk(top / folder)
        for name in names
        if name.endswith(".js") and "_FIXTURE" not in name
    ]
    return sorted(
        path
        for path in paths
        if (not filters or any(part in path for part in filters))
        and zlib.crc32(f"{seed}:{path}".encode()) % 10_000 < percent * 100
    )


def read_expected_failures() -> dict[str, str]:
    """The reason for each path: the comment above it."""
    reasons = {}
    reason = ""
    for line in EXPECTED_FAILURES.read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            reason = line.lstrip("# ")
        elif line:
            reasons[line] = reason
    return reasons


def read_source(path: Path) -> str:
    # Some tests are about their own line endings.
    return path.read_bytes().decode("utf-8")


def read_list(frontmatter: str, key: str) -> list[str]:
    match = re.search(rf"^ ?{key}:\s*(?:\[([^\]]*)\]|((?:-.*\s*)+))", frontmatter, re.M)
    return re.findall(r"\w[^\s,]*", match[1] or match[2] or "") if match else []


@dataclass(frozen=True)
class Case:
    path: Path
    source: str
    flags: list[str]
    features: list[str]
    includes: list[str]
    error_phase: str | None
    error_name: str | None

    @classmethod
    def read(cls, name: str) -> "Case":
        path = ROOT / "test" / name
        source = read_source(path)
        frontmatter = source[source.index("/*---") : source.index("---*/")].replace("\r", "\n")
        negative = re.search(r"^ ?negative:\s*((?:\n +\w+:.*)+)", frontmatter, re.M)
        error = dict(re.findall(r"(\w+): *(\w+)", negative[1])) if negative else {}
        flags, features, includes = (read_list(frontmatter, key) for key in ("flags", "features", "includes"))
        return cls(path, source, flags, features, includes, error.get("phase"), error.get("type"))

    @property
    def in_scope(self) -> bool:
        return excluded_features().isdisjoint(self.features)

    @property
    def harness(self) -> list[str]:
        if "raw" in self.flags:
            return []
        return ["assert.js", "sta.js", *(["doneprintHandle.js"] if "async" in self.flags else []), *self.includes]

    @property
    def prologues(self) -> list[str]:
        """What goes before the source, in each of its runs."""
        strict = '"use strict";'
        if "onlyStrict" in self.flags:
            return [strict]
        return [""] if {"noStrict", "raw", "module"}.intersection(self.flags) else ["", strict]
