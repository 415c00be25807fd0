"""A folder imports only folders above it. Cython accepts circular cimports, so nothing else would notice."""

import re
from pathlib import Path

import pytest

from tools.cimports import LAYERS

PACKAGE = Path(__file__).parents[1] / "jsengine"
IMPORT = re.compile(r"^\s*(?:from|c?import) jsengine\.(\w+)", re.M)


def test_every_folder_has_a_place() -> None:
    assert {path.parent.name for path in PACKAGE.glob("[!_]*/__init__.py")} <= set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_layer_imports_only_those_above(layer: str) -> None:
    below = LAYERS[LAYERS.index(layer) + 1 :]
    violations = [
        f"{path.relative_to(PACKAGE)} imports {imported}"
        for path in sorted((PACKAGE / layer).rglob("*"))
        if path.suffix in (".py", ".pyx", ".pxd")
        for imported in IMPORT.findall(path.read_text(encoding="utf-8"))
        if imported in below
    ]
    assert violations == []
