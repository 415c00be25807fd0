"""The stencils build for each architecture, whichever this machine has."""

import pytest

from jsengine.backend.stencils import NEXT_HOLE, POOL_HOLE, TARGETS, StencilModule, make_stencils
from jsengine.wasm import stencil_sources
from jsengine.wasm.quick import snippets


@pytest.mark.parametrize(("architecture", "is_windows"), [*((each, False) for each in TARGETS), ("x86_64", True)])
def test_every_hole_can_be_patched(architecture: str, is_windows: bool) -> None:
    sources = stencil_sources.all_stencils()
    text = stencil_sources.module_text(sources, architecture, is_windows)
    made = make_stencils(StencilModule(text, stencil_sources.VALUE_HOLES, stencil_sources.LABEL_HOLES, architecture))
    assert made.stencils.keys() == sources.keys()
    addition = made.stencils["i32.add.register.slot.value"]
    assert {patch.hole for patch in addition.patches} == {stencil_sources.VALUE_HOLES.index("B")}
    assert NEXT_HOLE in {patch.hole for patch in made.stencils["enter_0"].patches}


@pytest.mark.parametrize(("architecture", "is_windows"), [*((each, False) for each in TARGETS), ("x86_64", True)])
def test_a_snippet_adds_nothing_to_its_instruction(architecture: str, is_windows: bool) -> None:
    made = make_stencils(StencilModule(snippets.module_text(architecture, is_windows), (), (), architecture))
    assert len(made.stencils["i32x4.add.0"].code) == 4
    assert {patch.hole for each in made.stencils.values() for patch in each.patches} <= {NEXT_HOLE, POOL_HOLE}


def test_a_carried_object_serves_only_its_own_text(tmp_path, monkeypatch) -> None:
    monkeypatch.setattr("jsengine.backend.stencils.CARRIED_OBJECTS", tmp_path)
    one, other = (StencilModule(f"define i32 @give() {{ ret i32 {number} }}", (), (), "x86_64") for number in (1, 2))
    (tmp_path / one.file_name()).write_bytes(other.object_code())
    assert make_stencils(one).stencils["give"].code == make_stencils(other).stencils["give"].code
    (tmp_path / one.file_name()).unlink()
    assert make_stencils(one).stencils["give"].code != make_stencils(other).stencils["give"].code
