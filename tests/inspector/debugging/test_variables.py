"""Scopes, evaluation in a frame, and how values are described."""

import pytest

from tests.inspector.debugging.client import Refusal, in_background

NESTED = """let top = "script";
function outer(captured, unseen) {
  return function inner(first, second = 2) {
    var plain = 3;
    const fixed = 4;
    {
      let plain = "block";
      try { throw "thrown" } catch (error) {
        debugger;
        return [first, second, plain, captured, top];
      }
    }
    let later = 5;
  };
}"""


@pytest.fixture
def result(js, client):
    js.eval(NESTED)
    done = in_background(js.eval, "outer('closure', 0).call({ me: 1 }, 1).join()")
    client.paused()
    return lambda: (client("Debugger.resume"), done())[1]


def test_scopes(client, result):
    assert client.scopes() == [
        ("catch", {"error": "thrown"}),
        ("block", {"plain": "block"}),
        ("local", {"first": 1, "second": 2, "plain": 3, "fixed": 4, "later": "undefined"}),
        ("closure", {"captured": "closure"}),
        ("script", {"top": "script"}),
    ]
    assert client.members(client.frame()["this"]) == {"me": 1}
    assert "outer" in client.members(client.frame()["scopeChain"][-1]["object"])


def test_evaluating(client, result):
    assert client.evaluate("[plain, fixed, captured, this.me, top].join()") == "block,4,closure,1,script"
    assert client.evaluate("later") == "ReferenceError: later has no value here"
    assert client.evaluate("unseen") == "ReferenceError: unseen is not defined"
    assert client.evaluate("(").startswith("SyntaxError")
    assert client.evaluate("let own = 9; first = own; captured += '!'; fixed") == 4
    assert client.evaluate("fixed = 0") == "TypeError: Assignment to constant variable."
    assert result() == "9,2,block,closure!,script"


def test_setting(client, result):
    def assign(scope, name, **value):
        client("Debugger.setVariableValue", scopeNumber=scope, variableName=name, newValue=value, callFrameId="0")

    assign(1, "plain", value=[7, 8])
    assign(2, "second", unserializableValue="12n")
    assign(3, "captured", objectId=client.frame()["this"]["objectId"])
    assign(4, "top", value=None)
    for scope, name in [(2, "later"), (0, "first"), (9, "first"), (-1, "top")]:
        pytest.raises(Refusal, assign, scope, name, value=1)
    assert result() == "1,12,7,8,[object Object],"


def test_a_variable_that_the_accumulator_also_holds(js, client):
    js.eval("function f() {\n  let x = f.length + 1;\n  return x;\n}", filename="main.js")
    client.break_at(3)
    done = in_background(js.call, "f")
    client.paused()
    client.evaluate("x = 5")
    client("Debugger.resume")
    assert done() == 5


def test_classes_and_arrows(js, client):
    js.eval("class A {}; class B extends A { #secret = 6; constructor() { super(); (() => { this.x; debugger })() } }")
    in_background(js.eval, "new B")
    client.paused()
    assert [client.evaluate("this.#secret"), client.evaluate("this.#secret", 1)] == [6, 6]
    found = client("Runtime.getProperties", objectId=client.frame()["this"]["objectId"], ownProperties=True)
    assert [(each["name"], each["value"]["value"]) for each in found["privateProperties"]] == [("#secret", 6)]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("null", {"type": "object", "subtype": "null", "value": None}),
        ("-0", {"type": "number", "unserializableValue": "-0"}),
        ("2n ** 64n", {"type": "bigint", "unserializableValue": "18446744073709551616n"}),
        ("'\\ud800'", {"type": "string", "value": "\ud800"}),
        ("Symbol('s')", {"type": "symbol", "description": "Symbol(s)"}),
        ("[1, 2]", {"subtype": "array", "className": "Array", "description": "Array(2)"}),
        ("new (class Point {})", {"className": "Point", "description": "Point"}),
        ("new Map([[1, 2]])", {"subtype": "map", "description": "Map(1)"}),
        ("new Uint8Array(1e7)", {"subtype": "typedarray", "description": "Uint8Array(10000000)"}),
        ("/a/g", {"subtype": "regexp", "description": "/a/g"}),
        ("Promise.resolve(1)", {"subtype": "promise"}),
        ("new Proxy({}, new Proxy({}, { get() { for (;;); } }))", {"subtype": "proxy"}),
        ("({ __proto__: null, get constructor() { for (;;); } })", {"className": "Object"}),
        ("(x) => x", {"type": "function", "description": "(x) => x"}),
    ],
)
def test_descriptions(client, expression, expected):
    found = client("Runtime.evaluate", expression=expression, generatePreview=True)["result"]
    assert {key: found[key] for key in expected} == expected
    if "objectId" in found:
        client("Runtime.getProperties", objectId=found["objectId"], nonIndexedPropertiesOnly=True, generatePreview=True)


def test_previews_and_entries(client):
    def preview(expression):
        return client("Runtime.evaluate", expression=expression, generatePreview=True)["result"]["preview"]

    shown = preview("({ a: 1, b: 'x', c: [1], get d() { throw 1 }, e() {}, f: 6 })")
    assert [(each["name"], each.get("value")) for each in shown["properties"]] == [
        ("a", "1"), ("b", "x"), ("c", "Array(1)"), ("d", None), ("e", ""),
    ]  # fmt: skip
    assert shown["overflow"] and len(preview("Array(1e6).fill(0)")["properties"]) == 100
    [entry] = preview("new Map([['k', { v: 1 }]])")["entries"]
    assert (entry["key"]["description"], entry["value"]["properties"][0]["name"]) == ("k", "v")
    made = client("Runtime.evaluate", expression="new Map([['k', 2]])")["result"]
    internals = client("Runtime.getProperties", objectId=made["objectId"], ownProperties=True)["internalProperties"]
    assert client.members(internals[0]["value"]) == {"0": '{"k" => 2}', "length": 1}


def test_calling_on_an_object_and_releasing_it(js, client):
    made = client("Runtime.evaluate", expression="({ n: 1 })", objectGroup="g")["result"]["objectId"]
    call = {"objectId": made, "functionDeclaration": "function (a, b) { return { sum: this.n + a + b.n } }"}
    result = client("Runtime.callFunctionOn", **call, arguments=[{"value": 2}, {"objectId": made}], returnByValue=True)
    assert result["result"]["value"] == {"sum": 4}
    client("Runtime.releaseObjectGroup", objectGroup="g")
    pytest.raises(Refusal, client, "Runtime.getProperties", objectId=made)


def test_the_consoles_way_of_evaluating(js, client):
    def enter(expression, **more):
        return client("Runtime.evaluate", expression=expression, replMode=True, **more)

    assert enter("const x = await new Promise((done) => setTimeout(done, 5, 3)); x")["result"]["value"] == 3
    assert enter("const x = 4; Promise.resolve(x)")["result"]["subtype"] == "promise"
    assert enter("await Promise.reject(5)")["exceptionDetails"]["exception"]["value"] == 5
    assert enter("x", throwOnSideEffect=True)["result"]["value"] == 4
    assert "EvalError" in enter("globalThis.y = 1", throwOnSideEffect=True)["result"]["description"]
    js.expose(lambda: 1 / 0, "divide")
    assert "ZeroDivisionError" in enter("divide()")["result"]["description"]
    assert (js.eval("typeof y"), client("Runtime.globalLexicalScopeNames")["names"]) == ("undefined", ["x"])


def test_console_messages_and_uncaught_errors(js, client):
    js.eval("const { warn } = console;\nwarn('a', { b: 1 }); Promise.reject(new Error('lost')); 0", filename="main.js")
    message = client.event("Runtime.consoleAPICalled")
    assert (message["type"], client.members(message["args"][1])) == ("warning", {"b": 1})
    assert message["stackTrace"]["callFrames"][0]["lineNumber"] == 1
    assert client.event("Runtime.exceptionThrown")["exceptionDetails"]["text"] == "Uncaught (in promise)"
