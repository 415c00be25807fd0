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
