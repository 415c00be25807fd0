"""The specification's core suite and that of legacy exceptions, in each tier.

LLVM takes minutes over all of it, so the optimizing tier gets a part unless WASM_SPEC_FULL is 1.
"""

from pathlib import Path

import pytest

import jsengine
from tests.modes import ALL_MODES
from tests.wasm.script import Script
from tests.wasm.suite import CORE, IS_FULL_RUN, LEGACY, TESTS, TIERS, needs_suite

SCRIPTS = sorted(str(path.relative_to(TESTS)) for folder in (CORE, LEGACY) for path in folder.rglob("*.wast"))
SAMPLE = (
    "address br_table call call_indirect conversions f32 fac float_misc i64 if left-to-right linking loop memory_grow "
    "memory_trap ref_func select skip-stack-guard-page table_grow unreachable unwind simd_conversions simd_f64x2 "
    "simd_i32x4_dot_i16x8 simd_load8_lane simd_splat array br_on_cast br_on_null i31 memory_trap64 ref_test struct "
    "relaxed_madd_nmadd return_call_indirect rethrow store1 try_delegate try_table"
).split()
OPTIMIZED = [name for name in SCRIPTS if IS_FULL_RUN or Path(name).stem in SAMPLE]
# Those that keep references in tables, globals and frames.
KEEPING = "array array_copy array_new_elem elem global linking ref_func struct table_fill table_grow try_table".split()
COLLECTED = [name for name in SCRIPTS if Path(name).stem in KEEPING]

pytestmark = needs_suite


def failures(name: str, mode_name: str) -> list[str]:
    mode = ALL_MODES[mode_name]
    with mode.active(), jsengine.Context(jit=mode.jit, time_limit=120) as context:
        return Script(context, TESTS / name).run()


@pytest.mark.parametrize(
    ("tier", "name"), [(tier, name) for tier in TIERS for name in (OPTIMIZED if tier == "optimized" else SCRIPTS)]
)
def test_script(tier: str, name: str) -> None:
    assert failures(name, TIERS[tier])[:10] == []


@pytest.mark.parametrize("name", COLLECTED)
def test_script_under_gc_stress(name: str) -> None:
    assert failures(name, "gc-stress")[:10] == []
