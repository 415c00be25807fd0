"""Makes stencils for copy-and-patch compilers, at build time; backend/patcher.pyx is the other half.

A stencil is an LLVM function whose holes are undefined symbols. `@NEXT` stands for whatever follows the stencil, and a
jump to it at the very end is dropped. A *value* hole is a number below 2**31, or any 32 bits where the IR takes only
those. A *label* hole is an address in the same piece of code.
"""

import hashlib
import struct
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

# ELF on every system, since nothing but this module reads the object. Only the large model gives AArch64 holes that
# hold any number.
TARGETS = {
    "x86_64": ("x86_64-unknown-linux-gnu", "x86-64-v2", "", "small"),
    "aarch64": ("aarch64-unknown-linux-gnu", "generic", "+reserve-x18", "large"),
}
# A source distribution has them compiled already, for systems that have no llvmlite.
CARRIED_OBJECTS = Path(__file__).with_name("objects")
# With `optsize`, x86 branches straight to a label.
ATTRIBUTES = 'nounwind optsize "no-builtins" "no-jump-tables"="true"'
LITERAL_BYTES = 16
NEXT_HOLE, POOL_HOLE = 254, 255

HEADER = struct.Struct("<40xQ12xH")
SECTION = struct.Struct("<4xI16xQQII16x")
SYMBOL = struct.Struct("<IBxHQQ")
RELOCATION = struct.Struct("<QIIq")
SYMBOL_TABLE, RELOCATIONS, FUNCTION = 2, 4, 2
X86_JUMP, X86_ESCAPE = 0xE9, 0x0F
# B and BL, B.cond, CBZ and CBNZ, TBZ and TBNZ: a mask and what it leaves, then the place and width of the distance.
AARCH64_BRANCHES = (
    *((0x7C000000, 0x14000000, 0, 26), (0xFF000000, 0x54000000, 5, 19)),
    *((0x7E000000, 0x34000000, 5, 19), (0x7E000000, 0x36000000, 5, 14)),
)
# The last opcode bytes of the jumps with 8 and with 32 bits of distance.
X86_SHORT_JUMPS, X86_NEAR_JUMPS = {0xEB, *range(0x70, 0x80)}, {X86_JUMP, *range(0x80, 0x90)}


class Kind(IntEnum):
    """As PatchKind in patcher.pxd."""

    ABSOLUTE_32 = 0
    ABSOLUTE_64 = 1
    RELATIVE_32 = 2
    BRANCH_26 = 3
    MOVE_0 = 4
    MOVE_16 = 5
    MOVE_32 = 6
    MOVE_48 = 7


KINDS = {
    **{1: Kind.ABSOLUTE_64, 2: Kind.RELATIVE_32, 4: Kind.RELATIVE_32, 10: Kind.ABSOLUTE_32, 11: Kind.ABSOLUTE_32},
    **{264: Kind.MOVE_0, 266: Kind.MOVE_16, 268: Kind.MOVE_32, 269: Kind.MOVE_48},
    **{282: Kind.BRANCH_26, 283: Kind.BRANCH_26},
}


class StencilError(Exception):
    """LLVM has used a hole in a way that cannot be patched."""


class Patch(NamedTuple):
    """For POOL_HOLE, `literal` numbers the constant that the code refers to."""

    offset: int
    kind: Kind
    hole: int
    addend: int
    literal: int = 0


class Section(NamedTuple):
    type: int
    offset: int
    size: int
    link: int
    info: int


@dataclass
class Stencil:
    code: bytearray
    patches: list[Patch] = field(default_factory=list)

    def may_jump_to(self, offset: int) -> bool:
        """Whether any earlier bytes would, if they were an x86 jump."""
        code = self.code
        return any(
            (code[at] in X86_SHORT_JUMPS and at + 2 + code[at + 1] == offset)
            or (code[at] in X86_NEAR_JUMPS and at + 5 + int.from_bytes(code[at + 1 : at + 5], "little") == offset)
            for at in set(range(offset)) - {patch.offset - 1 for patch in self.patches}
        )

    def narrow(self, holes: Container[int]) -> None:
        """On AArch64, drops the three instructions that load the upper bits of holes which have only 16."""
        upper = (Kind.MOVE_16, Kind.MOVE_32, Kind.MOVE_48)
        dropped = [each.offset for each in self.patches if each.hole in holes and each.kind in upper]
        if not dropped or any(each.addend for each in self.patches if each.hole in holes):
            return

        def moved(offset: int) -> int:
            return offset - 4 * bisect_left(dropped, offset)

        code = bytearray()
        for offset in sorted(set(range(0, len(self.code), 4)).difference(dropped)):
            word = int.from_bytes(self.code[offset : offset + 4], "little")
            for mask, pattern, shift, bits in AARCH64_BRANCHES:
                if word & mask == pattern:
                    span, sign = (1 << bits) - 1, 1 << bits - 1
                    target = offset + 4 * (((word >> shift & span) ^ sign) - sign)
                    word = word & ~(span << shift) | ((moved(target) - moved(offset)) // 4 & span) << shift
            code += word.to_bytes(4, "little")
        self.code = code
        self.patches = [each._replace(offset=moved(each.offset)) for each in self.patches if each.offset not in dropped]

    def fall_through(self) -> None:
        """Drops the final jump to NEXT, after swapping it with a branch there if that comes just before."""
        code, patches = self.code, self.patches
        end = len(code)
        if not patches or patches[-1].offset != end - 4:
            return
        if patches[-1].kind == Kind.BRANCH_26:
            length = 4
        elif patches[-1].kind == Kind.RELATIVE_32 and code[-5] == X86_JUMP:
            length = 5
            swappable = not self.may_jump_to(end - length)
            branch = patches[-2] if len(patches) > 1 else patches[-1]
            if branch.hole == NEXT_HOLE and branch.offset == end - 9 and code[-11] == X86_ESCAPE and swappable:
                code[-10] ^= 1
                patches[-2:] = branch._replace(hole=patches[-1].hole), patches[-1]._replace(hole=NEXT_HOLE)
        else:
            return
        if patches[-1].hole == NEXT_HOLE:
            patches.pop()
            del code[-length:]


@dataclass
class StencilSet:
    stencils: dict[str, Stencil]
    pool: list[bytes]

    def c_source(self, name: str, order: Sequence[str]) -> str:
        """Constant arrays for the structs of patcher.pxd, as words so that they need no declarations."""
        code, patches, index = bytearray(), bytearray(), bytearray()
        layout = struct.Struct("<HBBhH")
        for stencil in map(self.stencils.__getitem__, order):
            index += struct.pack(
                "<IIHH", len(code), len(patches) // layout.size, len(stencil.code), len(stencil.patches)
            )
            code += stencil.code
            patches += b"".join(layout.pack(*patch) for patch in stencil.patches)
        parts = {"CODE": code, "PATCHES": patches, "INDEX": index, "POOL": b"".join(self.pool)}
        return "\n".join(c_array(f"{name}_{part}", bytes(data)) for part, data in parts.items())


def c_array(name: str, data: bytes) -> str:
    words = struct.iter_unpack("<Q", data + bytes(8 - len(data) % 8))
    return f"static const unsigned long long {name}[] = {{{','.join(f'{word:#x}' for (word,) in words)}}};"


@dataclass(frozen=True)
class StencilModule:
    """Holes are numbered in order, the values first. One whose name ends in `.far` has 64 bits; `text` declares it.

    With `as_written`, the IR is only tidied: a full pipeline loads a register again where it knows its value.
    """

    text: str
    values: Sequence[str]
    labels: Sequence[str]
    architecture: str
    as_written: bool = False

    def file_name(self) -> str:
        return f"{hashlib.sha256(repr(self).encode()).hexdigest()[:16]}.o"

    def object_code(self) -> bytes:
        carried = CARRIED_OBJECTS / self.file_name()
        if carried.exists():
            return carried.read_bytes()
        near = ([name for name in names if not name.endswith(".far")] for names in (self.values, self.labels))
        return compile_object("\n".join([*declarations(*near), self.text]), self.architecture, self.as_written)


def for_system(text: str, is_windows: bool) -> str:
    """Gives `hostcc`, the convention of the engine's C functions, its meaning."""
    if not is_windows:
        return text.replace(" hostcc ", " ")
    # Windows leaves nothing alone below the stack pointer.
    return text.replace(" hostcc ", " win64cc ").replace(ATTRIBUTES, f"noredzone {ATTRIBUTES}")


def compile_object(text: str, architecture: str, as_written: bool) -> bytes:
    # The rest of this module serves builds that have no llvmlite too.
    from llvmlite import binding

    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    triple, cpu, features, model = TARGETS[architecture]
    machine = binding.Target.from_triple(triple).create_target_machine(cpu, features, 2, "static", model)
    with binding.create_context() as context, binding.parse_assembly(text, context) as module:
        module.triple, module.data_layout = triple, str(machine.target_data)
        module.verify()
        builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(1))
        passes = binding.create_new_module_pass_manager() if as_written else builder.getModulePassManager()
        if as_written:
            passes.add_instruction_combine_pass()
            passes.add_simplify_cfg_pass()
            passes.add_instruction_combine_pass()
        passes.run(module, builder)
        return bytes(machine.emit_object(module))


def declarations(values: Sequence[str], labels: Sequence[str]) -> Iterator[str]:
    # Weak, or LLVM would take a hole to be other than zero.
    yield from (f"@{name} = extern_weak dso_local global i8" for name in values)
    yield from (f"@{name} = external dso_local global i8" for name in (*labels, "NEXT"))


def make_stencils(module: StencilModule) -> StencilSet:
    elf = module.object_code()
    holes = {name: number for number, name in enumerate((*module.values, *module.labels))} | {"NEXT": NEXT_HOLE}
    table, count = HEADER.unpack_from(elf)
    sections = [Section(*SECTION.unpack_from(elf, table + index * SECTION.size)) for index in range(count)]
    contents = [elf[section.offset : section.offset + section.size] for section in sections]
    symbol_table = next(index for index, section in enumerate(sections) if section.type == SYMBOL_TABLE)
    names = contents[sections[symbol_table].link]
    symbols: list[tuple[Any, ...]] = [
        (names[name : names.index(0, name)].decode(), *rest)
        for name, *rest in SYMBOL.iter_unpack(contents[symbol_table])
    ]
    made = StencilSet({}, [])
    owners = {}
    for name, info, home, start, size in symbols:
        if info & 0xF == FUNCTION and home:
            made.stencils[name] = Stencil(bytearray(contents[home][start : start + size]))
            owners.update(dict.fromkeys(((home, offset) for offset in range(start, start + size)), (name, start)))
    for section, data in zip(sections, contents, strict=True):
        for offset, elf_kind, symbol, addend in RELOCATION.iter_unpack(data if section.type == RELOCATIONS else b""):
            owner, start = owners[section.info, offset]
            name, _, home, place, _ = symbols[symbol]
            kind, hole = KINDS.get(elf_kind), POOL_HOLE if home else holes.get(name)
            unfit = (Kind.RELATIVE_32, Kind.BRANCH_26) if name in module.values else (Kind.ABSOLUTE_32,)
            if kind is None or hole is None or kind in unfit:
                raise StencilError(f"{owner} has a relocation of kind {elf_kind} against {name!r}")
            literal = 0
            if home:
                if kind != Kind.RELATIVE_32:
                    place, addend = place + addend, 0
                constant = contents[home][place : place + LITERAL_BYTES].ljust(LITERAL_BYTES, b"\0")
                if constant not in made.pool:
                    made.pool.append(constant)
                literal = made.pool.index(constant)
            made.stencils[owner].patches.append(Patch(offset - start, kind, hole, addend, literal))
    for stencil in made.stencils.values():
        stencil.patches.sort()
        stencil.fall_through()
    return made
