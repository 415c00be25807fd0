"""A cell that the native stack pins stays young, so all old cells that point at it stay remembered."""

import pytest

import jsengine

# Array.from holds `shared` on the native stack, and each turn makes a kilobyte of garbage.
GARBAGE = "Array.from({ length: 300000 }, function () { return new Array(128).fill(this).length }, shared).length"
HOLDERS = {
    "cells": "Array.from({ length: 1e6 }, () => ({ shared }))",
    "cards": "new Array(5e6).fill(shared)",
}


@pytest.mark.parametrize("holders", HOLDERS)
def test_scavenges_are_rare_while_much_points_at_a_pinned_cell(holders: str) -> None:
    with jsengine.Context(jit=False) as js:
        js.eval(f"Array.from([0], function () {{ const shared = this, kept = {HOLDERS[holders]}; {GARBAGE} }}, {{}})")
        assert js.heap_stats()["scavenges"] < 60


def test_the_last_calls_object_is_not_kept_for_lying_next_to_this_ones() -> None:
    with jsengine.Context(memory_limit=16 << 20) as js:
        js.eval("async function f() { const bytes = new Uint8Array(8 << 20); await { bytes }; return bytes.length; }")
        assert [js.call("f") for _ in range(8)] == [8 << 20] * 8
