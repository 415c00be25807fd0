"""Structs, kind numbers and pointer maps from the layout tables."""

from collections.abc import Iterator

from jsengine.tables.layouts import FIRST_OBJECT_KIND, Group, Layout, groups, is_traced, kinds

STDINT = "from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t"
POINTER_MAPS_INTERFACE = "from jsengine.heap.tracing cimport PointerMap\ncdef PointerMap[256] POINTER_MAPS\n"


def interface(name: str, group: Group) -> Iterator[str]:
    yield STDINT
    if name == "core":
        yield "cdef struct OpaqueValue\ncdef struct OpaqueKey\nctypedef OpaqueValue* Value\nctypedef OpaqueKey* Key"
        yield f"cdef enum:\n    FIRST_OBJECT_KIND = {FIRST_OBJECT_KIND}"
    else:
        yield "from jsengine.heap.core_cells_gen cimport Key, Value"
    used = {field.type.rstrip("*") for layout in group.layouts for field in layout.fields}
    for other_name, other in groups().items():
        if other is not group and (names := sorted(used & {layout.name for layout in other.layouts})):
            yield f"from jsengine.heap.{other_name}_cells_gen cimport {', '.join(names)}"
    yield "cdef enum:"
    yield from (f"    KIND_{kind} = {number}" for kind, (number, _) in group.kinds().items())
    for layout in group.layouts:
        yield f"cdef struct {layout.name}:"
        yield from (f"    {field.type} {field.name}" for field in layout.fields)
        if layout.tail:
            yield "    {}[0] {}".format(*layout.tail.split())


def pointer_map(layout: Layout) -> str:
    words = sum(1 << field.offset // 8 for field in layout.fields if is_traced(field.type))
    tail = "NO_TAIL"
    if layout.tail and is_traced(layout.tail.split()[0]):
        tail = "COUNTED_TAIL" if layout.counted else "WHOLE_TAIL"
    return f"PointerMap({words}U, {layout.size // 8}, {tail})"


def pointer_maps() -> Iterator[str]:
    yield "from jsengine.heap.tracing cimport COUNTED_TAIL, NO_TAIL, WHOLE_TAIL"
    numbers = [number for number, _ in kinds().values()]
    if len(set(numbers)) < len(numbers):
        raise ValueError("two layout groups share kind numbers")
    yield from (f"POINTER_MAPS[{number}] = {pointer_map(layout)}" for number, layout in kinds().values())


def native_pointer_maps() -> Iterator[str]:
    for number, layout in kinds().values():
        native = [field for field in layout.fields if field.type.endswith("*") and not is_traced(field.type)]
        yield f"NATIVE_POINTER_MAPS[{number}] = {sum(1 << field.offset // 8 for field in native)}ULL"


def generate() -> Iterator[tuple[str, str]]:
    for name, group in groups().items():
        yield f"heap/{name}_cells_gen.pxd", "\n".join(interface(name, group)) + "\n"
    yield "heap/pointer_maps_gen.pxd", POINTER_MAPS_INTERFACE
    yield "heap/pointer_maps_gen.pyx", "\n".join(pointer_maps()) + "\n"
    yield "image/native_maps_gen.pxd", "from libc.stdint cimport uint64_t\ncdef uint64_t[256] NATIVE_POINTER_MAPS\n"
    yield "image/native_maps_gen.pyx", "\n".join(native_pointer_maps()) + "\n"
