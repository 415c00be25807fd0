"""Builds with other flags, each beside a copy of the tests in a folder of build/ that is made anew for each run."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NoReturn

from tools.build.sources import PACKAGE, ROOT


def fresh_copy(name: str) -> Path:
    folder = ROOT / "build" / name
    shutil.rmtree(folder, ignore_errors=True)
    for part in ("jsengine", "tests", "benchmarks"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("*.so", "__pycache__"))
    return folder


def build_into(folder: Path, variables: dict[str, str]) -> None:
    library = folder / PACKAGE.name / f"_engine{sysconfig.get_config_var('EXT_SUFFIX')}"
    command = [sys.executable, "-m", "tools.build", "--output", str(library)]
    if subprocess.run(command, cwd=ROOT, env=os.environ | variables).returncode:
        sys.exit(1)


def run_python_in(folder: Path, variables: dict[str, str]) -> NoReturn:
    """With this program's arguments."""
    os.chdir(folder)
    os.execve(sys.executable, [sys.executable, *sys.argv[1:]], os.environ | {"PYTHONPATH": str(folder)} | variables)
