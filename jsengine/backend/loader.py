"""Links an x86-64 ELF object with one function into a flat image that runs at any address, from its first byte.

LLVM's own linkers either never free code or leak with each module. Compiled code calls the engine through absolute
addresses, so only references between its own sections are left to resolve.
"""

import struct
from typing import NamedTuple

PROGRAM_DATA, SYMBOL_TABLE, RELOCATIONS = 1, 2, 4
ALLOCATED, EXECUTABLE = 2, 4
RELATIVE_32 = (2, 4)  # R_X86_64_PC32 and R_X86_64_PLT32
HEADER = struct.Struct("<40xQ12xH")
SECTION = struct.Struct("<4xIQ8xQQIIQ8x")
SYMBOL = struct.Struct("<6xHQ8x")
RELOCATION = struct.Struct("<QIIq")


class LinkError(Exception):
    """The object needs something from outside, or a kind of relocation that is not handled."""


class Section(NamedTuple):
    type: int
    flags: int
    offset: int
    size: int
    link: int
    info: int
    alignment: int


def link(elf: bytes) -> bytes:
    table, count = HEADER.unpack_from(elf)
    sections = [Section(*SECTION.unpack_from(elf, table + index * SECTION.size)) for index in range(count)]

    def contents(section: Section) -> bytes:
        return elf[section.offset : section.offset + section.size]

    image = bytearray()
    places: dict[int, int] = {}
    for index, section in sorted(enumerate(sections), key=lambda pair: not pair[1].flags & EXECUTABLE):
        if section.type == PROGRAM_DATA and section.flags & ALLOCATED:
            image += bytes(-len(image) % max(section.alignment, 1))
            places[index] = len(image)
            image += contents(section)
    for section in sections:
        if section.type == RELOCATIONS and section.info in places:
            symbols = list(SYMBOL.iter_unpack(contents(sections[section.link])))
            for offset, kind, symbol, addend in RELOCATION.iter_unpack(contents(section)):
                home, value = symbols[symbol]
                if kind not in RELATIVE_32 or home not in places:
                    raise LinkError(f"relocation of kind {kind} against section {home}")
                place = places[section.info] + offset
                struct.pack_into("<i", image, place, places[home] + value + addend - place)
    return bytes(image)
