"""The optimizer's tables in C: operations, fields, runtime functions, inlined builtins and the opcodes' forms."""

import re
from collections.abc import Iterator

from jsengine.tables.abi import facts, runtimes, value_types
from jsengine.tables.abi.fields import FIELDS, OFFSETS, REGIONS
from jsengine.tables.abi.inlined import INLINED_BUILTINS, INLINERS
from jsengine.tables.abi.model import STRUCTS, WORD_BYTES
from jsengine.tables.abi.operations import OPERATIONS, TRAITS
from jsengine.tables.abi.value_types import INT, OF_REPRESENTATION, REPRESENTATIONS, TAGGED, WORD
from jsengine.tables.helpers import HELPERS
from jsengine.tables.layouts import is_traced, layouts
from jsengine.tables.opcodes import OPCODES, OPERAND_TYPES, PLAIN_OPCODES, Opcode

MOST_OPERANDS = 4
STORAGE_OF_SIZE = {1: "STORED_UINT8", 2: "STORED_UINT16", 4: "STORED_INT32", 8: "STORED_WORD"}
OPERAND_ROLES = {
    **{"read": "ROLE_READ", "write": "ROLE_WRITE", "update": "ROLE_UPDATE", "list": "ROLE_LIST"},
    **{"write_pair": "ROLE_WRITE_PAIR", "update_pair": "ROLE_UPDATE_PAIR", "target": "ROLE_TARGET"},
    **{kind: f"ROLE_{kind.upper()}" for kind in ("constant", "property_site", "global_site", "call_site")},
    "literal_site": "ROLE_LITERAL_SITE",
}
NAMED_RUNTIMES = {name: row for name, row in vars(runtimes).items() if isinstance(row, runtimes.Runtime)}


def enum(members: dict[str, int]) -> str:
    return "cdef enum:\n" + "".join(f"    {name} = {value}\n" for name, value in members.items())


def numbered(names: list[str]) -> str:
    return enum({name.upper(): number for number, name in enumerate(names)})


def regions(names: tuple[str, ...]) -> str:
    return f"{sum(1 << REGIONS.index(name) for name in names if name)}U"


def numbers() -> Iterator[str]:
    yield numbered([f"do_{each.name}" for each in OPERATIONS])
    yield numbered([*(f"region_{name}" for name in REGIONS), "fixed_regions"])
    yield numbered([f"as_{name}" for name in REPRESENTATIONS])
    yield numbered(["role_number", *OPERAND_ROLES.values()])
    yield enum({name: 1 << number for number, name in enumerate(TRAITS)})
    types = {name: bits for name, bits in vars(value_types).items() if name.isupper() and isinstance(bits, int)}
    yield enum({f"TYPE_{name}": bits for name, bits in types.items()})
    paths = [f"{owner}.{member}" for owner, members in OFFSETS.items() for member in members.split()]
    yield enum({re.sub(r"(?=[A-Z])|\.", "_", f"at{path}").upper(): facts.offset(path) for path in paths})


def operations() -> Iterator[str]:
    for number, each in enumerate(OPERATIONS):
        value_type = OF_REPRESENTATION.get(each.result, 0) if each.type is None else each.type
        wanted = sum(REPRESENTATIONS.index(rep) << 8 * index for index, rep in enumerate(each.operands))
        assert len(each.operands) <= MOST_OPERANDS and REPRESENTATIONS[0] == TAGGED
        yield (
            f'OPERATIONS[{number}] = Operation("{each.name}", {wanted}, AS_{each.result.upper()}, {each.traits}, '
            f"{value_type}, REGION_{(each.reads or 'constant').upper()}, {regions((each.writes,))})"
        )


def fields() -> Iterator[str]:
    for number, (name, each) in enumerate(FIELDS.items()):
        owner, member = each.path.split(".")
        declared = STRUCTS[owner].fields[member] if owner in STRUCTS else layouts()[owner][member]
        offset, size = facts.field(each.path)
        rep = TAGGED if is_traced(declared.type) else WORD if size == WORD_BYTES else INT
        value_type = each.type if rep == TAGGED else OF_REPRESENTATION.get(rep, 0)
        yield (
            f'KNOWN_FIELDS[{number}] = Field("{each.path}", {offset}, {STORAGE_OF_SIZE[size]}, AS_{rep.upper()}, '
            f"{value_type}, {each.is_borrowed}, REGION_{each.region.upper()})"
        )
        yield f"FIELD_{name} = &KNOWN_FIELDS[{number}]"


def runtime_functions() -> Iterator[str]:
    yield from sorted({f"from jsengine.{row.home} cimport {row.name}" for row in NAMED_RUNTIMES.values()})
    for number, (name, row) in enumerate(NAMED_RUNTIMES.items()):
        yield (
            f'RUNTIME_FUNCTIONS[{number}] = RuntimeFunction("{row.name}", <void*>{row.name}, {row.parameters}, '
            f"AS_{row.rep.upper()}, {row.type}, {-1 if row.listed is None else row.listed}, {regions(row.writes)}, "
            f"{row.can_fail}, {row.throws})"
        )
        yield f"RUN_{name} = &RUNTIME_FUNCTIONS[{number}]"


def form(opcode: Opcode) -> str:
    """Each operand takes a byte: its role, and whether it has 32 bits."""
    roles = ["ROLE_NUMBER", *OPERAND_ROLES.values()]
    packed = sum(
        (roles.index(OPERAND_ROLES.get(kind, roles[0])) | ("32" in OPERAND_TYPES[kind]) << 7) << 8 * index
        for index, (_, kind) in enumerate(opcode.operands)
    )
    has_copy = bool(opcode.operands) and opcode.operands[-1][0] == "copy"
    flags = f"{opcode.reads_accumulator}, {opcode.writes_accumulator}, {opcode.falls_through}, {has_copy}"
    return f'OpcodeForm("{opcode.name}", {packed}ULL, {len(opcode.operands)}, {opcode.units}, {flags})'


def tables() -> Iterator[str]:
    yield "from jsengine.backend.low.ir cimport STORED_INT32, STORED_UINT8, STORED_UINT16, STORED_WORD"
    yield "from jsengine.jit.graph.numbers_gen cimport *"
    yield f"cdef Field[{len(FIELDS)}] KNOWN_FIELDS"
    yield f"cdef const char** helper_names = {[helper.name for helper in HELPERS]}"
    yield "cdef void fill_optimizer_tables() noexcept nogil:"
    variables = ["HELPER_NAMES", *(f"FIELD_{name}" for name in FIELDS), *(f"RUN_{name}" for name in NAMED_RUNTIMES)]
    lines = [f"global {', '.join(variables)}"]
    lines += ["HELPER_NAMES = helper_names", *operations(), *fields(), *runtime_functions()]
    assert OPCODES[: len(PLAIN_OPCODES)] == PLAIN_OPCODES
    lines += [f"OPCODE_FORMS[{number}] = {form(opcode)}" for number, opcode in enumerate(PLAIN_OPCODES)]
    yield from (f"    {line}" for line in lines if not line.startswith("from "))
    yield from (line for line in lines if line.startswith("from "))


def tables_interface() -> Iterator[str]:
    yield "from jsengine.jit.graph.rows cimport Field, OpcodeForm, Operation, RuntimeFunction"
    yield f"cdef Operation[{len(OPERATIONS)}] OPERATIONS\ncdef OpcodeForm[{len(PLAIN_OPCODES)}] OPCODE_FORMS"
    yield f"cdef RuntimeFunction[{len(NAMED_RUNTIMES)}] RUNTIME_FUNCTIONS"
    yield from (f"cdef Field* FIELD_{name}" for name in FIELDS)
    yield from (f"cdef RuntimeFunction* RUN_{name}" for name in NAMED_RUNTIMES)
    yield "cdef const char** HELPER_NAMES\ncdef void fill_optimizer_tables() noexcept nogil"


def inliners() -> Iterator[str]:
    yield from (f"from jsengine.builtins.{row.home} cimport {row.name}" for row in INLINED_BUILTINS.values())
    yield from (f"from jsengine.jit.building.{module} cimport *" for module in INLINERS)
    yield "cdef Inliner find_inliner(void* entry, size_t count) noexcept nogil:"
    for row in INLINED_BUILTINS.values():
        yield f"    if entry == <void*>{row.name} and count >= {row.least_arguments}:"
        yield f"        return inline_{row.name}"
    yield "    return NULL"


def generate() -> Iterator[tuple[str, str]]:
    yield "jit/graph/numbers_gen.pxd", "".join(numbers())
    yield "jit/graph/tables_gen.pxd", "\n".join(tables_interface()) + "\n"
    lines = sorted(tables(), key=lambda line: not line.startswith("from "))
    yield "jit/graph/tables_gen.pyx", "\n".join(lines) + "\n"
    yield "jit/building/inliners_gen.pyx", "\n".join(inliners()) + "\n"
    yield (
        "jit/building/inliners_gen.pxd",
        "from jsengine.jit.building.builder cimport Inliner\n"
        "cdef Inliner find_inliner(void* entry, size_t count) noexcept nogil\n",
    )
