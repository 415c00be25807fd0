"""What PyInstaller cannot see for itself: the shared library, the imports made by its modules, and the scripts."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from jsengine._built import IMPORTS

hiddenimports = ["jsengine._engine", *IMPORTS, *collect_submodules("jsengine.tables")]
datas = collect_data_files("jsengine", includes=["**/*.js"])
