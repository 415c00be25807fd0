"""What PyInstaller cannot see for itself: the shared library, the imports made by its modules, and data files."""

from PyInstaller.utils.hooks import collect_data_files, collect_delvewheel_libs_directory, collect_submodules

from jsengine._built import IMPORTS

# Much is imported by name, on first use. The command line is left to programs that ask for it.
modules = collect_submodules("jsengine", filter=lambda name: not name.startswith(("jsengine.cli", "jsengine._")))
# The compiled part of ada-url is loaded by its path, and has no hook of its own for the module that it imports.
hiddenimports = ["jsengine._engine", "ada_url", "_cffi_backend", *IMPORTS, *modules]
datas = collect_data_files("jsengine", includes=["**/*.js", "**/page/*"])
# The engine opens ICU's libraries by path. They come along with the modules of icu4py that are linked to them.
hiddenimports += collect_submodules("icu4py")
datas, binaries = collect_delvewheel_libs_directory("icu4py", datas=datas)
