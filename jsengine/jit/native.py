"""The engine's numbers and addresses, as the compiler names them."""

from types import SimpleNamespace

from jsengine.jit.machine import NAN_VALUE, addresses, unit_strings
from jsengine.tables.abi.facts import CONSTANTS
from jsengine.tables.abi.model import STRUCTS, WORD_BYTES
from jsengine.tables.abi.runtimes import ADDRESSES
from jsengine.tables.layouts import layouts

LAYOUTS = layouts()
FUNCTIONS = addresses()
# The code unit of each of the shared strings of length one, by its address.
UNIT_CODES = {address: unit for unit, address in enumerate(unit_strings())}

K = SimpleNamespace(
    **CONSTANTS,
    **{name: FUNCTIONS.pop(name) for name in ADDRESSES},
    # The offsets of fields, such as STRING_DATA and ISOLATE_FRAME.
    **{f"{name}_{field.name}".upper(): field.offset for name, layout in LAYOUTS.items() for field in layout.fields},
    **{
        f"{name}_{field}".upper(): offset
        for name in ("Isolate", "Frame", "Arguments")
        for field, (offset, _) in STRUCTS[name].scalars().items()
    },
    NAN_VALUE=NAN_VALUE,
    WORD_BYTES=WORD_BYTES,
)
K.NOT_CELL = K.INT_TAG | K.NULL_VALUE
K.ARMED_AND_MARKED = K.GC_ARMED | K.GC_MARKED
# Masks for the first word of a cell.
K.YOUNG_IN_HEADER = K.GC_YOUNG << K.HEADER_FLAGS_SHIFT
K.KIND_AND_LENGTH = 0xFFFFFFFF << K.HEADER_FIELD_SHIFT | 0xFF
