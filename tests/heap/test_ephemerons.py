"""What a WeakMap keeps alive, as the heap's statistics show it."""

from jsengine import Context


def test_values_of_keys_that_die_young_are_never_promoted() -> None:
    with Context(jit=False) as js:
        js.eval("const notes = new WeakMap(); for (let i = 0; i < 1e5; i++) notes.set({}, Array(100))")
        stats = js.heap_stats()
        assert stats["full_collections"] == 0 and stats["old_bytes"] < 8 << 20
