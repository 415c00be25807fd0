"""Numbers for intrinsics and roots, and the registry that installs intrinsics on first use.

The numbers are link-time variables, so a new one rebuilds nothing else.
"""

from collections.abc import Iterator

from jsengine.tables.intrinsics import EAGER_GROUPS, GROUPS, ROOTS, WASM_GROUP
from tools.build.stencils import stencil_architecture

ENTRIES = [
    (group, *entry.partition("=")[::2])
    for group, entries in {**GROUPS, "namespace": WASM_GROUP}.items()
    for entry in entries.split()
]


def installer(group: str) -> str:
    return f"install_{group.rpartition('.')[2]}"


def sources(groups: list[str]) -> Iterator[str]:
    for number, (group, _, global_name) in enumerate(ENTRIES):
        if group in groups:
            name = f'"{global_name}"' if global_name else "NULL"
            yield f"INTRINSIC_SOURCES[{number}] = IntrinsicSource({installer(group)}, {name})"


def wasm_registry() -> Iterator[str]:
    yield "from jsengine.builtins.registry_gen cimport INTRINSIC_SOURCES, IntrinsicSource"
    yield "from jsengine.wasm.namespace cimport install_namespace"
    yield from sources(["namespace"] if stencil_architecture() else [])


def registry() -> Iterator[str]:
    yield from (f"from jsengine.builtins.{group} cimport {installer(group)}" for group in GROUPS)
    yield from sources(list(GROUPS))
    yield "cdef void install_eager_groups(Isolate* vm) noexcept nogil:"
    yield from (f"    {installer(group)}(vm)" for group in EAGER_GROUPS)


REGISTRY_INTERFACE = f"""from jsengine.objects.isolate cimport Isolate
cdef struct IntrinsicSource:
    void (*install)(Isolate* vm) noexcept nogil
    const char* global_name
cdef IntrinsicSource[{len(ENTRIES)}] INTRINSIC_SOURCES
cdef void install_eager_groups(Isolate* vm) noexcept nogil
"""


def generate() -> Iterator[tuple[str, str]]:
    numbers = {name: number for number, (_, name, _) in enumerate(ENTRIES)}
    numbers |= {name: number for number, name in enumerate(ROOTS)}
    numbers |= {"INTRINSIC_COUNT": len(ENTRIES), "ROOT_COUNT": len(ROOTS)}
    yield "objects/intrinsics_gen.pxd", "".join(f"cdef int {name}\n" for name in numbers)
    yield "objects/intrinsics_gen.pyx", "".join(f"{name} = {number}\n" for name, number in numbers.items())
    yield "builtins/registry_gen.pxd", REGISTRY_INTERFACE
    yield "builtins/registry_gen.pyx", "\n".join(registry()) + "\n"
    yield "wasm/registry_gen.pyx", "\n".join(wasm_registry()) + "\n"
