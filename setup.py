"""Hands the compiled part of the build to tools/build."""

import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

sys.path.insert(0, str(Path(__file__).parent))


class BuildEngine(build_ext):
    def run(self) -> None:
        from tools.build.library import build_library
        from tools.generate import generate_all

        generate_all()
        build_library(Path(self.get_ext_fullpath("jsengine._engine")).resolve())


# Where processes are spawned, each worker of the build imports this file.
if __name__ == "__main__":
    setup(ext_modules=[Extension("jsengine._engine", [])], cmdclass={"build_ext": BuildEngine})
