"""Lets `import` find the compiled modules, which all live in one shared library."""

import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from os.path import dirname, join

from jsengine._built import LIBRARY, MODULES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType


class LibraryLoader(ExtensionFileLoader):
    def create_module(self, spec: ModuleSpec) -> "ModuleType":
        try:
            return super().create_module(spec)
        except ImportError as error:
            # Cython's words. The library's state is global, so each interpreter of a process needs a copy of its own.
            if "one interpreter per process" not in str(error) or not LibraryFinder.is_original:
                raise
        spec.origin = self.path = LibraryFinder.library = private_copy(self.path)
        LibraryFinder.is_original = False
        return super().create_module(spec)


def private_copy(library: str) -> str:
    import atexit
    import os
    import shutil
    import tempfile

    if sys.platform == "linux" and hasattr(os, "memfd_create") and os.path.isdir("/proc/self/fd"):
        # It leaves no file behind, and works where the temporary folder may hold no programs.
        return shutil.copyfile(library, f"/proc/self/fd/{os.memfd_create(LIBRARY)}")
    folder = tempfile.mkdtemp(prefix="jsengine-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return shutil.copy(library, folder)


class LibraryFinder:
    """A meta path finder for the modules that the build linked into the library."""

    library = join(dirname(__file__), LIBRARY)
    is_original = True

    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in MODULES:
            return None
        return ModuleSpec(name, LibraryLoader(name, cls.library), origin=cls.library)


sys.meta_path.insert(0, LibraryFinder)
