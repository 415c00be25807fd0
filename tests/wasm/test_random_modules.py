"""Generated modules behave as in Node, in each tier; damaged ones are judged as Node judges them, and do no harm."""

import json
import os
import random
import re
import shutil
import subprocess
from collections.abc import Callable
from functools import cache

import pytest
import wasmtime

import jsengine
from benchmarks import peers
from tests.modes import ALL_MODES
from tests.wasm.programs import modern_module, random_module
from tests.wasm.suite import TIERS, assemble

SEEDS = range(int(os.environ.get("WASM_RANDOM_MODULES", "12")))
MUTANTS_PER_MODULE = 150
# Pointers start ever nearer the end of the memory, so that traps come in the middle of functions.
OBSERVE = """function observe(bytes) {
  const { main, memory, start } = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
  return [0, 64000, 64700, 64930, 65400, 65490, 65520].map((address, turn) => {
    start.value = address;
    let outcome;
    try { outcome = main(turn * 77, -BigInt(turn) << 40n, turn / 3).join(); } catch (error) { outcome = error.name; }
    return `${outcome} ${new Int32Array(memory.buffer).reduce((sum, word) => (Math.imul(sum, 31) + word) | 0)}`;
  });
}"""

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="node is missing")


@cache
def modules(make: Callable[[int], str] = random_module) -> tuple[bytes, ...]:
    return tuple(assemble(make(seed)) for seed in SEEDS)


@cache
def in_node(function: str, binaries: tuple[bytes, ...], node: str = "node") -> list[object]:
    script = f"""{OBSERVE}; const lines = require("fs").readFileSync(0, "latin1").split("\\n");
        console.log(JSON.stringify(lines.map((line) => {function}(Buffer.from(line, "hex")))))"""
    text = "\n".join(binary.hex() for binary in binaries)
    return json.loads(subprocess.run([node, "-e", script], input=text.encode(), capture_output=True, check=True).stdout)


@cache
def mutants() -> tuple[bytes, ...]:
    chance, made = random.Random(1), []
    for binary in modules():
        for _ in range(MUTANTS_PER_MODULE):
            mutant = bytearray(binary)
            for _ in range(chance.choice((1, 1, 1, 3))):
                place = chance.randrange(chance.choice((150, len(mutant) - 1)))
                if chance.random() < 0.1:
                    mutant[place : place + chance.randrange(3)] = chance.randbytes(chance.randrange(3))
                else:
                    mutant[place] = chance.choice((chance.randrange(256), mutant[place] ^ 1, 0x80, 0xFF, 0))
            made.append(bytes(mutant))
    return tuple(made)


@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize(
    ("make", "node"), [(random_module, "node"), (modern_module, str(peers.PROGRAMS["node"]))], ids=["2.0", "3.0"]
)
def test_results_and_memory(tier: str, make: Callable[[int], str], node: str) -> None:
    if not shutil.which(node):
        pytest.skip(f"{node} is missing; `python -m benchmarks.peers` installs Node 26")
    mode, binaries = ALL_MODES[TIERS[tier]], modules(make)
    with mode.active(), jsengine.Context(jit=mode.jit, time_limit=60) as js:
        js.eval(OBSERVE)
        for seed, (binary, expected) in enumerate(zip(binaries, in_node("observe", binaries, node), strict=True)):
            assert js.call("observe", binary) == expected, f"seed {seed}"


def is_valid_in_wasmtime(engine: wasmtime.Engine, binary: bytes) -> bool:
    try:
        wasmtime.Module.validate(engine, binary)
    except wasmtime.WasmtimeError:
        return False
    return True


@needs_node
def test_mutants_are_judged_as_by_others(js: jsengine.Context) -> None:
    # An older Node lacks much of version 3.0, and wasmtime the legacy exceptions.
    engine = wasmtime.Engine()
    for mutant, node in zip(mutants(), in_node("WebAssembly.validate", mutants()), strict=True):
        assert js.call("WebAssembly.validate", mutant) in (node, is_valid_in_wasmtime(engine, mutant)), mutant.hex()


def test_mutants_run_or_are_rejected_with_an_offset() -> None:
    ran = 0
    with jsengine.Context(jit=False, time_limit=0.2, memory_limit=64 << 20) as js:
        js.eval(OBSERVE.replace("[0, 64000, 64700, 64930, 65400, 65490, 65520]", "[0]"))
        for mutant in mutants():
            try:
                js.call("observe", mutant)
            except (jsengine.TimeLimitError, jsengine.MemoryLimitError):
                pass
            except jsengine.JSError as error:
                if error.name == "CompileError":
                    assert int(re.findall(r" @\+(\d+)$", error.message)[0]) <= len(mutant)
            else:
                ran += 1
    assert 0 < ran < len(mutants())
