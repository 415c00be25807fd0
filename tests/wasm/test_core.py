"""The specification's core suite, in each tier.

LLVM takes minutes over all of it, so the optimizing tier gets a part unless WASM_SPEC_FULL is 1.
"""

from pathlib import Path

import pytest

import jsengine
from tests.modes import MODES
from tests.wasm.script import Script
from tests.wasm.suite import CORE, IS_FULL_RUN, TIERS, needs_suite, needs_wabt

SCRIPTS = sorted(str(path.relative_to(CORE)) for path in CORE.rglob("*.wast"))
SAMPLE = (
    "address br_table call call_indirect conversions f32 fac float_misc i64 if left-to-right linking loop memory_grow "
    "memory_trap ref_func select skip-stack-guard-page table_grow unreachable unwind simd_conversions simd_f64x2 "
    "simd_i32x4_dot_i16x8 simd_load8_lane simd_splat"
).split()
OPTIMIZED = [name for name in SCRIPTS if IS_FULL_RUN or Path(name).stem in SAMPLE]
# Those that keep references in tables, globals and frames.
COLLECTED = ["elem.wast", "global.wast", "linking.wast", "ref_func.wast", "table_fill.wast", "table_grow.wast"]

pytestmark = [needs_suite, needs_wabt]


def failures(name: str, mode_name: str, folder: Path) -> list[str]:
    mode = MODES[mode_name]
    with mode.active(), jsengine.Context(jit=mode.jit, time_limit=120) as context:
        return Script(context, CORE / name, folder).run()


@pytest.mark.parametrize(
    ("tier", "name"), [*(("baseline", name) for name in SCRIPTS), *(("optimized", name) for name in OPTIMIZED)]
)
def test_script(tier: str, name: str, tmp_path: Path) -> None:
    assert failures(name, TIERS[tier], tmp_path)[:10] == []


@pytest.mark.parametrize("name", COLLECTED)
def test_script_under_gc_stress(name: str, tmp_path: Path) -> None:
    assert failures(name, "gc-stress", tmp_path)[:10] == []
