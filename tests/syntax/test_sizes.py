"""Source that is very deep fails cleanly, and source that is very long works."""

import pytest

import jsengine

NESTINGS = [
    "(", "[", "{", "x={a:", "x=>", "!", "new ", "a**", "a?b:", "`${", "function f(){", "class a extends ", "if(a)",
]
LENGTH = 100_000


@pytest.mark.parametrize("opening", NESTINGS)
def test_deep_nesting_is_a_range_error(js: jsengine.Context, opening: str) -> None:
    with pytest.raises(jsengine.JSError) as caught:
        js.eval(opening * 1_000_000)
    assert caught.value.name == "RangeError"
    assert js.eval("1 + 1") == 2


def test_long_operator_chain(js: jsengine.Context) -> None:
    assert js.eval("var a = 1; a" + " + a" * LENGTH) == LENGTH + 1


def test_long_else_if_chain(js: jsengine.Context) -> None:
    branches = " else ".join(f"if (a == {index}) {index * 2};" for index in range(LENGTH // 10))
    assert js.eval(f"var a = 9000; {branches}") == 18000


def test_scope_with_many_variables(js: jsengine.Context) -> None:
    count = LENGTH // 10
    declarations = "".join(f"let v{index} = {index}; all.push(() => v{index});" for index in range(count))
    source = f"(function () {{ const all = []; {declarations} return all.reduce((sum, get) => sum + get(), 0) }})()"
    assert js.eval(source) == sum(range(count))


def test_arrows_nested_in_parameters_are_not_exponential(js: jsengine.Context) -> None:
    depth = 100
    assert js.eval("(" + "(a = " * depth + "7" + ") => a" * depth + ")" + "()" * depth, time_limit=60) == 7
