"""Runs a .wast script, as wast2json writes it out, through the JavaScript API.

Floats and vectors cannot cross that API bit for bit, so a small module turns them into integers.
"""

import json
import re
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import jsengine
from tests.wasm import binary

Command = dict[str, Any]
CARRIERS = {"f32": ["i32"], "f64": ["i64"], "v128": ["i64", "i64"]}
QUIET_NANS = {"f32": 0x7FC00000, "f64": 0x7FF8000000000000}
GET, SET, CALL = b"\x20", b"\x21", b"\x10\x00"
ERRORS = {
    "assert_invalid": "CompileError",
    "assert_malformed": "CompileError",
    "assert_unlinkable": "LinkError",
    "assert_uninstantiable": "RuntimeError",
    "assert_trap": "RuntimeError",
    "assert_exhaustion": "RangeError",
}
# The suite's words for a trap, and a part of the engine's.
TRAP_WORDS = {
    "out of bounds memory access": "memory access",
    "out of bounds table access": "table index",
    "undefined element": "table index",
    "uninitialized element": "null function",
    "indirect call type mismatch": "signature mismatch",
    "integer divide by zero": "by zero",
    "integer overflow": "unrepresentable",
    "invalid conversion to integer": "float unrepresentable",
    "unreachable": "unreachable",
}


@cache
def has_old_wabt() -> bool:
    version = subprocess.run(["wast2json", "--version"], capture_output=True, text=True, check=True).stdout
    return [int(part) for part in re.findall(r"\d+", version)[:3]] < [1, 0, 36]


def respell(source: Path, folder: Path) -> Path:
    """Avoids the few spellings that Debian 12's wabt cannot parse. A quoted module tests only the text format."""
    text = re.sub(rb"(table\.(?:get|set|size|grow|fill))(?=\)| \()", rb"\1 0", source.read_bytes())
    text = text.replace(b"(if (i32.const 1) (i32.eqz) (then)", b"(if (i32.eqz (i32.const 1)) (then)")
    if source.name == "comments.wast":
        text = text.partition(b"\n(module quote")[0]
    (folder / source.name).write_bytes(text)
    return folder / source.name


def carriers(types: list[str]) -> list[str]:
    return [carrier for name in types for carrier in CARRIERS.get(name, [name])]


def adapter(parameters: list[str], results: list[str]) -> bytes:
    code, index = b"", 0
    for name in parameters:
        code += GET + binary.unsigned(index) + {"f32": b"\xbe", "f64": b"\xbf"}.get(name, b"")
        if name == "v128":
            code += b"\xfd\x12" + GET + binary.unsigned(index + 1) + b"\xfd\x1e\x01"
        index += len(carriers([name]))
    code += CALL + b"".join(SET + binary.unsigned(index + result) for result in reversed(range(len(results))))
    for result, name in enumerate(results):
        endings = {"f32": [b"\xbc"], "f64": [b"\xbd"], "v128": [b"\xfd\x1d\x00", b"\xfd\x1d\x01"]}.get(name, [b""])
        code += b"".join(GET + binary.unsigned(index + result) + ending for ending in endings)
    return binary.module(
        types=[
            binary.function_type(parameters, results),
            binary.function_type(carriers(parameters), carriers(results)),
        ],
        imports=[b"\0\0\0\0"],
        functions=[b"\1"],
        exports=[b"\0\0\1"],
        code=[binary.body(results, code)],
    )


def words(value: Command) -> list[str]:
    if value["type"] != "v128":
        return [value["value"]]
    bits = int(value["lane_type"][1:])
    whole = sum(int(lane) % (1 << bits) << index * bits for index, lane in enumerate(value["value"]))
    return [str(half) for half in reversed(divmod(whole, 1 << 64))]


def scalar_matches(type_name: str, expected: str, actual: str) -> bool:
    if not expected.startswith("nan:"):
        return expected == actual
    quiet, magnitude = QUIET_NANS[type_name], int(actual) % (1 << int(type_name[1:]) - 1)
    return magnitude == quiet if expected == "nan:canonical" else magnitude & quiet == quiet


def matches(expected: Command, actual: list[str]) -> bool:
    """Takes its words off `actual`."""
    if expected["type"] != "v128":
        return scalar_matches(expected["type"], expected["value"], actual.pop(0))
    bits, whole = int(expected["lane_type"][1:]), int(actual.pop(0)) + (int(actual.pop(0)) << 64)
    return all(
        scalar_matches(expected["lane_type"], lane, str(whole >> index * bits & (1 << bits) - 1))
        for index, lane in enumerate(expected["value"])
    )


class Script:
    def __init__(self, context: jsengine.Context, source: Path, folder: Path) -> None:
        listing = folder / "script.json"
        if has_old_wabt():
            source = respell(source, folder)
        subprocess.run(["wast2json", str(source), "-o", str(listing)], check=True)
        self.commands: list[Command] = json.loads(listing.read_text(encoding="utf-8"))["commands"]
        self.folder = folder
        self.js = context.globals
        self.targets: dict[tuple[str, str], Any] = {}
        context.load(Path(__file__).with_suffix(".js"))

    def act(self, command: Command) -> list[str]:
        action, results = command["action"], [value["type"] for value in command["expected"]]
        key = action.get("module", ""), action["field"]
        if action["type"] == "get":
            return [self.js.readGlobal(self.js.exported(*key), results[0])]
        parameters = [value["type"] for value in action["args"]]
        if key not in self.targets:
            self.targets[key] = self.js.exported(*key)
            if CARRIERS.keys() & {*parameters, *results}:
                self.targets[key] = self.js.adapted(self.targets[key], adapter(parameters, results))
        values = zip(carriers(parameters), [word for value in action["args"] for word in words(value)], strict=True)
        return str(self.js.invoke(self.targets[key], json.dumps(list(values)))).split()

    def attempt(self, command: Command) -> Callable[[], object]:
        if "action" in command:
            return lambda: self.act(command)
        load = self.js.compile if ERRORS[command["type"]] == "CompileError" else self.js.instantiate
        return lambda: load((self.folder / command["filename"]).read_bytes())

    def complaint(self, command: Command) -> str | None:
        kind = command["type"]
        if kind == "module":
            self.targets.clear()
            self.js.instantiate((self.folder / command["filename"]).read_bytes(), "", command.get("name", ""))
        elif kind == "register":
            self.js.register(command.get("name", ""), command["as"])
        elif kind in ERRORS:
            try:
                self.attempt(command)()
            except jsengine.JSError as error:
                wanted = next((ours for text, ours in TRAP_WORDS.items() if command["text"].startswith(text)), "")
                return None if error.name == ERRORS[kind] and wanted in error.message else str(error)
            return f"no {ERRORS[kind]}: {command['text']}"
        else:
            actual = self.act(command)
            shown = " ".join(actual)
            if kind == "assert_return" and not (
                all(matches(each, actual) for each in command["expected"]) and not actual
            ):
                return f"{command['action']} gave {shown}, not {command['expected']}"
        return None

    def run(self) -> list[str]:
        """What failed. Assertions about the text format are left out."""
        failures = []
        for command in self.commands:
            try:
                complaint = None if command.get("module_type") == "text" else self.complaint(command)
            except jsengine.JSError as error:
                complaint = str(error)
            if complaint:
                failures.append(f"line {command['line']}: {complaint}")
        return failures
