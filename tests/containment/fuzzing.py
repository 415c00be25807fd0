"""Mutates source text, patterns, JSON and WebAssembly. In a sanitized build, what reaches new code is kept."""

import contextlib
import ctypes
import functools
import json
import random
import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import jsengine
from jsengine._built import LIBRARY
from jsengine.api.testing.faults import scratch_bytes
from jsengine.inspector.templates import compile_text
from tests.bytecode.verifier import verify
from tests.containment import modules
from tests.containment.contexts import ignore
from tests.modes import MODES

TESTS = Path(__file__).parents[1]
LONGEST_INPUT = 1500
INPUTS_PER_CASE = 2000
CASES_PER_SEED = 20
TOKEN = re.compile(r"\\?\w+|\s+|\.\.\.|[=>&|?*+<]{2,4}|\\.|.", re.S)
ODD_TOKENS = [
    *"\0\n\r\u2028\ufeff\xa0\xff\u0100\u017f\u212a\u200d\ud800\udc00\U0001f600\\",
    *("0", "-1", "65535", "65536", "2147483647", "4294967296", "1e400", "9" * 25),
]
STOPS = (jsengine.TimeLimitError, jsengine.MemoryLimitError)

CHECK_PATTERN = """(text) => {
  const [source, flags = ""] = text.split("/");
  let pattern;
  try { pattern = new RegExp(source, flags + (flags.includes("d") ? "" : "d")); } catch { return null; }
  const results = [];
  for (const subject of ["", "aab c1_\\nB", source + source, "k\\u212a\\u{1F600}\\udc00\\xe9\\ud83d"]) {
    const match = pattern.exec(subject);
    const isMisplaced = (range, index) => (range ? subject.slice(...range) : undefined) !== match[index];
    if (match?.indices.some(isMisplaced)) throw new Error("a capture is not where its indices say");
    results.push(match?.indices, subject.replace(pattern, "$1$<a>$`"), subject.split(pattern));
  }
  new RegExp(pattern.source, pattern.flags);
  return JSON.stringify(results);
}"""
REWRITE_JSON = """(text) => {
  try { JSON.parse(text, (key, value) => value); } catch { return null; }
  return JSON.stringify(JSON.parse(text));
}"""


def new_context(mode: str = "interpreter") -> jsengine.Context:
    with MODES[mode].active():
        return jsengine.Context(jit=MODES[mode].jit, time_limit=0.03, memory_limit=32 << 20, console=ignore)


@functools.cache
def checker(source: str, mode: str = "interpreter") -> jsengine.JSFunction:
    return new_context(mode).eval(source, time_limit=None)


def check_source(text: str) -> str | None:
    with contextlib.suppress(SyntaxError, RecursionError):
        verify(compile_text(text, True))
    try:
        verify(compile_text(text, False))
    except (SyntaxError, RecursionError):
        return None
    with new_context("eager-baseline" if len(text) % 2 else "interpreter") as js:
        js.eval("function assert() {} function assertEqual() {} function assertThrows(_, f) { try { f() } catch {} }")
        with contextlib.suppress(jsengine.JSError, *STOPS):
            js.eval(text + "\n;0")
        return "memory is still charged" if scratch_bytes(js) else None


def check_pattern(text: str) -> str | None:
    matched, compiled = (checker(CHECK_PATTERN, mode)(text) for mode in ("interpreter", "eager-jit"))
    return None if matched == compiled else f"the matcher gives {matched!a:.200}, but machine code {compiled!a:.200}"


def read_json(text: str) -> object:
    """As JSON.stringify would leave it. The detour through UTF-16 joins surrogates that were written apart."""

    def number(digits: str) -> float | None:
        return None if abs(float(digits)) == float("inf") else float(digits)

    def refuse(name: str) -> None:
        raise ValueError(name)

    value = json.loads(text, parse_int=number, parse_float=number, parse_constant=refuse)
    return json.loads(json.dumps(value))


def check_json(text: str) -> str | None:
    rewritten = checker(REWRITE_JSON)(text)
    try:
        expected = read_json(text)
    except ValueError:
        return None if rewritten is None else "it is not JSON, but was accepted"
    except RecursionError:
        return None
    return None if rewritten is not None and read_json(rewritten) == expected else f"it came back as {rewritten!a}"


def script_texts() -> list[str]:
    return [path.read_text(encoding="utf-8") for path in sorted((TESTS / "js").rglob("*.js"))]


def source_seeds() -> list[str]:
    statements = [part for text in script_texts() for part in re.split(r"(?<=[;}]\n)(?=\S)", text)]
    return [
        *statements,
        'import a, { b as c, "d" as e } from "m" with { type: "json" }; export * as f from "m"; await import.meta',
        "export default class {}; export let [g] = 1; export { g as h }",
    ]


def pattern_seeds() -> list[str]:
    literals = re.findall(r"[(,=] ?/((?:\\.|[^/\n\\])+/[a-z]*)", "".join(script_texts()))
    return literals + [r"(?i-s:[\p{RGI_Emoji}--\q{ab|}]){2,3}?(?<!\k<a>\b)(?<a>\u{61}|\cA\x41\0)/v"]


def json_seeds() -> list[str]:
    records = [{"a": index, "__proto__": None, "0": [True, False], "é\n": "\ud800€" * index} for index in range(4)]
    values = [records, [0, -1.5e-7, 1e300, 2**53, [[], {}]], "a long text " * 9]
    return [json.dumps(value, ensure_ascii=escape, indent=escape or None) for value in values for escape in (0, 1)]


TARGETS: dict[str, tuple[Callable[[], list[str]], Callable[[str], str | None]]] = {
    "source": (source_seeds, check_source),
    "pattern": (pattern_seeds, check_pattern),
    "json": (json_seeds, check_json),
    "wasm": (modules.seeds, modules.check),
}


@functools.cache
def corpus_of(target: str) -> list[list[str]]:
    """It grows for as long as the process lasts, as the coverage does."""
    split = list if target == "wasm" else TOKEN.findall
    return [split(text) for text in TARGETS[target][0]() if 0 < len(text) <= LONGEST_INPUT]


def coverage_counter() -> ctypes.c_uint64:
    library = ctypes.CDLL(str(Path(jsengine.__file__).with_name(LIBRARY)))
    name = "jsengine_edges_covered"
    return ctypes.c_uint64.in_dll(library, name) if hasattr(library, name) else ctypes.c_uint64()


def mutate(corpus: list[list[str]], chance: random.Random) -> list[str]:
    def span(tokens: list[str]) -> slice:
        start = chance.randrange(len(tokens) + 1)
        return slice(start, start + chance.choice((0, 1, 1, 1, 2, 3, 8, 30)))

    tokens = list(chance.choice(corpus))
    for _ in range(chance.choice((1, 1, 1, 2, 4))):
        place, donor = span(tokens), chance.choice((tokens, chance.choice(corpus)))
        words = [index for index, token in enumerate(tokens) if token.isalnum()]
        kind = chance.randrange(10)
        if kind < 3 and words:
            tokens[chance.choice(words)] = chance.choice([token for token in donor if token.isalnum()] or ["a"])
        elif kind == 3:
            openings = [index + 1 for index, token in enumerate(tokens) if token in "{;(|["]
            start = chance.choice([0, *openings])
            tokens[start:start] = donor
        elif kind == 4:
            tokens[place] = tokens[place] * chance.choice((0, 0, 2, 3, 70))
        else:
            tokens[place] = [chance.choice(ODD_TOKENS)] if kind == 5 else donor[span(donor)]
    return tokens[:LONGEST_INPUT]


@dataclass(frozen=True)
class Mutations:
    target: str
    seed: int

    def run(self) -> str | None:
        """Each input is in a temporary file while it runs, and a crash leaves that file behind."""
        corpus, chance, edges = corpus_of(self.target), random.Random(self.seed), coverage_counter()
        with tempfile.NamedTemporaryFile(buffering=0, prefix=f"jsengine-fuzz-{self.target}-{self.seed}-") as record:
            for _ in range(INPUTS_PER_CASE):
                tokens, covered = mutate(corpus, chance), edges.value
                text = "".join(tokens)
                record.seek(0)
                record.truncate(record.write(text.encode("utf-8", "surrogatepass")))
                try:
                    finding = TARGETS[self.target][1](text)
                except STOPS:
                    continue
                except (AssertionError, jsengine.Error) as error:
                    finding = repr(error)
                if finding:
                    return f"{finding}: {text!a}"
                if edges.value > covered and tokens:
                    corpus.append(tokens)
        return None


def cases(target: str, seed: int) -> Iterator[Mutations]:
    for index in range(CASES_PER_SEED):
        yield Mutations(target, seed * CASES_PER_SEED + index)
