"""Breakpoints, exceptions and pausing, in code of every tier."""

import asyncio
import threading
import time

import pytest

import jsengine
from jsengine import inspector
from tests.inspector.debugging.client import Client, Refusal, in_background
from tests.modes import ALL_MODES, MODES

SHOP = """function price(item) {
  const cents = item.cents * item.count;
  return cents;
}
function total(items) {
  let sum = 0;
  for (const item of items) sum = price(item) + sum;
  return sum;
}
function work(turns) {
  const items = [{ cents: 2, count: 3 }, { cents: 5, count: 1 }];
  let all = 0;
  for (let turn = 0; turn < turns; turn++) all += total(items);
  return all;
}"""


def test_a_breakpoint_is_resolved_when_its_script_comes(js, client):
    made = client.break_at(2)
    assert made["locations"] == []
    done = in_background(lambda: js.eval(SHOP + "\nwork(1)", filename="main.js"))
    assert (client.paused(), client.stack()) == (2, ["price", "total", "work", ""])
    assert client.pause["hitBreakpoints"] == [made["breakpointId"]]
    assert client.event("Debugger.breakpointResolved")["location"] == client.frame()["location"]
    script = client.event("Debugger.scriptParsed")
    assert client("Debugger.getScriptSource", scriptId=script["scriptId"])["scriptSource"].startswith(SHOP)
    client("Debugger.removeBreakpoint", breakpointId=made["breakpointId"])
    client("Debugger.resume")
    assert done() == 11


@pytest.mark.parametrize("mode", MODES)
def test_code_that_is_hot_and_inlined(mode):
    turns = 300_000 if mode == "default" else 50
    with MODES[mode].active(), jsengine.Context(jit=MODES[mode].jit) as js, inspector.serve(js, 0) as server:
        js.eval(SHOP, filename="main.js")
        js.call("work", turns)
        with Client(server.url) as client:
            client("Debugger.enable")
            made = client.break_at(3)
            done = in_background(js.call, "work", turns)
            assert client.paused() == 3
            assert [client.evaluate(*each) for each in [("cents", 0), ("sum", 1), ("turn", 2)]] == [6, 0, 0]
            client.evaluate("sum += 1000", 1)
            client("Debugger.removeBreakpoint", breakpointId=made["breakpointId"])
            client("Debugger.resume")
            assert done() == turns * 11 + 1000


def test_callers_show_their_variables_after_a_long_run(js, client):
    js.eval(SHOP + "\nvar calls = 0", filename="main.js")
    client.break_at(2, condition="++calls === 8000")
    done = in_background(js.call, "work", 5000)
    client.paused()
    assert (client.evaluate("sum", 1), client.evaluate("turn", 2)) == (6, 3999)
    assert [client.step("stepOut"), client.step("stepOut")] == [7, 13]
    client("Debugger.resume")
    assert done() == 55_000


def test_functions_without_breakpoints_are_still_optimized(js, client):
    js.eval(SHOP + "\nfunction idle() {\n  return 1;\n}", filename="main.js")
    client.break_at(17)
    for _ in range(200):
        js.call("work", 20_000)
        if inspector.tier(js["total"]) == "optimized" or inspector.tier(js["work"]) == "optimized":
            break
    else:
        pytest.fail("nothing was optimized")


def test_conditions_and_logpoints(js, client):
    js.eval(SHOP, filename="main.js")
    client.break_at(2, condition="console.log('at', item.cents), false")
    client.break_at(3, condition="cents === 5")
    client.break_at(8, condition="no such syntax")
    done = in_background(js.call, "work", 1)
    assert (client.paused(), client.evaluate("cents")) == (3, 5)
    messages = client.events_so_far("Runtime.consoleAPICalled")
    assert [message["args"][1]["value"] for message in messages] == [2, 5]
    client("Debugger.resume")
    assert done() == 11


def test_debugger_statements_stop_only_where_they_are_reached(js, client):
    js.eval("function f(x) {\n  if (x) {\n    debugger;\n  }\n  return x;\n}\nfor (let i = 0; i < 1e5; i++) f(0)")
    done = in_background(js.call, "f", 7)
    assert (client.paused(), client.evaluate("x")) == (3, 7)
    client("Debugger.setBreakpointsActive", active=False)
    client("Debugger.resume")
    assert (done(), js.call("f", 8)) == (7, 8)


@pytest.mark.parametrize(
    ("line", "values"), [(4, [1]), (7, [2]), (8, [0, 2]), (11, [3])], ids=["folded", "plain", "threaded", "break"]
)
def test_statements_that_only_jump(js, client, line, values):
    source = """function f() {
      for (var i = 0; ; i++) {
        if (i === 1)
          continue;
        if (i < 3) {
          if (i === 2)
            f.seen = i;
          continue;
        }
        if (i > 2 && f)
          break;
        f.never = 1;
      }
    }"""
    js.eval(source, filename="main.js")
    client.break_at(line)
    done = in_background(js.call, "f")
    for value in values:
        assert (client.paused(), client.evaluate("i")) == (line, value)
        client("Debugger.resume")
    done()


@pytest.mark.parametrize(
    "runaway",
    [
        "var n = 0; while (go) n++",
        "function f(n) { return go && n ? f(n - 1) + f(n - 1) : 0 }; f(99)",
        "(function () { while (go); })()",
    ],
)
@pytest.mark.parametrize("mode", ["default", "eager-llvm"])
def test_pausing_a_script_that_runs(runaway, mode):
    with ALL_MODES[mode].active():
        js = jsengine.Context()
    has_started = threading.Event()
    js.expose(has_started.set, "started")
    done = in_background(js.eval, f"var go = true; started(); {runaway}")
    has_started.wait()
    time.sleep(0.3)
    with js, inspector.serve(js, 0) as server, Client(server.url) as client:
        client("Debugger.enable")
        client("Debugger.pause")
        assert client.paused() == 1
        client.evaluate("go = false")
        client("Debugger.resume")
        done()


@pytest.mark.parametrize("delay", [0, 0.1])
def test_pausing_what_a_command_has_started(client, delay):
    number = client.send("Runtime.evaluate", expression="for (;;);")
    time.sleep(delay)
    client("Debugger.pause")
    assert client.paused() == 1
    client("Runtime.terminateExecution")
    with pytest.raises(Refusal, match="terminated"):
        client.answer(number)


THROWERS = """function inner() { try { null.x } finally { inner.count = 1 } }
function caught() { try { [1].map(inner) } catch { return "caught" } }
async function late() { await 0; throw new Error("late") }
async function awaits() { try { await late() } catch {} }
function chained() { return late().catch(() => {}) }
function twice() { for (const _ of [1, 2]) try { throw 1 } catch {} }"""


@pytest.mark.parametrize(
    ("state", "name", "lines"),
    [
        ("all", "caught", [1]),
        ("caught", "caught", [1]),
        ("uncaught", "caught", []),
        ("uncaught", "inner", [1]),
        ("caught", "inner", []),
        ("uncaught", "late", [3]),
        ("uncaught", "awaits", []),
        ("uncaught", "chained", []),
        ("all", "awaits", [3]),
        ("all", "twice", [6, 6]),
        ("none", "inner", []),
    ],
)
def test_pausing_on_exceptions(js, client, state, name, lines):
    js.eval(THROWERS + "; for (let i = 0; i < 3000; i++) caught()")
    client("Debugger.setPauseOnExceptions", state=state)
    done = in_background(js.call, name)
    for line in lines:
        assert (client.paused(), client.pause["reason"]) == (line, "exception")
        assert client.pause["data"]["uncaught"] == (name in ("inner", "late"))
        client("Debugger.resume")
    if name in ("inner", "late"):
        pytest.raises(jsengine.JSError, done)
    else:
        done()


def test_other_contexts_of_one_script_or_isolate_are_not_touched():
    script = jsengine.Script(SHOP + "; function stop() { debugger; return 1 }", filename="main.js")
    with jsengine.Isolate() as isolate, jsengine.Context() as apart:
        debugged, neighbour = jsengine.Context(isolate=isolate), jsengine.Context(isolate=isolate)
        for each in (debugged, neighbour, apart):
            script.run(each)
        with inspector.serve(debugged, 0) as server, Client(server.url) as client:
            client("Debugger.enable")
            client.break_at(2)
            assert (neighbour.call("work", 2), neighbour.call("stop")) == (22, 1)
            done = in_background(debugged.call, "work", 1)
            assert (client.paused(), apart.call("work", 2)) == (2, 22)
        assert done() == 11


def test_code_from_a_snapshot():
    snapshot = jsengine.Snapshot(jsengine.Script(SHOP + "; work(1000)", filename="main.js"))
    with jsengine.Context(snapshot=snapshot) as js, inspector.serve(js, 0) as server, Client(server.url) as client:
        client("Debugger.enable")
        assert len(client.break_at(3)["locations"]) == 1
        in_background(js.call, "work", 1)
        assert (client.paused(), client.evaluate("cents")) == (3, 6)


def test_typescript_modules_and_commonjs(tmp_path):
    (tmp_path / "a.ts").write_text(
        "import { twice } from './b.cjs';\nenum Size { S = 2 }\nexport let seen: number = 0;\n"
        "export function f<T>(x: number): number {\n  seen = twice(x * Size.S);\n  return seen;\n}"
    )
    source = "\ufeff// 😀\r\nexports.twice = (n) => {\r\n  return n * 2;\r\n};"
    (tmp_path / "b.cjs").write_text(source, "utf-8", newline="")
    with (
        jsengine.Context(module_paths=[tmp_path]) as js,
        inspector.serve(js, 0) as server,
        Client(server.url) as client,
    ):
        client("Debugger.enable")
        client("Debugger.setBreakpointByUrl", urlRegex=r"b\.cjs$", lineNumber=2)
        done = in_background(lambda: js.import_module("./a.ts").f(3))
        assert (client.paused(), client.evaluate("n"), client.frame()["url"]) == (3, 6, (tmp_path / "b.cjs").as_uri())
        assert client.step("stepOut") == 6
        assert (client.evaluate("seen += Size.S"), client.scopes()[1][0]) == (14, "module")
        client("Debugger.resume")
        assert done() == 14


@pytest.mark.parametrize("way", ["plain", "nested", "asyncio", "timer"])
def test_time_spent_paused_is_not_counted(way):
    with jsengine.Context(time_limit=0.5) as js, inspector.serve(js, 0) as server, Client(server.url) as client:
        js.expose(lambda: js.call("stop"), "host")
        js.eval("""function spin() { for (let i = 0; i < 1e6; i++); return 1 }
                   function stop() { debugger; return spin() }
                   function outer() { return host() + spin() - 1 }
                   const nap = () => new Promise((done) => setTimeout(done, 5));
                   async function late() { await nap(); stop(); await nap(); return spin() }""")
        client("Debugger.enable")
        if way == "asyncio":
            done = in_background(asyncio.run, js.call_async("late"))
        else:
            done = in_background(js.call, {"plain": "stop", "nested": "outer", "timer": "late"}[way])
        client.paused()
        time.sleep(0.7)
        assert client.evaluate("spin()") == 1
        with pytest.raises(Refusal, match="time limit"):
            client.evaluate("for (;;);")
        client("Debugger.resume")
        assert done() == 1
        pytest.raises(jsengine.TimeLimitError, js.eval, "for (;;);")


@pytest.mark.parametrize("ending", ["client", "vanishing", "server", "terminate", "disable"])
def test_a_pause_ends_with_whatever_caused_it(js, server, client, ending):
    done = in_background(js.eval, "debugger; debugger; for (let i = 0; i < 1e6; i++); 1")
    client.paused()
    {
        "client": client.socket.close,
        "vanishing": client.socket.close_socket,
        "server": server.close,
        "terminate": js.terminate,
        "disable": lambda: client("Debugger.disable"),
    }[ending]()
    if ending == "terminate":
        pytest.raises(jsengine.Terminated, done)
    else:
        assert done() == 1


@pytest.mark.parametrize("says_ready", [True, False])
def test_waiting_for_a_client(js, says_ready):
    with inspector.serve(js, 0, wait=True) as server:
        done = in_background(js.eval, "// first\nvar ran = true;\nran")
        Client(server.url).socket.close()
        time.sleep(0.1)
        with Client(server.url) as client:
            client("Debugger.enable")
            if says_ready:
                client("Runtime.runIfWaitingForDebugger")
            assert (client.paused(), client.evaluate("ran")) == (2, "undefined")
            client("Debugger.resume")
            assert done() is True


def test_stopping_before_a_script_with_a_source_map(js, client):
    client("Debugger.setInstrumentationBreakpoint", instrumentation="beforeScriptWithSourceMapExecution")
    js.eval("1")
    done = in_background(js.eval, "var a = 1;\na\n//# sourceMappingURL=a.map")
    assert (client.paused(), client.pause["data"]["sourceMapURL"]) == (1, "a.map")
    client("Debugger.resume")
    assert done() == 1
