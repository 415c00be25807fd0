"""Runs a .wast script through the JavaScript API.

Floats, vectors and exceptions cannot cross that API bit for bit, so a small module turns them into integers.
"""

import json
import struct
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import jsengine
from tests.wasm.suite import assemble
from tests.wasm.wast import Form, Source, unquote

Types = tuple[str, ...]
QUIET_NANS = {"f32": 0x7FC00000, "f64": 0x7FF8000000000000}
ERRORS = {
    "assert_invalid": "CompileError",
    "assert_malformed": "CompileError",
    "assert_unlinkable": "LinkError",
    "assert_trap": "RuntimeError",
    "assert_exhaustion": "RangeError",
    "assert_exception": "Exception",
}
# The suite's words for a trap, and a part of the engine's.
TRAP_WORDS = {
    "out of bounds memory access": ("memory access", "data segment"),
    "out of bounds table access": ("table index", "element segment"),
    "out of bounds array access": ("array element",),
    "undefined element": ("table index",),
    "uninitialized element": ("null function",),
    "indirect call": ("signature mismatch",),
    "integer divide by zero": ("by zero",),
    "integer overflow": ("unrepresentable",),
    "invalid conversion to integer": ("float unrepresentable",),
    "unreachable": ("unreachable",),
    "null ": ("null pointer",),
    "cast": ("illegal cast",),
}
EXCEPTIONS = ("exnref", "nullexnref")
# What a function may give, where the script does not say.
LIKELY_RESULTS = [(), *((name,) for name in ("i32", "i64", "f32", "f64", "v128"))]
IS_ARRAY = '(func (export "isArray") (param anyref) (result i32) (ref.test (ref array) (local.get 0)))'
# The integers that stand for a type, and the instructions that make it of them and them of it.
CARRIERS = {"f32": ["i32"], "f64": ["i64"], "v128": ["i64", "i64"], **dict.fromkeys(EXCEPTIONS, ["i32"])}
PACKING = {
    "f32": ["f32.reinterpret_i32"],
    "f64": ["f64.reinterpret_i64"],
    "v128": ["i64x2.splat", "i64x2.replace_lane 1"],
}
UNPACKING = {
    "f32": ["i32.reinterpret_f32"],
    "f64": ["i64.reinterpret_f64"],
    "v128": ["i64x2.extract_lane 0", "i64x2.extract_lane 1"],
    **dict.fromkeys(EXCEPTIONS, ["ref.is_null"]),
}


@cache
def adapter(parameters: Types, results: Types) -> bytes:
    def carriers(types: Types) -> list[str]:
        return [carrier for name in types for carrier in CARRIERS.get(name, [name])]

    packing = [step for name in parameters for step in PACKING.get(name, [""])]
    first = len(packing)
    unpacking = [f"local.get {first + n} {step}" for n, t in enumerate(results) for step in UNPACKING.get(t, [""])]
    return assemble(f"""(module (import "" "" (func (param {" ".join(parameters)}) (result {" ".join(results)})))
        (func (export "") (param {" ".join(carriers(parameters))}) (result {" ".join(carriers(results))})
          (local {" ".join(results)})
          {" ".join(f"local.get {index} {step}" for index, step in enumerate(packing))} call 0
          {" ".join(f"local.set {first + index}" for index in reversed(range(len(results))))}
          {" ".join(unpacking)}))""")


@cache
def bits_of(type_name: str, literal: str) -> int:
    bits = int(type_name[1:])
    if type_name[0] == "i":
        return int(literal, 16 if "x" in literal else 10) % (1 << bits)
    # The constant comes just before the last byte.
    return int.from_bytes(
        assemble(f"(global {type_name} ({type_name}.const {literal}))")[-1 - bits // 8 : -1], "little"
    )


def type_of(value: Form) -> str:
    if value[0] == "either":
        return type_of(value[1])
    if value[0].startswith("ref."):
        return "externref"
    return value[0].partition(".")[0]


def lanes_of(value: Form) -> tuple[str, list[str]]:
    return (value[1].partition("x")[0], value[2:]) if value[0] == "v128.const" else (type_of(value), value[1:])


def words(value: Form) -> list[tuple[str, str]]:
    """As script.js takes them."""
    if value[0].startswith("ref."):
        return [("externref", "null" if value[0] == "ref.null" else value[1])]
    lane, literals = lanes_of(value)
    whole = sum(bits_of(lane, literal) << index * int(lane[1:]) for index, literal in enumerate(literals))
    if type_of(value) != "v128":
        return [(lane, str(whole))]
    halves = struct.unpack("<2Q", whole.to_bytes(16, "little"))
    return [("i64", str(half)) for half in halves]


def lane_matches(type_name: str, literal: str, actual: int) -> bool:
    if literal not in ("nan:canonical", "nan:arithmetic"):
        return bits_of(type_name, literal) == actual
    quiet, magnitude = QUIET_NANS[type_name], actual % (1 << int(type_name[1:]) - 1)
    return magnitude == quiet if literal == "nan:canonical" else magnitude & quiet == quiet


def matches(expected: Form, actual: list[str]) -> bool:
    if expected[0] == "either":
        return any(matches(each, actual) for each in expected[1:])
    if expected[0] == "ref.null":
        return actual == ["null"]
    if expected[0] in ("ref.extern", "ref.host"):
        return actual == [f"host:{expected[1]}"] if expected[1:] else actual != ["null"]
    if expected[0].startswith("ref."):
        kind = expected[0].removeprefix("ref.")
        return actual[0] in (("struct", "array", "i31") if kind == "eq" else (kind,))
    lane, literals = lanes_of(expected)
    bits, whole = int(lane[1:]), sum(int(word) << 64 * index for index, word in enumerate(actual))
    return all(lane_matches(lane, each, whole >> n * bits & (1 << bits) - 1) for n, each in enumerate(literals))


def name_in(form: Form) -> str:
    return next((part for part in form if isinstance(part, str) and part.startswith("$")), "")


class Script:
    def __init__(self, context: jsengine.Context, path: Path) -> None:
        self.source = Source(path)
        self.js = context.globals
        self.targets: dict[tuple[object, ...], tuple[Any, Types | None]] = {}
        context.load(Path(__file__).with_suffix(".js"))
        self.js.instantiate(self.js.compile(assemble(IS_ARRAY)), "classifier")

    def target(self, function: Any, parameters: Types, results: Types | None) -> tuple[Any, Types | None]:
        """The function in its adapter, and the results that it has; or as it is, and None."""
        guesses = LIKELY_RESULTS if results is None else [results]
        if results == ("externref",) and not parameters:
            guesses = [(name,) for name in EXCEPTIONS]
        for guess in guesses:
            if CARRIERS.keys() & {*parameters, *guess}:
                if adapted := self.js.adapted(function, adapter(parameters, guess)):
                    return adapted, guess
        return function, None

    def act(self, action: Form, expected: list[Form] | None = None) -> list[list[str]]:
        """The words of each result."""
        instance = name_in(action)
        field, *arguments = action[1 + bool(instance) :]
        place, results = (
            (instance, unquote(field).decode()),
            None if expected is None else tuple(map(type_of, expected)),
        )
        if action[0] == "get":
            return [[self.js.toText(self.js.exported(*place).value, results[0])]]
        if (place, results) not in self.targets:
            parameters = tuple(map(type_of, arguments))
            self.targets[place, results] = self.target(self.js.exported(*place), parameters, results)
        target, carried = self.targets[place, results]
        passed = [
            (CARRIERS.get(t, [t])[0] if carried is not None else t, w) for each in arguments for t, w in words(each)
        ]
        shapes = [CARRIERS.get(name, [name]) for name in carried] if carried else [[name] for name in results or ()]
        given = self.js.invoke(target, json.dumps([passed, [name for shape in shapes for name in shape]])).split()
        if carried and carried[0] in EXCEPTIONS:
            return [["null" if given == ["1"] else "exn"]]
        return [[given.pop(0) for _ in shape] for shape in shapes] + [[extra] for extra in given]

    def load(self, form: Form) -> None:
        self.targets.clear()
        if form[1:2] == ["instance"]:
            self.js.instantiate(self.js.defined(form[3]), "", form[2])
            return
        module = self.js.compile(self.source.binary(form), name_in(form))
        if form[1:2] != ["definition"]:
            self.js.instantiate(module, "", name_in(form))

    def attempt(self, kind: str, subject: Form) -> Callable[[], object]:
        if subject[0] != "module":
            return lambda: self.act(subject)
        binary = self.source.binary(subject)
        if ERRORS[kind] == "CompileError":
            return lambda: self.js.compile(binary)
        return lambda: self.js.instantiate(self.js.compile(binary))

    def complaint(self, command: Form) -> str | None:
        kind = command[0]
        if kind == "module":
            self.load(command)
        elif kind == "register":
            self.js.register(name_in(command), unquote(command[1]).decode())
        elif kind == "assert_return":
            actual = self.act(command[1], command[2:])
            if len(actual) != len(command[2:]) or not all(map(matches, command[2:], actual)):
                return f"{command[1]} gave {actual}, not {command[2:]}"
        elif kind not in ERRORS:
            self.act(command)
        elif kind != "assert_malformed" or "quote" not in command[1]:
            text = unquote(command[2]).decode() if command[2:] else ""
            wanted = next((ours for theirs, ours in TRAP_WORDS.items() if text.startswith(theirs)), ("",))
            try:
                self.attempt(kind, command[1])()
            except jsengine.JSError as error:
                is_right = error.name == ERRORS[kind] and any(part in error.message for part in wanted)
                return None if is_right else str(error)
            return f"no {ERRORS[kind]}: {text}"
        return None

    def run(self) -> list[str]:
        """What failed. Assertions about the text format are left out."""
        failures = []
        for command in self.source.commands:
            try:
                complaint = self.complaint(command)
            except jsengine.JSError as error:
                complaint = str(error)
            if complaint:
                failures.append(f"line {self.source.line(command)}: {complaint}")
        return failures
