"""Where the WebAssembly specification's tests are, and the tiers to run them in."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.test262.suite import CACHE

ROOT = Path(os.environ.get("WASM_SPEC_DIR") or CACHE / "wasm-spec")
CORE, JS_API = ROOT / "test" / "core", ROOT / "test" / "js-api"
IS_FULL_RUN = os.environ.get("WASM_SPEC_FULL") == "1"
TIERS = {"baseline": "interpreter", "optimized": "eager-jit"}

needs_suite = pytest.mark.skipif(
    not CORE.exists(),
    reason=f"the suite is not in {ROOT}: clone the tag wg-2.0 of https://github.com/WebAssembly/spec there, "
    "or set WASM_SPEC_DIR",
)
needs_wabt = pytest.mark.skipif(not shutil.which("wat2wasm"), reason="wat2wasm and wast2json are missing: install wabt")


def assemble(text: str) -> bytes:
    return subprocess.run(
        ["wat2wasm", "-", "--output=-"], input=text.encode(), stdout=subprocess.PIPE, check=True
    ).stdout
