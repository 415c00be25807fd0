"""What a full collection does to weak things.

The native stack is scanned conservatively, so each test allows a few of its many objects to survive.
"""

import jsengine

COUNT = 200
STRAGGLERS = 5


def test_weak_references_let_go_only_of_unreachable_targets(js: jsengine.Context) -> None:
    js.eval(f"var kept = {{}}, refs = Array.from({{length: {COUNT}}}, (_, i) => new WeakRef(i ? {{}} : kept))")
    js.collect_garbage()
    assert js.eval("refs[0].deref() === kept")
    assert js.eval("refs.filter(ref => ref.deref()).length") <= STRAGGLERS


def test_a_weak_map_value_does_not_keep_its_own_key(js: jsengine.Context) -> None:
    js.eval(f"""
        var map = new WeakMap(), root = {{}}, refs = [];
        for (let i = 0, link = root; i < {COUNT}; i++) {{
            const key = {{}};
            map.set(key, {{key}}).set(link, link = {{}});
            refs.push(new WeakRef(key));
        }}
        undefined
    """)
    js.collect_garbage()
    assert js.eval("refs.filter(ref => ref.deref()).length") <= STRAGGLERS
    assert js.eval("let length = 0; for (let link = root; link = map.get(link); ) length++; length") == COUNT


def test_cleanup_runs_once_for_each_dead_target_still_registered(js: jsengine.Context) -> None:
    js.eval(f"""
        var cleaned = [], token = {{}}, kept = {{}}, registry = new FinalizationRegistry(held => cleaned.push(held));
        for (let i = 0; i < {COUNT}; i++) registry.register({{}}, i, i % 2 ? token : undefined);
        registry.register(kept, -1);
        registry.unregister(token)
    """)
    for _ in range(2):
        js.collect_garbage()
        js.eval("undefined")
    cleaned = list(js.eval("cleaned"))
    assert set(cleaned) <= set(range(0, COUNT, 2))
    assert len(cleaned) == len(set(cleaned)) >= COUNT // 2 - STRAGGLERS
