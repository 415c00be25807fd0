"""The stencils build for each architecture, whichever this machine has."""

import pytest

from jsengine.backend.stencils import NEXT_HOLE, TARGETS, make_stencils
from jsengine.wasm import stencil_sources


@pytest.mark.parametrize(("architecture", "is_windows"), [*((each, False) for each in TARGETS), ("x86_64", True)])
def test_every_hole_can_be_patched(architecture: str, is_windows: bool) -> None:
    sources = stencil_sources.all_stencils()
    text = stencil_sources.module_text(sources, architecture, is_windows)
    made = make_stencils(text, stencil_sources.VALUE_HOLES, stencil_sources.LABEL_HOLES, architecture)
    assert made.stencils.keys() == sources.keys()
    addition = made.stencils["i32.add.register.slot.value"]
    assert {patch.hole for patch in addition.patches} == {stencil_sources.VALUE_HOLES.index("B")}
    assert NEXT_HOLE in {patch.hole for patch in made.stencils["enter_0"].patches}
