"""Packages from npm, built by Emscripten, clang and Rust, give what they give in Node."""

import pytest

import jsengine
from benchmarks import workloads


@pytest.mark.parametrize("jit", [False, True])
@pytest.mark.parametrize("name", workloads.WASM_EXPECTED)
def test_package(name: str, jit: bool) -> None:
    if not (workloads.PACKAGES / "vscode-oniguruma").exists():
        pytest.skip(workloads.HOW_TO_GET)
    scripts, binary = workloads.wasm_files(name)
    with jsengine.Context(jit=jit, time_limit=60) as js:
        for script in scripts:
            js.load(script)
        outputs = [js.call("start", binary), *(js.call("run", seed) for seed in (1, 2, 3))]
    assert list(map(workloads.digest, outputs)) == workloads.WASM_EXPECTED[name]
