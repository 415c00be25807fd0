"""Handles behave as the Python objects that they resemble."""

import asyncio
import pickle

import pytest

from jsengine import Context, JSArray, JSError, JSFunction, JSObject, JSPromise, JSSymbol, to_python


def test_each_kind_of_object_has_its_class(js: Context) -> None:
    handles = js.eval("[{}, [], () => {}, Promise.resolve(), Symbol(), new Proxy([], {})]")
    assert [type(handle) for handle in handles] == [JSObject, JSArray, JSFunction, JSPromise, JSSymbol, JSArray]
    with pytest.raises(TypeError):
        JSObject()
    with pytest.raises(TypeError, match="to_python"):
        pickle.dumps(handles)


def test_properties(js: Context) -> None:
    point = js.eval("var point = { x: 1, keys: 2, new: 3, result: 4, nothing: undefined, 0: 5 }; point")
    assert (point.x, point["x"], point.keys, point.new, point.result, point.nothing) == (1, 1, 2, 3, 4, None)
    point.y, point["z"] = [1], point[0]
    del point.keys, point["new"]
    assert js.eval("JSON.stringify(point)") == '{"0":5,"x":1,"result":4,"y":[1],"z":5}'
    assert "x" in point and "keys" not in point
    assert {"x", "hasOwnProperty"} <= set(dir(point))
    with pytest.raises(AttributeError, match="missing"):
        _ = point.missing
    with pytest.raises(KeyError):
        point["missing"]
    with pytest.raises(AttributeError):
        del point.missing
    with pytest.raises(JSError, match="TypeError"):
        js.eval("Object.freeze(point)").x = 2


def test_methods_get_this(js: Context) -> None:
    counter = js.eval("({ count: 0, add(amount) { return this.count += amount } })")
    add = counter.add
    assert (counter.add(1), counter["add"](2), add(3)) == (1, 3, 6)
    with pytest.raises(TypeError, match="keyword"):
        add(amount=1)


def test_new(js: Context) -> None:
    assert js["Map"].new([[1, 2]]).get(1) == 2
    with pytest.raises(JSError, match="not a constructor"):
        js.eval("() => {}").new()


def test_symbols_are_keys(js: Context) -> None:
    symbol, holder = js.eval("var s = Symbol('mine'); [s, { [s]: 1 }]")
    assert holder[symbol] == 1 and symbol == js["s"] and symbol != js.eval("Symbol('mine')")
    assert repr(symbol) == "<JSSymbol Symbol(mine)>"


def test_arrays_act_as_lists(js: Context) -> None:
    handle, model = js.eval("[0, 1, 2, 3, 4, 5, 6]"), list(range(7))
    assert (len(handle), handle[-1], handle[1:6:2], handle[::-1]) == (7, 6, model[1:6:2], model[::-1])
    assert 3 in handle and 7 not in handle and "length" not in handle and handle.length == 7
    for each in (handle, model):
        each[-1] = "last"
        each[1:3] = "abc"
        each[::4] = "xy"
        del each[0], each[1:2], each[::3]
    assert list(handle) == model and list(reversed(handle)) == model[::-1]
    assert handle and not js.eval("[]") and js.eval("({})")
    for index in (99, -99):
        with pytest.raises(IndexError):
            handle[index]
        with pytest.raises(IndexError):
            handle[index] = 0
    assert to_python(js.eval("[[1], [2]]")[1:]) == [[2]]


def test_iteration(js: Context) -> None:
    assert list(js.eval("({ a: 1, b: 2 })")) == ["a", "b"]
    assert list(js.eval("(function* () { yield 1; yield 2 })()")) == [1, 2]
    mapping = js.eval("new Map([['a', 1]])")
    assert [tuple(pair) for pair in mapping] == [("a", 1)]
    assert "a" in mapping and len(mapping) == 1


def test_asynchronous_iteration(js: Context) -> None:
    numbers = js.eval("(async function* () { yield 1; await new Promise(done => setTimeout(done)); yield 2 })()")

    async def collect() -> list[int]:
        return [number async for number in numbers]

    assert asyncio.run(collect()) == [1, 2]


def test_equality_is_identity_and_survives_collection(js: Context) -> None:
    first = js.eval("var kept = {}; kept")
    js.collect_garbage()
    assert first == js["kept"] and hash(first) == hash(js["kept"]) and first != js.eval("({})") and first != {}
    assert js.eval("x => x === kept")(first) is True


def test_repr(js: Context) -> None:
    assert repr(js.eval("({ a: [1] })")) == "<JSObject { a: [ 1 ] }>"
    assert repr(js.eval("(function f() {})")) == "<JSFunction [Function: f]>"
