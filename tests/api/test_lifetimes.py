"""What either language drops of the other's objects is freed."""

import gc
import weakref
from collections.abc import Iterator

import pytest

from jsengine import Context, Isolate


class Thing:
    def __call__(self) -> None:
        pass


@pytest.fixture
def without_cycle_collection() -> Iterator[None]:
    gc.disable()
    yield
    gc.enable()


def used_after_collection(js: Context) -> float:
    js.collect_garbage()
    return js.heap_stats()["used_bytes"]


def test_dropped_results_are_freed() -> None:
    make = Context(memory_limit=16 << 20).eval("() => new Array(100).fill(0)")
    assert all(len(make()) == 100 for _ in range(100_000))


def test_arguments_of_host_functions_are_freed_during_a_script() -> None:
    js = Context(memory_limit=16 << 20)
    js["ignore"] = lambda value: None
    assert js.eval("let i = 0; for (; i < 1e5; i++) ignore(new Array(100).fill(0)); i") == 100_000


def test_a_handle_keeps_its_object_and_its_context() -> None:
    handle = Context().eval("({ text: 'kept'.repeat(2) })")
    gc.collect()
    assert handle.text == "keptkept"


@pytest.mark.parametrize("exposes", [False, True])
def test_python_objects_go_when_scripts_drop_them(js: Context, exposes: bool) -> None:
    if exposes:
        js.expose(Thing)
    js["thing"] = thing = Thing()
    reference = weakref.ref(thing)
    del thing
    js.eval("thing.note = 1")
    js.collect_garbage()
    assert reference() is not None
    js["thing"] = None
    js.collect_garbage()
    assert reference() is None


@pytest.mark.usefixtures("without_cycle_collection")
def test_the_last_reference_frees_a_context_at_once() -> None:
    js = Context(console=lambda level, text: None)
    js.expose(Thing)
    js["thing"] = Thing()
    js.call("eval", "console.log({}); new URL('a:b'); new Promise(done => setTimeout(done))")
    references = [weakref.ref(each) for each in (js, js.isolate, js["thing"])]
    del js
    assert [reference() for reference in references] == [None] * 3


def test_a_context_that_its_host_functions_refer_to_is_collected() -> None:
    def make() -> weakref.ref:
        js = Context()
        handle = js.eval("setInterval(() => {}, 1000); ({})")
        js["back"] = lambda: (js, handle)
        return weakref.ref(js)

    reference = make()
    gc.collect()
    assert reference() is None


def test_contexts_of_a_shared_isolate_are_collected() -> None:
    keeper = Context(isolate=Isolate())
    before = used_after_collection(keeper)
    for _ in range(200):
        js = Context(isolate=keeper.isolate)
        js.expose(Thing)
        js.eval("var big = new ArrayBuffer(1 << 20); btoa('')")
    js.close()
    # Of 200 MiB. A word on the collector's own stack may keep one or two.
    assert used_after_collection(keeper) - before < 12 << 20


def test_the_context_that_ran_last_is_collected() -> None:
    keeper = Context(isolate=Isolate())
    with Context(isolate=keeper.isolate) as js:
        js["thing"] = thing = Thing()
    reference = weakref.ref(thing)
    del thing, js
    keeper.collect_garbage()
    assert reference() is None
