"""The baseline compiler's stencils as LLVM IR. Only the build runs this package."""

from jsengine.baseline.stencils import access, allocation, control, operators
from jsengine.baseline.stencils.writer import DECLARATIONS, LABEL_HOLES, SMALL_HOLES, VALUE_HOLES, Writer, definitions

__all__ = ["LABEL_HOLES", "SMALL_HOLES", "VALUE_HOLES", "module_text", "stencil_names"]

STENCILS = {**control.STENCILS, **access.STENCILS, **operators.STENCILS, **allocation.STENCILS}
ENTRANCE = "entrance"


def stencil_names() -> list[str]:
    return [*STENCILS, ENTRANCE]


def module_text(architecture: str) -> str:
    return "\n".join([*definitions(STENCILS, architecture), Writer(architecture).entrance(ENTRANCE), DECLARATIONS])
