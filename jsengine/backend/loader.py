"""Links an x86-64 or AArch64 ELF object with one function into a flat image that runs anywhere, from its first byte.

LLVM's own linkers either never free code or leak with each module. Compiled code calls the engine through absolute
addresses, so only references between its own sections are left to resolve.
"""

import struct
from typing import NamedTuple

PROGRAM_DATA, SYMBOL_TABLE, RELOCATIONS = 1, 2, 4
ALLOCATED, EXECUTABLE = 2, 4
UNDEFINED = 0
IMAGE_ALIGNMENT = 16
RELATIVE_32 = (2, 4, 261)  # R_X86_64_PC32, R_X86_64_PLT32 and R_AARCH64_PREL32
# AArch64 forms an address in two instructions: an ADRP for the page, then an add or a load with the offset in it.
ARM_PAGE = 275
ARM_CALL = 283
ARM_OFFSET_SCALES = {277: 1, 278: 1, 284: 2, 285: 4, 286: 8, 299: 16}
ARM_PAGE_BYTES = 4096
ADR, ADR_REACH = 0x10000000, 1 << 20
HEADER = struct.Struct("<40xQ12xH")
SECTION = struct.Struct("<4xIQ8xQQIIQ8x")
SYMBOL = struct.Struct("<I2xHQ8x")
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


def relocate(image: bytearray, kind: int, place: int, target: int) -> None:
    if kind in RELATIVE_32:
        struct.pack_into("<i", image, place, target - place)
        return
    (instruction,) = struct.unpack_from("<I", image, place)
    offset = target % ARM_PAGE_BYTES
    distance = target - offset - place
    if kind == ARM_PAGE and -ADR_REACH <= distance < ADR_REACH:
        # An ADR in its place counts pages from the start of the image, wherever in a real page that may be.
        register = instruction & 0x1F
        instruction = ADR | (distance & 3) << 29 | (distance >> 2 & 0x7FFFF) << 5 | register
    elif kind == ARM_CALL:
        instruction |= (target - place) >> 2 & 0x3FFFFFF
    elif kind in ARM_OFFSET_SCALES:
        instruction |= offset // ARM_OFFSET_SCALES[kind] << 10
    else:
        raise LinkError(f"relocation of kind {kind} over {distance} bytes")
    struct.pack_into("<I", image, place, instruction)


def link(elf: bytes, library: dict[str, bytes] | None = None) -> bytes:
    """`library` has an image for each function that the object may call without defining it."""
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
    outside: dict[str, int] = {}
    for name, code in (library or {}).items():
        image += bytes(-len(image) % IMAGE_ALIGNMENT)
        outside[name] = len(image)
        image += code

    def place_of(symbols: Section, number: int) -> int:
        name_offset, home, value = SYMBOL.unpack_from(elf, symbols.offset + number * SYMBOL.size)
        if home in places:
            return int(places[home] + value)
        name = contents(sections[symbols.link])[name_offset:].partition(b"\0")[0].decode()
        if home != UNDEFINED or name not in outside:
            raise LinkError(f"the symbol {name!r} is unknown")
        return outside[name]

    for section in sections:
        if section.type == RELOCATIONS and section.info in places:
            for offset, kind, symbol, addend in RELOCATION.iter_unpack(contents(section)):
                target = place_of(sections[section.link], symbol) + addend
                relocate(image, kind, places[section.info] + offset, target)
    return bytes(image)
