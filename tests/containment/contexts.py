"""What the searches put in their contexts, and how they check them afterwards."""

import functools
from pathlib import Path

import jsengine
from jsengine.api.testing.faults import scratch_bytes
from tests.modes import Mode
from tests.wasm.suite import assemble

FOLDER = Path(__file__).parent
NO_WASM = "var wasmBytes = null"


def ignore(level: str, text: str) -> None:
    """A console."""


@functools.cache
def script(name: str) -> jsengine.Script:
    return jsengine.Script.from_file(FOLDER / name)


@functools.cache
def wasm_definition() -> str:
    """Defines `wasmBytes`, as null where there is no WebAssembly."""
    with jsengine.Context(jit=False) as js:
        if js.eval("typeof WebAssembly") == "undefined":
            return NO_WASM
    return f"var wasmBytes = new Uint8Array({list(assemble((FOLDER / 'module.wat').read_text()))})"


def context_in(mode: Mode, **limits: int) -> jsengine.Context:
    with mode.active():
        js = jsengine.Context(jit=mode.jit, console=ignore, **limits)
    js.eval(wasm_definition())
    return js


def leak_in(js: jsengine.Context) -> str | None:
    return f"{leaked} bytes are still charged" if (leaked := scratch_bytes(js)) else None
