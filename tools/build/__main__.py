"""`python -m tools.build` builds in place; given .pyx files, it only checks that those compile."""

import sys
import sysconfig
from pathlib import Path

from tools.build.library import build_library, build_objects
from tools.build.sources import PACKAGE
from tools.build.toolchain import BuildError
from tools.generate import generate_all

generate_all()
try:
    if sys.argv[1:]:
        build_objects([Path(name).resolve() for name in sys.argv[1:]])
    else:
        build_library(PACKAGE / f"_engine{sysconfig.get_config_var('EXT_SUFFIX')}")
except BuildError as error:
    sys.exit(str(error))
