"""Where the WebAssembly specification's tests are, and the tiers to run them in."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import pytest

import jsengine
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


def assemble(text: str, *options: str) -> bytes:
    command = ["wat2wasm", "-", "--output=-", "--enable-threads", *options]
    return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


def instantiate(js: jsengine.Context, text: str, **imports: object) -> Any:
    """Gives the exports."""
    api = js.globals.WebAssembly
    return api.Instance.new(api.Module.new(assemble(f"(module {text})", "--debug-names")), {"host": imports}).exports
