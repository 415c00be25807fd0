"""Garbage that lies in both heaps is freed, and nothing else is."""

import gc
import random
import weakref

import pytest

from jsengine import Context, Isolate
from tests.systems import IS_FREE_THREADED


class Widget:
    alive = 0

    def __init__(self, size=0):
        self.tags = "tagged"
        self._ballast = bytearray(size)
        self._listeners = []

    def on(self, listener):
        self._listeners.append(listener)

    def emit(self):
        return [listener() for listener in self._listeners]


@pytest.fixture(params=["default", "stress"])
def js(request, monkeypatch):
    monkeypatch.setenv("JSENGINE_GC_STRESS", str(int(request.param == "stress")))
    with Context() as context:
        context.expose(Widget)
        yield context


def watch(js):
    """Scripts name what is to be watched by calling `watch`."""
    watched = weakref.WeakSet()
    js["watch"] = watched.add
    return watched


def test_a_listener_that_refers_to_its_widget(js):
    watched = watch(js)
    js.eval("for (let i = 0; i < 200; i++) { const w = new Widget(); watch(w); w.on(() => w.tags); }")
    js.collect_garbage()
    assert len(watched) == 0


def test_cycles_go_without_being_asked_to():
    js = Context()
    js.expose(Widget)
    watched = watch(js)
    make = js.eval("() => { const w = new Widget(100000); watch(w); w.on(() => w.tags); }")
    most = 0
    for _ in range(10_000):
        make()
        most = max(most, len(watched))
    assert most < 2500


@pytest.mark.parametrize(("size", "count", "allowed"), [(100_000, 9000, 1000), (4_000_000, 200, 40)])
@pytest.mark.parametrize("body", ["widget.tags", "kept = widget", "widget.note = 1"])
def test_throwaway_instances_are_released_whatever_they_weigh(size, count, allowed, body):
    js = Context()
    js.expose(Widget)
    use = js.eval(f"var kept; widget => {{ {body}; }}")
    watched, most = weakref.WeakSet(), 0
    for _ in range(count):
        widget = Widget()
        widget._ballast = b"x" * size
        watched.add(widget)
        use(widget)
        most = max(most, len(watched))
    assert most < allowed * (3 if "note" in body else 1)


def test_either_side_keeps_the_whole_cycle(js):
    make = js.eval("(name) => { const w = new Widget(); w.extra = name; w.on(() => w.extra + w.tags); return w; }")
    by_python = make("python ")
    js["byScript"] = make("script ")
    by_handle = js.eval("make => { const w = make('handle '); return () => w.emit()[0]; }")(make)
    js.collect_garbage()
    gc.collect()
    js.collect_garbage()
    assert by_python.emit() == ["python tagged"]
    assert js.eval("byScript.emit()[0]") == "script tagged"
    assert by_handle() == "handle tagged"


def test_a_long_chain_lives_and_dies_whole(js):
    watched = watch(js)
    js.eval("""var last = null;
        for (let i = 0; i < 300; i++) {
          const earlier = last, w = last = new Widget();
          watch(w);
          w.on(() => earlier ?? w);
        }""")
    js.collect_garbage()
    assert len(watched) == 300
    assert (
        js.eval("(() => { let n = 1; for (let w = last; w.emit()[0] !== w; w = w.emit()[0]) n++; return n })()") == 300
    )
    js["last"] = None
    js.collect_garbage()
    assert len(watched) == 0


def test_finalizers_find_everything_whole_and_may_revive_it(js):
    heard, revived = [], []

    class Closing(Widget):
        def __del__(self):
            heard.extend(self.emit())
            revived.append(self)

    js.expose(Closing)
    js.eval("{ const w = new Closing(); w.on(() => w.tags); } 0")
    js.collect_garbage()
    js.collect_garbage()
    assert heard == revived[0].emit() == ["tagged"]
    reference = weakref.ref(revived.pop())
    js.collect_garbage()
    assert (reference(), heard) == (None, ["tagged"])


def test_no_weak_reference_leads_to_a_widget_whose_listeners_are_gone(js):
    references, called = [], []

    def note(widget):
        widget._itself = widget
        references.extend([weakref.ref(widget, called.append), weakref.proxy(widget, lambda _: called.append("proxy"))])

    js.expose(note)
    js.eval("var weak; { const w = new Widget(); note(w); w.on(() => w.tags); weak = new WeakRef(w); } 0")
    js.collect_garbage()
    assert (references[0](), len(called), js.eval("weak.deref()")) == (None, 2, None)


def test_closures_errors_and_iterators(js):
    watched = weakref.WeakSet()

    def holding(handle):
        widget = Widget()
        widget.on(handle)
        watched.add(widget)
        return widget

    def fail(handle):
        raise ValueError(holding(handle))

    js["closure"] = lambda handle: (lambda widget: lambda: widget)(holding(handle))
    js["iterator"] = lambda handle: (widget for widget in [holding(handle)])
    js.expose(fail)
    js.eval("""for (const make of [closure, iterator, fail]) {
      const holder = {};
      try { holder.made = make(holder); } catch (error) { holder.made = error; }
    } 0""")
    js.collect_garbage()
    gc.collect()
    assert len(watched) == 0


@pytest.mark.skipif(IS_FREE_THREADED, reason="Python does not count the references to a class")
def test_classes_that_are_exposed_again_and_again(js):
    watched = weakref.WeakSet()
    for number in range(50):

        class Plugin:
            version = number

            def run(self):
                return self.version

        watched.add(js.expose(Plugin))
        assert js.eval("var latest = new Plugin(); globalThis.first ??= latest; latest.run()") == number
    del Plugin
    js.collect_garbage()
    gc.collect()
    assert sorted(cls.version for cls in watched) == [0, 49]
    assert js.eval("[first.run(), new first.constructor().run(), new Plugin().run()].join()") == "0,0,49"


def test_a_class_that_python_keeps_stays_exposed(js):
    class Kept:
        def run(self):
            return 7

    js.expose(Kept)
    js.eval("Kept.prototype.extra = 8; Kept = null")
    js.collect_garbage()
    assert js.eval("kept => kept.run() + kept.extra")(Kept()) == 15


def test_a_context_of_a_shared_isolate_that_its_functions_refer_to():
    keeper = Context(isolate=Isolate())

    def make():
        js = Context(isolate=keeper.isolate)
        js.expose(Widget)
        js["back"] = lambda: js.eval("6 * 7")
        return js

    gone, used = weakref.ref(make()), make()
    keeper["borrowed"] = used.eval("() => back()")
    del used
    keeper.collect_garbage()
    assert gone() is None
    assert keeper.eval("borrowed()") == 42


@pytest.mark.parametrize("seed", range(4))
def test_exactly_what_can_be_reached_lives(js, seed):
    chance = random.Random(seed)
    count = 60
    edges = [chance.sample(range(count), chance.choice([0, 1, 1, 2])) for _ in range(count)]
    widgets = [Widget() for _ in range(count)]
    references = [weakref.ref(widget) for widget in widgets]
    through_script = js.eval("target => () => target")
    for number, targets in enumerate(edges):
        for target in targets:
            widgets[number].on(chance.choice([through_script, through_python])(widgets[target]))
    roots = chance.sample(range(count), 4)
    js["root"], kept = widgets[roots[0]], [widgets[number] for number in roots[1:]]
    del widgets
    reached, pending = set(), list(roots)
    while pending:
        if (number := pending.pop()) not in reached:
            reached.add(number)
            pending += edges[number]
    for _ in range(2):
        js.collect_garbage()
        gc.collect()
    assert {number for number in range(count) if references[number]()} == reached
    for number in reached:
        assert references[number]().emit() == [references[target]() for target in edges[number]]
    assert kept


def through_python(target):
    return lambda: target
