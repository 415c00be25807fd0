"""Lets `import` find the compiled modules, which all live in one shared library."""

import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from os.path import dirname, join

from jsengine._built import LIBRARY, MODULES


class LibraryFinder:
    """A meta path finder for the modules that the build linked into the library."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in MODULES:
            return None
        library = join(dirname(__file__), LIBRARY)
        return ModuleSpec(name, ExtensionFileLoader(name, library), origin=library)


sys.meta_path.insert(0, LibraryFinder)
