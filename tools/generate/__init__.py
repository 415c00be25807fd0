"""Generators of the files named `*_gen.*`, which are built and never committed.

Each module here has a function `generate()` that yields `(path below jsengine/, text)` pairs.
"""

import importlib
import pkgutil
import sys
import types

from tools.build.sources import PACKAGE


def open_package() -> None:
    """The tables are read before the package can be imported, so its __init__ must not run."""
    package = types.ModuleType("jsengine")
    package.__path__ = [str(PACKAGE)]
    sys.modules.setdefault("jsengine", package)


def generate_all() -> None:
    open_package()
    stale = set(PACKAGE.rglob("*_gen.*"))
    for entry in pkgutil.iter_modules(__path__):
        for name, text in importlib.import_module(f"{__name__}.{entry.name}").generate():
            path = PACKAGE / name
            stale.discard(path)
            if not path.exists() or path.read_text("utf-8") != text:
                path.write_text(text, "utf-8")
    for path in stale:
        path.unlink()
