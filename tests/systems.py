"""Marks for tests that some systems cannot run."""

import sys

import pytest

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, signals, a pty or tzset")
