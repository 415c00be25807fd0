"""Hands the compiled part of the build to tools/build."""

import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.sdist import sdist

sys.path.insert(0, str(Path(__file__).parent))

# Only where it has wheels. Without it, there is no top tier. No marker tells musl from glibc.
LLVMLITE = """llvmlite>=0.45,<0.60; python_version < '3.16' and ( \
    sys_platform == 'linux' and (platform_machine == 'x86_64' or platform_machine == 'aarch64') \
    or sys_platform == 'darwin' and platform_machine == 'arm64' \
    or sys_platform == 'win32' and platform_machine == 'AMD64')"""
COMPILERS = [] if "musl" in (sysconfig.get_config_var("HOST_GNU_TYPE") or "") else [LLVMLITE]
# The part of the test extra that has no free-threaded wheels, for which there is no marker either.
IS_FREE_THREADED = sysconfig.get_config_var("Py_GIL_DISABLED")
GIL_TESTS = [] if IS_FREE_THREADED else ["gevent; extra == 'test'", "polars; extra == 'test'"]


class BuildEngine(build_ext):
    def run(self) -> None:
        from tools.build.library import build_library
        from tools.build.stencils import WHAT_IS_LACKING, stencil_architecture
        from tools.generate import generate_all

        if not stencil_architecture():
            self.warn(WHAT_IS_LACKING)
        generate_all()
        build_library(Path(self.get_ext_fullpath("jsengine._engine")).resolve())


class CarryStencils(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        from tools.build.stencils import carry_objects
        from tools.generate import open_package

        super().make_release_tree(base_dir, files)
        open_package()
        carry_objects(Path(base_dir, "jsengine"))


# Where processes are spawned, each worker of the build imports this file.
if __name__ == "__main__":
    setup(
        setup_requires=COMPILERS,
        install_requires=["ada-url>=4.0", "icu4py>=1.1", *COMPILERS, *GIL_TESTS],
        ext_modules=[Extension("jsengine._engine", [])],
        cmdclass={"build_ext": BuildEngine, "sdist": CarryStencils},
    )
