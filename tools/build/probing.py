"""Shows, before anything is built, that each of the rewriter's patterns still fits what Cython writes.

A pattern that matched nothing would leave a module that compiles, and that loses errors or takes the GIL.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from tools.build import rewrite
from tools.build.sources import Module


@dataclass(frozen=True)
class Probe(Module):
    """A file of probes/, which is translated as if it lay in the package."""

    folder: str

    @property
    def name(self) -> str:
        return f"jsengine.{self.folder}.{self.path.stem}"


FOLDER = Path(__file__).with_name("probes")
NATIVE = Probe(FOLDER / "native_probe.pyx", "runtime.operations")
EMBEDDING = Probe(FOLDER / "embedding_probe.pyx", "api.values")


def require_patterns_to_match(translations: list[str]) -> None:
    patterns = {name: value for name, value in vars(rewrite).items() if isinstance(value, re.Pattern)}
    if unmatched := [name for name, pattern in patterns.items() if not any(map(pattern.search, translations))]:
        raise rewrite.RewriteError(f"tools/build/rewrite.py does not fit this Cython: {', '.join(unmatched)}")
