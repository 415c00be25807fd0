"""What some systems lack, and marks for the tests that they cannot run."""

import platform
import sys
import sysconfig

import pytest

IS_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
HAS_QUICK_BACK_END = platform.machine().lower() in ("x86_64", "amd64", "aarch64", "arm64")

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, signals, a pty or tzset")
