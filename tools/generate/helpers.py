"""Numbers for the runtime helpers and faults, and the table through which bytecode calls the helpers."""

from collections.abc import Iterator

from jsengine.tables.helpers import FAULTS, HELPERS


def numbers() -> Iterator[str]:
    yield "cdef enum HelperId:"
    yield from (f"    HELPER_{helper.name.upper()}" for helper in HELPERS)
    yield "    HELPER_COUNT"
    yield "cdef enum Fault:"
    yield from (f"    FAULT_{name}" for name in FAULTS)


def faults() -> Iterator[str]:
    prototypes = [prototype for prototype, _ in FAULTS.values()]
    yield f"from jsengine.objects.intrinsics_gen cimport {', '.join(sorted(set(prototypes)))}"
    yield f"cdef const char** FAULT_MESSAGES = {[message for _, message in FAULTS.values()]}"
    yield f"cdef int** FAULT_PROTOTYPES = [&{', &'.join(prototypes)}]"


def table() -> Iterator[str]:
    yield "from jsengine.heap.value cimport Value"
    yield "from jsengine.objects.isolate cimport Isolate"
    for number, helper in enumerate(HELPERS):
        arguments = "".join(f", args[{index}]" for index in range(len(helper.parameters)))
        yield f"from jsengine.runtime.{helper.module} cimport helper_{helper.name}"
        yield f"cdef Value unpack_{helper.name}(Isolate* vm, Value* args) except NULL nogil:"
        yield f"    return helper_{helper.name}(vm{arguments})"
        yield f"HELPER_TABLE[{number}] = unpack_{helper.name}"


def generate() -> Iterator[tuple[str, str]]:
    yield "bytecode/helper_ids_gen.pxd", "\n".join(numbers()) + "\n"
    yield "runtime/faults_gen.pxd", "cdef const char** FAULT_MESSAGES\ncdef int** FAULT_PROTOTYPES\n"
    yield "runtime/faults_gen.pyx", "\n".join(faults()) + "\n"
    yield (
        "runtime/helpers_gen.pxd",
        f"from jsengine.objects.isolate cimport Helper\ncdef Helper[{len(HELPERS)}] HELPER_TABLE\n",
    )
    yield "runtime/helpers_gen.pyx", "\n".join(table()) + "\n"
