"""The programs that tests and benchmarks run: drivers for 18 npm libraries, and Octane 2.

The first line of a driver names its bundles, and its `run(seed)` returns a string whose SHA-256 for the seeds 1, 2 and
3 is in expected.json. The bundles and Octane are other people's work, which `python -m benchmarks.workloads` installs
outside the repository.
"""

import hashlib
import json
import os
from pathlib import Path

HERE = Path(__file__).parent
INSTALLED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "jsengine" / "workloads"
PACKAGES = INSTALLED / "node_modules"
HOW_TO_GET = f"the npm packages are not in {INSTALLED}: run `python -m benchmarks.workloads`, which needs npm"

EXPECTED: dict[str, list[str]] = json.loads((HERE / "expected.json").read_text(encoding="utf-8"))
LIBRARIES = sorted(EXPECTED)
# The digests of what `start` and then `run` give in Node.
WASM_EXPECTED: dict[str, list[str]] = json.loads((HERE / "wasm" / "expected.json").read_text(encoding="utf-8"))
OCTANE = {
    **{
        name: [name]
        for name in (
            "richards deltablue crypto raytrace earley-boyer regexp splay navier-stokes pdfjs code-load box2d"
        ).split()
    },
    "gameboy": ["gbemu-part1", "gbemu-part2"],
    "zlib": ["zlib", "zlib-data"],
    "typescript": ["typescript", "typescript-input", "typescript-compiler"],
}


def are_installed() -> bool:
    return (PACKAGES / "benchmark-octane").exists()


def library_files(name: str) -> list[Path]:
    driver = HERE / "libraries" / f"{name}.js"
    bundles = driver.read_text(encoding="utf-8").splitlines()[0].removeprefix("// load:").split()
    return [HERE / "prelude.js", *(PACKAGES / bundle for bundle in bundles), driver]


def octane_files(name: str) -> list[Path]:
    folder = PACKAGES / "benchmark-octane" / "lib" / "octane"
    return [HERE / "octane.js", *(folder / f"{part}.js" for part in ["base", *OCTANE[name]])]


def digest(output: str) -> str:
    return hashlib.sha256(output.encode("utf-8")).hexdigest()


def wasm_files(name: str) -> tuple[list[Path], bytes]:
    """The scripts of a WebAssembly driver, and the module to pass to its `start`, unless the scripts hold that."""
    driver = HERE / "wasm" / f"{name}.js"
    paths = [PACKAGES / part for part in driver.read_text(encoding="utf-8").splitlines()[0].split()[2:]]
    binary = paths.pop().read_bytes() if paths[-1].suffix == ".wasm" else b""
    return [HERE / "prelude.js", *paths, driver], binary
