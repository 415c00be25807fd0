"""`python -m tools.build` builds in place; given .pyx files, it only checks that those compile."""

import argparse
import sys
import sysconfig
from pathlib import Path

from tools.build.library import build_library, build_objects
from tools.build.rewrite import RewriteError
from tools.build.sources import PACKAGE
from tools.build.toolchain import BuildError
from tools.generate import generate_all

parser = argparse.ArgumentParser(prog="python -m tools.build", description=__doc__)
parser.add_argument("files", nargs="*", type=Path)
parser.add_argument("--output", type=Path, default=PACKAGE / f"_engine{sysconfig.get_config_var('EXT_SUFFIX')}")
options = parser.parse_args()
generate_all()
try:
    if options.files:
        build_objects([path.resolve() for path in options.files])
    else:
        build_library(options.output)
except (BuildError, RewriteError) as error:
    sys.exit(str(error))
