"""Modules for the fuzzer, as text: a character for each byte, and marks in place of sizes, so that those stay right."""

import functools
from pathlib import Path

import jsengine
from tests.modes import ALL_MODES
from tests.wasm import binary, programs
from tests.wasm.suite import assemble

SECTION, FUNCTION = "\u0100", "\u017f"
HEADER = binary.module()
CODE = binary.SECTIONS["code"]
RUN = """(bytes) => {
  const { Instance, Module, CompileError, validate } = WebAssembly;
  let module;
  try {
    module = new Module(bytes);
  } catch (error) {
    return error instanceof CompileError && !validate(bytes) ? null : `${error}`;
  }
  const imports = new Proxy({}, { get: () => new Proxy({}, { get: () => () => 1 }) });
  try {
    for (const each of Object.values(new Instance(module, imports).exports)) {
      try { if (typeof each === "function") each("3", "70000", "1", "0", "9"); } catch {}
    }
  } catch {}
  return null;
}"""


def take_number(data: bytes) -> tuple[int, bytes]:
    length = next(index for index, byte in enumerate(data, 1) if byte < 0x80)
    return sum((byte & 0x7F) << 7 * index for index, byte in enumerate(data[:length])), data[length:]


def take_sized(data: bytes) -> tuple[str, bytes]:
    size, data = take_number(data)
    return data[:size].decode("latin-1"), data[size:]


def as_text(module: bytes) -> str:
    sections, rest = [], module.removeprefix(HEADER)
    while rest:
        number, (contents, rest) = rest[0], take_sized(rest[1:])
        if number == CODE:
            bodies, contents = take_number(contents.encode("latin-1"))[1], ""
            while bodies:
                body, bodies = take_sized(bodies)
                contents += FUNCTION + body
        sections += [chr(number) + contents] if number else []
    return SECTION.join(sections)


def as_module(text: str) -> bytes:
    module = HEADER
    for section in text.split(SECTION):
        head, *bodies = (part.encode("latin-1", "replace") for part in section.split(FUNCTION))
        module += head[:1] + binary.sized(head[1:] + (binary.vector([*map(binary.sized, bodies)]) if bodies else b""))
    return module


def seeds() -> list[str]:
    texts = [Path(__file__).with_name("module.wat").read_text(encoding="utf-8")]
    for seed in range(150):
        generator = (programs.ModernGenerator if seed % 2 else programs.Generator)(seed, seed % 4 == 0)
        function = generator.function(programs.MAIN, [], ["i32"], generator.statement(seed % 3))
        extras = f"(memory $far i64 1) {programs.ModernGenerator.PRELUDE}"
        texts.append(f"(module (memory 1) (global $start (mut i32) (i32.const 0)) {function} {extras})")
    return [as_text(assemble(text)) for text in texts]


@functools.cache
def runner(mode: str) -> jsengine.JSFunction:
    with ALL_MODES[mode].active():
        js = jsengine.Context(jit=ALL_MODES[mode].jit, time_limit=0.03, memory_limit=32 << 20)
    return js.eval(RUN, time_limit=None)


def check(text: str) -> str | None:
    """Tiers may differ in a NaN's bits, which a mutant can show, so results are not compared."""
    module = as_module(text)
    return runner("interpreter")(module) or runner("eager-quick")(module)
