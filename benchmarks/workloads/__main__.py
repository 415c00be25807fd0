"""Installs the pinned npm packages under the user's cache directory."""

import shutil
import subprocess
import sys

from benchmarks.workloads import HERE, INSTALLED

npm = shutil.which("npm") or sys.exit("npm is not installed")
INSTALLED.mkdir(parents=True, exist_ok=True)
shutil.copy(HERE / "package.json", INSTALLED)
sys.exit(subprocess.call([npm, "install", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=INSTALLED))
