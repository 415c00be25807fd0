"""Where the WebAssembly specification's tests are, and the tiers to run them in."""

import os
from pathlib import Path
from typing import Any

import pytest

import jsengine
from tests.suites import CACHE

ROOT = Path(os.environ.get("WASM_SPEC_DIR") or CACHE / "wasm-spec")
TESTS = ROOT / "test"
CORE, JS_API, LEGACY = TESTS / "core", TESTS / "js-api", TESTS / "legacy" / "exceptions"
IS_FULL_RUN = os.environ.get("WASM_SPEC_FULL") == "1"
TIERS = {"baseline": "interpreter", "quick": "eager-quick", "optimized": "eager-llvm"}

needs_suite = pytest.mark.skipif(
    not CORE.exists(), reason=f"the suite is not in {ROOT}: run `python -m tests.suites`, or set WASM_SPEC_DIR"
)


def assemble(text: str) -> bytes:
    """It keeps names, and does not validate."""
    import wasmtime

    return bytes(wasmtime.wat2wasm(text))


def instantiate(js: jsengine.Context, text: str, **imports: object) -> Any:
    """Gives the exports."""
    api = js.globals.WebAssembly
    return api.Instance.new(api.Module.new(assemble(f"(module {text})")), {"host": imports}).exports
