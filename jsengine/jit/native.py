"""The engine's numbers and addresses, as the compiler names them."""

from types import SimpleNamespace

from jsengine.jit.machine import constants, functions, unit_strings
from jsengine.tables import opcodes
from jsengine.tables.layouts import FIRST_OBJECT_KIND, kinds, layouts

KINDS = {name: number for name, (number, _) in kinds().items()}
LAYOUTS = layouts()
FUNCTIONS = functions()
# The code unit of each of the shared strings of length one, by its address.
UNIT_CODES = {address: unit for unit, address in enumerate(unit_strings())}

K = SimpleNamespace(
    **constants(),
    **opcodes.HINTS,
    **opcodes.RECEIVER_HINTS,
    **{name: number for number, name in enumerate((*opcodes.FIXED_REGISTERS, "FIRST_PARAMETER_REGISTER"))},
    **{f"KIND_{name}": number for name, number in KINDS.items()},
    # The offsets of fields, such as STRING_DATA.
    **{f"{name}_{field.name}".upper(): field.offset for name, layout in LAYOUTS.items() for field in layout.fields},
    FIRST_OBJECT_KIND=FIRST_OBJECT_KIND,
    WORD_BYTES=8,
)
K.NOT_CELL = K.INT_TAG | K.NULL_VALUE
K.ARMED_AND_MARKED = K.GC_ARMED | K.GC_MARKED
# Masks for the first word of a cell.
K.YOUNG_IN_HEADER = K.GC_YOUNG << 8
K.KIND_AND_LENGTH = 0xFFFFFFFF_000000FF
