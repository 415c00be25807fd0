"""Stencils for variables, properties and elements. The owner is in `left`, and a value to store is in `acc`."""

from functools import partial

from jsengine.baseline.stencils.writer import FALSE, HOLE, TRUE, Catalogue, Writer
from jsengine.tables.abi.facts import constant, field, size

STENCILS = Catalogue(
    acc_field=lambda w: w.go(acc=w.load("%left", w.hole("X"))),
    left_field=lambda w: w.go(left=w.load("%left", w.hole("X"))),
    right_field=lambda w: w.go(right=w.load("%left", w.hole("X"))),
    store_field=lambda w: w.store("%acc", "%left", w.hole("X")),
    parent_scope=lambda w: w.go(left=w.get("%left", "Scope.parent")),
    left_overflow=lambda w: w.go(left=w.get("%left", "Object.overflow")),
    left_getter=lambda w: w.go(left=w.get("%left", "Accessor.getter")),
    box_value=lambda w: w.produce(w.get("%left", "Box.value")),
    check_cell=lambda w: w.require(w.is_cell("%left")),
    check_identity=lambda w: w.require(w.test("%left", "eq", w.cell("A"))),
    check_shape=lambda w: w.require(w.test(w.get("%left", "Object.shape"), "eq", w.cell("A"))),
    check_guard=lambda w: w.require(is_intact(w, w.cell("A"))),
    check_object=lambda w: w.require(w.is_object("%left")),
    check_string=lambda w: w.require(w.has_kind("%left", "STRING")),
    check_array=lambda w: w.require(w.has_kind("%left", "ARRAY")),
    check_unmapped_arguments=lambda w: w.require(w.has_kind("%left", "ARGUMENTS")),
    string_length=lambda w: w.produce(w.do("or", w.get("%left", "String.length"), "%tag")),
    acc_overflow=lambda w: w.produce(w.load(w.get("%left", "Object.overflow"), w.hole("X"))),
)
# In the order of ElementType: the LLVM type, and how it widens.
ELEMENT_TYPES = {
    **{"int8": ("i8", "sext"), "uint8": ("i8", "zext"), "uint8_clamped": ("i8", "zext")},
    **{"int16": ("i16", "sext"), "uint16": ("i16", "zext"), "int32": ("i32", "bitcast"), "uint32": ("i32", "uitofp")},
    **{"float16": ("", ""), "float32": ("float", "fpext"), "float64": ("double", "bitcast")},
}
BYTE_VALUES = 256
ELEMENT_BYTES = {"i8": 1, "i16": 2, "i32": 4, "float": 4, "double": 8}


def is_intact(w: Writer, watchpoint: str) -> str:
    return w.test(w.get(watchpoint, "Watchpoint.intact"), "ne", 0)


def is_armed(w: Writer, cell: str) -> str:
    return w.has_bits(w.get(cell, "Cell.gc"), constant("GC_ARMED"))


def forbid_barrier(w: Writer, owner: str) -> None:
    """Fails if write_barrier would have work to do."""
    with w.when(is_armed(w, owner)), w.when(w.is_cell("%acc")):
        w.forbid(w.has_bits(w.get("%acc", "Cell.gc"), constant("GC_YOUNG")))
        w.forbid(w.has_bits(w.get(owner, "Cell.gc"), constant("GC_MARKED")))


@STENCILS.add
def check_barrier(w: Writer) -> None:
    forbid_barrier(w, "%left")


@STENCILS.add
def change_shape(w: Writer) -> None:
    """Leaves an owner that needs no barrier."""
    w.forbid(is_armed(w, "%left"))
    w.set("%left", "Object.shape", w.cell("A"))


@STENCILS.add
def change_shape_for_overflow(w: Writer) -> None:
    """Likewise, and leaves the overflow in `left` if it has room for item B."""
    overflow = w.get("%left", "Object.overflow")
    w.forbid(is_armed(w, "%left"))
    w.forbid(is_armed(w, overflow))
    w.require(w.test(w.get(overflow, "Vector.capacity"), "ugt", w.hole("B")))
    w.set("%left", "Object.shape", w.cell("A"))
    w.go(left=overflow)


def load_by_cache(w: Writer, key: str) -> None:
    """Looks in the isolate's cache, as megamorphic_entry does."""
    shape = w.get("%left", "Object.shape")
    mixed = w.do("mul", w.do("xor", shape, w.do("mul", key, 3)), constant("CACHE_MULTIPLIER"))
    index = w.do("and", w.do("lshr", mixed, constant("CACHE_SHIFT")), w.get("%vm", "Isolate.load_cache_mask"))
    entries = w.do("add", w.get("%vm", "Isolate.load_cache"), field("Vector.tail")[0])
    entry = w.item(entries, index, size("CacheEntry"))
    w.require(w.test(w.get(entry, "CacheEntry.shape"), "eq", shape))
    w.require(w.test(w.get(entry, "CacheEntry.key"), "eq", key))
    access, offset = w.get(entry, "CacheEntry.access"), w.get(entry, "CacheEntry.offset")
    with w.when(w.test(access, "eq", constant("ACCESS_INLINE"))):
        w.produce(w.load(w.item("%left", offset), 0))
    with w.when(w.test(access, "eq", constant("ACCESS_OVERFLOW"))):
        w.produce(w.load(w.item(w.get("%left", "Object.overflow"), offset), field("Vector.tail")[0]))
    w.require(w.test(access, "eq", constant("ACCESS_CONSTANT")))
    w.require(is_intact(w, w.get(entry, "CacheEntry.guard")))
    w.produce(w.get(entry, "CacheEntry.target"))


@STENCILS.add
def load_megamorphic(w: Writer) -> None:
    load_by_cache(w, w.cell("A"))


@STENCILS.add
def load_by_name(w: Writer) -> None:
    """The key is in `acc`. The cache holds no indices."""
    w.require(w.is_cell("%acc"))
    w.require(w.has_kind("%acc", "STRING"))
    w.require(w.has_bits(w.get("%acc", "String.flags"), constant("STRING_HAS_ATOM")))
    load_by_cache(w, w.get("%acc", "String.owner"))


@STENCILS.add
def inherits(w: Writer) -> None:
    """Whether `left` has the prototype `right` on its chain. Fails at a proxy, and if the chain is long."""
    w.require(w.is_cell("%right"))
    w.require(w.is_object("%right"))
    w.branch(w.negate(w.is_cell("%left")), "no")
    w.branch(w.negate(w.is_object("%left")), "no")
    w.jump("start")
    w.place("start")
    w.jump("link")
    w.place("link")
    link = w.op("phi i64 [%left, %start], [%following, %again]")
    steps = w.op(f"phi i32 [{constant('CHAIN_STEPS_PER_POLL')}, %start], [%fewer, %again]")
    w.forbid(w.has_kind(link, "PROXY"))
    w.lines.append(f"%following = add i64 {w.get(w.get(link, 'Object.shape'), 'Shape.prototype')}, 0")
    w.lines.append(f"%fewer = sub i32 {steps}, 1")
    with w.when(w.test("%following", "eq", "%right")):
        w.produce(TRUE)
    w.branch(w.test("%following", "eq", 0), "no")
    w.forbid(w.test("%fewer", "eq", 0, "i32"))
    w.jump("again")
    w.place("again")
    w.jump("link")
    w.place("no")
    w.produce(FALSE)


@STENCILS.add
def array_length(w: Writer) -> None:
    length = w.get("%left", "Array.length")
    w.forbid(w.test(w.as_int(length), "slt", 0, "i32"))
    w.produce(w.do("or", length, "%tag"))


def existing_item(w: Writer, array: str, key: str) -> tuple[str, str]:
    """The address and value of an element that is no hole."""
    w.require(w.is_int(key))
    w.require(w.test(w.as_index(key), "ult", w.get(array, "Array.count")))
    place = w.item(w.get(array, "Array.items"), w.as_index(key))
    value = w.load(place, 0)
    w.forbid(w.test(value, "eq", HOLE))
    return place, value


def write_item(w: Writer, array: str, place: str) -> None:
    """As set_item does."""
    with w.when(w.negate(w.is_int("%acc"))):
        forbid_barrier(w, w.get(array, "Array.vector"))
        kind = w.choose(w.is_number("%acc"), constant("ELEMENTS_DOUBLES"), constant("ELEMENTS_OTHERS"))
        w.set(array, "Array.flags", w.do("or", w.get(array, "Array.flags"), kind))
    w.store("%acc", place, 0)


@STENCILS.add
def load_item(w: Writer) -> None:
    w.produce(existing_item(w, "%left", "%acc")[1])


@STENCILS.add
def store_item(w: Writer) -> None:
    """The key is in `right`."""
    place, _ = existing_item(w, "%left", "%right")
    w.forbid(w.has_bits(w.get("%left", "Array.flags"), constant("ELEMENTS_FROZEN")))
    write_item(w, "%left", place)


@STENCILS.add
def iterate_array(w: Writer) -> None:
    """The register A holds the array, and B the next index or else no int32."""
    position = w.register("B")
    _, value = existing_item(w, w.register("A"), position)
    w.store(w.from_int(w.do("add", w.as_int(position), 1, "i32")), "%regs", w.hole("B"))
    w.produce(value)


def typed_element(w: Writer, name: str, key: str) -> str:
    """Its address, if has_fast_element holds."""
    w.require(w.has_kind("%left", "TYPED_ARRAY"))
    w.require(w.test(w.get("%left", "TypedArray.element_type"), "eq", constant(f"ELEMENT_{name.upper()}")))
    w.require(w.is_int(key))
    index = w.op(f"sext i32 {w.as_int(key)} to i64")
    w.require(w.test(index, "ult", w.get("%left", "TypedArray.fast_length")))
    w.forbid(w.test(w.get(w.get("%left", "TypedArray.buffer"), "ArrayBuffer.data"), "eq", 0))
    return w.item(w.get("%left", "TypedArray.data"), index, ELEMENT_BYTES[ELEMENT_TYPES[name][0]])


def load_typed(name: str, w: Writer) -> None:
    type_name, widening = ELEMENT_TYPES[name]
    if not type_name:
        return w.jump("SLOW")
    element = w.load(typed_element(w, name, "%acc"), 0, type_name)
    if type_name.startswith("i") and name != "uint32":
        return w.produce(w.from_int(w.op(f"{widening} {type_name} {element} to i32")))
    if name == "uint32":
        with w.when(w.test(element, "sge", 0, "i32")):
            w.produce(w.from_int(element))
        return w.produce(w.from_double(w.op(f"uitofp i32 {element} to double")))
    return w.produce(w.from_number(w.op(f"{widening} {type_name} {element} to double")))


def store_typed(name: str, w: Writer) -> None:
    type_name, _ = ELEMENT_TYPES[name]
    if not type_name:
        return w.jump("SLOW")
    place = typed_element(w, name, "%right")
    if type_name.startswith("i"):
        w.require(w.is_int("%acc"))
        if name == "uint8_clamped":
            w.require(w.test(w.as_int("%acc"), "ult", BYTE_VALUES, "i32"))
        return w.store(w.op(f"trunc i64 %acc to {type_name}"), place, 0, type_name)
    w.require(w.is_number("%acc"))
    narrowing = "fptrunc" if type_name == "float" else "bitcast"
    return w.store(w.op(f"{narrowing} double {w.as_double('%acc')} to {type_name}"), place, 0, type_name)


for access in (load_typed, store_typed):
    STENCILS.update({f"{access.__name__}_{name}": partial(access, name) for name in ELEMENT_TYPES})


# Builtins. The receiver is in `left`, and the argument in `acc`.


def character_index(w: Writer) -> tuple[str, str]:
    """An index within a flat string, and the string's characters."""
    w.require(w.is_int("%acc"))
    index, data = w.as_index("%acc"), w.get("%left", "String.data")
    w.require(w.test(index, "ult", w.get("%left", "String.length")))
    w.forbid(w.test(data, "eq", 0))
    return index, data


@STENCILS.add
def char_code_at(w: Writer) -> None:
    index, data = character_index(w)
    with w.when(w.test(w.get("%left", "String.wide"), "ne", 0)):
        w.produce(w.from_int(w.op(f"zext i16 {w.load(w.item(data, index, 2), 0, 'i16')} to i32")))
    w.produce(w.from_int(w.op(f"zext i8 {w.load(data, index, 'i8')} to i32")))


@STENCILS.add
def char_at(w: Writer) -> None:
    """WIDE is the table of the strings of one Latin-1 character."""
    index, data = character_index(w)
    with w.when(w.test(w.get("%left", "String.wide"), "ne", 0)):
        unit = w.op(f"zext i16 {w.load(w.item(data, index, 2), 0, 'i16')} to i64")
        w.require(w.test(unit, "ult", BYTE_VALUES))
        w.produce(w.load(w.item(w.hole("WIDE.far"), unit), 0))
    w.produce(w.load(w.item(w.hole("WIDE.far"), w.op(f"zext i8 {w.load(data, index, 'i8')} to i64")), 0))


@STENCILS.add
def is_array(w: Writer) -> None:
    with w.when(w.is_cell("%acc")):
        w.forbid(w.has_kind("%acc", "PROXY"))
        w.forbid(w.has_kind("%acc", "HOST_LIST"))
        w.produce(w.choose(w.has_kind("%acc", "ARRAY"), TRUE, FALSE))
    w.produce(FALSE)


def append(w: Writer) -> str:
    """Adds `acc` to an array that is_fast_array holds for, if it has room. Gives the new length."""
    count, vector = w.get("%left", "Array.count"), w.get("%left", "Array.vector")
    w.require(w.has_bits(w.get("%left", "Array.flags"), constant("ARRAY_PLAIN")))
    w.require(w.test(count, "eq", w.get("%left", "Array.length")))
    w.require(is_intact(w, w.get("%vm", "Isolate.no_inherited_elements")))
    place = w.item(w.get("%left", "Array.items"), count)
    end = w.do("add", w.item(vector, w.get(vector, "Vector.capacity")), field("Vector.tail")[0])
    w.require(w.test(place, "ult", end))
    write_item(w, "%left", place)
    length = w.do("add", count, 1)
    w.set("%left", "Array.count", length)
    w.set("%left", "Array.length", length)
    return length


@STENCILS.add
def push(w: Writer) -> None:
    w.produce(w.do("or", append(w), "%tag"))


@STENCILS.add
def append_item(w: Writer) -> None:
    """The key is in `right`."""
    w.require(w.test("%right", "eq", w.do("or", w.get("%left", "Array.count"), "%tag")))
    append(w)
