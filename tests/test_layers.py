"""A folder imports only folders above it. Cython accepts circular cimports, so nothing else would notice."""

import ast
import graphlib
import re
from collections.abc import Iterator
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


def imported_names(node: ast.AST) -> Iterator[str]:
    """Inside functions too, but not what only type checkers import."""
    if isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imported_names(child)


@pytest.mark.parametrize("layer", ["api", "host", "sandbox", "cli"])
def test_python_modules_import_in_no_cycle(layer: str) -> None:
    modules = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (PACKAGE / layer).rglob("*.py")
    }
    graph = {
        module: {name if name in modules else name.rpartition(".")[0] for name in imported_names(tree)} - {module}
        for module, tree in ((module, ast.parse(path.read_bytes())) for module, path in modules.items())
    }
    graphlib.TopologicalSorter(graph).prepare()
