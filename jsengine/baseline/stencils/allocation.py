"""Stencils that make cells. One that is made in place is in `left` until it is whole."""

from jsengine.baseline.stencils.writer import WORD, Catalogue, Writer
from jsengine.tables.abi.facts import constant, field, register

STENCILS = Catalogue(
    field_from_register=lambda w: w.store(w.register("A"), "%left", w.hole("X")),
    field_from_special=lambda w: w.store(w.hole("A"), "%left", w.hole("X")),
    acc_from_left=lambda w: w.produce("%left"),
)


@STENCILS.add
def allocate(w: Writer) -> None:
    """A bytes, whose first word is WIDE."""
    cell = w.get("%vm", "Isolate.top")
    top = w.do("add", cell, w.hole("A"))
    w.forbid(w.test(top, "ugt", w.get("%vm", "Isolate.end")))
    w.set("%vm", "Isolate.top", top)
    w.store(w.hole("WIDE.far"), cell, 0)
    w.go(left=cell)


@STENCILS.add
def start_object(w: Writer) -> None:
    w.set("%left", "Object.shape", w.cell("A"))
    w.set("%left", "Object.overflow", w.hole("WIDE.far"))


@STENCILS.add
def enter_scope(w: Writer) -> None:
    w.set("%left", "Scope.parent", w.load("%regs", register("SCOPE")))
    w.store("%left", "%regs", register("SCOPE"))


@STENCILS.add
def check_instance_shape(w: Writer) -> None:
    """Fails unless create_this would use the shape A. The function has had an instance shape."""
    slot = field("Vector.tail")[0] + constant("PROTOTYPE_SLOT") * WORD
    shape = w.cell("A")
    w.require(w.test(w.get("%left", "Function.instance_shape"), "eq", shape))
    w.require(w.test(w.load(w.get("%left", "Function.overflow"), slot), "eq", w.get(shape, "Shape.prototype")))


@STENCILS.add
def make_from_list(w: Writer) -> None:
    """WIDE makes it from B registers, from A on."""
    w.produce(w.call(w.hole("WIDE.far"), "%vm", w.do("add", "%regs", w.hole("A")), w.hole("B")))


@STENCILS.add
def make_closure(w: Writer) -> None:
    w.produce(w.call(w.hole("WIDE.far"), "%vm", w.cell("A"), w.load("%regs", register("SCOPE"))))
