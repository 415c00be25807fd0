"""Reads a request (jit/request.pxd): a copy of the cells that one compilation may know about.

Addresses are those that the cells had when they were copied. They are names, never followed into the live heap; only
those of cells that cannot move may appear in machine code.
"""

from __future__ import annotations

from array import array
from functools import cached_property
from types import SimpleNamespace
from typing import NamedTuple

from jsengine.jit.bytecode_map import BytecodeMap, Handler, map_bytecode
from jsengine.jit.native import LAYOUTS, K
from jsengine.tables.abi.structs import CACHE_ENTRY, CODE_ANNEX, HANDLER, REQUEST_HEADER

WORD_BYTES = K.WORD_BYTES
RECORD_HEAD_WORDS = 3
SHAPE_WORD, GUARD_WORD = (CACHE_ENTRY.fields[name].offset // WORD_BYTES for name in ("shape", "guard"))
# The word of each field, and where it is in that.
FIELD_PLACES = {
    (name, field.name): (field.offset // WORD_BYTES, field.offset % WORD_BYTES * 8, (1 << field.size * 8) - 1)
    for name, layout in LAYOUTS.items()
    for field in layout.fields
}
# An address, a size, and what was there.
Evidence = tuple[int, int, int]


class CacheEntry(NamedTuple):
    key: int
    shape: int
    offset: int
    access: int
    int_tag: int
    target: int
    guard: int


class Site:
    """An instruction at which the code guesses. Failures are noted in that `byte` of its hints."""

    __slots__ = ("byte", "code", "more_evidence", "offset")

    def __init__(self, code: CodeImage, offset: int, byte: int = 0) -> None:
        self.code, self.offset, self.byte = code, offset, byte
        self.more_evidence: list[Evidence] = []

    def evidence(self) -> list[Evidence]:
        """The feedback that it went by."""
        return self.code.evidence(self.offset) + self.more_evidence

    def __str__(self) -> str:
        return f"{self.code.map.at[self.offset].form.name} in {self.code.name}@{self.offset}"

    @property
    def hints_address(self) -> int:
        return self.code.hints_address + self.offset + self.byte

    @property
    def has_failed(self) -> bool:
        return bool(self.code.hints[self.offset + self.byte] & K.HINT_DEOPTIMIZED)


class HeapImage:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._words = words = memoryview(data).cast("Q")
        position, end = REQUEST_HEADER.size // WORD_BYTES, len(words)
        self.request = SimpleNamespace(**REQUEST_HEADER.read(data))
        # The position of each record's contents, in words.
        self._records: dict[int, int] = {}
        while position < end:
            position += RECORD_HEAD_WORDS
            self._records[words[position - RECORD_HEAD_WORDS]] = position
            position += (words[position - 1] + WORD_BYTES - 1) // WORD_BYTES
        self.root_code = CodeImage(self, self.field(self.request.function, "Function", "code"))
        self._codes = {self.root_code.address: self.root_code}
        self.realm = self.field(self.request.function, "Function", "realm")

    @cached_property
    def resumed_offset(self) -> int | None:
        """That of the Suspend after which the code is to start, if it is."""
        instruction = None if self.request.offset >> 63 else self.root_code.map.at[self.request.offset]
        return instruction.offset if instruction and instruction.form.name == "Suspend" else None

    @cached_property
    def loop_offset(self) -> int | None:
        """Where the loop to compile starts; None for code that is called."""
        return None if self.request.offset >> 63 or self.resumed_offset is not None else self.request.offset

    def has(self, address: int) -> bool:
        return address in self._records

    def knows(self, value: int) -> bool:
        """Whether a Value can be made a constant."""
        return bool(value & K.NOT_CELL) or value in self._records

    def contents(self, address: int) -> bytes:
        if address not in self._records:
            return b""
        position = self._records[address]
        return self._data[position * WORD_BYTES : position * WORD_BYTES + self._words[position - 1]]

    def words(self, address: int) -> list[int]:
        position = self._records.get(address)
        return self._words[position : position + self._words[position - 1] // WORD_BYTES].tolist() if position else []

    def peek(self, address: int, offset: int) -> int | None:
        """The word at an offset in a cell, if that much was copied."""
        position = self._records[address]
        return self._words[position + offset // WORD_BYTES] if offset < self._words[position - 1] else None

    def field(self, address: int, layout: str, name: str) -> int:
        word, shift, mask = FIELD_PLACES[layout, name]
        return self._words[self._records[address] + word] >> shift & mask

    def kind(self, value: int) -> int:
        """KIND_FILLER for what is no cell."""
        position = self._records.get(value)
        return self._data[position * WORD_BYTES] if position else K.KIND_FILLER

    def may_move(self, address: int) -> bool:
        return bool(self._words[self._records[address]] & K.YOUNG_IN_HEADER)

    def table_index(self, address: int) -> int:
        return self._words[self._records[address] - 2]

    def is_intact(self, watchpoint: int) -> bool:
        return watchpoint in self._records and self.field(watchpoint, "Watchpoint", "intact") != 0

    def annex(self, address: int) -> list[int]:
        return self.words(address + K.ANNEX)

    def code(self, address: int) -> CodeImage | None:
        """None unless its bytecode and feedback were copied."""
        if address not in self._codes and self.has(address + K.ANNEX):
            self._codes[address] = CodeImage(self, address)
        return self._codes.get(address)

    def cache_entries(self, words: list[int]) -> list[CacheEntry]:
        """Those that are filled and still hold."""
        data = array("Q", words).tobytes()
        entries = [CacheEntry(**CACHE_ENTRY.read(data, start)) for start in range(0, len(data), CACHE_ENTRY.size)]
        return [entry for entry in entries if entry.shape and self.is_intact(entry.guard)]


class CodeImage:
    """A function's bytecode and feedback."""

    def __init__(self, image: HeapImage, address: int) -> None:
        self.image, self.address = image, address
        self._annex = CODE_ANNEX.read(image.contents(address + K.ANNEX))
        self.length, self.needs_argument_list = self._annex["length"], self._annex["needs_argument_list"]
        self.units_address = self.field("units")
        self.flags = self.field("flags")
        self.hints_address = (self.field("hint_base") + self.units_address // 2) % (1 << 64)
        self.hints = image.contents(self.hints_address)
        self.feedback_address = self.field("feedback") + LAYOUTS["Vector"].size

    def field(self, name: str) -> int:
        return self.image.field(self.address, "Code", name)

    @cached_property
    def feedback(self) -> list[int]:
        return self.image.words(self.feedback_address)

    @cached_property
    def map(self) -> BytecodeMap:
        data = self.image.contents(self._annex["handlers"])
        handlers = tuple(Handler(**HANDLER.read(data, start)) for start in range(0, len(data), HANDLER.size))
        return map_bytecode(self.image.contents(self.units_address), handlers)

    @cached_property
    def has_met_doubles(self) -> bool:
        return any(self.hints[offset] & K.HINT_DOUBLE for offset in self.map.at)

    @property
    def name(self) -> str:
        text = self.image.contents(self._annex["name"])
        encoding = "utf-16-le" if self._annex["name_is_wide"] else "latin-1"
        return text.decode(encoding, "replace") or f"#{self._annex['source_start']}"

    def slot_address(self, slot: int) -> int:
        return self.feedback_address + slot * WORD_BYTES

    def property_site(self, slot: int) -> tuple[list[CacheEntry], bool]:
        """Its entries, and whether it has met receivers that they do not cover."""
        *first, more = self.feedback[slot : slot + K.CACHE_ENTRY_WORDS + 1]
        return self.image.cache_entries(first + self.image.words(more)[1:]), more == K.TRUE

    def evidence(self, offset: int) -> list[Evidence]:
        instruction = self.map.at[offset]
        hints = self.hints[offset : min(offset + 3, instruction.end)]
        evidence = [(self.hints_address + offset, len(hints), int.from_bytes(hints, "little"))]
        for kind, slot in zip(instruction.form.kinds, instruction.operands, strict=False):
            for word in WATCHED_WORDS.get(kind, ()):
                evidence.append((self.slot_address(slot + word), WORD_BYTES, self.feedback[slot + word]))
            if kind == "property_site" and (more := self.feedback[slot + K.CACHE_ENTRY_WORDS]):
                # These come after the word that points at them, so they are not compared once they have moved.
                evidence += [
                    (more + index * WORD_BYTES, WORD_BYTES, word)
                    for index, word in enumerate(self.image.words(more))
                    if index and (index - 1) % K.CACHE_ENTRY_WORDS in (SHAPE_WORD, GUARD_WORD)
                ]
        return evidence


# The words of each kind of site that change when the interpreter learns something.
WATCHED_WORDS = {
    "property_site": (SHAPE_WORD, GUARD_WORD, K.CACHE_ENTRY_WORDS),
    "global_site": (1,),
    "call_site": (0,),
    "literal_site": (1,),
    "constant": (0,),
}
