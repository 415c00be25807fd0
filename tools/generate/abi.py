"""Declarations and static assertions from tables/abi/."""

from collections import defaultdict
from collections.abc import Iterator

from Cython.Compiler.Symtab import c_safe_identifier

from jsengine.tables.abi import facts  # noqa: F401 (it fills the model's lists)
from jsengine.tables.abi.inlined import INLINED_BUILTINS
from jsengine.tables.abi.model import ENUMS, STRUCTS, WORD_BYTES, Enum, Struct
from jsengine.tables.abi.runtimes import RUNTIMES, Runtime
from jsengine.tables.abi.value_types import TAGGED, VOID
from jsengine.tables.layouts import groups
from tools.build.sources import c_prefix

INT_BYTES = 4
INLINED_INTERFACE = """\
cdef enum:
    NO_STENCIL = -1
cdef struct InlinedStencils:
    int receiver_check
    int body
cdef InlinedStencils inlined_stencils(void* entry, size_t count) noexcept nogil
"""


def declaration(row: Enum | Struct) -> Iterator[str]:
    if isinstance(row, Struct):
        yield f"cdef struct {row.name}:"
        yield from (f"    {member}" for member in row.members)
    elif row.word_type:
        yield "cdef extern from *:"
        spelling = "((void *){:#x})" if row.word_type == "Value" else "{:#x}ULL"
        yield from (f'    {row.word_type} {name} "{spelling.format(value)}"' for name, value in row.members.items())
    else:
        yield f"cdef enum {row.name}:".replace(" :", ":")
        yield from (f"    {name} = {value}" for name, value in row.members.items())


def layout_assertions(home: str, name: str, offsets: dict[str, int], size: int | None) -> Iterator[tuple[str, str]]:
    c_name = f"struct __pyx_t_{c_prefix(f'jsengine.{home}')}{name}"
    for field, offset in offsets.items():
        yield f"offsetof({c_name}, {c_safe_identifier(field)}) == {offset}", f"{name}.{field}"
    if size is not None:
        yield f"sizeof({c_name}) == {size}", name


def signature_assertion(row: Runtime) -> tuple[str, str]:
    """The call compiles only with that many arguments."""
    call = f"__pyx_f_{c_prefix(f'jsengine.{row.home}')}{row.name}({', '.join('0' * (row.parameters + 1))})"
    if row.rep == VOID and not row.can_fail:
        return f"sizeof({call}, 0)", row.name
    return f"sizeof({call}) == {WORD_BYTES if row.rep == TAGGED else INT_BYTES}", row.name


def assertions() -> Iterator[str]:
    """A module that compiles only if the C compiler agrees with the tables."""
    claims: list[tuple[str, str]] = []
    for struct in STRUCTS.values():
        yield f"from jsengine.{struct.home} cimport {struct.name}"
        offsets = {name: field.offset for name, field in struct.fields.items()}
        has_array = any("[" in field.type for field in struct.fields.values())
        claims += layout_assertions(struct.home, struct.name, offsets, None if has_array else struct.size)
    for name, group in groups().items():
        for layout in group.layouts:
            yield f"from jsengine.heap.{name}_cells_gen cimport {layout.name}"
            offsets = {field.name: field.offset for field in layout.fields}
            if layout.tail:
                offsets[layout.tail.split()[1]] = layout.size
            claims += layout_assertions(f"heap.{name}_cells_gen", layout.name, offsets, None)
    yield from sorted({f"from jsengine.{row.home} cimport {row.name}" for row in RUNTIMES})
    claims += map(signature_assertion, RUNTIMES)
    yield 'cdef extern from * nogil:\n    """\n    #define ASSERT_TABLES() \\\\'
    yield from (f'    _Static_assert({claim}, "tables/ is wrong about {subject}"); \\\\' for claim, subject in claims)
    yield '    (void)0\n    """\n    void ASSERT_TABLES() noexcept'
    yield "cdef void assert_tables() noexcept nogil:\n    ASSERT_TABLES()"
    yield from (f"    <void>{row.name}" for row in RUNTIMES)


def inlined_stencils() -> Iterator[str]:
    rows = [row for row in INLINED_BUILTINS.values() if row.stencil]
    yield "from jsengine.baseline.stencils_gen cimport *"
    yield from (f"from jsengine.builtins.{row.home} cimport {row.name}" for row in rows)
    yield "cdef InlinedStencils inlined_stencils(void* entry, size_t count) noexcept nogil:"
    for row in rows:
        check = f"JS_{row.receiver_check.upper()}" if row.receiver_check else "NO_STENCIL"
        yield f"    if entry == <void*>{row.name} and count == {row.stencil_arguments}:"
        yield f"        return InlinedStencils({check}, JS_{row.stencil.upper()})"
    yield "    return InlinedStencils(NO_STENCIL, NO_STENCIL)"


def generate() -> Iterator[tuple[str, str]]:
    declarations: dict[str, list[str]] = defaultdict(list)
    rows: list[Enum | Struct] = [*ENUMS, *STRUCTS.values()]
    for row in rows:
        declarations[row.home] += declaration(row)
    for home, lines in declarations.items():
        yield f"{home.replace('.', '/')}_gen.pxi", "\n".join(lines) + "\n"
    yield "jit/assertions_gen.pyx", "\n".join(assertions()) + "\n"
    yield "baseline/inlined_gen.pxd", INLINED_INTERFACE
    yield "baseline/inlined_gen.pyx", "\n".join(inlined_stencils()) + "\n"
