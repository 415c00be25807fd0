"""The TypeScript sources of npm packages, and what `tsc` makes of each file.

They are other people's work, which `python -m benchmarks.typescript install` puts outside the repository.
"""

from pathlib import Path

from benchmarks import workloads
from jsengine.api.files import read_source
from jsengine.inspector.compiled import CompiledFunction
from jsengine.inspector.templates import compile_text

HERE = Path(__file__).parent
INSTALLED = workloads.INSTALLED.with_name("typescript")
MODULES = INSTALLED / "node_modules"
HOW_TO_GET = f"the sources are not in {INSTALLED}: run `python -m benchmarks.typescript install`, which needs npm"
# The source of each package's entry, whose first part is the folder of its sources, and the entry's published name.
PACKAGES = {
    # What it publishes needs a browser.
    "@lumino/widgets": ("src/boxengine.ts", "./node_modules/@lumino/widgets/src/boxengine.tsc.mjs"),
    "@noble/curves": ("src/secp256k1.ts", "@noble/curves/secp256k1.js"),
    "@tanstack/query-core": ("src/index.ts", None),
    "bson": ("src/index.ts", None),
    "chevrotain": ("src/api.ts", None),
    "effect": ("src/index.ts", None),
    "immer": ("src/immer.ts", None),
    "mobx": ("src/mobx.ts", None),
    "openai": ("src/index.ts", None),
    "prosemirror-model": ("src/index.ts", None),
    "rxjs": ("src/index.ts", None),
    "zod": ("src/index.ts", None),
}


def are_installed() -> bool:
    return all(transpiled(entry_of(name)).exists() for name in PACKAGES)


def entry_of(name: str) -> Path:
    return MODULES / name / PACKAGES[name][0]


def sources_of(name: str) -> list[Path]:
    return sorted(path for path in entry_of(name).parent.rglob("*.ts") if not path.name.endswith(".d.ts"))


def transpiled(source: Path) -> Path:
    return source.with_suffix(".tsc.mjs")


def meaning_of(constant: object) -> object:
    """Without its positions."""
    if not isinstance(constant, CompiledFunction):
        return repr(constant)
    constants = {word: meaning_of(each) for word, each in constant.constants.items()}
    return constant.name, constant.code, constant.parameter_count, constant.handlers, constants


def has_same_bytecode(source: Path) -> bool:
    """In every function, each of which is first skipped and then parsed by itself."""
    ours, plain = meaning_of(compile_text(read_source(source), True, typescript=True)), read_source(transpiled(source))
    # An import that is only exported again takes a slot in JavaScript, and none in TypeScript.
    return any(ours == meaning_of(compile_text(plain, True, typescript)) for typescript in (False, True))


def is_lowered(source: Path) -> bool:
    """Whether `tsc` wrote code of its own for it: for an enum, a namespace, an alias or a parameter property."""
    return read_source(transpiled(source)).endswith("// lowered\n")
